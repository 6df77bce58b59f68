#include "toolchain/cache.hpp"

#include <gmock/gmock.h>

#include <atomic>
#include <thread>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/local_runner.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

class CacheTest : public testing::Test {
protected:
    /// An entry of 400 bytes, in a cache with room for two.
    fs::path entry(const std::string& key) {
        const auto make = [&](const fs::path& folder) {
            ++made_;
            std::this_thread::sleep_for(std::chrono::milliseconds(30));
            support::write_file(folder / "product", std::string(400, 'x'));
            return true;
        };
        return cache_.obtain(key, make, runner_).value();
    }

    static void age(const fs::path& path, int hours) {
        fs::last_write_time(path, fs::file_time_type::clock::now() - std::chrono::hours(hours));
    }

    support::TemporaryFolder folder_;
    support::LocalRunner runner_;
    Cache cache_{folder_.path(), 1000};
    std::atomic<int> made_ = 0;
};

TEST_F(CacheTest, MakesAnEntryOnceForManyCallers) {
    std::vector<std::jthread> callers(6);
    for (std::jthread& caller : callers) {
        caller = std::jthread([&] { EXPECT_EQ(fs::file_size(entry("key") / "product"), 400U); });
    }
    callers.clear();
    EXPECT_EQ(made_, 1);
}

TEST_F(CacheTest, MakesADamagedEntryAgainOnceForManyCallers) {
    const std::string whole(400, 'x');
    const std::vector<std::function<void(const fs::path&)>> damages{
        [](const fs::path& file) { fs::resize_file(file, 20); },
        [](const fs::path& file) { fs::resize_file(file, 0); },
        [](const fs::path& file) { fs::remove(file); },
        [](const fs::path& file) {
            const auto written = fs::last_write_time(file);
            std::string bytes = support::read_file(file);
            bytes.back() ^= 1;
            support::write_file(file, bytes);
            fs::last_write_time(file, written);
        },
        [](const fs::path& file) {
            fs::remove(file);
            fs::create_directory(file);
        },
        [](const fs::path& file) {
            fs::remove_all(file.parent_path());
            support::write_file(file.parent_path(), "no folder");
        }};
    for (const char* name : {"product", "checksum"}) {
        for (const auto& damage : damages) {
            damage(entry("key") / name);
            made_ = 0;
            std::vector<std::jthread> callers(4);
            for (std::jthread& caller : callers) {
                caller = std::jthread(
                    [&] { EXPECT_EQ(support::read_file(entry("key") / "product"), whole); });
            }
            callers.clear();
            EXPECT_EQ(made_, 1) << name << ", damage " << &damage - damages.data();
        }
    }
}

TEST_F(CacheTest, KeepsNothingOfADeclinedOrCancelledEntry) {
    EXPECT_EQ(cache_.obtain(
                  "key", [](const fs::path&) { return false; }, runner_),
              std::nullopt);
    EXPECT_THROW(cache_.obtain(
                     "key", [](const fs::path&) -> bool { throw support::Cancelled(); }, runner_),
                 support::Cancelled);
    EXPECT_TRUE(fs::is_empty(folder_.path() / "drafts"));
    entry("key");
    EXPECT_EQ(made_, 1);
}

TEST_F(CacheTest, AWaitingCallerCanBeCancelled) {
    support::LocalRunner impatient;
    impatient.cancel();
    const auto make = [&](const fs::path&) {
        EXPECT_THROW(cache_.obtain("key", {}, impatient), support::Cancelled);
        return false;
    };
    cache_.obtain("key", make, runner_);
}

TEST_F(CacheTest, DropsWhatWasUsedLongestAgo) {
    const fs::path used_again = entry("a");
    const fs::path forgotten = entry("b");
    age(used_again, 9);
    age(forgotten, 5);
    entry("a");
    age(folder_.path() / "trimmed", 1);
    entry("c");
    EXPECT_TRUE(fs::exists(used_again));
    EXPECT_FALSE(fs::exists(forgotten));
}

TEST_F(CacheTest, SparesWhatMayBeInUseAndClearsAbandonedDrafts) {
    const fs::path abandoned = folder_.path() / "drafts" / "old";
    const fs::path first = entry("a");
    entry("b");
    fs::create_directories(abandoned);
    age(abandoned, 2);
    age(folder_.path() / "trimmed", 1);
    entry("c");
    EXPECT_TRUE(fs::exists(first));
    EXPECT_FALSE(fs::exists(abandoned));
}

}  // namespace
}  // namespace warpschool::toolchain
