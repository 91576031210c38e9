// Evaluates expressions on symbols: numbers as polynomials, and addresses as places.

#include "Evaluator.h"
#include "SyntaxQueries.h"

namespace acc2cuda {

Place Evaluator::blurred(const Place &Within) {
  Place Result = Within.prefix(Within.objectLength());
  Result.IsVague = true;
  return Result;
}

Place Evaluator::advanced(Place From, const Polynomial &Offset) {
  if (Offset == 0)
    return From;
  if (From.IsVague || From.Steps.empty() || From.Steps.back().Kind != Step::Element)
    return blurred(From);
  From.Steps.back().Index = From.Steps.back().Index + Offset;
  return From;
}

Place Evaluator::member(Place Whole, const std::string &Name, const Type *Ty) {
  if (!Whole.IsVague)
    Whole.Steps.push_back({.Kind = Step::Member, .Name = Name, .Whole = Ty});
  return Whole;
}

/// The first element of the array or container E, which lies at Holder.
Place Evaluator::follow(const Place &Holder, const Expr &E) {
  Place First = Holder;
  if (hasKind(E.Ty, TypeKind::Array)) {
    if (!First.IsVague)
      First.Steps.push_back({.Whole = E.Ty});
    return First;
  }
  const Value Loaded = load(Holder, E);
  return Loaded.Target ? *Loaded.Target : unknownPlace();
}

Place Evaluator::firstElement(const Expr &Sequence) {
  if (hasKind(Sequence.Ty, TypeKind::Array) || hasKind(Sequence.Ty, TypeKind::Container))
    return follow(place(Sequence), Sequence);
  return pointee(Sequence);
}

Place Evaluator::pointee(const Expr &E) {
  Value Pointer = value(E);
  return Pointer.Target ? *std::move(Pointer.Target) : unknownPlace();
}

Evaluator::Value Evaluator::number(const Expr &E) {
  Value Integer = value(E);
  return Integer.Number ? Integer : Value{.Number = unknownNumber(E.Ty)};
}

Place Evaluator::ownPlace(const Variable &Named) {
  if (const auto Alias = Aliases.find(&Named); Alias != Aliases.end())
    return Alias->second;
  const Variable &V = canonical(Named);
  return {.Root = &V, .IsConcealed = !Result.Inside->Variables.contains(&V)};
}

Place Evaluator::placeInCallee(const Variable &V) {
  if (V.Where < Storage::Global)
    return ownPlace(V);
  if (V.IsReference && V.Where != Storage::Global)
    return unknownPlace();
  if (V.Where == Storage::Global || V.IsCapturedByReference) {
    const Variable *Original = V.Where == Storage::Global ? &V : originalOf(V);
    Place Found = Original ? ownPlace(*Original) : unknownPlace();
    Found.IsCalleesOwn = true;
    return Found;
  }
  // What a lambda copies is a member of its closure.
  Place Capture = member(Frames.back().Closure.value_or(unknownPlace()), V.Name, nullptr);
  Capture.IsConcealed = true;
  return Capture;
}

Place Evaluator::place(const Expr &E) {
  switch (E.Kind) {
  case ExprKind::Variable:
    return Frames.empty() || DeclaredAt.contains(E.Var) ? ownPlace(*E.Var) : placeInCallee(*E.Var);
  case ExprKind::Member: {
    Place Result = member(place(*E.Operands[0]), E.Name, E.Operands[0]->Ty);
    Result.IsConcealed |= !Frames.empty();
    return Result;
  }
  case ExprKind::Subscript: {
    Place First = firstElement(*E.Operands[0]);
    return subscripted(std::move(First), number(*E.Operands[1]));
  }
  case ExprKind::Dereference:
    return pointee(*E.Operands[0]);
  case ExprKind::Assign:
  case ExprKind::Increment: {
    Place Assigned;
    assignment(E, Assigned);
    return Assigned;
  }
  case ExprKind::Conditional:
    choice(E);
    return unknownPlace();
  default:
    break;
  }
  if (isBinary(E, ",")) {
    value(*E.Operands[0]);
    return place(*E.Operands[1]);
  }
  if (E.Kind == ExprKind::Call && yieldsPlace(E)) {
    Value Referred = call(E);
    return Referred.Target ? *std::move(Referred.Target) : unknownPlace();
  }
  Value Made = value(E);
  const bool MayBeReference =
      E.Kind == ExprKind::Call
          ? !definitionOf(E) && !(E.Target && E.Target->Touches == Purity::Pure)
          : E.Kind == ExprKind::Other && E.Name.empty() && E.Ty->isScalar();
  if (MayBeReference)
    return unknownPlace();
  // A temporary belongs to the iteration that makes it.
  const Variable &Temporary = Result.Temporaries.emplace_back(Variable{.Ty = E.Ty});
  addLocal(Temporary);
  hold(Temporary, std::move(Made));
  return {.Root = &Temporary, .IsConcealed = true};
}

Evaluator::Value Evaluator::load(const Place &From, const Expr &E) {
  record(From, E, false, E.Ty);
  const bool IsVariable = From.Root && From.Steps.empty() && !From.IsVague;
  if (IsVariable && isTracked(*From.Root))
    if (const auto Known = Held.find(From.Root); Known != Held.end())
      return Known->second;
  const bool Points = isPointer(E) || hasKind(E.Ty, TypeKind::Container);
  if (!Points && !isIntegral(E.Ty))
    return {};

  if (!IsVariable || !isTracked(*From.Root)) {
    if (!Result.Accesses.back().Ty || E.Ty->IsVolatile || Learnt.Changing.contains(&E) ||
        DeclaredAt.contains(From.Root) || Untracked.contains(From.Root)) {
      if (Points)
        return {.Target = unknownPlace()};
      return {.Number = unknownNumber(E.Ty, From.subscripts())};
    }
    InvariantLoads.push_back(Result.Accesses.size() - 1);
  }
  if (!Points)
    return {.Number = stored(From, E.Ty)};
  Place First = From;
  First.Steps.push_back({.Kind = Step::Follow, .Whole = E.Ty});
  First.Steps.emplace_back();
  return {.Target = std::move(First)};
}

void Evaluator::store(const Place &To, const Expr &E, const Value &New) {
  record(To, E, true, E.Ty);
  if (!To.Root || !To.Steps.empty())
    return;
  if (To.IsVague)
    hold(*To.Root, {});
  else // A guard may prove here what is no longer known where the value is used.
    hold(*To.Root, context().IsGuarded ? settledIfProved(New) : New);
}

Evaluator::Value Evaluator::assignment(const Expr &E, Place &Assigned) {
  const Expr &Target = *E.Operands[0];
  const bool Increments = E.Kind == ExprKind::Increment;
  Value New = Increments ? Value{.Number = 1} : value(*E.Operands[1]);
  Assigned = place(Target);
  Value Old;
  if (E.Name != "=") {
    Old = load(Assigned, Target);
    const std::string_view Operator = std::string_view(E.Name).substr(0, E.Name.size() - 1);
    // The operation is done in the wider or unsigned type of the two.
    const Type *Other = Increments ? nullptr : E.Operands[1]->Ty;
    const bool Converts =
        isIntegral(Target.Ty) && isIntegral(Other) && Other->Size >= Target.Ty->Size &&
        (Other->Size > Target.Ty->Size || (Target.Ty->IsSigned && !Other->IsSigned));
    if (Converts && New.Number && !isOneOf(Operator, {"+", "-", "*"}))
      New = {};
    if (Converts && New.Number)
      New = integerConversion(std::move(New), *Other, *Target.Ty);
    New = arithmetic(Operator, Old, New, E);
    if (isIntegral(Target.Ty) && Target.Ty->Size < 4)
      New = {};
  }
  store(Assigned, Target, New);
  // Through a base class, only a part of the object is written.
  if (Access &Stored = Result.Accesses.back(); Stored.Ty && hasKind(E.Ty, TypeKind::Record))
    Stored.Ty = E.Ty;
  return E.IsPostfix ? Old : New;
}

Evaluator::Value Evaluator::arithmetic(std::string_view Operator, const Value &Left,
                                       const Value &Right, const Expr &E) {
  if (Left.Target && Right.Number && (Operator == "+" || Operator == "-"))
    return {.Target = subscripted(*Left.Target, Right, Operator == "+" ? 1 : -1)};
  if (Left.Number && Right.Target && Operator == "+")
    return {.Target = subscripted(*Right.Target, Left)};
  if (Left.Target && !isIntegral(E.Ty) && !Right.Target)
    return {.Target = blurred(*Left.Target)};
  if (!Left.Number || !Right.Number || !isIntegral(E.Ty))
    return {};
  return integerOperation(Operator, Left, Right, *E.Ty);
}

static bool isSameLayout(const Type *Left, const Type *Right) {
  return Left && Right && Left->Kind == Right->Kind && Left->Size == Right->Size &&
         !Left->IsVariableLength && !Right->IsVariableLength &&
         std::ranges::equal(Left->Fields, Right->Fields, {}, &Field::Name, &Field::Name) &&
         (!Left->Element || isSameLayout(Left->Element, Right->Element));
}

Evaluator::Value Evaluator::converted(Value From, const Type *FromType, const Type *To) {
  if (From.Target && hasKind(To, TypeKind::Pointer))
    return {.Target = isSameLayout(FromType->Element, To->Element) ? *From.Target
                                                                   : blurred(*From.Target)};
  if (!From.Number || !isIntegral(To))
    return {};
  return integerConversion(std::move(From), *FromType, *To);
}

Evaluator::Value Evaluator::choice(const Expr &E) {
  const Test Condition = test(*E.Operands[0]);
  const unsigned Outside = When;
  const size_t Before = Journal.size();
  const size_t Then = Result.Accesses.size();
  assume(Condition.IfTrue);
  const unsigned ThenContext = When;
  const auto Arm = [&](const Expr &Part) {
    Value Its = value(Part);
    return Its.Number ? Value{.Number = exactly(Its)} : Its;
  };
  Value First = Arm(*E.Operands[1]);

  When = Outside;
  const Changes ThenChanges = undoSince(Before);
  const size_t Else = Result.Accesses.size();
  assume(Condition.IfFalse);
  const unsigned ElseContext = When;
  const Value Second = Arm(*E.Operands[2]);

  When = Outside;
  join(ThenChanges, undoSince(Before));
  mergeBranches(Then, Else, ThenContext, ElseContext);
  if (First == Second)
    return First;
  loseSightOf(First);
  loseSightOf(Second);
  return either(First, Second, Condition, E.Ty);
}

static unsigned arrayRank(const Type *Ty) {
  return hasKind(Ty, TypeKind::Array) ? 1 + arrayRank(Ty->Element) : 0;
}

Evaluator::Value Evaluator::value(const Expr &E) {
  if (E.Value)
    return Polynomial(*E.Value).overflowed() ? Value{} : Value{.Number = *E.Value};
  switch (E.Kind) {
  case ExprKind::Constant:
    return {};
  case ExprKind::Variable:
  case ExprKind::Subscript:
  case ExprKind::Dereference:
  case ExprKind::Member: {
    Value Loaded = load(place(E), E);
    // A copy of a vector has elements of its own.
    return hasKind(E.Ty, TypeKind::Container) && !E.Ty->IsView ? Value{} : Loaded;
  }
  case ExprKind::AddressOf: {
    const Expr &Object = *E.Operands[0];
    const bool Decays = isPointer(E) && arrayRank(E.Ty->Element) < arrayRank(Object.Ty);
    return {.Target = Decays ? firstElement(Object) : place(Object)};
  }
  case ExprKind::Assign:
  case ExprKind::Increment: {
    Place Assigned;
    return assignment(E, Assigned);
  }
  case ExprKind::Cast:
    return converted(value(*E.Operands[0]), E.Operands[0]->Ty, E.Ty);
  case ExprKind::Conditional:
    return matchExtremum(E) && isPure(E) ? extremum(E) : choice(E);
  case ExprKind::Call:
    if (matchExtremum(E))
      return extremum(E);
    return yieldsPlace(E) ? load(place(E), E) : call(E);
  case ExprKind::Opaque:
    unknownCall(E);
    return {};
  case ExprKind::Unary:
    if (E.Name == "-" || E.Name == "+")
      return arithmetic(E.Name, {.Number = 0}, value(*E.Operands[0]), E);
    value(*E.Operands[0]);
    return {};
  case ExprKind::Binary:
    if (E.Name != "&&" && E.Name != "||") {
      const Value Left = value(*E.Operands[0]);
      Value Right = value(*E.Operands[1]);
      return E.Name == "," ? Right : arithmetic(E.Name, Left, Right, E);
    }
    test(E);
    return {};
  case ExprKind::Other:
    break;
  }
  // Only an initialiser list is sure to evaluate all that it holds.
  const unsigned Outside = When;
  const size_t Before = Journal.size();
  if (E.Name.empty() && E.Operands.size() > 1 && !hasKind(E.Ty, TypeKind::Complex))
    assume({});
  Value Last;
  for (const Expr *Operand : E.Operands)
    Last = value(*Operand);
  When = Outside;
  join(undoSince(Before), {});
  return E.Name == "{}" && E.Operands.size() == 1 && E.Ty->isScalar() ? Last : Value{};
}

Guard Evaluator::differs(const Polynomial &Difference) const {
  if (Result.proves(context().Known, Difference))
    return {{Difference - 1}, true};
  if (Result.proves(context().Known, -Difference))
    return {{-Difference - 1}, true};
  return {};
}

Evaluator::Test Evaluator::comparison(const Expr &E) {
  const bool IsComparison =
      E.Kind == ExprKind::Binary && isOneOf(E.Name, {"<", "<=", ">", ">=", "==", "!="});
  const Expr &LeftSide = IsComparison ? *E.Operands[0] : E;
  const std::optional<Polynomial> Left = exactly(value(LeftSide));
  const std::optional<Polynomial> Right =
      IsComparison ? exactly(value(*E.Operands[1])) : Polynomial(0);
  if (!Left || !Right)
    return {};
  noteLimit(*Left);
  noteLimit(*Right);

  const Polynomial Excess = *Left - *Right;
  const std::string_view Operator = IsComparison ? std::string_view(E.Name) : "!=";
  if (Operator == "==" || Operator == "!=") {
    const Guard Equal = {{Excess, -Excess}, true};
    return Operator == "==" ? Test{Equal, differs(Excess)} : Test{differs(Excess), Equal};
  }
  const Polynomial Holds = (Operator.front() == '>' ? Excess : -Excess) - (Operator.size() == 1);
  return {{{Holds}, true}, {{-Holds - 1}, true}};
}

Evaluator::Test Evaluator::test(const Expr &E) {
  if (E.Kind == ExprKind::Cast && hasKind(E.Ty, TypeKind::Bool))
    return test(*E.Operands[0]);
  if (E.Kind == ExprKind::Unary && E.Name == "!") {
    Test Inner = test(*E.Operands[0]);
    return {std::move(Inner.IfFalse), std::move(Inner.IfTrue)};
  }
  if (!isBinary(E, "&&") && !isBinary(E, "||"))
    return comparison(E);

  // The side on which both operands are evaluated, and agree.
  const auto Both = E.Name == "&&" ? &Test::IfTrue : &Test::IfFalse;
  const Guard First = test(*E.Operands[0]).*Both;
  const unsigned Outside = When;
  const size_t Before = Journal.size();
  assume(First);
  const Guard Second = test(*E.Operands[1]).*Both;
  When = Outside;
  join(undoSince(Before), {});
  Test Whole;
  Whole.*Both = {First.Known + Second.Known, First.IsExact && Second.IsExact};
  return Whole;
}

} // namespace acc2cuda
