#include "simulator/host/disassembler.hpp"

#include <capstone/capstone.h>

#include <algorithm>
#include <initializer_list>
#include <span>
#include <stdexcept>

namespace warpschool::host {
namespace {

using Flow = HostInstruction::Flow;

bool is_one_of(unsigned value, std::initializer_list<unsigned> values) {
    return std::ranges::find(values, value) != values.end();
}

bool is_x86_result(unsigned name) {
    return is_one_of(name, {X86_REG_AL, X86_REG_AH, X86_REG_AX, X86_REG_EAX, X86_REG_RAX});
}

bool is_arm_result(unsigned name) { return is_one_of(name, {ARM64_REG_W0, ARM64_REG_X0}); }

const std::uint8_t* code_at(std::int64_t address) {
    return reinterpret_cast<const std::uint8_t*>(address);
}

void refine_for_x86(const cs_insn& decoded, HostInstruction& instruction) {
    const cs_x86& detail = decoded.detail->x86;
    const cs_x86_op& first = detail.operands[0];
    const cs_x86_op& second = detail.operands[1];
    const bool clears = is_one_of(decoded.id, {X86_INS_XOR, X86_INS_SUB}) &&
                        first.type == X86_OP_REG && second.type == X86_OP_REG &&
                        first.reg == second.reg;
    if (clears || decoded.id == X86_INS_NOP) instruction.reads_result = false;

    if (decoded.id == X86_INS_CALL) instruction.flow = Flow::Call;
    if (decoded.id == X86_INS_JMP) {
        const bool is_imported = first.type == X86_OP_MEM && first.mem.base == X86_REG_RIP;
        instruction.flow = is_imported ? Flow::TailCall : Flow::Jump;
    }
    if (is_one_of(decoded.id, {X86_INS_UD2, X86_INS_INT3})) instruction.flow = Flow::Trap;
    if (instruction.flow != Flow::Next && detail.op_count == 1 && first.type == X86_OP_IMM) {
        instruction.target = code_at(first.imm);
    }
}

bool mentions_arm_result(const cs_arm64_op& operand) {
    if (operand.type == ARM64_OP_REG) return is_arm_result(operand.reg);
    return operand.type == ARM64_OP_MEM &&
           (is_arm_result(operand.mem.base) || is_arm_result(operand.mem.index));
}

void refine_for_arm(const cs_insn& decoded, HostInstruction& instruction) {
    const std::span operands(decoded.detail->arm64.operands, decoded.detail->arm64.op_count);
    // For an alias, such as `cmp` or `lsl`, Capstone may be wrong about the first operand.
    if (instruction.writes_result && !operands.empty() && mentions_arm_result(operands.front())) {
        instruction.reads_result =
            is_one_of(decoded.id, {ARM64_INS_CMP, ARM64_INS_CMN, ARM64_INS_TST, ARM64_INS_MOVK,
                                   ARM64_INS_BFI, ARM64_INS_BFXIL}) ||
            std::ranges::any_of(operands.subspan(1), mentions_arm_result);
    }

    const bool is_unconditional =
        is_one_of(decoded.detail->arm64.cc, {ARM64_CC_INVALID, ARM64_CC_AL});
    if (is_one_of(decoded.id, {ARM64_INS_BL, ARM64_INS_BLR})) instruction.flow = Flow::Call;
    if (is_one_of(decoded.id, {ARM64_INS_B, ARM64_INS_BR}) && is_unconditional) {
        instruction.flow = Flow::Jump;
    }
    if (decoded.id == ARM64_INS_BRK) instruction.flow = Flow::Trap;
    if (instruction.flow != Flow::Next && !operands.empty() &&
        operands.back().type == ARM64_OP_IMM) {
        instruction.target = code_at(operands.back().imm);
    }
}

}  // namespace

Disassembler::Disassembler(Processor processor) : processor_(processor) {
    const cs_err error = processor == Processor::X86
                             ? cs_open(CS_ARCH_X86, CS_MODE_64, &handle_)
                             : cs_open(CS_ARCH_ARM64, CS_MODE_ARM, &handle_);
    if (error != CS_ERR_OK) throw std::runtime_error(cs_strerror(error));
    cs_option(handle_, CS_OPT_DETAIL, CS_OPT_ON);
    decoded_ = cs_malloc(handle_);
}

Disassembler::~Disassembler() {
    cs_free(decoded_, 1);
    cs_close(&handle_);
}

std::optional<HostInstruction> Disassembler::read(const std::uint8_t* code) {
    const bool is_x86 = processor_ == Processor::X86;
    std::size_t most_bytes = is_x86 ? 15 : 4;  // Capstone touches only those that it needs.
    auto address = reinterpret_cast<std::uint64_t>(code);
    cs_regs sources{};
    cs_regs targets{};
    std::uint8_t source_count = 0;
    std::uint8_t target_count = 0;
    if (!cs_disasm_iter(handle_, &code, &most_bytes, &address, decoded_) ||
        cs_regs_access(handle_, decoded_, sources, &source_count, targets, &target_count) !=
            CS_ERR_OK) {
        return std::nullopt;
    }
    const auto is_result = is_x86 ? is_x86_result : is_arm_result;
    HostInstruction instruction{
        .reads_result = std::any_of(sources, sources + source_count, is_result),
        .writes_result = std::any_of(targets, targets + target_count, is_result),
        .next = code};
    if (cs_insn_group(handle_, decoded_, CS_GRP_JUMP)) instruction.flow = Flow::Branch;
    if (cs_insn_group(handle_, decoded_, CS_GRP_RET)) instruction.flow = Flow::Return;
    (is_x86 ? refine_for_x86 : refine_for_arm)(*decoded_, instruction);
    return instruction;
}

}  // namespace warpschool::host
