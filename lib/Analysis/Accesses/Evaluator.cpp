// The evaluator's books: symbols, contexts and accesses.

#include "Evaluator.h"

#include "SyntaxQueries.h"
#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

Evaluator::Evaluator(const Stmt &Scope, Lessons &Learnt) : Scope(Scope), Learnt(Learnt) {
  Result.Inside = &usesOf(Scope);
  Result.Around = &usesAround(Scope);
  Result.Contexts.emplace_back();
  for (const auto &[V, Used] : Result.Inside->Variables)
    noteDeclaration(canonical(*V));
  markUntracked(*Result.Inside);
}

AccessSummary Evaluator::run() {
  if (Scope.Parent && Scope.Parent->Kind == StmtKind::Directive)
    enterClauses(*Scope.Parent);
  statement(Scope);
  return std::move(Result);
}

const Variable &Evaluator::canonical(const Variable &V) {
  return V.Where == Storage::Global ? *Globals.try_emplace(globalKey(V), &V).first->second : V;
}

void Evaluator::noteDeclaration(const Variable &V) {
  if (!V.Declared)
    return;
  if (const auto Entry = Declarations.try_emplace(*V.Declared, &V).first; Entry->second != &V)
    Entry->second = nullptr;
}

/// The one variable that stands for all captures by reference of the same one, if it can be told.
const Variable *Evaluator::originalOf(const Variable &Capture) {
  return Capture.Declared ? Declarations.try_emplace(*Capture.Declared, &Capture).first->second
                          : nullptr;
}

void Evaluator::markUntracked(const Uses &Used) {
  for (const auto &[V, Its] : Used.Variables)
    if (Its.IsWrittenByAddress)
      Untracked.insert(&canonical(*V));
}

/// Whether every change of the variable is an assignment that names it, so that Held can follow it.
bool Evaluator::isTracked(const Variable &V) const {
  return !V.IsReference && !V.Ty->IsVolatile && !Untracked.contains(&V) &&
         !Result.Inside->calleesWrite(V);
}

void Evaluator::setHeld(const Variable &V, std::optional<Value> New) {
  const auto Old = Held.extract(&V);
  Journal.emplace_back(&V, Old ? std::optional(std::move(Old.mapped())) : std::nullopt);
  if (New)
    Held[&V] = *std::move(New);
}

Evaluator::Changes Evaluator::undoSince(size_t Length) {
  Changes Made;
  for (; Journal.size() > Length; Journal.pop_back()) {
    auto &[V, Old] = Journal.back();
    const auto New = Held.extract(V);
    Made.try_emplace(V, New ? std::optional(std::move(New.mapped())) : std::nullopt);
    if (Old)
      Held[V] = *std::move(Old);
  }
  return Made;
}

void Evaluator::hold(const Variable &V, Value New) {
  if (isIntegral(V.Ty) || hasKind(V.Ty, TypeKind::Pointer) || hasKind(V.Ty, TypeKind::Container))
    setHeld(V, New.Number || New.Target ? std::move(New) : unknown(V.Ty));
}

void Evaluator::addLocal(const Variable &V) {
  noteDeclaration(V);
  DeclaredAt[&V] = depth();
  Result.Locals.insert(&V);
  Aliases.erase(&V);
  hold(V, {});
}

Polynomial Evaluator::newSymbol(SymbolInfo Info) {
  Result.Symbols.push_back(std::move(Info));
  return Polynomial::of(2 * (Result.Symbols.size() - 1));
}

/// The one symbol for a function, named by Key, of Info's operands.
Polynomial Evaluator::derived(const std::string &Key, SymbolInfo Info) {
  const auto [Entry, IsNew] = Derived.try_emplace({Key, Info.Operands});
  if (IsNew) {
    for (const Polynomial &Operand : Info.Operands)
      Info.Depth = std::max(Info.Depth, Result.depthOf(Operand));
    Entry->second = newSymbol(std::move(Info));
  }
  return Entry->second;
}

/// The symbol for what a place holds throughout, or with a suffix, for a member function's result.
Polynomial Evaluator::stored(const Place &At, const Type *Ty, const std::string &Suffix) {
  SymbolInfo Info{.Kind = SymbolKind::Stored, .Ty = Ty};
  std::string Path;
  for (const Step &Each : At.Steps) {
    Path += Each.Kind == Step::Member ? "." + Each.Name : "[]";
    if (Each.Kind != Step::Member)
      Info.Operands.push_back(Each.Index);
  }
  if (At.Root && Info.Operands.empty() && !At.IsConcealed) {
    Info.OnHost = host::variable(*At.Root);
    if (!Path.empty() || !Suffix.empty())
      Info.OnHost = host::member(std::move(Info.OnHost), Path + Suffix);
    Info.Holder = At.Root;
  }
  const std::string Key = std::to_string(reinterpret_cast<std::uintptr_t>(At.Root)) + Path + Suffix;
  Info.Key = Key;
  return derived(Key, std::move(Info));
}

Polynomial Evaluator::quotient(const Polynomial &Dividend, const Polynomial &Divisor) {
  if (const std::optional<std::int64_t> By = Divisor.constant(); By && *By != 0) {
    if (const std::optional<std::int64_t> Whole = Dividend.constant())
      return *Whole / *By;
    if (auto [Exact, Remainder] = Dividend.dividedBy(Divisor); Remainder == 0)
      return Exact;
  }
  return derived("/", {.Kind = SymbolKind::Quotient, .Operands = {Dividend, Divisor}});
}

Polynomial Evaluator::unknownNumber(const Type *Ty, std::vector<Polynomial> From) {
  return newSymbol({.Depth = depth(), .Operands = std::move(From), .Ty = Ty});
}

/// The outcome of a choice between two numbers; for other values, nothing is known.
Evaluator::Value Evaluator::either(const Value &IfTrue, const Value &IfFalse, const Test &Condition,
                                   const Type *Ty) {
  if (!IfTrue.Number || !IfFalse.Number || !isIntegral(Ty))
    return {};
  return {.Number = newSymbol({.Depth = depth(),
                               .Ty = Ty,
                               .Arms = {{*IfTrue.Number, Condition.IfTrue},
                                        {*IfFalse.Number, Condition.IfFalse}}})};
}

Place Evaluator::unknownPlace() {
  return {.Steps = {{.Kind = Step::Follow, .Index = unknownNumber(nullptr)}, {}}};
}

Evaluator::Value Evaluator::unknown(const Type *Ty) {
  if (isIntegral(Ty))
    return {.Number = unknownNumber(Ty)};
  if (hasKind(Ty, TypeKind::Pointer))
    return {.Target = unknownPlace()};
  return {};
}

void Evaluator::loseSightOf(const Value &Address) {
  if (Address.Target && Address.Target->Root)
    Result.Lost.insert(Address.Target->Root);
}

/// A mask of the outermost Count loops.
static std::uint64_t outermost(unsigned Count) {
  return Count < 64 ? (std::uint64_t{1} << Count) - 1 : ~std::uint64_t{0};
}

void Evaluator::noteSite(const Expr &E) {
  if (Frames.empty())
    Site = !E.Range.empty() && Running.contains(E.Range) ? E.Range : Running;
}

void Evaluator::record(const Place &Where, const Expr &E, bool IsWrite, const Type *Ty) {
  noteSite(E);
  if (Ty && Ty->IsVolatile)
    block({"it uses volatile data, whose accesses must keep their order", ""});
  const bool IsPunned = Where.IsVague || std::ranges::any_of(Where.Steps, [](const Step &Each) {
                          return Each.Whole && Each.Whole->IsUnion;
                        });
  Access New{Where, IsWrite, &E, IsPunned ? nullptr : Ty, When};
  New.Site = Site;
  if (const auto Local = DeclaredAt.find(Where.Root);
      Local != DeclaredAt.end() && Where.objectLength() == 0)
    New.OwnCopies = outermost(Local->second);
  for (const Copy &Own : Copies) {
    const size_t Length = Own.Start.Steps.size();
    if (Own.Start.Root != Where.Root || Length > Where.Steps.size() ||
        Where.prefix(Length) != Own.Start || (!Own.IsSection && Where.objectLength() > Length))
      continue;
    New.OwnCopies |= Own.Loops;
    (Own.IsPrivate ? New.IsPrivate : New.IsReduced) = true;
  }
  if (AtomicTarget && isSameExpression(E, *AtomicTarget))
    New.Atomic = AtomicKind;
  Result.Accesses.push_back(std::move(New));
}

void Evaluator::block(const Obstacle &Found) {
  for (const unsigned Loop : context().Loops)
    if (!Result.Loops[Loop].Blocked)
      Result.Loops[Loop].Blocked = Found;
}

/// Makes a copy of the current context the current one.
Context &Evaluator::newContext() {
  Context Copied = context();
  When = Result.Contexts.size();
  return Result.Contexts.emplace_back(std::move(Copied));
}

void Evaluator::assume(const Guard &Given) {
  Context &Narrowed = newContext();
  Narrowed.Known = Narrowed.Known + Given.Known;
  Narrowed.IsGuarded = true;
  if (!Given.IsExact)
    Narrowed.Doubt = depth() + 1;
  for (const Polynomial &Fact : Given.Known)
    if (Result.depthOf(Fact) == 0)
      Narrowed.Switched = depth() + 1;
}

/// Finds what a clause's operand names, without counting that as an access.
std::optional<Evaluator::Copy> Evaluator::copyFor(const Stmt &Construct, const Operand &Item) {
  const Expr *Base = argumentOf(Construct, Item.Base);
  if (!Base)
    return std::nullopt;
  const size_t Accesses = Result.Accesses.size();
  const size_t Loads = InvariantLoads.size();
  const Expr &Named = withoutAddressOf(*Base);
  Copy Found;
  Found.Start = Item.Subscripts.empty() ? place(Named) : firstElement(Named);
  for (const Subscript &Each : Item.Subscripts) {
    const Expr *Index = argumentOf(Construct, Each.Start);
    if (Found.Start.Steps.empty() || Found.Start.Steps.back().Kind != Step::Element)
      break;
    Found.IsSection = Each.IsSection || !Index;
    if (Found.IsSection) {
      Found.Start.Steps.pop_back();
      break;
    }
    Found.Start = subscripted(Found.Start, number(*Index));
    if (&Each != &Item.Subscripts.back())
      Found.Start.Steps.emplace_back();
  }
  Result.Accesses.resize(Accesses);
  InvariantLoads.resize(Loads);
  return Found.Start.Root ? std::optional(Found) : std::nullopt;
}

void Evaluator::enterClauses(const Stmt &Construct) {
  const std::vector<const Stmt *> Loops = associatedLoops(Construct);
  const std::uint64_t Within = outermost(depth() + Loops.size());
  for (const Stmt *Loop : Loops)
    if (const Variable *Index = indexOf(*Loop))
      Copies.push_back({{&canonical(*Index)}, false, true, Within});
  for (const Clause &Each : Construct.Pragma->Clauses) {
    const bool IsPrivate = Each.Kind == ClauseKind::Private;
    if (!IsPrivate && Each.Kind != ClauseKind::Reduction)
      continue;
    for (const Operand &Item : Each.Operands) {
      if (std::optional<Copy> Found = copyFor(Construct, Item)) {
        // The result is combined with an element even if the loop has no iterations.
        if (const Expr *Base = argumentOf(Construct, Item.Base);
            !IsPrivate && !Found->IsSection && Item.Subscripts.size() == 1 && isPointer(*Base))
          record(Found->Start, *Base, false, Base->Ty->Element);
        Found->IsPrivate = IsPrivate;
        // The loops further out all combine their results into the one original.
        Found->Loops = IsPrivate ? Within : Within & ~outermost(depth());
        Copies.push_back(*Found);
      }
    }
  }
}

} // namespace acc2cuda
