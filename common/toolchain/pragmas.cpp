#include "toolchain/pragmas.hpp"

#include <algorithm>

#include "support/files.hpp"
#include "support/tokens.hpp"
#include "toolchain/compilation.hpp"
#include "toolchain/fingerprint.hpp"

namespace warpschool::toolchain {
namespace {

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

std::vector<Pragma> pragmas_in(const std::vector<std::filesystem::path>& sources,
                               const std::vector<std::filesystem::path>& include_folders) {
    const Fingerprint own =
        fingerprint_of(absolute_paths(sources), absolute_paths(include_folders));
    std::vector<Pragma> pragmas;
    for (const std::filesystem::path& file : own.files) {
        const std::string text = support::read_file(file);
        for (std::string_view rest = text; !rest.empty();) {
            std::string_view words = take_pragma(rest);
            if (words.empty()) continue;
            const std::string_view family = support::take_code_token(words).text;
            if (family != "acc" && family != "omp") continue;
            std::string_view directive = support::take_code_token(words).text;
            // `declare target` counts as `target`.
            if (directive == "declare") directive = support::take_code_token(words).text;
            pragmas.push_back({file, 1 + std::count(text.data(), family.data(), '\n'),
                               std::string(family), std::string(directive)});
        }
    }
    return pragmas;
}

}  // namespace warpschool::toolchain
