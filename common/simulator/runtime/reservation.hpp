/// @file
/// A range of device addresses at which a program maps memory itself.
#pragma once

#include <cuda.h>

#include <map>
#include <memory>
#include <span>

#include "simulator/machine/memory/memory.hpp"
#include "simulator/runtime/shared_block.hpp"

namespace warpschool::runtime {

/// Memory from cuMemCreate. It lasts for as long as a handle or a mapping holds it.
struct Mappable {
    CUmemGenericAllocationHandle handle = 0;
    unsigned references = 1;  ///< How many more times the handle is to be released.
    CUmemAllocationProp properties{};
    trace::Location created{};
    std::shared_ptr<SharedBlock> block{};
    std::shared_ptr<void> charge{};

    std::uint64_t bytes() const { return block->ticket().bytes; }
};

/// To kernels and copies it is one allocation, whose pages have rights. The host's own page tables
/// put the memory there, so neighbours make one array and a second mapping shows the same bytes.
class Reservation {
public:
    using Mappings = std::map<std::uint64_t, std::shared_ptr<Mappable>>;

    /// @throws std::bad_alloc if the host has no address space for it.
    explicit Reservation(std::uint64_t bytes);
    Reservation(const Reservation&) = delete;
    Reservation& operator=(const Reservation&) = delete;

    /// Makes an allocation of its size stand for it. That must be freed before it goes.
    void stand_behind(machine::Allocation& allocation, std::uint64_t seed);
    machine::Allocation& allocation() const { return *allocation_; }

    /// By their offsets.
    const Mappings& mappings() const { return mappings_; }
    /// The mapping that holds an offset, or null.
    const Mappings::value_type* mapping_at(std::uint64_t offset) const;

    /// @name Offsets and sizes are whole pages inside it.
    /// @{
    std::span<machine::PageRights::Page> pages(std::uint64_t offset, std::uint64_t bytes);
    /// @throws std::bad_alloc if the host allows no more mappings.
    void map(std::uint64_t offset, std::shared_ptr<Mappable> memory);
    /// Removes the mappings that start in the range.
    void unmap(std::uint64_t offset, std::uint64_t bytes);
    /// @}

private:
    machine::Mapping data_;
    machine::Mapping written_;
    machine::PageRights rights_;
    Mappings mappings_;
    machine::Allocation* allocation_ = nullptr;
};

}  // namespace warpschool::runtime
