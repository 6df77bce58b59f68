/// @file
/// Finds the students in a platform's download, or in a folder of hand-ins.
#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "classroom/handins/archive.hpp"
#include "classroom/handins/entry.hpp"

namespace warpschool::classroom {

/// Whose way of naming a hand-in follows.
enum class Platform { None, Canvas, Moodle };

/// One student's hand-in, not yet opened.
struct Handin {
    std::string id;  ///< The platform's, or the folder's name.
    std::string name;
    Platform platform = Platform::None;
    std::string late{};  ///< The platform's word for it, if it is late.
    std::vector<Entry> entries{};
    std::string upload{};  ///< The whole name of one of its files on Canvas, to return feedback by.
};

/// A class's hand-ins.
struct Download {
    std::vector<Handin> handins;      ///< In the order of their ids.
    std::vector<std::string> strays;  ///< What belongs to no student.
};

/// @param scratch An empty folder, into which an archive is unpacked.
/// @param skipped A folder that is no hand-in, should it lie directly in `place`.
/// @throws support::UsageError if it is missing or damaged, or holds no hand-in.
Download read_download(const std::filesystem::path& place, const std::filesystem::path& scratch,
                       const std::filesystem::path& skipped, const Opening& opening);

/// A folder or file taken as one student's hand-in; std::nullopt if it cannot be one.
std::optional<Handin> as_one_handin(const std::filesystem::path& place,
                                    const std::string& encoding);

/// A folder's entries by name, without following links.
/// @throws std::filesystem::filesystem_error
std::vector<Entry> list_folder(const std::filesystem::path& folder, const std::string& encoding);

}  // namespace warpschool::classroom
