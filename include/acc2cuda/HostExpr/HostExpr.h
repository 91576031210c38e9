// Expressions that the translator makes up for the host to evaluate: bounds of sections, sizes of
// launches, and the checks that choose among the versions of a kernel.

#ifndef ACC2CUDA_HOSTEXPR_HOSTEXPR_H
#define ACC2CUDA_HOSTEXPR_HOSTEXPR_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

enum class HostOp : std::uint8_t {
  /// No expression at all.
  None,
  Number,
  /// Var, by its HostName.
  Variable,
  /// The value that the number Var has on the device when the region starts, if it is there.
  Current,
  /// The user's own text. If it has Operands, they are its parts, among which are Currents.
  Written,
  /// The value of LaunchShape::RowLanes.
  Lanes,

  // C's operators, which Text names.
  Prefix,
  Member,
  /// `&&` may have more than two operands.
  Binary,
  Subscript,
  Conditional,
  /// To a signed type in which no bound overflows.
  Widen,
  /// Or 0, where the divisor is.
  Quotient,

  /// Of the function that Text names.
  Call,
  /// A number, which Text describes for a reader.
  Labelled,
  // The runtime's functions, which runtime/include/acc2cuda/host/ describes.
  Saturated,
  Trips,
  /// An address, its first element and its end, as an operand of Apart.
  Elements,
  Apart,
  SeparateArrays,
  ScalarOutside,
  AllSeparate,
  /// Text is the scalar's name.
  Unaliased,
  ShortArray,
  StoredPointer,
  RowLanes,
  /// Text names a question for the cost model, which takes numbers.
  SizeTest,
  PanelBytes,
  /// A start and a length, as an operand of the next two.
  Span,
  HullStart,
  HullLength,
};

/// How tightly the user's text binds.
enum class Binds : std::uint8_t { Postfix, Loosely, AsComma };

struct HostExpr {
  HostOp Op = HostOp::None;
  std::string Text;
  std::vector<HostExpr> Operands;
  std::int64_t Value = 0;
  const Variable *Var = nullptr;
  /// Of Written, unless it is only a name.
  TokenRange Range;
  Binds How = Binds::Postfix;

  HostExpr() = default;
  HostExpr(std::int64_t Number) : Op(HostOp::Number), Value(Number) {}
  HostExpr(HostOp Op, std::vector<HostExpr> Operands, std::string Text = "")
      : Op(Op), Text(std::move(Text)), Operands(std::move(Operands)) {}

  bool empty() const { return Op == HostOp::None; }
  std::optional<std::int64_t> number() const {
    return Op == HostOp::Number ? std::optional(Value) : std::nullopt;
  }

  /// By form and names, so that a template's instantiations have equal ones.
  friend std::strong_ordering operator<=>(const HostExpr &Left, const HostExpr &Right);
  friend bool operator==(const HostExpr &Left, const HostExpr &Right) {
    return (Left <=> Right) == 0;
  }
};

namespace host {

HostExpr variable(const Variable &V);
HostExpr current(const Variable &V);
/// Empty for no tokens.
HostExpr written(const SourceText &Source, TokenRange Range);
/// Something of the program's, by a name that the host knows.
HostExpr named(std::string Name);

HostExpr prefix(std::string Operator, HostExpr Operand);
HostExpr binary(HostExpr Left, std::string Operator, HostExpr Right);
/// Access is ".x", "->x" or ".size()".
HostExpr member(HostExpr Object, std::string Access);
HostExpr element(HostExpr Array, HostExpr Index = 0);
HostExpr addressOf(HostExpr Object);
HostExpr sizeOf(HostExpr Object);
/// `sizeof a / sizeof a[0]`.
HostExpr lengthOf(const HostExpr &Array);
HostExpr widen(HostExpr Operand);
HostExpr labelled(std::string Meaning, std::int64_t Number);
/// IfTrue alone, if there is no test.
HostExpr choose(HostExpr Test, HostExpr IfTrue, HostExpr IfFalse);

// In these three, an empty operand is left out.
HostExpr sum(HostExpr Left, HostExpr Right);
HostExpr either(HostExpr Left, HostExpr Right);
/// It also leaves out a test that it has already.
HostExpr both(HostExpr Left, const HostExpr &Right);

/// The tests that `both` has joined.
std::vector<HostExpr> conjuncts(const HostExpr &Condition);

} // namespace host

/// What the place where code is to stand calls things.
struct HostNames {
  /// A pointer to the region.
  std::string Region = "&region";
  /// Other text for a part, or else nothing. It binds as a name does, unless it is that of a
  /// Written.
  std::function<std::string(const HostExpr &)> Substitute;
};

/// In C, fit to be an argument.
std::string toCode(const HostExpr &E, const HostNames &Names = {});
/// For a message: without what only guards against overflow.
std::string toProse(const HostExpr &E);

} // namespace acc2cuda

#endif // ACC2CUDA_HOSTEXPR_HOSTEXPR_H
