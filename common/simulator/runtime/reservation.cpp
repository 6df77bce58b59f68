#include "simulator/runtime/reservation.hpp"

#include <sys/mman.h>

#include <algorithm>
#include <new>

namespace warpschool::runtime {
namespace {

using machine::PageRights;

/// Makes shared pages appear at a second address.
void show_pages(std::byte* pages, std::byte* place, std::uint64_t bytes) {
    if (mremap(pages, 0, bytes, MREMAP_MAYMOVE | MREMAP_FIXED, place) == MAP_FAILED)
        throw std::bad_alloc();
}

// A hole stays readable, so that no part of the simulator can crash on one.
void blank_pages(std::byte* place, std::uint64_t bytes) {
    if (mmap(place, bytes, PROT_READ | PROT_WRITE,
             MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE | MAP_FIXED, -1, 0) == MAP_FAILED)
        throw std::bad_alloc();
}

}  // namespace

Reservation::Reservation(std::uint64_t bytes)
    : data_(machine::Mapping::of_pages(bytes)),
      written_(machine::Mapping::of_pages(bytes / 8)),
      rights_{std::vector<PageRights::Page>(bytes / PageRights::kPageBytes)} {}

void Reservation::stand_behind(machine::Allocation& allocation, std::uint64_t seed) {
    allocation_ = &allocation;
    allocation.storage = machine::Storage::alias(allocation.info.bytes, seed, data_.as<std::byte>(),
                                                 written_.as<std::uint64_t>());
    allocation.rights = &rights_;
}

const Reservation::Mappings::value_type* Reservation::mapping_at(std::uint64_t offset) const {
    const auto after = mappings_.upper_bound(offset);
    if (after == mappings_.begin()) return nullptr;
    const auto& mapping = *std::prev(after);
    return offset - mapping.first < mapping.second->bytes() ? &mapping : nullptr;
}

std::span<PageRights::Page> Reservation::pages(std::uint64_t offset, std::uint64_t bytes) {
    return std::span(rights_.pages)
        .subspan(offset / PageRights::kPageBytes, bytes / PageRights::kPageBytes);
}

void Reservation::map(std::uint64_t offset, std::shared_ptr<Mappable> memory) {
    const std::uint64_t bytes = memory->bytes();
    show_pages(memory->block->data(), data_.as<std::byte>() + offset, bytes);
    show_pages(memory->block->written(), written_.as<std::byte>() + offset / 8, bytes / 8);
    std::ranges::fill(pages(offset, bytes), PageRights::Page{.is_mapped = true});
    if (mappings_.empty()) allocation_->info.device = memory->properties.location.id;
    mappings_.emplace(offset, std::move(memory));
}

void Reservation::unmap(std::uint64_t offset, std::uint64_t bytes) {
    auto next = mappings_.lower_bound(offset);
    for (; next != mappings_.end() && next->first - offset < bytes; next = mappings_.erase(next)) {
        const std::uint64_t length = next->second->bytes();
        std::ranges::fill(pages(next->first, length), PageRights::Page{});
        blank_pages(data_.as<std::byte>() + next->first, length);
        blank_pages(written_.as<std::byte>() + next->first / 8, length / 8);
        allocation_->storage.forget_taints(next->first, length);
    }
}

}  // namespace warpschool::runtime
