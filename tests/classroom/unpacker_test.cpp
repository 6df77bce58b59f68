// The unpacker runs in the sandbox, and nothing that becomes of it there harms the grader.

#include <gmock/gmock.h>

#include "classroom/archives.hpp"
#include "classroom/taking_in.hpp"
#include "harness/errors.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

using testing::HasSubstr;

class UnpackerTest : public HandinsTest {
protected:
    UnpackerTest() { write("a.zip", zipped({{"vector_add.cu", kWork}})); }

    /// The real unpacker, with lines of shell that run after it.
    Opening followed_by(const std::string& lines) const {
        Opening opening = grading_.opening();
        const fs::path script = scratch_.root() / "unpacker";
        support::write_file(script, "#!/bin/sh\n'" + opening.unpacker + "' \"$@\"\n" + lines);
        fs::permissions(script, fs::perms::owner_all);
        opening.unpacker = script;
        return opening;
    }

    Unpacked unpack(const Opening& opening, Limits limits = {}) const {
        const fs::path into = scratch_.root() / std::to_string(serial_++);
        fs::create_directory(into);
        return Unpacker(into, limits, opening).unpack(folder_ / "a.zip", "a.zip");
    }
};

TEST_F(UnpackerTest, ReachesNothingButItsArchive) {
    if (grading_.tools.runner().sandbox()->isolation == support::Isolation::None)
        GTEST_SKIP() << "This machine has no sandbox.";
    write("other.cu", kOtherWork);
    const Unpacked unpacked =
        unpack(followed_by("cat '" + (folder_ / "other.cu").string() + "' >>0; echo Tried. >>0"));
    EXPECT_EQ(support::read_file(unpacked.entries.at(0).stored), std::string(kWork) + "Tried.\n");
}

TEST_F(UnpackerTest, ACrashCostsOnlyTheRestOfItsArchive) {
    write("ann/crash.zip", zipped({{"first.cu", kWork}}));
    write("ann/sound.zip", zipped({{"second.cu", kWork}}));
    const Opening opening = followed_by(R"([ "$2" != crash.zip ] || kill -SEGV $$)");
    const OpenedHandin opened(as_one_handin(folder_ / "ann", "").value(), scratch_.root(), opening);
    ASSERT_EQ(opened.contents().files.size(), 2U);
    for (const Entry& file : opened.contents().files)
        EXPECT_EQ(support::read_file(file.stored), kWork) << file.path;
    ASSERT_EQ(opened.contents().rejections.size(), 1U);
    EXPECT_THAT(describe_rejection(opened.contents().rejections[0]),
                HasSubstr("crash.zip was rejected: the unpacker was killed by SIGSEGV"));
}

TEST_F(UnpackerTest, AHangIsStopped) {
    EXPECT_THAT(unpack(followed_by("while :; do :; done"), {.seconds = 1}).problem,
                HasSubstr("the unpacker used more than 1 second of processor time"));
}

TEST_F(UnpackerTest, IsNotStartedAgainAfterThreeFailures) {
    const support::TemporaryFolder into;
    Unpacker unpacker(into.path(), {}, followed_by("kill -ABRT $$"));
    for (const char* problem : {"SIGABRT", "SIGABRT", "SIGABRT", "failed on 3 other archives"})
        EXPECT_THAT(unpacker.unpack(folder_ / "a.zip", "a.zip").problem, HasSubstr(problem));
}

TEST_F(UnpackerTest, IsNotBelievedWhenItListsNonsense) {
    const auto listing = [](const std::string& entry) {
        return R"(echo '{"bytes": 0, "entries": 0, "entry": [)" + entry + R"(, 0, ""]}
{"bytes": 0, "entries": 0, "problem": ""}' >listing)";
    };
    const std::string sound = listing(R"(0, "a.cu", "0")");
    ASSERT_EQ(unpack(followed_by(sound)).problem, "");
    for (const std::string& lines : std::vector<std::string>{
             ": >listing", "echo '[]' >listing", "head -c 100000 /dev/zero >listing",
             "head -c 2000000 /dev/zero >0\n" + sound,
             listing(R"(0, "a.cu", "../../handins/a.zip")"), listing(R"(0, "a.cu", "1")"),
             listing(R"(0, "a.cu", "")"), listing(R"(0, "", "0")"), listing(R"(1, "folder", "0")"),
             listing(R"(9, "a.cu", "0")")}) {
        const Unpacked unpacked = unpack(followed_by(lines));
        EXPECT_EQ(unpacked.problem, "the unpacker made no sense of it") << lines;
        EXPECT_TRUE(unpacked.entries.empty()) << lines;
    }
}

TEST_F(UnpackerTest, TheMachinesFailureIsNotTheStudents) {
    EXPECT_THAT(harness::message_of<support::Fault>(
                    [this] { unpack(followed_by("echo 'No space' >&2; exit 3")); }),
                HasSubstr("the unpacker failed: No space"));
}

TEST_F(UnpackerTest, MayMakeMoreFilesThanAnAnswer) {
    std::vector<Member> members(support::Sandbox{}.files + 1, {"a.h", ""});
    write("a.zip", zipped(members));
    const Unpacked unpacked = unpack(grading_.opening());
    EXPECT_EQ(unpacked.problem, "");
    EXPECT_EQ(unpacked.entries.size(), members.size());
}

TEST_F(UnpackerTest, ReadsAZipsDatesInOurTimeZone) {
    // Python writes only the local time, as Windows does.
    ASSERT_TRUE(grading_.runner
                    .run({.arguments = {"python3", "-c",
                                        "import zipfile as z; z.ZipFile('a.zip', 'w').writestr("
                                        "z.ZipInfo('a.cu', (2027, 1, 1, 8, 0, 0)), '')"},
                          .directory = folder_})
                    .succeeded());
    const std::string before = support::environment_variable("TZ");
    setenv("TZ", "CST-8", 1);
    const Unpacked unpacked = unpack(grading_.opening());
    before.empty() ? unsetenv("TZ") : setenv("TZ", before.c_str(), 1);
    constexpr std::int64_t kStartOf2027 = 1'798'761'600;
    EXPECT_EQ(unpacked.entries.at(0).changed.time, kStartOf2027);
}

}  // namespace
}  // namespace warpschool::classroom
