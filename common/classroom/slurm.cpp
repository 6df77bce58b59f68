#include "classroom/slurm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <thread>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/process_group.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

std::string quoted_for_sh(const std::string& word) {
    return "'" + support::replace_all(word, "'", "'\\''") + "'";
}

/// With an option and its value that came as one word, such as "-M east", made two.
std::vector<std::string> with_clusters_apart(const std::vector<std::string>& options) {
    std::vector<std::string> words;
    for (const std::string& option : options) {
        const std::string name = option.substr(0, option.find(' '));
        if (name != option && (name == "-M" || name == "--clusters" || name == "--cluster")) {
            words.insert(words.end(),
                         {name, std::string(support::trim(option.substr(name.size())))});
        } else {
            words.push_back(option);
        }
    }
    return words;
}

/// The clusters among which sbatch will choose; none for the local one.
std::vector<std::string> clusters_named_by(const std::vector<std::string>& options) {
    std::string list = support::environment_variable("SLURM_CLUSTERS");
    if (list.empty()) list = support::environment_variable("SBATCH_CLUSTERS");
    for (auto option = options.begin(); option != options.end(); ++option) {
        const std::string name = option->substr(0, option->find('='));
        if (*option == "-M" || *option == "--clusters" || *option == "--cluster") {
            if (option + 1 != options.end()) list = *++option;
        } else if (name == "--clusters" || name == "--cluster") {
            list = option->substr(name.size() + 1);
        } else if (option->starts_with("-M")) {
            list = option->substr(2);
        }
    }
    std::vector<std::string> clusters = support::split(list, ',');
    std::erase(clusters, "");
    return clusters;
}

class JobArray {
public:
    JobArray(support::Runner& runner, const SlurmJob& job) : runner_(runner), job_(job) {}

    std::string run() {
        constexpr int kMostSubmissions = 3;
        await_empty_queue();
        candidates_ = clusters_;
        fs::remove_all(folder_ / "finished");
        fs::create_directories(folder_ / "finished");
        for (int round = 0; round < kMostSubmissions && !unfinished().empty(); ++round) {
            submit(round);
            await_empty_queue();
        }
        return describe_failures();
    }

    /// scancel reaches one cluster at a time.
    void cancel() const {
        if (clusters_.empty()) cancel_on("");
        for (const std::string& cluster : clusters_) cancel_on(cluster);
    }

private:
    /// Not through a runner: every one refuses work after an interrupt.
    void cancel_on(const std::string& cluster) const {
        support::ProcessGroup scancel(about_our_tasks("scancel", cluster),
                                      {STDIN_FILENO, STDERR_FILENO, STDERR_FILENO});
        const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds(30);
        while (!scancel.poll_status() && std::chrono::steady_clock::now() < deadline) {
            std::this_thread::sleep_for(std::chrono::milliseconds(20));
        }
    }

    support::Command about_our_tasks(const char* program, const std::string& clusters) const {
        support::Command command{
            .arguments = {program, "--name=" + name_, "--user=" + std::to_string(getuid())},
            .timeout = std::chrono::minutes(2)};
        if (!clusters.empty()) command.arguments.push_back("--clusters=" + clusters);
        return command;
    }

    std::vector<std::string> unfinished() const {
        std::vector<std::string> shards;
        for (unsigned shard = 0; shard < job_.shards; ++shard) {
            const std::string name = std::to_string(shard);
            if (!fs::exists(folder_ / "finished" / name)) shards.push_back(name);
        }
        return shards;
    }

    // The count is written out, as Slurm's own changes when only some tasks are submitted.
    std::string script() const {
        std::string command;
        for (const std::string& word : job_.command) command += quoted_for_sh(word) + " ";
        return fmt::format(
            "#!/bin/sh\nset -e\ncd {}\n{}--shard \"$SLURM_ARRAY_TASK_ID/{}\"{}\n"
            ": >{}/\"$SLURM_ARRAY_TASK_ID\"\n",
            quoted_for_sh(fs::current_path()), command, job_.shards,
            job_.sets_jobs ? "" : " --jobs \"${SLURM_CPUS_ON_NODE:-1}\"",
            quoted_for_sh(folder_ / "finished"));
    }

    std::vector<std::string> sbatch_arguments(const std::string& tasks) const {
        std::vector<std::string> arguments{"sbatch", "--export=ALL"};
        if (job_.needs_gpu &&
            std::none_of(options_.begin(), options_.end(), [](const std::string& one) {
                return one.starts_with("--gres") || one.starts_with("--gpus") ||
                       one.starts_with("-G");
            })) {
            arguments.emplace_back("--gres=gpu:1");
        }
        arguments.insert(arguments.end(), options_.begin(), options_.end());
        arguments.insert(arguments.end(), {"--parsable", "--job-name=" + name_, "--array=" + tasks,
                                           "--chdir=" + folder_.string(), "--output=%A_%a.log"});
        return arguments;
    }

    void submit(int round) {
        const std::vector<std::string> shards = unfinished();
        const std::string tasks = shards.size() == job_.shards
                                      ? fmt::format("0-{}", job_.shards - 1)
                                      : support::join(shards, ",");
        clusters_ = candidates_;
        const support::Outcome outcome = runner_.run({.arguments = sbatch_arguments(tasks),
                                                      .input = script(),
                                                      .timeout = std::chrono::minutes(10)});
        if (!outcome.succeeded()) {
            throw support::UsageError(fmt::format("Slurm did not take the job: sbatch {}.\n{}",
                                                  outcome.describe(), support::trim(outcome.err)));
        }
        // The last line is "ID" or "ID;CLUSTER". A site's wrapper may print more before it.
        const std::string_view printed = support::trim(outcome.out);
        const std::vector<std::string> fields =
            support::split(printed.substr(printed.rfind('\n') + 1), ';');
        id_ = fields.front();
        if (fields.size() > 1) clusters_ = {fields[1]};
        if (job_.on_submit)
            job_.on_submit(fmt::format(
                "Slurm job {}{}: submitted {}{}", id_, fields.size() > 1 ? " on " + fields[1] : "",
                support::count_of(shards.size(), "shard"), round == 0 ? "" : " again"));
    }

    /// Above each cluster's tasks squeue prints its name, which is how we learn what "all" means.
    std::size_t count_tasks(const std::string& listing) {
        constexpr std::string_view kHeading = "CLUSTER:";
        std::vector<std::string> listed;
        std::size_t tasks = 0;
        for (const std::string& line : support::split_lines(listing)) {
            if (line.starts_with(kHeading)) {
                listed.emplace_back(support::trim(std::string_view(line).substr(kHeading.size())));
            } else if (!support::trim(line).empty()) {
                ++tasks;
            }
        }
        if (clusters_ == std::vector<std::string>{"all"} && !listed.empty()) clusters_ = listed;
        return tasks;
    }

    /// How many of our tasks are waiting or running. A controller may be away for a while.
    std::size_t queued_tasks() {
        constexpr int kMostTries = 5;
        support::Command command = about_our_tasks("squeue", support::join(clusters_, ","));
        command.arguments.insert(command.arguments.end(),
                                 {"--noheader", "--array", "--all", "--format=%i"});
        for (const char* filter :
             {"SQUEUE_STATES", "SQUEUE_PARTITION", "SQUEUE_ACCOUNT", "SQUEUE_QOS"}) {
            command.environment[filter] = std::nullopt;
        }
        for (int tries = 1;; ++tries) {
            const support::Outcome outcome = runner_.run(command);
            if (outcome.succeeded()) return count_tasks(outcome.out);
            // Before anything is submitted there is nothing to lose by saying so at once.
            if (tries == kMostTries || id_.empty()) {
                throw support::Fault(fmt::format(
                    "Slurm does not answer. When it does, the same command takes up the work.\n{}",
                    support::trim(outcome.err)));
            }
            pause(std::chrono::seconds(30));
        }
    }

    void pause(std::chrono::milliseconds time) const {
        for (constexpr std::chrono::milliseconds kStep{100}; time.count() > 0; time -= kStep) {
            runner_.check_cancelled();
            std::this_thread::sleep_for(kStep);
        }
    }

    // Asks less and less often: a cluster's controller serves many.
    void await_empty_queue() {
        using namespace std::chrono_literals;
        std::size_t told = 0;
        for (auto interval = 500ms;; interval = std::min(interval * 9 / 8, 20'000ms)) {
            const std::size_t tasks = queued_tasks();
            if (tasks == 0) return;
            if (std::exchange(told, tasks) != tasks && job_.on_progress) {
                job_.on_progress(
                    fmt::format("Slurm: {} waiting or running", support::count_of(tasks, "shard")));
            }
            pause(interval);
        }
    }

    std::string describe_failures() const {
        const std::vector<std::string> shards = unfinished();
        if (shards.empty()) return {};
        const fs::path log = folder_ / fmt::format("{}_{}.log", id_, shards.front());
        std::string text = fmt::format("{} of {} shards did not finish without an error. ",
                                       shards.size(), job_.shards);
        if (!fs::exists(log))
            return text + "They left no log: do the nodes see " + folder_.string() + "?";
        constexpr std::size_t kShownBytes = 1000;
        const std::string written = support::read_file(log);
        return text + support::display_path(log) + " ends:\n" +
               written.substr(written.size() - std::min(written.size(), kShownBytes));
    }

    support::Runner& runner_;
    const SlurmJob& job_;
    fs::path folder_ = fs::weakly_canonical(fs::absolute(job_.folder));
    /// The same for every run on one folder, so that a run finds what an earlier one left.
    std::string name_ = "warpschool-" + support::hash_of(folder_.native()).substr(0, 12);
    std::vector<std::string> options_ = with_clusters_apart(job_.sbatch_options);
    std::vector<std::string> candidates_;  ///< The clusters that a submission may go to.
    std::vector<std::string> clusters_ = clusters_named_by(options_);  ///< Where our tasks may be.
    std::string id_;
};

}  // namespace

std::string run_on_slurm(support::Runner& runner, const SlurmJob& job) {
    for (const char* program : {"sbatch", "squeue", "scancel"}) {
        if (!support::find_program(program)) {
            throw support::UsageError(
                fmt::format("--slurm needs {}, which is not on the PATH.", program));
        }
    }
    JobArray array(runner, job);
    try {
        return array.run();
    } catch (const support::Cancelled&) {
        array.cancel();
        throw;
    }
}

}  // namespace warpschool::classroom
