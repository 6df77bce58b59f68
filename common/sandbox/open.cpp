#include "sandbox/open.hpp"

#include <fmt/core.h>

#include <set>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::sandbox {
namespace {

namespace fs = std::filesystem;

using support::Isolation;

/// The parts of a prefix such as /usr that hold programs, libraries and headers. A course may well
/// be installed in its share/ or src/.
void show_prefix(const fs::path& prefix, std::set<std::string>& shown) {
    std::error_code unreadable;
    for (const fs::directory_entry& entry : fs::directory_iterator(prefix, unreadable)) {
        const std::string name = entry.path().filename();
        for (const char* part : {"bin", "lib", "lib64", "libexec", "include", "nvvm", "targets"}) {
            if (name == part) shown.insert(entry.path());
        }
        if (name.ends_with("-linux-gnu")) shown.insert(entry.path());  // A compiler's sysroot.
    }
}

std::vector<std::string> system_view(const toolchain::Toolchain& tools) {
    std::set<std::string> shown{"/bin",
                                "/lib",
                                "/lib64",
                                "/etc/alternatives",
                                "/etc/ld.so.cache",
                                "/etc/ld.so.conf",
                                "/etc/ld.so.conf.d",
                                "/etc/nvcc.profile",
                                tools.toolkit().nvcc,
                                tools.installation().libraries(),
                                tools.installation().helpers()};
    for (const fs::path& prefix :
         {fs::path("/usr"), fs::path("/usr/local"), fs::path("/usr/local/nvidia"),
          fs::path(WARPSCHOOL_PACKAGE_PREFIX), tools.toolkit().home}) {
        show_prefix(prefix, shown);
    }
    for (const char* name : {"gcc", "g++", "as", "ld"}) {
        if (const auto program = support::find_program(name)) {
            shown.insert(*program);
            show_prefix(fs::canonical(*program).parent_path().parent_path(), shown);
        }
    }
    // A cluster's modules put their libraries there, and a container's runtime the driver.
    for (const fs::path folder :
         support::split(support::environment_variable("LD_LIBRARY_PATH"), ':')) {
        if (folder.is_absolute() && folder.native().find("/lib") != std::string::npos)
            shown.insert(folder);
    }
    for (const std::string& more :
         support::split(support::environment_variable(kShowVariable), ':')) {
        if (!more.empty()) shown.insert(fs::absolute(more));
    }
    return {shown.begin(), shown.end()};
}

void require_hidden(const fs::path& secret, const std::vector<std::string>& shown) {
    for (const std::string& place : shown) {
        if (!secret.empty() && support::lies_within(secret, {place})) {
            throw support::UsageError(fmt::format(
                "students' code could read {}: it lies in {}, which the compiler needs. Move it.",
                secret.string(), place));
        }
    }
}

/// Why a kind of sandbox does not work here; empty if it does.
std::string obstacle_to(const support::Sandbox& sandbox, const toolchain::Toolchain& tools) {
    if (sandbox.isolation == Isolation::Bubblewrap && sandbox.bubblewrap.empty()) {
        return "there is no bwrap on the PATH";
    }
    const support::TemporaryFolder folder;
    try {
        const support::Outcome outcome =
            support::SandboxRunner(tools.runner(), sandbox)
                .run({.arguments = {tools.toolkit().nvcc.string(), "--version"},
                      .directory = folder.path(),
                      .merge_output = true,
                      .timeout = std::chrono::minutes(1),
                      .confinement = support::Confinement{}});
        return outcome.succeeded()
                   ? ""
                   : fmt::format("nvcc {} in it. {}", outcome.describe(), outcome.out);
    } catch (const support::Fault& fault) {
        return fault.what();
    }
}

}  // namespace

std::vector<Isolation> kinds_named(const std::string& kind) {
    if (kind == "auto") return {Isolation::Bubblewrap, Isolation::Landlock};
    for (const Isolation one : {Isolation::Bubblewrap, Isolation::Landlock, Isolation::None}) {
        if (kind == name_of(one)) return {one};
    }
    throw support::UsageError("there is no sandbox '" + kind +
                              "'. The choices are auto, bubblewrap, landlock and none.");
}

support::Sandbox open(const toolchain::Toolchain& tools, const Options& options,
                      const std::vector<fs::path>& secrets) {
    const std::vector<Isolation> kinds = kinds_named(options.kind);
    support::Sandbox sandbox{.confiner = tools.installation().libraries() / "warpschool-confine",
                             .bubblewrap = support::find_program("bwrap").value_or(""),
                             .shown = system_view(tools),
                             .memory_bytes = options.memory_bytes,
                             .compile_seconds = options.compile_seconds};
    if (kinds.front() != Isolation::None) {
        for (const fs::path& secret : secrets) require_hidden(secret, sandbox.shown);
        require_hidden(tools.cache().folder(), sandbox.shown);
        require_hidden(fs::temp_directory_path(), sandbox.shown);
    }
    std::string obstacles;
    for (const Isolation kind : kinds) {
        sandbox.isolation = kind;
        const std::string obstacle = obstacle_to(sandbox, tools);
        if (obstacle.empty()) return sandbox;
        obstacles += fmt::format("  {}: {}\n", name_of(kind), support::trim(obstacle));
    }
    if (!options.runs_here) return sandbox;  // It will name its obstacle if it is ever used.
    throw support::Fault(
        "there is no sandbox for students' code on this machine.\n" + obstacles +
        "With --sandbox none it runs with all your rights: use that only on a machine that "
        "holds nothing of value.");
}

std::string name_of(Isolation isolation) {
    switch (isolation) {
        case Isolation::Bubblewrap: return "bubblewrap";
        case Isolation::Landlock: return "landlock";
        case Isolation::None: break;
    }
    return "none";
}

}  // namespace warpschool::sandbox
