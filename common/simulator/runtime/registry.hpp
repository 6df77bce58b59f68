/// @file
/// The modules, kernels and variables that a program has made known.
#pragma once

#include <list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <unordered_map>
#include <vector>

#include "simulator/device/replay.hpp"
#include "simulator/machine/program.hpp"
#include "simulator/ptx/fatbin.hpp"

namespace warpschool::runtime {

struct Context;
struct Module;

/// The instructions by which a kernel could make an order that no CUDA call shows.
struct OrderingInstructions {
    bool has_system_scope = false;
    bool has_global_atomics = false;
    bool has_fences = false;
};

/// What is known of a kernel once its module is loaded.
struct LoadedKernel {
    machine::Kernel* code = nullptr;
    std::string name;  ///< Demangled, with neither return type nor parameters.
    ptx::KernelResources resources;
    OrderingInstructions ordering;
    std::optional<int> max_dynamic_shared_bytes{};
    int shared_carveout = -1;
};

/// A kernel. Its address is its handle in both APIs.
struct Function {
    Module* module = nullptr;
    std::string symbol;
    std::optional<LoadedKernel> loaded{};
};

/// A device variable, which the host names by the address of a stand-in.
struct Variable {
    Module* module = nullptr;
    std::string symbol;
};

/// Device code that was linked together. Its address is its handle in both APIs.
struct Module {
    const void* fatbin = nullptr;  ///< If nvcc's start-up code registered it. Read on first use.
    const Context* context = nullptr;  ///< If the driver API loaded it.
    bool is_removed = false;
    std::map<std::string, Function> functions{};
    /// For each `__managed__` variable, the pointer through which the host reaches it.
    std::multimap<std::string, void**> managed_pointers{};

    std::unique_ptr<machine::Program> program{};
    std::unique_ptr<device::Replayer> replayer{};  ///< Made at the first launch, if it is wanted.
    std::map<std::string, ptx::KernelResources> resources{};
    std::vector<machine::Allocation*> variables{};
};

/// Is filled before `main`, so it does no more than remember. Nothing is ever moved or destroyed,
/// as graphs and the program may hold on to it.
class Registry {
public:
    static Registry& instance();

    Module& add_module() { return modules_.emplace_back(); }

    /// The function of that name, which is made if need be. Its own address finds it too.
    Function& add_function(Module& module, const std::string& symbol, const void* stub = nullptr);

    void add_variable(Module& module, const std::string& symbol, const void* stand_in);

    /// Forgets the addresses that lead to a module.
    void remove(Module& module);

    /// @name By handle or host address; null if there is none.
    /// @{
    Module* find_module(const void* handle);
    Function* find_function(const void* address) const;
    const Variable* find_variable(const void* address) const;
    /// @}

    std::list<Module>& modules() { return modules_; }

private:
    std::list<Module> modules_;
    std::unordered_map<const void*, Function*> functions_;
    std::unordered_map<const void*, Variable> variables_;
};

}  // namespace warpschool::runtime
