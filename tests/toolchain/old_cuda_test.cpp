// The hints for code from old tutorials, against what the real compilers say of it.

#include "toolchain/old_cuda.hpp"

#include <gmock/gmock.h>

#include "harness/errors.hpp"
#include "harness/simulated.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::toolchain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

/// The hints that end the diagnostics of a build, which has to fail.
std::vector<std::string> hints_after(const CudaBuild& request) {
    const Built built = harness::tools().build(request);
    EXPECT_FALSE(built.succeeded);
    std::vector<std::string> hints = support::split_lines(built.diagnostics);
    std::erase_if(hints, [](const std::string& line) { return !line.starts_with("hint: "); });
    return hints;
}

std::vector<std::string> hints_for(const std::string& source) {
    return hints_after({.sources = {harness::source_file(source)}});
}

bool has_cuda_13() { return harness::tools().toolkit().major >= 13; }

TEST(OldCuda, HeadersOfSamplesAndBooksGetAHint) {
    for (const auto& [header, phrase] : {std::pair{"cutil.h", "`cutil` belonged"},
                                         {"helper_functions.h", "NVIDIA's samples, not to CUDA"},
                                         {"cutil_math.h", "no operators"},
                                         {"../common/book.h", "came with a book"},
                                         {"cuPrintf.cu", "plain `printf`"}}) {
        EXPECT_THAT(hints_for("#include \"" + std::string(header) + "\"\n"),
                    ElementsAre(HasSubstr(phrase)));
    }
}

TEST(OldCuda, EachRemovedNameGetsOneHint) {
    EXPECT_THAT(hints_for(R"(
        texture<float, 2> picture;
        surface<void, 2> canvas;
        int main() { checkCudaErrors(cudaFree(0)); cudaUnbindTexture(0); })"),
                ElementsAre(HasSubstr("cudaCreateTextureObject"),
                            HasSubstr("cudaCreateSurfaceObject"), HasSubstr("CUDA_CHECK")));
}

// Only the device's pass refuses the first, and only the assembler the second.
TEST(OldCuda, ShufflesAndVotesWithNoMaskGetAHint) {
    EXPECT_THAT(
        hints_for("__global__ void sum(int* x) { *x = __shfl_down(*x, 1) + __shfl(*x, 0); }"),
        ElementsAre(HasSubstr("__shfl_down_sync")));
    EXPECT_THAT(hints_for("__global__ void vote(int* x) { *x = __ballot(*x); }\nint main() {}"),
                ElementsAre(HasSubstr("__ballot_sync")));
}

TEST(OldCuda, WhatCuda13RemovedGetsAHintFromEitherCompiler) {
    if (!has_cuda_13()) {
        GTEST_SKIP() << "This toolkit still has them.";
    }
    const std::string source = R"(#include <cuda_runtime.h>
        int ask(cudaDeviceProp card) {
            cudaThreadSynchronize();
            cudaMemPrefetchAsync(&card, 4, 0, 0);
            return card.clockRate + card.memoryClockRate + card.computeMode +
                   card.kernelExecTimeoutEnabled + card.singleToDoublePrecisionPerfRatio +
                   card.deviceOverlap + card.maxTexture1DLinear + card.cooperativeMultiDeviceLaunch;
        })";
    const std::vector<std::string> hints = hints_for(source);
    EXPECT_THAT(hints, ElementsAre(HasSubstr("cudaDeviceSynchronize"), HasSubstr("cudaMemLocation"),
                                   HasSubstr("AttrClockRate"), HasSubstr("AttrMemoryClockRate"),
                                   HasSubstr("AttrComputeMode"), HasSubstr("AttrKernelExecTimeout"),
                                   HasSubstr("AttrSingleToDouble"), HasSubstr("asyncEngineCount"),
                                   HasSubstr("LinearMaxWidth"), HasSubstr("cooperativeLaunch")));

    const support::TemporaryFolder folder;
    support::write_file(folder.path() / "host.cpp", source);
    EXPECT_EQ(hints_after({.sources = {folder.path() / "host.cpp"}}), hints);
}

TEST(OldCuda, WhatTheHintsRecommendCompiles) {
    const Built built = harness::tools().build(CudaBuild{.sources = {harness::source_file(R"(
        __global__ void sum(int* x) {
            *x = __shfl_down_sync(0xffffffff, *x, 1) + __ballot_sync(0xffffffff, *x);
        }
        int main() {
            cudaDeviceProp card{};
            cudaDeviceAttr attributes[] = {cudaDevAttrClockRate, cudaDevAttrMemoryClockRate,
                cudaDevAttrComputeMode, cudaDevAttrKernelExecTimeout,
                cudaDevAttrSingleToDoublePrecisionPerfRatio};
            cudaDeviceGetTexture1DLinearMaxWidth(nullptr, nullptr, 0);
        #if CUDART_VERSION >= 13000
            cudaMemPrefetchAsync(nullptr, 4, {cudaMemLocationTypeDevice, 0}, 0);
        #endif
            return card.asyncEngineCount + card.cooperativeLaunch + attributes[0];
        })")}});
    EXPECT_TRUE(built.succeeded);
    EXPECT_EQ(built.diagnostics, "");
}

TEST(OldCuda, WaitingInAKernelAndOldSparseRoutinesGetAHint) {
    EXPECT_THAT(hints_for("__global__ void wait() { cudaDeviceSynchronize(); }"),
                ElementsAre(HasSubstr("cudaStreamTailLaunch")));
    EXPECT_THAT(hints_for("int main() { cusparseSdense2csr(); cusparseDcsrmv(); }"),
                ElementsAre(HasSubstr("cusparseDenseToSparse"), HasSubstr("cusparseSpMV")));
}

TEST(OldCuda, AnOldLibraryGetsAHint) {
    EXPECT_THAT(
        hints_after({.sources = {harness::source_file("int main() {}")}, .libraries = {"cutil"}}),
        ElementsAre(HasSubstr("`cutil` belonged")));
}

TEST(OldCuda, ADroppedArchitectureGetsAHint) {
    const CudaBuild request{.sources = {harness::source_file("int main() {}")}, .architecture = 35};
    EXPECT_THAT(harness::message_of<support::Fault>([&] { harness::tools().build(request); }),
                HasSubstr("hint: CUDA 12 builds for `sm_50`"));
}

TEST(OldCuda, MistakesThatOnlyLookOldGetNone) {
    EXPECT_THAT(hints_for("#include \"my_cutil.h\"\n"), IsEmpty());
    EXPECT_THAT(hints_for(R"(struct Card {};
        int ask(Card card) {
            return card.clockRate + texture + __shfl_downward(1);  // cutil.h: No such file
        })"),
                IsEmpty());
}

TEST(OldCuda, TheManualHasEveryHint) {
    const std::string page = support::read_file(harness::source_path("docs/old_tutorials.md"));
    for (const std::string& replacement : all_replacements()) {
        EXPECT_THAT(page, HasSubstr(replacement));
    }
}

}  // namespace
}  // namespace warpschool::toolchain
