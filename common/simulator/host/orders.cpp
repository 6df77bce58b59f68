#include "simulator/host/orders.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <array>
#include <atomic>
#include <climits>
#include <cstdio>
#include <cstring>
#include <map>
#include <mutex>
#include <set>

#include "simulator/host/kept_address.hpp"
#include "simulator/host/other_threads.hpp"
#include "simulator/host/signals.hpp"
#include "simulator/host/source_lines.hpp"
#include "simulator/host/status_use.hpp"

namespace warpschool::host {
namespace {

/// Bounds on every page that was ever protected.
std::atomic<std::uint64_t> lowest_protected{~std::uint64_t{0}};
std::atomic<std::uint64_t> highest_protected{0};

/// What the program keeps for the device. It outlives the program's static destructors.
struct Keepsakes {
    std::mutex mutex;
    std::set<std::string, std::less<>> texts;
    std::map<std::uint64_t, KeptAddress> addresses;
};

std::size_t put_number(char* answer, std::uint64_t number) {
    std::memcpy(answer, &number, sizeof number);
    return sizeof number;
}

std::size_t obey_keeping(const link::Order& order, std::string_view payload, char* answer) {
    static auto* const kept = new Keepsakes;
    const std::lock_guard lock(kept->mutex);
    if (order.kind == link::OrderKind::KeepText) {
        const char* text = kept->texts.emplace(payload).first->c_str();
        return put_number(answer, reinterpret_cast<std::uint64_t>(text));
    }
    if (order.kind == link::OrderKind::Watch)
        kept->addresses.try_emplace(order.other, order.address);
    if (order.kind == link::OrderKind::Unwatch) kept->addresses.erase(order.other);
    if (order.kind != link::OrderKind::IsGone) return 0;
    const auto found = kept->addresses.find(order.other);
    return put_number(answer, found != kept->addresses.end() &&
                                  found->second.is_gone(reinterpret_cast<void*>(order.address)));
}

bool protect_pages(std::uint64_t start, std::uint64_t end, int protection) {
    if (protection != (PROT_READ | PROT_WRITE)) {
        lowest_protected = std::min(lowest_protected.load(), start);
        highest_protected = std::max(highest_protected.load(), end);
    }
    return mprotect(reinterpret_cast<void*>(start), end - start, protection) == 0;
}

void print_text(std::string_view text, std::FILE* stream) {
    std::fwrite(text.data(), 1, text.size(), stream);
    std::fflush(stream);
}

/// Every function that CUDA calls back takes up to three integers or pointers.
std::uint64_t run_function(std::uint64_t function, std::string_view payload) {
    std::array<std::uint64_t, 3> words{};
    payload.copy(reinterpret_cast<char*>(words.data()), sizeof words);
    using Function = std::uint64_t (*)(std::uint64_t, std::uint64_t, std::uint64_t);
    return reinterpret_cast<Function>(function)(words[0], words[1], words[2]);
}

}  // namespace

std::size_t obey(const link::Order& order, std::string_view payload, char* answer) {
    using enum link::OrderKind;
    auto* const place = reinterpret_cast<char*>(order.address);
    const auto count = static_cast<std::size_t>(order.value);
    switch (order.kind) {
        case Read:
        case ReadText: {
            const std::size_t bytes = order.kind == Read ? count : strnlen(place, count);
            std::memcpy(answer, place, bytes);
            return bytes;
        }
        case Write: std::memcpy(place, payload.data(), payload.size()); break;
        case Move: std::memmove(place, reinterpret_cast<const void*>(order.other), count); break;
        case Protect:
            return put_number(
                answer, protect_pages(order.address, order.other, static_cast<int>(order.value)));
        case Print: print_text(payload, order.value == STDOUT_FILENO ? stdout : stderr); break;
        case KeepText:
        case Watch:
        case Unwatch:
        case IsGone: return obey_keeping(order, payload, answer);
        case Line: {
            const trace::Location line = user_line();
            const std::size_t start = put_number(answer, line.line);
            return start + line.file.copy(answer + start, PATH_MAX);
        }
        case IsStatusDropped: return put_number(answer, is_status_dropped(payload));
        case IsCalledByUser: return put_number(answer, is_called_by_user());
        case HandlesPageFaults: return put_number(answer, handles_page_faults());
        case CountStillThreads: return put_number(answer, count_still_threads());
        case Run: return put_number(answer, run_function(order.address, payload));
        case Return:
        case StartHelper: break;
    }
    return 0;
}

bool may_be_protected(std::uint64_t address, std::uint64_t bytes) {
    return address < highest_protected && address + bytes > lowest_protected;
}

}  // namespace warpschool::host
