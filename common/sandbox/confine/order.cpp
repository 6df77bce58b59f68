#include "sandbox/confine/order.hpp"

#include <unistd.h>

#include <map>

#include "support/error.hpp"

namespace warpschool::sandbox {
namespace {

std::vector<std::string> those_present(std::vector<std::string> paths) {
    std::erase_if(paths, [](const std::string& path) { return access(path.c_str(), F_OK) != 0; });
    return paths;
}

}  // namespace

Order parse_order(const std::vector<std::string>& words) {
    std::map<std::string, std::vector<std::string>> values;
    for (const std::string& word : words) {
        const std::size_t equals = word.find('=');
        values[word.substr(0, equals)].push_back(word.substr(equals + 1));
    }
    const auto text = [&values](const char* name) {
        if (values[name].empty()) {
            throw support::Fault(
                "warpschool-confine is started by `warpschool grade`, not by hand.");
        }
        return values[name].front();
    };
    const auto number = [&text](const char* name) { return std::stoull(text(name)); };
    text("argument");
    return {.report = text("report"),
            .report_descriptor = values.contains("inside") ? std::stoi(text("inside")) : -1,
            .isolation = static_cast<support::Isolation>(number("isolation")),
            .bubblewrap = text("bubblewrap"),
            .folder = text("folder"),
            .readable = those_present(values["read"]),
            .gpu = number("gpu") != 0,
            .device = number("device") != 0,
            .seconds = number("seconds"),
            .timeout_milliseconds = number("timeout"),
            .memory_bytes = number("memory"),
            .file_bytes = number("bytes"),
            .files = number("files"),
            .tasks = number("tasks"),
            .variables = values["variable"],
            .arguments = values["argument"]};
}

std::vector<std::string> devices_for(const Order& order) {
    std::vector<std::string> devices{"/dev/null", "/dev/zero", "/dev/random", "/dev/urandom"};
    if (order.gpu) {
        devices.emplace_back("/dev/dxg");  // The GPU under WSL2.
        for (const auto& entry : std::filesystem::directory_iterator("/dev")) {
            if (entry.path().native().starts_with("/dev/nvidia")) devices.push_back(entry.path());
        }
    }
    return those_present(devices);
}

std::vector<std::string> machine_facts_for(const Order& order) {
    return those_present({order.gpu ? "/sys" : "/sys/devices/system/cpu"});
}

}  // namespace warpschool::sandbox
