#include <archive.h>
#include <archive_entry.h>

#include <memory>

#include "classroom/gradescope/autograder.hpp"
#include "course/copy.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "toolchain/maths_libraries.hpp"
#include "toolchain/sources.hpp"

namespace warpschool::classroom {
namespace {

std::string one_a_line(const std::vector<std::string>& items) {
    std::string text;
    for (const std::string& item : items) text += item + "\n";
    return text;
}

std::vector<std::string> parts_needed_by(const std::vector<course::Exercise>& exercises) {
    for (const course::Exercise& exercise : exercises) {
        if (toolchain::needs_libraries_part(exercise.libraries))
            return {"classroom", toolchain::kLibrariesPart};
    }
    return {"classroom"};
}

la_ssize_t append_to_string(archive* /*zip*/, void* text, const void* bytes, std::size_t count) {
    static_cast<std::string*>(text)->append(static_cast<const char*>(bytes), count);
    return static_cast<la_ssize_t>(count);
}

}  // namespace

support::FileTree autograder_files(const toolchain::Installation& installation,
                                   const course::Course& course, const course::Settings& settings,
                                   const std::vector<std::string>& options) {
    const std::filesystem::path sources = toolchain::source_folder(installation);
    std::vector<course::Exercise> exercises;
    exercises.reserve(settings.exercises.size());
    for (const course::SetExercise& set : settings.exercises) exercises.push_back(set.exercise);
    support::FileTree copy;
    course::add_tool(copy, sources);
    course::add_exercises(copy, course, exercises);

    support::FileTree tree;
    for (const auto& [place, file] : copy.files()) {
        tree.add("course" / place, file.content, file.executable);
    }
    const auto script = [&sources](const char* name) {
        return support::read_file(sources / "common/classroom/gradescope" / name);
    };
    tree.add("setup.sh", script("setup.sh"), true);
    tree.add("run_autograder", script("run_autograder.sh"), true);
    for (const char* name : {"environment.sh", "fetch_micromamba.py"}) tree.add(name, script(name));
    tree.add("assignment.toml", course::to_toml(settings));
    tree.add("parts.txt", one_a_line(parts_needed_by(exercises)));
    tree.add("options.txt", one_a_line(options));
    return tree;
}

std::string zip_of(const support::FileTree& tree) {
    constexpr time_t kDate =
        946'728'000;  // In 2000: in no time zone are the sources of the future.
    std::string bytes;
    const std::unique_ptr<archive, int (*)(archive*)> zip(archive_write_new(), archive_write_free);
    const auto require = [&zip](la_ssize_t result) {
        if (result >= ARCHIVE_WARN) return;
        const char* const reason = archive_error_string(zip.get());
        throw support::Fault(std::string("cannot make the zip. ") +
                             (reason != nullptr ? reason : ""));
    };
    require(archive_write_set_format_zip(zip.get()));
    require(archive_write_set_bytes_in_last_block(zip.get(), 1));
    require(archive_write_open(zip.get(), &bytes, nullptr, append_to_string, nullptr));
    for (const auto& [place, file] : tree.files()) {
        const std::unique_ptr<archive_entry, void (*)(archive_entry*)> entry(archive_entry_new(),
                                                                             archive_entry_free);
        archive_entry_set_pathname(entry.get(), place.c_str());
        archive_entry_set_mode(entry.get(), AE_IFREG | (file.executable ? 0755 : 0644));
        archive_entry_set_size(entry.get(), static_cast<la_int64_t>(file.content.size()));
        archive_entry_set_mtime(entry.get(), kDate, 0);
        require(archive_write_header(zip.get(), entry.get()));
        require(archive_write_data(zip.get(), file.content.data(), file.content.size()));
    }
    require(archive_write_close(zip.get()));
    return bytes;
}

}  // namespace warpschool::classroom
