// Runs the `main` of an answer that was built as a shared object, which spares `verify` a second
// compile of each starter and solution.

#include <dlfcn.h>

#include <cstdio>
#include <cstdlib>

int main(int count, char** arguments) {
    if (count < 2) {
        std::fputs("usage: warpschool-main LIBRARY [ARGUMENT...]\n", stderr);
        return EXIT_FAILURE;
    }
    void* const library = dlopen(arguments[1], RTLD_NOW | RTLD_GLOBAL);
    void* const its_main = library == nullptr ? nullptr : dlsym(library, "main");
    if (its_main == nullptr) {
        std::fprintf(stderr, "%s\n", dlerror());
        std::abort();  // A starter may exit with any status, but it may not lack a main.
    }
    return reinterpret_cast<int (*)(int, char**)>(its_main)(count - 1, arguments + 1);
}
