// Runs the case that its argument names, on two devices. A faulty line ends in "// case: kind:
// words of the message".
#define DISABLE_CUSOLVER_DEPRECATED
#define DISABLE_CUSPARSE_DEPRECATED
#include <cufftXt.h>
#include <cusolverSp_LOWLEVEL_PREVIEW.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include <vector>

const char* chosen;

bool is(const char* name) { return strcmp(chosen, name) == 0; }
bool begins(const char* start) { return strncmp(chosen, start, strlen(start)) == 0; }

template <class T>
T* upload(const std::vector<T>& values) {
    T* copy = nullptr;
    cudaMalloc(&copy, values.size() * sizeof(T));
    cudaMemcpy(copy, values.data(), values.size() * sizeof(T), cudaMemcpyHostToDevice);
    return copy;
}

__global__ void twice(float* x) { x[threadIdx.x] *= 2; }

// clang-format off
void sparse() {
    const std::vector<int> starts{0, 2, 4}, places{0, 1, 0, 1};
    const std::vector<float> numbers{4, 1, 1, 3};
    int *offsets = upload(starts), *columns = upload(places), position = 0;
    float *values = upload(numbers), *b = upload(numbers), *fresh = nullptr, host[2] = {}, one = 1;
    cudaMalloc(&fresh, 64);
    cudaDeviceSynchronize();
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    cusparseMatDescr_t d;
    cusparseCreateMatDescr(&d);
    cusolverSpHandle_t sp;
    cusolverSpCreate(&sp);
    if (is("sp-host")) cusolverSpScsrlsvchol(sp, 2, 4, d, values, offsets, columns, host, 0, 0, fresh, &position);  // sp-host: bad-pointer: host memory for `b`
    if (is("sp-device")) cusolverSpScsrlsvluHost(sp, 2, 4, d, values, starts.data(), places.data(), host, 0, 0, host, &position);  // sp-device: bad-pointer: device memory for `csrVal`
    if (is("sp-unwritten")) cusolverSpScsrlsvqr(sp, 2, 4, d, values, offsets, columns, fresh, 0, 0, b, &position);  // sp-unwritten: uninitialised: element 0 of `b`
    if (is("sp-short")) cusolverSpScsrlsvqr(sp, 2, 4, d, values, offsets, columns, b, 0, 0, fresh + 15, &position);  // sp-short: out-of-bounds: needs 8 bytes for `x`
    if (is("sp-base")) {
        cusparseSetMatIndexBase(d, CUSPARSE_INDEX_BASE_ONE);
        cusolverSpXcsrsymrcmHost(sp, 2, 4, d, starts.data(), places.data(), &position);  // sp-base: out-of-bounds: finds 0 in element 0 of `csrRowPtr`
    }
    if (is("sp-twice")) {
        int rows[] = {0, 2, 4}, all[] = {0, 1, 0, 1}, map[4] = {}, p[] = {1, 1};
        cusolverSpXcsrpermHost(sp, 2, 2, 4, d, rows, all, p, p, map, host);  // sp-twice: api: finds 1 twice
    }
    if (is("sp-stream")) {
        twice<<<1, 2, 0, stream>>>(b);
        cusolverSpScsrlsvchol(sp, 2, 4, d, values, offsets, columns, b, 0, 0, fresh, &position);  // sp-stream: stream-order: cusolverSpScsrlsvchol
    }
    if (is("sp-pinned")) {
        float* pinned = nullptr;
        cudaMallocHost(&pinned, 8);
        cudaMemcpyAsync(pinned, b, 8, cudaMemcpyDeviceToHost, stream);
        cusolverSpScsrlsvluHost(sp, 2, 4, d, numbers.data(), starts.data(), places.data(), pinned, 0, 0, host, &position);  // sp-pinned: stream-order: cudaMemcpyAsync
    }
    if (is("sp-early")) {
        csrcholInfo_t info;
        cusolverSpCreateCsrcholInfo(&info);
        cusolverSpXcsrcholAnalysis(sp, 2, 4, d, offsets, columns, info);
        cusolverSpScsrcholSolve(sp, 2, b, b, info, fresh);  // sp-early: api: before the step that it needs: Factor
    }
    if (is("sp-complex")) cusolverSpCcsrlsvchol(sp, 2, 4, d, nullptr, offsets, columns, nullptr, 0, 0, nullptr, &position);  // sp-complex: unsupported: cusolverSpCcsrlsvchol

    cusparseHandle_t h;
    cusparseCreate(&h);
    if (is("sp-unsorted")) {
        csrilu02Info_t info;
        cusparseCreateCsrilu02Info(&info);
        cusparseScsrilu02_analysis(h, 2, 4, d, values, offsets, upload<int>({0, 1, 1, 0}), info, CUSPARSE_SOLVE_POLICY_NO_LEVEL, fresh);  // sp-unsorted: api: columns of row 1
    }
    cusparseSpMatDescr_t a;
    cusparseDnVecDescr_t x;
    cusparseSpSVDescr_t first, second;
    cusparseCreateCsr(&a, 2, 2, 4, offsets, columns, values, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_32F);
    cusparseCreateDnVec(&x, 2, b, CUDA_R_32F);
    cusparseSpSV_createDescr(&first), cusparseSpSV_createDescr(&second);
    constexpr auto kN = CUSPARSE_OPERATION_NON_TRANSPOSE, kT = CUSPARSE_OPERATION_TRANSPOSE;
    constexpr auto kHow = CUSPARSE_SPSV_ALG_DEFAULT;
    cusparseSpSV_analysis(h, kN, &one, a, x, x, CUDA_R_32F, kHow, first, fresh);
    if (is("sp-other")) cusparseSpSV_solve(h, kT, &one, a, x, x, CUDA_R_32F, kHow, first);  // sp-other: api: another matrix or operation
    if (is("sp-freed")) {
        cudaFree(fresh);
        cusparseSpSV_solve(h, kN, &one, a, x, x, CUDA_R_32F, kHow, first);  // sp-freed: use-after-free: `externalBuffer`
    }
    if (is("sp-shared")) {
        cusparseSpSV_analysis(h, kT, &one, a, x, x, CUDA_R_32F, kHow, second, fresh);
        cusparseSpSV_solve(h, kN, &one, a, x, x, CUDA_R_32F, kHow, first);  // sp-shared: api: no longer holds the analysis
    }
}

void spread() {
    constexpr int kSize = 64;
    cufftHandle plan;
    int devices[] = {1, 0};
    size_t bytes[2];
    cufftCreate(&plan);
    if (is("fft-third") && (devices[0] = 2)) cufftXtSetGPUs(plan, 2, devices);  // fft-third: api: device 2, which there is not
    cufftXtSetGPUs(plan, 2, devices);
    cufftMakePlan1d(plan, kSize, CUFFT_C2C, 1, bytes);
    cudaLibXtDesc *data, *natural;
    cufftXtMalloc(plan, &data, CUFFT_XT_FORMAT_INPLACE);  // fft-leak: leak: a cudaLibXtDesc was never destroyed
    cufftXtMalloc(plan, &natural, CUFFT_XT_FORMAT_INPLACE);
    if (is("fft-unwritten")) cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD);  // fft-unwritten: uninitialised: element 0 of `input`
    if (is("fft-own")) cudaFree(data->descriptor->data[0]);  // fft-own: api: cudaFree
    std::vector<cufftComplex> signal(kSize);
    for (int i = 0; i < kSize; ++i) signal[i] = {static_cast<float>(i), 0};
    cufftXtMemcpy(plan, data, signal.data(), CUFFT_COPY_HOST_TO_DEVICE);
    if (is("fft-stream")) {
        cudaStream_t stream;
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
        twice<<<1, kSize, 0, stream>>>(static_cast<float*>(data->descriptor->data[1]));
        cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD);  // fft-stream: stream-order: cufftXtExecDescriptorC2C
    }
    cufftXtExecDescriptorC2C(plan, data, data, CUFFT_FORWARD);
    if (is("fft-shuffled")) cufftXtExecDescriptorC2C(plan, data, data, CUFFT_INVERSE);  // fft-shuffled: api: format 3 for `input`
    cufftXtMemcpy(plan, natural, data, CUFFT_COPY_DEVICE_TO_DEVICE);
    for (int i = 0; i < 2; ++i) {
        cudaSetDevice(natural->descriptor->GPUs[i]);
        twice<<<1, kSize>>>(static_cast<float*>(natural->descriptor->data[i]));
    }
    cufftXtExecDescriptorC2C(plan, natural, natural, CUFFT_INVERSE);
    cufftXtMemcpy(plan, signal.data(), natural, CUFFT_COPY_DEVICE_TO_HOST);
    int right = 0;
    for (int i = 0; i < kSize; ++i) right += fabs(signal[i].x / (2 * kSize) - i) < 1e-3;
    printf("%d\n", right);
    cufftXtFree(natural);
    if (is("fft-freed")) cufftXtMemcpy(plan, natural, data, CUFFT_COPY_DEVICE_TO_DEVICE);  // fft-freed: use-after-free: cufftXtMemcpy
    if (is("fft-free-twice")) cufftXtFree(natural);  // fft-free-twice: api: was destroyed
    if (!is("fft-leak")) cufftXtFree(data);
    cufftDestroy(plan);
}
// clang-format on

// Prints how many solvers find the known solution, on a grid whose factors fill in.
void grid() {
    constexpr int kSide = 20, n = kSide * kSide;
    std::vector<int> offsets{0}, columns;
    std::vector<double> values, b(n);
    for (int i = 0; i < n; ++i) {
        for (const int j : {i - kSide, i - 1, i, i + 1, i + kSide}) {
            if (j < 0 || j >= n) continue;
            columns.push_back(j);
            values.push_back(i == j ? 4.5 : -1);
            b[i] += values.back() * sin(j);
        }
        offsets.push_back(static_cast<int>(columns.size()));
    }
    cusparseMatDescr_t d;
    cusolverSpHandle_t sp;
    cusparseCreateMatDescr(&d);
    cusolverSpCreate(&sp);
    double* x = nullptr;
    cudaMallocManaged(&x, n * sizeof(double));
    int right = 0;
    for (const auto solve :
         {cusolverSpDcsrlsvcholHost, cusolverSpDcsrlsvqrHost, cusolverSpDcsrlsvluHost}) {
        for (int reorder = 0; reorder < 4; ++reorder) {
            int position = 0, close = 0;
            solve(sp, n, offsets[n], d, values.data(), offsets.data(), columns.data(), b.data(),
                  1e-12, reorder, x, &position);
            for (int i = 0; i < n; ++i) close += fabs(x[i] - sin(i)) < 1e-12;
            right += close == n && position == -1;
            twice<<<1, 2 * n>>>(reinterpret_cast<float*>(x));
            cudaDeviceSynchronize();
        }
    }
    printf("%d\n", right);
    cudaFree(x);
    cusolverSpDestroy(sp);
    cusparseDestroyMatDescr(d);
}

int main(int, char** arguments) {
    chosen = arguments[1];
    if (begins("sp-")) sparse();
    if (begins("fft-")) spread();
    if (is("grid")) grid();
}
