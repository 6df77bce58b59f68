// Compares the machine with the host's arithmetic, on random operands and random sets of lanes.
// RC_PARAMS="seed=N max_success=M" tries others.

#include <gtest/gtest.h>
#include <rapidcheck.h>

#include <algorithm>
#include <cmath>
#include <cstdlib>
#include <functional>
#include <limits>

#include "simulator/device/device.hpp"
#include "simulator/machine/arithmetic/half.hpp"
#include "simulator/machine/arithmetic/lanewise.hpp"

namespace warpschool::machine::arithmetic {
namespace {

using Word = std::uint64_t;

struct Row {
    Word a, b, c;
    Word active;
    Word result;
};

/// The registers a, b, c and d come in three widths: `a16`, `a32` and `a64`.
std::string kernel_around(const std::string& instruction, unsigned result_bits) {
    std::string text = R"(.version 8.0 .target sm_80 .address_size 64
        .visible .entry k(.param .u64 rows) {
        .reg .pred p; .reg .b32 lane; .reg .b64 row;
        ld.param.u64 row, [rows]; mov.u32 lane, %tid.x; mad.wide.u32 row, lane, 40, row;)";
    const std::pair<std::string, std::string> fields[] = {
        {"a", "0"}, {"b", "8"}, {"c", "16"}, {"d", "32"}};
    for (const std::string bits : {"16", "32", "64"}) {
        for (const auto& [name, offset] : fields) {
            text.append(".reg .b").append(bits).append(" ").append(name).append(bits);
            text.append("; ld.b").append(bits).append(" ").append(name).append(bits);
            text.append(", [row+").append(offset).append("];");
        }
    }
    const std::string bits = std::to_string(result_bits);
    return text + "ld.u32 lane, [row+24]; setp.ne.u32 p, lane, 0; @p " + instruction + "; st.b" +
           bits + " [row+32], d" + bits + "; ret; }";
}

/// Runs one instruction for a warp, again and again.
class OneInstruction {
public:
    OneInstruction(const std::string& instruction, unsigned result_bits)
        : program_({ptx::parse(kernel_around(instruction, result_bits))}, memory_) {
        const auto address = reinterpret_cast<std::uint64_t>(rows_.data());
        memory_.adopt(trace::MemoryKind::Pinned, address,
                      reinterpret_cast<std::byte*>(rows_.data()), sizeof rows_, {}, false);
        config_.block = {kWarpSize, 1, 1};
        config_.parameters.resize(sizeof address);
        std::memcpy(config_.parameters.data(), &address, sizeof address);
    }

    const Lanes<Row>& run(const Lanes<Row>& rows) {
        rows_ = rows;
        const auto outcome = device::run_launch(memory_, *program_.find_kernel("k"), config_, {});
        RC_ASSERT(outcome.stop == Stop::Finished);
        return rows_;
    }

private:
    Lanes<Row> rows_{};
    Memory memory_{1};
    Program program_;
    LaunchConfig config_;
};

/// Small numbers of both signs are as likely as arbitrary bits.
Word any_word() {
    const Word bits = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<Word>());
    return bits % 2 == 0 ? std::rotr(bits, 1 + bits % 61)
                         : static_cast<S64>(bits) >> (bits >> 1) % 64;
}

using Judge = std::function<bool(const Row&)>;

void check_rows(const std::string& instruction, unsigned result_bits, const Judge& is_right) {
    setenv("RC_PARAMS", "seed=1 max_success=100 noshrink=1", 0);
    OneInstruction machine(instruction, result_bits);
    const bool holds = rc::check(instruction, [&] {
        Lanes<Row> rows;
        const Word lanes = any_word();
        for (unsigned lane = 0; lane < kWarpSize; ++lane) {
            rows[lane] = {any_word(), any_word(), any_word(), (lanes >> lane) & 1, lane};
        }
        unsigned lane = 0;
        for (const Row& row : machine.run(rows)) {
            if (row.active != 0 ? !is_right(row) : row.result != lane) {
                RC_FAIL(rc::toString(std::vector{row.a, row.b, row.c, row.active, row.result}));
            }
            ++lane;
        }
    });
    EXPECT_TRUE(holds) << instruction;
}

template <class T>
T value_in(Word word) {
    return from_cell<T>(static_cast<Cell<T>>(word));
}

template <class T>
bool same(T x, T y) {
    return to_cell(x) == to_cell(y) || (std::isnan(x) && std::isnan(y));
}

/// "add.s32 d32, a32, b32" from "add.s" and 2.
template <class T>
std::string spelled(const std::string& stem, unsigned inputs) {
    const std::string bits = std::to_string(kBits<T>);
    std::string text = stem + bits + " d" + bits;
    for (unsigned input = 0; input < inputs; ++input)
        text.append(", ").append(1, "abc"[input]).append(bits);
    return text;
}

template <class T, class Exact>
void check_integer(const std::string& name, unsigned inputs, Exact exact) {
    const std::string stem = name + (std::is_signed_v<T> ? ".s" : ".u");
    check_rows(spelled<T>(stem, inputs), kBits<T>, [exact](const Row& row) {
        return value_in<T>(row.result) ==
               static_cast<T>(exact(S128{value_in<T>(row.a)}, S128{value_in<T>(row.b)},
                                    S128{value_in<T>(row.c)}));
    });
}

template <class T>
void check_integers() {
    check_integer<T>("add", 2, [](S128 a, S128 b, S128) { return a + b; });
    check_integer<T>("sub", 2, [](S128 a, S128 b, S128) { return a - b; });
    check_integer<T>("mad.lo", 3, [](U128 a, U128 b, U128 c) { return a * b + c; });
    check_integer<T>("mul.hi", 2, [](U128 a, U128 b, U128) { return a * b >> kBits<T>; });
    check_integer<T>("div", 2, [](S128 a, S128 b, S128) { return b == 0 ? -1 : a / b; });
    check_integer<T>("rem", 2, [](S128 a, S128 b, S128) { return b == 0 ? -1 : a % b; });
    check_integer<T>("min", 2, [](S128 a, S128 b, S128) { return std::min(a, b); });
    check_integer<T>("max", 2, [](S128 a, S128 b, S128) { return std::max(a, b); });
    check_rows(spelled<T>(std::is_signed_v<T> ? "shr.s" : "shr.u", 1) + ", b32", kBits<T>,
               [](const Row& row) {
                   const S128 exact =
                       S128{value_in<T>(row.a)} >> std::min(value_in<U32>(row.b), 64U);
                   return value_in<T>(row.result) == static_cast<T>(exact);
               });
}

template <class F, class Host>
void check_float(const std::string& name, unsigned inputs, Host host) {
    check_rows(spelled<F>(name + ".f", inputs), kBits<F>, [host](const Row& row) {
        return same<F>(value_in<F>(row.result),
                       host(value_in<F>(row.a), value_in<F>(row.b), value_in<F>(row.c)));
    });
}

template <class F>
void check_floats() {
    check_float<F>("add.rn", 2, [](F a, F b, F) { return a + b; });
    check_float<F>("mul.rn", 2, [](F a, F b, F) { return a * b; });
    check_float<F>("div.rn", 2, [](F a, F b, F) { return a / b; });
    check_float<F>("fma.rn", 3, [](F a, F b, F c) { return std::fma(a, b, c); });
    check_float<F>("sqrt.rn", 1, [](F a, F, F) { return std::sqrt(a); });
}

/// Checks that `.rm` and `.rp` give the nearest float on their side of an exact value.
void check_directed(const std::string& opcode, const std::string& rest,
                    long double (*exact)(const Row&)) {
    for (const float side : {-1.0F, 1.0F}) {
        const std::string stem = opcode + (side < 0 ? ".rm" : ".rp");
        check_rows(stem + rest, 32, [=](const Row& row) {
            const long double value = exact(row);
            const auto result = value_in<float>(row.result);
            if (!std::isfinite(value)) return same(result, static_cast<float>(value));
            return side * result >= side * value &&
                   side * std::nextafter(result, -side * HUGE_VALF) < side * value;
        });
    }
}

TEST(HostArithmetic, Integers16) {
    check_integers<S16>();
    check_integers<U16>();
}
TEST(HostArithmetic, Integers32) {
    check_integers<S32>();
    check_integers<U32>();
}
TEST(HostArithmetic, Integers64) {
    check_integers<S64>();
    check_integers<U64>();
}
TEST(HostArithmetic, Singles) { check_floats<float>(); }
TEST(HostArithmetic, Doubles) { check_floats<double>(); }

TEST(HostArithmetic, DirectedRounding) {
    static_assert(std::numeric_limits<long double>::digits >= 64, "these values must be exact");
    check_directed("mul", ".f32 d32, a32, b32", [](const Row& row) {
        return static_cast<long double>(value_in<float>(row.a)) * value_in<float>(row.b);
    });
    check_directed("cvt", ".f32.f64 d32, a64",
                   [](const Row& row) -> long double { return value_in<double>(row.a); });
    check_directed("cvt", ".f32.s64 d32, a64",
                   [](const Row& row) -> long double { return value_in<S64>(row.a); });
}

TEST(HostArithmetic, PowersOfTwo) {
    check_rows("cvt.rn.f32.s16 a32, a16; div.rn.f32 a32, a32, 200.0; @p ex2.approx.f32 d32, a32",
               32, [](const Row& row) {
                   const float power = static_cast<float>(value_in<S16>(row.a)) / 200;
                   const auto nearest = static_cast<float>(std::exp2(double{power}));
                   return std::abs(static_cast<S64>(row.result) - to_cell(nearest)) <= 1;
               });
}

/// Tries every pair of neighbouring positive values, and the points around their middle.
void check_narrowing(float (*widen)(U16), U16 (*narrow)(double), U16 infinity) {
    for (U16 low = 0; low + 1 < infinity; ++low) {
        const double middle = (double{widen(low)} + widen(low + 1)) / 2;
        ASSERT_EQ(narrow(-widen(low)), low | 0x8000);
        ASSERT_EQ(narrow(std::nextafter(middle, 0.0)), low);
        ASSERT_EQ(narrow(middle), low + low % 2);
        ASSERT_EQ(narrow(std::nextafter(middle, HUGE_VAL)), low + 1);
    }
}

TEST(HostArithmetic, HalvesRoundToNearestEven) {
    EXPECT_EQ(half_to_float(0x7BFF), 65504);
    check_narrowing(half_to_float, to_half, 0x7C00);
    check_narrowing(bfloat_to_float, to_bfloat, 0x7F80);
}

}  // namespace
}  // namespace warpschool::machine::arithmetic
