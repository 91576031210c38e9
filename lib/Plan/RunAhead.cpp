// Finds synchronous regions that the host need not wait for.
//
// Device memory is separate, so the host can tell that a kernel is still running only by calling
// something, such as a clock, or by reading through a pointer into memory the device can write. In
// a stretch of code that does neither, the host waits once, at the end.

#include "Context.h"

namespace acc2cuda {
namespace {

class RunAheadFinder {
public:
  explicit RunAheadFinder(FunctionPlan &F) : F(F) {
    for (ConstructPlan &Each : F.Constructs)
      if (!Each.Kernels.empty() && !Each.Construct->Pragma->has(ClauseKind::Async))
        Regions[Each.Construct] = &Each;
  }

  void visit(const Stmt &S) {
    if (S.Pragma != nullptr && S.Pragma->isCompute())
      return;
    std::vector<const Stmt *> Stretch;
    for (const Stmt *Child : S.Children) {
      if (isBlind(*Child) && jumpOutOf(*Child) == nullptr) {
        Stretch.push_back(Child);
        if (S.Kind == StmtKind::Block)
          continue;
      } else {
        visit(*Child);
      }
      finish(std::exchange(Stretch, {}));
    }
    finish(std::move(Stretch));
  }

private:
  static bool isBlind(const Expr *E) {
    if (E == nullptr)
      return true;
    const Effects Does = effectsOf(*E);
    return !Does.CallsUnknown && !Does.ReadsIndirectly && !Does.WritesIndirectly;
  }

  bool isBlind(const Stmt &S) const {
    if (S.Pragma != nullptr)
      return Regions.contains(&S) &&
             llvm::all_of(llvm::make_second_range(S.Arguments),
                          [](const Expr *E) { return !effectsOf(*E).CallsUnknown; });
    const auto IsPlain = [](const Declarator &Each) {
      return Each.Var->Ty->isScalar() && isBlind(Each.Init);
    };
    return S.Kind != StmtKind::Opaque && S.Kind != StmtKind::RangeFor &&
           S.Kind != StmtKind::Label && S.Kind != StmtKind::Case && isBlind(S.Value) &&
           isBlind(S.Step) && llvm::all_of(S.Declarators, IsPlain) &&
           (S.Init == nullptr || isBlind(*S.Init)) &&
           llvm::all_of(S.Children, [&](const Stmt *Child) { return isBlind(*Child); });
  }

  std::vector<ConstructPlan *> regionsIn(const Stmt &S) const {
    std::vector<ConstructPlan *> Found;
    walk(S, [&](const Stmt &Each) {
      if (const auto Region = Regions.find(&Each); Region != Regions.end())
        Found.push_back(Region->second);
      return Each.Pragma == nullptr;
    });
    return Found;
  }

  void finish(std::vector<const Stmt *> Stretch) {
    while (!Stretch.empty() && regionsIn(*Stretch.back()).empty())
      Stretch.pop_back();
    if (Stretch.empty())
      return;
    // A last region that surely runs on the device waits for those before it.
    const Directive *Last = Stretch.back()->Pragma;
    const bool LastWaits =
        Last != nullptr && !Last->has(ClauseKind::If) && !Last->has(ClauseKind::Self);
    if (Last != nullptr && Stretch.size() == 1)
      return;
    if (LastWaits)
      Stretch.pop_back();
    else
      F.CatchUps.push_back(Stretch.back());
    for (const Stmt *Each : Stretch)
      for (ConstructPlan *Region : regionsIn(*Each))
        Region->RunsAhead = true;
  }

  FunctionPlan &F;
  std::map<const Stmt *, ConstructPlan *> Regions;
};

} // namespace

void planRunAhead(Plan &Whole) {
  for (FunctionPlan &F : Whole.Functions)
    RunAheadFinder(F).visit(*F.Source->Code->Body);
}

} // namespace acc2cuda
