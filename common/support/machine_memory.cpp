#include "support/machine_memory.hpp"

#include <algorithm>
#include <fstream>
#include <sstream>
#include <string>
#include <vector>

#include "support/text.hpp"

namespace warpschool::support {
namespace {

namespace fs = std::filesystem;

/// What one version of control groups calls things.
struct GroupNames {
    const char* mount;
    std::vector<const char*> limits;
    const char* usage;
    const char* statistics_prefix;
};

/// Empty if there is no such file.
std::string system_text(const fs::path& file) {
    return (std::ostringstream() << std::ifstream(file).rdbuf()).str();
}

/// The number after a word that starts a line.
std::optional<std::uint64_t> number_after(const std::string& word, const std::string& text) {
    const std::size_t line = ("\n" + text).find("\n" + word + " ");
    std::uint64_t number = 0;
    if (line == std::string::npos ||
        !(std::istringstream(text.substr(line + word.size())) >> number))
        return std::nullopt;
    return number;
}

std::optional<std::uint64_t> number_in(const fs::path& file) {
    return parse_whole_number<std::uint64_t>(trim(system_text(file)));
}

void add_group(const fs::path& folder, const GroupNames& names, std::vector<MemoryRoom>& rooms) {
    constexpr std::uint64_t kUnlimited = std::uint64_t{1} << 62U;
    std::uint64_t limit = kUnlimited;
    for (const char* name : names.limits)
        limit = std::min(limit, number_in(folder / name).value_or(limit));
    if (limit == kUnlimited) return;
    std::uint64_t used = number_in(folder / names.usage).value_or(0);
    const std::string statistics = system_text(folder / "memory.stat");
    for (const std::string cache : {"active_file", "inactive_file"})
        used -=
            std::min(used, number_after(names.statistics_prefix + cache, statistics).value_or(0));
    rooms.push_back({limit, limit - std::min(limit, used)});
}

/// @param line Of /proc/self/cgroup: a number, the controllers and a path, with colons between.
void add_groups(const fs::path& root, const std::string& line, std::vector<MemoryRoom>& rooms) {
    static const GroupNames first_version{
        "sys/fs/cgroup/memory", {"memory.limit_in_bytes"}, "memory.usage_in_bytes", "total_"};
    static const GroupNames second_version{
        "sys/fs/cgroup", {"memory.max", "memory.high"}, "memory.current", ""};
    const std::size_t start = line.find(':') + 1;
    const std::size_t end = line.find(':', start);
    if (end == std::string::npos) return;
    if (start != end &&
        std::ranges::count(split(line.substr(start, end - start), ','), "memory") == 0)
        return;
    const GroupNames& names = start == end ? second_version : first_version;
    // Every group above ours limits it too. A container may see its own group at the mount's top.
    fs::path folder = root / names.mount;
    add_group(folder, names, rooms);
    for (const fs::path& part : fs::path(line.substr(end + 1)).relative_path())
        add_group(folder /= part, names, rooms);
}

}  // namespace

std::optional<MemoryRoom> tightest_memory_room(const fs::path& root) {
    std::vector<MemoryRoom> rooms;
    const std::string machine = system_text(root / "proc/meminfo");
    const auto total = number_after("MemTotal:", machine);
    const auto left = number_after("MemAvailable:", machine);
    if (total && left) rooms.push_back({*total * 1024, *left * 1024});
    for (const std::string& line : split_lines(system_text(root / "proc/self/cgroup")))
        add_groups(root, line, rooms);
    if (rooms.empty()) return std::nullopt;
    return std::ranges::min(rooms, {}, &MemoryRoom::left);
}

}  // namespace warpschool::support
