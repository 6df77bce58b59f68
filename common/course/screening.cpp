#include "course/screening.hpp"

#include <algorithm>

#include "course/hidden.hpp"

namespace warpschool::course {
namespace {

namespace fs = std::filesystem;

bool builds_on(const Exercise& exercise, const std::string& id) {
    return std::find(exercise.prerequisites.begin(), exercise.prerequisites.end(), id) !=
           exercise.prerequisites.end();
}

}  // namespace

Screening::Screening(const Course& course, const std::vector<Exercise>& handed_out,
                     const fs::path& sources)
    : course_(course), answers_(course) {
    for (const Exercise& exercise : handed_out) attendance_.present.insert(exercise.id);
    for (const Exercise& exercise : course.exercises()) {
        attendance_.absent.insert(exercise.id);
        const fs::path folder = place_of(exercise.lesson.parent_path());
        course_places_.insert({place_of(exercise.starter), folder, folder.parent_path(),
                               "tests" / folder, "tests" / folder.parent_path()});
    }
    std::error_code missing;
    for (const fs::path& file : fs::recursive_directory_iterator(sources / "chapters", missing)) {
        const std::string folder = file.parent_path().filename().string();
        if (file.filename() == "exercise.toml") {
            attendance_.absent.insert(folder.substr(folder.find('-') + 1));
        }
    }
    for (const std::string& id : attendance_.present) attendance_.absent.erase(id);
}

fs::path Screening::place_of(const fs::path& file) const {
    return file.lexically_relative(course_.root());
}

bool Screening::is_hidden(const fs::path& place) const {
    fs::path reached;
    for (const fs::path& name : place) {
        reached /= name;
        if (is_hidden_name(name.string()) && !course_places_.contains(reached)) return true;
    }
    return false;
}

const Exercise* Screening::exercise_taught_by(const fs::path& place) const {
    const fs::path file = course_.root() / place;
    for (const Exercise& exercise : course_.exercises()) {
        if (file == exercise.starter || file == exercise.lesson || file == exercise.manifest) {
            return &exercise;
        }
    }
    return nullptr;
}

std::optional<std::string> Screening::objection(const fs::path& place, const fs::path& source,
                                                const std::string& content) {
    // Outside the course, the names of the folders above a file say nothing.
    const fs::path real = place_of(fs::weakly_canonical(source));
    const bool is_outside = real.empty() || *real.begin() == "..";
    if (is_hidden(place) || (is_outside ? real.filename() != place.filename() &&
                                              is_hidden_name(real.filename().string())
                                        : is_hidden(real))) {
        return "is hidden from students";
    }
    const Exercise* const taught = exercise_taught_by(place);
    for (const GivenAnswer& given : answers_.given_away_by(content)) {
        const GivenAnswer::Extent extent = given.extent;
        const std::string& id = given.exercise->id;
        const bool is_solution = given.file == given.exercise->solution;
        const std::string answer = (is_solution ? "the solution of " : "an answer to ") + id;
        if (taught == nullptr) return "is a copy of " + answer;
        // A starter may lack one token of its solution. A lesson may show its idea in code.
        const bool is_whole = extent == GivenAnswer::Extent::Whole;
        const bool is_starter = course_.root() / place == taught->starter;
        if (given.exercise == taught) {
            if (is_whole || (extent == GivenAnswer::Extent::Nearly && !is_starter)) {
                return "is a copy of " + answer;
            }
        } else if (is_whole && is_solution && !builds_on(*taught, id)) {
            return "is a copy of " + answer + ". If students may have that, name it in `requires`";
        }
        note(place, (is_whole ? "shows " : "shows much of ") + answer);
    }
    return std::nullopt;
}

std::string Screening::revised_page(const fs::path& place, const std::string& page) {
    std::string revised = without_absent_rows(place, page, attendance_);
    if (revised != page) note(place, "has lost its rows about other exercises");
    return revised;
}

void Screening::note(const fs::path& place, const std::string& clause) {
    std::string& text = notes_[place];
    if (text.find(clause) == std::string::npos) text += (text.empty() ? "" : "; ") + clause;
}

}  // namespace warpschool::course
