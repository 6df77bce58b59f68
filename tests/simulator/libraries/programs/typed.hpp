// Arrays whose type is a cudaDataType.
#pragma once

#include <cuda_bf16.h>
#include <cuda_fp16.h>
#include <library_types.h>

#include "probe.hpp"

struct Type {
    const char* name;
    cudaDataType id;
    cudaDataType part;  // Of a real or an imaginary part.

    int parts() const { return id == part ? 1 : 2; }
};

constexpr Type kR8I{"R8I", CUDA_R_8I, CUDA_R_8I}, kR32I{"R32I", CUDA_R_32I, CUDA_R_32I};
constexpr Type kR16F{"R16F", CUDA_R_16F, CUDA_R_16F}, kC16F{"C16F", CUDA_C_16F, CUDA_R_16F};
constexpr Type kR16B{"R16BF", CUDA_R_16BF, CUDA_R_16BF}, kC16B{"C16BF", CUDA_C_16BF, CUDA_R_16BF};
constexpr Type kR32F{"R32F", CUDA_R_32F, CUDA_R_32F}, kC32F{"C32F", CUDA_C_32F, CUDA_R_32F};
constexpr Type kR64F{"R64F", CUDA_R_64F, CUDA_R_64F}, kC64F{"C64F", CUDA_C_64F, CUDA_R_64F};
constexpr Type kTypes[] = {kR8I, kR32I, kR16F, kR16B, kR32F, kR64F, kC16F, kC16B, kC32F, kC64F};

template <class Visit>
void with_part(const Type& type, Visit visit) {
    if (type.part == CUDA_R_8I) visit(int8_t{}, int{});
    if (type.part == CUDA_R_32I) visit(int{}, int{});
    if (type.part == CUDA_R_16F) visit(__half{}, float{});
    if (type.part == CUDA_R_16BF) visit(__nv_bfloat16{}, float{});
    if (type.part == CUDA_R_32F) visit(float{}, float{});
    if (type.part == CUDA_R_64F) visit(double{}, double{});
}

// Whole numbers from -2 to 2, whose sums and products every type holds exactly.
inline std::vector<char> small_numbers(const Type& type, int count, int seed) {
    std::vector<char> bytes;
    with_part(type, [&](auto part, auto wide) {
        for (int i = 0; i < count * type.parts(); ++i) {
            part = static_cast<decltype(wide)>((i * i * i + i / 3 + seed) % 5 - 2);
            bytes.insert(bytes.end(), (const char*)&part, (const char*)(&part + 1));
        }
    });
    return bytes;
}

struct Array {
    Array(const Type& type, int count, int seed) : type(type), count(count) {
        const std::vector<char> bytes = small_numbers(type, count, seed);
        data = to_device(bytes.data(), bytes.size());
    }
    Array(const Array&) = delete;
    ~Array() { cudaFree(data); }

    std::vector<double> parts() const {
        std::vector<double> all;
        with_part(type, [&](auto part, auto wide) {
            std::vector<decltype(part)> copy(count * type.parts());
            cudaMemcpy(copy.data(), data, copy.size() * sizeof part, cudaMemcpyDeviceToHost);
            for (const auto one : copy) all.push_back(static_cast<decltype(wide)>(one));
        });
        return all;
    }

    void note_all() const {
        for (const double part : parts()) note_rounded(part);
    }

    Type type;
    int count;
    void* data;
};
