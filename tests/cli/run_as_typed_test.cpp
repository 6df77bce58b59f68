// `run` builds and runs programs in the ways that people do.
#include <nlohmann/json.hpp>

#include "cli/command_test.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::cli {
namespace {

using testing::HasSubstr;
using testing::Not;

constexpr const char* kSaysArchitecture = R"(#include <cstdio>
__global__ void say() {
#ifdef __CUDA_ARCH__
    printf("%d", __CUDA_ARCH__);
#endif
}
int main() { say<<<1, 1>>>(); return cudaDeviceSynchronize(); }
)";

class RunAsTyped : public CommandTest {
protected:
    support::Outcome shell(const std::string& line) const {
        const std::string path = program().parent_path().string() + ":" +
                                 harness::tools().toolkit().nvcc.parent_path().string() + ":" +
                                 support::environment_variable("PATH");
        return harness::tools().runner().run({.arguments = {"sh", "-c", line},
                                              .directory = scratch_.root(),
                                              .environment = {{"PATH", path}}});
    }

    nlohmann::json report() const { return nlohmann::json::parse(scratch_.read("report.json")); }
};

TEST_F(RunAsTyped, TakesNvccsOptionsAndACardThatRunsTheCode) {
    scratch_.write("first.h", "#define FIRST 7\n");
    scratch_.write("say.cpp", std::string("static_assert(FIRST == 7 && __cplusplus == 201402);\n") +
                                  kSaysArchitecture);
    const support::Outcome outcome = shell(
        "warpschool run -gencode=arch=compute_90,code=sm_90 -O3 --std c++14 -x cu say.cpp -o say "
        "-include first.h -lineinfo -Xcompiler '-Wall -fPIC' -rdc=true --report report.json");
    EXPECT_EQ(outcome.code, 0) << outcome.err;
    EXPECT_EQ(outcome.out, "900");
    EXPECT_EQ(report()["device"], "h100");
}

TEST_F(RunAsTyped, RefusesOptionsThatItCannotObey) {
    scratch_.write("a.cu", "int main() {}");
    for (const auto& [option, status, cause] : {std::tuple("-c", 2, "makes no program"),
                                                {"-arch=sm_81", 2, "no architecture 'sm_81'"},
                                                {"-arch", 2, "needs a value"},
                                                {"-Xcompiler=-DA=$(id)", 2, "to a shell"},
                                                {"--reprot", 2, "--reprot"}}) {
        const support::Outcome outcome = warpschool({"run", "a.cu", option});
        EXPECT_EQ(outcome.code, status) << option;
        EXPECT_THAT(outcome.err, HasSubstr(cause));
    }
}

TEST_F(RunAsTyped, NamesTheOptionsThatAreMissing) {
    scratch_.write("a.c", R"(int cuInit(unsigned), omp_get_thread_num(void), cube(void);
        int main(void) { return cuInit(0) + omp_get_thread_num() + cube(); })");
    EXPECT_THAT(
        warpschool({"run", "a.c"}).err,
        HasSubstr("hint: `cuInit` needs the option `-lcuda`.\n"
                  "hint: `omp_get_thread_num` needs the option `-Xcompiler -fopenmp`.\n\n"));
}

TEST_F(RunAsTyped, IgnoresNoPragmaInSilence) {
    scratch_.write("loop.h", "// #pragma acc loop\n#define LOOP _Pragma(\"acc kernels\")\n");
    scratch_.write("a.c", R"(#include <stdio.h>
        #include "loop.h"
        int main(void) {
        #  pragma omp parallel num_threads(3)
            putchar('x');
        })");
    support::Outcome outcome = warpschool({"run", "a.c"});
    EXPECT_EQ(outcome.out, "x");
    EXPECT_THAT(outcome.err, HasSubstr("a.c(4): warning: OpenMP pragmas are ignored"));
    EXPECT_THAT(outcome.err, HasSubstr("loop.h(2): warning: OpenACC pragmas are ignored"));
    outcome = warpschool({"run", "a.c", "-Xcompiler", "-fopenmp"});
    EXPECT_EQ(outcome.out, "xxx");
    EXPECT_THAT(outcome.err, Not(HasSubstr("OpenMP")));
}

TEST_F(RunAsTyped, OptimisesHostCodeAndLinksALibraryAgainWhenItChanges) {
    scratch_.write("a.c", R"(#include <stdio.h>
        int number(void);
        int main(void) { printf("%d", __OPTIMIZE__ * number()); })");
    for (const std::string number : {"1", "22"}) {
        scratch_.write("my lib/own.c", "int number(void) { return " + number + "; }");
        const support::Outcome outcome = shell(
            "nvcc -shared -cudart none -nodlink 'my lib/own.c' -o 'my lib/libown.so' && "
            "nvcc -lib 'my lib/own.c' -o own.a && "
            "warpschool run a.c own.a && warpschool run a.c '-Lmy lib' -lown");
        EXPECT_EQ(outcome.out, number + number) << outcome.err;
    }
}

TEST_F(RunAsTyped, SaysHowToBuildAFolderAndRunsWhatThatMakes) {
    scratch_.write("it's/say.cu", kSaysArchitecture);
    scratch_.write("it's/CMakeLists.txt",
                   "cmake_minimum_required(VERSION 3.25)\nproject(Say CUDA)\n"
                   "add_executable(say say.cu)\n");
    EXPECT_THAT(warpschool({"run", "it's"}).err, HasSubstr("cmake -S './it'\\''s' -B"));
    std::filesystem::remove(scratch_.root() / "it's/CMakeLists.txt");
    if (!support::find_program("make")) return;
    scratch_.write("it's/Makefile", "say: say.cu\n\tnvcc -O2 say.cu -o say\n");
    const support::Outcome advice = warpschool({"run", "it's"});
    EXPECT_EQ(advice.code, 2);
    const std::string commands = advice.err.substr(advice.err.find('\n'));
    const support::Outcome outcome = shell(support::replace_all(commands, "PROGRAM", "say"));
    EXPECT_THAT(outcome.out, testing::EndsWith("800"));
    EXPECT_THAT(outcome.err, HasSubstr("1 launch on the simulator (a100): no errors."));
}

TEST_F(RunAsTyped, AFailedLaunchOrCopyIsNotSummedUpAsNoErrors) {
    scratch_.write("a.cu", R"(#include <cstdio>
        __global__ void work() {}
        int main(int, char** argv) {
            if (*argv[1] == 'l') work<<<1, 2048>>>();
            if (*argv[1] == 'c') cudaMemcpy(argv, argv + 1, 1, static_cast<cudaMemcpyKind>(7));
            std::puts(cudaGetErrorName(cudaGetLastError()));
        })");
    for (const char* work : {"launch", "copy"}) {
        const support::Outcome outcome = warpschool({"run", "a.cu", "--", work});
        EXPECT_EQ(outcome.code, 0) << outcome.err;
        EXPECT_THAT(outcome.err, testing::EndsWith("(a100): 1 warning.\n"));
    }
}

TEST_F(RunAsTyped, CtrlCReachesTheProgramAndLeavesAReport) {
    scratch_.write("a.cu", R"(#include <unistd.h>
        #include <csignal>
        #include <cstdio>
        volatile sig_atomic_t stop = 0;
        __global__ void work() {}
        int main(int argc, char** argv) {
            if (argc > 1) std::signal(SIGINT, [](int) { stop = 1; });
            work<<<1, 1>>>();
            cudaDeviceSynchronize();
            kill(getppid(), SIGINT);
            while (!stop || argv[1][0] == 'd') {
                if (stop) kill(getppid(), SIGINT);
                usleep(1000);
            }
            work<<<1, 1>>>();
            std::puts("saved");
            return cudaDeviceSynchronize();
        })");
    const support::Outcome saved = warpschool({"run", "a.cu", "--", "save"});
    EXPECT_TRUE(saved.succeeded()) << saved.err;
    EXPECT_EQ(saved.out, "saved\n");
    EXPECT_THAT(saved.err, HasSubstr("2 launches on the simulator"));

    for (const std::string after : {"", " -- deaf"}) {
        std::filesystem::remove(scratch_.root() / "report.json");
        const support::Outcome outcome =
            warpschool(support::split("run a.cu --report report.json" + after, ' '));
        EXPECT_TRUE(outcome.was_interrupted()) << outcome.err;
        EXPECT_THAT(outcome.err,
                    HasSubstr("was interrupted. 1 launch on the simulator (a100) so far"));
        EXPECT_EQ(report()["launches"].size(), 1U);
    }
}

}  // namespace
}  // namespace warpschool::cli
