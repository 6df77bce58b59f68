/// @file
/// The sentences of the simulator's findings, in one language.
#pragma once

#include <initializer_list>
#include <map>
#include <span>
#include <string_view>

namespace warpschool::report {

/// One sentence, or one name. In its text:
/// - `{0}` is the phrase's first value, and `{0:#x}` is that number in one of fmt's formats;
/// - `{0|load=read|store=wrote|used}` is the choice whose key equals the value, or else the last.
///   A choice may hold values too, and `{0|1=byte|bytes}` makes a plural.
///
/// A brace that no digit follows is only a brace.
struct Entry {
    std::string_view id;
    std::string_view text;
};

/// The entries about one kind of fault.
using Section = std::span<const Entry>;

/// The texts of one language, by their ids.
using Catalogue = std::map<std::string_view, std::string_view>;

/// @throws std::logic_error if two entries have one id.
Catalogue catalogue_of(std::initializer_list<Section> sections);

/// It has every id that the simulator uses.
const Catalogue& english();

}  // namespace warpschool::report
