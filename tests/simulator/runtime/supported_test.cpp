// Writes docs/supported.md if WARPSCHOOL_UPDATE_DOCS is set, and checks that it is current.
#include <gtest/gtest.h>

#include <set>
#include <string>

#include "harness/simulated.hpp"
#include "simulator/machine/memory_and_control/tables.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

constexpr const char* kSupportedHeading = R"(# What the simulator supports

Anything that is not on this page is [refused by name](findings/unsupported.md). The page is made
from the simulator's exports and instruction tables, by running `runtime_test` with
`WARPSCHOOL_UPDATE_DOCS=1`. [The host API](host_api.md) says how the functions behave.
)";

/// The functions that are ours, and no weak stubs, under the names that users write.
std::set<std::string> implemented_functions() {
    const toolchain::Toolchain& tools = harness::tools();
    const support::Outcome symbols =
        tools.runner().run({{WARPSCHOOL_NM, "--dynamic", "--defined-only",
                             tools.installation().simulator(tools.toolkit().major)}});
    std::set<std::string> names;
    for (const std::string& line : support::split_lines(symbols.out)) {
        const std::size_t start = line.find(" T cu");
        if (start == std::string::npos || line.find("_pt") != std::string::npos) continue;
        const std::string symbol = line.substr(start + 3);
        names.insert(symbol.substr(0, symbol.find_first_of("_@")));
    }
    return names;
}

std::string function_section(const std::string& title, bool is_runtime) {
    constexpr std::size_t kWidth = 100;
    std::vector<std::string> lines{""};
    for (const std::string& name : implemented_functions()) {
        if (name.starts_with("cuda") != is_runtime) continue;
        if (lines.back().size() + name.size() + 3 > kWidth) lines.emplace_back();
        lines.back() += (lines.back().empty() ? "`" : " `") + name + "`";
    }
    return "\n## " + title + "\n\n" + support::join(lines, "\n") + "\n";
}

std::string instruction_sections() {
    std::string text = "\n## PTX instructions\n";
    for (const machine::FormTable& table : machine::instruction_set().tables()) {
        text += "\n### " + std::string(table.title) + "\n\n| instruction | forms |\n|---|---|\n";
        for (const machine::Form& form : table.forms) {
            text += "| `" + std::string(name_of(form.opcode)) + "` | " +
                    support::replace_all(std::string(form.supported), "|", "\\|") + " |\n";
        }
    }
    return text;
}

TEST(SupportedPage, IsCurrent) {
    const std::string page = kSupportedHeading + function_section("Runtime API", true) +
                             function_section("Driver API", false) + instruction_sections();
    ASSERT_NE(page.find("`cudaMalloc`"), std::string::npos);
    ASSERT_EQ(page.find("`cudaFreeMipmappedArray`"), std::string::npos);
    const auto file = harness::source_path("docs/supported.md");
    if (!support::environment_variable("WARPSCHOOL_UPDATE_DOCS").empty()) {
        support::write_file(file, page);
    }
    EXPECT_EQ(support::read_file(file), page) << "run this test with WARPSCHOOL_UPDATE_DOCS=1";
}

}  // namespace
}  // namespace warpschool
