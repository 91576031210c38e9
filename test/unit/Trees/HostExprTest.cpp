// Expressions for the host.

#include "Lowered.h"

namespace acc2cuda {

using namespace host;

static const HostExpr N = named("n");
static const HostExpr K = named("k");

TEST(HostExpr, HasTheParenthesesThatItNeeds) {
  EXPECT_EQ(toCode(binary(sum(N, 1), "*", K)), "(n + 1) * k");
  EXPECT_EQ(toCode(binary(N, "-", binary(K, "-", 1))), "n - (k - 1)");
  EXPECT_EQ(toCode(binary(binary(N, "-", K), "-", 1)), "n - k - 1");
  EXPECT_EQ(toCode(prefix("-", -1)), "-(-1)");
  EXPECT_EQ(toCode(either(both(N, K), 1)), "(n && k) || 1");
  EXPECT_EQ(toCode(widen(choose(N, K, 0))), "(acc2cuda_int)(n ? k : 0)");
  EXPECT_EQ(toCode(lengthOf(prefix("*", N))), "sizeof *n / sizeof (*n)[0]");
}

TEST(HostExpr, KeepsTheUsersTextWhole) {
  const auto Doubled = [](const std::string &Length) {
    const Lowered Made("struct Grid { int n[2]; } *g;\n#define SUM 1 + n\n@ ACC(update self(a[0:" +
                       Length + "]))");
    return toCode(binary(opsOf<op::Map>(Made.tree()).at(0)->Item.Dimensions.at(0).Length, "*", 2));
  };
  EXPECT_EQ(Doubled("g->n[m + 1]"), "g->n[m + 1] * 2");
  EXPECT_EQ(Doubled("n + 1"), "(n + 1) * 2");
  EXPECT_EQ(Doubled("(int)(s)"), "((int)(s)) * 2");
  EXPECT_EQ(Doubled("SUM"), "(1 + n) * 2");
}

TEST(HostExpr, ReadsPlainlyInAMessage) {
  const HostExpr Guarded(HostOp::Quotient, {widen(N), K});
  EXPECT_EQ(toCode(Guarded), "k != 0 ? (acc2cuda_int)n / k : 0");
  EXPECT_EQ(toProse(Guarded), "n / k");
}

TEST(HostExpr, MakesATestOnce) {
  EXPECT_EQ(toCode(both(both(N, K), both(K, named("m")))), "n && k && m");
  EXPECT_TRUE(both({}, {}).empty());
}

} // namespace acc2cuda
