#include "classroom/sheets/name_parts.hpp"

#include <algorithm>
#include <optional>
#include <set>

#include "classroom/sheets/handin_index.hpp"
#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// A number of this many digits is an id wherever it stands. A shorter one may be the lab's.
constexpr std::size_t kSureDigits = 5;
constexpr std::size_t kMostWords = 16;

using Words = std::vector<std::string>;

/// A long number is a word of its own, as in "2026101张三".
Words words_of(const std::string& name) {
    Words words;
    for (const std::string& word : folded_words(name)) {
        const bool leads = support::is_digits(word.substr(0, kSureDigits));
        const std::size_t joint =
            leads ? word.find_first_not_of("0123456789") : word.find_last_not_of("0123456789") + 1;
        if (joint < word.size() && (leads || word.size() - joint >= kSureDigits)) {
            words.insert(words.end(), {word.substr(0, joint), word.substr(joint)});
        } else {
            words.push_back(word);
        }
    }
    words.resize(std::min(words.size(), kMostWords));
    return words;
}

std::string run_of(const Words& words, std::size_t begin, std::size_t end) {
    return support::join({words.begin() + static_cast<std::ptrdiff_t>(begin),
                          words.begin() + static_cast<std::ptrdiff_t>(end)},
                         " ");
}

class OwnerFinder {
public:
    explicit OwnerFinder(const std::vector<Keys>& students) {
        for (std::size_t place = 0; place < students.size(); ++place) {
            for (const std::string& id : students[place].ids) {
                const std::string key = id_key(id);
                by_id_[support::join(words_of(key.substr(0, key.find('@'))), " ")].insert(place);
            }
            for (const std::string& word : folded_words(students[place].name)) {
                if (word.size() > 1 && !support::is_digits(word)) by_name_word_[word].insert(place);
            }
        }
        by_id_.erase("");
    }

    std::optional<std::size_t> owner_of(const std::string& name) const {
        const Words words = words_of(name);
        std::set<std::size_t> owners;
        // The longest first, so that the login "ann-lee" hides the login "lee".
        std::vector<bool> used(words.size());
        for (std::size_t length = words.size(); length > 0; --length) {
            for (std::size_t begin = 0; begin + length <= words.size(); ++begin) {
                const std::size_t end = begin + length;
                const auto found = by_id_.find(id_key(run_of(words, begin, end)));
                if (found == by_id_.end() || (used[begin] && used[end - 1]) ||
                    !may_be_an_id(words, begin, end)) {
                    continue;
                }
                std::fill_n(used.begin() + static_cast<std::ptrdiff_t>(begin), length, true);
                owners.insert(found->second.begin(), found->second.end());
            }
        }
        if (owners.size() != 1) return std::nullopt;
        // A mistyped id may be somebody else's, which a name beside it gives away.
        for (std::size_t at = 0; at < words.size(); ++at) {
            const auto named = by_name_word_.find(words[at]);
            if (!used[at] && named != by_name_word_.end() &&
                !named->second.contains(*owners.begin()))
                return std::nullopt;
        }
        return *owners.begin();
    }

private:
    static bool may_be_an_id(const Words& words, std::size_t begin, std::size_t end) {
        if (begin == 0) return true;
        if (end - begin > 1 || !support::is_digits(words[begin])) return end == words.size();
        return words[begin].size() >= (end == words.size() ? 3 : kSureDigits);
    }

    std::map<std::string, std::set<std::size_t>> by_id_;
    std::map<std::string, std::set<std::size_t>> by_name_word_;
};

}  // namespace

std::map<std::size_t, std::size_t> owners_of(const std::vector<std::string>& names,
                                             const std::vector<Keys>& students) {
    std::map<std::size_t, std::size_t> owners;
    if (names.empty()) return owners;
    const OwnerFinder finder(students);
    for (std::size_t place = 0; place < names.size(); ++place) {
        if (const auto owner = finder.owner_of(names[place])) owners[place] = *owner;
    }
    return owners;
}

}  // namespace warpschool::classroom
