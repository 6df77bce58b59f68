#include <gtest/gtest.h>

#include <vector>

#include "simulator/host/bare_call.hpp"
#include "simulator/host/result_fate.hpp"

namespace warpschool::host {
namespace {

Fate fate_in(const std::vector<std::uint8_t>& code) {
    Disassembler disassembler(Processor::X86);
    return fate_of_result(disassembler, code.data());
}

Fate fate_on_arm(const std::vector<std::uint32_t>& code) {
    Disassembler disassembler(Processor::Arm);
    return fate_of_result(disassembler, reinterpret_cast<const std::uint8_t*>(code.data()));
}

TEST(StatusUse, FollowsTheRegisterThroughX86Code) {
    EXPECT_EQ(fate_in({0x85, 0xC0}), Fate::Read);                        // test eax, eax
    EXPECT_EQ(fate_in({0x89, 0x45, 0xFC}), Fate::Read);                  // mov [rbp-4], eax
    EXPECT_EQ(fate_in({0x8D, 0x40, 0xFF}), Fate::Read);                  // lea eax, [rax-1]
    EXPECT_EQ(fate_in({0x8B, 0x04, 0xC3}), Fate::Read);                  // mov eax, [rbx+8*rax]
    EXPECT_EQ(fate_in({0x31, 0xC0}), Fate::Dropped);                     // xor eax, eax
    EXPECT_EQ(fate_in({0x48, 0x8B, 0x44, 0x24, 0x08}), Fate::Dropped);   // mov rax, [rsp+8]
    EXPECT_EQ(fate_in({0x45, 0x31, 0xC0, 0x85, 0xC0}), Fate::Read);      // xor r8d, r8d; test
    EXPECT_EQ(fate_in({0x90, 0xC9, 0xC3}), Fate::Returned);              // nop; leave; ret
    EXPECT_EQ(fate_in({0xC5, 0xF8, 0x77, 0xC3}), Fate::Returned);        // vzeroupper; ret
    EXPECT_EQ(fate_in({0x0F, 0x1F, 0x04, 0x00, 0xC3}), Fate::Returned);  // nop [rax+rax]; ret
    EXPECT_EQ(fate_in({0xFF, 0xE2}), Fate::Unknown);                     // jmp rdx
    EXPECT_EQ(fate_in({0x06}), Fate::Unknown);                           // No instruction.
    EXPECT_EQ(fate_in({0xEB, 0xFE}), Fate::Dropped);                     // An endless loop.
    // One side of a branch reads it.
    EXPECT_EQ(fate_in({0x74, 0x02, 0x31, 0xC0, 0x85, 0xC0}), Fate::Read);
    // It outlives a call to a function that only returns, and not one through the PLT.
    EXPECT_EQ(fate_in({0xE8, 2, 0, 0, 0, 0x85, 0xC0, 0xC3}), Fate::Read);
    EXPECT_EQ(fate_in({0xE8, 2, 0, 0, 0, 0x85, 0xC0, 0xFF, 0x25, 0, 0, 0, 0}), Fate::Dropped);
}

TEST(StatusUse, FollowsTheRegisterThroughArmCode) {
    EXPECT_EQ(fate_on_arm({0x7100001F}), Fate::Read);                  // cmp w0, #0
    EXPECT_EQ(fate_on_arm({0x7200001F}), Fate::Read);                  // tst w0, #1
    EXPECT_EQ(fate_on_arm({0x34000040}), Fate::Read);                  // cbz w0, #8
    EXPECT_EQ(fate_on_arm({0xB9001FE0}), Fate::Read);                  // str w0, [sp, #28]
    EXPECT_EQ(fate_on_arm({0x2A0003F3}), Fate::Read);                  // mov w19, w0
    EXPECT_EQ(fate_on_arm({0x93407C00}), Fate::Read);                  // sxtw x0, w0
    EXPECT_EQ(fate_on_arm({0x51000400}), Fate::Read);                  // sub w0, w0, #1
    EXPECT_EQ(fate_on_arm({0x528000A0}), Fate::Dropped);               // mov w0, #5
    EXPECT_EQ(fate_on_arm({0x2A1303E0}), Fate::Dropped);               // mov w0, w19
    EXPECT_EQ(fate_on_arm({0xD37EF420}), Fate::Dropped);               // lsl x0, x1, #2
    EXPECT_EQ(fate_on_arm({0xF94007E0}), Fate::Dropped);               // ldr x0, [sp, #8]
    EXPECT_EQ(fate_on_arm({0xA94003E1}), Fate::Dropped);               // ldp x1, x0, [sp]
    EXPECT_EQ(fate_on_arm({0xD4200020}), Fate::Dropped);               // brk #1
    EXPECT_EQ(fate_on_arm({0x14000000}), Fate::Dropped);               // b #0
    EXPECT_EQ(fate_on_arm({0xD503201F, 0xD65F03C0}), Fate::Returned);  // nop; ret
    EXPECT_EQ(fate_on_arm({0xD63F0020}), Fate::Unknown);               // blr x1
    // One side of a branch reads it.
    // b.ne #8; mov w0, #5; cmp w0, #0
    EXPECT_EQ(fate_on_arm({0x54000041, 0x528000A0, 0x7100001F}), Fate::Read);
    // cbz w1, #8; mov w0, #5; cmp w0, #0
    EXPECT_EQ(fate_on_arm({0x34000041, 0x528000A0, 0x7100001F}), Fate::Read);
    // A callee may take it as an argument, overwrite it, or spare it. One behind the PLT may do
    // any. bl #8; ret; cmp w0, #0
    EXPECT_EQ(fate_on_arm({0x94000002, 0xD65F03C0, 0x7100001F}), Fate::Read);
    // bl #8; cmp w0, #0; mov w0, #5
    EXPECT_EQ(fate_on_arm({0x94000002, 0x7100001F, 0x528000A0}), Fate::Dropped);
    // bl #8; cmp w0, #0; ret
    EXPECT_EQ(fate_on_arm({0x94000002, 0x7100001F, 0xD65F03C0}), Fate::Read);
    // bl #8; ret; br x17
    EXPECT_EQ(fate_on_arm({0x94000002, 0xD65F03C0, 0xD61F0220}), Fate::Unknown);
}

TEST(StatusUse, TrustsSourceOnlyForAStatementThatIsJustTheCall) {
    const auto is_bare = [](std::string_view two_lines) {
        return is_bare_call(two_lines, 2, "cudaFree");
    };
    EXPECT_TRUE(is_bare("int main() {\r\n  cudaFree(at(1));  // why\r\n"));
    EXPECT_TRUE(is_bare("f();\ncudaFree(p);"));
    EXPECT_TRUE(is_bare("f();\n  (void)cudaFree(p);"));
    EXPECT_TRUE(is_bare("if (p) {\n  cudaFree(at(1,\n  2));"));
    EXPECT_TRUE(is_bare("} else {\n  cudaFree(p);"));
    EXPECT_TRUE(is_bare("f();\n  for (int i = 0; i < size(); ++i) if (p) cudaFree(p);"));
    EXPECT_TRUE(is_bare("if (p)\n  cudaFree(p);"));
    EXPECT_FALSE(is_bare("f();\n  if (cudaFree(p)) cudaFree(q);"));
    EXPECT_FALSE(is_bare("f();\n  if (p) status = (int)cudaFree(p);"));
    EXPECT_FALSE(is_bare("if (p &&\n  cudaFree(p));"));
    EXPECT_FALSE(is_bare("cudaError_t statuses[] = {\n  cudaFree(p)};"));
    EXPECT_FALSE(is_bare("f();\n  cudaFree(at(1,\n  2)) && stop();"));
    EXPECT_FALSE(is_bare("status =\n  cudaFree(p);"));
    EXPECT_FALSE(is_bare("CHECK(\n  cudaFree(p));"));
    EXPECT_FALSE(is_bare("f();\n  CHECK(cudaFree(p));"));
    EXPECT_FALSE(is_bare("f();\n  cudaFree(p) && stop();"));
    EXPECT_FALSE(is_bare("f();\n  cudaFreeHost(p);"));
    EXPECT_FALSE(is_bare(""));
}

}  // namespace
}  // namespace warpschool::host
