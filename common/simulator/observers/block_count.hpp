/// @file
/// Counts the blocks that have ended.
#pragma once

#include "simulator/machine/launch_config.hpp"
#include "simulator/machine/observer.hpp"
#include "simulator/machine/supervision.hpp"

namespace warpschool::observers {

/// Counts those of one host thread, and adds them to the launch's Supervision if it has one.
class BlockCount : public machine::Observer {
public:
    explicit BlockCount(const machine::LaunchConfig& config) : supervision_(config.supervision) {}

    bool watches_memory() const override { return false; }

    void on_block_end(machine::BlockId /*block*/) override {
        ++ended_;
        if (supervision_ != nullptr) supervision_->count_block();
    }

    std::uint64_t ended() const { return ended_; }

private:
    machine::Supervision* supervision_;
    std::uint64_t ended_ = 0;
};

}  // namespace warpschool::observers
