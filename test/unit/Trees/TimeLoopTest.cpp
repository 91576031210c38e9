// The passes that look at several regions together, on both sides of their conditions.

#include "Lowered.h"

namespace acc2cuda {

static const std::string Rows = "ACC(parallel loop default(present)) EACH(i, n) ";
static const std::string Step = Rows + "a[i] /= 2; ";
static const std::string Sum =
    "ACC(parallel loop reduction(+:t) default(present)) EACH(i, n) t += a[i]; ";
static const std::string Region = "Construct(Kernel(Loop))";

static std::string deferred(const std::string &Code) {
  return Lowered(Code, {"defer-waits"}).host();
}

TEST(DeferWaits, StopsAtWhatCouldTell) {
  EXPECT_EQ(deferred("EACH(t, m) " + Step), "BeginDeferring " + Region + " EndDeferring");
  EXPECT_EQ(deferred(Step + "outside(); " + Step), Region + " " + Region);
  EXPECT_EQ(deferred("EACH(t, m) {" + Step + "*b = 1; }"), Region);
}

TEST(DeferWaits, SuspendsInABranchOrForAnotherFile) {
  const std::string Suspended = "BeginDeferring " + Region + " SuspendDeferring EndDeferring";
  EXPECT_EQ(deferred("for (; m; m--) {" + Step + "if (m == 5) *b = 1; }"), Suspended);
  EXPECT_EQ(deferred("for (; m; m--) {" + Step + "outside(); }"), Suspended);
}

TEST(DeferWaits, LeavesNoLaunchWaitingWhileTheHostComputes) {
  EXPECT_EQ(deferred(Step + "EACH(k, m) s *= s; " + Step), Region + " " + Region);
  EXPECT_THAT(deferred(Step + "EACH(k, 3) s *= s; " + Step), HasSubstr("BeginDeferring"));
}

static const std::string Total = "double sqrt(double), exp(double); double total(int n, double *a) "
                                 "{ double t = 0; " +
                                 Sum + "return t; } @ ";

static Lowered kept(const std::string &Code) {
  return Lowered(Total + Code, {"defer-waits", "keep-results"});
}

static std::string between(const std::string &Code) {
  return kept("double t = 1; " + Step + "t = total(n, a); " + Code + Rows + "b[i] *= t; ").text();
}

TEST(KeepResults, ComputesWithFutures) {
  EXPECT_THAT(between("t = sqrt(t) / s;"),
              HasSubstr("t = acc2cuda_compute(acc2cuda_sqrt(t), '/', s)"));
  EXPECT_THAT(between("t -= total(n, b);"), HasSubstr("t = acc2cuda_compute(t, '-', total(n, b))"));
  EXPECT_THAT(between(""), HasSubstr("double t = acc::value_of<double>(t_future)"));
}

TEST(KeepResults, LeavesTheHostWhatADeviceMightRoundOtherwise) {
  EXPECT_THAT(between("t = exp(t);"), HasSubstr("t = exp(acc2cuda_value(t))"));
  EXPECT_THAT(between("t = t * s + 1;"), HasSubstr("t = acc2cuda_value(t) * s + 1"));
  for (const char *Code : {"t += s * s;", "t++;", "b = &t;"})
    EXPECT_THAT(between(Code), HasSubstr("t = acc2cuda_value(total(n, a))")) << Code;
}

static std::string tested(const std::string &Code) {
  return kept("EACH(k, m) { " + Step + "if (total(n, a) < s) break; " + Code + "}").messages();
}

TEST(KeepResults, RunsAheadOfATestWhereTheStepsRepeat) {
  for (const char *Code : {"", "double *c = a; a = b; b = c;", "if (k % 9 == 0) outside();"})
    EXPECT_THAT(tested(Code), HasSubstr("the host may run ahead")) << Code;
  EXPECT_THAT(tested(Rows + "b[i] = k;"), HasSubstr("'k' changes in each step, and does more"));
  EXPECT_THAT(tested("if (index[k]) break;"), HasSubstr("'k' changes in each step"));
  EXPECT_THAT(tested("a++;"), HasSubstr("'a' changes other than by a swap"));
  EXPECT_THAT(tested("ACC(enter data copyin(b[0:n]))"), HasSubstr("could not be undone"));
}

static Lowered fused(const std::string &Code) {
  return Lowered(Code, {"defer-waits", "fuse-regions"});
}

TEST(FuseRegions, SharesALoopOrElseAGrid) {
  EXPECT_THAT(fused("double t = 0; " + Step + Rows + "b[i] = a[i]; " + Sum + "s = t;").text(),
              HasSubstr("3 launches in a row, in one loop"));
  EXPECT_THAT(fused(Rows + "a[i] = 0; " + Rows + "a[m * i + n] = 1;").messages(),
              HasSubstr("side by side"));
}

TEST(FuseRegions, SaysWhatStoodInTheWay) {
  EXPECT_THAT(fused(Step + Rows + "b[i] = a[i + 1];").messages(),
              HasSubstr("may depend on other iterations here, through 'a'"));
  EXPECT_THAT(fused(Step + Rows + "b[i] = a[index[i]];").messages(),
              HasSubstr("that loop has subscripts that the launch cannot work out"));
}

TEST(FuseRegions, GoesOnFromTheEndOfABranch) {
  EXPECT_THAT(fused("if (m) {" + Step + "} else {" + Step + "} " + Rows + "b[i] = a[i];").text(),
              testing::ContainsRegex("2 launches in a row.*2 launches in a row"));
}

TEST(FuseRegions, KeepsApartTheNamesOfTwoCalls) {
  const std::string Text = fused("static void scale(int n, double *x, double *y) { " + Rows +
                                 "y[i] = 3 * x[i]; } @ scale(n, a, b); scale(n, b, r);")
                               .text();
  EXPECT_THAT(Text, HasSubstr("double *x = x_2; double *y = y_1;"));
  EXPECT_THAT(Text, HasSubstr("acc::keep_rounded(y[i] = 3 * x[i]);"));
}

} // namespace acc2cuda
