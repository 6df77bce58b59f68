// Plans whose types are given at run time, and layouts of which a part is left out.
#include <cufftXt.h>

#include <algorithm>
#include <cmath>

#include "typed.hpp"

using Sizes = std::vector<long long>;

struct Layout {
    Sizes embed{};
    long long stride = 1;
    long long distance = 0;
};

struct Plan {
    Plan(Sizes sizes, const Type& in, const Type& out, const Type& compute, long long batch = 1,
         Layout from = {}, Layout to = {}) {
        size_t bytes = 0;
        cufftCreate(&handle);
        const auto with = [&](auto routine) {
            return routine(handle, static_cast<int>(sizes.size()), sizes.data(), from.embed.data(),
                           from.stride, from.distance, in.id, to.embed.data(), to.stride,
                           to.distance, out.id, batch, &bytes, compute.id);
        };
        size_status = with(cufftXtGetSizeMany);
        status = with(cufftXtMakePlanMany);
    }
    ~Plan() { cufftDestroy(handle); }

    cufftHandle handle = 0;
    int size_status;
    int status;
};

void types() {
    for (const Type& in : kTypes) {
        for (const Type& out : kTypes) {
            check<float>(std::string("types ") + in.name + " " + out.name, [&] {
                for (const Type& compute : kTypes) note(Plan({8}, in, out, compute).status);
                return 0;
            });
        }
    }
}

// There and, for a real type, back. 16 bits are too few to record, so their results are compared
// with those of floats, within 8 of bfloat16's roundings.
std::vector<double> transform(const Sizes& sizes, const Type& signal, const Type& spectrum,
                              int direction) {
    const Array in(signal, 96, 1), out(spectrum, 96, 2), back(signal, 96, 3);
    const Plan there(sizes, signal, spectrum, spectrum, 2);
    note(there.size_status), note(there.status);
    if (there.status != 0) return {};
    note(cufftXtExec(there.handle, in.data, out.data, direction));
    std::vector<double> results = out.parts();
    if (signal.id == spectrum.id) return results;
    const Plan home(sizes, spectrum, signal, spectrum, 2);
    note(cufftXtExec(home.handle, out.data, back.data, -direction));
    for (const double part : back.parts()) results.push_back(part);
    return results;
}

void transforms(const Type& signal, const Type& spectrum) {
    const bool is_short = signal.part == CUDA_R_16F || signal.part == CUDA_R_16BF;
    for (const Sizes& sizes : {Sizes{1}, {2}, {16}, {12}, {4, 8}, {3, 4}, {4, 3}, {2, 4, 4}}) {
        for (const int direction : {CUFFT_FORWARD, CUFFT_INVERSE}) {
            std::string name = std::string(signal.name) + " " + std::to_string(direction);
            for (const long long size : sizes) name += " " + std::to_string(size);
            check<float>(name, [&] {
                const auto results = transform(sizes, signal, spectrum, direction);
                if (!is_short) std::for_each(results.begin(), results.end(), note_rounded);
                if (!is_short || results.empty()) return true;
                const auto wanted =
                    transform(sizes, signal.parts() == 1 ? kR32F : kC32F, kC32F, direction);
                double largest = 0, error = 0;
                for (size_t i = 0; i < results.size(); ++i) {
                    largest = std::max(largest, std::abs(wanted[i]));
                    error = std::max(error, std::abs(wanted[i] - results[i]));
                }
                return error <= largest / 32;
            });
        }
    }
}

// A real input is only transformed forwards: the way back would need a true spectrum.
int with_layouts(int api, Sizes sizes, cufftType type, Layout from, Layout to) {
    auto& x = arena<float>();
    const int rank = static_cast<int>(sizes.size());
    std::vector<int> n(sizes.begin(), sizes.end()), in(from.embed.begin(), from.embed.end()),
        out(to.embed.begin(), to.embed.end());
    cufftHandle plan = 0;
    size_t bytes = 0;
    if (api > 0) cufftCreate(&plan);
    const int made =
        api == 0
            ? cufftPlanMany(&plan, rank, n.data(), in.data(), (int)from.stride, (int)from.distance,
                            out.data(), (int)to.stride, (int)to.distance, type, 2)
        : api == 1 ? cufftMakePlanMany64(plan, rank, sizes.data(), from.embed.data(), from.stride,
                                         from.distance, to.embed.data(), to.stride, to.distance,
                                         type, 2, &bytes)
                   : cufftXtMakePlanMany(plan, rank, sizes.data(), from.embed.data(), from.stride,
                                         from.distance, type == CUFFT_R2C ? CUDA_R_32F : CUDA_C_32F,
                                         to.embed.data(), to.stride, to.distance, CUDA_C_32F, 2,
                                         &bytes, CUDA_C_32F);
    if (made != 0) return 100 + made;
    const int status = cufftXtExec(plan, x.b, x.c, CUFFT_FORWARD);
    cufftDestroy(plan);
    return status;
}

void embeddings() {
    for (int api = 0; api < 3; ++api) {
        for (const Sizes& sizes : {Sizes{4}, {2, 4}}) {
            const Sizes wide = sizes.size() == 1 ? Sizes{5} : Sizes{2, 5};
            const long long all = sizes.size() * 4;
            const Layout layouts[] = {
                {{}, 1, all}, {{}, 2, 30}, {{}, 0, 0}, {sizes, 1, all}, {wide, 2, 30}};
            for (const cufftType type : {CUFFT_C2C, CUFFT_R2C}) {
                for (int both = 0; both < 25; ++both) {
                    check<float>("embed " + std::to_string(api) + " rank " +
                                     std::to_string(sizes.size()) + " type " +
                                     std::to_string(type) + " " + std::to_string(both / 5) +
                                     std::to_string(both % 5),
                                 [&] {
                                     return with_layouts(api, sizes, type, layouts[both / 5],
                                                         layouts[both % 5]);
                                 });
                }
            }
        }
    }
}

void mistakes() {
    using T = float;
    auto& x = arena<T>();
    auto* const z = reinterpret_cast<cufftComplex*>(x.c);
    const Layout gaps{{8}, 2, 16}, plain{{8}, 1, 8};
    size_t bytes = 0;
    CHECK(Plan({0}, kC32F, kC32F, kC32F).status);
    CHECK(Plan({8}, kC32F, kC32F, kC32F, 0).status);
    CHECK(Plan({2, 2, 2, 2}, kC32F, kC32F, kC32F).status);
    CHECK(Plan({8}, kC16F, kC16F, kC16F, 2, gaps, gaps).status);
    CHECK(Plan({8}, kR16F, kC16F, kC16F, 2, gaps, plain).status);
    CHECK(Plan({8}, kR16F, kC16F, kC16F, 2, plain, gaps).status);
    CHECK(Plan({8}, kC16B, kR16B, kC16B, 2, plain, gaps).status);
    CHECK(cufftXtExec(Plan({8}, kC32F, kC32F, kC32F).handle, x.b, x.c, 0));
    CHECK(cufftXtExec(Plan({8}, kR32F, kC32F, kC32F).handle, x.b, x.c, 0));
    CHECK(cufftXtExec(Plan({8}, kC32F, kC32F, kC32F).handle, x.b + 1, x.c, -1));
    CHECK(cufftXtExec(Plan({0}, kC32F, kC32F, kC32F).handle, x.b, x.c, -1));
    CHECK(cufftXtExec(12345, x.b, x.c, -1));
    CHECK(cufftExecC2C(Plan({8}, kC32F, kC32F, kC32F).handle, z, z, -1));
    STATUS(cufftExecC2C(Plan({8}, kC16F, kC16F, kC16F).handle, z, z, -1));
    CHECK(cufftXtSetWorkAreaPolicy(Plan({8}, kC32F, kC32F, kC32F).handle, CUFFT_WORKAREA_MINIMAL,
                                   &bytes));
}

int main(int count, char** arguments) {
    begin(count, arguments);
    embeddings();
    types();
    transforms(kC32F, kC32F), transforms(kR32F, kC32F);
    transforms(kC64F, kC64F), transforms(kR64F, kC64F);
    transforms(kC16F, kC16F), transforms(kR16F, kC16F);
    transforms(kC16B, kC16B), transforms(kR16B, kC16B);
    mistakes();
}
