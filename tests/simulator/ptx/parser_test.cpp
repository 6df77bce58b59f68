#include <gmock/gmock.h>

#include "simulator/ptx/module.hpp"

namespace warpschool::ptx {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::ThrowsMessage;
using Kind = Operand::Kind;

Module module_of(const std::string& text) {
    return parse(".version 8.0\n.target sm_80, debug\n.address_size 64\n" + text);
}

std::string kernel_text(const std::string& body) {
    return ".entry k() { .reg .b32 %r<100>; .reg .pred %p<2>; " + body + " }";
}

Function kernel_of(const std::string& body) { return module_of(kernel_text(body)).functions.at(0); }

Operand operand_of(const std::string& text) {
    return kernel_of("op " + text + ";").statements.at(0).operands.at(0);
}

Variable variable_of(const std::string& text) { return module_of(text).variables.at(0); }

TEST(Parser, ReadsAKernelsSignature) {
    const Module module = module_of(
        ".visible .entry k(.param .u64 .ptr .global .align 16 p, .param .align 4 .b8 q[12])"
        ".maxntid 128, 2 .minnctapersm 2 .reqntid 32, 4, 2 { ret; }");
    const Function& kernel = module.functions.at(0);
    EXPECT_EQ(module.target, 80);
    EXPECT_TRUE(kernel.is_kernel);
    EXPECT_EQ(kernel.linkage, Linkage::Visible);
    ASSERT_THAT(kernel.parameters, ElementsAre(0, 1));
    EXPECT_EQ(kernel.variables[0].alignment, 8U) << "the 16 is the pointee's";
    EXPECT_EQ(kernel.variables[1].bytes, 12U);
    EXPECT_THAT(*kernel.max_threads, ElementsAre(128, 2, 1));
    EXPECT_THAT(*kernel.required_threads, ElementsAre(32, 4, 2));
}

TEST(Parser, SplitsAStatement) {
    const Statement statement =
        kernel_of("@!%p1 ld.global.L2::128B.v2.u32 {%r7, _}, [%r9+-8];").statements.at(0);
    EXPECT_EQ(statement.kind, Opcode::Ld);
    EXPECT_THAT(statement.modifiers, ElementsAre("global", "L2::128B", "v2", "u32"));
    EXPECT_TRUE(statement.guard->negated);
    EXPECT_EQ(statement.operands.at(0).parts.at(1).kind, Kind::Sink);
    EXPECT_EQ(statement.operands.at(1).kind, Kind::Address);
    EXPECT_EQ(statement.operands.at(1).value, static_cast<std::uint64_t>(-8));
}

TEST(Parser, ReadsConstants) {
    const std::pair<const char*, std::int64_t> integers[] = {
        {"0x1F", 31},
        {"017", 15},
        {"0b101", 5},
        {"7U", 7},
        {"-WARP_SZ", -32},
        {"1+2*3", 7},
        {"(1<<4)-1", 15},
        {"-7/2", -3},
        {"-8>>1", -4},
        {"-1<0?4:5", 4},
        {"-1<0U", 0},
        {"~0&6^3", 5},
        {"-9223372036854775808/-1", 0},
        {"18446744073709551615", -1},
    };
    for (const auto& [text, value] : integers) {
        EXPECT_EQ(operand_of(text).value, static_cast<std::uint64_t>(value)) << text;
    }
    EXPECT_EQ(operand_of("-0f3F800000").value, 0xBF800000U);
    EXPECT_EQ(operand_of("0f3F800000").kind, Kind::Float32);
    EXPECT_EQ(operand_of("2.5e-1").value, operand_of("0d3FD0000000000000").value);
}

TEST(Parser, ReadsNamedOperands) {
    EXPECT_EQ(operand_of("%tid.x").name, "%tid.x");
    EXPECT_EQ(operand_of("%r100").kind, Kind::Special) << "it is past the declared range";
    EXPECT_EQ(operand_of("table+12").value, 12U);
    EXPECT_EQ(operand_of("-%r1.b2").name, "b2");
    EXPECT_TRUE(operand_of("-%r1.b2").negated);
    EXPECT_EQ(operand_of("%r1|%p0").kind, Kind::Pair);
    EXPECT_EQ(operand_of("[%r1, {%r2, %r3}]").parts.at(1).kind, Kind::Vector);
}

TEST(Parser, KeepsOnlyTheRegistersThatAreUsed) {
    EXPECT_THAT(kernel_of(".reg .f64 many<4000000000>; op many3999999999, %r5, %r5;").registers,
                ElementsAre(Type::F64, Type::B32));
}

TEST(Parser, SplitsVectorAndWideRegisters) {
    const Function kernel = kernel_of(".reg .v4 .f32 v; .reg .b128 w; op v, v.z, w;");
    const std::vector<Operand>& operands = kernel.statements.at(0).operands;
    EXPECT_EQ(operands.at(1).index, operands.at(0).parts.at(2).index);
    EXPECT_EQ(kernel.registers.at(operands.at(2).parts.at(1).index), Type::B64);
}

TEST(Parser, GivesEachScopeItsOwnRegistersAndLabels) {
    const Function kernel = kernel_of(
        "L: op %r1; { .reg .b64 %r1; op %r1, L, end; L: op; } { L: op %r1, L; } op L; end:");
    const auto index = [&](int statement, int operand) {
        return kernel.statements.at(statement).operands.at(operand).index;
    };
    EXPECT_NE(index(0, 0), index(1, 0));
    EXPECT_EQ(index(0, 0), index(3, 0));
    EXPECT_THAT((std::array{index(1, 1), index(1, 2), index(3, 1), index(4, 0)}),
                ElementsAre(2, 5, 3, 0));
}

TEST(Parser, ResolvesBranchTargetsAndPrototypes) {
    const Function kernel = kernel_of(
        "brx.idx %r1, T; T: .branchtargets B, A; A: .pragma \"nounroll\";"
        "{ .param .b32 x; P: .callprototype (.param .b32 _) _ (); call (x), %r1, (), P; } B:");
    const Operand& targets = kernel.statements.at(0).operands.at(1);
    EXPECT_EQ(targets.parts.at(0).kind, Kind::Label);
    EXPECT_EQ(targets.parts.at(0).index, 2U);
    EXPECT_EQ(targets.parts.at(1).index, 1U);
    const std::vector<Operand>& call = kernel.statements.at(1).operands;
    EXPECT_EQ(call.at(0).parts.at(0).kind, Kind::Variable);
    EXPECT_EQ(call.at(2).kind, Kind::List);
    EXPECT_EQ(call.at(3).kind, Kind::Sink);
}

TEST(Parser, FollowsInliningToTheLatestMatchingPlace) {
    const auto inlined = [](const std::string& place, const std::string& call) {
        return ".loc " + place + ", function_name $L__s+4, inlined_at " + call + "\n";
    };
    const std::string helper = inlined("3 7 1", "2 50 1") + "op;";
    const Function kernel = kernel_of(".loc 1 10 1\n" + inlined("2 50 1", "1 10 1") + helper +
                                      ".loc 1 20 1\n" + inlined("2 50 1", "1 20 1") + helper);
    const auto lines = [&](int statement) {
        std::vector<std::uint32_t> chain;
        for (auto at = kernel.statements.at(statement).position; at;) {
            chain.push_back(kernel.positions.at(*at).line);
            at = kernel.positions.at(*at).inlined_at;
        }
        return chain;
    };
    EXPECT_THAT(lines(0), ElementsAre(7, 50, 10));
    EXPECT_THAT(lines(1), ElementsAre(7, 50, 20));
}

TEST(Parser, UndoesEscapesInFileNames) {
    EXPECT_EQ(module_of(R"(.file 3 "a \344\270\255\\\".cu", 1, 2)").files.at(3), "a 中\\\".cu");
}

TEST(Parser, LaysOutInitialValues) {
    EXPECT_THAT(variable_of(".global .s8 a[3][2] = {{-1}, {2, 3}};").initial,
                ElementsAre(255, 0, 2, 3));
    EXPECT_THAT(variable_of(".const .f32 a = 1.0;").initial, ElementsAre(0, 0, 0x80, 0x3F));
    EXPECT_EQ(variable_of(".global .u16 a[] = {1, 2, 3};").bytes, 6U);
    EXPECT_EQ(variable_of(".extern .shared .align 16 .b8 a[];").bytes, 0U);
    EXPECT_TRUE(variable_of(".global .attribute(.managed) .align 4 .u32 a;").managed);
}

TEST(Parser, NotesAddressesInInitialValues) {
    const Relocation whole =
        variable_of(".global .u64 a[2] = {0, generic(b)+4};").relocations.at(0);
    EXPECT_EQ(std::tie(whole.offset, whole.symbol, whole.addend), std::make_tuple(8U, "b", 4U));
    EXPECT_FALSE(whole.byte);
    const Variable packed =
        variable_of(".global .u8 a[2] = {0xFF00(0x1234), 0XFF0000(generic(b))};");
    EXPECT_EQ(packed.initial.at(0), 0x12);
    EXPECT_EQ(packed.relocations.at(0).byte, 2U);
}

TEST(Parser, JoinsDeclarationsDefinitionsAndAliases) {
    const Module module = module_of(
        ".func f(); .visible .func g() .noreturn; .weak .func f() { trap; } .alias g, f;"
        ".extern .global .u32 v; .visible .global .u32 v = 1; .section .debug_str { L: .b8 0 }");
    ASSERT_EQ(module.functions.size(), 2U);
    EXPECT_EQ(module.functions[0].linkage, Linkage::Weak);
    EXPECT_EQ(module.functions[1].name, "g");
    EXPECT_EQ(module.functions[1].statements.at(0).kind, Opcode::Trap);
    ASSERT_EQ(module.variables.size(), 1U);
    EXPECT_EQ(module.variables[0].linkage, Linkage::Visible);
}

TEST(Parser, NamesTheCauseAndLineOfAnError) {
    const std::pair<std::string, const char*> faults[] = {
        {"\n\n.global .u33 a;", "PTX line 6: `.u33` is not a type"},
        {".entry k() { ret;", "but found the end"},
        {"/* ", "a comment never ends"},
        {".file 1 \"a\\", "a string never ends"},
        {".address_size 32", "only 64-bit"},
        {".global .align 3 .b8 a;", "power of two"},
        {".global .b8 a[2] = {1, 2, 3};", "too many initial values"},
        {".global .b64 a[4294967296][4294967296];", "larger than"},
        {".global .b8 a[2][100000000000] = {{1}, {2}};", "expands to far more"},
        {".func f() {} .func f() {}", "`f` is defined twice"},
        {".alias a, b;", "the alias `a`"},
        {kernel_text("op 18446744073709551616;"), "not a 64-bit number"},
        {kernel_text("op 1/0;"), "divided by zero"},
        {kernel_text("L: L:"), "defined twice"},
        {kernel_text("@%r1 ret;"), "must be a predicate"},
        {kernel_text("T: .branchtargets T; op T;"), "stands in another list"},
        {kernel_text(std::string(100000, '{')), "nested too deeply"},
        {kernel_text("op " + std::string(100000, '{')), "nested too deeply"},
        {kernel_text("op " + std::string(100000, '(')), "nested too deeply"},
    };
    for (const auto& fault : faults) {
        EXPECT_THAT([&] { module_of(fault.first); }, ThrowsMessage<Error>(HasSubstr(fault.second)));
    }
    EXPECT_THAT([] { parse(""); }, ThrowsMessage<Error>(HasSubstr("expected `.version`")));
}

}  // namespace
}  // namespace warpschool::ptx
