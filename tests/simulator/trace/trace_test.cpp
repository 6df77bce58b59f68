#include <fcntl.h>
#include <gmock/gmock.h>
#include <sys/stat.h>

#include <functional>
#include <random>

#include "simulator/trace/source_names.hpp"
#include "simulator/trace/writer.hpp"
#include "support/files.hpp"

namespace warpschool::trace {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::ThrowsMessage;

class TraceFile : public testing::Test {
protected:
    void write(const std::function<void(Writer&)>& add) const {
        Writer writer(open(file.c_str(), O_WRONLY | O_CREAT | O_TRUNC, 0600), "t4");
        add(writer);
    }

    static Phrase sample_note() { return phrase("note", -7, phrase("inner", "tile"), 8U); }

    static void add_sample(Writer& writer) {
        writer.add(Allocation{1, MemoryKind::Managed, ~std::uint64_t{0}, 400, "", {"a.cu", 3}});
        Launch launch;
        launch.kernel = "scale(float*)";
        launch.grid = {7, 8, 9};
        launch.resources.occupancy = 0.75;
        launch.counters.loads_in_flight = 4;
        launch.lines = {{{"a.cu", 9}, {.global_load_sectors = 1U << 20U}}};
        launch.traffic = {{1, 10, 20}};
        launch.longest_warp = 33;
        writer.add(launch);
        writer.add(Operation{.kind = OperationKind::Launch, .call = "cudaLaunchKernel"});
        writer.add(
            Operation{OperationKind::ElapsedTime, "", {}, 1, 2, 3, {}, {1, 5}, 6, 0, -1.5F, {0}});
        writer.add(Finding{FindingKind::Race,
                           Severity::Error,
                           phrase("first"),
                           {{"a.cu", 9, sample_note()}},
                           phrase("try")});
    }

    void expect_refusal(const char* cause) const {
        EXPECT_THAT([&] { read_trace(file); }, ThrowsMessage<std::runtime_error>(testing::AllOf(
                                                   HasSubstr(file.string()), HasSubstr(cause))));
    }

    support::TemporaryFolder folder;
    std::filesystem::path file = folder.path() / "trace";
};

TEST_F(TraceFile, KeepsWhatWasWritten) {
    write(add_sample);
    const Trace trace = read_trace(file);
    EXPECT_EQ(trace.device, "t4");
    EXPECT_EQ(trace.allocations.at(0).address, ~std::uint64_t{0});
    EXPECT_EQ(trace.allocations.at(0).kind, MemoryKind::Managed);
    const Launch& launch = trace.launches.at(0);
    EXPECT_THAT(launch.grid, ElementsAre(7, 8, 9));
    EXPECT_EQ(launch.resources.occupancy, 0.75);
    EXPECT_EQ(launch.counters, Counters{.loads_in_flight = 4});
    EXPECT_EQ(launch.lines.at(0).counters, Counters{.global_load_sectors = 1U << 20U});
    EXPECT_EQ(launch.traffic.at(0).bytes_written, 20U);
    EXPECT_EQ(launch.longest_warp, 33U);
    EXPECT_EQ(trace.operations.at(1).milliseconds, -1.5F);
    EXPECT_THAT(trace.operations.at(1).after, ElementsAre(0));
    EXPECT_THAT(trace.findings.at(0).locations, ElementsAre(Location{"a.cu", 9, sample_note()}));
}

TEST_F(TraceFile, MergesRepeatsIntoTheFirst) {
    write([](Writer& writer) {
        add_sample(writer);
        writer.add(Finding{FindingKind::Race,
                           Severity::Error,
                           phrase("again"),
                           {{"a.cu", 9, phrase("other")}},
                           {},
                           5});
        writer.add(Finding{FindingKind::Race, Severity::Warning, phrase("milder"), {{"a.cu", 9}}});
        writer.add(
            Finding{FindingKind::Race, Severity::Error, phrase("elsewhere"), {{"a.cu", 10}}});
        for (const char* text : {"one", "two", "one"}) {
            writer.add(Finding{FindingKind::Api, Severity::Error, phrase("nowhere", text), {{}}});
        }
    });
    std::vector<std::string> seen;
    for (const Finding& finding : read_trace(file).findings) {
        seen.push_back(finding.message.terms.back().text + std::to_string(finding.count));
    }
    EXPECT_THAT(seen, ElementsAre("first6", "milder1", "elsewhere1", "one2", "two1"));
}

TEST_F(TraceFile, AnExcerptShowsAllAndKeepsOnlyWhatAnErrorNeeds) {
    constexpr std::uint32_t kLaunches = 20'000;  // Several times what is read at once.
    for (const Severity severity : {Severity::Warning, Severity::Error}) {
        write([&](Writer& writer) {
            Launch launch;
            launch.lines.resize(1);
            for (std::uint32_t index = 0; index < kLaunches; ++index) {
                launch.longest_warp = index;
                writer.add(launch);
                writer.add(Operation{.kind = OperationKind::Launch, .call = "", .launch = index});
                if (index != 99) continue;
                Finding finding{FindingKind::StreamOrder, severity, phrase("late"), {}};
                finding.conflict.operations = {5, 99};
                writer.add(finding);
            }
            launch.longest_warp = 500;
            writer.replace(500, launch);
        });
        std::size_t seen = 0;
        const auto count = [&](std::size_t index, const Launch& launch) {
            seen += launch.longest_warp == index && launch.lines.size() == 1 ? 1 : 0;
        };
        const Trace trace = read_trace(file, {.operations = 10, .on_launch = count});
        EXPECT_EQ(seen, kLaunches + 1);
        EXPECT_EQ(trace.operations.size(), severity == Severity::Error ? 100U : 10U);
        EXPECT_EQ(trace.launches.size(), trace.operations.size());
        EXPECT_EQ(trace.findings.at(0).conflict.logged, 100U);
    }
}

TEST_F(TraceFile, YieldsWhatCameBeforeACutAnywhere) {
    EXPECT_EQ(read_trace(file).device, "");
    write(add_sample);
    const std::string whole = support::read_file(file);
    std::size_t operations = 0;
    for (std::size_t length = 0; length < whole.size(); ++length) {
        support::write_file(file, whole.substr(0, length));
        const Trace trace = read_trace(file);
        EXPECT_GE(trace.operations.size(), operations);
        EXPECT_TRUE(trace.findings.empty());
        operations = trace.operations.size();
    }
    EXPECT_EQ(operations, 2U);
}

TEST_F(TraceFile, DamageGivesAnErrorOrIndicesThatCanBeFollowed) {
    write(add_sample);
    const std::string whole = support::read_file(file);
    std::mt19937 random(1);
    int refused = 0;
    for (int round = 0; round < 2000; ++round) {
        std::string damaged = whole;
        damaged[random() % damaged.size()] = static_cast<char>(random());
        support::write_file(file, damaged);
        try {
            const Trace trace = read_trace(file);
            for (const Operation& operation : trace.operations) {
                EXPECT_LE(operation.destination.allocation, trace.allocations.size());
                EXPECT_TRUE(operation.kind != OperationKind::Launch ||
                            operation.launch < trace.launches.size());
            }
        } catch (const std::runtime_error&) {
            ++refused;
        }
    }
    EXPECT_GT(refused, 500);
}

TEST_F(TraceFile, RefusesWhatTheSimulatorNeverWrites) {
    write([](Writer& writer) { writer.add(Operation{.call = "", .after = {0}}); });
    expect_refusal("waits for a later one");
    write([](Writer& writer) {
        const Operation long_label{.call = std::string(100000, 'x')};
        for (int i = 0; i < 3000; ++i) writer.add(long_label);
    });
    expect_refusal("too much memory");
    support::write_file(file, "PASSED\n");
    expect_refusal("does not begin as a trace");
    support::write_file(file, "WSTRACE\x7F");
    expect_refusal("another version");
    std::filesystem::remove(file);
    ASSERT_EQ(mkfifo(file.c_str(), 0600), 0);
    expect_refusal("not a plain file");
}

TEST(TraceCounters, AddUpExceptForTheMaximum) {
    Counters sum{.warp_instructions = 1, .active_lanes = 32, .loads_in_flight = 3};
    sum += {.warp_instructions = 1, .active_lanes = 1, .loads_in_flight = 2};
    EXPECT_EQ(sum.loads_in_flight, 3U);
    EXPECT_EQ(sum.active_lanes_per_instruction(), 16.5);
    EXPECT_EQ(Counters{}.active_lanes_per_instruction(), 0);
}

TEST(SourceNames, DemangleOnlyWhatIsMangled) {
    EXPECT_EQ(demangle("_Z5scalePfi"), "scale(float*, int)");
    EXPECT_EQ(demangle("f"), "f");
    EXPECT_EQ(demangle("_Z999"), "_Z999");
    EXPECT_EQ(demangle("__nv_static_25__9b7c0a11_4_a_cu_8a1e5c2f__Z4fillPi"), "fill(int*)");
}

TEST(SourceNames, TellLibrariesFromTheUsersFiles) {
    for (const char* path :
         {"/usr/local/cuda/bin/../targets/x86_64-linux/include/cuda_runtime.h",
          "/opt/cuda/bin/../include/sm_60_atomic_functions.hpp", "/usr/include/thrust/sort.h",
          "/home/a/env/include/cub/cub.cuh", "/opt/cuda/include/cccl/cuda/std/atomic",
          "/home/a/env/lib/gcc/x86_64-conda-linux-gnu/12.4.0/include/c++/bits/stl_vector.h",
          "/home/a/school/common/helpers/warpschool/check.hpp",
          "../../../../src/libsanitizer/sanitizer_common/sanitizer_common_interceptors.inc",
          "/tmp/tmpxft_0001_00000000-6_a.cudafe1.stub.c"}) {
        EXPECT_TRUE(is_library_source(path)) << path;
    }
    for (const char* path : {"a.cu", "/home/a/cuda/include/matrix.cuh", "/home/a/thrust/sort.h",
                             "/home/a/include/cuda_helpers.h", "/home/a/helpers/timer.hpp"}) {
        EXPECT_FALSE(is_library_source(path)) << path;
    }
}

}  // namespace
}  // namespace warpschool::trace
