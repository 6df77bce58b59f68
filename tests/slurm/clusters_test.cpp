// A site with several clusters, played by mocks of Slurm's commands.

#include <gmock/gmock.h>

#include <cstdlib>

#include "classroom/slurm.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/local_runner.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;

// Every job goes to west. It runs once squeue has shown it there.
constexpr const char* kSbatch = R"sh(cat >"$site/job"; echo '41;west')sh";
constexpr const char* kSqueue = R"sh(
[ "$clusters" != all ] || clusters=east,west
for cluster in $(echo "$clusters" | tr , ' '); do
    echo "CLUSTER: $cluster"
    if [ "$cluster" = west ] && [ -f "$site/job" ]; then
        echo 41_0
        SLURM_ARRAY_TASK_ID=0 sh "$site/job"
        rm "$site/job"
    fi
    echo
done)sh";

class Clusters : public testing::Test {
protected:
    Clusters() {
        mock("sbatch", kSbatch);
        mock("squeue", kSqueue);
        mock("scancel", "");
        setenv("PATH", (site_.string() + ":" + path_).c_str(), 1);
        unsetenv("SLURM_CLUSTERS");
        unsetenv("SBATCH_CLUSTERS");
    }

    ~Clusters() override { setenv("PATH", path_.c_str(), 1); }

    /// Each logs its name, and the clusters that its option --clusters=LIST names.
    void mock(const std::string& name, const std::string& script) const {
        support::write_file(site_ / name, R"sh(#!/bin/sh
site=${0%/*} clusters=
for word; do case $word in --clusters=*) clusters=${word#*=} ;; esac; done
echo "${0##*/} $clusters" >>"$site/log"
)sh" + script + "\n");
        fs::permissions(site_ / name, fs::perms::owner_all);
    }

    std::string run(const std::vector<std::string>& options) {
        support::write_file(site_ / "log", "");
        job_.sbatch_options = options;
        return run_on_slurm(runner_, job_);
    }

    std::vector<std::string> calls_of(const std::string& name) const {
        std::vector<std::string> clusters;
        for (const std::string& line : support::split_lines(support::read_file(site_ / "log"))) {
            if (line.starts_with(name)) clusters.push_back(line.substr(name.size() + 1));
        }
        return clusters;
    }

    support::TemporaryFolder folder_;
    fs::path site_ = folder_.path();
    std::string path_ = support::environment_variable("PATH");
    support::LocalRunner runner_;
    SlurmJob job_{.command = {"true"}, .folder = site_ / "out"};
};

TEST_F(Clusters, AreAskedHoweverTheyAreNamed) {
    const std::vector<std::pair<std::vector<std::string>, const char*>> cases{
        {{"--clusters=west"}, "west"},
        {{"--cluster=west", "--cluster-constraint=big"}, "west"},
        {{"-Mwest"}, "west"},
        {{"-M", "west"}, "west"},
        {{"-M west"}, "west"},
        {{"-Meast", "--clusters", "west"}, "west"},
        {{"--clusters=east,west"}, "east,west"},
        {{"--clusters=all"}, "all"},
        {{}, ""}};
    for (const auto& [options, first_asked] : cases) {
        SCOPED_TRACE(support::join(options, " "));
        EXPECT_EQ(run(options), "");
        EXPECT_THAT(calls_of("squeue"), ElementsAre(first_asked, "west", "west"));
        EXPECT_EQ(calls_of("sbatch").size(), 1U);
    }
    setenv("SBATCH_CLUSTERS", "west", 1);
    EXPECT_EQ(run({}), "");
    EXPECT_THAT(calls_of("squeue"), testing::Each("west"));
}

TEST_F(Clusters, AnInterruptCancelsTheJobWhereItIs) {
    job_.on_progress = [](const std::string&) { throw support::Cancelled(); };
    EXPECT_THROW(run({"--clusters=east,west"}), support::Cancelled);
    EXPECT_THAT(calls_of("scancel"), ElementsAre("west"));

    // An earlier run's job may be on any of them.
    support::write_file(site_ / "job", "");
    EXPECT_THROW(run({"--clusters=all"}), support::Cancelled);
    EXPECT_THAT(calls_of("scancel"), ElementsAre("east", "west"));
}

}  // namespace
}  // namespace warpschool::classroom
