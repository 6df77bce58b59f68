#include "course/settings.hpp"

#include <gmock/gmock.h>

#include "harness/errors.hpp"
#include "harness/scratch_course.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

constexpr const char* kAssignment = R"(title = "Übung 1"
exercises = ["gamma", "basics"]
hints = false
seed = 42
due = 2027-03-01T18:00:00+01:00

[points]
alpha = 20
basics = 8

[credit]
right = 0.6
safe = 0.3
lesson = 0.1

[credit.beta]
right = 1
)";

class SettingsTest : public testing::Test {
protected:
    SettingsTest() {
        for (const char* place : {"01-basics/01-alpha", "01-basics/02-beta", "02-more/01-gamma"})
            scratch_.invent(place);
    }

    Settings read(const std::string& text, const std::vector<std::string>& names = {}) const {
        scratch_.write("work.toml", text);
        return read_settings(scratch_.root() / "work.toml", Course::load(scratch_.root()), names);
    }

    harness::ScratchCourse scratch_;
};

TEST_F(SettingsTest, AnIdOutranksItsChapter) {
    const Settings settings = read(kAssignment);
    EXPECT_EQ(settings.title, "Übung 1");
    EXPECT_FALSE(settings.hints);
    EXPECT_EQ(settings.seed, 42U);
    EXPECT_EQ(settings.due, 1803920400);
    EXPECT_EQ(settings.exercises.front().exercise.id, "gamma");
    EXPECT_EQ(settings.find("alpha")->exercise.points, 20);
    EXPECT_EQ(settings.max_score(), 5 + 20 + 8);
    EXPECT_EQ(settings.find("alpha")->credit->safe, 0.3);
    EXPECT_EQ(settings.find("beta")->credit->safe, 0);
}

TEST_F(SettingsTest, TheCommandLineMayNarrowTheList) {
    EXPECT_EQ(read(kAssignment, {"beta"}).max_score(), 8);
}

TEST_F(SettingsTest, ReadsWhatItWritesAndWhatPeopleSave) {
    const std::string plain = to_toml(read(kAssignment));
    for (const std::string& text : {
             plain,
             support::encode_text({kAssignment, "UTF-16LE", true}),
             support::encode_text({kAssignment, "UTF-16BE", false}),
             support::encode_text({kAssignment, "UTF-8", true}),
             support::encode_text({kAssignment, support::kWestern}),
             support::replace_all(kAssignment, "\n", "\r"),
             support::replace_all(kAssignment, " = ", "\u00A0=\u00A0"),
             support::replace_all(kAssignment, "\"gamma\"", "\u201Cgamma\u201D"),
             support::replace_all(kAssignment, "= 0.", "= 0,"),
             support::replace_all(kAssignment, "= 0.6", "= '0,6'"),
         }) {
        EXPECT_EQ(to_toml(read(text)), plain) << text;
    }
}

TEST_F(SettingsTest, ReadsATermsRulesAndWritesNoneThatNameAStudent) {
    const Settings settings = read(std::string(kAssignment) + R"(
[late]
grace_minutes = 15
percent_per_day = 12,5 %

[groups]
"Team A" = [101, "ann"]

[students.101]
due = 2027-03-02T18:00:00+01:00
adjust = -1,5
comment = "好，见“附件”。"
)");
    EXPECT_EQ(settings.late.percent_per_day, 12.5);
    EXPECT_THAT(settings.rules.groups.at(0).members, testing::ElementsAre("101", "ann"));
    const StudentRule& rule = settings.rules.students.at(0);
    EXPECT_EQ(rule.due, *settings.due + 86'400);
    EXPECT_EQ(rule.adjust, -1.5);
    EXPECT_EQ(rule.comment, "好，见“附件”。");
    EXPECT_THAT(to_toml(settings), testing::Not(testing::HasSubstr("101")));
    EXPECT_EQ(read(to_toml(settings)).late.grace_seconds(), 900);
}

TEST_F(SettingsTest, AMistakeIsNamedWithItsLine) {
    const std::string start = "exercises = ['alpha']\n";
    for (const auto& [text, complaint] : std::vector<std::pair<std::string, const char*>>{
             {start + "hint = true", ":2: there is no key `hint` here. Did you mean `hints`?"},
             {"exercises = [\n'alpha',\n'btea']", ":3: there is no exercise or chapter 'btea'"},
             {start + "[points]\nalpah = 1", ":3: there is no exercise or chapter 'alpah'"},
             {start + "[points]\nbeta = 1", ":3: 'beta' is not among `exercises`"},
             {start + "[points]\nalpha = -1", ":3: `points` must be a number"},
             {start + "[points]\nalpha = 2.5", ":3: points must be whole"},
             {start + "[points]\nalpha = 1,000", ":3: "},
             {start + "[points]\nhints = false", ":3: `hints` must stand above the first [table]"},
             {start + "[credit]\nrigth = 1", ":3: there is no key `rigth`"},
             {start + "[credit.alpha]\nsave = 1", ":3: there is no key `save`"},
             {start + "[credit]\nright = 0", ":2: one of `right`, `safe` and `lesson`"},
             {start + "due = '01/02/2027'", ":2: `due` must be a date"},
             {start + "[late]\npercent = 120", ":3: `percent` must be a number from 0 to 100"},
             {start + "[late]\nper_day = 1", ":3: there is no key `per_day`"},
             {start + "times = 'a.csv'", ":2: `times` needs the assignment's `due`"},
             {start + "[students.a.b]\nscore = 1", ":2: an id with a dot in it needs quotes"},
             {start + "[students.a]\nscore = 1\nadjust = 1", ":4: give `score` or `adjust`"},
             {start + "seed = -1", ":2: `seed` must be a whole number"},
             {start + "version = 2", ":2: `version` must be 1"},
             {"hints = true", " sets no exercise"},
         }) {
        EXPECT_THAT(harness::message_of<support::UsageError>([&, &toml = text] { read(toml); }),
                    testing::HasSubstr(std::string("work.toml") + complaint));
    }
}

}  // namespace
}  // namespace warpschool::course
