#include "simulator/runtime/handles.hpp"

#include "simulator/runtime/call.hpp"

namespace warpschool::runtime {

std::uintptr_t fresh_handle() {
    // Far from the small numbers that stand for the default streams.
    static std::uintptr_t last = std::uintptr_t{0x57} << 32U;
    return last += 16;
}

void fail_on_handle(std::string_view kind, cudaError_t code) {
    const trace::Phrase noun = phrase("handle.noun", kind);
    fail(code, trace::FindingKind::Api, phrase("handle.stale", noun, this_call().name()),
         phrase("handle.stale.advice", noun));
}

}  // namespace warpschool::runtime
