#include "course/absent_rows.hpp"

#include <algorithm>
#include <optional>
#include <vector>

#include "course/links.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

namespace fs = std::filesystem;
using Lines = std::vector<std::string>;

constexpr const char* kDigits = "0123456789";

bool has_only(std::string_view text, const char* characters) {
    return text.find_first_not_of(characters) == std::string_view::npos;
}

/// The line under a table's headings.
bool is_table_rule(const std::string& line) {
    return has_only(line, "|-: \t>") && line.find('|') != std::string::npos &&
           line.find('-') != std::string::npos;
}

bool opens_item(std::string_view line) {
    line = support::trim(line);
    const std::size_t digits = std::min(line.find_first_not_of(kDigits), line.size());
    return line.starts_with("- ") || line.starts_with("* ") || line.starts_with("+ ") ||
           line.starts_with("<tr") || line.starts_with("<li") ||
           (digits > 0 && line.substr(digits).starts_with(". ")) ||
           (line.starts_with('[') && line.find("]: ") != std::string_view::npos);
}

/// Whether a line goes on with the item of a list before it.
bool continues_item(const std::string& line) {
    return !support::trim(line).empty() && !opens_item(line) && !line.starts_with('#') &&
           !line.starts_with("</table") && !line.starts_with("</ul");
}

/// "vector-add" of "03-vector-add"; empty if it has no number.
std::string id_of_folder(const std::string& name) {
    const std::size_t dash = name.find_first_not_of(kDigits);
    return dash > 0 && dash != std::string::npos && name[dash] == '-' ? name.substr(dash + 1) : "";
}

class RowFilter {
public:
    RowFilter(const fs::path& place, const Attendance& attendance)
        : folder_(place.parent_path()), attendance_(attendance) {}

    Lines filter(const Lines& lines) const {
        Lines kept;
        bool fenced = false;
        for (auto line = lines.begin(); line != lines.end();) {
            auto end = line + 1;
            fenced = fenced != support::trim(*line).starts_with("```");
            if (!fenced && end != lines.end() && is_table_rule(*end)) {
                end = std::find_if(end, lines.end(), [](const std::string& one) {
                    return one.find('|') == std::string::npos;
                });
                add_table({line, end}, kept);
            } else if (!fenced && is_chapter_ && opens_item(*line)) {
                end = std::find_if_not(end, lines.end(), continues_item);
                if (!first_named_is_absent(support::join({line, end}, "\n"))) {
                    kept.insert(kept.end(), line, end);
                }
            } else if (fenced || !line->starts_with('|')) {
                kept.push_back(*line);
            } else if (const auto row = revised_row(*line)) {
                kept.push_back(*row);
            }
            line = end;
        }
        return kept;
    }

private:
    void add_table(const Lines& table, Lines& kept) const {
        Lines rest(table.begin(), table.begin() + 2);
        for (auto line = table.begin() + 2; line != table.end(); ++line) {
            if (const auto row = revised_row(*line)) rest.push_back(*row);
        }
        if (rest.size() > 2 || table.size() == 2) kept.insert(kept.end(), rest.begin(), rest.end());
    }

    std::optional<std::string> revised_row(const std::string& row) const {
        if (is_chapter_ && first_named_is_absent(row)) return std::nullopt;
        Lines cells = support::split(row, '|');
        bool is_subject = true;
        for (std::string& cell : cells) {
            if (has_only(cell, "0123456789. \t>")) continue;
            Lines listed = support::split(cell, ',');
            const bool is_list = std::all_of(listed.begin(), listed.end(), [&](const auto& item) {
                return !exercise_meant_by(item).empty();
            });
            if (is_list) {
                const auto erased = std::erase_if(listed, [&](const std::string& item) {
                    return is_absent(exercise_meant_by(item));
                });
                if (is_subject && listed.empty()) return std::nullopt;
                if (erased > 0) cell = support::join(listed, ",");
                if (erased > 0 && !cell.ends_with(' ')) cell += ' ';
            } else if ((is_manual_ || is_subject) && links_to_absent(cell)) {
                return std::nullopt;
            }
            is_subject = false;
        }
        return support::join(cells, "|");
    }

    bool is_absent(const std::string& id) const {
        return !id.empty() && !attendance_.present.contains(id);
    }

    bool is_known(const std::string& id) const {
        return attendance_.present.contains(id) || attendance_.absent.contains(id);
    }

    /// The exercise in whose folders a link ends, though the course may not have it; or empty.
    std::string exercise_at(const Link& link) const {
        Lines parts = support::split((folder_ / link.target).lexically_normal().string(), '/');
        if (parts.front() == "tests") parts.erase(parts.begin());
        const bool in_chapter =
            parts.size() > 2 && (parts[0] == "chapters" || parts[0] == "solutions");
        return in_chapter && parts[2].find('.') == std::string::npos ? id_of_folder(parts[2]) : "";
    }

    bool links_to_absent(const std::string& text) const {
        const std::vector<Link> links = find_links(text);
        return std::any_of(links.begin(), links.end(),
                           [&](const Link& link) { return is_absent(exercise_at(link)); });
    }

    /// The exercise that a text is nothing but a link to, or the id of; or empty.
    std::string exercise_meant_by(std::string_view text) const {
        text = support::trim(text);
        const std::vector<Link> links = find_links(text);
        if (links.size() == 1 && links[0].begin == 0 && links[0].end == text.size()) {
            return exercise_at(links[0]);
        }
        std::string id(text);
        const auto marks = std::erase_if(id, [](char mark) { return mark == '`' || mark == '*'; });
        // Some ids are also terms: the glossary has "zero-copy", and a task may have `histogram`.
        const bool may_be_term = is_manual_ ? marks == 0 : id.find('-') == std::string::npos;
        return is_known(id) && !may_be_term ? id : "";
    }

    bool first_named_is_absent(const std::string& text) const {
        for (const Link& link : find_links(text)) {
            if (const std::string id = exercise_at(link); !id.empty()) return is_absent(id);
        }
        std::string words = support::replace_all(support::lower_case(text), "_", "-");
        std::replace_if(
            words.begin(), words.end(),
            [](char byte) {
                return byte != '-' && !(byte >= 'a' && byte <= 'z') &&
                       !(byte >= '0' && byte <= '9');
            },
            ' ');
        for (const std::string& word : support::split(words, ' ')) {
            for (const std::string& id : {word, id_of_folder(word)}) {
                if (is_known(id)) return is_absent(id);
            }
        }
        return false;
    }

    fs::path folder_;
    const Attendance& attendance_;
    bool is_chapter_ = folder_.parent_path() == "chapters";
    bool is_manual_ = !folder_.empty() && *folder_.begin() == "docs";
};

}  // namespace

std::string without_absent_rows(const fs::path& place, const std::string& page,
                                const Attendance& attendance) {
    const Lines lines = support::split_lines(page);
    const Lines kept = RowFilter(place, attendance).filter(lines);
    return kept == lines ? page : support::join(kept, "\n") + "\n";
}

}  // namespace warpschool::course
