// Verdicts, conditions, extents and strides, one loop nest to a line.

#include "Region.h"
#include "acc2cuda/Analysis/Locality.h"

#include <gtest/gtest.h>

using namespace acc2cuda;

static std::vector<const Stmt *> loopsOf(const Region &R) {
  std::vector<const Stmt *> Loops;
  walk(R.body(), [&](const Stmt &S) {
    if (S.isLoop())
      Loops.push_back(&S);
    return true;
  });
  return Loops;
}

/// The region's scalar temporaries count as handled.
static Dependence dependenceOf(const Region &R, const Stmt &Loop, bool PointersAreSafe = false) {
  DependenceQuery Query{&Loop, &R.body()};
  for (const Variable *V : effectsOf(Loop).Written)
    if (V->Name == "i" || V->Name == "j" || V->Name == "k" || V->Name == "x")
      Query.Handled.insert(V);
  LaunchContext Known = R.launchContext();
  Known.PointersAreSafe = PointersAreSafe;
  return findDependence(Query, Known);
}

/// For each loop, outermost first: yes, no for a sure dependence, maybe, or the conditions.
static std::string parallel(const std::string &Code, bool PointersAreSafe = false) {
  const Region R(Code);
  std::string Text;
  for (const Stmt *Loop : loopsOf(R)) {
    const Dependence Found = dependenceOf(R, *Loop, PointersAreSafe);
    const char *Words[] = {"yes", "if", "maybe", "no"};
    Text += (Text.empty() ? "" : ", ") + std::string(Words[static_cast<int>(Found.Result)]);
    for (const Condition &Each : Found.Conditions)
      Text += " (" + Each.Meaning + ")";
  }
  return Text;
}

TEST(Dependence, OneDimension) {
  EXPECT_EQ(parallel("EACH(i, n) a[i] += 1;"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) a[i + 1] = a[i];"), "no");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = a[i + 1000];"), "no (n <= 1000)");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = a[i + 1000] + a[i + 50];"), "no (n <= 1000) (n <= 50)");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = a[i + 1000] + a[i + 7];"), "no");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, 100) a[i * 100 + j] = a[(i + 1) * 100 + j];"), "no, yes");
  EXPECT_EQ(parallel("EACH(i, 50) a[i] = a[i + 50];"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) a[2 * i] = a[4 * i + 1];"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = a[i + n];"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = a[n - 1 - i];"), "no");
  EXPECT_EQ(parallel("EACH(i, n / 2) { x = a[i]; a[i] = a[n - 1 - i]; a[n - 1 - i] = x; }"), "yes");
  EXPECT_EQ(parallel("for (i = n; i > 0; i -= 2) a[i] = a[i - 1];"), "yes");
  EXPECT_EQ(parallel("for (i = 0; i < n; i += m) a[i] = 0;"), "yes");
  EXPECT_EQ(parallel("for (double *q = a; q != a + n; q++) *q = 0;"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) a[0] += U[i];"), "no");
  EXPECT_EQ(parallel("EACH(i, n) a[0] = i;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) a[index[i]] += 1;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) a[i / 2] = 0;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) a[(unsigned char)i] = 0;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) a[i * 0x80000000u] = 0;"), "maybe");
}

TEST(Dependence, IntegersThatWrap) {
  const std::string Sizes = "unsigned w, h; unsigned long big, rows2; @";
  EXPECT_EQ(parallel("EACH(i, n) a[(unsigned)(i * 2654435761L) >> 22] = 0;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) a[(unsigned)(i * 4294967296L)] = 0;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) a[i * u / u] = 0;"), "maybe");
  EXPECT_EQ(parallel("for (unsigned q = 1; q < u; q++) a[q - 1] = 0;"), "yes");
  EXPECT_EQ(parallel("for (unsigned q = 0; q < u; q++) if (q + 1 < u) a[q + u] = a[q + 1];"),
            "if (2 * u <= 4294967297)");
  EXPECT_EQ(parallel(Sizes + "for (unsigned y = 0; y < h; y++) for (unsigned z = 0; z < w; z++)"
                             "a[y * w + z] = 0;"),
            "if (h * w <= 4294967296), yes");
  EXPECT_EQ(parallel(Sizes +
                     "for (unsigned long y = 0; y < rows2; y++) { double *row = a + y * big;"
                     "for (unsigned long z = 0; z < big; z++) row[z] = 0; }"),
            "yes, yes");
  EXPECT_EQ(
      parallel(Sizes + "for (unsigned long y = 0; y < rows2; y++) a[y + rows2 + big] = a[y];"),
      "if (big >= 0 or 2 * rows2 + big <= 0)");
}

TEST(Dependence, ArraysOf2To31Elements) {
  const std::string Offsets = "unsigned up; @";
  EXPECT_EQ(parallel(Offsets + "EACH(i, n) a[i + up] += 1;"), "yes");
  EXPECT_EQ(parallel(Offsets + "EACH(i, n) a[2 * i + up] = a[2 * i + up + 1];"),
            "if (2 * n + (int)up <= 4294967296) "
            "((int)up >= 0 or 2 * n + (int)up <= 0 or n <= 0)");
  EXPECT_EQ(parallel(Offsets + "EACH(i, *index) a[i + up] += 1;"), "yes");
  EXPECT_EQ(parallel("EACH(i, *index) a[4u * i] += 1;"), "if ('a' has fewer than 2^31 elements)");
  EXPECT_EQ(parallel("EACH(i, *index) U[4u * i] += 1;"), "yes");
  EXPECT_EQ(parallel("EACH(i, *index) cells->data[4u * i] += 1;"),
            "if (no array has 2^31 elements)");
}

TEST(Dependence, LargeBodies) {
  const auto Body = [](const std::string &Before, const std::string &After) {
    std::string Text = "EACH(i, n) {";
    for (int Row = 0; Row < 300; ++Row)
      Text += Before + std::to_string(Row) + After;
    return Text + "}";
  };
  EXPECT_EQ(parallel(Body("a[", " * n + i] += 1;")), "yes");
  EXPECT_EQ(parallel(Body("a[300 * i + ", "] += 1;")), "yes");
  EXPECT_EQ(parallel(Body("if (index[i]) A[i][", "] += 1;")), "yes");
  EXPECT_EQ(parallel(Body("EACH(j, 3) a[(j + ", ") * n + i] += 1;")).substr(0, 4), "yes,");
  EXPECT_NE(parallel(Body("EACH(j, 3) a[301 * i + j + ", "] += 1;")).substr(0, 4), "yes,");
  EXPECT_NE(parallel(Body("a[299 * i + ", "] += 1;")), "yes");
  EXPECT_EQ(parallel(Body("a[i + ", "] += 1;")), "no");
}

TEST(Dependence, Guards) {
  EXPECT_EQ(parallel("EACH(i, n) if (i == 0) a[0] = 1;"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) { if (i >= m) continue; a[i] = a[i + m]; }"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) if (i > 0) a[i] = a[i - 1];"), "no");
  EXPECT_EQ(parallel("EACH(i, n) if (index[i]) a[i] = a[i - 1];"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) if (m > 0) a[i] = a[i - 1];"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) if (i - 5u >= 8) a[i] = a[4 - i];"), "maybe");
}

TEST(Dependence, Nests) {
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, n) A[i][j] = A[i - 1][j];"), "no, yes");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, n) EACH(k, n) A[i][j] += B[i][k] * B[k][j];"),
            "yes, yes, no");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, i) A[i][j] = A[j][i];"), "yes, yes");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, n) A[i][j] = A[j][i];"), "no, yes");
  EXPECT_EQ(parallel("EACH(k, n) for (i = k + 1; i < n; i++) for (j = k + 1; j < n; j++)"
                     "A[i][j] -= A[i][k] * A[k][j];"),
            "no, yes, yes");
  EXPECT_EQ(parallel("EACH(k, n) EACH(i, n) EACH(j, n) A[i][j] = A[i][k] + A[k][j];"),
            "no, no, no");
  EXPECT_EQ(parallel("EACH(i, n) { x = U[i]; EACH(j, i) x -= A[i][j] * U[j]; U[i] = x; }"),
            "no, yes");
}

TEST(Dependence, LinearisedSubscripts) {
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) a[i * m + j] += 1;"), "yes, yes");
  EXPECT_EQ(parallel("EACH(j, m) EACH(i, n) a[i * m + j] += 1;"), "yes, yes");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) a[i * m + j] = a[(i - 1) * m + j];"), "no, yes");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) a[i * m + j] = a[i * m + j + 1];"), "no, no");
  EXPECT_EQ(parallel("EACH(j, m) EACH(k, p) EACH(i, n) {"
                     "t = (k * (n + 4) + i + 2) * (m + 4) + j + 2; int q = t; a[q] *= 2; }"),
            "maybe, maybe, maybe");
  EXPECT_EQ(parallel("EACH(j, m) EACH(z, p) EACH(i, n) {"
                     "k = (z * (n + 4) + i + 2) * (m + 4) + j + 2; a[k] *= 2; }"),
            "yes, yes, yes");
  EXPECT_EQ(parallel("EACH(i, n) { double *row = a + i * m; EACH(j, m) row[j] = 0; }"), "yes, yes");
  EXPECT_EQ(parallel("EACH(i, n * m) A[i / m][i % m] = 0;"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) { a[i * m] = 0; EACH(j, m) a[i * m + j] += 1; }"),
            "if (m > 0), yes");
  EXPECT_EQ(
      parallel("for (i = 0; i < n; i += m) for (j = i; j < (i + m < n ? i + m : n); j++) a[j]++;"),
      "yes, yes");
  EXPECT_EQ(parallel("EACH(i, cell.n) EACH(j, cells->n) index[i * cells->n + j] = 0;"), "yes, yes");
  EXPECT_EQ(parallel("EACH(i, n) { k = i; if (index[i]) k = 0; a[k] = 0; }"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) { k = i; EACH(j, m) a[k++] = 0; }"), "maybe, maybe");
  EXPECT_EQ(parallel("EACH(i, n) { k = index[i]; index[i] = 0; a[i + k - index[i]] = 0; }"),
            "maybe");
}

TEST(Dependence, SizesCheckedAtLaunch) {
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) a[i * p + j] += 1;"), "if (p >= m), yes");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) a[i * 64 + j] += 1;"), "if (m <= 64), yes");
  EXPECT_EQ(parallel("EACH(i, n) a[i * p] = 0;"), "if (p > 0)");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = a[i + p];"), "if (n + p <= 0 or p >= n)");
  EXPECT_EQ(parallel("EACH(i, n) A[m][i] = A[p][i + 1];"), "if (m != p)");
}

TEST(Dependence, Pointers) {
  EXPECT_EQ(parallel("EACH(i, n) a[i] = b[i];"), "if ('a' and 'b' do not overlap)");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = U[i];"), "if ('a' and 'U' do not overlap)");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = b[i];", true), "yes");
  EXPECT_EQ(parallel("EACH(i, n) V[i] = U[i + 1];"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) r[i] = b[i + 1];"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) r[i] = b[i]; $ b = r + 1;"), "if ('r' and 'b' do not overlap)");
  EXPECT_EQ(parallel("struct { double *restrict d; } *y, *z; @ EACH(i, n) y->d[i] = z->d[i];"
                     "EACH(i, n) y->d[i] = z->d[i + 1];"),
            "yes, if ('y' and 'z' do not overlap)");
  EXPECT_EQ(parallel("EACH(i, n) a[i] = f[i + 1];"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) ((float *)a)[i] = a[i];"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) cells[i].x = cells[i + 1].y;"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) cells[i] = cells[i + 1];"), "no");
  EXPECT_EQ(parallel("union Both { double d; float f; } w[9]; @ EACH(i, n) w[i].d = w[i + 1].f;"),
            "maybe");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) rows[i][j] += 1;"), "maybe, yes");
  EXPECT_EQ(parallel("EACH(i, n) EACH(j, m) rows[i][j] += 1;", true), "yes, yes");
  EXPECT_EQ(parallel("EACH(i, n) { double *q = index[i] ? a : b; q[i] = 0; }", true), "maybe");
}

TEST(Dependence, ConditionsAsCode) {
  const auto Code = [](const std::string &Nest) {
    const Region R(Nest);
    return toCode(dependenceOf(R, R.first()).Conditions.at(0).Test);
  };
  EXPECT_EQ(Code("EACH(i, n) a[i] = b[i + 1];"),
            "acc2cuda_apart(ACC2CUDA_ELEMENTS(a, 0, n), ACC2CUDA_ELEMENTS(b, 1, n + 1))");
  EXPECT_EQ(Code("EACH(i, n) a[i] = b[index[i]];"), "acc2cuda_separate_arrays(&region, a, b)");
}

TEST(Dependence, Calls) {
  EXPECT_EQ(parallel("int at(int y, int z, int w) { return y * w + z; } @"
                     "EACH(i, n) EACH(j, m) a[at(i, j, m)] += 1;"),
            "yes, yes");
  EXPECT_EQ(parallel("void clear(double *q, int w) { EACH(z, w) q[z] = 0; } @ EACH(i, n) clear(a + "
                     "i * m, m);"),
            "yes");
  EXPECT_EQ(parallel("void next(double *q) { q[1] = q[0]; } @ EACH(i, n) next(&a[i]);"), "no");
  EXPECT_EQ(parallel("void zero(int *q) { *q = 0; } @ EACH(i, n) { k = i; zero(&k); a[k] = 0; }"),
            "maybe");
  EXPECT_EQ(parallel("int count(void) { return g++; } @ EACH(i, n) a[i] = count();"), "no");
  EXPECT_EQ(parallel("int f1(int y) { return y ? f1(y - 1) : 1; } @ EACH(i, n) a[i] = f1(i);"),
            "yes");
  EXPECT_EQ(parallel("ACC(routine seq) int far(int); @ EACH(i, n) a[i] = far(i);"), "maybe");
  EXPECT_EQ(
      parallel("C++ struct Grid { double *d; int w; double &operator()(int y, int z) const {"
               "return d[y * w + z]; } } q; @ EACH(i, n) EACH(j, q.w) q(i, j) = q(i, j) + 1;"),
      "yes, yes");
  EXPECT_EQ(parallel("C++ EACH(i, n) { double &y = a[i]; y = a[i + 1]; }"), "no");
  EXPECT_EQ(parallel("C++ EACH(i, n) { auto set = [&] { a[0] = i; }; set(); }"), "maybe");
}

TEST(Dependence, CodeThatRunsUnseen) {
  const std::string Copy = "C++ struct C { double v; C(const double &from) : v(from) {} }; @";
  EXPECT_EQ(parallel(Copy + "EACH(i, n) a[i] = C(a[i]).v;"), "yes");
  EXPECT_EQ(parallel(Copy + "EACH(i, n) a[i] = C(a[i + 1]).v;"), "no");
  EXPECT_EQ(parallel("C++ struct C { double v; C(int at) : v(U[at]) {} }; @"
                     "EACH(i, n) U[i] = C(i + 1).v;"),
            "maybe");
  EXPECT_EQ(parallel("C++ struct C { double v; ~C() {} }; @ EACH(i, n) a[i] = C{1}.v;"), "yes");
  EXPECT_EQ(parallel("C++ EACH(i, n) { auto set = [&](int at) { a[at] = 0; }; set(i); }"), "yes");
  EXPECT_EQ(parallel("struct { unsigned lo : 4, hi : 4; } bits[100]; @"
                     "EACH(i, n) { bits[i].lo = 0; bits[i + 1].hi = 0; }"),
            "maybe");
}

TEST(Dependence, Containers) {
  EXPECT_EQ(
      parallel("C++\n#include <vector>\n"
               "std::vector<double> v, w; extern std::vector<double> &y, &z;"
               "std::vector<std::vector<double>> table; @"
               "for (unsigned long q = 0; q < v.size(); q++) v[q] = w[q + 1];"
               "for (double &e : v) e = 0;"
               "for (auto it = v.begin(); it != v.end(); ++it) *it = 0;"
               "EACH(i, n) y[i] = z[i];"
               "EACH(i, n) y[i] = z[i + 1];"
               "EACH(i, n) v[i] = a[i];"
               "EACH(i, n) table[i][0] = table[i][1];"),
      "yes, yes, yes, yes, if ('y' and 'z' do not overlap), if ('v' and 'a' do not overlap), yes");
}

TEST(Dependence, ScalarsAndClauses) {
  EXPECT_EQ(parallel("EACH(i, n) s += a[i];"), "no");
  EXPECT_EQ(parallel("EACH(i, n) { s = a[i]; a[i] = s * s; }"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) { double y[2] = {a[i]}; y[1] = y[0]; a[i] = y[1]; }"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(loop private(s)) EACH(j, n) A[i][j] = s = j; }"),
            "yes, yes");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(loop reduction(+:a[0:2])) EACH(j, n) a[j % 2] += 1; }"),
            "maybe, yes");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(atomic) a[index[i]] += 1; }"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(atomic) a[0] += 1; ACC(atomic) a[0]--; }"), "yes");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(atomic) a[0] += 1; ACC(atomic) a[0] *= 2; }"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(atomic) a[0] = i - a[0]; }"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) { ACC(atomic capture) k = t++; }"), "maybe");
  EXPECT_EQ(parallel("for (i = 0; i < index[0]; i++) index[i] = 0;"), "maybe");
  EXPECT_EQ(parallel("EACH(i, n) { k = i; again: a[k] = 0; if (--k > 0) goto again; }"), "maybe");
}

TEST(Dependence, WithoutABarrierBetweenOuterIterations) {
  const auto Inner = [](const std::string &Code) {
    const Region R(Code);
    return findDependence({loopsOf(R)[1], &R.body(), {&R.first()}}, R.launchContext()).Result;
  };
  EXPECT_EQ(Inner("EACH(i, n) EACH(j, m) a[i * m + j] = a[(i - 1) * m + j];"),
            Verdict::Independent);
  EXPECT_EQ(Inner("EACH(i, n) EACH(j, m) A[i][j] = A[i - 1][j + 1];"), Verdict::Unknown);
}

TEST(Dependence, NamesTheTwoAccesses) {
  const Region R("EACH(i, n) a[i] = a[i - 1];");
  EXPECT_EQ(dependenceOf(R, R.first()).Reason,
            "'a' carries a dependence: the write of 'a[i]' and the read of 'a[i - 1]' in another "
            "iteration touch the same element");
}

TEST(Dependence, AdvisesOnlyWhatWouldHelp) {
  const auto Remedy = [](const std::string &Nest) {
    const Region R(Nest);
    return dependenceOf(R, R.first()).Remedy;
  };
  EXPECT_EQ(Remedy("for (int i = 1; i < n; i++) a[i] -= b[i] * a[i - 1];"), "");
  EXPECT_EQ(Remedy("EACH(i, n) { cell.own[0] = U[i]; V[i] = cell.own[0]; }"),
            "add 'private(cell)' if each iteration sets it before reading it");
  EXPECT_EQ(Remedy("EACH(i, n) U[0] += V[i];"),
            "keep the running value in a scalar, or update it under '#pragma acc atomic'");
}

static std::string extent(const std::string &Code, const std::string &Name = "a") {
  const Region R(Code);
  const std::optional<Extent> Found = extentOf(R.body(), R.variable(Name), R.launchContext());
  if (!Found)
    return "none";
  const char *Direction = Found->IsWritten ? "inout " : "in ";
  return (Found->IsOverwritten ? "out " : Direction) + toCode(Found->Start) + ":" +
         toCode(Found->Length) + (Found->MayOverrun ? " or less" : "");
}

TEST(Extents, FromLoopBounds) {
  EXPECT_EQ(extent("EACH(i, n) s += a[i] + a[i + 1];"), "in 0:n > 0 ? n + 1 : 0");
  EXPECT_EQ(extent("for (i = 9; i >= 2; i--) a[i] = 0;"), "out 2:8");
  EXPECT_EQ(extent("EACH(i, n) EACH(j, m) a[i * m + j] = 0;"),
            "out 0:n > 0 && m > 0 ? (acc2cuda_int)n * m : 0");
  EXPECT_EQ(extent("EACH(i, n) EACH(j, i) s += a[j];"), "in 0:n > 1 ? n - 1 : 0");
  EXPECT_EQ(extent("EACH(i, n) if (i > 0) s += a[i - 1];"), "in 0:n > 1 ? n - 1 : 0");
  EXPECT_EQ(extent("EACH(i, n) s += a[i] + a[(i + 1) % n];"), "in 0:n > 0 ? n : 0");
  EXPECT_EQ(extent("for (i = 0; i < 10; i += 4) a[i] = 0;"), "inout 0:9");
  EXPECT_EQ(extent("EACH(i, 5) EACH(j, 100) grid[i][j] = 0;", "grid"), "out 0:5");
  EXPECT_EQ(extent("EACH(i, 5) EACH(j, 99) grid[i][j] = 0;", "grid"), "inout 0:5");
  EXPECT_EQ(extent("EACH(i, n) rows[i][0] = 0;", "rows"), "in 0:n > 0 ? n : 0");
}

TEST(Extents, OverwrittenOnlyIfEveryElementIsWrittenFirst) {
  EXPECT_EQ(extent("EACH(i, 8) { a[i] = 0; EACH(j, n) a[i] += 1; }"), "out 0:8");
  EXPECT_EQ(extent("EACH(i, 8) if (index[i]) a[i] = 0; else a[i] = 1;"), "out 0:8");
  EXPECT_EQ(extent("EACH(i, 8) a[i] = 0; EACH(i, 8) s += a[7 - i];"), "out 0:8");
  EXPECT_EQ(extent("EACH(i, 8) { a[i] = 0; s += a[7 - i]; }"), "inout 0:8");
  EXPECT_EQ(extent("EACH(i, 8) a[i] += 1;"), "inout 0:8");
  EXPECT_EQ(extent("EACH(i, 8) cells[i].x = 1;", "cells"), "inout 0:8");
}

TEST(Extents, MayOverrunUnlessBothEndsAreSurelyTouched) {
  EXPECT_EQ(extent("EACH(i, 8) if (index[i]) a[i] = 0;"), "inout 0:8 or less");
  EXPECT_EQ(extent("EACH(i, 8) { if (index[i]) continue; a[i] = 0; }"), "inout 0:8 or less");
  EXPECT_EQ(extent("EACH(i, n) s += index[i] && a[i];"), "in 0:n > 0 ? n : 0 or less");
}

TEST(Extents, NoneUnlessEverySubscriptIsBounded) {
  for (const char *Code :
       {"EACH(i, n) s += a[index[i]];", "EACH(i, n) { if (a[i] < 0) break; }",
        "double *q = a; EACH(i, n) *q++ = a[0];", "EACH(i, n) (m ? a : b)[i] = a[0];",
        "ACC(routine seq) void far(double *); @ EACH(i, n) far(&a[i]);"})
    EXPECT_EQ(extent(Code), "none") << Code;
  EXPECT_EQ(
      extent("void grow(int y) { if (y) grow(y - 1); else g++; } @ grow(n); EACH(i, g) a[i] = 0;"),
      "none");
}

TEST(Extents, WritesThroughAPointer) {
  const auto Writes = [](const std::string &Code, const std::string &Name) {
    const Region R(Code);
    return mayWriteThrough(R.body(), R.variable(Name));
  };
  EXPECT_FALSE(Writes("double *q = b + 1; a[0] = *q;", "b"));
  EXPECT_TRUE(Writes("double *q = b + 1; *q = 0;", "b"));
  EXPECT_TRUE(Writes("double *q = n ? a : b; *q = 0;", "b"));
  EXPECT_TRUE(Writes("cell.data[0] = 0;", "cell"));
  EXPECT_TRUE(Writes("ACC(routine seq) void far(double *); @ far(U);", "U"));
}

TEST(Strides, FavourTheIndexThatWalksMemory) {
  for (const char *Code : {"EACH(j, m) EACH(i, n) { k = i * m + j; a[k] = b[k]; }",
                           "EACH(j, n) EACH(i, n) EACH(k, n) A[i][j] += B[i][k] * B[k][j];",
                           "EACH(j, n) EACH(i, n) rows[i][j] = 0;"}) {
    const Region R(Code);
    const Strides Columns = stridesOf(*loopsOf(R)[0]);
    const Strides Rows = stridesOf(*loopsOf(R)[1]);
    EXPECT_LT(Columns.Cost, Rows.Cost) << Code;
    EXPECT_EQ(Columns.Strided, 0U) << Code;
    EXPECT_GT(Rows.Strided, 0U) << Code;
  }
}
