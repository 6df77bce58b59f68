#include "simulator/runtime/loader.hpp"

#include <cuda.h>
#include <fmt/core.h>

#include <algorithm>

#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"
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

OrderingInstructions ordering_of(const ptx::Function& kernel) {
    OrderingInstructions ordering;
    for (const ptx::Statement& statement : kernel.statements) {
        const auto has = [&](std::string_view modifier) {
            return std::count(statement.modifiers.begin(), statement.modifiers.end(), modifier) !=
                   0;
        };
        const std::string& opcode = statement.opcode;
        ordering.has_system_scope |= has("sys");
        ordering.has_global_atomics |= (opcode == "atom" || opcode == "red") && !has("shared");
        ordering.has_fences |= opcode == "membar" || opcode == "fence" || has("acquire") ||
                               has("release") || has("acq_rel");
    }
    return ordering;
}

}  // namespace

void Loader::install(Module& module, DeviceCode code) {
    const std::size_t first = memory_.allocations().size();
    const auto allocate_managed = [&](std::uint64_t bytes) -> machine::Allocation& {
        Holding& holding = allocator_.allocate(trace::MemoryKind::Managed, bytes);
        holding.is_programs = false;
        holding.context = nullptr;
        holding.allocation->info.location = {};
        return *holding.allocation;
    };
    module.program =
        std::make_unique<machine::Program>(std::move(code.modules), memory_, allocate_managed);
    module.resources = std::move(code.resources);
    for (std::size_t i = first; i < memory_.allocations().size(); ++i) {
        module.variables.push_back(&memory_.allocations()[i]);
    }
    for (const auto& [symbol, pointer] : module.managed_pointers) {
        if (const machine::Allocation* variable = module.program->find_variable(symbol)) {
            *pointer = reinterpret_cast<void*>(variable->info.address);
        }
    }
}

machine::Program& Loader::load(Module& module) {
    if (!module.program) {
        require(!module.is_removed, cudaErrorInvalidResourceHandle);
        install(module, read_fatbin(module.fatbin, card_));
    }
    return *module.program;
}

void Loader::unload(Module& module) {
    for (auto& [symbol, function] : module.functions) function.loaded.reset();
    for (machine::Allocation* variable : module.variables) {
        allocator_.release(*variable, this_call().location());
    }
    module.variables.clear();
    module.replayer.reset();
    module.program.reset();
}

Function& Loader::function(const void* address) {
    Function* function = Registry::instance().find_function(address);
    if (function == nullptr) {
        const bool is_no_function =
            this_call().api() == Api::Runtime && (address == nullptr || CUDA_VERSION < 13000);
        fail(is_no_function ? cudaErrorInvalidDeviceFunction : cudaErrorInvalidResourceHandle,
             trace::FindingKind::Launch,
             fmt::format("what {} was given is not a kernel", this_call().name()),
             "Pass a __global__ function, or a handle from a module that is still loaded.");
    }
    kernel(*function);
    return *function;
}

LoadedKernel& Loader::kernel(Function& function) {
    if (function.loaded) return *function.loaded;
    machine::Kernel* code = load(*function.module).find_kernel(function.symbol);
    require(code != nullptr, cudaErrorInvalidDeviceFunction);
    function.loaded = {code, bare_name(trace::demangle(function.symbol)),
                       function.module->resources[function.symbol],
                       ordering_of(*code->entry().function)};
    return *function.loaded;
}

machine::Allocation& Loader::variable(const void* symbol) {
    if (const Variable* variable = Registry::instance().find_variable(symbol)) {
        machine::Allocation* allocation = load(*variable->module).find_variable(variable->symbol);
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
         fmt::format("the symbol given to {} is not a device variable", this_call().name()),
         "Pass the __device__ or __constant__ variable itself: not its address with &, not its "
         "name as a string, and not a pointer from cudaMalloc.");
}

}  // namespace warpschool::runtime
