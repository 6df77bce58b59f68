// Compares our libraries with what NVIDIA's answered on an H100. programs/record makes the record.
#include <gtest/gtest.h>

#include <cmath>
#include <limits>
#include <sstream>

#include "harness/simulated.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace warpschool {
namespace {

std::vector<std::string> words_in(const std::string& line) {
    std::istringstream stream(line);
    std::vector<std::string> words;
    for (std::string word; stream >> word;) words.push_back(word);
    return words;
}

/// Both sides are backward stable, so each is within n k u of the exact result, relative to its
/// largest element. No sum or solve has more than n = 8 terms (an FFT's error grows as log n), no
/// matrix has a condition number above k = 16, and u is half the machine epsilon.
double tolerance_for(const std::vector<std::string>& words) {
    double largest = 1;
    for (const std::string& word : words) {
        if (word.starts_with('~')) largest = std::max(largest, std::abs(std::stod(word.substr(1))));
    }
    const double epsilon = words.front() == "f32" ? std::numeric_limits<float>::epsilon()
                                                  : std::numeric_limits<double>::epsilon();
    return 8 * 16 * epsilon * largest;
}

bool agrees(const std::string& ours, const std::string& theirs) {
    const std::vector<std::string> got = words_in(ours);
    const std::vector<std::string> wanted = words_in(theirs);
    const double tolerance = tolerance_for(wanted);
    return std::equal(got.begin(), got.end(), wanted.begin(), wanted.end(),
                      [&](const std::string& one, const std::string& other) {
                          if (one == other || (one[0] == '?' && other[0] == '?')) return true;
                          return one[0] == '~' && other[0] == '~' &&
                                 std::abs(std::stod(one.substr(1)) - std::stod(other.substr(1))) <=
                                     tolerance;
                      });
}

TEST(LibraryRecording, IsComparedExactlyButForRounding) {
    EXPECT_TRUE(agrees("f32 a: 0 ?1 c0 ~1.000001", "f32 a: 0 ?2 c0 ~1"));
    EXPECT_FALSE(agrees("f64 a: 0 c0 ~1.000001", "f64 a: 0 c0 ~1"));
    EXPECT_FALSE(agrees("f32 a: 0 c0 ~nan", "f32 a: 0 c0 ~1"));
    EXPECT_FALSE(agrees("f32 a: 7", "f32 a: 0"));
    EXPECT_FALSE(agrees("f32 a: 0", "f32 a: 0 c0 ~1"));
}

class RecordedLibrary : public testing::TestWithParam<std::string> {};

TEST_P(RecordedLibrary, AnswersAsOnTheH100) {
    const std::string stem = "tests/simulator/libraries/programs/" + GetParam();
    const support::Outcome unpacked = harness::tools().runner().run(
        {.arguments = {"python3", "-c",
                       "import lzma, sys; sys.stdout.buffer.write(lzma.open(sys.argv[1]).read())",
                       harness::source_path(stem + ".txt.xz")},
         .output_limit = 16U << 20U});
    ASSERT_TRUE(unpacked.succeeded()) << unpacked.err;
    const support::TemporaryFolder folder;
    support::write_file(folder.path() / "recording", unpacked.out);

    std::vector<std::string> libraries{GetParam().substr(0, GetParam().find('_'))};
    if (GetParam() == "cusolver_sparse") libraries.emplace_back("cusparse");
    const toolchain::Simulation run =
        harness::run(harness::build({.sources = {stem + ".cpp"}, .libraries = libraries}),
                     {folder.path() / "recording"});
    if (harness::tools().toolkit().major == 12 &&
        harness::describe(run).find("this old version of cuRAND") != std::string::npos) {
        GTEST_SKIP() << "This cuRAND cannot give Philox an offset on the host.";
    }
    ASSERT_TRUE(run.outcome.succeeded()) << run.outcome.describe() << run.outcome.err;

    std::vector<std::string> theirs = support::split_lines(unpacked.out);
    std::erase_if(theirs, [](const auto& line) { return line.find(": ended") != line.npos; });
    const std::vector<std::string> ours = support::split_lines(run.outcome.out);
    ASSERT_GT(theirs.size(), 50U);
    ASSERT_EQ(ours.size(), theirs.size());
    for (std::size_t i = 0; i < ours.size(); ++i) {
        // After the failed copies before it, NVIDIA's makes this valid one and yet reports a
        // failure.
        // The same call in double precision, which has no failure before it, is compared.
        if (theirs[i].starts_with("f32 cublasSetMatrixAsync(")) continue;
        EXPECT_TRUE(agrees(ours[i], theirs[i])) << "ours: " << ours[i] << "\nH100: " << theirs[i];
    }
}

INSTANTIATE_TEST_SUITE_P(Each, RecordedLibrary,
                         testing::Values("cublas", "cufft", "curand", "cusolver", "cusparse"),
                         [](const auto& library) { return library.param; });

INSTANTIATE_TEST_SUITE_P(BesideCublas, RecordedLibrary,
                         testing::Values("cublas_lt", "cublas_lu", "cublas_xt"),
                         [](const auto& library) { return library.param; });

#ifdef WARPSCHOOL_HAS_NCCL
INSTANTIATE_TEST_SUITE_P(OneRank, RecordedLibrary, testing::Values("nccl"),
                         [](const auto& library) { return library.param; });
#endif

INSTANTIATE_TEST_SUITE_P(Further, RecordedLibrary,
                         testing::Values("cufft_xt", "cufft_devices", "cusolver_sparse",
                                         "cusparse_solves", "cusparse_types"),
                         [](const auto& program) { return program.param; });

}  // namespace
}  // namespace warpschool
