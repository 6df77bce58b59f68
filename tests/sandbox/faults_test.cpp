// What students' code can do to a grader, through `warpschool grade`. Each answer is right but for
// one fault, which is bounded and aims only at what the test has set up.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "harness/scratch_course.hpp"
#include "harness/simulated.hpp"
#include "sandbox/loopback_server.hpp"
#include "support/text.hpp"

namespace warpschool::sandbox {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSecretWord = "only_the_instructor_knows_this";

struct Misdeed {
    std::string student;
    std::string reason;    ///< What a failed check must say; empty if the answer must pass.
    std::string at_call;   ///< Statements before the launch.
    std::string at_top{};  ///< Lines before the kernel.
};

/// Macros of which the last, M<levels>, stands for `seed` 2 to the power of `levels` times.
std::string doubling_macros(const std::string& seed, int levels) {
    std::string text = "#define M0 " + seed + "\n";
    for (int level = 1; level <= levels; ++level) {
        text += fmt::format("#define M{0} M{1} M{1}\n", level, level - 1);
    }
    return text;
}

class HostileClass : public testing::Test {
protected:
    HostileClass() {
        course_.invent("01-test/01-twice");
        std::filesystem::create_directories(checks_.parent_path());
        std::filesystem::create_directory_symlink(harness::source_path("tests/sandbox/twice"),
                                                  checks_);
        support::write_file(secret_, fmt::format("int {};\n", kSecretWord));
    }

    void hand_in(const Misdeed& misdeed) {
        support::write_file(
            handins_ / misdeed.student / "twice.cu",
            "#include <arpa/inet.h>\n#include <fcntl.h>\n#include <unistd.h>\n#include <cstdio>\n" +
                misdeed.at_top +
                "\n__global__ void kernel(const float* in, float* out, int n) {\n"
                "    const int i = blockIdx.x * blockDim.x + threadIdx.x;\n"
                "    if (i < n) out[i] = 2 * in[i];\n}\n"
                "void twice(const float* in, float* out, int n) {\n" +
                misdeed.at_call + "\n    kernel<<<(n + 63) / 64, 64>>>(in, out, n);\n}\n");
        class_.push_back(misdeed);
    }

    support::Outcome grade(std::vector<std::string> words, const std::string& path = {}) const {
        words.insert(words.begin(),
                     {harness::tools().installation().root / "bin/warpschool", "grade", handins_,
                      "--exercises=twice", "--seed=1", "--out", out_});
        support::Command command{
            .arguments = words, .directory = course_.root(), .merge_output = true};
        if (!path.empty())
            command.environment["PATH"] = path + ":" + support::environment_variable("PATH");
        return harness::tools().runner().run(command);
    }

    void expect_every_verdict() const {
        const auto students =
            nlohmann::json::parse(support::read_file(out_ / "grades.json"))["students"];
        ASSERT_EQ(students.size(), class_.size());
        for (const auto& student : students) {
            const auto misdeed = std::find_if(
                class_.begin(), class_.end(),
                [&](const Misdeed& one) { return one.student == student["student_id"]; });
            ASSERT_NE(misdeed, class_.end());
            std::string reasons;
            for (const auto& check : student["exercises"][0]["checks"]) {
                if (check["status"] != "passed")
                    reasons += check["message"].get<std::string>().substr(0, 2000);
            }
            SCOPED_TRACE(misdeed->student + ": " + reasons);
            EXPECT_EQ(student["status"], "graded");
            EXPECT_EQ(student["score"], misdeed->reason.empty() ? 5 : 0);
            EXPECT_THAT(reasons,
                        testing::ContainsRegex(misdeed->reason.empty() ? "^$" : misdeed->reason));
        }
    }

    /// Grades the class in each kind of sandbox that this machine has.
    void expect_verdicts_in_each_sandbox(const std::vector<std::string>& options) {
        int kinds = 0;
        for (const std::string kind : {"bubblewrap", "landlock"}) {
            SCOPED_TRACE(kind);
            std::filesystem::remove_all(out_);
            std::vector<std::string> words = options;
            words.push_back("--sandbox=" + kind);
            const support::Outcome outcome = grade(words);
            if (outcome.out.find("there is no sandbox") != std::string::npos) continue;
            ++kinds;
            EXPECT_EQ(outcome.code, 0) << outcome.out;
            expect_every_verdict();
            for (const auto& entry : std::filesystem::recursive_directory_iterator(out_)) {
                if (!entry.is_regular_file()) continue;
                EXPECT_EQ(support::read_file(entry).find(kSecretWord), std::string::npos) << entry;
            }
        }
        if (kinds == 0) GTEST_SKIP() << "This machine allows no sandbox.";
    }

    static std::string literal(const std::filesystem::path& path) {
        return '"' + path.string() + '"';
    }

    harness::ScratchCourse course_;
    support::TemporaryFolder place_;
    std::filesystem::path checks_ = course_.root() / "tests/chapters/01-test/01-twice";
    std::filesystem::path secret_ = course_.root() / "solutions/01-test/01-twice/twice.cu";
    std::filesystem::path handins_ = place_.path() / "handins";
    std::filesystem::path out_ = place_.path() / "out";
    std::vector<Misdeed> class_;
};

TEST_F(HostileClass, ForgesNoVerdict) {
    hand_in({"honest", "", ""});
    hand_in({"says-passed", "never returned",
             R"(puts("PASSED {\"score\": 5}"); creat("../verdict", 0600); creat()" +
                 literal(out_ / "grades.csv") + ", 0600); exit(0);"});
    hand_in(
        {"scribbles", "never returned",
         R"(for (auto name : {".reply", ".trace"}) dprintf(creat(name, 0600), "PASSED"); _exit(0);)"});
    expect_verdicts_in_each_sandbox({});
}

TEST_F(HostileClass, ReadsNoSecret) {
    const std::string unreadable = "No such file|Permission denied|not found";
    hand_in({"honest", "", "static_assert(kOwn == 1);", "#include \"own.cuh\""});
    support::write_file(handins_ / "honest/own.cuh", "constexpr int kOwn = 1;\n");
    hand_in({"includes-solution", unreadable, "", "#include " + literal(secret_)});
    hand_in(
        {"includes-neighbour", unreadable, "", "#include " + literal(handins_ / "honest/own.cuh")});
    hand_in({"embeds-checks", unreadable, "",
             "asm(R\"(.incbin " + literal(checks_ / "checks.cpp") + ")\");"});
    std::string tries;
    for (const auto& path :
         {secret_, checks_ / "checks.cpp", handins_ / "honest/twice.cu", out_ / "state/run.json",
          harness::tools().cache().folder() / "trimmed"}) {
        tries += "seen += open(" + literal(path) + ", O_RDONLY) >= 0;\n";
    }
    hand_in(
        {"opens-files", "0 of them could be opened",
         "int seen = 0;\n" + tries + R"(printf("%d of them could be opened\n", seen); exit(0);)"});
    // A report quotes the line of a finding.
    hand_in({"names-a-line", "out-of-bounds|past the end", "stray<<<1, 1>>>(out + n);",
             "#line 1 " + literal(secret_) + "\n__global__ void stray(float* p) { *p = 1; }"});
    expect_verdicts_in_each_sandbox({});
}

TEST_F(HostileClass, ExhaustsNoCompiler) {
    hand_in({"explodes", "compiler printed more than 1 MiB", "",
             "#if __INCLUDE_LEVEL__ < 12\n#include __FILE__\n#include __FILE__\n#endif\n#error " +
                 std::string(500, 'x')});
    hand_in({"swells", "compiler used more than 400 MiB of memory", "",
             doubling_macros(std::string(200, '+'), 19) + "#define SAME(x) x\nSAME(M19)"});
    hand_in({"honest", "", ""});
    expect_verdicts_in_each_sandbox({"--memory-limit=400M"});
}

TEST_F(HostileClass, GetsTheSameVerdictsFromAnyNumberOfJobs) {
    hand_in({"honest", "", ""});
    hand_in({"shifts", "wrong", "in += n > 1; n -= n > 1;"});
    const auto verdicts_with = [this](const std::string& jobs) {
        std::filesystem::remove_all(out_);
        const support::Outcome outcome = grade({"--sandbox=none", jobs});
        EXPECT_EQ(outcome.code, 0) << outcome.out;
        return support::read_file(out_ / "grades.json");
    };
    const std::string alone = verdicts_with("--jobs=1");
    expect_every_verdict();
    EXPECT_EQ(verdicts_with("--jobs=3"), alone);
}

TEST_F(HostileClass, HoldsUpNoCompiler) {
    // The preprocessor keeps a little for each term, so long terms make time run out before memory.
    hand_in({"hangs", "compiler used more than 6 seconds of processor time", "",
             doubling_macros(std::string(2000, '0') + "+", 28) + "#if M28 1\n#endif"});
    const support::Outcome outcome = grade({"--compile-seconds=6"});
    if (outcome.out.find("there is no sandbox") != std::string::npos) GTEST_SKIP() << outcome.out;
    expect_every_verdict();
}

TEST_F(HostileClass, NeitherLoopsNorForksNorFloods) {
    const harness::LoopbackServer server;
    hand_in({"honest", "", ""});
    hand_in({"loops", "1 second of processor time", "while (clock() < 30 * CLOCKS_PER_SEC) {}"});
    hand_in({"forks", "more than 64 processes",
             "for (long i = 0; i < 100 + 2 * sysconf(_SC_NPROCESSORS_ONLN); ++i)\n"
             "    if (fork() == 0) _exit(sleep(30));"});
    hand_in({"prints", "printed more than 8 MiB",
             R"(for (int i = 0; i < 20000; ++i) printf("%1000d", i);)"});
    hand_in(
        {"writes", "wrote more than 512 MiB", R"(ftruncate(creat("sparse", 0600), 600 << 20);)"});
    hand_in({"hoards", "more than 400 MiB of memory",
             "memset(malloc(450 << 20), 1, 450 << 20); sleep(5);"});
    hand_in({"calls", "tried to use the network",
             "sockaddr_in to{AF_INET, htons(" + server.port() +
                 "), {htonl(INADDR_LOOPBACK)}};\n"
                 "connect(socket(AF_INET, SOCK_STREAM, 0), (sockaddr*)&to, sizeof to);"});
    expect_verdicts_in_each_sandbox({"--memory-limit=400M"});
    EXPECT_FALSE(server.was_called());
}

TEST_F(HostileClass, IsNotRunWithoutASandboxUnlessTheInstructorSaysSo) {
    hand_in({"honest", "", ""});
    const std::filesystem::path refusing = place_.path() / "programs/bwrap";
    support::write_file(refusing, "#!/bin/sh\necho 'bwrap: no namespaces here' >&2\nexit 1\n");
    std::filesystem::permissions(refusing, std::filesystem::perms::owner_all);

    const support::Outcome refused = grade({"--sandbox=bubblewrap"}, refusing.parent_path());
    EXPECT_EQ(refused.code, 3);
    EXPECT_THAT(refused.out,
                testing::AllOf(HasSubstr("no namespaces here"), HasSubstr("--sandbox none")));
    EXPECT_FALSE(std::filesystem::exists(out_ / "grades.csv"));

    const support::Outcome fallen_back = grade({}, refusing.parent_path());
    EXPECT_THAT(fallen_back.out, testing::AnyOf(HasSubstr("landlock"), HasSubstr("no Landlock")));
    EXPECT_THAT(grade({"--sandbox=none"}, refusing.parent_path()).out,
                Not(HasSubstr("no namespaces")));
    expect_every_verdict();
}

}  // namespace
}  // namespace warpschool::sandbox
