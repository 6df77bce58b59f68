/// @file
/// Measures the memory that processes use, and what they write.
#pragma once

#include <sys/types.h>

#include <cstdint>
#include <vector>

#include "support/descriptor.hpp"

namespace warpschool::support {

/// The memory that processes have touched. A limit on address space would not serve: the simulator
/// and NVIDIA's driver reserve terabytes.
/// @param common_bytes Memory that they all may have mapped. It counts once, and a process's
/// shared memory only as far as it exceeds that.
std::uint64_t memory_of(const std::vector<pid_t>& processes, std::uint64_t common_bytes = 0);

/// Counts the bytes that our descendants write, to files that they have deleted too.
class WriteCounter {
public:
    /// Must be made while this process is still dumpable.
    WriteCounter();

    /// By these processes, and by all that have been waited for.
    std::uint64_t bytes(const std::vector<pid_t>& processes) const;

private:
    Descriptor own_;
};

}  // namespace warpschool::support
