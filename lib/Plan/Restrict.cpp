// Decides which of a kernel's parameters are `__restrict__`.
//
// The user's own `restrict` does not carry over, since nvcc reads more into it than C does:
// - it denies the copies of the pointer that the host made before the region;
// - a value read before a barrier is taken to hold after it, whatever other threads wrote;
// - if the kernel never writes through the pointer, a load that may be from it or from another
//   array, as in `c ? a[i] : b[i]`, bypasses the thread's own stores to the other.
// So only written arrays are marked, which is enough to keep them apart from those that are read.

#include "Schedule.h"
#include "acc2cuda/Analysis/Routes.h"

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

/// A parameter by which a kernel comes to the program's memory.
struct Route {
  const Variable *Var = nullptr;
  bool IsWritten = false;

  bool isObject() const { return !isPointer(*Var) && !Var->IsReference; }
  bool isRestrict() const { return isPointer(*Var) && Var->Ty->IsRestrict; }
};

class RestrictPlanner {
public:
  RestrictPlanner(const PlanContext &C, const Stmt &Root, Kernel &K) : C(C), Root(Root), K(K) {
    const Effects Does = effectsOf(Root);
    HasHiddenRoutes =
        hasHiddenRoutes(Root) || llvm::any_of(K.Privates, [](const PrivateCopy &Copy) {
          return isPointer(*Copy.Var) && Copy.IsInitialised && !Copy.Section;
        });
    for (const Parameter &Each : K.Parameters) {
      const Variable &V = *Each.Var;
      const bool IsAddress = Each.How == Passing::Address || Each.How == Passing::DeviceAddress;
      if (Each.IsResult) {
        // An element or a section that takes a result may be read under its array's name too.
        HasHiddenRoutes = HasHiddenRoutes || IsAddress || !Does.Mentioned.contains(&V);
      } else if (isPointer(V) && !IsAddress) {
        HasHiddenRoutes = true;
      } else if (IsAddress || Each.How == Passing::Reference) {
        const bool IsWritten =
            Does.Written.contains(&V) || Does.Escaped.contains(&V) || mayWriteThrough(Root, V);
        Routes.push_back({&V, IsWritten});
      }
    }
  }

  void run() {
    if (Routes.size() + (HasHiddenRoutes ? 1 : 0) < 2 || hasBarriers(K.Body))
      return;
    std::vector<const Variable *> Eligible;
    for (const Route &Each : Routes)
      if (isEligible(Each) && (Each.isRestrict() || C.Options.Optimise)) {
        Eligible.push_back(Each.Var);
        if (isExclusive(Each))
          K.Restricted.push_back(Each.Var);
      }
    if (C.Options.Optimise && !HasHiddenRoutes && !K.Batched && Eligible != K.Restricted &&
        hasLoopThatStores())
      K.IfSeparate = {separationCheck(), std::move(Eligible)};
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

  bool isEligible(const Route &One) const {
    const bool OthersAreWritten = HasHiddenRoutes || llvm::any_of(Routes, [&](const Route &Other) {
                                    return &Other != &One && Other.IsWritten;
                                  });
    return One.IsWritten && canQualify(*One.Var) &&
           (!OthersAreWritten || surelyStores(Root, *One.Var));
  }

  /// Whether One's `restrict` keeps Other away, which it does unless Other is made from it
  /// and may write the data.
  bool forbids(const Route &One, const Route &Other) const {
    return One.isRestrict() &&
           (One.Var->Ty->Element->IsConst || Other.isObject() || Other.isRestrict() ||
            !mayBeCopied(Root, *One.Var) ||
            (One.Var->Where != Storage::Global && isAsPassed(Root, *Other.Var)));
  }

  bool isExclusive(const Route &One) const {
    const auto IsHarmless = [&](const Route &Other) {
      return &Other == &One || (One.isObject() && Other.isObject()) || forbids(One, Other) ||
             forbids(Other, One);
    };
    return (!HasHiddenRoutes || (One.isRestrict() && !mayBeCopied(Root, *One.Var))) &&
           llvm::all_of(Routes, IsHarmless);
  }

  /// Only there is a second form worth its text: each store holds up the next iteration's loads.
  bool hasLoopThatStores() const {
    std::set<const Stmt *> Spread;
    for (const LoopPlan &Loop : K.Body.Loops)
      for (const CountedLoop &Each : Loop.Spread.Loops)
        Spread.insert(Each.Loop);
    bool Found = false;
    walk(Root, [&](const Stmt &S) {
      if (!Found && S.isLoop() && !Spread.contains(&S)) {
        const VariableSet Named = effectsOf(S).Mentioned;
        const auto IsNamed = [&](const Route &Each) { return Named.contains(Each.Var); };
        const auto IsStoredTo = [&](const Route &Each) {
          return isEligible(Each) && mayWriteThrough(S, *Each.Var);
        };
        Found = llvm::count_if(Routes, IsNamed) > 1 && llvm::any_of(Routes, IsStoredTo);
      }
      return !Found;
    });
    return Found;
  }

  std::string separationCheck() const {
    std::string Text =
        "acc2cuda_all_separate(&acc2cuda_this_region, " + std::to_string(Routes.size());
    for (const Route &Each : Routes) {
      const Type &T = *Each.Var->Ty;
      const bool Decays = T.Kind == TypeKind::Pointer || (T.Kind == TypeKind::Array && !T.IsClass);
      Text += (Decays ? ", " : ", &") + Each.Var->HostName;
    }
    return Text + ")";
  }

  void report() const {
    std::vector<std::string> Names;
    for (const Variable *V : K.IfSeparate ? K.IfSeparate->Restricted : K.Restricted)
      if (!V->Ty->IsRestrict)
        Names.push_back(quoted(*V));
    if (!Names.empty())
      C.P.Report.remark(Root.Range.Begin, "schedule",
                        "the kernel declares " + llvm::join(Names, ", ") + " __restrict__" +
                            (K.IfSeparate ? ", where a check at launch finds its arrays separate"
                                          : ", since its arrays cannot overlap"));
  }

  const PlanContext &C;
  const Stmt &Root;
  Kernel &K;
  std::vector<Route> Routes;
  bool HasHiddenRoutes = false;
};

std::vector<std::string> promisesOf(const Kernel &K) {
  std::vector<std::string> Promises{K.IfSeparate ? K.IfSeparate->Condition : ""};
  for (const Variable *V : K.Restricted)
    Promises.push_back(V->Name);
  return Promises;
}

} // namespace

void planRestrict(const PlanContext &C, const Stmt &Root, Kernel &K) {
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
