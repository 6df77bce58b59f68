/// @file
/// Turns a function of one lane's values into a handler for a warp.
///
/// A lane function returns operand 0 and takes the other operands in order. A `bool` is a
/// predicate, and a last parameter of class type receives Instruction::options. Inactive lanes
/// hold arbitrary values, so it must be defined for every input.
#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <type_traits>
#include <utility>

#include "simulator/machine/instruction.hpp"

namespace warpschool::machine::arithmetic {

using U16 = std::uint16_t;
using U32 = std::uint32_t;
using U64 = std::uint64_t;
using S16 = std::int16_t;
using S32 = std::int32_t;
using S64 = std::int64_t;
__extension__ using U128 = unsigned __int128;
__extension__ using S128 = __int128;

template <class T>
inline constexpr U32 kBits = 8 * sizeof(T);

/// Packs a small struct into Instruction::options.
template <class Options>
U32 pack_options(const Options& options) {
    static_assert(sizeof options <= sizeof(U32));
    U32 packed = 0;
    std::memcpy(&packed, &options, sizeof options);
    return packed;
}

/// The struct that pack_options() was given.
template <class Options>
Options options_of(const Instruction& instruction) {
    Options options;
    std::memcpy(static_cast<void*>(&options), &instruction.options, sizeof options);
    return options;
}

/// A value as a register keeps it.
template <class T>
constexpr Cell<T> to_cell(T value) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<Cell<T>>(value);
    } else {
        return static_cast<Cell<T>>(value);
    }
}

/// The value that a register keeps.
template <class T>
constexpr T from_cell(Cell<T> cell) {
    if constexpr (std::is_floating_point_v<T>) {
        return std::bit_cast<T>(cell);
    } else {
        return static_cast<T>(cell);
    }
}

/// One parameter of a lane function, for every lane.
template <class T, bool = std::is_class_v<T>>
class Source {
public:
    Source(const Instruction& instruction, Registers registers, std::size_t operand)
        : cells_(registers.cells<Cell<T>>(instruction.operand[operand])) {}
    T operator[](unsigned lane) const { return from_cell<T>(cells_[lane]); }

private:
    const Cell<T>* cells_;
};

template <>
class Source<bool> {
public:
    Source(const Instruction& instruction, Registers registers, std::size_t operand)
        : lanes_(registers.predicate(instruction.operand[operand])) {}
    bool operator[](unsigned lane) const { return (lanes_ & kLaneBits[lane]) != 0; }

private:
    LaneMask lanes_;
};

template <class Options>
class Source<Options, true> {
public:
    Source(const Instruction& instruction, Registers, std::size_t)
        : options_(options_of<Options>(instruction)) {}
    Options operator[](unsigned) const { return options_; }

private:
    Options options_;
};

/// The loops over lanes, for lane functions of one signature.
template <class Function, class Indices = void>
struct Loops;

template <class R, class... Parameters>
struct Loops<R (*)(Parameters...)>
    : Loops<R (*)(Parameters...), std::index_sequence_for<Parameters...>> {};

template <class R, class... Parameters, std::size_t... Index>
struct Loops<R (*)(Parameters...), std::index_sequence<Index...>> {
    template <R (*function)(Parameters...)>
    [[gnu::flatten]] static void all_lanes(const Instruction& instruction, Registers registers,
                                           LaneMask lanes, Warp&) {
        const Slot target = instruction.operand[0];
        Lanes<Cell<R>> held;
        const bool takes_all = (lanes | instruction.spare_lanes) == kAllLanes;
        Cell<R>* results = takes_all ? registers.cells<Cell<R>>(target) : held.data();
        [results](Source<Parameters>... sources) {
        // The result may be one of the inputs, but no lane reads another's cell.
#ifndef __clang__
#pragma GCC ivdep
#endif
            for (unsigned lane = 0; lane < kWarpSize; ++lane) {
                results[lane] = to_cell(function(sources[lane]...));
            }
        }({instruction, registers, Index + 1}...);
        if (!takes_all) registers.commit(target, held, lanes);
    }

    template <R (*function)(Parameters...)>
    static void active_lanes(const Instruction& instruction, Registers registers, LaneMask lanes,
                             Warp&) {
        call_each(function, instruction, registers, lanes);
    }

    [[gnu::noinline]] static void call_each(R (*function)(Parameters...),
                                            const Instruction& instruction, Registers registers,
                                            LaneMask lanes) {
        const Slot target = instruction.operand[0];
        for (const unsigned lane : EachLane(lanes)) {
            const R result =
                function(Source<Parameters>(instruction, registers, Index + 1)[lane]...);
            if constexpr (std::is_same_v<R, bool>) {
                registers.commit_predicate(target, result ? kAllLanes : 0, lane_bit(lane));
            } else {
                registers.cells<Cell<R>>(target)[lane] = to_cell(result);
            }
        }
    }
};

/// The handler for a common form: a branch-free loop over all 32 lanes.
template <auto function>
inline constexpr Handler vectorised = Loops<decltype(function)>::template all_lanes<function>;

/// The handler for a rare form. It calls the function for each active lane, from a loop that all
/// functions of that signature share, which costs next to nothing to compile.
template <auto function>
inline constexpr Handler lane_by_lane = Loops<decltype(function)>::template active_lanes<function>;

}  // namespace warpschool::machine::arithmetic
