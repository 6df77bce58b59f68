// The libraries take part in checking as kernels do.
#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

constexpr const char* kMistakes = "tests/simulator/libraries/mistakes/mistakes.cu";

toolchain::Simulation run_case(const std::string& name) {
    static const std::filesystem::path program =
        harness::build({.sources = {kMistakes},
                        .libraries = {"cublas", "cufft", "curand", "cusolver", "cusparse"}});
    return harness::run(program, {name});
}

/// Takes the text up to the next ": " off the front.
std::string take_field(std::string& text) {
    std::string field = text.substr(0, text.find(": "));
    text.erase(0, field.size() + 2);
    return field;
}

TEST(LibraryMistakes, EachIsFoundAtItsLine) {
    int line = 0;
    int cases = 0;
    for (const std::string& text :
         support::split_lines(support::read_file(harness::source_path(kMistakes)))) {
        ++line;
        const std::size_t comment = text.find(";  // ");
        if (comment == std::string::npos) continue;
        ++cases;
        std::string phrase = text.substr(comment + 6);
        const std::string name = take_field(phrase);
        const std::string kind = take_field(phrase);
        const toolchain::Simulation run = run_case(name);
        SCOPED_TRACE(name + ": " + harness::describe(run));
        ASSERT_FALSE(run.trace.findings.empty());
        const trace::Finding& first = run.trace.findings.front();
        EXPECT_EQ(name_of(first.kind), kind);
        EXPECT_EQ(first.severity == trace::Severity::Warning, kind == "leak");
        EXPECT_THAT(report::in_words(first.message), testing::HasSubstr(phrase));
        EXPECT_EQ(first.locations.front().line, line);
        EXPECT_EQ(run.outcome.code == 3, kind == "unsupported");
    }
    EXPECT_GE(cases, 18);
}

TEST(LibraryMistakes, AdviceOnStreamsNamesTheLibrarysOwnCall) {
    EXPECT_THAT(report::in_words(run_case("streams").trace.findings.at(0).advice),
                testing::HasSubstr("cublasSetStream"));
}

TEST(LibraryMistakes, DestroyingACublasHandleWaitsForTheDevice) {
    const toolchain::Simulation run = run_case("destroy-waits");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.outcome.out, "1\n");
}

TEST(LibraryMistakes, SoundUseHasNoneAndIsInTheStreamLog) {
    const toolchain::Simulation run = run_case("sound");
    EXPECT_TRUE(run.trace.findings.empty()) << harness::describe(run);
    EXPECT_EQ(run.outcome.out, "560 70\n");
    std::vector<trace::Operation> calls = run.trace.operations;
    std::erase_if(calls, [](const auto& one) { return one.kind != trace::OperationKind::Library; });
    ASSERT_EQ(calls.size(), 6U);
    EXPECT_EQ(calls[0].call, "cublasSsyrk");
    EXPECT_EQ(calls[0].stream, 1U);
    ASSERT_EQ(calls[0].traffic.size(), 2U);
    EXPECT_EQ(calls[0].traffic[0].bytes_read, 64 * sizeof(float));
    EXPECT_EQ(calls[0].traffic[1].bytes_read, 0U);
    EXPECT_EQ(calls[0].traffic[1].bytes_written, 36 * sizeof(float));
}

}  // namespace
}  // namespace warpschool
