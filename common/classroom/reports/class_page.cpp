#include "classroom/reports/class_page.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "report/html_page.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

constexpr const char* kClassStyle = R"css(
td, li { overflow-wrap: anywhere; }
td.bar { width: 30rem; }
td.bar div { height: 1rem; background: var(--fill); }
)css";

constexpr std::size_t kMostBars = 11;
constexpr std::size_t kMostMistakes = 10;
constexpr std::size_t kMostNamesInLine = 8;

class ClassPage {
public:
    ClassPage(const Run& run, const Overview& overview) : run_(run), overview_(overview) {}

    std::string html() {
        body_ = "<p>" + report::html_text(overview_.headline(run_)) + "</p>\n";
        for (const std::string& note : overview_.notes)
            body_ += "<p class=bad>" + report::html_text(note) + "</p>\n";
        for (const auto& [heading, remarks] : overview_.lists()) add_remarks(heading, *remarks);
        add_spread();
        add_mistakes();
        add_names("Handed in nothing", overview_.absent);
        add_names("Handed in, but not on the sheet", overview_.unmatched);
        add_alike();
        add_strays();
        add_everyone();
        return report::html_page("Class: " + run_.title(), body_, kClassStyle);
    }

private:
    std::string link(std::size_t student) const {
        const Overview::Line& line = overview_.students[student];
        return fmt::format("<a href=\"{}\"><bdi>{}</bdi></a>", feedback_path(line.id),
                           report::html_text(overview_.who(student)));
    }

    std::string links(const Overview::Students& students) const {
        std::string names;
        for (const std::size_t student : students)
            names += (names.empty() ? "" : ", ") + link(student);
        if (students.size() <= kMostNamesInLine) return names;
        return fmt::format("<details><summary>{}</summary>{}</details>",
                           support::count_of(students.size(), "student"), names);
    }

    void add_remarks(const char* heading, const Overview::Remarks& remarks) {
        if (remarks.empty()) return;
        body_ += fmt::format("<h2>{}</h2>\n<ul>\n", heading);
        for (const auto& [text, students] : remarks) {
            body_ += fmt::format("<li>{}{}{}</li>\n", links(students),
                                 students.size() <= kMostNamesInLine ? ": " : "",
                                 report::html_text(text));
        }
        body_ += "</ul>\n";
    }

    void add_names(const char* heading, const Overview::Students& students) {
        if (!students.empty())
            body_ += fmt::format("<h2>{}</h2>\n<div>{}</div>\n", heading, links(students));
    }

    /// A bar for each score or, if there are many, for each tenth of the maximum.
    std::vector<std::pair<std::string, std::size_t>> bars() const {
        const std::vector<double> scores = overview_.graded_scores();
        std::map<double, std::size_t> counts;
        for (const double score : scores) ++counts[score];
        const bool banded = counts.size() > kMostBars;
        const double band = run_.settings.max_score() / 10.0;
        if (banded) {
            counts.clear();
            for (int tenth = 0; tenth <= 10; ++tenth) counts[tenth * band] = 0;
            for (const double score : scores)
                ++counts[static_cast<int>(score / band + 1e-9) * band];
        }
        std::vector<std::pair<std::string, std::size_t>> rows;
        for (const auto& [from, count] : counts) {
            const bool range = banded && rows.size() < 10;
            rows.emplace_back(
                format_score(from) + (range ? " to under " + format_score(from + band) : ""),
                count);
        }
        return rows;
    }

    void add_spread() {
        const auto rows = bars();
        if (rows.empty()) return;
        std::size_t most = 1;
        for (const auto& [label, count] : rows) most = std::max(most, count);
        body_ +=
            "<h2>The spread of scores</h2>\n<table><tr><th class=number>Score</th>"
            "<th class=number>Students</th><td></td></tr>\n";
        for (const auto& [label, count] : rows) {
            body_ += fmt::format(
                "<tr><th scope=row class=number>{}</th><td class=number>{}</td>"
                "<td class=bar><div style=\"width:{:.1f}%\"></div></td></tr>\n",
                label, count, 100.0 * count / most);
        }
        body_ += "</table>\n";
    }

    void add_mistakes() {
        body_ += "<h2>The commonest mistakes</h2>\n";
        for (const course::SetExercise& set : run_.settings.exercises) {
            const Overview::Answers& answers = overview_.answers.at(set.exercise.id);
            body_ +=
                fmt::format("<h3>{}: {} of {} passed</h3>\n", report::html_text(set.exercise.id),
                            answers.passed, answers.graded);
            if (answers.by_mistake.empty()) continue;
            std::vector<std::pair<std::string, Overview::Students>> mistakes(
                answers.by_mistake.begin(), answers.by_mistake.end());
            std::stable_sort(mistakes.begin(), mistakes.end(),
                             [](const auto& left, const auto& right) {
                                 return left.second.size() > right.second.size();
                             });
            mistakes.resize(std::min(mistakes.size(), kMostMistakes));
            body_ +=
                "<table><tr><th class=number>Students</th><th>The answer</th><th>Who</th></tr>\n";
            for (const auto& [mistake, students] : mistakes) {
                body_ += fmt::format("<tr><td class=number>{}</td><td>{}</td><td>{}</td></tr>\n",
                                     students.size(), report::html_text(mistake), links(students));
            }
            body_ += "</table>\n";
        }
    }

    void add_alike() {
        body_ += fmt::format(
            "<h2>Nearly identical answers</h2>\n<p>Pairs that share {}% of their own tokens or of "
            "their own compiled code. This changes no score and proves nothing: a short exercise "
            "has "
            "few good answers.{}</p>\n",
            kAlikePercent, overview_.pairs.empty() ? " None were found." : "");
        if (overview_.pairs.empty()) return;
        body_ +=
            "<table><tr><th>Exercise</th><th>One</th><th>The other</th><th "
            "class=number>Alike</th><td></td></tr>\n";
        std::size_t unlisted = 0;
        for (const Overview::Pair& pair : overview_.pairs) {
            if (pair.page.empty()) {
                ++unlisted;
                continue;
            }
            body_ += fmt::format(
                "<tr><td>{}<td>{}<td>{}<td class=number>{}%<td><a href=\"{}\">side by side</a>\n",
                report::html_text(pair.exercise->id), link(pair.first),
                pair.second ? link(*pair.second) : "the course's solution", pair.likeness.percent(),
                report::html_text(pair.page));
        }
        body_ += "</table>\n";
        if (unlisted > 0)
            body_ += "<p>grades.json has " + support::count_of(unlisted, "more pair") + ".</p>\n";
    }

    void add_strays() {
        if (overview_.strays.empty()) return;
        body_ += "<h2>Files that belong to no student</h2>\n" +
                 report::html_block(support::join(overview_.strays, "\n"));
    }

    void add_everyone() {
        body_ +=
            "<h2>Everyone</h2>\n<table><tr><th>Student</th><th>Status</th>"
            "<th class=number>Score</th></tr>\n";
        for (std::size_t student = 0; student < overview_.students.size(); ++student) {
            const Overview::Line& line = overview_.students[student];
            body_ += fmt::format("<tr><td>{}<td>{}<td class=number>{}\n", link(student),
                                 name_of(line.status), line.score ? format_score(*line.score) : "");
        }
        body_ += "</table>\n";
    }

    const Run& run_;
    const Overview& overview_;
    std::string body_;
};

}  // namespace

std::string class_page(const Run& run, const Overview& overview) {
    return ClassPage(run, overview).html();
}

}  // namespace warpschool::classroom
