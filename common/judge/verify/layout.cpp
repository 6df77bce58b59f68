#include "judge/verify/layout.hpp"

#include <algorithm>
#include <set>

#include "judge/reference.hpp"
#include "judge/trial.hpp"
#include "support/files.hpp"

namespace warpschool::judge {
namespace {

using Path = std::filesystem::path;

std::vector<Path> entries_of(const Path& folder) {
    std::error_code missing;
    std::vector<Path> entries(std::filesystem::directory_iterator(folder, missing), {});
    std::sort(entries.begin(), entries.end());
    return entries;
}

std::vector<Path> main_files(const course::Exercise& exercise) {
    return {exercise.manifest, exercise.lesson,      exercise.starter,
            exercise.solution, exercise.explanation, exercise.checks / kInterfaceFile};
}

std::vector<Path> folders_of(const course::Exercise& exercise) {
    return {exercise.lesson.parent_path(), exercise.solution.parent_path(), exercise.checks};
}

// A picture or a data file belongs to an exercise if one of its texts names it.
std::string texts_of(const course::Exercise& exercise) {
    std::vector<Path> files = main_files(exercise);
    for (const Path& file : entries_of(exercise.checks)) {
        if (file.extension() == ".cpp") {
            files.push_back(file);
        }
    }
    std::string texts;
    for (const Path& file : files) {
        texts += std::filesystem::exists(file) ? support::read_file(file) : "";
    }
    return texts;
}

}  // namespace

std::vector<Path> test_answers(const course::Exercise& exercise, const std::string& folder) {
    std::vector<Path> answers = entries_of(exercise.checks / folder);
    std::erase_if(answers, [](const Path& file) { return file.extension() != ".cu"; });
    return answers;
}

std::vector<std::string> missing_files(const course::Exercise& exercise) {
    std::vector<std::string> problems;
    for (const Path& file : main_files(exercise)) {
        if (file != exercise.explanation && !std::filesystem::is_regular_file(file)) {
            problems.push_back(support::display_path(file) + " is missing.");
        }
    }
    if (test_answers(exercise, "wrong").size() < 2) {
        problems.push_back(support::display_path(exercise.checks / "wrong") +
                           " must hold at least two wrong answers.");
    }
    if (test_answers(exercise, "right").empty()) {
        problems.push_back(
            support::display_path(exercise.checks / "right") +
            " must hold a right answer that is built differently from the solution.");
    }
    return problems;
}

std::vector<std::string> stray_files(const course::Course& course,
                                     const course::Exercise& exercise) {
    std::set<Path> known{exercise.checks / "right", exercise.checks / "wrong",
                         rungs_folder(exercise)};
    std::vector<Path> searched(known.begin(), known.end());
    for (const auto& files : {main_files(exercise), test_answers(exercise, "right"),
                              test_answers(exercise, "wrong"), rungs_of(exercise)}) {
        known.insert(files.begin(), files.end());
    }
    if (const std::optional<Reference> reference = reference_of(exercise)) {
        known.insert(reference->file);
    }
    for (const course::Exercise& other : course.exercises()) {
        const std::vector<Path> folders = folders_of(other);
        known.insert(folders.begin(), folders.end());
    }
    known.insert(exercise.lesson.parent_path().parent_path() / "README.md");
    for (const Path& folder : folders_of(exercise)) {
        searched.insert(searched.end(), {folder, folder.parent_path()});
    }

    const std::string texts = texts_of(exercise);
    std::vector<std::string> problems;
    for (const Path& folder : searched) {
        for (const Path& entry : entries_of(folder)) {
            const bool is_check = folder == exercise.checks && entry.extension() == ".cpp";
            const bool is_named = entry.has_extension() && entry.extension() != ".md" &&
                                  texts.find(entry.filename().string()) != std::string::npos;
            if (!known.contains(entry) && !is_check && !is_named) {
                problems.push_back(support::display_path(entry) + " is a stray file.");
            }
        }
    }
    return problems;
}

}  // namespace warpschool::judge
