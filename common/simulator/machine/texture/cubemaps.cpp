#include "simulator/machine/texture/cubemaps.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

#include "simulator/machine/texture/textures.hpp"

namespace warpschool::machine::texture {
namespace {

/// More than any cubemap has, and few enough to be multiplied by their faces.
constexpr std::uint32_t kLastCube = 0xFFFF;

/// Faces count +x, -x, +y, -y, +z, -z. Across and down run from -1 to 1.
struct FacePlace {
    std::uint32_t face;
    float across;
    float down;
};

/// A NaN is shorter than any number.
float reach_of(float component) { return std::isnan(component) ? -1 : std::fabs(component); }

FacePlace place_on_face(float x, float y, float z) {
    const float scale = 1 / std::max(std::max(reach_of(x), reach_of(y)), reach_of(z));
    x *= scale;
    y *= scale;
    z *= scale;
    if (reach_of(z) >= reach_of(x) && reach_of(z) >= reach_of(y))
        return z < 0 ? FacePlace{5, -x, -y} : FacePlace{4, x, -y};
    if (reach_of(y) >= reach_of(x)) return y < 0 ? FacePlace{3, x, -z} : FacePlace{2, x, z};
    return x < 0 ? FacePlace{1, z, -y} : FacePlace{0, -z, -y};
}

std::uint32_t unit_coordinate_of(float from_centre) {
    return std::bit_cast<std::uint32_t>(std::isnan(from_centre) ? 0.5F : (from_centre + 1) / 2);
}

/// Operands: the slice, and the two coordinates in it; the cube's layer, and x, y and z.
void find_face(const Instruction& instruction, Registers registers, LaneMask lanes,
               Warp& /*warp*/) {
    const auto given = [&](unsigned input, unsigned lane) {
        return registers.cells<std::uint32_t>(instruction.operand[3 + input])[lane];
    };
    std::array<Lanes<std::uint32_t>, 3> results;
    for (unsigned lane = 0; lane < kWarpSize; ++lane) {
        const FacePlace place = place_on_face(std::bit_cast<float>(given(1, lane)),
                                              std::bit_cast<float>(given(2, lane)),
                                              std::bit_cast<float>(given(3, lane)));
        results[0][lane] = std::min(given(0, lane), kLastCube) * kCubeFaces + place.face;
        results[1][lane] = unit_coordinate_of(place.across);
        results[2][lane] = unit_coordinate_of(place.down);
    }
    for (unsigned result = 0; result < results.size(); ++result)
        registers.commit(instruction.operand[result], results[result], lanes);
}

}  // namespace

std::optional<ptx::Operand> take_cube(Decoding& decoding, const ptx::Operand& place) {
    const std::optional<unsigned> layers = decoding.take_one_of({"cube", "acube"});
    if (!layers) return std::nullopt;
    if (place.parts.size() != 2 || place.parts[1].parts.size() != 4) decoding.refuse();
    const std::vector<ptx::Operand>& given = place.parts[1].parts;
    ptx::Operand on_face = place;
    on_face.parts[1].parts.clear();
    for (const ptx::Type type : {ptx::Type::U32, ptx::Type::F32, ptx::Type::F32})
        decoding.output(on_face.parts[1].parts.emplace_back(decoding.temporary(type)), type);
    if (*layers != 0) {
        decoding.input(given[0], ptx::Type::U32);
    } else {
        decoding.constant(0, ptx::Type::U32);
    }
    for (unsigned axis = 0; axis < 3; ++axis) decoding.input(given[*layers + axis], ptx::Type::F32);
    decoding.emit(find_face, InstructionClass::Hidden, Flow::Computes);
    return on_face;
}

}  // namespace warpschool::machine::texture
