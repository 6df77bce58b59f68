#include <algorithm>
#include <tuple>

#include "simulator/machine/analysis/analyses.hpp"

namespace warpschool::machine {
namespace {

// Each load of a burst holds a register until its value is used, and all should stay in the cache.
constexpr std::size_t kLongestBurst = 32;
constexpr std::uint32_t kBurstReach = 256;  // In instructions.
constexpr std::uint64_t kWidestShift = 1U << 24U;

/// The operation of an instruction that can be in a burst; else null.
const MemoryOperation* plain_load_at(const Code& code, std::uint32_t index) {
    const Details& details = code.details[index];
    if (!details.memory || details.opcode != Opcode::Ld ||
        code.instructions[index].guard != kUnguarded)
        return nullptr;
    const MemoryOperation& load = code.memory_operations[*details.memory];
    const bool is_plain = load.strength == Strength::Plain && load.purpose == Purpose::Data;
    return is_plain && load.space != ptx::Space::Local ? &load : nullptr;
}

bool goes_with(const MemoryOperation& first, const MemoryOperation& load) {
    const auto kind_of = [](const MemoryOperation& own) {
        return std::tie(own.address, own.roots, own.space, own.route, own.bytes, own.element_bytes,
                        own.after_barriers);
    };
    const std::uint64_t shift = load.offset - first.offset;
    return kind_of(first) == kind_of(load) && shift % load.bytes == 0 &&
           shift + kWidestShift < 2 * kWidestShift;
}

bool sets(const Details& details, Slot slot) {
    return std::ranges::any_of(details.operands, [&](const OperandRef& operand) {
        return operand.is_output && operand.slot == slot;
    });
}

/// The loads that can go with the one at `first`. They pass only arithmetic and other plain loads,
/// and their registers have no earlier value to lose.
std::vector<std::uint32_t> find_burst(const Code& code, std::uint32_t first,
                                      const PerRegister<unsigned>& writers) {
    std::vector<std::uint32_t> loads{first};
    const MemoryOperation* leader = plain_load_at(code, first);
    if (leader == nullptr || sets(code.details[first], leader->address)) return loads;
    const std::uint32_t end = std::min(code.run_ends[first], first + kBurstReach);
    for (std::uint32_t index = first + 1; index < end && loads.size() < kLongestBurst; ++index) {
        const Details& details = code.details[index];
        const MemoryOperation* load = plain_load_at(code, index);
        if (details.starts_block || sets(details, leader->address) ||
            (details.flow == Flow::Own && load == nullptr))
            break;
        const bool can_move = std::ranges::all_of(details.operands, [&](const OperandRef& operand) {
            return !operand.is_output || writers[operand.slot] == 1;
        });
        if (load != nullptr && can_move && goes_with(*leader, *load)) loads.push_back(index);
    }
    return loads;
}

template <class T>
void move_up(std::vector<T>& values, std::uint32_t from, std::uint32_t to) {
    std::rotate(values.begin() + to, values.begin() + from, values.begin() + from + 1);
}

/// Instruction::index still tells where each instruction was.
void renumber(Code& code) {
    std::vector<std::uint32_t> places(code.instructions.size());
    for (std::uint32_t index = 0; index < places.size(); ++index) {
        places[code.instructions[index].index] = index;
        code.instructions[index].index = index;
    }
    for (MemoryOperation& operation : code.memory_operations)
        operation.instruction = places[operation.instruction];
    for (UndefinedRegister& undefined : code.undefined_registers)
        undefined.first_use = places[undefined.first_use];
    for (std::uint32_t& instruction : code.assumed_masks) instruction = places[instruction];
}

void add_burst(Code& code, std::uint32_t first, std::size_t count) {
    Burst& burst = code.bursts.emplace_back();
    MemoryOperation& leader = code.memory_operations[*code.details[first].memory];
    leader.burst = static_cast<std::uint32_t>(code.bursts.size());
    for (std::uint32_t index = first; index < first + count; ++index) {
        const MemoryOperation& load = code.memory_operations[*code.details[index].memory];
        const auto shift = static_cast<std::int32_t>(load.offset - leader.offset);
        burst.loads.push_back({&load, &code.instructions[index], shift});
        burst.low = std::min(burst.low, shift);
        burst.high = std::max(burst.high, shift);
    }
}

}  // namespace

void gather_bursts(Code& code) {
    const PerRegister<unsigned> writers = count_writers(code);
    for (std::uint32_t first = 0; first < code.details.size();) {
        const std::vector<std::uint32_t> loads = find_burst(code, first, writers);
        for (std::uint32_t place = 1; place < loads.size(); ++place) {
            move_up(code.instructions, loads[place], first + place);
            move_up(code.details, loads[place], first + place);
        }
        if (loads.size() > 1) add_burst(code, first, loads.size());
        first += static_cast<std::uint32_t>(loads.size());
    }
    renumber(code);
}

}  // namespace warpschool::machine
