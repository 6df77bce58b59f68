#include "simulator/runtime/run_time_sources.hpp"

#include <sstream>

namespace warpschool::runtime {

void RunTimeSources::add(const std::string& file, const std::string& text) {
    constexpr std::size_t kLongestQuote = 160;
    std::vector<std::string>& lines = lines_[file];
    std::istringstream source(text);
    std::size_t index = 0;
    for (std::string line; std::getline(source, line); ++index) {
        line.erase(line.find_last_not_of(" \t\r") + 1);
        line.erase(0, line.find_first_not_of(" \t"));
        if (line.size() > kLongestQuote) line.clear();
        if (index == lines.size()) lines.push_back(line);
        if (lines[index] != line) lines[index].clear();
    }
}

trace::Finding RunTimeSources::quoted_in(trace::Finding finding) const {
    for (trace::Location& location : finding.locations) {
        const auto source = lines_.find(location.file);
        const auto index = static_cast<std::size_t>(location.line) - 1;
        if (source == lines_.end() || index >= source->second.size()) continue;
        const std::string& line = source->second[index];
        if (line.empty()) continue;
        location.note = location.note == trace::Phrase{}
                            ? trace::phrase("source.line", line)
                            : trace::phrase("source.noted-line", line, location.note);
    }
    return finding;
}

}  // namespace warpschool::runtime
