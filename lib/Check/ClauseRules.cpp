// Checks the types and values of what a directive's clauses are given.

#include "acc2cuda/Check/Check.h"

namespace acc2cuda {
namespace {

using enum ClauseKind;

void checkInteger(Diagnostics &Report, const ClauseUse &Use, TokenRange Argument,
                  std::int64_t Least) {
  if (Argument.empty())
    return;
  const Expr &Value = Use.at(Argument);
  const std::string Subject = "the argument of " + std::string(nameOf(Use.Written->Kind));
  if (Value.Ty->Kind > TypeKind::Integer)
    Report.error(Argument.Begin, Subject + " must be an integer");
  else if (Value.Value.value_or(Least) < Least)
    Report.error(Argument.Begin, Subject + " must be positive");
  else if (!Value.Value && Use.Written->Kind == Collapse)
    Report.error(Argument.Begin, Subject + " must be a positive constant");
  else if (!Value.Value && Use.Written->Kind == Tile)
    Report.nonstandard(Argument.Begin, Subject + " should be a constant or '*'; using its value "
                                                 "at the launch");
}

void checkArguments(const Program &P, Diagnostics &Report, const ClauseUse &Use) {
  constexpr std::int64_t Any = std::numeric_limits<std::int64_t>::min();
  const Clause &Written = *Use.Written;
  const bool IsSize = (Written.Kind >= NumGangs && Written.Kind <= Vector) || Written.Kind == Tile;
  for (const TokenRange Argument : Written.Arguments) {
    if (Written.Kind != If && Written.Kind != Self)
      checkInteger(Report, Use, Argument, IsSize ? 1 : Any);
    else if (!P.IsCxx && Use.at(Argument).Ty->Kind == TypeKind::Record)
      Report.error(Argument.Begin, "a condition must be a number or a pointer");
  }
  checkInteger(Report, Use, Written.Chunk.value_or(TokenRange()), 1);
  checkInteger(Report, Use, Written.DeviceNumber, Any);
  if (!Written.Dimension.empty()) {
    const std::int64_t Dimension = Use.at(Written.Dimension).Value.value_or(0);
    if (Dimension < 1 || Dimension > 3)
      Report.error(Written.Dimension.Begin, "dim must be the constant 1, 2 or 3");
  }
}

/// Compares the constant bounds of a section with those of the array that it is taken from.
void checkSection(Diagnostics &Report, const ClauseUse &Use, const Operand &Item) {
  const Expr &Base = Use.at(Item.Base);
  const Type *T = Base.Ty;
  bool HasSeveralRows = false;
  for (const Subscript &Each : Item.Subscripts) {
    if (T == nullptr)
      return;
    const auto Start = Each.Start.empty() ? 0 : Use.at(Each.Start).Value;
    const auto Length = Each.Length.empty() ? std::nullopt : Use.at(Each.Length).Value;
    // An array that ends a struct is often allocated longer than it is declared.
    const bool HasBounds = T->Kind == TypeKind::Array && T->Length &&
                           (T != Base.Ty || Base.Kind == ExprKind::Variable);
    if (HasBounds && Start && Length > 0) {
      const auto Extent = static_cast<std::int64_t>(*T->Length);
      const std::string Array = " of an array of " + std::to_string(Extent) + " elements";
      if (*Start < 0)
        Report.error(Each.Start.Begin, "this section begins before the start" + Array);
      else if (*Length > Extent - *Start)
        Report.error(Each.Length.Begin, "this section runs past the end" + Array +
                                            "; a section is written [start:length]");
      else if (HasSeveralRows && *Length < Extent && Use.Written->Kind <= ClauseKind::Present)
        Report.nonstandard(Each.Length.Begin, "a section in a data clause must be contiguous; "
                                              "what lies between these rows is mapped too");
    }
    HasSeveralRows = (HasSeveralRows && T->Kind == TypeKind::Array) || Length > 1;
    T = T->Element;
  }
}

void checkOperand(const Program &P, Diagnostics &Report, const ClauseUse &Use,
                  const Operand &Item) {
  const Expr &Base = Use.at(Item.Base);
  const ClauseKind Kind = Use.Written->Kind;
  const std::string Name = "'" + P.Source.spell(Item.Range) + "'";
  if (Base.Kind == ExprKind::Constant && Item.Subscripts.empty() && Kind == UseDevice)
    Report.error(Item.Range.Begin, Name + " is not a variable");
  if (Base.Ty->Kind == TypeKind::Container && Kind == UseDevice)
    Report.error(Item.Range.Begin,
                 "use_device takes a pointer; write '" + P.Source.spell(Item.Base) + ".data()'");
  // A window of the cache directive may overhang its array.
  if (Kind != Cache)
    checkSection(Report, Use, Item);
}

} // namespace

void checkClauses(const Program &P, Diagnostics &Report, const Stmt &Directive) {
  for (const ClauseUse &Use : clausesOf(Directive)) {
    checkArguments(P, Report, Use);
    for (const Operand &Item : Use.Written->Operands)
      checkOperand(P, Report, Use, Item);
  }
}

} // namespace acc2cuda
