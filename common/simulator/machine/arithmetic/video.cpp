// The video instructions work on bytes, half-words or words, which their operands select.
// An H100 emulates the scalar ones, and departs from the PTX manual in corners. These follow it.

#include "simulator/machine/arithmetic/forms.hpp"
#include "simulator/machine/arithmetic/integers.hpp"

namespace warpschool::machine::arithmetic {
namespace {

enum class VideoOperation : std::uint8_t {
    Add,
    Sub,
    Average,
    AbsDiff,
    Min,
    Max,
    Shl,
    Shr,
    Set,
    Mad
};

/// What is done with the last operand; after Merge, in the order of the modifiers.
enum class Secondary : std::uint8_t { Merge, Add, Min, Max };

struct VideoForm {
    VideoOperation operation : 4;
    Secondary secondary : 2;
    U32 d_signed : 1;
    U32 a_signed : 1;
    U32 b_signed : 1;
    U32 saturates : 1;
    U32 clamps : 1;
    U32 accepted : 3;  ///< Of `vset`: 1 for less, 2 for equal and 4 for greater.
    U32 parts : 3;     ///< 2 or 4 for the SIMD forms.
    U32 mask : 4;      ///< The parts that they work on.
    U32 scale : 4;
    U32 plus_one : 1;
    U32 negates_product : 1;
    U32 negates_c : 1;
};

/// A byte, half-word or word of a register. It travels in a byte of a constant operand.
struct Part {
    U32 width;
    U32 shift;

    static Part at(U32 selectors, U32 operand) {
        const U32 code = selectors >> (8 * operand);
        return {8 * ((code >> 4) & 7), 8 * (code & 3)};
    }
    U32 code() const { return (width / 8) << 4 | shift / 8; }
    S64 of(U32 bits, bool is_signed) const { return extend(bits >> shift, width, is_signed); }
    U32 merged(S64 value, U32 into) const {
        const U32 field = low_bits<U32>(width) << shift;
        return (into & ~field) | ((static_cast<U32>(value) << shift) & field);
    }
};

S64 video_operation(S64 a, S64 b, VideoForm form) {
    const U32 shift = form.clamps ? std::min(static_cast<U32>(b), 32U) : b & 31;
    switch (form.operation) {
        case VideoOperation::Add: return a + b;
        case VideoOperation::Sub: return a - b;
        case VideoOperation::Average: return (a + b + (a + b >= 0 ? 1 : 0)) >> 1;
        case VideoOperation::AbsDiff: return a < b ? b - a : a - b;
        case VideoOperation::Min: return std::min(a, b);
        case VideoOperation::Max: return std::max(a, b);
        case VideoOperation::Shl: return form.saturates ? extend(a << shift, 34, true) : a << shift;
        case VideoOperation::Shr: return a >> shift;
        default: return (form.accepted >> (a < b ? 0 : a == b ? 1 : 2)) & 1;
    }
}

S64 saturate_scalar(S64 value, U32 width, VideoForm form) {
    // Parts of a word are only capped, and a negative value counts as a large one.
    if (width < 32)
        return static_cast<S64>(std::min<U64>(value, low_bits<U64>(width - form.d_signed)));
    const bool wraps = value > 0 && !form.d_signed && form.operation != VideoOperation::Shl;
    return wraps ? value : static_cast<S64>(saturate(value, 32, form.d_signed));
}

/// Whether a result is below `c`. Sums and saturated shifts are first cut to a signed word.
bool is_below(S64 result, U32 c, VideoForm form) {
    const bool sums =
        form.operation == VideoOperation::Add || form.operation == VideoOperation::Sub;
    const bool shifts =
        form.operation == VideoOperation::Shl || form.operation == VideoOperation::Shr;
    if (sums || (shifts && form.saturates)) result = static_cast<S32>(result);
    return form.d_signed ? result < static_cast<S32>(c) : static_cast<U64>(result) < c;
}

U32 scalar_video(U32 a, U32 b, U32 c, U32 selectors, VideoForm form) {
    const Part target = Part::at(selectors, 0);
    const S64 exact = video_operation(Part::at(selectors, 1).of(a, form.a_signed),
                                      Part::at(selectors, 2).of(b, form.b_signed), form);
    const S64 wide = form.saturates ? saturate_scalar(exact, target.width, form) : exact;
    const auto result = static_cast<U32>(wide);
    switch (form.secondary) {
        case Secondary::Add: return result + c;
        case Secondary::Min: return is_below(wide, c, form) ? result : c;
        case Secondary::Max: return is_below(wide, c, form) ? c : result;
        case Secondary::Merge: break;
    }
    // `.h1` takes the result's upper half, where every other selector takes its lowest part.
    return target.merged(target.width == 16 ? result >> target.shift : result, c);
}

/// Whole words are multiplied and added as signed ones, whatever their types.
U32 video_mad(U32 a, U32 b, U32 c, U32 selectors, VideoForm form) {
    const bool is_signed = form.a_signed || form.b_signed || form.negates_product || form.negates_c;
    const S64 product = extend(Part::at(selectors, 1).of(a, form.a_signed), 32, true) *
                        extend(Part::at(selectors, 2).of(b, form.b_signed), 32, true);
    const S64 addend = extend(c, 32, true);
    const S64 sum = (form.negates_product ? -product : product) +
                    (form.negates_c ? -addend : addend) + form.plus_one;
    const S64 scaled =
        is_signed ? sum >> form.scale : static_cast<S64>(static_cast<U64>(sum) >> form.scale);
    return static_cast<U32>(form.saturates ? saturate(scaled, 32, is_signed) : scaled);
}

/// `selectors` has a digit for each part of a, and from bit 16 on for each part of b.
U32 simd_video(U32 a, U32 b, U32 c, U32 selectors, VideoForm form) {
    const U32 width = 32 / form.parts;
    const auto pick = [&](U32 digit, bool is_signed) {
        const U32 source = (selectors >> (4 * digit)) & 7;
        return extend((U64{b} << 32 | a) >> (source * width), width, is_signed);
    };
    for (const unsigned part : EachLane(form.mask)) {
        S64 result =
            video_operation(pick(part, form.a_signed), pick(4 + part, form.b_signed), form);
        if (form.saturates) result = static_cast<S64>(saturate(result, width, form.d_signed));
        c = form.secondary == Secondary::Add ? c + static_cast<U32>(result)
                                             : Part{width, part * width}.merged(result, c);
    }
    return c;
}

bool take_video_sign(Decoding& decoding) {
    return take_type_among(decoding, {Type::U32, Type::S32}) == Type::S32;
}

VideoForm take_video_form(Decoding& decoding, VideoOperation operation) {
    VideoForm form{};
    form.operation = operation;
    if (operation == VideoOperation::Set) {
        form.accepted = take_required(decoding, {"lt", "eq", "le", "gt", "ne", "ge"}) + 1;
    } else {
        form.d_signed = take_video_sign(decoding);
        form.saturates = decoding.take("sat");
    }
    form.a_signed = take_video_sign(decoding);
    form.b_signed = take_video_sign(decoding);
    if (operation == VideoOperation::Set) form.d_signed = form.a_signed;
    if (operation == VideoOperation::Shl || operation == VideoOperation::Shr) {
        form.clamps = take_required(decoding, {"wrap", "clamp"}) == 1;
    }
    if (const auto place = decoding.take_one_of({"add", "min", "max"})) {
        form.secondary = static_cast<Secondary>(*place + 1);
    }
    return form;
}

/// The digits of an operand's `.b3210` or `.h10`, as hexadecimal ones. Each is below `limit`.
U32 selector_digits(const Decoding& decoding, std::string_view selector, U32 limit) {
    if (selector.size() < 2 || selector.size() > 5) decoding.refuse();
    U32 digits = 0;
    for (const char digit : selector.substr(1)) {
        if (static_cast<U32>(digit - '0') >= limit) decoding.refuse();
        digits = digits << 4 | (digit - '0');
    }
    return digits;
}

std::string_view selector_of(const Decoding& decoding, std::size_t index, std::string_view usual) {
    const ptx::Operand& operand = decoding.operand(index);
    const bool selects = operand.kind == ptx::Operand::Kind::Register && !operand.name.empty();
    return selects ? operand.name : usual;
}

U32 scalar_selectors(const Decoding& decoding) {
    U32 selectors = 0;
    for (U32 index = 0; index < 3; ++index) {
        const std::string_view selector = selector_of(decoding, index, "w0");
        const U32 width = selector[0] == 'b' ? 8 : selector[0] == 'h' ? 16 : 32;
        if (selector.size() != 2) decoding.refuse();
        selectors |= Part{width, width * selector_digits(decoding, selector, 32 / width)}.code()
                     << (8 * index);
    }
    return selectors;
}

void emit_video(Decoding& decoding, Handler handler, U32 selectors, VideoForm form) {
    const std::size_t count = decoding.statement().operands.size();
    if (count != 3) expect_operands(decoding, 4);
    decoding.output(decoding.operand(0), Type::B32);
    for (std::size_t index = 1; index < count; ++index) {
        ptx::Operand operand = decoding.operand(index);
        operand.negated = false;
        decoding.input(operand, Type::B32);
    }
    if (count == 3) decoding.constant(0, Type::B32);
    decoding.constant(selectors, Type::B32);
    decoding.emit(handler, Class::Integer, Flow::Computes, pack_options(form));
}

template <VideoOperation operation>
void decode_scalar_video(Decoding& decoding) {
    const VideoForm form = take_video_form(decoding, operation);
    emit_video(decoding, lane_by_lane<scalar_video>, scalar_selectors(decoding), form);
}

void decode_vmad(Decoding& decoding) {
    VideoForm form = take_video_form(decoding, VideoOperation::Mad);
    form.plus_one = decoding.take("po");
    form.scale = decoding.take("shr7") ? 7 : decoding.take("shr15") ? 15 : 0;
    form.negates_product = decoding.operand(1).negated != decoding.operand(2).negated;
    form.negates_c = decoding.operand(3).negated;
    emit_video(decoding, lane_by_lane<video_mad>, scalar_selectors(decoding), form);
}

void decode_simd(Decoding& decoding, VideoOperation operation, U32 parts) {
    VideoForm form = take_video_form(decoding, operation);
    form.parts = parts;
    const std::string_view all = parts == 2 ? "h10" : "b3210";
    const std::string_view mask = selector_of(decoding, 0, all);
    const U32 written = selector_digits(decoding, mask, parts);
    for (U32 digit = 0; digit + 1 < mask.size(); ++digit) {
        form.mask |= 1U << ((written >> (4 * digit)) & 3);
    }
    const U32 a = selector_digits(decoding, selector_of(decoding, 1, all), 2 * parts);
    const U32 b = selector_digits(decoding, selector_of(decoding, 2, parts == 2 ? "h32" : "b7654"),
                                  2 * parts);
    emit_video(decoding, lane_by_lane<simd_video>, b << 16 | a, form);
}

template <VideoOperation operation, U32 parts>
void decode_simd_video(Decoding& decoding) {
    decode_simd(decoding, operation, parts);
}

constexpr std::string_view kScalarVideo = "selectors, sat, merge; add, min, max";
constexpr std::string_view kSimdVideo = "selectors, masks, sat, add";

constexpr Form kVideoForms[] = {
    {Opcode::Vadd, kScalarVideo, decode_scalar_video<VideoOperation::Add>},
    {Opcode::Vsub, kScalarVideo, decode_scalar_video<VideoOperation::Sub>},
    {Opcode::Vabsdiff, kScalarVideo, decode_scalar_video<VideoOperation::AbsDiff>},
    {Opcode::Vmin, kScalarVideo, decode_scalar_video<VideoOperation::Min>},
    {Opcode::Vmax, kScalarVideo, decode_scalar_video<VideoOperation::Max>},
    {Opcode::Vshl, kScalarVideo, decode_scalar_video<VideoOperation::Shl>},
    {Opcode::Vshr, kScalarVideo, decode_scalar_video<VideoOperation::Shr>},
    {Opcode::Vset, "selectors, merge; add, min, max", decode_scalar_video<VideoOperation::Set>},
    {Opcode::Vmad, "selectors, negation, po, sat, shr7, shr15", decode_vmad},
    {Opcode::Vadd2, kSimdVideo, decode_simd_video<VideoOperation::Add, 2>},
    {Opcode::Vsub2, kSimdVideo, decode_simd_video<VideoOperation::Sub, 2>},
    {Opcode::Vavrg2, kSimdVideo, decode_simd_video<VideoOperation::Average, 2>},
    {Opcode::Vabsdiff2, kSimdVideo, decode_simd_video<VideoOperation::AbsDiff, 2>},
    {Opcode::Vmin2, kSimdVideo, decode_simd_video<VideoOperation::Min, 2>},
    {Opcode::Vmax2, kSimdVideo, decode_simd_video<VideoOperation::Max, 2>},
    {Opcode::Vset2, "selectors, masks, add", decode_simd_video<VideoOperation::Set, 2>},
    {Opcode::Vadd4, kSimdVideo, decode_simd_video<VideoOperation::Add, 4>},
    {Opcode::Vsub4, kSimdVideo, decode_simd_video<VideoOperation::Sub, 4>},
    {Opcode::Vavrg4, kSimdVideo, decode_simd_video<VideoOperation::Average, 4>},
    {Opcode::Vabsdiff4, kSimdVideo, decode_simd_video<VideoOperation::AbsDiff, 4>},
    {Opcode::Vmin4, kSimdVideo, decode_simd_video<VideoOperation::Min, 4>},
    {Opcode::Vmax4, kSimdVideo, decode_simd_video<VideoOperation::Max, 4>},
    {Opcode::Vset4, "selectors, masks, add", decode_simd_video<VideoOperation::Set, 4>},
};

}  // namespace

std::span<const Form> video_forms() { return kVideoForms; }

}  // namespace warpschool::machine::arithmetic
