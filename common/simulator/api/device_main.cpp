// warpschool-device: the process in which a program's kernels run. Our libcudart starts it, and
// holds its code too, so that each CUDA function is written once.
#include <dlfcn.h>
#include <malloc.h>
#include <unistd.h>

#include <cstdio>

#include "simulator/link/notices.hpp"

int main(int count, char** arguments) {
    using namespace warpschool::link;
    if (count < kFirstLibrary) {
        std::fputs("warpschool-device is started by the simulator, and not by hand.\n", stderr);
        return 2;
    }
    // The program waits for this process, and must not have the device as a child of its own.
    if (const pid_t device = fork(); device != 0) {
        if (device < 0) std::perror("warpschool: cannot start the device");
        _exit(0);
    }
    // One launch frees much of what the next needs, and fresh pages cost more than a short kernel.
    mallopt(M_TRIM_THRESHOLD, 32 << 20);
    mallopt(M_MMAP_THRESHOLD, 4 << 20);
    void* const library = dlopen(arguments[kRuntimeLibrary], RTLD_NOW | RTLD_GLOBAL);
    void* const serve = library == nullptr ? nullptr : dlsym(library, "warpschool_sim_run_device");
    if (serve == nullptr) {
        std::fprintf(stderr, "warpschool: cannot start the device: %s\n", dlerror());
        return 3;
    }
    for (int index = kFirstLibrary; index < count; ++index) dlopen(arguments[index], RTLD_LAZY);
    reinterpret_cast<void (*)(char**)>(serve)(arguments);
}
