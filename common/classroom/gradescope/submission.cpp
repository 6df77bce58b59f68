#include "classroom/gradescope/autograder.hpp"
#include "classroom/intake.hpp"
#include "classroom/marking.hpp"
#include "support/files.hpp"

namespace warpschool::classroom {

StudentGrade grade_submission(const Grading& grading, const std::filesystem::path& folder) {
    const Store store(grading.out);
    const support::TemporaryFolder scratch(store.state());
    Work work =
        Intake(grading, store, scratch.path())
            .take(
                {.id = "submission", .name = "", .entries = list_folder(folder, grading.encoding)});
    Marking marking(grading, store);
    marking.add(work);
    marking.judge();
    marking.score(work);
    // Gradescope has due times and extensions of its own.
    Version& version = work.versions.back();
    return {.id = work.handin.id,
            .name = work.handin.id,
            .repairs = std::move(version.repairs),
            .rejections = std::move(version.rejections),
            .answers = std::move(version.answers)};
}

}  // namespace warpschool::classroom
