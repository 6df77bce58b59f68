#include "toolchain/offloading.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/tokens.hpp"
#include "toolchain/compilation.hpp"
#include "toolchain/fingerprint.hpp"
#include "toolchain/parts.hpp"
#include "toolchain/pragmas.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr const char* kOffloadFlag = "-Xcompiler=-foffload=nvptx-none";
// Every supported CUDA accepts GCC 12 as its host compiler.
constexpr const char* kOffloadingGcc = "g++-12";
constexpr const char* kOffloadingBackEnd = "x86_64-linux-gnu-accel-nvptx-none-gcc-12";
constexpr int kNewestOffloadArchitecture = 80;

bool has_exact_flag(const CudaBuild& request, std::string_view flag) {
    return std::ranges::count(request.flags, flag) != 0;
}

fs::path offloading_compiler(const Installation& installation) {
    const auto is_installed = [] {
        return support::find_program(kOffloadingGcc) && support::find_program(kOffloadingBackEnd);
    };
    if (!is_installed() && can_install_part(installation, kOpenAccPart))
        require_part(installation, kOpenAccPart);
    if (is_installed()) return support::find_program(kOffloadingGcc).value_or("");
    throw support::Fault(
        "OpenACC and OpenMP's `target` need GCC 12 with its offloading to NVIDIA's cards. On "
        "Debian "
        "or Ubuntu: `sudo apt-get install g++-12 gcc-12-offload-nvptx`.");
}

bool has_cuda_kernel(const CudaBuild& request, const fs::path& source) {
    const Fingerprint own =
        fingerprint_of(absolute_paths({source}), absolute_paths(request.include_folders));
    for (const fs::path& file : own.files) {
        const std::string text = support::read_file(file);
        for (std::string_view rest = text; !rest.empty();) {
            if (support::take_code_token(rest).text == "__global__") return true;
        }
    }
    return false;
}

}  // namespace

CudaBuild with_offloading(CudaBuild request, const Installation& installation) {
    bool has_regions = has_exact_flag(request, kOpenAccFlag);
    for (const fs::path& source : request.sources) {
        if (!has_offloaded_regions(request, source)) continue;
        has_regions = true;
        // GCC would copy the assembly that nvcc adds to the file into its own PTX.
        if ((source.extension() == ".cu" || request.all_cuda) && has_cuda_kernel(request, source)) {
            throw support::Fault(fmt::format(
                "the simulator does not support OpenACC or OpenMP's `target` in a file that has "
                "CUDA kernels. Move the pragmas of {} to a .cpp file, and name both files.",
                source.string()));
        }
    }
    if (!has_regions) return request;
    if (!request.has_flag("-ccbin"))
        request.flags.push_back("-ccbin=" + offloading_compiler(installation).string());
    // `kernels` finds its parallel loops only when it optimises.
    if (request.host_optimisation.empty()) request.host_optimisation = "-O2";
    request.flags.insert(
        request.flags.end(),
        {kOffloadFlag,
         fmt::format("-Xcompiler=-foffload-options=-misa=sm_{}",
                     std::min(request.architecture, kNewestOffloadArchitecture)),
         "-Xcompiler=-foffload-options=-lm,-foffload-options=-latomic",
         // Ubuntu turns these on, and PTX has neither.
         "-Xcompiler=-fcf-protection=none,-fno-stack-protector",
         // GCC 12 puts its table of regions into a read-only section, and the linker warns of that.
         "-Xlinker=-z,notext"});
    return request;
}

bool offloads(const CudaBuild& request) { return has_exact_flag(request, kOffloadFlag); }

bool has_offloaded_regions(const CudaBuild& request, const fs::path& source) {
    const bool obeys_acc = has_exact_flag(request, kOpenAccFlag);
    const bool obeys_omp = has_exact_flag(request, kOpenMpFlag);
    if (!obeys_acc && !obeys_omp) return false;
    return std::ranges::any_of(
        pragmas_in({source}, request.include_folders), [&](const Pragma& pragma) {
            return pragma.family == "acc" ? obeys_acc : obeys_omp && pragma.directive == "target";
        });
}

void forbid_host_fallback(support::Command& command) {
    command.environment["ACC_DEVICE_TYPE"] = "nvidia";
    command.environment["OMP_TARGET_OFFLOAD"] = "mandatory";
}

// GCC's own choice is 7,000 to 14,000, whatever the loop's length, and idle gangs take time here.
void limit_default_gangs(support::Command& command) {
    command.environment["GOMP_OPENACC_DIM"] = "128";
}

}  // namespace warpschool::toolchain
