/// @file
/// Reads a student's Git repository without obeying it: its configuration can name programs to run,
/// so git is shown its objects and references and nothing else.
#pragma once

#include <cstdint>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "support/process.hpp"

namespace warpschool::classroom {

/// A commit, with its dates in seconds since 1970. One that git cannot read is 0.
struct Commit {
    std::string id;
    std::int64_t written = 0;  ///< Its author's date.
    std::int64_t committed = 0;
    std::vector<std::string> parents{};
};

/// A branch, of the repository or of one of its remotes.
struct Branch {
    std::string name;
    std::string commit;
};

/// What git says of a repository. Where it finds nothing, the result is empty.
class Repository {
public:
    /// Whether a folder is a `.git`, or a bare repository.
    static bool is_at(const std::filesystem::path& folder);

    /// @param scratch A path that does not exist yet.
    Repository(const std::filesystem::path& folder, std::filesystem::path scratch,
               support::Runner& runner);

    /// The commit that is checked out.
    std::string head() const;

    /// The most recent first.
    std::vector<Branch> branches() const;

    /// Those of the head and of every branch, each after its parents.
    std::vector<Commit> commits() const;

    /// Writes a commit's files as a zip. @return Why it could not; empty if it did.
    std::string export_to(const std::string& commit, const std::string& file) const;

private:
    support::Outcome git(std::vector<std::string> words, std::size_t output_limit) const;
    std::vector<std::string> lines_from(std::vector<std::string> words) const;

    std::filesystem::path view_;
    support::Runner& runner_;
};

}  // namespace warpschool::classroom
