// Decides which of a kernel's parameters are `__restrict__`.
//
// The user's own `restrict` does not carry over, since nvcc reads more into it than C does:
// - it denies the copies of the pointer that the host made before the region;
// - a value read before a barrier is taken to hold after it, whatever other threads wrote;
// - if the kernel never writes through the pointer, a load that may be from it or from another
//   array, as in `c ? a[i] : b[i]`, bypasses the thread's own stores to the other.
// So only written arrays are marked, which is enough to keep them apart from those that are read.

#include "Pass.h"

namespace acc2cuda {
namespace {

/// Whether threads wait for each other, to see what the others wrote.
bool hasBarriers(const Node &Kernel) {
  return contains<op::Single, op::SingleExpression, op::TeamCall, op::Barrier>(Kernel) ||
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

class Restrictor {
public:
  Restrictor(const PassContext &C, Node &Kernel)
      : C(C), Kernel(Kernel), K(Kernel.get<op::Kernel>()), Root(*K.Root), Known(K.Known) {
    // No kernel is worth a wait for the device.
    Known.MayAskDevice = false;
  }

  void run() {
    if (hasBarriers(Kernel))
      return;
    for (const Parameter &Each : K.Parameters) {
      const bool IsAddress = Each.How == Passing::Address || Each.How == Passing::DeviceAddress;
      // An element or a section that takes a result may be read under its array's name too.
      if (Each.IsResult && (IsAddress || !effectsOf(Root).Mentioned.contains(Each.Var)))
        return;
      if (Each.IsResult)
        Known.Copies.insert(Each.Var);
      else if (IsAddress || Each.How == Passing::Reference)
        Routes.push_back(Each.Var);
    }

    VariableSet Proved;
    VariableSet IfSeparate;
    std::vector<HostExpr> Objects;
    for (const Variable *V : Routes) {
      if (!isEligible(*V))
        continue;
      const AliasResult Found = mayConflictWithOthers(Root, *V, Known);
      if (Found.Kind == AliasResult::No)
        Proved.insert(V);
      if (Found.Kind == AliasResult::No || !Found.Objects.empty())
        IfSeparate.insert(V);
      for (const HostExpr &Each : Found.Objects)
        if (!llvm::is_contained(Objects, Each))
          Objects.push_back(Each);
    }
    qualify(K, Proved);
    if (!C.Options.Optimise || Objects.empty() || !hasLoopThatStores(IfSeparate)) {
      report(Proved, "since its arrays cannot overlap");
      return;
    }
    report(IfSeparate, "where a check at launch finds its arrays separate");
    Node Separate = Kernel;
    Separate.get<op::Kernel>().Suffix += "_separate";
    qualify(Separate.get<op::Kernel>(), IfSeparate);
    addVersion(Kernel, {HostOp::AllSeparate, Objects}, std::move(Separate));
  }

private:
  static void qualify(op::Kernel &Version, const VariableSet &Restricted) {
    for (Parameter &Each : Version.Parameters)
      Each.IsRestrict = holds(Restricted, *Each.Var);
  }

  /// A row of variable length goes in a class, which takes no qualifier.
  static bool canQualify(const Variable &V) {
    const Type *Element = V.Ty->Element;
    return V.Where != Storage::This && V.TypeIsVisible && V.TypeIsSpelt &&
           (isPointer(V) || V.Ty->Kind == TypeKind::Array) && Element != nullptr &&
           Element->Size != 0 && !Element->IsVolatile;
  }

  bool isEligible(const Variable &V) const {
    const auto Any = [&](const AccessSet &Set) { return hasAccesses(Root, Set, Known); };
    return (V.Ty->IsRestrict || C.Options.Optimise) && canQualify(V) &&
           Any({.Kind = AccessKind::Write, .Through = &V}) && Any({.NotThrough = &V}) &&
           (!Any({.Kind = AccessKind::Write, .NotThrough = &V}) || surelyStores(Root, V));
  }

  /// Whether the kernel has V where S has it, and not some other name in its place.
  bool isNamedIn(const Stmt &S, const Variable &V) const {
    bool Found = false;
    walkExpressions(S, [&](const Expr &E) {
      Found = Found ||
              (E.Var == &V && !pathTo(Kernel.Children.front(), E.Range).back()->is<op::Rename>());
      return !Found;
    });
    return Found;
  }

  /// Only there is a second version worth its text: each store holds up the next iteration's loads.
  bool hasLoopThatStores(const VariableSet &Restricted) const {
    std::set<const Stmt *> Spread;
    for (const op::Loop *Loop : opsOf<op::Loop>(Kernel))
      for (const CountedLoop &Each : Loop->Headers)
        Spread.insert(Each.Loop);
    bool Found = false;
    walk(Root, [&](const Stmt &S) {
      if (!Found && S.isLoop() && !Spread.contains(&S)) {
        const auto IsNamed = [&](const Variable *V) { return isNamedIn(S, *V); };
        const auto IsStoredTo = [&](const Variable *V) {
          return IsNamed(V) && mayWriteThrough(S, *V);
        };
        Found = llvm::count_if(Routes, IsNamed) > 1 && llvm::any_of(Restricted, IsStoredTo);
      }
      return !Found;
    });
    return Found;
  }

  void report(const VariableSet &Restricted, const std::string &Why) const {
    std::vector<std::string> Names;
    for (const Variable *V : Restricted)
      if (!V->Ty->IsRestrict)
        Names.push_back(quoted(*V));
    if (!Names.empty())
      C.Report.remark(Root.Range.Begin, "schedule",
                      "the kernel declares " + llvm::join(Names, ", ") + " __restrict__, " + Why);
  }

  const PassContext &C;
  Node &Kernel;
  op::Kernel &K;
  const Stmt &Root;
  LaunchContext Known;
  /// The parameters by which the kernel comes to the program's memory.
  std::vector<const Variable *> Routes;
};

} // namespace

void addRestrict(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { Restrictor(C, Kernel).run(); });
}

} // namespace acc2cuda
