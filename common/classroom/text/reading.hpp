/// @file
/// Text whose encoding nobody has stated.
#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "support/encoding.hpp"

namespace warpschool::classroom {

/// Reads Unicode as it is, and other bytes in `encoding` or, if that is empty, as uchardet says.
/// @return std::nullopt if the bytes are not valid in it.
std::optional<support::Decoded> read_text(std::string_view bytes, const std::string& encoding);

/// Why read_text() failed, and the cure, as in "it is not in GBK. ...".
std::string why_unreadable(const std::string& encoding);

/// A file's name as UTF-8. Bytes that cannot be read become escapes.
std::string readable_name(std::string_view bytes, const std::string& encoding);

}  // namespace warpschool::classroom
