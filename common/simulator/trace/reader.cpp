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
#include <utility>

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

    void begin(std::string_view record) {
        rest_ = record;
        spent_on_record_ = 0;
    }
    /// Says that what was read of this record is not kept.
    void discard() { memory_left_ += std::exchange(spent_on_record_, 0); }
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
        spent_on_record_ += bytes;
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
            spend(sizeof(std::string) + bytes);
            spent_on_record_ -= sizeof(std::string) + bytes;  // The table keeps it in any case.
            strings_.emplace_back(rest_.substr(0, bytes));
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
    std::vector<std::string> strings_;
    std::uint64_t memory_left_;
    std::uint64_t spent_on_record_ = 0;
};

/// Builds a trace in which every index can be followed without a check.
class Assembler {
public:
    /// @param outlined So many entries of the stream log are kept in spite of the excerpt.
    Assembler(std::uint64_t file_bytes, const Excerpt& excerpt, std::size_t outlined)
        : decoder_(memory_allowed_for(file_bytes)),
          excerpt_(excerpt),
          most_detailed_(excerpt.operations.value_or(SIZE_MAX)),
          most_kept_(std::max(most_detailed_, outlined)) {}

    void take(std::string_view record) {
        decoder_.begin(record);
        switch (decoder_.read<format::RecordType>()) {
            case format::RecordType::Device: trace_.device = decoder_.read<std::string>(); break;
            case format::RecordType::Allocation: add(decoder_.read<Allocation>()); break;
            case format::RecordType::Operation: add(decoder_.read<Operation>()); break;
            case format::RecordType::Launch: add(decoder_.read<Launch>()); break;
            case format::RecordType::Finding: add(decoder_.read<Finding>()); break;
            case format::RecordType::LateOperation: replace<Operation>(operations_); break;
            case format::RecordType::LateLaunch: replace<Launch>(launches_); break;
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
    void replace(std::size_t count) {
        const auto index = decoder_.read<std::uint32_t>();
        require_that(index < count, "a record replaces one that there is not");
        place(decoder_.read<Content>(), index);
    }

    void add(Operation operation) {
        if (operations_ < most_kept_) trace_.operations.emplace_back();
        place(std::move(operation), operations_++);
    }

    void add(Launch launch) {
        if (operations_ < most_kept_) trace_.launches.emplace_back();
        place(std::move(launch), launches_++);
        trace_.is_complete = false;
    }

    void place(Operation operation, std::size_t index) {
        check(operation, index);
        if (excerpt_.on_operation) excerpt_.on_operation(index, operation);
        if (index >= trace_.operations.size()) return decoder_.discard();
        trace_.operations[index] = std::move(operation);
    }

    void place(Launch launch, std::size_t index) {
        check(launch);
        if (excerpt_.on_launch) excerpt_.on_launch(index, launch);
        if (index >= trace_.launches.size()) return decoder_.discard();
        if (index >= most_detailed_) launch.lines = std::vector<LineCounters>();
        trace_.launches[index] = std::move(launch);
    }

    void check(const Operation& operation, std::size_t index) const {
        require_that(std::max(operation.source.allocation, operation.destination.allocation) <=
                         trace_.allocations.size(),
                     "an operation names an unknown allocation");
        const std::size_t launches = index < most_kept_ ? trace_.launches.size() : launches_;
        require_that(operation.kind != OperationKind::Launch || operation.launch < launches,
                     "an operation names an unknown launch");
        for (const Traffic& traffic : operation.traffic) {
            require_that(traffic.allocation <= trace_.allocations.size(),
                         "an operation names an unknown allocation");
        }
        for (const std::uint32_t earlier : operation.after) {
            require_that(earlier < index, "an operation waits for a later one");
        }
    }

    void check(const Launch& launch) const {
        for (const Traffic& traffic : launch.traffic) {
            require_that(traffic.allocation >= 1 && traffic.allocation <= trace_.allocations.size(),
                         "a launch names an unknown allocation");
        }
    }

    void add(Finding finding) {
        finding.conflict.logged = static_cast<std::uint32_t>(operations_);
        for (const std::uint32_t operation : finding.conflict.operations) {
            require_that(operation < operations_, "a finding names an unknown operation");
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
    const Excerpt& excerpt_;
    std::size_t most_detailed_;
    std::size_t most_kept_;
    Trace trace_;
    std::size_t operations_ = 0;
    std::size_t launches_ = 0;
    std::unordered_map<std::string, std::size_t> findings_;
};

/// Hands out a file's bytes in order, and holds only a few of them at a time.
class TraceBytes {
public:
    /// A pipe or a link that was put in the file's place is refused.
    explicit TraceBytes(int descriptor) : descriptor_(descriptor) {
        struct stat status {};
        if (descriptor < 0 || fstat(descriptor, &status) != 0) {
            throw std::runtime_error(std::strerror(errno));
        }
        require_that(S_ISREG(status.st_mode), "it is not a plain file");
        size_ = static_cast<std::uint64_t>(status.st_size);
    }

    std::uint64_t size() const { return size_; }

    /// The next bytes, until the next call. There are fewer only at the end.
    std::string_view take(std::size_t count) {
        if (held_.size() - taken_ < count) fetch(count);
        const std::string_view bytes = std::string_view(held_).substr(taken_, count);
        taken_ += bytes.size();
        return bytes;
    }

private:
    void fetch(std::size_t count) {
        start_ += std::exchange(taken_, 0);
        const std::uint64_t wanted = std::min(std::max(count, kChunkBytes), size_ - start_);
        require_that(wanted <= kMaxFileBytes, "a record is larger than 1 GiB");
        held_.resize(wanted);
        for (std::size_t done = 0; done < held_.size();) {
            const ssize_t got = pread(descriptor_, held_.data() + done, held_.size() - done,
                                      static_cast<off_t>(start_ + done));
            if (got < 0 && errno != EINTR) throw std::runtime_error(std::strerror(errno));
            if (got == 0) held_.resize(done);
            if (got > 0) done += static_cast<std::size_t>(got);
        }
    }

    static constexpr std::size_t kChunkBytes = std::size_t{256} << 10U;

    int descriptor_;
    std::uint64_t size_ = 0;
    std::uint64_t start_ = 0;  ///< Where in the file `held_` is from.
    std::string held_;
    std::size_t taken_ = 0;
};

Trace decode_trace(int descriptor, const Excerpt& excerpt, std::size_t outlined) {
    TraceBytes bytes(descriptor);
    require_that(excerpt.operations || bytes.size() <= kMaxFileBytes, "it is larger than 1 GiB");
    require_that(format::kMagic.starts_with(bytes.take(format::kMagic.size())),
                 "it does not begin as a trace does");
    const std::string_view version = bytes.take(1);
    if (version.empty()) return {};
    require_that(static_cast<std::uint8_t>(version[0]) == format::kVersion,
                 "another version of the simulator wrote it");
    Assembler assembler(bytes.size(), excerpt, outlined);
    while (true) {
        const std::string_view prefix = bytes.take(format::kLengthBytes);
        if (prefix.size() < format::kLengthBytes) break;
        std::size_t length = 0;
        for (unsigned i = 0; i < format::kLengthBytes; ++i) {
            length |= std::size_t{static_cast<std::uint8_t>(prefix[i])} << (8 * i);
        }
        const std::string_view record = bytes.take(length);
        if (record.size() < length) break;
        assembler.take(record);
    }
    return assembler.finish();
}

}  // namespace

Trace read_trace(int descriptor, const Excerpt& excerpt) {
    Trace trace = decode_trace(descriptor, excerpt, 0);
    std::size_t needed = 0;
    for (const Finding& finding : trace.findings) {
        if (finding.severity == Severity::Error && !finding.conflict.operations.empty())
            needed = std::max<std::size_t>(needed, finding.conflict.logged);
    }
    if (needed <= trace.operations.size()) return trace;
    return decode_trace(descriptor, {.operations = excerpt.operations}, needed);
}

Trace read_trace(const std::filesystem::path& file, const Excerpt& excerpt) {
    struct Opened {
        int descriptor;
        ~Opened() {
            if (descriptor >= 0) close(descriptor);
        }
    } const opened{open(file.c_str(), O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOFOLLOW)};
    if (opened.descriptor < 0 && errno == ENOENT) return {};
    try {
        return read_trace(opened.descriptor, excerpt);
    } catch (const std::runtime_error& error) {
        throw std::runtime_error("cannot read the simulator's trace " + file.string() + ": " +
                                 error.what());
    }
}

}  // namespace warpschool::trace
