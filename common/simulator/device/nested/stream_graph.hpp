/// @file
/// The order that streams and events give to the work that one grid enqueues.
#pragma once

#include <cstdint>
#include <unordered_map>
#include <vector>

namespace warpschool::device {

/// Numbers the entries of a grid's streams from 1, as they were made. 0 is none.
using Step = std::uint32_t;

/// Each entry knows only its neighbours, so any number of streams takes linear space.
class StreamGraph {
public:
    /// Adds an entry to a stream, which any number may name.
    /// @param awaited An entry that it also comes after.
    Step add(std::uint64_t stream, Step awaited = 0);

    /// The newest entry of a stream.
    Step last_of(std::uint64_t stream) const;

    /// Whether one entry is complete before a later one starts.
    bool precedes(Step earlier, Step later) const;

    /// @name Times on a GPU that has room for all work at once. Entries must come in their order.
    /// @{
    std::uint64_t earliest_start(Step step);
    void set_end(Step step, std::uint64_t time) { entries_[step].end = time; }
    /// @}

private:
    struct Entry {
        std::uint64_t stream = 0;
        Step previous = 0;
        Step previous_wait = 0;  ///< The last before it in its stream that awaits another.
        Step awaited = 0;
        std::uint64_t end = 0;
    };

    std::vector<Entry> entries_{1};
    std::unordered_map<std::uint64_t, Step> last_;
    Step timed_ = 0;
};

}  // namespace warpschool::device
