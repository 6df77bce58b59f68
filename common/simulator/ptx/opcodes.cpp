#include "simulator/ptx/opcodes.hpp"

#include <algorithm>
#include <array>
#include <iterator>

namespace warpschool::ptx {
namespace {

#define WARPSCHOOL_QUOTED(name) #name,
constexpr std::string_view kEnumerators[]{"", WARPSCHOOL_PTX_OPCODES(WARPSCHOOL_QUOTED)};
#undef WARPSCHOOL_QUOTED
static_assert(std::ranges::is_sorted(kEnumerators), "opcode_named() searches by halves");

constexpr std::size_t kLongestOpcode = 15;
using Spelling = std::array<char, kLongestOpcode + 1>;

constexpr auto kSpellings = [] {
    std::array<Spelling, std::size(kEnumerators)> spellings{};
    for (std::size_t index = 1; index < spellings.size(); ++index) {
        std::ranges::copy(kEnumerators[index], spellings[index].begin());
        spellings[index][0] += 'a' - 'A';
    }
    return spellings;
}();

std::string_view spelling_at(std::size_t index) {
    return {kSpellings[index].data(), kEnumerators[index].size()};
}

}  // namespace

Opcode opcode_named(std::string_view name) {
    const auto text_of = [](const Spelling& spelling) {
        return spelling_at(static_cast<std::size_t>(&spelling - kSpellings.data()));
    };
    const auto found = std::ranges::lower_bound(kSpellings, name, {}, text_of);
    if (found == kSpellings.end() || text_of(*found) != name) return Opcode::Unknown;
    return static_cast<Opcode>(found - kSpellings.begin());
}

std::string_view name_of(Opcode opcode) { return spelling_at(static_cast<std::size_t>(opcode)); }

}  // namespace warpschool::ptx
