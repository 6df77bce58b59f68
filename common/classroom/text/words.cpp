#include "classroom/text/words.hpp"

#include <cwctype>

#include "support/encoding.hpp"
#include "support/text.hpp"
#include "support/unicode.hpp"

namespace warpschool::classroom {
namespace {

std::string folded_letter(char32_t letter) {
    const auto small = static_cast<wchar_t>(std::towlower(letter));
    if (small < 0x80) return {static_cast<char>(small)};
    const bool latin = small < 0x250 || (small >= 0x1E00 && small < 0x1F00);
    return support::recode({reinterpret_cast<const char*>(&small), sizeof small}, "WCHAR_T",
                           latin ? "ASCII//TRANSLIT" : support::kUtf8)
        .value_or("?");
}

}  // namespace

std::vector<std::string> folded_words(std::string_view text) {
    const support::Utf8Locale locale;
    std::vector<std::string> words{""};
    while (!text.empty()) {
        const auto [letter, bytes, valid] = support::first_character(text);
        text.remove_prefix(bytes);
        if ((letter >= 0x300 && letter < 0x370) || letter == '\'' || letter == 0x2019) continue;
        if (std::iswalnum(letter) != 0) {
            words.back() += folded_letter(letter);
        } else if (!words.back().empty()) {
            words.emplace_back();
        }
    }
    if (words.back().empty()) words.pop_back();
    return words;
}

std::string comparable(std::string_view text) { return support::join(folded_words(text), ""); }

bool is_listed(std::string_view word, std::string_view list) {
    return list.find(" " + std::string(word) + " ") != std::string_view::npos;
}

}  // namespace warpschool::classroom
