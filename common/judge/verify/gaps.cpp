#include "judge/verify/gaps.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <optional>
#include <span>

#include "support/text.hpp"

namespace warpschool::judge {
namespace {

using Lines = std::vector<std::string>;

// A gap, and the lines from its end to the next gap. The first piece has no gap.
struct Piece {
    std::size_t gap_line = 0;
    std::optional<int> promised{};  // None where a gap need not tell its size.
    std::size_t first_line = 1;
    Lines fixed{};
};

bool is_comment(std::string_view line) { return support::trim(line).starts_with("//"); }
bool opens_gap(std::string_view line) { return support::trim(line).starts_with("// TODO"); }

int promised_lines(std::string_view comment) {
    const std::string_view before = "about ";
    for (std::size_t at = comment.find(before); at != std::string_view::npos;
         at = comment.find(before, at + 1)) {
        int count = 0;
        const char* const end = comment.data() + comment.size();
        const char* const rest =
            std::from_chars(comment.data() + at + before.size(), end, count).ptr;
        if (std::string_view(rest, end).starts_with(" line")) {
            return count;
        }
    }
    return 0;
}

std::vector<Piece> cut_at_gaps(const Lines& lines, Standard standard) {
    std::vector<Piece> pieces(1);
    for (std::size_t i = 0; i < lines.size();) {
        if (!opens_gap(lines[i])) {
            pieces.back().fixed.push_back(lines[i++]);
            continue;
        }
        const std::size_t start = i;
        const std::size_t indent = lines[i].find_first_not_of(' ');
        std::string comment;
        for (; i < lines.size() && !support::trim(lines[i]).empty() &&
               lines[i].find_first_not_of(' ') >= indent;
             ++i) {
            comment += is_comment(lines[i]) ? support::trim(lines[i]).substr(2) : "";
        }
        pieces.push_back({.gap_line = start + 1, .first_line = i + 1});
        if (standard == Standard::HouseStyle) pieces.back().promised = promised_lines(comment);
    }
    return pieces;
}

std::string promise_problem(const Piece& piece, Lines::const_iterator from,
                            Lines::const_iterator to) {
    if (!piece.promised) {
        return "";
    }
    const int promised = *piece.promised;
    const auto actual = static_cast<int>(std::count_if(from, to, [](const std::string& line) {
        return !support::trim(line).empty() && !is_comment(line);
    }));
    if (promised <= 0) {
        return fmt::format("The gap at line {} does not say \"about {}\".", piece.gap_line,
                           support::count_of(actual, "line"));
    }
    if (actual > 2 * promised || 2 * actual < promised) {
        return fmt::format("The gap at line {} says about {}, and the solution has {}.",
                           piece.gap_line, support::count_of(promised, "line"), actual);
    }
    return "";
}

// Where a piece's fixed lines are in the solution: the first at its start, the last at its end.
Lines::const_iterator locate(const Lines& fixed, Lines::const_iterator from,
                             Lines::const_iterator end, bool first, bool last) {
    if (static_cast<std::size_t>(end - from) < fixed.size()) {
        return end;
    }
    if (!first && !last) {
        return std::search(from, end, fixed.begin(), fixed.end());
    }
    const auto at = first ? from : end - static_cast<std::ptrdiff_t>(fixed.size());
    return std::equal(fixed.begin(), fixed.end(), at) ? at : end;
}

// Two gaps may be apart by no more than a blank line, which the solution has many of. So every
// place for a piece is tried.
bool can_align(std::span<const Piece> pieces, Lines::const_iterator from,
               Lines::const_iterator end) {
    if (pieces.empty()) {
        return from == end;
    }
    const Piece& piece = pieces.front();
    const auto size = static_cast<std::ptrdiff_t>(piece.fixed.size());
    for (std::ptrdiff_t skipped = 0; skipped + size <= end - from; ++skipped) {
        const auto at = from + skipped;
        if (std::equal(piece.fixed.begin(), piece.fixed.end(), at) &&
            (piece.gap_line == 0 ? skipped == 0 : promise_problem(piece, from, at).empty()) &&
            can_align(pieces.subspan(1), at + size, end)) {
            return true;
        }
    }
    return false;
}

}  // namespace

std::vector<std::string> gap_problems(std::string_view starter, std::string_view solution,
                                      Standard standard) {
    const std::vector<Piece> pieces = cut_at_gaps(support::split_lines(starter), standard);
    if (pieces.size() == 1) {
        return standard == Standard::HouseStyle ? Lines{"The starter has no `// TODO` gap."}
                                                : Lines{};
    }
    const Lines lines = support::split_lines(solution);
    if (std::any_of(lines.begin(), lines.end(), opens_gap)) {
        return {"The solution still has a `// TODO`."};
    }
    // Where no size is promised, the first place that fits a piece is as good as any.
    if (standard == Standard::HouseStyle && can_align(pieces, lines.begin(), lines.end())) {
        return {};
    }
    std::vector<std::string> problems;
    auto next = lines.begin();
    for (const Piece& piece : pieces) {
        const bool first = &piece == &pieces.front();
        const auto at = locate(piece.fixed, next, lines.end(), first, &piece == &pieces.back());
        if (at == lines.end() && !piece.fixed.empty()) {
            return {fmt::format(
                "Lines {} to {} of the starter are in no gap, yet the solution differs there.",
                piece.first_line, piece.first_line + piece.fixed.size() - 1)};
        }
        if (std::string problem = first ? "" : promise_problem(piece, next, at); !problem.empty()) {
            problems.push_back(std::move(problem));
        }
        next = at + static_cast<std::ptrdiff_t>(piece.fixed.size());
    }
    return problems;
}

}  // namespace warpschool::judge
