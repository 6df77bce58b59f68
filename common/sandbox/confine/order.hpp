/// @file
/// What warpschool-confine is told to do. support::SandboxRunner writes its command line.
#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "support/sandbox.hpp"

namespace warpschool::sandbox {

/// One command, what it may see, and its limits.
struct Order {
    std::string report;          ///< The file that is told how it ended.
    int report_descriptor = -1;  ///< That file, open: set once we are inside bubblewrap.
    support::Isolation isolation = support::Isolation::None;
    std::string bubblewrap;
    std::string folder;  ///< The one place where it may write.
    std::vector<std::string> readable;
    bool gpu = false;
    bool device = false;  ///< See support::Confinement::device.
    std::uint64_t seconds = 0;
    std::uint64_t timeout_milliseconds = 0;
    std::uint64_t memory_bytes = 0;
    std::uint64_t file_bytes = 0;
    std::uint64_t files = 0;
    std::uint64_t tasks = 0;
    std::vector<std::string> variables;
    std::vector<std::string> arguments;
};

/// Reads arguments of the form `name=value`.
/// @throws support::Fault
Order parse_order(const std::vector<std::string>& words);

/// The device files that it may use, of those that exist.
std::vector<std::string> devices_for(const Order& order);

/// What it may read in /sys, of what exists.
std::vector<std::string> machine_facts_for(const Order& order);

}  // namespace warpschool::sandbox
