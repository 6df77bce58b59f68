// Every generator is one of NVIDIA's host generators, which need no GPU and give the device's bits.
#include <curand.h>
#include <dlfcn.h>
#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <memory>

#include "simulator/libraries/core/objects.hpp"
#include "simulator/libraries/core/operands.hpp"

/// NVIDIA's own function of that name.
#define WARPSCHOOL_NVIDIAS(name) reinterpret_cast<decltype(&(name))>(nvidias_symbol(#name))

namespace warpschool::libraries {
namespace {

constexpr std::array kStatusTexts{WARPSCHOOL_STATUS(CURAND_STATUS_NOT_INITIALIZED, ""),
                                  WARPSCHOOL_STATUS(CURAND_STATUS_ALLOCATION_FAILED, ""),
                                  WARPSCHOOL_STATUS(CURAND_STATUS_TYPE_ERROR, ""),
                                  WARPSCHOOL_STATUS(CURAND_STATUS_OUT_OF_RANGE, ""),
                                  WARPSCHOOL_STATUS(CURAND_STATUS_LENGTH_NOT_MULTIPLE, ""),
                                  WARPSCHOOL_STATUS(CURAND_STATUS_LAUNCH_FAILURE, ""),
                                  WARPSCHOOL_STATUS(CURAND_STATUS_PREEXISTING_FAILURE, "")};

}  // namespace

const runtime::Statuses kStatuses{CURAND_STATUS_OUT_OF_RANGE, CURAND_STATUS_PREEXISTING_FAILURE,
                                  [](int status) { return find_text(kStatusTexts, status).name; }};

namespace curand {
namespace {

void* nvidias_symbol(const char* name) {
    // The program is linked with it, and the device loads the same file.
    static void* const library =
        dlopen(fmt::format("libcurand.so.{}", CURAND_VER_MAJOR).c_str(), RTLD_LAZY | RTLD_LOCAL);
    void* const symbol = library != nullptr ? dlsym(library, name) : nullptr;
    if (symbol == nullptr) port().refuse(phrase("feature.curand-alone"));
    return symbol;
}

trace::Phrase advice_for_status(curandStatus_t status) {
    switch (status) {
        case CURAND_STATUS_ALLOCATION_FAILED: return phrase("curand.memory-advice");
        case CURAND_STATUS_TYPE_ERROR: return phrase("curand.type-advice");
        case CURAND_STATUS_OUT_OF_RANGE: return phrase("curand.range-advice");
        case CURAND_STATUS_LENGTH_NOT_MULTIPLE: return phrase("curand.length-advice");
        default: return {};
    }
}

void pass_on(curandStatus_t status) {
    if (status == CURAND_STATUS_SUCCESS) return;
    reject(status, phrase("curand.fails", call_name()), advice_for_status(status));
}

struct Generator {
    static constexpr const char* kWhat = "curand-generator";
    static constexpr const char* kDestroyer = "curandDestroyGenerator";
    static constexpr int kBadStatus = CURAND_STATUS_NOT_INITIALIZED;

    std::shared_ptr<curandGenerator_st> source;
    bool is_for_host = false;
    cudaStream_t stream = nullptr;
    bool is_philox = false;
};

template <bool IsForHost>
void create_generator(curandGenerator_t* handle, curandRngType_t type) {
    curandGenerator_t source = nullptr;
    pass_on(WARPSCHOOL_NVIDIAS(curandCreateGeneratorHost)(&source, type));
    Objects<Generator>::create(handle, {{source, WARPSCHOOL_NVIDIAS(curandDestroyGenerator)},
                                        IsForHost,
                                        nullptr,
                                        type == CURAND_RNG_PSEUDO_PHILOX4_32_10});
}

template <class... Values>
void change(curandStatus_t (*setter)(curandGenerator_t, Values...), curandGenerator_t handle,
            Values... values) {
    pass_on(setter(Objects<Generator>::at(handle).source.get(), values...));
}

/// After an offset, the host's Philox of some versions leaves out the numbers past a multiple of 4.
bool philox_takes_offsets() {
    curandGenerator_t probe = nullptr;
    std::array<unsigned, 7> bits{};
    pass_on(WARPSCHOOL_NVIDIAS(curandCreateGeneratorHost)(&probe, CURAND_RNG_PSEUDO_PHILOX4_32_10));
    WARPSCHOOL_NVIDIAS(curandSetGeneratorOffset)(probe, 1'000'000);
    WARPSCHOOL_NVIDIAS(curandGenerate)(probe, bits.data(), bits.size());
    WARPSCHOOL_NVIDIAS(curandDestroyGenerator)(probe);
    return bits.back() != 0;
}

void set_offset(curandGenerator_t handle, unsigned long long offset) {
    const Generator& generator = Objects<Generator>::at(handle);
    if (generator.is_philox && !generator.is_for_host && offset != 0) {
        static const bool is_sound = philox_takes_offsets();
        if (!is_sound) port().refuse(phrase("curand.philox-offset"));
    }
    change(WARPSCHOOL_NVIDIAS(curandSetGeneratorOffset), handle, offset);
}

/// The numbers are drawn during the call, which has to know the status.
template <class T, class... Parameters>
void generate(curandStatus_t (*draw)(curandGenerator_t, T*, std::size_t, Parameters...),
              curandGenerator_t handle, T* output, std::size_t count, Parameters... parameters) {
    const Generator& generator = Objects<Generator>::at(handle);
    if (generator.is_for_host && count > 0) require_on_host("outputPtr", output);
    const std::shared_ptr<T[]> numbers(new T[count]);
    pass_on(draw(generator.source.get(), numbers.get(), count, parameters...));
    if (count == 0) return;
    if (generator.is_for_host) return port().write(output, numbers.get(), count * sizeof(T));
    const auto routine = [=](RoutineMemory& memory) {
        constexpr auto kNumbers =
            std::is_integral_v<T> ? runtime::Numbers::RandomBits : kNumbersOf<T>;
        const Shape shape = vector(static_cast<std::int64_t>(count));
        void* const to =
            memory.reach({"outputPtr", output, sizeof(T), kNumbers, shape, Use::Writes});
        constexpr bool kComesInPairs = std::is_same_v<T, float> && sizeof...(Parameters) == 2;
        if (kComesInPairs && reinterpret_cast<std::uintptr_t>(output) % (2 * sizeof(T)) != 0) {
            memory.fault(FindingKind::Misaligned, phrase("curand.misaligned", memory.call_name()),
                         phrase("curand.misaligned.advice"));
        }
        std::copy_n(numbers.get(), count, static_cast<T*>(to));
    };
    port().submit(generator.stream, routine, false);
}

}  // namespace
}  // namespace curand
}  // namespace warpschool::libraries

using namespace warpschool::libraries;
using namespace warpschool::libraries::curand;

/// Exports a function that `helper` carries out with NVIDIA's function of the same name.
#define WARPSCHOOL_THROUGH(helper, name)                     \
    static constexpr auto kBodyOf_##name = [](auto... all) { \
        helper(WARPSCHOOL_NVIDIAS(name), all...);            \
    };                                                       \
    WARPSCHOOL_ROUTINE(name, kBodyOf_##name)

/// Exports a function that needs no device, and may hand out a pointer to NVIDIA's own tables.
#define WARPSCHOOL_LOOK_UP(name, parameters, arguments)      \
    WARPSCHOOL_PLAIN_EXPORT curandStatus_t name parameters { \
        return WARPSCHOOL_NVIDIAS(name) arguments;           \
    }                                                        \
    static_assert(true)

WARPSCHOOL_ROUTINE(curandCreateGenerator, create_generator<false>);
WARPSCHOOL_ROUTINE(curandCreateGeneratorHost, create_generator<true>);
WARPSCHOOL_ROUTINE(curandDestroyGenerator, Objects<Generator>::destroy<curandGenerator_t>);
WARPSCHOOL_ROUTINE(curandSetStream, set_stream<Generator, curandGenerator_t>);
WARPSCHOOL_LOOK_UP(curandGetVersion, (int* version), (version));
WARPSCHOOL_LOOK_UP(curandGetProperty, (libraryPropertyType type, int* value), (type, value));
WARPSCHOOL_LOOK_UP(curandGetDirectionVectors32,
                   (curandDirectionVectors32_t * vectors[], curandDirectionVectorSet_t set),
                   (vectors, set));
WARPSCHOOL_LOOK_UP(curandGetDirectionVectors64,
                   (curandDirectionVectors64_t * vectors[], curandDirectionVectorSet_t set),
                   (vectors, set));
WARPSCHOOL_LOOK_UP(curandGetScrambleConstants32, (unsigned** constants), (constants));
WARPSCHOOL_LOOK_UP(curandGetScrambleConstants64, (unsigned long long** constants), (constants));
WARPSCHOOL_THROUGH(change, curandSetPseudoRandomGeneratorSeed);
WARPSCHOOL_ROUTINE(curandSetGeneratorOffset, set_offset);
WARPSCHOOL_THROUGH(change, curandSetGeneratorOrdering);
WARPSCHOOL_THROUGH(change, curandSetQuasiRandomGeneratorDimensions);
WARPSCHOOL_THROUGH(change, curandGenerateSeeds);
WARPSCHOOL_THROUGH(generate, curandGenerate);
WARPSCHOOL_THROUGH(generate, curandGenerateLongLong);
WARPSCHOOL_THROUGH(generate, curandGenerateUniform);
WARPSCHOOL_THROUGH(generate, curandGenerateUniformDouble);
WARPSCHOOL_THROUGH(generate, curandGenerateNormal);
WARPSCHOOL_THROUGH(generate, curandGenerateNormalDouble);
WARPSCHOOL_THROUGH(generate, curandGenerateLogNormal);
WARPSCHOOL_THROUGH(generate, curandGenerateLogNormalDouble);
WARPSCHOOL_THROUGH(generate, curandGeneratePoisson);
