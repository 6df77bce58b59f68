#include "simulator/ptx/gcc_dialect.hpp"

#include <algorithm>

namespace warpschool::ptx {
namespace {

/// In nvcc's code, an `add.u64` of a constant begins a local array. GCC's is any sum.
void respell_sum(Statement& statement) {
    if (statement.kind == Opcode::Add && statement.modifiers == std::vector<std::string>{"u64"})
        statement.modifiers = {"s64"};
}

/// OpenMP's runtime has its master and its other threads meet from different lines.
void respell_barrier(Statement& statement) {
    if (statement.kind != Opcode::Bar || statement.modifiers != std::vector<std::string>{"sync"})
        return;
    statement.kind = Opcode::Barrier;
    statement.opcode = "barrier";
}

void make_volatile(Statement& statement) {
    const auto is_other = [](const std::string& word) {
        return word == "param" || word == "local" || word == "const" || word == "volatile";
    };
    if (std::ranges::none_of(statement.modifiers, is_other))
        statement.modifiers.insert(statement.modifiers.begin(), "volatile");
}

/// GCC's atomic load is a plain one and then a fence. Its atomic store is a fence and a plain one.
void respell_atomic_access(std::vector<Statement>& statements, std::size_t fence) {
    if (fence > 0 && statements[fence - 1].kind == Opcode::Ld) make_volatile(statements[fence - 1]);
    std::size_t next = fence + 1;
    while (next < statements.size() && statements[next].kind == Opcode::Mov) ++next;
    if (next < statements.size() && statements[next].kind == Opcode::St)
        make_volatile(statements[next]);
}

/// GCC does not say where it inlined a system header's function. That is near the last other line.
void place_inlined_code(Function& function, const Module& module) {
    std::optional<std::uint32_t> own;
    for (std::uint32_t index = 0; index < function.positions.size(); ++index) {
        Position& position = function.positions[index];
        const auto file = module.files.find(position.file);
        if (file != module.files.end() && file->second.starts_with("/usr/include/")) {
            position.inlined_at = own;
        } else {
            own = index;
        }
    }
}

/// The statements that a function begins with have no line.
void place_prologue(Function& function) {
    for (Statement& statement : function.statements) {
        if (statement.position || function.positions.empty()) return;
        statement.position = 0;
    }
}

}  // namespace

bool is_from_gcc(std::string_view text) { return text.starts_with("// BEGIN PREAMBLE"); }

void respell_gcc_idioms(Module& module) {
    for (Function& function : module.functions) {
        place_prologue(function);
        place_inlined_code(function, module);
        for (std::size_t index = 0; index < function.statements.size(); ++index) {
            Statement& statement = function.statements[index];
            respell_sum(statement);
            respell_barrier(statement);
            // A guarded fence belongs to an `atom`.
            if (statement.kind == Opcode::Membar && !statement.guard)
                respell_atomic_access(function.statements, index);
        }
    }
}

}  // namespace warpschool::ptx
