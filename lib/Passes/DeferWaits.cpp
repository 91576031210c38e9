// Finds stretches of code in which the host cannot tell whether its regions have run.
//
// There it waits only for results, and the runtime may hold launches back to fuse and replay them.

#include "KernelQueries.h"
#include "Observers.h"

#include "llvm/ADT/SetVector.h"

namespace acc2cuda {
namespace {

class Deferrer {
public:
  Deferrer(FunctionTree &F, const Deferrable &Functions, const PassContext &C)
      : F(F), Observers(C.P.Source, F, Functions), C(C) {
    visit(*F.Source->Code->Body);
  }

  /// The deferrable functions that it calls while deferring.
  const std::set<const Function *> &callees() const { return Callees; }

  /// Prepares it for callers that are deferring. False if that has been done.
  bool enter() {
    if (std::exchange(IsEntered, true))
      return false;
    deferIn(*F.Source->Code->Body);
    return true;
  }

  bool hasWork() const { return Observers.workIn(*F.Source->Code->Body) != 0; }

  // What is added later goes around what has the same tokens.
  void apply() const {
    for (const Stmt *Each : Calls)
      enclose(F.Host, around(op::Block{}, Each->Range,
                             {{op::SuspendDeferring{Observers.calleeElsewhere(*Each)->Symbol}}}));
    for (const std::vector<const Stmt *> &Each : Stretches) {
      const TokenRange Range{Each.front()->Range.Begin, Each.back()->Range.End};
      enclose(F.Host, around(listInPlaceOf(*Each.front()), Range, {{op::BeginDeferring{}}},
                             {{op::EndDeferring{}}}));
      C.Report.remark(Range.Begin, "schedule",
                      "up to line " + std::to_string(C.P.Source.position(Range.End - 1).Line) +
                          ", the host waits only for results");
    }
    for (const Stmt *Each : Branches) {
      const Nodes Suspend{{op::SuspendDeferring{}}};
      enclose(F.Host, Observers.hasPragmaBefore(Each->Range)
                          ? around(op::Block{}, Each->Range, Suspend)
                          : atStartOf(*Each, Suspend));
    }
  }

private:
  void visit(const Stmt &S) {
    if (isRegion(S))
      return;
    std::vector<const Stmt *> Stretch;
    ZeroCopyUse SoFar;
    const auto EndStretch = [&] {
      finish(std::exchange(Stretch, {}));
      SoFar = {};
    };
    TokenIndex Previous = S.Range.Begin + 1;
    for (const Stmt *Child : S.Children) {
      const bool FollowsPragma = Observers.hasPragmaBefore({Previous, Child->Range.Begin + 1});
      Previous = Child->Range.End;
      const Blindness Its = FollowsPragma ? std::nullopt : Observers.judge(*Child);
      if (!Its || jumpOutOf(*Child) != nullptr) {
        EndStretch();
        // A loop's pragma may want the loops in it tightly nested.
        if (!FollowsPragma || !Child->isLoop())
          visit(*Child);
        continue;
      }
      if (S.Kind != StmtKind::Block || (SoFar.ByKernels && Its->ByHost))
        EndStretch();
      Stretch.push_back(Child);
      SoFar |= *Its;
      walkBlind(*Child, [&](const Stmt &Each) {
        if (Observers.isSuspended(Each))
          visit(Each);
      });
    }
    EndStretch();
  }

  /// Visits S and its parts, but nothing within a region or a branch that is suspended.
  void walkBlind(const Stmt &S, llvm::function_ref<void(const Stmt &)> Visit) const {
    walk(S, [&](const Stmt &Each) {
      Visit(Each);
      return !Observers.isSuspended(Each) && !isRegion(Each);
    });
  }

  void finish(llvm::ArrayRef<const Stmt *> Stretch) {
    const auto IsIdle = [&](const Stmt *S) { return Observers.workIn(*S) == 0; };
    Stretch = Stretch.drop_while(
        [&](const Stmt *S) { return IsIdle(S) || (!C.P.IsCxx && isOpeningDeclaration(*S)); });
    while (!Stretch.empty() && IsIdle(Stretch.back()))
      Stretch = Stretch.drop_back();
    if (Stretch.empty() || (Stretch.size() == 1 && Observers.workIn(*Stretch.front()) == 1))
      return;
    Stretches.emplace_back(Stretch.begin(), Stretch.end());
    for (const Stmt *Each : Stretch)
      deferIn(*Each);
  }

  void deferIn(const Stmt &S) {
    walkBlind(S, [&](const Stmt &Each) {
      if (Observers.isSuspended(Each))
        Branches.insert(&Each);
      else if (Observers.calleeElsewhere(Each) != nullptr)
        Calls.insert(&Each);
      for (const Function *Called : Observers.calleesHere(Each))
        Callees.insert(Called);
    });
  }

  FunctionTree &F;
  const ObserverFinder Observers;
  const PassContext &C;
  std::vector<std::vector<const Stmt *>> Stretches;
  llvm::SetVector<const Stmt *> Branches;
  llvm::SetVector<const Stmt *> Calls;
  std::set<const Function *> Callees;
  bool IsEntered = false;
};

} // namespace

void deferWaits(Module &M, const PassContext &C) {
  if (!C.Options.ForDevice || C.Options.HeapIsManaged || C.Options.Compares)
    return;
  const Deferrable Functions = findDeferrable(C.P.Source, M);
  std::map<const Function *, Deferrer> All;
  std::vector<const Function *> Pending;
  for (FunctionTree &F : M.Functions) {
    const Function *Code = F.Source->Code;
    if (F.Routine)
      continue;
    const Deferrer &Own = All.try_emplace(Code, F, Functions, C).first->second;
    llvm::append_range(Pending, Own.callees());
    // A caller in another file may touch any memory.
    F.IsMarkedDeferrable = Functions.contains(Code) && !Code->Symbol.empty() &&
                           !Functions.at(Code).ByKernels && Own.hasWork();
    if (F.IsMarkedDeferrable)
      Pending.push_back(Code);
  }
  while (!Pending.empty()) {
    Deferrer &Next = All.at(Pending.back());
    Pending.pop_back();
    if (Next.enter())
      llvm::append_range(Pending, Next.callees());
  }
  std::set<const Function *> Called;
  for (const Deferrer &Each : llvm::make_second_range(All))
    Called.insert(Each.callees().begin(), Each.callees().end());
  for (FunctionTree &F : M.Functions) {
    F.IsCalledDeferring = Called.contains(F.Source->Code);
    if (!F.Routine)
      All.at(F.Source->Code).apply();
  }
}

} // namespace acc2cuda
