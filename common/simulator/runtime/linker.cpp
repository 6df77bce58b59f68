#include "simulator/runtime/linker.hpp"

#include <ar.h>
#include <elf.h>
#include <fmt/core.h>

#include "simulator/ptx/carried_ptx.hpp"
#include "simulator/ptx/gcc_dialect.hpp"
#include "simulator/runtime/call.hpp"
#include "simulator/runtime/failure.hpp"
#include "simulator/trace/source_names.hpp"

namespace warpschool::runtime {
namespace {

bool is_input_of_type(CUjitInputType type, std::string_view input) {
    switch (type) {
        case CU_JIT_INPUT_CUBIN: return ptx::is_cubin(input);
        case CU_JIT_INPUT_PTX:
        case CU_JIT_INPUT_FATBINARY: return true;
        case CU_JIT_INPUT_OBJECT: return input.starts_with(ELFMAG);
        case CU_JIT_INPUT_LIBRARY: return input.starts_with(ARMAG);
        case CU_JIT_INPUT_NVVM: throw Refusal{phrase("feature.driver-lto")};
        default: fail(cudaErrorInvalidValue);
    }
}

/// The names that no other module may define.
std::set<std::string> names_defined_in(const ptx::Module& module) {
    std::set<std::string> names;
    for (const ptx::Function& function : module.functions) {
        if (function.linkage == ptx::Linkage::Visible && function.has_body)
            names.insert(function.name);
    }
    for (const ptx::Variable& variable : module.variables) {
        if (variable.linkage == ptx::Linkage::Visible) names.insert(variable.name);
    }
    return names;
}

}  // namespace

void Linker::add(CUjitInputType type, const std::string& input, const std::string& name) {
    bool defines_again = false;
    try {
        if (!is_input_of_type(type, input))
            throw ptx::Error("it is not of the type that was given");
        std::vector<std::string> texts = ptx::ptx_in(input, capability_of(card_));
        // A host's object or library may well have no device code.
        if (texts.empty() && (type == CU_JIT_INPUT_CUBIN || type == CU_JIT_INPUT_FATBINARY))
            throw Refusal{phrase("feature.machine-code")};
        for (std::string& text : texts) {
            ptx::Module module = parse_for(text, card_);
            const std::set<std::string> names = names_defined_in(module);
            const bool clashes = std::ranges::any_of(
                names, [&](const std::string& each) { return defined_.contains(each); });
            // The program's own definition takes the place of an archive's member.
            if (clashes && type == CU_JIT_INPUT_LIBRARY) continue;
            defines_again |= clashes;
            defined_.insert(names.begin(), names.end());
            modules_.push_back(std::move(module));
            texts_.push_back(std::move(text));
            names_.push_back(name);
        }
    } catch (const ptx::Error& error) {
        options_.report(error.what());
        fail(type == CU_JIT_INPUT_PTX ? status_of_unreadable(input) : cudaErrorInvalidKernelImage,
             trace::FindingKind::Api, phrase("module.unreadable", this_call().name(), error.what()),
             phrase("link.unreadable.advice"));
    }
    if (defines_again) check(false);
}

std::set<std::string> Linker::offloaded_files() const {
    std::set<std::string> files;
    for (std::size_t index = 0; index < texts_.size(); ++index) {
        if (!ptx::is_from_gcc(texts_[index])) continue;
        for (const auto& [number, file] : modules_[index].files) files.insert(file);
    }
    return files;
}

void Linker::check(bool is_complete) const {
    std::vector<ptx::LinkProblem> problems = link_problems_of(modules_);
    if (!is_complete) std::erase_if(problems, std::mem_fn(&ptx::LinkProblem::is_undefined));
    std::string log;
    for (const ptx::LinkProblem& problem : problems) {
        log +=
            fmt::format("error   : {} '{}' in '{}'\n",
                        problem.is_undefined ? "Undefined reference to" : "Multiple definition of",
                        problem.symbol, names_[problem.module]);
    }
    options_.report(log);
    if (problems.empty()) return;
    const ptx::LinkProblem& first = problems.front();
    const std::string symbol = trace::demangle(first.symbol);
    fail(cudaErrorInvalidSource, trace::FindingKind::Api,
         first.is_undefined ? phrase("link.undefined", symbol) : phrase("link.twice", symbol),
         first.is_undefined ? phrase("link.undefined.advice") : phrase("link.twice.advice"));
}

void Linker::complete() {
    check(true);
    image_ = ptx::carrying(ptx::empty_cubin(capability_of(card_)), texts_);
}

}  // namespace warpschool::runtime
