#include "simulator/machine/counterparts.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cstdio>
#include <string>

namespace warpschool::machine {
namespace {

constexpr const char* kDecimalDigits = "0123456789";

/// The end of an id such as "cc4188f5_4_t_cu_04e9fa47", which may be followed by "_" and the
/// compiler's process number; `start` if there is none.
std::size_t end_of_file_id(const std::string& name, std::size_t start) {
    constexpr std::size_t kLastHashLetters = 9;
    unsigned file_letters = 0;
    int head = 0;
    // NOLINTNEXTLINE(cert-err34-c): a wrong length is caught below.
    std::sscanf(name.c_str() + start, "%*8x_%4u_%n", &file_letters, &head);
    std::size_t end = start + head + file_letters + kLastHashLetters;
    if (head == 0 || end > name.size()) return start;
    if (name[end] == '_' && name.find_first_of(kDecimalDigits, end) == end + 1) ++end;
    return std::min(name.find_first_not_of(kDecimalDigits, end), name.size());
}

/// nvcc puts an id of the file into private names, and it can differ from build to build. So can
/// the lengths that are written beside it.
std::string without_file_ids(std::string name) {
    for (const std::string_view mark : {"__nv_static_", "_INTERNAL_", "_GLOBAL__N__"}) {
        for (std::size_t at = 0; (at = name.find(mark, at)) != std::string::npos; ++at) {
            std::size_t id = at + mark.size();
            if (mark == "__nv_static_") id = std::min(name.find("__", id), name.size() - 2) + 2;
            const std::size_t end = end_of_file_id(name, id);
            if (end == id) continue;
            if (at > 0) at = name.find_last_not_of(kDecimalDigits, at - 1) + 1;
            name.replace(at, end - at, "#");
        }
    }
    return name;
}

/// What a definition is known by; empty for a mere declaration.
std::string pairing_key(const ptx::Function& function) {
    return function.has_body ? without_file_ids(function.name) : "";
}

// The compiler numbers its own constants, so one name can be two different strings.
std::string pairing_key(const ptx::Variable& variable) {
    if (variable.linkage == ptx::Linkage::Extern || variable.space == ptx::Space::Shared) return {};
    std::string key = fmt::format("{} {} ", without_file_ids(variable.name), variable.bytes);
    key.append(variable.initial.begin(), variable.initial.end());
    for (const ptx::Relocation& relocation : variable.relocations) {
        if (!relocation.symbol.starts_with('$')) key += without_file_ids(relocation.symbol);
    }
    return key;
}

template <class Definition>
std::map<const Definition*, const Definition*> pair_definitions(
    const std::vector<ptx::Module>& second, const std::vector<ptx::Module>& first,
    std::vector<Definition> ptx::Module::*definitions) {
    const auto by_key = [&](const std::vector<ptx::Module>& modules) {
        std::map<std::string, std::vector<const Definition*>> found;
        for (const ptx::Module& module : modules) {
            for (const Definition& definition : module.*definitions)
                found[pairing_key(definition)].push_back(&definition);
        }
        found.erase("");
        return found;
    };
    std::map<const Definition*, const Definition*> pairs;
    auto originals = by_key(first);
    for (const auto& [key, copies] : by_key(second)) {
        const std::vector<const Definition*>& alike = originals[key];
        for (std::size_t index = 0; index < copies.size() && !alike.empty(); ++index) {
            // Of several weak definitions the first serves all. Private ones go file by file.
            const bool is_shared_name = copies[index]->linkage != ptx::Linkage::Internal &&
                                        alike.front()->name == alike.back()->name;
            if (is_shared_name || alike.size() == copies.size())
                pairs[copies[index]] = alike[is_shared_name ? 0 : index];
        }
    }
    return pairs;
}

}  // namespace

Counterparts find_counterparts(const std::vector<ptx::Module>& second,
                               const std::vector<ptx::Module>& first) {
    return {pair_definitions(second, first, &ptx::Module::functions),
            pair_definitions(second, first, &ptx::Module::variables)};
}

}  // namespace warpschool::machine
