// Runs during the build, linked to the toolkit's own runtime, which names its statuses without a
// GPU. Programs print these texts, so ours must be the very same.
#include <cuda_runtime_api.h>

#include <cstdio>
#include <cstring>

int main(int count, char** arguments) {
    std::FILE* table = count == 2 ? std::fopen(arguments[1], "w") : nullptr;
    if (table == nullptr) return 1;
    for (int code = 0; code <= cudaErrorUnknown; ++code) {
        const auto error = static_cast<cudaError_t>(code);
        const char* name = cudaGetErrorName(error);
        if (std::strncmp(name, "cuda", 4) != 0) continue;
        std::fprintf(table, "{%d, \"%s\", R\"(%s)\"},\n", code, name, cudaGetErrorString(error));
    }
    return std::fclose(table) == 0 ? 0 : 1;
}
