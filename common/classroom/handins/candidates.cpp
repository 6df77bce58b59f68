#include "classroom/handins/candidates.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "classroom/text/source.hpp"
#include "classroom/text/words.hpp"
#include "judge/trial.hpp"
#include "support/files.hpp"
#include "support/text.hpp"
#include "support/tokens.hpp"

namespace warpschool::classroom {
namespace {

/// More than this are ambiguous anyway, and each is held in memory.
constexpr std::size_t kMostCandidates = 20;

/// The names in an interface's WARPSCHOOL_ANSWER(Result, name, (parameters)).
std::vector<std::string> answer_functions(const course::Exercise& exercise) {
    const std::filesystem::path file = exercise.checks / judge::kInterfaceFile;
    const std::string text = std::filesystem::exists(file) ? support::read_file(file) : "";
    std::vector<std::string> names;
    for (std::string_view rest = text; !rest.empty();) {
        if (support::take_code_token(rest).text != "WARPSCHOOL_ANSWER") continue;
        while (!rest.empty() && support::take_code_token(rest).text != ",") {
        }
        names.emplace_back(support::take_code_token(rest).text);
    }
    return names;
}

/// Blank lines and the spaces at a line's end do not make two files differ.
std::string without_blanks(const std::string& text) {
    std::string lines;
    for (const std::string& line : support::split_lines(text)) {
        if (!support::trim(line).empty()) lines.append(support::trim(line)) += '\n';
    }
    return lines;
}

bool are_alike(const Sources& left, const Sources& right) {
    return std::equal(left.begin(), left.end(), right.begin(), right.end(),
                      [](const SourceFile& one, const SourceFile& other) {
                          return without_blanks(one.text) == without_blanks(other.text);
                      });
}

}  // namespace

CandidateFinder::CandidateFinder(const course::Exercise& exercise, const course::Course& course,
                                 const course::Settings& settings, std::string encoding)
    : file_name_(exercise.answer.filename()),
      encoding_(std::move(encoding)),
      key_(comparable(exercise.id)),
      starter_(support::bare_code(mend_source(support::read_file(exercise.starter)).text)),
      starter_place_(exercise.starter.parent_path().filename() / file_name_),
      functions_(answer_functions(exercise)) {
    for (const course::Exercise& other : course.exercises()) {
        if (other.id == exercise.id) continue;
        other_keys_.push_back(comparable(other.id));
        if (settings.find(other.id) != nullptr && answer_functions(other) == functions_)
            functions_tell_ = false;
    }
}

CandidateFinder::Fit CandidateFinder::fit_of(const Entry& file, Reach reach) const {
    const std::string ending = ending_of(file.path);
    const bool cuda = ending == "cu";
    const bool is_program = is_listed(ending, " cu cuda cpp cc c ");
    if (!is_program && (reach == Reach::Near || !is_source_name(file.path))) return Fit::None;
    const std::string_view name = last_part(file.path);
    // An id may itself end in a number, so the name is tried as it stands too.
    const std::string whole = comparable(without_endings(name));
    const std::string bare = comparable(without_endings(without_copy_marks(name)));
    const auto is_others = [this](const std::string& key) {
        return std::find(other_keys_.begin(), other_keys_.end(), key) != other_keys_.end();
    };
    if (whole == key_ || (bare == key_ && !is_others(whole)))
        return cuda ? Fit::Exact : Fit::Unrelated;
    if (!cuda && reach == Reach::Near) return Fit::None;

    const bool has_ours = whole.find(key_) != std::string::npos;
    for (const std::string& other : other_keys_) {
        if (whole.find(other) != std::string::npos && (!has_ours || other.size() > key_.size()))
            return Fit::None;
    }
    if (has_ours && cuda) return Fit::Partial;
    return functions_tell_ ? Fit::Unrelated : Fit::None;
}

bool CandidateFinder::is_starter(const Candidate& candidate) const {
    return candidate.sources.size() == 1 &&
           support::bare_code(candidate.sources.front().text) == starter_;
}

bool CandidateFinder::is_idle(const Candidate& candidate) const {
    return is_starter(candidate) || support::bare_code(candidate.sources.front().text).empty();
}

bool CandidateFinder::may_hold_answer(const Entry& file) const {
    if (file.path.ends_with(starter_place_)) return false;
    const std::string name = comparable(last_part(file.path));
    const bool is_others =
        std::any_of(other_keys_.begin(), other_keys_.end(),
                    [&](const auto& key) { return name.find(key) != std::string::npos; });
    return name.find(key_) != std::string::npos || (ending_of(file.path) == "cu" && !is_others);
}

bool CandidateFinder::defines_answer(const Candidate& candidate) const {
    return std::any_of(functions_.begin(), functions_.end(), [&](const std::string& function) {
        return support::defines_function(candidate.sources.front().text, function);
    });
}

std::vector<Candidate> CandidateFinder::gather(const Contents& contents, Reach reach,
                                               Search search) const {
    std::vector<Candidate> candidates;
    for (const Entry& file : contents.files) {
        if (file.is_far && reach == Reach::Near) continue;
        const Fit fit = fit_of(file, reach);
        const bool by_name = search != Search::ByFunction;
        if (fit == Fit::None || (fit != Fit::Unrelated) != by_name) continue;
        Candidate candidate = read_candidate(file, file_name_, contents.files, encoding_);
        if (fit != Fit::Exact && search != Search::ByPartOfName && !defines_answer(candidate))
            continue;

        candidate.lies_with_lesson = file.path.ends_with(starter_place_);
        if (candidate.lies_with_lesson && is_starter(candidate)) continue;
        if (last_part(file.path) != file_name_) {
            candidate.repairs.push_back(
                {file.path, fmt::format("taken as {}{}", file_name_,
                                        by_name ? "" : ", whose function it defines")});
        } else if (file.path != file_name_ && file.path != "answers/" + file_name_) {
            candidate.repairs.push_back({file.path, "taken out of its folder"});
        }
        const auto twin = std::find_if(candidates.begin(), candidates.end(), [&](const auto& seen) {
            return are_alike(seen.sources, candidate.sources);
        });
        if (twin != candidates.end()) {
            twin->lies_with_lesson = twin->lies_with_lesson || candidate.lies_with_lesson;
            twin->repairs.push_back({file.path, kPassedOver + ("it is the same as " + twin->path)});
            continue;
        }
        // An archive can hold one path twice, and Canvas one name.
        for (const Candidate& earlier : candidates) {
            if (earlier.path == candidate.path)
                candidate.path = fmt::format("{} #{}", file.path, candidates.size() + 1);
        }
        candidates.push_back(std::move(candidate));
        if (candidates.size() == kMostCandidates) break;
    }
    return candidates;
}

void CandidateFinder::drop_lesser(std::vector<Candidate>& candidates) const {
    if (candidates.empty()) return;
    // If all are lesser, one of them stays.
    const auto drop = [&candidates](const std::string& reason, const auto& is_lesser) {
        auto lesser =
            std::stable_partition(candidates.begin(), candidates.end(),
                                  [&](const Candidate& each) { return !is_lesser(each); });
        if (lesser == candidates.begin()) ++lesser;
        for (auto each = lesser; each != candidates.end(); ++each)
            candidates.front().repairs.push_back({each->path, kPassedOver + reason});
        candidates.erase(lesser, candidates.end());
    };
    drop("it is the starter, or has no code",
         [this](const Candidate& each) { return is_idle(each); });
    const bool in_answers = std::any_of(candidates.begin(), candidates.end(), [](const auto& each) {
        return last_part(parent_part(each.path)) == "answers";
    });
    drop("`check` reads the file in answers/",
         [&](const Candidate& each) { return in_answers && each.path.ends_with(starter_place_); });
}

std::vector<Candidate> CandidateFinder::find(const Contents& contents, Reach reach) const {
    std::vector<Candidate> candidates = gather(contents, reach, Search::ByName);
    if (std::all_of(candidates.begin(), candidates.end(),
                    [this](const Candidate& each) { return is_idle(each); })) {
        for (Candidate& other : gather(contents, reach, Search::ByFunction)) {
            if (candidates.empty() || !is_idle(other)) candidates.push_back(std::move(other));
        }
    }
    if (candidates.empty()) candidates = gather(contents, reach, Search::ByPartOfName);
    drop_lesser(candidates);
    return candidates;
}

}  // namespace warpschool::classroom
