#include <gtest/gtest.h>

#include <algorithm>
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
    EXPECT_LE(checker.pending(array).size(), PendingAccesses::kAccessesPerStream);
    EXPECT_FALSE(write(other, 44));
    EXPECT_TRUE(write(other, 40));

    schedule.host_waits(schedule.everything(), operation);
    checker.retire(schedule, [](const machine::Allocation&, const Access&) {});
    EXPECT_TRUE(checker.pending(array).empty());
    EXPECT_TRUE(schedule.everything().heads().empty());
}

/// Runs random work in many streams, and compares each verdict with a search of all earlier work.
void compare_random_accesses(unsigned seed) {
    constexpr std::uint32_t kStreams = 40;
    struct Done {
        Point point;
        Effect effect;
        machine::ByteSet::Range range;
    };
    std::mt19937 random(seed);
    machine::Memory memory(0);
    const machine::Allocation& array = memory.allocate(trace::MemoryKind::Device, 1 << 20, {});
    std::vector<Timeline> timelines{{0, Role::Legacy}};
    while (timelines.size() < kStreams)
        timelines.push_back({static_cast<std::uint32_t>(timelines.size() * 7), Role::Blocking});
    Schedule schedule;
    Checker checker;
    std::vector<Done> pending;
    for (std::uint32_t operation = 0; operation < 300; ++operation) {
        Timeline& timeline = timelines[random() % kStreams];
        if (random() % 10 == 0) {
            schedule.host_waits(schedule.frontier(timeline), operation);
            checker.retire(schedule, [](const machine::Allocation&, const Access&) {});
            std::erase_if(pending, [&](Done done) { return schedule.is_finished(done.point); });
            ASSERT_EQ(checker.pending(array).size(), pending.size());
            continue;
        }
        schedule.enqueue(timeline, operation,
                         random() % 2 == 0 ? timelines[random() % kStreams].clock : Clock{});
        const std::uint64_t start = random() % 40'000;
        const Done now{{timeline.stream, operation},
                       static_cast<Effect>(random() % 3),
                       {start, start + 1 + random() % (1U << random() % 16)}};
        const bool conflicts = std::ranges::any_of(pending, [&](Done done) {
            return (done.effect != now.effect || now.effect == Effect::Writes) &&
                   done.range.start < now.range.end && now.range.start < done.range.end &&
                   !timeline.clock.covers(done.point);
        });
        Access access{now.point, std::make_shared<const Actor>(Actor{"k", false, {}}), now.effect};
        access.bytes.add(start, now.range.end - start);
        ASSERT_EQ(checker.add(array, std::move(access), timeline.clock).has_value(), conflicts);
        pending.push_back(now);
    }
}

TEST(StreamOrder, TheIndexOfAccessesFindsWhatAFullSearchDoes) {
    for (unsigned seed = 0; seed < 100; ++seed) {
        ASSERT_NO_FATAL_FAILURE(compare_random_accesses(seed)) << "seed " << seed;
    }
}

TEST(StreamOrder, ALinkOfALongChainOfStreamsHasOneEdge) {
    Schedule schedule;
    Clock event;
    for (std::uint32_t stream = 1; stream <= 1000; ++stream) {
        Timeline timeline{stream, Role::Blocking};
        ASSERT_EQ(schedule.enqueue(timeline, stream, event).size(), stream == 1 ? 0U : 1U);
        event = timeline.clock;
    }
    EXPECT_TRUE(event.covers(Point{1, 1}));
}

}  // namespace
}  // namespace warpschool::order
