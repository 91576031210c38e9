// The text, the JSON and the page made from hand-built translations.

#include "acc2cuda/Report/Report.h"

#include "llvm/Support/JSON.h"
#include "llvm/Support/raw_ostream.h"

#include <gmock/gmock.h>

namespace acc2cuda {
namespace {

using testing::HasSubstr;
using testing::Not;

std::string text(const Diagnostic &Message, Remarks Wanted = Remarks::Hide) {
  std::string Result;
  llvm::raw_string_ostream Out(Result);
  printDiagnostics(Out, {&Message, 1}, Wanted);
  return Result;
}

/// What is shown under the heading of an error at the first `x` of Line.
std::string excerpt(const std::string &Line) {
  const unsigned Column = Line.find('x') + 1;
  const std::string All = text({.Where = {"a.c", 1, Column}, .SourceLine = Line});
  return All.substr(All.find('\n') + 1);
}

std::string page(const Translation &Result, std::string_view Path, std::string_view Source) {
  std::string Html;
  llvm::raw_string_ostream Out(Html);
  printPage(Out, Result, Path, Source);
  return Html;
}

TEST(Text, HasPlaceCaretFixItAndNotes) {
  EXPECT_EQ(text({.Where = {"a.c", 12, 5},
                  .Message = "unknown",
                  .SourceLine = "acc lop",
                  .FixIt = "loop",
                  .Notes = {{Severity::Note, {"b.h", 3, 1}, "from here"}}}),
            "a.c:12:5: error: unknown\n"
            "   12 | acc lop\n"
            "      |     ^\n"
            "      |     loop\n"
            "b.h:3:1: note: from here\n");
}

TEST(Text, LeavesOutWhatIsNotKnown) {
  EXPECT_EQ(text({.Where = {"a.c"}, .Message = "unreadable"}), "a.c: error: unreadable\n");
  EXPECT_EQ(text({.Message = "no input"}), "acc2cuda: error: no input\n");
}

TEST(Text, ShowsRemarksOnlyWhenAsked) {
  const Diagnostic Remark{Severity::Remark, {"a.c", 2, 3}, "gang", "  for (;;)"};
  EXPECT_EQ(text(Remark), "");
  EXPECT_EQ(text(Remark, Remarks::Show), "a.c:2:3: remark: gang\n");
}

TEST(Text, PutsTheCaretUnderTheCharacter) {
  EXPECT_EQ(excerpt("a\tx"), "    1 | a       x\n      |         ^\n");
  EXPECT_EQ(excerpt("é x"), "    1 | é x\n      |   ^\n");
  EXPECT_EQ(excerpt("行 x"), "    1 | 行 x\n      |    ^\n");
  EXPECT_EQ(excerpt("\xE9 x"), "    1 | \uFFFD x\n      |   ^\n");
  EXPECT_EQ(excerpt("\033 x"), "    1 | \uFFFD x\n      |   ^\n");
  EXPECT_EQ(excerpt("\xEF\xBB\xBF x"), "    1 |  x\n      |  ^\n");
}

TEST(Json, KeepsEveryFieldAndMendsBadUtf8) {
  const Diagnostic Remark{.Level = Severity::Remark,
                          .Where = {"caf\xE9 \"1\".c", 2, 3},
                          .Message = "seq",
                          .FixIt = "independent",
                          .Topic = "dependence",
                          .Notes = {{Severity::Note, {"b.h", 4, 5}, "written"}}};
  std::string Printed;
  llvm::raw_string_ostream Out(Printed);
  printDiagnosticsAsJson(Out, {&Remark, 1});
  EXPECT_TRUE(llvm::cantFail(llvm::json::parse(Printed)) == llvm::cantFail(llvm::json::parse(R"([{
    "severity": "remark", "file": "caf\ufffd \"1\".c", "line": 2, "column": 3, "message": "seq",
    "topic": "dependence", "fixit": "independent",
    "notes": [{"severity": "note", "file": "b.h", "line": 4, "column": 5, "message": "written"}]
  }])")))
      << Printed;
}

TEST(Page, LinksGeneratedLinesToTheirSourceAndRegion) {
  const Translation Result{
      .Succeeded = true,
      .Cuda = "// gang\n__global__ void fill(T a) {\n#line 3 \"d\\\\a.c\"\nbody\n"
              "#line 3 \"other.h\"\n}\nafter\n",
      .Messages = {{Severity::Remark, {"d\\a.c", 3, 1}, "vector(128)", "", "", "schedule"}},
      .Regions = {{{"d\\a.c", 2, 1}, 3, "parallel loop", {"fill"}, {"1 block"}, {"copy(a)"}}}};
  const std::string Html =
      page(Result, "d\\a.c", "before\r\n#pragma acc parallel loop\r\nloop\r\n");
  EXPECT_THAT(Html, HasSubstr(R"(data-number="1" data-line="1">before</div>)"));
  EXPECT_THAT(Html, HasSubstr(R"(<span class="directive">#pragma acc parallel loop</span></div>)"));
  EXPECT_THAT(Html, HasSubstr("data-line=\"3\" data-region=\"1\">loop</div>\n"
                              "<div class=\"message remark\"><b>schedule</b> vector(128)"));
  EXPECT_THAT(Html, HasSubstr("<dt>Launch</dt><dd>1 block</dd><dt>Data</dt><dd>copy(a)</dd>"));
  EXPECT_THAT(Html, HasSubstr(R"(data-number="1" data-region="1"><span class="comment">// gang)"));
  EXPECT_THAT(Html, HasSubstr(R"(data-number="4" data-line="3" data-region="1">body)"));
  EXPECT_THAT(Html, HasSubstr(R"(data-number="6" data-region="1">})"));
  EXPECT_THAT(Html, HasSubstr(R"(data-number="7">after)"));
}

TEST(Page, LinksNothingBetweenAKernelAndTheNextMarker) {
  const Translation Result{.Cuda =
                               "#line 1 \"a.c\"\n__global__ k() {\n}\nlauncher\n#line 2\nmine\n"};
  const std::string Html = page(Result, "a.c", "1\n2\n3\n4\n");
  EXPECT_THAT(Html, HasSubstr(R"(data-number="4">launcher)"));
  EXPECT_THAT(Html, HasSubstr(R"(data-number="6" data-line="2">mine)"));
}

TEST(Page, KeepsTheUsersTextAsText) {
  const std::string Tag = "\"><img src=x>";
  const Translation Result{.Cuda = "/* " + Tag,
                           .HostC = Tag,
                           .Messages = {{Severity::Error, {Tag + ".h", 1, 1}, Tag, Tag, Tag, Tag}},
                           .Regions = {{{Tag, 1, 1}, 1, Tag, {Tag}, {Tag}, {Tag}}}};
  const std::string Html = page(Result, Tag, Tag + " // \xE9");
  EXPECT_THAT(Html, Not(HasSubstr("<img")));
  EXPECT_THAT(Html, HasSubstr("&lt;img src=x&gt;"));
  EXPECT_TRUE(llvm::json::isUTF8(Html));
}

TEST(Page, SaysWhyThereIsNoCuda) {
  EXPECT_THAT(page({}, "a.c", ""), HasSubstr("the file has errors"));
  EXPECT_THAT(page({.Succeeded = true}, "a.c", ""), HasSubstr("the file has no directives"));
}

} // namespace
} // namespace acc2cuda
