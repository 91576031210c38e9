// What lowering makes of each kind of code.

#include "Lowered.h"

namespace acc2cuda {

static std::string tree(const std::string &Code) { return Lowered(Code).host(); }
static std::string kernel(const std::string &Code) { return Lowered(Code).kernel(); }

static std::string items(const std::string &Code) {
  const Lowered Made(Code);
  std::string Text;
  for (const op::Map *Each : opsOf<op::Map>(Made.tree()))
    Text += std::string(nameOf(Each->Item.Action)) + "(" + Each->Item.Name + ") ";
  return Text;
}

static std::vector<Axes> axes(const std::string &Code) {
  const Lowered Made(Code);
  std::vector<Axes> Found;
  for (const op::Loop *Each : opsOf<op::Loop>(Made.tree()))
    Found.push_back(Each->Along);
  return Found;
}

TEST(Lower, ConstructsNestAsTheirDirectivesDo) {
  EXPECT_EQ(tree("ACC(data copy(a[0:n])) { ACC(parallel loop) EACH(i, n) a[i] = 0; ACC(update "
                 "self(a[0:1])) }"),
            "Construct(Map Construct(Kernel(Loop)) Construct(Map))");
  EXPECT_EQ(tree("ACC(host_data use_device(a)) outside();"), "Construct(UseDevice)");
}

TEST(Lower, TheHostRunsTheLoopsAroundKernels) {
  EXPECT_EQ(tree("ACC(kernels present(r)) EACH(t, m) { EACH(i, n) r[i] += t; EACH(i, n) r[i] *= "
                 "r[n + i]; }"),
            "Construct(Map Kernel(Loop) Kernel(Loop))");
  EXPECT_THAT(
      tree("ACC(kernels present(r)) { double e = 1; while (e > 0) { e = 0; EACH(i, n) e += r[i]--; "
           "} }"),
      testing::AllOf(HasSubstr("DeclareTemporary"), HasSubstr("Fetch"), HasSubstr("ReduceGangs")));
}

TEST(Lower, InfersData) {
  EXPECT_EQ(items("ACC(parallel loop) EACH(i, 8) r[i] = a[i + 1];"),
            "copyin(a[1:8]) copyout(r[0:8]) ");
  EXPECT_EQ(items("ACC(parallel loop reduction(+:s) present(a)) EACH(i, n) s += a[i];"),
            "copy(s) present(a) ");
}

TEST(Lower, TheSmallestStrideGetsX) {
  EXPECT_EQ(axes("ACC(parallel loop collapse(2)) EACH(i, n) EACH(j, m) r[i * m + j] = 0;"),
            (std::vector{axis::GridY, axis::GridX}));
  EXPECT_EQ(axes("ACC(parallel loop collapse(2)) EACH(i, n) EACH(j, m) r[j * n + i] = 0;"),
            (std::vector{axis::GridX, axis::GridY}));
  EXPECT_EQ(axes("ACC(kernels) EACH(i, n) r[i + 1] = r[i];"), std::vector<Axes>());
}

TEST(Lower, ReducesAtEachLevel) {
  EXPECT_EQ(kernel("ACC(parallel loop reduction(+:s)) EACH(i, n) s += a[i];"),
            "DeclareAccumulator Loop ReduceGangs");
  EXPECT_EQ(kernel("ACC(parallel loop reduction(+:r[0])) EACH(i, n) r[0] += a[i];"),
            "DeclareAccumulator Loop(Rename) ReduceGangs");
  EXPECT_EQ(kernel("ACC(parallel loop num_gangs(4)) EACH(i, n) { double t = 0; ACC(loop vector "
                   "reduction(+:t)) EACH(j, m) t += a[j]; r[i] = t; }"),
            "Loop(BeginReduction Loop EndReduction Single)");
}

TEST(Lower, SegmentsTheReductionsOfRowsAndColumns) {
  const auto Reducing = [](const std::string &Element, const std::string &After = "r[i] = t;") {
    return Lowered("ACC(parallel loop default(present)) EACH(i, n) { double t = 0; ACC(loop "
                   "reduction(+:t)) EACH(j, m) t += " +
                   Element + "; " + After + " }")
        .host();
  };
  const std::string Segmented =
      "Kernel(DeclareSegments Loop(BeginSegment Loop EndSegment LeadSegment))";
  EXPECT_EQ(Reducing("a[i * m + j]"), "Construct(" + Segmented + ")");
  // Where columns are many, each gets a thread.
  EXPECT_EQ(Reducing("a[j * n + i]"), "Construct(If(" + Segmented + " Kernel(Loop)))");
  EXPECT_THAT(Reducing("a[j * n + i]", "ACC(loop) EACH(j, m) r[j * n + i] = t;"),
              HasSubstr("DeclareSegments"));
}

TEST(Lower, ATeamWaitsOnlyWhereItMust) {
  const std::string Gangs = "ACC(parallel loop gang) EACH(i, n) ";
  const std::string Lanes = " ACC(loop vector) EACH(j, m) r[i * m + j] += 1; ";
  EXPECT_EQ(kernel(Gangs + "{ a[i] = 0; b[i] = 0;" + Lanes + "}"), "Loop(Single Loop)");
  EXPECT_EQ(kernel(Gangs + "{" + Lanes + Lanes + "}"), "Loop(Loop Barrier Barrier Loop)");
  EXPECT_EQ(
      kernel(Gangs + "{ double w[8]; ACC(loop vector) EACH(j, 8) w[j] = j; a[i] = w[i % 8]; }"),
      "Loop(ShareDeclared Barrier Loop Barrier Single)");
}

TEST(Lower, KeepsLastValues) {
  EXPECT_EQ(kernel("ACC(kernels) EACH(i, n) { s = i; r[i] = s; }"),
            "LoadResult Loop LastIteration(StoreResult)");
}

TEST(Lower, ALoopThatMayChangeItsBoundHasAVersionInOrder) {
  const Lowered Made("ACC(kernels present(index, counts)) EACH(i, index[0]) counts[i] = 0;");
  EXPECT_EQ(Made.kernel(), "Loop");
  EXPECT_EQ(Made.kernel("_in_order"), "");
}

TEST(Lower, ARoutineIsATreeOfItsOwn) {
  const Lowered Made("ACC(routine vector) void clear(double *q, int w) { ACC(loop vector) EACH(j, "
                     "w) q[j] = 0; } @");
  EXPECT_EQ(Made.routine(), "Barrier Loop Barrier");
}

TEST(Lower, TheHostHasItsOwnVersion) {
  const std::string Code = "ACC(parallel loop firstprivate(s)) EACH(i, n) r[i] = s = i;";
  EXPECT_EQ(Lowered(Code, {}, {.ForDevice = false}).host(), "Construct(DeclareHostCopy)");
  EXPECT_EQ(Lowered(Code, {}, {.ForDevice = false, .UsesHostThreads = true}).host(),
            "Construct(DeclareHostCopy ParallelFor)");
}

} // namespace acc2cuda
