#include "simulator/runtime/loader.hpp"

#include <cuda.h>
#include <algorithm>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/contexts.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/runtime/host_memory.hpp"
#include "simulator/trace/source_names.hpp"

namespace warpschool::runtime {
namespace {

/// "scale" of "void ns::scale<float, 4>(float*)".
std::string bare_name(std::string_view signature) {
    std::string name;
    int depth = 0;
    for (const char letter : signature) {
        if (letter == '<' || letter == '(') ++depth;
        if (depth == 0) name += letter;
        if (letter == '>' || letter == ')') --depth;
    }
    return name.substr(name.find_last_of(": ") + 1);
}

}  // namespace

void fail_to_find(std::string_view noun, const std::string& name) {
    // A compiler's own runtime asks for reserved names to learn whether the module has them.
    require(!name.starts_with("__"), cudaErrorSymbolNotFound);
    fail(cudaErrorSymbolNotFound, trace::FindingKind::Api, phrase("module.no-symbol", noun, name),
         phrase("module.no-symbol.advice"));
}

void Loader::install(Module& module, DeviceCode code, std::uint32_t device) {
    // To link sets each variable to its first value, but another device may have used these since.
    std::vector<machine::Storage::Snapshot> managed_values;
    for (const machine::Allocation* variable : module.managed_variables) {
        managed_values.push_back(variable->storage.save(0, variable->info.bytes));
    }
    std::size_t managed_count = 0;
    const auto allocate_managed = [&](std::uint64_t bytes) -> machine::Allocation& {
        if (managed_count < managed_values.size()) {
            machine::Allocation& shared = *module.managed_variables[managed_count++];
            if (shared.info.bytes != bytes) throw link::Nonsense{};
            return shared;
        }
        Holding& holding = allocator_.allocate(trace::MemoryKind::Managed, bytes);
        holding.is_programs = false;
        holding.context = nullptr;
        holding.allocation->info.location = {};
        return *module.managed_variables.emplace_back(holding.allocation);
    };
    const std::size_t first = memory_.allocations().size();
    LoadedModule loaded{.program = std::make_unique<machine::Program>(std::move(code.modules),
                                                                      memory_, allocate_managed),
                        .resources = std::move(code.resources)};
    for (std::size_t i = 0; i < managed_values.size(); ++i) {
        module.managed_variables[i]->storage.restore(managed_values[i]);
    }
    for (std::size_t i = first; i < memory_.allocations().size(); ++i) {
        machine::Allocation& variable = memory_.allocations()[i];
        variable.info.device = device;
        if (!is_host_visible(variable)) loaded.variables.push_back(&variable);
    }
    for (const auto& [symbol, pointer] : module.managed_pointers) {
        if (const machine::Allocation* variable = loaded.program->find_variable(symbol)) {
            give(pointer, reinterpret_cast<void*>(variable->info.address));
        }
    }
    module.loaded[device] = std::move(loaded);
}

LoadedModule& Loader::load(Module& module, std::uint32_t device) {
    if (!module.loaded.contains(device)) {
        require(!module.is_removed, cudaErrorInvalidResourceHandle);
        if (module.context != nullptr)
            require_same_device("module", module.context->device, device);
        install(module,
                module.library_code
                    ? *module.library_code
                    : read_fatbin(module.fatbin, settings_.profile, settings_.known_code),
                device);
    }
    return module.loaded.at(device);
}

void Loader::unload(Module& module, std::uint32_t device) {
    const auto loaded = module.loaded.extract(device);
    if (loaded.empty()) return;
    for (machine::Allocation* variable : loaded.mapped().variables)
        allocator_.release(*variable, this_call().location());
    if (!module.loaded.empty()) return;
    for (machine::Allocation* variable : std::exchange(module.managed_variables, {})) {
        allocator_.release(*variable, this_call().location());
    }
}

bool Loader::is_unloaded(const void* address) const {
    const Function* function = registry_.find_function(address);
    if (function == nullptr || settings_.loads_eagerly) return false;
    const auto module = function->module->loaded.find(current_device());
    return function->module->fatbin != nullptr &&
           (module == function->module->loaded.end() || !module->second.kernels.contains(function));
}

Function& Loader::function(const void* address) {
    Function* function = registry_.find_function(address);
    if (function == nullptr) {
        const bool is_no_function =
            this_call().api() == Api::Runtime && (address == nullptr || CUDA_VERSION < 13000);
        fail(is_no_function ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle,
             trace::FindingKind::Launch, phrase("launch.no-kernel", this_call().name()),
             phrase("launch.no-kernel.advice"));
    }
    kernel(*function);
    return *function;
}

LoadedKernel& Loader::kernel(Function& function, std::uint32_t device) {
    LoadedModule& module = load(*function.module, device);
    if (const auto known = module.kernels.find(&function); known != module.kernels.end())
        return known->second;
    machine::Kernel* code = module.program->find_kernel(function.symbol);
    require(code != nullptr, cudaErrorInvalidDeviceFunction);
    function.name = bare_name(trace::demangle(function.symbol));
    return module.kernels[&function] = {code, module.resources[function.symbol]};
}

machine::Allocation& Loader::variable(const void* symbol) {
    if (const Variable* variable = registry_.find_variable(symbol)) {
        machine::Allocation* allocation =
            load(*variable->module).program->find_variable(variable->symbol);
        require(allocation != nullptr, cudaErrorInvalidSymbol);
        return *allocation;
    }
    // A managed variable has no stand-in: the host knows its real address.
    machine::Allocation* managed = allocator_.find(symbol);
    const Holding* holding = managed == nullptr ? nullptr : allocator_.holding(*managed);
    if (holding != nullptr && managed->info.kind == trace::MemoryKind::Managed &&
        !holding->is_programs && managed->info.address == reinterpret_cast<std::uint64_t>(symbol)) {
        return *managed;
    }
    fail(cudaErrorInvalidSymbol, trace::FindingKind::Api,
         phrase("symbol.unknown", this_call().name()), phrase("symbol.unknown.advice"));
}

}  // namespace warpschool::runtime
