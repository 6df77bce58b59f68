// A program that `run` starts can write to its own trace, so nothing in the file is trusted.
#include <fcntl.h>
#include <sys/stat.h>
#include <unistd.h>

#include <algorithm>
#include <bit>
#include <cerrno>
#include <cmath>
#include <cstring>
#include <limits>
#include <stdexcept>
#include <unordered_map>

#include "simulator/trace/format.hpp"
#include "simulator/trace/trace.hpp"

namespace warpschool::trace {
namespace {

constexpr std::uint64_t kMaxFileBytes = std::uint64_t{1} << 30U;
constexpr std::uint64_t kMaxDecodedBytes = std::uint64_t{4} << 30U;

/// Strings are stored once and counters sparsely, so a small file could ask for any amount.
std::uint64_t memory_allowed_for(std::uint64_t file_bytes) {
    return std::min(kMaxDecodedBytes, (std::uint64_t{16} << 20U) + 1024 * file_bytes);
}

void require_that(bool condition, const char* complaint) {
    if (!condition) throw std::runtime_error(complaint);
}

/// Reads the fields of records.
class Decoder {
public:
    explicit Decoder(std::uint64_t memory_allowed) : memory_left_(memory_allowed) {}

    void begin(std::string_view record) { rest_ = record; }
    bool at_end() const { return rest_.empty(); }

    template <class Content>
    Content read() {
        spend(sizeof(Content));
        Content content{};
        get(content);
        return content;
    }

    template <class... Fields>
    void operator()(Fields&... fields) {
        (get(fields), ...);
    }

private:
    void spend(std::uint64_t bytes) {
        require_that(bytes <= memory_left_, "it would need too much memory");
        memory_left_ -= bytes;
    }

    std::uint64_t number(std::uint64_t most = std::numeric_limits<std::uint64_t>::max()) {
        std::uint64_t value = 0;
        for (unsigned shift = 0;; shift += 7) {
            require_that(!rest_.empty() && shift < 64, "a record ends inside a number");
            const auto byte = static_cast<std::uint8_t>(rest_.front());
            rest_.remove_prefix(1);
            value |= std::uint64_t{byte & 0x7FU} << shift;
            if (byte < 0x80) break;
        }
        require_that(value <= most, "a number is out of range");
        return value;
    }

    std::uint64_t length() {
        const std::uint64_t value = number();
        require_that(value <= rest_.size(), "a length is greater than its record");
        return value;
    }

    void get(std::string& text) {
        std::uint64_t key = number(strings_.size());
        if (key == 0) {
            const std::uint64_t bytes = length();
            strings_.push_back(rest_.substr(0, bytes));
            rest_.remove_prefix(bytes);
            key = strings_.size();
        }
        spend(strings_[key - 1].size());
        text = strings_[key - 1];
    }

    void get(Counters& counters) {
        std::uint64_t mask = number(~std::uint64_t{0} >> (64 - kCounterFields.size()));
        for (; mask != 0; mask &= mask - 1) {
            counters.*kCounterFields[std::countr_zero(mask)].member = number();
        }
    }

    template <class Element>
    void get(std::vector<Element>& elements) {
        const std::uint64_t count = length();
        spend(count * sizeof(Element));
        elements.resize(count);
        for (Element& element : elements) get(element);
    }

    template <class Value>
    void get(Value& value) {
        if constexpr (std::is_floating_point_v<Value>) {
            const auto wide = std::bit_cast<double>(number());
            require_that(std::abs(wide) <= std::numeric_limits<Value>::max(),
                         "a number is not finite");
            value = static_cast<Value>(wide);
        } else if constexpr (std::is_enum_v<Value>) {
            value = static_cast<Value>(number(static_cast<std::uint64_t>(format::kLast<Value>)));
        } else if constexpr (std::is_class_v<Value>) {
            format::transfer(*this, value);
        } else {
            value = static_cast<Value>(number(std::numeric_limits<Value>::max()));
        }
    }

    std::string_view rest_;
    std::vector<std::string_view> strings_;
    std::uint64_t memory_left_;
};

/// Builds a trace in which every index can be followed without a check.
class Assembler {
public:
    explicit Assembler(std::uint64_t file_bytes) : decoder_(memory_allowed_for(file_bytes)) {}

    void take(std::string_view record) {
        decoder_.begin(record);
        switch (decoder_.read<format::RecordType>()) {
            case format::RecordType::Device: trace_.device = decoder_.read<std::string>(); break;
            case format::RecordType::Allocation: add(decoder_.read<Allocation>()); break;
            case format::RecordType::Operation: add(decoder_.read<Operation>()); break;
            case format::RecordType::Launch: add(decoder_.read<Launch>()); break;
            case format::RecordType::Finding: add(decoder_.read<Finding>()); break;
            case format::RecordType::LateOperation: replace(trace_.operations); break;
            case format::RecordType::LateLaunch: replace(trace_.launches); break;
            case format::RecordType::Exit: trace_.is_complete = true; break;
        }
        require_that(decoder_.at_end(), "a record is longer than its contents");
    }

    Trace finish() { return std::move(trace_); }

private:
    void add(Allocation allocation) {
        require_that(allocation.id >= 1 && allocation.id <= trace_.allocations.size() + 1,
                     "the allocations are out of order");
        if (allocation.id > trace_.allocations.size()) trace_.allocations.emplace_back();
        trace_.allocations[allocation.id - 1] = std::move(allocation);
    }

    template <class Content>
    void replace(std::vector<Content>& all) {
        const auto index = decoder_.read<std::uint32_t>();
        require_that(index < all.size(), "a record replaces one that there is not");
        auto content = decoder_.read<Content>();
        check(content, index);
        all[index] = std::move(content);
    }

    void add(Operation operation) {
        check(operation, trace_.operations.size());
        trace_.operations.push_back(std::move(operation));
    }

    void add(Launch launch) {
        check(launch, trace_.launches.size());
        trace_.launches.push_back(std::move(launch));
        trace_.is_complete = false;
    }

    void check(const Operation& operation, std::size_t index) const {
        require_that(std::max(operation.source.allocation, operation.destination.allocation) <=
                         trace_.allocations.size(),
                     "an operation names an unknown allocation");
        require_that(
            operation.kind != OperationKind::Launch || operation.launch < trace_.launches.size(),
            "an operation names an unknown launch");
        for (const Traffic& traffic : operation.traffic) {
            require_that(traffic.allocation <= trace_.allocations.size(),
                         "an operation names an unknown allocation");
        }
        for (const std::uint32_t earlier : operation.after) {
            require_that(earlier < index, "an operation waits for a later one");
        }
    }

    void check(const Launch& launch, std::size_t /*index*/) const {
        for (const Traffic& traffic : launch.traffic) {
            require_that(traffic.allocation >= 1 && traffic.allocation <= trace_.allocations.size(),
                         "a launch names an unknown allocation");
        }
    }

    void add(Finding finding) {
        finding.conflict.logged = static_cast<std::uint32_t>(trace_.operations.size());
        for (const std::uint32_t operation : finding.conflict.operations) {
            require_that(operation < trace_.operations.size(),
                         "a finding names an unknown operation");
        }
        const auto [entry, is_new] =
            findings_.try_emplace(identity_of(finding), trace_.findings.size());
        if (is_new) {
            trace_.findings.push_back(std::move(finding));
            return;
        }
        std::uint64_t& count = trace_.findings[entry->second].count;
        count += std::min(finding.count, ~count);
    }

    Decoder decoder_;
    Trace trace_;
    std::unordered_map<std::string, std::size_t> findings_;
};

/// A pipe or a link that was put in the file's place is refused.
std::string trace_bytes(int descriptor) {
    struct stat status {};
    if (descriptor < 0 || fstat(descriptor, &status) != 0) {
        throw std::runtime_error(std::strerror(errno));
    }
    require_that(S_ISREG(status.st_mode), "it is not a plain file");
    require_that(static_cast<std::uint64_t>(status.st_size) <= kMaxFileBytes,
                 "it is larger than 1 GiB");
    std::string bytes(static_cast<std::size_t>(status.st_size), '\0');
    for (std::size_t done = 0; done < bytes.size();) {
        const ssize_t got =
            pread(descriptor, bytes.data() + done, bytes.size() - done, static_cast<off_t>(done));
        if (got < 0 && errno != EINTR) throw std::runtime_error(std::strerror(errno));
        if (got == 0) bytes.resize(done);
        if (got > 0) done += static_cast<std::size_t>(got);
    }
    return bytes;
}

Trace decode_trace(std::string_view bytes) {
    const std::string_view magic = bytes.substr(0, format::kMagic.size());
    require_that(format::kMagic.starts_with(magic), "it does not begin as a trace does");
    if (bytes.size() == magic.size()) return {};
    require_that(static_cast<std::uint8_t>(bytes[magic.size()]) == format::kVersion,
                 "another version of the simulator wrote it");
    Assembler assembler(bytes.size());
    bytes.remove_prefix(magic.size() + 1);
    while (bytes.size() >= format::kLengthBytes) {
        std::size_t length = 0;
        for (unsigned i = 0; i < format::kLengthBytes; ++i) {
            length |= std::size_t{static_cast<std::uint8_t>(bytes[i])} << (8 * i);
        }
        bytes.remove_prefix(format::kLengthBytes);
        if (length > bytes.size()) break;
        assembler.take(bytes.substr(0, length));
        bytes.remove_prefix(length);
    }
    return assembler.finish();
}

}  // namespace

Trace read_trace(int descriptor) { return decode_trace(trace_bytes(descriptor)); }

Trace read_trace(const std::filesystem::path& file) {
    struct Opened {
        int descriptor;
        ~Opened() {
            if (descriptor >= 0) close(descriptor);
        }
    } const opened{open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW)};
    if (opened.descriptor < 0 && errno == ENOENT) return {};
    try {
        return read_trace(opened.descriptor);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot read the simulator's trace " + file.string() + ": " +
                                 error.what());
    }
}

}  // namespace warpschool::trace
