// Checks and lowers each directive of a program.

#include "Schedule/Schedule.h"
#include "acc2cuda/Source/CrashNote.h"

namespace acc2cuda {

namespace {

/// One that is not a compute construct. Owner is null outside functions.
Node lowerDirective(const Program &P, Diagnostics &Report, const Function *Owner, const Stmt &S) {
  std::vector<DataItem> Items = explicitItems(P, Report, Owner, S);
  // Linked data waits for a clause. An array of unknown size is left to the file that defines it.
  if (Owner == nullptr)
    std::erase_if(Items, [](const DataItem &Item) {
      return Item.Action == ClauseKind::Link ||
             (Item.Form == DataForm::Object && Item.BaseType->Size == 0);
    });
  Node Result{op::Construct{&S}, S.Range};
  Result.Children.push_back({op::Sequence{},
                             {},
                             isDirective(S, DirectiveKind::HostData)
                                 ? declareDeviceAddresses(P.Source, S)
                                 : mapItems(P.Source, S, std::move(Items))});
  for (const Stmt *Body : S.Children)
    Result.Children.push_back(around(op::Sequence{}, Body->Range, {}));
  return Result;
}

/// Returns whether C is fit to lower.
bool check(LowerContext &C) {
  findLoopSites(C);
  checkLoops(C);
  return !C.Report.hasErrorIn((C.Construct != nullptr ? C.Construct : C.Body)->Range);
}

void lowerRoutine(LowerContext C, FunctionTree &Result) {
  if (C.Report.hasErrorIn(C.Body->Range) || !check(C))
    return;
  if (C.Options.ForDevice)
    Result.Routine = lowerForDevice(C);
  // In C++ the text for the device serves the host too.
  if (!(C.Options.ForDevice && C.P.IsCxx) && !C.Report.hasErrorIn(C.Body->Range))
    Result.Host = lowerForHost(C);
}

void lowerDirectives(const LowerContext &Whole, Node &Host) {
  using enum DirectiveKind;
  const Program &P = Whole.P;
  walk(*Whole.Body, [&](const Stmt &S) {
    if (S.Pragma == nullptr)
      return true;
    const DirectiveKind Kind = S.Pragma->Kind;
    const CrashNote Note(P.Source, S.Range.Begin,
                         "lowering this " + std::string(nameOf(Kind)) + " directive");
    if (Whole.Report.hasErrorIn(S.Range) || Kind == Loop || Kind == Cache || Kind == Atomic)
      return !S.Pragma->isCompute();
    if (S.Pragma->isCompute()) {
      if (LowerContext C{{P, Whole.Report, Whole.Owner, &S}, Whole.Options, Whole.Made}; check(C))
        insert(Host, lowerComputeConstruct(C));
      return false;
    }
    const Node Made = lowerDirective(P, Whole.Report, Whole.Owner.Code, S);
    if (Whole.Options.ForDevice || Kind == Init || Kind == Shutdown || Kind == Set)
      insert(Host, Made);
    return true;
  });
  if (Whole.Report.hasErrors() || !Whole.Options.ForDevice)
    return;
  for (const Stmt *Each : directivesIn(*Whole.Body, HostData))
    redirectMentions(P.Source, *Each, Host);
  adviseOnTransfers(P, Whole.Report, Host);
}

} // namespace

Module lower(const Program &P, Diagnostics &Report, const CodegenOptions &Options) {
  Module Result;
  if (!isWithinLimits(P, Report))
    return Result;
  for (const AnnotatedFunction &F : P.Annotated)
    checkPlacement(P, Report, F);
  for (const AnnotatedFunction &F : P.Annotated) {
    const LowerContext C{{P, Report, F}, Options, Result.Made};
    const CrashNote Note(P.Source, C.Body->Range.Begin, "lowering '" + F.Code->Name + "'");
    FunctionTree &Tree = Result.Functions.emplace_back(&F, Node{op::UserCode{}, C.Body->Range});
    if (F.AsRoutine)
      lowerRoutine(C, Tree);
    else
      lowerDirectives(C, Tree.Host);
  }
  for (const AnnotatedFunction &F : P.Callers)
    Result.Functions.emplace_back(&F, Node{op::UserCode{}, F.Code->Body->Range});
  for (const Stmt *Declare : P.GlobalDeclares) {
    checkClauses(P, Report, *Declare);
    Result.GlobalDeclares.push_back(lowerDirective(P, Report, nullptr, *Declare));
  }
  return Result;
}

} // namespace acc2cuda
