/// @file
/// What the grader and warpschool-unpack tell each other. The order is that program's arguments.
/// It answers in its own folder, with files under numbers and a listing of them.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "classroom/handins/entry.hpp"
#include "classroom/handins/limits.hpp"

namespace warpschool::classroom {

/// One archive to unpack.
struct UnpackOrder {
    std::string file;
    std::string name;      ///< The archive's own, which names the file in a bare .gz.
    std::string encoding;  ///< As for read_text().
    Limits limits;
    Tally used;  ///< By earlier archives.
};

std::vector<std::string> arguments_of(const UnpackOrder& order);

/// @throws support::Fault if they are not what arguments_of() gives.
UnpackOrder unpack_order_from(const std::vector<std::string>& arguments);

inline constexpr const char* kListingFile = "listing";
inline constexpr std::size_t kLongestListingLine = 16'384;

/// A line of the listing. Each is written at once, so that a crash loses none before it.
struct ListingLine {
    Tally used{};
    std::optional<Entry> entry{};  ///< Its `stored` is a bare number. The last line has none.
    std::string problem{};         ///< On the last line: why the rest was not read.
};

/// With its line break.
std::string listing_text(const ListingLine& line);

/// std::nullopt if it is no such line.
std::optional<ListingLine> listing_line_from(std::string_view text);

}  // namespace warpschool::classroom
