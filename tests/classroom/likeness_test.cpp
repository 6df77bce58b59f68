#include <gmock/gmock.h>

#include "classroom/likeness/comparison.hpp"
#include "classroom/marking.hpp"
#include "harness/simulated.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool::classroom {
namespace {

Specimen compiled(const std::string& name) {
    const std::filesystem::path file = harness::source_path("tests/classroom/alike") / name;
    return {support::read_file(file), features_when_compiled(harness::tools(), {}, file, {})};
}

TEST(Likeness, SeesThroughNamesCommentsAndLayout) {
    const std::string starter =
        "int main() { for (int i = 0; i < 9; ++i) printf(\"%d\", i * i + 1); }\n";
    Comparison comparison({starter});
    for (const std::string& source :
         {starter + "void f(float* x, int n) { int i = threadIdx.x + 32 * blockIdx.x; if (i < n) "
                    "x[i] = 2 * x[i]; }",
          starter +
              "void g(int m, float* y) { while (m-- > 0) { *y++ += 0.5f; __syncwarp(); } return; }",
          std::string("void twice(float *data, int count)\n{ // Mine.\n const int k = "
                      "threadIdx.x+32*blockIdx.x;\n"
                      "if (k < count) { data[k] = 2.0f*data[k]; }\n}"),
          starter, starter + "// Untouched."}) {
        comparison.add({source});
    }
    const auto closest = comparison.closest();
    ASSERT_EQ(closest[0].size(), 1);
    EXPECT_EQ(closest[0][0].other, 2);
    for (const int alone : {1, 3, 4}) EXPECT_THAT(closest[alone], testing::IsEmpty());
}

TEST(Likeness, TheCompilerUndoesCosmeticEditsButNotAnotherMethod) {
    const Specimen original = compiled("original.cu");
    const Specimen disguised = compiled("disguised.cu");
    Comparison comparison(compiled("starter.cu"));
    comparison.add(disguised);
    comparison.add(compiled("honest.cu"));
    const std::vector<Likeness> likeness = comparison.likeness_to(original);
    EXPECT_GE(likeness[0].compiled, 95);
    EXPECT_LT(likeness[1].percent(), kAlikePercent / 2);

    const std::vector<std::string> lines = support::split_lines(disguised.source);
    const std::vector<LineKind> kinds = comparison.lines_beside(disguised, original);
    const auto kind_of = [&](const char* text) {
        return kinds.at(std::ranges::find_if(lines,
                                             [&](const std::string& line) {
                                                 return line.find(text) != std::string::npos;
                                             }) -
                        lines.begin());
    };
    EXPECT_EQ(kind_of("__shfl_xor_sync"), LineKind::Supplied);
    EXPECT_EQ(kind_of("beta[j] + z * gamma[j]"), LineKind::Shared);
}

TEST(Likeness, WhatALargeClassAllWritesIsNoSignOfCopying) {
    const std::string usual =
        "void f(float* x, int n) { int i = threadIdx.x + 32 * blockIdx.x; if (i < n) x[i] = 0; }\n";
    const std::string rare =
        "int g(int a) { while (a > 7 && a % 3 != 1) a = a / 5 - (a >> 2); return a; }\n";
    Comparison comparison({""});
    for (int student = 0; student < 30; ++student)
        comparison.add({student < 2 ? usual + rare : usual});
    comparison.discount_common_code();
    const auto closest = comparison.closest();
    for (std::size_t student = 0; student < closest.size(); ++student)
        EXPECT_EQ(closest[student].size(), student < 2 ? 1 : 0) << student;
}

}  // namespace
}  // namespace warpschool::classroom
