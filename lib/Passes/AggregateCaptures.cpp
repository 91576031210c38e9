// Takes the numbers for `slot = count++` with one atomic for a whole block, as in stream
// compaction.
//
// The statements that follow the capture wait in a queue until the block has run its iterations.
// That is as if their threads had been slow to reach the atomic, provided that nothing later in the
// same iteration can tell.

#include "EarlyLoads.h"
#include "KernelQueries.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Scalars.h"
#include "acc2cuda/Analysis/Updates.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace acc2cuda {

namespace {

class Capture {
public:
  Capture(const Node &Kernel, const op::Atomic &Atomic, MadeUp &Made, const Program &P)
      : Kernel(Kernel), K(Kernel.get<op::Kernel>()), Directive(*Atomic.Construct),
        Operation(Atomic.Operation), Made(Made), P(P), Known(K.Known) {
    Known.MayAskDevice = false;
  }

  bool run() { return isCounter() && findRest() && findSaved() && canWait(); }

  op::DeclareAppender Appender;
  /// The directive and the statements after it.
  TokenRange Range;
  HostExpr Condition;

private:
  bool isUnchanged(const Variable *V) const {
    return V->IsDeviceConstant || (parameterFor(K, *V) != nullptr &&
                                   !(V->Ty->isScalar() && effectsOf(*K.Root).Written.contains(V)));
  }

  bool isApart(const AliasResult &Found) {
    Condition = host::both(Condition, conjunction(Found.Conditions));
    return Found.Kind != AliasResult::Maybe;
  }

  /// Whether it adds 1 to the same integer for all threads, which only such atomics touch.
  bool isCounter() {
    const Expr &Target = *Operation.Target;
    const Variable *Holder = holderOf(Target);
    const Parameter *Given = Holder != nullptr ? parameterFor(K, *Holder) : nullptr;
    Appender.Slot = Operation.Capture != nullptr ? Operation.Capture->Var : nullptr;
    const auto IsPlainInteger = [](const Type &T) {
      return T.Kind == TypeKind::Integer && (T.Size == 4 || T.Size == 8) && !T.IsVolatile;
    };
    if (Appender.Slot == nullptr || Given == nullptr || Given->IsResult ||
        Given->How == Passing::Value || Operation.Operator != "+" ||
        (!Operation.Value.empty() && P.Source.spell(Operation.Value) != "1") ||
        !IsPlainInteger(*Target.Ty) || !IsPlainInteger(*Appender.Slot->Ty) ||
        (!Operation.CapturesOldValue && Appender.Slot->Ty->Size > Target.Ty->Size) ||
        isEdited(P, Target.Range) || !canMoveOutOf(*K.Root, Target.Range, {}, P.Source))
      return false;
    bool IsFixed = true;
    walk(Target, [&](const Expr &E) {
      IsFixed = IsFixed && (E.Kind != ExprKind::Subscript || E.Operands[1]->Value);
      return IsFixed;
    });
    unsigned InAtomics = 0;
    for (const op::Atomic *Each : opsOf<op::Atomic>(Kernel))
      if (Each->Operation.Capture != nullptr && Each->Operation.Operator == "+")
        InAtomics += Each->Construct == &Directive || isLast(*Each->Construct)
                         ? countMentions(*Each->Construct, *Holder)
                         : 0;
    Appender.Counter = Target.Range;
    Appender.GetsOldValue = Operation.CapturesOldValue;
    Appender.Name = Holder->Name + "_queue";
    return IsFixed && (Target.Var != nullptr || isUnchanged(Holder)) &&
           InAtomics == countMentions(*K.Root, *Holder) &&
           (InAtomics == countMentions(Directive, *Holder) || isLast(Directive)) &&
           isApart(mayConflictWithOthers(*K.Root, *Holder, Known));
  }

  bool findRest() {
    const std::vector<const Stmt *> &Siblings = Directive.Parent->Children;
    if (Directive.Parent->Kind != StmtKind::Block || Siblings.back() == &Directive)
      return false;
    Rest = &Made.asOneStatement({llvm::find(Siblings, &Directive) + 1, Siblings.end()});
    Appender.Statements = Rest->Range;
    Range = {Directive.Range.Begin, Rest->Range.End};
    bool IsPlain = true;
    walk(Kernel, [&](const Node &N) {
      return IsPlain = IsPlain && (N.Range.empty() || !Rest->Range.contains(N.Range));
    });
    return IsPlain && jumpOutOf(*Rest) == nullptr && jumpInto(*Rest) == nullptr &&
           !effectsOf(*Rest).CallsUnknown;
  }

  /// Whether another thread can have a copy of such a value.
  bool canTravel(const Type &T) const {
    return isPlainNumber(T) ||
           (T.Kind == TypeKind::Record && !P.IsCxx && !T.Fields.empty() &&
            llvm::all_of(T.Fields, [&](const Field &Each) { return canTravel(*Each.Ty); }));
  }

  bool findSaved() {
    constexpr std::uint64_t MostBytes = 32;
    const Effects &Does = effectsOf(*Rest);
    VariableSet Own{Appender.Slot};
    for (const Variable *V : Does.Mentioned) {
      const Parameter *Given = parameterFor(K, *V);
      const bool IsShared =
          Given != nullptr && !Given->IsResult && Given->How == Passing::Reference;
      if (!isDeclaredIn(*V, Rest->Range) && !IsShared &&
          (isDeclaredIn(*V, K.Root->Range) || !isUnchanged(V)))
        Own.insert(V);
    }
    std::uint64_t Bytes = 0;
    std::set<std::string> Names;
    for (const Variable *V : Own) {
      const Parameter *Given = parameterFor(K, *V);
      const bool Changes = V == Appender.Slot || Does.Written.contains(V);
      if (!canTravel(*V->Ty) || V->IsReference || !V->TypeIsSpelt || !V->TypeIsVisible ||
          V->IsDeviceConstant ||
          (Given != nullptr && (Given->IsResult || Given->How != Passing::Value)) ||
          !Names.insert(V->Name).second || effectsOf(*K.Root).Escaped.contains(V) ||
          (Changes && isReadAfter(*Directive.Parent, *V, *K.Root)))
        return false;
      Bytes += V->Ty->Size;
      if (V != Appender.Slot)
        Appender.Saved.push_back(V);
    }
    const auto Hides = [&](const Variable *V) { return Names.contains(V->Name); };
    return Bytes <= MostBytes && llvm::none_of(Does.Declared, Hides) &&
           canMoveOutOf(*K.Root, Rest->Range, Own, P.Source);
  }

  /// Whether an iteration ends with the block that holds S.
  bool isLast(const Stmt &S) const {
    const std::vector<const Stmt *> Sequential = sequentialLoops(Kernel);
    for (const Stmt *Part = S.Parent; Part != K.Root; Part = Part->Parent) {
      const Stmt &Outer = *Part->Parent;
      if (llvm::is_contained(Sequential, &Outer) || Outer.Kind == StmtKind::Switch ||
          (Outer.Kind == StmtKind::Block && Outer.Children.back() != Part) ||
          !K.Root->Range.contains(Outer.Range))
        return false;
    }
    return true;
  }

  /// Whether no two captures lead to the same store.
  bool storesOnlyAtSlot() const {
    bool Holds = true;
    walkExpressions(*Rest, [&](const Expr &E) {
      if (E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment) {
        const Expr *Place = E.Operands[0];
        while (Place->Kind == ExprKind::Member)
          Place = Place->Operands[0];
        Holds = Holds && (Place->Kind == ExprKind::Subscript
                              ? Place->Operands[0]->Var != nullptr &&
                                    Place->Operands[1]->Var == Appender.Slot
                              : Place->Var != nullptr && isDeclaredIn(*Place->Var, Rest->Range) &&
                                    !Place->Var->IsReference);
      }
      Holds = Holds && (E.Kind != ExprKind::Call ||
                        (!effectsOf(E).WritesIndirectly && effectsOf(E).Written.empty()));
      return Holds;
    });
    return Holds;
  }

  bool canWait() {
    if (isLast(Directive))
      return true;
    const AccessSet Stores{.Kind = AccessKind::Write, .Within = Rest->Range};
    const auto Misses = [&](const AccessSet &One, const AccessSet &Other) {
      return isApart(mayAlias(*K.Root, One, Other, Known));
    };
    for (const Parameter &Each : K.Parameters)
      if (hasAccesses(*K.Root,
                      {.Kind = AccessKind::Write, .Within = Rest->Range, .Through = Each.Var},
                      Known) &&
          !isApart(mayConflictWithOthers(*K.Root, *Each.Var, Known)))
        return false;
    return storesOnlyAtSlot() &&
           Misses({.Kind = AccessKind::Read, .Within = Rest->Range}, {.Kind = AccessKind::Write}) &&
           Misses(Stores, {.Within = TokenRange{K.Root->Range.Begin, Rest->Range.Begin}}) &&
           Misses(Stores, {.Within = TokenRange{Rest->Range.End, K.Root->Range.End}});
  }

  const Node &Kernel;
  const op::Kernel &K;
  const Stmt &Directive;
  const AtomicOperation &Operation;
  MadeUp &Made;
  const Program &P;
  LaunchContext Known;
  const Stmt *Rest = nullptr;
};

/// Whether something may run when a scope ends, which the queued statements would then follow.
bool hasCleanups(const Stmt &Root, const SourceText &Source) {
  bool Found = llvm::any_of(llvm::seq(Root.Range.Begin, Root.Range.End), [&](TokenIndex At) {
    return llvm::is_contained({"cleanup", "__cleanup__"}, Source.Tokens[At].Text);
  });
  walkExpressions(Root,
                  [&](const Expr &E) { return !(Found = Found || E.Kind == ExprKind::Opaque); });
  return Found;
}

void aggregate(Node &Kernel, MadeUp &Made, const PassContext &C) {
  // Each takes 16 KiB. See SharedForPrivates.
  constexpr unsigned MostQueues = 2;
  Node Queued = Kernel;
  auto &K = Queued.get<op::Kernel>();
  HostExpr Condition = conditionOf(K.Shape);
  unsigned Count = 0;
  for (const op::Atomic *Each : opsOf<op::Atomic>(Kernel)) {
    Capture Found(Kernel, *Each, Made, C.P);
    if (Count == MostQueues || !Found.run())
      continue;
    op::DeclareAppender &Appender = Found.Appender;
    Appender.Name += ++Count > 1 ? std::to_string(Count) : "";
    insert(Queued.Children.front(), {op::Append{Appender.Name, Appender.Saved}, Found.Range});
    for (Node *Added : nodesOf<op::Append>(Queued))
      Added->Children.clear();
    wrapBody(Queued, {{Appender}}, {{op::FlushAppender{Appender.Name}}});
    Condition = host::both(Condition, Found.Condition);
    C.Report.remark(Each->Construct->Range.Begin, "schedule",
                    "each gang takes its numbers from '" + C.P.Source.spell(Appender.Counter) +
                        "' with one atomic");
  }
  if (Count == 0)
    return;
  K.Shape.Turns = 16;
  if (Condition.empty()) {
    Kernel = std::move(Queued);
    return;
  }
  K.Suffix += "_queued";
  Kernel.get<op::Kernel>().IsFallback = true;
  addVersion(Kernel, Condition, std::move(Queued));
}

} // namespace

void aggregateCaptures(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    if (contains<op::Atomic>(Kernel) && !freeNestOf(Kernel).empty() &&
        !hasCleanups(*Kernel.get<op::Kernel>().Root, C.P.Source))
      aggregate(Kernel, M.Made, C);
  });
}

} // namespace acc2cuda
