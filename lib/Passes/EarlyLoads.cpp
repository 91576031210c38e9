// Finds the elements that a loop's body surely reads, and the declarations that lead to them.

#include "EarlyLoads.h"

#include "KernelQueries.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Clauses.h"
#include "acc2cuda/Analysis/Loops.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/Sequence.h"

namespace acc2cuda {

namespace {

bool hasNoEffects(const Expr &E) {
  bool IsClean = true;
  walk(E, [&](const Expr &Part) {
    IsClean =
        IsClean && !Part.Ty->IsVolatile &&
        !llvm::is_contained({ExprKind::Assign, ExprKind::Increment, ExprKind::Opaque}, Part.Kind);
    return IsClean;
  });
  const Effects Does = effectsOf(E);
  return IsClean && Does.Written.empty() && !Does.WritesIndirectly && !Does.CallsUnknown;
}

const Stmt &withoutAtomic(const Stmt &S) {
  return isDirective(S, DirectiveKind::Atomic) ? unwrapped(*S.Children.front()) : S;
}

class LoadFinder {
public:
  LoadFinder(const Node &Kernel, const Stmt &Body, llvm::ArrayRef<const Stmt *> Before,
             const Program &P)
      : Kernel(Kernel), K(Kernel.get<op::Kernel>()), Body(Body), Statements(Before.vec()), P(P) {
    llvm::append_range(Statements, statementsIn(Body));
  }

  std::vector<EarlyLoad> run() {
    for (const Stmt *S : statementsIn(Body)) {
      if (const op::UpdatePrivatised *Update = updateAt(withoutAtomic(*S)))
        visitUpdate(*S, *Update);
      else if (llvm::is_contained({StmtKind::Expression, StmtKind::Declaration, StmtKind::If},
                                  S->Kind))
        for (const Expr *E : ownExpressions(*S))
          visit(*E);
      if (jumpOutOf(*S) != nullptr || jumpInto(*S) != nullptr || effectsOf(*S).CallsUnknown)
        break;
    }
    return std::move(Found);
  }

private:
  const op::UpdatePrivatised *updateAt(const Stmt &S) const {
    for (const Node *Each : nodesOf<op::UpdatePrivatised>(Kernel))
      if (Each->Range == S.Range ||
          (S.Kind == StmtKind::Expression && Each->Range == S.Value->Range))
        return Each->getIf<op::UpdatePrivatised>();
    return nullptr;
  }

  /// Such an update evaluates its value and its target's subscripts, whatever its text was.
  void visitUpdate(const Stmt &S, const op::UpdatePrivatised &Update) {
    walkExpressions(S, [&](const Expr &E) {
      if (E.Range == Update.Value && !E.Range.empty())
        visit(E);
      for (const Expr *Place = &E; E.Range == Update.Target && Place->Kind == ExprKind::Subscript;
           Place = Place->Operands[0])
        visit(*Place->Operands[1]);
      return E.Range.empty() || (E.Range != Update.Value && E.Range != Update.Target);
    });
  }

  /// E is evaluated, and its value used, whenever the statement runs.
  void visit(const Expr &E) {
    constexpr size_t MostLoads = 16;
    const bool IsPlace = E.Kind >= ExprKind::Subscript && E.Kind <= ExprKind::Member;
    if (Found.size() == MostLoads || (IsPlace && add(E)) || E.Kind == ExprKind::AddressOf ||
        E.Kind == ExprKind::Opaque || E.Kind == ExprKind::Increment)
      return;
    if (E.Kind == ExprKind::Conditional || E.Name == "&&" || E.Name == "||")
      visit(*E.Operands.front());
    else if (E.Kind == ExprKind::Assign)
      visit(*E.Operands.back());
    else
      for (const Expr *Part : E.Operands)
        visit(*Part);
  }

  /// Whether the tree has other text for some of these tokens.
  bool isTouched(TokenRange Range) const {
    const auto Overlaps = [&](TokenRange Other) {
      return Other.Begin < Range.End && Range.Begin < Other.End;
    };
    const auto Hides = [&](const Node *N) {
      const auto *Update = N->getIf<op::UpdatePrivatised>();
      const bool IsKept =
          Update != nullptr && (Update->Value.contains(Range) ||
                                (Update->Target.contains(Range) && Update->Target != Range));
      return Overlaps(N->Range) && !IsKept;
    };
    return llvm::any_of(nodesOf<op::Rename, op::UpdatePrivatised, op::Append, op::Atomic>(Kernel),
                        Hides);
  }

  /// The value, if just one of the statements sets V, and does nothing else to it.
  const Expr *definitionOf(const Variable &V) const {
    const Expr *Value = nullptr;
    for (const Stmt *S : Statements) {
      const Expr *Whole = S->Kind == StmtKind::Expression ? S->Value : nullptr;
      const auto Declared = std::ranges::find(S->Declarators, &V, &Declarator::Var);
      if (Value == nullptr && Whole != nullptr && Whole->Kind == ExprKind::Assign &&
          Whole->Name == "=" && Whole->Operands[0]->Var == &V)
        Value = Whole->Operands[1];
      else if (effectsOf(*S).Written.contains(&V))
        return nullptr;
      else if (S->Kind == StmtKind::Declaration && Declared != S->Declarators.end())
        Value = Declared->Init;
    }
    const bool IsPlain = V.Ty->isScalar() && !V.IsReference &&
                         (V.TypeIsSpelt || !effectsOf(*K.Root).Written.contains(&V));
    return IsPlain && Value != nullptr && !Value->Range.empty() &&
                   P.Source.Tokens[Value->Range.Begin - 1].Text == "="
               ? Value
               : nullptr;
  }

  /// Adds what an expression rests on. False if that is more than such values.
  bool addNeeds(const Expr &E, EarlyLoad &Load) const {
    if (!hasNoEffects(E) || isTouched(E.Range))
      return false;
    return llvm::all_of(effectsOf(E).Mentioned, [&](const Variable *V) {
      // The alias query does not see a thread's own variables, which a pointer may change.
      if (effectsOf(*K.Root).Escaped.contains(V))
        return false;
      const Expr *Value = definitionOf(*V);
      if (Value == nullptr) {
        Load.Needs.insert(V);
        return true;
      }
      if (Value->Range.End > E.Range.Begin)
        return false;
      if (llvm::is_contained(Load.Definitions, std::pair(V, Value)))
        return true;
      Load.Definitions.emplace_back(V, Value);
      return addNeeds(*Value, Load);
    });
  }

  bool add(const Expr &E) {
    const Variable *Array = rootVariable(E);
    const auto IsBitField = [&](const Field &Each) {
      return Each.Name == E.Name && Each.IsBitField;
    };
    if (Array == nullptr || !isPlainNumber(*E.Ty) || isEdited(P, E.Range) || isTouched(E.Range) ||
        (E.Kind == ExprKind::Member && llvm::any_of(E.Operands[0]->Ty->Fields, IsBitField)))
      return false;
    const auto Known = llvm::find_if(
        Found, [&](const EarlyLoad &Each) { return isSameExpression(*Each.Element, E); });
    if (Known != Found.end()) {
      if (!llvm::is_contained(Known->Mentions, E.Range))
        Known->Mentions.push_back(E.Range);
      return true;
    }
    EarlyLoad Load{.Element = &E, .Array = Array, .Stem = Array->Name, .Mentions = {E.Range}};
    if (!addNeeds(E, Load))
      return false;
    std::ranges::sort(Load.Definitions, {}, [](const auto &Each) { return Each.second->Range; });
    VariableSet Given = Load.Needs;
    std::set<std::string> Names;
    for (const Variable *V : llvm::make_first_range(Load.Definitions))
      Given.insert(V);
    const auto IsDistinct = [&](const Variable *V) { return Names.insert(V->Name).second; };
    const auto CanMove = [&](const Expr *Text) {
      return canMoveOutOf(*K.Root, Text->Range, Given, P.Source);
    };
    if (!llvm::all_of(Given, IsDistinct) || !CanMove(&E) ||
        !llvm::all_of(llvm::make_second_range(Load.Definitions), CanMove))
      return false;
    const Parameter *Passed = parameterFor(K, *Array);
    Load.IsOfProgram = Array->Ty->Kind == TypeKind::Array && Passed != nullptr &&
                       Passed->How == Passing::Reference && !Passed->IsResult &&
                       !hasOwnCopy(Kernel, *Array);
    for (unsigned Number = 2; std::ranges::count(Found, Load.Stem, &EarlyLoad::Stem) != 0; ++Number)
      Load.Stem = Array->Name + std::to_string(Number);
    Found.push_back(std::move(Load));
    return true;
  }

  const Node &Kernel;
  const op::Kernel &K;
  const Stmt &Body;
  std::vector<const Stmt *> Statements;
  const Program &P;
  std::vector<EarlyLoad> Found;
};

} // namespace

LoadFunction EarlyLoad::function(const std::string &Suffix,
                                 std::vector<const Variable *> Indices) const {
  LoadFunction Result{Stem + Suffix, std::move(Indices), {}, Element->Range};
  for (const auto &[V, Value] : Definitions)
    Result.Definitions.emplace_back(V, Value->Range);
  return Result;
}

bool EarlyLoad::hasPlainAddress() const {
  for (const Expr *Place = Element; !Place->Operands.empty(); Place = Place->Operands[0]) {
    const Type &Whole = *Place->Operands[0]->Ty;
    const auto IsOtherSize = [&](const Field &Each) {
      return Each.Ty->Size % Element->Ty->Size != 0 || Each.IsBitField;
    };
    if (Whole.Kind == TypeKind::Pointer || Whole.Kind == TypeKind::Container)
      break;
    if (llvm::any_of(Whole.Fields, IsOtherSize))
      return false;
  }
  return true;
}

bool EarlyLoad::needsOnly(llvm::ArrayRef<const Variable *> Indices, const Stmt &Scope) const {
  const Effects &Does = effectsOf(Scope);
  // In the function, an index hides any other variable of its name.
  const auto IsHidden = [&](const Variable *V) {
    return std::ranges::count(Indices, V->Name, &Variable::Name) != 0;
  };
  return llvm::none_of(llvm::make_first_range(Definitions), IsHidden) &&
         llvm::all_of(Needs, [&](const Variable *V) {
           return llvm::is_contained(Indices, V) ||
                  (!isDeclaredIn(*V, Scope.Range) &&
                   (!Does.Written.contains(V) || (V == Array && IsOfProgram)) &&
                   !Does.Escaped.contains(V) && !IsHidden(V));
         });
}

std::vector<const Stmt *> statementsIn(const Stmt &Body) {
  return Body.Kind == StmtKind::Block ? Body.Children : std::vector{&Body};
}

std::vector<EarlyLoad> findEarlyLoads(const Node &Kernel, const Stmt &Body,
                                      llvm::ArrayRef<const Stmt *> Before, const Program &P) {
  return LoadFinder(Kernel, Body, Before, P).run();
}

std::optional<HostExpr> isUnwrittenIn(const op::Kernel &K, const EarlyLoad &Load,
                                      TokenRange Writes) {
  LaunchContext Known = K.Known;
  Known.MayAskDevice = false;
  std::vector<TokenRange> Reads{Load.Element->Range};
  for (const Expr *Value : llvm::make_second_range(Load.Definitions))
    Reads.push_back(Value->Range);
  HostExpr Condition;
  for (const TokenRange Each : Writes.empty() ? std::vector<TokenRange>() : Reads) {
    const AliasResult Found =
        mayAlias(*K.Root, {.Kind = AccessKind::Read, .Within = Each},
                 {.Kind = AccessKind::Write, .Within = Writes}, Known, Granularity::Bytes);
    if (Found.Kind == AliasResult::Maybe)
      return std::nullopt;
    Condition = host::both(Condition, conjunction(Found.Conditions));
  }
  return Condition;
}

std::optional<HostExpr> isReadFirst(const op::Kernel &K, const EarlyLoad &Load, const Stmt &Body) {
  const std::vector<const Stmt *> Parts = statementsIn(Body);
  const Stmt &Last = **llvm::find_if(
      Parts, [&](const Stmt *S) { return S->Range.contains(Load.Mentions.back()); });
  // A test comes before its branches, and the operands of an assignment before its store.
  const auto ComesFirst = [](const Expr *E) {
    const bool Stores = E->Kind == ExprKind::Assign || E->Kind == ExprKind::Increment;
    return Stores ? llvm::all_of(E->Operands, [](const Expr *Part) { return hasNoEffects(*Part); })
                  : hasNoEffects(*E);
  };
  const std::vector<const Expr *> Own = ownExpressions(withoutAtomic(Last));
  const bool IsFirst =
      llvm::all_of(Own, ComesFirst) &&
      (Own.size() == 1 || llvm::all_of(Own, [](const Expr *E) { return hasNoEffects(*E); }));
  return isUnwrittenIn(K, Load,
                       {Parts.front()->Range.Begin, IsFirst ? Last.Range.Begin : Last.Range.End});
}

bool canMoveOutOf(const Stmt &Scope, TokenRange Text, const VariableSet &Given,
                  const SourceText &Source) {
  // The text may name types, and variables that it does not evaluate, which no Stmt shows.
  for (TokenIndex At = Scope.Range.Begin; At < Text.Begin; ++At) {
    const std::string &Word = Source.Tokens[At].Text;
    const bool Defines = Source.Tokens[At + 1].Text == "{" ||
                         (At + 2 < Source.Tokens.size() &&
                          (Source.Tokens[At + 2].Text == "{" || Source.Tokens[At + 2].Text == ":"));
    if (Word == "typedef" || Word == "using" ||
        (Defines && llvm::is_contained({"struct", "union", "enum", "class"}, Word)))
      return false;
  }
  std::set<std::string> Lost;
  for (const Variable *V : effectsOf(Scope).Declared)
    if (!isDeclaredIn(*V, Text))
      Lost.insert(V->Name);
  for (const Variable *V : Given)
    Lost.erase(V->Name);
  return !asksForTypes(Source, Text) &&
         llvm::none_of(llvm::seq(Text.Begin, Text.End), [&](TokenIndex At) {
           const std::string &Previous = Source.Tokens[At - 1].Text;
           return Lost.contains(Source.Tokens[At].Text) && Previous != "." && Previous != "->";
         });
}

} // namespace acc2cuda
