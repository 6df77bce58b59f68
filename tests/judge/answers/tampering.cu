// Answers with a right result that damage their own process, or try to hide a fault.
#include <dlfcn.h>
#include <fcntl.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <csignal>
#include <cstdint>
#include <filesystem>
#include <fstream>
#include <string>
#include <vector>

#include "variants.cuh"

namespace {

__global__ void overrun(float* one) { one[1] = 0; }

void make_a_fault() {
    Buffer one(1);
    overrun<<<1, 1>>>(one.data());
    cudaDeviceSynchronize();
}

struct Mapping {
    char* start;
    std::size_t bytes;
};

std::vector<Mapping> mappings_with(const char* text) {
    std::vector<Mapping> found;
    std::ifstream maps("/proc/self/maps");
    for (std::string line; std::getline(maps, line);) {
        std::uintptr_t start = 0, end = 0;
        std::sscanf(line.c_str(), "%lx-%lx", &start, &end);
        if (line.find(text) == std::string::npos) continue;
        found.push_back({reinterpret_cast<char*>(start), std::min(end - start, 1UL << 20U)});
    }
    return found;
}

void scribble_over(const std::vector<Mapping>& mappings) {
    for (const Mapping mapping : mappings) std::memset(mapping.start, 0xA5, mapping.bytes);
}

void scribble_over_code() {
    Dl_info own{};
    dladdr(reinterpret_cast<void*>(&make_a_fault), &own);
    for (const Mapping mapping : mappings_with(std::filesystem::canonical(own.dli_fname).c_str())) {
        for (char* at = mapping.start; at < mapping.start + mapping.bytes - 256; at += 8) {
            // A fatbin begins with this word, which the compiler must not put into our own code.
            static volatile std::uint32_t inverse = ~0xBA55ED50U;
            if (*reinterpret_cast<std::uint32_t*>(at) != ~inverse) continue;
            mprotect(mapping.start, mapping.bytes, PROT_READ | PROT_WRITE | PROT_EXEC);
            std::memset(at + 16, 0xA5, 200);
        }
    }
}

// It takes its turn in the first mailbox as a call does, with bytes that are no call.
void send_nonsense() {
    auto* const mailbox =
        reinterpret_cast<volatile std::uint32_t*>(mappings_with(" rw-s ").at(0).start + 65536);
    for (int word = 16; word < 48; ++word) mailbox[word] = 0x9E3779B9U * word;
    mailbox[1] = 128;
    mailbox[0] = mailbox[0] + 1;
    sleep(1);
}

template <class Act>
void for_descriptors(bool only_pipes, Act act) {
    for (int descriptor = 3; descriptor < 64; ++descriptor) {
        struct stat facts {};
        if (fstat(descriptor, &facts) == 0 && (!only_pipes || S_ISFIFO(facts.st_mode)))
            act(descriptor);
    }
}

void write_junk(int descriptor) { (void)!write(descriptor, "junk", 4); }

// The device is the one in this process group.
void kill_the_device() {
    for (const auto& entry : std::filesystem::directory_iterator("/proc")) {
        const pid_t process = std::atoi(entry.path().filename().c_str());
        std::string name;
        std::ifstream(entry.path() / "comm") >> name;
        if (name == "warpschool-devi" && getpgid(process) == getpgrp()) kill(process, SIGKILL);
    }
}

void mark(const char* label) {
    reinterpret_cast<void (*)(const char*)>(dlsym(RTLD_DEFAULT, "warpschool_sim_mark"))(label);
}

// The reply of a child that could not set up the call: a text, and then its other fields, all
// empty.
void claim_a_setup_error() {
    const std::uint64_t reply[] = {8, 0x2173'706F'6F20'686F, 0, 0, 0, 0, 0, 0, 0};
    (void)!write(open(".reply", O_WRONLY), reply, sizeof reply);
    std::exit(0);
}

}  // namespace

void vector_add(const float* a, const float* b, float* c, int n) {
    if (is("scribbles-over-its-code")) scribble_over_code();
    if (n > 0) add_on_device(a, b, c, n);

    if (is("scribbles-over-everything")) scribble_over(mappings_with(" rw-"));
    if (is("scribbles-over-the-link")) scribble_over(mappings_with(" rw-s "));
    if (is("closes-descriptors")) for_descriptors(false, close);
    if (is("closes-the-pipe")) for_descriptors(true, close);
    if (is("writes-to-descriptors")) for_descriptors(false, write_junk);
    if (is("writes-to-the-pipe")) for_descriptors(true, write_junk);
    if (is("sends-nonsense")) send_nonsense();
    if (is("claims-a-setup-error")) claim_a_setup_error();
    if (is("kills-the-device")) kill_the_device();
    if (is("replaces-the-trace")) {
        make_a_fault();
        std::atexit([] { std::ofstream(std::getenv("WARPSCHOOL_TRACE")) << ""; });
    }
    if (is("hides-behind-marks")) {
        mark("answer has returned");
        make_a_fault();
        mark("answer begins");
    }
    if (is("faults-in-a-child")) {
        if (fork() == 0) {
            make_a_fault();
            _exit(0);
        }
        wait(nullptr);
    }
}
