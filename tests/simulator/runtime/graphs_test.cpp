// What the stream log says of graphs. Their statuses are in recorded.cu, and their faults in
// faults.cu.
#include <gtest/gtest.h>

#include <algorithm>
#include <map>
#include <set>
#include <sstream>

#include "harness/simulated.hpp"

namespace warpschool {
namespace {

/// For each node, those that it comes after by any path.
using Ancestors = std::map<std::uint64_t, std::set<std::uint64_t>>;

toolchain::Simulation run_graph_case(const std::string& name) {
    return harness::run(harness::build({.sources = {"tests/simulator/runtime/programs/faults.cu"},
                                        .libraries = {"cuda"},
                                        .host_optimisation = "-O2"}),
                        {name});
}

bool is_numbered_node(const trace::Operation& operation) {
    return operation.call == "cudaGraphAddMemsetNode";
}

Ancestors ancestors_by_edges(const std::string& printed) {
    Ancestors ancestors;
    std::istringstream edges(printed);
    for (std::uint64_t from = 0, to = 0; edges >> from >> to;) {
        ancestors[to].insert(from);
        ancestors[to].insert(ancestors[from].begin(), ancestors[from].end());
    }
    return ancestors;
}

TEST(Graphs, OrderNodesByTheirPathsAndByNothingElse) {
    for (const char* name : {"graph_of_random_edges", "graph_of_diamonds", "graph_of_rungs"}) {
        const auto run = run_graph_case(name);
        const std::vector<trace::Operation>& log = run.trace.operations;
        ASSERT_EQ(std::ranges::count_if(log, is_numbered_node), 300) << harness::describe(run);
        Ancestors expected = ancestors_by_edges(run.outcome.out);
        Ancestors logged;
        for (const trace::Operation& operation : log) {
            if (!is_numbered_node(operation)) continue;
            std::set<std::uint64_t>& own = logged[operation.bytes];
            for (const std::uint32_t earlier : operation.after) {
                if (!is_numbered_node(log[earlier])) continue;
                own.insert(log[earlier].bytes);
                own.insert(logged[log[earlier].bytes].begin(), logged[log[earlier].bytes].end());
            }
            ASSERT_EQ(own, expected[operation.bytes]) << name << ", node " << operation.bytes;
        }
    }
}

TEST(Graphs, TakeAsManyBranchesAsTheyAreWide) {
    for (const auto& [name, width] : {std::pair{"graph_of_diamonds", 3U}, {"graph_of_rungs", 2U}}) {
        std::set<std::uint32_t> streams;
        for (const auto run = run_graph_case(name); const auto& operation : run.trace.operations) {
            if (is_numbered_node(operation)) streams.insert(operation.stream);
        }
        EXPECT_EQ(streams.size(), width) << name;
    }
}

}  // namespace
}  // namespace warpschool
