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

static std::string kept(const std::string &Between, const std::string &After = "") {
  return Lowered("double sqrt(double), exp(double); @ double t = 0; " + Sum + Between + Rows +
                     "b[i] *= t; " + After,
                 {"keep-results"})
      .messages();
}

TEST(KeepResults, FetchesOnlyWhatTheHostReads) {
  EXPECT_THAT(kept("t = sqrt(t) / s;"), HasSubstr("'t' stays on the device\n"));
  EXPECT_THAT(kept("t = s / t;", "s = t;"), HasSubstr("and the host fetches it"));
}

TEST(KeepResults, LeavesTheHostWhatADeviceMightRoundOtherwise) {
  for (const char *Between :
       {"t = exp(t);", "t = t * s + 1;", "m = t;", "b[0] = t;", "if (t) s = 1;", "b = &t;"})
    EXPECT_THAT(kept(Between), Not(HasSubstr("stays"))) << Between;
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

TEST(FuseRegions, KeepsApartTheNamesOfTwoCalls) {
  const std::string Text = fused("static void scale(int n, double *x, double *y) { " + Rows +
                                 "y[i] = 3 * x[i]; } @ scale(n, a, b); scale(n, b, r);")
                               .text();
  EXPECT_THAT(Text, HasSubstr("double *x = y_1; double *y = y_2;"));
  EXPECT_THAT(Text, HasSubstr("acc::keep_rounded(y[i] = 3 * x[i]);"));
}

} // namespace acc2cuda
