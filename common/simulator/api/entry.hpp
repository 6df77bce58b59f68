/// @file
/// How an exported function hands its work to the device. See runtime/call_form.hpp.
#pragma once

#include <cuda.h>
#include <cuda_runtime_api.h>

#include "simulator/host/calls.hpp"
#include "simulator/host/source_lines.hpp"
#include "simulator/runtime/call_form.hpp"
#include "simulator/runtime/host_memory.hpp"
#include "simulator/runtime/runtime.hpp"

/// Begins the definition of a function that the library exports.
#define WARPSCHOOL_EXPORT extern "C" [[gnu::visibility("default")]]

namespace warpschool::runtime {

/// Makes a body known to the device, as the library is loaded.
template <CallName Name, Door Way, class Body>
inline const bool kIsOffered = offer({Name.text, Way, sizeof(Body),
                                      [](Runtime& runtime, const char* bytes) {
                                          from_bytes<Body>(bytes)(runtime);
                                      }});

/// Has the device run a body, which must capture by value. @return The call's status.
template <CallName Name, Door Way, class Body>
int on_device(const Body& body, std::optional<trace::Location>&& line = std::nullopt) {
    static_cast<void>(kIsOffered<Name, Way, Body>);
    return host::send(Name.text, host::bytes_of(body), std::move(line));
}

/// @name Each is the whole of a function named `Name`, which comes in by that Door.
/// @{
template <CallName Name, class Body>
cudaError_t runtime_call(const Body& body) {
    return static_cast<cudaError_t>(on_device<Name, Door::RuntimeCall>(body, host::user_line()));
}

template <CallName Name, class Body>
cudaError_t runtime_query(const Body& body) {
    return static_cast<cudaError_t>(on_device<Name, Door::RuntimeQuery>(body));
}

template <CallName Name, class Body>
CUresult driver_call(const Body& body) {
    return static_cast<CUresult>(on_device<Name, Door::DriverCall>(body, host::user_line()));
}

template <CallName Name, class Body>
CUresult driver_query(const Body& body) {
    return static_cast<CUresult>(on_device<Name, Door::DriverQuery>(body));
}
/// @}

/// The line of the `<<<...>>>` whose launch comes next in this thread.
std::optional<trace::Location>& chevrons_line();

}  // namespace warpschool::runtime
