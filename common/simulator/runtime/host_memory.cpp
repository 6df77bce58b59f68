#include "simulator/runtime/host_memory.hpp"

#include "simulator/runtime/call.hpp"

namespace warpschool::runtime {
namespace {

constexpr std::uint64_t kTakenAtOnce = std::uint64_t{64} << 10U;

/// An argument may point into managed memory that a kernel is using.
std::uint64_t checked_address(const void* pointer, std::uint64_t bytes, bool writes) {
    require(pointer != nullptr);
    const auto address = reinterpret_cast<std::uint64_t>(pointer);
    this_thread().before_host_access(address, bytes, writes);
    return address;
}

}  // namespace

void read_host_later(const void* from, void* to, std::uint64_t bytes) {
    caller().read_later(checked_address(from, bytes, false), to, bytes);
}

void read_host(const void* from, void* to, std::uint64_t bytes) {
    read_host_later(from, to, bytes);
    caller().flush();
}

void write_host(void* to, const void* from, std::uint64_t bytes) {
    caller().write(checked_address(to, bytes, true), from, bytes);
}

std::string take_bytes(const void* from, std::uint64_t bytes) {
    std::string taken;
    while (taken.size() < bytes) {
        const std::size_t done = taken.size();
        taken.resize(std::min(bytes, 2 * done + kTakenAtOnce));
        read_host(static_cast<const char*>(from) + done, &taken[done], taken.size() - done);
    }
    return taken;
}

std::string take_text(const char* from, std::uint64_t most) {
    const std::uint64_t address = checked_address(from, 1, false);
    std::string text;
    for (bool goes_on = true; goes_on && text.size() < most;) {
        const std::uint64_t wanted = std::min(most - text.size(), kTakenAtOnce);
        const std::string piece =
            caller().ask_for_text({link::OrderKind::ReadText, 0, address + text.size(), 0,
                                   static_cast<std::int64_t>(wanted)});
        text += piece;
        goes_on = piece.size() == wanted;
    }
    return text;
}

std::size_t give_text(char* to, std::size_t room, std::string_view text) {
    if (room == 0) return 0;
    const std::string cut(text.substr(0, room - 1));
    write_host(to, cut.c_str(), cut.size() + 1);
    return cut.size();
}

}  // namespace warpschool::runtime
