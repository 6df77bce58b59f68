/// @file
/// One run of `grade` up to its verdicts: who is in the class, and what each handed in.
#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>

#include "classroom/intake.hpp"
#include "classroom/marking.hpp"
#include "classroom/results/records.hpp"
#include "classroom/sheets/gradebook.hpp"
#include "support/files.hpp"

namespace warpschool::classroom {

/// The folder that one run works in. It clears what a run of the same name left when it was killed.
class Workspace {
public:
    /// @throws support::UsageError if a run of that name is at work.
    Workspace(const Store& store, const std::string& name);
    ~Workspace();
    Workspace(const Workspace&) = delete;
    Workspace& operator=(const Workspace&) = delete;

    const std::filesystem::path& path() const { return path_; }

private:
    std::optional<support::FileLock> lock_;
    std::filesystem::path path_;
};

/// Hand-ins wait on disk between the steps, so that memory does not grow with them.
class ClassRun {
public:
    /// Reads every input. It changes nothing that an earlier run left.
    /// @throws support::UsageError if the request cannot be met.
    ClassRun(const Grading& grading, const ClassRequest& request, const Store& store,
             const Workspace& workspace);

    /// Makes this run's hand-ins and class those that the folder of results remembers.
    void record() const;

    /// A hand-in with its verdicts and scores.
    Work scored_work(const std::string& handin) const;

    /// Those whom an option such as --overwrite names. "all" names everyone.
    /// @throws support::UsageError if a name fits nobody.
    std::set<std::size_t> students_named(const std::vector<std::string>& names,
                                         const char* option) const;

    const ClassList& list() const { return list_; }
    const Rules& rules() const { return *rules_; }
    const std::vector<std::string>& strays() const { return handins_.strays; }
    Marking& marking() { return marking_; }
    std::optional<Gradebook>& gradebook() { return gradebook_; }
    bool files_were_copied() const { return files_were_copied_; }

    /// What the instructor should know of the inputs.
    std::vector<std::string> notes() const;

    /// Where the filled sheet goes, in the folder of results.
    std::filesystem::path filled_sheet_name() const;

private:
    /// Where a hand-in's work is taken from.
    enum class Origin { Download, Record, NewerRecord };

    Download open_download() const;
    void gather_handins(Roll& roll);
    void open_gradebook();
    void choose_handins_to_read();
    std::pair<Work, Origin> find_work(const Handin& handin) const;
    void take_in();
    std::optional<std::string> path_chosen(const std::string& choice,
                                           const std::string& handin) const;
    Terms terms_for(const std::string& handin) const;
    std::filesystem::path parked(const std::string& handin) const;

    const Grading& grading_;
    const ClassRequest& request_;
    const Workspace& workspace_;
    Records records_;
    Intake intake_;
    Marking marking_;
    ClassHandins handins_;
    std::optional<Gradebook> gradebook_;
    ClassList list_;
    std::optional<Rules> rules_;
    std::set<std::string> to_read_;
    std::set<std::string> carried_;   ///< Hand-ins that an earlier run read.
    std::set<std::string> outdated_;  ///< Those of them that this download has an older form of.
    std::size_t stale_ = 0;  ///< Those of them with a verdict that this run would not repeat.
    bool files_were_copied_ = false;
};

}  // namespace warpschool::classroom
