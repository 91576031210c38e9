// How trees read as text.

#include "Lowered.h"

namespace acc2cuda {

static std::string text(const std::string &Code) { return Lowered(Code).text(); }

TEST(Printer, LoopsAreAsShortAsTheirRanges) {
  const auto Header = [](const std::string &Loop) {
    return text("ACC(parallel loop) " + Loop + " r[i] = 0;");
  };
  EXPECT_THAT(Header("EACH(i, n)"), HasSubstr("for (int i : acc::grid_x(0, n))"));
  EXPECT_THAT(Header("for (long i = 0; i < n; i++)"), HasSubstr("acc::grid_x<long>(0, n)"));
  EXPECT_THAT(Header("for (int i = n; i >= 0; i -= 2)"),
              HasSubstr("acc::grid_x(acc::down_to<int>(n, 0, 2))"));
}

TEST(Printer, AClauseIsOneCall) {
  EXPECT_THAT(
      text("ACC(enter data copyin(a[1:n], s) async(m))"),
      HasSubstr(
          "{ ACC2CUDA_ASYNC_REGION(region, \"enter data\", m); /* acc enter data copyin(a[1:n], s) "
          "async(m) */ "
          "acc2cuda_enter(&region, ACC2CUDA_COPYIN, \"s\", ACC2CUDA_OBJECT(s)); "
          "acc2cuda_enter(&region, ACC2CUDA_COPYIN, \"a[1:n]\", ACC2CUDA_SECTION(a, 1, n)); }"));
}

TEST(Printer, TheLauncherHasTheShapeAndTheChecks) {
  const std::string Made = text("C++ ACC(kernels default(present)) EACH(i, n) a[i] = b[i];");
  EXPECT_THAT(
      Made,
      HasSubstr("(acc2cuda_region *region, int n, double *a, double *b) { "
                "const bool apart = acc2cuda_apart(ACC2CUDA_ELEMENTS(a, 0, n), "
                "ACC2CUDA_ELEMENTS(b, 0, n)); "
                "const auto shape = acc::nest_shape(region, acc::along(n, acc::only_if(apart)));"));
  EXPECT_THAT(Made, testing::ContainsRegex(
                        R"(on_device\) launch_test_line[0-9]+\(&region, n, a, b\); else )"));
}

TEST(Printer, TheLauncherIsGivenWhatItCannotName) {
  const std::string Made = text(
      "C++ struct { int rows; } g; @ ACC(parallel loop present(a, g)) EACH(i, g.rows) a[i] = 0;");
  EXPECT_THAT(Made, HasSubstr("acc::along(acc2cuda_trips(0, rows_))"));
  EXPECT_THAT(Made, HasSubstr(", g.rows); } else"));
}

TEST(Printer, MadeUpNamesAvoidThePrograms) {
  EXPECT_THAT(
      text("int region = 0, shape = 0; ACC(parallel loop) EACH(i, n) r[i] = region + shape;"),
      HasSubstr("const auto shape_ = acc::nest_shape(region_, "));
}

TEST(Printer, AReaderSeesNoLineMarkerInAKernel) {
  const auto Markers = [](LineMarkers Lines) {
    const std::string Cuda = Lowered("ACC(parallel loop gang) EACH(i, n) {\n a[i] = 0;\n ACC(loop "
                                     "vector) EACH(j, m) r[j] = 0;\n }",
                                     {}, {.Lines = Lines})
                                 .cuda();
    return llvm::StringRef(Cuda).split("__global__").second.count("#line");
  };
  EXPECT_EQ(Markers(LineMarkers::ForReader), 0U);
  EXPECT_GT(Markers(LineMarkers::Exact), 0U);
}

TEST(Printer, ADumpHasEachNodeWithItsText) {
  const std::string Dump =
      Lowered("ACC(parallel loop reduction(+:s) present(a)) EACH(i, n) s += a[i];").dumped();
  for (const char *Line :
       {"Map: acc2cuda_map(&region, ACC2CUDA_COPY_RESULT, \"s\"", "Launch: launch_test_line",
        "Kernel: const auto shape", "DeclareAccumulator: double s = acc::identity",
        ": for (int i : acc::grid_x(0, n))", "ReduceGangs: acc::reduce_gangs("})
    EXPECT_THAT(Dump, HasSubstr(Line));
}

} // namespace acc2cuda
