#include "toolchain/maths_libraries.hpp"

#include <algorithm>
#include <array>

namespace warpschool::toolchain {
namespace {

constexpr std::array<std::string_view, 5> kMathsLibraries{"cublas", "cufft", "curand", "cusolver",
                                                          "cusparse"};

bool is_for_maths(std::string_view name) { return !is_nccl(name) && !stand_in_for(name).empty(); }

}  // namespace

std::string stand_in_for(std::string_view library) {
    if (is_nccl(library)) return "warpschool_nccl";
    // Such names as cublasLt and cufft_static belong to these too.
    for (const std::string_view name : kMathsLibraries) {
        if (library.starts_with(name)) return "warpschool_" + std::string(name);
    }
    return "";
}

bool needs_libraries_part(const std::vector<std::string>& libraries) {
    return std::any_of(libraries.begin(), libraries.end(), is_for_maths);
}

bool misses_library_header(std::string_view diagnostics) {
    constexpr std::string_view kBefore = "fatal error: ";
    const std::size_t at = diagnostics.find(kBefore);
    return at != std::string_view::npos && is_for_maths(diagnostics.substr(at + kBefore.size()));
}

}  // namespace warpschool::toolchain
