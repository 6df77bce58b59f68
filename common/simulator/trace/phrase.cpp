#include "simulator/trace/phrase.hpp"

namespace warpschool::trace {

void Phrase::add_id(std::string_view id, std::size_t values) {
    if (terms.empty()) terms.reserve(1 + values);
    terms.push_back({Term::Kind::Id, values, std::string(id)});
}

void Phrase::add_name(std::string_view name) {
    terms.push_back({Term::Kind::Name, 0, std::string(name)});
}

void Phrase::add_number(std::uint64_t number) { terms.push_back({Term::Kind::Number, number}); }

void Phrase::add_signed(std::int64_t number) {
    const auto bits = static_cast<std::uint64_t>(number);
    terms.push_back(number < 0 ? Term{Term::Kind::Negative, 0 - bits}
                               : Term{Term::Kind::Number, bits});
}

void Phrase::add_phrase(const Phrase& inner) {
    if (inner.empty()) return add_name("");
    terms.insert(terms.end(), inner.terms.begin(), inner.terms.end());
}

}  // namespace warpschool::trace
