// Effects, liveness, reductions, and the forms of loops and atomic statements.

#include "acc2cuda/Analysis/Scalars.h"
#include "Region.h"
#include "acc2cuda/Analysis/Patterns.h"

#include <gtest/gtest.h>

using namespace acc2cuda;

static std::string effects(const std::string &Code) {
  const Region R(Code);
  const Effects Does = effectsOf(R.body());
  std::string Text;
  for (const auto &[Title, Set] :
       {std::pair("reads", &Does.Read), std::pair("writes", &Does.Written),
        std::pair("escapes", &Does.Escaped)}) {
    std::set<std::string> Names;
    for (const Variable *V : *Set)
      Names.insert(V->Name);
    if (Set == &Does.Read && Does.ReadsIndirectly)
      Names.insert("*");
    if (Set == &Does.Written && Does.WritesIndirectly)
      Names.insert("*");
    Text += Names.empty() ? "" : (Text.empty() ? "" : "; ") + std::string(Title);
    for (const std::string &Name : Names)
      Text += " " + Name;
  }
  return Text + (Does.CallsUnknown ? "; unknown" : "");
}

TEST(Effects, TellOwnStorageFromIndirect) {
  EXPECT_EQ(effects("s = x;"), "reads x; writes s");
  EXPECT_EQ(effects("U[i] += cell.x;"), "reads U cell i; writes U");
  EXPECT_EQ(effects("a[i] = b[0];"), "reads * a b i; writes *");
  EXPECT_EQ(effects("cell.data[0] = 1;"), "reads cell; writes *");
  EXPECT_EQ(effects("*(U + 1) = 1;"), "writes U");
  EXPECT_EQ(effects("double y = x;"), "reads x");
  EXPECT_EQ(effects("ACC(atomic) t++;"), "reads * t; writes * t");
}

TEST(Effects, FollowAddresses) {
  EXPECT_EQ(effects("a = &s;"), "reads s; writes a; escapes s");
  EXPECT_EQ(effects("double *q = &s; *q = 1;"), "reads q s; writes * s; escapes s");
  EXPECT_EQ(effects("C++ double &y = s; y = 1;"), "reads s; writes s y; escapes s");
  EXPECT_EQ(effects("C++ double &y = a[0]; y = 1;"), "reads a; writes * y");
  EXPECT_EQ(effects("C++ for (double &y : U) y = 1;"), "writes U y");
}

TEST(Effects, SummariseCallees) {
  EXPECT_EQ(effects("double sq(double y) { return y * y; } @ s = sq(x);"), "reads x; writes s");
  EXPECT_EQ(effects("void set(double *q) { *q++ = 1; } @ set(&s);"), "writes * s");
  EXPECT_EQ(effects("void set(double *q) { *q = 1; } @ set(&s);"), "writes s");
  EXPECT_EQ(effects("C++ void add(double &y) { y += 1; } @ add(s);"), "reads s; writes s");
  EXPECT_EQ(effects("int get(void) { return g; } @ t = get();"), "reads *; writes t");
  EXPECT_EQ(effects("int f1(int y) { return y ? f1(y - 1) : 1; } @ t = f1(n);"),
            "reads n; writes t");
  EXPECT_EQ(effects("void turn(int *q, int *w, int y) { if (y) turn(w, q, y - 1); else *q = 0; } @"
                    "turn(&i, &j, 3);"),
            "writes i j");
  EXPECT_EQ(effects("C++ double &get(Cell &c) { return c.x; } @ get(cell) = 1;"), "writes cell");
  EXPECT_EQ(effects("ACC(routine seq) void far(int *); @ far(&t);"),
            "reads * t; writes * t; escapes t; unknown");
}

TEST(Effects, FindJumps) {
  EXPECT_FALSE(jumpOutOf(Region("EACH(i, n) { if (i) break; else continue; }").first()));
  EXPECT_TRUE(jumpOutOf(Region("if (n) goto end; end:;").first()));
  EXPECT_TRUE(jumpInto(Region("{ in: t++; } if (t < n) goto in;").first()));
  EXPECT_FALSE(jumpInto(Region("{ in: t++; if (t < n) goto in; }").first()));
}

static bool readsT(const std::string &Code) {
  const Region R(Code + "$ t;");
  return readsIncomingValue(R.body(), R.variable("t"));
}

TEST(Scalars, ReadIncomingValue) {
  EXPECT_TRUE(readsT("t += 1;"));
  EXPECT_TRUE(readsT("if (n) t = 1; k = t;"));
  EXPECT_TRUE(readsT("EACH(i, n) t = 1; k = t;"));
  EXPECT_TRUE(readsT("k = n && (t = 1); k = t;"));
  EXPECT_TRUE(readsT("do { if (n) break; t = 1; } while (0); k = t;"));
  EXPECT_TRUE(readsT("switch (n) { case 0: t = 1; case 1: k = t; }"));
  EXPECT_TRUE(readsT("if (n) goto use; t = 1; use: k = t;"));
  EXPECT_TRUE(readsT("ACC(loop reduction(+:t)) EACH(i, n) a[i] = 0;"));
  EXPECT_TRUE(readsT("ACC(loop) for (t = 0; t < n; t++) a[t] = 0; k = t;"));
  EXPECT_TRUE(readsT("void set(int *q, int y) { if (y) return; *q = 1; } @ set(&t, n); k = t;"));
  EXPECT_FALSE(readsT("void set(int *q) { *q = 1; *q += 1; } @ set(&t); k = t;"));
  EXPECT_FALSE(readsT("if (n) t = 1; else t = 2; k = t;"));
  EXPECT_FALSE(readsT("if ((t = n) > 0) k = t;"));
  EXPECT_FALSE(readsT("for (t = 0; t < n; t++) a[t] = 0;"));
  EXPECT_FALSE(readsT("EACH(i, n) { if (i) continue; t = 1; k = t; }"));
  EXPECT_FALSE(readsT("switch (n) { case 0: t = 1; k = t; break; default: t = 2; k = t; }"));
  EXPECT_FALSE(readsT("ACC(loop private(t)) EACH(i, n) k = t;"));
}

static bool assignsT(const std::string &Code) {
  const Region R(Code + "$ t;");
  return surelyAssigns(R.body(), R.variable("t"));
}

TEST(Scalars, SurelyAssign) {
  EXPECT_TRUE(assignsT("if (n) t = 1; else t++;"));
  EXPECT_TRUE(assignsT("do t = 1; while (n);"));
  EXPECT_FALSE(assignsT("while (n) t = 1;"));
  EXPECT_FALSE(assignsT("switch (n) { case 0: t = 1; }"));
  EXPECT_FALSE(assignsT("ACC(loop private(t)) for (t = 0; t < n; t++);"));
}

static bool isLive(const std::string &After, const std::string &Name = "t") {
  const Region R("t = g = 1; $" + After);
  return isLiveAfter(R.function(), R.construct(), R.variable(Name));
}

TEST(Scalars, LiveAfter) {
  EXPECT_FALSE(isLive(""));
  EXPECT_FALSE(isLive("for (t = 0; t < n; t++) a[t] = 0; k = t;"));
  EXPECT_FALSE(isLive("return; k = t;"));
  EXPECT_FALSE(isLive("ACC(parallel loop private(t)) EACH(i, n) index[i] = t;"));
  EXPECT_TRUE(isLive("", "g"));
  EXPECT_TRUE(isLive("if (n) return; k = t;"));
  EXPECT_TRUE(isLive("goto use; t = 0; use: k = t;"));
  EXPECT_TRUE(isLive("t = 0; index = &t;"));
  EXPECT_TRUE(isLive("ACC(parallel) t = 0; k = t;"));
  EXPECT_TRUE(isLive("ACC(update self(a[0:t]))"));
  EXPECT_TRUE(isLive("ACC(parallel loop reduction(+:t)) EACH(i, n) a[i] = 0;"));
}

TEST(Scalars, ReadInALaterIteration) {
  const Region R("EACH(i, n) { k = t; t = 1; }");
  const Stmt &Body = *R.first().Children[0];
  EXPECT_TRUE(isReadAfter(*Body.Children[1], R.variable("t"), R.first()));
  EXPECT_FALSE(isReadAfter(*Body.Children[1], R.variable("t"), Body));
}

static std::string reduction(const std::string &Code, const std::string &Name = "s") {
  const Region R(Code);
  const std::optional<ReductionOperator> Found = reductionOf(R.body(), R.variable(Name));
  return Found ? std::string(nameOf(*Found)) : "none";
}

TEST(Scalars, Reductions) {
  EXPECT_EQ(reduction("s += x; if (n) s = a[0] + s - x; s--;"), "+");
  EXPECT_EQ(reduction("s = x * s * 2;"), "*");
  EXPECT_EQ(reduction("s = fmax(fmax(x, s), a[0]);"), "max");
  EXPECT_EQ(reduction("s = s < x * 0.5 ? s : x * 0.5;"), "min");
  EXPECT_EQ(reduction("if (f[0] >= s) { s = f[0]; }"), "max");
  EXPECT_EQ(reduction("C++ template <class T> const T &least(const T &y, const T &z) {"
                      "if (z < y) return z; return y; } @ s = least(s, x);"),
            "min");
  EXPECT_EQ(reduction("t = t && a[0] > 0;", "t"), "&&");
  EXPECT_EQ(reduction("t ^= u; t = n ^ t;", "t"), "^");
}

TEST(Scalars, WhatOnlyLooksLikeAReduction) {
  for (const char *Code :
       {"s = x - s;", "s += x; s *= x;", "s += s;", "s = s * x + 1;", "x = s += 1;",
        "s += 1; a[0] = s;", "s /= x;", "if (x > s) { s = x; k = 1; }", "if (x > s) s = a[0];",
        "s = (int)s + x;", "s = s < x * 0.5 ? s : x * 0.25;", "if (s < 10) s += 1;",
        "ACC(atomic) s += 1;", "double max(double y, double z) { return y + z; } @ s = max(s, x);"})
    EXPECT_EQ(reduction(Code), "none") << Code;
  EXPECT_EQ(reduction("t += x;", "t"), "none");
  EXPECT_EQ(reduction("t = t && k++;", "t"), "none");
  EXPECT_EQ(reduction("int get(void) { return g; } @ g += get();", "g"), "none");
}

static std::string counted(const std::string &Code) {
  const Region R(Code);
  const auto Match = matchCountedLoop(R.first());
  if (const auto *Wrong = std::get_if<Mismatch>(&Match))
    return Wrong->Reason;
  const auto &Loop = std::get<CountedLoop>(Match);
  const char *Tests[] = {" < ", " <= ", " > ", " >= ", " != "};
  return (Loop.First ? R.spell(Loop.First->Range) : "") + "; " + Loop.Index->Name +
         Tests[static_cast<int>(Loop.Test)] + R.spell(Loop.Bound->Range) +
         (Loop.Subtracts ? "; -" : "; +") + (Loop.Step ? R.spell(Loop.Step->Range) : "");
}

TEST(Patterns, CountedLoops) {
  EXPECT_EQ(counted("for (int q = 1; q < n; ++q);"), "1; q < n; +");
  EXPECT_EQ(counted("for (i = n; 0 <= i; i = i - m);"), "n; i >= 0; -m");
  EXPECT_EQ(counted("for (; i != u; i = 2 + i);"), "; i != u; +2");
  EXPECT_EQ(counted("for (double *q = a; q < a + n; q += 2);"), "a; q < a + n; +2");
  EXPECT_EQ(counted("for (i = 0; i < cell.n; i++) cell.own[i] = 0;"), "0; i < cell.n; +");
  EXPECT_EQ(counted("for (i = 0; i < n; i++) while (m) break;"), "0; i < n; +");
  EXPECT_EQ(counted("for (i = 0; (char)i < n; i++);"),
            "its test does not compare 'i' with a bound by <, <=, >, >= or !=");
  EXPECT_EQ(counted("for (i = 0; i < n; i++) i += m;"), "its body assigns its index 'i'");
  EXPECT_EQ(counted("for (i = 0; i < n; i++) n--;"),
            "its body assigns 'n', on which its bound depends");
  EXPECT_EQ(counted("for (i = 1; i < n; i += i);"), "its step depends on its index 'i'");
  EXPECT_EQ(counted("for (i = 0; i < n; i++) if (m) break;"), "a 'break' can end it early");
  EXPECT_EQ(counted("for (i = 0, j = 0; i < n; i++);"),
            "its first clause does something other than set 'i'");
}

static std::string atomic(const std::string &Code) {
  const Region R(Code);
  const auto Match = matchAtomic(R.first());
  const auto *Found = std::get_if<AtomicOperation>(&Match);
  if (!Found)
    return "none";
  return R.spell(Found->Target->Range) + (Found->IsReversed ? " reversed " : " ") +
         Found->Operator + " [" + R.spell(Found->Value) + "]" +
         (Found->Capture
              ? (Found->CapturesOldValue ? " old " : " new ") + R.spell(Found->Capture->Range)
              : "");
}

TEST(Patterns, AtomicStatements) {
  EXPECT_EQ(atomic("ACC(atomic read) x = t;"), "t  [] old x");
  EXPECT_EQ(atomic("ACC(atomic write) a[i] = x + 1;"), "a[i] = [x + 1]");
  EXPECT_EQ(atomic("ACC(atomic) --t;"), "t - []");
  EXPECT_EQ(atomic("ACC(atomic update) t <<= n;"), "t << [n]");
  EXPECT_EQ(atomic("ACC(atomic) f[i] = f[i] * (x + 1);"), "f[i] * [(x + 1)]");
  EXPECT_EQ(atomic("ACC(atomic) s = s + (x) - a[0] * 2;"), "s + [(x) - a[0] * 2]");
  EXPECT_EQ(atomic("ACC(atomic) s = x * 2 - s;"), "s reversed - [x * 2]");
  EXPECT_EQ(atomic("ACC(atomic capture) k = t++;"), "t + [] old k");
  EXPECT_EQ(atomic("ACC(atomic capture) x = t = t | n;"), "t | [n] new x");
  EXPECT_EQ(atomic("ACC(atomic capture) { k = t; t /= 2; }"), "t / [2] old k");
  EXPECT_EQ(atomic("ACC(atomic capture) { t++; k = t; }"), "t + [] new k");
  EXPECT_EQ(atomic("ACC(atomic capture) { k = t; t = n; }"), "t = [n] old k");
  for (const char *Code :
       {"ACC(atomic) s = s - x - 1;", "ACC(atomic) s = (s + x) + 1;", "ACC(atomic) t %= 2;",
        "ACC(atomic) s = x;", "ACC(atomic) s = (int)s + 1;", "ACC(atomic read) x = s + 1;",
        "ACC(atomic capture) { k = t; j++; }", "ACC(atomic capture) { k = t; t = k + 1; }"})
    EXPECT_EQ(atomic(Code), "none") << Code;
}
