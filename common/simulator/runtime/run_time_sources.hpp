/// @file
/// The sources that a program compiles as it runs, which may be in no file.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "simulator/trace/finding.hpp"

namespace warpschool::runtime {

/// Keeps their lines, so that a finding can show them.
class RunTimeSources {
public:
    /// Where two sources of one name differ, neither's line is shown.
    void add(const std::string& file, const std::string& text);

    /// The finding, with the text of each line that is known in that line's note.
    trace::Finding quoted_in(trace::Finding finding) const;

private:
    std::map<std::string, std::vector<std::string>> lines_;
};

}  // namespace warpschool::runtime
