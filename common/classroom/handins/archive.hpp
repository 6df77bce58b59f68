/// @file
/// Unpacks archives that nobody trusts. Files are stored under numbers, so no name in an archive
/// ever reaches the file system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "classroom/handins/entry.hpp"
#include "support/process.hpp"

namespace warpschool::classroom {

/// The largest source file that is read.
inline constexpr std::uint64_t kLargestSource = std::uint64_t{1} << 20U;

/// The largest notebook or text that is read. A notebook holds its pictures too.
inline constexpr std::uint64_t kLargestDocument = std::uint64_t{32} << 20U;

/// What it takes to open students' files.
struct Opening {
    support::Runner& runner;  ///< Starts git, and tells of an interrupt.
    std::string encoding{};   ///< As for read_text().
};

/// How deep archives may lie in one another, in one student's hand-in.
inline constexpr int kDeepestArchive = 5;

/// The most that all the archives and folders of one hand-in may hold.
struct Limits {
    std::uint64_t bytes = std::uint64_t{256} << 20U;
    std::uint64_t entries = 20'000;
};

/// The same for a whole class's download.
inline constexpr Limits kDownloadLimits{.bytes = std::uint64_t{32} << 30U, .entries = 1'000'000};

/// What came out of an archive.
struct Unpacked {
    std::vector<Entry> entries;  ///< With paths from the root. Its folders are not on disk.
    std::string problem{};       ///< Why it was not read to its end, as in "it is damaged".
};

/// Unpacks sources, documents and archives, and lists all else. Its limits hold for all its work
/// together.
class Unpacker {
public:
    Unpacker(std::filesystem::path folder, Limits limits, Opening opening)
        : folder_(std::move(folder)), limits_(limits), opening_(std::move(opening)) {}

    /// @param name The archive's own, which names the file in a bare .gz.
    /// @throws support::Fault if the machine fails, as with a full disk.
    Unpacked unpack(const std::string& file, std::string_view name);

    /// Counts an entry. @return Why it is one too many; empty if it is not.
    std::string count_entry();

    /// A new path in the folder.
    std::string new_file();

    const std::string& encoding() const { return opening_.encoding; }

private:
    class Reading;
    std::string count_bytes(std::uint64_t bytes);

    std::filesystem::path folder_;
    Limits limits_;
    Opening opening_;
    Limits used_{0, 0};
    std::uint64_t serial_ = 0;
};

/// Why a source of that size is not read; empty if it is.
std::string size_objection(std::uint64_t bytes);

}  // namespace warpschool::classroom
