/// @file
/// The memory of allocation nodes, whose address is fixed and whose life starts at each launch.
#pragma once

#include <array>
#include <set>

#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/graph_node.hpp"

namespace warpschool::runtime {

/// What an allocation node and its free nodes share. The address is theirs while this exists.
struct GraphAllocation {
    explicit GraphAllocation(machine::Allocation& reserved) : allocation(reserved) {
        allocation.is_reserved = true;
    }
    ~GraphAllocation() { allocation.is_reserved = false; }
    GraphAllocation(const GraphAllocation&) = delete;
    GraphAllocation& operator=(const GraphAllocation&) = delete;

    /// Fails the call in progress if that graph may not have a node that frees it.
    void note_free_node(cudaGraph_t graph);

    machine::Allocation& allocation;
    cudaGraph_t owner = nullptr;
    std::set<cudaGraph_t> freed_in;
};

/// Knows which graph memory is *held*: its allocation has been enqueued, and its free has not.
/// Bad arguments fail the call in progress.
class GraphMemory {
public:
    explicit GraphMemory(Allocator& allocator) : allocator_(allocator) {}

    NodeContent allocation_node(std::uint32_t device, std::uint64_t bytes);
    NodeContent free_node(const void* pointer) const;

    /// Bytes that nothing can reach, which stand for something else in the order checker.
    machine::Allocation& stand_in(std::string name);

    bool is_held(const GraphAllocation& memory) const;
    void hold(const std::shared_ptr<GraphAllocation>& memory);
    void let_go(const machine::Allocation& allocation) { held_.erase(allocation.info.id); }

    /// The held allocation that starts at a pointer. Null if it is no graph memory.
    machine::Allocation* to_free(const void* pointer) const;

    /// @name The accounts of a device. Freed memory stays in them until they are trimmed.
    /// @{
    std::uint64_t figure(std::uint32_t device, cudaGraphMemAttributeType attribute);
    void reset_figure(std::uint32_t device, cudaGraphMemAttributeType attribute);
    void trim(std::uint32_t device);
    /// @}

    /// Frees what is held on a device.
    void clear(std::uint32_t device);

private:
    struct Accounts {
        std::shared_ptr<Pool> pool = std::make_shared<Pool>();
        std::uint64_t most_used = 0;
        std::uint64_t most_reserved = 0;

        /// Brings the high-water marks up to date too.
        std::uint64_t footprint();
    };

    std::shared_ptr<GraphAllocation> find(const void* pointer) const;

    Allocator& allocator_;
    std::map<std::uint64_t, std::weak_ptr<GraphAllocation>> by_address_;
    std::map<trace::AllocationId, std::shared_ptr<GraphAllocation>> held_;
    std::array<Accounts, trace::kMostDevices> accounts_;
};

/// Fails the call in progress, which frees graph memory that is not held.
[[noreturn]] void fail_on_unheld(const machine::Allocation& allocation);

}  // namespace warpschool::runtime
