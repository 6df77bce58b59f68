#include "simulator/machine/decode/layout.hpp"

#include <algorithm>
#include <optional>

#include "simulator/machine/execute/control_handlers.hpp"

namespace warpschool::machine {
namespace {

using BlockIndex = std::uint32_t;

struct BasicBlock {
    std::uint32_t first = 0;
    std::uint32_t end = 0;
    std::vector<BlockIndex> targets{};
    std::optional<BlockIndex> next{};  ///< Where it falls through to.
    bool leaves_loop = false;

    template <class Visit>
    void each_successor(Visit visit) {
        for (BlockIndex& target : targets) visit(target);
        if (next) visit(*next);
    }
};

std::vector<BasicBlock> split_into_blocks(const std::deque<Step>& steps) {
    const auto departs = [](const Step& step) {
        return step.details.control == Control::Jumps || step.details.control == Control::Leaves;
    };
    std::vector<bool> starts(steps.size() + 1);
    starts[0] = true;
    for (std::size_t index = 0; index < steps.size(); ++index) {
        if (departs(steps[index])) starts[index + 1] = true;
        for (const std::uint32_t target : steps[index].details.targets) starts[target] = true;
    }
    std::vector<BasicBlock> blocks;
    std::vector<BlockIndex> block_of;
    for (std::uint32_t index = 0; index < steps.size(); ++index) {
        if (starts[index]) blocks.push_back({index});
        blocks.back().end = index + 1;
        block_of.push_back(static_cast<BlockIndex>(blocks.size() - 1));
    }
    for (BasicBlock& block : blocks) {
        const Step& last = steps[block.end - 1];
        for (const std::uint32_t target : last.details.targets)
            block.targets.push_back(block_of[target]);
        if (!departs(last) || last.instruction.guard != kUnguarded)
            block.next = block_of[block.end];
    }
    return blocks;
}

/// Sorts strongly connected components, and then each one's inside without its head.
class BlockOrder {
public:
    explicit BlockOrder(std::vector<BasicBlock>& blocks) : blocks_(blocks), visits_(blocks.size()) {
        std::vector<std::vector<BlockIndex>> components;
        visit(0, components);
        place(components);
    }

    const std::vector<BlockIndex>& order() const { return order_; }

private:
    struct Visit {
        std::uint32_t number = 0;  ///< 0 until visited.
        bool on_stack = false;
    };

    // Tarjan's algorithm. Components come out last first, each with its head at the front.
    std::uint32_t visit(BlockIndex block, std::vector<std::vector<BlockIndex>>& components) {
        const std::uint32_t number = ++visited_;
        std::uint32_t lowest = number;
        const std::size_t depth = stack_.size();
        visits_[block] = {number, true};
        stack_.push_back(block);
        blocks_[block].each_successor([&](BlockIndex next) {
            if (visits_[next].number == 0) lowest = std::min(lowest, visit(next, components));
            if (visits_[next].on_stack) lowest = std::min(lowest, visits_[next].number);
        });
        if (lowest == number) {
            components.emplace_back(stack_.begin() + static_cast<std::ptrdiff_t>(depth),
                                    stack_.end());
            stack_.resize(depth);
            for (const BlockIndex member : components.back()) visits_[member].on_stack = false;
        }
        return lowest;
    }

    void place(const std::vector<std::vector<BlockIndex>>& components) {
        for (auto component = components.rbegin(); component != components.rend(); ++component) {
            const BlockIndex head = component->front();
            bool is_loop = component->size() > 1;
            blocks_[head].each_successor([&](BlockIndex next) { is_loop |= next == head; });
            order_.push_back(head);
            if (is_loop) place_loop(*component);
        }
    }

    void place_loop(const std::vector<BlockIndex>& members) {
        const BlockIndex head = members.front();
        for (const BlockIndex member : members) visits_[member].number = member == head ? 1 : 0;
        for (const BlockIndex member : members) {
            bool can_repeat = false;
            bool can_go_on = false;
            blocks_[member].each_successor([&](BlockIndex next) {
                blocks_[member].leaves_loop |= next != head && visits_[next].number != 0;
                (next == head ? can_repeat : can_go_on) = true;
            });
            // A loop at the very top of another shares its head.
            blocks_[member].leaves_loop |= can_repeat && can_go_on;
        }
        std::vector<std::vector<BlockIndex>> inner;
        blocks_[head].each_successor([&](BlockIndex next) {
            if (visits_[next].number == 0) visit(next, inner);
        });
        place(inner);
        join_back_edges(members);
    }

    // Lanes that jumped back early would run ahead of those still in the loop's body.
    void join_back_edges(const std::vector<BlockIndex>& members) {
        const BlockIndex head = members.front();
        const auto latch = static_cast<BlockIndex>(blocks_.size());
        bool is_needed = false;
        for (const BlockIndex member : members) {
            if (member == order_.back()) continue;
            blocks_[member].each_successor([&](BlockIndex next) { is_needed |= next == head; });
        }
        if (!is_needed) return;
        for (const BlockIndex member : members) {
            blocks_[member].each_successor([&](BlockIndex& next) {
                if (next == head) next = latch;
            });
        }
        blocks_.push_back({blocks_[head].first, blocks_[head].first, {}, head});
        visits_.push_back({1, false});
        order_.push_back(latch);
    }

    std::vector<BasicBlock>& blocks_;
    std::vector<Visit> visits_;
    std::vector<BlockIndex> stack_;
    std::vector<BlockIndex> order_;
    std::uint32_t visited_ = 0;
};

}  // namespace

void append_in_convergent_order(std::deque<Step> steps, Code& code) {
    std::vector<BasicBlock> blocks = split_into_blocks(steps);
    const std::vector<BlockIndex> order = BlockOrder(blocks).order();
    const std::size_t entry = code.instructions.size();
    std::vector<std::uint32_t> starts(blocks.size());
    for (std::size_t rank = 0; rank < order.size(); ++rank) {
        const BasicBlock& block = blocks[order[rank]];
        const auto start = static_cast<std::uint32_t>(code.instructions.size());
        starts[order[rank]] = start;
        for (std::uint32_t index = block.first; index < block.end; ++index) {
            code.instructions.push_back(steps[index].instruction);
            code.details.push_back(std::move(steps[index].details));
        }
        if (block.first != block.end) {
            code.details.back().targets = block.targets;
            code.details.back().leaves_loop = block.leaves_loop;
        }
        if (block.next && (rank + 1 == order.size() || order[rank + 1] != *block.next)) {
            Details jump{nullptr, code.details.back().site, InstructionClass::Hidden, Flow::Own,
                         Control::Jumps};
            jump.targets = {*block.next};
            code.instructions.push_back({branch_lanes});
            code.details.push_back(std::move(jump));
        }
        code.details[start].starts_block = true;
    }
    for (std::size_t index = entry; index < code.details.size(); ++index) {
        for (std::uint32_t& target : code.details[index].targets) target = starts[target];
    }
}

}  // namespace warpschool::machine
