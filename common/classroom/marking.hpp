/// @file
/// Judges each distinct answer once, and gives students their scores from the stored verdicts.
#pragma once

#include <functional>
#include <map>
#include <mutex>
#include <string>

#include "classroom/grader.hpp"
#include "classroom/results/store.hpp"
#include "classroom/results/work.hpp"

namespace warpschool::classroom {

/// The distinct answers of a class.
class Marking {
public:
    Marking(const Grading& grading, const Store& store) : grading_(grading), store_(store) {}

    /// Any thread may call it.
    void add(const Work& work);

    /// Judges and stores those of a shard that have no verdict yet, or an error for one.
    void judge(Shard shard = {});

    /// Fills in the verdicts, and what they earn.
    void score(Work& work) const;

    std::size_t distinct() const { return answers_.size(); }
    std::size_t judged() const { return judged_; }
    std::size_t errors() const { return errors_; }

private:
    /// An answer that is kept in the store.
    struct Kept {
        std::string exercise;
        std::string copy;
    };

    void score(AnswerGrade& answer) const;
    Verdict verdict_on(const Kept& answer) const;

    const Grading& grading_;
    const Store& store_;
    std::mutex mutex_;
    std::map<std::string, Kept> answers_;  ///< By key.
    std::size_t judged_ = 0;
    std::size_t errors_ = 0;
};

/// What the compiler makes of an answer, for comparing. After judging, the cache has its build.
Features features_when_compiled(const toolchain::Toolchain& tools, const course::Exercise& exercise,
                                const std::filesystem::path& answer, const judge::Options& options);

/// Does numbered pieces of work on `grading.jobs` threads, and tells of the progress as in
/// "judging: 3 of 20". After an exception no more are begun, and it is thrown again here.
void share_out(const Grading& grading, const std::string& step, std::size_t count,
               const std::function<void(std::size_t)>& work);

}  // namespace warpschool::classroom
