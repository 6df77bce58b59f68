#include <fmt/core.h>

#include <algorithm>
#include <cctype>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "toolchain/compilation.hpp"
#include "toolchain/lookalikes.hpp"
#include "toolchain/maths_libraries.hpp"
#include "toolchain/nvcc_output.hpp"
#include "toolchain/parts.hpp"
#include "toolchain/toolchain.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr const char* kDependencyFile = "dependencies.d";

/// nvcc splits its arguments at commas and hands them to a shell, so only plain ones are safe.
bool is_plain(std::string_view text) {
    return std::all_of(text.begin(), text.end(), [](unsigned char letter) {
        return letter < 128 && (std::isalnum(letter) != 0 ||
                                std::string_view("/._-+=").find(static_cast<char>(letter)) !=
                                    std::string_view::npos);
    });
}

bool is_host_only(const fs::path& source) {
    const fs::path ending = source.extension();
    return ending == ".cpp" || ending == ".cc" || ending == ".cxx" || ending == ".c";
}

/// Assembles the call of nvcc for a request.
class NvccCall {
public:
    NvccCall(const Toolchain& tools, const CudaBuild& request) : tools_(tools), request_(request) {
        begin(request.product == Product::Program ? "program" : "library.so", request.sources);
        add_code_generation();
        add_defines();
        add_include_folders();
        if (request.sources.size() == 1) add({"-MD", "-MF", kDependencyFile});
        add(request.flags);
        add_sources();
        add_libraries();
        confine();
    }

    /// Stops at the unoptimised PTX of one of the request's sources.
    NvccCall(const Toolchain& tools, const CudaBuild& request, const fs::path& source)
        : tools_(tools), request_(request) {
        begin("unoptimised.ptx", {source});
        add({"-ptx", fmt::format("-arch=compute_{}", request.architecture), "-Xcicc", "-O0"});
        if (request.sources.size() > 1) add({"-rdc=true"});
        add_defines();
        add_include_folders();
        add(request.flags);
        add_sources();
        confine();
    }

    const Compilation& compilation() const { return call_; }

private:
    void add(const std::vector<std::string>& arguments) {
        std::vector<std::string>& all = call_.command.arguments;
        all.insert(all.end(), arguments.begin(), arguments.end());
    }

    void begin(const char* product, const std::vector<fs::path>& sources) {
        call_.product = product;
        call_.identity = tools_.toolkit().identity;
        call_.sources = absolute_paths(sources);
        call_.include_folders = absolute_paths(request_.include_folders);
        call_.include_folders.push_back(tools_.installation().helpers());
        add({tools_.toolkit().nvcc.string(), "-o", product, "-std=c++17", "--extended-lambda",
             "-lineinfo", "-Wno-deprecated-gpu-targets"});
    }

    void add_code_generation() {
        // The PTX is for the simulator. Assembling it too refuses what a GPU could not run.
        add({"-Xptxas", "-v", "-gencode",
             fmt::format("arch=compute_{0},code=[sm_{0},compute_{0}]", request_.architecture)});
        if (request_.target == Target::Simulator) {
            add({"-Xfatbin", "-compress=false", "-Xcompiler", "-g1,-fno-optimize-sibling-calls"});
        }
        if (request_.unoptimised) add({"-Xcicc", "-O0"});
        if (request_.product == Product::SharedObject) add({"-shared", "-Xcompiler", "-fPIC"});
        const bool asks_for_rdc =
            std::any_of(request_.flags.begin(), request_.flags.end(),
                        [](const std::string& flag) { return flag.starts_with("-rdc"); });
        // A device link that has nothing to join would still cost a quarter of the build.
        if (!asks_for_rdc) add({request_.sources.size() > 1 ? "-rdc=true" : "-nodlink"});
    }

    void add_defines() {
        std::string header;
        for (const std::string& define : request_.defines) {
            if (is_plain(define)) {
                add({"-D" + define});
                continue;
            }
            const std::size_t equals = define.find('=');
            header += fmt::format("#define {} {}\n", define.substr(0, equals),
                                  equals == std::string::npos ? "1" : define.substr(equals + 1));
        }
        if (header.empty()) return;
        call_.files["command_line_defines.h"] = header;
        add({"-include", "command_line_defines.h"});
    }

    void add_include_folders() {
        // CPATH comes after every -I, so to keep the order it takes all folders or none.
        const std::vector<fs::path>& folders = call_.include_folders;
        if (std::all_of(folders.begin(), folders.end(),
                        [](const fs::path& folder) { return is_plain(folder.native()); })) {
            for (const fs::path& folder : folders) add({"-I" + folder.string()});
            return;
        }
        for (std::size_t i = folders.size(); i-- > 0;) {
            if (folders[i].native().find(':') != std::string::npos) {
                throw support::UsageError("nvcc cannot search " + folders[i].string() +
                                          " for headers. Take the colon out of its path.");
            }
            prepend_to_path(call_.command, "CPATH", folders[i].string());
        }
    }

    void add_sources() {
        for (const fs::path& source : call_.sources) {
            const std::string ending = source.extension().string();
            const bool host_only = is_host_only(source);
            if (is_plain(source.native()) && (host_only || ending == ".cu")) {
                add({source.string()});
                continue;
            }
            if (source.native().find_first_of("\"\n") != std::string::npos) {
                throw support::UsageError(
                    "nvcc cannot compile " + source.string() +
                    ". Take the quotation mark or line break out of its path.");
            }
            // Included rather than copied, so that messages and line tables name the real file.
            const std::string wrapper = fmt::format("{}{}{}", kWrapperPrefix, call_.files.size(),
                                                    host_only ? ending : ".cu");
            call_.files[wrapper] = "#include \"" + source.string() + "\"\n";
            add({wrapper});
        }
    }

    void add_libraries() {
        add({"-cudart", "shared"});
        if (request_.product == Product::Program) add({"-lpthread"});
        const fs::path& toolkit = tools_.toolkit().home;
        for (const char* name : {"lib64", "lib"}) {
            if (fs::exists(toolkit / name / "libcudart.so") && is_plain(toolkit.native())) {
                add({"-Xlinker", "-rpath=" + (toolkit / name).string()});
                break;
            }
        }
        for (const std::string& library : request_.libraries) {
            if (!is_plain(library))
                throw support::UsageError("'" + library + "' is not a library.");
            if (request_.target == Target::Simulator && add_stand_in(library)) continue;
            add({"-l" + library});
            if (library != "cuda") continue;
            // Searched last: it serves where there is neither a driver nor the toolkit's stub.
            call_.links["libcuda.so"] = tools_.installation().libraries() / "libcuda.so.1";
            prepend_to_path(call_.command, "LIBRARY_PATH", ".");
        }
    }

    void confine() {
        support::Confinement needs{.readable = call_.include_folders};
        for (const fs::path& source : call_.sources) needs.readable.push_back(source.parent_path());
        call_.command.confinement = std::move(needs);
    }

    /// Ours has a name of its own, so that no search path can put NVIDIA's in its place.
    bool add_stand_in(const std::string& library) {
        const std::string name = stand_in_for(library);
        if (name.empty()) return false;
        const std::string file = "lib" + name + ".so";
        call_.links[file] = tools_.installation().libraries() / file;
        // What ours needs in turn is found when the program runs.
        add({"-L.", "-l" + name, "-Xlinker", "--allow-shlib-undefined"});
        // Ours draws its numbers from NVIDIA's host generators.
        if (name == stand_in_for("curand")) add({"-Xlinker", "--no-as-needed", "-lcurand"});
        return true;
    }

    const Toolchain& tools_;
    const CudaBuild& request_;
    Compilation call_;
};

/// Throws if a failed build was the machine's fault. The user's code can make the compiler print
/// anything, so a suspicious message only makes us try an empty program.
void blame_machine_if_broken(const Toolchain& tools, const CudaBuild& request,
                             const std::string& diagnostics) {
    const auto mentions = [&](const char* sign) {
        return diagnostics.find(sign) != std::string::npos;
    };
    for (const std::string& line : support::split_lines(diagnostics)) {
        if (line == "Killed" || line.find("fatal error: Killed signal") != std::string::npos ||
            (line.starts_with("nvcc error") && line.find("signal 9") != std::string::npos)) {
            throw support::Fault("the compiler was killed, probably for lack of memory.\n" +
                                 diagnostics);
        }
    }
    const bool names_own_source =
        std::any_of(request.sources.begin(), request.sources.end(), [&](const fs::path& source) {
            return mentions((source.filename().string() + "(").c_str());
        });
    if (names_own_source && !mentions("No space left") && !mentions("quota")) return;

    Compilation probe =
        NvccCall(tools, {.sources = {}, .architecture = request.architecture}).compilation();
    probe.files["probe.cu"] = "#include <string>\n__global__ void probe() {}\nint main() {}\n";
    probe.command.arguments.emplace_back("probe.cu");
    if (mentions("No space left") || mentions("quota")) probe.identity += diagnostics;
    if (const Built empty = compile(tools, probe); !empty.succeeded) {
        throw support::Fault(
            "nvcc cannot build even an empty program here. `warpschool doctor` may "
            "know the cure.\n" +
            parse_nvcc_output(empty.diagnostics).diagnostics);
    }
}

void explain_lookalikes(const CudaBuild& request, std::string& diagnostics) {
    std::vector<std::string> texts;
    for (const fs::path& source : request.sources) {
        if (fs::is_regular_file(source)) texts.push_back(support::read_file(source));
    }
    for (const std::string& hint : retyping_hints(texts, diagnostics))
        diagnostics += "hint: " + hint + "\n";
}

/// A build for a GPU needs only NVIDIA's libraries, which may be there without the part.
void require_part_for(const CudaBuild& request, const Installation& installation) {
    if (request.target == Target::Simulator) require_part(installation, kLibrariesPart);
}

}  // namespace

Built Toolchain::build(const CudaBuild& request) const {
    if (request.sources.empty()) throw support::UsageError("there is no source file to build.");
    if (needs_libraries_part(request.libraries)) require_part_for(request, installation_);
    Built built = compile(*this, NvccCall(*this, request).compilation());
    if (!built.succeeded && misses_library_header(built.diagnostics) &&
        can_install_part(installation_, kLibrariesPart)) {
        require_part(installation_, kLibrariesPart);
        built = compile(*this, NvccCall(*this, request).compilation());
    }
    NvccOutput output = parse_nvcc_output(built.diagnostics);
    built.diagnostics = std::move(output.diagnostics);
    built.kernels = std::move(output.kernels);
    if (!built.succeeded) {
        blame_machine_if_broken(*this, request, built.diagnostics);
        explain_lookalikes(request, built.diagnostics);
    }
    if (built.succeeded && request.sources.size() == 1) {
        built.headers =
            parse_dependencies(support::read_file(built.file.parent_path() / kDependencyFile));
        std::erase(built.headers, absolute_paths(request.sources).front());
    }
    return built;
}

std::vector<fs::path> Toolchain::build_for_replay(const CudaBuild& request) const {
    std::vector<fs::path> files;
    for (const fs::path& source : request.sources) {
        if (is_host_only(source)) continue;
        const Built built = compile(*this, NvccCall(*this, request, source).compilation());
        if (!built.succeeded) return {};
        files.push_back(built.file);
    }
    return files;
}

}  // namespace warpschool::toolchain
