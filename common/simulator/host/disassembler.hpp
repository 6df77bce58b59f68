/// @file
/// Asks Capstone what one of the host's instructions does with a function's result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>

struct cs_insn;

namespace warpschool::host {

/// The processors whose code we follow. A status comes back in `eax` or in `w0`.
enum class Processor : std::uint8_t { X86, Arm };

/// What matters of an instruction, on either processor.
struct HostInstruction {
    /// Where execution goes on.
    enum class Flow : std::uint8_t {
        Next,
        Branch,    ///< To the target, or to the next instruction.
        Jump,      ///< To the target.
        Call,      ///< To the target, and back.
        TailCall,  ///< To a function of another shared object.
        Return,
        Trap,
    };

    bool reads_result = false;
    bool writes_result = false;
    Flow flow = Flow::Next;
    const std::uint8_t* next = nullptr;
    const std::uint8_t* target = nullptr;  ///< Null if it is computed.
};

/// Reads code in this process's memory. It serves one thread at a time.
class Disassembler {
public:
    /// @throws std::runtime_error if Capstone was built without that processor.
    explicit Disassembler(Processor processor);
    ~Disassembler();
    Disassembler(const Disassembler&) = delete;
    Disassembler& operator=(const Disassembler&) = delete;

    /// Whether the register of the result also carries a call's first argument.
    bool passes_result_to_calls() const { return processor_ == Processor::Arm; }

    /// std::nullopt for an instruction that Capstone does not know.
    std::optional<HostInstruction> read(const std::uint8_t* code);

private:
    Processor processor_;
    std::size_t handle_ = 0;
    cs_insn* decoded_ = nullptr;
};

}  // namespace warpschool::host
