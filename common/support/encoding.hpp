/// @file
/// Text in the encodings that people's editors and spreadsheets save.
#pragma once

#include <optional>
#include <string>
#include <string_view>

namespace warpschool::support {

inline constexpr const char* kUtf8 = "UTF-8";
/// What Windows saves in western Europe and America.
inline constexpr const char* kWestern = "WINDOWS-1252";

/// Text, and how it was saved.
struct Decoded {
    std::string text;  ///< UTF-8, with no byte-order mark.
    std::string encoding = kUtf8;
    bool marked = false;  ///< It began with a byte-order mark.
};

/// @return std::nullopt if iconv lacks an encoding, or the bytes are not valid in them.
std::optional<std::string> recode(std::string_view bytes, const std::string& from,
                                  const std::string& to = kUtf8);

/// @return std::nullopt as for recode().
std::optional<Decoded> decode_as(std::string_view bytes, const std::string& encoding);

/// Reads UTF-8, UTF-16 or UTF-32. @return std::nullopt if it is none of them.
std::optional<Decoded> decode_unicode(std::string_view bytes);

/// The bytes of a text as it was saved. @throws Fault if its encoding lacks a character.
std::string encode_text(const Decoded& decoded);

}  // namespace warpschool::support
