#include "cli/run_progress.hpp"

#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "cli/console.hpp"
#include "cli/status_row.hpp"
#include "report/run_view.hpp"
#include "support/error.hpp"

namespace warpschool::cli {
namespace {

/// @name docs/running.md states these.
/// @{
constexpr std::chrono::seconds kBeforeFirstRow{3};
constexpr std::chrono::seconds kBeforeFirstLine{10};
constexpr std::chrono::seconds kLongestBetweenLines{600};
/// @}
constexpr std::chrono::milliseconds kBetweenReadings{500};

/// True if standard error is a file whose last line the program has not ended.
bool is_log_in_mid_line() {
    struct stat status {};
    if (fstat(STDERR_FILENO, &status) != 0 || !S_ISREG(status.st_mode)) return false;
    const support::Descriptor log(open("/proc/self/fd/2", O_RDONLY | O_CLOEXEC));
    char last = '\n';
    return pread(log.get(), &last, 1, status.st_size - 1) == 1 && last != '\n';
}

void show_progress(const support::Descriptor& file, const std::future<void>& ending) {
    const bool is_live = is_capable_terminal(STDERR_FILENO);
    const auto start = std::chrono::steady_clock::now();
    std::chrono::steady_clock::duration due = is_live ? kBeforeFirstRow : kBeforeFirstLine;
    StatusRow row;
    trace::Progress before;
    while (ending.wait_for(kBetweenReadings) == std::future_status::timeout) {
        trace::Progress progress;
        const bool has_news = pread(file.get(), &progress, sizeof progress, 0) == sizeof progress &&
                              std::exchange(before, progress) != progress;
        const auto elapsed = std::chrono::steady_clock::now() - start;
        if (!has_news || elapsed < due) {
            row.hide();
        } else if (is_live) {
            row.show(report::render_progress(progress, error_style().width - 1));
        } else if (!is_log_in_mid_line()) {
            print_error("... " + report::render_progress(progress, 120) + "\n");
            due = elapsed + std::min<decltype(due)>(elapsed, kLongestBetweenLines);
        }
    }
}

}  // namespace

RunProgress::RunProgress() {
    support::Descriptor made(open(file().c_str(), O_RDONLY | O_CREAT | O_CLOEXEC, 0600));
    if (!made) support::throw_errno("cannot make " + file().string());
    showing_ = std::async(std::launch::async, show_progress, std::move(made), ending_.get_future());
}

}  // namespace warpschool::cli
