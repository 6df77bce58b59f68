/// @file
/// Sends a thread's calls to the device.
#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string_view>

#include "simulator/trace/finding.hpp"

namespace warpschool::host {

/// Makes a call, and carries out the device's orders until it is over.
/// @param line The user's. Without one, the device asks for it when it needs it.
/// @return The call's status.
int send(std::string_view name, std::string_view arguments,
         std::optional<trace::Location> line = std::nullopt);

/// The bytes of a call's arguments.
template <class Arguments>
std::string_view bytes_of(const Arguments& arguments) {
    static_assert(std::is_trivially_copyable_v<Arguments>);
    return {reinterpret_cast<const char*>(&arguments), sizeof arguments};
}

/// Sends one of link/notices.hpp.
template <class Notice>
int notify(const Notice& notice) {
    return send(Notice::kName, bytes_of(notice));
}

/// Keeps calls until the program makes one, so that a program that makes none starts no device.
void send_later(std::function<void()> calls);

/// What a thread is doing, as a signal handler finds it.
enum class Activity : std::uint8_t {
    Outside,  ///< It is in no call. Nor is a host function.
    Waiting,  ///< For the device. Another call first waits for the end of this one.
    Obeying,  ///< It carries out orders, and can send nothing but link::Crash.
};

Activity activity();

/// What a null stream means in this thread: its own default stream, or the legacy one.
bool& uses_own_stream();

}  // namespace warpschool::host
