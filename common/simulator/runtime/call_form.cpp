#include "simulator/runtime/call_form.hpp"

#include <dlfcn.h>

#include <map>
#include <mutex>
#include <string>

namespace warpschool::runtime {
namespace {

/// The code of the loaded libraries, and no state of a run. It outlives their destructors.
struct Forms {
    std::recursive_mutex mutex;
    std::map<std::string_view, CallForm> by_name;
};

Forms& forms() {
    static auto* const known = new Forms;
    return *known;
}

/// Loads our "cublas" for "cublasSgemm". The name holds only letters, so it can be no other file.
void load_library_of(std::string_view routine) {
    Dl_info own{};
    dladdr(reinterpret_cast<void*>(&forms), &own);
    std::string file = own.dli_fname;
    file.erase(file.rfind('/') + 1);
    file.append("libwarpschool_")
        .append(routine.substr(0, routine.find_first_not_of("abcdefghijklmnopqrstuvwxyz")))
        .append(".so");
    dlopen(file.c_str(), RTLD_NOW | RTLD_GLOBAL);
}

}  // namespace

bool offer(const CallForm& form) {
    const std::lock_guard lock(forms().mutex);
    if (!forms().by_name.emplace(form.name, form).second) std::abort();
    return true;
}

std::vector<CallForm> all_forms() {
    const std::lock_guard lock(forms().mutex);
    std::vector<CallForm> all;
    for (const auto& [name, form] : forms().by_name) all.push_back(form);
    return all;
}

const CallForm* find_form(std::string_view name) {
    const std::lock_guard lock(forms().mutex);
    const std::map<std::string_view, CallForm>& by_name = forms().by_name;
    auto found = by_name.find(name);
    if (found == by_name.end()) {
        load_library_of(name);
        found = by_name.find(name);
    }
    return found == by_name.end() ? nullptr : &found->second;
}

}  // namespace warpschool::runtime
