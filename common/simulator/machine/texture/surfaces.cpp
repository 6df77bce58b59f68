// `suld` and `sust`: one step finds the addresses, and an ordinary transfer follows.
#include <algorithm>
#include <bit>

#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/transfers.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"
#include "simulator/machine/memory_and_control/memory_forms.hpp"
#include "simulator/machine/texture/objects.hpp"

namespace warpschool::machine::texture {
namespace {

/// What happens beyond a surface's edge.
enum class Beyond : std::uint8_t { Trap, Clamp, Zero };

/// The address of an access that is dropped.
constexpr std::uint64_t kNowhere = 0;

struct SurfaceOptions {
    Beyond beyond;
    std::uint8_t bytes;
};

/// Along x, in bytes.
using SurfacePlace = std::array<std::int64_t, 3>;

[[noreturn]] void stop_on_surface(Warp& warp, const Instruction& instruction, unsigned lane,
                                  const Texture& surface, const SurfacePlace& place,
                                  bool is_aligned) {
    emit_fault(warp, instruction.index, lane,
               fault::BadSurfacePlace{is_aligned,
                                      place,
                                      {static_cast<std::int64_t>(surface.pitch), surface.length(1),
                                       surface.length(2)}});
    warp.worker().stop(is_aligned ? Stop::IllegalAddress : Stop::MisalignedAddress);
}

/// Operands: the addresses; the handle, x, y and z.
void locate_on_surface(const Instruction& instruction, Registers registers, LaneMask lanes,
                       Warp& warp) {
    const auto options =
        std::bit_cast<SurfaceOptions>(static_cast<std::uint16_t>(instruction.options));
    Lanes<std::uint64_t> addresses{};
    for (Objects objects(warp, instruction, instruction.operand[1], lanes); objects.next();) {
        const Texture& surface = objects.texture();
        const SurfacePlace last{static_cast<std::int64_t>(surface.pitch) - options.bytes,
                                surface.length(1) - 1, surface.length(2) - 1};
        for (const unsigned lane : EachLane(objects.lanes())) {
            SurfacePlace asked;
            SurfacePlace nearest;
            for (unsigned axis = 0; axis < 3; ++axis) {
                asked[axis] = static_cast<std::int32_t>(
                    registers.cells<std::uint32_t>(instruction.operand[2 + axis])[lane]);
                nearest[axis] = std::max<std::int64_t>(0, std::min(asked[axis], last[axis]));
            }
            // The number of a layer or a face has no sign.
            if ((surface.is_layered || surface.is_cubemap) && asked[2] < 0) nearest[2] = last[2];
            const bool is_aligned = asked[0] % options.bytes == 0;
            if (!is_aligned || (asked != nearest && options.beyond == Beyond::Trap)) {
                stop_on_surface(warp, instruction, lane, surface, asked, is_aligned);
            }
            const bool is_dropped = asked != nearest && options.beyond == Beyond::Zero;
            addresses[lane] =
                is_dropped ? kNowhere : surface.address_of(0, nearest[1], nearest[2]) + nearest[0];
        }
    }
    registers.commit(instruction.operand[0], addresses, lanes);
}

template <class T>
void transfer_on_surface(const Instruction& instruction, Registers registers, LaneMask lanes,
                         Warp& warp) {
    const MemoryOperation& operation = operation_of(instruction, warp);
    LaneMask dropped = 0;
    for (const unsigned lane : EachLane(lanes)) {
        if (registers.cells<std::uint64_t>(operation.address)[lane] == kNowhere)
            dropped |= lane_bit(lane);
    }
    if (dropped != lanes)
        transfer_handler(operation)(instruction, registers, lanes & ~dropped, warp);
    if (operation.kind == AccessKind::Store) return;
    for (unsigned element = 0; element * sizeof(T) < operation.bytes; ++element) {
        registers.commit(instruction.operand[1 + element], Lanes<Cell<T>>{}, dropped);
        warp.taints().clear(instruction.operand[1 + element], dropped);
    }
}

ptx::Operand emit_surface_address(Decoding& decoding, const ptx::Operand& place,
                                  std::uint8_t bytes) {
    const auto beyond = decoding.take_one_of({"trap", "clamp", "zero"});
    if (!beyond) decoding.refuse();
    const ptx::Operand address = decoding.temporary(ptx::Type::U64);
    decoding.output(address, ptx::Type::U64);
    declare_handle(decoding, place);
    declare_coordinates(decoding, place, take_geometry(decoding), ptx::Type::S32);
    decoding.emit(
        locate_on_surface, InstructionClass::Hidden, Flow::Computes,
        std::bit_cast<std::uint16_t>(SurfaceOptions{static_cast<Beyond>(*beyond), bytes}));
    return {.kind = ptx::Operand::Kind::Address, .parts = {address}};
}

void emit_surface_access(Decoding& decoding, AccessKind kind, const ptx::Operand& place,
                         const ptx::Operand& data) {
    constexpr std::array<Handler, 4> kHandlers{
        transfer_on_surface<std::uint8_t>, transfer_on_surface<std::uint16_t>,
        transfer_on_surface<std::uint32_t>, transfer_on_surface<std::uint64_t>};
    take_cache_hints(decoding);
    const std::vector<ptx::Operand> values =
        data.kind == ptx::Operand::Kind::Vector ? data.parts : std::vector{data};
    const std::size_t width = 1U << (decoding.take_one_of({"", "v2", "v4"}).value_or(0));
    const ptx::Type type = decoding.take_type();
    if (!decoding.take("b") || values.size() != width || type == ptx::Type::Pred) decoding.refuse();
    MemoryOperation operation{.kind = kind,
                              .space = ptx::Space::Global,
                              .route = Route::Texture,
                              .element_bytes = static_cast<std::uint8_t>(ptx::size_of(type)),
                              .bytes = static_cast<std::uint8_t>(ptx::size_of(type) * width)};
    declare_address(decoding, emit_surface_address(decoding, place, operation.bytes), operation);
    for (const ptx::Operand& value : values) {
        if (kind == AccessKind::Load) {
            decoding.output(value, type);
        } else {
            decoding.input(value, type);
        }
    }
    emit_memory(decoding, kHandlers[std::countr_zero(operation.element_bytes)], operation);
}

}  // namespace

void decode_suld(Decoding& decoding) {
    emit_surface_access(decoding, AccessKind::Load, decoding.operand(1), decoding.operand(0));
}

void decode_sust(Decoding& decoding) {
    emit_surface_access(decoding, AccessKind::Store, decoding.operand(0), decoding.operand(1));
}

}  // namespace warpschool::machine::texture
