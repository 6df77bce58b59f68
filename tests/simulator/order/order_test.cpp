#include <gtest/gtest.h>

#include <bitset>
#include <random>

#include "simulator/order/checker.hpp"

namespace warpschool::order {
namespace {

constexpr std::uint32_t kOperations = 120;
using Ancestors = std::bitset<kOperations>;

/// CUDA's rules, said as plainly as can be: each operation lists all that comes before it.
struct Model {
    std::vector<Ancestors> streams = std::vector<Ancestors>(5);
    Ancestors host;

    Ancestors awaited_by(const std::vector<Timeline>& timelines, std::uint32_t stream) const {
        Ancestors before = host | streams[stream];
        for (const Timeline& other : timelines) {
            const Role own = timelines[stream].role;
            if ((own == Role::Legacy && other.role == Role::Blocking) ||
                (own == Role::Blocking && other.role == Role::Legacy)) {
                before |= streams[other.stream];
            }
        }
        return before;
    }
};

Ancestors reached_by(const Schedule::Edges& edges, const std::vector<Ancestors>& earlier) {
    Ancestors reached;
    for (const std::uint32_t edge : edges) (reached |= earlier.at(edge)).set(edge);
    return reached;
}

void compare_random_program(unsigned seed) {
    std::mt19937 random(seed);
    std::vector<Timeline> timelines{{0, Role::Legacy},
                                    {1, Role::Blocking},
                                    {2, Role::Blocking},
                                    {3, Role::NonBlocking},
                                    {4, Role::NonBlocking}};
    Schedule schedule;
    Model model;
    std::vector<Ancestors> before;
    std::vector<Point> points;
    Clock event;
    Ancestors model_event;
    for (std::uint32_t operation = 0; operation < kOperations; ++operation) {
        const std::uint32_t stream = random() % 5;
        const unsigned action = random() % 12;
        Timeline& timeline = timelines[stream];
        Ancestors expected = model.awaited_by(timelines, stream);
        Schedule::Edges edges;
        if (action <= 1) {
            if (action == 1) expected = model.host | model_event;
            edges =
                schedule.host_waits(action == 1 ? event : schedule.frontier(timeline), operation);
            (model.host = expected).set(operation);
        } else {
            if (action <= 4) expected |= model_event;
            edges = schedule.enqueue(timeline, operation, action <= 4 ? event : Clock{});
            (model.streams[stream] = expected).set(operation);
            for (const Point point : points) {
                ASSERT_EQ(schedule.is_finished(point) || timeline.clock.covers(point),
                          expected[point.operation]);
            }
            points.push_back({stream, operation});
        }
        if (action >= 9) {
            event = timeline.clock;
            model_event = model.streams[stream];
        }
        ASSERT_EQ(reached_by(edges, before), expected);
        before.push_back(expected);
    }
}

TEST(StreamOrder, ClocksAndEdgesAgreeWithAPlainModel) {
    for (unsigned seed = 0; seed < 300; ++seed) {
        ASSERT_NO_FATAL_FAILURE(compare_random_program(seed)) << "seed " << seed;
    }
}

TEST(StreamOrder, BookkeepingStaysBoundedAndStillFindsAnOldWrite) {
    machine::Memory memory(0);
    const machine::Allocation& array = memory.allocate(trace::MemoryKind::Device, 1 << 20, {});
    Schedule schedule;
    Checker checker;
    Timeline busy{1, Role::Blocking};
    Timeline other{2, Role::Blocking};
    std::uint32_t operation = 0;
    const auto write = [&](Timeline& timeline, std::uint64_t offset) {
        schedule.enqueue(timeline, operation);
        const trace::Location line{"a.cu", static_cast<int>(operation)};
        Access access{{timeline.stream, operation++},
                      std::make_shared<const Actor>(Actor{"copy", false, line}),
                      Effect::Writes};
        access.bytes.add(offset, 4);
        return checker.add(array, std::move(access), timeline.clock);
    };
    for (std::uint64_t i = 0; i < 10000; ++i) ASSERT_FALSE(write(busy, 8 * i));
    EXPECT_LE(checker.pending(array).size(), Checker::kAccessesPerStream);
    EXPECT_FALSE(write(other, 44));
    EXPECT_TRUE(write(other, 40));

    schedule.host_waits(schedule.everything(), operation);
    checker.retire(schedule, [](const machine::Allocation&, const Access&) {});
    EXPECT_TRUE(checker.pending(array).empty());
    EXPECT_TRUE(schedule.everything().points().empty());
}

}  // namespace
}  // namespace warpschool::order
