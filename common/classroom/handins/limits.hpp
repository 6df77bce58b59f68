/// @file
/// How much is read of students' files.
#pragma once

#include <cstdint>
#include <string>

namespace warpschool::classroom {

/// The largest source file that is read.
inline constexpr std::uint64_t kLargestSource = std::uint64_t{1} << 20U;

/// The largest notebook or text that is read. A notebook holds its pictures too.
inline constexpr std::uint64_t kLargestDocument = std::uint64_t{32} << 20U;

/// How deep archives may lie in one another, in one student's hand-in.
inline constexpr int kDeepestArchive = 5;

/// The most that all the archives and folders of one hand-in may hold.
struct Limits {
    std::uint64_t bytes = std::uint64_t{256} << 20U;
    std::uint64_t entries = 20'000;
    std::uint64_t seconds = 120;  ///< Of processor time, to unpack one archive.
};

/// The same for a whole class's download.
inline constexpr Limits kDownloadLimits{
    .bytes = std::uint64_t{32} << 30U, .entries = 1'000'000, .seconds = 3600};

/// What has been used of some limits.
struct Tally {
    std::uint64_t bytes = 0;
    std::uint64_t entries = 0;

    /// @return Why it is one too many; empty if it is not.
    std::string count_entry(const Limits& limits);

    /// @return Why they are too many; empty if they are not.
    std::string count_bytes(std::uint64_t more, const Limits& limits);
};

/// Why a source of that size is not read; empty if it is.
std::string size_objection(std::uint64_t bytes);

}  // namespace warpschool::classroom
