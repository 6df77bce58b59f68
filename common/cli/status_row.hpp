/// @file
/// A line of ours on a terminal that another process is printing on.
#pragma once

#include <string_view>

namespace warpschool::cli {

/// The last row of the terminal on standard error. While it is shown, all else scrolls above it.
/// Only one may exist at a time.
class StatusRow {
public:
    StatusRow() = default;
    ~StatusRow() { hide(); }
    StatusRow(const StatusRow&) = delete;
    StatusRow& operator=(const StatusRow&) = delete;

    /// Does nothing in a job in the background.
    void show(std::string_view text);
    void hide();

private:
    unsigned rows_ = 0;  ///< The terminal's, when the row was taken.
};

}  // namespace warpschool::cli
