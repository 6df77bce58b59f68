// Runs a plan: gathers its input, transforms that in double precision, and scatters the result.
#include "simulator/libraries/cufft/plan.hpp"

namespace warpschool::libraries::cufft {
namespace {

using std::int64_t;

/// One of a transform's two arrays, as rows along its last axis.
class Rows {
public:
    Rows(const char* name, const void* array, cudaDataType type, const Transform& transform,
         Layout layout, bool is_in_place)
        : name_(name),
          array_(array),
          type_(type),
          sizes_(transform.sizes),
          layout_(std::move(layout)) {
        sizes_.back() = transform.width(type);
        if (layout_.embed.empty()) {
            layout_ = {sizes_, 1, 1};
            layout_.embed.back() = transform.room(type, is_in_place);
            for (const int64_t size : layout_.embed) layout_.distance *= size;
        }
        count_ = transform.batch;
        for (std::size_t axis = 0; axis + 1 < sizes_.size(); ++axis) count_ *= sizes_[axis];
    }

    /// Each row of the result has `pitch` elements.
    Signal gather(RoutineMemory& memory, int64_t pitch) const {
        check_whole(memory);
        Signal data(count_ * pitch);
        for (int64_t row = 0; row < count_; ++row) {
            const TypedArray from = reach_row(memory, Use::Reads, row);
            for (int64_t k = 0; k < sizes_.back(); ++k)
                data[row * pitch + k] = from.get(k * layout_.stride);
        }
        return data;
    }

    void scatter(RoutineMemory& memory, const Signal& data, int64_t pitch) const {
        check_whole(memory);
        for (int64_t row = 0; row < count_; ++row) {
            const TypedArray to = reach_row(memory, Use::Writes, row);
            for (int64_t k = 0; k < sizes_.back(); ++k)
                to.set(k * layout_.stride, data[row * pitch + k]);
        }
    }

private:
    TypedArray reach_row(RoutineMemory& memory, Use use, int64_t row) const {
        const char* start = static_cast<const char*>(array_) + start_of(row) * bytes_of(type_);
        return reach_typed(memory, use, name_, type_, start, vector(sizes_.back(), layout_.stride));
    }

    int64_t start_of(int64_t row) const {
        int64_t start = 0;
        int64_t step = layout_.stride;
        for (std::size_t axis = sizes_.size() - 1; axis-- > 0;) {
            step *= layout_.embed[axis + 1];
            start += row % sizes_[axis] * step;
            row /= sizes_[axis];
        }
        return start + row * layout_.distance;
    }

    void check_whole(RoutineMemory& memory) const {
        const int64_t last = start_of(count_ - 1) + (sizes_.back() - 1) * layout_.stride;
        reach_typed(memory, Use::Spans, name_, type_, array_, vector(last + 1));
    }

    const char* name_;
    const void* array_;
    cudaDataType type_;
    Sizes sizes_;
    Layout layout_;
    int64_t count_ = 0;
};

/// Completes each row from its first half, as the spectrum of a real signal allows.
void mirror_rows(Signal& data, int64_t length) {
    for (auto row = data.begin(); row != data.end(); row += length) {
        for (int64_t k = length / 2 + 1; k < length; ++k) row[k] = std::conj(row[length - k]);
    }
}

void execute(cufftHandle handle, void* in, void* out, int direction) {
    const Transform& transform = transform_of(handle);
    const Plan& plan = Objects<Plan>::at(handle);
    if (plan.is_spread()) {
        reject(CUFFT_INVALID_TYPE, phrase("cufft.spread-plan", call_name()),
               phrase("cufft.spread-plan.advice"));
    }
    if (plan.devices.front() != static_cast<int>(port().device())) {
        port().report(
            FindingKind::Api,
            phrase("library.other-device", call_name(), phrase("library.thing", Plan::kWhat),
                   plan.devices.front(), port().device()),
            phrase("library.other-device.advice"));
    }
    require_direction(transform, direction);
    const std::size_t alignment = bytes_of(transform.complex_type());
    if ((reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out)) %
            alignment !=
        0) {
        port().fail(CUFFT_INVALID_VALUE, FindingKind::Misaligned,
                    phrase("cufft.misaligned", call_name(), alignment),
                    phrase("cufft.misaligned.advice"));
    }
    const auto routine = [=](RoutineMemory& memory) {
        const Rows input("idata", in, transform.from, transform, transform.input, in == out);
        const Rows output("odata", out, transform.to, transform, transform.output, in == out);
        Signal data = input.gather(memory, transform.sizes.back());
        transform_rows(transform, data, direction);
        output.scatter(memory, data, transform.sizes.back());
    };
    port().submit(plan.chosen_stream, routine, false);
}

}  // namespace

void require_types(cufftHandle plan, cudaDataType from, cudaDataType to) {
    const Transform& transform = transform_of(plan);
    if (transform.from == from && transform.to == to) return;
    // On one device, NVIDIA's notices only the other direction of a real transform.
    const int status = from == to || !transform.is_real() ? kUnnoticed : int{CUFFT_INVALID_VALUE};
    reject(Objects<Plan>::at(plan).is_spread() ? CUFFT_INVALID_PLAN : status,
           phrase("cufft.other-type", call_name()), phrase("cufft.other-type.advice"));
}

void require_direction(const Transform& transform, int direction) {
    require_among("direction", direction,
                  {is_complex(transform.to) ? CUFFT_FORWARD : CUFFT_INVERSE,
                   is_complex(transform.from) ? CUFFT_INVERSE : CUFFT_FORWARD});
}

void transform_rows(const Transform& transform, Signal& data, int direction) {
    const int64_t length = transform.sizes.back();
    int64_t stride = length;
    for (std::size_t axis = transform.sizes.size() - 1; axis-- > 0;) {
        transform_axis(data, transform.sizes[axis], stride, direction == CUFFT_INVERSE);
        stride *= transform.sizes[axis];
    }
    if (!is_complex(transform.to)) mirror_rows(data, length);
    transform_axis(data, length, 1, direction == CUFFT_INVERSE);
}

}  // namespace warpschool::libraries::cufft

WARPSCHOOL_ROUTINE(cufftXtExec, warpschool::libraries::cufft::execute);
WARPSCHOOL_EACH_TYPE(cufftExec, warpschool::libraries::cufft::execute);
