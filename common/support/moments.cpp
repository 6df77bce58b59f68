#include "support/moments.hpp"

#include <array>
#include <cstring>
#include <ctime>
#include <vector>

#include "support/text.hpp"

namespace warpschool::support {

std::string describe_moment(std::int64_t seconds) {
    const std::time_t moment = seconds;
    std::tm parts{};
    std::array<char, 64> text{};
    if (localtime_r(&moment, &parts) == nullptr) return "an impossible date";
    return {text.data(), std::strftime(text.data(), text.size(), "%F %R %Z", &parts)};
}

std::string describe_duration(std::int64_t seconds) {
    const auto minutes = static_cast<std::uint64_t>((seconds + 59) / 60);
    std::vector<std::string> parts;
    if (minutes >= 1440) parts.push_back(count_of(minutes / 1440, "day"));
    if (minutes % 1440 >= 60) parts.push_back(count_of(minutes % 1440 / 60, "hour"));
    if (minutes % 60 > 0 && parts.size() < 2) parts.push_back(count_of(minutes % 60, "minute"));
    return join(parts, " ");
}

std::optional<std::int64_t> parse_moment(const std::string& text) {
    if (text.size() == 10 && is_digits(text)) return parse_whole_number<std::int64_t>(text);
    const std::string plain = replace_all(replace_all(text, "/", "-"), "UTC", "Z");
    if (plain.find('-') != 4) return std::nullopt;
    for (const char* form : {"%FT%T", "%F %T", "%FT%R", "%F %R"}) {
        std::tm parts{};
        const char* rest = strptime(plain.c_str(), form, &parts);
        if (rest == nullptr) continue;
        if (*rest == '.') rest += std::strspn(rest, ".0123456789");
        parts.tm_isdst = -1;
        if (*rest == '\0') return std::mktime(&parts);
        rest = strptime(rest, " %z", &parts);
        if (rest == nullptr || *rest != '\0') return std::nullopt;
        const std::int64_t offset = parts.tm_gmtoff;
        return timegm(&parts) - offset;
    }
    return std::nullopt;
}

}  // namespace warpschool::support
