#include "simulator/machine/arithmetic/floats.hpp"

#include <cfenv>
#ifdef __x86_64__
#include <xmmintrin.h>
#endif

namespace warpschool::machine::arithmetic {
namespace {

void set_host_rounding(Rounding rounding) {
#ifdef __x86_64__
    // Every `expf` comes here, and fesetround() is far slower, as it also sets the x87 unit.
    constexpr unsigned kControls[] = {_MM_ROUND_NEAREST, _MM_ROUND_TOWARD_ZERO, _MM_ROUND_DOWN,
                                      _MM_ROUND_UP};
    _mm_setcsr(_MM_MASK_MASK | _MM_EXCEPT_MASK | kControls[static_cast<int>(rounding)]);
#else
    constexpr int kDirections[] = {FE_TONEAREST, FE_TOWARDZERO, FE_DOWNWARD, FE_UPWARD};
    std::fesetround(kDirections[static_cast<int>(rounding)]);
#endif
}

/// Makes the host's own arithmetic round in a direction, which IEEE 754 defines as PTX does.
class HostRounding {
public:
    explicit HostRounding(Rounding rounding) : directed_(rounding != Rounding::Nearest) {
        if (directed_) set_host_rounding(rounding);
    }
    HostRounding(const HostRounding&) = delete;
    HostRounding& operator=(const HostRounding&) = delete;
    ~HostRounding() {
        if (directed_) set_host_rounding(Rounding::Nearest);
    }

private:
    bool directed_;
};

void run_rounded(Handler plain, Rounding rounding, const Instruction& instruction,
                 Registers registers, LaneMask lanes, Warp& warp) {
    // A call that the compiler cannot see into keeps the arithmetic between the two switches.
    const volatile Handler opaque = plain;
    const HostRounding scope(rounding);
    opaque(instruction, registers, lanes, warp);
}

void flush_lanes(Lanes<U32>& __restrict target, const U32* __restrict cells) {
    for (unsigned lane = 0; lane < kWarpSize; ++lane) target[lane] = flush(kSingle, cells[lane]);
}

/// A result and up to three inputs, outside the warp's registers.
using Scratch = std::array<Lanes<U32>, 4>;

void run_on_scratch(Handler plain, Rounding rounding, Scratch& scratch, Warp& warp) {
    constexpr Slot kStep = sizeof(Lanes<U32>);
    static constexpr Instruction kOnScratch{.operand = {0, kStep, 2 * kStep, 3 * kStep}};
    run_rounded(plain, rounding, kOnScratch,
                Registers(reinterpret_cast<std::byte*>(scratch.data())), kAllLanes, warp);
}

U32 magnitude_of(U32 bits) { return bits & ~static_cast<U32>(kSingle.sign()); }

bool holds_smallest_normal(const Lanes<U32>& cells) {
    U32 found = 0;
    for (const U32 bits : cells) found |= magnitude_of(bits) == kSingle.smallest_normal() ? 1 : 0;
    return found != 0;
}

void flush_if_rounded_up(Handler plain, Modes modes, Scratch& scratch, Lanes<U32>& results,
                         Warp& warp) {
    const float factor = modes.doubling == Doubling::HalveInput ? 0.5F : 2.0F;
    for (unsigned input = 1; input <= modes.inputs; input += 2) {
        for (U32& bits : scratch[input]) bits = to_cell(from_cell<float>(bits) * factor);
    }
    run_on_scratch(plain, modes.rounding, scratch, warp);
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        if (magnitude_of(scratch[0][lane]) < 2 * kSingle.smallest_normal())
            results[lane] &= kSingle.sign();
    }
}

void run_flushed(Handler plain, const Instruction& instruction, Registers registers, LaneMask lanes,
                 Warp& warp) {
    const auto modes = options_of<Modes>(instruction);
    alignas(32) Scratch scratch;
    for (unsigned input = 1; input <= modes.inputs; ++input) {
        flush_lanes(scratch[input], registers.cells<U32>(instruction.operand[input]));
    }
    run_on_scratch(plain, modes.rounding, scratch, warp);
    Lanes<U32> results;
    flush_lanes(results, scratch[0].data());
    if (modes.doubling != Doubling::NotNeeded && holds_smallest_normal(results)) {
        flush_if_rounded_up(plain, modes, scratch, results, warp);
    }
    registers.commit(instruction.operand[0], results, lanes);
}

}  // namespace

Rounding take_rounding(Decoding& decoding) {
    return static_cast<Rounding>(decoding.take_one_of({"rn", "rz", "rm", "rp"}).value_or(0));
}

void run_with_modes(Handler plain, const Instruction& instruction, Registers registers,
                    LaneMask lanes, Warp& warp) {
    const auto modes = options_of<Modes>(instruction);
    if (modes.flushes) {
        run_flushed(plain, instruction, registers, lanes, warp);
    } else {
        run_rounded(plain, modes.rounding, instruction, registers, lanes, warp);
    }
    if (modes.saturates) {
        const Instruction in_place{.operand = {instruction.operand[0], instruction.operand[0]}};
        vectorised<clamp_to_unit<float>>(in_place, registers, lanes, warp);
    }
}

void emit_float(Decoding& decoding, Type type, unsigned inputs, FloatHandlers handlers,
                Class counted_as, Doubling doubling) {
    const bool single = type == Type::F32;
    const Modes modes{take_rounding(decoding), single && decoding.take("ftz"),
                      single && decoding.take("sat"), static_cast<std::uint8_t>(inputs), doubling};
    const bool plain = modes.rounding == Rounding::Nearest && !modes.flushes && !modes.saturates;
    declare_alike(decoding, type, inputs);
    decoding.emit(plain ? handlers.plain : handlers.with_modes, counted_as, Flow::Computes,
                  pack_options(modes));
}

}  // namespace warpschool::machine::arithmetic
