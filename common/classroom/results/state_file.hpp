/// @file
/// The JSON files under `state/`, each of which carries its format's version.
#pragma once

#include <filesystem>
#include <functional>
#include <nlohmann/json.hpp>
#include <optional>
#include <stdexcept>
#include <string>

#include "classroom/results/grade.hpp"
#include "support/error.hpp"

namespace warpschool::classroom {

using Json = nlohmann::json;

/// A value on one line, with what is not UTF-8 replaced.
std::string json_text(const Json& value);

/// An object with the version added, as its file holds it.
std::string state_text(Json object);

/// Writes it whole or not at all.
void write_state(const std::filesystem::path& file, Json object);

/// The error that names a damaged file, and what to do about it.
support::UsageError damage_to(const std::filesystem::path& file, const std::string& cure);

/// Gives a file's object to `take`, unless there is no such file. If `take` finds a key missing or
/// of the wrong type, the file is damaged.
/// @param cure What to do about damage. Without one, a damaged file counts as missing.
/// @return False if it did count so.
/// @throws support::UsageError if it is damaged, or a later version wrote it.
bool read_state(const std::filesystem::path& file, const std::optional<std::string>& cure,
                const std::function<void(const Json&)>& take);

/// The value that name_of() gives that name. @throws std::out_of_range
template <typename Enum>
Enum enum_named(const Json& name, Enum last) {
    for (int value = 0; value <= static_cast<int>(last); ++value) {
        if (name == std::string(name_of(static_cast<Enum>(value)))) return static_cast<Enum>(value);
    }
    throw std::out_of_range("no such name");
}

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, file, text)

}  // namespace warpschool::classroom
