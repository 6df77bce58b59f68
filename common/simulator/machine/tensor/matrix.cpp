#include "simulator/machine/tensor/matrix.hpp"

#include "simulator/machine/execute/warp.hpp"

namespace warpschool::machine::tensor {
namespace {

/// Calls visit(lane, index in the matrix, lowest bit in the register) for each element.
template <class Visit>
void each_held(const Holding& holding, Visit visit) {
    for (unsigned part = 0; part < holding.count; ++part) {
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            visit(lane, holding.first[lane] + part * holding.step, part * holding.bits);
        }
    }
}

std::uint64_t element_mask(const Holding& holding) {
    return ~std::uint64_t{0} >> (64 - holding.bits);
}

}  // namespace

void Matrix::spoil(unsigned index, Taint taint) {
    taints_.resize(kMostElements);
    taints_[index] = taint;
}

void Matrix::collect(Warp& warp, Slot source, const Holding& holding) {
    const std::uint64_t mask = element_mask(holding);
    const auto unpack = [&](const auto* cells) {
        for (unsigned part = 0; part < holding.count; ++part) {
            std::uint64_t* __restrict elements = &elements_[part * holding.step];
            const unsigned shift = part * holding.bits;
            for (unsigned lane = 0; lane < kWarpSize; ++lane)
                elements[holding.first[lane]] = cells[lane] >> shift & mask;
        }
    };
    if (holding.bits == 64) {
        unpack(warp.registers().cells<std::uint64_t>(source));
    } else {
        unpack(warp.registers().cells<std::uint32_t>(source));
    }

    const Taints& taints = warp.taints();
    const RegisterRef whole{source, static_cast<std::uint8_t>(holding.count * holding.bits / 8)};
    const LaneMask tainted = taints.lanes_of(whole, kAllLanes);
    if (tainted == 0) return;
    each_held(holding, [&](unsigned lane, unsigned index, unsigned shift) {
        if (has_lane(tainted, lane) && (taints.bits_of(whole, lane) >> shift & mask) != 0) {
            spoil(index, taints.taint_of(source, lane));
        }
    });
}

void Matrix::deal(Warp& warp, Slot target, const Holding& holding) const {
    const auto pack = [&]<class C>(C) {
        Lanes<C> packed{};
        for (unsigned part = 0; part < holding.count; ++part) {
            const std::uint64_t* elements = &elements_[part * holding.step];
            Lanes<C> values;
            for (unsigned lane = 0; lane < kWarpSize; ++lane)
                values[lane] = static_cast<C>(elements[holding.first[lane]]);
            for (unsigned lane = 0; lane < kWarpSize; ++lane)
                packed[lane] |= values[lane] << (part * holding.bits);
        }
        warp.registers().commit(target, packed, kAllLanes);
    };
    if (holding.bits == 64) {
        pack(std::uint64_t{});
    } else {
        pack(std::uint32_t{});
    }

    warp.taints().clear(target, kAllLanes);
    if (!has_taints()) return;
    Lanes<std::uint64_t> spoiled{};
    each_held(holding, [&](unsigned lane, unsigned index, unsigned shift) {
        if (taints_[index].origin == 0) return;
        spoiled[lane] |= element_mask(holding) << shift;
        warp.taints().set(target, lane, spoiled[lane], taints_[index]);
    });
}

}  // namespace warpschool::machine::tensor
