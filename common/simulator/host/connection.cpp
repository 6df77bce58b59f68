#include "simulator/host/connection.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/format.h>
#include <link.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <bit>
#include <csignal>
#include <cstring>
#include <iostream>
#include <mutex>
#include <vector>

#include "simulator/trace/control.hpp"
#include "support/system_calls.hpp"

namespace warpschool::host {
namespace {

using trace::kExitFailed;
using trace::kExitOurFault;

#ifdef __SANITIZE_THREAD__
// It leaves little room, and more would fit in some runs only.
constexpr std::uint64_t kLargestRange = std::uint64_t{1} << 38U;
constexpr std::uint64_t kPreferredStart = std::uint64_t{0x10} << 32U;
#else
constexpr std::uint64_t kLargestRange = std::uint64_t{1} << 42U;
// Asking for one place makes the addresses that a program prints the same from run to run.
constexpr std::uint64_t kPreferredStart = std::uint64_t{0x5000} << 32U;
#endif
constexpr std::uint64_t kSmallestRange = std::uint64_t{1} << 28U;
constexpr std::uint64_t kLargestArena = kLargestRange / 4;

std::atomic<Connection*> the_connection = nullptr;  // Never destroyed.

[[noreturn]] void cannot_start(std::string_view what) {
    end_process(kExitOurFault, fmt::format("cannot start the simulated device: {}: {}", what,
                                           std::strerror(errno)));
}

std::uint64_t limit_on(int resource) {
    rlimit limit{};
    getrlimit(resource, &limit);
    return limit.rlim_cur;
}

struct Range {
    void* start;
    std::uint64_t bytes;
};

/// Maps as much as the system allows, from `most` down to `least`.
Range map_largest(std::uint64_t place, std::uint64_t most, std::uint64_t least, int file) {
    for (std::uint64_t bytes = most; bytes >= least; bytes /= 2) {
        void* start = mmap(
            reinterpret_cast<void*>(place), bytes, file < 0 ? PROT_NONE : PROT_READ | PROT_WRITE,
            MAP_NORESERVE | (file < 0 ? MAP_PRIVATE | MAP_ANONYMOUS : MAP_SHARED), file, 0);
        if (start == MAP_FAILED) continue;
        madvise(start, bytes, MADV_DONTDUMP);
        return {start, bytes};
    }
    end_process(kExitOurFault,
                "there is no address space for the device. Raise `ulimit -v` and `ulimit -f`.");
}

/// A sandbox makes this file itself, so that it can count the memory in it.
int open_arena_file() {
    if (const char* given = std::getenv(trace::kArenaVariable)) {
        const int file = std::atoi(given);  // NOLINT(cert-err34-c): a wrong one fails when mapped.
        unsetenv(trace::kArenaVariable);
        return file;
    }
    const int file = memfd_create("warpschool-arena", MFD_CLOEXEC | MFD_ALLOW_SEALING);
    const auto bytes = static_cast<off_t>(std::min(kLargestArena, limit_on(RLIMIT_FSIZE)));
    if (file < 0 || ftruncate(file, bytes) != 0 ||
        fcntl(file, F_ADD_SEALS, F_SEAL_SHRINK | F_SEAL_GROW) != 0) {
        cannot_start("shared memory");
    }
    return file;
}

/// Our cuRAND draws its numbers with NVIDIA's, and only the program knows where that is.
int add_if_curand(dl_phdr_info* object, std::size_t /*size*/, void* arguments) {
    if (std::strstr(object->dlpi_name, "/libcurand.so") != nullptr) {
        static_cast<std::vector<std::string>*>(arguments)->emplace_back(object->dlpi_name);
    }
    return 0;
}

void spawn_device(int arena_file, int pipe, Range arena, Range range) {
    Dl_info own{};
    dladdr(&kPreferredStart, &own);
    const std::string library = own.dli_fname;
    const auto number = [](auto value) { return std::to_string(std::uint64_t(value)); };
    // In the order of link::DeviceArgument.
    std::vector<std::string> arguments{
        library.substr(0, library.rfind('/') + 1) + "warpschool-device",
        library,
        number(arena_file),
        number(pipe),
        number(arena.start),
        number(arena.bytes),
        number(range.start),
        number(range.bytes)};
    dl_iterate_phdr(add_if_curand, &arguments);

    std::vector<std::string> variables;
    for (char** entry = environ; entry != nullptr && *entry != nullptr; ++entry) {
        if (!std::string_view(*entry).starts_with("LD_PRELOAD=")) variables.emplace_back(*entry);
    }

    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    for (const int kept : {arena_file, pipe})
        posix_spawn_file_actions_adddup2(&actions, kept, kept);
    pid_t starter = 0;
    errno = posix_spawn(&starter, arguments[0].c_str(), &actions, nullptr,
                        support::exec_list(arguments).data(), support::exec_list(variables).data());
    if (errno != 0) cannot_start(arguments[0]);
    posix_spawn_file_actions_destroy(&actions);
    // It forks and exits at once, so a program that waits for all its children does not meet it.
    while (waitpid(starter, nullptr, 0) < 0 && errno == EINTR) continue;
}

}  // namespace

Connection::Connection(link::Arena arena, int pipe)
    : arena_(arena), pipe_(pipe), owner_(getpid()) {}

Connection* Connection::find() { return the_connection; }

Connection& Connection::open() {
    static auto* const starting = new std::recursive_mutex;
    const std::lock_guard lock(*starting);
    if (the_connection != nullptr) return *the_connection;

    const int file = open_arena_file();
    const off_t file_bytes = lseek(file, 0, SEEK_END);
    if (file_bytes < 0) cannot_start(trace::kArenaVariable);
    // Under a limit on address space, most must be left for the program and the device.
    const std::uint64_t share = std::bit_floor(limit_on(RLIMIT_AS) / 8);
    const std::uint64_t room = std::bit_floor(static_cast<std::uint64_t>(file_bytes));
    const Range range = map_largest(kPreferredStart, kLargestRange, kSmallestRange, -1);
    const Range arena =
        map_largest(kPreferredStart + kLargestRange + kLargestArena,
                    std::min({kLargestArena, share, room}), link::Arena::least_bytes(), file);
    std::array<int, 2> pipe{};
    if (pipe2(pipe.data(), O_CLOEXEC) != 0) cannot_start("a pipe");
    spawn_device(file, pipe[0], arena, range);
    close(file);
    close(pipe[0]);
    the_connection = new Connection({arena.start, arena.bytes}, pipe[1]);
    return *the_connection;
}

bool Connection::is_owner() const { return getpid() == owner_; }

unsigned Connection::claim_mailbox() const {
    for (const bool takes_from_the_dead : {false, true}) {
        for (unsigned index = 0; index < arena_.mailboxes(); ++index) {
            std::int32_t owner = arena_.owner(index);
            const bool is_free = owner == 0 || (takes_from_the_dead && !link::may_be_alive(owner) &&
                                                arena_.mailbox(index).turn % 2 == 0);
            if (is_free && arena_.owner(index).compare_exchange_strong(owner, getpid()))
                return index;
        }
    }
    end_process(kExitOurFault,
                fmt::format("the simulator does not support more than {} threads that call CUDA",
                            arena_.mailboxes()));
}

void Connection::follow_the_device() const {
    pollfd pipe{pipe_, 0, 0};
    const bool is_cut = poll(&pipe, 1, 0) > 0;
    const link::Farewell farewell = arena_.farewell();
    if (farewell == link::Farewell::Exit) end_process(arena_.farewell_code());
    if (farewell == link::Farewell::Signal) {
        std::signal(arena_.farewell_code(), SIG_DFL);
        std::raise(arena_.farewell_code());
    }
    if (farewell == link::Farewell::Deserted || (pipe.revents & POLLNVAL) != 0) {
        end_process(kExitFailed,
                    "the program closed the descriptor that links it to the device, so the device "
                    "has ended. CUDA's own descriptors must stay open.");
    }
    if (is_cut || farewell != link::Farewell::None) {
        end_process(kExitOurFault,
                    "the process of the simulated device was killed, so the program cannot go on. "
                    "If nobody killed it, the machine may be out of memory.");
    }
}

void end_process(int status, const std::string& complaint) {
    std::cout.flush();
    std::fflush(stdout);
    if (!complaint.empty()) std::fprintf(stderr, "warpschool: %s\n", complaint.c_str());
    std::fflush(stderr);
    _exit(status);
}

}  // namespace warpschool::host
