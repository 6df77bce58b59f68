/// @file
/// The API call in progress, and what else belongs to one host thread.
#pragma once

#include <driver_types.h>
#include <vector_types.h>

#include <cstdint>
#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string_view>
#include <vector>

#include "simulator/order/clock.hpp"
#include "simulator/runtime/call_form.hpp"
#include "simulator/runtime/caller.hpp"
#include "simulator/trace/finding.hpp"

namespace warpschool::runtime {

struct Context;
struct Stream;

/// The two APIs.
enum class Api : std::uint8_t { Runtime, Driver };

/// Marks this thread as being inside an API function, for as long as it lives.
class Call {
public:
    Call(Runtime& runtime, const CallForm& form, const link::Request& request);
    ~Call();
    Call(const Call&) = delete;
    Call& operator=(const Call&) = delete;

    /// As the user wrote it: with no suffix such as `_v2`.
    std::string_view name() const { return name_; }
    Api api() const { return api_; }
    Runtime& runtime() const { return runtime_; }

    /// The user's line.
    const trace::Location& location();

    /// Makes it a launch by `<<<...>>>`, which has no status for anyone to look at.
    void become_chevrons();

    /// True only if the caller is certain to throw the status away.
    bool is_status_dropped();

    /// Where an allocating call puts its pointer. Another try with the same one is a retry.
    const void* result_slot = nullptr;
    int status = 0;

private:
    Runtime& runtime_;
    std::string_view name_;
    Api api_;
    bool is_chevrons_ = false;
    std::optional<trace::Location> location_;
    Call* outer_;
};

/// The longest name of a function, an array or a mark that is kept.
inline constexpr std::size_t kLongestName = 256;

/// What the device knows of one thread of the program.
struct ThreadState {
    std::uint64_t id = 0;  ///< Unlike its address, this never passes to a later thread.
    Caller* caller = nullptr;
    /// Is told of each access that a call makes to the program's memory: its address, its bytes,
    /// and whether it writes.
    std::function<void(std::uint64_t, std::uint64_t, bool)> before_host_access{};
    Call* call = nullptr;
    std::string_view last_call{};
    cudaError_t last_error = cudaSuccess;

    bool uses_own_stream = false;  ///< The call came in by a per-thread entry point.
    std::map<std::uint32_t, std::shared_ptr<Stream>> own_streams{};  ///< By device.
    std::vector<std::uint64_t> dropped_watches{};  ///< For the program to forget, after the call.
    std::vector<Context*> contexts{};              ///< The last is current.
    cudaStreamCaptureMode capture_mode = cudaStreamCaptureModeGlobal;
    const order::Clock* callback = nullptr;  ///< Set while it runs a host function of a stream.
};

/// The thread of the program that this thread of the device serves.
ThreadState& this_thread();
void set_this_thread(ThreadState& state);

/// The way to that thread.
inline Caller& caller() { return *this_thread().caller; }

/// The call that this thread is in.
inline Call& this_call() { return *this_thread().call; }

}  // namespace warpschool::runtime
