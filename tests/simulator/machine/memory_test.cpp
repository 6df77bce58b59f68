#include "simulator/machine/memory/memory.hpp"

#include <gmock/gmock.h>

#include <random>
#include <set>

#include "simulator/machine/memory/byte_set.hpp"
#include "simulator/machine/memory/undo_log.hpp"

namespace warpschool::machine {
namespace {

using testing::Each;
using testing::ElementsAre;
using testing::Ne;

std::vector<std::uint8_t> bytes_of(const Storage& storage) {
    std::vector<std::uint8_t> bytes(storage.size());
    storage.read(0, bytes.data(), bytes.size());
    return bytes;
}

TEST(Storage, FreshBytesAreGarbageThatTheSeedDecides) {
    EXPECT_THAT(bytes_of(Storage(1000, 1)), Each(Ne(0)));
    EXPECT_EQ(bytes_of(Storage(1000, 1)), bytes_of(Storage(1000, 1)));
    EXPECT_NE(bytes_of(Storage(1000, 1)), bytes_of(Storage(1000, 2)));
}

TEST(Storage, KnowsEachByteThatWasWritten) {
    Storage storage(200, 1);
    storage.fill(61, 0, 6);
    EXPECT_TRUE(storage.is_written(61, 6));
    EXPECT_EQ(storage.unwritten_bytes(60, 8), 0b10000001U);
    EXPECT_EQ(storage.find_unwritten(61, 100, false), 67U);
    EXPECT_EQ(storage.find_unwritten(0, 200, true), std::nullopt);
}

TEST(Storage, ACopyKeepsWhatIsUnwrittenAndWhy) {
    Storage source(16, 1);
    source.fill(0, 7, 12);
    source.mark_tainted(8, {5, 1});
    Storage copy(32, 2);
    copy.fill(0, 0, 32);
    copy.copy_from(16, source, 0, 16);
    EXPECT_EQ(copy.unwritten_bytes(0, 32), 0xF1000000U);
    EXPECT_EQ(copy.find_unwritten(0, 32, true), 24U);
    EXPECT_EQ(copy.taint_at(24).origin, 5U);
    EXPECT_EQ(bytes_of(copy)[24], 7);
}

TEST(Storage, ZerosFillWhatWasOnceWrittenAndErased) {
    Storage storage(4, 1);
    storage.fill(0, 9, 4);
    storage.erase(0, 4);
    storage.fill(0, 0, 4);
    EXPECT_THAT(bytes_of(storage), ElementsAre(0, 0, 0, 0));
}

TEST(Storage, NoticesWhatTheHostWroteIntoSharedBytes) {
    std::vector<std::byte> backing(64);
    Storage storage(backing.size(), 1, backing.data());
    storage.strew_garbage();
    backing[20] = std::byte{0};
    EXPECT_EQ(storage.unwritten_bytes(20, 4), 0U);
    EXPECT_EQ(storage.unwritten_bytes(32, 4), 0b1111U);
}

TEST(Storage, ALongCopyKeepsWhatIsUnwrittenToTheByte) {
    constexpr std::uint64_t kBytes = 100'000, kFirst = 30'001, kWritten = 40'000;
    Storage source(kBytes, 1), target(kBytes, 2);
    source.fill(kFirst, 7, kWritten);
    target.fill(0, 9, kBytes);
    target.copy_from(3, source, 0, kBytes - 3);
    EXPECT_TRUE(target.is_written(0, 3));
    EXPECT_TRUE(target.is_written(kFirst + 3, kWritten));
    for (const std::uint64_t at : {std::uint64_t{3}, kFirst + 2, kFirst + 3 + kWritten, kBytes - 1})
        EXPECT_FALSE(target.is_written(at, 1)) << at;
    std::array<std::uint8_t, 8> aligned{}, shifted{};
    target.read(8, aligned.data(), aligned.size());
    target.read(9, &shifted[1], shifted.size() - 1);
    shifted[0] = aligned[0];
    EXPECT_EQ(aligned, shifted);
}

TEST(UndoLog, PutsBackValuesAndWhatWasUnwritten) {
    Storage storage(3 * StorageUndo::kChunkBytes + 10, 1);
    storage.fill(100, 3, 50);
    const std::vector<std::uint8_t> before = bytes_of(storage);
    UndoLog log;
    for (const std::uint64_t offset :
         {std::uint64_t{120}, StorageUndo::kChunkBytes - 30, storage.size() - 60}) {
        log.of(storage).before_store(offset, 60);
        storage.fill(offset, 4, 60);
    }
    log.undo();
    EXPECT_EQ(bytes_of(storage), before);
    EXPECT_EQ(storage.find_unwritten(100, 100, false), 150U);
}

TEST(ByteSet, AgreesWithASetOfOffsets) {
    std::mt19937 random(7);
    for (int round = 0; round < 20; ++round) {
        std::array<ByteSet, 2> sets;
        std::array<std::set<std::uint64_t>, 2> models;
        for (int step = 0; step < 12; ++step) {
            const std::uint64_t offset = random() % 200'000;
            const std::uint64_t bytes = 1 + random() % (step == round ? 40'000 : 300);
            sets[step % 2].add(offset, bytes);
            for (std::uint64_t at = offset; at < offset + bytes; ++at) models[step % 2].insert(at);
        }
        const auto common = std::find_if(models[0].begin(), models[0].end(),
                                         [&](std::uint64_t at) { return models[1].contains(at); });
        EXPECT_EQ(sets[0].first_common(sets[1]),
                  common == models[0].end() ? std::nullopt : std::optional(*common));
        sets[0].merge(std::move(sets[1]));
        models[0].merge(models[1]);
        EXPECT_EQ(sets[0].count(), models[0].size());
        EXPECT_EQ(sets[0].count(50'001, 70'000),
                  std::distance(models[0].lower_bound(50'001), models[0].lower_bound(120'001)));
    }
}

TEST(Memory, FindsAllocationsAndRemembersFreedOnes) {
    Memory memory(1);
    Allocation& first = memory.allocate(trace::MemoryKind::Device, 256, {});
    Allocation& second = memory.allocate(trace::MemoryKind::Device, 256, {});
    EXPECT_EQ(memory.find(first.info.address + 255), &first);
    EXPECT_EQ(memory.find(first.info.address + 256), nullptr);
    EXPECT_EQ(memory.find_near(first.info.address + 256), &first);
    EXPECT_EQ(memory.find_near(second.info.address - 4), &second);
    memory.release(first, {});
    EXPECT_NE(memory.allocate(trace::MemoryKind::Device, 256, {}).info.address, first.info.address);
    EXPECT_TRUE(memory.find(first.info.address)->freed);
}

TEST(Memory, StepsOverLiveAllocationsWhenItsRangeRunsOut) {
    Memory memory(1);
    const Allocation& kept = memory.allocate(trace::MemoryKind::Device, 64, {});
    std::uint64_t last_address = kept.info.address;
    bool wrapped = false;
    for (int round = 0; round < 70'000; ++round) {
        Allocation& passing = memory.allocate(trace::MemoryKind::Device, 64, {});
        wrapped |= passing.info.address < std::exchange(last_address, passing.info.address);
        memory.release(passing, {});
    }
    EXPECT_TRUE(wrapped);
    EXPECT_EQ(memory.find(kept.info.address), &kept);
}

}  // namespace
}  // namespace warpschool::machine
