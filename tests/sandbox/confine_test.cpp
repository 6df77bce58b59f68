#include <fcntl.h>
#include <gmock/gmock.h>
#include <grp.h>
#include <sys/stat.h>
#include <sys/un.h>
#include <unistd.h>

#include <csignal>
#include <future>

#include "harness/errors.hpp"
#include "harness/simulated.hpp"
#include "harness/waiting.hpp"
#include "harness/wrapped_nvcc.hpp"
#include "sandbox/loopback_server.hpp"
#include "sandbox/open.hpp"
#include "support/files.hpp"
#include "support/local_runner.hpp"
#include "support/process_tree.hpp"

namespace warpschool::sandbox {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;

constexpr uid_t kNobody = 65534;
constexpr std::uint64_t kMegabyte = 1U << 20U;

struct Setting {
    const char* kind;
    bool as_nobody;
};

/// Runs the probe in each kind of sandbox, as ourselves and, if we are root, as another user.
class Confined : public testing::TestWithParam<Setting> {
protected:
    void SetUp() override {
        try {
            sandbox_ = open(harness::tools(), {.kind = GetParam().kind}, {});
        } catch (const support::Fault& fault) {
            // Only the kernel may be the obstacle: a sandbox of ours that is broken must fail.
            ASSERT_THAT(fault.what(), testing::ContainsRegex("bwrap|offers no Landlock"));
            GTEST_SKIP() << fault.what();
        }
        // Copied, because the build may lie where only its owner can go.
        fs::create_directory(shown_);
        fs::create_directory(folder_);
        fs::copy(WARPSCHOOL_PROBE, shown_ / "probe");
        fs::copy(sandbox_.confiner, shown_ / "confiner");
        sandbox_.confiner = shown_ / "confiner";
        support::write_file(shown_ / "file", "shown");
        support::write_file(secret_, "secret");
        if (GetParam().as_nobody) become_nobody();
    }

    void TearDown() override {
        if (is_nobody_) {
            ASSERT_EQ(setresuid(0, 0, 0) | setresgid(0, 0, 0), 0);
        }
    }

    void become_nobody() {
        if (getuid() != 0) GTEST_SKIP() << "Only root can become another user.";
        ASSERT_EQ(chown(scratch_.path().c_str(), kNobody, kNobody), 0);
        for (const auto& entry : fs::recursive_directory_iterator(scratch_.path())) {
            ASSERT_EQ(chown(entry.path().c_str(), kNobody, kNobody), 0);
        }
        is_nobody_ = true;
        ASSERT_EQ(setresgid(kNobody, kNobody, 0), 0);
        ASSERT_EQ(setresuid(kNobody, kNobody, 0), 0);
        if (access(sandbox_.bubblewrap.c_str(), X_OK) != 0 ||
            runner_.run({.arguments = {sandbox_.confiner}}).code != 3) {
            GTEST_SKIP() << "The packages lie where another user cannot use them.";
        }
    }

    support::Command probe(const std::string& action, const std::string& operand) const {
        return {.arguments = {shown_ / "probe", action, operand},
                .directory = folder_,
                .confinement = support::Confinement{.readable = {shown_}}};
    }
    support::Outcome run(const support::Command& command) {
        return support::SandboxRunner(runner_, sandbox_).run(command);
    }
    std::string ending_of(const std::string& action, const std::string& operand) {
        return run(probe(action, operand)).describe();
    }
    std::string ending_with_device(const std::string& action, const std::string& operand) {
        support::Command command = probe(action, operand);
        command.confinement = {.readable = {shown_}, .device = true};
        return run(command).describe();
    }
    bool works_unconfined(const std::string& action, const std::string& operand) {
        return runner_.run(probe(action, operand)).succeeded();
    }

    static constexpr const char* kAllowed = "exited with status 0";
    static constexpr const char* kRefused = "exited with status 1";

    support::LocalRunner runner_;
    support::Sandbox sandbox_;
    support::TemporaryFolder scratch_;
    fs::path shown_ = scratch_.path() / "shown, 课程";
    fs::path folder_ = scratch_.path() / "folder";
    fs::path secret_ = scratch_.path() / "secret";
    bool is_nobody_ = false;
};

TEST_P(Confined, ReadsOnlyWhatItIsShown) {
    EXPECT_EQ(ending_of("read", shown_ / "file"), kAllowed);
    EXPECT_EQ(ending_of("read", "/proc/self/maps"), kAllowed);
    fs::create_symlink(secret_, shown_ / "link");
    const fs::path our_command_line = "/proc/" + std::to_string(getpid()) + "/cmdline";
    for (const fs::path& hidden :
         {secret_, shown_ / "link", shown_ / "../secret", our_command_line}) {
        ASSERT_TRUE(works_unconfined("read", hidden)) << hidden;
        EXPECT_EQ(ending_of("read", hidden), kRefused) << hidden;
    }
    setenv("PLATFORM_TOKEN", "test data", 1);
    ASSERT_TRUE(works_unconfined("variable", "PLATFORM_TOKEN"));
    EXPECT_EQ(ending_of("variable", "PLATFORM_TOKEN"), kRefused);
}

TEST_P(Confined, ChangesOnlyItsOwnFolder) {
    for (const char* action : {"write", "empty", "truncate", "chmod", "remove"}) {
        EXPECT_EQ(ending_of(action, shown_ / "file"), kRefused) << action;
        EXPECT_EQ(ending_of(action, secret_), kRefused) << action;
    }
    EXPECT_EQ(support::read_file(shown_ / "file"), "shown");
    EXPECT_EQ(support::read_file(secret_), "secret");
    EXPECT_EQ(ending_of("write", scratch_.path() / "new"), kRefused);
    EXPECT_EQ(ending_of("link", secret_), kRefused);
    EXPECT_EQ(ending_of("write", "own"), kAllowed);
    EXPECT_EQ(support::read_file(folder_ / "own"), "") << "made with no permissions";
}

TEST_P(Confined, ReachesNoServer) {
    const harness::LoopbackServer server;
    ASSERT_TRUE(works_unconfined("port", server.port()));
    ASSERT_TRUE(server.was_called());
    EXPECT_EQ(ending_of("port", server.port()), "tried to use the network, and was stopped");
    EXPECT_FALSE(server.was_called());

    const support::Descriptor local(socket(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0));
    sockaddr_un address{.sun_family = AF_UNIX, .sun_path = {}};
    (shown_ / "socket").native().copy(address.sun_path, sizeof address.sun_path - 1);
    ASSERT_EQ(bind(local.get(), reinterpret_cast<sockaddr*>(&address), sizeof address), 0);
    ASSERT_EQ(listen(local.get(), 4), 0);
    ASSERT_TRUE(works_unconfined("socket", address.sun_path));
    for (const bool gpu : {false, true}) {
        support::Command command = probe("socket", address.sun_path);
        command.confinement = {.readable = {shown_}, .gpu = gpu};
        EXPECT_EQ(run(command).describe(), kRefused);
    }
}

TEST_P(Confined, SignalsOnlyItself) {
    ASSERT_TRUE(works_unconfined("signal", std::to_string(getpid())));
    EXPECT_THAT(ending_of("signal", std::to_string(getpid())),
                testing::AnyOf(kRefused, HasSubstr("not its own")));
    EXPECT_THAT(ending_of("raise", std::to_string(SIGABRT)), HasSubstr("SIGABRT"));
    EXPECT_THAT(ending_of("raise", std::to_string(SIGKILL)), HasSubstr("SIGKILL"));
}

TEST_P(Confined, IsStoppedAtEachLimit) {
    sandbox_.memory_bytes = 16 * kMegabyte;
    sandbox_.file_bytes = 4 * kMegabyte;
    sandbox_.files = 20;
    sandbox_.tasks = 4;
    const std::string too_many = std::to_string(2 * sysconf(_SC_NPROCESSORS_ONLN) + 10);
    EXPECT_EQ(ending_of("processes", "3"), kAllowed);
    EXPECT_THAT(ending_of("processes", too_many), HasSubstr("more than 4 processes and threads"));
    EXPECT_THAT(ending_of("threads", too_many), HasSubstr("more than 4 processes and threads"));
    EXPECT_THAT(ending_of("memory", "32"), HasSubstr("used more than 16 MiB of memory"));
    EXPECT_THAT(ending_of("print", "4"), HasSubstr("printed more than 1 MiB"));
    EXPECT_EQ(ending_of("fill", "3"), kAllowed);
    EXPECT_THAT(ending_of("fill", "8"), HasSubstr("wrote more than 4 MiB to files"));
    fs::remove(folder_ / "big");
    EXPECT_THAT(ending_of("deleted", "8"), HasSubstr("wrote more than 4 MiB to files"));
    EXPECT_THAT(ending_of("files", "30"), HasSubstr("made more than 20 files"));
}

TEST_P(Confined, IsStoppedWhenItsTimeIsUp) {
    sandbox_.compile_seconds = 1;
    EXPECT_THAT(ending_of("work", "20"), HasSubstr("more than 1 second of processor time"));
    support::Command sleeper = probe("sleep", "120");
    sleeper.timeout = std::chrono::milliseconds(500);
    EXPECT_EQ(run(sleeper).ending, support::Ending::TimedOut);
}

TEST_P(Confined, LeavesNoProcessBehind) {
    const fs::path pipe = shown_ / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_EQ(ending_of("orphan", pipe), kAllowed);
    EXPECT_LT(::open(pipe.c_str(), O_WRONLY | O_NONBLOCK), 0) << "somebody still reads the pipe";
}

TEST_P(Confined, InheritsAnArenaAndMakesNone) {
    const std::string tebibyte = std::to_string(kMegabyte * kMegabyte);
    EXPECT_EQ(ending_with_device("arena", tebibyte), kAllowed);
    EXPECT_EQ(ending_of("arena", tebibyte), kRefused);
    ASSERT_TRUE(works_unconfined("memfd", "own"));
    EXPECT_EQ(ending_with_device("memfd", "own"), kRefused);
}

TEST_P(Confined, GetsASmallerArenaWhereFilesAreLimited) {
    const fs::path limited = shown_ / "limited";
    support::write_file(limited, R"(#!/bin/sh
ulimit -f 4096 && ulimit -S -f 2048 && exec "${0%/*}/confiner" "$@"
)");
    fs::permissions(limited, fs::perms::owner_all);
    sandbox_.confiner = limited;
    EXPECT_EQ(ending_with_device("arena", std::to_string(4096 * 512)), kAllowed);
}

TEST_P(Confined, IsChargedOnceForItsArena) {
    sandbox_.memory_bytes = 64 * kMegabyte;
    EXPECT_EQ(ending_with_device("share-arena", "40"), kAllowed);
    for (const char* action : {"unmap-arena", "shared-memory"}) {
        EXPECT_THAT(ending_with_device(action, "80"), HasSubstr("more than 64 MiB")) << action;
    }
}

TEST_P(Confined, HidesOnlyItsDevice) {
    ASSERT_EQ(ending_with_device("hide", "1"), kAllowed);
    EXPECT_EQ(ending_with_device("hide", "2"), kRefused);
    EXPECT_EQ(ending_of("hide", "1"), kRefused);
    for (const char* file : {"mem", "maps", "fd/0"}) {
        EXPECT_EQ(ending_with_device("device-closed", file), kAllowed) << file;
    }
}

TEST_P(Confined, SeesWhatItsThreadsWaitFor) {
    EXPECT_EQ(ending_with_device("each-thread", "syscall"), kAllowed);
}

TEST_P(Confined, AnswersForItsDeviceAndEndsIt) {
    const fs::path pipe = shown_ / "pipe";
    ASSERT_EQ(mkfifo(pipe.c_str(), 0600), 0);
    EXPECT_EQ(ending_with_device("device-orphan", pipe), kAllowed);
    EXPECT_LT(::open(pipe.c_str(), O_WRONLY | O_NONBLOCK), 0) << "somebody still reads the pipe";
    sandbox_.memory_bytes = 16 * kMegabyte;
    EXPECT_THAT(ending_with_device("device-memory", "32"), HasSubstr("more than 16 MiB of memory"));
    sandbox_.compile_seconds = 1;
    EXPECT_THAT(ending_with_device("device-work", "20"), HasSubstr("more than 1 second"));
}

/// The probe that a command of ours is running, once there is one.
pid_t await_probe() {
    pid_t found = 0;
    harness::eventually([&found] {
        for (const pid_t process :
             support::ProcessTree(getpid(), support::ProcessTree::Root::Ignored).look().processes) {
            std::error_code gone;
            if (fs::read_symlink("/proc/" + std::to_string(process) + "/exe", gone).filename() ==
                "probe")
                found = process;
        }
        return found != 0;
    });
    return found;
}

TEST_P(Confined, IsNotBlamedIfTheMachineKillsItAndEndsWhenCancelled) {
    auto running = std::async(std::launch::async, [this] { return ending_of("sleep", "120"); });
    const pid_t killed = await_probe();
    ASSERT_GT(killed, 0);
    kill(killed, SIGKILL);
    EXPECT_THAT(harness::message_of<support::Fault>([&] { running.get(); }),
                HasSubstr("killed from outside"));

    running = std::async(std::launch::async, [this] { return ending_of("sleep", "600"); });
    const pid_t cancelled = await_probe();
    runner_.cancel();
    EXPECT_THROW(running.get(), support::Cancelled);
    EXPECT_TRUE(harness::eventually([cancelled] { return !harness::is_running(cancelled); }));
}

INSTANTIATE_TEST_SUITE_P(Sandboxes, Confined,
                         testing::Values(Setting{"bubblewrap", false}, Setting{"bubblewrap", true},
                                         Setting{"landlock", false}, Setting{"landlock", true}),
                         [](const testing::TestParamInfo<Setting>& each) {
                             return std::string(each.param.kind) +
                                    (each.param.as_nobody ? "_as_nobody" : "");
                         });

TEST(OpenSandbox, RefusesASecretThatItWouldShow) {
    const fs::path secret = harness::tools().installation().helpers() / "results";
    EXPECT_THAT(
        harness::message_of<support::UsageError>([&] { open(harness::tools(), {}, {secret}); }),
        HasSubstr("students' code could read " + secret.string()));
}

TEST(OpenSandbox, ShowsTheToolkitBehindAScript) {
    const toolchain::Toolchain& usual = harness::tools();
    const harness::WrappedNvcc script;
    const support::TemporaryFolder cache;
    const toolchain::Toolchain tools(usual.runner(), usual.installation(), script.toolkit(),
                                     toolchain::Cache(cache.path(), 0));
    try {
        open(usual, {}, {});
    } catch (const support::Fault& fault) {
        GTEST_SKIP() << fault.what();
    }
    support::SandboxRunner confined(usual.runner(), open(tools, {}, {}));
    const toolchain::Built built = tools.with_runner(confined).build(toolchain::CudaBuild{
        .sources = {harness::source_file("__global__ void kernel() {}\nint main() {}\n")}});
    EXPECT_TRUE(built.succeeded) << built.diagnostics;
}

TEST(OpenSandbox, NamesTheChoices) {
    EXPECT_THAT(harness::message_of<support::UsageError>(
                    [] { open(harness::tools(), {.kind = "docker"}, {}); }),
                HasSubstr("auto, bubblewrap, landlock and none"));
}

TEST(PatientClock, DoesNotCountWaitingForAProcessor) {
    support::PatientClock clock;
    usleep(20'000);
    clock.advance({.processes = {}, .processor_seconds = 0, .busy = true});
    EXPECT_EQ(clock.seconds(), 0);
    usleep(20'000);
    clock.advance({.processes = {}, .processor_seconds = 0.01, .busy = true});
    EXPECT_DOUBLE_EQ(clock.seconds(), 0.01);
    usleep(20'000);
    clock.advance({.processes = {}, .processor_seconds = 0.01, .busy = false});
    EXPECT_GE(clock.seconds(), 0.03);
}

}  // namespace
}  // namespace warpschool::sandbox
