// Whether two sets of accesses can meet, one region to a line.

#include "Region.h"
#include "acc2cuda/Analysis/AliasQuery.h"

#include <gtest/gtest.h>

using namespace acc2cuda;

static std::string describe(const AliasResult &Found) {
  const char *Words[] = {"no", "not if", "maybe"};
  std::string Text = Words[Found.Kind];
  for (const Condition &Each : Found.Conditions)
    Text += " (" + Each.Meaning + ")";
  return Text;
}

/// Whether the region's first statement reads what the region writes.
static std::string readsWritten(const std::string &Code) {
  const Region R(Code);
  return describe(mayAlias(R.body(), {.Kind = AccessKind::Read, .Within = R.first().Range},
                           {.Kind = AccessKind::Write}, R.launchContext()));
}

/// Whether the variable, which is taken to lie in memory, conflicts with any other name.
static std::string conflicts(const std::string &Name, const std::string &Code) {
  const Region R(Code);
  LaunchContext Known = R.launchContext();
  if (R.variable(Name).Ty->Kind != TypeKind::Pointer)
    Known.Copies.erase(&R.variable(Name));
  return describe(mayConflictWithOthers(R.body(), R.variable(Name), Known, Granularity::Bytes));
}

TEST(Alias, APartOfTheText) {
  EXPECT_EQ(readsWritten("x = U[0]; EACH(i, n) V[i] = x + V[0];"), "no");
  EXPECT_EQ(readsWritten("x = U[0]; EACH(i, n) U[i] = x;"), "maybe");
  EXPECT_EQ(readsWritten("x = U[0]; EACH(i, n) a[i] = x;"), "not if ('U' and 'a' do not overlap)");
  EXPECT_EQ(readsWritten("x = f[0]; EACH(i, n) a[i] = x;"), "no");
  EXPECT_EQ(readsWritten("x = r[0]; EACH(i, n) a[i] = x;"), "no");
  EXPECT_EQ(readsWritten("x = U[0]; EACH(i, n) rows[0][i] = x;"), "maybe");
}

TEST(Alias, ThroughCalls) {
  EXPECT_EQ(readsWritten("void set(int y) { U[y] = 0; } @ x = U[0]; EACH(i, n) set(i);"), "maybe");
  EXPECT_EQ(readsWritten("void set(int y) { V[y] = 0; } @ x = U[0]; EACH(i, n) set(i);"), "no");
  EXPECT_EQ(readsWritten("double get(void) { return U[0]; } @ x = get(); U[1] = x;"), "maybe");
  EXPECT_EQ(readsWritten("ACC(routine seq) void far(void); @ x = U[0]; far();"), "maybe");
  EXPECT_EQ(conflicts("U", "void set(int y) { U[y] = 0; } @ x = U[0]; set(1);"), "maybe");
  EXPECT_EQ(conflicts("U", "void set(double *q) { *q = 0; } @ x = U[0]; set(U + 1);"), "no");
}

TEST(Alias, CopiesOfARestrictPointer) {
  EXPECT_EQ(conflicts("r", "EACH(i, n) r[i] = a[i];"), "no");
  EXPECT_EQ(conflicts("r", "double *q = r + 1; EACH(i, n) r[i] = q[i];"), "no");
  EXPECT_EQ(conflicts("r", "EACH(i, n) r[i] = b[i]; $ b = r;"),
            "not if ('r' and 'b' do not overlap)");
  EXPECT_EQ(conflicts("r", "EACH(i, n) r[i] = cell.data[i]; $ cell.data = r;"), "maybe");
}

TEST(Alias, OnlyWhereOneIsAWrite) {
  EXPECT_EQ(conflicts("a", "EACH(i, n) f[i] = a[i] + b[i];"), "no");
  EXPECT_EQ(conflicts("a", "EACH(i, n) b[i] = a[i];"), "not if ('a' and 'b' do not overlap)");
}

TEST(Alias, ANumberInMemory) {
  EXPECT_EQ(conflicts("g", "EACH(i, n) index[i] = g;"), "no");
  EXPECT_EQ(conflicts("g", "*index = g;"), "not if ('g' and 'index' do not overlap)");
  EXPECT_EQ(conflicts("g", "int *to = &g; @ EACH(i, n) index[i] = g;"),
            "not if ('g' and 'index' do not overlap)");
  EXPECT_EQ(conflicts("s", "*rows[n] = s;"), "no");
  EXPECT_EQ(conflicts("s", "*rows[n] = s; $ rows[0] = &s;"), "not if (no pointer leads to 's')");
  EXPECT_EQ(conflicts("s", "*a = s; $ rows[0] = &s;"), "no");
}

TEST(Alias, TypesThatMayAliasAnything) {
  EXPECT_EQ(conflicts("a", "typedef float __attribute__((may_alias)) Any; Any *any; @"
                           "EACH(i, n) any[i] = a[i];"),
            "not if ('a' and 'any' do not overlap)");
}
