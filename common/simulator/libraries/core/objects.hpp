/// @file
/// The handles, plans and descriptors that a program holds.
#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <type_traits>
#include <utility>

#include "simulator/libraries/core/library.hpp"

namespace warpschool::libraries {

/// The objects of one type. A handle is a number that is never used twice, so a stale one is known.
/// `T` has `kWhat`, a key of the sentence `library.thing`; `kDestroyer`, the function that frees
/// one; and `kBadStatus`, for a handle that is none of them. One that has a `stream` or a
/// `kIsBoundToDevice` serves one device. Its handles start after `kFirstKey`, if it has that.
template <class T>
class Objects {
public:
    template <class Handle>
    static void create(Handle* handle, T object = {}) {
        require_on_host(T::kWhat, handle);
        std::uintptr_t& last = last_key();
        last += std::is_pointer_v<Handle> ? kSpacing : 1;
        port().open(
            &all().emplace(last, Held{std::move(object), port().device()}).first->second.object,
            phrase("library.leak", phrase("library.thing", T::kWhat)),
            phrase("library.leak.advice", T::kDestroyer));
        if constexpr (std::is_pointer_v<Handle>) {
            give(T::kWhat, handle, reinterpret_cast<Handle>(last));
        } else {
            give(T::kWhat, handle, static_cast<Handle>(last));
        }
    }

    /// Makes an object in the place of one that the program has declared, and need not destroy.
    static void place(const void* address, T object) {
        require_on_host(T::kWhat, address);
        all().insert_or_assign(key_of(address), Held{std::move(object), port().device()});
    }

    template <class Handle>
    static bool has(Handle handle) {
        return all().contains(key_of(handle));
    }

    /// Fails the call unless the handle is live.
    template <class Handle>
    static T& at(Handle handle, int status = T::kBadStatus) {
        Held& held = find(handle, status);
        if constexpr (
            requires { held.object.stream; } || requires { T::kIsBoundToDevice; })
            require_device(held.device);
        return held.object;
    }

    template <class Handle>
    static void destroy(Handle handle) {
        port().close(&find(handle).object);
        all().erase(key_of(handle));
    }

    /// As `free` does, it lets a null handle pass.
    static void destroy_if_any(const void* handle) {
        if (handle != nullptr) destroy(handle);
    }

private:
    static constexpr std::uintptr_t kSpacing = 256;

    struct Held {
        T object;
        std::uint32_t device;
    };

    template <class Handle>
    static Held& find(Handle handle, int status = T::kBadStatus) {
        const auto found = all().find(key_of(handle));
        if (found != all().end()) return found->second;
        reject(status, phrase("library.stale", call_name(), phrase("library.thing", T::kWhat)),
               phrase("library.stale.advice"));
    }

    // Only what runs work is bound to a device. A descriptor is not.
    static void require_device(std::uint32_t device) {
        if (device == port().device()) return;
        port().report(FindingKind::Api,
                      phrase("library.other-device", call_name(), phrase("library.thing", T::kWhat),
                             device, port().device()),
                      phrase("library.other-device.advice"));
    }

    template <class Handle>
    static std::uintptr_t key_of(Handle handle) {
        if constexpr (std::is_pointer_v<Handle>) {
            return reinterpret_cast<std::uintptr_t>(handle);
        } else {
            return static_cast<std::uintptr_t>(handle);
        }
    }

    // One count for all of T's handle types, such as a descriptor's const and plain ones.
    static std::uintptr_t& last_key() {
        static std::uintptr_t last = [] {
            if constexpr (requires { T::kFirstKey; }) return T::kFirstKey;
            return std::uintptr_t{0};
        }();
        return last;
    }

    // The device's process ends without destructors.
    static std::map<std::uintptr_t, Held>& all() {
        static auto* const objects = new std::map<std::uintptr_t, Held>;
        return *objects;
    }
};

/// @name Bodies for the functions that every library has.
/// @{
template <class T, class Handle>
void create_object(Handle* handle) {
    Objects<T>::create(handle);
}

template <class T, class Handle>
void set_stream(Handle handle, cudaStream_t stream) {
    Objects<T>::at(handle).stream = stream;
}

template <class T, class Handle>
void get_stream(Handle handle, cudaStream_t* stream) {
    give("stream", stream, Objects<T>::at(handle).stream);
}
/// @}

}  // namespace warpschool::libraries
