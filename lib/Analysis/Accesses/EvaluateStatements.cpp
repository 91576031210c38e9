// Runs statements on symbols: declarations, branches and loops.

#include "Evaluator.h"
#include "SyntaxQueries.h"
#include "acc2cuda/Analysis/Effects.h"

#include "llvm/Support/SaveAndRestore.h"

#include <utility>

namespace acc2cuda {

void Evaluator::forgetWrites(const Uses &Used) {
  // By Id, so that symbols are numbered alike in every run.
  VariableSet Written;
  for (const auto &[V, Its] : Used.Variables)
    if (Its.Own & AnyWrite)
      Written.insert(V);
  for (const Variable *V : Written)
    hold(canonical(*V), {});
}

/// Keeps what holds after both ways, which have been undone. With a condition, a number that
/// differs is known to be one of the two.
void Evaluator::join(const Changes &IfTrue, const Changes &IfFalse, const Test *Condition) {
  std::vector<const Variable *> Changed;
  for (const Changes *Way : {&IfTrue, &IfFalse})
    for (const auto &[V, Its] : *Way)
      if (Way == &IfTrue || !IfTrue.contains(V))
        Changed.push_back(V);
  std::ranges::sort(Changed, {}, [](const Variable *V) { return std::pair(V->Id, V->Declared); });
  for (const Variable *V : Changed) {
    const auto After = [&](const Changes &Way) {
      if (Way.contains(V))
        return Way.at(V);
      return Held.contains(V) ? std::optional(Held.at(V)) : std::nullopt;
    };
    const std::optional<Value> First = After(IfTrue);
    const std::optional<Value> Second = After(IfFalse);
    const auto IsExact = [](const std::optional<Value> &Its) {
      return Its && Its->Number && *Its == Value{Its->Number};
    };
    if (First == Second)
      setHeld(*V, First);
    else if (Condition && IsExact(First) && IsExact(Second))
      hold(*V, either(*First, *Second, *Condition, V->Ty));
    else
      hold(*V, {});
  }
}

/// Evaluates a variable's initialiser. Used covers all the code that can name the variable.
Evaluator::Initial Evaluator::initial(const Variable &V, const Expr *Init, const Uses &Used) {
  if (V.IsReference)
    return {.Alias = Init ? pointee(*Init) : unknownPlace()};
  if (!Init)
    return {};
  // A copy that is never changed holds the same pointers and sizes as the original.
  if ((V.Ty->IsView || (!V.Ty->Fields.empty() && holdsPointers(V.Ty))) && isLocation(*Init) &&
      Init->Ty->Size == V.Ty->Size && isTracked(V) && !(Used.of(V).Own & AnyWrite)) {
    Place Original = place(*Init);
    record(Original, *Init, false, Init->Ty);
    return {.Alias = std::move(Original)};
  }
  return {.Copied = value(*Init)};
}

void Evaluator::bind(const Variable &V, Initial Start) {
  addLocal(V);
  if (Start.Alias)
    Aliases[&V] = *std::move(Start.Alias);
  else if (Start.Copied.Number ? isIntegral(V.Ty) : Start.Copied.Target.has_value())
    hold(V, std::move(Start.Copied));
}

void Evaluator::declare(const Stmt &Declaration) {
  for (const Declarator &Declared : Declaration.Declarators) {
    if (!Declared.Var || Declared.Var->Where == Storage::Global)
      continue;
    const Uses &Used = Frames.empty() ? *Result.Inside : usesOf(*Frames.back().Running->Body);
    bind(*Declared.Var, initial(*Declared.Var, Declared.Init, Used));
    // Each name of a structured binding is given the whole object, and stands for a part.
    const auto Alias = Aliases.find(Declared.Var);
    if (Alias != Aliases.end() && Declared.Init &&
        (std::ranges::count(Declaration.Declarators, Declared.Init, &Declarator::Init) > 1 ||
         withoutAddressOf(*Declared.Init).Ty->Kind != Declared.Var->Ty->Kind))
      Alias->second.IsVague = true;
  }
}

/// An access that both branches make happens whichever is taken. The later of the two is promoted,
/// so that no write seems to come sooner than it does.
void Evaluator::mergeBranches(size_t Then, size_t Else, unsigned ThenContext,
                              unsigned ElseContext) {
  std::vector<Access> &All = Result.Accesses;
  std::set<std::pair<bool, Place>> Earlier;
  for (size_t At = Then; At < Else && Else < All.size(); ++At)
    if (All[At].When == ThenContext)
      Earlier.emplace(All[At].IsWrite, All[At].Where);
  for (size_t At = Else; At < All.size(); ++At)
    if (All[At].When == ElseContext && Earlier.contains({All[At].IsWrite, All[At].Where}))
      All[At].When = When;
}

bool Evaluator::branch(const Stmt &If) {
  if (If.Init)
    statement(*If.Init);
  declare(If);
  const Test Condition = test(*If.Value);
  const unsigned Outside = When;
  const size_t Before = Journal.size();

  const size_t Then = Result.Accesses.size();
  assume(Condition.IfTrue);
  const unsigned ThenContext = When;
  const bool ThenFalls = statement(*If.Children[0]);
  const unsigned AfterThen = std::exchange(When, Outside);
  const Changes ThenChanges = undoSince(Before);

  const size_t Else = Result.Accesses.size();
  assume(Condition.IfFalse);
  const unsigned ElseContext = When;
  const bool ElseFalls = If.Children.size() < 2 || statement(*If.Children[1]);
  const unsigned AfterElse = std::exchange(When, Outside);
  const Changes ElseChanges = undoSince(Before);
  mergeBranches(Then, Else, ThenContext, ElseContext);

  if (ThenFalls != ElseFalls) {
    When = ThenFalls ? AfterThen : AfterElse;
    for (const auto &[V, Its] : ThenFalls ? ThenChanges : ElseChanges)
      setHeld(*V, Its);
    return true;
  }
  join(ThenChanges, ElseChanges, &Condition);
  if (AfterThen != ThenContext || AfterElse != ElseContext)
    assume({});
  return ThenFalls;
}

void Evaluator::select(const Stmt &Switch) {
  if (Switch.Init)
    statement(*Switch.Init);
  declare(Switch);
  value(*Switch.Value);
  const unsigned Outside = When;
  const Stmt &Body = *Switch.Children[0];
  for (const Stmt *Part : Body.Kind == StmtKind::Block ? Body.Children : Switch.Children) {
    if (Part->Kind == StmtKind::Case || When == Outside) {
      When = Outside;
      assume({});
      forgetWrites(usesOf(Body));
    }
    while (Part->Kind == StmtKind::Case && !Part->Children.empty())
      Part = Part->Children[0];
    statement(*Part);
  }
  When = Outside;
  forgetWrites(usesOf(Body));
  if (jumpOutOf(Switch))
    assume({});
}

static Atomicity atomicityOf(const AtomicOperation &Operation) {
  using enum Atomicity;
  static const std::map<std::string, Atomicity> Commutative{
      {"+", Add}, {"*", Multiply}, {"&", And}, {"|", Or}, {"^", Xor}};
  static const std::map<std::string, Atomicity> OfTheTarget{
      {"-", Add}, {"/", Divide}, {"<<", ShiftLeft}, {">>", ShiftRight}};
  if (Operation.Capture)
    return Other;
  if (Commutative.contains(Operation.Operator))
    return Commutative.at(Operation.Operator);
  return OfTheTarget.contains(Operation.Operator) && !Operation.IsReversed
             ? OfTheTarget.at(Operation.Operator)
             : Other;
}

void Evaluator::construct(const Stmt &Construct) {
  if (Construct.Children.empty())
    return;
  if (Construct.Pragma->Kind == DirectiveKind::Atomic) {
    const auto Match = matchAtomic(Construct);
    if (const auto *Operation = std::get_if<AtomicOperation>(&Match)) {
      AtomicTarget = Operation->Target;
      AtomicKind = atomicityOf(*Operation);
    }
  }
  const size_t Outer = Copies.size();
  enterClauses(Construct);
  statement(*Construct.Children[0]);
  AtomicTarget = nullptr;
  for (; Copies.size() > Outer; Copies.pop_back())
    if (const Place &Start = Copies.back().Start; Start.Steps.empty() && Held.contains(Start.Root))
      hold(*Start.Root, {});
}

/// Starts an iteration, and returns the loop's counter. Begin is the header's first access.
Polynomial Evaluator::enterLoop(const Stmt &Loop, size_t Begin) {
  const Polynomial Counter = newSymbol({.Kind = SymbolKind::Counter, .Depth = depth() + 1});
  Result.Loops.push_back({.Loop = &Loop,
                          .Counter = *Counter.symbols().begin(),
                          .Depth = depth(),
                          .Begin = Begin,
                          .Test = Result.Accesses.size(),
                          .Body = Result.Accesses.size()});
  Context &Inner = newContext();
  Inner.Loops.push_back(Result.Loops.size() - 1);
  Inner.Known.push_back(Counter);
  const Stmt &Body = *Loop.Children[0];
  if (usesOf(Body).HasReturn || breakOutOf(Body))
    assume({});
  forgetWrites(usesOf(Body));
  return Counter;
}

/// The innermost loop runs while Stride times its counter is at most Span. Stride is positive.
void Evaluator::boundCounter(const Polynomial &Span, const Polynomial &Stride) {
  LoopSummary &Current = Result.Loops[context().Loops.back()];
  const Polynomial Counter = Polynomial::of(Current.Counter);
  Current.Last = quotient(Span, Stride);
  noteCounts(*Current.Last);
  Context &Inner = newContext();
  Inner.Known.push_back(*Current.Last - Counter);
  if (Stride == 1)
    return;
  Inner.Known.push_back(Span);
  Inner.Implied.push_back(Span - Stride * Counter);
  if (!Stride.constant())
    Inner.Implied.push_back(Stride - 1);
}

/// How far To lies beyond From, for two pointers into one array.
static std::optional<Polynomial> distance(const std::optional<Place> &From,
                                          const std::optional<Place> &To) {
  if (!From || !To || From->IsVague || To->IsVague || From->Steps.empty() ||
      From->Steps.size() != To->Steps.size() || From->Steps.back().Kind != Step::Element ||
      From->prefix(From->Steps.size() - 1) != To->prefix(To->Steps.size() - 1))
    return std::nullopt;
  return To->Steps.back().Index - From->Steps.back().Index;
}

static const Type &unsignedInt() {
  static const Type Unsigned{.Kind = TypeKind::Integer, .Size = 4, .Wraps = true};
  return Unsigned;
}

/// Returns false, having recorded nothing, if the index may not move as the header says.
bool Evaluator::countedLoop(const CountedLoop &Counted) {
  const Stmt &Loop = *Counted.Loop;
  const Variable &Index = canonical(*Counted.Index);
  const bool IsUpward = Counted.Test == Comparison::Less || Counted.Test == Comparison::LessEqual;
  const bool IsExact = Counted.Test == Comparison::NotEqual;
  const std::optional<std::int64_t> Amount = Counted.Step ? Counted.Step->Value : 1;
  const bool Rises = Amount ? (*Amount > 0) != Counted.Subtracts : IsUpward;
  const bool HeadsForBound = Amount != 0 && (IsExact ? Amount.has_value() : Rises == IsUpward);
  const bool MayWrap =
      isIntegral(Index.Ty) && Index.Ty->Size < 4 && (IsExact || (Amount != 1 && Amount != -1));
  const bool StepMayChange = !Amount && (usesOf(*Counted.Step).throughPointers() & Reads) &&
                             (usesOf(Loop).throughPointers() & AnyWrite);
  if (!isTracked(Index) || !HeadsForBound || MayWrap || StepMayChange)
    return false;

  const size_t Begin = Result.Accesses.size();
  const Expr &Named = *Loop.Step->Operands[0];
  if (Loop.Init)
    statement(*Loop.Init);
  const Value First = presumed(settledIfProved(load({&Index}, Named)), Offsets::OfBound);
  record({&Index}, Named, true, Index.Ty);
  const size_t Test = Result.Accesses.size();
  const Value Bound = presumed(value(*Counted.Bound), Offsets::OfBound);
  const Polynomial Increment =
      (Counted.Step ? *presumed(number(*Counted.Step), Offsets::OfBound).Number : 1) *
      (Counted.Subtracts ? -1 : 1);

  const Polynomial Moved = enterLoop(Loop, Begin) * Increment;
  Result.Loops.back().Test = Test;
  std::optional<Polynomial> Ahead = distance(First.Target, Bound.Target);
  Value Current;
  if (First.Number)
    Current = {.Number = *First.Number + Moved, .Presumed = First.Presumed};
  if (First.Target)
    Current.Target = advanced(*First.Target, Moved);
  if (First.Number && Bound.Number)
    Ahead = *Bound.Number - *First.Number;

  const bool IsInclusive =
      Counted.Test == Comparison::LessEqual || Counted.Test == Comparison::GreaterEqual;
  const std::int64_t Direction = Rises ? 1 : -1;
  // With `!=`, the index may go round the end of its type to meet the bound.
  if (IsExact && Index.Ty->Wraps && Index.Ty->Size == 4 && First.Number &&
      !(Ahead && Result.proves(context().Known, *Ahead * Direction))) {
    Current.Wraps = Index.Ty;
    Ahead =
        Ahead ? std::optional(convertedTo(*Ahead * Direction, unsignedInt()) * Direction) : Ahead;
  }
  setHeld(Index, std::move(Current));
  if (Ahead)
    boundCounter(*Ahead * Direction - (IsInclusive ? 0 : 1), Increment * Direction);
  else
    assume({});
  statement(*Loop.Children[0]);
  return true;
}

void Evaluator::rangeLoop(const Stmt &Loop) {
  if (Loop.Init)
    statement(*Loop.Init);
  const size_t Begin = Result.Accesses.size();
  const Expr &Range = withoutAddressOf(*Loop.Value);
  const bool IsContiguous =
      hasKind(Range.Ty, TypeKind::Array) || hasKind(Range.Ty, TypeKind::Container);
  const Place Whole = place(Range);
  const Place First = IsContiguous ? follow(Whole, Range) : unknownPlace();
  const Polynomial Size = IsContiguous ? sizeOf(Whole, Range) : unknownNumber(nullptr);

  const Place Element = advanced(First, enterLoop(Loop, Begin));
  boundCounter(Size - 1, 1);
  if (!IsContiguous)
    block({"it runs over a range whose elements may not be separate", ""});
  for (const Declarator &Declared : Loop.Declarators) {
    const Variable &V = *Declared.Var;
    Place Part = Element;
    Part.IsVague |=
        !IsContiguous || Loop.Declarators.size() > 1 || V.Ty->Kind != Range.Ty->Element->Kind;
    addLocal(V);
    if (V.IsReference)
      Aliases[&V] = Part;
    else
      record(Part, Range, false, IsContiguous ? Range.Ty->Element : nullptr);
  }
  statement(*Loop.Children[0]);
}

void Evaluator::otherLoop(const Stmt &Loop) {
  const size_t Begin = Result.Accesses.size();
  if (Loop.Init)
    statement(*Loop.Init);
  enterLoop(Loop, Begin);
  forgetWrites(usesOf(Loop));
  declare(Loop);
  assume({});
  if (Loop.Value && Loop.Kind != StmtKind::Do)
    assume({test(*Loop.Value).IfTrue.Known});
  const unsigned Start = When;
  statement(*Loop.Children[0]);
  // A `continue` comes here from anywhere in the body.
  When = Start;
  forgetWrites(usesOf(*Loop.Children[0]));
  if (const Expr *Last = Loop.Kind == StmtKind::Do ? Loop.Value : Loop.Step)
    value(*Last);
}

void Evaluator::loop(const Stmt &Loop) {
  const unsigned Outside = When;
  const unsigned Depth = depth();
  const auto Match = matchCountedLoop(Loop);
  const auto *Counted = std::get_if<CountedLoop>(&Match);
  const bool IsRange = Loop.Kind == StmtKind::RangeFor;
  const bool IsCounted =
      IsRange ? !breakOutOf(*Loop.Children[0]) : Counted && countedLoop(*Counted);
  if (IsRange)
    rangeLoop(Loop);
  else if (!IsCounted)
    otherLoop(Loop);

  LoopSummary &Summarised = Result.Loops[context().Loops[Depth]];
  Summarised.End = Result.Accesses.size();
  if (IsRange && !IsCounted)
    Summarised.Blocked = {"a 'break' can end it early", ""};
  else if (!IsCounted)
    Summarised.Blocked = {Counted ? "its index may not move by equal steps towards its bound"
                                  : std::get<Mismatch>(Match).Reason,
                          ""};
  else if (usesOf(Loop).HasReturn)
    Summarised.Blocked = {"a 'return' can end it early", ""};
  When = Outside;
  forgetWrites(usesOf(Loop));
  if (usesOf(Loop).HasReturn)
    assume({});
}

bool Evaluator::statement(const Stmt &S) {
  const llvm::SaveAndRestore Outer(Running, Frames.empty() ? S.Range : Running);
  switch (S.Kind) {
  case StmtKind::Empty:
    return true;
  case StmtKind::Expression:
    value(*S.Value);
    return true;
  case StmtKind::Declaration:
    if (S.Value)
      value(*S.Value);
    declare(S);
    return true;
  case StmtKind::If:
    return branch(S);
  case StmtKind::For:
  case StmtKind::RangeFor:
  case StmtKind::While:
  case StmtKind::Do:
    loop(S);
    return true;
  case StmtKind::Switch:
    select(S);
    return true;
  case StmtKind::Directive:
    construct(S);
    return true;
  case StmtKind::Return:
    if (S.Value) {
      Value Returned = value(*S.Value);
      if (!Frames.empty())
        Frames.back().Results.push_back(std::move(Returned));
    }
    [[fallthrough]];
  case StmtKind::Break:
  case StmtKind::Continue:
    assume({});
    return false;
  case StmtKind::Goto:
  case StmtKind::Case:
  case StmtKind::Opaque:
    Result.IsTangled = true;
    [[fallthrough]];
  case StmtKind::Label:
  case StmtKind::Block:
    break;
  }
  bool Falls = true;
  for (const Stmt *Child : S.Children)
    Falls &= statement(*Child);
  return Falls;
}

} // namespace acc2cuda
