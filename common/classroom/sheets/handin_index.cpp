#include "classroom/sheets/handin_index.hpp"

#include <algorithm>

#include "classroom/sheets/table.hpp"
#include "classroom/text/words.hpp"
#include "support/stand_ins.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// The number that follows a word; empty for what is not a word and a number.
std::string participant_number(const std::string& cell) {
    const std::size_t start = cell.find_last_not_of("0123456789") + 1;
    const bool worded = start > 0 && cell.find_first_of("0123456789") == start &&
                        (cell[start - 1] == ' ' || (cell[start - 1] & 0x80) != 0 || start > 6);
    return worded ? cell.substr(start) : "";
}

}  // namespace

std::string id_key(std::string_view cell) {
    std::string key(support::trim(support::without_stand_ins(cell)));
    if (key.starts_with("=\"") && key.ends_with('"')) key = key.substr(2, key.size() - 3);
    if (key.starts_with('\'')) key.erase(0, 1);
    std::string packed = key;
    std::erase_if(packed, [](char letter) { return letter == ' ' || letter == '\''; });
    if (const auto number = number_in_cell(packed);
        number && !support::is_digits(key) && *number < 1e15) {
        const auto whole = static_cast<std::int64_t>(*number);
        if (static_cast<double>(whole) == *number) key = std::to_string(whole);
    }
    if (support::is_digits(key)) key.erase(0, std::min(key.find_first_not_of('0'), key.size() - 1));
    return support::lower_case(key);
}

HandinIndex::HandinIndex(const std::vector<Handin>& handins) : handins_(handins) {
    for (std::size_t i = 0; i < handins.size(); ++i) {
        by_id_[id_key(handins[i].id)].insert(i);
        by_name_[comparable(handins[i].name)].insert(i);
    }
    by_name_.erase("");
}

std::optional<std::size_t> HandinIndex::with_id(const std::string& cell) const {
    const std::string key = id_key(cell);
    for (const std::string& form : {key, key.substr(0, key.find('@')), participant_number(key)}) {
        const auto found = by_id_.find(form);
        if (form.empty() || found == by_id_.end()) continue;
        for (const std::size_t index : found->second) {
            if (found->second.size() > 1 && handins_[index].id != cell) continue;
            const bool by_number = form != key && key.find('@') == std::string::npos;
            if (!by_number || handins_[index].platform != Platform::Canvas) return index;
        }
    }
    return std::nullopt;
}

std::optional<std::size_t> HandinIndex::with_name(const std::string& name) const {
    const auto found = by_name_.find(name);
    if (found == by_name_.end() || found->second.size() != 1) return std::nullopt;
    return *found->second.begin();
}

std::string participant_in(const std::string& cell) { return participant_number(id_key(cell)); }

}  // namespace warpschool::classroom
