/// @file
/// The opaque pointers by which a program names streams, events and the like.
#pragma once

#include <cstdint>
#include <map>
#include <memory>
#include <string_view>

#include "simulator/runtime/failure.hpp"

namespace warpschool::runtime {

/// A value that no handle has had.
std::uintptr_t fresh_handle();

/// Fails the call in progress, for a handle that names nothing.
/// @param kind A key of the sentence `handle.noun`, such as "stream".
[[noreturn]] void fail_on_handle(std::string_view kind, cudaError_t code);

/// Owns objects under handles that are never reused, so that a stale one is always caught.
template <class Handle, class Object>
class Handles {
public:
    explicit Handles(std::string_view kind, cudaError_t code = cudaErrorInvalidResourceHandle)
        : kind_(kind), code_(code) {}

    Handle add(Object object) {
        const auto handle = reinterpret_cast<Handle>(fresh_handle());
        objects_.emplace(handle, std::make_shared<Object>(std::move(object)));
        return handle;
    }

    /// Fails the call unless the handle names an object.
    const std::shared_ptr<Object>& share(Handle handle) const {
        const auto entry = objects_.find(handle);
        if (entry == objects_.end()) fail_on_handle(kind_, code_);
        return entry->second;
    }

    /// @copydoc share()
    Object& operator[](Handle handle) const { return *share(handle); }

    /// @copydoc share()
    void remove(Handle handle) {
        if (objects_.erase(handle) == 0) fail_on_handle(kind_, code_);
    }

    template <class Visitor>
    void for_each(Visitor visit) const {
        for (const auto& entry : objects_) visit(*entry.second);
    }

    template <class Predicate>
    void remove_if(Predicate predicate) {
        std::erase_if(objects_, [&](const auto& entry) { return predicate(*entry.second); });
    }

private:
    std::string_view kind_;
    cudaError_t code_;
    std::map<Handle, std::shared_ptr<Object>> objects_;
};

}  // namespace warpschool::runtime
