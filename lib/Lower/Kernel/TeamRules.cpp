// Reports code between the levels of a nest whose data a team cannot share.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// Whether E is, or lies in, a temporary or a compound literal, of which each thread has its own.
bool isUnnamed(const Expr &E) {
  if (E.Kind == ExprKind::Member ||
      (E.Kind == ExprKind::Subscript && E.Operands[0]->Ty->Kind == TypeKind::Array))
    return isUnnamed(*E.Operands[0]);
  if (E.YieldsObject && (E.Kind == ExprKind::Conditional || E.Kind == ExprKind::Binary))
    return llvm::any_of(llvm::drop_begin(E.Operands),
                        [](const Expr *Arm) { return isUnnamed(*Arm); });
  return E.Kind == ExprKind::Other || E.Kind == ExprKind::Constant ||
         (E.Kind >= ExprKind::AddressOf && !E.YieldsObject);
}

bool leadsToUnnamed(const Expr &E) {
  if (E.Kind == ExprKind::Cast)
    return leadsToUnnamed(*E.Operands[0]);
  return E.Kind == ExprKind::AddressOf && !E.IsReadOnly && isUnnamed(*E.Operands[0]);
}

bool isJumpedOver(const Stmt &Declaration) {
  return llvm::any_of(Declaration.Parent->Children, [&](const Stmt *Later) {
    const Stmt *Label = Later->Range.Begin > Declaration.Range.Begin ? jumpInto(*Later) : nullptr;
    bool IsFromBefore = Label != nullptr && Label->Kind == StmtKind::Case;
    if (Label != nullptr)
      walk(*Declaration.Parent, [&](const Stmt &S) {
        IsFromBefore = IsFromBefore || (S.Kind == StmtKind::Goto && S.Name == Label->Name &&
                                        S.Range.Begin < Declaration.Range.Begin);
        return true;
      });
    return IsFromBefore;
  });
}

} // namespace

void checkTeamDeclaration(const LowerContext &C, const op::ShareDeclared &Shared) {
  const Stmt &S = *Shared.Declaration;
  for (const Declarator &Each : S.Declarators) {
    const Variable &V = *Each.Var;
    const auto Writes = [&](const Stmt *Other) {
      return Other != &S &&
             (V.IsReference ? effectsOf(*Other).Written.contains(&V) : mayWriteThrough(*Other, V));
    };
    if (Each.Init != nullptr && leadsToUnnamed(*Each.Init) &&
        llvm::any_of(S.Parent->Children, Writes))
      C.Report.error(Each.Init->Range.Begin,
                     "the lanes below cannot share an object that has no name; declare a "
                     "variable for what " +
                         quoted(V) + " leads to");
  }
  if (Shared.Copies.empty())
    return;
  const auto Refuse = [&](const std::string &Remedy) {
    C.Report.error(S.Range.Begin,
                   "the lanes below share " + quoted(*Shared.Copies[0].Var) + ", so " + Remedy);
  };
  const auto SharesText = [](const Declarator &One, const Declarator &Other) {
    return One.Range == Other.Range;
  };
  // C's declarations that C++ would not take are written anew, as a whole.
  const auto Rewrites = [&](const TextEdit &Edit) {
    return Edit.Replacement && Edit.Range.Begin == S.Range.Begin &&
           Edit.Range.contains(S.Declarators.front().Var->Declared.value_or(S.Range.End));
  };
  const bool IsInBlock = S.Parent->Kind == StmtKind::Block;
  if (std::ranges::adjacent_find(S.Declarators, SharesText) != S.Declarators.end())
    Refuse("declare it without a structured binding");
  else if (IsInBlock && isJumpedOver(S))
    Refuse("no jump may pass its declaration; put braces around its uses");
  else if ((!IsInBlock && S.Parent->Init != &S) || llvm::any_of(C.P.Device.KernelEdits, Rewrites))
    Refuse("declare it in a statement of its own");
}

void checkSharedAddress(const LowerContext &C, const Expr &Object, const VariableSet &InMemory) {
  const auto Check = [&](const Expr &Part) { checkSharedAddress(C, Part, InMemory); };
  if (Object.Kind == ExprKind::Assign || Object.Kind == ExprKind::Increment) {
    Check(*Object.Operands.front());
  } else if (Object.Kind == ExprKind::Conditional || Object.Kind == ExprKind::Binary) {
    for (const Expr *Part : llvm::drop_begin(Object.Operands))
      Check(*Part);
  } else if (Object.Kind == ExprKind::Call && Object.YieldsObject) {
    const auto MayHoldResult = [&](const Type &T) {
      return !T.isScalar() || (T.Kind == Object.Ty->Kind && T.Size == Object.Ty->Size);
    };
    for (const Expr *Argument : Object.Operands)
      if (Argument->Kind == ExprKind::AddressOf && MayHoldResult(*Argument->Operands[0]->Ty))
        Check(*Argument->Operands[0]);
  } else if (const Variable *V = owningVariable(Object);
             V != nullptr ? !V->IsReference && !InMemory.contains(V) : isUnnamed(Object)) {
    C.Report.error(Object.Range.Begin,
                   "one thread runs this expression for the lanes below, and the reference that it "
                   "yields may lead to that thread's own '" +
                       C.spell(Object.Range) + "'; copy the result to a variable");
  }
}

void checkReducedSections(const LowerContext &C, const LoopSite &Site, const Stmt &Root) {
  const auto Varies = [&](const Variable *V) {
    return isDeclaredIn(*V, Root.Range) ||
           (V->Ty->isScalar() && effectsOf(Root).Written.contains(V));
  };
  forEachOperand(
      Site.Clauses, ClauseKind::Reduction, [&](const ClauseUse &Use, const Operand &Item) {
        for (const Subscript &Each : Item.Subscripts)
          for (const TokenRange Part : {Each.Start, Each.Length})
            if (Each.IsSection && !Part.empty() && C.Construct != nullptr && !Use.at(Part).Value &&
                llvm::any_of(effectsOf(Use.at(Part)).Mentioned, Varies))
              C.Report.error(Part.Begin,
                             "the bounds of a reduced section must be known before the "
                             "kernel starts; point a local pointer at its first element, and "
                             "give the greatest length");
      });
}

void checkRecursion(const LowerContext &C) {
  const Function &Routine = *C.Owner.Code;
  if (llvm::is_contained(calleesOf(*Routine.Body), &Routine))
    C.Report.error(Routine.Body->Range.Begin,
                   "'" + Routine.Name +
                       "' is recursive, and its calls would have one copy between them of the "
                       "variables that its lanes share; pass in memory for each call");
}

} // namespace acc2cuda
