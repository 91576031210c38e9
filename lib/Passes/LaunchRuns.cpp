// Walks the host's code in order, into the functions that it calls.

#include "LaunchRuns.h"

#include "KernelQueries.h"

namespace acc2cuda {
namespace {

constexpr size_t DeepestCall = 4;
constexpr size_t LongestRun = 64;
constexpr size_t MostWays = 4;
constexpr size_t LongestName = 200;

/// What a function's tree says of its statements.
struct HostCode {
  bool IsCalledDeferring = false;
  std::map<TokenIndex, std::pair<TokenIndex, Node *>> LaunchesByStart;
  std::vector<TokenRange> Stretches;
  std::vector<TokenRange> Suspended;
  /// The runtime sends what it holds before the token at each of these.
  std::set<TokenIndex> Sends;
};

HostCode readTree(FunctionTree &F) {
  HostCode Code{F.IsCalledDeferring};
  walk(F.Host, [&](Node &N) {
    for (const Node &Step : N.Children) {
      if (Step.is<op::BeginDeferring>())
        Code.Stretches.push_back(N.Range);
      if (Step.is<op::SuspendDeferring>())
        Code.Suspended.push_back(N.Range);
      if (Step.is<op::Settle>() && !Step.get<op::Settle>().OnlyIfOld)
        Code.Sends.insert(N.Range.End);
    }
    if (!N.is<op::Launch>())
      return true;
    Node *Plain = &plainestOf(N);
    const auto &K = Plain->get<op::Kernel>();
    const TokenRange Range = isWholeRegion(K) ? K.Construct->Range : K.Root->Range;
    if (!K.IsFallback)
      Code.LaunchesByStart[Range.Begin] = {Range.End, Plain};
    return false;
  });
  return Code;
}

class RunFinder {
public:
  RunFinder(Module &M, const SourceText &Source,
            llvm::function_ref<void(llvm::ArrayRef<ExpectedLaunch>)> Visit)
      : Source(Source), Visit(Visit) {
    for (FunctionTree &F : M.Functions)
      if (!F.Routine && !hasTwins(M, F))
        Functions[F.Source->Code] = readTree(F);
  }

  void walkFunction(const Function &F) {
    const auto Found = Functions.find(&F);
    if (Found == Functions.end())
      return;
    Frame Top{Found->second, ValueNames(++Fresh), Found->second.IsCalledDeferring};
    walkStatement(*F.Body, Top);
    endRun();
  }

private:
  using Run = std::vector<ExpectedLaunch>;

  struct Frame {
    const HostCode &Code;
    ValueNames Values;
    bool IsCalledDeferring;
    size_t Depth = 0;

    /// The innermost stretch or suspension decides.
    bool isDeferring(TokenIndex At) const {
      const auto Start = [At](llvm::ArrayRef<TokenRange> Ranges) {
        TokenIndex Latest = 0;
        for (const TokenRange Each : Ranges)
          Latest = Each.contains(At) ? std::max(Latest, Each.Begin) : Latest;
        return Latest;
      };
      const TokenIndex Suspension = Start(Code.Suspended);
      const TokenIndex Stretch = Start(Code.Stretches);
      return Stretch != 0 ? Stretch >= Suspension : IsCalledDeferring && Suspension == 0;
    }
  };

  void endRun() {
    for (const Run &Each : std::exchange(Runs, {Run()}))
      if (Each.size() > 1)
        Visit(Each);
  }

  void forget(const Effects &Does, Frame &In) {
    for (const Variable *V : Does.Written)
      if (V->Ty->isScalar())
        In.Values.set(*V, "?" + std::to_string(++Fresh));
  }

  void addLaunch(Node &Kernel, Frame &In) {
    const auto &K = Kernel.get<op::Kernel>();
    const Clause *Async = K.Construct->Pragma->find(ClauseKind::Async);
    const std::string Its = Async != nullptr ? Source.spell(Async->Range) : "";
    const auto IsFull = [](const Run &Each) { return Each.size() >= LongestRun; };
    if (std::exchange(Queue, Its) != Its || llvm::any_of(Runs, IsFull))
      endRun();
    for (Run &Each : Runs)
      if (In.isDeferring(K.Root->Range.Begin))
        Each.push_back({&Kernel, In.Values});
    if (!In.isDeferring(K.Root->Range.Begin) || contains<op::ReduceGangs>(Kernel))
      endRun();
    forget(effectsOf(*K.Root), In);
  }

  void walkCall(const Expr &Call, Frame &In) {
    const Function *Called = Call.Target != nullptr ? Call.Target->LeadsToDirectives : nullptr;
    const auto Found = Functions.find(Called);
    if (Found == Functions.end() || In.Depth == DeepestCall || ++CallsWalked > LongestRun ||
        !In.isDeferring(Call.Range.Begin)) {
      if (Call.Target == nullptr || !Call.Target->takesValues())
        endRun();
      return;
    }
    Frame Inner{Found->second, ValueNames(++Fresh), true, In.Depth + 1};
    for (const auto [Parameter, Argument] : llvm::zip(Called->Parameters, Call.Operands))
      Inner.Values.set(*Parameter, In.Values.of(*Argument));
    walkStatement(*Called->Body, Inner);
  }

  void walkExpression(const Expr &E, Frame &In) {
    for (const Expr *Operand : E.Operands)
      walkExpression(*Operand, In);
    if (E.Kind == ExprKind::Call) {
      CallsWalked = In.Depth == 0 ? 0 : CallsWalked;
      walkCall(E, In);
    }
  }

  void assign(const Variable &V, const Expr &Value, Frame &In) {
    std::string Name = In.Values.of(Value);
    const bool IsPlain = Name.size() <= LongestName && !effectsOf(Value).CallsUnknown;
    In.Values.set(V, IsPlain ? std::move(Name) : "?" + std::to_string(++Fresh));
  }

  /// A branch that only leaves, or holds no work, is taken to be rare. What ends one with work is
  /// followed by what follows the `if`.
  void walkBranches(const Stmt &S, Frame &In) {
    const bool HasWork = llvm::any_of(S.Children, [&](const Stmt *Child) {
      return In.isDeferring(Child->Range.Begin + 1) &&
             (holdsDirective(*Child) || effectsOf(*Child).CallsUnknown);
    });
    const bool IsIf = S.Kind == StmtKind::If;
    std::vector<Run> After = IsIf && !HasWork ? std::exchange(Runs, {Run()}) : std::vector<Run>();
    endRun();
    forget(effectsOf(S), In);
    // A callee's own loops and rare branches have their turn when it does.
    for (const Stmt *Child : In.Depth == 0 || (IsIf && HasWork) ? llvm::ArrayRef(S.Children)
                                                                : llvm::ArrayRef<const Stmt *>()) {
      walkStatement(*Child, In);
      if (IsIf && HasWork && After.size() + Runs.size() <= MostWays && jumpOutOf(*Child) == nullptr)
        llvm::append_range(After, std::exchange(Runs, {Run()}));
      endRun();
    }
    forget(effectsOf(S), In);
    if (!After.empty())
      Runs = std::move(After);
  }

  static bool holdsDirective(const Stmt &S) {
    return S.Pragma != nullptr ||
           llvm::any_of(S.Children, [](const Stmt *Each) { return holdsDirective(*Each); });
  }

  void walkStatement(const Stmt &S, Frame &In) {
    const auto &Launches = In.Code.LaunchesByStart;
    const auto Next = Launches.upper_bound(S.Range.Begin);
    if (Next != Launches.begin() && S.Range.End <= std::prev(Next)->second.first) {
      if (std::prev(Next)->first == S.Range.Begin)
        addLaunch(*std::prev(Next)->second.second, In);
    } else if (S.Kind == StmtKind::Block || (S.Pragma != nullptr && !S.Children.empty())) {
      for (const Stmt *Child : S.Children)
        walkStatement(*Child, In);
    } else if (!S.Children.empty()) {
      walkBranches(S, In);
    } else if (S.Pragma != nullptr) {
      endRun();
    } else {
      walkSimple(S, In);
    }
    if (In.Code.Sends.contains(S.Range.End))
      endRun();
  }

  void walkSimple(const Stmt &S, Frame &In) {
    for (const Expr *Each : ownExpressions(S))
      walkExpression(*Each, In);
    for (const Declarator &Each : S.Declarators)
      if (Each.Init != nullptr && Each.Var->Ty->isScalar())
        assign(*Each.Var, *Each.Init, In);
    const Expr *E = S.Kind == StmtKind::Expression ? S.Value : nullptr;
    if (E != nullptr && E->Kind == ExprKind::Assign && E->Name == "=" &&
        E->Operands[0]->Var != nullptr)
      assign(*E->Operands[0]->Var, *E->Operands[1], In);
    else if (E != nullptr && E->Kind != ExprKind::Call)
      forget(effectsOf(*E), In);
  }

  const SourceText &Source;
  llvm::function_ref<void(llvm::ArrayRef<ExpectedLaunch>)> Visit;
  std::map<const Function *, HostCode> Functions;
  /// The launches so far, on each way that leads here.
  std::vector<Run> Runs{Run()};
  /// The run's async clause.
  std::string Queue;
  unsigned Fresh = 0;
  size_t CallsWalked = 0;
};

} // namespace

std::string ValueNames::of(const Variable &V) const {
  if (V.Value)
    return std::to_string(*V.Value);
  if (const auto Found = Known.find(V.Declared); V.Declared && Found != Known.end())
    return Found->second;
  return V.HostName + "@" + std::to_string(V.Declared.value_or(0)) +
         (V.Where == Storage::Global ? "" : "." + std::to_string(Call));
}

std::string ValueNames::of(const Expr &E) const {
  if (E.Value)
    return std::to_string(*E.Value);
  if (E.Var != nullptr)
    return of(*E.Var);
  if (E.Kind == ExprKind::Cast || E.Kind == ExprKind::AddressOf)
    return of(*E.Operands[0]);
  const auto Operands = llvm::map_range(E.Operands, [&](const Expr *Each) { return of(*Each); });
  return E.Name + "(" + llvm::join(Operands, ", ") + ")";
}

std::string ValueNames::of(const HostExpr &E) const {
  if (E.Var != nullptr)
    return of(*E.Var);
  if (E.Op == HostOp::Number)
    return std::to_string(E.Value);
  if (E.Op == HostOp::Widen || E.Op == HostOp::Saturated)
    return of(E.Operands[0]);
  const auto Operands = llvm::map_range(E.Operands, [&](const HostExpr &Each) { return of(Each); });
  return E.Text + "(" + llvm::join(Operands, ", ") + ")";
}

void forEachRun(Module &M, const SourceText &Source,
                llvm::function_ref<void(llvm::ArrayRef<ExpectedLaunch>)> Visit) {
  RunFinder Finder(M, Source, Visit);
  for (const FunctionTree &F : M.Functions)
    Finder.walkFunction(*F.Source->Code);
}

} // namespace acc2cuda
