#include "support/process_usage.hpp"

#include <fcntl.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstring>
#include <filesystem>

namespace warpschool::support {
namespace {

namespace fs = std::filesystem;

Descriptor open_facts(const fs::path& file) {
    return Descriptor(open(file.c_str(), O_RDONLY | O_CLOEXEC));
}

fs::path facts_of(pid_t process) { return fs::path("/proc") / std::to_string(process); }

/// The sum of the numbers after some labels, in a file of /proc.
std::uint64_t sum_of_fields(const Descriptor& file, std::initializer_list<const char*> labels) {
    std::array<char, 16384> text;
    const ssize_t size = pread(file.get(), text.data(), text.size() - 1, 0);
    if (size <= 0) return 0;
    text[static_cast<std::size_t>(size)] = '\0';
    std::uint64_t sum = 0;
    for (const char* label : labels) {
        if (const char* found = std::strstr(text.data(), label)) {
            sum += std::strtoull(found + std::strlen(label), nullptr, 10);
        }
    }
    return sum;
}

std::uint64_t memory_of_task(const fs::path& facts, std::uint64_t common_bytes) {
    const Descriptor status = open_facts(facts / "status");
    const std::uint64_t own = 1024 * sum_of_fields(status, {"\nRssAnon:", "\nVmSwap:", "\nVmPTE:"});
    const std::uint64_t shared = 1024 * sum_of_fields(status, {"\nRssShmem:"});
    return own + shared - std::min(shared, common_bytes);
}

std::uint64_t memory_of_process(pid_t process, std::uint64_t common_bytes) {
    // Its first thread tells nothing if it has ended before the others.
    std::uint64_t bytes = memory_of_task(facts_of(process), common_bytes);
    std::error_code gone;
    if (bytes != 0) return bytes;
    for (fs::directory_iterator task(facts_of(process) / "task", gone), end;
         bytes == 0 && task != end; task.increment(gone)) {
        bytes = memory_of_task(*task, common_bytes);
    }
    return bytes;
}

}  // namespace

std::uint64_t memory_of(const std::vector<pid_t>& processes, std::uint64_t common_bytes) {
    std::uint64_t bytes = common_bytes;
    for (const pid_t process : processes) bytes += memory_of_process(process, common_bytes);
    return bytes;
}

WriteCounter::WriteCounter() : own_(open_facts("/proc/self/io")) {}

std::uint64_t WriteCounter::bytes(const std::vector<pid_t>& processes) const {
    // Parents come first, so a child that is waited for meanwhile is not counted twice.
    std::uint64_t total = sum_of_fields(own_, {"wchar:"});
    for (const pid_t process : processes) {
        total += sum_of_fields(open_facts(facts_of(process) / "io"), {"wchar:"});
    }
    return total;
}

}  // namespace warpschool::support
