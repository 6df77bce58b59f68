#include "simulator/trace/writer.hpp"

#include <sys/file.h>
#include <unistd.h>

#include <bit>
#include <cerrno>

#include "simulator/trace/format.hpp"

namespace warpschool::trace {

/// Appends one record to what is pending.
class Writer::Encoder {
public:
    explicit Encoder(Writer& writer) : out_(writer.pending_), strings_(writer.strings_) {}

    template <class... Content>
    void record(format::RecordType type, const Content&... content) {
        const std::size_t start = out_.size();
        out_.append(format::kLengthBytes, '\0');
        (*this)(type, content...);
        const std::size_t length = out_.size() - start - format::kLengthBytes;
        for (unsigned i = 0; i < format::kLengthBytes; ++i) {
            out_[start + i] = static_cast<char>(length >> (8 * i));
        }
    }

    template <class... Fields>
    void operator()(const Fields&... fields) {
        (put(fields), ...);
    }

private:
    void number(std::uint64_t value) {
        for (; value >= 0x80; value >>= 7U) out_ += static_cast<char>(value | 0x80U);
        out_ += static_cast<char>(value);
    }

    void put(const std::string& text) {
        const auto [entry, is_new] = strings_.try_emplace(text, strings_.size() + 1);
        number(is_new ? 0 : entry->second);
        if (!is_new) return;
        number(text.size());
        out_ += text;
    }

    void put(const Counters& counters) {
        std::uint64_t mask = 0;
        std::uint64_t bit = 1;
        for (const CounterField& field : kCounterFields) {
            if (counters.*field.member != 0) mask |= bit;
            bit <<= 1U;
        }
        number(mask);
        for (; mask != 0; mask &= mask - 1) {
            number(counters.*kCounterFields[std::countr_zero(mask)].member);
        }
    }

    template <class Element>
    void put(const std::vector<Element>& elements) {
        number(elements.size());
        for (const Element& element : elements) put(element);
    }

    template <class Value>
    void put(const Value& value) {
        if constexpr (std::is_floating_point_v<Value>) {
            number(std::bit_cast<std::uint64_t>(static_cast<double>(value)));
        } else if constexpr (std::is_signed_v<Value>) {
            number(value < 0 ? 0 : value);
        } else if constexpr (std::is_class_v<Value>) {
            format::transfer(*this, value);
        } else {
            number(static_cast<std::uint64_t>(value));
        }
    }

    std::string& out_;
    std::unordered_map<std::string, std::uint64_t>& strings_;
};

Writer::Writer(int descriptor, const std::string& device)
    : descriptor_(descriptor), pending_(format::kMagic) {
    pending_ += static_cast<char>(format::kVersion);
    Encoder(*this).record(format::RecordType::Device, device);
}

Writer::~Writer() {
    flush();
    close(descriptor_);
}

void Writer::add(const Allocation& allocation) {
    Encoder(*this).record(format::RecordType::Allocation, allocation);
}

void Writer::add(const Operation& operation) {
    Encoder(*this).record(format::RecordType::Operation, operation);
}

void Writer::add(const Launch& launch) {
    Encoder(*this).record(format::RecordType::Launch, launch);
}

void Writer::add(const Finding& finding) {
    const std::string identity = identity_of(finding);
    if (findings_.insert(identity).second) {
        Encoder(*this).record(format::RecordType::Finding, finding);
        return;
    }
    // The reader keeps only a repeat's count, so its phrases need not fill the table of strings.
    Finding repeat{finding.kind, finding.severity, {}, finding.locations, {}, finding.count};
    for (Location& location : repeat.locations) location.note = {};
    if (identity_of(repeat) != identity) repeat.message = finding.message;
    Encoder(*this).record(format::RecordType::Finding, repeat);
}

void Writer::replace(std::uint32_t index, const Operation& operation) {
    Encoder(*this).record(format::RecordType::LateOperation, index, operation);
}

void Writer::replace(std::uint32_t index, const Launch& launch) {
    Encoder(*this).record(format::RecordType::LateLaunch, index, launch);
}

void Writer::add_exit() {
    Encoder(*this).record(format::RecordType::Exit);
    // The next process of the program may want the file before this device has ended.
    if (flush()) flock(descriptor_, LOCK_UN);
}

bool Writer::flush() {
    while (!pending_.empty()) {
        const ssize_t written = write(descriptor_, pending_.data(), pending_.size());
        if (written < 0 && errno == EINTR) continue;
        if (written <= 0) return false;
        pending_.erase(0, static_cast<std::size_t>(written));
    }
    return true;
}

}  // namespace warpschool::trace
