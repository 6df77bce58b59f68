/// @file
/// The characters that word processors and input methods put in the place of ASCII ones.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpschool::support {

/// What such a character stands for, such as " " for a non-breaking space.
struct StandIn {
    std::string_view character;
    std::string_view meant;
    const char* kind;  ///< As in "curly quotes".
};

/// The stand-in with which a UTF-8 text begins.
std::optional<StandIn> stand_in_at(std::string_view text);

/// With every stand-in replaced by what it stands for.
std::string without_stand_ins(std::string_view text);

}  // namespace warpschool::support
