#include "toolchain/nvcc_options.hpp"

#include <algorithm>
#include <cctype>
#include <optional>

#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::toolchain {
namespace {

using support::UsageError;

/// What becomes of an option.
enum class Use {
    Passed,   ///< nvcc gets it.
    Read,     ///< It sets a member of the build.
    Dropped,  ///< Every build does that already, or it would take away what the simulator needs.
    Refused,  ///< It makes something other than a program.
};

/// Options with spaces between them. Each is its short name, and perhaps `|` and its long one.
/// Two dashes before a short name make a long one too.
struct OptionGroup {
    Use use;
    bool takes_value;
    std::string_view spellings;
};

constexpr OptionGroup kOptionGroups[] = {
    {Use::Read, true,
     "-arch|--gpu-architecture -code|--gpu-code -gencode|--generate-code -std -O|--optimize -x "
     "-D|--define-macro -I|--include-path -isystem|--system-include -include|--pre-include "
     "-l|--library -L|--library-path -Xcompiler|--compiler-options -ccbin|--compiler-bindir"},
    {Use::Passed, true,
     "-rdc|--relocatable-device-code -U|--undefine-macro -Xlinker|--linker-options "
     "-Xptxas|--ptxas-options -Xnvlink|--nvlink-options -Xcudafe -Xcicc -maxrregcount -ftz "
     "-prec-div -prec-sqrt -fmad -default-stream -dopt -Werror -diag-error -diag-suppress "
     "-diag-warn -ftemplate-depth -ftemplate-backtrace-limit -static-global-template-stub "
     "-device-entity-has-hidden-visibility -cudadevrt -Ofc|--Ofast-compile"},
    {Use::Passed, false,
     "-g|--debug -G|--device-debug -w|--disable-warnings -use_fast_math -expt-relaxed-constexpr "
     "-extra-device-vectorization -restrict -noeh|--no-exceptions -allow-unsupported-compiler "
     "-Wreorder -Wdefault-stream-launch -Wmissing-launch-bounds -Wext-lambda-captures-this "
     "-Wno-deprecated-declarations -keep-device-functions -err-no|--display-error-number "
     "-ewp|--extensible-whole-program -forward-unknown-to-host-compiler "
     "-forward-unknown-to-host-linker -forward-unknown-opts"},
    {Use::Dropped, true,
     "-o|--output-file -odir|--output-directory -cudart -m|--machine -t|--threads -keep-dir "
     "-split-compile -compress-mode -Xfatbin -MF|--dependency-output -MT"},
    {Use::Dropped, false,
     "-lineinfo|--generate-line-info -extended-lambda -expt-extended-lambda -m64 -run -link "
     "-Wno-deprecated-gpu-targets -res-usage|--resource-usage -keep -save-temps -v|--verbose "
     "-no-compress -src-in-ptx|--source-in-ptx -dlto|--dlink-time-opt -lto -MD -MMD -MP "
     "-lcudart_static -pthread"},
    {Use::Refused, false,
     "-c|--compile -dc|--device-c -dw|--device-w -dlink|--device-link -lib -shared -cuda -cubin "
     "-fatbin -ptx -E|--preprocess -M -MM -dryrun"},
};

/// An entry of that table.
struct KnownOption {
    Use use;
    bool takes_value;
    std::string name;
};

std::optional<KnownOption> find_option(const std::string& typed) {
    for (const OptionGroup& group : kOptionGroups) {
        for (const std::string& option : support::split(group.spellings, ' ')) {
            const std::vector<std::string> names = support::split(option, '|');
            if (typed == names.front() || typed == names.back() || typed == "-" + names.front())
                return KnownOption{group.use, group.takes_value, names.front()};
        }
    }
    return std::nullopt;
}

/// An option that is not in the table: one joined to its value, or one of the host compiler's.
std::optional<NvccOption> unlisted_option(const std::string& word) {
    if (word.size() < 3 || word[0] != '-') return std::nullopt;
    const char letter = word[1];
    const std::string rest = word.substr(2);
    if (letter == 'O' || letter == 'L' || letter == 'U' ||
        (letter == 't' && support::is_digits(rest))) {
        return NvccOption{word.substr(0, 2), rest};
    }
    if (word.starts_with("-Wl,")) return NvccOption{"-Xlinker", word.substr(4)};
    if (word == "-acc" || word.starts_with("-acc=")) return NvccOption{"-Xcompiler", "-fopenacc"};
    if (letter == 'f' || letter == 'W' || word.starts_with("-march="))
        return NvccOption{"-Xcompiler", word};
    return std::nullopt;
}

std::vector<std::string> pieces_of(const std::string& list, std::string_view separators = ",") {
    std::string joined = list;
    for (const char separator : separators) std::ranges::replace(joined, separator, ',');
    std::vector<std::string> pieces = support::split(joined, ',');
    std::erase(pieces, "");
    return pieces;
}

const std::string& plain_value(const std::string& option, const std::string& value) {
    if (!is_plain(support::replace_all(value, ":", ""))) {
        throw UsageError("nvcc would hand '" + value + "', after " + option +
                         ", to a shell. Use only letters, digits and / . _ - + = : there.");
    }
    return value;
}

void apply_host_option(const std::string& option, CudaBuild& build) {
    if (option.size() > 2 && option.starts_with("-I")) {
        build.include_folders.emplace_back(option.substr(2));
    } else if (option.starts_with("-O")) {
        build.host_optimisation = plain_value("-Xcompiler", option);
    } else {
        build.flags.push_back("-Xcompiler=" + plain_value("-Xcompiler", option));
    }
}

void read_option(const NvccOption& option, CudaBuild& build) {
    const auto& [name, value] = option;
    const auto append_to = [&option](auto& list) {
        for (const std::string& piece : pieces_of(option.value)) list.emplace_back(piece);
    };
    if (name == "-std") {
        build.standard = plain_value(name, value);
    } else if (name == "-O") {
        apply_host_option(name + value, build);
    } else if (name == "-Xcompiler") {
        for (const std::string& piece : pieces_of(value, " ")) apply_host_option(piece, build);
    } else if (name == "-x") {
        build.all_cuda = value == "cu";
    } else if (name == "-D") {
        build.defines.push_back(value);
    } else if (name == "-I" || name == "-isystem") {
        append_to(build.include_folders);
    } else if (name == "-include") {
        append_to(build.first_headers);
    } else if (name == "-l") {
        append_to(build.libraries);
    } else if (name == "-L") {
        append_to(build.library_folders);
    } else if (name == "-ccbin") {
        const bool is_path = value.find('/') != std::string::npos;
        const std::string compiler = is_path ? std::filesystem::absolute(value).string() : value;
        build.flags.push_back("-ccbin=" + plain_value(name, compiler));
    }
}

void pass_option(const NvccOption& option, CudaBuild& build) {
    if (option.value.empty()) return build.flags.push_back(option.name);
    std::vector<std::string> pieces = pieces_of(option.value, " ");
    for (const std::string& piece : pieces) plain_value(option.name, piece);
    build.flags.push_back(option.name + "=" + support::join(pieces, ","));
}

}  // namespace

std::size_t take_nvcc_option(std::span<const std::string> words, std::vector<NvccOption>& options) {
    const std::string& word = words.front();
    if (word == "-D" || word == "-I" || word == "-l") return 0;
    const std::size_t equals = word.find('=');
    const bool is_joined = equals != std::string::npos;
    const std::optional<KnownOption> known = find_option(word.substr(0, equals));
    if (!known || (is_joined && !known->takes_value)) {
        const std::optional<NvccOption> unlisted = unlisted_option(word);
        if (unlisted) options.push_back(*unlisted);
        return unlisted ? 1 : 0;
    }
    if (!known->takes_value) {
        options.push_back({known->name});
        return 1;
    }
    std::string value = is_joined ? word.substr(equals + 1) : "";
    if (!is_joined && words.size() > 1) value = words[1];
    if (value.empty()) throw UsageError(word + " needs a value.");
    options.push_back({known->name, std::move(value)});
    return is_joined ? 1 : 2;
}

void apply_nvcc_options(const std::vector<NvccOption>& options, CudaBuild& build) {
    for (const NvccOption& option : options) {
        switch (find_option(option.name).value().use) {
            case Use::Passed: pass_option(option, build); break;
            case Use::Read: read_option(option, build); break;
            case Use::Dropped: break;
            case Use::Refused:
                throw UsageError("with " + option.name +
                                 ", nvcc makes no program. Leave it out, and name all of the "
                                 "program's source files.");
        }
    }
}

std::vector<Architecture> architectures_in(const std::vector<NvccOption>& options) {
    std::vector<Architecture> named;
    for (const auto& [name, value] : options) {
        if (name != "-arch" && name != "-code" && name != "-gencode") continue;
        for (const std::string& piece : pieces_of(value, "=[]\"\\ ")) {
            const bool names_none = piece == "arch" || piece == "code" || piece == "native" ||
                                    piece == "all" || piece == "all-major";
            if (!names_none) named.push_back(architecture_named(piece));
        }
    }
    return named;
}

bool is_plain(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](unsigned char letter) {
        return letter < 128 && (std::isalnum(letter) != 0 ||
                                std::string_view("/._-+=").find(static_cast<char>(letter)) !=
                                    std::string_view::npos);
    });
}

}  // namespace warpschool::toolchain
