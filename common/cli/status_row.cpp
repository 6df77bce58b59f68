#include "cli/status_row.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <atomic>
#include <csignal>
#include <tuple>
#include <utility>

#include "cli/console.hpp"

namespace warpschool::cli {
namespace {

// Each of these leaves the cursor where it was.
constexpr std::string_view kMakeRoomBelow = "\033D\033[A";
constexpr std::string_view kGiveRowBack = "\0337\033[r\033[9999H\033[2K\0338";
constexpr std::string_view kClearBelow = "\0337\033[r\0338\033[J";

std::atomic<bool> is_row_taken = false;

void give_row_back() {
    if (is_row_taken.exchange(false))
        std::ignore = write(STDERR_FILENO, kGiveRowBack.data(), kGiveRowBack.size());
}

/// After Ctrl-Z, the shell needs the whole terminal.
void give_row_back_on_suspension() {
    struct sigaction action {};
    if (sigaction(SIGTSTP, nullptr, &action) != 0 || action.sa_handler != SIG_DFL) return;
    action.sa_flags = SA_RESETHAND | SA_NODEFER | SA_RESTART;
    action.sa_handler = [](int number) {
        give_row_back();
        std::raise(number);
    };
    sigaction(SIGTSTP, &action, nullptr);
}

}  // namespace

void StatusRow::show(std::string_view text) {
    winsize size{};
    if (tcgetpgrp(STDERR_FILENO) != getpgrp() || ioctl(STDERR_FILENO, TIOCGWINSZ, &size) != 0 ||
        size.ws_row < 3) {
        return;
    }
    give_row_back_on_suspension();
    const bool was_taken = is_row_taken.exchange(true);
    const bool has_moved = std::exchange(rows_, size.ws_row) != size.ws_row;
    print_error(fmt::format("{}{}\0337\033[1;{}r\033[{}H\033[m\033[2K{}\0338",
                            was_taken && has_moved ? kClearBelow : "",
                            !was_taken || has_moved ? kMakeRoomBelow : "", rows_ - 1, rows_, text));
}

void StatusRow::hide() {
    give_row_back();
    rows_ = 0;
}

}  // namespace warpschool::cli
