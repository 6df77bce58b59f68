#include "classroom/term/student_index.hpp"

#include <algorithm>

#include "classroom/sheets/handin_index.hpp"
#include "classroom/text/words.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

/// With its words in one order, so that "Doe, Jane" equals "Jane Doe".
std::string name_key(const std::string& name) {
    std::vector<std::string> words = folded_words(name);
    std::sort(words.begin(), words.end());
    return support::join(words, " ");
}

}  // namespace

StudentIndex::StudentIndex(const std::vector<Student>& students) {
    auto& [by_id, by_alias, by_name] = by_rank_;
    for (std::size_t place = 0; place < students.size(); ++place) {
        const Student& student = students[place];
        for (const std::string& id : {student.id, student.row_id}) by_id[id_key(id)].insert(place);
        for (const std::string& alias : student.aliases) {
            const std::string key = id_key(alias);
            for (const std::string& form : {key, key.substr(0, key.find('@'))})
                by_alias[form].insert(place);
        }
        by_name[name_key(student.name)].insert(place);
        by_group_[comparable(student.group)].insert(place);
        if (student.shares && student.participant.empty())
            by_group_[comparable(student.handin)].insert(place);
    }
    for (Places& places : by_rank_) places.erase("");
    by_group_.erase("");
}

std::optional<std::size_t> StudentIndex::student(const std::string& who) const {
    const std::array<std::string, 3> keys{id_key(who), id_key(who), name_key(who)};
    for (std::size_t rank = 0; rank < keys.size(); ++rank) {
        const auto found = by_rank_[rank].find(keys[rank]);
        if (found == by_rank_[rank].end()) continue;
        return found->second.size() == 1 ? std::optional(*found->second.begin()) : std::nullopt;
    }
    return std::nullopt;
}

std::set<std::size_t> StudentIndex::students(const std::string& who) const {
    if (const auto one = student(who)) return {*one};
    const auto group = by_group_.find(comparable(who));
    return group == by_group_.end() ? std::set<std::size_t>() : group->second;
}

std::string who_is(const std::string& id, const std::string& name) {
    return name == id || name.empty() ? id : name + " (" + id + ")";
}

}  // namespace warpschool::classroom
