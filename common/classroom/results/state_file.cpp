#include "classroom/results/state_file.hpp"

#include <fmt/core.h>

#include "support/error.hpp"
#include "support/files.hpp"

namespace warpschool::classroom {
namespace {

constexpr int kStateVersion = 1;

}  // namespace

std::string json_text(const Json& value) {
    return value.dump(-1, ' ', false, Json::error_handler_t::replace);
}

std::string state_text(Json object) {
    object["version"] = kStateVersion;
    return json_text(object) + "\n";
}

void write_state(const std::filesystem::path& file, Json object) {
    support::write_file_atomically(file, state_text(std::move(object)));
}

support::UsageError damage_to(const std::filesystem::path& file, const std::string& cure) {
    return support::UsageError{support::display_path(file) + " is damaged. " + cure};
}

bool read_state(const std::filesystem::path& file, const std::optional<std::string>& cure,
                const std::function<void(const Json&)>& take) {
    if (!std::filesystem::exists(file)) return true;
    const auto report_damage = [&] {
        if (cure) throw damage_to(file, *cure);
        return false;
    };
    try {
        const Json stored = Json::parse(support::read_file(file));
        if (const int version = stored.at("version"); version != kStateVersion) {
            throw support::UsageError(fmt::format(
                "{} is in format {}, and this Warp School reads format {}. Use a newer one, or "
                "another folder for --out.",
                support::display_path(file), version, kStateVersion));
        }
        take(stored);
        return true;
    } catch (const Json::exception&) {
        return report_damage();
    } catch (const std::out_of_range&) {
        return report_damage();
    }
}

}  // namespace warpschool::classroom
