#include "classroom/handins/limits.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "support/text.hpp"

namespace warpschool::classroom {

std::string Tally::count_entry(const Limits& limits) {
    if (++entries <= limits.entries) return "";
    return fmt::format("it passes the limit of {} files", support::with_commas(limits.entries));
}

std::string Tally::count_bytes(std::uint64_t more, const Limits& limits) {
    bytes += std::min(more, limits.bytes + 1);
    if (bytes <= limits.bytes) return "";
    return fmt::format("it unpacks to more than the limit of {} MiB", limits.bytes >> 20U);
}

std::string size_objection(std::uint64_t bytes) {
    if (bytes <= kLargestSource) return "";
    return fmt::format("it is larger than the limit of {} MiB for a source", kLargestSource >> 20U);
}

}  // namespace warpschool::classroom
