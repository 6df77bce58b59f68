#include "simulator/host/status_use.hpp"

#include <mutex>

#include "simulator/host/bare_call.hpp"
#include "simulator/host/result_fate.hpp"
#include "simulator/host/source_lines.hpp"
#include "simulator/link/read_file.hpp"

namespace warpschool::host {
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
    static auto* const mutex = new std::mutex;
    const std::lock_guard lock(*mutex);
    // The toolkit's templates hand the status on, so a value that is returned is followed upward.
    for (const std::uintptr_t address : return_addresses()) {
        const Fate fate =
            fate_of_result(*disassembler, reinterpret_cast<const std::uint8_t*>(address));
        if (fate != Fate::Returned) return fate;
    }
    return Fate::Unknown;
}

}  // namespace

bool is_status_dropped(std::string_view call) {
    const Fate fate = fate_of_status();
    if (fate != Fate::Unknown) return fate == Fate::Dropped;
    const trace::Location location = user_line();
    return is_bare_call(link::read_file(location.file).value_or(""), location.line, call);
}

}  // namespace warpschool::host
