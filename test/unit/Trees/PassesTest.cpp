// Each pass by itself, on both sides of its conditions, and then some together.

#include "Lowered.h"

namespace acc2cuda {

static const std::string Rows = "ACC(parallel loop default(present)) EACH(i, n) ";
static const std::string Nest =
    "ACC(parallel loop collapse(2) default(present)) EACH(i, n) EACH(j, n) ";
static const std::string Term = "a[i * n + k] * b[k * n + j];";
static const std::string Product =
    Nest + "{ double t = 0; EACH(k, m) t += " + Term + " r[i * n + j] = t; }";
static const std::string Tiled =
    "Loop(Loop(DeclareTile ForEachOutput ForEachOutput ForEachOutput))";

TEST(StageCaches, StagesWhatIsOnlyRead) {
  const auto Staged = [](const std::string &Body) {
    return Lowered(Rows + "{ ACC(cache(a[i:3])) " + Body + "}", {"stage-caches"});
  };
  EXPECT_EQ(Staged("r[i] = a[i] + a[i + 2];").kernel(), "Loop(Cache Rename Rename)");
  EXPECT_THAT(Staged("r[i] = a[i];").text(), HasSubstr("acc::lockstep"));
  EXPECT_THAT(Staged("a[i] = a[i] * 2;").messages(),
              HasSubstr("not staged in shared memory: the kernel may write it"));
}

TEST(PrivatiseAtomics, TakesSumsThatNothingElseSees) {
  const auto Counting = [](const std::string &Body) {
    return Lowered(Rows + "{" + Body + "}", {"privatise-atomics"}).kernel();
  };
  EXPECT_EQ(Counting("ACC(atomic) counts[index[i]]++;"), "PrivatiseArray Loop(Atomic) FlushArray");
  EXPECT_EQ(Counting("ACC(atomic capture) r[i] = counts[index[i]]++;"), "Loop(Atomic)");
  EXPECT_EQ(Counting("ACC(atomic) counts[index[i]]++; r[i] = counts[m];"), "Loop(Atomic)");
  EXPECT_EQ(Counting("ACC(atomic) r[index[i]] += 1;"), "Loop(Atomic)");
}

static std::string tiled(const std::string &Code) {
  return Lowered(Code, {"tile-registers"}).kernel("_tiled");
}

TEST(TileRegisters, TakesEachSpellingOfAProduct) {
  const std::string Body = "{ double t = 0; EACH(k, m) t += " + Term + " r[i * n + j] = t; ";
  EXPECT_EQ(tiled(Product), Tiled);
  EXPECT_EQ(tiled("ACC(parallel loop tile(32, 32)) EACH(i, n) EACH(j, n) " + Body + "}"), Tiled);
  EXPECT_EQ(
      tiled("ACC(parallel loop gang) EACH(i, n) { ACC(loop vector) EACH(j, n) " + Body + "} }"),
      Tiled);
  EXPECT_EQ(tiled("ACC(parallel loop collapse(2) reduction(+:s)) EACH(i, n) EACH(j, n) " + Body +
                  "s += t; }"),
            "DeclareAccumulator " + Tiled + " ReduceGangs");
  EXPECT_EQ(tiled(Nest + "{ double t = 0; EACH(k, m) { double x = a[i * n + k]; t += x * b[k * n + "
                         "j]; } { double x = t; r[i * n + j] = x; } }"),
            Tiled);
  EXPECT_EQ(tiled("ACC(parallel loop collapse(3)) EACH(z, 8) EACH(i, n) EACH(j, n) { double t = 0; "
                  "EACH(k, m) t += " +
                  Term + " r[(z * n + i) * n + j] = t; }"),
            "Loop(" + Tiled + ")");
}

TEST(TileRegisters, KeepsAnElementInAScalar) {
  EXPECT_EQ(tiled(Nest + "{ r[i * n + j] = 0; EACH(k, m) r[i * n + j] += " + Term + " }"),
            "Loop(Loop(DeclareTile ForEachOutput(LoadElement Rename) ForEachOutput(Rename) "
            "ForEachOutput(StoreElement)))");
  // With no iteration, the program touches no element.
  EXPECT_THAT(Lowered(Nest + "EACH(k, m) r[i * n + j] += " + Term, {"tile-registers"}).text(),
              HasSubstr("if (!acc::below(0, m).empty()) r[i * n + j] = r_element;"));
  EXPECT_THAT(
      Lowered("double *c; @" + Nest + "EACH(k, m) c[i * n + j] += " + Term, {"tile-registers"})
          .text(),
      HasSubstr("if (large && apart"));
}

TEST(TileRegisters, LeavesWhatItCannotRepeat) {
  for (const char *Body :
       {"{ double t = 0; EACH(k, i) t += a[i * n + k] * b[k * n + j]; r[i * n + j] = t; }",
        "{ double t = 0; EACH(k, m) t += a[i * n + k]; r[i * n + j] = t; }",
        "EACH(k, m) r[(i * n + j) * m + k] = a[i * n + k] * b[k * n + j];",
        "EACH(k, m) if (k > s) r[i * n + j] += a[i * n + k] * b[k * n + j];",
        "EACH(k, m) r[i * n + j] += a[i * n + k] * b[k * n + j] * r[n * n];",
        "EACH(k, m) { ACC(atomic) r[0] += a[i * n + k] * b[k * n + j]; }",
        "{ double t = 0; EACH(k, m) t += a[i * n + k] * b[k * n + j]; r[i * n + j] = t; int i = 0; "
        "}"})
    EXPECT_EQ(tiled(Nest + Body), "none") << Body;
}

TEST(Restrict, IsProvedOrCheckedAtLaunch) {
  const auto Text = [](const std::string &Body) {
    return Lowered(Rows + Body, {"restrict"}).text();
  };
  EXPECT_THAT(Text("a[i] = index[i];"), HasSubstr("double *__restrict__ a"));
  EXPECT_THAT(Text("a[i] = b[i];"), Not(HasSubstr("__restrict__")));
  EXPECT_THAT(Text("{ ACC(loop seq) EACH(k, m) a[k * n + i] = b[k]; }"),
              testing::AllOf(HasSubstr("_separate(int n, int m, double *__restrict__ a"),
                             HasSubstr("acc2cuda_all_separate")));
}

TEST(Unroll, TakesLongLoopsThatNoStoreHoldsUp) {
  const auto Unrolled = [](const std::string &Loop) {
    return Lowered(Rows + "{ double t = 0; ACC(loop seq) " + Loop + " r[i] = t; }", {"unroll"})
        .kernel();
  };
  EXPECT_EQ(Unrolled("EACH(k, m) t += a[k];"), "Loop(Unroll)");
  EXPECT_EQ(Unrolled("EACH(k, 4) t += a[k];"), "Loop");
  EXPECT_EQ(Unrolled("EACH(k, m) b[k * n + i] = a[k];"), "Loop");
}

TEST(DeferWaits, StopsAtWhatCouldTell) {
  const std::string Step = Rows + "a[i] /= 2; ";
  const Lowered Blind("EACH(t, m) {" + Step + Step + "}", {"defer-waits"});
  EXPECT_EQ(Blind.host(), "Construct(Kernel(Loop)) Construct(Kernel(Loop)) Wait");
  EXPECT_THAT(Blind.text(), HasSubstr("if (acc2cuda_on_device_no_wait(&region))"));
  EXPECT_THAT(Lowered("EACH(t, m) {" + Step + "outside(); }", {"defer-waits"}).text(),
              Not(HasSubstr("no_wait")));
}

TEST(MergeInstantiations, ChoosesByArgumentsOnlyWhereKernelsDiffer) {
  const auto Merged = [](const std::string &Body) {
    return Lowered("C++ template <class T> void count(T *q, int *at, int n) { " + Rows + Body +
                       " } @ count(a, index, n); count(counts, index, n);",
                   {"privatise-atomics"})
        .host();
  };
  EXPECT_EQ(Merged("q[i] = 0;"), "Construct(Kernel(Loop))");
  EXPECT_EQ(Merged("{ ACC(atomic) q[at[i]]++; }"),
            "Construct(IfInstantiation(Kernel(PrivatiseArray Loop(Atomic) FlushArray) "
            "Kernel(Loop(Atomic))))");
}

TEST(MergeInstantiations, GivesUpAnOptimisationThatNothingCouldSelect) {
  const Lowered Made("C++ auto count = [=](auto *q) { " + Rows +
                         "{ ACC(atomic) q[index[i]]++; } }; count(a); count(counts);",
                     {"privatise-atomics"});
  EXPECT_EQ(Made.host(), "Construct(Kernel(Loop(Atomic)))");
}

TEST(MergeInstantiations, KeepsWhatOnlyOneHas) {
  EXPECT_EQ(Lowered("C++ template <bool Up> void move(double *q) { if constexpr (Up) { ACC(update "
                    "device(q[0:1])) } else { ACC(wait) } }"
                    "@ move<true>(a); move<false>(a);")
                .host(),
            "Construct(Map) Construct");
}

TEST(Passes, Compose) {
  const Lowered Both(Product, passNames());
  EXPECT_EQ(Both.host(), "Construct(If(Kernel(" + Tiled + ") Kernel(Loop(Loop(Unroll)))))");
  EXPECT_EQ(Lowered(Rows + "{ ACC(cache(a[i:3])) ACC(atomic) counts[(int)a[i]]++; }", passNames())
                .kernel(),
            "PrivatiseArray Loop(Cache Atomic(Rename)) FlushArray");
}

TEST(Passes, DoLittleWithoutOptimisation) {
  EXPECT_EQ(Lowered(Product, passNames(), {.Optimise = false}).host(),
            "Construct(Kernel(Loop(Loop)))");
}

} // namespace acc2cuda
