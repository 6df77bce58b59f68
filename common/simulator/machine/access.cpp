#include "simulator/machine/access.hpp"

#include <cstring>

namespace warpschool::machine {

bool Access::stores_same_value(unsigned lane) const {
    const unsigned element_bytes = operation->element_bytes;
    const auto value_of = [&](unsigned of_lane, unsigned element) -> const void* {
        const Slot slot = instruction->operand[1 + element];
        if (element_bytes == 8) return registers.cells<std::uint64_t>(slot) + of_lane;
        return registers.cells<std::uint32_t>(slot) + of_lane;
    };
    unsigned earlier = lane;
    for (const unsigned other : EachLane(lanes & (lane_bit(lane) - 1))) {
        if (delta[other] == delta[lane]) earlier = other;
    }
    for (unsigned element = 0; element * element_bytes < bytes; ++element) {
        const void* held = earlier != lane
                               ? value_of(earlier, element)
                               : storage->data() + offset(lane) + element * element_bytes;
        if (std::memcmp(held, value_of(lane, element), element_bytes) != 0) return false;
    }
    return true;
}

}  // namespace warpschool::machine
