#include <gmock/gmock.h>

#include "harness/errors.hpp"
#include "harness/simulated.hpp"
#include "support/error.hpp"
#include "support/files.hpp"
#include "support/local_runner.hpp"

namespace warpschool::toolchain {
namespace {

namespace fs = std::filesystem;
using testing::HasSubstr;
using testing::Not;

/// Sources and an empty cache, both under a path that nvcc cannot be given.
class Building : public testing::Test {
protected:
    fs::path write(const char* name, const std::string& text) const {
        support::write_file(place_ / name, text);
        return place_ / name;
    }

    std::string output_of(const Built& built) {
        EXPECT_TRUE(built.succeeded) << built.diagnostics;
        return runner_.run({.arguments = {built.file.string()}}).out;
    }

    support::TemporaryFolder folder_;
    fs::path place_ = folder_.path() / "it's a, b $HOME 中文";
    support::LocalRunner runner_;
    Toolchain tools_{runner_, harness::tools().installation(), harness::tools().toolkit(),
                     Cache(place_ / "cache", 1U << 30U)};
};

TEST_F(Building, IsCachedUntilAHeaderChanges) {
    const fs::path header = write("head, ers/number.h", "#define NUMBER 1\n");
    const CudaBuild request{.sources = {write("程序, 1.cu", R"(#include <cstdio>
        #include <number.h>
        int main() { int unused; std::printf("%d %s", NUMBER, TEXT); })")},
                            .defines = {R"(TEXT="a, $b")"},
                            .include_folders = {header.parent_path()}};
    const Built first = tools_.build(request);
    EXPECT_EQ(output_of(first), "1 a, $b");
    EXPECT_FALSE(first.cached);
    EXPECT_THAT(first.diagnostics,
                testing::StartsWith(request.sources[0].string() + "(3): warning"));
    EXPECT_THAT(first.headers, testing::Contains(header));

    const Built second = tools_.build(request);
    EXPECT_TRUE(second.cached);
    EXPECT_EQ(second.diagnostics, first.diagnostics);

    write("head, ers/number.h", "#define NUMBER 2\n");
    EXPECT_EQ(output_of(tools_.build(request)), "2 a, $b");
}

TEST_F(Building, ACompileErrorIsAResultAtTheUsersFile) {
    const fs::path source = write("bad.cu", "\nint main() { return missing; }\n");
    const Built built = tools_.build(CudaBuild{.sources = {source}});
    EXPECT_FALSE(built.succeeded);
    EXPECT_THAT(built.diagnostics, HasSubstr(source.string() + "(2): error"));
    EXPECT_THAT(built.diagnostics, Not(HasSubstr("warpschool_source")));
}

TEST_F(Building, RefusesWhatOnlyTheAssemblerSees) {
    const Built built = tools_.build(CudaBuild{.sources = {write("big.cu", R"(
        __global__ void big(float* p) { __shared__ float s[16384]; s[threadIdx.x] = *p; *p = s[5]; }
        int main() {})")}});
    EXPECT_FALSE(built.succeeded);
    EXPECT_THAT(built.diagnostics, HasSubstr("too much shared data"));
}

TEST_F(Building, ABrokenCompilerIsNotTheUsersFault) {
    const CudaBuild request{.sources = {write("fine.cu", "int main() {}")}, .architecture = 11};
    EXPECT_THAT(harness::message_of<support::Fault>([&] { tools_.build(request); }),
                HasSubstr("compute_11"));
}

TEST_F(Building, ReportsSpillsAndLinksTheDriverWithoutOne) {
    const Built built = tools_.build(CudaBuild{.sources = {write("spill.cu", R"(#include <cuda.h>
        extern "C" __global__ void light(float* p) { *p = 1; }
        extern "C" __global__ void __launch_bounds__(1024, 2) heavy(volatile float* p) {
            float kept[64];
            for (int i = 0; i < 64; ++i) kept[i] = p[i];
            for (int i = 0; i < 64; ++i) p[i] = kept[63 - i];
        }
        int main() { return cuInit(0); })")},
                                               .libraries = {"cuda"}});
    EXPECT_EQ(built.diagnostics, "");
    ASSERT_EQ(built.kernels.size(), 2U);
    for (const KernelAssembly& kernel : built.kernels) {
        EXPECT_GT(kernel.registers, 0);
        EXPECT_EQ(kernel.spill_store_bytes > 0, kernel.symbol == "heavy");
        EXPECT_EQ(kernel.spill_load_bytes > 0, kernel.symbol == "heavy");
    }
    EXPECT_TRUE(tools_.simulate({.arguments = {built.file.string()}}).outcome.succeeded());
}

TEST_F(Building, HostCodeSeesItsPrecompiledHeader) {
    const HostBuild request{
        .sources = {write("main.cpp", "int main() { puts(kWord); }")},
        .precompiled_header = write("prelude.hpp", "#include <stdio.h>\n#include \"word.hpp\"\n")};
    write("word.hpp", "constexpr auto kWord = \"one\";");
    EXPECT_EQ(output_of(tools_.build(request)), "one\n");
    EXPECT_TRUE(tools_.build(request).cached);
    write("word.hpp", "constexpr auto kWord = \"two\";");
    EXPECT_EQ(output_of(tools_.build(request)), "two\n");
}

TEST_F(Building, DamagedEntriesAreMadeAgain) {
    const HostBuild host{.sources = {write("main.cpp", "int main() { puts(\"whole\"); }")},
                         .precompiled_header = write("prelude.hpp", "#include <stdio.h>\n")};
    const CudaBuild cuda{.sources = {write("main.cu", R"(#include <cstdio>
        int main() { int unused; std::puts("whole"); })")}};
    tools_.build(host);
    const Built first = tools_.build(cuda);
    for (const auto& file : fs::recursive_directory_iterator(tools_.cache().folder())) {
        if (file.is_regular_file() && file.path().filename() != "checksum")
            fs::resize_file(file, file.file_size() / 2);
    }
    write("main.cpp", "int main() { puts(\"edited\"); }");
    EXPECT_EQ(output_of(tools_.build(host)), "edited\n");
    const Built second = tools_.build(cuda);
    EXPECT_EQ(output_of(second), "whole\n");
    EXPECT_EQ(second.diagnostics, first.diagnostics);
    EXPECT_EQ(second.headers, first.headers);
}

/// Saves a file just before the first command starts, as an editor might.
class SavingRunner : public support::LocalRunner {
public:
    std::function<void()> save;

    support::Outcome run(const support::Command& command) override {
        if (save) std::exchange(save, {})();
        return LocalRunner::run(command);
    }
};

TEST_F(Building, ASaveDuringACompileNeverPoisonsTheCache) {
    const std::string old_text = "#include <stdio.h>\nint main() { puts(\"old\"); }";
    const HostBuild request{.sources = {write("main.cpp", old_text)}};
    SavingRunner runner;
    runner.save = [&] { write("main.cpp", "#include <stdio.h>\nint main() { puts(\"new\"); }"); };
    EXPECT_EQ(output_of(tools_.with_runner(runner).build(request)), "new\n");
    write("main.cpp", old_text);
    EXPECT_EQ(output_of(tools_.build(request)), "old\n");
}

}  // namespace
}  // namespace warpschool::toolchain
