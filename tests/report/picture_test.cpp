#include "report/pictures/picture.hpp"

#include <gmock/gmock.h>

#include "report/hotspots.hpp"
#include "report/html_view.hpp"
#include "report/text_pictures.hpp"
#include "report/wording/wording.hpp"
#include "simulator/trace/lines.hpp"
#include "support/files.hpp"

namespace warpschool::report {
namespace {

using testing::HasSubstr;

/// A load of a float by each of the first lanes.
trace::AccessSample spaced_load(bool is_shared, unsigned lanes, std::uint64_t stride,
                                unsigned cost) {
    trace::AccessSample sample{is_shared, false, 4, cost, 1};
    for (unsigned lane = 0; lane < lanes; ++lane) sample.lanes.push_back({lane, lane * stride});
    return sample;
}

std::string drawing_of(const trace::LineCounters& line, PictureKind kind) {
    return render_picture(picture_of(line, kind).value(), {line}, {});
}

TEST(Pictures, ShowTheWastedBytesOfEachSector) {
    EXPECT_EQ(drawing_of({{}, {}, {spaced_load(false, 3, 48, 3)}}, PictureKind::Sectors),
              R"(  One warp's global load touches 3 sectors where 1 would do.
   [#.......] [....#...]~[#.......]
  [32 bytes moved]   # 4 bytes used   . 4 bytes wasted   ~ a gap
  The lanes are 48 bytes apart.
)");
}

TEST(Pictures, ShowEachLanesBank) {
    EXPECT_EQ(drawing_of({{}, {}, {spaced_load(true, 4, 64, 2)}}, PictureKind::Banks),
              R"(  One warp's shared load takes 2 passes where 1 would do.
  lane   0   1   2   3
  bank   0  16   0  16
  The lanes are 64 bytes apart, and the banks repeat every 128 bytes.
)");
}

TEST(Pictures, ShowIdleLanes) {
    EXPECT_THAT(drawing_of({{"k.cu", 7}, {.warp_instructions = 10, .active_lanes = 80}},
                           PictureKind::Lanes),
                HasSubstr(" >    7  ########........................  8.0"));
}

TEST(Pictures, AreOnlyOfWasteOnTheSideAskedFor) {
    const trace::LineCounters line{
        {}, {}, {spaced_load(false, 3, 48, 3), spaced_load(true, 4, 4, 1)}};
    EXPECT_FALSE(picture_of(line, PictureKind::Banks));
    EXPECT_FALSE(picture_of(line, PictureKind::Sectors, {.loads = false}));
}

TEST(Pictures, AreOfTheSideThatAHotspotNames) {
    trace::AccessSample store = spaced_load(false, 32, 128, 32);
    store.is_store = true;
    const std::vector<Hotspot> hotspots =
        find_hotspots({{{"k.cu", 3},
                        {.global_load_requests = 1,
                         .global_load_sectors = 32,
                         .global_store_requests = 2,
                         .global_store_sectors = 64},
                        {spaced_load(false, 32, 128, 32), store}}});
    ASSERT_EQ(hotspots.size(), 1U);
    EXPECT_THAT(hotspots[0].message, HasSubstr("global stores"));
    EXPECT_EQ(hotspots[0].picture.value().sample, store);
}

TEST(Pictures, ComeFromTheWorstOfSeveralLaunches) {
    std::vector<trace::LineCounters> sum;
    for (const unsigned cost : {2, 9, 4}) {
        trace::add_lines(sum, {{{"k.cu", 3}, {.barriers = 1}, {spaced_load(true, 4, 64, cost)}}});
    }
    ASSERT_EQ(sum.size(), 1U);
    EXPECT_EQ(sum[0].counters.barriers, 3U);
    EXPECT_THAT(sum[0].samples, testing::ElementsAre(spaced_load(true, 4, 64, 9)));
}

TEST(Html, KeepsEveryonesTextAsText) {
    const support::TemporaryFolder folder;
    const std::string file = folder.path() / "<script>.cu";
    support::write_file(file, "k<<<1, 1>>>(); // </code><script>\n");
    const trace::Finding finding{.message = already_worded("<script>"),
                                 .locations = {{file, 1, already_worded("<script>")}}};
    const CheckResult check{
        .name = "<script>",
        .status = Status::Failed,
        .message = "<script>",
        .findings = {finding},
        .lines = {{{file, 1}, {.warp_instructions = 1}, {spaced_load(true, 4, 64, 2)}}}};
    const std::string page =
        to_html(CheckReport{1, {{.id = "<script>", .file = file, .checks = {check}}}});
    EXPECT_THAT(page, testing::Not(HasSubstr("<script")));
    EXPECT_THAT(page, HasSubstr("k&lt;&lt;&lt;1, 1&gt;&gt;&gt;();"));
    EXPECT_THAT(page, HasSubstr("<details open>"));
    EXPECT_THAT(page, HasSubstr("<small>16</small><b>1</b><b>3</b>"));
}

}  // namespace
}  // namespace warpschool::report
