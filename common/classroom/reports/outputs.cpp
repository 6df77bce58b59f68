#include "classroom/reports/outputs.hpp"

#include <fmt/core.h>

#include <map>

#include "classroom/results/state_file.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"

namespace warpschool::classroom {
namespace {

namespace fs = std::filesystem;

class Publisher {
public:
    explicit Publisher(const Store& store)
        : out_(store.out()), list_(store.state() / "outputs.json") {
        read_state(list_, std::nullopt,
                   [this](const Json& stored) { stored.at("files").get_to(written_); });
        // Only the first release left reports and no list of them.
        predates_list_ = !fs::exists(list_) && fs::exists(out_ / "grades.json");
    }

    std::vector<std::string> publish(const fs::path& drafts) {
        std::map<std::string, std::string> now;
        for (const fs::directory_entry& draft : fs::recursive_directory_iterator(drafts)) {
            if (draft.is_regular_file())
                now[draft.path().lexically_relative(drafts)] = support::hash_of_file(draft);
        }
        for (const auto& [name, hash] : now) {
            const auto before = written_.find(name);
            if (before != written_.end() && before->second == hash && fs::exists(out_ / name))
                continue;
            set_aside_if_edited(name, hash);
            fs::create_directories((out_ / name).parent_path());
            fs::rename(drafts / name, out_ / name);
        }
        for (const auto& [name, hash] : written_) {
            if (is_filled_sheet(name)) now.emplace(name, hash);
            if (now.contains(name)) continue;
            set_aside_if_edited(name, hash);
            fs::remove(out_ / name);
        }
        write_state(list_, {{"files", now}});
        return notes_;
    }

private:
    static bool is_filled_sheet(const fs::path& name) { return name.stem() == "gradebook"; }

    void set_aside_if_edited(const fs::path& name, const std::string& replacement) {
        if (!fs::is_regular_file(out_ / name)) return;
        const std::string found = support::hash_of_file(out_ / name);
        const auto before = written_.find(name);
        if (found == replacement || (before != written_.end() && before->second == found)) return;
        if (predates_list_ && !is_filled_sheet(name) && name != "grades.csv") return;
        fs::path place;
        for (int number = 1; place.empty() || fs::exists(place); ++number) {
            place = out_ / "edited" / name;
            place.replace_extension(fmt::format(".{}{}", number, name.extension().string()));
        }
        fs::create_directories(place.parent_path());
        fs::rename(out_ / name, place);
        notes_.push_back(fmt::format("{} may have had changes of yours, so it was kept as {}.",
                                     name.string(), support::display_path(place)));
    }

    fs::path out_;
    fs::path list_;
    bool predates_list_ = false;
    std::map<std::string, std::string> written_;  ///< The hash of each report, as it was written.
    std::vector<std::string> notes_;
};

}  // namespace

std::vector<std::string> publish_reports(const fs::path& drafts, const Store& store) {
    return Publisher(store).publish(drafts);
}

}  // namespace warpschool::classroom
