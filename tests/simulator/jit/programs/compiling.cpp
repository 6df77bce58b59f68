// NVRTC and nvJitLink. With no argument it prints compiling.expected, as it did on an H200.
#include <nvJitLink.h>
#include <nvrtc.h>

#include <string>
#include <vector>

#include "show.hpp"

using Options = std::vector<const char*>;

/// What NVRTC made.
struct Products {
    std::string ptx, cubin, lto;
};

template <class Source, class Size, class Get>
std::string fetch(Source source, Size size_of, Get get) {
    size_t size = 0;
    size_of(source, &size);
    std::string bytes(size, '\0');
    if (size != 0) get(source, bytes.data());
    return bytes;
}

Products compile(const char* source, const Options& options) {
    nvrtcProgram program = nullptr;
    const char* header = "\n__device__ inline void put(int* p, int x) { p[1] = x; }";
    const char* header_name = "put.h";
    nvrtcCreateProgram(&program, source, "made_up.cu", 1, &header, &header_name);
    SHOW(nvrtcCompileProgram(program, static_cast<int>(options.size()), options.data()));
    Products made{fetch(program, nvrtcGetPTXSize, nvrtcGetPTX),
                  fetch(program, nvrtcGetCUBINSize, nvrtcGetCUBIN),
                  fetch(program, nvrtcGetLTOIRSize, nvrtcGetLTOIR)};
    nvrtcDestroyProgram(&program);
    return made;
}

struct Input {
    nvJitLinkInputType type;
    std::string bytes;
};

/// The cubin, or nothing if the link fails.
std::string link(Options options, std::vector<Input> inputs) {
    nvJitLinkHandle handle = nullptr;
    options.push_back("-arch=sm_90");
    nvJitLinkCreate(&handle, options.size(), options.data());
    for (Input& input : inputs)
        SHOW(nvJitLinkAddData(handle, input.type, input.bytes.data(), input.bytes.size(), "in"));
    const bool is_linked = nvJitLinkComplete(handle) == NVJITLINK_SUCCESS;
    const std::string log = fetch(handle, nvJitLinkGetErrorLogSize, nvJitLinkGetErrorLog);
    SHOW(log.find("Undefined reference") != std::string::npos);
    std::string cubin;
    if (is_linked) cubin = fetch(handle, nvJitLinkGetLinkedCubinSize, nvJitLinkGetLinkedCubin);
    nvJitLinkDestroy(&handle);
    return cubin;
}

int linked_by_driver(std::string first_cubin, std::string second_ptx) {
    CUlinkState state = nullptr;
    void* image = nullptr;
    cuLinkCreate(0, nullptr, nullptr, &state);
    cuLinkAddData(state, CU_JIT_INPUT_CUBIN, first_cubin.data(), first_cubin.size(), "", 0, 0, 0);
    cuLinkAddData(state, CU_JIT_INPUT_PTX, second_ptx.data(), second_ptx.size(), "", 0, 0, 0);
    SHOW(cuLinkComplete(state, &image, nullptr));
    const int result = result_of(image);
    cuLinkDestroy(state);
    return result;
}

constexpr const char* kWhole = R"(extern "C" __global__ void apply(int* p) { *p += 1; })";
constexpr const char* kCaller = R"(extern __device__ int bias;
__device__ int twice(int);
extern "C" __global__ void apply(int* p) { *p = twice(*p) + bias; })";
constexpr const char* kCallee = R"(__device__ int bias = 2;
__device__ int twice(int x) { return 2 * x; })";
constexpr const char* kFaulty = R"(#include "put.h"
extern "C" __global__ void apply(int* p) {
    p[2] = 7;  // Past the end.
    put(p, 8);
})";

int main(int count, char** arguments) {
    if (count > 1 && std::string(arguments[1]) == "mixed") {
        const std::string ptx = compile(kCaller, {"-rdc=true"}).ptx;
        const std::string lto = compile(kCallee, {"-dlto", "-rdc=true"}).lto;
        start_driver();
        return result_of(
            link({"-lto"}, {{NVJITLINK_INPUT_PTX, ptx}, {NVJITLINK_INPUT_LTOIR, lto}}).data());
    }
    if (count > 1) {
        const Products made = compile(kFaulty, {"-arch=sm_90"});
        const std::string lto = compile(kFaulty, {"-dlto"}).lto;
        const std::string form = arguments[1];
        start_driver();
        result_of(form == "ptx"     ? made.ptx.data()
                  : form == "cubin" ? made.cubin.data()
                                    : link({"-lto"}, {{NVJITLINK_INPUT_LTOIR, lto}}).data());
        return 0;
    }
    const Products whole = compile(kWhole, {"-arch=sm_90"});
    start_driver();
    SHOW(result_of(whole.ptx.data()));
    SHOW(whole.cubin.substr(1, 3) == "ELF");
    SHOW(result_of(whole.cubin.data()));
    SHOW(result_of(compile(kWhole, {"-arch=sm_80"}).cubin.data()));
    SHOW(compile(kWhole, {"-arch=compute_80"}).cubin.size());
    SHOW(result_of(compile(kWhole, {"-G"}).ptx.data()));
    compile("not CUDA", {});

    const Products caller = compile(kCaller, {"-arch=sm_90", "-rdc=true"});
    const Products callee = compile(kCallee, {"-arch=sm_90", "-rdc=true"});
    const Input caller_ptx{NVJITLINK_INPUT_PTX, caller.ptx};
    const Input callee_ptx{NVJITLINK_INPUT_PTX, callee.ptx};
    const Input callee_cubin{NVJITLINK_INPUT_CUBIN, callee.cubin};
    const Input caller_lto{NVJITLINK_INPUT_LTOIR, compile(kCaller, {"-dlto", "-rdc=true"}).lto};
    const Input callee_lto{NVJITLINK_INPUT_LTOIR, compile(kCallee, {"-dlto", "-rdc=true"}).lto};
    SHOW(result_of(link({}, {caller_ptx, callee_ptx}).data()));
    SHOW(result_of(link({}, {caller_ptx, callee_cubin}).data()));
    SHOW(result_of(link({"-lto"}, {caller_lto, callee_lto}).data()));
    SHOW(result_of(link({"-lto"}, {caller_lto, callee_ptx}).data()));
    SHOW(link({}, {caller_ptx}).size());
    SHOW(linked_by_driver(caller.cubin, callee.ptx));
}
