/// @file
/// A thread of the program, as the device reaches it.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <vector>

#include "simulator/link/channel.hpp"
#include "simulator/link/messages.hpp"

namespace warpschool::runtime {

/// A forked process has ended in the middle of a call.
struct CallerIsGone {};

/// The device's end of one mailbox. Orders are collected, and go out together when one of them
/// needs an answer. Whatever waits for the program may throw link::Nonsense or CallerIsGone.
class Caller {
public:
    /// Serves a call that arrives in place of an answer.
    /// @param interrupts It does not come from a function that the device asked the thread to run.
    using Nested = std::function<void(const link::Request& request, bool interrupts)>;
    /// Puts `bytes` of a write, from `offset` on, at `to`.
    using Source = std::function<void(char* to, std::uint64_t offset, std::size_t bytes)>;

    Caller(link::Mailbox& mailbox, Nested nested)
        : channel_(mailbox, link::End::Device), nested_(std::move(nested)) {}

    link::Request next_call();
    /// Ends the call in progress.
    void finish(int status);
    std::int32_t process() const { return process_; }

    /// Adds an order that has no answer.
    void tell(link::Order order, std::string_view payload = {});
    /// @name Sends an order, and waits for its answer.
    /// @{
    std::uint64_t ask(link::Order order, std::string_view payload = {});
    std::string ask_for_text(link::Order order);
    /// @}

    /// Fills `to` from the program's memory, by the next flush().
    void read_later(std::uint64_t address, void* to, std::uint64_t bytes);
    void write(std::uint64_t address, std::uint64_t bytes, const Source& source);
    void write(std::uint64_t address, const void* from, std::uint64_t bytes);
    void print(int stream, std::string_view text);

    /// Calls a function of the program's, and returns what it does.
    std::uint64_t run(std::uint64_t function, std::uint64_t first, std::uint64_t second = 0,
                      std::uint64_t third = 0);

    /// Waits until all orders so far have been carried out.
    void flush();

private:
    struct Read {
        void* to;
        std::size_t bytes;
    };

    char* add(link::Order order, std::size_t payload_bytes);
    std::string_view exchange(bool runs_function);

    link::Channel channel_;
    Nested nested_;
    std::int32_t process_ = 0;
    std::size_t ordered_ = 0;  ///< The bytes in the outbox.
    std::vector<Read> reads_;
    std::size_t read_bytes_ = 0;
};

}  // namespace warpschool::runtime
