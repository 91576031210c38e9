// Spells expressions for the host, with no more parentheses than they need.

#include "acc2cuda/HostExpr/HostExpr.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

namespace {

/// C's, tightest first.
enum Precedence : std::uint8_t {
  Postfix,
  Unary,
  Product,
  Sum,
  Order,
  Equality,
  And,
  Or,
  Choice,
  Comma
};

struct Spelt {
  std::string Text;
  Precedence Binds = Postfix;
};

Precedence precedenceOf(llvm::StringRef Operator) {
  static const std::map<llvm::StringRef, Precedence> Table{
      {"*", Product},   {"/", Product},   {"+", Sum},  {"-", Sum},
      {"==", Equality}, {"!=", Equality}, {"&&", And}, {"||", Or}};
  return Table.contains(Operator) ? Table.at(Operator) : Order;
}

Precedence precedenceOf(Binds How) {
  static constexpr std::array Levels{Postfix, Choice, Comma};
  return Levels.at(static_cast<size_t>(How));
}

bool isName(llvm::StringRef Text) {
  return llvm::all_of(Text, [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; });
}

class ExprSpeller {
public:
  ExprSpeller(const HostNames &Names, bool IsProse) : Names(Names), IsProse(IsProse) {}

  std::string operand(const HostExpr &E, unsigned Loosest) const {
    auto [Text, Binds] = spell(E);
    return Binds > Loosest ? "(" + Text + ")" : Text;
  }

private:
  Spelt spell(const HostExpr &E) const {
    if (std::string Other = Names.Substitute ? Names.Substitute(E) : ""; !Other.empty())
      return {Other, E.Op == HostOp::Written && !isName(Other) ? precedenceOf(E.How) : Postfix};
    const std::vector<HostExpr> &Parts = E.Operands;
    switch (E.Op) {
    case HostOp::None:
      return {};
    case HostOp::Number:
      return {std::to_string(E.Value), E.Value < 0 ? Unary : Postfix};
    case HostOp::Variable:
    case HostOp::Written:
      return written(E);
    case HostOp::Current:
      return {IsProse ? E.Var->HostName : E.Var->Name + "_now"};
    case HostOp::Lanes:
      return {"lanes"};
    case HostOp::Prefix:
      return {E.Text + operand(Parts[0], E.Text == "-" ? Postfix : Unary), Unary};
    case HostOp::Member:
      return {operand(Parts[0], Postfix) + E.Text};
    case HostOp::Binary:
      return binary(E);
    case HostOp::Subscript:
      return {operand(Parts[0], Postfix) + "[" + operand(Parts[1], Choice) + "]"};
    case HostOp::Conditional:
      return {operand(Parts[0], Or) + " ? " + operand(Parts[1], Or) + " : " + operand(Parts[2], Or),
              Choice};
    case HostOp::Widen:
      return IsProse ? spell(Parts[0]) : Spelt{"(acc2cuda_int)" + operand(Parts[0], Unary), Unary};
    case HostOp::Call:
      return {E.Text + "(" + operand(Parts[0], Choice) + ")"};
    case HostOp::Labelled:
      return {"/* " + E.Text + " */ " + spell(Parts[0]).Text};
    case HostOp::Quotient:
      return spell(host::choose(IsProse ? HostExpr() : host::binary(Parts[1], "!=", 0),
                                host::binary(Parts[0], "/", Parts[1]), 0));
    default:
      return IsProse && E.Op == HostOp::Saturated ? spell(Parts[0]) : Spelt{call(E)};
    }
  }

  Spelt written(const HostExpr &E) const {
    Spelt Result{E.Operands.empty() ? E.Text : "", precedenceOf(E.How)};
    for (const HostExpr &Part : E.Operands)
      Result.Text += spell(Part).Text;
    return Result;
  }

  Spelt binary(const HostExpr &E) const {
    const Precedence Own = precedenceOf(E.Text);
    // Compilers warn of a bare `&&` in an `||`.
    const unsigned Tighter = Own == Or ? Equality : Own - 1;
    const HostExpr &First = E.Operands.front();
    std::string Text = operand(First, Own == Or && First.Text != "||" ? Tighter : unsigned{Own});
    for (const HostExpr &Next : llvm::drop_begin(E.Operands))
      Text += (IsProse && Own == Or ? " or " : " " + E.Text + " ") + operand(Next, Tighter);
    return {Text, Own};
  }

  std::string call(const HostExpr &E) const {
    using enum HostOp;
    static const std::map<HostOp, std::string> Callees{{Saturated, "acc2cuda_saturated"},
                                                       {Trips, "acc2cuda_trips"},
                                                       {Elements, "ACC2CUDA_ELEMENTS"},
                                                       {Apart, "acc2cuda_apart"},
                                                       {SeparateArrays, "acc2cuda_separate_arrays"},
                                                       {ScalarOutside, "acc2cuda_scalar_outside"},
                                                       {AllSeparate, "acc2cuda_all_separate"},
                                                       {Unaliased, "acc2cuda_unaliased"},
                                                       {ShortArray, "acc2cuda_short_array"},
                                                       {StoredPointer, "acc2cuda_stored_pointer"},
                                                       {RowLanes, "acc2cuda_row_lanes"},
                                                       {PanelBytes, "acc2cuda_panel_bytes"},
                                                       {Span, "ACC2CUDA_PART"},
                                                       {HullStart, "acc2cuda_hull"},
                                                       {HullLength, "acc2cuda_hull"}};
    std::vector<std::string> Arguments;
    if (E.Op >= SeparateArrays && E.Op <= SizeTest)
      Arguments.push_back(Names.Region);
    if (E.Op == Unaliased)
      Arguments.push_back('"' + E.Text + '"');
    if (E.Op == AllSeparate || E.Op >= HullStart)
      Arguments.push_back("ACC2CUDA_COUNT(" + std::to_string(E.Operands.size()) + ")");
    for (const HostExpr &Each : E.Operands)
      Arguments.push_back(operand(Each, Choice));
    std::string Callee = E.Op == SizeTest ? "acc2cuda_" + E.Text : Callees.at(E.Op);
    if (E.Op == Trips && Arguments.size() > 2)
      Callee = "acc2cuda_strided_trips";
    const char *Field = E.Op == HullStart ? ".start" : ".length";
    return Callee + "(" + llvm::join(Arguments, ", ") + ")" + (E.Op >= HullStart ? Field : "");
  }

  const HostNames &Names;
  bool IsProse;
};

} // namespace

std::string toCode(const HostExpr &E, const HostNames &Names) {
  return ExprSpeller(Names, false).operand(E, Choice);
}

std::string toProse(const HostExpr &E) { return ExprSpeller({}, true).operand(E, Comma); }

/// Whether E is a name or the user's text, whose Text is all its code.
static bool isText(const HostExpr &E) {
  return E.Op == HostOp::Variable || (E.Op == HostOp::Written && E.Operands.empty());
}

std::strong_ordering operator<=>(const HostExpr &Left, const HostExpr &Right) {
  const auto Key = [](const HostExpr &E) {
    return std::tuple<HostOp, std::string_view, std::int64_t>(
        isText(E) ? HostOp::Written : E.Op, E.Op == HostOp::Current ? E.Var->Name : E.Text,
        E.Value);
  };
  if (const auto Order = Key(Left) <=> Key(Right); Order != 0)
    return Order;
  return std::lexicographical_compare_three_way(Left.Operands.begin(), Left.Operands.end(),
                                                Right.Operands.begin(), Right.Operands.end());
}

} // namespace acc2cuda
