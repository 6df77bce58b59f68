#include "simulator/runtime/virtual_memory.hpp"

#include <algorithm>
#include <bit>
#include <new>

namespace warpschool::runtime {
namespace {

using machine::PageRights;

constexpr std::uint64_t kLargestReservation = std::uint64_t{1} << 42U;

void require_whole_pages(std::uint64_t bytes) {
    if (bytes != 0 && bytes % PageRights::kPageBytes == 0) return;
    fail(cudaErrorInvalidValue, trace::FindingKind::Api,
         phrase("mapping.size", this_call().name(), bytes, PageRights::kPageBytes),
         phrase("mapping.size.advice"));
}

/// @param what A key of the sentence `mapping.range`.
[[noreturn]] void fail_on_range(std::string_view what, const Reservation* reservation) {
    fail(cudaErrorInvalidValue, trace::FindingKind::Api,
         phrase("mapping.range", this_call().name(), what), phrase("mapping.range.advice"),
         reservation != nullptr ? &reservation->allocation() : nullptr);
}

/// The host's own limits look to the program like the card's.
template <class Make>
auto within_host_limits(Make make) {
    try {
        return make();
    } catch (const std::bad_alloc&) {
        fail(cudaErrorMemoryAllocation);
    }
}

}  // namespace

void set_access(PageRights::Page& page, std::uint32_t device, unsigned flags) {
    require(flags == CU_MEM_ACCESS_FLAGS_PROT_NONE || flags == CU_MEM_ACCESS_FLAGS_PROT_READ ||
            flags == CU_MEM_ACCESS_FLAGS_PROT_READWRITE);
    const unsigned others = ~(1U << device);
    page.readers = (page.readers & others) | (flags & 1U) << device;
    page.writers = (page.writers & others) | (flags >> 1U) << device;
}

unsigned access_of(const PageRights::Page& page, std::uint32_t device) {
    return (page.readers >> device & 1U) | (page.writers >> device & 1U) << 1U;
}

std::uint64_t VirtualMemory::reserve(std::uint64_t bytes, std::uint64_t alignment) {
    require_whole_pages(bytes);
    require(alignment == 0 || std::has_single_bit(alignment));
    require(std::max(bytes, alignment) < kLargestReservation, cudaErrorMemoryAllocation);
    auto reservation = within_host_limits([&] { return std::make_unique<Reservation>(bytes); });
    machine::Allocation& allocation = *within_host_limits([&] {
        return allocator_.reserve(bytes, std::max(alignment, PageRights::kPageBytes)).allocation;
    });
    reservation->stand_behind(allocation, seed_ + allocation.info.id);
    reservations_[allocation.info.address] = std::move(reservation);
    queue_.log(operation_on(trace::OperationKind::Allocate, allocation));
    return allocation.info.address;
}

void VirtualMemory::free(std::uint64_t address, std::uint64_t bytes) {
    machine::Allocation& allocation =
        allocator_.to_free(reinterpret_cast<void*>(address), Deallocator::FreeAddresses);
    const Reservation* reservation = reservation_at(address);
    if (bytes != allocation.info.bytes) fail_on_range("other-size", reservation);
    if (!reservation->mappings().empty()) fail_on_range("mapped", reservation);
    queue_.log(operation_on(trace::OperationKind::Free, allocation));
    allocator_.release(allocation, this_call().location());
    reservations_.erase(address);
}

VirtualMemory::Handle VirtualMemory::create(std::uint64_t bytes,
                                            const CUmemAllocationProp& properties) {
    require_whole_pages(bytes);
    const auto device = static_cast<std::uint32_t>(properties.location.id);
    Mappable memory{.properties = properties, .charge = allocator_.charge(device, bytes)};
    if (properties.requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE) {
        memory.block = within_host_limits([&] { return SharedBlock::for_this_process(bytes); });
    } else {
        memory.block = allocator_.others().offer(OtherProcesses::new_ticket(
            link::Ticket::kMappable, device, bytes, properties.allocFlags.compressionType));
    }
    return add(std::move(memory));
}

VirtualMemory::Handle VirtualMemory::retain(std::uint64_t address) {
    const std::optional<Mapped> mapped = mapping_at(address);
    if (!mapped) fail(cudaErrorInvalidValue);
    ++mapped->memory->references;
    handles_[mapped->memory->handle] = mapped->memory;
    return mapped->memory->handle;
}

void VirtualMemory::release(Handle handle) {
    if (--(*this)[handle]->references == 0) handles_.erase(handle);
    allocator_.others().drop_opened();
}

const std::shared_ptr<Mappable>& VirtualMemory::operator[](Handle handle) const {
    const auto entry = handles_.find(handle);
    if (entry == handles_.end()) fail_on_handle("mappable", cudaErrorInvalidValue);
    return entry->second;
}

link::Ticket VirtualMemory::offer(Handle handle) {
    const Mappable& memory = *(*this)[handle];
    if (memory.properties.requestedHandleTypes == CU_MEM_HANDLE_TYPE_NONE) {
        fail(cudaErrorInvalidValue, trace::FindingKind::Api,
             phrase("sharing.not-shareable", this_call().name(), "mappable"),
             phrase("sharing.not-shareable.advice", "mappable"));
    }
    allocator_.others().keep_until_opened(memory.block);
    return memory.block->ticket();
}

VirtualMemory::Handle VirtualMemory::open(const link::Ticket& ticket) {
    OtherProcesses::check(ticket, link::Ticket::kMappable);
    require_whole_pages(ticket.bytes);
    Mappable memory{.block = allocator_.others().open(ticket)};
    memory.properties.type = CU_MEM_ALLOCATION_TYPE_PINNED;
    memory.properties.requestedHandleTypes = CU_MEM_HANDLE_TYPE_POSIX_FILE_DESCRIPTOR;
    memory.properties.location = {CU_MEM_LOCATION_TYPE_DEVICE, static_cast<int>(ticket.device)};
    memory.properties.allocFlags.compressionType = static_cast<unsigned char>(ticket.detail);
    return add(std::move(memory));
}

void VirtualMemory::map(std::uint64_t address, std::uint64_t bytes, std::uint64_t offset,
                        Handle handle) {
    const std::shared_ptr<Mappable>& memory = (*this)[handle];
    if (offset != 0 || bytes != memory->bytes()) {
        fail(cudaErrorNotSupported, trace::FindingKind::Api,
             phrase("mapping.part", this_call().name(), bytes, offset, memory->bytes()),
             phrase("mapping.part.advice"));
    }
    const Stretch place = locate(address, bytes);
    if (std::ranges::any_of(place.reservation.pages(place.offset, bytes),
                            &PageRights::Page::is_mapped)) {
        fail_on_range("mapped", &place.reservation);
    }
    within_host_limits([&] { place.reservation.map(place.offset, memory); });
}

void VirtualMemory::unmap(std::uint64_t address, std::uint64_t bytes) {
    trace::Operation operation =
        operation_on(trace::OperationKind::Synchronise,
                     locate_whole_mappings(address, bytes).reservation.allocation());
    queue_.log_and_drain(std::move(operation), std::nullopt);
    // Another thread may have changed the mappings while this one waited.
    const Stretch place = locate_whole_mappings(address, bytes);
    place.reservation.unmap(place.offset, bytes);
    allocator_.others().drop_opened();
}

std::span<PageRights::Page> VirtualMemory::mapped_pages(std::uint64_t address,
                                                        std::uint64_t bytes) {
    const Stretch place = locate_whole_mappings(address, bytes);
    const auto pages = place.reservation.pages(place.offset, bytes);
    if (!std::ranges::all_of(pages, &PageRights::Page::is_mapped))
        fail_on_range("hole", &place.reservation);
    return pages;
}

std::optional<VirtualMemory::Mapped> VirtualMemory::mapping_at(std::uint64_t address) const {
    const Reservation* reservation = reservation_at(address);
    if (reservation == nullptr) return std::nullopt;
    const std::uint64_t start = reservation->allocation().info.address;
    const auto* mapping = reservation->mapping_at(address - start);
    if (mapping == nullptr) return std::nullopt;
    return Mapped{start + mapping->first, mapping->second};
}

void VirtualMemory::report_leaks(Recorder& recorder) const {
    for (const auto& [handle, memory] : handles_) {
        recorder.report({trace::FindingKind::Leak,
                         trace::Severity::Warning,
                         phrase("leak", phrase("memory.allocation", memory->bytes())),
                         {memory->created},
                         phrase("leak.advice", "cuMemRelease")});
    }
}

VirtualMemory::Stretch VirtualMemory::locate(std::uint64_t address, std::uint64_t bytes) const {
    require_whole_pages(bytes);
    Reservation* reservation = reservation_at(address);
    if (reservation == nullptr) fail_on_range("outside", nullptr);
    const trace::Allocation& info = reservation->allocation().info;
    const std::uint64_t offset = address - info.address;
    if (bytes > info.bytes - offset) fail_on_range("outside", reservation);
    if (offset % PageRights::kPageBytes != 0) fail_on_range("misaligned", reservation);
    return {*reservation, offset};
}

VirtualMemory::Stretch VirtualMemory::locate_whole_mappings(std::uint64_t address,
                                                            std::uint64_t bytes) const {
    const Stretch place = locate(address, bytes);
    for (const std::uint64_t edge : {place.offset, place.offset + bytes}) {
        const auto* mapping = place.reservation.mapping_at(edge);
        if (mapping != nullptr && mapping->first != edge) fail_on_range("part", &place.reservation);
    }
    return place;
}

Reservation* VirtualMemory::reservation_at(std::uint64_t address) const {
    const auto after = reservations_.upper_bound(address);
    if (after == reservations_.begin()) return nullptr;
    Reservation* before = std::prev(after)->second.get();
    return before->allocation().contains(address) ? before : nullptr;
}

VirtualMemory::Handle VirtualMemory::add(Mappable memory) {
    const Handle handle = memory.handle = fresh_handle();
    memory.created = this_call().location();
    handles_[handle] = std::make_shared<Mappable>(std::move(memory));
    return handle;
}

}  // namespace warpschool::runtime
