/// @file
/// What a folder of results remembers of its class, so that grading some students leaves the rest.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "classroom/results/store.hpp"
#include "classroom/results/student.hpp"
#include "classroom/results/work.hpp"

namespace warpschool::classroom {

/// The class as the last run left it.
struct Roll {
    std::string title{};
    std::vector<std::string> exercises{};
    std::vector<std::string> handins{};
    std::vector<Student> students{};  ///< Those who have been on a sheet.
};

/// What we have written into an instructor's sheets. Anything else in them is not ours to change.
struct MarkLedger {
    std::string title{};   ///< The assignment's, when `column` was filled.
    std::string column{};  ///< The heading that was last filled.
    /// By column and row: each value that the platform may still hold, the oldest first.
    std::map<std::string, std::map<std::string, std::vector<std::string>>> cells{};
    /// By student: scores that went into a sheet before there was a ledger.
    std::map<std::string, double> unplaced_scores{};
};

/// Reading a damaged file is a support::UsageError that names it, and the cure.
class Records {
public:
    explicit Records(const Store& store) : store_(store) {}

    /// The hand-ins that have been read, without their entries, but for those that are known.
    std::vector<Handin> handins_besides(const std::vector<Handin>& known) const;
    bool has(const std::string& id) const { return std::filesystem::exists(file_of(id)); }
    Work work(const std::string& id) const { return read_work(file_of(id)); }
    std::optional<Work> work_if_whole(const std::string& id) const;
    void put(const Work& work) const { put_text(work.handin.id, work_text(work)); }
    void forget(const std::string& id) const { std::filesystem::remove(file_of(id)); }

    /// For a run that keeps its own copies until it is done. Verdicts and scores are left out.
    Work read_work(const std::filesystem::path& file) const;
    std::string work_text(const Work& work) const;
    void put_text(const std::string& id, const std::string& text) const;

    bool has_roll() const { return std::filesystem::exists(store_.state() / "class.json"); }
    Roll roll() const;
    void put(const Roll& roll) const;

    MarkLedger marks() const;
    void put(const MarkLedger& marks) const;

private:
    std::filesystem::path file_of(const std::string& id) const;
    std::optional<Work> load(const std::filesystem::path& file,
                             const std::optional<std::string>& cure) const;

    const Store& store_;
};

/// Gives records to a folder that has reports but none, as the first release left it.
void recover_records(const Store& store);

}  // namespace warpschool::classroom
