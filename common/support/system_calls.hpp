/// @file
/// Small steps in starting a process. They are inline, for code that links nothing else of ours.
#pragma once

#include <sys/syscall.h>
#include <unistd.h>

#include <string>
#include <vector>

namespace warpschool::support {

/// Strings as exec takes them. They must outlive the result.
inline std::vector<char*> exec_list(const std::vector<std::string>& strings) {
    std::vector<char*> list;
    list.reserve(strings.size() + 1);
    for (const std::string& text : strings) list.push_back(const_cast<char*>(text.c_str()));
    list.push_back(nullptr);
    return list;
}

/// Closes every descriptor from `first` on. It makes only system calls, so it may follow a fork.
inline void close_descriptors_from(int first) {
    constexpr long kCloseRange = 436;  // The same everywhere, but missing from older headers.
    if (syscall(kCloseRange, first, ~0U, 0U) == 0) return;
    for (int descriptor = first; descriptor < 4096; ++descriptor) close(descriptor);
}

}  // namespace warpschool::support
