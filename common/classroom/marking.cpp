#include "classroom/marking.hpp"

#include <fmt/core.h>

#include <atomic>
#include <chrono>
#include <exception>
#include <thread>

#include "classroom/results/verdict.hpp"
#include "judge/credit.hpp"
#include "judge/trial.hpp"
#include "report/style.hpp"
#include "support/files.hpp"

namespace warpschool::classroom {
namespace {

std::string time_left(std::chrono::steady_clock::time_point start, std::size_t done,
                      std::size_t count) {
    const std::chrono::duration<double> spent = std::chrono::steady_clock::now() - start;
    const double minutes =
        spent.count() / 60 * static_cast<double>(count - done) / static_cast<double>(done);
    return spent.count() < 10 || minutes < 1 ? "" : fmt::format(", about {:.0f} min left", minutes);
}

std::string cause_of_error(const Verdict& verdict) {
    for (const report::CheckResult& check : verdict.checks) {
        if (check.status == report::Status::Error)
            return report::harmless(check.message.substr(0, check.message.find('\n')));
    }
    return "";
}

}  // namespace

void share_out(const Grading& grading, const std::string& step, std::size_t count,
               const std::function<void(std::size_t)>& work) {
    const auto start = std::chrono::steady_clock::now();
    std::atomic<std::size_t> next = 0;
    std::mutex mutex;
    std::size_t done = 0;
    std::exception_ptr failure;
    const auto tell = [&] {
        if (!grading.on_progress) return;
        grading.on_progress(
            fmt::format("{}: {} of {}{}", step, done, count,
                        done < 2 * grading.jobs ? "" : time_left(start, done, count)));
    };
    const auto serve = [&] {
        try {
            for (std::size_t index = next++; index < count; index = next++) {
                grading.runner.check_cancelled();
                work(index);
                const std::lock_guard lock(mutex);
                ++done;
                tell();
            }
        } catch (...) {
            next = count;
            const std::lock_guard lock(mutex);
            if (!failure) failure = std::current_exception();
        }
    };
    if (count > 0) tell();
    {
        std::vector<std::jthread> helpers;
        while (helpers.size() + 1 < std::min<std::size_t>(grading.jobs, count))
            helpers.emplace_back(serve);
        serve();
    }
    if (failure) std::rethrow_exception(failure);
}

Features features_when_compiled(const toolchain::Toolchain& tools, const course::Exercise& exercise,
                                const std::filesystem::path& answer,
                                const judge::Options& options) {
    const judge::Trial trial(tools, exercise, answer, options);
    const toolchain::Built built =
        tools.build(trial.answer_build(options.device == judge::Device::Gpu));
    return built.succeeded ? compiled_features(support::read_file(built.file), answer) : Features();
}

void Marking::add(const Work& work) {
    const std::lock_guard lock(mutex_);
    for (const Version& version : work.versions) {
        for (const AnswerGrade& answer : version.answers) {
            if (!answer.key.empty()) answers_.insert({answer.key, {answer.exercise, answer.copy}});
        }
    }
}

Verdict Marking::verdict_on(const Kept& answer) const {
    try {
        judge::Options options = grading_.options;
        options.seeks_erased_faults = false;  // A second compile could change no score.
        if (options.device == judge::Device::Auto) options.device = judge::Device::Simulator;
        const course::Exercise& exercise = grading_.settings.find(answer.exercise)->exercise;
        Verdict verdict = verdict_of(judge::check(grading_.tools, exercise, answer.copy, options));
        if (verdict.compiles())
            verdict.compiled =
                features_when_compiled(grading_.tools, exercise, answer.copy, options);
        return verdict;
    } catch (const std::exception& error) {
        return error_verdict(error.what());
    }
}

void Marking::judge(Shard shard) {
    std::vector<const std::pair<const std::string, Kept>*> waiting;
    std::map<std::string, std::string> broken_checks;
    std::size_t place = 0;
    for (const auto& answer : answers_) {
        if (place++ % shard.count != shard.index) continue;
        const std::optional<Verdict> stored = store_.verdict(answer.first);
        if (stored && stored->status != report::Status::Error) continue;
        waiting.push_back(&answer);
        broken_checks[answer.second.exercise];
    }
    // Built ahead, so that checks which do not compile are tried once and not for each student.
    share_out(grading_, "building checks", broken_checks.size(), [&](std::size_t index) {
        auto& [exercise, error] =
            *std::next(broken_checks.begin(), static_cast<std::ptrdiff_t>(index));
        try {
            judge::prepare(grading_.tools, grading_.settings.find(exercise)->exercise);
        } catch (const support::Fault& fault) {
            error = fault.what();
        }
    });
    std::atomic<std::size_t> errors = 0;
    share_out(grading_, "judging answers", waiting.size(), [&](std::size_t index) {
        const auto& [key, answer] = *waiting[index];
        const std::string& broken = broken_checks.at(answer.exercise);
        Verdict verdict = broken.empty() ? verdict_on(answer) : error_verdict(broken);
        // A machine that was short of memory for a moment may have enough now.
        if (broken.empty() && verdict.status == report::Status::Error) verdict = verdict_on(answer);
        grading_.runner.check_cancelled();  // What an interrupt cut short is no verdict.
        if (verdict.status == report::Status::Error) ++errors;
        store_.put(key, verdict);
    });
    judged_ = waiting.size();
    errors_ = errors;
}

void Marking::score(Work& work) const {
    for (Version& version : work.versions) {
        for (AnswerGrade& answer : version.answers) score(answer);
    }
}

void Marking::score(AnswerGrade& answer) const {
    const course::SetExercise& set = *grading_.settings.find(answer.exercise);
    answer.max_score = set.exercise.points;
    answer.score = answer.status == GradeStatus::Missing ? std::optional(0.0) : std::nullopt;
    if (answer.key.empty()) return;
    std::optional<Verdict> stored = store_.verdict(answer.key);
    answer.verdict = stored ? std::move(*stored) : error_verdict("It has not been judged yet.");
    if (answer.verdict.status == report::Status::Error) {
        answer.status = GradeStatus::GraderError;
        answer.reason = "The grader failed, which says nothing of the answer: " +
                        cause_of_error(answer.verdict);
    } else if (answer.status == GradeStatus::Held) {
        return;
    } else if (!answer.verdict.compiles() && !answer.doubt.empty()) {
        answer.status = GradeStatus::Held;
        answer.reason = fmt::format("{} does not compile, which may be because {}.",
                                    answer.candidates.at(0), answer.doubt);
    } else if (answer.is_untouched) {
        answer.score = 0;
        answer.reason =
            answer.candidates.at(0) + " is the starter, unchanged, which earns nothing.";
    } else if (const double points = judge::points_for(set, answer.verdict.failed);
               answer.lies_with_lesson && answer.verdict.failed && points > 0) {
        answer.status = GradeStatus::Held;
        answer.reason =
            answer.candidates.at(0) +
            " may be the starter as it was handed out, if the course's has changed since.";
    } else {
        answer.score = points;
    }
}

}  // namespace warpschool::classroom
