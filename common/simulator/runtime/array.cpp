#include "simulator/runtime/array.hpp"

#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {

Side Array::side(std::uint64_t x, std::uint64_t y, std::uint64_t z, Extent part) const {
    const Extent whole = box();
    const auto fits = [](std::uint64_t start, std::uint64_t length, std::uint64_t limit) {
        return start <= limit && length <= limit - start;
    };
    if (!fits(x, part.width, whole.width) || !fits(y, part.height, whole.height) ||
        !fits(z, part.depth, whole.depth)) {
        fail(cudaErrorInvalidValue, trace::FindingKind::OutOfBounds,
             phrase("copy.array-edge", this_call().name(), whole.width, whole.height, whole.depth),
             phrase("copy.array-edge.advice"), allocation);
    }
    const std::uint64_t slice = whole.width * whole.height;
    return {allocation->info.address + z * slice + y * whole.width + x, whole.width, slice};
}

}  // namespace warpschool::runtime
