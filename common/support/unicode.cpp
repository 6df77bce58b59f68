#include "support/unicode.hpp"

#include <cwchar>

namespace warpschool::support {

Utf8Locale::Utf8Locale() {
    static const locale_t utf8 = newlocale(LC_CTYPE_MASK, "C.UTF-8", nullptr);
    previous_ = uselocale(utf8);
}

Character first_character(std::string_view text) {
    const auto lead = static_cast<unsigned char>(text[0]);
    if (lead < 0x80) return {lead};
    const Utf8Locale locale;
    std::mbstate_t state{};
    wchar_t code = 0;
    const std::size_t bytes = std::mbrtowc(&code, text.data(), text.size(), &state);
    if (bytes > text.size() || code > 0x10FFFF) return {lead, 1, false};
    return {static_cast<char32_t>(code), bytes};
}

}  // namespace warpschool::support
