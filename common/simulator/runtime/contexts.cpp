#include "simulator/runtime/contexts.hpp"

#include <utility>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/devices.hpp"
#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {

Contexts::Contexts() {
    for (std::uint32_t device = 0; device < primaries_.size(); ++device)
        primaries_[device] = {0, false, device};
}

Context& Contexts::start_primary(std::uint32_t device) {
    Context& context = primary(device);
    if (!std::exchange(context.is_runtimes, true)) ++context.users;
    context.is_alive = true;
    return context;
}

void Contexts::enter_runtime() {
    const std::vector<Context*>& stack = this_thread().contexts;
    if (stack.empty() || is_primary(*stack.back())) make_current(&start_primary(current_device()));
    current();
}

Context& Contexts::retain_primary(std::uint32_t device) {
    Context& context = primary(device);
    ++context.users;
    context.is_alive = true;
    return context;
}

bool Contexts::release_primary(std::uint32_t device) {
    Context& context = primary(device);
    require(context.users > 0, cudaErrorDeviceUninitialized);
    if (--context.users != 0) return false;
    context.is_runtimes = false;
    return true;
}

Context& Contexts::operator[](const void* handle) {
    for (Context& context : primaries_) {
        if (&context == handle && (context.device == 0 || context.users > 0)) return context;
    }
    for (Context& context : created_) {
        if (&context == handle && context.is_alive) return context;
    }
    fail(cudaErrorDeviceUninitialized);
}

Context& Contexts::current() {
    const std::vector<Context*>& stack = this_thread().contexts;
    if (!stack.empty() && stack.back()->is_alive) return *stack.back();
    fail(stack.empty() ? cudaErrorDeviceUninitialized : cudaErrorContextIsDestroyed,
         trace::FindingKind::Api,
         stack.empty() ? phrase("call.no-context", this_call().name())
                       : phrase("call.destroyed-context", this_call().name()),
         phrase("call.context-advice"));
}

void Contexts::make_current(Context* context) {
    std::vector<Context*>& stack = this_thread().contexts;
    if (!stack.empty()) stack.pop_back();
    if (context != nullptr) stack.push_back(context);
}

}  // namespace warpschool::runtime
