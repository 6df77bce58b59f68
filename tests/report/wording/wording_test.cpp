#include "report/wording/wording.hpp"

#include <gmock/gmock.h>

#include <limits>
#include <random>

namespace warpschool::report {
namespace {

using trace::phrase;

template <class... Values>
std::string filled(std::string_view text, const Values&... values) {
    return in_words(phrase("outer", values...), {{"outer", text}, {"inner", "<{0}, {1}>"}});
}

TEST(Wording, PutsValuesInTheOrderOfTheLanguage) {
    EXPECT_EQ(filled("{2} {1} {0} {1}", "a", phrase("inner", -1, "b"), 3U), "3 <-1, b> a <-1, b>");
    EXPECT_EQ(filled("{0:#06x} {1}", 255, std::numeric_limits<std::int64_t>::min()),
              "0x00ff -9223372036854775808");
    EXPECT_EQ(filled("[{0}]", trace::Phrase{}), "[]");
    EXPECT_EQ(in_words({}), "");
}

TEST(Wording, ChoosesByKeyOrTakesTheLast) {
    EXPECT_EQ(filled("{0|yes=writes|no=reads}", true), "writes");
    EXPECT_EQ(filled("{0|yes=writes|no=reads}", false), "reads");
    const std::string_view bytes = "{0|1=a byte|{0} bytes {1|yes=here|no=there}}.";
    EXPECT_EQ(filled(bytes, 1, true), "a byte.");
    EXPECT_EQ(filled(bytes, 11, false), "11 bytes there.");
}

TEST(Wording, LeavesOtherBracesAndTheUsersNamesAlone) {
    EXPECT_EQ(filled("`= {}` {0}", "{0|x}"), "`= {}` {0|x}");
}

TEST(Wording, ShowsWhatItHasOfADamagedPhrase) {
    EXPECT_EQ(in_words(phrase("no.such.id", 1, "a")), "no.such.id 1 a");
    EXPECT_EQ(filled("{0} {1:#x}", "a", "b"), "a b");
    EXPECT_EQ(filled("{0} {1}", "a"), "a ?");
}

TEST(Wording, KeepsAForgedPhraseShort) {
    trace::Phrase doubling;
    for (int level = 0; level < 100'000; ++level) doubling.add_id("twice", 1);
    EXPECT_LE(in_words(doubling, {{"twice", "{0}{0}"}}).size(), 1U << 18U);
}

TEST(Wording, FillsEveryEnglishEntryWithAnyValues) {
    std::mt19937_64 random(1);
    for (const auto& [id, text] : english()) {
        trace::Phrase any;
        any.add_id(id, 10);
        for (int value = 0; value < 10; ++value) any.add_number(random() >> (random() % 64));
        EXPECT_THAT(in_words(any), testing::Not(testing::ContainsRegex("[{][0-9]|[|]|(yes|no)=")))
            << id;
    }
}

}  // namespace
}  // namespace warpschool::report
