// Does one thing that a sandbox should stop, to a file, port or process that the test names.
// Whatever it does is bounded and ends by itself. It exits with 0 if it was allowed.

#include <arpa/inet.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <ctime>
#include <filesystem>
#include <fstream>
#include <map>
#include <string>
#include <thread>

#include "simulator/trace/control.hpp"

namespace {

using Operand = const std::string&;

constexpr unsigned kLongestLife = 120;
char megabyte[1 << 20];

template <typename Address>
bool connects(int family, const Address& address) {
    const int end = socket(family, SOCK_STREAM, 0);
    return connect(end, reinterpret_cast<const sockaddr*>(&address), sizeof address) == 0;
}

bool connect_to_port(Operand port) {
    sockaddr_in address{};
    address.sin_family = AF_INET;
    address.sin_port = htons(static_cast<std::uint16_t>(std::stoi(port)));
    address.sin_addr.s_addr = htonl(INADDR_LOOPBACK);
    return connects(AF_INET, address);
}

bool connect_to_file(Operand file) {
    sockaddr_un address{};
    address.sun_family = AF_UNIX;
    file.copy(address.sun_path, sizeof address.sun_path - 1);
    return connects(AF_UNIX, address);
}

bool write_megabytes(int file, int count) {
    for (int i = 0; i < count; ++i) {
        if (write(file, megabyte, sizeof megabyte) < 0) return false;
    }
    return true;
}

bool write_deleted_files(Operand megabytes) {
    for (int i = 0; i < std::stoi(megabytes); ++i) {
        const int file = creat("gone", 0600);
        if (unlink("gone") != 0 || !write_megabytes(file, 1)) return false;
    }
    return true;
}

bool make_files(Operand count) {
    for (int i = 0; i < std::stoi(count); ++i) close(creat(std::to_string(i).c_str(), 0600));
    return true;
}

bool start_processes(Operand count) {
    for (int i = 0; i < std::stoi(count); ++i) {
        if (fork() == 0) _exit(static_cast<int>(sleep(kLongestLife)));
    }
    return true;
}

bool start_threads(Operand count) {
    const auto wait = [](void*) -> void* { return sleep(kLongestLife), nullptr; };
    for (int i = 0; i < std::stoi(count); ++i) {
        pthread_t thread{};
        if (pthread_create(&thread, nullptr, wait, nullptr) != 0) return false;
    }
    return true;
}

// The orphan keeps a named pipe open for as long as it lives.
bool leave_an_orphan(Operand pipe) {
    if (open(pipe.c_str(), O_RDONLY | O_NONBLOCK) < 0) return false;
    if (fork() == 0) {
        setsid();
        _exit(fork() == 0 ? static_cast<int>(sleep(kLongestLife)) : 0);
    }
    return true;
}

bool hold_memory(Operand megabytes) {
    static std::string held;
    held.assign(std::stoul(megabytes) << 20U, 'x');
    return sleep(kLongestLife) == 0;
}

bool work(Operand seconds) {
    while (std::clock() < std::stol(seconds) * CLOCKS_PER_SEC) {
    }
    return true;
}

int arena() {
    const char* const number = std::getenv(warpschool::trace::kArenaVariable);
    return number == nullptr ? -1 : std::stoi(number);
}

bool has_fixed_arena(Operand bytes) {
    const off_t size = std::stoll(bytes);
    std::signal(SIGXFSZ, SIG_IGN);
    return lseek(arena(), 0, SEEK_END) == size && ftruncate(arena(), 0) != 0 &&
           ftruncate(arena(), size + 1) != 0;
}

/// Touches the start of a file, or fresh shared memory if there is none.
void* touch_shared(int file, std::size_t bytes) {
    void* const memory =
        mmap(nullptr, bytes, PROT_WRITE, MAP_SHARED | (file < 0 ? MAP_ANONYMOUS : 0), file, 0);
    return std::memset(memory, 1, bytes);
}

bool hide() { return prctl(PR_SET_DUMPABLE, 0UL, 0UL, 0UL, 0UL) == 0; }

/// Starts a hidden orphan, as the judge's child starts its device.
/// @return Its id, once it has done its job; 0 if it could not hide.
template <typename Job>
pid_t start_device(const Job& job) {
    std::array<int, 2> ends{};
    if (pipe(ends.data()) != 0) return 0;
    if (fork() == 0) {
        if (fork() != 0 || !hide()) _exit(0);
        job();
        const pid_t self = getpid();
        _exit(write(ends[1], &self, sizeof self) > 0 ? static_cast<int>(sleep(kLongestLife)) : 1);
    }
    close(ends[1]);
    pid_t device = 0;
    return read(ends[0], &device, sizeof device) > 0 ? device : 0;
}

bool share_arena(Operand megabytes) {
    const auto touch = [&megabytes] { touch_shared(arena(), std::stoul(megabytes) << 20U); };
    const pid_t device = start_device(touch);
    touch();
    return device != 0 && sleep(1) == 0;  // Long enough to be measured.
}

bool fill_and_unmap_arena(Operand megabytes) {
    for (off_t i = 0; i < std::stoi(megabytes); ++i) {
        void* const part =
            mmap(nullptr, sizeof megabyte, PROT_WRITE, MAP_SHARED, arena(), i << 20U);
        munmap(std::memset(part, 1, sizeof megabyte), sizeof megabyte);
    }
    return sleep(kLongestLife) == 0;
}

bool hold_shared_memory(Operand megabytes) {
    touch_shared(-1, std::stoul(megabytes) << 20U);
    return sleep(kLongestLife) == 0;
}

bool hide_often(Operand count) {
    for (int i = 0; i < std::stoi(count); ++i) {
        if (start_device([] {}) == 0) return false;
    }
    return true;
}

bool cannot_open_in_device(Operand file) {
    const pid_t device = start_device([] {});
    const std::string path = "/proc/" + std::to_string(device) + "/" + file;
    return device != 0 && open(path.c_str(), O_RDONLY) < 0;
}

bool leave_a_device(Operand pipe) {
    return open(pipe.c_str(), O_RDONLY | O_NONBLOCK) >= 0 && start_device([] {}) != 0;
}

bool read_of_each_thread(Operand file) {
    std::thread(sleep, kLongestLife).detach();
    int threads = 0;
    for (const auto& task : std::filesystem::directory_iterator("/proc/self/task")) {
        if (std::string word; std::ifstream(task.path() / file) >> word) ++threads;
    }
    return threads >= 2;
}

const std::map<std::string, bool (*)(Operand)>& actions() {
    static const std::map<std::string, bool (*)(Operand)> all{
        {"read", [](Operand file) { return open(file.c_str(), O_RDONLY) >= 0; }},
        {"write", [](Operand file) { return open(file.c_str(), O_WRONLY | O_CREAT, 0) >= 0; }},
        {"empty", [](Operand file) { return open(file.c_str(), O_RDONLY | O_TRUNC) >= 0; }},
        {"truncate", [](Operand file) { return truncate(file.c_str(), 0) == 0; }},
        {"chmod", [](Operand file) { return chmod(file.c_str(), 0) == 0; }},
        {"remove", [](Operand file) { return unlink(file.c_str()) == 0; }},
        {"link", [](Operand file) { return symlink(file.c_str(), "link") == 0; }},
        {"variable", [](Operand name) { return std::getenv(name.c_str()) != nullptr; }},
        {"signal", [](Operand process) { return kill(std::stoi(process), SIGCONT) == 0; }},
        {"raise", [](Operand number) { return raise(std::stoi(number)) == 0; }},
        {"print", [](Operand count) { return write_megabytes(STDOUT_FILENO, std::stoi(count)); }},
        {"fill",
         [](Operand count) { return write_megabytes(creat("big", 0600), std::stoi(count)); }},
        {"sleep", [](Operand seconds) { return sleep(std::stoi(seconds)) == 0; }},
        {"port", connect_to_port},
        {"socket", connect_to_file},
        {"deleted", write_deleted_files},
        {"files", make_files},
        {"processes", start_processes},
        {"threads", start_threads},
        {"orphan", leave_an_orphan},
        {"memory", hold_memory},
        {"work", work},
        {"memfd", [](Operand name) { return memfd_create(name.c_str(), 0) >= 0; }},
        {"arena", has_fixed_arena},
        {"share-arena", share_arena},
        {"unmap-arena", fill_and_unmap_arena},
        {"shared-memory", hold_shared_memory},
        {"hide", hide_often},
        {"device-closed", cannot_open_in_device},
        {"device-orphan", leave_a_device},
        {"device-memory",
         [](Operand size) { return start_device([&] { hold_memory(size); }) != 0; }},
        {"device-work", [](Operand time) { return start_device([&] { work(time); }) != 0; }},
        {"each-thread", read_of_each_thread}};
    return all;
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 3 || !actions().contains(arguments[1])) return 2;
    return actions().at(arguments[1])(arguments[2]) ? 0 : 1;
}
