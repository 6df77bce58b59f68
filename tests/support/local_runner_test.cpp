#include "support/local_runner.hpp"

#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <csignal>
#include <thread>

#include "harness/errors.hpp"
#include "harness/waiting.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/process_group.hpp"
#include "support/process_tree.hpp"

namespace warpschool::support {
namespace {

using testing::HasSubstr;

Outcome run_script(const std::string& script, Command command = {}) {
    command.arguments = {"sh", "-c", script};
    return LocalRunner().run(command);
}

TEST(LocalRunner, KeepsStreamsAndStatusApart) {
    const Outcome outcome = run_script("echo out; echo err >&2; exit 7");
    EXPECT_EQ(outcome.out, "out\n");
    EXPECT_EQ(outcome.err, "err\n");
    EXPECT_EQ(outcome.describe(), "exited with status 7");
    EXPECT_FALSE(outcome.succeeded());
}

TEST(LocalRunner, MergesOrDiscardsStreams) {
    EXPECT_EQ(run_script("echo 1; echo 2 >&2; echo 3", {.arguments = {}, .merge_output = true}).out,
              "1\n2\n3\n");
    EXPECT_EQ(run_script("echo 1", {.arguments = {}, .out = Output::Discard}).out, "");
}

TEST(ProcessTree, FollowsTheOrphansOfAGroup) {
    const Pipe output = make_pipe();
    const ProcessGroup group(
        {.arguments = {"sh", "-c", "echo $(sleep 120 >&2 & echo $!); sleep 120"}},
        {STDIN_FILENO, output.write.get(), STDERR_FILENO});
    std::array<char, 32> orphan{};
    ASSERT_GT(read(output.read.get(), orphan.data(), orphan.size() - 1), 0);
    const auto has_orphan = testing::Contains(std::stoi(orphan.data()));
    constexpr auto kRoot = ProcessTree::Root::Counted;
    EXPECT_THAT(ProcessTree(group.process(), kRoot).look().processes, testing::Not(has_orphan));
    EXPECT_THAT(ProcessTree(group.process(), kRoot, group.id()).look().processes, has_orphan);
}

TEST(LocalRunner, NamesTheSignal) {
    EXPECT_THAT(run_script("kill -SEGV $$").describe(), HasSubstr("SIGSEGV"));
}

TEST(LocalRunner, SetsDirectoryAndEnvironment) {
    const TemporaryFolder folder;
    setenv("TO_REMOVE", "present", 1);
    const Command command{.arguments = {},
                          .directory = folder.path(),
                          .environment = {{"TO_ADD", "a b"}, {"TO_REMOVE", std::nullopt}}};
    EXPECT_EQ(run_script("echo $(pwd -P) $TO_ADD ${TO_REMOVE-gone}", command).out,
              folder.path().string() + " a b gone\n");
}

TEST(LocalRunner, FeedsMoreThanAPipeHolds) {
    const Command command{.arguments = {}, .input = std::string(900'000, 'x')};
    EXPECT_EQ(run_script("cat", command).out, command.input);
    EXPECT_TRUE(run_script("true", command).succeeded());
}

TEST(LocalRunner, CapsEndlessOutputAndTimesOut) {
    const Outcome outcome =
        run_script("yes", {.arguments = {}, .timeout = std::chrono::seconds(2), .output_limit = 4});
    EXPECT_EQ(outcome.ending, Ending::TimedOut);
    EXPECT_EQ(outcome.out, "y\ny\n");
    EXPECT_TRUE(outcome.truncated);
}

TEST(LocalRunner, NamesAProgramThatCannotStart) {
    EXPECT_THAT(
        harness::message_of<Fault>([] { LocalRunner().run({.arguments = {"/no/such/program"}}); }),
        HasSubstr("/no/such/program"));
}

TEST(LocalRunner, EndsWhatACommandLeavesBehind) {
    const pid_t orphan = std::stoi(run_script("sleep 1000 & echo $!").out);
    EXPECT_TRUE(harness::eventually([&] { return !harness::is_running(orphan); }));
}

/// A command with a child of its own, both of which would run for a long time.
class LongCommand : public testing::Test {
protected:
    pid_t wait_for_grandchild() const {
        EXPECT_TRUE(harness::eventually([&] { return exists(folder_.path() / "pid"); }));
        return std::stoi(read_file(folder_.path() / "pid"));
    }

    TemporaryFolder folder_;
    Command command_{.arguments = {"sh", "-c", "sleep 1000 & echo $! >new; mv new pid; wait"},
                     .directory = folder_.path()};
};

TEST_F(LongCommand, IsEndedByCancelling) {
    LocalRunner runner;
    std::thread worker([&] { EXPECT_THROW(runner.run(command_), Cancelled); });
    const pid_t grandchild = wait_for_grandchild();
    runner.cancel();
    worker.join();
    EXPECT_TRUE(harness::eventually([&] { return !harness::is_running(grandchild); }));
    EXPECT_THROW(runner.run({.arguments = {"true"}}), Cancelled);
}

TEST_F(LongCommand, IsEndedWhenItsOwnerIsKilled) {
    const pid_t owner = fork();
    ASSERT_GE(owner, 0);
    if (owner == 0) _exit(LocalRunner().run(command_).code);
    const pid_t grandchild = wait_for_grandchild();
    EXPECT_TRUE(harness::is_running(grandchild));
    kill(owner, SIGKILL);
    waitpid(owner, nullptr, 0);
    EXPECT_TRUE(harness::eventually([&] { return !harness::is_running(grandchild); }));
}

/// Stands a descriptor in for our own standard input.
class InheritedInput : public testing::Test {
protected:
    void TearDown() override { dup2(saved_.get(), STDIN_FILENO); }

    static void expect_line_by_line(const Descriptor& input) {
        dup2(input.get(), STDIN_FILENO);
        const Command command{.arguments = {}, .inherit_input = true};
        EXPECT_EQ(run_script("true", command).out, "");
        EXPECT_EQ(run_script("read line; echo $line", command).out, "one\n");
        EXPECT_EQ(run_script("cat", command).out, text().substr(4));
    }

    static std::string text() { return "one\n" + std::string(20'000, 'x'); }

    Descriptor saved_{dup(STDIN_FILENO)};
};

TEST_F(InheritedInput, TakesFromAPipeOnlyWhatIsRead) {
    Pipe pipe = make_pipe();
    write_all(pipe.write.get(), text());
    pipe.write.close();
    expect_line_by_line(pipe.read);
}

TEST_F(InheritedInput, TakesFromAFileOnlyWhatIsRead) {
    const TemporaryFolder folder;
    write_file(folder.path() / "input", text());
    expect_line_by_line(Descriptor(open((folder.path() / "input").c_str(), O_RDONLY)));
}

}  // namespace
}  // namespace warpschool::support
