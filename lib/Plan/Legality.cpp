// Checks the rules about where a directive may stand, and what may jump across one.

#include "Context.h"

namespace acc2cuda {
namespace {

void checkJumps(Program &P, const Stmt &S) {
  const Directive &D = *S.Pragma;
  const Stmt &Body = *S.Children.front();
  const std::string Name(nameOf(D.Kind));
  if (Body.Kind == StmtKind::Declaration && D.Kind != DirectiveKind::Cache)
    P.Report.error(Body.Range.Begin, "the " + Name +
                                         " directive needs a statement, and this is "
                                         "a declaration; put braces around the code it applies to");
  if (!D.isCompute() && D.Kind != DirectiveKind::Data && D.Kind != DirectiveKind::HostData)
    return;
  if (const Stmt *Jump = jumpOutOf(Body)) {
    // A data region's end runs on any way out of its block, so real programs leave them early.
    const std::string Message = "this statement leaves the " + Name + " construct";
    Diagnostic &Said = D.isCompute() ? P.Report.error(Jump->Range.Begin, Message)
                                     : P.Report.nonstandard(Jump->Range.Begin,
                                                            Message + ", which ends its region");
    P.Report.note(Said, D.Range.Begin, "the construct begins here");
  }
  if (const Stmt *Label = jumpInto(Body))
    P.Report.error(Label->Range.Begin,
                   "code outside the " + Name + " construct jumps to this label");
}

void checkSizes(Program &P, const Stmt &S) {
  for (const ClauseUse &Use : clausesOf(S)) {
    const Clause &Written = *Use.Written;
    const bool IsSize =
        (Written.Kind >= ClauseKind::NumGangs && Written.Kind <= ClauseKind::Vector) ||
        Written.Kind == ClauseKind::Tile;
    const bool IsNumber =
        IsSize || Written.Kind == ClauseKind::Async || Written.Kind == ClauseKind::Wait ||
        Written.Kind == ClauseKind::DeviceNum || Written.Kind == ClauseKind::DefaultAsync;
    const std::string Name(nameOf(Written.Kind));
    for (const TokenRange Argument : Written.Arguments) {
      if (Argument.empty() || !IsNumber)
        continue;
      const Expr &Value = Use.at(Argument);
      if (Value.Ty->Kind > TypeKind::Integer)
        P.Report.error(Argument.Begin, "the argument of " + Name + " must be an integer");
      else if (IsSize && Value.Value.value_or(1) < 1 && Written.Kind != ClauseKind::Collapse)
        P.Report.error(Argument.Begin, "the argument of " + Name + " must be positive");
      else if (Written.Kind >= ClauseKind::Gang && Written.Kind <= ClauseKind::Vector &&
               S.Pragma->Kind == DirectiveKind::Loop && S.Parent != nullptr)
        for (const Stmt *Outer = S.Parent; Outer != nullptr; Outer = Outer->Parent)
          if (Outer->Pragma != nullptr && Outer->Pragma->isCompute() && !Outer->Pragma->isKernels())
            P.Report.nonstandard(Argument.Begin, "a size on a loop is only allowed in kernels; "
                                                 "taking it as the construct's size for " +
                                                     Name);
    }
    if (!Written.Dimension.empty()) {
      const std::int64_t Dimension = Use.at(Written.Dimension).Value.value_or(0);
      if (Dimension < 1 || Dimension > 3)
        P.Report.error(Written.Dimension.Begin, "dim must be the constant 1, 2 or 3");
    }
  }
}

void check(Program &P, const AnnotatedFunction &F, const Stmt &S, const Stmt *Region) {
  if (S.Pragma != nullptr) {
    const Directive &D = *S.Pragma;
    const std::string Name(nameOf(D.Kind));
    const bool IsForDevice = D.Kind == DirectiveKind::Loop || D.Kind == DirectiveKind::Atomic ||
                             D.Kind == DirectiveKind::Cache;
    if (!IsForDevice && Region != nullptr) {
      Diagnostic &Said = P.Report.error(
          D.Range.Begin, "the " + Name + " directive cannot stand inside a compute construct");
      P.Report.note(Said, Region->Range.Begin, "the construct begins here");
    } else if (!IsForDevice && F.AsRoutine) {
      P.Report.error(D.Range.Begin, "the " + Name + " directive cannot stand in '" + F.Code->Name +
                                        "', which runs on the device");
    } else if (IsForDevice && D.Kind != DirectiveKind::Atomic && Region == nullptr &&
               !F.AsRoutine) {
      P.Report.warning(D.Range.Begin, "this " + Name +
                                          " directive is in no compute construct or "
                                          "routine, so the host runs the code in order");
    }
    if (D.Kind == DirectiveKind::Atomic) {
      const auto Match = matchAtomic(S);
      if (const auto *Wrong = std::get_if<Mismatch>(&Match))
        P.Report.error(Wrong->At, Wrong->Reason);
    }
    checkSizes(P, S);
    if (!S.Children.empty())
      checkJumps(P, S);
    if (D.isCompute())
      Region = &S;
  }
  for (const Stmt *Child : S.Children)
    check(P, F, *Child, Region);
}

} // namespace

void checkPlacement(Program &P, const AnnotatedFunction &F) { check(P, F, *F.Code->Body, nullptr); }

} // namespace acc2cuda
