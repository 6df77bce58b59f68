/// @file
/// The one cache that serves every compile.
#pragma once

#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <string>

#include "support/process.hpp"

namespace warpschool::toolchain {

/// Names the cache's folder.
inline constexpr const char* kCacheVariable = "WARPSCHOOL_CACHE";
/// Sets the cache's size, as in "500M".
inline constexpr const char* kCacheSizeVariable = "WARPSCHOOL_CACHE_SIZE";

/// Folders of build products, by key. Any number of threads and processes may share it. When it
/// outgrows its size, the entries that were used longest ago go, but none used in the last hour.
class Cache {
public:
    /// Fills an empty folder, and returns whether the result is fit to keep under its key.
    using Maker = std::function<bool(const std::filesystem::path& folder)>;

    Cache(std::filesystem::path folder, std::uint64_t size_limit);

    /// The user's cache: kCacheVariable, or warpschool/ in XDG_CACHE_HOME or ~/.cache.
    static Cache standard();

    /// The entry for a key, made first if it is missing or damaged. Of several callers one makes
    /// it and the others wait, until `runner` is cancelled.
    /// @return Its folder; std::nullopt if `make` declined to keep it.
    std::optional<std::filesystem::path> obtain(const std::string& key, const Maker& make,
                                                const support::Runner& runner) const;

    /// Where the entry for a key is, or will be.
    std::filesystem::path place_of(const std::string& key) const;

    /// Marks the entry as just used. @return Whether it is there, and as it was made.
    bool holds(const std::string& key) const;

    const std::filesystem::path& folder() const { return folder_; }

private:
    void trim() const;

    std::filesystem::path folder_;
    std::uint64_t size_limit_;
};

}  // namespace warpschool::toolchain
