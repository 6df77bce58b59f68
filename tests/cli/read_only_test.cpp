#include <unistd.h>

#include "cli/command_test.hpp"

namespace warpschool::cli {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;

class ReadOnlyWorkspace : public CommandTest {
protected:
    void TearDown() override { set_writable(fs::perm_options::add); }

    /// Runs a command that can write nowhere in the course, but for `open_folder`.
    support::Outcome locked_out(std::vector<std::string> words,
                                const char* open_folder = nullptr) const {
        set_writable(fs::perm_options::remove);
        if (open_folder != nullptr)
            fs::permissions(scratch_.root() / open_folder, fs::perms::owner_all);
        words.insert(words.begin(), program().string());
        if (geteuid() == 0) {  // Permissions bind root only when it lacks this capability.
            words.insert(words.begin(),
                         {"setpriv", "--inh-caps=-dac_override", "--bounding-set=-dac_override"});
        }
        return harness::tools().runner().run({.arguments = words,
                                              .directory = scratch_.root(),
                                              .environment = {{"COLUMNS", "1000"}}});
    }

    void set_writable(fs::perm_options how) const {
        fs::permissions(scratch_.root(), fs::perms::owner_write, how);
        for (const auto& entry : fs::recursive_directory_iterator(scratch_.root())) {
            if (!entry.is_symlink()) fs::permissions(entry, fs::perms::owner_write, how);
        }
    }

    static constexpr const char* kNotSaved = "Your progress was not saved";
};

TEST_F(ReadOnlyWorkspace, HasItsAnswerCheckedAndRun) {
    scratch_.write(kAnswer, solution());
    for (const char* command : {"check", "watch"}) {
        const support::Outcome outcome = locked_out({command, "vector-add"});
        EXPECT_EQ(outcome.code, 0) << outcome.out << outcome.err;
        EXPECT_THAT(outcome.err, HasSubstr(kNotSaved));
    }
    EXPECT_EQ(locked_out({"run", "vector-add"}).code, 0);
    EXPECT_THAT(locked_out({"list"}).out, HasSubstr("0 of 2 solved"));
    EXPECT_FALSE(fs::exists(scratch_.root() / ".warpschool"));
}

TEST_F(ReadOnlyWorkspace, HasItsStarterCheckedForLackOfAnAnswer) {
    const support::Outcome outcome = locked_out({"check", "vector-add", "--json"});
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("\"failed\""));
    EXPECT_THAT(outcome.err,
                testing::AllOf(HasSubstr("its starter is used"), HasSubstr(kNotSaved)));
    EXPECT_THAT(locked_out({"run", "vector-add"}).err, HasSubstr("its starter is used"));
}

TEST_F(ReadOnlyWorkspace, KeepsItsProgressAndGivesTheNextHint) {
    scratch_.write(kAnswer, solution());
    warpschool({"hint", "second"});
    const std::string progress = scratch_.read(".warpschool/progress.json");
    const support::Outcome hint = locked_out({"hint", "second"});
    EXPECT_EQ(hint.code, 0);
    EXPECT_THAT(hint.out, HasSubstr("Hint 2 of 3"));
    EXPECT_THAT(hint.err, HasSubstr(kNotSaved));
    const support::Outcome check = locked_out({"check", "vector-add"});
    EXPECT_EQ(check.code, 0);
    EXPECT_THAT(check.err, HasSubstr(kNotSaved));
    EXPECT_EQ(scratch_.read(".warpschool/progress.json"), progress);
}

TEST_F(ReadOnlyWorkspace, GetsAnAnswerIfThatFolderIsOpen) {
    fs::create_directory(scratch_.root() / "answers");
    const support::Outcome outcome = locked_out({"check", "vector-add"}, "answers");
    EXPECT_EQ(outcome.code, 1);
    EXPECT_THAT(outcome.err, testing::AllOf(HasSubstr("Copied the starter"), HasSubstr(kNotSaved)));
    EXPECT_EQ(scratch_.read(kAnswer), scratch_.read(course_file("chapters")));
}

}  // namespace
}  // namespace warpschool::cli
