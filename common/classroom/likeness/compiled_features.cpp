#include <algorithm>
#include <filesystem>
#include <span>

#include "classroom/likeness/features.hpp"
#include "simulator/ptx/fatbin.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// A value, by the instruction that made it, and by that with its operands' instructions.
struct ValueShape {
    std::uint32_t alone = 0;
    std::uint32_t with_operands = 0;
};

/// Names an instruction by where its operands come from. So registers' numbers, the order of
/// statements and the order of a sum's terms all drop out.
class FlowReader {
public:
    FlowReader(const ptx::Module& module, const ptx::Function& function,
               const std::filesystem::path& answer)
        : module_(module),
          function_(function),
          answer_(answer),
          values_(function.registers.size()) {}

    void read(std::vector<Feature>& pieces) {
        for (const ptx::Statement& statement : function_.statements) {
            const bool has_result = !statement.operands.empty() &&
                                    statement.operands[0].kind != ptx::Operand::Kind::Address;
            std::vector<ValueShape> operands;
            for (std::size_t at = has_result ? 1 : 0; at < statement.operands.size(); ++at)
                add_operand(statement.operands[at], operands);
            if (statement.guard) add_operand(*statement.guard, operands);

            const bool only_moves =
                (statement.kind == ptx::Opcode::Mov || statement.kind == ptx::Opcode::Cvta) &&
                operands.size() == 1;
            const std::uint32_t own =
                short_hash(statement.opcode + "." + support::join(statement.modifiers, "."));
            if (has_result) {
                assign(statement.operands[0],
                       only_moves ? operands[0]
                                  : ValueShape{own, combined(own, operands, &ValueShape::alone)});
            }
            if (const auto line = own_line(statement); line && !only_moves)
                pieces.push_back({combined(own, operands, &ValueShape::with_operands), *line});
        }
    }

private:
    static std::uint32_t combined(std::uint32_t own, const std::vector<ValueShape>& operands,
                                  std::uint32_t ValueShape::*depth) {
        std::uint32_t sum = 0;
        for (const ValueShape& operand : operands) sum += operand.*depth;
        return short_hash(std::to_string(own) + " " + std::to_string(sum));
    }

    void add_operand(const ptx::Operand& operand, std::vector<ValueShape>& operands) const {
        using enum ptx::Operand::Kind;
        if (operand.kind == Register) return operands.push_back(values_.at(operand.index));
        for (const ptx::Operand& part : operand.parts) add_operand(part, operands);
        if (!operand.parts.empty()) return;
        const bool is_number =
            operand.kind == Integer || operand.kind == Float32 || operand.kind == Float64;
        const std::uint32_t leaf = short_hash(operand.kind == Special ? operand.name
                                              : is_number ? std::to_string(operand.value)
                                                          : "name");
        operands.push_back({leaf, leaf});
    }

    void assign(const ptx::Operand& result, ValueShape value) {
        if (result.kind == ptx::Operand::Kind::Register) values_.at(result.index) = value;
        for (const ptx::Operand& part : result.parts) assign(part, value);
    }

    /// An intrinsic that the answer calls is its own, and the inside of a library is not.
    std::optional<std::uint32_t> own_line(const ptx::Statement& statement) const {
        std::optional<std::uint32_t> index = statement.position;
        for (int depth = 0; index && depth < 2; ++depth) {
            const ptx::Position& position = function_.positions.at(*index);
            if (const auto file = module_.files.find(position.file); file != module_.files.end()) {
                // PTX escapes some bytes of a path, so only its last two parts are compared.
                const std::filesystem::path path = file->second;
                if (path.parent_path().filename() == answer_.parent_path().filename())
                    return path.filename() == answer_.filename() ? position.line : 0;
            }
            index = position.inlined_at;
        }
        return std::nullopt;
    }

    const ptx::Module& module_;
    const ptx::Function& function_;
    const std::filesystem::path& answer_;
    std::vector<ValueShape> values_;  ///< By register.
};

std::optional<ptx::Module> first_module_in(const std::string& binary) {
    constexpr std::string_view kFatbinStart("\x50\xED\x55\xBA\x01\x00", 6);
    const std::size_t start = binary.find(kFatbinStart);
    if (start == std::string::npos) return std::nullopt;
    try {
        for (const ptx::FatbinEntry& entry :
             ptx::fatbin_entries(std::as_bytes(std::span(binary)).subspan(start))) {
            if (entry.kind == ptx::FatbinEntry::Kind::Ptx &&
                entry.compression == ptx::FatbinEntry::Compression::None) {
                return ptx::parse(ptx::contents_of(entry));
            }
        }
    } catch (const ptx::Error&) {
        return std::nullopt;
    }
    return std::nullopt;
}

}  // namespace

Features compiled_features(const std::string& binary, const std::string& answer) {
    constexpr std::size_t kMostKept = 4000;
    const std::optional<ptx::Module> module = first_module_in(binary);
    if (!module) return {};
    const std::filesystem::path file = answer;
    std::vector<Feature> pieces;
    for (const ptx::Function& function : module->functions)
        FlowReader(*module, function, file).read(pieces);
    Features features = as_features(std::move(pieces));
    features.resize(std::min(features.size(), kMostKept));
    return features;
}

}  // namespace warpschool::classroom
