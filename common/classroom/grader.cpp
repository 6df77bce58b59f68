#include "classroom/grader.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <ctime>

#include "classroom/class_run.hpp"
#include "classroom/reports/class_page.hpp"
#include "classroom/reports/feedback.hpp"
#include "classroom/reports/listings.hpp"
#include "classroom/reports/outputs.hpp"
#include "classroom/reports/returns.hpp"
#include "classroom/reports/similarity.hpp"
#include "classroom/term/settlement.hpp"
#include "support/text.hpp"
#include "toolchain/parts.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

std::vector<std::string> private_folders(const Grading& grading) {
    const toolchain::Installation& tool = grading.tools.installation();
    std::vector<std::string> folders;
    for (const fs::path& folder :
         {tool.helpers(), tool.headers(), tool.root, grading.course_root(), grading.out,
          grading.tools.cache().folder(), grading.tools.toolkit().home,
          fs::path(support::environment_variable(toolchain::kCheckoutVariable))}) {
        if (folder.empty()) continue;
        for (const fs::path& form :
             {fs::absolute(folder), fs::weakly_canonical(fs::absolute(folder))}) {
            if (form != form.root_path()) folders.push_back(form / "");
        }
    }
    std::ranges::sort(folders, std::greater(), &std::string::size);
    return folders;
}

fs::path new_folder(fs::path folder) {
    fs::create_directory(folder);
    return folder;
}

/// Settles each student's score, and writes every report of a class that has been judged.
class ClassReporter {
public:
    ClassReporter(const Grading& grading, const ClassRequest& request, ClassRun& graded,
                  const Store& store, const Workspace& workspace)
        : grading_(grading),
          request_(request),
          class_(graded),
          store_(store),
          drafts_(new_folder(workspace.path() / "reports")),
          overwritten_(graded.students_named(request.overwrite, "--overwrite")) {}

    ClassSummary report() {
        if (grading_.on_progress) grading_.on_progress("writing reports");
        const std::vector<Student>& students = class_.list().students;
        for (std::size_t place = 0; place < students.size(); ++place) report_student(place);
        overview_.strays = class_.strays();
        overview_.notes = class_.notes();
        compare_answers(run_, store_, course_features(), drafts_, overview_);
        listings_.finish(overview_);
        const std::vector<std::string> zips = returns_.finish();
        if (const auto& gradebook = class_.gradebook()) {
            support::write_file(drafts_ / class_.filled_sheet_name(), gradebook->bytes());
            Records(store_).put(gradebook->marks());
        } else if (!Records(store_).marks().cells.empty()) {
            overview_.notes.emplace_back(
                "The filled sheet is from an earlier run. Give --gradebook to renew it.");
        }
        support::write_file(drafts_ / "index.html", class_page(run_, overview_));
        for (std::string& note : publish_reports(drafts_, store_))
            overview_.notes.push_back(std::move(note));
        return {class_summary(run_, overview_) + next_steps() + files_written(zips), exit_status()};
    }

private:
    /// The course's own files need no sandbox, which a machine that only merges shards may lack.
    CourseFeatures course_features() const {
        return [this](const course::Exercise& exercise, const fs::path& file) {
            return features_when_compiled(grading_.tools.with_runner(grading_.runner), exercise,
                                          file, {.profile = grading_.options.profile});
        };
    }

    StudentGrade settled(const Student& student, const course::StudentRule& rule,
                         const Work& work) const {
        const Standing standing{student, rule, grading_.settings, now_, class_.files_were_copied()};
        return student.handin.empty() ? settle_absence(standing) : settle(work, standing);
    }

    void report_student(std::size_t place) {
        grading_.runner.check_cancelled();
        const Student& student = class_.list().students[place];
        const Work work = student.handin.empty() ? Work() : class_.scored_work(student.handin);
        const bool is_first_author =
            place == 0 || class_.list().students[place - 1].handin != student.handin;
        StudentGrade grade = settled(student, class_.rules().of(place), work);
        if (class_.gradebook()) enter(student, overwritten_.contains(place), grade);

        support::write_file(drafts_ / feedback_path(grade.id), feedback_page(run_, grade));
        listings_.add(grade);
        overview_.add(grade, is_first_author);
        if (class_.list().knows_class && student.row_id.empty())
            overview_.unmatched.push_back(place);
        if (!student.participant.empty() && (!student.handin.empty() || !grade.comment.empty()))
            returns_.add_for_moodle(grade, student.participant);
        if (work.handin.upload.empty() || !is_first_author) return;
        // A whole group reads one file, so it must say nothing of any one member.
        const Student group{.id = student.group, .name = student.group, .handin = student.handin};
        returns_.add_for_canvas(
            student.shares ? settled(group, class_.rules().of_group(place), work) : grade,
            work.handin.upload);
    }

    void enter(const Student& student, bool overwrite, StudentGrade& grade) {
        Gradebook& gradebook = *class_.gradebook();
        for (const std::size_t place : student.rows) {
            const RosterRow& row = gradebook.sheet().roster.students[place];
            grade.kept_mark = gradebook.enter(row, grade, overwrite);
            if (grade.score() && grade.kept_mark.empty())
                gradebook.comment(row, feedback_line(grade));
        }
    }

    std::string next_steps() const {
        std::string text = "\n";
        if (!overview_.undecided.empty())
            text +=
                "To give a score yourself, set `score` under [students.\"ID\"] in the assignment's "
                "file.\n";
        if (overview_.count(GradeStatus::Ambiguous) > 0)
            text +=
                "Settle an ambiguous hand-in with `choose` there, or by adding --choose "
                "'ID=PATH'.\n";
        if (overview_.count(GradeStatus::GraderError) > 0)
            text += "The same command tries the grader's errors again, and nothing else.\n";
        if (!overview_.kept_marks.empty())
            text +=
                "Where a mark was kept, the feedback shows our score and says that your mark "
                "counts.\n"
                "To replace one, add --overwrite ID, or --overwrite all.\n";
        if (request_.judge_elsewhere) return text;
        const Marking& marking = class_.marking();
        return text + fmt::format("Judged {} of {}{}.\n", marking.judged(),
                                  support::count_of(marking.distinct(), "distinct answer"),
                                  marking.judged() == marking.distinct()
                                      ? ""
                                      : "; the rest had stored verdicts");
    }

    std::string files_written(const std::vector<std::string>& zips) const {
        const auto path_of = [this](const fs::path& name) {
            return (grading_.out / name).string();
        };
        std::string text = fmt::format(
            "Grades: {}\nClass page: {}{}\n", path_of("grades.csv"), path_of("index.html"),
            overview_.pairs.empty()
                ? ""
                : ", with " + support::count_of(overview_.pairs.size(), "pair") +
                      " of similar answers");
        if (const auto& gradebook = class_.gradebook())
            text += fmt::format("To upload: {}, with {}\n", path_of(class_.filled_sheet_name()),
                                gradebook->describe());
        for (const std::string& zip : zips) text += "Feedback to return: " + path_of(zip) + "\n";
        return text;
    }

    support::ExitStatus exit_status() const {
        if (overview_.count(GradeStatus::GraderError) > 0) return support::ExitStatus::Fault;
        return overview_.undecided.empty() ? support::ExitStatus::Passed
                                           : support::ExitStatus::Failed;
    }

    const Grading& grading_;
    const ClassRequest& request_;
    ClassRun& class_;
    const Store& store_;
    fs::path drafts_;
    std::set<std::size_t> overwritten_;
    std::int64_t now_ = std::time(nullptr);
    Run run_{grading_.settings, grading_.options, private_folders(grading_)};
    Listings listings_{run_, drafts_};
    Returns returns_{run_, drafts_};
    Overview overview_;
};

}  // namespace

std::uint64_t open_results(const fs::path& out, const course::Settings& settings,
                           std::optional<std::uint64_t> seed) {
    const Store store(out);
    const auto lock = support::FileLock::acquire(store.state() / "locks" / "opening");
    recover_records(store);
    const std::vector<std::string> earlier = Records(store).roll().exercises;
    if (!earlier.empty() && std::ranges::none_of(earlier, [&](const std::string& id) {
            return settings.find(id) != nullptr;
        })) {
        throw support::UsageError(fmt::format(
            "{} holds the grades of another assignment ({}). Name a new folder for --out.",
            out.string(), support::join(earlier, ", ")));
    }
    return store.settle_seed(seed);
}

ClassSummary grade_class(const Grading& grading, const ClassRequest& request) {
    const Store store(grading.out);
    const Workspace workspace(store, "class");
    ClassRun run(grading, request, store, workspace);
    if (request.judge_elsewhere) {
        request.judge_elsewhere();
    } else {
        run.marking().judge();
    }
    run.record();
    return ClassReporter(grading, request, run, store, workspace).report();
}

std::size_t grade_shard(const Grading& grading, const ClassRequest& request, Shard shard) {
    const Store store(grading.out);
    const Workspace workspace(store, fmt::format("shard-{}-of-{}", shard.index, shard.count));
    ClassRun run(grading, request, store, workspace);
    run.marking().judge(shard);
    return run.marking().errors();
}

}  // namespace warpschool::classroom
