/// @file
/// The characters of UTF-8 text, whatever the user's locale.
#pragma once

#include <clocale>
#include <cstddef>
#include <string_view>

namespace warpschool::support {

/// Makes UTF-8 this thread's character set for as long as it lives.
class Utf8Locale {
public:
    Utf8Locale();
    ~Utf8Locale() { uselocale(previous_); }
    Utf8Locale(const Utf8Locale&) = delete;
    Utf8Locale& operator=(const Utf8Locale&) = delete;

private:
    locale_t previous_;
};

/// One character, or one byte that begins none.
struct Character {
    char32_t code = 0;
    std::size_t bytes = 1;
    bool valid = true;
};

/// The first character of a text that is not empty.
Character first_character(std::string_view text);

}  // namespace warpschool::support
