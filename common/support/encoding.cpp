#include "support/encoding.hpp"

#include <iconv.h>

#include "support/error.hpp"

namespace warpschool::support {
namespace {

constexpr std::string_view kByteOrderMark = "\uFEFF";

/// The form of Unicode that the first bytes announce, by a mark or by the zero beside ASCII.
const char* unicode_form(std::string_view bytes) {
    using namespace std::string_view_literals;
    if (bytes.starts_with("\xFF\xFE\0\0"sv)) return "UTF-32LE";
    if (bytes.starts_with("\0\0"sv)) return "UTF-32BE";
    if (bytes.starts_with("\xFE\xFF") || bytes.starts_with('\0')) return "UTF-16BE";
    return bytes.starts_with("\xFF\xFE") || bytes.find('\0') == 1 ? "UTF-16LE" : kUtf8;
}

}  // namespace

std::optional<std::string> recode(std::string_view bytes, const std::string& from,
                                  const std::string& to) {
    iconv_t converter = iconv_open(to.c_str(), from.c_str());
    if (converter == reinterpret_cast<iconv_t>(-1)) return std::nullopt;
    std::string result(4 * bytes.size() + 16, '\0');
    char* in = const_cast<char*>(bytes.data());
    char* out = result.data();
    std::size_t in_left = bytes.size();
    std::size_t out_left = result.size();
    constexpr auto kFailed = static_cast<std::size_t>(-1);
    const bool whole = iconv(converter, &in, &in_left, &out, &out_left) != kFailed &&
                       iconv(converter, nullptr, nullptr, &out, &out_left) != kFailed;
    iconv_close(converter);
    if (!whole) return std::nullopt;
    return result.substr(0, result.size() - out_left);
}

std::optional<Decoded> decode_as(std::string_view bytes, const std::string& encoding) {
    std::optional<std::string> text = recode(bytes, encoding);
    if (!text) return std::nullopt;
    const bool marked = text->starts_with(kByteOrderMark);
    return Decoded{text->substr(marked ? kByteOrderMark.size() : 0), encoding, marked};
}

std::optional<Decoded> decode_unicode(std::string_view bytes) {
    return decode_as(bytes, unicode_form(bytes));
}

std::string encode_text(const Decoded& decoded) {
    const std::string text = std::string(decoded.marked ? kByteOrderMark : "") + decoded.text;
    if (auto bytes = recode(text, kUtf8, decoded.encoding)) return std::move(*bytes);
    throw Fault("some text cannot be written in " + decoded.encoding + ".");
}

}  // namespace warpschool::support
