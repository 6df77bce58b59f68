// Code that a program compiles, links and loads as it runs.
#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "simulator/ptx/carried_ptx.hpp"
#include "simulator/ptx/module.hpp"
#include "support/files.hpp"

namespace warpschool {
namespace {

namespace fs = std::filesystem;
using testing::ElementsAre;
using testing::HasSubstr;

fs::path jit_file(const std::string& name) {
    return harness::source_path("tests/simulator/jit/programs/" + name);
}

toolchain::Simulation run_compiling(const std::vector<std::string>& arguments) {
    const fs::path program = harness::build(
        {.sources = {jit_file("compiling.cpp")}, .libraries = {"cuda", "nvrtc", "nvJitLink"}});
    return harness::run(program, arguments, {.profile = "h100"});
}

TEST(RunTimeCompiling, PrintsWhatAGpuPrinted) {
    const toolchain::Simulation run = run_compiling({});
    EXPECT_EQ(run.outcome.out, support::read_file(jit_file("compiling.expected")));
    EXPECT_FALSE(toolchain::has_error(run.trace)) << harness::describe(run);
    // The second launch is of a cubin, whose machine code gives the count.
    EXPECT_EQ(run.trace.launches.at(0).resources.registers, 0);
    EXPECT_GT(run.trace.launches.at(1).resources.registers, 0);
}

TEST(RunTimeCompiling, FindsFaultsAtTheLinesOfASourceThatIsInNoFile) {
    for (const char* form : {"ptx", "cubin", "lto"}) {
        const toolchain::Simulation run = run_compiling({form});
        std::vector<std::string> places;
        for (const trace::Finding& finding : run.trace.findings) {
            EXPECT_EQ(finding.kind, trace::FindingKind::OutOfBounds);
            const trace::Location& at = finding.locations.at(0);
            places.push_back(fs::path(at.file).filename().string() + ":" + std::to_string(at.line) +
                             " " + report::in_words(at.note));
        }
        EXPECT_THAT(places, ElementsAre(HasSubstr("made_up.cu:3 `p[2] = 7;"),
                                        HasSubstr("put.h:2 `__device__ inline void put")))
            << form;
    }
}

TEST(RunTimeCompiling, RefusesALinkThatLeavesNoPtxOfAFunction) {
    const toolchain::Simulation run = run_compiling({"mixed"});
    EXPECT_EQ(run.outcome.code, 3);
    EXPECT_THAT(harness::describe(run), HasSubstr("PTX calls a function in LTO-IR"));
}

TEST(DriversLinker, PrintsWhatAGpuPrinted) {
    const support::TemporaryFolder folder;
    const auto make = [&](std::vector<std::string> words, const char* product) {
        std::string path = (folder.path() / product).string();
        words.insert(words.begin(), {harness::tools().toolkit().nvcc, "-arch=sm_80", "-o", path});
        EXPECT_TRUE(harness::tools().runner().run({.arguments = words}).succeeded()) << product;
        return path;
    };
    const std::string object = make({"-dc", jit_file("part.cu")}, "part.o");
    const toolchain::Simulation run =
        harness::run(harness::build({.sources = {jit_file("linking.cu")}, .libraries = {"cuda"}}),
                     {make({"-rdc=true", "-fatbin", jit_file("part.cu")}, "part.fatbin"), object,
                      make({"-lib", object}, "part.a")});
    std::string expected = support::read_file(jit_file("linking.expected"));
    const toolchain::Toolkit& toolkit = harness::tools().toolkit();
    if (toolkit.major == 12 && toolkit.minor < 8) expected.erase(expected.find("== since CUDA"));
    EXPECT_EQ(run.outcome.out, expected);
    EXPECT_FALSE(toolchain::has_error(run.trace)) << harness::describe(run);
    EXPECT_THAT(harness::describe(run), HasSubstr("no input defines `twice`"));
}

TEST(CarriedPtx, ComesBackWholeOrNotAtAll) {
    const std::string cubin = ptx::carrying(ptx::empty_cubin(86), {"first", "second"});
    EXPECT_EQ(ptx::cubin_architecture(cubin), 86);
    EXPECT_THAT(ptx::ptx_in(cubin, 86), ElementsAre("first", "second"));
    EXPECT_THAT(ptx::ptx_in(ptx::empty_cubin(86), 86), ElementsAre());
    for (std::size_t size = ptx::kCubinHeaderBytes; size < cubin.size(); ++size)
        EXPECT_THROW(ptx::ptx_in(cubin.substr(0, size), 86), ptx::Error) << size;
}

TEST(NumberedVariables, CannotAskForMemoryOutOfAllProportion) {
    const auto with_count = [](const std::string& count) {
        return ptx::parse(".version 7.0 .target sm_80 .entry k() { .param .u64 %P<" + count +
                          ">; }");
    };
    EXPECT_EQ(with_count("3").functions.at(0).variables.at(2).name, "%P2");
    EXPECT_THROW(with_count("4000000000"), ptx::Error);
}

}  // namespace
}  // namespace warpschool
