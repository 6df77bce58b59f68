#include "simulator/link/messages.hpp"

#include <algorithm>
#include <cstring>

namespace warpschool::link {
namespace {

// Stray bytes are most unlikely to begin with either.
constexpr std::uint64_t kCallMark = 0x6C6C6143'70726157;
constexpr std::uint64_t kAnswerMark = 0x77736E41'70726157;
constexpr std::size_t kLongestFileName = 4096;

enum Flag : std::uint32_t { kIsNewThread = 1, kUsesOwnStream = 2, kHasLine = 4, kAllFlags = 7 };

/// The name, the file and the arguments follow it.
struct CallHead {
    std::uint64_t mark = 0;
    std::uint32_t flags = 0;
    std::int32_t process = 0;
    std::int32_t line = 0;
    std::uint32_t name_bytes = 0;
    std::uint32_t file_bytes = 0;
    std::uint32_t argument_bytes = 0;
};

std::string_view take(std::string_view& rest, std::size_t bytes) {
    if (bytes > rest.size()) throw Nonsense{};
    const std::string_view taken = rest.substr(0, bytes);
    rest.remove_prefix(bytes);
    return taken;
}

}  // namespace

std::size_t write_request(const Request& request, char* outbox) {
    const std::string_view file = std::string_view(request.file).substr(0, kLongestFileName);
    const CallHead head{kCallMark,
                        (request.is_new_thread ? kIsNewThread : 0U) |
                            (request.uses_own_stream ? kUsesOwnStream : 0U) |
                            (request.has_line ? kHasLine : 0U),
                        request.process,
                        request.line,
                        static_cast<std::uint32_t>(request.name.size()),
                        static_cast<std::uint32_t>(file.size()),
                        static_cast<std::uint32_t>(request.arguments.size())};
    std::memcpy(outbox, &head, sizeof head);
    char* end = std::ranges::copy(request.name, outbox + sizeof head).out;
    end = std::ranges::copy(file, end).out;
    return std::ranges::copy(request.arguments, end).out - outbox;
}

void begin_answer(char* outbox) { std::memcpy(outbox, &kAnswerMark, kAnswerStart); }

FromProgram read_from_program(std::string_view message) {
    CallHead head;
    message.copy(reinterpret_cast<char*>(&head), sizeof head);
    if (head.mark == kAnswerMark) {
        take(message, kAnswerStart);
        return {.answer = message};
    }
    take(message, sizeof head);
    if (head.mark != kCallMark || head.flags > kAllFlags || head.process <= 0 || head.line < 0 ||
        head.file_bytes > kLongestFileName) {
        throw Nonsense{};
    }
    Request request{.name = std::string(take(message, head.name_bytes)),
                    .process = head.process,
                    .is_new_thread = (head.flags & kIsNewThread) != 0,
                    .uses_own_stream = (head.flags & kUsesOwnStream) != 0,
                    .has_line = (head.flags & kHasLine) != 0,
                    .line = head.line};
    request.file = take(message, head.file_bytes);
    request.arguments = take(message, head.argument_bytes);
    if (!message.empty()) throw Nonsense{};
    return {std::move(request)};
}

}  // namespace warpschool::link
