#include "toolchain/missing_options.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <set>

#include "support/files.hpp"
#include "support/text.hpp"
#include "support/tokens.hpp"
#include "toolchain/compilation.hpp"
#include "toolchain/fingerprint.hpp"

namespace warpschool::toolchain {
namespace {

/// The option that brings the functions whose names begin so. The first that fits is taken.
struct Provider {
    std::string_view prefix;
    std::string_view option;
};

constexpr std::string_view kOpenMp = "-Xcompiler -fopenmp";

constexpr Provider kProviders[] = {
    {"cublasLt", "-lcublasLt"},
    {"cublas", "-lcublas"},
    {"cufft", "-lcufft"},
    {"curand", "-lcurand"},
    {"cusolver", "-lcusolver"},
    {"cusparse", "-lcusparse"},
    {"cudnn", "-lcudnn"},
    {"cu", "-lcuda"},
    {"nccl", "-lnccl"},
    {"nvrtc", "-lnvrtc"},
    {"__nvJitLink", "-lnvJitLink"},
    {"omp_", kOpenMp},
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

/// What is wrong with a pragma that begins with these two words; empty if nothing is.
std::string_view complaint_about(std::string_view family, std::string_view directive,
                                 bool has_openmp) {
    if (family == "acc") {
        return "OpenACC pragmas are ignored, because the simulator does not support OpenACC. This "
               "code runs on the host.";
    }
    if (family != "omp") return {};
    if (!has_openmp) {
        return "OpenMP pragmas are ignored, so one thread runs this code. Add `-Xcompiler "
               "-fopenmp`.";
    }
    return directive != "target" ? ""
                                 : "the simulator does not support OpenMP's `target`. This code "
                                   "runs on the host.";
}

/// Takes the next token. @return The text from a pragma's first word on, if it begins a pragma.
std::string_view take_pragma(std::string_view& source) {
    const std::string_view token = support::take_code_token(source).text;
    if (token != "#" && token != "_Pragma") return {};
    std::string_view rest = source;
    const std::string_view next = support::take_code_token(rest).text;
    if (token == "#") return next == "pragma" ? rest : "";
    const std::string_view quoted = support::take_code_token(rest).text;
    return quoted.starts_with('"') ? quoted.substr(1) : "";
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
    const bool has_openmp = std::ranges::count(request.flags, "-Xcompiler=-fopenmp") != 0;
    const Fingerprint sources =
        fingerprint_of(absolute_paths(request.sources), absolute_paths(request.include_folders));
    std::set<std::string_view> said;
    std::string warnings;
    for (const std::filesystem::path& file : sources.files) {
        const std::string text = support::read_file(file);
        for (std::string_view rest = text; !rest.empty();) {
            std::string_view pragma = take_pragma(rest);
            if (pragma.empty()) continue;
            const std::string_view family = support::take_code_token(pragma).text;
            const std::string_view complaint =
                complaint_about(family, support::take_code_token(pragma).text, has_openmp);
            if (complaint.empty() || !said.insert(complaint).second) continue;
            const auto line = 1 + std::count(text.data(), family.data(), '\n');
            warnings += fmt::format("{}({}): warning: {}\n", file.string(), line, complaint);
        }
    }
    return warnings;
}

}  // namespace warpschool::toolchain
