#include "classroom/reports/run.hpp"

#include <fmt/core.h>

#include "classroom/handins/sources.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {

std::string Run::title() const {
    if (!settings.title.empty()) return settings.title;
    if (settings.exercises.size() > 3)
        return support::count_of(settings.exercises.size(), "exercise");
    std::vector<std::string> ids;
    for (const course::SetExercise& set : settings.exercises) ids.push_back(set.exercise.id);
    return support::join(ids, ", ");
}

std::string check_command(const AnswerGrade& answer, const std::string& file) {
    if (answer.copy.empty()) return "";
    return fmt::format("warpschool check {} --file {} {}", support::shell_word(answer.exercise),
                       support::shell_word(file), answer.judged_with);
}

std::string feedback_path(const std::string& id) {
    const std::string plain = support::lower_case(plain_file_name(id));
    return fmt::format("feedback/{}{}.html", plain == id ? "" : plain.substr(0, 40) + "~",
                       plain == id ? id : support::hash_of(id).substr(0, 12));
}

std::string describe_score(std::optional<double> score, double max_score) {
    return score ? format_score(*score) + " of " + format_score(max_score) : "no score";
}

}  // namespace warpschool::classroom
