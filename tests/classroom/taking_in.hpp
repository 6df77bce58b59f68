/// @file
/// Reads a folder of hand-ins as `grade` does.
#pragma once

#include <gmock/gmock.h>

#include "classroom/intake.hpp"
#include "classroom/term/settlement.hpp"
#include "harness/scratch_course.hpp"
#include "harness/simulated.hpp"
#include "sandbox/open.hpp"

namespace warpschool::classroom {

inline constexpr const char* kWork =
    "void vector_add(const float*, const float*, float*, int) {}\n";
inline constexpr const char* kOtherWork =
    "void vector_add(const float*, const float*, float*, int) {;}\n";

/// The tools, in the best sandbox that this machine has.
inline const toolchain::Toolchain& confined_tools() {
    static support::SandboxRunner runner(harness::tools().runner(), [] {
        try {
            return sandbox::open(harness::tools(), {}, {});
        } catch (const support::Fault&) {
            return sandbox::open(harness::tools(), {.kind = "none"}, {});
        }
    }());
    static const toolchain::Toolchain tools = harness::tools().with_runner(runner);
    return tools;
}

/// Takes hand-ins in, and judges none.
class HandinsTest : public testing::Test {
protected:
    HandinsTest() {
        scratch_.borrow("vector-add");
        scratch_.borrow("grid-stride");
        grading_.settings =
            course::default_settings(course::Course::load(scratch_.root()), {"vector-add"});
    }

    void write(const std::string& path, const std::string& bytes) const {
        support::write_file(folder_ / path, bytes);
    }

    Download download(const std::filesystem::path& place) const {
        const std::filesystem::path unpacked = grading_.out / std::to_string(serial_++);
        std::filesystem::create_directories(unpacked);
        return read_download(place, unpacked, grading_.out, grading_.opening());
    }

    std::map<std::string, StudentGrade> take_all(const std::filesystem::path& place = {}) const {
        const Store store(grading_.out);
        const Intake intake(grading_, store, grading_.out);
        std::map<std::string, StudentGrade> students;
        const course::Settings& settings = grading_.settings;
        Terms terms = terms_;
        if (settings.due) terms.dues.insert(rule_.due.value_or(*settings.due));
        for (const Handin& handin : download(place.empty() ? folder_ : place).handins) {
            Work work = intake.take(handin, terms);
            for (Version& version : work.versions) score_by_text(version);
            students[handin.id] =
                settle(work, {{handin.id, handin.name}, rule_, settings, std::time(nullptr)});
        }
        return students;
    }

    /// In place of judging: kWork earns 10, and any other file 4.
    static void score_by_text(Version& version) {
        for (AnswerGrade& answer : version.answers) {
            answer.score.reset();
            if (answer.status == GradeStatus::Missing) answer.score = 0;
            if (!answer.copy.empty())
                answer.score = support::read_file(answer.copy) == kWork ? 10 : 4;
        }
    }

    static std::string answer_of(const StudentGrade& student) {
        const AnswerGrade& answer = student.answers.at(0);
        return answer.copy.empty() ? std::string(name_of(answer.status)) + ": " + answer.reason
                                   : support::read_file(answer.copy);
    }

    harness::ScratchCourse scratch_;
    std::filesystem::path folder_ = scratch_.root() / "handins";
    Grading grading_{confined_tools(), harness::tools().runner(), {}, {}, scratch_.root() / "out"};
    Terms terms_;
    course::StudentRule rule_;
    mutable int serial_ = 0;
};

}  // namespace warpschool::classroom
