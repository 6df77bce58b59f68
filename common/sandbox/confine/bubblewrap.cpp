#include "sandbox/confine/bubblewrap.hpp"

#include <unistd.h>

#include <algorithm>
#include <map>

#include "support/error.hpp"
#include "support/system_calls.hpp"

namespace warpschool::sandbox {
namespace {

namespace fs = std::filesystem;

/// Mounts each path where it really is, and makes its other name a link to there.
void add_readable(const std::vector<std::string>& paths, std::vector<std::string>& arguments) {
    std::map<fs::path, fs::path> real_of;  // Sorted, so a folder comes just before its contents.
    for (const std::string& path : paths) {
        const fs::path real = fs::canonical(path);
        real_of[real] = real;
        real_of.emplace((fs::path(path) / "").lexically_normal().parent_path(), real);
    }
    fs::path covered;
    for (const auto& [name, real] : real_of) {
        if (!covered.empty() &&
            std::mismatch(covered.begin(), covered.end(), name.begin(), name.end()).first ==
                covered.end()) {
            continue;
        }
        arguments.insert(arguments.end(), {name == real ? "--ro-bind" : "--symlink", real, name});
        covered = name;
    }
}

}  // namespace

void restart_in_bubblewrap(const Order& order, const std::vector<std::string>& words, int report) {
    // There is no --new-session, so that all stays in the process group which the runner kills.
    // The system call filter is what keeps the command from the terminal.
    std::vector<std::string> arguments{order.bubblewrap, "--unshare-all", "--die-with-parent",
                                       "--as-pid-1",     "--cap-drop",    "ALL",
                                       "--proc",         "/proc"};
    const auto add = [&arguments](const std::vector<std::string>& more) {
        arguments.insert(arguments.end(), more.begin(), more.end());
    };
    const std::string self = fs::read_symlink("/proc/self/exe");
    std::vector<std::string> readable = machine_facts_for(order);
    readable.insert(readable.end(), order.readable.begin(), order.readable.end());
    readable.push_back(self);
    add_readable(readable, arguments);
    for (const std::string& device : devices_for(order)) add({"--dev-bind", device, device});
    add({"--bind", order.folder, order.folder, "--chdir", order.folder, "--remount-ro", "/"});
    add({"--", self, "inside=" + std::to_string(report)});
    add(words);

    std::vector<std::string> variables;
    if (const std::string path = support::environment_variable("LD_LIBRARY_PATH"); !path.empty()) {
        variables.push_back("LD_LIBRARY_PATH=" + path);
    }
    execve(arguments[0].c_str(), support::exec_list(arguments).data(),
           support::exec_list(variables).data());
    support::throw_errno("cannot start " + order.bubblewrap);
}

}  // namespace warpschool::sandbox
