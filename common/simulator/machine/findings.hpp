/// @file
/// Collects a launch's findings, each once.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include "simulator/machine/code.hpp"
#include "simulator/machine/launch_config.hpp"

namespace warpschool::machine {

/// Thrown on one of several host threads at anything whose report could depend on their timing.
/// The launch is then taken back, and run again on one.
struct NeedsOneCore {};

/// What makes two findings the same.
struct FindingKey {
    trace::FindingKind kind;
    std::uint32_t instruction = 0;
    std::uint32_t other_instruction = instruction;
    trace::Severity severity = trace::Severity::Error;
    unsigned rank = 0;  ///< Of the occurrences of one finding, the first of the highest is told.
};

/// The findings of one host thread, and the words that they share.
class Findings {
public:
    Findings(const Code& code, const LaunchConfig& config, bool is_alone)
        : code_(code), config_(config), is_alone_(is_alone) {}

    /// Counts a fault. If it is the first of its kind and rank at these lines, `describe(finding)`
    /// is called to give it its message, locations and advice.
    template <class Describe>
    void report(const FindingKey& key, std::uint64_t count, Describe describe) {
        if (trace::Finding* finding = count_or_add(key, count)) describe(*finding);
    }

    /// @throws NeedsOneCore unless this is the launch's only host thread.
    void require_one_core() const {
        if (!is_alone_) throw NeedsOneCore{};
    }

    /// An instruction's line, with a note.
    trace::Location at(std::uint32_t instruction, std::string note = {}) const;

    /// "block 3", or "block (3, 1)" in a 2D grid.
    std::string block_name(std::uint64_t block) const;

    /// "thread 40 of block 3". Threads are numbered through the block, with x fastest.
    std::string thread_name(std::uint64_t block, unsigned thread) const;

    std::vector<trace::Finding> take() { return std::move(findings_); }

private:
    trace::Finding* count_or_add(const FindingKey& key, std::uint64_t count);

    struct Place {
        std::size_t index = 0;
        unsigned rank = 0;
    };

    const Code& code_;
    const LaunchConfig& config_;
    bool is_alone_;
    std::vector<trace::Finding> findings_;
    std::map<std::tuple<trace::FindingKind, trace::Severity, std::uint32_t, std::uint32_t>, Place>
        places_;
};

/// The x, y and z of the element with this number in a grid or block.
Dim3 coordinates_of(std::uint64_t number, const Dim3& size);

/// "lane 3", or "lanes 0-15, 20".
std::string lanes_name(LaneMask lanes);

/// "read", "wrote" or "atomically updated".
const char* verb_of(AccessKind kind);

}  // namespace warpschool::machine
