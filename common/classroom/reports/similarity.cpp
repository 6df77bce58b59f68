#include "classroom/reports/similarity.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <set>

#include "report/html_page.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

constexpr std::size_t kMostPages = 100;
constexpr std::size_t kMostPartners = 5;
constexpr std::size_t kMostLinesShown = 1000;

constexpr const char* kPairStyle = R"css(
body { max-width: 110rem; }
.sides { display: grid; grid-template-columns: 1fr 1fr; gap: 1rem; }
.sides pre { white-space: pre-wrap; }
.sides pre > * { display: block; font: inherit; padding-left: 3.5em; text-indent: -3em;
                 border-left: 3px solid transparent; }
.sides pre > mark { color: inherit; border-color: var(--waste);
                    background: color-mix(in srgb, var(--waste) 16%, transparent); }
)css";

/// An answer with its headers.
std::string all_sources_beside(const fs::path& answer) {
    if (!fs::exists(answer)) return "";
    std::string text = support::read_file(answer);
    for (const fs::path& file :
         std::set<fs::path>(fs::directory_iterator(answer.parent_path()), {})) {
        if (file != answer) text += "\n" + support::read_file(file);
    }
    return text;
}

/// The starter's lines are shown only next to the student's own.
std::string html_listing(const std::string& source, const std::vector<LineKind>& kinds) {
    const std::vector<std::string> lines = support::split_lines(source);
    const auto is_own = [&](std::size_t at) {
        return at < lines.size() && kinds[at] != LineKind::Supplied;
    };
    std::string html;
    bool skipping = false;
    for (std::size_t at = 0, shown = 0; at < lines.size() && shown < kMostLinesShown; ++at) {
        const bool is_near = is_own(at - 1) || is_own(at) || is_own(at + 1);
        if (!is_near && !skipping) html += "<small>     ...</small>";
        skipping = !is_near;
        if (skipping) continue;
        ++shown;
        html += fmt::format("<{0}>{1:4} {2}</{0}>",
                            kinds[at] == LineKind::Shared ? "mark"
                            : is_own(at)                  ? "span"
                                                          : "small",
                            at + 1, report::html_text(lines[at]));
    }
    return "<pre tabindex=0>" + html + "</pre>";
}

class ExerciseComparison {
public:
    ExerciseComparison(const course::Exercise& exercise, const Store& store,
                       const CourseFeatures& compile, const Overview& overview)
        : exercise_(exercise),
          store_(store),
          overview_(overview),
          comparison_({support::read_file(exercise.starter), compile(exercise, exercise.starter)}) {
        if (fs::exists(exercise.solution))
            solution_ = {support::read_file(exercise.solution),
                         compile(exercise, exercise.solution)};
        for (const auto& copy : overview.answers.at(exercise.id).by_copy) {
            const Specimen specimen = specimen_of(copy);
            if (support::trim(specimen.source).empty()) continue;
            comparison_.add(specimen);
            copies_.push_back(&copy);
            for (const std::size_t author : copy.second.authors) copy_of_[author] = &copy;
        }
    }

    std::vector<Overview::Pair> pairs() {
        const std::vector<Likeness> to_solution = comparison_.likeness_to(solution_);
        comparison_.discount_common_code();
        const std::vector<std::vector<Comparison::Match>> closest = comparison_.closest();
        std::set<std::pair<std::size_t, std::size_t>> met;
        for (std::size_t one = 0; one < copies_.size(); ++one) {
            pair_authors(one, one, {100, 100});
            for (const auto& [other, likeness] : closest[one]) {
                if (met.insert(std::minmax(one, other)).second) pair_authors(one, other, likeness);
            }
            if (to_solution[one].percent() < kAlikePercent) continue;
            for (const std::size_t author : copies_[one]->second.authors)
                pairs_.push_back({&exercise_, author, std::nullopt, to_solution[one]});
        }
        std::sort(pairs_.begin(), pairs_.end(), [](const auto& left, const auto& right) {
            return std::tuple(right.likeness.percent(), left.first, left.second) <
                   std::tuple(left.likeness.percent(), right.first, right.second);
        });
        return std::move(pairs_);
    }

    std::string page_of(const Overview::Pair& pair) const {
        const Specimen left = specimen_of(*copy_of_.at(pair.first));
        const Specimen right = pair.second ? specimen_of(*copy_of_.at(*pair.second)) : solution_;
        const auto side = [this](const std::string& who, const Specimen& own,
                                 const Specimen& other) {
            return fmt::format("<section><h2><bdi>{}</bdi></h2>{}</section>\n",
                               report::html_text(who),
                               html_listing(own.source, comparison_.lines_beside(own, other)));
        };
        return report::html_page(
            fmt::format("{}: {}% alike", exercise_.id, pair.likeness.percent()),
            fmt::format(
                "<p>They share {}% of their own tokens, and {}% of their own compiled code. "
                "Lines that match have a bar beside them. The starter's lines are left out, or "
                "grey. This proves nothing, and changes no score. "
                "<a href=\"../index.html\">The class</a></p>\n<div class=sides>\n{}{}</div>\n",
                pair.likeness.tokens, pair.likeness.compiled,
                side(overview_.who(pair.first), left, right),
                side(pair.second ? overview_.who(*pair.second) : "The course's solution", right,
                     left)),
            kPairStyle);
    }

private:
    using NamedCopy = std::pair<const std::string, Overview::Copy>;

    Specimen specimen_of(const NamedCopy& copy) const {
        return {all_sources_beside(copy.first),
                store_.verdict(copy.second.key).value_or(Verdict()).compiled};
    }

    /// Where many have one file, each is paired with a few of the others only.
    void pair_authors(std::size_t one, std::size_t other, Likeness likeness) {
        const Overview::Students& lefts = copies_[one]->second.authors;
        const Overview::Students& rights = copies_[other]->second.authors;
        for (std::size_t left = 0; left < lefts.size() && (one == other || left < kMostPartners);
             ++left) {
            const std::size_t start = one == other ? left + 1 : 0;
            for (std::size_t right = start; right < std::min(start + kMostPartners, rights.size());
                 ++right) {
                const auto [first, second] = std::minmax(lefts[left], rights[right]);
                pairs_.push_back({&exercise_, first, second, likeness});
            }
        }
    }

    const course::Exercise& exercise_;
    const Store& store_;
    const Overview& overview_;
    Comparison comparison_;
    Specimen solution_;
    std::vector<const NamedCopy*> copies_;             ///< In the comparison's order.
    std::map<std::size_t, const NamedCopy*> copy_of_;  ///< By student.
    std::vector<Overview::Pair> pairs_;
};

}  // namespace

void compare_answers(const Run& run, const Store& store, const CourseFeatures& compile,
                     const fs::path& drafts, Overview& overview) {
    for (const course::SetExercise& set : run.settings.exercises) {
        if (overview.answers[set.exercise.id].by_copy.empty()) continue;
        ExerciseComparison comparison(set.exercise, store, compile, overview);
        std::size_t pages = 0;
        for (Overview::Pair& pair : comparison.pairs()) {
            if (pages < kMostPages) {
                pair.page = fmt::format("similarity/{}-{}.html", set.exercise.id, ++pages);
                support::write_file(drafts / pair.page, comparison.page_of(pair));
            }
            overview.pairs.push_back(std::move(pair));
        }
    }
}

}  // namespace warpschool::classroom
