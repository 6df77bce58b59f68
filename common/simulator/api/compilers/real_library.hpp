/// @file
/// NVIDIA's compilers, which need no GPU and so stay in use. The simulator is loaded ahead of them,
/// and wraps the few functions that have to do more for it. No header of theirs is needed.
#pragma once

#include <map>
#include <mutex>
#include <string>
#include <string_view>

namespace warpschool::runtime {

/// Whether that address is in the code of NVRTC or of nvJitLink.
bool is_compilers_code(const void* address);

/// A function of the loaded library whose file name begins so. Ends the process if there is none.
void* real_symbol(std::string_view library, const std::string& name);

/// Calls such a function. Those of both libraries return a status, which is 0 for success.
template <class... Arguments>
int call_real(std::string_view library, const std::string& name, Arguments... arguments) {
    return reinterpret_cast<int (*)(Arguments...)>(real_symbol(library, name))(arguments...);
}

/// Takes a product through the pair of functions `name` + "Size" and `name`; empty if they fail.
std::string fetch_product(std::string_view library, const std::string& name, void* handle,
                          const std::string& ending = "");

/// What a wrapper remembers for each handle of a real library. Any thread may use it.
template <class Record>
class HandleRecords {
public:
    static Record& of(void* handle) {
        const std::lock_guard lock(all().mutex_);
        return all().records_[handle];
    }

    static void forget(void* handle) {
        const std::lock_guard lock(all().mutex_);
        all().records_.erase(handle);
    }

private:
    static HandleRecords& all() {
        static auto* const records = new HandleRecords;
        return *records;
    }

    std::mutex mutex_;
    std::map<void*, Record> records_;
};

}  // namespace warpschool::runtime
