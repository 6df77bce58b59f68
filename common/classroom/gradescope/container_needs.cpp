#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <cmath>
#include <future>

#include "classroom/gradescope/autograder.hpp"
#include "judge/judge.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process_tree.hpp"
#include "support/process_usage.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::uint64_t kMebibyte = 1U << 20U;
constexpr std::uint64_t kDefaultContainer = 768 * kMebibyte;
constexpr std::uint64_t kLargestContainer = 8 * kDefaultContainer;
constexpr double kDefaultCores = 0.5;
constexpr double kDefaultMinutes = 10;

/// With room for the programs' own code, and for an answer that is less frugal than ours.
std::uint64_t container_for(std::uint64_t peak) {
    std::uint64_t size = kDefaultContainer;
    while (size < peak + peak / 5 + 64 * kMebibyte && size < kLargestContainer) size *= 2;
    return size;
}

void require_fit_to_grade(const report::ExerciseResult& result, bool is_solution) {
    for (const report::CheckResult& check : result.checks) {
        if (check.status == report::Status::Error) throw support::Fault(check.message);
        if (check.status == report::Status::Failed && is_solution) {
            throw support::UsageError(fmt::format(
                "the solution of {0} fails the check {1}. `warpschool verify {0}` says more.",
                result.id, check.name));
        }
    }
}

}  // namespace

ContainerNeeds measure_needs(const toolchain::Toolchain& tools, const course::Exercise& exercise) {
    judge::prepare(tools, exercise);  // setup.sh does that, too.
    const bool is_solution = std::filesystem::exists(exercise.solution);
    const std::filesystem::path original = is_solution ? exercise.solution : exercise.starter;
    // Under a new name, the cache cannot spare the compile.
    const support::TemporaryFolder folder;
    std::filesystem::copy(original.parent_path(), folder.path());

    support::ProcessTree tree(getpid(), support::ProcessTree::Root::Counted);
    const double seconds_before = tree.look().processor_seconds;
    auto judged = std::async(std::launch::async, [&] {
        return judge::check(tools, exercise, folder.path() / original.filename(),
                            {.device = judge::Device::Simulator});
    });
    ContainerNeeds needs{.exercise = exercise.id};
    while (judged.wait_for(std::chrono::milliseconds(25)) != std::future_status::ready) {
        needs.memory_bytes =
            std::max(needs.memory_bytes, support::memory_of(tree.look().processes));
    }
    require_fit_to_grade(judged.get(), is_solution);
    needs.processor_seconds = tree.look().processor_seconds - seconds_before;
    return needs;
}

std::string advise_on_container(const std::vector<ContainerNeeds>& all_needs) {
    ContainerNeeds largest;
    double seconds = 0;
    for (const ContainerNeeds& needs : all_needs) {
        if (needs.memory_bytes >= largest.memory_bytes) largest = needs;
        seconds += needs.processor_seconds;
    }
    const std::uint64_t size = container_for(largest.memory_bytes);
    std::string advice = fmt::format("Judging {} takes {} MB here. ", largest.exercise,
                                     largest.memory_bytes / kMebibyte);
    advice += size == kDefaultContainer
                  ? "Gradescope's default container of 768 MB will do.\nIf your students may use "
                    "Thrust or CUB, choose 1.5 GB.\n"
                  : fmt::format(
                        "The default 768 MB is too tight:\nchoose a container with at least {:g} "
                        "GB in the assignment's settings.\n",
                        static_cast<double>(size) / (1024 * kMebibyte));
    // A student's answer may take longer than ours, and Gradescope's processors may be slower.
    constexpr double kTimeMargin = 3;
    if (const double minutes = std::ceil(kTimeMargin * seconds / kDefaultCores / 60);
        minutes > kDefaultMinutes) {
        advice += fmt::format(
            "With the default half core, a submission may take {} minutes. Choose more cores or "
            "a\nlonger timeout: Gradescope scores a timeout as zero.\n",
            minutes);
    }
    return advice;
}

}  // namespace warpschool::classroom
