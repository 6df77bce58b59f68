/// @file
/// Puts modules on the device, when they are first needed.
#pragma once

#include "simulator/runtime/allocator.hpp"
#include "simulator/runtime/device_code.hpp"
#include "simulator/runtime/devices.hpp"
#include "simulator/runtime/handles.hpp"
#include "simulator/runtime/linker.hpp"
#include "simulator/runtime/registry.hpp"

namespace warpschool::runtime {

/// Fails the call in progress, for a name that a module lacks.
/// @param noun "kernel" or "variable".
[[noreturn]] void fail_to_find(std::string_view noun, const std::string& name);

/// Loads and unloads the modules of the Registry. What cannot be found fails the call in progress.
class Loader {
public:
    Loader(const Settings& settings, Registry& registry, machine::Memory& memory,
           Allocator& allocator)
        : settings_(settings), registry_(registry), memory_(memory), allocator_(allocator) {}

    /// Gives a module its code and variables  on a device.
    void install(Module& module, DeviceCode code, std::uint32_t device = current_device());

    /// Installs a registered module, unless that was done.
    LoadedModule& load(Module& module, std::uint32_t device = current_device());

    /// Frees a module's code and variables. A registered one can be loaded afresh.
    void unload(Module& module, std::uint32_t device);

    /// Whether that is a kernel of the program which the current device has yet to load.
    bool is_unloaded(const void* address) const;

    /// The kernel with that handle or host stub, loaded.
    Function& function(const void* address);
    LoadedKernel& kernel(Function& function, std::uint32_t device = current_device());

    /// The variable that the host names by that address.
    machine::Allocation& variable(const void* symbol);

    Handles<CUlinkState, Linker> links{"link"};

private:
    const Settings& settings_;
    Registry& registry_;
    machine::Memory& memory_;
    Allocator& allocator_;
};

}  // namespace warpschool::runtime
