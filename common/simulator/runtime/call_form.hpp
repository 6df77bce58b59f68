/// @file
/// The calls that a device serves.
///
/// A function's body is a lambda that captures its arguments by value. The program's process sends
/// the lambda's bytes, and the device's process, which has loaded the same library, runs it. So a
/// body must trust no argument, and reaches the program's memory only through host_memory.hpp.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>
#include <vector>

namespace warpschool::runtime {

struct Runtime;

/// What a call needs before its body runs. A call needs a context, and fails after a kernel's
/// fault. A query does neither. A notice is no function of CUDA's.
enum class Door : std::uint8_t { RuntimeCall, RuntimeQuery, DriverCall, DriverQuery, Notice };

/// How a library words its statuses.
struct Statuses {
    int invalid_value = 0;
    int device_failed = 0;
    const char* (*name_of)(int status) = nullptr;
};

/// One call that the device knows.
struct CallForm {
    const char* name = nullptr;
    Door door = Door::RuntimeCall;
    std::size_t argument_bytes = 0;
    void (*run)(Runtime& runtime, const char* arguments) = nullptr;
    const Statuses* statuses = nullptr;  ///< Set for a routine of a library.
};

/// Makes a call known, as its library is loaded. No two have one name.
bool offer(const CallForm& form);

/// The call of that name, or null. It loads the library that the name belongs to.
const CallForm* find_form(std::string_view name);

/// Those of the libraries that are loaded.
std::vector<CallForm> all_forms();

/// A `bool` among a call's arguments. Any byte is a valid one.
class Flag {
public:
    constexpr Flag(bool value = false) : byte_(value ? 1 : 0) {}
    constexpr operator bool() const { return byte_ != 0; }

private:
    std::uint8_t byte_;
};

/// A name as a template's argument.
template <std::size_t Size>
struct CallName {
    constexpr CallName(const char (&given)[Size]) { std::copy_n(given, Size, text); }
    char text[Size]{};
};

/// An object that arrived as bytes.
template <class Object>
Object from_bytes(const char* bytes) {
    std::array<char, sizeof(Object)> copy;
    std::memcpy(copy.data(), bytes, copy.size());
    return std::bit_cast<Object>(copy);
}

}  // namespace warpschool::runtime
