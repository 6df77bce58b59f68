/// @file
/// Moves the bits of a valid access between registers and memory.
#pragma once

#include <cstring>

#include "simulator/machine/access.hpp"

namespace warpschool::machine {

inline Shape::Octets octets_of(const Access& access) {
    return access.shape != nullptr ? access.shape->octets : Shape::Octets::Other;
}

template <class T>
T value_in(const std::byte* place) {
    T value;
    std::memcpy(&value, place, sizeof value);
    return value;
}

template <class T, unsigned kElements>
[[gnu::always_inline]] inline void read_values_at(const Access& access, const std::byte* first,
                                                  const Instruction& instruction) {
    constexpr unsigned kBytes = sizeof(T) * kElements;
    constexpr unsigned kFewLanes = 8;  // So few are quicker to load one by one.
    const auto cells = [&](unsigned element) {
        return access.registers.cells<Cell<T>>(instruction.operand[1 + element]);
    };
    const Shape::Octets octets = octets_of(access);
    if (octets == Shape::Octets::Alike) {
        for (unsigned element = 0; element < kElements; ++element) {
            Cell<T>* const target = cells(element);
            for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kOctet) {
                const Cell<T> value = value_in<T>(first + access.delta[lane] + element * sizeof(T));
                for (unsigned next = 0; next < Shape::kOctet; ++next) target[lane + next] = value;
            }
        }
        return;
    }
    if (lane_count(access.lanes) <= kFewLanes) {
        for (unsigned element = 0; element < kElements; ++element) {
            Cell<T>* const target = cells(element);
            for (const unsigned lane : EachLane(access.lanes))
                target[lane] = value_in<T>(first + access.delta[lane] + element * sizeof(T));
        }
        return;
    }
    alignas(32) std::array<T, kWarpSize * kElements> packed;
    if (octets == Shape::Octets::Contiguous) {
        for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kOctet) {
            for (unsigned next = 0; next < Shape::kOctet * kElements; ++next)
                packed[lane * kElements + next] =
                    value_in<T>(first + access.delta[lane] + next * sizeof(T));
        }
    } else {
        // A lane that takes no part reads the first lane's value, and drops it.
        for (unsigned lane = 0; lane < kWarpSize; ++lane)
            std::memcpy(&packed[lane * kElements], first + access.delta[lane], kBytes);
    }
    alignas(32) std::array<Lanes<Cell<T>>, kElements> values;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        for (unsigned element = 0; element < kElements; ++element)
            values[element][lane] = packed[lane * kElements + element];
    }
    for (unsigned element = 0; element < kElements; ++element)
        access.registers.commit(instruction.operand[1 + element], values[element], access.lanes);
}

/// Loads an access's values, of which each lane has `kElements` of the unsigned type T.
template <class T, unsigned kElements>
void read_values(const Access& access) {
    read_values_at<T, kElements>(access, access.storage->data() + access.base, *access.instruction);
}

/// The same for all the loads of a burst.
template <class T, unsigned kElements>
void read_burst(const Access& first, const Burst& burst) {
    const std::byte* start = first.storage->data() + first.base;
    for (const Burst::Load& load : burst.loads)
        read_values_at<T, kElements>(first, start + load.shift, *load.instruction);
}

/// Stores an access's values.
template <class T, unsigned kElements>
inline void write_values(const Access& access) {
    std::byte* const first = access.storage->data() + access.base;
    std::array<const Cell<T>*, kElements> cells;
    for (unsigned element = 0; element < kElements; ++element)
        cells[element] = access.registers.cells<Cell<T>>(access.instruction->operand[1 + element]);
    alignas(32) std::array<T, kWarpSize * kElements> packed;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        for (unsigned element = 0; element < kElements; ++element)
            packed[lane * kElements + element] = static_cast<T>(cells[element][lane]);
    }
    if (octets_of(access) == Shape::Octets::Contiguous) {
        for (unsigned lane = 0; lane < kWarpSize; lane += Shape::kOctet) {
            T* const target = reinterpret_cast<T*>(first + access.delta[lane]);
            for (unsigned next = 0; next < Shape::kOctet * kElements; ++next)
                target[next] = packed[lane * kElements + next];
        }
        return;
    }
    for (const unsigned lane : EachLane(access.lanes))
        std::memcpy(first + access.delta[lane], &packed[lane * kElements], sizeof(T) * kElements);
}

}  // namespace warpschool::machine
