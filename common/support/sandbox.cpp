#include "support/sandbox.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::support {
namespace {

namespace fs = std::filesystem;

/// The rest of an instructor's environment may hold anything, such as a platform's token.
bool is_passed_on(std::string_view name) {
    for (const char* known :
         {"PATH", "LANG", "LD_LIBRARY_PATH", "LIBRARY_PATH", "CPATH", "CPLUS_INCLUDE_PATH",
          "CUDA_VISIBLE_DEVICES", "CUDA_DEVICE_ORDER", "WARPSCHOOL_CORES", "ASAN_OPTIONS"}) {
        if (name == known) return true;
    }
    return name.starts_with("NVCC_") || name.starts_with("LC_");
}

std::map<std::string, std::optional<std::string>> confined_environment(const Command& command) {
    auto variables = command.environment;
    for (char** entry = environ; *entry != nullptr; ++entry) {
        const std::string text = *entry;
        const std::string name = text.substr(0, text.find('='));
        if (is_passed_on(name)) variables.emplace(name, environment_variable(name.c_str()));
    }
    variables.emplace("TMPDIR", ".");
    variables.emplace("CCACHE_DISABLE", "1");  // Its folder is out of reach.
    return variables;
}

/// The command line that sandbox/confine/order.hpp reads.
std::vector<std::string> confiner_arguments(const Sandbox& sandbox, const Command& command,
                                            const Confinement& needs, const fs::path& report) {
    std::vector<std::string> arguments{sandbox.confiner};
    const auto add = [&arguments](const char* name, const auto& value) {
        arguments.push_back(fmt::format("{}={}", name, value));
    };
    add("report", report.string());
    add("isolation", static_cast<int>(sandbox.isolation));
    add("bubblewrap", sandbox.bubblewrap);
    add("folder", fs::canonical(command.directory).string());
    add("gpu", needs.gpu ? 1 : 0);
    add("device", needs.device ? 1 : 0);
    add("seconds", needs.seconds != 0 ? needs.seconds : sandbox.compile_seconds);
    add("timeout", command.timeout.count());
    add("memory", sandbox.memory_bytes);
    add("bytes", sandbox.file_bytes + needs.file_bytes);
    add("files", sandbox.files + needs.files);
    add("tasks", sandbox.tasks);
    for (const std::string& path : sandbox.shown) add("read", path);
    for (const fs::path& path : needs.readable) add("read", fs::absolute(path).string());
    for (const auto& [name, value] : confined_environment(command)) {
        if (value) add("variable", name + "=" + *value);
    }
    for (const std::string& argument : command.arguments) add("argument", argument);
    return arguments;
}

/// A report is a word, a space and the rest. The confined command cannot reach it.
void apply_report(const std::string& report, Outcome& outcome) {
    const std::string word = report.substr(0, report.find(' '));
    const std::string rest = report.substr(std::min(report.size(), word.size() + 1));
    if (word == "exited" || word == "signalled") {
        outcome.ending = word == "exited" ? Ending::Exited : Ending::Signalled;
        outcome.code = std::stoi(rest);
    } else if (word == "timed-out") {
        outcome.ending = Ending::TimedOut;
    } else if (word == "stopped") {
        outcome.ending = Ending::Stopped;
        outcome.offence = rest;
    } else if (word == "fault") {
        throw Fault(rest);
    } else {
        throw Fault(fmt::format("the sandbox {}: {}", outcome.describe(),
                                trim((outcome.err + outcome.out).substr(0, 1000))));
    }
}

}  // namespace

Outcome SandboxRunner::run(const Command& command) {
    if (!command.confinement) return inner_.run(command);
    if (command.directory.empty()) throw Fault("a confined command needs a directory of its own");
    const TemporaryFolder scratch;
    const fs::path report = scratch.path() / "report";
    write_file(report, "");

    Command outer = command;
    outer.arguments = confiner_arguments(sandbox_, command, *command.confinement, report);
    outer.environment.clear();
    outer.confinement.reset();
    outer.stop_at_output_limit = true;
    // The confiner keeps the time; this is in case it fails to.
    if (outer.timeout.count() != 0) outer.timeout = 2 * outer.timeout + std::chrono::minutes(1);
    Outcome outcome = inner_.run(outer);
    if (outcome.ending != Ending::Stopped) apply_report(read_file(report), outcome);
    return outcome;
}

bool lies_within(const fs::path& path, const std::vector<std::string>& places) {
    if (path.native().find('\0') != std::string::npos) return false;
    std::error_code error;
    const fs::path real = fs::weakly_canonical(fs::absolute(path, error), error);
    return !error && std::any_of(places.begin(), places.end(), [&](const std::string& place) {
        std::error_code missing;
        const fs::path root = fs::canonical(place, missing);
        return !missing &&
               std::mismatch(root.begin(), root.end(), real.begin(), real.end()).first ==
                   root.end();
    });
}

}  // namespace warpschool::support
