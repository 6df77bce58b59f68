#include "support/process.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <csignal>
#include <cstdlib>
#include <cstring>

#include "support/text.hpp"

namespace warpschool::support {
namespace {

std::string signal_name(int number) {
    switch (number) {
        case SIGABRT: return "SIGABRT";
        case SIGBUS: return "SIGBUS";
        case SIGFPE: return "SIGFPE";
        case SIGILL: return "SIGILL";
        case SIGKILL: return "SIGKILL";
        case SIGPIPE: return "SIGPIPE";
        case SIGSEGV: return "SIGSEGV";
        case SIGTERM: return "SIGTERM";
        default: return "signal " + std::to_string(number);
    }
}

}  // namespace

bool Outcome::was_interrupted() const { return ending == Ending::Signalled && code == SIGINT; }

std::string Outcome::describe() const {
    if (was_interrupted()) return "was interrupted";
    switch (ending) {
        case Ending::Exited: return fmt::format("exited with status {}", code);
        case Ending::Signalled:
            return fmt::format("was killed by {} ({})", signal_name(code), strsignal(code));
        case Ending::Stopped: return offence + ", and was stopped";
        case Ending::TimedOut: break;
    }
    return fmt::format("was stopped after {:.0f} seconds", seconds);
}

std::optional<std::filesystem::path> find_program(const std::string& name) {
    for (const std::string& folder : split(environment_variable("PATH"), ':')) {
        const std::filesystem::path candidate = std::filesystem::path(folder) / name;
        std::error_code ignored;
        if (access(candidate.c_str(), X_OK) == 0 && is_regular_file(candidate, ignored)) {
            return absolute(candidate);
        }
    }
    return std::nullopt;
}

std::string environment_variable(const char* name) {
    const char* value = std::getenv(name);
    return value == nullptr ? "" : value;
}

}  // namespace warpschool::support
