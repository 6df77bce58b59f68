#include "classroom/reports/returns.hpp"

#include <fmt/core.h>

#include <sstream>

#include "classroom/handins/entry.hpp"
#include "classroom/reports/feedback.hpp"
#include "classroom/results/state_file.hpp"
#include "report/style.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// Canvas shows a returned file under the name of the student's upload, so it must open as that.
std::string feedback_as(const std::string& upload, const Run& run, const StudentGrade& student) {
    const std::string ending = ending_of(upload);
    if (ending == "zip") {
        std::ostringstream bytes;
        ZipWriter zip(bytes);
        zip.add("feedback.html", feedback_page(run, student));
        zip.finish();
        return bytes.str();
    }
    std::string text = feedback_text(run, student);
    if (ending != "ipynb") return text;
    const Json cell{{"cell_type", "raw"}, {"metadata", Json::object()}, {"source", text}};
    return json_text({{"nbformat", 4},
                      {"nbformat_minor", 4},
                      {"metadata", Json::object()},
                      {"cells", Json::array({cell})}});
}

}  // namespace

ZipWriter& Returns::zip_named(const std::string& name) {
    return zips_.try_emplace(name, drafts_ / name).first->second.writer;
}

// Moodle splits the folder's name at underscores. Before 4.1 it needs the one at the end.
void Returns::add_for_moodle(const StudentGrade& student, const std::string& participant) {
    if (!student.score()) return;
    std::string name = report::harmless(student.name);
    for (const char* odd : {"_", "/", "\\", ".", ":", "\n"})
        name = support::replace_all(name, odd, " ");
    zip_named("moodle_feedback.zip")
        .add(fmt::format("{}_{}_assignsubmission_file_/feedback.html", name, participant),
             feedback_page(run_, student));
}

void Returns::add_for_canvas(const StudentGrade& student, const std::string& upload) {
    if (student.score())
        zip_named("canvas_feedback.zip").add(upload, feedback_as(upload, run_, student));
}

std::vector<std::string> Returns::finish() {
    std::vector<std::string> names;
    for (auto& [name, zip] : zips_) {
        zip.writer.finish();
        names.push_back(name);
    }
    zips_.clear();
    return names;
}

}  // namespace warpschool::classroom
