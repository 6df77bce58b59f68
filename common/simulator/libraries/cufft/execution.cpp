// Runs a plan: gathers its input, transforms that in double precision, and scatters the result.
#include "simulator/libraries/core/operands.hpp"
#include "simulator/libraries/cufft/fourier.hpp"
#include "simulator/libraries/cufft/plan.hpp"

namespace warpschool::libraries::cufft {
namespace {

using std::int64_t;

/// One of a transform's two arrays, as rows along its last axis.
template <class T>
class Rows {
public:
    /// @param width The elements of a row. @param padded_width Its room, in a packed layout.
    Rows(const char* name, T* array, const Transform& transform, Layout layout, int64_t width,
         int64_t padded_width)
        : name_(name), array_(array), sizes_(transform.sizes), layout_(std::move(layout)) {
        sizes_.back() = width;
        if (layout_.embed.empty()) {
            layout_ = {sizes_, 1, 1};
            layout_.embed.back() = padded_width;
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
            const T* from = read(memory, name_, array_ + start_of(row), shape());
            for (int64_t k = 0; k < sizes_.back(); ++k, from += layout_.stride) {
                if constexpr (std::is_arithmetic_v<T>) {
                    data[row * pitch + k] = *from;
                } else {
                    data[row * pitch + k] = {from->x, from->y};
                }
            }
        }
        return data;
    }

    void scatter(RoutineMemory& memory, const Signal& data, int64_t pitch) const {
        check_whole(memory);
        for (int64_t row = 0; row < count_; ++row) {
            T* to = write(memory, name_, array_ + start_of(row), shape());
            for (int64_t k = 0; k < sizes_.back(); ++k, to += layout_.stride) {
                const std::complex<double> value = data[row * pitch + k];
                if constexpr (std::is_arithmetic_v<T>) {
                    *to = static_cast<T>(value.real());
                } else {
                    to->x = static_cast<decltype(to->x)>(value.real());
                    to->y = static_cast<decltype(to->y)>(value.imag());
                }
            }
        }
    }

private:
    Shape shape() const { return vector(sizes_.back(), layout_.stride); }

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
        reach(memory, Use::Spans, name_, array_, vector(last + 1));
    }

    const char* name_;
    T* array_;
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

template <class In, class Out>
void run_transform(RoutineMemory& memory, const Transform& transform, In* in, Out* out,
                   bool is_inverse) {
    constexpr bool kFromReal = std::is_arithmetic_v<In>;
    constexpr bool kToReal = std::is_arithmetic_v<Out>;
    const int64_t length = transform.sizes.back();
    const int64_t bins = kFromReal || kToReal ? length / 2 + 1 : length;
    // In place, a real row has the room of its spectrum.
    const int64_t room = static_cast<void*>(in) == out ? 2 * bins : length;
    const Rows<In> input("idata", in, transform, transform.input, kFromReal ? length : bins,
                         kFromReal ? room : bins);
    const Rows<Out> output("odata", out, transform, transform.output, kToReal ? length : bins,
                           kToReal ? room : bins);

    Signal data = input.gather(memory, length);
    int64_t stride = length;
    for (std::size_t axis = transform.sizes.size() - 1; axis-- > 0;) {
        transform_axis(data, transform.sizes[axis], stride, is_inverse);
        stride *= transform.sizes[axis];
    }
    if (kToReal) mirror_rows(data, length);
    transform_axis(data, length, 1, is_inverse);
    output.scatter(memory, data, length);
}

template <cufftType Type, class In, class Out>
void execute(cufftHandle plan, In* in, Out* out, int direction) {
    const Transform& transform = transform_of(plan);

    if (transform.type != Type) {
        // NVIDIA's notices only the other direction of a real transform.
        const auto is_complex = [](cufftType type) {
            return type == CUFFT_C2C || type == CUFFT_Z2Z;
        };
        reject(
            is_complex(Type) || is_complex(transform.type) ? kUnnoticed : int{CUFFT_INVALID_VALUE},
            phrase("cufft.other-type", call_name()), phrase("cufft.other-type.advice"));
    }
    require_among("direction", direction, {CUFFT_FORWARD, CUFFT_INVERSE});
    constexpr std::size_t kAlignment = std::max(sizeof(In), sizeof(Out));
    if ((reinterpret_cast<std::uintptr_t>(in) | reinterpret_cast<std::uintptr_t>(out)) %
            kAlignment !=
        0) {
        port().fail(CUFFT_INVALID_VALUE, FindingKind::Misaligned,
                    phrase("cufft.misaligned", call_name(), kAlignment),
                    phrase("cufft.misaligned.advice"));
    }
    const auto routine = [=](RoutineMemory& memory) {
        run_transform(memory, transform, in, out, direction == CUFFT_INVERSE);
    };
    port().submit(Objects<Plan>::at(plan).stream, routine, false);
}

template <cufftType Type, int Direction>
constexpr auto kExecuteReal =
    [](cufftHandle plan, auto* in, auto* out) { execute<Type>(plan, in, out, Direction); };

}  // namespace
}  // namespace warpschool::libraries::cufft

namespace fft = warpschool::libraries::cufft;

WARPSCHOOL_ROUTINE(cufftExecC2C, fft::execute<CUFFT_C2C, cufftComplex, cufftComplex>);
WARPSCHOOL_ROUTINE(cufftExecZ2Z, fft::execute<CUFFT_Z2Z, cufftDoubleComplex, cufftDoubleComplex>);
WARPSCHOOL_ROUTINE(cufftExecR2C, fft::kExecuteReal<CUFFT_R2C, CUFFT_FORWARD>);
WARPSCHOOL_ROUTINE(cufftExecD2Z, fft::kExecuteReal<CUFFT_D2Z, CUFFT_FORWARD>);
WARPSCHOOL_ROUTINE(cufftExecC2R, fft::kExecuteReal<CUFFT_C2R, CUFFT_INVERSE>);
WARPSCHOOL_ROUTINE(cufftExecZ2D, fft::kExecuteReal<CUFFT_Z2D, CUFFT_INVERSE>);
