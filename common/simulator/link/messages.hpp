/// @file
/// What a program and its device say to each other. Both run one build, so nothing has a version.
///
/// The program sends a call. The device replies with a list of orders. If the last of them is not
/// Return, the program sends an answer, and more orders follow.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace warpschool::link {

/// What the other end sent breaks the rules. No program does that through CUDA's functions.
struct Nonsense {};

/// A call of one function.
struct Request {
    std::string name;
    std::string arguments{};
    std::int32_t process = 0;
    bool is_new_thread = false;
    bool uses_own_stream = false;  ///< It came in by a per-thread entry point.
    bool has_line = false;         ///< Otherwise the device asks for the line, if it needs one.
    std::int32_t line = 0;
    std::string file{};
};

/// Writes a call into an outbox. @return Its length.
std::size_t write_request(const Request& request, char* outbox);

/// The bytes before an answer's contents.
inline constexpr std::size_t kAnswerStart = 8;
/// Marks what is in an outbox as an answer.
void begin_answer(char* outbox);

/// A message of the program's: a call, or else the contents of an answer.
struct FromProgram {
    std::optional<Request> request{};
    std::string_view answer{};
};

/// @throws Nonsense
FromProgram read_from_program(std::string_view message);

/// What the device can ask of a thread of the program. An answer of one number has eight bytes.
enum class OrderKind : std::uint32_t {
    Return,    ///< The call is over, with the status `value`.
    Read,      ///< Answer with `value` bytes from `address`.
    ReadText,  ///< The same, but stop at a null character.
    Write,     ///< Copy the payload to `address`.
    Move,      ///< Copy `value` bytes from `other` to `address`.
    Protect,   ///< Give the pages from `address` to `other` the protection `value`.
    Print,     ///< Print the payload on the standard stream `value`.
    KeepText,  ///< Answer with the address of a lasting copy of the payload.
    Watch,     ///< Watch whether the memory at `address` is freed, under the key `other`.
    Unwatch,   ///< Drop the key `other`.
    IsGone,    ///< Is the memory of the key `other` gone, with the stack ending at `address`?
    Line,      ///< Answer with the user's line: its number, and then its file.
    IsStatusDropped,  ///< Does the caller throw away the status of the call that the payload names?
    IsCalledByUser,   ///< Did the user's own code make the call?
    HandlesPageFaults,  ///< Is our handler of page faults in place?
    CountStillThreads,  ///< Answer with the number of other threads that sleep in a CUDA call, or
                        ///< with kSomeThreadMoves or kThreadsUnknown.
    StartHelper,        ///< Start a thread that sends HelperArrives.
    Run,                ///< Call the function at `address` with the three words of the payload.
};

/// @name Answers to CountStillThreads.
/// @{
inline constexpr std::uint64_t kSomeThreadMoves = ~std::uint64_t{0};
inline constexpr std::uint64_t kThreadsUnknown = kSomeThreadMoves - 1;
/// @}

/// One order. Its payload follows it.
struct Order {
    OrderKind kind = OrderKind::Return;
    std::uint32_t payload_bytes = 0;
    std::uint64_t address = 0;
    std::uint64_t other = 0;
    std::int64_t value = 0;
};

}  // namespace warpschool::link
