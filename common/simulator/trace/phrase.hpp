/// @file
/// What a finding says, as data. The sentences are in `report/wording`.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace warpschool::trace {

/// One part of a Phrase.
struct Term {
    enum class Kind : std::uint8_t {
        Id,        ///< `text` names a sentence, and `number` values follow.
        Name,      ///< `text` is a name from the program, or a key that chooses among wordings.
        Number,    ///< `number` itself.
        Negative,  ///< `number`, with a minus sign.
    };

    Kind kind = Kind::Name;
    std::uint64_t number = 0;
    std::string text{};

    bool operator==(const Term&) const = default;
};

/// The id of a sentence or a name, and its values: numbers, names and other phrases.
struct Phrase {
    /// Each id comes before its values. The list is flat, so that no reader has to recurse.
    std::vector<Term> terms{};

    bool empty() const { return terms.empty(); }
    bool operator==(const Phrase&) const = default;

    /// @name Adding a value, for phrase().
    /// @{
    void add_id(std::string_view id, std::size_t values);
    void add_name(std::string_view name);
    void add_number(std::uint64_t number);
    void add_signed(std::int64_t number);
    void add_phrase(const Phrase& inner);
    /// @}
};

/// Makes a phrase. A `bool` becomes the key "yes" or "no".
/// @param id Must be a literal at the call, where a test compares it with the catalogue.
template <class... Values>
Phrase phrase(std::string_view id, const Values&... values) {
    Phrase made;
    made.add_id(id, sizeof...(values));
    [[maybe_unused]] const auto add = [&made]<class Value>(const Value& value) {
        if constexpr (std::is_same_v<Value, Phrase>) {
            made.add_phrase(value);
        } else if constexpr (std::is_same_v<Value, bool>) {
            made.add_name(value ? "yes" : "no");
        } else if constexpr (std::is_integral_v<Value> && std::is_signed_v<Value>) {
            made.add_signed(value);
        } else if constexpr (std::is_integral_v<Value>) {
            made.add_number(value);
        } else {
            made.add_name(value);
        }
    };
    (add(values), ...);
    return made;
}

}  // namespace warpschool::trace
