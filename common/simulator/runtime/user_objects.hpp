/// @file
/// The program's resources whose life CUDA ties to graphs.
#pragma once

#include <driver_types.h>

#include <map>
#include <memory>
#include <utility>
#include <vector>

#include "simulator/runtime/work.hpp"

namespace warpschool::runtime {

struct UserObject {
    HostFunction destructor;
    order::Clock last_use{};  ///< The destructor waits for the launches that held it.
};

/// The references that one owner has: the program, or a graph.
class UserReferences {
public:
    void add(cudaUserObject_t handle, std::shared_ptr<UserObject> object, unsigned count);
    /// Fails the call in progress if the owner has fewer.
    void remove(cudaUserObject_t handle, unsigned count);
    void append_to(std::vector<std::shared_ptr<UserObject>>& objects) const;

private:
    struct Held {
        std::shared_ptr<UserObject> object;
        std::uint64_t count = 0;
    };

    std::map<cudaUserObject_t, Held> held_;
};

/// The user objects that exist. Bad arguments fail the call in progress.
class UserObjects {
public:
    cudaUserObject_t create(HostFunction destructor, unsigned references);
    std::shared_ptr<UserObject> share(cudaUserObject_t handle) const;

    /// Those that have lost their last reference since this was last asked.
    std::vector<UserObject> take_unowned() { return std::exchange(unowned_, {}); }
    UserReferences& of_program() { return of_program_; }

private:
    std::vector<UserObject> unowned_;
    std::map<cudaUserObject_t, std::weak_ptr<UserObject>> objects_;
    UserReferences of_program_;
};

}  // namespace warpschool::runtime
