#include "classroom/text/reading.hpp"

#include <uchardet/uchardet.h>

#include <algorithm>

#include "report/style.hpp"

namespace warpschool::classroom {
namespace {

/// Code and numbers say nothing of an encoding, and a few letters are too little for the detector.
/// So it gets only the words that are not ASCII, as often as it takes.
std::string telling_words(std::string_view bytes) {
    constexpr std::size_t kEnough = 2000;
    const auto is_in_word = [](unsigned char byte) { return byte >= '@'; };
    std::string words;
    for (const char* at = bytes.begin(); at != bytes.end() && words.size() < 32 * kEnough;) {
        const char* end = std::find_if_not(at + 1, bytes.end(), is_in_word);
        if (std::any_of(at, end, [](unsigned char byte) { return byte >= 0x80; }))
            words.append(at, end) += ' ';
        at = std::find_if(end, bytes.end(), is_in_word);
    }
    while (!words.empty() && words.size() < kEnough) words += words;
    return words;
}

std::string detected_encoding(std::string_view bytes) {
    const std::string words = telling_words(bytes);
    uchardet_t detector = uchardet_new();
    uchardet_handle_data(detector, words.data(), words.size());
    uchardet_data_end(detector);
    const std::string name = uchardet_get_charset(detector);
    uchardet_delete(detector);
    return name == "SHIFT_JIS" ? "CP932" : name;  // The first turns backslashes into yen signs.
}

}  // namespace

std::optional<support::Decoded> read_text(std::string_view bytes, const std::string& encoding) {
    if (auto unicode = support::decode_unicode(bytes)) return unicode;
    return support::decode_as(bytes, encoding.empty() ? detected_encoding(bytes) : encoding);
}

std::string why_unreadable(const std::string& encoding) {
    if (encoding.empty())
        return "its encoding cannot be told. Name it with --encoding, as in --encoding GBK";
    return "it is neither Unicode nor " + encoding + ". Name another --encoding";
}

std::string readable_name(std::string_view bytes, const std::string& encoding) {
    const std::optional<support::Decoded> name = read_text(bytes, encoding);
    return name ? name->text : report::harmless(bytes);
}

}  // namespace warpschool::classroom
