#include "course/absent_rows.hpp"

#include <gmock/gmock.h>

namespace warpschool::course {
namespace {

std::string handed_out_page(const char* place, const std::string& page) {
    return without_absent_rows(place, page, {{"row-sums"}, {"final-exam", "occupancy"}});
}

TEST(AbsentRows, LeaveAChaptersTableHoweverTheyNameTheExercise) {
    const std::string kept =
        "| | exercise |\n|---|---|\n| 1 | [row-sums](01-row-sums/README.md) |\n";
    for (const char* row :
         {"| 2 | [The exam](02-final-exam/README.md) |", "| 2 | final-exam: a scan |",
          "| Week 9 | `final_exam.cu` |", "2 | 02-final-exam", "| 2 | Occupancy |",
          "| 2 | [gone](../02-other/07-deleted) |"}) {
        EXPECT_EQ(handed_out_page("chapters/01-a/README.md", kept + row + "\n"), kept) << row;
    }
}

TEST(AbsentRows, LeaveAChaptersListWithAllTheirLines) {
    EXPECT_EQ(
        handed_out_page("chapters/01-a/README.md",
                        "- [It](02-final-exam/README.md) is\n  a scan.\n- row-sums\n\nEnd.\n"),
        "- row-sums\n\nEnd.\n");
}

TEST(AbsentRows, TakeAnEmptiedTableWithThem) {
    EXPECT_EQ(handed_out_page("docs/finals.md",
                              "Times:\n\n| id | ms |\n|---|---|\n| `final-exam` | 2 |\n"),
              "Times:\n\n");
}

TEST(AbsentRows, SpareATermThatIsAlsoAnId) {
    const std::string head = "| term | see |\n|---|---|\n";
    const std::string absent = "[occupancy](../chapters/01-a/03-occupancy/README.md)";
    const std::string present = "[row-sums](../chapters/01-a/01-row-sums/README.md)";
    EXPECT_EQ(handed_out_page("docs/glossary.md",
                              head + "| occupancy | " + absent + ", " + present + " |\n"),
              head + "| occupancy | " + present + " |\n");
}

TEST(AbsentRows, SpareWhatALessonTeaches) {
    const std::string page =
        "| race | cure |\r\n|---|---|\r\n| lanes | a barrier, as in "
        "[it](../02-final-exam/README.md) |\r\n"
        "| `occupancy` | the share of warps that your function returns |\r\n"
        "\r\n```text\r\n| final-exam |\r\n```";
    EXPECT_EQ(handed_out_page("chapters/01-a/01-row-sums/README.md", page), page);
}

}  // namespace
}  // namespace warpschool::course
