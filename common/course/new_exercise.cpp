#include "course/new_exercise.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cctype>
#include <cstdlib>

#include "support/error.hpp"
#include "support/file_tree.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

namespace fs = std::filesystem;
using support::UsageError;

/// The lesson's folder comes last, as it is what makes the exercise exist.
constexpr std::array<const char*, 3> kHomes{"tests/chapters", "solutions", "chapters"};
constexpr std::size_t kLongestId = 64;

/// The folders to copy from, one for each of kHomes.
using Originals = std::array<fs::path, kHomes.size()>;
using Replacements = std::vector<std::pair<std::string, std::string>>;

bool is_slug(const std::string& name) {
    const std::vector<std::string> words = support::split(name, '-');
    return name.size() <= kLongestId && name.find_first_not_of("0123456789") != std::string::npos &&
           std::all_of(words.begin(), words.end(), [](const std::string& word) {
               return !word.empty() &&
                      word.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789") == word.npos;
           });
}

unsigned long number_of(const std::string& folder) {
    return std::strtoul(folder.c_str(), nullptr, 10);
}

std::string slug_of(const std::string& folder) { return folder.substr(folder.find('-') + 1); }

std::string stem_of(const std::string& id) { return support::replace_all(id, "-", "_"); }

std::string title_of(const std::string& slug) {
    std::string title = support::replace_all(slug, "-", " ");
    title[0] = static_cast<char>(std::toupper(static_cast<unsigned char>(title[0])));
    return title;
}

std::string chapter_folder(const Course& course, const std::string& name) {
    const std::size_t digits = name.find_first_not_of("0123456789");
    const bool is_number = !name.empty() && digits == std::string::npos;
    const bool is_folder =
        digits > 0 && digits < 4 && name[digits] == '-' && is_slug(slug_of(name));
    unsigned long last = 0;
    for (const Exercise& exercise : course.exercises()) {
        const std::string& chapter = exercise.chapter;
        const bool same_number = number_of(name) == number_of(chapter);
        if (name == chapter || name == slug_of(chapter) || (is_number && same_number)) {
            return chapter;
        }
        if (is_folder && (same_number || slug_of(name) == slug_of(chapter))) {
            throw UsageError(
                fmt::format("there is a chapter {} already. Name that, or give {} a number and a "
                            "name of its own.",
                            chapter, name));
        }
        last = number_of(chapter);
    }
    if (is_folder) return name;
    throw UsageError(fmt::format(
        "there is no chapter '{}'. `warpschool list` shows what there is. To start a chapter, give "
        "its number and its name, as in {:02}-{}.",
        name, last + 1, is_slug(name) ? name : "streams"));
}

std::string with_replacements(std::string text, const Replacements& replacements) {
    for (const auto& [from, to] : replacements) text = support::replace_all(text, from, to);
    return text;
}

void write_exercise(const Course& course, const NewExercise& plan, const Originals& originals,
                    const Replacements& in_names, const Replacements& in_texts) {
    std::array<support::FileTree, kHomes.size()> trees;
    for (std::size_t i = 0; i < kHomes.size(); ++i) {
        support::FileTree original;
        original.add_copy("", originals[i]);
        for (const auto& [place, file] : original.files()) {
            const bool is_text = file.content.find('\0') == std::string::npos;
            trees[i].add(with_replacements(place.string(), in_names),
                         is_text ? with_replacements(file.content, in_texts) : file.content);
        }
    }
    for (std::size_t i = 0; i < kHomes.size(); ++i) {
        trees[i].create(course.root() / kHomes[i] / plan.chapter / plan.folder);
    }
    support::write_new_file(
        course.root() / "chapters" / plan.chapter / "README.md",
        fmt::format("# {}. {}\n\n| | exercise |\n|---|---|\n| {} | [{}]({}/README.md) |\n",
                    number_of(plan.chapter), title_of(slug_of(plan.chapter)),
                    number_of(plan.folder), plan.id, plan.folder));
}

}  // namespace

NewExercise plan_exercise(const Course& course, const std::string& chapter, const std::string& id) {
    if (!is_slug(id)) {
        throw UsageError(fmt::format(
            "'{}' cannot be an id. Use up to {} small letters and digits, with hyphens between "
            "words, as in row-sums.",
            id, kLongestId));
    }
    NewExercise plan{id, chapter_folder(course, chapter), ""};
    const auto refuse_if = [&](bool taken, const std::string& by) {
        if (taken) throw UsageError(fmt::format("'{}' names {}. Choose another id.", id, by));
    };
    refuse_if(id == plan.chapter || id == slug_of(plan.chapter), "the chapter");
    unsigned long last = 0;
    for (const Exercise& exercise : course.exercises()) {
        const fs::path folder = exercise.manifest.parent_path();
        refuse_if(stem_of(id) == stem_of(exercise.id), support::display_path(folder) + " already");
        refuse_if(id == exercise.chapter || id == slug_of(exercise.chapter), "a chapter");
        if (exercise.chapter == plan.chapter) last = number_of(folder.filename().string());
    }
    plan.folder = fmt::format("{:02}-{}", last + 1, id);
    for (const char* home : kHomes) {
        const fs::path folder = course.root() / home / plan.chapter / plan.folder;
        refuse_if(fs::exists(folder) && !fs::is_empty(folder), support::display_path(folder));
    }
    return plan;
}

void write_from_template(const Course& course, const NewExercise& plan, const fs::path& sources) {
    const fs::path folder = sources / "common/course/template";
    if (!fs::is_directory(folder)) {
        throw UsageError("there is no template in " + folder.string() +
                         ". A handout has none: use the whole course's tool.");
    }
    write_exercise(course, plan, {folder / "tests", folder / "solutions", folder / "chapters"},
                   {{".in", ""}, {"@name@", stem_of(plan.id)}},
                   {{"@id@", plan.id}, {"@title@", title_of(plan.id)}});
}

void write_variant(const Course& course, const NewExercise& plan, const Exercise& original) {
    const std::pair source(original.starter.filename().string(), stem_of(plan.id) + ".cu");
    const fs::path lesson_folder = original.lesson.parent_path();
    Replacements in_texts{source,
                          {original.chapter + "/" + lesson_folder.filename().string(),
                           plan.chapter + "/" + plan.folder}};
    for (const std::string command : {"run ", "check ", "bench "}) {
        in_texts.emplace_back(command + original.id, command + plan.id);
    }
    if (plan.chapter != original.chapter) {
        // Links and includes that lead to its old neighbours, whose folders start with a digit.
        for (const std::string opening : {"](../", "\"../"}) {
            for (char digit = '0'; digit <= '9'; ++digit) {
                in_texts.emplace_back(opening + digit,
                                      fmt::format("{}../{}/{}", opening, original.chapter, digit));
            }
        }
    }
    write_exercise(course, plan, {original.checks, original.solution.parent_path(), lesson_folder},
                   {source}, in_texts);
}

}  // namespace warpschool::course
