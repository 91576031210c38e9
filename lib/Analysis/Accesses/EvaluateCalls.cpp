// Follows calls: into a user's function, or by what a library function is known to do.

#include "Evaluator.h"
#include "SyntaxQueries.h"

#include <utility>

namespace acc2cuda {

/// The type of the array or container whose member function E calls, if it calls one.
static const Type *sequenceOf(const Expr &E) {
  if (!E.Target || !E.Target->FromSystem || E.Operands.empty())
    return nullptr;
  const Expr &Object = *E.Operands[0];
  const Type *Ty = isPointer(Object) ? Object.Ty->Element : Object.Ty;
  return hasKind(Ty, TypeKind::Container) || hasKind(Ty, TypeKind::Array) ? Ty : nullptr;
}

bool Evaluator::yieldsPlace(const Expr &Call) const {
  if (definitionOf(Call))
    return returnsReference(Call) && !matchExtremum(Call);
  return sequenceOf(Call) && isOneOf(Call.Target->Name, {"at", "front", "back"});
}

Polynomial Evaluator::sizeOf(const Place &Sequence, const Expr &E) {
  if (E.Ty->Length)
    return static_cast<std::int64_t>(*E.Ty->Length);
  const Value Loaded = hasKind(E.Ty, TypeKind::Container) ? load(Sequence, E) : Value{};
  static const Type Size = {.Kind = TypeKind::Integer, .Size = 8};
  if (!Loaded.Target || !Loaded.Target->Root || DeclaredAt.contains(Sequence.Root))
    return unknownNumber(&Size);
  const Polynomial Count = stored(Sequence, &Size, ".size()");
  noteCounts(Count);
  return Count;
}

std::optional<Evaluator::Value> Evaluator::sequenceMember(const Expr &E) {
  const std::string &Name = E.Target->Name;
  const Expr &Object = withoutAddressOf(*E.Operands[0]);
  if (isPointer(Object) || E.Operands.size() != (Name == "at" ? 2 : 1) ||
      !isOneOf(Name, {"size", "data", "begin", "cbegin", "end", "cend", "front", "back", "at"}))
    return std::nullopt;
  const Place Whole = place(Object);
  if (Name == "size")
    return Value{.Number = sizeOf(Whole, Object)};
  Value Offset{.Number = 0};
  if (Name == "at")
    Offset = number(*E.Operands[1]);
  else if (isOneOf(Name, {"end", "cend", "back"}))
    Offset.Number = sizeOf(Whole, Object) - (Name == "back");
  return Value{.Target = subscripted(follow(Whole, Object), Offset)};
}

static bool canBeEvaluated(const Stmt &Body) {
  bool IsPlain = true;
  walk(Body, [&](const Stmt &S) {
    IsPlain &= S.Kind != StmtKind::Goto && S.Kind != StmtKind::Opaque;
    return IsPlain;
  });
  return IsPlain;
}

/// Returns nothing, having recorded nothing, if the callee is too deep or too tangled to enter.
std::optional<Evaluator::Value> Evaluator::enter(const Expr &E, const Function &Definition) {
  constexpr size_t MaxDepth = 8;
  constexpr unsigned MaxCalls = 2000;
  if (Frames.size() == MaxDepth || CallsEntered == MaxCalls ||
      E.Operands.size() != Definition.Parameters.size() ||
      std::ranges::count(Frames, &Definition, &Frame::Running) || !canBeEvaluated(*Definition.Body))
    return std::nullopt;
  ++CallsEntered;
  markUntracked(usesOf(*Definition.Body));

  // An argument may call the same function, so none is bound until all are known.
  std::vector<Initial> Arguments;
  Arguments.reserve(E.Operands.size());
  for (size_t Position = 0; Position < E.Operands.size(); ++Position)
    Arguments.push_back(
        initial(*Definition.Parameters[Position], E.Operands[Position], usesOf(*Definition.Body)));
  const unsigned Outside = When;
  const Expr *Atomic = std::exchange(AtomicTarget, nullptr);
  noteSite(E);
  Frames.push_back({&Definition});
  if (!Arguments.empty() && hasKind(E.Operands[0]->Ty->Element, TypeKind::Closure))
    Frames.back().Closure = Arguments[0].Copied.Target;
  for (size_t Position = 0; Position < Arguments.size(); ++Position)
    bind(*Definition.Parameters[Position], std::move(Arguments[Position]));

  statement(*Definition.Body);
  const std::vector<Value> Results = std::move(Frames.back().Results);
  Frames.pop_back();
  When = Outside;
  AtomicTarget = Atomic;
  for (const auto &[V, Used] : usesOf(*Definition.Body).Variables)
    if (V->Where != Storage::Global && Held.contains(V))
      setHeld(*V, std::nullopt);

  // A result that comes from inside a loop is not the same in each of its iterations.
  const auto IsSettled = [&](const Polynomial &P) { return Result.depthOf(P) <= depth(); };
  if (Results.size() != 1 || (Results[0].Number && !IsSettled(*Results[0].Number)) ||
      (Results[0].Target &&
       !std::ranges::all_of(Results[0].Target->Steps, IsSettled, &Step::Index))) {
    for (const Value &Each : Results)
      loseSightOf(Each);
    return Value{};
  }
  return Results[0];
}

/// Whether the function works on just the object that it is given, and not on those after it.
static bool takesOneObject(const Expr &E, size_t Position) {
  return E.Target->Name == "swap" || isOutputArgument(E, Position) ||
         E.Target->Name.starts_with("curand") || E.Target->Name.starts_with("skipahead");
}

void Evaluator::libraryCall(const Expr &E) {
  const Purity Touches = E.Target->Touches;
  for (size_t Position = 0; Position < E.Operands.size(); ++Position) {
    const Expr &Operand = *E.Operands[Position];
    const Value Passed = value(Operand);
    if (Touches == Purity::Pure || !holdsPointers(Operand.Ty) || Operand.Kind == ExprKind::Constant)
      continue;
    const Type *Ty = Operand.Ty->Element;
    const bool IsOneObject = Passed.Target && Ty && takesOneObject(E, Position);
    Place Target = Passed.Target.value_or(unknownPlace());
    if (!IsOneObject)
      Target = blurred(Target);
    const Expr &Shown = withoutAddressOf(Operand);
    if (!isOutputArgument(E, Position))
      record(Target, Shown, false, Ty);
    if (Touches == Purity::WritesArguments && !Operand.IsReadOnly)
      record(Target, Shown, true, Ty);
    if (Ty && holdsPointers(Ty) && !IsOneObject)
      record(blurred(unknownPlace()), Shown, Touches == Purity::WritesArguments, nullptr);
  }
}

void Evaluator::unknownCall(const Expr &E) {
  const std::string Name = E.Target ? E.Target->Name : "";
  const bool IsSystem = E.Target && E.Target->FromSystem;
  const bool Prints = IsSystem && isOneOf(Name, {"printf", "puts", "putchar"});
  const bool Aborts = IsSystem && Name == "__assert_fail";
  const Uses Used = usesOf(E);
  const bool IsSummarised = definitionOf(E) && !Used.CallsUnknown;
  const bool MayWriteMemory = !Prints && !Aborts && !(IsSummarised && isPure(E));

  const unsigned Outside = When;
  if (E.Kind == ExprKind::Opaque)
    assume({});
  for (const Expr *Operand : E.Operands) {
    if (const std::optional<Place> Target = value(*Operand).Target) {
      record(blurred(*Target), *Operand, false, nullptr);
      if (MayWriteMemory && !Operand->IsReadOnly)
        record(blurred(*Target), *Operand, true, nullptr);
    }
  }
  When = Outside;
  if (E.Kind == ExprKind::Opaque)
    forgetWrites(Used);
  if (!Prints && !Aborts && (MayWriteMemory || (Used.Indirect & Reads)))
    record(blurred(unknownPlace()), E, MayWriteMemory, nullptr);

  if (Prints)
    block({"it calls '" + Name + "', whose output must keep its order", ""});
  else if (MayWriteMemory && Name.empty())
    block({"it runs code whose effects are not known", ""});
  else if (MayWriteMemory)
    block({"it calls '" + Name + "', whose effects are not known",
           IsSystem || definitionOf(E) ? "" : "define '" + Name + "' in this file"});
}

Evaluator::Value Evaluator::call(const Expr &E) {
  std::optional<Value> Known;
  if (const Function *Definition = definitionOf(E))
    Known = enter(E, *Definition);
  else if (sequenceOf(E))
    Known = sequenceMember(E);
  if (Known)
    return *Known;
  if (E.Target && !definitionOf(E) && E.Target->Touches != Purity::Anything)
    libraryCall(E);
  else
    unknownCall(E);
  return {};
}

} // namespace acc2cuda
