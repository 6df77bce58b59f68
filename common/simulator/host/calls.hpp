/// @file
/// Sends a thread's calls to the device.
#pragma once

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

/// True while this thread is in a call, and so cannot make another. A host function is in none.
bool is_in_call();

/// What a null stream means in this thread: its own default stream, or the legacy one.
bool& uses_own_stream();

}  // namespace warpschool::host
