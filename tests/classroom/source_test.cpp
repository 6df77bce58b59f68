#include "classroom/text/source.hpp"

#include <gmock/gmock.h>

#include "classroom/text/documents.hpp"
#include "classroom/text/reading.hpp"
#include "classroom/text/words.hpp"
#include "support/encoding.hpp"
#include "support/text.hpp"
#include "support/tokens.hpp"

namespace warpschool::classroom {
namespace {

using testing::ElementsAre;

TEST(Mending, GivesBackWhatTheEditorShowed) {
    const std::string western = "// Größe\nint n;\nconst char* s = \"é\\n\";\n";
    const std::string chinese = "// 每个线程计算一个元素\nint n;  // 数组长度\n";
    for (const auto& [text, encoding, marked] : std::vector<support::Decoded>{
             {western, "UTF-8", true},
             {western, "UTF-16LE", true},
             {western, "UTF-16BE", true},
             {western, "UTF-16LE", false},
             {western, "UTF-32LE", true},
             {western, support::kWestern},
             {chinese, "GBK"},
             {chinese, "UTF-16LE", true},
         }) {
        for (const char* line_end : {"\n", "\r\n", "\r"}) {
            const MendedSource mended = mend_source(support::encode_text(
                {support::replace_all(text, "\n", line_end), encoding, marked}));
            EXPECT_EQ(mended.text, text) << encoding;
            EXPECT_FALSE(mended.repairs.empty());
        }
    }
    EXPECT_THAT(mend_source(western).repairs, ElementsAre());
}

TEST(Mending, ACharacterThatEndsInABackslashSwallowsNoLine) {
    for (const char* comment : {"// \x95\x5C", "// size \xB3\xA4\xB6\xC8\x95\x5C", "// \xB3\x5C"}) {
        const std::string text = mend_source(std::string(comment) + "\r\nint n;\r\n").text;
        EXPECT_THAT(text, testing::EndsWith("\nint n;\n"));
        EXPECT_EQ(text.find('\\'), std::string::npos) << text;
    }
}

TEST(Mending, ReplacesStandInsInCodeAlone) {
    EXPECT_EQ(
        mend_source("int\u00A0n\u200B = \u22121;\uFEFF puts(\u201Ca\u201D); // it\u2019s\n").text,
        "int n = -1; puts(\"a\"); // it\u2019s\n");
    EXPECT_EQ(mend_source("\xA0\xA0int\xA0n;\n").text, "  int n;\n");
    EXPECT_EQ(mend_source("asm(\"bar.sync\u00A00;\");").text, "asm(\"bar.sync 0;\");");
    const std::string literals =
        "auto s = \"a\u2013b\"; auto r = R\"(\"\u2019)\"; int k = 1'000;\n";
    EXPECT_EQ(mend_source(literals).text, literals);
}

TEST(Mending, ReplacesFullWidthPunctuationOutsideCommentsAndStrings) {
    const std::string typed =
        "y【k】 ＋＝ f（a，b）； // 每个线程：计算一个元素。\nk《《《1、2》》》(p。x)；\n"
        "puts(“结果：好”); puts(\"结果；”);\nputs(\"（好）\");\n";
    const std::string meant =
        "y[k] += f(a,b); // 每个线程：计算一个元素。\nk<<<1,2>>>(p.x);\n"
        "puts(\"结果：好\"); puts(\"结果；\");\nputs(\"（好）\");\n";
    for (const char* encoding : {"UTF-8", "GBK"}) {
        const MendedSource mended = mend_source(support::encode_text({typed, encoding}));
        EXPECT_EQ(mended.text, meant) << encoding;
        EXPECT_THAT(mended.repairs, testing::Contains("replaced full-width punctuation"));
        EXPECT_EQ(mended.doubt, "");
    }
}

TEST(Mending, DoubtsCodeThatAGuessLeavesForeignAndTakesAnEncodingInstead) {
    const std::string bytes = support::encode_text({"int n；\n", "GBK"});
    EXPECT_THAT(mend_source(bytes, "KOI8-R").doubt, testing::HasSubstr("--encoding"));
    EXPECT_THAT(mend_source(bytes + "\xA3", "GBK").doubt,
                testing::HasSubstr("neither Unicode nor GBK"));
    EXPECT_EQ(mend_source(bytes, "GBK").text, "int n;\n");
    EXPECT_EQ(mend_source("// 长度\n", "KOI8-R").text, "// 长度\n");
}

TEST(Mending, DoubtsWhatWasNotSavedAsPlainText) {
    for (const char* start : {"{\\rtf1", "{\"cells\":", "%PDF", "%%cuda\n"})
        EXPECT_THAT(mend_source(start).doubt, testing::HasSubstr("plain text")) << start;
    EXPECT_EQ(mend_source("broken {%").doubt, "");
}

TEST(Names, AreReadInAnyScript) {
    EXPECT_EQ(readable_name("\xD5\xC5\xC8\xFD/a.cu", ""), "张三/a.cu");
    EXPECT_EQ(readable_name("M\x81ller", "CP850"), "Müller");
    EXPECT_EQ(readable_name("M\xFCller", ""), "Müller");
    EXPECT_EQ(readable_name("a\xFF", "GBK"), "a\\xff");
    EXPECT_THAT(folded_words("O'Núñez,  Jose\u0301 ИВАН 张三"),
                ElementsAre("onunez", "jose", "иван", "张三"));
}

std::string listed(const std::vector<Excerpt>& excerpts) {
    std::string text;
    for (const Excerpt& excerpt : excerpts) text += "[" + excerpt.name + "]" + excerpt.text;
    return text;
}

TEST(Documents, ANotebookGivesTheFilesThatItsCellsWrite) {
    EXPECT_EQ(listed(excerpts_of_notebook(R"({"cells": [
        {"cell_type": "markdown", "source": ["Text"]},
        {"cell_type": "code", "source": ["\n%%writefile \"lab 1/a.cu\"\n", "int a;\n", "int b;"]},
        {"cell_type": "code", "source": "%%writefile -a a.cu\nint c;\n"},
        {"cell_type": "code", "source": "%%cuda\nint d;"},
        {"cell_type": "code", "source": "code = r'''int e;'''\ncompile code"}]
})")
                         .value()),
              "[a.cu]int a;\nint b;\nint c;\n[cell 4.cu]int d;\n[cell 5.cu]int e;\n");
    for (const char* broken :
         {"", "[]", R"({"cells": 1})", R"({"cells": [{"cell_type": "code"}]})"})
        EXPECT_FALSE(excerpts_of_notebook(broken)) << broken;
}

TEST(Documents, TypedTextIsReadAsItIsShown) {
    EXPECT_EQ(listed(excerpts_of_page("<h1>Lab: A</h1><p>#include &lt;a&gt;<br>// 好</p><div>"
                                      "<span>k&lt;&lt;&lt;1</span>, &amp;n</div>")),
              "[text.cu]#include <a>\n// 好\nk<<<1, &n\n");
    EXPECT_EQ(listed(excerpts_of_page("<p>Mine:</p><pre><code>int a;\nint b;</code></pre><p>Bye")),
              "[block 1.cu]int a;\nint b;\n");
    EXPECT_EQ(listed(excerpts_of_page("")), "[text.cu]");
}

TEST(BareCode, LeavesOutCommentsLayoutAndMain) {
    const std::string code = support::bare_code("void f() { g(1); }\nint main() { f(); { } }\n");
    EXPECT_EQ(support::bare_code("\uFEFF// Mine.\r\nvoid f()\r\n{\r\n\tg( 1 ); }"), code);
    EXPECT_NE(support::bare_code("void f() { g(2); }"), code);
}

}  // namespace
}  // namespace warpschool::classroom
