/// @file
/// The part of an HTML page that shows source, with counters and pictures line by line.
#pragma once

#include <filesystem>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "report/pictures/picture.hpp"

namespace warpschool::report {

/// The user's source files, and all that is known of each line. A line with counters or a finding
/// opens, by mouse or keyboard, to show them and its pictures.
class HtmlSource {
public:
    /// @param name Begins the ids of its lines, which sets them apart from others in the page.
    /// @param folder As Style::sources.
    explicit HtmlSource(std::string name, std::filesystem::path folder = {})
        : name_(std::move(name)), folder_(std::move(folder)) {}

    const std::filesystem::path& folder() const { return folder_; }

    /// The CSS that it needs, beyond that of the pictures.
    static std::string_view style_sheet();

    /// Shows a file, even if nothing is known of it.
    void add_file(const std::string& file) { files_[file]; }

    void add_counters(const std::vector<trace::LineCounters>& lines,
                      const std::vector<trace::WarpTimeline>& timelines);

    /// @param picture As HTML, for each of its lines; may be empty.
    void add_finding(const trace::Finding& finding, const std::string& picture);

    /// A link to a line, as HTML; empty if the line is not shown. The first that is asked for is
    /// open from the start.
    std::string link_to(const trace::Location& location);

    /// Every file that is the user's own and can be read.
    std::string html() const;

private:
    /// What is known of one line. The strings are HTML.
    struct Notes {
        std::string figures{};
        std::string findings{};
        std::string details{};
        int anchor = 0;  ///< 0 if nothing links to it.
    };

    std::string html_line(int number, const std::string& text, const Notes& notes) const;

    std::string name_;
    std::filesystem::path folder_;
    std::map<std::string, std::map<int, Notes>> files_;
    int anchors_ = 0;
};

}  // namespace warpschool::report
