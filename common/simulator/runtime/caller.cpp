#include "simulator/runtime/caller.hpp"

#include <algorithm>
#include <array>
#include <cstring>
#include <utility>

namespace warpschool::runtime {
namespace {

using link::OrderKind;

/// Leaves room in a message for an order's own bytes, and for the answer to one question.
constexpr std::size_t kLongestPiece = link::kMessageBytes - 8192;

}  // namespace

link::Request Caller::next_call() {
    // What a call that was cut short left behind is for nobody.
    ordered_ = read_bytes_ = 0;
    reads_.clear();
    std::optional<std::string_view> message;
    while (!message) message = channel_.receive();
    std::optional<link::Request> request = link::read_from_program(*message).request;
    if (!request) throw link::Nonsense{};
    process_ = request->process;
    return std::move(*request);
}

void Caller::finish(int status) {
    if (!reads_.empty()) flush();
    add({.kind = OrderKind::Return, .value = status}, 0);
    channel_.send(std::exchange(ordered_, 0));
}

void Caller::tell(link::Order order, std::string_view payload) {
    payload = payload.substr(0, kLongestPiece);
    std::ranges::copy(payload, add(order, payload.size()));
}

std::uint64_t Caller::ask(link::Order order, std::string_view payload) {
    tell(order, payload);
    const std::string_view answer = exchange(order.kind == OrderKind::Run);
    std::uint64_t number = 0;
    if (answer.size() != sizeof number) throw link::Nonsense{};
    std::memcpy(&number, answer.data(), sizeof number);
    return number;
}

std::string Caller::ask_for_text(link::Order order) {
    if (!reads_.empty()) flush();
    tell(order);
    return std::string(exchange(false));
}

void Caller::read_later(std::uint64_t address, void* to, std::uint64_t bytes) {
    for (std::uint64_t done = 0; done < bytes;) {
        if (read_bytes_ == kLongestPiece) flush();
        const std::size_t piece = std::min(bytes - done, kLongestPiece - read_bytes_);
        add({OrderKind::Read, 0, address + done, 0, static_cast<std::int64_t>(piece)}, 0);
        reads_.push_back({static_cast<char*>(to) + done, piece});
        read_bytes_ += piece;
        done += piece;
    }
}

void Caller::write(std::uint64_t address, std::uint64_t bytes, const Source& source) {
    for (std::uint64_t done = 0; done < bytes; done += kLongestPiece) {
        const std::size_t piece = std::min(bytes - done, kLongestPiece);
        source(add({OrderKind::Write, 0, address + done}, piece), done, piece);
    }
}

void Caller::write(std::uint64_t address, const void* from, std::uint64_t bytes) {
    write(address, bytes, [&](char* to, std::uint64_t offset, std::size_t piece) {
        std::memcpy(to, static_cast<const char*>(from) + offset, piece);
    });
}

void Caller::print(int stream, std::string_view text) {
    for (std::size_t done = 0; done < text.size(); done += kLongestPiece) {
        tell({.kind = OrderKind::Print, .value = stream}, text.substr(done));
    }
}

std::uint64_t Caller::run(std::uint64_t function, std::uint64_t first, std::uint64_t second,
                          std::uint64_t third) {
    flush();
    const std::array words{first, second, third};
    return ask({OrderKind::Run, 0, function},
               {reinterpret_cast<const char*>(words.data()), sizeof words});
}

void Caller::flush() {
    if (ordered_ != 0 && !exchange(false).empty()) throw link::Nonsense{};
}

char* Caller::add(link::Order order, std::size_t payload_bytes) {
    if (ordered_ + sizeof order + payload_bytes > link::kMessageBytes) flush();
    order.payload_bytes = static_cast<std::uint32_t>(payload_bytes);
    char* const start = channel_.outbox() + ordered_;
    std::memcpy(start, &order, sizeof order);
    ordered_ += sizeof order + payload_bytes;
    return start + sizeof order;
}

// Returns what is left of the answer after the reads.
std::string_view Caller::exchange(bool runs_function) {
    const std::vector<Read> reads = std::exchange(reads_, {});
    const std::size_t read_bytes = std::exchange(read_bytes_, 0);
    channel_.send(std::exchange(ordered_, 0));
    while (true) {
        const std::optional<std::string_view> message = channel_.receive();
        if (!message) {
            if (!link::may_be_alive(process_)) throw CallerIsGone{};
            continue;
        }
        auto [request, answer] = link::read_from_program(*message);
        if (request) {
            nested_(*request, !runs_function);
            continue;
        }
        if (answer.size() < read_bytes) throw link::Nonsense{};
        for (const Read& read : reads) {
            std::memcpy(read.to, answer.data(), read.bytes);
            answer.remove_prefix(read.bytes);
        }
        return answer;
    }
}

}  // namespace warpschool::runtime
