// `tex` and `tld4`. Their operands are the handle, then x, y and z, then the four results.
#include <algorithm>
#include <bit>
#include <cstring>

#include "simulator/machine/decode/function_decoder.hpp"
#include "simulator/machine/execute/locator.hpp"
#include "simulator/machine/execute/transfers.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/memory_and_control/memory_forms.hpp"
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

/// One lane's texels.
struct Texels {
    Taps taps;
    std::array<Channels, kChannels> channels;
    std::array<std::array<Taint, kMostTaps>, kChannels> taints;  ///< An origin of 0 is none.
};

/// Carries out an instruction for the lanes that use one texture.
class Sampler {
public:
    Sampler(Warp& warp, const Instruction& instruction, const Texture& texture)
        : warp_(warp),
          instruction_(instruction),
          texture_(texture),
          options_(std::bit_cast<SampleOptions>(
              static_cast<std::uint8_t>(memory_options(instruction)))) {}

    void run(LaneMask lanes) {
        Texels blank{};
        for (unsigned channel = 0; channel < texture_.channels; ++channel)
            blank.channels[channel].fill(stored_border(texture_, channel));
        for (const unsigned lane : EachLane(lanes)) {
            texels_[lane] = blank;
            texels_[lane].taps = taps_of(lane);
        }
        for (unsigned tap = 0; tap < kMostTaps; ++tap) read_tap(tap, lanes);
        for (unsigned result = 0; result < kChannels; ++result) {
            warp_.taints().clear(instruction_.operand[kFirstResult + result], lanes);
            for (const unsigned lane : EachLane(lanes)) deliver(result, lane);
        }
    }

private:
    template <class T>
    T coordinate(unsigned axis, unsigned lane) const {
        return std::bit_cast<T>(warp_.registers().cells<std::uint32_t>(
            instruction_.operand[kFirstCoordinate + axis])[lane]);
    }

    Taps taps_of(unsigned lane) const {
        if (options_.reading == Reading::Fetch) {
            return taps_to_fetch(
                texture_, {coordinate<std::int32_t>(0, lane), coordinate<std::int32_t>(1, lane),
                           coordinate<std::int32_t>(2, lane)});
        }
        const Coordinates place{
            axes_of(options_.geometry),
            {coordinate<float>(0, lane), coordinate<float>(1, lane), coordinate<float>(2, lane)},
            coordinate<std::uint32_t>(2, lane)};
        return options_.reading == Reading::Gather ? taps_to_gather(texture_, place)
                                                   : taps_to_sample(texture_, place);
    }

    void read_tap(unsigned tap, LaneMask lanes) {
        Lanes<std::uint64_t> addresses{};
        LaneMask inside = 0;
        for (const unsigned lane : EachLane(lanes)) {
            addresses[lane] = texels_[lane].taps[tap].address;
            if (addresses[lane] != kBorder) inside |= lane_bit(lane);
        }
        Locator locator(warp_, instruction_, operation_of(instruction_, warp_), inside, addresses,
                        texture_.texel_bytes());
        while (locator.next()) {
            for (const unsigned lane : EachLane(locator.access().lanes))
                read_texel(locator.access(), tap, lane);
        }
    }

    void read_texel(const Access& access, unsigned tap, unsigned lane) {
        const unsigned bytes = texture_.channel_bytes;
        for (unsigned channel = 0; channel < texture_.channels; ++channel) {
            const std::uint64_t offset = access.offset(lane) + std::uint64_t{channel} * bytes;
            std::uint32_t& value = texels_[lane].channels[channel][tap];
            value = 0;
            if (const unsigned unwritten = access.storage->unwritten_bytes(offset, bytes)) {
                access.storage->read(offset, &value, bytes);
                texels_[lane].taints[channel][tap] =
                    taint_of_unwritten(warp_, access, lane, offset + first_lane(unwritten));
            } else {
                std::memcpy(&value, access.storage->data() + offset, bytes);
            }
        }
    }

    void deliver(unsigned result, unsigned lane) {
        // A gather returns its corners anticlockwise from the lower left.
        constexpr std::array<unsigned, kChannels> kGatheredCorners{2, 3, 1, 0};
        const bool gathers = options_.reading == Reading::Gather;
        const unsigned channel = gathers ? options_.channel : result;
        const unsigned tap = gathers ? kGatheredCorners[result] : 0;
        const Texels& texels = texels_[lane];
        const Slot target = instruction_.operand[kFirstResult + result];
        std::uint32_t& value = warp_.registers().cells<std::uint32_t>(target)[lane];
        Taint taint = texels.taints[channel][tap];
        if (channel >= texture_.channels) {
            value = 0;
        } else if (texture_.is_filtered && options_.reading == Reading::Sample) {
            value = blend(texture_, texels.taps, texels.channels[channel]);
            for (const Taint& part : texels.taints[channel])
                taint = part.origin != 0 ? Taint{part.origin, 1} : taint;
        } else {
            value = widen(texture_, texels.channels[channel][tap]);
        }
        if (taint.origin != 0) warp_.taints().spoil({target, 4}, lane_bit(lane), taint);
    }

    Warp& warp_;
    const Instruction& instruction_;
    const Texture& texture_;
    SampleOptions options_;
    Lanes<Texels> texels_;
};

void sample_texture(const Instruction& instruction, Registers /*registers*/, LaneMask lanes,
                    Warp& warp) {
    for (unsigned axis = 0; axis < 3; ++axis) {
        require_defined(warp, instruction, {instruction.operand[kFirstCoordinate + axis], 4}, lanes,
                        ValueUse::Address);
    }
    for (Objects objects(warp, instruction, instruction.operand[0], lanes); objects.next();) {
        Sampler(warp, instruction, objects.texture()).run(objects.lanes());
    }
}

void emit_sampling(Decoding& decoding, Reading reading, unsigned channel) {
    const Geometry geometry = take_geometry(decoding);
    const ptx::Operand& results = decoding.operand(0);
    if (!decoding.take("v4") || ptx::size_of(decoding.take_type()) != 4 ||
        results.kind != ptx::Operand::Kind::Vector || results.parts.size() != kChannels) {
        decoding.refuse();
    }
    const ptx::Type coordinate_type = decoding.take_type();
    if (coordinate_type != ptx::Type::F32) reading = Reading::Fetch;
    declare_handle(decoding, decoding.operand(1));
    declare_coordinates(decoding, decoding.operand(1), geometry, coordinate_type);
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
