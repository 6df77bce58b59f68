/// @file
/// The instruction tables, as the decoder is given them.
#pragma once

#include <array>
#include <limits>
#include <span>
#include <string_view>
#include <type_traits>
#include <utility>
#include <vector>

#include "simulator/machine/instruction.hpp"

namespace warpschool::machine {

class Decoding;

/// A row of an instruction table.
struct Form {
    Opcode opcode;
    std::string_view supported;  ///< Its types and modifiers, in a few words, for the manual.
    void (*decode)(Decoding&);
};

/// A table of rows, under its heading in the manual.
struct FormTable {
    std::string_view title;
    std::span<const Form> forms;
};

/// Tables that have at most one row for each opcode.
class InstructionSet {
public:
    explicit InstructionSet(std::vector<FormTable> tables) : tables_(std::move(tables)) {
        for (const FormTable& table : tables_) {
            for (const Form& form : table.forms) rows_[static_cast<Number>(form.opcode)] = &form;
        }
    }

    std::span<const FormTable> tables() const { return tables_; }

    /// The row of an opcode, or null.
    const Form* find(Opcode opcode) const { return rows_[static_cast<Number>(opcode)]; }

private:
    using Number = std::underlying_type_t<Opcode>;

    std::vector<FormTable> tables_;
    std::array<const Form*, std::numeric_limits<Number>::max() + 1> rows_{};
};

}  // namespace warpschool::machine
