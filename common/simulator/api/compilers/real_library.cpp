#include "simulator/api/compilers/real_library.hpp"

#include <dlfcn.h>
#include <link.h>

#include <cstdlib>
#include <vector>

#include "simulator/api/exports/forwarding.hpp"

namespace warpschool::runtime {
namespace {

bool has_file_name(std::string_view path, std::string_view start) {
    return path.substr(path.rfind('/') + 1).starts_with(start);
}

std::vector<std::string> loaded_files() {
    std::vector<std::string> files;
    dl_iterate_phdr(
        [](dl_phdr_info* info, std::size_t, void* list) {
            static_cast<std::vector<std::string>*>(list)->emplace_back(info->dlpi_name);
            return 0;
        },
        &files);
    return files;
}

}  // namespace

bool is_compilers_code(const void* address) {
    Dl_info info{};
    return dladdr(address, &info) != 0 && (has_file_name(info.dli_fname, "libnvrtc.") ||
                                           has_file_name(info.dli_fname, "libnvJitLink."));
}

// RTLD_NEXT would miss a library that came with an answer, which is loaded with RTLD_LOCAL.
void* real_symbol(std::string_view library, const std::string& name) {
    for (const std::string& file : loaded_files()) {
        if (!has_file_name(file, library)) continue;
        void* const handle = dlopen(file.c_str(), RTLD_LAZY | RTLD_NOLOAD);
        if (handle == nullptr) continue;
        void* const symbol = dlsym(handle, name.c_str());
        dlclose(handle);
        if (symbol != nullptr) return symbol;
    }
    refuse_function(name.c_str());
    std::abort();
}

std::string fetch_product(std::string_view library, const std::string& name, void* handle,
                          const std::string& ending) {
    std::size_t size = 0;
    if (call_real(library, name + "Size" + ending, handle, &size) != 0 || size == 0) return {};
    std::string product(size, '\0');
    return call_real(library, name + ending, handle, product.data()) == 0 ? product : "";
}

}  // namespace warpschool::runtime
