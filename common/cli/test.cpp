#include <fmt/core.h>

#include "cli/batch.hpp"
#include "cli/console.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::cli {
namespace {

constexpr const char* kNoSkips = "--no-skips";

struct SkippedTest {
    std::string name;
    std::string reason;

    /// A machine has a GPU or has none, so some tests cannot run on it.
    bool is_for_gpu() const {
        return reason.find("has a GPU") != std::string::npos ||
               reason.find("needs a GPU") != std::string::npos ||
               reason.find("no GPU") != std::string::npos;
    }
};

struct TestCounts {
    int passed = 0;
    int failed = 0;
    std::vector<SkippedTest> skipped;
};

/// What is after `opening` and before `closing`; empty if there is no opening.
std::string_view text_between(std::string_view text, std::string_view opening,
                              std::string_view closing) {
    const std::size_t at = text.find(opening);
    if (at == std::string_view::npos) return {};
    text.remove_prefix(at + opening.size());
    return text.substr(0, text.find(closing));
}

/// GoogleTest gives it below the place of the skip, and a script in its last line.
std::string reason_for_skip(std::string_view output) {
    if (output.find("[  SKIPPED ]") != std::string_view::npos) {
        return std::string(support::trim(text_between(output, ": Skipped\n", "[  SKIPPED ]")));
    }
    output = support::trim(output);
    return std::string(output.substr(output.rfind('\n') + 1));
}

/// Reads CTest's JUnit file. Its own totals call a test that could not be started "skipped".
TestCounts count_tests(std::string_view junit) {
    constexpr std::string_view kOpening = "<testcase ";
    TestCounts counts;
    for (std::size_t at = junit.find(kOpening); at != std::string_view::npos;
         at = junit.find(kOpening, at + 1)) {
        const std::string_view test = text_between(junit.substr(at), kOpening, kOpening);
        const std::string name(text_between(test, "name=\"", "\""));
        const std::string_view status = text_between(test, "status=\"", "\"");
        if (status == "run") {
            ++counts.passed;
        } else if (status == "disabled") {
            counts.skipped.push_back({name, "It is disabled."});
        } else if (test.find("<skipped message=\"SKIP_") != std::string_view::npos) {
            counts.skipped.push_back(
                {name, reason_for_skip(text_between(test, "<system-out>", "</system-out>"))});
        } else {
            ++counts.failed;
        }
    }
    return counts;
}

/// Names each test that was skipped for no good reason, and counts it as failed.
void fail_needless_skips(TestCounts& counts) {
    for (const SkippedTest& test : counts.skipped) {
        if (test.is_for_gpu()) continue;
        print(report::harmless(
            fmt::format("{} fails, as it did not run: {}\n", test.name, test.reason)));
    }
    counts.failed += static_cast<int>(
        std::erase_if(counts.skipped, [](const SkippedTest& test) { return !test.is_for_gpu(); }));
}

support::ExitStatus run_suite(const Arguments& arguments) {
    const std::filesystem::path tree = toolchain::Installation::locate().root;
    if (!std::filesystem::exists(tree / "CTestTestfile.cmake")) {
        throw support::UsageError(
            "this copy of the tool has no tests of its own: those are in a checkout of Warp "
            "School. `warpschool check --all` judges your answers.");
    }
    const support::TemporaryFolder scratch;
    const std::filesystem::path junit = scratch.path() / "results.xml";
    // Some tests wait for a time limit, or for another's compile, and would leave a core idle.
    const std::string jobs = std::to_string(usable_cores() + 1);
    support::Command ctest{
        .arguments = {WARPSCHOOL_CTEST, "--output-on-failure", "--no-tests=error", "--parallel",
                      jobs, "--output-junit", junit.string()},
        .directory = tree,
        .environment = {{"WARPSCHOOL_CHECKOUT", std::nullopt}},
        .out = support::Output::Inherit,
        .err = support::Output::Inherit};
    ctest.arguments.insert(ctest.arguments.end(), arguments.passed_on.begin(),
                           arguments.passed_on.end());
    const support::Outcome outcome = support::LocalRunner().run(ctest);
    if (!std::filesystem::exists(junit))
        throw support::Fault("ctest ran no tests, and " + outcome.describe() + ".");

    TestCounts counts = count_tests(support::read_file(junit));
    if (arguments.own.contains(kNoSkips)) fail_needless_skips(counts);
    print(fmt::format("{} passed, {} failed, {} skipped\n", counts.passed, counts.failed,
                      counts.skipped.size()));
    return outcome.succeeded() && counts.failed == 0 ? support::ExitStatus::Passed
                                                     : support::ExitStatus::Failed;
}

}  // namespace

Subcommand test_command() {
    return {
        .name = "test",
        .summary = "Run the project's own test suite",
        .options = {Option::PassedOn},
        .own_options = {{kNoSkips, nullptr, "A skipped test fails, unless a GPU is the reason"}},
        .examples = {"test", "test -- -R Cache      (what follows -- goes to ctest)"},
        .run = run_suite,
        .needs_toolkit = false};
}

}  // namespace warpschool::cli
