#include "simulator/runtime/user_objects.hpp"

#include <climits>

#include "simulator/runtime/graph_node.hpp"

namespace warpschool::runtime {
namespace {

void require_references(unsigned count) { require(count != 0 && count <= INT_MAX); }

}  // namespace

void UserReferences::add(cudaUserObject_t handle, std::shared_ptr<UserObject> object,
                         unsigned count) {
    require_references(count);
    held_.try_emplace(handle, Held{std::move(object)}).first->second.count += count;
}

void UserReferences::remove(cudaUserObject_t handle, unsigned count) {
    require_references(count);
    const auto entry = held_.find(handle);
    if (entry == held_.end() || entry->second.count < count) {
        fail_on_graph(cudaErrorInvalidValue, phrase("graph.references", this_call().name()),
                      phrase("graph.references.advice"));
    }
    entry->second.count -= count;
    if (entry->second.count == 0) held_.erase(entry);
}

void UserReferences::append_to(std::vector<std::shared_ptr<UserObject>>& objects) const {
    for (const auto& [handle, held] : held_) objects.push_back(held.object);
}

cudaUserObject_t UserObjects::create(HostFunction destructor, unsigned references) {
    require_references(references);
    const auto handle = reinterpret_cast<cudaUserObject_t>(fresh_handle());
    const std::shared_ptr<UserObject> object(
        new UserObject{destructor}, [this, handle](UserObject* unowned) {
            unowned_.push_back(*std::unique_ptr<UserObject>(unowned));
            objects_.erase(handle);
        });
    objects_[handle] = object;
    of_program_.add(handle, object, references);
    return handle;
}

std::shared_ptr<UserObject> UserObjects::share(cudaUserObject_t handle) const {
    const auto entry = objects_.find(handle);
    if (entry == objects_.end()) fail_on_handle("user-object", cudaErrorInvalidValue);
    return entry->second.lock();
}

}  // namespace warpschool::runtime
