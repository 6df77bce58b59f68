#include "simulator/host/other_threads.hpp"

#include <sys/syscall.h>
#include <unistd.h>

#include <filesystem>
#include <sstream>

#include "simulator/host/connection.hpp"
#include "simulator/link/messages.hpp"
#include "simulator/link/read_file.hpp"

namespace warpschool::host {
namespace {

#ifdef __SANITIZE_THREAD__
constexpr unsigned kSanitizersThreads = 1;
#else
constexpr unsigned kSanitizersThreads = 0;
#endif

}  // namespace

std::uint64_t count_still_threads() {
    const link::Arena& arena = Connection::open().arena();
    const std::string own = std::to_string(syscall(SYS_gettid));
    std::uint64_t in_calls = 0;
    unsigned moving = 0;
    std::error_code error;
    for (std::filesystem::directory_iterator task("/proc/self/task", error), end; task != end;
         task.increment(error)) {
        if (task->path().filename() == own) continue;
        // The number of the system call that it sleeps in, and its arguments; or "running".
        const std::optional<std::string> facts = link::read_file(task->path() / "syscall");
        if (!facts) return link::kThreadsUnknown;
        long call = -1;
        std::uint64_t word = 0;
        std::uint64_t unused = 0;
        std::uint64_t time_limit = 0;
        std::istringstream(*facts) >> call >> std::hex >> word >> unused >> unused >> time_limit;
        if (call == SYS_futex &&
            word - reinterpret_cast<std::uint64_t>(arena.start()) < arena.pages_offset()) {
            ++in_calls;
        } else if (call != SYS_futex || time_limit != 0) {
            ++moving;
        }
    }
    if (error) return link::kThreadsUnknown;
    return moving > kSanitizersThreads ? link::kSomeThreadMoves : in_calls;
}

}  // namespace warpschool::host
