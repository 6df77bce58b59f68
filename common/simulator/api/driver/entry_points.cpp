// Looking up the driver's functions by name.
#include <cuda_runtime_api.h>

#include <dlfcn.h>
#include <fmt/core.h>

#include <array>

#include "simulator/api/compilers/real_library.hpp"
#include "simulator/api/entry.hpp"
#include "simulator/api/exports/forwarding.hpp"

using namespace warpschool;
using namespace warpschool::runtime;

namespace {

/// A new form of a function that takes other arguments, and the CUDA version that brought it.
struct Revision {
    std::string_view symbol;
    unsigned since;
};

constexpr std::array<Revision, 15> kRevisions{{{"cuCtxCreate_v3", 11040},
                                               {"cuCtxCreate_v4", 12050},
                                               {"cuCtxGetDevice_v2", 13000},
                                               {"cuCtxSynchronize_v2", 13000},
                                               {"cuGetProcAddress_v2", 12000},
                                               {"cuGraphAddDependencies_v2", 12030},
                                               {"cuGraphGetEdges_v2", 12030},
                                               {"cuGraphNodeGetDependencies_v2", 12030},
                                               {"cuGraphNodeGetDependentNodes_v2", 12030},
                                               {"cuGraphRemoveDependencies_v2", 12030},
                                               {"cuMemAdvise_v2", 12020},
                                               {"cuMemPrefetchAsync_v2", 12020},
                                               {"cuStreamGetCaptureInfo_v3", 12030},
                                               {"cuStreamGetCtx_v2", 12050},
                                               {"cuStreamUpdateCaptureDependencies_v2", 12030}}};

void* own_export(const std::string& symbol) {
    static void* const library = [] {
        Dl_info info{};
        dladdr(&kRevisions, &info);
        return dlopen(info.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
    }();
    return symbol.starts_with("cu") && !symbol.starts_with("cuda") ? dlsym(library, symbol.c_str())
                                                                   : nullptr;
}

/// The newest form of a function that a program of that CUDA version can know, or null.
void* entry_point(const char* name, unsigned version, std::uint64_t flags) {
    const bool per_thread = flags == CU_GET_PROC_ADDRESS_PER_THREAD_DEFAULT_STREAM ||
                            (flags == CU_GET_PROC_ADDRESS_DEFAULT && host::uses_own_stream());
    for (const char* suffix : {"_v4", "_v3", "_v2", ""}) {
        const std::string symbol = fmt::format("{}{}", name, suffix);
        void* plain = own_export(symbol);
        if (plain == nullptr ||
            std::any_of(kRevisions.begin(), kRevisions.end(), [&](const Revision& revision) {
                return revision.symbol == symbol && revision.since > version;
            })) {
            continue;
        }
        for (const char* variant : {"_ptsz", "_ptds"}) {
            if (void* own = per_thread ? own_export(symbol + variant) : nullptr) return own;
        }
        return plain;
    }
    return nullptr;
}

/// Both APIs have an enumeration for the outcome, with 0 for success and 1 for an unknown name.
template <CallName Name, class Outcome>
cudaError_t look_up(const char* name, void** function, unsigned version, std::uint64_t flags,
                    Outcome* outcome) {
    void* const found = name == nullptr ? nullptr : entry_point(name, version, flags);
    return runtime_query<Name>([=](Runtime&) {
        require(name != nullptr && version <= CUDA_VERSION);
        give(function, found);
        give_if_asked(outcome, static_cast<Outcome>(found == nullptr ? 1 : 0));
    });
}

}  // namespace

WARPSCHOOL_EXPORT CUresult cuGetProcAddress(const char* name, void** function, int version,
                                            cuuint64_t flags,
                                            CUdriverProcAddressQueryResult* outcome) {
    return static_cast<CUresult>(look_up<__func__>(name, function, version, flags, outcome));
}

// NVIDIA's compilers ask for the driver's cache, and do without. Its other libraries need their
// tables.
WARPSCHOOL_EXPORT CUresult cuGetExportTable(const void**, const CUuuid*) {
    if (is_compilers_code(__builtin_return_address(0))) return CUDA_ERROR_NOT_FOUND;
    return static_cast<CUresult>(refuse_function(__func__));
}

WARPSCHOOL_EXPORT cudaError_t cudaGetDriverEntryPoint(const char* name, void** function,
                                                      unsigned long long flags,
                                                      cudaDriverEntryPointQueryResult* outcome) {
    return look_up<__func__>(name, function, CUDART_VERSION, flags, outcome);
}

WARPSCHOOL_EXPORT cudaError_t cudaGetDriverEntryPointByVersion(
    const char* name, void** function, unsigned version, unsigned long long flags,
    cudaDriverEntryPointQueryResult* outcome) {
    return look_up<__func__>(name, function, version, flags, outcome);
}
