#include "classroom/results/store.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <fstream>
#include <set>

#include "classroom/results/state_file.hpp"
#include "classroom/results/stored_checks.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/hash.hpp"
#include "support/seed.hpp"

namespace warpschool::classroom {

namespace {

namespace fs = std::filesystem;

constexpr const char* kRunFile = "run.json";

bool holds(const fs::path& folder, const Sources& sources) {
    return std::all_of(sources.begin(), sources.end(), [&](const SourceFile& source) {
        const fs::path file = folder / source.name;
        return fs::exists(file) && support::read_file(file) == source.text;
    });
}

}  // namespace

Store::Store(const fs::path& out)
    : out_(fs::weakly_canonical(fs::absolute(out))), state_(out_ / "state") {}

std::string Store::cure_for_lost_seed() const {
    std::string start;
    std::getline(std::ifstream(out_ / "grades.json"), start);
    const Json report = Json::parse(start + "]}", nullptr, false);
    return fmt::format(
        "It held the seed of these grades. Remove what is left of it, and run again with --seed "
        "{}.",
        report.contains("seed") ? report["seed"].dump() + ", which grades.json shows" : "N");
}

std::optional<std::uint64_t> Store::seed() const {
    std::optional<std::uint64_t> seed;
    const auto take = [&seed](const Json& run) {
        if (!run.at("seed").is_number_unsigned()) throw std::out_of_range("no seed");
        seed = run.at("seed").get<std::uint64_t>();
    };
    if (!read_state(state_ / kRunFile, std::nullopt, take))
        throw damage_to(state_ / kRunFile, cure_for_lost_seed());
    return seed;
}

std::uint64_t Store::settle_seed(std::optional<std::uint64_t> asked) const {
    const bool has_verdicts = fs::exists(state_ / "verdicts");
    const std::optional<std::uint64_t> stored = seed();
    if (stored && asked.value_or(*stored) == *stored) return *stored;
    if (asked) {
        write_state(state_ / kRunFile, {{"seed", *asked}});
        return *asked;
    }
    if (has_verdicts) {
        throw support::UsageError(support::display_path(state_ / kRunFile) + " is missing. " +
                                  cure_for_lost_seed());
    }
    // Of shards that start together, one draws the seed for all.
    support::write_new_file(state_ / kRunFile, state_text({{"seed", support::draw_seed()}}));
    return seed().value();
}

fs::path Store::keep(const Sources& sources, const fs::path& scratch) const {
    support::Hasher hasher;
    for (const SourceFile& source : sources) hasher.add(source.name).add(source.text);
    const std::string name = hasher.digest().substr(0, 16);
    fs::create_directories(out_ / "graded");
    // The hash is no defence against someone who wants a collision, so the bytes decide.
    for (int serial = 0;; ++serial) {
        const fs::path folder =
            out_ / "graded" / (serial == 0 ? name : fmt::format("{}-{}", name, serial));
        if (!fs::exists(folder)) {
            const support::TemporaryFolder draft(scratch);
            for (const SourceFile& source : sources)
                support::write_file(draft.path() / "answer" / source.name, source.text);
            std::error_code error;
            fs::rename(draft.path() / "answer", folder, error);
            if (error && !fs::exists(folder))
                throw support::Fault("cannot make " + folder.string() + ": " + error.message());
        }
        if (holds(folder, sources)) return folder / sources.front().name;
    }
}

std::string hash_of_copy(const fs::path& answer) {
    std::error_code missing;
    support::Hasher hasher;
    for (const fs::path& file :
         std::set<fs::path>(fs::directory_iterator(answer.parent_path(), missing), {}))
        hasher.add(support::hash_of_file(file));
    return hasher.digest();
}

std::optional<Verdict> Store::verdict(const std::string& key) const {
    std::optional<Verdict> found;
    read_state(state_ / "verdicts" / (key + ".json"), std::nullopt, [&](const Json& stored) {
        Verdict verdict{.status = enum_named(stored.at("status"), report::Status::Error),
                        .checks = checks_from(stored.at("checks")),
                        .mistake = stored.at("mistake")};
        if (stored.contains("html")) verdict.rendered = {stored.at("text"), stored.at("html")};
        if (!stored.at("failed").is_null())
            verdict.failed = enum_named(stored.at("failed"), report::Aspect::Lesson);
        for (const std::uint64_t both : stored.value("compiled", std::vector<std::uint64_t>())) {
            verdict.compiled.push_back(
                {static_cast<std::uint32_t>(both), static_cast<std::uint32_t>(both >> 32U)});
        }
        found = std::move(verdict);
    });
    return found;
}

void Store::put(const std::string& key, const Verdict& verdict) const {
    Json compiled = Json::array();
    for (const Feature feature : verdict.compiled)
        compiled.push_back(std::uint64_t{feature.line} << 32U | feature.hash);
    Json stored{{"status", std::string(name_of(verdict.status))},
                {"failed", verdict.failed ? Json(std::string(name_of(*verdict.failed))) : Json()},
                {"checks", checks_json(verdict.checks)},
                {"mistake", verdict.mistake},
                {"compiled", compiled}};
    if (verdict.rendered)
        stored.update({{"text", verdict.rendered->text}, {"html", verdict.rendered->html}});
    write_state(state_ / "verdicts" / (key + ".json"), std::move(stored));
}

}  // namespace warpschool::classroom
