// Ids are strings, so that a new sentence rebuilds little. These tests do the compiler's checking.

#include "report/wording/catalogue.hpp"

#include <gmock/gmock.h>

#include <cctype>
#include <filesystem>
#include <set>

#include "support/files.hpp"

namespace warpschool::report {
namespace {

/// A call of trace::phrase() in the simulator's source.
struct PhraseCall {
    std::string file;
    std::string id;  ///< Empty if it is no literal.
    std::size_t values = 0;
};

/// @param rest What follows the call's opening bracket.
PhraseCall parse_call(std::string_view rest) {
    PhraseCall call;
    rest.remove_prefix(rest.find_first_not_of(" \n"));
    if (rest.front() == '"') call.id = rest.substr(1, rest.find('"', 1) - 1);
    for (std::size_t at = 0, depth = 1; depth != 0; ++at) {
        const char letter = rest.at(at);
        if (letter == '"') at = rest.find('"', at + 1);
        if (letter == '(' || letter == '{') ++depth;
        if (letter == ')' || letter == '}') --depth;
        if (letter == ',' && depth == 1) ++call.values;
    }
    return call;
}

std::vector<PhraseCall> calls_in_simulator() {
    constexpr std::string_view kCall = "phrase(";
    std::vector<PhraseCall> calls;
    for (const auto& file :
         std::filesystem::recursive_directory_iterator(WARPSCHOOL_SOURCE_DIR "/common/simulator")) {
        if (!file.is_regular_file() || file.path().filename() == "phrase.hpp") continue;
        const std::string source = support::read_file(file.path());
        for (std::size_t at = 0; (at = source.find(kCall, at + 1)) != std::string::npos;) {
            if (source[at - 1] == '_') continue;
            calls.push_back(parse_call(std::string_view(source).substr(at + kCall.size())));
            calls.back().file = file.path();
        }
    }
    return calls;
}

std::set<std::size_t> values_in(std::string_view text) {
    std::set<std::size_t> values;
    for (std::size_t at = 0; at + 1 < text.size(); ++at) {
        if (text[at] == '{' && std::isdigit(static_cast<unsigned char>(text[at + 1])) != 0)
            values.insert(std::stoul(std::string(text.substr(at + 1))));
    }
    return values;
}

TEST(EnglishCatalogue, HasEveryPhraseOfTheSimulatorAndUsesAllItsValues) {
    for (const PhraseCall& call : calls_in_simulator()) {
        const auto entry = english().find(call.id);
        if (entry == english().end()) {
            ADD_FAILURE() << "no entry for \"" << call.id << "\", in " << call.file;
            continue;
        }
        std::set<std::size_t> given;
        while (given.size() < call.values) given.insert(given.size());
        EXPECT_EQ(values_in(entry->second), given) << call.id << ", in " << call.file;
    }
}

TEST(EnglishCatalogue, HasNoEntryThatIsNeverUsed) {
    Catalogue unused = english();
    for (const PhraseCall& call : calls_in_simulator()) unused.erase(call.id);
    EXPECT_THAT(unused, testing::IsEmpty());
}

TEST(Catalogue, RefusesAnIdTwice) {
    constexpr Entry kEntries[] = {{"one", "a"}};
    EXPECT_THROW(catalogue_of({kEntries, kEntries}), std::logic_error);
}

}  // namespace
}  // namespace warpschool::report
