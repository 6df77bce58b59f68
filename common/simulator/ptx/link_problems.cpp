#include "simulator/ptx/link_problems.hpp"

#include <map>
#include <set>

namespace warpschool::ptx {
namespace {

class LinkCheck {
public:
    LinkCheck(std::span<const Module> modules,
              const std::function<bool(std::string_view)>& is_provided)
        : modules_(modules), is_provided_(is_provided) {}

    std::vector<LinkProblem> problems() {
        for (std::size_t index = 0; index < modules_.size(); ++index) define_all(index);
        for (std::size_t index = 0; index < modules_.size(); ++index) use_roots(index);
        while (!unread_.empty()) {
            const Definition next = unread_.back();
            unread_.pop_back();
            for (const Statement& statement : next.function->statements)
                use_all(next.module, statement.operands);
        }
        return std::move(problems_);
    }

private:
    struct Definition {
        std::size_t module = 0;
        Linkage linkage = Linkage::Internal;
        const Function* function = nullptr;  ///< Null for a variable.
    };
    using LocalName = std::pair<std::size_t, std::string_view>;

    void define_all(std::size_t module) {
        for (const Function& function : modules_[module].functions) {
            if (function.has_body) {
                define(function.name, {module, function.linkage, &function});
            } else if (!is_provided_(function.name)) {
                declared_.emplace(module, function.name);
            }
        }
        for (const Variable& variable : modules_[module].variables) {
            if (variable.linkage != Linkage::Extern) {
                define(variable.name, {module, variable.linkage});
            } else if (variable.space != Space::Shared) {
                declared_.emplace(module, variable.name);
            }
        }
    }

    void define(const std::string& name, const Definition& definition) {
        if (definition.linkage == Linkage::Internal) {
            internal_.emplace(LocalName(definition.module, name), definition);
            return;
        }
        const auto [entry, is_new] = shared_.emplace(name, definition);
        if (is_new || definition.linkage == Linkage::Weak) return;
        if (entry->second.linkage != Linkage::Weak)
            problems_.push_back({false, name, definition.module});
        entry->second = definition;
    }

    void use_roots(std::size_t module) {
        for (const Function& function : modules_[module].functions) {
            if (function.is_kernel && function.has_body) use(module, function.name);
        }
        for (const Variable& variable : modules_[module].variables) {
            for (const Relocation& relocation : variable.relocations)
                use(module, relocation.symbol);
        }
    }

    void use_all(std::size_t module, const std::vector<Operand>& operands) {
        for (const Operand& operand : operands) {
            if (operand.kind == Operand::Kind::Symbol) use(module, operand.name);
            use_all(module, operand.parts);
        }
    }

    void use(std::size_t module, const std::string& name) {
        const auto own = internal_.find({module, name});
        const auto other = shared_.find(name);
        if (own == internal_.end() && other == shared_.end()) {
            if (declared_.erase({module, name}) != 0) problems_.push_back({true, name, module});
            return;
        }
        const Definition& found = own != internal_.end() ? own->second : other->second;
        if (found.function != nullptr && reached_.insert(found.function).second)
            unread_.push_back(found);
    }

    std::span<const Module> modules_;
    const std::function<bool(std::string_view)>& is_provided_;
    std::map<LocalName, Definition> internal_;
    std::map<std::string_view, Definition> shared_;
    std::set<LocalName> declared_;
    std::set<const Function*> reached_;
    std::vector<Definition> unread_;
    std::vector<LinkProblem> problems_;
};

}  // namespace

std::vector<LinkProblem> link_problems(std::span<const Module> modules,
                                       const std::function<bool(std::string_view)>& is_provided) {
    return LinkCheck(modules, is_provided).problems();
}

}  // namespace warpschool::ptx
