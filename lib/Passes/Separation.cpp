// Finds the parameters of a kernel that can be `__restrict__`.

#include "Separation.h"

#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// Whether threads wait for each other, to see what the others wrote.
bool hasBarriers(const Node &Kernel) {
  return contains<op::Single, op::SingleExpression, op::TeamCall, op::Barrier, op::EndSegment,
                  op::FlushAppender, op::LoadTransposed>(Kernel) ||
         llvm::any_of(opsOf<op::EndReduction>(Kernel),
                      [](const op::EndReduction *Each) { return !Each->Of.IsInPlace; });
}

bool isPointer(const Variable &V) { return V.Ty->Kind == TypeKind::Pointer; }

/// Whether an lvalue lies in the array that V is or points to, with no other pointer between.
bool isElementOf(const Expr &Place, const Variable &V) {
  if (Place.Kind != ExprKind::Subscript && Place.Kind != ExprKind::Dereference &&
      Place.Kind != ExprKind::Member)
    return false;
  const Expr &Whole = *Place.Operands[0];
  return Whole.Var == &V || (Whole.Ty->Kind != TypeKind::Pointer && isElementOf(Whole, V));
}

/// Whether S stores through V under no condition, which a compiler might find to be false.
bool surelyStores(const Stmt &S, const Variable &V) {
  if (S.Kind == StmtKind::Expression) {
    const Expr &E = *S.Value;
    return (E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment) &&
           isElementOf(*E.Operands[0], V);
  }
  if (S.Kind == StmtKind::For) {
    const std::optional<CountedLoop> Header = countedLoop(S);
    if (!Header || constantTrips(*Header).value_or(1) < 1)
      return false;
  } else if (S.Kind != StmtKind::Block && S.Kind != StmtKind::Directive) {
    return false;
  }
  return llvm::any_of(S.Children, [&](const Stmt *Child) { return surelyStores(*Child, V); });
}

bool isEligible(const Stmt &Root, const Variable &V, const LaunchContext &Known) {
  const auto Any = [&](const AccessSet &Set) { return hasAccesses(Root, Set, Known); };
  return canQualify(V) && Any({.Kind = AccessKind::Write, .Through = &V}) &&
         Any({.NotThrough = &V}) &&
         (!Any({.Kind = AccessKind::Write, .NotThrough = &V}) || surelyStores(Root, V));
}

} // namespace

bool canQualify(const Variable &V) {
  const Type *Element = V.Ty->Element;
  return V.Where != Storage::This && V.TypeIsVisible && V.TypeIsSpelt &&
         (isPointer(V) || V.Ty->Kind == TypeKind::Array) && Element != nullptr &&
         (Element->Size != 0 || Element->Kind == TypeKind::Array) && !Element->IsVolatile;
}

Separation findSeparation(const Node &Kernel, const CodegenOptions &Options) {
  if (hasBarriers(Kernel))
    return {};
  const auto &K = Kernel.get<op::Kernel>();
  const Stmt &Root = *K.Root;
  LaunchContext Known = K.Known;
  // No kernel is worth a wait for the device.
  Known.MayAskDevice = false;
  Separation Result;
  for (const Parameter &Each : K.Parameters) {
    const bool IsAddress = Each.How == Passing::Address || Each.How == Passing::DeviceAddress;
    // An element or a section that takes a result may be read under its array's name too.
    if (Each.IsResult && (IsAddress || !effectsOf(Root).Mentioned.contains(Each.Var)))
      return {};
    if (Each.IsResult)
      Known.Copies.insert(Each.Var);
    else if (IsAddress || Each.How == Passing::Reference)
      Result.Routes.push_back(Each.Var);
  }

  // A block's copies reach their array by an address of their own.
  VariableSet Copied;
  for (const op::PrivatiseArray *Each : opsOf<op::PrivatiseArray>(Kernel))
    Copied.insert(Each->Array.Var);
  std::vector<HostExpr> Objects;
  for (const Variable *V : Result.Routes) {
    if ((!V->Ty->IsRestrict && !Options.Optimise) || Copied.contains(V) ||
        !isEligible(Root, *V, Known))
      continue;
    const AliasResult Found = mayConflictWithOthers(Root, *V, Known);
    if (Found.Kind == AliasResult::No)
      Result.Proved.insert(V);
    if (Found.Kind == AliasResult::No || !Found.Objects.empty())
      Result.Checked.insert(V);
    for (const HostExpr &Each : Found.Objects)
      if (!llvm::is_contained(Objects, Each))
        Objects.push_back(Each);
  }
  if (!Objects.empty())
    Result.Condition = {HostOp::AllSeparate, std::move(Objects)};
  return Result;
}

void qualify(op::Kernel &Version, const VariableSet &Restricted) {
  for (Parameter &Each : Version.Parameters)
    Each.IsRestrict |= holds(Restricted, *Each.Var);
}

} // namespace acc2cuda
