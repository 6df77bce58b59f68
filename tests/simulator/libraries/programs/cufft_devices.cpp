// Transforms over several devices. cuFFT takes one device several times, so one card can record
// them.
#include <cufftXt.h>

#include <cmath>

#include "probe.hpp"

constexpr int kDevices[17] = {};

struct Problem {
    std::string name;
    std::vector<int> sizes;
    cufftType type = CUFFT_C2C;
    int batch = 1;
    int devices = 2;

    size_t floats() const {
        size_t count = 2 * batch;
        for (const int size : sizes) count *= size;
        return count;
    }
};

// It stands for many numbers, and changes if they are in another order.
void note_digest(const std::vector<float>& numbers) {
    double sum = 0, scale = 1;
    for (size_t i = 0; i < numbers.size(); ++i) {
        sum += numbers[i] * std::sin(0.7 * i * i + 1);
        scale += numbers[i] * numbers[i];
    }
    note_rounded(sum / std::sqrt(scale));
    note_rounded(std::log(scale) / 32);
}

struct Spread : Problem {
    explicit Spread(const Problem& problem) : Problem(problem), host(floats()) {
        size_t bytes[17];
        cufftCreate(&plan);
        status = cufftXtSetGPUs(plan, devices, const_cast<int*>(kDevices));
        if (status != 0) status += 100;
        if (status != 0) return;
        status = cufftMakePlanMany(plan, static_cast<int>(sizes.size()), sizes.data(), nullptr, 1,
                                   0, nullptr, 1, 0, type, batch, bytes);
    }

    ~Spread() {
        for (cudaLibXtDesc* one : made) cufftXtFree(one);
        cufftDestroy(plan);
    }

    // Each part is filled by hand, so that no result depends on another routine.
    cudaLibXtDesc* allocate(int format, bool fills = true) {
        cudaLibXtDesc* data = nullptr;
        status = cufftXtMalloc(plan, &data, static_cast<cufftXtSubFormat>(format));
        if (status != 0) return nullptr;
        for (int i = 0; i < devices; ++i) {
            std::vector<float> part(data->descriptor->size[i] / sizeof(float));
            for (size_t k = 0; fills && k < part.size(); ++k) part[k] = std::sin(0.3 * k * k + i);
            cudaMemcpy(data->descriptor->data[i], part.data(), part.size() * sizeof(float),
                       cudaMemcpyHostToDevice);
        }
        cudaDeviceSynchronize();
        return made.emplace_back(data);
    }

    // The start of each part, as its end may be unused.
    void note_parts(const cudaLibXtDesc* data, bool skips_padding = false) const {
        cudaDeviceSynchronize();
        note(data->subFormat);
        for (int i = 0; i < devices; ++i) {
            std::vector<float> part(data->descriptor->size[i] / sizeof(float) * 3 / 4);
            cudaMemcpy(part.data(), data->descriptor->data[i], part.size() * sizeof(float),
                       cudaMemcpyDeviceToHost);
            for (size_t k = 0; skips_padding && k < part.size(); ++k) {
                if (static_cast<int>(k % (sizes.back() / 2 * 2 + 2)) >= sizes.back()) part[k] = 0;
            }
            note_digest(part);
        }
    }

    int sizes_of(int format) {
        const cudaLibXtDesc* data = allocate(format);
        for (int i = 0; data != nullptr && i < data->descriptor->nGPUs; ++i)
            note(data->descriptor->size[i]);
        return status;
    }

    int upload(int format) {
        cudaLibXtDesc* data = allocate(format, false);
        if (data == nullptr) return 100 + status;
        for (size_t k = 0; k < host.size(); ++k) host[k] = std::cos(0.4 * k * k);
        const int copied = cufftXtMemcpy(plan, data, host.data(), CUFFT_COPY_HOST_TO_DEVICE);
        if (copied == 0) note_parts(data);
        return copied;
    }

    int download(int format) {
        cudaLibXtDesc* data = allocate(format);
        if (data == nullptr) return 100 + status;
        const int copied = cufftXtMemcpy(plan, host.data(), data, CUFFT_COPY_DEVICE_TO_HOST);
        if (copied == 0) note_digest(host);
        return copied;
    }

    // A format of -1 for the target means the source itself.
    int move(int from, int to, bool transforms) {
        cudaLibXtDesc* source = allocate(from, !transforms || type != CUFFT_C2R);
        cudaLibXtDesc* target = to < 0 ? source : allocate(to, false);
        if (source == nullptr || target == nullptr) return 100;
        if (transforms && type == CUFFT_C2R && source->descriptor->size[0] > 0) {
            const float constant = 3;  // The simplest spectrum of a real signal.
            cudaMemcpy(source->descriptor->data[0], &constant, sizeof constant,
                       cudaMemcpyHostToDevice);
            cudaDeviceSynchronize();
        }
        const int moved =
            transforms ? cufftXtExecDescriptor(plan, source, target,
                                               type == CUFFT_C2R ? CUFFT_INVERSE : CUFFT_FORWARD)
                       : cufftXtMemcpy(plan, target, source, CUFFT_COPY_DEVICE_TO_DEVICE);
        if (moved == 0)
            note_parts(target, transforms && type == CUFFT_C2R &&
                                   target->subFormat != CUFFT_XT_FORMAT_OUTPUT);
        return moved;
    }

    int factors() const {
        cufftXt1dFactors all{};
        const int found =
            status != 0 ? 100 + status : cufftXtQueryPlan(plan, &all, CUFFT_QUERY_1D_FACTORS);
        for (const long long one :
             {all.size, all.stringCount, all.stringLength, all.substringLength, all.factor1,
              all.factor2, all.stringMask, all.substringMask, all.factor1Mask, all.factor2Mask})
            note(one);
        note(all.stringShift), note(all.substringShift), note(all.factor1Shift),
            note(all.factor2Shift);
        return found;
    }

    cufftHandle plan = 0;
    int status = 0;
    std::vector<float> host;
    std::vector<cudaLibXtDesc*> made;
};

using T = float;

// A real batch's spectrum does not fit into the format of its signal, and cuFFT does not look.
bool overruns(const Problem& problem, int from, int to) {
    if (problem.batch == 1) return false;
    if (problem.type == CUFFT_R2C) return (to < 0 ? from : to) == CUFFT_XT_FORMAT_INPUT;
    return problem.type == CUFFT_C2R && from == CUFFT_XT_FORMAT_OUTPUT;
}

void formats(const Problem& problem) {
    for (int from = 0; from < 6; ++from) {
        const std::string name = problem.name + " " + std::to_string(from);
        check<T>(name + " sizes", [&] { return Spread(problem).sizes_of(from); });
        if (from == 5) continue;
        check<T>(name + " upload", [&] { return Spread(problem).upload(from); });
        check<T>(name + " download", [&] { return Spread(problem).download(from); });
        for (int to = -1; to < 5; ++to) {
            if (!overruns(problem, from, to)) {
                check<T>(name + " run " + std::to_string(to),
                         [&] { return Spread(problem).move(from, to, true); });
            }
            check<T>(name + " copy " + std::to_string(to),
                     [&] { return Spread(problem).move(from, to, false); });
        }
    }
}

int factors(int logarithm, int devices) {
    Spread spread({"", {64}});
    size_t bytes[17];
    cufftDestroy(spread.plan), cufftCreate(&spread.plan);
    cufftSetAutoAllocation(spread.plan, 0);
    cufftXtSetGPUs(spread.plan, devices, const_cast<int*>(kDevices));
    spread.status = cufftMakePlan1d(spread.plan, 1 << logarithm, CUFFT_C2C, 1, bytes);
    return spread.factors();
}

int with_devices(int count, int second, bool is_made = false) {
    cufftHandle plan = 0;
    int devices[17] = {0, second};
    is_made ? cufftPlan1d(&plan, 64, CUFFT_C2C, 1) : cufftCreate(&plan);
    const int status = cufftXtSetGPUs(plan, count, devices);
    return cufftDestroy(plan), status;
}

int in_half() {
    cufftHandle plan = 0;
    long long size = 128;
    size_t bytes[2];
    cufftCreate(&plan);
    cufftXtSetGPUs(plan, 2, const_cast<int*>(kDevices));
    return cufftXtMakePlanMany(plan, 1, &size, nullptr, 1, 1, CUDA_C_16F, nullptr, 1, 1, CUDA_C_16F,
                               2, bytes, CUDA_C_16F);
}

// A plan for one device.
int alone() {
    Spread s({"", {64}});
    cufftDestroy(s.plan), cufftPlan1d(&s.plan, 64, CUFFT_C2C, 1);
    s.devices = 1;
    return note(s.sizes_of(2)), note(s.upload(2)), s.move(2, -1, true);
}

#define WITH(...)                             \
    check<T>(                                 \
        #__VA_ARGS__,                         \
        [&] {                                 \
            Spread s({"", {128}});            \
            cudaLibXtDesc* d = s.allocate(2); \
            return (void)d, __VA_ARGS__;      \
        },                                    \
        false)

void mistakes() {
    auto* const z = reinterpret_cast<cufftComplex*>(arena<T>().c);
    for (const int count : {-1, 1, 2, 16, 17})
        check<T>("devices " + std::to_string(count), [&] { return with_devices(count, 0); });
    CHECK(with_devices(2, 99));
    CHECK(with_devices(2, -1));
    CHECK(with_devices(2, 0, true));
    CHECK(in_half());
    CHECK(Spread({"", {96}}).status);
    CHECK(Spread({"", {128}, CUFFT_R2C}).status);
    CHECK(Spread({"", {31, 32}}).status);
    CHECK(Spread({"", {32, 31}}).status);
    CHECK(Spread({"", {32, 131}}).status);
    CHECK(Spread({"", {32, 32, 2}}).status);
    CHECK(Spread({"", {32, 33}, CUFFT_R2C}).status);
    CHECK(Spread({"", {1, 64}}).status);
    CHECK(Spread({"", {32, 1, 32}}).status);
    CHECK(Spread({"", {32, 32, 1}}).sizes_of(2));
    CHECK(Spread({"", {32, 32}}).factors());
    CHECK(Spread({"", {32, 32}, CUFFT_Z2Z}).sizes_of(2));
    CHECK(cufftXtFree(nullptr));
    WITH(cufftXtExecDescriptorC2C(s.plan, d, d, CUFFT_INVERSE));
    WITH(cufftXtExecDescriptorC2C(s.plan, d, d, 0));
    WITH(cufftXtExecDescriptorC2C(s.plan, nullptr, d, CUFFT_INVERSE));
    WITH(cufftXtExecDescriptorC2C(12345, d, d, CUFFT_INVERSE));
    WITH(cufftXtExecDescriptorR2C(s.plan, d, d));
    WITH(cufftXtMemcpy(s.plan, d, nullptr, CUFFT_COPY_HOST_TO_DEVICE));
    WITH(cufftXtMemcpy(s.plan, d, s.host.data(), CUFFT_COPY_UNDEFINED));
    WITH(cufftXtMalloc(s.plan, nullptr, CUFFT_XT_FORMAT_INPLACE));
    WITH(cufftXtQueryPlan(s.plan, s.host.data(), CUFFT_QUERY_UNDEFINED));
    WITH(cufftSetStream(s.plan, nullptr));
    WITH(cufftExecC2C(s.plan, z, z, CUFFT_FORWARD));
    CHECK(alone());
}

int main(int count, char** arguments) {
    begin(count, arguments);
    for (const Problem& problem :
         std::vector<Problem>{{"line", {1024}},
                              {"line over 4", {128}, CUFFT_C2C, 1, 4},
                              {"plane", {33, 35}},
                              {"cube over 3", {32, 34, 3}, CUFFT_C2C, 1, 3},
                              {"real plane", {33, 36}, CUFFT_R2C},
                              {"real cube", {32, 33, 4}, CUFFT_R2C},
                              {"plane to real", {33, 36}, CUFFT_C2R},
                              {"cube to real", {32, 33, 4}, CUFFT_C2R},
                              {"batch", {4, 6}, CUFFT_C2C, 3},
                              {"real batch", {8}, CUFFT_R2C, 3},
                              {"batch to real", {8}, CUFFT_C2R, 3}}) {
        formats(problem);
    }
    for (const int devices : {2, 3, 4, 8, 16}) {
        for (int logarithm = 5; logarithm <= (devices == 2 ? 30 : 16); ++logarithm) {
            check<T>("factors " + std::to_string(devices) + " " + std::to_string(logarithm),
                     [&] { return factors(logarithm, devices); });
        }
    }
    mistakes();
}
