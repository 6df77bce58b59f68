// The driver's linker and its libraries. Its arguments are part.cu as a fatbin, an object and an
// archive. linking.expected is what an H200 printed.
#include <cstring>
#include <string>
#include <vector>

#include "show.hpp"

const std::string kHead = ".version 7.0\n.target sm_75\n.address_size 64\n";
const std::string kCaller = kHead + R"(
.extern .func (.param .b32 out) twice(.param .b32 in);
.extern .global .u32 bias;
.visible .entry apply(.param .u64 cell) {
    .reg .b64 p; .reg .b32 x, y; .param .b32 in; .param .b32 out;
    ld.param.u64 p, [cell]; ld.u32 x, [p]; st.param.b32 [in], x;
    call (out), twice, (in);
    ld.param.b32 x, [out]; ld.global.u32 y, [bias]; add.u32 x, x, y; st.u32 [p], x;
})";
const std::string kTwice = kHead + R"(
.visible .func (.param .b32 out) twice(.param .b32 in) {
    .reg .b32 x; ld.param.b32 x, [in]; add.u32 x, x, x; st.param.b32 [out], x; ret;
})";
const std::string kBias = kHead + ".visible .global .u32 bias = 2;";
const std::string kWeakBias = kHead + ".weak .global .u32 bias = 5;";
const std::string kUnused =
    kHead + ".extern .func absent();\n.visible .func unused() { call absent; ret; }";
const std::string kWhole = kHead + R"(
.visible .global .u32 step = 3;
.visible .entry apply(.param .u64 cell) {
    .reg .b64 p; .reg .b32 x, y;
    ld.param.u64 p, [cell]; ld.u32 x, [p]; ld.global.u32 y, [step]; add.u32 x, x, y; st.u32 [p], x;
}
.visible .entry idle(.param .u8 small, .param .u64 large) { ret; })";

struct Link {
    explicit Link(const char* title) {
        std::printf("== %s\n", title);
        cuLinkCreate(3, names, values, &state);
    }
    ~Link() { cuLinkDestroy(state); }

    CUresult add(const std::string& text, CUjitInputType type = CU_JIT_INPUT_PTX) {
        return cuLinkAddData(state, type, const_cast<char*>(text.c_str()), text.size() + 1, "in", 0,
                             nullptr, nullptr);
    }

    void complete() {
        void* image = nullptr;
        size_t bytes = 0;
        const CUresult status = cuLinkComplete(state, &image, &bytes);
        show("cuLinkComplete", status);
        std::fprintf(stderr, "%s\n", log);
        for (const char* word : {"Undefined reference", "Multiple definition", "twice", "bias"}) {
            if (std::strstr(log, word) != nullptr) std::printf("the log says %s\n", word);
        }
        if (status != CUDA_SUCCESS) return;
        const std::string copy(static_cast<char*>(image), bytes);
        SHOW(copy.substr(1, 3) == "ELF");
        SHOW(result_of(copy.data()));
    }

    char log[1024] = "";
    CUjit_option names[3] = {CU_JIT_ERROR_LOG_BUFFER, CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES,
                             CU_JIT_WALL_TIME};
    void* values[3] = {log, reinterpret_cast<void*>(sizeof log), nullptr};
    CUlinkState state = nullptr;
};

void link_texts(const char* title, const std::vector<std::string>& texts) {
    Link link(title);
    for (const std::string& text : texts) SHOW(link.add(text));
    link.complete();
}

void link_file(const char* title, CUjitInputType type, const char* path) {
    Link link(title);
    SHOW(link.add(kCaller));
    SHOW(cuLinkAddFile(link.state, type, path, 0, nullptr, nullptr));
    link.complete();
}

void wrong_inputs() {
    std::printf("== wrong inputs\n");
    SHOW(Link("malformed").add(kHead + ".entry {"));
    SHOW(Link("no PTX").add("kernel.ptx"));
    SHOW(Link("no cubin").add(kBias, CU_JIT_INPUT_CUBIN));
    SHOW(Link("no fatbin").add(kBias, CU_JIT_INPUT_FATBINARY));
    SHOW(Link("no type").add(kBias, static_cast<CUjitInputType>(77)));
    Link link("no data");
    SHOW(cuLinkAddData(link.state, CU_JIT_INPUT_PTX, nullptr, 4, "", 0, nullptr, nullptr));
    SHOW(cuLinkAddFile(link.state, CU_JIT_INPUT_PTX, "no such file", 0, nullptr, nullptr));
    SHOW(cuLinkDestroy(nullptr));
    SHOW(result_of(kCaller.c_str()));
}

void libraries(const char* fatbin) {
    std::printf("== libraries\n");
    CUlibrary library = nullptr;
    CUkernel kernel = nullptr;
    CUfunction function = nullptr;
    CUmodule module = nullptr;
    CUdeviceptr step = 0;
    size_t bytes = 0;
    int value = 7;
    SHOW(cuLibraryLoadFromFile(&library, "no such file", 0, 0, 0, 0, 0, 0));
    SHOW(cuLibraryLoadFromFile(&library, fatbin, 0, 0, 0, 0, 0, 0));
    SHOW(cuLibraryUnload(library));
    SHOW(cuLibraryLoadData(&library, nullptr, 0, 0, 0, 0, 0, 0));
    SHOW(cuLibraryLoadData(&library, kWhole.c_str(), 0, 0, 0, 0, 0, 0));
    SHOW(cuLibraryGetKernel(&kernel, library, "absent"));
    SHOW(cuLibraryGetKernel(&kernel, library, "apply"));
    SHOW(result_of(reinterpret_cast<CUfunction>(kernel)));
    SHOW(cuLibraryGetGlobal(&step, &bytes, library, "absent"));
    SHOW(cuLibraryGetManaged(&step, &bytes, library, "step"));
    SHOW(cuLibraryGetGlobal(&step, &bytes, library, "step"));
    SHOW(bytes);
    SHOW(cuMemcpyHtoD(step, &value, sizeof value));
    SHOW(cuKernelGetFunction(&function, kernel));
    SHOW(result_of(function));
    SHOW(cuLibraryGetModule(&module, library));
    SHOW(cuModuleGetFunction(&function, module, "idle"));
    SHOW(cuModuleUnload(module));
    constexpr auto kShared = CU_FUNC_ATTRIBUTE_MAX_DYNAMIC_SHARED_SIZE_BYTES;
    SHOW(cuKernelSetAttribute(kShared, 60000, kernel, 0));
    SHOW(cuKernelGetAttribute(&value, kShared, kernel, 0));
    SHOW(value);
    SHOW(cuKernelGetAttribute(&value, kShared, kernel, 99));
    SHOW(cuKernelSetCacheConfig(kernel, CU_FUNC_CACHE_PREFER_L1, 0));
    SHOW(cuKernelGetAttribute(&value, CU_FUNC_ATTRIBUTE_NUM_REGS, kernel, 0));
    SHOW(value > 0);
    // A library outlives a context, and its variables start afresh.
    SHOW(cuDevicePrimaryCtxReset(0));
    start_driver();
    SHOW(result_of(reinterpret_cast<CUfunction>(kernel)));
    SHOW(cuLibraryUnload(library));
    SHOW(cuLibraryUnload(nullptr));
}

void newer_calls() {
#if CUDA_VERSION >= 12080
    std::printf("== since CUDA 12.8\n");
    cudaLibrary_t library = nullptr;
    cudaKernel_t kernels[2] = {};
    CUlibrary owner = nullptr;
    unsigned count = 0;
    const char* name = "";
    size_t offset = 0, bytes = 0;
    void* step = nullptr;
    SHOW(cudaLibraryLoadData(&library, kWhole.c_str(), 0, 0, 0, 0, 0, 0));
    SHOW(cudaLibraryGetKernelCount(&count, library));
    SHOW(count);
    SHOW(cudaLibraryEnumerateKernels(kernels, 2, library));
    SHOW(kernels[0] != kernels[1] && kernels[1] != nullptr);
    SHOW(cudaLibraryGetKernel(kernels, library, "absent"));
    SHOW(cudaLibraryGetKernel(kernels, library, "idle"));
    SHOW(cuKernelGetName(&name, kernels[0]));
    std::puts(name);
    SHOW(cuKernelGetParamInfo(kernels[0], 1, &offset, &bytes));
    SHOW(offset * 100 + bytes);
    SHOW(cuKernelGetParamInfo(kernels[0], 2, &offset, &bytes));
    SHOW(cuKernelGetLibrary(&owner, kernels[0]));
    SHOW(owner == library);
    SHOW(cudaLibraryGetGlobal(&step, &bytes, library, "step"));
    SHOW(cudaLibraryGetKernel(kernels, library, "apply"));
    void* arguments[] = {&step};
    SHOW(cudaLaunchKernel(static_cast<const void*>(kernels[0]), 1, 1, arguments, 0, nullptr));
    const CUlaunchConfig config{1, 1, 1, 1, 1, 1, 0, nullptr, nullptr, 0};
    SHOW(cuLaunchKernelEx(&config, reinterpret_cast<CUfunction>(kernels[0]), arguments, nullptr));
    SHOW(cudaMemcpy(&count, step, sizeof count, cudaMemcpyDeviceToHost));
    SHOW(count);
    SHOW(cudaLibraryUnload(library));
#endif
}

int main(int, char** files) {
    std::setvbuf(stdout, nullptr, _IOLBF, 0);
    start_driver();
    link_texts("three modules", {kCaller, kTwice, kBias});
    link_texts("no function", {kCaller, kBias});
    link_texts("no variable", {kCaller, kTwice});
    link_texts("two functions", {kCaller, kTwice, kBias, kTwice});
    link_texts("weak first", {kCaller, kTwice, kWeakBias, kBias});
    link_texts("unused reference", {kCaller, kTwice, kBias, kUnused});
    link_file("fatbin", CU_JIT_INPUT_FATBINARY, files[1]);
    link_file("object", CU_JIT_INPUT_OBJECT, files[2]);
    link_file("archive", CU_JIT_INPUT_LIBRARY, files[3]);
    wrong_inputs();
    libraries(files[1]);
    newer_calls();
}
