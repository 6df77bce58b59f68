/// @file
/// Writes a trace as it happens, so that a crash loses none of it.
#pragma once

#include <cstdint>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "simulator/trace/trace.hpp"

namespace warpschool::trace {

/// Appends records to a trace file. Whatever a record refers to must be added before it.
/// Not thread-safe.
class Writer {
public:
    /// Takes over a descriptor that is open for writing, on an empty file.
    Writer(int descriptor, const std::string& device);
    ~Writer();
    Writer(const Writer&) = delete;
    Writer& operator=(const Writer&) = delete;

    /// Adds the next allocation, or replaces the one with the same id.
    void add(const Allocation& allocation);
    void add(const Operation& operation);
    void add(const Launch& launch);
    void add(const Finding& finding);
    /// @name Replaces what was added with that index.
    /// @{
    void replace(std::uint32_t index, const Operation& operation);
    void replace(std::uint32_t index, const Launch& launch);
    /// @}
    /// See Trace::is_complete. It also gives up any lock on the file.
    void add_exit();

    /// Hands what was added to the operating system, in one call.
    /// @return false, with errno set, if the file cannot take it.
    bool flush();

private:
    class Encoder;

    int descriptor_;
    std::string pending_;
    std::unordered_map<std::string, std::uint64_t> strings_;
    std::unordered_set<std::string> findings_;
};

}  // namespace warpschool::trace
