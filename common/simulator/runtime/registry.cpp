#include "simulator/runtime/registry.hpp"
#include "simulator/link/messages.hpp"

namespace warpschool::runtime {

// A forked child may tell of a module again.
void Registry::register_module(const void* key, const void* fatbin) {
    if (fatbin == nullptr) throw link::Nonsense{};
    Module*& module = registered_[key];
    if (module == nullptr || module->fatbin != fatbin)
        module = &modules_.emplace_back(Module{fatbin});
}

Module& Registry::registered(const void* key) {
    const auto entry = registered_.find(key);
    if (entry == registered_.end()) throw link::Nonsense{};
    return *entry->second;
}

Function& Registry::add_function(Module& module, const std::string& symbol, const void* stub) {
    Function& function =
        module.functions.try_emplace(symbol, Function{&module, symbol}).first->second;
    functions_[&function] = &function;
    // Files that instantiate one template share its stub. Any of their copies will do.
    if (stub != nullptr) functions_.try_emplace(stub, &function);
    return function;
}

void Registry::add_variable(Module& module, const std::string& symbol, const void* stand_in) {
    variables_.try_emplace(stand_in, Variable{&module, symbol});
}

void Registry::remove(Module& module) {
    module.is_removed = true;
    module.managed_pointers.clear();
    std::erase_if(functions_, [&](const auto& entry) { return entry.second->module == &module; });
    std::erase_if(variables_, [&](const auto& entry) { return entry.second.module == &module; });
}

Module* Registry::find_module(const void* handle) {
    for (auto module = modules_.rbegin(); module != modules_.rend(); ++module) {
        if (&*module == handle && !module->is_removed) return &*module;
    }
    return nullptr;
}

Function* Registry::find_function(const void* address) const {
    const auto entry = functions_.find(address);
    return entry == functions_.end() ? nullptr : entry->second;
}

const void* Registry::stub_of(const Function& function) const {
    for (const auto& [address, found] : functions_) {
        if (found == &function && address != found) return address;
    }
    return nullptr;
}

const Variable* Registry::find_variable(const void* address) const {
    const auto entry = variables_.find(address);
    return entry == variables_.end() ? nullptr : &entry->second;
}

}  // namespace warpschool::runtime
