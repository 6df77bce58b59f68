/// @file
/// The one interface that starts every compile and every run.
#pragma once

#include <chrono>
#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace warpschool::support {

/// Where one of a process's output streams goes.
enum class Output {
    Capture,  ///< Into the Outcome.
    Inherit,  ///< To ours, untouched.
    Discard,
};

/// What a command that handles untrusted code needs. In a sandbox it gets that, the system's
/// programs and libraries and its own directory, which it may write in, and nothing else.
struct Confinement {
    std::vector<std::filesystem::path> readable{};  ///< Files and folders.
    std::uint64_t seconds = 0;     ///< Of processor time; 0 for the sandbox's limit on a compile.
    std::uint64_t file_bytes = 0;  ///< What it may write beyond the sandbox's limit.
    std::uint64_t files = 0;       ///< How many it may make beyond the sandbox's limit.
    bool gpu = false;
    /// It starts the simulator's device. It inherits memory to share with that process, which may
    /// put itself out of the others' reach.
    bool device = false;
};

/// A process to run. No shell is involved.
struct Command {
    std::vector<std::string> arguments;  ///< The program first; a bare name is sought on the PATH.
    std::filesystem::path directory{};   ///< Empty for ours.
    /// Changes to our own environment; std::nullopt removes a variable.
    std::map<std::string, std::optional<std::string>> environment{};
    std::string input{};         ///< All of its standard input.
    bool inherit_input = false;  ///< Give it ours instead.
    Output out = Output::Capture;
    Output err = Output::Capture;
    bool merge_output = false;  ///< Send standard error wherever standard output goes.
    /// Wall time, less what it spends waiting for a busy machine; 0 for none.
    std::chrono::milliseconds timeout{0};
    std::size_t output_limit = 1U << 20U;      ///< Bytes kept of each captured stream.
    bool stop_at_output_limit = false;         ///< End it there, instead of dropping the rest.
    std::optional<Confinement> confinement{};  ///< Set if it handles a user's code or archive.
    /// Ctrl-C goes to it, and cancels nothing unless it dies of that. Another one ends it.
    bool takes_interrupts = false;
    /// Is called if it ends after a Ctrl-C, before the processes that it started are killed.
    std::function<void()> after_interrupt{};
    bool guards_memory = false;  ///< Stop it before it uses up the machine's memory.
};

/// Why a process ended.
enum class Ending {
    Exited,
    Signalled,
    TimedOut,
    Stopped,  ///< It went past a limit, or tried what a sandbox forbids: see Outcome::offence.
};

/// Whether a process was stopped for lack of memory, and why there was none.
enum class Shortage { None, OwnDoing, MachineWasFull };

/// What a process did.
struct Outcome {
    Ending ending = Ending::Exited;
    int code = 0;  ///< The exit status, or the signal's number.
    std::string out;
    std::string err;
    bool truncated = false;  ///< Output beyond Command::output_limit was dropped.
    double seconds = 0;
    std::string offence;  ///< With Ending::Stopped, as in "used more than 2 GiB of memory".
    Shortage shortage = Shortage::None;

    /// Whether it exited with status 0.
    bool succeeded() const { return ending == Ending::Exited && code == 0; }

    /// Whether it died of Ctrl-C.
    bool was_interrupted() const;

    /// Completes "the program ...", as in "exited with status 1" or "was killed by SIGSEGV (...)".
    std::string describe() const;
};

struct Sandbox;

/// Starts processes. A sandbox is a Runner that wraps another.
class Runner {
public:
    virtual ~Runner() = default;

    /// Runs a command to its end. Safe to call from several threads.
    /// @throws Fault if it cannot be started, Cancelled as check_cancelled() does.
    virtual Outcome run(const Command& command) = 0;

    /// @throws Cancelled if this runner's work is no longer wanted.
    virtual void check_cancelled() const = 0;

    /// The sandbox that it puts confined commands in, if any. A wrapper must pass this on.
    virtual const Sandbox* sandbox() const { return nullptr; }
};

/// The program of that name on the PATH.
std::optional<std::filesystem::path> find_program(const std::string& name);

/// The value of one of our environment variables; empty if it is not set.
std::string environment_variable(const char* name);

}  // namespace warpschool::support
