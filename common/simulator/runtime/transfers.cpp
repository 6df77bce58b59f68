#include "simulator/runtime/transfers.hpp"

#include <algorithm>
#include <cstring>

#include "simulator/device/device.hpp"
#include "simulator/order/messages.hpp"
#include "simulator/runtime/allocator.hpp"

namespace warpschool::runtime {
namespace {

/// Calls `visit(y, z)` for each row of a box.
template <class Visit>
void for_each_row(Extent extent, Visit visit) {
    for (std::uint64_t z = 0; z < extent.depth && extent.width != 0; ++z) {
        for (std::uint64_t y = 0; y < extent.height; ++y) visit(y, z);
    }
}

std::uint64_t row_address(const Side& side, std::uint64_t y, std::uint64_t z) {
    return side.address + y * side.pitch + z * side.slice_pitch;
}

std::uint64_t offset_in(const Side& side, std::uint64_t address) {
    return address - side.allocation->info.address;
}

trace::Endpoint note_use(Effects& effects, const Side& side, Extent extent, order::Effect effect) {
    if (side.allocation == nullptr) return {trace::kHostMemory, side.address};
    order::Access access{.effect = effect};
    for_each_row(extent, [&](std::uint64_t y, std::uint64_t z) {
        access.bytes.add(offset_in(side, row_address(side, y, z)), extent.width);
    });
    effects.uses.push_back({side.allocation, std::move(access)});
    return {side.allocation->info.id, side.address};
}

/// @param row Counts the copy's rows. What it reads of the program's is there after a flush.
void move_row(const Copy& copy, std::uint64_t to, std::uint64_t from, std::uint64_t row) {
    const std::uint64_t bytes = copy.extent.width;
    machine::Allocation* target = copy.to.allocation;
    const machine::Allocation* source = copy.from.allocation;
    if (target != nullptr && source != nullptr) {
        target->storage.copy_from(offset_in(copy.to, to), source->storage,
                                  offset_in(copy.from, from), bytes);
    } else if (target != nullptr) {
        machine::Storage& storage = target->storage;
        std::byte* const place = storage.data() + offset_in(copy.to, to);
        storage.write(offset_in(copy.to, to),
                      copy.staged ? copy.staged->data() + row * bytes : place, bytes);
        if (!copy.staged) caller().read_later(from, place, bytes);
    } else if (source != nullptr) {
        caller().write(to, bytes, [&](char* piece, std::uint64_t offset, std::size_t length) {
            source->storage.read(offset_in(copy.from, from) + offset, piece, length);
        });
    } else {
        caller().tell({link::OrderKind::Move, 0, to, from, static_cast<std::int64_t>(bytes)});
    }
}

void fill_row(const Fill& fill, std::uint64_t offset) {
    machine::Storage& storage = fill.to.allocation->storage;
    if (fill.value_bytes == 1 || fill.value == 0) {
        storage.fill(offset, static_cast<std::uint8_t>(fill.value), fill.extent.width);
        return;
    }
    constexpr std::uint64_t kPatternBytes = 65536;
    const std::vector<std::uint32_t> pattern(
        std::min(fill.extent.width, kPatternBytes) / 4 + 1,
        fill.value_bytes == 2 ? fill.value * 0x10001U : fill.value);
    for (std::uint64_t done = 0; done < fill.extent.width; done += kPatternBytes) {
        storage.write(offset + done, pattern.data(),
                      std::min(kPatternBytes, fill.extent.width - done));
    }
}

/// The first unwritten byte between two offsets that is one of `stored`.
std::optional<std::uint64_t> first_unwritten(const machine::Storage& storage,
                                             const machine::ByteSet& stored, std::uint64_t start,
                                             std::uint64_t end, bool computed) {
    while (start < end) {
        const auto found = storage.find_unwritten(start, end - start, computed);
        if (!found || stored.count(*found, 1) != 0) return found;
        start = *found + 1;
    }
    return std::nullopt;
}

}  // namespace

Effects Transfers::run(const Copy& copy, const trace::Location& location) const {
    Effects effects;
    const machine::Allocation* source = copy.from.allocation;
    const bool reaches_host =
        source != nullptr && source->info.kind != trace::MemoryKind::Pinned &&
        (copy.to.allocation == nullptr || is_host_visible(*copy.to.allocation));
    borrow(copy.from, copy.extent);
    borrow(copy.to, copy.extent);
    for_each_row(copy.extent, [&](std::uint64_t y, std::uint64_t z) {
        const std::uint64_t to = row_address(copy.to, y, z);
        const std::uint64_t from = row_address(copy.from, y, z);
        if (reaches_host && effects.findings.empty()) {
            auto fault =
                judge_row(*source, offset_in(copy.from, from), to, copy.extent.width, location);
            if (fault) effects.findings.push_back(std::move(*fault));
        }
        move_row(copy, to, from, z * copy.extent.height + y);
    });
    if (source == nullptr) caller().flush();
    effects.operation.kind = trace::OperationKind::Copy;
    effects.operation.bytes = copy.extent.bytes();
    effects.operation.source = note_use(effects, copy.from, copy.extent, order::Effect::Reads);
    effects.operation.destination = note_use(effects, copy.to, copy.extent, order::Effect::Writes);
    // A copy onto itself changes nothing, and generic code such as Thrust's makes those.
    const bool is_in_place = copy.to.address == copy.from.address &&
                             copy.to.pitch == copy.from.pitch &&
                             copy.to.slice_pitch == copy.from.slice_pitch;
    if (source != nullptr && source == copy.to.allocation && !is_in_place) {
        if (const auto byte =
                effects.uses[0].access.bytes.first_common(effects.uses[1].access.bytes))
            effects.findings.push_back(order::overlapping_copy(*source, *byte, location));
    }
    return effects;
}

void Transfers::borrow(const Side& side, Extent extent) const {
    if (side.allocation == nullptr) return;
    const std::uint64_t end = row_address(side, extent.height - 1, extent.depth - 1) + extent.width;
    registered_.borrow(*side.allocation, offset_in(side, side.address), end - side.address);
}

void stage_source(Copy& copy) {
    if (copy.from.allocation != nullptr) return;
    auto staged = std::make_shared<std::vector<std::byte>>(copy.extent.bytes());
    for_each_row(copy.extent, [&](std::uint64_t y, std::uint64_t z) {
        caller().read_later(row_address(copy.from, y, z),
                            staged->data() + (z * copy.extent.height + y) * copy.extent.width,
                            copy.extent.width);
    });
    caller().flush();
    copy.staged = std::move(staged);
}

Effects Transfers::run(const Fill& fill) const {
    borrow(fill.to, fill.extent);
    for_each_row(fill.extent, [&](std::uint64_t y, std::uint64_t z) {
        fill_row(fill, offset_in(fill.to, row_address(fill.to, y, z)));
    });
    Effects effects;
    effects.operation.kind = trace::OperationKind::Fill;
    effects.operation.bytes = fill.extent.bytes();
    effects.operation.destination = note_use(effects, fill.to, fill.extent, order::Effect::Writes);
    return effects;
}

std::optional<trace::Finding> Transfers::judge_row(const machine::Allocation& source,
                                                   std::uint64_t offset, std::uint64_t target,
                                                   std::uint64_t bytes,
                                                   const trace::Location& location) const {
    for (const auto& [start, end] : results_) {
        const std::uint64_t first = std::max(start, target);
        const std::uint64_t last = std::min(end, target + bytes);
        if (first >= last) continue;
        auto fault = device::check_copy_to_host(memory_, source, offset + first - target,
                                                last - first, true, location);
        if (fault) return fault;
    }
    return device::check_copy_to_host(memory_, source, offset, bytes, false, location);
}

std::optional<trace::Finding> Transfers::hand_over(const machine::Allocation& allocation,
                                                   const order::Access& access) const {
    if (!access.kernel_line || !access.writes() || !is_host_visible(allocation))
        return std::nullopt;
    const auto offset =
        first_unwritten(allocation.storage, access.bytes, 0, allocation.info.bytes, true);
    if (!offset) return std::nullopt;
    return device::check_copy_to_host(memory_, allocation, *offset, 1, false,
                                      this_call().location());
}

void Transfers::expect_result(std::uint64_t address, std::uint64_t bytes) {
    results_[address] = address + bytes;
}

}  // namespace warpschool::runtime
