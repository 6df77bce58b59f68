/// @file
/// The contexts of the driver API. They own allocations and modules, and share all else.
#pragma once

#include <driver_types.h>

#include <array>
#include <cstdint>
#include <list>

#include "simulator/trace/control.hpp"

namespace warpschool::runtime {

/// A context. Its address is its handle.
struct Context {
    unsigned flags = 0;
    bool is_alive = true;
    std::uint32_t device = 0;
    int users = 0;             ///< Of a primary one.
    bool is_runtimes = false;  ///< The runtime API is one of them.
};

/// The contexts that exist, and each thread's stack of them.
class Contexts {
public:
    Contexts();

    /// The runtime API's context for a device, which this starts if need be.
    Context& start_primary(std::uint32_t device);
    Context& primary(std::uint32_t device) { return primaries_[device]; }
    bool is_primary(const Context& context) { return &context == &primary(context.device); }

    /// Makes the primary context current, unless another is, as every runtime call does.
    void enter_runtime();

    Context& retain_primary(std::uint32_t device);

    /// @return true if that was its last user.
    bool release_primary(std::uint32_t device);

    Context& create(unsigned flags, std::uint32_t device) {
        return created_.emplace_back(Context{flags, true, device});
    }

    /// Fails the call in progress unless the handle names a context.
    Context& operator[](const void* handle);

    /// This thread's context. Fails the call in progress if it has none.
    static Context& current();

    /// Replaces the top of this thread's stack; null pops it.
    static void make_current(Context* context);

    bool is_driver_started = false;  ///< By cuInit, or by any call of the runtime API.

private:
    std::array<Context, trace::kMostDevices> primaries_;
    std::list<Context> created_;
};

}  // namespace warpschool::runtime
