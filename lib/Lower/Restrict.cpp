// Decides which of a kernel's parameters are `__restrict__`.
//
// The user's own `restrict` does not carry over, since nvcc reads more into it than C does:
// - it denies the copies of the pointer that the host made before the region;
// - a value read before a barrier is taken to hold after it, whatever other threads wrote;
// - if the kernel never writes through the pointer, a load that may be from it or from another
//   array, as in `c ? a[i] : b[i]`, bypasses the thread's own stores to the other.
// So only written arrays are marked, which is enough to keep them apart from those that are read.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// Whether threads wait for each other, to see what the others wrote.
bool hasBarriers(const DeviceBody &Body) {
  return !Body.Singles.empty() || !Body.Calls.empty() ||
         llvm::any_of(Body.Loops, [](const LoopPlan &Loop) {
           return Loop.WaitsBefore || Loop.WaitsAfter ||
                  llvm::any_of(Loop.Reductions, [](const Reduction &R) { return !R.IsInPlace; });
         });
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

class RestrictPlanner {
public:
  RestrictPlanner(const LowerContext &C, const Stmt &Root, Kernel &K)
      : C(C), Root(Root), K(K), Known(launchContextOf(C, Root)) {
    // No kernel is worth a wait for the device.
    Known.MayAskDevice = false;
  }

  void run() {
    // A version for aliases would gain little, and must fit every instantiation as it is.
    if (hasBarriers(K.Body) || C.AnalysisHasNoSay || !C.MayBeAliased.empty())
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

    SeparateForm Form;
    std::vector<std::string> Objects;
    for (const Variable *V : Routes) {
      if (!isEligible(*V))
        continue;
      const AliasResult Found = mayConflictWithOthers(Root, *V, Known);
      if (Found.Kind == AliasResult::No)
        K.Restricted.push_back(V);
      if (Found.Kind == AliasResult::No || !Found.Objects.empty())
        Form.Restricted.push_back(V);
      for (const std::string &Each : Found.Objects)
        if (!llvm::is_contained(Objects, Each))
          Objects.push_back(Each);
    }
    if (C.Options.Optimise && !Objects.empty() && !K.Batched && hasLoopThatStores(Form)) {
      Form.Condition = "acc2cuda_all_separate(&acc2cuda_this_region, " +
                       std::to_string(Objects.size()) + ", " + llvm::join(Objects, ", ") + ")";
      K.IfSeparate = std::move(Form);
    }
    report();
  }

private:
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

  /// Only there is a second form worth its text: each store holds up the next iteration's loads.
  bool hasLoopThatStores(const SeparateForm &Form) const {
    std::set<const Stmt *> Spread;
    for (const LoopPlan &Loop : K.Body.Loops)
      for (const CountedLoop &Each : Loop.Spread.Loops)
        Spread.insert(Each.Loop);
    bool Found = false;
    walk(Root, [&](const Stmt &S) {
      if (!Found && S.isLoop() && !Spread.contains(&S)) {
        const auto IsNamed = [&](const Variable *V) { return effectsOf(S).Mentioned.contains(V); };
        const auto IsStoredTo = [&](const Variable *V) { return mayWriteThrough(S, *V); };
        Found = llvm::count_if(Routes, IsNamed) > 1 && llvm::any_of(Form.Restricted, IsStoredTo);
      }
      return !Found;
    });
    return Found;
  }

  void report() const {
    std::vector<std::string> Names;
    for (const Variable *V : K.IfSeparate ? K.IfSeparate->Restricted : K.Restricted)
      if (!V->Ty->IsRestrict)
        Names.push_back(quoted(*V));
    if (!Names.empty())
      C.Report.remark(Root.Range.Begin, "schedule",
                      "the kernel declares " + llvm::join(Names, ", ") + " __restrict__" +
                          (K.IfSeparate ? ", where a check at launch finds its arrays separate"
                                        : ", since its arrays cannot overlap"));
  }

  const LowerContext &C;
  const Stmt &Root;
  Kernel &K;
  LaunchContext Known;
  /// The parameters by which the kernel comes to the program's memory.
  std::vector<const Variable *> Routes;
};

std::vector<std::string> promisesOf(const Kernel &K) {
  std::vector<std::string> Promises{K.IfSeparate ? K.IfSeparate->Condition : ""};
  for (const Variable *V : K.Restricted)
    Promises.push_back(V->Name);
  return Promises;
}

} // namespace

void planRestrict(const LowerContext &C, const Stmt &Root, Kernel &K) {
  RestrictPlanner(C, Root, K).run();
}

void reconcileRestrict(Plan &Whole) {
  std::map<TokenRange, std::vector<Kernel *>> Instances;
  for (FunctionPlan &F : Whole.Functions)
    for (ConstructPlan &Each : F.Constructs)
      for (Kernel &K : Each.Kernels)
        Instances[K.Range].push_back(&K);
  for (const std::vector<Kernel *> &Kernels : llvm::make_second_range(Instances))
    if (!llvm::all_equal(llvm::map_range(Kernels, [](const Kernel *K) { return promisesOf(*K); })))
      for (Kernel *K : Kernels) {
        K->Restricted.clear();
        K->IfSeparate.reset();
      }
}

} // namespace acc2cuda
