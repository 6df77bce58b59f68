#include "simulator/runtime/launch_request.hpp"

#include <cuda.h>

#include "simulator/runtime/host_memory.hpp"

namespace warpschool::runtime {

std::span<const std::byte> packed_arguments(void** extra) {
    const std::byte* start = nullptr;
    std::size_t bytes = 0;
    for (; extra != nullptr; extra += 2) {
        void* const key = take(extra);
        if (key == CU_LAUNCH_PARAM_END) break;
        if (key == CU_LAUNCH_PARAM_BUFFER_POINTER) {
            start = static_cast<const std::byte*>(take(extra + 1));
        } else {
            require(key == CU_LAUNCH_PARAM_BUFFER_SIZE);
            bytes = take(static_cast<const std::size_t*>(take(extra + 1)));
        }
    }
    require(start != nullptr || bytes == 0);
    return {start, bytes};
}

}  // namespace warpschool::runtime
