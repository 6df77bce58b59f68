#include "classroom/sheets/sheet_status.hpp"

#include <algorithm>
#include <ctime>
#include <limits>
#include <set>

#include "classroom/text/words.hpp"
#include "support/moments.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// How the words begin, as folded_words() writes them.
constexpr std::string_view kMonths[] = {
    "jan enero genn январ",
    "feb fev феврал",
    "marc marz mars maart март",
    "apr avr abr апрел",
    "may mai mei magg мая",
    "jun juin giu июн",
    "jul juil lug июл",
    "aug aout ago август",
    "sep set сентябр",
    "oct okt out ott октябр",
    "nov ноябр",
    "dec dez dic декабр",
};

constexpr std::pair<std::int64_t, std::string_view> kTimeUnits[] = {
    {support::kSecondsInDay, "day tag jour dia giorn dag дн ден 天 日"},
    {3600, "hour stund heure hora ora ore uur uren час 小时 小時 時間"},
    {60, "min мин 分"},
    {1, "sec sek seg сек 秒"},
};

bool begins_as_one_of(const std::string& word, std::string_view beginnings) {
    const std::vector<std::string> all = support::split(beginnings, ' ');
    return std::any_of(all.begin(), all.end(),
                       [&](const std::string& each) { return word.starts_with(each); });
}

/// A number, and the words up to the next one.
struct Quantity {
    int number = 0;
    std::vector<std::string> words;
};

/// The first has the words before any number.
std::vector<Quantity> quantities_in(const std::string& text) {
    constexpr const char* kDigits = "0123456789";
    std::vector<Quantity> all;
    for (std::size_t at = 0; at < text.size();) {
        const std::size_t words =
            all.empty() ? 0 : std::min(text.find_first_not_of(kDigits, at), text.size());
        const std::size_t next = std::min(text.find_first_of(kDigits, words), text.size());
        all.push_back({support::parse_whole_number<int>(text.substr(at, words - at)).value_or(0),
                       folded_words(text.substr(words, next - words))});
        at = next;
    }
    return all;
}

int month_named(const std::vector<Quantity>& quantities) {
    // The words before the first number may be anything, but the last of them may be a month.
    for (std::size_t place = quantities.size(); place-- > 0;) {
        const std::vector<std::string>& words = quantities[place].words;
        for (std::size_t at = place == 0 && !words.empty() ? words.size() - 1 : 0;
             at < words.size(); ++at) {
            for (int month = 0; month < 12; ++month) {
                if (begins_as_one_of(words[at], kMonths[month])) return month + 1;
            }
        }
    }
    return 0;
}

std::int64_t end_of_day_in(const std::vector<Quantity>& quantities, std::size_t year) {
    std::tm day{};
    day.tm_year = quantities[year].number - 1900;
    if (year == 1 && quantities.size() > 3) {  // 2027年1月8日
        day.tm_mon = quantities[2].number - 1;
        day.tm_mday = quantities[3].number + 1;
    } else {
        day.tm_mon = month_named(quantities) - 1;
        day.tm_mday = quantities[1].number + 1;
    }
    day.tm_isdst = -1;
    return day.tm_mon < 0 ? std::numeric_limits<std::int64_t>::max() : std::mktime(&day) - 1;
}

/// 0 if any unit is unknown.
std::int64_t seconds_in(const std::vector<Quantity>& quantities) {
    std::int64_t seconds = 0;
    for (std::size_t at = 1; at < quantities.size(); ++at) {
        const Quantity& quantity = quantities[at];
        const auto* unit =
            std::find_if(std::begin(kTimeUnits), std::end(kTimeUnits), [&](const auto& each) {
                return !quantity.words.empty() && begins_as_one_of(quantity.words[0], each.second);
            });
        if (unit == std::end(kTimeUnits)) return 0;
        seconds += unit->first * quantity.number;
    }
    return seconds;
}

bool has_word_among(const std::string& text, std::string_view list) {
    const std::vector<std::string> words = folded_words(text);
    return std::any_of(words.begin(), words.end(),
                       [list](const std::string& word) { return is_listed(word, list); });
}

/// Moodle joins its remarks with dashes. In any language, only lateness and an extension have
/// numbers, and only an extension has a year.
std::vector<std::string> remarks_in(const std::string& status) {
    return support::split(support::replace_all(status, " - ", "\n"), '\n');
}

void read_remark(const std::string& remark, bool from_moodle, SheetStatus& status) {
    const std::vector<Quantity> quantities = quantities_in(remark);
    const auto year = std::find_if(quantities.begin(), quantities.end(),
                                   [](const Quantity& each) { return each.number >= 1970; });
    if (from_moodle && year != quantities.end()) {
        status.extended_until = end_of_day_in(quantities, year - quantities.begin());
    } else if ((from_moodle && quantities.size() > 1) ||
               has_word_among(remark, " late spat spater verspatet ")) {
        status.is_late = true;
        status.late_seconds = seconds_in(quantities);
    }
}

}  // namespace

std::vector<SheetStatus> statuses_in(const Sheet& sheet) {
    const Roster& roster = sheet.roster;
    std::set<std::string> words_for_submitted;
    for (const RosterRow& student : roster.students) {
        if (student.handin && sheet.cell(student, Heading::Group).empty())
            words_for_submitted.insert(remarks_in(sheet.cell(student, Heading::Status)).front());
    }
    words_for_submitted.erase("");
    std::vector<SheetStatus> statuses;
    for (const RosterRow& student : roster.students) {
        SheetStatus& status =
            statuses.emplace_back(SheetStatus{sheet.cell(student, Heading::Status)});
        const std::vector<std::string> remarks = remarks_in(status.text);
        for (const std::string& remark : remarks) read_remark(remark, roster.from_moodle, status);
        status.has_submitted = roster.from_moodle &&
                               !has_word_among(remarks.front(), " no keine ") &&
                               (words_for_submitted.contains(remarks.front()) ||
                                has_word_among(remarks.front(), " submitted draft abgegeben "));
    }
    return statuses;
}

}  // namespace warpschool::classroom
