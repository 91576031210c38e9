// Checks the rules about where a directive may stand, and what may jump across one.

#include "acc2cuda/Check/Check.h"

namespace acc2cuda {
namespace {

void checkJumps(Diagnostics &Report, const Stmt &S) {
  const Directive &D = *S.Pragma;
  const Stmt &Body = *S.Children.front();
  const std::string Name(nameOf(D.Kind));
  if (Body.Kind == StmtKind::Declaration && D.Kind != DirectiveKind::Cache)
    Report.error(Body.Range.Begin, "the " + Name +
                                       " directive needs a statement, and this is "
                                       "a declaration; put braces around the code it applies to");
  if (!D.isCompute() && D.Kind != DirectiveKind::Data && D.Kind != DirectiveKind::HostData)
    return;
  if (const Stmt *Jump = jumpOutOf(Body)) {
    // A data region's end runs on any way out of its block, so real programs leave them early.
    const std::string Message = "this statement leaves the " + Name + " construct";
    Diagnostic &Said =
        D.isCompute() ? Report.error(Jump->Range.Begin, Message)
                      : Report.nonstandard(Jump->Range.Begin, Message + ", which ends its region");
    Report.note(Said, D.Range.Begin, "the construct begins here");
  }
  if (const Stmt *Label = jumpInto(Body))
    Report.error(Label->Range.Begin, "code outside the " + Name + " construct jumps to this label");
}

/// A compiler that ignores the directive would take the next statement for the body.
void checkStandsAlone(Diagnostics &Report, const Stmt &S) {
  const Stmt &Parent = *S.Parent;
  const std::string Subject = "the " + std::string(nameOf(S.Pragma->Kind)) + " directive ";
  if (Parent.Kind == StmtKind::Label || Parent.Kind == StmtKind::Case) {
    if (S.Pragma->Kind == DirectiveKind::Update)
      Report.nonstandard(S.Range.Begin, Subject + "may not come straight after a label; put a "
                                                  "semicolon before it");
  } else if (Parent.Kind == StmtKind::If || Parent.Kind == StmtKind::Switch || Parent.isLoop()) {
    Report.error(S.Range.Begin, Subject + "is no statement, and cannot be the body of one; put "
                                          "braces around it");
  }
}

void checkAtomicOperands(Diagnostics &Report, const Stmt &Atomic) {
  walk(Atomic, [&](const Stmt &Part) {
    if (Part.Nested != nullptr)
      Report.error(Part.Nested->Range.Begin, "an operand of an atomic construct cannot hold a "
                                             "directive; compute it in a statement of its own");
    return Part.Nested == nullptr;
  });
}

void check(const Program &P, Diagnostics &Report, const AnnotatedFunction &F, const Stmt &S,
           const Stmt *Region) {
  if (S.Pragma != nullptr) {
    const Directive &D = *S.Pragma;
    const std::string Name(nameOf(D.Kind));
    const bool IsForDevice = D.Kind == DirectiveKind::Loop || D.Kind == DirectiveKind::Atomic ||
                             D.Kind == DirectiveKind::Cache;
    if (!IsForDevice && Region != nullptr) {
      Diagnostic &Said = Report.error(
          D.Range.Begin, "the " + Name + " directive cannot stand inside a compute construct");
      Report.note(Said, Region->Range.Begin, "the construct begins here");
    } else if (!IsForDevice && F.AsRoutine) {
      Report.error(D.Range.Begin, "the " + Name + " directive cannot stand in '" + F.Code->Name +
                                      "', which runs on the device");
    } else if (IsForDevice && D.Kind != DirectiveKind::Atomic && Region == nullptr &&
               !F.AsRoutine && !Report.hasErrors()) {
      // After an error, the construct may be missing only because it did not parse.
      Report.warning(D.Range.Begin, "this " + Name +
                                        " directive is in no compute construct or "
                                        "routine, so the host runs the code in order");
    }
    if (D.Kind == DirectiveKind::Atomic) {
      const auto Match = matchAtomic(S);
      if (const auto *Wrong = std::get_if<Mismatch>(&Match))
        Report.error(Wrong->At, Wrong->Reason);
      checkAtomicOperands(Report, S);
    }
    checkClauses(P, Report, S);
    if (S.Children.empty()) {
      checkStandsAlone(Report, S);
    } else {
      checkJumps(Report, S);
      checkBodyAgainstClauses(P, Report, S);
    }
    if (D.isCompute())
      Region = &S;
  }
  for (const Stmt *Part : {S.Init, S.Nested})
    if (Part != nullptr)
      check(P, Report, F, *Part, Region);
  for (const Stmt *Child : S.Children)
    check(P, Report, F, *Child, Region);
}

} // namespace

void checkPlacement(const Program &P, Diagnostics &Report, const AnnotatedFunction &F) {
  check(P, Report, F, *F.Code->Body, nullptr);
}

} // namespace acc2cuda
