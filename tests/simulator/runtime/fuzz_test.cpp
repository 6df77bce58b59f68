// The test plays the program, and sends a real device what no program would.
#include <dlfcn.h>
#include <fcntl.h>
#include <gmock/gmock.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cstring>
#include <random>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "simulator/link/channel.hpp"
#include "simulator/link/messages.hpp"
#include "simulator/link/notices.hpp"
#include "simulator/trace/control.hpp"
#include "support/descriptor.hpp"
#include "support/files.hpp"
#include "support/system_calls.hpp"

namespace warpschool {
namespace {

using Random = std::mt19937_64;

std::filesystem::path our_runtime() {
    return harness::tools().installation().simulator(harness::tools().toolkit().major);
}

/// A device of its own, and the program's end of its first mailbox.
class LoneDevice {
public:
    LoneDevice() {
        const support::Descriptor file(memfd_create("arena", 0));
        EXPECT_EQ(ftruncate(file.get(), kArenaBytes), 0);
        start_ = mmap(nullptr, kArenaBytes, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
        support::Pipe pipe = support::make_pipe();
        fcntl(pipe.read.get(), F_SETFD, 0);
        std::vector<std::string> arguments{our_runtime().replace_filename("warpschool-device"),
                                           our_runtime()};
        for (const std::uint64_t number :
             {std::uint64_t(file.get()), std::uint64_t(pipe.read.get()), kPlace * 2, kArenaBytes,
              kPlace, kPlace / 2}) {
            arguments.push_back(std::to_string(number));
        }
        const std::vector<std::string> variables{
            std::string(trace::kTraceVariable) + "=" + (folder_.path() / "trace").string(),
            std::string(trace::kDevicesVariable) + "=2",
            std::string(trace::kMemoryVariable) + "=1000000", "OPENBLAS_NUM_THREADS=1",
            "ASAN_OPTIONS=allocator_may_return_null=1"};
        pid_t starter = 0;
        EXPECT_EQ(
            posix_spawn(&starter, arguments[0].c_str(), nullptr, nullptr,
                        support::exec_list(arguments).data(), support::exec_list(variables).data()),
            0);
        waitpid(starter, nullptr, 0);
        pipe_ = std::move(pipe.write);
        arena().owner(0) = getpid();
        channel.emplace(arena().mailbox(0), link::End::Program);
    }
    ~LoneDevice() { munmap(start_, kArenaBytes); }
    LoneDevice(const LoneDevice&) = delete;
    LoneDevice& operator=(const LoneDevice&) = delete;

    link::Arena arena() const { return {start_, kArenaBytes}; }
    trace::Trace trace() const { return trace::read_trace(folder_.path() / "trace"); }

    /// Its orders; nothing if it has ended, or is busy for longer than is worth waiting.
    std::optional<std::string_view> receive(unsigned patience) {
        for (; patience > 0 && arena().farewell() == link::Farewell::None; --patience) {
            if (const auto orders = channel->receive()) return orders;
            pollfd pipe{pipe_.get(), 0, 0};
            if (poll(&pipe, 1, 0) == 0) continue;
            EXPECT_NE(arena().farewell(), link::Farewell::None) << "it died without a word";
            break;
        }
        return std::nullopt;
    }

    std::optional<link::Channel> channel;

private:
    static constexpr std::uint64_t kArenaBytes = std::uint64_t{64} << 20U;
    static constexpr std::uint64_t kPlace = std::uint64_t{1} << 44U;

    support::TemporaryFolder folder_;
    void* start_ = nullptr;
    support::Descriptor pipe_;
};

/// Makes calls whose arguments, and whose memory, are small numbers, extremes and live handles.
class Fuzzer {
public:
    explicit Fuzzer(std::uint64_t seed) : random_(seed) {}

    /// @return false if the device can take no more calls.
    bool call(LoneDevice& device, const std::string& name, std::size_t argument_bytes) {
        link::Request request{name, std::string(argument_bytes, '\0'), getpid()};
        request.has_line = true;
        fill(request.arguments.data(), argument_bytes);
        device.channel->send(link::write_request(request, device.channel->outbox()));
        // A real program would have crashed long before the last of these.
        for (int exchange = 0; exchange < 30; ++exchange) {
            const std::optional<std::string_view> orders = device.receive(20);
            if (!orders) return false;
            if (!answer(*orders, *device.channel)) return true;
        }
        return false;
    }

    int successes = 0;

private:
    std::uint64_t word() {
        constexpr std::array<std::uint64_t, 5> kExtremes{~0ULL, 1ULL << 31U, 1ULL << 63U, 4096,
                                                         0x7FFF'0000'1000};
        const auto small = [&] {
            return random_() % 2 == 0 ? random_() % 3 : 1ULL << random_() % 7;
        };
        const std::uint64_t kind = random_() % 16;
        if (kind < 6 && !handed_out_.empty()) return handed_out_[random_() % handed_out_.size()];
        if (kind < 11) return small();
        if (kind < 14) return small() << 32U | small();
        return kind == 14 ? kExtremes[random_() % kExtremes.size()] : random_();
    }

    void fill(char* bytes, std::size_t count) {
        for (std::size_t done = 0; done < count; done += 8) {
            const std::uint64_t next = word();
            std::memcpy(bytes + done, &next, std::min<std::size_t>(8, count - done));
        }
    }

    /// @return false if the call is over.
    bool answer(std::string_view orders, link::Channel& channel) {
        using enum link::OrderKind;
        char* const outbox = channel.outbox();
        std::size_t end = link::kAnswerStart;
        while (!orders.empty()) {
            link::Order order;
            orders.copy(reinterpret_cast<char*>(&order), sizeof order);
            std::uint64_t value = 0;
            orders.substr(sizeof order, order.payload_bytes)
                .copy(reinterpret_cast<char*>(&value), 8);
            orders.remove_prefix(sizeof order + order.payload_bytes);
            std::size_t bytes = 8;
            switch (order.kind) {
                case Return: successes += order.value == 0 ? 1 : 0; return false;
                case Write:
                    if (order.payload_bytes <= 8 && value != 0) handed_out_.push_back(value);
                    continue;
                case Read: bytes = static_cast<std::size_t>(order.value); break;
                case ReadText: bytes = random_() % 4; break;
                case Move:
                case Print:
                case Watch:
                case Unwatch:
                case StartHelper: continue;
                default: break;
            }
            fill(outbox + end, bytes);
            if (order.kind == Line) std::memset(outbox + end, 0, bytes);
            end += bytes;
        }
        link::begin_answer(outbox);
        channel.send(end);
        return true;
    }

    Random random_;
    std::vector<std::uint64_t> handed_out_;
};

std::vector<std::pair<std::string, std::size_t>> known_calls() {
    static std::vector<std::pair<std::string, std::size_t>> calls;
    void* const library = dlopen(our_runtime().c_str(), RTLD_NOW);
    for (const auto& file : std::filesystem::directory_iterator(our_runtime().parent_path())) {
        const std::string name = file.path().filename();
        // Our cuRAND passes its arguments on to NVIDIA's.
        if (name.starts_with("libwarpschool_cu") && name.ends_with(".so") &&
            name.find("rand") == std::string::npos) {
            dlopen(file.path().c_str(), RTLD_NOW);
        }
    }
    reinterpret_cast<decltype(&warpschool_sim_list_calls)>(
        dlsym(library, "warpschool_sim_list_calls"))([](const char* name, std::size_t bytes) {
        // These wait for a helper, or are one, or end the run in a way that is known.
        for (const char* word : {"helper", "HostFunc", "Callback", "we lack", "__cuda"}) {
            if (std::strstr(name, word) != nullptr) return;
        }
        calls.emplace_back(name, bytes);
    });
    return calls;
}

/// @return How many calls succeeded.
int fuzz_devices(const std::vector<std::pair<std::string, std::size_t>>& calls, int devices) {
    std::vector<std::pair<std::string, std::size_t>> makers;
    std::ranges::copy_if(calls, std::back_inserter(makers), [](const auto& call) {
        return call.first.find("Create") != std::string::npos ||
               call.first.find("Malloc") != std::string::npos;
    });
    const std::string more = support::environment_variable("WARPSCHOOL_FUZZ_DEVICES");
    int successes = 0;
    for (int seed = 0; seed < (more.empty() ? devices : std::stoi(more)); ++seed) {
        LoneDevice device;
        Fuzzer fuzzer(seed);
        Random random(seed);
        std::string last;
        for (int count = 0; count < 1500; ++count) {
            const auto& from = random() % 5 == 0 ? makers : calls;
            const auto& [name, bytes] = from[random() % from.size()];
            last = name;
            if (!fuzzer.call(device, name, bytes)) break;
        }
        successes += fuzzer.successes;
        for (const trace::Finding& finding : device.trace().findings) {
            if (finding.kind != trace::FindingKind::Unsupported) continue;
            EXPECT_THAT(report::in_words(finding.message), testing::HasSubstr("does not support"))
                << "seed " << seed << ", in " << last;
        }
    }
    return successes;
}

TEST(Fuzz, NoCallBreaksTheDevice) {
    const auto calls = known_calls();
    ASSERT_GT(calls.size(), 250U);
    EXPECT_GT(fuzz_devices(calls, 250), 1000);
}

// Among all the calls, too few get as far as a graph with nodes in it.
TEST(Fuzz, NoCallBreaksAGraph) {
    auto calls = known_calls();
    std::erase_if(calls, [](const auto& call) {
        const std::string& name = call.first;
        return !name.starts_with("cudaGraph") && !name.starts_with("cuGraph") &&
               name.find("Capture") == std::string::npos && name != "cudaStreamCreate" &&
               name != "cudaEventCreate" && name != "cudaMallocAsync" && name != "cudaFreeAsync";
    });
    EXPECT_GT(fuzz_devices(calls, 30), 1000);
}

std::string damaged_message(Random& random) {
    std::string message(link::kMessageBytes, '\0');
    message.resize(link::write_request(
        {"cudaDeviceSynchronize", "x", 1, true, false, true, 7, "a.cu"}, message.data()));
    for (std::uint64_t changes = random() % 4; changes > 0; --changes) {
        message[random() % message.size()] = static_cast<char>(random());
    }
    message.resize(random() % 3 == 0 ? random() % (2 * message.size()) : message.size());
    return message;
}

TEST(Fuzz, TheReaderTakesOnlyWhatTheWriterWouldWrite) {
    Random random(1);
    int taken = 0;
    for (int round = 0; round < 3000; ++round) {
        const std::string message = damaged_message(random);
        try {
            const link::Request request = link::read_from_program(message).request.value();
            std::string again(message.size(), '\0');
            link::write_request(request, again.data());
            EXPECT_EQ(again, message);
            ++taken;
        } catch (const link::Nonsense&) {
            continue;
        }
    }
    EXPECT_THAT(taken, testing::AllOf(testing::Gt(300), testing::Lt(2700)));
}

TEST(Fuzz, NonsenseIsTheProgramsFault) {
    Random random(2);
    int refused = 0;
    for (int round = 0; round < 40; ++round) {
        LoneDevice device;
        const std::string message = damaged_message(random);
        message.copy(device.channel->outbox(), message.size());
        device.channel->send(round % 10 == 0 ? link::kMessageBytes + 1 : message.size());
        if (device.receive(2400)) continue;
        ++refused;
        EXPECT_EQ(device.arena().farewell_code(), trace::kExitFailed);
        EXPECT_EQ(device.trace().findings.at(0).kind, trace::FindingKind::Api);
    }
    EXPECT_GT(refused, 15);
}

}  // namespace
}  // namespace warpschool
