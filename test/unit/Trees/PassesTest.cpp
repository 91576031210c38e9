// Each pass by itself, on both sides of its conditions, and then some together.

#include "Lowered.h"

namespace acc2cuda {

static const std::string Rows = "ACC(parallel loop default(present)) EACH(i, n) ";
static const std::string Nest =
    "ACC(parallel loop collapse(2) default(present)) EACH(i, n) EACH(j, n) ";
static const std::string Term = "a[i * n + k] * b[k * n + j];";
static const std::string Product =
    Nest + "{ double t = 0; EACH(k, m) t += " + Term + " r[i * n + j] = t; }";
static const std::string Privatised = "PrivatiseArray Loop(UpdatePrivatised) FlushArray";
static const std::string Panels = "DeclareTile DeclarePanels DeclarePanels ";
static const std::string Tiled =
    "Loop(Loop(" + Panels +
    "ForEachOutput ForEachStep(ForEachOutput(Rename Rename)) ForEachOutput))";

TEST(StageCaches, StagesWhatIsOnlyRead) {
  const auto Staged = [](const std::string &Body) {
    return Lowered(Rows + "{ ACC(cache(a[i:3])) " + Body + "}", {"stage-caches"});
  };
  EXPECT_EQ(Staged("r[i] = a[i] + a[i + 2];").kernel(), "Loop(Cache Rename Rename)");
  EXPECT_THAT(Staged("r[i] = a[i];").text(), HasSubstr("acc::lockstep"));
  EXPECT_THAT(Staged("a[i] = a[i] * 2;").messages(),
              HasSubstr("not staged in shared memory: the kernel may write it"));
}

TEST(PrivatiseAtomics, TakesUpdatesThatNothingElseSees) {
  const auto Counting = [](const std::string &Body) {
    return Lowered(Rows + "{" + Body + "}", {"privatise-atomics"}).kernel();
  };
  EXPECT_EQ(Counting("ACC(atomic) counts[index[i]]++;"), Privatised);
  EXPECT_EQ(Counting("ACC(atomic) counts[index[i]] |= m;"), Privatised);
  EXPECT_EQ(Counting("if (i > m) { ACC(atomic) r[index[i]] -= s; }"), Privatised);
  EXPECT_EQ(Counting("ACC(atomic capture) r[i] = counts[index[i]]++;"), "Loop(Atomic)");
  EXPECT_EQ(Counting("ACC(atomic) counts[index[i]]++; r[i] = counts[m];"), "Loop(Atomic)");
  EXPECT_EQ(Counting("ACC(atomic) r[index[i]] += 2; ACC(atomic) r[m] *= 2;"),
            "Loop(Atomic Atomic)");
  EXPECT_EQ(Counting("ACC(atomic) counts[index[i]] += s;"), "Loop(Atomic)");
}

TEST(PrivatiseReductions, TakesArraysThatAreOnlyUpdated) {
  const auto Shares = [](const std::string &Body) {
    return contains<op::UpdatePrivatised>(
        Lowered("double bins[200] = {0}; ACC(parallel loop reduction(+:bins)) EACH(i, n) {" + Body +
                    "} s = bins[m];",
                {"privatise-reductions"})
            .tree());
  };
  EXPECT_TRUE(Shares("bins[index[i]] += a[i];"));
  EXPECT_TRUE(Shares("if (a[i] > 0) bins[index[i]] = bins[index[i]] + 1;"));
  EXPECT_FALSE(Shares("r[i] = bins[index[i]]++;"));
  EXPECT_FALSE(Shares("double *at = bins + index[i]; *at += 1;"));
}

TEST(AggregateCaptures, DelaysWhatTheIterationCannotMiss) {
  const auto Appending = [](const std::string &After) {
    return Lowered("ACC(parallel loop copy(m) default(present)) EACH(i, n) { if (index[i]) { int "
                   "slot; ACC(atomic capture) slot = m++; r[slot] = i; } " +
                       After + " }",
                   {"aggregate-captures"})
        .kernel();
  };
  EXPECT_EQ(Appending(""), "DeclareAppender Loop(Append) FlushAppender");
  EXPECT_EQ(Appending("a[i] = r[0];"), "Loop(Atomic)");
  EXPECT_EQ(Appending("ACC(atomic read) counts[i] = m;"), "Loop(Atomic Atomic)");
}

TEST(TileTransposes, TurnsWhatIsReadAcrossTheLanes) {
  const auto Turned = [](const std::string &Body) {
    return Lowered(Nest + Body, {"tile-transposes"}).host();
  };
  EXPECT_THAT(Turned("r[i * n + j] = a[j * n + i];"), HasSubstr("LoadTransposed"));
  EXPECT_THAT(Turned("{ r[i * n + j] += a[j * n + i]; a[j * n + i] += 1; }"),
              HasSubstr("StoreTransposed"));
  EXPECT_THAT(Turned("r[i * n + j] = a[i * n + j];"), Not(HasSubstr("Transposed")));
  // The program may not read this element at all.
  EXPECT_THAT(Turned("if (j < m) r[i * n + j] = a[j * n + i];"), Not(HasSubstr("Transposed")));
}

TEST(CoarsenThreads, TakesRowsThatShareLoads) {
  const auto Coarsened = [](const std::string &Term) {
    return contains<op::ForEachInStrip>(
        Lowered(Nest + "{ double t = 0; EACH(y, 5) EACH(x, 5) t += " + Term +
                    "; r[i * n + j] = t; }",
                {"coarsen-threads"})
            .tree());
  };
  EXPECT_TRUE(Coarsened("a[(i + y) * n + j + x]"));
  EXPECT_FALSE(Coarsened("a[(5 * i + y) * n + 5 * j + x]"));
}

TEST(ShareWorkArrays, TakesWhatARecurrenceFills) {
  const auto Shared = [](const std::string &Length) {
    return Lowered(Rows + "{ double w[" + Length + "]; w[0] = 1; for (int k = 1; k < " + Length +
                       "; k++) w[k] = a[k * n + i] / w[k - 1]; for (int k = " + Length +
                       " - 1; k >= 0; k--) r[k * n + i] = w[k]; }",
                   {"share-work-arrays"})
        .messages();
  };
  EXPECT_THAT(Shared("64"), HasSubstr("each thread's 'w' is in shared memory"));
  EXPECT_THAT(Shared("4"), Not(HasSubstr("shared memory")));
  EXPECT_THAT(Shared("4096"), Not(HasSubstr("shared memory")));
}

TEST(FoldTables, TakesOnlyConstants) {
  const auto Folded = [](const std::string &Type) {
    return contains<op::DeclareConstants>(Lowered("static " + Type + " step[3] = {-1, 0, 1}; @" +
                                                      Rows + "EACH(k, 3) r[i] += a[i + step[k]];",
                                                  {"fold-tables"})
                                              .tree());
  };
  EXPECT_TRUE(Folded("const int"));
  EXPECT_FALSE(Folded("int"));
}

TEST(StageTables, TakesWhatEachIterationReadsMuchOf) {
  const auto Staged = [](const std::string &Body) {
    return contains<op::StageTable>(
        Lowered("double w[64]; @" + Rows + Body, {"stage-tables"}).tree());
  };
  EXPECT_TRUE(Staged("EACH(k, 64) r[i] += w[k] * index[i];"));
  EXPECT_FALSE(Staged("r[i] = w[index[i]];"));
  EXPECT_FALSE(Staged("{ EACH(k, 64) r[i] += w[k]; if (i == m) w[0] = 0; }"));
}

TEST(BatchLoads, LoadsAheadOnlyWhatIsSurelyRead) {
  const auto Batched = [](const std::string &Body) {
    return contains<op::BatchedLoop>(
        Lowered(Rows + "{" + Body + "}", {"privatise-atomics", "batch-loads"}).tree());
  };
  EXPECT_TRUE(Batched("int at = index[i]; ACC(atomic) r[at] += 1;"));
  EXPECT_FALSE(Batched("if (i < m) { int at = index[i]; ACC(atomic) r[at] += 1; }"));
  EXPECT_FALSE(Batched("r[i] = index[i];"));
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
            "Loop(Loop(" + Panels +
                "ForEachOutput(LoadElement Rename) ForEachStep(ForEachOutput(Rename Rename "
                "Rename)) ForEachOutput(StoreElement)))");
  // With no iteration, the program touches no element.
  EXPECT_THAT(Lowered(Nest + "EACH(k, m) r[i * n + j] += " + Term, {"tile-registers"}).text(),
              HasSubstr("if (!acc::below(0, m).empty()) r[i * n + j] = r_element;"));
  EXPECT_THAT(
      Lowered("double *c; @" + Nest + "EACH(k, m) c[i * n + j] += " + Term, {"tile-registers"})
          .text(),
      HasSubstr("if (fills_tiles && apart"));
}

TEST(TileRegisters, SlidesWindowsAlongASumOrADifference) {
  const auto Filter = [](const std::string &Place) {
    return Lowered(Rows + "{ double t = 0; ACC(loop seq) EACH(k, m) t += b[k] * a[" + Place +
                       "]; r[i] = t; }",
                   {"tile-registers"})
        .text();
  };
  EXPECT_THAT(Filter("i + k"), HasSubstr("acc::window<acc::Forward>"));
  EXPECT_THAT(Filter("i + m - k"), HasSubstr("acc::window<acc::Backward>"));
  for (const char *Place : {"i + 2 * k", "i * m + k", "index[i] + k", "(char)i + k"})
    EXPECT_THAT(Filter(Place), Not(HasSubstr("acc::window"))) << Place;
}

TEST(TileRegisters, UsesTheMatrixUnitsOnlyWhereTheOrderIsFree) {
  const auto Said = [](const std::string &Type, const std::string &Directive) {
    return Lowered(Nest + "{ " + Type + " t = 0; ACC(" + Directive + ") EACH(k, m) t += " + Term +
                       " r[i * n + j] = t; }",
                   {"tile-registers"})
        .messages();
  };
  EXPECT_THAT(Said("double", "loop reduction(+:t)"), HasSubstr("matrix units"));
  EXPECT_THAT(Said("double", "loop seq"), Not(HasSubstr("matrix units")));
  EXPECT_THAT(Said("float", "loop reduction(+:t)"), Not(HasSubstr("matrix units")));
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

TEST(MergeInstantiations, ChoosesByArgumentsOnlyWhereKernelsDiffer) {
  const auto Merged = [](const std::string &Body) {
    return Lowered("C++ template <class T> void count(T *q, int *at, int n) { " + Rows + Body +
                       " } @ count(a, index, n); count(counts, index, n);",
                   {"privatise-atomics"})
        .host();
  };
  EXPECT_EQ(Merged("q[i] = 0;"), "Construct(Kernel(Loop))");
  // A product of integers may be regrouped, and one of doubles may not.
  EXPECT_EQ(Merged("{ ACC(atomic) q[at[i]] *= 3; }"),
            "Construct(IfInstantiation(Kernel(" + Privatised + ") Kernel(Loop(Atomic))))");
}

TEST(MergeInstantiations, GivesUpAnOptimisationThatNothingCouldSelect) {
  const Lowered Made("C++ auto count = [=](auto *q) { " + Rows +
                         "{ ACC(atomic) q[index[i]] *= 3; } }; count(a); count(counts);",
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
  EXPECT_EQ(Both.host(), "Construct(If(Kernel(" + Tiled + ") If(Kernel(" + Tiled +
                             ") Kernel(Loop(Loop(Unroll))))))");
  EXPECT_EQ(Lowered(Rows + "{ ACC(cache(a[i:3])) ACC(atomic) counts[(int)a[i]]++; }", passNames())
                .kernel(),
            "PrivatiseArray Loop(Cache UpdatePrivatised(Rename)) FlushArray");
}

TEST(Passes, DoLittleWithoutOptimisation) {
  EXPECT_EQ(Lowered(Product, passNames(), {.Optimise = false}).host(),
            "Construct(Kernel(Loop(Loop)))");
}

} // namespace acc2cuda
