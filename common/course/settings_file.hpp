/// @file
/// An assignment's file, parsed, and its values as people type them.
#pragma once

#include <toml++/toml.h>

#include <filesystem>
#include <string>
#include <vector>

#include "course/settings.hpp"

namespace warpschool::course {

/// Every mistake is a support::UsageError with the file, the line and the cause.
class SettingsFile {
public:
    /// The keys that stand above the first table.
    static const std::vector<std::string>& plain_keys();

    /// @param encoding For a file that is not Unicode.
    SettingsFile(const std::filesystem::path& file, const std::string& encoding);

    const toml::table& table() const { return table_; }
    const std::string& name() const { return name_; }

    [[noreturn]] void fail(const toml::source_region& place, std::string_view cause) const;
    [[noreturn]] void reject(const toml::key& key, const std::vector<std::string>& keys) const;
    void allow_only(const toml::table& table, const std::vector<std::string>& keys) const;

    /// TOML gives a line to the table above it, which surprises those who add one at the end.
    void reject_strayed_keys(const toml::table& table) const;

    double number(const toml::node& node, std::string_view key, double least = 0,
                  double most = 1'000'000) const;
    bool truth(const toml::node& node, std::string_view key) const;
    std::string text(const toml::node& node, std::string_view key) const;

    /// A list of strings and whole numbers, as strings.
    std::vector<std::string> names(const toml::node& node, std::string_view rule) const;

    /// In seconds since 1970. A date alone means its last second.
    std::int64_t moment(const toml::node& node, std::string_view key) const;

    /// A file that is named from this one's folder.
    std::filesystem::path path(const toml::node& node, std::string_view key) const;

private:
    std::filesystem::path folder_;
    std::string name_;
    toml::table table_;
};

/// Reads `[late]`, `groups`, `times` and `[students]`.
void read_term(const SettingsFile& file, Settings& settings);

}  // namespace warpschool::course
