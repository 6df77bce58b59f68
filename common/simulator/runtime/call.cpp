#include "simulator/runtime/call.hpp"

#include <climits>
#include <utility>

namespace warpschool::runtime {
namespace {

thread_local ThreadState* thread_state = nullptr;

std::string_view as_written(const CallForm& form) {
    const std::string_view symbol = form.name;
    return symbol.substr(0, symbol.rfind("_v"));
}

}  // namespace

ThreadState& this_thread() { return *thread_state; }

void set_this_thread(ThreadState& state) { thread_state = &state; }

Call::Call(Runtime& runtime, const CallForm& form, const link::Request& request)
    : runtime_(runtime),
      name_(as_written(form)),
      api_(form.door == Door::DriverCall || form.door == Door::DriverQuery ? Api::Driver
                                                                           : Api::Runtime),
      outer_(std::exchange(this_thread().call, this)) {
    if (request.has_line) location_ = {request.file, request.line};
    this_thread().uses_own_stream = request.uses_own_stream;
}

Call::~Call() { this_thread().call = outer_; }

const trace::Location& Call::location() {
    if (location_) return *location_;
    const std::string answer = caller().ask_for_text({link::OrderKind::Line});
    std::uint64_t line = 0;
    if (answer.copy(reinterpret_cast<char*>(&line), sizeof line) != sizeof line || line > INT_MAX)
        throw link::Nonsense{};
    return location_.emplace(trace::Location{answer.substr(sizeof line), static_cast<int>(line)});
}

void Call::become_chevrons() {
    name_ = "cudaLaunchKernel";
    is_chevrons_ = true;
}

bool Call::is_status_dropped() {
    return is_chevrons_ || caller().ask({link::OrderKind::IsStatusDropped}, name_) != 0;
}

}  // namespace warpschool::runtime
