// Runs that are long, or large.
#include <fcntl.h>
#include <pty.h>
#include <sys/wait.h>

#include <array>
#include <csignal>
#include <nlohmann/json.hpp>

#include "cli/command_test.hpp"
#include "harness/waiting.hpp"
#include "support/descriptor.hpp"
#include "support/text.hpp"

namespace warpschool::cli {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;

constexpr const char* kLongProgram = R"(
    #include <csignal>
    #include <cstdio>
    #include <string>
    #include <unistd.h>
    __global__ void endless(int* cell, bool races) {
        if (races) *cell = blockIdx.x;
        for (int step = 0; step < 1000; ++step) __nanosleep(cell[1]);
    }
    __global__ void touch(int* cell) { *cell = 1; }
    int main(int, char** argv) {
        const std::string mode = argv[1];
        int* cells;
        cudaMalloc(&cells, size_t{2} << 30);
        cudaMemset(cells, 1, mode == "greedy" ? size_t{2} << 30 : 8);
        if (mode == "many") {
            cudaStream_t streams[2];
            for (cudaStream_t& stream : streams) cudaStreamCreate(&stream);
            for (int launch = 0; launch < 3000; ++launch)
                touch<<<1, 1, 0, streams[0]>>>(cells);
            if (argv[2]) touch<<<1, 1, 0, streams[1]>>>(cells);
            return cudaFree(cells);
        }
        if (mode == "catches") std::signal(SIGINT, [](int) { (void)!write(1, "caught\n", 7); });
        endless<<<2000000000, 256>>>(cells, mode == "races");
    })";

class LongRun : public CommandTest {
protected:
    LongRun() { scratch_.write("long.cu", kLongProgram); }

    void TearDown() override {
        if (process_ <= 0) return;
        kill(process_, SIGKILL);
        waitpid(process_, nullptr, 0);
    }

    void start_on_terminal(const char* mode) {
        winsize size{.ws_row = 24, .ws_col = 80, .ws_xpixel = 0, .ws_ypixel = 0};
        const std::string path = program();
        int terminal = -1;
        process_ = forkpty(&terminal, nullptr, nullptr, &size);
        ASSERT_GE(process_, 0);
        if (process_ == 0) {
            setenv("TERM", "xterm", 1);
            setenv("NO_COLOR", "1", 1);
            std::signal(SIGINT, SIG_DFL);
            if (chdir(scratch_.root().c_str()) == 0) {
                execl(path.c_str(), "warpschool", "run", "long.cu", "--report", "report.json", "--",
                      mode, nullptr);
            }
            _exit(127);
        }
        terminal_ = support::Descriptor(terminal);
        fcntl(terminal, F_SETFL, O_NONBLOCK);
    }

    bool has_drawn(const char* text) {
        std::array<char, 4096> buffer{};
        for (ssize_t count = 0; (count = read(terminal_.get(), buffer.data(), buffer.size())) > 0;)
            drawn_.append(buffer.data(), count);
        return drawn_.find(text) != std::string::npos;
    }

    bool draws(const char* text) {
        harness::eventually([&] { return has_drawn(text) || !harness::is_running(process_); });
        return has_drawn(text);
    }

    void press_control_c() { support::write_all(terminal_.get(), "\x03"); }

    /// The report, once the tool has died of Ctrl-C with its one launch unfinished.
    nlohmann::json unfinished_report() {
        EXPECT_TRUE(draws("1 launch is unfinished.")) << drawn_;
        int status = 0;
        EXPECT_TRUE(harness::eventually([&] {
            has_drawn("");
            return waitpid(process_, &status, WNOHANG) != 0;
        }));
        process_ = 0;
        EXPECT_TRUE(WIFSIGNALED(status) && WTERMSIG(status) == SIGINT);
        EXPECT_GT(drawn_.rfind("\x1b[r"), drawn_.rfind("\x1b[1;23r")) << "the last row is kept";
        nlohmann::json report = nlohmann::json::parse(scratch_.read("report.json"));
        const nlohmann::json& launch = report.at("launches").at(0);
        EXPECT_GT(launch.at("blocks_left"), 0);
        EXPECT_LT(launch.at("blocks_left"), 2'000'000'000);
        EXPECT_GT(launch.at("counters").at("warp_instructions"), 0);
        return report;
    }

    support::Outcome with_little_memory(const std::string& words) const {
        return harness::tools().runner().run(
            {.arguments = {"sh", "-c", "ulimit -m 400000 && exec \"$0\" " + words, program()},
             .directory = scratch_.root(),
             .environment = {{"WARPSCHOOL_CHECKOUT", std::nullopt}},
             .timeout = std::chrono::minutes(10)});
    }

    std::string drawn_;

private:
    pid_t process_ = 0;
    support::Descriptor terminal_;
};

TEST_F(LongRun, ShowsItsProgressAndReportsWhatItFoundBeforeControlC) {
    start_on_terminal("races");
    ASSERT_TRUE(draws(" of 2,000,000,000 blocks, about ")) << drawn_;
    EXPECT_THAT(drawn_, HasSubstr("launch 1, endless"));
    press_control_c();
    EXPECT_EQ(unfinished_report().at("findings").at(0).at("kind"), "race");
}

TEST_F(LongRun, AProgramThatCatchesControlCHearsOfItDuringALaunch) {
    start_on_terminal("catches");
    ASSERT_TRUE(draws(" blocks, about ")) << drawn_;
    press_control_c();
    ASSERT_TRUE(draws("caught"));
    usleep(300'000);  // Two presses in a shorter time count as one.
    press_control_c();
    EXPECT_TRUE(unfinished_report().at("findings").empty());
    EXPECT_THAT(drawn_, Not(HasSubstr("no errors")));
}

TEST_F(LongRun, LaunchesThatAreNotKeptStillCountAndAreStillDrawn) {
    const support::Outcome sound = warpschool({"run", "long.cu", "--", "many"});
    EXPECT_THAT(sound.err, AllOf(HasSubstr("3,000 launches, grid 1"), HasSubstr("and 2,99"),
                                 HasSubstr("3,000 global requests"), HasSubstr("no errors")));
    const support::Outcome late =
        warpschool(support::split("run long.cu --report report.json -- many late", ' '));
    EXPECT_EQ(late.code, 1);
    EXPECT_THAT(late.err, HasSubstr("Neither of the two marked with !"));
    EXPECT_EQ(nlohmann::json::parse(scratch_.read("report.json")).at("launches").size(), 3001U);
}

TEST_F(LongRun, AProgramIsStoppedBeforeItUsesUpTheMemory) {
    const support::Outcome greedy = with_little_memory("run long.cu -- greedy");
    EXPECT_EQ(greedy.code, 3);
    EXPECT_THAT(greedy.err, AllOf(HasSubstr("was about to use up the machine's memory"),
                                  Not(HasSubstr("no errors"))));
    EXPECT_TRUE(with_little_memory("run long.cu -- many").succeeded()) << "untouched is free";
}

TEST_F(LongRun, AnAnswerThatWouldUseUpTheMemoryFails) {
    scratch_.write(kAnswer, R"(
        void vector_add(const float*, const float*, float*, int) {
            void* bytes;
            cudaMalloc(&bytes, size_t{2} << 30);
            cudaMemset(bytes, 1, size_t{2} << 30);
            while (true) cudaDeviceSynchronize();
        })");
    const support::Outcome outcome = with_little_memory("check vector-add --device sim --json");
    EXPECT_EQ(outcome.code, 1) << outcome.err;
    EXPECT_THAT(outcome.out, HasSubstr("was about to use up the machine's memory"));
}

}  // namespace
}  // namespace warpschool::cli
