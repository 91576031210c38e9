// Walks code and notes how it uses each variable, following addresses into callees.

#include "VariableUses.h"

#include "Memo.h"
#include "SyntaxQueries.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Patterns.h"

#include <ranges>

namespace acc2cuda {

VariableUse Uses::of(const Variable &V) const {
  const auto Found = Variables.find(&V);
  return Found == Variables.end() ? VariableUse{} : Found->second;
}

bool Uses::calleesRead(const Variable &V) const {
  return !GlobalsRead.empty() && GlobalsRead.contains(globalKey(V));
}

bool Uses::calleesWrite(const Variable &V) const {
  return !GlobalsWritten.empty() && GlobalsWritten.contains(globalKey(V));
}

Use Uses::throughPointers() const {
  Use All = Indirect;
  for (const auto &[V, Used] : Variables)
    All |= Used.Through;
  return All;
}

static unsigned pointerDepth(const Type *Ty) {
  return hasKind(Ty, TypeKind::Pointer) ? 1 + pointerDepth(Ty->Element) : 0;
}

static const Expr *firstResultIn(const Stmt &S) {
  if (S.Kind == StmtKind::Return)
    return S.Value;
  for (const Stmt *Child : S.Children)
    if (const Expr *Found = firstResultIn(*Child))
      return Found;
  return nullptr;
}

bool returnsReference(const Expr &Call) {
  const Function *Definition = definitionOf(Call);
  const Expr *Result = Definition ? firstResultIn(*Definition->Body) : nullptr;
  return Result && Result->Kind == ExprKind::AddressOf &&
         pointerDepth(Result->Operands[0]->Ty) == pointerDepth(Call.Ty);
}

namespace {

class UseFinder {
public:
  /// Root is the statement being summarised, if it is one.
  explicit UseFinder(const Stmt *Root) : Root(Root) {}

  void statement(const Stmt &S);
  void value(const Expr &E);
  Uses finish();

  bool FoundRecursion = false;

private:
  /// Evaluates an lvalue whose object has that use.
  void place(const Expr &E, Use How);
  /// Evaluates a pointer whose target has that use.
  void pointer(const Expr &E, Use How);
  /// Evaluates E for its effects; a pointer that it yields goes nowhere.
  void discard(const Expr &E);
  void compute(const Expr &E);
  void element(const Expr &Sequence, Use How);
  /// Result is the use of what the result points or refers to.
  void call(const Expr &E, Use Result);
  void callDefined(const Expr &E, const Uses &Body, Use Result);
  void callDeclared(const Expr &E, Purity Touches, Use Result);
  void argument(const Expr &E, Use How);
  void declare(const Stmt &S, const Declarator &Declared);
  void directive(const Stmt &S);
  void noteClauseVariables(const Expr &E);

  struct Binding {
    const Variable *Reference;
    const Expr *Target;
    bool IsElement;
  };

  const Stmt *Root;
  Uses Found;
  std::vector<Binding> Bindings;
};

} // namespace

void UseFinder::place(const Expr &E, Use How) {
  if (E.Ty && E.Ty->IsVolatile && (How & (Reads | AnyWrite)))
    Found.Indirect |= Reads | Writes;
  switch (E.Kind) {
  case ExprKind::Variable:
    Found.Variables[E.Var].IsMentioned = true;
    Found.Variables[E.Var].Own |= How;
    return;
  case ExprKind::Member:
    place(*E.Operands[0], How);
    return;
  case ExprKind::Subscript:
    value(*E.Operands[1]);
    element(*E.Operands[0], How);
    return;
  case ExprKind::Dereference:
    pointer(*E.Operands[0], How);
    return;
  case ExprKind::Call:
    call(E, How);
    return;
  case ExprKind::Conditional:
    discard(*E.Operands[0]);
    for (const Expr *Branch : E.Operands | std::views::drop(1)) {
      place(*Branch, How);
      if (const Variable *Owner = owningVariable(*Branch); Owner && (How & AnyWrite))
        Found.Variables[Owner].IsWrittenByAddress = true;
    }
    return;
  case ExprKind::Assign:
  case ExprKind::Increment:
    compute(E);
    place(*E.Operands[0], How);
    return;
  default:
    if (isBinary(E, ",")) {
      discard(*E.Operands[0]);
      place(*E.Operands[1], How);
      return;
    }
    // A temporary, or an object seen as another type.
    if (E.Kind == ExprKind::Cast || (E.Kind == ExprKind::Other && (How & AnyWrite)))
      for (const Expr *Operand : E.Operands)
        place(*Operand, How);
    if (isPointer(E))
      pointer(E, AnyLeak);
    else if (E.Kind != ExprKind::Cast)
      compute(E);
  }
}

void UseFinder::element(const Expr &Sequence, Use How) {
  if (Sequence.Kind != ExprKind::AddressOf && hasKind(Sequence.Ty, TypeKind::Array))
    place(Sequence, How);
  else
    pointer(Sequence, How);
}

void UseFinder::pointer(const Expr &E, Use How) {
  switch (E.Kind) {
  case ExprKind::AddressOf: {
    const Use Allowed = E.IsReadOnly ? How & ~(MayWrite | LeaksWritable) : How;
    place(*E.Operands[0], Allowed);
    if (const Variable *Owner = owningVariable(*E.Operands[0])) {
      Found.Variables[Owner].IsAddressed = true;
      Found.Variables[Owner].IsWrittenByAddress |= (Allowed & AnyWrite) != 0;
    }
    return;
  }
  case ExprKind::Variable:
    place(E, Reads);
    (E.Var->IsReference ? Found.Indirect : Found.Variables[E.Var].Through) |= How;
    return;
  case ExprKind::Constant:
    return;
  case ExprKind::Conditional:
    discard(*E.Operands[0]);
    for (const Expr *Branch : E.Operands | std::views::drop(1))
      pointer(*Branch, How);
    return;
  case ExprKind::Assign:
  case ExprKind::Increment:
    compute(E);
    if (How)
      pointer(*E.Operands[0], How);
    return;
  case ExprKind::Call:
    if (!returnsReference(E)) {
      call(E, How);
      return;
    }
    [[fallthrough]];
  case ExprKind::Member:
  case ExprKind::Subscript:
  case ExprKind::Dereference:
    place(E, Reads);
    break;
  case ExprKind::Cast:
    if (isPointer(*E.Operands[0])) {
      pointer(*E.Operands[0], How);
      return;
    }
    compute(E);
    break;
  case ExprKind::Binary:
    if (E.Name == ",") {
      discard(*E.Operands[0]);
      pointer(*E.Operands[1], How);
      return;
    }
    for (const Expr *Operand : E.Operands)
      isIntegral(Operand->Ty) ? value(*Operand) : element(*Operand, How);
    return;
  default:
    compute(E);
  }
  Found.Indirect |= How;
}

void UseFinder::value(const Expr &E) {
  if (E.Kind == ExprKind::AddressOf || isPointer(E))
    pointer(E, AnyLeak);
  else
    compute(E);
}

void UseFinder::discard(const Expr &E) {
  if (E.Kind == ExprKind::AddressOf || isPointer(E))
    pointer(E, 0);
  else
    compute(E);
}

void UseFinder::compute(const Expr &E) {
  switch (E.Kind) {
  case ExprKind::Variable:
  case ExprKind::Member:
  case ExprKind::Subscript:
  case ExprKind::Dereference:
    place(E, Reads);
    return;
  case ExprKind::Assign:
    value(*E.Operands[1]);
    place(*E.Operands[0], E.Name == "=" ? Writes : Reads | Writes);
    return;
  case ExprKind::Increment:
    place(*E.Operands[0], Reads | Writes);
    return;
  case ExprKind::Call:
    if (returnsReference(E)) {
      call(E, Reads);
      return;
    }
    call(E, holdsPointers(E.Ty) ? AnyLeak : 0);
    return;
  case ExprKind::Opaque:
    callDeclared(E, Purity::Anything, 0);
    return;
  default:
    break;
  }
  // Comparing, subtracting or testing pointers keeps no address.
  const bool OnlyLooks =
      E.Kind == ExprKind::Cast
          ? hasKind(E.Ty, TypeKind::Bool)
          : (E.Kind == ExprKind::Binary || E.Kind == ExprKind::Unary) && isIntegral(E.Ty);
  for (const Expr *Operand : E.Operands)
    OnlyLooks ? discard(*Operand) : value(*Operand);
}

void UseFinder::argument(const Expr &E, Use How) {
  if (E.Kind == ExprKind::AddressOf || isPointer(E))
    pointer(E, How);
  else
    value(E);
}

void UseFinder::call(const Expr &E, Use Result) {
  if (E.Target)
    Found.CallLevel = std::min(Found.CallLevel, E.Target->Parallelism);
  const Function *Definition = definitionOf(E);
  if (!Definition) {
    callDeclared(E, E.Target ? E.Target->Touches : Purity::Anything, Result);
    return;
  }
  const std::optional<Uses> &Assumed = memoOf(*Definition->Body).Assumed;
  if (!Assumed) {
    callDefined(E, usesOf(*Definition->Body), Result);
    return;
  }
  // Only a function's calls of itself are iterated until nothing changes.
  if (Definition->Body != Root) {
    callDeclared(E, Purity::Anything, Result);
    return;
  }
  FoundRecursion = true;
  callDefined(E, *Assumed, Result);
}

void UseFinder::callDefined(const Expr &E, const Uses &Body, Use Result) {
  const auto ForCaller = [&](Use How) {
    return How & IsReturned ? (How & ~IsReturned) | Result : How;
  };
  std::set<const Variable *> Passed;
  for (size_t Position = 0; Position < E.Operands.size(); ++Position) {
    const Expr &Operand = *E.Operands[Position];
    const Variable *Parameter = parameterFor(E, Position);
    if (!Parameter) {
      argument(Operand, AnyUse);
      continue;
    }
    const VariableUse Used = Body.of(*Parameter);
    if (Parameter->IsReference) {
      pointer(Operand, ForCaller(Used.Own));
    } else if (hasKind(Parameter->Ty, TypeKind::Pointer)) {
      pointer(Operand, Used.IsAddressed ? AnyUse : ForCaller(Used.Through));
    } else {
      value(Operand);
      continue;
    }
    if (!(Used.Own & AnyWrite))
      Passed.insert(Parameter);
  }

  Found.Indirect |= ForCaller(Body.Indirect);
  for (const auto &[V, Used] : Body.Variables) {
    if (!Passed.contains(V))
      Found.Indirect |= ForCaller(Used.Through);
    if ((V->Where != Storage::Global && V->Where != Storage::Captured) || V->Value)
      continue;
    const Use How = ForCaller(Used.Own);
    Found.Indirect |= How;
    if (How & (Reads | Leaks))
      Found.GlobalsRead.insert(globalKey(*V));
    if (How & (AnyWrite | LeaksWritable))
      Found.GlobalsWritten.insert(globalKey(*V));
  }
  Found.GlobalsRead.insert(Body.GlobalsRead.begin(), Body.GlobalsRead.end());
  Found.GlobalsWritten.insert(Body.GlobalsWritten.begin(), Body.GlobalsWritten.end());
  Found.CallsUnknown |= Body.CallsUnknown;
}

void UseFinder::callDeclared(const Expr &E, Purity Touches, Use Result) {
  Use How = Reads | Result;
  if (Touches == Purity::WritesArguments)
    How |= MayWrite;
  if (Touches == Purity::Anything) {
    How |= AnyUse;
    Found.Indirect |= Reads | MayWrite;
    Found.CallsUnknown = true;
  }
  // The result may be a part of an argument, as for std::get and std::vector::at.
  const bool WritesResult = (Result & (Writes | MayWrite)) != 0;
  if (WritesResult || Touches != Purity::Pure)
    Found.Indirect |= Result;

  for (size_t Position = 0; Position < E.Operands.size(); ++Position) {
    const Expr &Operand = *E.Operands[Position];
    const Type *Passed = withoutAddressOf(Operand).Ty;
    if (hasKind(Passed, TypeKind::Container)) {
      argument(Operand, Touches >= Purity::WritesArguments ? How : Reads);
      Found.Indirect |= Result;
    } else if (isOutputArgument(E, Position)) {
      argument(Operand, Writes);
    } else if (Touches == Purity::Pure && Operand.Kind != ExprKind::AddressOf && Passed &&
               !Passed->isScalar()) {
      place(Operand, How);
    } else {
      argument(Operand, How);
    }
    if (Touches != Purity::Pure && holdsPointers(isPointer(Operand) ? Operand.Ty->Element : Passed))
      Found.Indirect |= isPointer(Operand) ? Reads : How;
  }
}

void UseFinder::declare(const Stmt &S, const Declarator &Declared) {
  if (!Declared.Var)
    return;
  Found.Variables[Declared.Var].IsMentioned = true;
  Found.Variables[Declared.Var].IsDeclared = true;
  const bool IsElement = S.Kind == StmtKind::RangeFor;
  const Expr *Source = IsElement ? S.Value : Declared.Init;
  if (!Source)
    return;
  if (Declared.Var->IsReference)
    Bindings.push_back({Declared.Var, Source, IsElement});
  else if (IsElement)
    element(withoutAddressOf(*Source), Reads);
  else
    value(*Source);
}

void UseFinder::noteClauseVariables(const Expr &E) {
  if (E.Kind == ExprKind::Variable)
    Found.Variables.try_emplace(E.Var);
  for (const Expr *Operand : E.Operands)
    noteClauseVariables(*Operand);
}

void UseFinder::directive(const Stmt &S) {
  for (const auto &[Range, Argument] : S.Arguments)
    if (Argument)
      noteClauseVariables(*Argument);
  if (S.Pragma->Kind != DirectiveKind::Atomic)
    return;
  Found.Indirect |= Reads | Writes;
  const auto Match = matchAtomic(S);
  if (const auto *Operation = std::get_if<AtomicOperation>(&Match))
    if (const Variable *Owner = owningVariable(*Operation->Target))
      Found.Variables[Owner].IsAddressed = true;
}

void UseFinder::statement(const Stmt &S) {
  for (const Declarator &Declared : S.Declarators)
    declare(S, Declared);
  if (S.Kind == StmtKind::Directive)
    directive(S);
  if (S.Kind == StmtKind::Opaque) {
    Found.Indirect |= Reads | MayWrite;
    Found.CallsUnknown = true;
  }
  if (S.Kind == StmtKind::Return) {
    Found.HasReturn = true;
    if (S.Value)
      argument(*S.Value, IsReturned);
  } else if (S.Value && (S.Kind != StmtKind::RangeFor || S.Declarators.empty())) {
    discard(*S.Value);
  }
  if (S.Step)
    discard(*S.Step);
  for (const Stmt *Part : {S.Init, S.Nested})
    if (Part)
      statement(*Part);
  for (const Stmt *Child : S.Children)
    statement(*Child);
}

Uses UseFinder::finish() {
  // Backwards, because one reference may be bound to an earlier one.
  for (const Binding &Bound : std::views::reverse(Bindings)) {
    const Use How = Found.Variables[Bound.Reference].Own;
    if (!Bound.IsElement) {
      pointer(*Bound.Target, How | Leaks);
      continue;
    }
    const Expr &Range = withoutAddressOf(*Bound.Target);
    element(Range, How);
    if (const Variable *Owner = owningVariable(Range); Owner && (How & AnyWrite))
      Found.Variables[Owner].IsWrittenByAddress |= hasKind(Range.Ty, TypeKind::Array);
  }
  if (!(Found.throughPointers() & AnyWrite))
    return std::move(Found);
  for (auto &[V, Used] : Found.Variables) {
    if (Used.Own & LeaksWritable) {
      Used.Own |= MayWrite;
      Used.IsWrittenByAddress = true;
    }
  }
  return std::move(Found);
}

Uses usesOf(const Expr &E) {
  UseFinder Finder(nullptr);
  Finder.value(E);
  return Finder.finish();
}

static bool usesTheSame(const Uses &Left, const Uses &Right) {
  return Left.Indirect == Right.Indirect &&
         std::ranges::equal(Left.Variables, Right.Variables, [](const auto &A, const auto &B) {
           return A.second.Own == B.second.Own && A.second.Through == B.second.Through;
         });
}

const Uses &usesOf(const Stmt &S) {
  AnalysisMemo &Memo = memoOf(S);
  while (!Memo.Used) {
    if (!Memo.Assumed)
      Memo.Assumed.emplace();
    UseFinder Finder(&S);
    Finder.statement(S);
    Uses Found = Finder.finish();
    if (Finder.FoundRecursion && !usesTheSame(Found, *Memo.Assumed)) {
      Memo.Assumed = std::move(Found);
    } else {
      Memo.Used = std::move(Found);
      Memo.Assumed.reset();
    }
  }
  return *Memo.Used;
}

const Uses &usesAround(const Stmt &S) { return S.Parent ? usesAround(*S.Parent) : usesOf(S); }

bool isPure(const Expr &E) {
  const Uses Used = usesOf(E);
  return !(Used.throughPointers() & AnyWrite) &&
         std::ranges::none_of(Used.Variables,
                              [](const auto &Entry) { return Entry.second.Own & AnyWrite; });
}

} // namespace acc2cuda
