/// @file
/// Reads a program's expected findings from its comments.
#pragma once

#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "report/wording/wording.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {

/// Takes the text up to the next ": " off the front.
inline std::string take_field(std::string& text) {
    std::string field = text.substr(0, text.find(": "));
    text.erase(0, field.size() + 2);
    return field;
}

/// Runs the case of each line that ends in "// case: kind: words of the message", and expects that
/// finding there, as the first. @return How many there are.
inline int expect_marked_findings(const char* source,
                                  toolchain::Simulation (*run_case)(const std::string&)) {
    int line = 0;
    int cases = 0;
    for (const std::string& text :
         support::split_lines(support::read_file(harness::source_path(source)))) {
        ++line;
        const std::size_t comment = text.find(";  // ");
        if (comment == std::string::npos) continue;
        ++cases;
        std::string phrase = text.substr(comment + 6);
        const std::string name = take_field(phrase);
        const std::string kind = take_field(phrase);
        const toolchain::Simulation run = run_case(name);
        SCOPED_TRACE(name + ": " + harness::describe(run));
        EXPECT_FALSE(run.trace.findings.empty());
        if (run.trace.findings.empty()) continue;
        const trace::Finding& first = run.trace.findings.front();
        EXPECT_EQ(name_of(first.kind), kind);
        EXPECT_EQ(first.severity == trace::Severity::Warning, kind == "leak");
        EXPECT_THAT(report::in_words(first.message), testing::HasSubstr(phrase));
        EXPECT_EQ(first.locations.front().line, line);
        EXPECT_EQ(run.outcome.code == 3, kind == "unsupported");
    }
    return cases;
}

}  // namespace warpschool
