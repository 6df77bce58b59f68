#include "toolchain/old_cuda.hpp"

#include <algorithm>
#include <cctype>

#include "support/text.hpp"

namespace warpschool::toolchain {
namespace {

// Each symptom has `%` where the name stands, and `|` between the wordings of different compilers.
constexpr std::string_view kNoHeader = "%: No such file";
constexpr std::string_view kNoName = "identifier % is undefined|% was not declared";
constexpr std::string_view kNoField =
    "cudaDeviceProp has no member %|cudaDeviceProp has no member named %";
constexpr std::string_view kNoArchitecture = "gpu architecture %|Value % is not defined";

struct Outdated {
    std::string_view symptom;
    std::string_view names;  ///< With spaces between them. `?` is a type's letter: S, D, C or Z.
    std::string_view replacement;
};

constexpr std::string_view kTextureObjects =
    "CUDA 12 removed texture references. Pass the kernel a `cudaTextureObject_t` from "
    "`cudaCreateTextureObject`.";
constexpr std::string_view kSurfaceObjects =
    "CUDA 12 removed surface references. Pass the kernel a `cudaSurfaceObject_t` from "
    "`cudaCreateSurfaceObject`.";
constexpr std::string_view kNvtx =
    "NVTX is now a header alone: include `<nvtx3/nvToolsExt.h>`, and drop `-lnvToolsExt`.";
constexpr std::string_view kCutil =
    "`cutil` belonged to the samples of CUDA 4 and earlier. Use `CUDA_CHECK` from "
    "`<warpschool/check.hpp>`, and `<warpschool/event_timer.hpp>` for timing.";

constexpr Outdated kOutdated[] = {
    {kNoHeader, "cutil.h cutil_inline.h cutil_inline_runtime.h shrUtils.h", kCutil},
    {"cannot find -l%", "cutil cutil_x86_64", kCutil},
    {kNoHeader, "helper_functions.h helper_cuda.h helper_timer.h helper_string.h",
     "The `helper_*.h` files belong to NVIDIA's samples, not to CUDA. Use `<warpschool/check.hpp>` "
     "and `<warpschool/event_timer.hpp>`, or give the samples' `Common` folder with `-I`."},
    {kNoHeader, "cutil_math.h helper_math.h",
     "CUDA has no operators for `float3` and its like. Write those that you need, or take "
     "`helper_math.h` from NVIDIA's samples."},
    {kNoHeader, "book.h common/common.h",
     "That header came with a book, not with CUDA. For its `CHECK` or `HANDLE_ERROR`, use "
     "`CUDA_CHECK` from `<warpschool/check.hpp>`."},
    {kNoName,
     "CUDA_SAFE_CALL CUT_CHECK_ERROR cutilSafeCall cutilCheckMsg checkCudaErrors getLastCudaError",
     "For the old samples' error macros, use `CUDA_CHECK` from `<warpschool/check.hpp>`."},
    {kNoHeader, "cuPrintf.cu cuPrintf.cuh", "For `cuPrintf`, call plain `printf` in the kernel."},
    {kNoHeader, "nvToolsExt.h", kNvtx},
    {"cannot find -l%", "nvToolsExt", kNvtx},
    {kNoHeader, "cuda_profiler_api.h",
     "`cuda_profiler_api.h` is in a package of its own, `cuda-profiler-api`. `ncu` and `nsys`, "
     "which replace `nvprof`, work without it."},

    {"% is not a template", "texture", kTextureObjects},
    {kNoName,
     "textureReference cudaBindTexture cudaBindTexture2D cudaBindTextureToArray cudaUnbindTexture",
     kTextureObjects},
    {"% is not a template", "surface", kSurfaceObjects},
    {kNoName, "surfaceReference cudaBindSurfaceToArray", kSurfaceObjects},

    {kNoName, "__shfl __shfl_up __shfl_down __shfl_xor",
     "Shuffles now name their lanes: `__shfl_down(x, d)` becomes "
     "`__shfl_down_sync(0xffffffff, x, d)`, and likewise the others."},
    {"Instruction % without .sync", "vote",
     "Votes now name their lanes: `__ballot(test)` becomes `__ballot_sync(0xffffffff, test)`, and "
     "likewise `__any` and `__all`."},

    {kNoName,
     "cudaThreadSynchronize cudaThreadExit cudaThreadSetLimit cudaThreadGetLimit "
     "cudaThreadSetCacheConfig cudaThreadGetCacheConfig",
     "CUDA 13 removed the `cudaThread` calls. Write `cudaDevice` instead, as in "
     "`cudaDeviceSynchronize`; `cudaThreadExit` becomes `cudaDeviceReset`."},
    {"from int to %", "cudaMemLocation",
     "Since CUDA 13, `cudaMemPrefetchAsync` and `cudaMemAdvise` take a `cudaMemLocation`, such as "
     "`{cudaMemLocationTypeDevice, device}`, and the prefetch then takes flags of 0."},

    {"identifier % is undefined in device code|calling a __host__ function(%) from",
     "cudaDeviceSynchronize",
     "Since CUDA 12, a kernel cannot wait for the kernels that it launches. Move what follows "
     "`cudaDeviceSynchronize` into a kernel of its own, and launch that into "
     "`cudaStreamTailLaunch`."},

    {kNoName,
     "cusparse?csrmv cusparse?csrmv_mp cusparseCsrmvEx cusparse?hybmv cusparse?csr2hyb "
     "cusparseHybMat_t",
     "cuSPARSE removed `csrmv` and the HYB format. Describe the matrix with `cusparseCreateCsr` "
     "and the vectors with `cusparseCreateDnVec`, and call `cusparseSpMV`."},
    {kNoName, "cusparse?csrmm cusparse?csrmm2 cusparse?gemmi",
     "cuSPARSE removed `csrmm` and `gemmi`. Describe the matrices with `cusparseCreateCsr` and "
     "`cusparseCreateDnMat`, and call `cusparseSpMM`."},
    {kNoName, "cusparse?dense2csr cusparse?dense2csc cusparse?csr2dense cusparse?csc2dense",
     "cuSPARSE removed `dense2csr`, `csr2dense` and their like. Call "
     "`cusparseDenseToSparse_convert` or `cusparseSparseToDense`."},
    {kNoName, "cusparse?csrgemm cusparse?csrgemm2 cusparseXcsrgemmNnz cusparseXcsrgemm2Nnz",
     "cuSPARSE removed `csrgemm`. Call `cusparseSpGEMM_compute`."},
    {kNoName,
     "cusparse?csrsv_solve cusparse?csrsv2_solve cusparse?csrsm_solve cusparse?csrsm2_solve "
     "cusparseSolveAnalysisInfo_t csrsv2Info_t csrsm2Info_t",
     "cuSPARSE removed `csrsv` and `csrsm`. Call `cusparseSpSV_solve` or `cusparseSpSM_solve`."},
    {kNoName, "cusparse?csr2csc", "cuSPARSE removed `csr2csc`. Call `cusparseCsr2cscEx2`."},

    {kNoField, "clockRate",
     "For `clockRate`, ask `cudaDeviceGetAttribute` for `cudaDevAttrClockRate`."},
    {kNoField, "memoryClockRate",
     "For `memoryClockRate`, ask `cudaDeviceGetAttribute` for `cudaDevAttrMemoryClockRate`."},
    {kNoField, "computeMode",
     "For `computeMode`, ask `cudaDeviceGetAttribute` for `cudaDevAttrComputeMode`."},
    {kNoField, "kernelExecTimeoutEnabled",
     "For `kernelExecTimeoutEnabled`, ask `cudaDeviceGetAttribute` for "
     "`cudaDevAttrKernelExecTimeout`."},
    {kNoField, "singleToDoublePrecisionPerfRatio",
     "For `singleToDoublePrecisionPerfRatio`, ask `cudaDeviceGetAttribute` for "
     "`cudaDevAttrSingleToDoublePrecisionPerfRatio`."},
    {kNoField, "deviceOverlap", "For `deviceOverlap`, test `asyncEngineCount > 0`."},
    {kNoField, "maxTexture1DLinear",
     "For `maxTexture1DLinear`, call `cudaDeviceGetTexture1DLinearMaxWidth`."},
    {kNoField, "cooperativeMultiDeviceLaunch",
     "CUDA 13 removed launches that span devices. Launch on each device, and test "
     "`cooperativeLaunch`."},

    {kNoArchitecture,
     "sm_10 sm_11 sm_12 sm_13 sm_20 sm_21 sm_30 sm_32 sm_35 sm_37 sm_50 sm_52 sm_53 sm_60 sm_61 "
     "sm_62 sm_70 sm_72",
     "CUDA 12 builds for `sm_50` and later, and CUDA 13 for `sm_75` and later. An older card needs "
     "an older toolkit."},
};

/// A line without the quotation marks on which compilers differ, and with architectures as sm_NN.
/// Empty for a warning, and for a line of quoted source.
std::string complaint_in(const std::string& line) {
    if (line.starts_with(' ') || line.find(": warning") != std::string::npos) {
        return "";
    }
    std::string text = support::replace_all(line, "compute_", "sm_");
    for (const std::string_view mark : {"\"", "'", "‘", "’"}) {
        text = support::replace_all(std::move(text), mark, "");
    }
    return text;
}

/// Whether `phrase` is there, and not as a part of a longer name.
bool has_phrase(const std::string& text, const std::string& phrase) {
    const auto continues_name = [&](std::size_t at) {
        return at < text.size() &&
               (std::isalnum(static_cast<unsigned char>(text[at])) != 0 || text[at] == '_');
    };
    for (auto at = text.find(phrase); at != std::string::npos; at = text.find(phrase, at + 1)) {
        if ((at == 0 || !continues_name(at - 1)) && !continues_name(at + phrase.size())) {
            return true;
        }
    }
    return false;
}

std::vector<std::string> names_of(const Outdated& outdated) {
    std::vector<std::string> names;
    for (const std::string& pattern : support::split(outdated.names, ' ')) {
        for (const std::string_view type : {"S", "D", "C", "Z"}) {
            names.push_back(support::replace_all(pattern, "?", type));
            if (names.back() == pattern) break;
        }
    }
    return names;
}

bool is_about(const std::string& complaint, const Outdated& outdated) {
    for (const std::string& name : names_of(outdated)) {
        if (complaint.find(name) == std::string::npos) {
            continue;
        }
        for (const std::string& wording : support::split(outdated.symptom, '|')) {
            if (has_phrase(complaint, support::replace_all(wording, "%", name))) {
                return true;
            }
        }
    }
    return false;
}

void add_once(std::vector<std::string>& lines, std::string_view line) {
    if (std::find(lines.begin(), lines.end(), line) == lines.end()) {
        lines.emplace_back(line);
    }
}

}  // namespace

std::vector<std::string> replacements_for(std::string_view diagnostics) {
    std::vector<std::string> replacements;
    for (const std::string& line : support::split_lines(diagnostics)) {
        const std::string complaint = complaint_in(line);
        for (const Outdated& outdated : kOutdated) {
            if (is_about(complaint, outdated)) {
                add_once(replacements, outdated.replacement);
            }
        }
    }
    return replacements;
}

std::vector<std::string> all_replacements() {
    std::vector<std::string> replacements;
    for (const Outdated& outdated : kOutdated) {
        add_once(replacements, outdated.replacement);
    }
    return replacements;
}

}  // namespace warpschool::toolchain
