// The pictures of races, timelines, matrices and streams, from data that is written out here.
#include <gmock/gmock.h>

#include "report/check_view.hpp"
#include "report/pictures/cells.hpp"
#include "report/pictures/findings.hpp"
#include "report/pictures/lanes.hpp"
#include "report/pictures/streams.hpp"
#include "report/text_pictures.hpp"
#include "report/wording/wording.hpp"
#include "support/text.hpp"

namespace warpschool::report {
namespace {

using testing::HasSubstr;
using testing::Not;
using trace::OperationKind;

/// A verdict indents its picture by four columns, and must still fit 80.
std::string fitting(const std::optional<Picture>& picture) {
    std::string text = render_picture(picture.value(), {}, {.width = 76});
    for (const std::string& line : support::split_lines(text))
        EXPECT_LE(width_of(line), 76) << line;
    return text;
}

trace::Finding race_between(const trace::Party& first, const trace::Party& second,
                            std::uint64_t offset = 128) {
    return {.kind = trace::FindingKind::Race,
            .message = already_worded("a race"),
            .locations = {{"k.cu", second.line}, {"k.cu", first.line}},
            .conflict = {already_worded("`tile`"), offset, {first, second}}};
}

/// Two launches in stream 1, and a fill in stream 2 that waits for the first by an event.
trace::Trace two_streams() {
    trace::Trace log;
    log.launches.emplace_back().kernel = "k(int)";
    log.operations = {{.kind = OperationKind::Launch, .call = "", .stream = 1},
                      {.kind = OperationKind::RecordEvent, .call = "", .stream = 1, .after = {0}},
                      {.kind = OperationKind::Launch, .call = "", .stream = 1, .after = {1}},
                      {.kind = OperationKind::WaitEvent, .call = "", .stream = 2, .after = {1}},
                      {.kind = OperationKind::Fill, .call = "", .stream = 2, .after = {3}},
                      {.kind = OperationKind::Synchronise, .call = "", .after = {2, 4}},
                      {.kind = OperationKind::Synchronise, .call = "", .after = {5}}};
    return log;
}

TEST(RacePicture, PointsFromTheWriterToTheReader) {
    EXPECT_THAT(fitting(picture_of(race_between({already_worded("thread 1"), 0, false, true, 7},
                                                {already_worded("thread 40"), 1, true, false, 9}),
                                   {})),
                HasSubstr("line 7 writes ------>[byte 128]------> line 9 reads\n"));
}

TEST(RacePicture, FitsLongNamesAndLargeNumbers) {
    const trace::Party party{
        already_worded("thread (1023, 1023, 63) of block (65535, 65535, 65535)"), 31, true, true,
        12345};
    EXPECT_THAT(fitting(picture_of(race_between(party, party, 40'000'000'000), {})),
                HasSubstr("either value"));
}

TEST(LanesPicture, BeginsNearWhereTheLineFirstIdles) {
    trace::WarpTimeline timeline{"k.cu", 3, 1, std::vector<trace::WarpStep>(40, {~0U, 1, {2}})};
    timeline.steps[20] = {0x80000003, 6, {5, 6, 7, 9}};
    EXPECT_THAT(timeline_for({"k.cu", 2}, {timeline}).steps, testing::IsEmpty());
    EXPECT_THAT(timeline_for({"other.cu", 5}, {timeline}).steps, testing::IsEmpty());
    const std::string text = fitting(
        Picture{.location = {"k.cu", 5}, .timeline = timeline_for({"k.cu", 5}, {timeline})});
    EXPECT_THAT(text, HasSubstr("warp 1 in block 3"));
    EXPECT_THAT(text, HasSubstr("after 19 earlier steps"));
    EXPECT_THAT(text,
                HasSubstr("> 5-7,9              ##.............................#            6\n"));
}

TEST(CellsPicture, TellsWrongFromUnwritten) {
    EXPECT_EQ(fitting(picture_of_cells("out", {2, 3}, {1, 2, 1, 1, 1, 4})),
              R"(  `out`, 2 down and 3 across. A cell is one element.
         0
       0 .X.
       1 ..O
  . right   X wrong   O not written
)");
}

TEST(CellsPicture, LosesNoWrongElementOfALargeMatrix) {
    std::vector<std::uint8_t> contents(1000UL * 999, CellMap::Right);
    contents.back() = CellMap::Wrong;
    const std::string text = fitting(picture_of_cells("c", {1000, 999}, contents));
    EXPECT_THAT(text, HasSubstr("A cell is 64 down and 16 across."));
    EXPECT_THAT(text, HasSubstr("960 " + std::string(62, '.') + "x\n"));
}

TEST(CellsPicture, FoldsChannelsIntoTheirPixel) {
    EXPECT_THAT(fitting(picture_of_cells("rgb", {1, 2, 3}, {1, 1, 1, 1, 2, 1})),
                HasSubstr("0 .x\n"));
}

TEST(CellsPicture, IsLeftOutWhereItWouldSayNothing) {
    EXPECT_FALSE(picture_of_cells("vector", {}, {1, 2}));
    EXPECT_FALSE(picture_of_cells("all_wrong", {1, 2}, {2, 2}));
    EXPECT_FALSE(picture_of_cells("empty", {0, 0}, {}));
}

TEST(StreamsPicture, PutsWorkAfterWhatItWaitsFor) {
    EXPECT_THAT(fitting(picture_of_streams(two_streams())), HasSubstr(R"(
  step        1     2     3
  host      ------------[wait]
  stream 1  [kern][kern]------
  stream 2  ------[fill]------
)"));
    EXPECT_FALSE(picture_of_streams({}));
}

TEST(StreamsPicture, GivesEachDeviceItsOwnRows) {
    trace::Trace log;
    log.operations = {{.kind = OperationKind::Fill, .call = ""},
                      {.kind = OperationKind::Fill, .call = "", .device = 1},
                      {.kind = OperationKind::Fill, .call = "", .stream = 12, .device = 1}};
    EXPECT_THAT(fitting(picture_of_streams(log)), HasSubstr(R"(
  step          1
  0:default   [fill]
  1:default   [fill]
  1:stream 12 [fill]
)"));
}

TEST(StreamsPicture, KeepsBothSidesOfAFindingInALongLog) {
    trace::Trace log = two_streams();
    log.operations.resize(1);
    for (std::uint32_t i = 1; i < 1000; ++i) {
        log.operations.push_back({.kind = OperationKind::Fill, .call = "", .stream = 2 + i % 20});
        if (i > 20) log.operations.back().after = {i - 20};
    }
    const std::string text = fitting(picture_of_streams(log, {.operations = {0, 999}}));
    EXPECT_THAT(text, HasSubstr("!kern!"));
    EXPECT_THAT(text, HasSubstr("!fill!"));
    EXPECT_THAT(text, HasSubstr(" more\n"));
}

TEST(Figure, CountsWhatItsRoomLeavesOut) {
    const Picture picture = picture_of_streams(two_streams()).value();
    const auto whole = std::get<StreamsFigure>(figure_of(picture, {}, {}));
    EXPECT_THAT(whole.steps, testing::ElementsAre(1, 2, 3));
    EXPECT_EQ(whole.left_out, 0);
    const auto cut = std::get<StreamsFigure>(figure_of(picture, {}, {.steps = 1}));
    EXPECT_THAT(cut.steps, testing::ElementsAre(1));
    EXPECT_EQ(cut.left_out, 3);
    EXPECT_EQ(cut.labels, "kern: kernel");
}

TEST(Verdict, DrawsTheCauseAndNotItsEffect) {
    const trace::Finding race = race_between({already_worded("a"), 0, false, true, 7},
                                             {already_worded("b"), 1, true, false, 9});
    const CheckResult wrong{.name = "right",
                            .status = Status::Failed,
                            .picture = picture_of_cells("out", {1, 2}, {1, 2})};
    const CheckResult unsafe{.name = "safe",
                             .status = Status::Failed,
                             .findings = {race},
                             .aspect = Aspect::Safe,
                             .picture = picture_of(race, {})};
    EXPECT_THAT(render_checks({wrong}, {}), HasSubstr("0 .X"));
    EXPECT_THAT(render_checks({wrong, unsafe}, {}),
                testing::AllOf(HasSubstr("[byte 128]"), Not(HasSubstr("0 .X"))));
}

}  // namespace
}  // namespace warpschool::report
