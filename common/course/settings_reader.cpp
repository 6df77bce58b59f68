#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "course/settings_file.hpp"
#include "support/encoding.hpp"
#include "support/error.hpp"
#include "support/text.hpp"

namespace warpschool::course {
namespace {

class SettingsReader {
public:
    SettingsReader(const SettingsFile& file, const Course& course)
        : file_(file), table_(file.table()), course_(course) {}

    Settings read(const std::vector<std::string>& names) const {
        if (const toml::node* version = table_.get("version");
            version != nullptr && file_.number(*version, "version") != kSettingsVersion) {
            file_.fail(version->source(),
                       "`version` must be 1. A later one needs a newer Warp School.");
        }
        std::vector<std::string> keys = SettingsFile::plain_keys();
        keys.insert(keys.end(), {"points", "credit", "late", "students"});
        file_.allow_only(table_, keys);
        const std::vector<std::string> listed = listed_names();
        if (listed.empty() && names.empty()) {
            throw support::UsageError(
                file_.name() +
                " sets no exercise. Add a line such as `exercises = [\"vector-add\"]`.");
        }
        Settings settings = default_settings(course_, names.empty() ? listed : names);
        if (const toml::node* node = table_.get("title"))
            settings.title = file_.text(*node, "title");
        if (const toml::node* node = table_.get("hints"))
            settings.hints = file_.truth(*node, "hints");
        if (const toml::node* node = table_.get("seed")) settings.seed = seed(*node);
        if (const toml::node* node = table_.get("due")) settings.due = file_.moment(*node, "due");
        if (const toml::node* node = table_.get("points")) read_points(*node, listed, settings);
        if (const toml::node* node = table_.get("credit")) read_credit(*node, listed, settings);
        read_term(file_, settings);
        return settings;
    }

private:
    std::vector<const Exercise*> select(const std::string& name,
                                        const toml::source_region& place) const {
        try {
            return course_.select({name});
        } catch (const support::UsageError& unknown) {
            file_.fail(place, unknown.what());
        }
    }

    std::vector<std::string> listed_names() const {
        const toml::node* node = table_.get("exercises");
        if (node == nullptr) return {};
        std::vector<std::string> names =
            file_.names(*node, "`exercises` must be a list of ids and chapters.");
        for (std::size_t at = 0; at < names.size(); ++at)
            select(names[at], node->as_array()->at(at).source());
        return names;
    }

    /// TOML's integers end at 2^63 - 1, so a string serves too.
    std::uint64_t seed(const toml::node& node) const {
        const std::string text = node.is_integer() ? std::to_string(node.as_integer()->get())
                                                   : node.value_or(std::string());
        const auto value = support::parse_whole_number<std::uint64_t>(text);
        if (!value) file_.fail(node.source(), "`seed` must be a whole number, 0 or more.");
        return *value;
    }

    /// The set exercises that a key names. One that the command line left out is no mistake.
    std::vector<SetExercise*> named_by(const toml::key& key, const std::vector<std::string>& listed,
                                       Settings& settings) const {
        const std::vector<const Exercise*> in_file = course_.select(listed);
        bool known = listed.empty();
        std::vector<SetExercise*> named;
        for (const Exercise* exercise : select(std::string(key.str()), key.source())) {
            known = known || std::find(in_file.begin(), in_file.end(), exercise) != in_file.end();
            for (SetExercise& set : settings.exercises) {
                if (set.exercise.id == exercise->id) named.push_back(&set);
            }
        }
        if (!known && named.empty())
            file_.fail(key.source(), fmt::format("'{}' is not among `exercises`.", key.str()));
        return named;
    }

    /// Calls `set` for each exercise that a key names: by chapter first, so that an id wins.
    void for_each_named(const toml::table& table, const std::vector<std::string>& listed,
                        Settings& settings, const auto& set) const {
        for (const bool by_id : {false, true}) {
            for (const auto& [key, value] : table) {
                if (&table == table_.get("credit") && !value.is_table()) continue;
                for (SetExercise* each : named_by(key, listed, settings)) {
                    if ((each->exercise.id == key.str()) == by_id) set(*each, value);
                }
            }
        }
    }

    void read_points(const toml::node& node, const std::vector<std::string>& listed,
                     Settings& settings) const {
        const auto set_points = [this](SetExercise& set, const toml::node& value) {
            const double points = file_.number(value, "points");
            if (points != std::floor(points)) file_.fail(value.source(), "points must be whole.");
            set.exercise.points = static_cast<int>(points);
        };
        if (node.is_table()) {
            file_.reject_strayed_keys(*node.as_table());
            return for_each_named(*node.as_table(), listed, settings, set_points);
        }
        for (SetExercise& set : settings.exercises) set_points(set, node);
    }

    Credit weights(const toml::table& table) const {
        const auto weight = [&](const char* key) {
            return table.contains(key) ? file_.number(*table.get(key), key) : 0;
        };
        const Credit credit{weight("right"), weight("safe"), weight("lesson")};
        if (credit.right + credit.safe + credit.lesson == 0)
            file_.fail(table.source(), "one of `right`, `safe` and `lesson` must be above 0.");
        return credit;
    }

    void read_credit(const toml::node& node, const std::vector<std::string>& listed,
                     Settings& settings) const {
        const std::vector<std::string> aspects{"right", "safe", "lesson"};
        if (!node.is_table())
            file_.fail(node.source(), "`credit` must be a table of `right`, `safe` and `lesson`.");
        const toml::table& table = *node.as_table();
        file_.reject_strayed_keys(table);
        bool general = false;
        for (const auto& [key, value] : table) {
            if (value.is_table()) continue;
            if (std::find(aspects.begin(), aspects.end(), key.str()) == aspects.end())
                file_.reject(key, aspects);
            general = true;
        }
        for (SetExercise& set : settings.exercises) {
            if (general) set.credit = weights(table);
        }
        for_each_named(table, listed, settings, [&](SetExercise& set, const toml::node& value) {
            file_.reject_strayed_keys(*value.as_table());
            file_.allow_only(*value.as_table(), aspects);
            set.credit = weights(*value.as_table());
        });
    }

    const SettingsFile& file_;
    const toml::table& table_;
    const Course& course_;
};

}  // namespace

Settings read_settings(const std::filesystem::path& file, const Course& course,
                       const std::vector<std::string>& names, const std::string& encoding) {
    const SettingsFile parsed(file, encoding.empty() ? support::kWestern : encoding);
    return SettingsReader(parsed, course).read(names);
}

}  // namespace warpschool::course
