// `tex` and `tld4`. Their operands are the handle, then x, y and z, then the four results.
#include <bit>
#include <cstring>
#include <vector>

#include "simulator/machine/decode/function_decoder.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/transfers.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/memory_and_control/memory_forms.hpp"
#include "simulator/machine/texture/cubemaps.hpp"
#include "simulator/machine/texture/filter.hpp"
#include "simulator/machine/texture/objects.hpp"

namespace warpschool::machine::texture {
namespace {

constexpr unsigned kChannels = 4;
constexpr unsigned kFirstCoordinate = 1;
constexpr unsigned kFirstResult = 4;

enum class Reading : std::uint8_t { Sample, Fetch, Gather };

/// Fits the options of a memory instruction.
struct SampleOptions {
    Geometry geometry : 3;
    Reading reading : 2;
    std::uint8_t channel : 3;  ///< The one that is gathered.
};

/// A channel of a lane's tap that nothing has written.
struct UnwrittenTexel {
    unsigned channel;
    unsigned tap;
    unsigned lane;
    Taint taint;
};

/// The lanes of an access whose texels are not known to be written.
LaneMask doubtful_lanes(const Access& access) {
    constexpr std::uint64_t kShortSpan = 1024;
    const Storage& storage = *access.storage;
    if (storage.is_whole() || (access.span_bytes() <= kShortSpan &&
                               storage.is_written(access.span_start(), access.span_bytes()))) {
        return 0;
    }
    const std::uint64_t texel = low_bits(access.bytes);
    LaneMask doubtful = 0;
    for (const unsigned lane : EachLane(access.lanes))
        doubtful |=
            (~storage.written_bits_from(access.offset(lane)) & texel) != 0 ? lane_bit(lane) : 0;
    return doubtful;
}

/// Sets the access's lanes to one channel of their texels.
template <class Stored>
void load_channel(const Access& access, unsigned channel, Words& values) {
    const std::byte* first = access.storage->data() + access.base + channel * sizeof(Stored);
    const LaneMask lanes = access.lanes;
    Words loaded;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        Stored value = 0;
        std::memcpy(&value, first + access.delta[lane], sizeof value);
        loaded[lane] = value;
    }
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const std::uint32_t taken = (lanes & kLaneBits[lane]) != 0 ? ~0U : 0;
        values[lane] = (loaded[lane] & taken) | (values[lane] & ~taken);
    }
}

/// Carries out an instruction for the lanes that use one texture.
class Sampler {
public:
    Sampler(Warp& warp, const Instruction& instruction, const Texture& texture, LaneMask lanes)
        : warp_(warp),
          instruction_(instruction),
          texture_(texture),
          options_(
              std::bit_cast<SampleOptions>(static_cast<std::uint8_t>(memory_options(instruction)))),
          lanes_(lanes),
          taps_(find_taps()) {}

    void run() {
        for (unsigned tap = 0; tap < taps_.count; ++tap) read_tap(tap);
        for (unsigned result = 0; result < kChannels; ++result) deliver(result);
    }

private:
    Taps find_taps() const {
        Coordinates place{axes_of(options_.geometry), {}, lanes_};
        for (unsigned axis = 0; axis < 3; ++axis) {
            place.along[axis] = warp_.registers().cells<std::uint32_t>(
                instruction_.operand[kFirstCoordinate + axis]);
        }
        if (options_.reading == Reading::Fetch) return taps_to_fetch(texture_, place);
        return options_.reading == Reading::Gather ? taps_to_gather(texture_, place)
                                                   : taps_to_sample(texture_, place);
    }

    void read_tap(unsigned number) {
        const Tap& tap = taps_.corners[number];
        const bool meets_border = tap.inside != tap.weighed;
        for (unsigned channel = 0; channel < texture_.channels; ++channel)
            channels_[channel][number].fill(meets_border ? stored_border(texture_, channel) : 0);
        if (tap.inside == 0) return;
        Locator locator(warp_, instruction_, operation_of(instruction_, warp_), tap.inside,
                        tap.addresses, texture_.texel_bytes());
        while (locator.next()) read_texels(locator.access(), number);
    }

    void read_texels(const Access& access, unsigned tap) {
        constexpr std::array kLoads{load_channel<std::uint8_t>, load_channel<std::uint16_t>,
                                    load_channel<std::uint32_t>};
        for (unsigned channel = 0; channel < texture_.channels; ++channel)
            kLoads[texture_.channel_bytes / 2](access, channel, channels_[channel][tap]);
        for (const unsigned lane : EachLane(doubtful_lanes(access)))
            note_unwritten(access, tap, lane);
    }

    void note_unwritten(const Access& access, unsigned tap, unsigned lane) {
        const unsigned bytes = texture_.channel_bytes;
        for (unsigned channel = 0; channel < texture_.channels; ++channel) {
            const std::uint64_t offset = access.offset(lane) + std::uint64_t{channel} * bytes;
            const unsigned unwritten = access.storage->unwritten_bytes(offset, bytes);
            if (unwritten == 0) continue;
            access.storage->read(offset, &channels_[channel][tap][lane], bytes);
            unwritten_.push_back(
                {channel, tap, lane,
                 taint_of_unwritten(warp_, access, lane, offset + first_lane(unwritten))});
        }
    }

    void deliver(unsigned result) {
        // A gather returns its corners anticlockwise from the lower left.
        constexpr std::array<unsigned, kChannels> kGatheredCorners{2, 3, 1, 0};
        const bool gathers = options_.reading == Reading::Gather;
        const bool blends = texture_.is_filtered && options_.reading == Reading::Sample;
        const unsigned channel = gathers ? options_.channel : result;
        const unsigned tap = gathers ? kGatheredCorners[result] : 0;
        const Slot target = instruction_.operand[kFirstResult + result];
        warp_.taints().clear(target, lanes_);
        if (channel >= texture_.channels) return warp_.registers().commit(target, Words{}, lanes_);
        warp_.registers().commit(target,
                                 blends ? blend(texture_, taps_, channels_[channel])
                                        : widen(texture_, channels_[channel][tap]),
                                 lanes_);
        for (const UnwrittenTexel& texel : unwritten_) {
            if (texel.channel != channel || (!blends && texel.tap != tap)) continue;
            warp_.taints().spoil({target, 4}, lane_bit(texel.lane),
                                 blends ? Taint{texel.taint.origin, 1} : texel.taint);
        }
    }

    Warp& warp_;
    const Instruction& instruction_;
    const Texture& texture_;
    SampleOptions options_;
    LaneMask lanes_;
    Taps taps_;
    std::array<Channels, kChannels> channels_;
    std::vector<UnwrittenTexel> unwritten_;
};

void sample_texture(const Instruction& instruction, Registers /*registers*/, LaneMask lanes,
                    Warp& warp) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        require_defined(warp, instruction, {instruction.operand[kFirstCoordinate + axis], 4}, lanes,
                        ValueUse::Address);
    }
    for (Objects objects(warp, instruction, instruction.operand[0], lanes); objects.next();) {
        Sampler(warp, instruction, objects.texture(), objects.lanes()).run();
    }
}

void emit_sampling(Decoding& decoding, Reading reading, unsigned channel) {
    const std::optional<ptx::Operand> on_face = take_cube(decoding, decoding.operand(1));
    const ptx::Operand& place = on_face ? *on_face : decoding.operand(1);
    const Geometry geometry = on_face ? Geometry::Planes : take_geometry(decoding);
    const ptx::Operand& results = decoding.operand(0);
    if (!decoding.take("v4") || ptx::size_of(decoding.take_type()) != 4 ||
        results.kind != ptx::Operand::Kind::Vector || results.parts.size() != kChannels) {
        decoding.refuse();
    }
    const ptx::Type coordinate_type = decoding.take_type();
    if (coordinate_type != ptx::Type::F32) reading = Reading::Fetch;
    declare_handle(decoding, place);
    declare_coordinates(decoding, place, geometry, coordinate_type);
    for (const ptx::Operand& result : results.parts) decoding.output(result, ptx::Type::B32);

    MemoryOperation operation{.kind = AccessKind::Load,
                              .space = ptx::Space::Global,
                              .route = Route::Texture,
                              .is_incoherent = true};
    operation.address = decoding.function().constant(0, 8).slot;
    const SampleOptions options{geometry, reading, static_cast<std::uint8_t>(channel)};
    emit_memory(decoding, sample_texture, operation, InstructionClass::Memory,
                std::bit_cast<std::uint8_t>(options));
}

}  // namespace

void decode_tex(Decoding& decoding) {
    // With one level, a level or gradients make no difference. More operands than those would.
    const unsigned for_level = decoding.take_one_of({"base", "level", "grad"}).value_or(0);
    if (decoding.statement().operands.size() != 2 + for_level) decoding.refuse();
    emit_sampling(decoding, Reading::Sample, 0);
}

void decode_tld4(Decoding& decoding) {
    const auto channel = decoding.take_one_of({"r", "g", "b", "a"});
    if (!channel || decoding.statement().operands.size() != 2) decoding.refuse();
    emit_sampling(decoding, Reading::Gather, *channel);
}

}  // namespace warpschool::machine::texture
