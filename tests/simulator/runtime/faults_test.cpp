// Each case of programs/faults.cu gets the findings that its comments call for, and no others.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <string>
#include <vector>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

/// A line that a finding must name.
struct Marker {
    std::string label;  ///< Such as "error: api".
    std::string file;
    int line = 0;

    bool is_named_by(const trace::Finding& finding) const {
        const auto is_here = [&](const trace::Location& location) {
            return location.line == line && location.file.ends_with(file);
        };
        return label == std::string(name_of(finding.severity)) + ": " +
                            std::string(name_of(finding.kind)) &&
               std::any_of(finding.locations.begin(), finding.locations.end(), is_here);
    }
};

std::map<std::string, std::vector<Marker>> markers_by_case() {
    std::map<std::string, std::vector<Marker>> markers;
    for (const auto& file : std::filesystem::directory_iterator(
             harness::source_path("tests/simulator/runtime/programs/faults"))) {
        std::string name;
        int number = 0;
        for (const std::string& line : support::split_lines(support::read_file(file))) {
            ++number;
            if (line.starts_with("CASE(")) name = line.substr(5, line.find(')') - 5);
            const std::size_t comment =
                std::min(line.find("// error: "), line.find("// warning: "));
            if (comment == std::string::npos) continue;
            markers[name].push_back({line.substr(comment + 3), file.path().filename(), number});
        }
    }
    return markers;
}

void expect_marked_findings(const toolchain::Simulation& run, const std::vector<Marker>& markers) {
    const std::vector<trace::Finding>& findings = run.trace.findings;
    for (const Marker& marker : markers) {
        EXPECT_TRUE(std::any_of(findings.begin(), findings.end(),
                                [&](const auto& finding) { return marker.is_named_by(finding); }))
            << "no " << marker.label << " at line " << marker.line;
    }
    for (const trace::Finding& finding : findings) {
        EXPECT_TRUE(std::any_of(markers.begin(), markers.end(),
                                [&](const Marker& marker) { return marker.is_named_by(finding); }))
            << "a false alarm: " << report::in_words(finding.message);
        EXPECT_FALSE(finding.advice.empty());
    }
}

class HostFaults : public testing::TestWithParam<const char*> {};

TEST_P(HostFaults, AreFoundAtTheirLinesAndNowhereElse) {
    const auto program = harness::build({.sources = {"tests/simulator/runtime/programs/faults.cu"},
                                         .libraries = {"cuda"},
                                         .host_optimisation = GetParam()});
    auto markers = markers_by_case();
    const auto names = support::split_lines(harness::run(program).outcome.out);
    ASSERT_GT(names.size(), markers.size());
    for (const std::string& name : names) {
        const auto run = harness::run(program, {name});
        SCOPED_TRACE(name + "\n" + run.outcome.out + harness::describe(run));
        expect_marked_findings(run, markers[name]);
        if (!toolchain::has_error(run.trace)) {
            EXPECT_EQ(run.outcome.succeeded(), name != "handled_by_giving_up");
        }
    }
}

// Whether a status is used is read from the host's machine code, which the optimiser changes.
INSTANTIATE_TEST_SUITE_P(Optimisation, HostFaults, testing::Values("-O0", "-O2"),
                         [](const auto& level) { return level.param + 1; });

}  // namespace
}  // namespace warpschool
