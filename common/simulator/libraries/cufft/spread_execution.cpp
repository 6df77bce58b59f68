// Runs a plan over several devices. Each reads its part in its default stream, and then writes it.
#include <memory>

#include "simulator/libraries/cufft/descriptors.hpp"

namespace warpschool::libraries::cufft {
namespace {

using std::int64_t;

/// One device's part of the input or the output.
class SpreadRows {
public:
    SpreadRows(const Spread& spread, cudaDataType type, bool is_in_place, int format, int index,
               const void* start)
        : type_(type),
          start_(start),
          part_(spread.part(format, index)),
          bytes_(static_cast<int64_t>(bytes_of(type))),
          length_(spread.transform().sizes.back()),
          width_(spread.transform().width(type)),
          room_(spread.transform().room(type, is_in_place)) {}

    /// The padding of real rows is not read. It is written, as the spectrum has been there.
    TypedArray reach(RoutineMemory& memory, Use use, const char* name) const {
        const int64_t count = bytes_in(part_) / bytes_;
        const bool has_gaps = use == Use::Reads && width_ != room_;
        return reach_typed(memory, use, name, type_, start_,
                           has_gaps ? matrix(width_, count / room_, room_) : vector(count));
    }

    /// Calls `visit(element of the part, element of the Signal)`.
    void for_each(const std::function<void(int64_t, int64_t)>& visit) const {
        int64_t near = 0;
        for (const Piece& piece : part_) {
            for (int64_t run = 0; run < piece.height; ++run) {
                const int64_t first = (piece.start + run * piece.pitch) / bytes_;
                for (int64_t far = first; far < first + piece.width / bytes_; ++far, ++near) {
                    if (far % room_ < width_) visit(near, far / room_ * length_ + far % room_);
                }
            }
        }
    }

private:
    cudaDataType type_;
    const void* start_;
    Part part_;
    int64_t bytes_;
    int64_t length_;
    int64_t width_;
    int64_t room_;
};

/// The formats that the data has before and after.
std::pair<int, int> checked_formats(const Spread& spread, const SpreadData& in,
                                    const SpreadData& out) {
    const bool is_in_place = in.address == out.address;
    if (spread.kind() == Spread::Kind::Batch) {
        if (is_in_place) return {CUFFT_XT_FORMAT_INPLACE, CUFFT_XT_FORMAT_INPLACE};
        return {CUFFT_XT_FORMAT_INPUT, CUFFT_XT_FORMAT_OUTPUT};
    }
    const bool is_line = spread.kind() == Spread::Kind::Line;
    if (!spread.can_start_in(in.format) || in.is_empty())
        reject_format(is_line ? CUFFT_INVALID_TYPE : CUFFT_INTERNAL_ERROR, "input", in.format);
    if (!is_line && !is_in_place)
        reject(CUFFT_EXEC_FAILED, phrase("cufft.only-in-place", call_name()));
    return {in.format, Spread::format_after(in.format)};
}

void execute_spread(cufftHandle handle, cudaLibXtDesc* input, cudaLibXtDesc* output,
                    int direction) {
    const SpreadCall call(handle, CUFFT_EXEC_FAILED);
    const Spread& spread = call.spread();
    const Transform& transform = spread.transform();
    const SpreadData in = call.data("input", input, CUFFT_INVALID_PLAN);
    const SpreadData out = call.data("output", output, CUFFT_INVALID_PLAN);
    require_direction(transform, direction);
    const std::pair<int, int> formats = checked_formats(spread, in, out);
    const bool is_in_place = input == output;
    call.wait_for_stream();

    const auto data = std::make_shared<Signal>();
    const auto parts_read = std::make_shared<int>(0);
    call.on_each_device([&](int i) {
        const SpreadRows rows(spread, transform.from, is_in_place, formats.first, i, in.part(i));
        const auto gather = [=, count = spread.elements()](RoutineMemory& memory) {
            const TypedArray from = rows.reach(memory, Use::Reads, "input");
            data->resize(count);
            rows.for_each([&](int64_t near, int64_t far) { (*data)[far] = from.get(near); });
            ++*parts_read;
        };
        if (*parts_read == i) port().submit(nullptr, gather, true);
    });
    if (spread.kind() != Spread::Kind::Batch) out.set_format(formats.second);
    if (*parts_read != in.parts.nGPUs) return;  // A finding has been made.
    transform_rows(transform, *data, direction);
    call.on_each_device([&](int i) {
        const SpreadRows rows(spread, transform.to, is_in_place, formats.second, i, out.part(i));
        const auto scatter = [=](RoutineMemory& memory) {
            const TypedArray to = rows.reach(memory, Use::Writes, "output");
            rows.for_each([&](int64_t near, int64_t far) { to.set(near, (*data)[far]); });
        };
        port().submit(nullptr, scatter, true);
    });
}

}  // namespace
}  // namespace warpschool::libraries::cufft

WARPSCHOOL_ROUTINE(cufftXtExecDescriptor, warpschool::libraries::cufft::execute_spread);
WARPSCHOOL_EACH_TYPE(cufftXtExecDescriptor, warpschool::libraries::cufft::execute_spread);
