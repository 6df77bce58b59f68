#include "simulator/runtime/jit_options.hpp"

#include <algorithm>
#include <vector>

#include "simulator/runtime/host_memory.hpp"

namespace warpschool::runtime {

JitOptions::JitOptions(unsigned count, const CUjit_option* names, void** values) {
    constexpr unsigned kMostOptions = 256;  // Several times as many as there are.
    if (count == 0) return;
    require(count <= kMostOptions && values != nullptr);
    std::vector<unsigned> given(count);
    read_host(names, given.data(), count * sizeof(unsigned));
    require(std::ranges::max(given) < CU_JIT_NUM_OPTIONS);
    for (unsigned index = 0; index < count; ++index) {
        const unsigned name = given[index];
        void** const value = values + index;
        if (name == CU_JIT_ERROR_LOG_BUFFER) errors_.text = static_cast<char*>(take(value));
        if (name == CU_JIT_INFO_LOG_BUFFER) information_.text = static_cast<char*>(take(value));
        if (name == CU_JIT_ERROR_LOG_BUFFER_SIZE_BYTES) errors_.size = value;
        if (name == CU_JIT_INFO_LOG_BUFFER_SIZE_BYTES) information_.size = value;
    }
    for (Log* log : {&errors_, &information_}) {
        if (log->size != nullptr)
            log->room = static_cast<unsigned>(reinterpret_cast<std::uintptr_t>(take(log->size)));
    }
}

void JitOptions::report(std::string_view errors) const {
    errors_.write(errors);
    information_.write("");
}

void JitOptions::Log::write(std::string_view message) const {
    if (text != nullptr && size != nullptr)
        give(size, reinterpret_cast<void*>(give_text(text, room, message)));
}

}  // namespace warpschool::runtime
