#include "course/handout.hpp"

#include <fmt/core.h>

#include "course/copy.hpp"
#include "course/screened_tool.hpp"
#include "support/files.hpp"
#include "support/moments.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

namespace fs = std::filesystem;

constexpr const char* kHandoutFile = "handout.toml";

std::string describe_credit(const SetExercise& set) {
    if (!set.credit) return "all or nothing";
    const auto& [right, safe, lesson] = *set.credit;
    const double scale = 100 / (right + safe + lesson);
    return fmt::format("right {:.3g}%, safe {:.3g}%, lesson {:.3g}%", right * scale, safe * scale,
                       lesson * scale);
}

std::string exercise_rows(const Course& course, const Settings& settings) {
    std::string rows;
    for (const SetExercise& set : settings.exercises) {
        const Exercise& exercise = set.exercise;
        rows += fmt::format("| [{}]({}) | `{}` | {} | {} |\n", exercise.id,
                            exercise.lesson.lexically_relative(course.root()).string(),
                            exercise.answer.lexically_relative(course.root()).string(),
                            exercise.points, describe_credit(set));
    }
    return rows + fmt::format("| In all | | {} | |", settings.max_score());
}

std::string describe_due(const Settings& settings) {
    std::string text;
    if (settings.due) text += " It is due at " + support::describe_moment(*settings.due) + ".";
    const LatePolicy& late = settings.late;
    if (late.grace_minutes > 0)
        text += fmt::format(" Up to {} minutes more are free.", late.grace_minutes);
    if (late.percent > 0) text += fmt::format(" Late work loses {}% of its score.", *late.percent);
    if (late.percent_per_day > 0)
        text += fmt::format(" Each late day that has begun costs {}%.", *late.percent_per_day);
    if (late.max_days)
        text += fmt::format(" Work that is over {} days late earns nothing.", *late.max_days);
    return text;
}

std::string handout_readme(const Course& course, const Settings& settings, std::string text) {
    const std::string& first = settings.exercises.front().exercise.id;
    const std::string hint_line =
        settings.hints ? "./warpschool hint " + first + "    # one more hint\n" : "";
    for (const auto& [name, value] : std::initializer_list<std::pair<const char*, std::string>>{
             {"@hint@\n", hint_line},
             {"@exercises@", exercise_rows(course, settings)},
             {"@due@", describe_due(settings)},
             {"@title@", settings.title.empty() ? course.title() : settings.title}}) {
        text = support::replace_all(text, name, value);
    }
    return text;
}

/// Gives a reason for all that is in a folder of an exercise and was never asked for.
void account_for(const fs::path& place, const fs::path& folder, const Screening& screening,
                 Handout& handout) {
    for (const fs::directory_entry& entry : fs::directory_iterator(folder)) {
        const fs::path name = entry.path().filename();
        const fs::path there = place / name;
        if (handout.files.contains(there)) {
            if (entry.is_directory()) account_for(there, entry, screening, handout);
        } else if (entry.is_directory() && (name == "right" || name == "wrong")) {
            handout.held_back.emplace(there / "", "holds test answers");
        } else {
            handout.held_back.emplace(entry.is_directory() ? there / "" : there,
                                      screening.is_hidden(there)
                                          ? "is hidden from students"
                                          : "is not needed by a lesson or a visible check");
        }
    }
}

}  // namespace

Handout make_handout(const Course& course, Settings settings,
                     const std::filesystem::path& sources) {
    settings.seed.reset();  // With it, the inputs of the grading would be known.
    std::vector<Exercise> exercises;
    for (const SetExercise& set : settings.exercises) {
        exercises.push_back(set.exercise);
        if (!settings.hints) exercises.back().hints.clear();
    }
    Screening screening(course, exercises, sources);
    Handout handout;
    support::FileTree& tree = handout.files;
    handout.held_back = add_exercises(tree, course, exercises, &screening);
    for (const Exercise& exercise : exercises) {
        const fs::path place = exercise.lesson.parent_path().lexically_relative(course.root());
        account_for(place, exercise.lesson.parent_path(), screening, handout);
        account_for("tests" / place, exercise.checks, screening, handout);
    }
    if (fs::exists(course.root() / "solutions")) {
        handout.held_back.emplace("solutions/", "holds the solutions");
    }
    handout.held_back.merge(add_screened_tool(tree, sources, screening));
    handout.notes = screening.notes();
    const std::filesystem::path extras = sources / "common/course/handout";
    tree.add("README.md",
             handout_readme(course, settings, support::read_file(extras / "README.md.in")));
    tree.add(".github/workflows/check.yml", support::read_file(extras / "check.yml"));
    tree.add(".gitignore", kIgnoredByLearners);
    // Git for Windows would otherwise give the launcher line ends that bash cannot read.
    tree.add(".gitattributes", "* -text\n");
    tree.add(kHandoutFile, to_toml(settings));
    mend_links(tree);
    return handout;
}

std::optional<Settings> handout_settings(const Course& course) {
    const std::filesystem::path file = course.root() / kHandoutFile;
    if (!std::filesystem::exists(file)) return std::nullopt;
    return read_settings(file, course);
}

}  // namespace warpschool::course
