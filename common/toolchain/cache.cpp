#include "toolchain/cache.hpp"

#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <thread>
#include <vector>

#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/text.hpp"
#include "toolchain/seal.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;

constexpr std::uint64_t kDefaultSizeLimit = std::uint64_t{2} << 30U;
constexpr const char* kEntries = "entries-1";  // The number is the version of their format.

/// Somebody may still be using what is younger than this.
constexpr std::chrono::hours kGrace{1};

/// Measuring a full cache takes longer than a learner should wait at every save.
constexpr std::chrono::minutes kTrimInterval{10};

bool can_write_in(const fs::path& folder) {
    std::error_code error;
    fs::create_directories(folder, error);
    return !error && access(folder.c_str(), W_OK) == 0;
}

fs::path standard_cache_folder() {
    using support::environment_variable;
    if (const std::string named = environment_variable(kCacheVariable); !named.empty())
        return named;
    const std::string home = environment_variable("HOME");
    for (const fs::path& base : {fs::path(environment_variable("XDG_CACHE_HOME")),
                                 home.empty() ? fs::path() : fs::path(home) / ".cache"}) {
        if (base.is_absolute() && can_write_in(base / "warpschool")) return base / "warpschool";
    }
    // We run what is in the cache, so in a public place it has to be ours alone.
    fs::path fallback = "/tmp/warpschool-cache-" + std::to_string(getuid());
    mkdir(fallback.c_str(), 0700);
    struct stat status {};
    if (lstat(fallback.c_str(), &status) != 0 || !S_ISDIR(status.st_mode) ||
        status.st_uid != getuid()) {
        throw support::Fault(
            std::string("there is nowhere to keep compiled files. Name a folder in ") +
            kCacheVariable + ".");
    }
    return fallback;
}

/// Moves it away first, so that nobody finds half an entry.
void discard_entry(const fs::path& entry, const fs::path& drafts) {
    std::error_code missing;
    const support::TemporaryFolder bin(drafts);
    fs::rename(entry, bin.path() / "entry", missing);
}

struct StoredEntry {
    fs::path path;
    fs::file_time_type used;
    std::uint64_t bytes = 0;
};

std::vector<StoredEntry> entries_by_age(const fs::path& folder) {
    std::vector<StoredEntry> entries;
    std::error_code error;  // Others add and remove entries as we look.
    for (const auto& entry : fs::directory_iterator(folder, error)) {
        StoredEntry stored{entry.path(), entry.last_write_time(error)};
        if (error) continue;
        for (const auto& file : fs::directory_iterator(entry, error)) {
            const std::uintmax_t bytes = file.file_size(error);
            if (!error) stored.bytes += bytes;
        }
        entries.push_back(std::move(stored));
    }
    std::sort(entries.begin(), entries.end(),
              [](const auto& left, const auto& right) { return left.used < right.used; });
    return entries;
}

}  // namespace

Cache::Cache(fs::path folder, std::uint64_t size_limit)
    : folder_(std::move(folder)), size_limit_(size_limit) {
    folder_ = fs::absolute(folder_);
}

Cache Cache::standard() {
    const std::string size = support::environment_variable(kCacheSizeVariable);
    return {standard_cache_folder(), size.empty() ? kDefaultSizeLimit : support::parse_size(size)};
}

fs::path Cache::place_of(const std::string& key) const {
    return folder_ / kEntries / support::hash_of(key);
}

bool Cache::holds(const std::string& key) const {
    std::error_code missing;
    fs::last_write_time(place_of(key), fs::file_time_type::clock::now(), missing);
    return is_intact(place_of(key));
}

std::optional<fs::path> Cache::obtain(const std::string& key, const Maker& make,
                                      const support::Runner& runner) const {
    fs::path entry = place_of(key);
    if (holds(key)) return entry;

    // Keys share a fixed set of lock files, so that none ever has to be removed.
    const std::string name = entry.filename().string();
    std::optional<support::FileLock> lock;
    while (!(lock = support::FileLock::try_acquire(folder_ / "locks" / name.substr(0, 3)))) {
        runner.check_cancelled();
        std::this_thread::sleep_for(std::chrono::milliseconds(20));
    }
    if (holds(key)) return entry;

    const support::TemporaryFolder draft(folder_ / "drafts");
    if (!make(draft.path())) return std::nullopt;
    seal(draft.path());
    fs::create_directories(entry.parent_path());
    if (fs::exists(fs::symlink_status(entry))) discard_entry(entry, folder_ / "drafts");
    fs::rename(draft.path(), entry);
    trim();
    return entry;
}

void Cache::trim() const {
    const auto lock = support::FileLock::try_acquire(folder_ / "locks" / "trim");
    if (!lock) return;
    const auto now = fs::file_time_type::clock::now();
    std::error_code ignored;
    const auto trimmed = fs::last_write_time(folder_ / "trimmed", ignored);
    if (!ignored && trimmed > now - kTrimInterval && trimmed <= now) return;
    support::write_file(folder_ / "trimmed",
                        "The cache was last measured when this was written.\n");

    for (const auto& abandoned : fs::directory_iterator(folder_ / "drafts", ignored)) {
        const auto written = abandoned.last_write_time(ignored);
        if (!ignored && written < now - kGrace) fs::remove_all(abandoned, ignored);
    }

    const std::vector<StoredEntry> entries = entries_by_age(folder_ / kEntries);
    std::uint64_t total = 0;
    for (const StoredEntry& entry : entries) total += entry.bytes;
    for (const StoredEntry& entry : entries) {
        if (total <= size_limit_ || entry.used > now - kGrace) break;
        discard_entry(entry.path, folder_ / "drafts");
        total -= entry.bytes;
    }
}

}  // namespace warpschool::toolchain
