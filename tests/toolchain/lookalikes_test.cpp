#include "toolchain/lookalikes.hpp"

#include <gmock/gmock.h>

#include "harness/simulated.hpp"
#include "support/files.hpp"

namespace warpschool::toolchain {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

TEST(Lookalikes, AreNamedOnceWithWhatToType) {
    EXPECT_THAT(retyping_hints({"f（a，b，c)", "\u3000x = a − b\u200b。"}, ""),
                ElementsAre(HasSubstr("（ (U+FF08) is not C++. Type ( instead"),
                            HasSubstr("， (U+FF0C) is not C++. Type , instead"),
                            HasSubstr("U+3000 is not C++. Type a plain space"),
                            HasSubstr("− (U+2212) is not C++. Type - instead"),
                            HasSubstr("U+200B is not C++. Delete it"),
                            HasSubstr("。 (U+3002) is not C++. Type . instead")));
    EXPECT_THAT(retyping_hints({"puts(“你好，世界”)；"}, ""),
                ElementsAre(HasSubstr("“ (U+201C) is not C++. Type \" instead"),
                            HasSubstr("” (U+201D)"), HasSubstr("； (U+FF1B)")));
}

TEST(Lookalikes, AreFreeInCommentsAndStrings) {
    for (const char* text :
         {"// 好；\n/* “a”\n，*/ int 变量;", "f('\"', \"\\\"，\", R\"x(\"\n；)x\");",
          "\xEF\xBB\xBFint a;", "a\xa3\xbb \xEF\xBC", "\"\\", "R\"", "/*；"}) {
        EXPECT_THAT(retyping_hints({text}, ""), testing::IsEmpty()) << text;
    }
}

TEST(Lookalikes, EndTheErrorsOfABuild) {
    const support::TemporaryFolder folder;
    support::write_file(folder.path() / "add.cuh", "void add(int* y) { y[0] += y[1]； }\n");
    for (const char* text : {"struct A {}；\nint main() {}\n", "#include \"add.cuh\"\n"}) {
        support::write_file(folder.path() / "main.cu", text);
        EXPECT_THAT(
            harness::tools().build(CudaBuild{.sources = {folder.path() / "main.cu"}}).diagnostics,
            testing::EndsWith("\nhint: the character ； (U+FF1B) is not C++. Type ; "
                              "instead, with an English keyboard.\n"));
    }
}

}  // namespace
}  // namespace warpschool::toolchain
