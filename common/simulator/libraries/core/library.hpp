/// @file
/// What our versions of NVIDIA's libraries share: the way in, and the checks of arguments.
#pragma once

#include <library_types.h>

#include <atomic>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string>
#include <type_traits>

#include "simulator/runtime/library_port.hpp"

namespace warpschool::libraries {

using trace::FindingKind;
using trace::phrase;

/// Each library defines this.
extern const runtime::Statuses kStatuses;

/// One of a library's statuses.
struct StatusText {
    int status;
    const char* name;
    const char* meaning;
};

StatusText find_text(std::span<const StatusText> texts, int status,
                     const char* otherwise = "unknown");

const runtime::LibraryPort& port();

/// The function in progress, which is the subject of its findings.
inline std::string_view call_name() { return port().call_name(); }

/// @name Each fails the call in progress over a wrong argument.
/// @{
[[noreturn]] void reject(int status, const trace::Phrase& message,
                         const trace::Phrase& advice = {});
[[noreturn]] void reject(const trace::Phrase& message, const trace::Phrase& advice = {});
void require_pointer(const char* name, const void* pointer);
void require_size(const char* name, std::int64_t size);
void require_positive(const char* name, std::int64_t number);
void require_stride(const char* name, std::int64_t stride);
void require_leading(const char* name, std::int64_t leading, std::int64_t rows);
void require_among(const char* name, int value, std::initializer_list<int> allowed);
/// @}

/// While it lives, a wrong argument fails the call with another status than "invalid value".
class ChangedStatus {
public:
    explicit ChangedStatus(int status);
    ~ChangedStatus();
    ChangedStatus(const ChangedStatus&) = delete;
    ChangedStatus& operator=(const ChangedStatus&) = delete;
};

/// For a ChangedStatus round checks that NVIDIA's library leaves out: they make only a finding.
inline constexpr int kUnnoticed = 0;

/// A size for routines that count in `int`. A larger one is refused.
int narrow(std::int64_t size);

/// Fails the call unless the host can reach what an argument points to.
void require_on_host(const char* name, const void* pointer);

/// What an argument points to, in the program's memory.
template <class T>
T take(const char* name, const T* from) {
    require_on_host(name, from);
    T value{};
    port().read(from, &value, sizeof value);
    return value;
}

/// Hands a result to the caller.
template <class T, class Value>
void give(const char* name, T* to, Value value) {
    require_on_host(name, to);
    const auto result = static_cast<T>(value);
    port().write(to, &result, sizeof result);  // NOLINT(bugprone-sizeof-expression): any type.
}

/// The body of every library's GetProperty.
template <int Major, int Minor, int Patch>
void get_property(libraryPropertyType type, int* value) {
    require_among("type", type, {MAJOR_VERSION, MINOR_VERSION, PATCH_LEVEL});
    const int parts[] = {Major, Minor, Patch};
    give("value", value, parts[type]);
}

/// The body of every library's GetVersion.
template <int Version>
void get_version(int* version) {
    give("version", version, Version);
}

/// In the program's process, the status of the library's last call that failed.
inline std::atomic<int> last_failure = 0;

/// Gives `Body` the type of a library's function, and has the device run it.
template <class Signature, const char* Name, auto Body>
struct Entry;

template <class Status, class... Parameters, const char* Name, auto Body>
struct Entry<Status(Parameters...), Name, Body> {
    static auto bind(Parameters... arguments) {
        return [=] { Body(arguments...); };
    }
    using Bound = decltype(bind(std::declval<Parameters>()...));

    static inline const bool kIsOffered = port().offer(
        {Name, runtime::Door::RuntimeCall, sizeof(Bound),
         [](runtime::Runtime&, const char* bytes) { runtime::from_bytes<Bound>(bytes)(); },
         &kStatuses});

    static Status call(Parameters... arguments) {
        static_cast<void>(kIsOffered);
        const Bound bound = bind(arguments...);
        const int status = port().call(Name, {reinterpret_cast<const char*>(&bound), sizeof bound});
        if (status != 0) last_failure = status;
        return static_cast<Status>(status);
    }
};

/// Picks one function out of a set of overloads, by its parameters.
template <class... Parameters>
struct Overload {
    template <class Status>
    auto operator()(Status (*function)(Parameters...)) const -> decltype(function);
};

template <class... Parameters>
Overload<Parameters...> overload_for(void (*body)(Parameters...));

}  // namespace warpschool::libraries

/// Exports a function under the name and the type that NVIDIA's header gives it, which differ
/// between versions. The body takes the same arguments, returns nothing, and may fail the call.
#define WARPSCHOOL_ROUTINE(name, ...) WARPSCHOOL_ROUTINE_OF_TYPE(name, decltype(name), __VA_ARGS__)

/// The same, for a name that the header overloads. The type is that of the overload that takes the
/// body's arguments.
#define WARPSCHOOL_OVERLOADED_ROUTINE(name, body)                                               \
    WARPSCHOOL_ROUTINE_OF_TYPE(name, decltype(warpschool::libraries::overload_for(body)(name)), \
                               body)

// The loader asks the resolver for the function, which is the only way to export a template's.
#define WARPSCHOOL_ROUTINE_OF_TYPE(name, type, ...)                                             \
    using TypeOf_##name = std::remove_pointer_t<type>;                                          \
    static constexpr char kNameOf_##name[] = #name;                                             \
    extern "C" {                                                                                \
    [[gnu::no_sanitize_address]] TypeOf_##name* warpschool_resolve_##name() {                   \
        return &warpschool::libraries::Entry<TypeOf_##name, kNameOf_##name, __VA_ARGS__>::call; \
    }                                                                                           \
    [[gnu::ifunc("warpschool_resolve_" #name), gnu::visibility("default")]] TypeOf_##name name; \
    }                                                                                           \
    static_assert(true)

/// Begins the definition of an exported function that returns no status.
#define WARPSCHOOL_PLAIN_EXPORT extern "C" [[gnu::visibility("default")]]

#define WARPSCHOOL_STATUS(name, meaning) \
    warpschool::libraries::StatusText { name, #name, meaning }
