// The machine and its checkers skip work that repeats. These hold their verdicts and counts against
// plain models that skip nothing, on seeded random kernels.

#include <fmt/core.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cstring>
#include <map>
#include <random>
#include <set>

#include "simulator/device/device.hpp"
#include "simulator/observers/access_costs.hpp"

namespace warpschool::device {
namespace {

constexpr unsigned kThreads = 64;
constexpr unsigned kBlocks = 24;
constexpr unsigned kArrayBytes = 4096;

/// A launch with two arrays, %a and %b, and the thread's and the block's numbers in %t and %block.
class TwoArrays {
public:
    explicit TwoArrays(std::uint64_t bytes)
        : a_(memory_.allocate(trace::MemoryKind::Device, bytes, {})),
          b_(memory_.allocate(trace::MemoryKind::Device, bytes, {})) {
        a_.storage.fill(0, 0, bytes);
        b_.storage.fill(0, 0, bytes);
    }

    LaunchOutcome launch(const std::string& body, unsigned cores, bool is_aliased = false) {
        std::vector<ptx::Module> modules;
        modules.push_back(ptx::parse(fmt::format(R"(.version 7.0
            .target sm_80
            .address_size 64
            .visible .entry kernel(.param .u64 a, .param .u64 b) {{
                .shared .align 16 .b8 tile[{}];
                .reg .b32 %t, %block, %tile, %r<200>;
                .reg .b64 %a, %b, %d<200>;
                .reg .f32 %f;
                .reg .pred %p;
                ld.param.u64 %a, [a];
                ld.param.u64 %b, [b];
                mov.u32 %t, %tid.x;
                mov.u32 %block, %ctaid.x;
                mov.u32 %tile, tile;
                {}
                ret; }})",
                                                 kArrayBytes, body)));
        machine::Program program(std::move(modules), memory_);
        const std::array arguments{a_.info.address, (is_aliased ? a_ : b_).info.address};
        machine::LaunchConfig config{
            .grid = {kBlocks, 1, 1}, .block = {kThreads, 1, 1}, .cores = cores};
        config.parameters.resize(sizeof arguments);
        std::memcpy(config.parameters.data(), arguments.data(), sizeof arguments);
        return run_launch(memory_, *program.find_kernel("kernel"), config, {});
    }

    machine::Storage& a() { return a_.storage; }

    std::vector<std::uint32_t> words_of_a() const {
        std::vector<std::uint32_t> words(a_.info.bytes / 4);
        a_.storage.read(0, words.data(), a_.info.bytes);
        return words;
    }

private:
    machine::Memory memory_{1};
    machine::Allocation& a_;
    machine::Allocation& b_;
};

bool has_kind(const LaunchOutcome& outcome, trace::FindingKind kind) {
    return std::ranges::count(outcome.findings, kind, &trace::Finding::kind) != 0;
}

/// A step of a random kernel: a barrier, or accesses at (thread * stride + shift) % 256 elements.
struct Move {
    enum Kind { Load, Loads, Store, BlockBarrier, WarpBarrier } kind = Load;
    unsigned bytes = 4;
    unsigned stride = 1;
    unsigned shift = 0;
    unsigned odd_shift = 0;  ///< Added in one late block, so that it parts from what the others do.

    static constexpr unsigned kOddBlock = kBlocks - 3;
    static constexpr unsigned kBurstStep = 1024;

    unsigned offset(unsigned block, unsigned thread) const {
        return (thread * stride + shift + (block == kOddBlock ? odd_shift : 0)) % 256 * bytes;
    }
};

std::vector<Move> random_moves(std::mt19937& random) {
    constexpr std::array kKinds{Move::Load,  Move::Loads,        Move::Store,
                                Move::Store, Move::BlockBarrier, Move::WarpBarrier};
    const unsigned usual_stride = 1 + 2 * (random() % 3);
    std::vector<Move> moves(2 + random() % 5);
    for (Move& move : moves) {
        const auto seldom = [&](unsigned limit) {
            return random() % 6 == 0 ? unsigned(random() % limit) : 0;
        };
        move = {kKinds[random() % kKinds.size()], 4U >> seldom(3), usual_stride + seldom(2),
                seldom(2) * 64 + seldom(3), seldom(40)};
    }
    return moves;
}

/// @param is_global Each block then has a part of %a to itself, but for an overlap with the next.
std::string body_of(const std::vector<Move>& moves, bool is_global, unsigned part_bytes) {
    std::string body = fmt::format("setp.eq.u32 %p, %block, {};", Move::kOddBlock);
    for (unsigned word = 0; !is_global && word < kArrayBytes / 4; word += kThreads)
        body += fmt::format("mad.lo.u32 %r0, %t, 4, %tile; st.shared.u32 [%r0+{}], 0;", word * 4);
    body += "bar.sync 0;";
    unsigned r = 1;
    for (const Move& move : moves) {
        if (move.kind >= Move::BlockBarrier) {
            body += move.kind == Move::BlockBarrier ? "bar.sync 0;" : "bar.warp.sync -1;";
            continue;
        }
        body += fmt::format(
            "selp.u32 %r{0}, {1}, {2}, %p; mad.lo.u32 %r{0}, %t, {3}, %r{0}; and.b32 %r{0}, %r{0}, "
            "255;",
            r, move.shift + move.odd_shift, move.shift, move.stride);
        body +=
            is_global
                ? fmt::format(
                      "mad.wide.u32 %d{0}, %block, {1}, %a; mad.wide.u32 %d{0}, %r{0}, {2}, %d{0};",
                      r, part_bytes, move.bytes)
                : fmt::format("mad.lo.u32 %r{0}, %r{0}, {1}, %tile;", r, move.bytes);
        const std::string form =
            fmt::format("{}.u{}", is_global ? "global" : "shared", move.bytes * 8);
        const std::string address = fmt::format("%{}{}", is_global ? 'd' : 'r', r++);
        if (move.kind == Move::Store) body += fmt::format("st.{} [{}], %t;", form, address);
        for (unsigned load = 0;
             move.kind != Move::Store && load < (move.kind == Move::Loads ? 3 : 1); ++load)
            body += fmt::format("ld.{} %r{}, [{}+{}];", form, r++, address,
                                (2 - load) * (move.kind == Move::Loads ? Move::kBurstStep / 4 : 0));
    }
    return body;
}

/// Compares every access with every earlier one at the same byte.
bool has_race_by_model(const std::vector<Move>& moves, unsigned part_bytes) {
    struct Use {
        unsigned block, thread, block_barriers, all_barriers;
        bool writes;
    };
    std::map<unsigned, std::vector<Use>> uses;
    const auto races = [&](unsigned byte, Use next) {
        std::vector<Use>& earlier = uses[byte];
        const bool found = std::ranges::any_of(earlier, [&](const Use& old) {
            const bool is_ordered =
                old.block == next.block &&
                (old.thread == next.thread || old.block_barriers != next.block_barriers ||
                 (old.thread / 32 == next.thread / 32 && old.all_barriers != next.all_barriers));
            return (old.writes || next.writes) && !is_ordered;
        });
        earlier.push_back(next);
        return found;
    };
    for (const unsigned block :
         {0U, 1U, Move::kOddBlock - 1, Move::kOddBlock, Move::kOddBlock + 1}) {
        Use use{block, 0, 0, 0, false};
        for (const Move& move : moves) {
            use.block_barriers += move.kind == Move::BlockBarrier ? 1 : 0;
            use.all_barriers += move.kind >= Move::BlockBarrier ? 1 : 0;
            use.writes = move.kind == Move::Store;
            const unsigned count = move.kind == Move::Loads         ? 3
                                   : move.kind < Move::BlockBarrier ? 1
                                                                    : 0;
            for (unsigned item = 0; item < count * kThreads * move.bytes; ++item) {
                use.thread = item / move.bytes % kThreads;
                const unsigned further = item / move.bytes / kThreads * Move::kBurstStep / 4;
                if (races(block * part_bytes + move.offset(block, use.thread) + further +
                              item % move.bytes,
                          use))
                    return true;
            }
        }
    }
    return false;
}

void expect_races_as_model(bool is_global) {
    std::mt19937 random(is_global ? 1 : 2);
    std::array<unsigned, 2> verdicts{};
    for (unsigned round = 0; round < 400; ++round) {
        const std::vector<Move> moves = random_moves(random);
        const unsigned part_bytes = is_global && random() % 4 == 0 ? 256 : kArrayBytes;
        const std::string body = body_of(moves, is_global, part_bytes);
        const bool expected = has_race_by_model(moves, part_bytes);
        ++verdicts[expected ? 1 : 0];
        for (const unsigned cores : {1, 3}) {
            const LaunchOutcome outcome = TwoArrays(kBlocks * kArrayBytes).launch(body, cores);
            ASSERT_EQ(has_kind(outcome, trace::FindingKind::Race), expected) << body << cores;
            ASSERT_TRUE(expected || outcome.findings.empty()) << body;
        }
    }
    EXPECT_THAT(verdicts, testing::Each(testing::Gt(60U)));
}

TEST(ShortCuts, FindTheRacesOfAModelInSharedMemory) { expect_races_as_model(false); }

TEST(ShortCuts, FindTheRacesOfAModelInGlobalMemory) { expect_races_as_model(true); }

TEST(ShortCuts, FindARaceBetweenAnInputAndAnOutputThatAreOneArray) {
    const std::string shifts = R"(mad.lo.u32 %r0, %block, 64, %t;
        mad.wide.u32 %d0, %r0, 4, %a; mad.wide.u32 %d1, %r0, 4, %b;
        ld.global.u32 %r1, [%d1+256]; st.global.u32 [%d0], %r1;)";
    EXPECT_THAT(TwoArrays(8192).launch(shifts, 3).findings, testing::IsEmpty());
    EXPECT_TRUE(has_kind(TwoArrays(8192).launch(shifts, 3, true), trace::FindingKind::Race));
}

// Only the last load of the burst goes wrong, and only in the last block.
TEST(ShortCuts, CheckEveryLoadOfABurst) {
    const auto sum_to = [](unsigned last) {
        return fmt::format(R"(mad.lo.u32 %r0, %block, 64, %t; mad.wide.u32 %d0, %r0, 4, %a;
            ld.global.u32 %r1, [%d0]; ld.global.u32 %r2, [%d0+4]; add.u32 %r3, %r1, %r2;
            ld.global.u32 %r4, [%d0+{}]; add.u32 %r5, %r3, %r4; setp.eq.u32 %p, %r5, 7; @%p trap;)",
                           last);
    };
    constexpr unsigned kBytes = kBlocks * kThreads * 4 + 8;
    const LaunchOutcome sound = TwoArrays(kBytes).launch(sum_to(8), 3);
    EXPECT_THAT(sound.findings, testing::IsEmpty());
    EXPECT_EQ(sound.launch.counters.global_load_sectors, kBlocks * 2 * (4 + 5 + 5));
    EXPECT_TRUE(has_kind(TwoArrays(kBytes).launch(sum_to(12), 3), trace::FindingKind::OutOfBounds));
    TwoArrays cut(kBytes);
    cut.a().erase(kBytes - 4, 4);
    EXPECT_TRUE(has_kind(cut.launch(sum_to(8), 3), trace::FindingKind::Uninitialised));
}

// More updates than may wait at once, of floats whose sum depends on their order.
TEST(Tallies, GiveTheSameBitsOnAnyNumberOfCores) {
    const std::string body = R"(mov.u32 %r0, 0; mad.lo.u32 %r1, %block, 64, %t;
        TOP: mad.lo.u32 %r1, %r1, 1664525, 1013904223; shr.u32 %r2, %r1, 28; cvt.rn.f32.s32 %f, %r1;
        mad.wide.u32 %d0, %r2, 4, %a; red.global.add.f32 [%d0], %f;
        add.u32 %r0, %r0, 1; setp.lt.u32 %p, %r0, 5000; @%p bra TOP;)";
    TwoArrays one(64);
    const LaunchOutcome alone = one.launch(body, 1);
    EXPECT_THAT(alone.findings, testing::IsEmpty());
    EXPECT_THAT(one.words_of_a(), testing::Each(testing::Ne(0U)));
    TwoArrays many(64);
    EXPECT_EQ(many.launch(body, 3).launch.counters, alone.launch.counters);
    EXPECT_EQ(many.words_of_a(), one.words_of_a());
}

TEST(Tallies, AreSeenAtOnceByAThreadThatReadsThemUnderAnotherName) {
    const std::string body = R"(mad.lo.u32 %r0, %block, 64, %t;
        mad.wide.u32 %d0, %r0, 4, %a; mad.wide.u32 %d1, %r0, 4, %b; red.global.add.u32 [%d0], 5;
        ld.global.u32 %r1, [%d1]; add.u32 %r1, %r1, 1; st.global.u32 [%d1], %r1;)";
    TwoArrays arrays(kBlocks * kThreads * 4);
    EXPECT_THAT(arrays.launch(body, 3, true).findings, testing::IsEmpty());
    EXPECT_THAT(arrays.words_of_a(), testing::Each(6U));
}

TEST(Tallies, AreTakenBackWhenALateBlockIsAtFault) {
    const std::string body = R"(red.global.add.u32 [%a], 1;
        mad.lo.u32 %r0, %block, 64, %t; min.u32 %r0, %r0, 1534;
        mad.wide.u32 %d0, %r0, 4, %b; st.global.u32 [%d0], %t;)";
    TwoArrays arrays(kBlocks * kThreads * 4);
    EXPECT_TRUE(has_kind(arrays.launch(body, 3), trace::FindingKind::Race));
    EXPECT_EQ(arrays.words_of_a().front(), kBlocks * kThreads);
}

TEST(AccessCosts, AgreeWithSetsOnRandomAddresses) {
    std::mt19937 random(3);
    const machine::MemoryOperation operation{machine::AccessKind::Atomic};
    for (unsigned round = 0; round < 2000; ++round) {
        machine::Access access;
        access.operation = &operation;
        access.bytes = 4;
        access.address = (1U << 28U) + random() % 32 * 4;
        access.delta.fill(0);
        access.base = access.address;
        access.lanes =
            round % 2 == 0 ? machine::kAllLanes : machine::LaneMask(random() | 1U << round % 32);
        const int reach = 2 << random() % 22;
        std::map<std::uint64_t, std::map<std::uint64_t, unsigned>> by_sector;
        std::map<std::uint64_t, std::set<std::uint64_t>> by_bank;
        for (const unsigned lane : machine::EachLane(access.lanes)) {
            const int delta = lane == machine::first_lane(access.lanes)
                                  ? 0
                                  : (int(random() % reach) - reach / 2) * 4;
            access.delta[lane] = delta;
            access.low = std::min(access.low, delta);
            access.high = std::max(access.high, delta);
            const std::uint64_t address = access.address + delta;
            ++by_sector[address / 32][address];
            by_bank[address / 4 % 32].insert(address);
        }
        unsigned turns = 0;
        for (const auto& [sector, lanes] : by_sector)
            turns += std::ranges::max_element(lanes, {}, [](const auto& at) {
                         return at.second;
                     })->second;
        std::size_t passes = 0;
        for (const auto& [bank, words] : by_bank) passes = std::max(passes, words.size());
        ASSERT_EQ(observers::count_sectors(access), by_sector.size());
        ASSERT_EQ(observers::count_atomic_sectors(access), turns);
        ASSERT_EQ(observers::count_bank_passes(access).wavefronts, passes);
    }
}

}  // namespace
}  // namespace warpschool::device
