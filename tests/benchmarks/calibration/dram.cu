// The rate of coalesced reads, writes and copies that touch each byte once: by size, by width of
// the access, by resident warps, and by loads in flight.

#include <cstring>

#include "measuring.cuh"

// A block takes kInFlight * blockDim.x elements at a time. That must divide `count`. Without the
// bounds, the assembler saves registers by keeping only four wide loads in flight.
template <typename T, int kInFlight>
__global__ void __launch_bounds__(1024, 1) read_once(const T* in, std::size_t count) {
    unsigned total = 0;
#pragma unroll 1
    for (std::size_t i = blockIdx.x * blockDim.x * kInFlight + threadIdx.x; i < count;
         i += thread_count() * kInFlight) {
#pragma unroll
        for (int k = 0; k < kInFlight; ++k) {
            total += fold(in[i + k * blockDim.x]);
        }
    }
    keep(total + 256);  // No single byte may match by chance.
}

template <typename T>
__global__ void write_once(T* out, std::size_t count, T value) {
#pragma unroll 1
    for (std::size_t i = thread_index(); i < count; i += thread_count()) {
        out[i] = value;
    }
}

template <typename T>
__global__ void copy_once(const T* in, T* out, std::size_t count) {
#pragma unroll 1
    for (std::size_t i = thread_index(); i < count; i += thread_count()) {
        out[i] = in[i];
    }
}

// A value whose first byte is given, and whose others are zero.
template <typename T>
T starting_with(unsigned char first) {
    T value{};
    std::memcpy(&value, &first, 1);
    return value;
}

template <typename T>
void measure_all_three(Noise& in, Noise& out, std::size_t bytes, Shape shape) {
    const std::size_t count = bytes / sizeof(T);
    const Parameter size("bytes", bytes);
    const Parameter width("width", sizeof(T));
    measure({size, width, {"in_flight", 1}}, shape, read_once<T, 1>, in.as<T>(), count);
    measure({size, width}, shape, write_once<T>, out.as<T>(), count, starting_with<T>(77));
    measure({size, width}, shape, copy_once<T>, in.as<T>(), out.as<T>(), count);
}

template <typename T>
void measure_one_element_each(Noise& in, Noise& out, std::size_t bytes) {
    measure_all_three<T>(in, out, bytes, {bytes / sizeof(T) / kThreads, kThreads});
}

template <typename T, int kInFlight>
void measure_in_flight(Noise& in, std::size_t bytes, Shape shape) {
    measure({{"bytes", bytes}, {"width", sizeof(T)}, {"in_flight", kInFlight}}, shape,
            read_once<T, kInFlight>, in.as<T>(), bytes / sizeof(T));
}

template <typename T>
void measure_occupancy(Noise& in, Noise& out, std::size_t bytes, Shape shape) {
    measure_all_three<T>(in, out, bytes, shape);
    measure_in_flight<T, 2>(in, bytes, shape);
    measure_in_flight<T, 4>(in, bytes, shape);
    measure_in_flight<T, 8>(in, bytes, shape);
}

int main() {
    constexpr std::size_t kLargest = 1024 * kMiB;
    Noise in(kLargest);
    Noise out(kLargest);
    for (std::size_t bytes = 256 * kKiB; bytes <= kLargest; bytes *= 4) {
        measure_one_element_each<unsigned>(in, out, bytes);
        measure_one_element_each<uint4>(in, out, bytes);
    }
    measure_one_element_each<unsigned char>(in, out, 64 * kMiB);
    measure_one_element_each<uint2>(in, out, 256 * kMiB);

    const std::size_t all = multiprocessors();
    for (const Shape shape : {Shape{1, kWarp}, Shape{1, 1024}, Shape{16, 1024}, Shape{all, 64},
                              Shape{all, 256}, Shape{all, 1024}, full_card()}) {
        const std::size_t bytes = shape.blocks < all ? 8 * kMiB * shape.blocks : 256 * kMiB;
        measure_occupancy<unsigned>(in, out, bytes, shape);
        measure_occupancy<uint4>(in, out, bytes, shape);
    }
}
