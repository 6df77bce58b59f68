// The one function of Kernel that needs the decoder, and every instruction table.
#include "simulator/machine/decode/kernel_decoder.hpp"
#include "simulator/machine/memory_and_control/tables.hpp"
#include "simulator/machine/program.hpp"

namespace warpschool::machine {

const Code& Kernel::code() {
    if (!code_)
        code_ = std::make_unique<Code>(KernelDecoder(program_, *this, instruction_set()).decode());
    return *code_;
}

}  // namespace warpschool::machine
