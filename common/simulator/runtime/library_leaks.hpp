/// @file
/// The handles, plans and descriptors of libraries that the program has yet to destroy.
#pragma once

#include <map>
#include <utility>

#include "simulator/runtime/recorder.hpp"

namespace warpschool::runtime {

/// Keeps a warning ready for each live object, in case the program ends without destroying it.
class LibraryLeaks {
public:
    void add(const void* object, trace::Finding warning) { live_[object] = std::move(warning); }
    void remove(const void* object) { live_.erase(object); }

    /// Reports them in the order of their lines.
    void report(Recorder& recorder) const {
        std::multimap<int, const trace::Finding*> by_line;
        for (const auto& [object, leak] : live_)
            by_line.emplace(leak.locations.front().line, &leak);
        for (const auto& [line, leak] : by_line) recorder.report(*leak);
    }

private:
    std::map<const void*, trace::Finding> live_;
};

}  // namespace warpschool::runtime
