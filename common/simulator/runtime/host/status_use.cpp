#include "simulator/runtime/host/status_use.hpp"

#include "simulator/runtime/host/bare_call.hpp"
#include "simulator/runtime/host/read_file.hpp"
#include "simulator/runtime/host/result_fate.hpp"
#include "simulator/runtime/host/source_lines.hpp"

namespace warpschool::runtime {
namespace {

#if defined(__x86_64__)
constexpr std::optional<Processor> kHostProcessor = Processor::X86;
#elif defined(__aarch64__)
constexpr std::optional<Processor> kHostProcessor = Processor::Arm;
#else
constexpr std::optional<Processor> kHostProcessor;
#endif

Fate fate_of_status() {
    if (!kHostProcessor) return Fate::Unknown;
    // It is never destroyed, as a program's own destructors make CUDA calls.
    static auto* const disassembler = new Disassembler(*kHostProcessor);
    // The toolkit's templates hand the status on, so a value that is returned is followed upward.
    for (const std::uintptr_t address : return_addresses()) {
        const Fate fate =
            fate_of_result(*disassembler, reinterpret_cast<const std::uint8_t*>(address));
        if (fate != Fate::Returned) return fate;
    }
    return Fate::Unknown;
}

}  // namespace

bool is_status_dropped(std::string_view call, const trace::Location& location) {
    const Fate fate = fate_of_status();
    if (fate != Fate::Unknown) return fate == Fate::Dropped;
    return is_bare_call(read_file(location.file).value_or(""), location.line, call);
}

}  // namespace warpschool::runtime
