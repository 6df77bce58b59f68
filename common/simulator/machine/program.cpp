#include "simulator/machine/program.hpp"

#include <algorithm>

#include "simulator/machine/code.hpp"
#include "simulator/trace/source_names.hpp"

namespace warpschool::machine {
namespace {

Allocation& allocate_variable(const ptx::Variable& variable, Memory& memory,
                              const AllocateManaged& allocate_managed) {
    const auto kind = variable.space == ptx::Space::Const ? trace::MemoryKind::Constant
                                                          : trace::MemoryKind::Global;
    Allocation& allocation = variable.managed && allocate_managed
                                 ? allocate_managed(variable.bytes)
                                 : memory.allocate(kind, variable.bytes, {});
    allocation.info.name = trace::demangle(variable.name);
    return allocation;
}

ptx::Linkage linkage_of(const ptx::Function* function, const ptx::Variable* variable) {
    return function != nullptr ? function->linkage : variable->linkage;
}

bool overrides(ptx::Linkage later, ptx::Linkage earlier) {
    return later == ptx::Linkage::Visible && earlier == ptx::Linkage::Weak;
}

}  // namespace

Kernel::Kernel(const Program& program, FunctionRef entry) : program_(program), entry_(entry) {
    for (const std::uint32_t index : entry.function->parameters) {
        const ptx::Variable& variable = entry.function->variables[index];
        parameters_.push_back(
            {static_cast<std::uint32_t>(round_up(parameter_bytes(), variable.alignment)),
             static_cast<std::uint32_t>(variable.bytes)});
    }
}

Kernel::~Kernel() = default;

std::uint32_t Kernel::parameter_bytes() const {
    return parameters_.empty() ? 0 : parameters_.back().offset + parameters_.back().bytes;
}

std::uint32_t Kernel::static_shared_bytes() { return code().static_shared_bytes; }

Program::Program(std::vector<ptx::Module> modules, Memory& memory,
                 const AllocateManaged& allocate_managed)
    : modules_(std::move(modules)) {
    link(memory, allocate_managed);
}

Program::Program(std::vector<ptx::Module> modules, Memory& memory, const Program& original)
    : modules_(std::move(modules)),
      original_(&original),
      counterparts_(find_counterparts(modules_, original.modules_)) {
    link(memory, {});
}

void Program::link(Memory& memory, const AllocateManaged& allocate_managed) {
    for (const ptx::Module& module : modules_) define_symbols(module, memory, allocate_managed);
    for (const ptx::Module& module : modules_) {
        initialise_variables(module);
        for (const ptx::Function& function : module.functions) {
            for (const ptx::Statement& statement : function.statements) {
                if (statement.kind == Opcode::Call) continue;
                for (const ptx::Operand& operand : statement.operands) {
                    if (operand.kind == ptx::Operand::Kind::Symbol)
                        note_indirect_target(module, operand.name);
                }
            }
        }
    }
}

Kernel* Program::counterpart_of(const Kernel& original) {
    for (const auto& [own, other] : counterparts_.functions) {
        if (other == original.entry().function) return find_kernel(own->name);
    }
    return nullptr;
}

Kernel* Program::find_kernel(std::string_view name) {
    const Symbol* symbol = resolve(nullptr, name);
    if (symbol == nullptr || symbol->function == nullptr || !symbol->function->is_kernel)
        return nullptr;
    return &kernels_
                .try_emplace(symbol->function, *this, FunctionRef{symbol->module, symbol->function})
                .first->second;
}

Allocation* Program::find_variable(std::string_view name) const {
    const Symbol* symbol = resolve(nullptr, name);
    return symbol != nullptr ? symbol->allocation : nullptr;
}

Allocation* Program::variable(const ptx::Module& from, const std::string& name) const {
    const Symbol* symbol = resolve(&from, name);
    return symbol != nullptr ? symbol->allocation : nullptr;
}

const ptx::Variable* Program::declaration(const ptx::Module& from, const std::string& name) const {
    const Symbol* symbol = resolve(&from, name);
    return symbol != nullptr ? symbol->variable : nullptr;
}

std::optional<FunctionRef> Program::function(const ptx::Module& from,
                                             const std::string& name) const {
    const Symbol* symbol = resolve(&from, name);
    if (symbol == nullptr || symbol->function == nullptr) return std::nullopt;
    return FunctionRef{symbol->module, symbol->function};
}

std::uint64_t Program::address_of(const ptx::Function& function) const {
    const auto pair = counterparts_.functions.find(&function);
    return reinterpret_cast<std::uint64_t>(pair == counterparts_.functions.end() ? &function
                                                                                 : pair->second);
}

Allocation* Program::borrowed(const ptx::Variable& variable) const {
    const auto pair = counterparts_.variables.find(&variable);
    if (pair == counterparts_.variables.end()) return nullptr;
    for (auto [at, last] = original_->symbols_.equal_range(pair->second->name); at != last; ++at) {
        if (at->second.variable == pair->second) return at->second.allocation;
    }
    return nullptr;
}

void Program::define_symbols(const ptx::Module& module, Memory& memory,
                             const AllocateManaged& allocate_managed) {
    for (const ptx::Function& function : module.functions) {
        if (function.has_body) symbols_.emplace(function.name, Symbol{&module, &function});
    }
    for (const ptx::Variable& variable : module.variables) {
        const bool is_shared = variable.space == ptx::Space::Shared;
        if (variable.linkage == ptx::Linkage::Extern && !(is_shared && variable.bytes == 0))
            continue;
        const Symbol* earlier = resolve(&module, variable.name);
        if (variable.linkage != ptx::Linkage::Internal && earlier != nullptr &&
            !overrides(variable.linkage, linkage_of(earlier->function, earlier->variable))) {
            continue;
        }
        Allocation* allocation = borrowed(variable);
        if (allocation == nullptr && !is_shared)
            allocation = &allocate_variable(variable, memory, allocate_managed);
        symbols_.emplace(variable.name, Symbol{&module, nullptr, &variable, allocation});
    }
}

void Program::initialise_variables(const ptx::Module& module) {
    for (const ptx::Variable& variable : module.variables) {
        const Symbol* symbol = resolve(&module, variable.name);
        if (symbol == nullptr || symbol->variable != &variable || symbol->allocation == nullptr)
            continue;
        for (const ptx::Relocation& relocation : variable.relocations)
            note_indirect_target(module, relocation.symbol);
        if (borrowed(variable) != nullptr) continue;
        Storage& storage = symbol->allocation->storage;
        storage.fill(0, 0, variable.bytes);
        if (!variable.initial.empty()) {
            storage.write(0, variable.initial.data(),
                          std::min(variable.initial.size(), variable.bytes));
        }
        for (const ptx::Relocation& relocation : variable.relocations) {
            const Symbol* target = resolve(&module, relocation.symbol);
            const unsigned bytes = relocation.byte ? 1 : 8;
            if (target == nullptr || relocation.offset + bytes > variable.bytes) continue;
            std::uint64_t address = relocation.addend;
            if (target->function != nullptr) address += address_of(*target->function);
            if (target->allocation != nullptr) address += target->allocation->info.address;
            address >>= 8 * relocation.byte.value_or(0);
            storage.write(relocation.offset, &address, bytes);
        }
    }
}

void Program::note_indirect_target(const ptx::Module& from, const std::string& name) {
    const std::optional<FunctionRef> target = function(from, name);
    if (!target) return;
    if (target->function->is_kernel) {
        launchable_.emplace(address_of(*target->function), *target);
        return;
    }
    const auto is_target = [&](const FunctionRef& known) {
        return known.function == target->function;
    };
    if (std::none_of(indirect_targets_.begin(), indirect_targets_.end(), is_target)) {
        indirect_targets_.push_back(*target);
    }
}

// A module's own internal name hides the others; of several weak ones, the first serves all.
const Program::Symbol* Program::resolve(const ptx::Module* from, std::string_view name) const {
    const Symbol* found = nullptr;
    const auto [first, last] = symbols_.equal_range(name);
    for (auto at = first; at != last; ++at) {
        const Symbol& symbol = at->second;
        const ptx::Linkage linkage = linkage_of(symbol.function, symbol.variable);
        const bool is_internal = linkage == ptx::Linkage::Internal;
        if (is_internal && symbol.module == from) return &symbol;
        if (found == nullptr ? !is_internal || from == nullptr
                             : overrides(linkage, linkage_of(found->function, found->variable))) {
            found = &symbol;
        }
    }
    return found;
}

}  // namespace warpschool::machine
