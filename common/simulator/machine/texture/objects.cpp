#include "simulator/machine/texture/objects.hpp"

#include "simulator/machine/execute/emit_fault.hpp"
#include "simulator/machine/execute/warp.hpp"
#include "simulator/machine/execute/worker.hpp"
#include "simulator/machine/memory_and_control/tables.hpp"

namespace warpschool::machine {
namespace texture {
namespace {

// The chip keeps the layers of a layered line as its rows.
std::uint32_t measure_along(const Texture& texture, unsigned axis) {
    if (texture.source == TextureSource::Linear || axis == 0) return texture.size[axis];
    if (texture.is_cubemap && axis == 2)
        return texture.is_layered ? texture.size[2] / kCubeFaces : 0;
    if (texture.size[1] != 0) return texture.size[axis];
    if (axis == 1 && !texture.is_layered) return texture.is_surface ? 0 : 1;
    return axis == 1 ? texture.size[2] : 0;
}

void measure_texture(const Instruction& instruction, Registers registers, LaneMask lanes,
                     Warp& warp) {
    Lanes<std::uint32_t> sizes{};
    for (Objects objects(warp, instruction, instruction.operand[0], lanes); objects.next();) {
        for (const unsigned lane : EachLane(objects.lanes()))
            sizes[lane] = measure_along(objects.texture(), instruction.options);
    }
    registers.commit(instruction.operand[1], sizes, lanes);
}

void decode_size_query(Decoding& decoding) {
    const auto axis = decoding.take_one_of({"width", "height", "depth"});
    if (!axis || !decoding.take("b32")) decoding.refuse();
    declare_handle(decoding, decoding.operand(1));
    decoding.output(decoding.operand(0), ptx::Type::B32);
    decoding.emit(measure_texture, InstructionClass::Memory, Flow::Computes, *axis);
}

constexpr Form kTextureForms[] = {
    {Opcode::Tex,
     "1d, 2d, 3d, a1d, a2d, cube, acube; v4 of f32, s32, u32; base, level, grad, with one level",
     decode_tex},
    {Opcode::Tld4, "2d, a2d; r, g, b, a", decode_tld4},
    {Opcode::Txq, "width, height, depth", decode_size_query},
    {Opcode::Suld, "b; 1d, 2d, 3d, a1d, a2d; trap, clamp, zero", decode_suld},
    {Opcode::Sust, "as suld", decode_sust},
    {Opcode::Suq, "as txq", decode_size_query},
};

}  // namespace

Geometry take_geometry(Decoding& decoding) {
    const auto place = decoding.take_one_of({"1d", "2d", "3d", "a1d", "a2d"});
    if (!place) decoding.refuse();
    return static_cast<Geometry>(*place);
}

unsigned axes_of(Geometry geometry) { return static_cast<unsigned>(geometry) % 3 + 1; }

void declare_handle(Decoding& decoding, const ptx::Operand& address) {
    if (address.kind != ptx::Operand::Kind::Address || address.parts.empty()) decoding.refuse();
    decoding.input(address.parts[0], ptx::Type::U64);
}

void declare_coordinates(Decoding& decoding, const ptx::Operand& address, Geometry geometry,
                         ptx::Type type) {
    if (address.parts.size() != 2) decoding.refuse();
    const ptx::Operand& list = address.parts[1];
    const std::vector<ptx::Operand> given =
        list.kind == ptx::Operand::Kind::Vector ? list.parts : std::vector{list};
    const unsigned layers = geometry >= Geometry::Lines ? 1 : 0;
    if (given.size() < layers + axes_of(geometry)) decoding.refuse();
    for (unsigned axis = 0; axis < 3; ++axis) {
        if (axis < axes_of(geometry)) {
            decoding.input(given[layers + axis], type);
        } else if (axis == 2 && layers != 0) {
            decoding.input(given[0], ptx::Type::U32);
        } else {
            decoding.constant(0, ptx::Type::U32);
        }
    }
}

bool Objects::next() {
    if (rest_ == 0) return false;
    const auto* handles = warp_.registers().cells<std::uint64_t>(handles_);
    const std::uint64_t handle = handles[first_lane(rest_)];
    lanes_ = lanes_holding(handles, handle) & rest_;
    rest_ &= ~lanes_;
    const Textures* textures = warp_.worker().grid().config.textures;
    texture_ = textures != nullptr ? textures->find(handle) : nullptr;
    if (texture_ == nullptr) stop_at(handle);
    return true;
}

void Objects::stop_at(std::uint64_t handle) const {
    Worker& worker = warp_.worker();
    const Textures* textures = worker.grid().config.textures;
    const bool is_gone = textures != nullptr && textures->was_removed(handle);
    emit_fault(warp_, instruction_.index, first_lane(lanes_), fault::BadTexture{is_gone});
    worker.stop(Stop::IllegalAddress);
}

}  // namespace texture

FormTable texture_table() { return {"Textures and surfaces", texture::kTextureForms}; }

}  // namespace warpschool::machine
