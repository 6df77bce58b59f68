/// @file
/// Finds a hand-in by an id or a name, as a sheet spells it.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "classroom/handins/download.hpp"

namespace warpschool::classroom {

/// Its answers are indexes into the hand-ins, which must outlive it.
class HandinIndex {
public:
    explicit HandinIndex(const std::vector<Handin>& handins);

    /// The hand-in whose id a cell holds: bare, before the @ of an address, or after "Participant".
    std::optional<std::size_t> with_id(const std::string& cell) const;

    /// The only hand-in with a name, which is given as comparable() writes it.
    std::optional<std::size_t> with_name(const std::string& name) const;

private:
    const std::vector<Handin>& handins_;
    std::map<std::string, std::set<std::size_t>> by_id_;
    std::map<std::string, std::set<std::size_t>> by_name_;
};

/// Undoes what spreadsheets do to an id: 00123, '123, ="123", 123.0 and 1,234.
std::string id_key(std::string_view cell);

/// "123" for Moodle's "Participant 123", in any language; empty for any other cell.
std::string participant_in(const std::string& cell);

}  // namespace warpschool::classroom
