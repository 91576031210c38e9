// Rules out the variables that a clause, a kernel's launch or an assignment needs as numbers.

#include "FutureVariables.h"

#include "KernelQueries.h"

namespace acc2cuda {
namespace {

/// The runtime has slots for this many in a launch.
constexpr size_t MostResults = 8;

/// Whether only the bodies of kernels name V. The host works out their loops' trips.
bool onlyKernelsName(const Node &Construct, const Variable &V) {
  const std::vector<const op::Kernel *> Kernels = opsOf<op::Kernel>(Construct);
  bool Holds = true;
  walk(*Construct.get<op::Construct>().Directive, [&](const Stmt &S) {
    const auto IsInside = [&](const op::Kernel *K) { return K->Root->Range.contains(S.Range); };
    for (const Expr *E : ownExpressions(S))
      if (S.isLoop() || llvm::none_of(Kernels, IsInside))
        Holds = Holds && !effectsOf(*E).Mentioned.contains(&V);
    return Holds;
  });
  return Holds;
}

/// Whether a kernel runs at most once in its region, and its results are those of its reductions.
bool canKeep(const Node &Kernel, llvm::ArrayRef<const Variable *> Results) {
  const auto &K = Kernel.get<op::Kernel>();
  for (const Stmt *Outer = K.Root->Parent; !isWholeRegion(K) && Outer != K.Construct;
       Outer = Outer->Parent)
    if (Outer == nullptr || Outer->isLoop())
      return false;
  const std::vector<const op::ReduceGangs *> Ends = opsOf<op::ReduceGangs>(Kernel);
  const auto Makes = [](const Reduction &R, const Variable *V) {
    return R.Mentions.empty() && R.Copy.Var == V;
  };
  return !K.Shape.Segments && Ends.size() == 1 && Results.size() <= MostResults &&
         std::ranges::equal(Ends[0]->Reductions, Results, Makes) &&
         std::ranges::count(K.Parameters, true, &Parameter::IsResult) == std::ssize(Results);
}

bool isProduct(const Expr &E) {
  return E.Kind == ExprKind::Cast || E.Kind == ExprKind::Unary
             ? isProduct(*E.Operands[0])
             : E.Kind == ExprKind::Binary && E.Name == "*";
}

class EligibleFinder {
public:
  EligibleFinder(KeepingScope &Scope, const SourceText &Source) : Scope(Scope), Source(Source) {}

  void run(const VariableSet &InClauses) {
    for (const Stmt *S : Scope.Statements)
      for (const VariableSet *Named : {&effectsOf(*S).Mentioned, &effectsOf(*S).Declared})
        llvm::for_each(*Named, [&](const Variable *V) { consider(*V); });
    std::erase_if(Scope.Eligible, [&](const Variable *V) { return holds(InClauses, *V); });
    for (const Stmt *S : Scope.OnHost)
      isRegion(*S) ? checkRegion(*S) : checkHostCode(*S);
    if (Scope.IsWindow)
      checkEnds();
    // A kernel keeps all of its results or none.
    const auto IsEligible = [&](const Variable *V) { return Scope.Eligible.contains(V); };
    for (size_t Before = 0; std::exchange(Before, Scope.Eligible.size()) != Scope.Eligible.size();)
      for (const std::vector<const Variable *> &Results : Launches)
        if (!llvm::all_of(Results, IsEligible))
          ruleOut(Results);
    for (const std::vector<const Variable *> &Results : Launches)
      llvm::copy_if(Results, std::inserter(Scope.Results, Scope.Results.end()), IsEligible);
  }

private:
  void consider(const Variable &V) {
    const Effects &Whole = effectsOf(*Scope.code().Body);
    if (V.Where > Storage::Parameter || V.IsReference || V.Ty->IsVolatile || V.IsReadByOpenMP ||
        !V.Ty->isScalar() || holds(Whole.Addressed, V) || holds(Whole.Escaped, V) ||
        !Scope.Private.insert(&V).second)
      return;
    if (isReal(*V.Ty) && !isInRegister(V, Source))
      Scope.Eligible.insert(&V);
  }

  template <class Variables> void ruleOut(const Variables &All) {
    for (const Variable *V : All)
      if (holds(Scope.Eligible, *V))
        Scope.Eligible.erase(V);
  }

  void checkHostCode(const Stmt &S) {
    if (S.Kind != StmtKind::Declaration)
      ruleOut(llvm::map_range(S.Declarators, std::mem_fn(&Declarator::Var)));
    for (const Expr *Whole : evaluatedBy(S))
      walk(*Whole, [&](const Expr &E) {
        const bool Changes = E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment;
        if (E.Var != nullptr && E.Range.empty())
          ruleOut(std::array{E.Var});
        else if (Changes && (E.Operands[0]->Var == nullptr || E.Range.empty() ||
                             (E.Name != "=" && !isExactArithmetic(E, Source))))
          ruleOut(effectsOf(*E.Operands[0]).Mentioned);
        return true;
      });
  }

  void checkRegion(const Stmt &S) {
    using enum ClauseKind;
    const Node &Construct = constructOf(*Scope.F, S);
    const Effects &Does = effectsOf(*S.Children.front());
    if (llvm::any_of(std::array{If, Self, Async},
                     [&](ClauseKind Kind) { return S.Pragma->has(Kind); })) {
      ruleOut(Does.Mentioned);
      for (const Expr *Argument : llvm::make_second_range(S.Arguments))
        ruleOut(effectsOf(*Argument).Mentioned);
    }
    ruleOut(Does.Declared);
    VariableSet Results;
    for (const op::Map *Each : opsOf<op::Map>(Construct))
      if (const Variable *V = Each->Item.Base.Var; V != nullptr && Each->Item.IsResult)
        Results.insert(V);
      else if (V != nullptr)
        ruleOut(std::array{V});
    for (const Variable *V : VariableSet(Scope.Eligible))
      if ((Does.Mentioned.contains(V) && !onlyKernelsName(Construct, *V)) ||
          (Does.Written.contains(V) && !Results.contains(V)))
        ruleOut(std::array{V});
    for (const Node *Launch : nodesOf<op::Launch>(Construct)) {
      const std::vector<const Variable *> &Own = Launches.emplace_back(resultsOf(*Launch));
      for (const Node *Kernel : nodesOf<op::Kernel>(*Launch))
        checkKernel(*Kernel, canKeep(*Kernel, Own) ? Results : VariableSet());
    }
  }

  void checkKernel(const Node &Kernel, const VariableSet &Kept) {
    for (const Parameter &Each : Kernel.get<op::Kernel>().Parameters)
      if (Each.IsResult ? !holds(Kept, *Each.Var) : Each.How != Passing::Value)
        ruleOut(std::array{Each.Var});
    for (const op::Declare *Each : opsOf<op::Declare>(Kernel))
      ruleOut(std::array{Each->Copy.Var});
  }

  static bool isNamedAfter(const Stmt &S, const Variable &V) {
    const Stmt *Outer = S.Parent;
    if (Outer == nullptr)
      return false;
    const auto Names = [&](const Stmt *Each) {
      return Each->Range.Begin > S.Range.Begin && holds(effectsOf(*Each).Mentioned, V);
    };
    const bool IsOutside = !isDeclaredIn(V, Outer->Range);
    return llvm::any_of(Outer->Children, Names) || (Outer->isLoop() && !isDeclaredIn(V, S.Range)) ||
           (IsOutside && isNamedAfter(*Outer, V));
  }

  /// Where futures end, each must be settled, which takes a variable that the code there can
  /// change.
  void checkEnds() {
    std::erase_if(Scope.Eligible, [&](const Variable *V) {
      const auto CannotSettle = [&](const Stmt &At, bool IsAfter, bool IsNeeded) {
        const InScope Seen = scopeAt(At, *V, IsAfter);
        return Seen == InScope::Hidden || (Seen == InScope::Yes && V->Ty->IsConst && IsNeeded);
      };
      const auto IsLostAt = [&](const Stmt *Branch) {
        return CannotSettle(*Branch, false,
                            holds(effectsOf(*Branch).Mentioned, *V) ||
                                (!alwaysBreaks(*Branch) && isNamedAfter(*Branch, *V)));
      };
      const Stmt &Last = *Scope.Statements.back();
      return llvm::any_of(Scope.Suspended, IsLostAt) ||
             CannotSettle(Last, true, isLiveAfter(Scope.code(), Last, *V)) ||
             (Scope.Loop != nullptr && !isDeclaredIn(*V, Scope.Loop->Children.front()->Range) &&
              CannotSettle(renewalPlace(*Scope.Loop), false, true));
    });
  }

  KeepingScope &Scope;
  const SourceText &Source;
  std::vector<std::vector<const Variable *>> Launches;
};

} // namespace

VariableSet findInClauses(const Function &F) {
  VariableSet Found;
  walk(*F.Body, [&](const Stmt &S) {
    for (const auto &[Range, Argument] : S.Arguments) {
      const auto OnlyCopies = [&](const Clause &Each) {
        return Each.Range.contains(Range) &&
               llvm::is_contained(
                   {ClauseKind::Reduction, ClauseKind::Private, ClauseKind::Firstprivate},
                   Each.Kind);
      };
      if (llvm::none_of(S.Pragma->Clauses, OnlyCopies))
        Found.merge(effectsOf(*Argument).Mentioned);
    }
    return true;
  });
  return Found;
}

void findEligible(KeepingScope &Scope, const VariableSet &InClauses, const SourceText &Source) {
  EligibleFinder(Scope, Source).run(InClauses);
}

std::vector<const Variable *> resultsOf(const Node &Launch) {
  std::vector<const Variable *> Results;
  for (const op::ReduceGangs *End : opsOf<op::ReduceGangs>(plainestOf(Launch)))
    for (const Reduction &Each : End->Reductions)
      Results.push_back(Each.Copy.Var);
  return Results;
}

bool isReal(const Type &T) { return T.Kind == TypeKind::Floating && (T.Size == 4 || T.Size == 8); }

bool isWrittenInfix(const Expr &E, const SourceText &Source) {
  const TokenRange Left = E.Operands[0]->Range;
  const TokenRange Right = E.Operands[1]->Range;
  return !Left.empty() && !Right.empty() && Right.Begin == Left.End + 1 &&
         Source.Tokens[Left.End].Text == E.Name;
}

// One compiler may contract a sum with a product where another does not.
bool isExactArithmetic(const Expr &E, const SourceText &Source) {
  if (E.Kind != ExprKind::Binary && E.Kind != ExprKind::Assign)
    return false;
  const llvm::StringRef Operator = llvm::StringRef(E.Name).drop_back(E.Kind == ExprKind::Assign);
  const bool IsSum = Operator == "+" || Operator == "-";
  return isReal(*E.Ty) && isReal(*E.Operands[1]->Ty) && isWrittenInfix(E, Source) &&
         (IsSum ? !isProduct(*E.Operands[0]) && !isProduct(*E.Operands[1])
                : Operator == "*" || Operator == "/");
}

bool isInRegister(const Variable &V, const SourceText &Source) {
  const auto Before =
      llvm::reverse(llvm::ArrayRef(Source.Tokens).take_front(V.Declared.value_or(0)));
  const auto Found = llvm::find_if(Before, [](const Token &Each) {
    return llvm::is_contained({"register", ";", "{"}, Each.Text);
  });
  return Found != Before.end() && Found->Text == "register";
}

InScope scopeAt(const Stmt &S, const Variable &V, bool IsAfter) {
  const TokenIndex At = IsAfter ? S.Range.End : S.Range.Begin;
  bool IsHidden = false;
  for (const Stmt *Outer = S.Parent; Outer != nullptr; Outer = Outer->Parent) {
    std::vector<const Stmt *> Declaring{Outer, Outer->Init};
    llvm::copy_if(Outer->Children, std::back_inserter(Declaring), [&](const Stmt *Each) {
      return Each->Kind == StmtKind::Declaration && Each->Range.End <= At;
    });
    for (const Stmt *Each : Declaring)
      for (const Declarator &Its :
           Each != nullptr ? Each->Declarators : std::vector<Declarator>()) {
        if (Its.Var == &V)
          return IsHidden ? InScope::Hidden : InScope::Yes;
        IsHidden = IsHidden || Its.Var->Name == V.Name;
      }
  }
  if (V.Where != Storage::Parameter)
    return InScope::No;
  return IsHidden ? InScope::Hidden : InScope::Yes;
}

// C89 has no statement among a block's opening declarations.
const Stmt &renewalPlace(const Stmt &Loop) {
  const Stmt &Body = *Loop.Children.front();
  const auto First = llvm::find_if(
      Body.Children, [](const Stmt *Each) { return Each->Kind != StmtKind::Declaration; });
  return Body.Kind == StmtKind::Block && First != Body.Children.end() ? **First : Body;
}

} // namespace acc2cuda
