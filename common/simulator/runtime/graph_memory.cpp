#include "simulator/runtime/graph_memory.hpp"

#include <algorithm>

#include "simulator/runtime/devices.hpp"

namespace warpschool::runtime {
namespace {

/// An H200 takes memory for graphs in steps of this size.
constexpr std::uint64_t kFootprintStep = std::uint64_t{32} << 20U;

}  // namespace

void GraphAllocation::note_free_node(cudaGraph_t graph) {
    if (freed_in.contains(graph) || freed_in.contains(owner) ||
        (graph == owner && !freed_in.empty())) {
        fail(cudaErrorInvalidValue, trace::FindingKind::UseAfterFree,
             phrase("graph.second-free", this_call().name(), allocation_name(allocation.info)),
             phrase("graph.second-free.advice"), &allocation);
    }
    freed_in.insert(graph);
}

NodeContent GraphMemory::allocation_node(std::uint32_t device, std::uint64_t bytes) {
    require(bytes != 0);
    machine::Allocation& allocation = allocator_.set_aside(device, bytes);
    const auto memory = std::make_shared<GraphAllocation>(allocation);
    by_address_[allocation.info.address] = memory;
    return {.type = NodeType::Allocate,
            .work = {Acquire{&allocation, accounts_[device].pool}},
            .memory = memory};
}

NodeContent GraphMemory::free_node(const void* pointer) const {
    const std::shared_ptr<GraphAllocation> memory = find(pointer);
    if (!memory) {
        fail_on_graph(cudaErrorInvalidValue, phrase("graph.foreign-free", this_call().name()),
                      phrase("graph.foreign-free.advice"));
    }
    return {.type = NodeType::Free, .work = {Release{&memory->allocation}}, .memory = memory};
}

machine::Allocation& GraphMemory::stand_in(std::string name) {
    machine::Allocation& allocation = allocator_.set_aside(current_device(), 1);
    allocation.info.name = std::move(name);
    return allocation;
}

bool GraphMemory::is_held(const GraphAllocation& memory) const {
    return held_.contains(memory.allocation.info.id);
}

void GraphMemory::hold(const std::shared_ptr<GraphAllocation>& memory) {
    held_[memory->allocation.info.id] = memory;
}

machine::Allocation* GraphMemory::to_free(const void* pointer) const {
    const std::shared_ptr<GraphAllocation> memory = find(pointer);
    if (memory && !is_held(*memory)) fail_on_unheld(memory->allocation);
    return memory ? &memory->allocation : nullptr;
}

std::uint64_t GraphMemory::figure(std::uint32_t device, cudaGraphMemAttributeType attribute) {
    require(static_cast<unsigned>(attribute) <= cudaGraphMemAttrReservedMemHigh);
    Accounts& accounts = accounts_[device];
    const std::uint64_t footprint = accounts.footprint();
    if (attribute == cudaGraphMemAttrUsedMemHigh) return accounts.most_used;
    return attribute == cudaGraphMemAttrReservedMemHigh ? accounts.most_reserved : footprint;
}

void GraphMemory::reset_figure(std::uint32_t device, cudaGraphMemAttributeType attribute) {
    const bool is_used = attribute == cudaGraphMemAttrUsedMemHigh;
    require(is_used || attribute == cudaGraphMemAttrReservedMemHigh);
    (is_used ? accounts_[device].most_used : accounts_[device].most_reserved) = 0;
}

void GraphMemory::trim(std::uint32_t device) {
    Accounts& accounts = accounts_[device];
    accounts.footprint();
    accounts.pool->most_reserved = accounts.pool->used;
}

void GraphMemory::clear(std::uint32_t device) {
    std::erase_if(held_, [&](const auto& entry) {
        machine::Allocation& allocation = entry.second->allocation;
        if (allocation.info.device == device)
            allocator_.release(allocation, this_call().location());
        return allocation.info.device == device;
    });
    accounts_[device] = {};
}

std::uint64_t GraphMemory::Accounts::footprint() {
    const std::uint64_t bytes =
        (pool->most_reserved + kFootprintStep - 1) / kFootprintStep * kFootprintStep;
    most_used = std::max(most_used, bytes);
    most_reserved = std::max(most_reserved, bytes);
    return bytes;
}

std::shared_ptr<GraphAllocation> GraphMemory::find(const void* pointer) const {
    const auto entry = by_address_.find(reinterpret_cast<std::uint64_t>(pointer));
    return entry == by_address_.end() ? nullptr : entry->second.lock();
}

void fail_on_unheld(const machine::Allocation& allocation) {
    fail(cudaErrorInvalidValue, trace::FindingKind::UseAfterFree,
         phrase("graph.not-alive.free", this_call().name(), allocation_name(allocation.info)),
         phrase("graph.not-alive.advice"), &allocation);
}

}  // namespace warpschool::runtime
