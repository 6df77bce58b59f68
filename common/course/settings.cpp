#include "course/settings.hpp"

#include <fmt/core.h>

#include <ctime>

#include "support/text.hpp"

namespace warpschool::course {
namespace {

std::string toml_string(const std::string& text) {
    std::string quoted = "\"";
    for (const char letter : text) {
        const auto code = static_cast<unsigned char>(letter);
        const bool special = code < ' ' || code == 127 || letter == '"' || letter == '\\';
        quoted += special ? fmt::format("\\u{:04X}", code) : std::string(1, letter);
    }
    return quoted + "\"";
}

std::string late_table(const LatePolicy& late) {
    std::string lines;
    const auto add = [&lines](const char* key, std::optional<double> value) {
        if (value) lines += fmt::format("{} = {}\n", key, *value);
    };
    if (late.grace_minutes > 0) add("grace_minutes", late.grace_minutes);
    add("percent", late.percent);
    add("percent_per_day", late.percent_per_day);
    add("max_days", late.max_days);
    add("assume_days", late.assume_days);
    return lines.empty() ? "" : "\n[late]\n" + lines;
}

}  // namespace

int Settings::max_score() const {
    int sum = 0;
    for (const SetExercise& set : exercises) sum += set.exercise.points;
    return sum;
}

const SetExercise* Settings::find(std::string_view id) const {
    for (const SetExercise& set : exercises) {
        if (set.exercise.id == id) return &set;
    }
    return nullptr;
}

Settings default_settings(const Course& course, const std::vector<std::string>& names) {
    Settings settings;
    for (const Exercise* exercise : course.select(names)) settings.exercises.push_back({*exercise});
    return settings;
}

std::string to_toml(const Settings& settings) {
    std::vector<std::string> ids;
    std::string points = "\n[points]\n";
    std::string credit;
    for (const SetExercise& set : settings.exercises) {
        ids.push_back(toml_string(set.exercise.id));
        points += fmt::format("{} = {}\n", ids.back(), set.exercise.points);
        if (!set.credit) continue;
        credit += fmt::format("\n[credit.{}]\nright = {}\nsafe = {}\nlesson = {}\n", ids.back(),
                              set.credit->right, set.credit->safe, set.credit->lesson);
    }
    std::string text =
        fmt::format("version = {}\ntitle = {}\nexercises = [{}]\nhints = {}\n", kSettingsVersion,
                    toml_string(settings.title), support::join(ids, ", "), settings.hints);
    if (settings.seed) text += fmt::format("seed = \"{}\"\n", *settings.seed);
    if (settings.due) {
        const std::time_t due = *settings.due;
        std::tm parts{};
        char line[64];
        text.append(line,
                    std::strftime(line, sizeof line, "due = %FT%TZ\n", gmtime_r(&due, &parts)));
    }
    return text + points + credit + late_table(settings.late);
}

}  // namespace warpschool::course
