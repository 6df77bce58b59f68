// GCC's runtime puts all the arrays of one OpenACC or OpenMP construct into one allocation, where
// an index past the end of one lands unseen in the next. So each array gets a data region of its
// own round the construct, which then finds it present. That copies the same bytes.
#include "simulator/api/compilers/offloaded_arrays.hpp"

#include <array>
#include <cstdarg>
#include <utility>
#include <vector>

#include "simulator/api/compilers/real_library.hpp"
#include "simulator/api/entry.hpp"
#include "simulator/api/exports/forwarding.hpp"

using namespace warpschool::runtime;

namespace {

template <CallName Name, class... Arguments>
void call_libgomp(Arguments... arguments) {
    static void* const real = real_symbol("libgomp", Name.text);
    reinterpret_cast<void (*)(Arguments...)>(real)(arguments...);
}

thread_local bool is_mapping_arrays = false;

/// For a call that allocates nothing but room for the arrays that it maps.
template <class Call>
void while_mapping(Call call) {
    is_mapping_arrays = true;
    call();
    is_mapping_arrays = false;
}

/// The data clauses of a construct. A kind's low byte says what to copy, and its high one aligns.
struct Mappings {
    std::size_t count;
    void** addresses;
    std::size_t* sizes;
    unsigned short* kinds;
};

/// Begins a data region for each plain clause. @return How many it began.
template <CallName Begin>
std::size_t map_apart(int device, const Mappings& all) {
    constexpr unsigned kDirections = 0x03;
    constexpr unsigned kImplicit = 0x60;
    constexpr unsigned kStructure = 0x1C;  // Its size counts the members that follow it.
    std::size_t regions = 0;
    for (std::size_t i = 0; i < all.count; ++i) {
        auto kind = static_cast<unsigned short>(all.kinds[i] & 0xFFU);
        const unsigned manner = kind & ~kDirections;
        if ((kind & ~kImplicit) == kStructure) {
            i += all.sizes[i];
        } else if ((manner == 0 || manner == kImplicit) && all.addresses[i] != nullptr &&
                   all.sizes[i] != 0) {
            void* address = all.addresses[i];
            while_mapping([&] {
                call_libgomp<Begin>(device, std::size_t{1}, &address, all.sizes + i, &kind);
            });
            ++regions;
        }
    }
    return regions;
}

template <CallName End>
void end_regions(std::size_t count) {
    for (; count > 0; --count) call_libgomp<End>();
}

/// For each data region that this thread is in, how many of ours lie round it.
std::vector<std::size_t>& regions_round_data() {
    thread_local std::vector<std::size_t> counts;
    return counts;
}

template <CallName Begin>
void begin_data_region(int device, const Mappings& all) {
    regions_round_data().push_back(map_apart<Begin>(device, all));
    call_libgomp<Begin>(device, all.count, all.addresses, all.sizes, all.kinds);
}

template <CallName End>
void end_data_region() {
    std::vector<std::size_t>& counts = regions_round_data();
    end_regions<End>(1 + (counts.empty() ? 0 : counts.back()));
    if (!counts.empty()) counts.pop_back();
}

/// The variable arguments of an OpenACC construct, to be passed on. Zeros follow them.
class TrailingWords {
public:
    void add(unsigned word) {
        if (count_ + 1 == words_.size()) refuse_function("a `wait` clause with so many queues");
        words_.at(count_++) = word;
    }

    void take(std::va_list list, int count) {
        for (; count > 0; --count) add(va_arg(list, unsigned));
    }

    template <class Function, class... Arguments>
    void pass_to(Function function, Arguments... first) const {
        std::apply([&](auto... words) { function(first..., words...); }, words_);
    }

private:
    std::array<unsigned, 48> words_{};
    std::size_t count_ = 0;
};

/// Takes a launch's tags, each with some words after it, up to a 0.
/// @return Whether it has `async` or `wait`, which a data region would not obey.
bool take_launch_tags(std::va_list list, TrailingWords& words) {
    constexpr unsigned kSizes = 1, kAsync = 2, kLongOperand = 0xFFFF;
    bool is_queued = false;
    while (const unsigned tag = va_arg(list, unsigned)) {
        const unsigned code = tag >> 28U, operand = tag & kLongOperand;
        int more = code == kSizes ? std::popcount(operand) : static_cast<int>(operand);
        if (code == kAsync) more = operand == kLongOperand ? 1 : 0;
        is_queued |= code != kSizes;
        words.add(tag);
        words.take(list, more);
    }
    return is_queued;
}

}  // namespace

std::size_t warpschool::runtime::without_gcc_padding(std::size_t bytes) {
    constexpr std::size_t kLeastPadding = sizeof(void*) - 1;
    return is_mapping_arrays && bytes > kLeastPadding ? bytes - kLeastPadding : bytes;
}

WARPSCHOOL_EXPORT void GOACC_parallel_keyed(int device, void (*region)(void*), std::size_t count,
                                            void** addresses, std::size_t* sizes,
                                            unsigned short* kinds, ...) {
    TrailingWords words;
    std::va_list list;
    va_start(list, kinds);
    const bool is_queued = take_launch_tags(list, words);
    va_end(list);
    const std::size_t regions =
        is_queued ? 0 : map_apart<"GOACC_data_start">(device, {count, addresses, sizes, kinds});
    static auto* const real =
        reinterpret_cast<decltype(&GOACC_parallel_keyed)>(real_symbol("libgomp", __func__));
    words.pass_to(real, device, region, count, addresses, sizes, kinds);
    end_regions<"GOACC_data_end">(regions);
}

WARPSCHOOL_EXPORT void GOACC_data_start(int device, std::size_t count, void** addresses,
                                        std::size_t* sizes, unsigned short* kinds) {
    begin_data_region<__func__>(device, {count, addresses, sizes, kinds});
}

WARPSCHOOL_EXPORT void GOACC_data_end() { end_data_region<__func__>(); }

// `enter data` gives each array an allocation of its own already.
WARPSCHOOL_EXPORT void GOACC_enter_data(int device, std::size_t count, void** addresses,
                                        std::size_t* sizes, unsigned short* kinds, int queue,
                                        int waits, ...) {
    TrailingWords words;
    std::va_list list;
    va_start(list, waits);
    words.take(list, waits);
    va_end(list);
    static auto* const real =
        reinterpret_cast<decltype(&GOACC_enter_data)>(real_symbol("libgomp", __func__));
    while_mapping(
        [&] { words.pass_to(real, device, count, addresses, sizes, kinds, queue, waits); });
}

WARPSCHOOL_EXPORT void GOMP_target_enter_exit_data(int device, std::size_t count, void** addresses,
                                                   std::size_t* sizes, unsigned short* kinds,
                                                   unsigned flags, void** dependences) {
    const auto call = [&] {
        call_libgomp<"GOMP_target_enter_exit_data">(device, count, addresses, sizes, kinds, flags,
                                                    dependences);
    };
    // While it waits for other tasks, this thread may run them.
    if (dependences != nullptr) return call();
    while_mapping(call);
}

WARPSCHOOL_EXPORT void GOMP_target_ext(int device, void (*region)(void*), std::size_t count,
                                       void** addresses, std::size_t* sizes, unsigned short* kinds,
                                       unsigned flags, void** dependences, void** arguments) {
    const bool is_queued = flags != 0 || dependences != nullptr;
    const std::size_t regions =
        is_queued ? 0 : map_apart<"GOMP_target_data_ext">(device, {count, addresses, sizes, kinds});
    call_libgomp<__func__>(device, region, count, addresses, sizes, kinds, flags, dependences,
                           arguments);
    end_regions<"GOMP_target_end_data">(regions);
}

WARPSCHOOL_EXPORT void GOMP_target_data_ext(int device, std::size_t count, void** addresses,
                                            std::size_t* sizes, unsigned short* kinds) {
    begin_data_region<__func__>(device, {count, addresses, sizes, kinds});
}

WARPSCHOOL_EXPORT void GOMP_target_end_data() { end_data_region<__func__>(); }
