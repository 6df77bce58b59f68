/// @file
/// Unpacks archives that nobody trusts. Each is parsed by a program in the sandbox. Files are
/// stored under numbers, so no name in an archive ever reaches the file system.
#pragma once

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "classroom/handins/entry.hpp"
#include "classroom/handins/limits.hpp"
#include "support/process.hpp"

namespace warpschool::classroom {

/// What it takes to open students' files.
struct Opening {
    support::Runner& runner;    ///< Starts git.
    support::Runner& confined;  ///< Starts the unpacker, in the sandbox.
    std::string unpacker;       ///< The program warpschool-unpack.
    std::string encoding{};     ///< As for read_text().
};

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

    /// If the unpacker crashes or hangs, that is the archive's problem, and what it had found
    /// stays.
    /// @param name The archive's own, which names the file in a bare .gz.
    /// @throws support::Fault if the machine fails, as with a full disk.
    Unpacked unpack(const std::string& file, std::string_view name);

    /// Counts an entry. @return Why it is one too many; empty if it is not.
    std::string count_entry() { return used_.count_entry(limits_); }

    /// A new path in the folder.
    std::string new_file();

    const std::string& encoding() const { return opening_.encoding; }

private:
    support::Outcome run_unpacker(const std::string& file, std::string_view name,
                                  const std::filesystem::path& into);
    bool read_listing(const std::filesystem::path& folder, Unpacked& unpacked);

    std::filesystem::path folder_;
    Limits limits_;
    Opening opening_;
    Tally used_;
    int breakdowns_ = 0;
    std::uint64_t serial_ = 0;
};

}  // namespace warpschool::classroom
