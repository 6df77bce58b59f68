#include "course/settings_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>
#include <ctime>

#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/stand_ins.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

bool is_toml(std::string_view text) {
    try {
        return toml::parse(text).is_table();
    } catch (const toml::parse_error&) {
        return false;
    }
}

/// "12,5" or "60 %" as TOML would have it; empty if it is no such number. "1,000" could be either.
std::string plain_number(std::string_view typed) {
    std::string number(support::trim(typed));
    if (number.starts_with('+')) number.erase(0, 1);
    if (number.ends_with('%'))
        number = std::string(support::trim(typed.substr(0, typed.rfind('%'))));
    const std::size_t comma = number.find(',');
    if (comma != std::string::npos && (number.size() - comma != 4 || number.starts_with("0,")))
        number[comma] = '.';
    if (number.starts_with('.')) number.insert(0, "0");
    const bool plain = number.find_first_not_of("-0123456789.") == std::string::npos;
    return plain ? number : "";
}

/// Mends what a word processor or a habit of another language puts in, keeping the lines. A line
/// that is sound stays as it is, since it may be a comment for a student.
std::string as_meant(const std::string& text) {
    std::string mended;
    for (std::string line : support::split_lines(text)) {
        if (!is_toml(line)) line = support::without_stand_ins(line);
        if (const std::size_t equals = line.find('='); equals < line.find('#')) {
            const std::string number =
                plain_number(line.substr(equals + 1, line.find('#') - equals - 1));
            if (!number.empty()) line.replace(equals + 1, std::string::npos, number);
        }
        mended += line + "\n";
    }
    return mended;
}

}  // namespace

const std::vector<std::string>& SettingsFile::plain_keys() {
    static const std::vector<std::string> keys{"version", "title", "exercises", "hints",
                                               "seed",    "due",   "groups",    "times"};
    return keys;
}

SettingsFile::SettingsFile(const std::filesystem::path& file, const std::string& encoding)
    : folder_(file.parent_path()), name_(support::display_path(file)) {
    try {
        const std::string bytes = support::read_file(file);
        std::optional<support::Decoded> saved = support::decode_unicode(bytes);
        if (!saved) saved = support::decode_as(bytes, encoding);
        if (!saved) {
            throw support::UsageError(
                fmt::format("{} is neither Unicode nor {}. Save it as UTF-8.", name_, encoding));
        }
        const std::string lines = support::with_plain_line_ends(saved->text);
        table_ = toml::parse(is_toml(lines) ? lines : as_meant(lines));
    } catch (const support::Fault& unreadable) {
        throw support::UsageError(unreadable.what());
    } catch (const toml::parse_error& error) {
        fail(error.source(), error.description());
    }
}

void SettingsFile::fail(const toml::source_region& place, std::string_view cause) const {
    throw support::UsageError(fmt::format("{}:{}: {}", name_, place.begin.line, cause));
}

void SettingsFile::reject(const toml::key& key, const std::vector<std::string>& keys) const {
    fail(key.source(), fmt::format("there is no key `{}` here. Did you mean `{}`?", key.str(),
                                   *support::nearest(key.str(), keys)));
}

void SettingsFile::allow_only(const toml::table& table,
                              const std::vector<std::string>& keys) const {
    for (const auto& [key, value] : table) {
        if (std::find(keys.begin(), keys.end(), key.str()) == keys.end()) reject(key, keys);
    }
}

void SettingsFile::reject_strayed_keys(const toml::table& table) const {
    for (const std::string& key : plain_keys()) {
        if (const toml::node* node = table.get(key))
            fail(node->source(), fmt::format("`{}` must stand above the first [table].", key));
    }
}

double SettingsFile::number(const toml::node& node, std::string_view key, double least,
                            double most) const {
    double value = node.is_number() ? node.value_or(std::nan("")) : std::nan("");
    if (node.is_string()) {
        const std::string digits = plain_number(node.as_string()->get());
        const char* end = digits.data() + digits.size();
        if (std::from_chars(digits.data(), end, value).ptr != end) value = std::nan("");
    }
    if (!(value >= least && value <= most)) {
        fail(node.source(),
             fmt::format("`{}` must be a number from {:.0f} to {:.0f}.", key, least, most));
    }
    return value;
}

bool SettingsFile::truth(const toml::node& node, std::string_view key) const {
    if (node.is_boolean()) return node.as_boolean()->get();
    const std::string word = support::lower_case(node.value_or(std::string()));
    if (word == "on" || word == "yes" || word == "true") return true;
    if (word == "off" || word == "no" || word == "false") return false;
    fail(node.source(), fmt::format("`{}` must be true or false.", key));
}

std::string SettingsFile::text(const toml::node& node, std::string_view key) const {
    if (!node.is_string()) fail(node.source(), fmt::format("`{}` must be a string.", key));
    return std::string(support::trim(node.as_string()->get()));
}

std::vector<std::string> SettingsFile::names(const toml::node& node, std::string_view rule) const {
    if (!node.is_array()) fail(node.source(), rule);
    std::vector<std::string> all;
    for (const toml::node& item : *node.as_array()) {
        if (!item.is_string() && !item.is_integer()) fail(item.source(), rule);
        all.push_back(item.is_string() ? text(item, "") : std::to_string(item.as_integer()->get()));
    }
    return all;
}

std::int64_t SettingsFile::moment(const toml::node& node, std::string_view key) const {
    std::optional<toml::date_time> when = node.value<toml::date_time>();
    if (node.is_date()) when = {node.as_date()->get(), toml::time{23, 59, 59}};
    if (!when) {
        fail(node.source(),
             fmt::format("`{}` must be a date or a time, without quotes, as in 2027-03-01 or "
                         "2027-03-01T18:00:00+01:00.",
                         key));
    }
    std::tm parts{};
    parts.tm_year = when->date.year - 1900;
    parts.tm_mon = when->date.month - 1;
    parts.tm_mday = when->date.day;
    parts.tm_hour = when->time.hour;
    parts.tm_min = when->time.minute;
    parts.tm_sec = when->time.second;
    parts.tm_isdst = -1;
    return when->offset ? timegm(&parts) - 60 * when->offset->minutes : std::mktime(&parts);
}

std::filesystem::path SettingsFile::path(const toml::node& node, std::string_view key) const {
    return folder_ / text(node, key);
}

}  // namespace warpschool::course
