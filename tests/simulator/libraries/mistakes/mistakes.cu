// Runs the case that its argument names. A faulty line ends in "// case: kind: words of the
// message".
#include <cublas_v2.h>
#include <cufft.h>
#include <curand.h>
#include <cusolverDn.h>
#include <cusparse.h>
#include <stdio.h>
#include <string.h>

constexpr int n = 8;
constexpr auto kN = CUBLAS_OP_N;
const float one = 1, zero = 0;
float host[n * n];
const char* chosen;
cublasHandle_t blas;
float *a, *b, *fresh;

bool is(const char* name) { return strcmp(chosen, name) == 0; }

template <class T>
T* upload(const T* values, int count) {
    T* copy = nullptr;
    cudaMalloc(&copy, count * sizeof(T));
    cudaMemcpy(copy, values, count * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

__global__ void add_one(float* x) { x[threadIdx.x] += 1; }

// clang-format off
void dense() {
    if (is("host-array")) cublasSaxpy(blas, n, &one, host, 1, b, 1);  // host-array: bad-pointer: host memory for `x`
    if (is("device-alpha")) cublasSscal(blas, n, a, b, 1);  // device-alpha: bad-pointer: device memory for `alpha`
    if (is("small-ld")) cublasSgemm(blas, kN, kN, n, n, n, &one, a, 4, b, n, &zero, fresh, n);  // small-ld: api: lda = 4, which must be at least 8
    if (is("large-ld")) cublasSgemm(blas, kN, kN, n, n, n, &one, a, n, b, n + 1, &zero, fresh, n);  // large-ld: out-of-bounds: needs 284 bytes for `B`
    if (is("beta")) cublasSgemm(blas, kN, kN, n, n, n, &one, a, n, b, n, &one, fresh, n);  // beta: uninitialised: element 0 of `C`
    if (is("in-place")) cublasSgemm(blas, kN, kN, n, n, n, &one, a, n, b, n, &zero, a, n);  // in-place: race: over an input
    if (is("lacking")) cublasStbsv(blas, CUBLAS_FILL_MODE_LOWER, kN, CUBLAS_DIAG_UNIT, n, 1, a, n, b, 1);  // lacking: unsupported: support cublasStbsv
    if (is("freed")) {
        cudaFree(a);
        cublasScopy(blas, n, a, 1, b, 1);  // freed: use-after-free: for `x`
    }
    if (is("destroyed")) {
        cublasDestroy(blas);
        cublasScopy(blas, n, a, 1, b, 1);  // destroyed: api: cuBLAS handle that was never created, or was destroyed
    }
    if (is("gaps")) {
        cublasScopy(blas, n / 2, a, 1, fresh, 2);
        cublasSscal(blas, n, &one, fresh, 1);  // gaps: uninitialised: element 1 of `x`
    }
    if (is("streams")) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        cublasSetStream(blas, stream);
        add_one<<<1, n>>>(a);
        cublasScopy(blas, n, a, 1, b, 1);  // streams: stream-order: cublasScopy
    }
    if (is("workspace") || is("lwork")) {
        cusolverDnHandle_t solver;
        cusolverDnCreate(&solver);
        int lwork = 0;
        int* const info = upload(&lwork, 1);
        cusolverDnSgeqrf_bufferSize(solver, n, n, a, n, &lwork);
        float* work = nullptr;
        cudaMalloc(&work, lwork);
        if (is("workspace")) cusolverDnSgeqrf(solver, n, n, a, n, b, work, lwork, info);  // workspace: out-of-bounds: for `work`
        if (is("lwork")) cusolverDnSgeqrf(solver, n, n, a, n, b, fresh, 1, info);  // lwork: api: a workspace of 1 elements
    }
}

void others() {
    if (is("spectrum") || is("leak")) {
        cufftHandle plan;
        cufftPlan1d(&plan, n * n, CUFFT_R2C, 1);  // leak: leak: a cuFFT plan was never destroyed
        if (is("spectrum")) cufftExecR2C(plan, a, reinterpret_cast<cufftComplex*>(fresh));  // spectrum: out-of-bounds: needs 264 bytes for `odata`
    }
    if (is("odd") || is("too-many")) {
        curandGenerator_t generator;
        curandCreateGenerator(&generator, CURAND_RNG_PSEUDO_DEFAULT);
        if (is("odd")) curandGenerateNormal(generator, fresh, 3, 0, 1);  // odd: api: curandGenerateNormal fails
        if (is("too-many")) curandGenerateUniform(generator, fresh, n * n + 1);  // too-many: out-of-bounds: for `outputPtr`
    }
    if (is("column")) {
        const int offsets[] = {0, 1, 2}, columns[] = {1, 2};
        cusparseHandle_t sparse;
        cusparseSpMatDescr_t matrix;
        cusparseDnVecDescr_t x, y;
        cusparseCreate(&sparse);
        cusparseCreateCsr(&matrix, 2, 2, 2, upload(offsets, 3), upload(columns, 2), a, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
        cusparseCreateDnVec(&x, 2, a, CUDA_R_32F);
        cusparseCreateDnVec(&y, 2, b, CUDA_R_32F);
        cusparseSpMV(sparse, CUSPARSE_OPERATION_NON_TRANSPOSE, &one, matrix, x, &zero, y, CUDA_R_32F, CUSPARSE_SPMV_ALG_DEFAULT, fresh);  // column: out-of-bounds: finds 2 in element 1 of `csrColInd`
    }
}
// clang-format on

// Half of a matrix that is never read, a graph, managed memory, and a result on the host.
void read_after_destroying() {
    float* x = nullptr;
    cudaMallocManaged(&x, n * sizeof(float));
    cublasHandle_t own;
    cublasCreate(&own);
    cublasScopy(own, n, a, 1, x, 1);
    cublasDestroy(own);
    printf("%g\n", x[0]);
    cudaFree(x);
}

void sound() {
    cudaStream_t stream;
    cudaStreamCreate(&stream);
    cublasSetStream(blas, stream);
    cublasSsyrk(blas, CUBLAS_FILL_MODE_LOWER, kN, n, n, &one, a, n, &zero, fresh, n);
    float* y = nullptr;
    cudaMallocManaged(&y, n * sizeof(float));
    cublasSsymv(blas, CUBLAS_FILL_MODE_LOWER, n, &one, fresh, n, b, 1, &zero, y, 1);

    cudaGraph_t graph;
    cudaGraphExec_t executable;
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    add_one<<<1, n, 0, stream>>>(y);
    cublasSaxpy(blas, n, &one, b, 1, y, 1);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiate(&executable, graph, 0);
    for (int i = 0; i < 3; ++i) cudaGraphLaunch(executable, stream);

    float sum = 0;
    cublasSasum(blas, n, y, 1, &sum);
    printf("%g %g\n", sum, y[0]);
    cudaGraphExecDestroy(executable);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    cudaFree(y);
}

int main(int, char** arguments) {
    chosen = arguments[1];
    for (float& number : host) number = 1;
    a = upload(host, n * n);
    b = upload(host, n * n);
    cudaMalloc(&fresh, sizeof host);
    cublasCreate(&blas);
    dense();
    others();
    if (is("sound")) sound();
    if (is("destroy-waits")) read_after_destroying();
    if (!is("destroyed")) cublasDestroy(blas);
    if (!is("freed")) cudaFree(a);
    cudaFree(b);
    cudaFree(fresh);
}
