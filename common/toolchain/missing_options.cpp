#include "toolchain/missing_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/text.hpp"
#include "toolchain/offloading.hpp"
#include "toolchain/pragmas.hpp"

namespace warpschool::toolchain {
namespace {

/// The option that brings the functions whose names begin so. The first that fits is taken.
struct Provider {
    std::string_view prefix;
    std::string_view option;
};

constexpr std::string_view kOpenMp = "-Xcompiler -fopenmp";

constexpr Provider kProviders[] = {
    {"cublasLt", "-lcublasLt"},   {"cublas", "-lcublas"},
    {"cufft", "-lcufft"},         {"curand", "-lcurand"},
    {"cusolver", "-lcusolver"},   {"cusparse", "-lcusparse"},
    {"cudnn", "-lcudnn"},         {"cu", "-lcuda"},
    {"nccl", "-lnccl"},           {"nvrtc", "-lnvrtc"},
    {"nvJitLink", "-lnvJitLink"}, {"__nvJitLink", "-lnvJitLink"},
    {"acc_", "-fopenacc"},        {"omp_", kOpenMp},
    {"GOMP_", kOpenMp},
};

/// NVIDIA's names go on with a capital, and C's have no parameters: `cube(int)` is the user's.
bool provides(const Provider& provider, std::string_view symbol) {
    if (!symbol.starts_with(provider.prefix) || symbol.size() == provider.prefix.size() ||
        symbol.find('(') != std::string_view::npos) {
        return false;
    }
    return provider.prefix.ends_with('_') ||
           std::isupper(static_cast<unsigned char>(symbol[provider.prefix.size()])) != 0;
}

/// What is wrong with a pragma in that build; empty if nothing is.
std::string_view complaint_about(const Pragma& pragma, const CudaBuild& request) {
    const bool is_acc = pragma.family == "acc";
    if (std::ranges::count(request.flags, is_acc ? kOpenAccFlag : kOpenMpFlag) != 0) return {};
    return is_acc ? "OpenACC pragmas are ignored, so this code runs on the host. Add `-fopenacc`."
                  : "OpenMP pragmas are ignored, so one thread runs this code. Add `-Xcompiler "
                    "-fopenmp`.";
}

}  // namespace

std::string missing_library_hints(std::string_view diagnostics) {
    constexpr std::string_view kMarker = "undefined reference to `";
    std::set<std::string_view> named;
    std::string hints;
    for (const std::string& line : support::split_lines(diagnostics)) {
        const std::size_t marker = line.find(kMarker);
        if (marker == std::string::npos) continue;
        const std::size_t start = marker + kMarker.size();
        const std::string symbol = line.substr(start, line.find('\'', start) - start);
        const auto* provider = std::ranges::find_if(
            kProviders, [&](const Provider& each) { return provides(each, symbol); });
        if (provider != std::end(kProviders) && named.insert(provider->option).second)
            hints += fmt::format("hint: `{}` needs the option `{}`.\n", symbol, provider->option);
    }
    return hints;
}

std::string ignored_pragma_warnings(const CudaBuild& request) {
    std::set<std::string_view> said;
    std::string warnings;
    for (const Pragma& pragma : pragmas_in(request.sources, request.include_folders)) {
        const std::string_view complaint = complaint_about(pragma, request);
        if (complaint.empty() || !said.insert(complaint).second) continue;
        warnings +=
            fmt::format("{}({}): warning: {}\n", pragma.file.string(), pragma.line, complaint);
    }
    return warnings;
}

}  // namespace warpschool::toolchain
