#include "classroom/reports/verdict_view.hpp"

#include <filesystem>

#include "classroom/handins/entry.hpp"
#include "classroom/results/verdict.hpp"
#include "report/check_view.hpp"
#include "report/finding_view.hpp"
#include "report/html_page.hpp"
#include "report/html_view.hpp"
#include "support/hash.hpp"

namespace warpschool::classroom {
namespace {

constexpr std::size_t kLongestCheckText = 16'000;
constexpr std::size_t kLongestVerdictText = 64'000;
constexpr std::uintmax_t kLargestShownSource = 100'000;

std::string_view folder_of_copy(const AnswerGrade& answer) { return parent_part(answer.copy); }

report::Style whole_lines_of(const AnswerGrade& answer) {
    return {.width = 1'000'000, .sources = folder_of_copy(answer)};
}

bool is_small_enough_to_show(const std::filesystem::path& folder) {
    std::uintmax_t bytes = 0;
    std::error_code lost;
    for (const auto& file : std::filesystem::directory_iterator(folder, lost))
        bytes += file.is_regular_file(lost) ? file.file_size() : 0;
    return bytes <= kLargestShownSource;
}

}  // namespace

std::string verdict_text(const AnswerGrade& answer) {
    if (answer.verdict.rendered) return answer.verdict.rendered->text;
    return shortened(report::render_checks(answer.verdict.checks, whole_lines_of(answer)),
                     kLongestVerdictText);
}

std::string verdict_html(const AnswerGrade& answer) {
    if (answer.verdict.rendered) return answer.verdict.rendered->html;
    if (!is_small_enough_to_show(folder_of_copy(answer)))
        return report::html_block(verdict_text(answer));
    return report::html_verdict({.id = answer.exercise,
                                 .file = std::string(last_part(answer.copy)),
                                 .status = answer.verdict.status,
                                 .checks = answer.verdict.checks},
                                "in-" + support::hash_of(answer.exercise).substr(0, 8),
                                folder_of_copy(answer));
}

std::string message_with_findings(const report::CheckResult& check, const AnswerGrade& answer) {
    return shortened(report::with_findings(report::harmless(check.message), check.findings,
                                           whole_lines_of(answer)),
                     kLongestCheckText);
}

}  // namespace warpschool::classroom
