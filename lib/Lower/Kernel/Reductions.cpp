// Reads reduction clauses, and finds those that combine across a kernel's gangs.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

bool canReduce(const Type &T, ReductionOperator Operator) {
  const bool IsBitwise =
      Operator >= ReductionOperator::BitAnd && Operator <= ReductionOperator::BitXor;
  switch (T.Kind) {
  case TypeKind::Bool:
  case TypeKind::Integer:
    return true;
  case TypeKind::Floating:
    return !IsBitwise;
  case TypeKind::Complex:
    return Operator <= ReductionOperator::Product ||
           (Operator >= ReductionOperator::And && !T.IsClass);
  case TypeKind::Array:
    return T.Element->Kind != TypeKind::Record && canReduce(*T.Element, Operator);
  case TypeKind::Record:
    return !T.IsUnion && !T.Fields.empty() &&
           llvm::all_of(T.Fields, [&](const Field &Each) { return canReduce(*Each.Ty, Operator); });
  default:
    return false;
  }
}

bool hasSameTokens(const SourceText &Source, TokenRange Mention, TokenRange Target) {
  while (Mention.End - Mention.Begin > Target.End - Target.Begin &&
         Source.Tokens[Mention.Begin].Text == "(" && Source.Tokens[Mention.End - 1].Text == ")")
    Mention = {Mention.Begin + 1, Mention.End - 1};
  const auto Tokens = [&](TokenRange Range) {
    return llvm::ArrayRef(Source.Tokens).slice(Range.Begin, Range.End - Range.Begin);
  };
  return std::ranges::equal(Tokens(Mention), Tokens(Target), {}, &Token::Text, &Token::Text);
}

NaNRule nanRuleFor(ReductionOperator Operator, const Stmt &Scope, const Variable *V) {
  const bool Applies = (Operator == ReductionOperator::Max || Operator == ReductionOperator::Min) &&
                       V != nullptr && numberTypeOf(*V).Kind > TypeKind::Integer;
  return Applies ? nanRuleOf(Scope, *V) : NaNRule::Skips;
}

/// An element or member accumulates in a made-up scalar, which takes its place in the loop.
std::optional<Reduction> readPart(const LowerContext &C, const ClauseUse &Use, const Operand &Item,
                                  const Stmt &Scope) {
  Reduction Result{.Operator = Use.Written->Operator, .Target = Item.Range};
  const Type *T = nullptr;
  // A member may be changed as part of its struct.
  bool NamesBase = Item.Subscripts.empty();
  const auto HidesOperand = [&](const Variable *V) { return isDeclaredIn(*V, Use.Holder->Range); };
  walkExpressions(Scope, [&](const Expr &E) {
    NamesBase = NamesBase || isSameExpression(E, Use.at(Item.Base));
    if (E.Kind == ExprKind::AddressOf || !hasSameTokens(C.P.Source, E.Range, Item.Range) ||
        llvm::any_of(effectsOf(E).Mentioned, HidesOperand))
      return true;
    Result.Mentions.push_back(E.Range);
    T = E.Ty;
    return false;
  });
  const std::string Text = C.spell(Item.Range);
  const Variable *Whole = rootVariable(Use.at(Item.Base));
  if (T == nullptr) {
    if (Whole != nullptr && NamesBase && mayWriteThrough(Scope, *Whole))
      C.Report.error(Item.Range.Begin, "the loop must name '" + Text + "' just as the clause does");
    return std::nullopt;
  }
  if (!T->isScalar() || !canReduce(*T, Result.Operator)) {
    C.Report.error(Item.Range.Begin, "'" + Text + "' has no type that this reduction can take");
    return std::nullopt;
  }
  Result.NaNs = nanRuleFor(Result.Operator, Scope, Whole);
  if (Item.Subscripts.empty())
    C.Report.nonstandard(Item.Range.Begin, "a reduction variable may not be a member; reduce "
                                           "into a local variable and assign it afterwards");
  std::string Name;
  for (TokenIndex Index = Item.Range.Begin; Index < Item.Range.End; ++Index)
    if (const Token &Part = C.P.Source.Tokens[Index];
        llvm::all_of(Part.Text, [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; }))
      Name += Part.Text + "_";
  Variable Made{.Id = ~0U - Item.Range.Begin,
                .Name = Name + "partial",
                .HostName = Text,
                .Ty = T,
                .Where = Storage::Global,
                .OnDevice = {spellArithmetic(*T), ""},
                .ReferenceOnDevice = {spellArithmetic(*T) + " &", ""}};
  if (const Variable *Array = Use.variableOf(Item);
      Array != nullptr && Item.Subscripts.size() == 1 && Array->TypeIsSpelt &&
      Array->TypeIsVisible && !Array->ElementOnDevice.Before.empty()) {
    Made.OnDevice = Array->ElementOnDevice;
    Made.ReferenceOnDevice = {Made.OnDevice.Before + " &", ""};
  }
  Result.Copy.Var = &C.Made.Variables.emplace_back(std::move(Made));
  return Result;
}

bool isMentionedOutside(const LowerContext &C, const Stmt &Root, const Reduction &R,
                        llvm::ArrayRef<const Stmt *> Loops) {
  if (!R.Target.empty())
    return llvm::any_of(R.Mentions, [&](TokenRange Mention) {
      return llvm::none_of(Loops, [&](const Stmt *Loop) { return Loop->Range.contains(Mention); });
    });
  std::map<const Stmt *, VariableSet> Hidden;
  for (const Stmt *Loop : Loops)
    Hidden[Loop] = {R.Copy.Var};
  return exposedVariables(C, Root, Hidden).contains(R.Copy.Var);
}

bool isTargetKnownAtLaunch(const LowerContext &C, const Stmt &Root, const Reduction &R) {
  const Effects Does = effectsOf(Root);
  bool IsKnown = true;
  walkExpressions(Root, [&](const Expr &E) {
    if (E.Var != nullptr && R.Mentions.front().contains(E.Range))
      IsKnown = IsKnown && !isDeclaredIn(*E.Var, Root.Range) && !privateClause(C, *E.Var) &&
                !(E.Var->Ty->isScalar() && Does.Written.contains(E.Var));
    return true;
  });
  return IsKnown;
}

/// Takes in as much of V as a reduction clause around the loop names, if one does.
std::optional<Reduction> inferredReduction(const LowerContext &C, const LoopSite &Site,
                                           const Variable &V, ReductionOperator Operator) {
  for (const Stmt *Outer = Site.Loop; Outer != C.Construct && Outer->Parent != nullptr;) {
    Outer = Outer->Parent;
    if (Outer->Pragma == nullptr)
      continue;
    for (const ClauseUse &Use : clausesOf(*Outer))
      for (const Operand &Item : Use.Written->Operands)
        if (Use.Written->Kind == ClauseKind::Reduction && Use.variableOf(Item) == &V &&
            V.Ty->Kind == TypeKind::Pointer)
          return readReduction(C, Use, Item, *Site.Loop);
  }
  return Reduction{
      .Operator = Operator, .Copy = {.Var = &V}, .NaNs = nanRuleFor(Operator, *Site.Loop, &V)};
}

} // namespace

std::optional<Reduction> readReduction(const LowerContext &C, const ClauseUse &Use,
                                       const Operand &Item, const Stmt &Scope) {
  const Variable *V = Use.variableOf(Item);
  const bool IsSection =
      llvm::any_of(Item.Subscripts, [](const Subscript &Each) { return Each.IsSection; });
  if (!IsSection && (V == nullptr || !Item.Subscripts.empty()))
    return readPart(C, Use, Item, Scope);
  if (V == nullptr || (IsSection && !Item.Subscripts.front().IsSection)) {
    C.Report.error(Item.Range.Begin, "a reduction can take a section only of a named array or "
                                     "pointer; give this one a name before the directive");
    return std::nullopt;
  }
  Reduction Result{.Operator = Use.Written->Operator, .Copy = {.Var = V}};
  if (IsSection || !V->DeclaredBound.empty() || V->Ty->IsVariableLength)
    Result.Copy.Section = privateSection(C, Use, Item);
  if (V->Ty->IsVariableLength && !Result.Copy.Section)
    Result.Copy.Section = {0, host::lengthOf(host::variable(*V))};
  const Type *T = Result.Copy.Section ? V->Ty->Element : V->Ty;
  if (T == nullptr || !canReduce(*T, Result.Operator) ||
      (Result.Copy.Section && T->Kind == TypeKind::Record) || T->IsConst) {
    C.Report.error(Item.Range.Begin, quoted(*V) + " has no type that a '" +
                                         std::string(nameOf(Result.Operator)) +
                                         "' reduction can take");
    return std::nullopt;
  }
  if (!effectsOf(Scope).Mentioned.contains(V))
    return std::nullopt;
  Result.NaNs = nanRuleFor(Result.Operator, Scope, V);
  return Result;
}

std::vector<Reduction> reductionsOf(const LowerContext &C, const LoopSite &Site,
                                    const LoopClass *Class) {
  std::vector<Reduction> Result;
  forEachOperand(Site.Clauses, ClauseKind::Reduction,
                 [&](const ClauseUse &Use, const Operand &Item) {
                   if (std::optional<Reduction> Read = readReduction(C, Use, Item, *Site.Loop))
                     Result.push_back(std::move(*Read));
                 });
  if (Class != nullptr)
    for (const auto &[V, Operator] : Class->Inferred)
      if (std::optional<Reduction> Read = inferredReduction(C, Site, *V, Operator))
        Result.push_back(std::move(*Read));
  return Result;
}

bool hasOtherNames(const Reduction &R, const Stmt &Scope) {
  const Variable *V = R.Copy.Var;
  bool Found = false;
  std::set<const Expr *> Subscripted;
  if (R.Copy.Section || !V->Ty->isScalar())
    walkExpressions(Scope, [&](const Expr &E) {
      if (E.Kind == ExprKind::Subscript || E.Kind == ExprKind::Dereference)
        Subscripted.insert(E.Operands[0]);
      Found = Found || (E.Kind == ExprKind::AddressOf && rootVariable(E) == V) ||
              (E.Var == V && V->Ty->isScalar() && !Subscripted.contains(&E));
      return !Found;
    });
  return Found;
}

std::vector<Reduction> kernelReductions(const LowerContext &C, const Stmt &Root,
                                        const Schedule &Plan) {
  std::vector<Reduction> Result;
  const auto Add = [&](Reduction Next) {
    const auto Known = llvm::find_if(Result, [&](const Reduction &Each) {
      return Each.Copy.Var->HostName == Next.Copy.Var->HostName;
    });
    if (Known == Result.end())
      Result.push_back(std::move(Next));
    else if (Known->Operator != Next.Operator && Next.Target.empty())
      C.Report.error(Root.Range.Begin, "this region reduces into " + quoted(*Next.Copy.Var) +
                                           " with two different operators");
    else
      for (const TokenRange Mention : Next.Mentions)
        if (!llvm::is_contained(Known->Mentions, Mention))
          Known->Mentions.push_back(Mention);
  };
  if (!C.Construct->Pragma->isLoop() && !C.isKernels())
    forEachOperand(clausesOf(*C.Construct), ClauseKind::Reduction,
                   [&](const ClauseUse &Use, const Operand &Item) {
                     if (std::optional<Reduction> Read = readReduction(C, Use, Item, Root))
                       Add(std::move(*Read));
                   });

  // A loop's reduction into shared data waits for the kernel's end, unless one gang runs it all.
  const VariableSet Exposed = exposedVariables(C, Root);
  walk(Root, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (Site == nullptr || !Plan.HasSeveralGangs)
      return Plan.HasSeveralGangs;
    const auto Spread = Plan.Loops.find(&S);
    const LoopClass *Class = Plan.Top ? &*Plan.Top : nullptr;
    if (Spread != Plan.Loops.end())
      Class = &Spread->second.Classes.front();
    for (Reduction &Each : reductionsOf(C, *Site, Class)) {
      const Variable &V = *Each.Copy.Var;
      const bool IsShared =
          Each.Target.empty()
              ? Exposed.contains(&V) && !isDeclaredIn(V, Root.Range) &&
                    (isInDeviceMemory(C, V) || (Each.Copy.Section && !privateClause(C, V)))
              : isTargetKnownAtLaunch(C, Root, Each);
      if (IsShared)
        Add(std::move(Each));
    }
    return Class == nullptr;
  });

  std::vector<const Stmt *> Innermost;
  for (const auto &[Loop, Spread] : Plan.Loops)
    if ((Spread.Along & axis::Vector) != 0)
      Innermost.push_back(Loop);
  for (Reduction &Each : Result)
    Each.IsGangWide = Plan.Launch.Team != 0 && isMentionedOutside(C, Root, Each, Innermost);
  return Result;
}

} // namespace acc2cuda
