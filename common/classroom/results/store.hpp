/// @file
/// What a folder of results keeps between runs. Every file is written whole or not at all.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>

#include "classroom/handins/sources.hpp"
#include "classroom/results/grade.hpp"

namespace warpschool::classroom {

/// Any number of threads and processes may share one.
class Store {
public:
    explicit Store(const std::filesystem::path& out);

    /// The folder for all that is not a report.
    const std::filesystem::path& state() const { return state_; }

    const std::filesystem::path& out() const { return out_; }

    /// The seed that was asked for, or else the one that the folder was last graded with, or else a
    /// new one. It is remembered.
    /// @throws support::UsageError if the folder had one, and has lost it.
    std::uint64_t settle_seed(std::optional<std::uint64_t> asked) const;

    /// Keeps an answer in a folder of its own, which identical answers share.
    /// @param scratch A folder beside the store, for the draft.
    /// @return The answer's path.
    std::filesystem::path keep(const Sources& sources, const std::filesystem::path& scratch) const;

    /// std::nullopt if there is none, or it is damaged.
    std::optional<Verdict> verdict(const std::string& key) const;
    void put(const std::string& key, const Verdict& verdict) const;

private:
    std::optional<std::uint64_t> seed() const;
    std::string cure_for_lost_seed() const;

    std::filesystem::path out_;
    std::filesystem::path state_;
};

/// A hash of a kept answer and its headers, as they are on disk now.
std::string hash_of_copy(const std::filesystem::path& answer);

}  // namespace warpschool::classroom
