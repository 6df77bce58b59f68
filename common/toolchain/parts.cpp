#include "toolchain/parts.hpp"

#include <fmt/core.h>
#include <spawn.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstdlib>
#include <mutex>
#include <set>

#include "support/error.hpp"
#include "support/local_runner.hpp"
#include "support/replace_process.hpp"
#include "support/system_calls.hpp"
#include "toolchain/handover.hpp"
#include "toolchain/maths_libraries.hpp"
#include "toolchain/toolkit.hpp"

namespace warpschool::toolchain {
namespace {

/// What kNvccVariable held before the launcher set it to the nvcc that it found.
constexpr const char* kUsersNvccVariable = "WARPSCHOOL_USERS_NVCC";
/// Set in a command that has started afresh, so that it does so only once.
constexpr const char* kRestartedVariable = "WARPSCHOOL_RESTARTED";

/// No Runner starts it. It has to stay in the terminal's foreground, for sudo to ask for a
/// password.
bool install_through(const std::string& launcher, const std::string& part) {
    const std::vector<std::string> words{
        "env",
        fmt::format("{}={}", kNvccVariable, support::environment_variable(kUsersNvccVariable)),
        "bash",
        launcher,
        "--install-part",
        part};
    const std::vector<char*> arguments = support::exec_list(words);
    pid_t child = 0;
    if (posix_spawnp(&child, "env", nullptr, nullptr, arguments.data(), environ) != 0) return false;
    int status = 0;
    while (waitpid(child, &status, 0) < 0) {
        if (errno != EINTR) return false;
    }
    support::LocalRunner().check_cancelled();
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

[[noreturn]] void restart_through(const std::string& launcher) {
    setenv(kNvccVariable, support::environment_variable(kUsersNvccVariable).c_str(), 1);
    setenv(kRestartedVariable, "1", 1);
    support::replace_process(launcher);
}

/// Whether a name begins as that of a library or a header of the part `nvrtc`.
bool is_run_time_compiler(std::string_view name) {
    return name.starts_with("nvrtc") || name.starts_with("nvJitLink");
}

}  // namespace

std::vector<std::string> parts_for(const std::vector<std::string>& libraries) {
    std::vector<std::string> parts;
    if (needs_libraries_part(libraries)) parts.emplace_back(kLibrariesPart);
    if (std::ranges::any_of(libraries, is_nccl)) parts.emplace_back(kNcclPart);
    if (std::ranges::any_of(libraries, is_run_time_compiler)) parts.emplace_back(kNvrtcPart);
    return parts;
}

std::string part_missed_in(std::string_view diagnostics) {
    if (misses_library_header(diagnostics)) return kLibrariesPart;
    if (diagnostics.find("fatal error: nccl.h") != std::string_view::npos) return kNcclPart;
    for (const std::string_view before : {"fatal error: ", "cannot find -l"}) {
        const std::size_t at = diagnostics.find(before);
        if (at != std::string_view::npos &&
            is_run_time_compiler(diagnostics.substr(at + before.size()))) {
            return kNvrtcPart;
        }
    }
    return {};
}

bool has_part(const Installation& installation, const std::string& part) {
    return std::filesystem::exists(installation.libraries() / "parts" / part);
}

bool can_install_part(const Installation& installation, const std::string& part) {
    return !has_part(installation, part) &&
           !support::environment_variable(kCheckoutVariable).empty();
}

void require_part(const Installation& installation, const std::string& part) {
    static std::mutex mutex;
    static std::set<std::string> tried;
    const std::lock_guard lock(mutex);
    if (has_part(installation, part)) return;

    hand_over_if_installed(installation, fmt::format("its part `{}`", part));
    const std::string checkout = support::environment_variable(kCheckoutVariable);
    if (checkout.empty()) {
        throw support::Fault(
            fmt::format("this copy of the tool was built without its part `{0}`. Use ./warpschool "
                        "in a checkout, or build the target part_{0}.",
                        part));
    }
    const std::string launcher = checkout + "/warpschool";
    if (tried.insert(part).second && install_through(launcher, part)) {
        if (has_part(installation, part)) return;
        if (support::environment_variable(kRestartedVariable).empty()) restart_through(launcher);
    }
    throw support::Fault(fmt::format(
        "the part `{0}` could not be installed. `./warpschool --install-part {0}` tries again.",
        part));
}

}  // namespace warpschool::toolchain
