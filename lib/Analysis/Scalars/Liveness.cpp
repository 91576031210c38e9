// Follows one variable's value through the statements after it, until it is read or replaced.

#include "Memo.h"
#include "SyntaxQueries.h"
#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Analysis/Scalars.h"

#include <ranges>
#include <unordered_map>
#include <utility>

namespace acc2cuda {
namespace {

/// What becomes of the value that enters some code: whether it is read, and by which ways out it
/// may leave without having been replaced.
struct Fate {
  bool IsRead = false;
  bool Falls = false;
  bool Breaks = false;
  bool Continues = false;
  bool Returns = false;
  std::set<std::string> Gotos;

  /// Adds the paths of Other to these.
  Fate &operator|=(const Fate &Other) {
    IsRead |= Other.IsRead;
    Falls |= Other.Falls;
    Breaks |= Other.Breaks;
    Continues |= Other.Continues;
    Returns |= Other.Returns;
    Gotos.insert(Other.Gotos.begin(), Other.Gotos.end());
    return *this;
  }

  /// Sends the paths that fall out of this code into Next.
  Fate &then(const Fate &Next) {
    if (!Falls)
      return *this;
    Falls = false;
    return *this |= Next;
  }
};

/// A variable, or with true, the scalar that a pointer parameter points to.
using Subject = std::pair<const Variable *, bool>;

} // namespace

/// Lets a question about one variable skip the statements of a block that cannot matter to it.
struct BlockIndex {
  std::unordered_map<const Stmt *, size_t> Positions;
  std::unordered_map<const Variable *, std::vector<size_t>> Mentions;
  std::vector<size_t> Jumps;
  /// Where a variable may be read without being named.
  std::vector<size_t> HiddenReads;
  /// How many statements before each position hold a return.
  std::vector<size_t> ReturnsBefore = {0};
  /// The fate of a value from each statement that matters to the end of the block.
  std::map<Subject, std::map<size_t, Fate>> Suffixes;
};

static bool hasLocalJump(const Stmt &S) {
  return S.Kind == StmtKind::Break || S.Kind == StmtKind::Continue || S.Kind == StmtKind::Goto ||
         std::ranges::any_of(S.Children, [](const Stmt *Child) { return hasLocalJump(*Child); });
}

static BlockIndex &indexBlock(const Stmt &Block) {
  AnalysisMemo &Memo = memoOf(Block);
  if (Memo.Index)
    return *Memo.Index;
  BlockIndex Index;
  for (const Stmt *Child : Block.Children) {
    const size_t Position = Index.Positions.size();
    const Uses &Used = usesOf(*Child);
    Index.Positions[Child] = Position;
    bool ReadsReference = false;
    for (const auto &[V, Its] : Used.Variables) {
      Index.Mentions[V].push_back(Position);
      ReadsReference |= V->IsReference;
    }
    if (Child->Kind == StmtKind::Return || (hasLocalJump(*Child) && jumpOutOf(*Child)) ||
        Child->Kind == StmtKind::Case)
      Index.Jumps.push_back(Position);
    if (ReadsReference || (Used.throughPointers() & Reads))
      Index.HiddenReads.push_back(Position);
    Index.ReturnsBefore.push_back(Index.ReturnsBefore.back() + Used.HasReturn);
  }
  Memo.Index = std::make_shared<BlockIndex>(std::move(Index));
  return *Memo.Index;
}

static void collectLabels(const Stmt &S, std::map<std::string, const Stmt *> &Labels) {
  if (S.Kind == StmtKind::Label)
    Labels[S.Name] = &S;
  for (const Stmt *Child : S.Children)
    collectLabels(*Child, Labels);
}

static const Stmt *findLabel(const Stmt &Scope, const std::string &Name) {
  auto &Labels = memoOf(Scope).Labels;
  if (!Labels)
    collectLabels(Scope, Labels.emplace());
  const auto Found = Labels->find(Name);
  return Found == Labels->end() ? nullptr : Found->second;
}

static bool hides(const Stmt &Construct, const Variable &V) {
  return clauseNaming(Construct, ClauseKind::Private, V) ||
         clauseNaming(Construct, ClauseKind::Firstprivate, V) || isIndexOf(Construct, V);
}

/// Whether a directive's own clauses need the value of V.
static bool clausesRead(const Stmt &Construct, const Variable &V) {
  const bool IsPrivate = clauseNaming(Construct, ClauseKind::Private, V);
  return std::ranges::any_of(Construct.Arguments, [&](const auto &Entry) {
    const Expr *Argument = Entry.second;
    return Argument && !(IsPrivate && names(withoutAddressOf(*Argument), V)) &&
           usesOf(*Argument).of(V).IsMentioned;
  });
}

namespace {

class ValueFollower {
public:
  /// Within is any statement of the function in question.
  ValueFollower(Subject Followed, const Stmt &Within, unsigned CallDepth = 0)
      : V(*Followed.first), IsPointee(Followed.second), CallDepth(CallDepth),
        HasEscaped(!IsPointee && (usesAround(Within).of(V).Own & Leaks)) {}

  Fate through(const Stmt &S);

  /// Carries on from the end of S, where the value has that fate, to the end of Scope.
  Fate onwards(const Stmt &S, Fate SoFar, const Stmt &Scope);

private:
  Fate through(const Expr *E);
  Fate throughOwn(const Stmt &S);
  Fate throughCall(const Expr &Call);
  Fate throughLoop(const Stmt &Loop);
  Fate throughSwitch(const Stmt &Switch);
  Fate throughConstruct(const Stmt &Construct);
  Fate fromPosition(const Stmt &Block, size_t Position);
  Fate fromCases(const Stmt &S, const Stmt &Body);
  Fate endIteration(const Stmt &Loop, Fate Body);
  Fate throughIterations(const Stmt &Loop);
  Fate afterBody(const Stmt &Loop, Fate Body);
  Fate leave(const Stmt &Child, Fate SoFar);
  Fate upTo(const Stmt &S, Fate SoFar, const Stmt &Scope);
  bool isSubject(const Expr &E) const;
  bool isReadBy(const Uses &Used) const;
  bool isExposed() const { return HasEscaped || V.Where == Storage::Global; }

  const Variable &V;
  bool IsPointee;
  unsigned CallDepth;
  bool HasEscaped;
};

} // namespace

bool ValueFollower::isSubject(const Expr &E) const {
  return IsPointee ? E.Kind == ExprKind::Dereference && names(*E.Operands[0], V) : names(E, V);
}

bool ValueFollower::isReadBy(const Uses &Used) const {
  const VariableUse Its = Used.of(V);
  if ((IsPointee ? Its.Through : Its.Own) & (Reads | Leaks | IsReturned))
    return true;
  if (V.Where == Storage::Global && Used.calleesRead(V))
    return true;
  return HasEscaped && ((Used.throughPointers() & Reads) ||
                        std::ranges::any_of(Used.Variables, [](const auto &Entry) {
                          return Entry.first->IsReference && (Entry.second.Own & Reads);
                        }));
}

/// A callee that is given the variable's address may assign it before reading it.
Fate ValueFollower::throughCall(const Expr &Call) {
  constexpr unsigned MaxCallDepth = 3;
  Fate Opaque = {.IsRead = isReadBy(usesOf(Call)), .Falls = true};
  const auto Mentions = [&](const Expr *Operand) { return usesOf(*Operand).of(V).IsMentioned; };
  if (isExposed() || CallDepth == MaxCallDepth ||
      std::ranges::count_if(Call.Operands, Mentions) != 1)
    return Opaque;
  const size_t Position = std::ranges::find_if(Call.Operands, Mentions) - Call.Operands.begin();
  const Expr &Operand = *Call.Operands[Position];
  if (!(Operand.Kind == ExprKind::AddressOf && isSubject(*Operand.Operands[0]) &&
        Operand.Operands[0]->Ty->isScalar()) &&
      !(IsPointee && names(Operand, V)))
    return Opaque;
  if (isOutputArgument(Call, Position))
    return {};

  const Function *Definition = definitionOf(Call);
  const Variable *Parameter = Definition ? parameterFor(Call, Position) : nullptr;
  if (!Parameter)
    return Opaque;
  const Stmt &Body = *Definition->Body;
  const VariableUse Its = usesOf(Body).of(*Parameter);
  if (!Parameter->IsReference && ((Its.Own & AnyWrite) || Its.IsAddressed))
    return Opaque;
  ValueFollower Inner({Parameter, !Parameter->IsReference}, Body, CallDepth + 1);
  const Fate Called = Inner.onwards(Body, Inner.through(Body), Body);
  return {.IsRead = Called.IsRead, .Falls = Called.Falls || Called.Returns};
}

Fate ValueFollower::through(const Expr *E) {
  Fate Result = {.Falls = true};
  if (!E)
    return Result;
  const auto Operand = [&](size_t Position) { return through(E->Operands[Position]); };
  switch (E->Kind) {
  case ExprKind::Increment:
    if (isSubject(*E->Operands[0]))
      return {.IsRead = true};
    break;
  case ExprKind::Assign:
    // An assignment through a base class leaves the rest of the object as it is.
    if (isSubject(*E->Operands[0]) && E->Ty->Size == E->Operands[0]->Ty->Size)
      return Operand(1).then({.IsRead = E->Name != "="});
    if (!usesOf(*E->Operands[0]).of(V).IsMentioned && !isExposed() && !isPointer(*E))
      return Operand(1);
    break;
  case ExprKind::Conditional:
    if (E->Operands.size() == 3 && !isPointer(*E))
      return Operand(0).then(Operand(1) |= Operand(2));
    break;
  case ExprKind::Binary:
    if (isPointer(*E) && E->Name != ",")
      break;
    if (E->Name == ",")
      return Operand(0).then(Operand(1));
    if (E->Name == "&&" || E->Name == "||")
      return Operand(0).then(Operand(1) |= Result);
    [[fallthrough]];
  case ExprKind::Unary:
  case ExprKind::Cast:
    for (const Expr *Each : E->Operands) {
      const Fate Its = through(Each);
      Result.IsRead |= Its.IsRead;
      Result.Falls &= Its.Falls;
    }
    return Result;
  case ExprKind::Call:
    return throughCall(*E);
  default:
    break;
  }
  Result.IsRead = isReadBy(usesOf(*E));
  return Result;
}

Fate ValueFollower::fromPosition(const Stmt &Block, size_t Position) {
  BlockIndex &Index = indexBlock(Block);
  const auto From = [&](const std::map<size_t, Fate> &Suffixes, size_t Start) {
    const auto Next = Suffixes.lower_bound(Start);
    Fate Result = Next->second;
    Result.Returns |= Index.ReturnsBefore[Next->first] > Index.ReturnsBefore[Start];
    return Result;
  };
  if (const auto Known = Index.Suffixes.find({&V, IsPointee}); Known != Index.Suffixes.end())
    return From(Known->second, Position);

  std::set<size_t> Relevant(Index.Jumps.begin(), Index.Jumps.end());
  Relevant.insert(Index.Mentions[&V].begin(), Index.Mentions[&V].end());
  if (isExposed())
    Relevant.insert(Index.HiddenReads.begin(), Index.HiddenReads.end());
  std::map<size_t, Fate> Suffixes = {{Block.Children.size(), {.Falls = true}}};
  for (const size_t At : std::views::reverse(Relevant)) {
    Fate Rest = through(*Block.Children[At]).then(From(Suffixes, At + 1));
    Suffixes[At] = std::move(Rest);
  }
  return From(Index.Suffixes[{&V, IsPointee}] = std::move(Suffixes), Position);
}

/// Takes the paths out of a loop's body through its step and test, and perhaps the body again.
Fate ValueFollower::endIteration(const Stmt &Loop, Fate Body) {
  Body.Falls |= std::exchange(Body.Continues, false);
  Body.then(through(Loop.Step));
  return Loop.Kind == StmtKind::RangeFor ? Body : Body.then(through(Loop.Value));
}

/// From the start of an iteration to the loop's end. A second iteration would add no new path.
Fate ValueFollower::throughIterations(const Stmt &Loop) {
  Fate Result = endIteration(Loop, through(*Loop.Children[0]));
  Result.Falls |= std::exchange(Result.Breaks, false);
  return Result;
}

Fate ValueFollower::afterBody(const Stmt &Loop, Fate Body) {
  Fate Result = endIteration(Loop, std::move(Body));
  if (Result.Falls && (Loop.Kind != StmtKind::RangeFor || indexOf(Loop) != &V))
    Result |= throughIterations(Loop);
  Result.Falls |= std::exchange(Result.Breaks, false);
  return Result;
}

Fate ValueFollower::throughLoop(const Stmt &Loop) {
  if (Loop.Kind == StmtKind::RangeFor && indexOf(Loop) == &V)
    return {};
  Fate Result = Loop.Init ? through(*Loop.Init) : Fate{.Falls = true};
  if (Loop.Kind == StmtKind::Do)
    return throughIterations(Loop);
  if (Result.then(through(Loop.Value)).Falls)
    Result |= throughIterations(Loop);
  return Result;
}

/// The paths from each case in S to the end of the switch's body.
Fate ValueFollower::fromCases(const Stmt &S, const Stmt &Body) {
  Fate Result;
  if (S.Kind == StmtKind::Case)
    Result = upTo(S, through(S), Body);
  if (S.Kind != StmtKind::Switch)
    for (const Stmt *Child : S.Children)
      Result |= fromCases(*Child, Body);
  return Result;
}

Fate ValueFollower::throughSwitch(const Stmt &Switch) {
  Fate Body = fromCases(*Switch.Children[0], *Switch.Children[0]);
  Body.Breaks = false;
  // No case need match.
  Body.Falls = true;
  Fate Result = Switch.Init ? through(*Switch.Init) : Fate{.Falls = true};
  return Result.then(through(Switch.Value)).then(Body);
}

Fate ValueFollower::throughConstruct(const Stmt &Construct) {
  Fate Result = {.Falls = true};
  if (!Construct.Children.empty() && !clauseNaming(Construct, ClauseKind::Private, V)) {
    Result = through(*Construct.Children[0]);
    // What is assigned there may be a copy.
    Result.Falls |= Construct.Pragma->isCompute() || hides(Construct, V);
  }
  Result.IsRead |= clausesRead(Construct, V);
  return Result;
}

Fate ValueFollower::through(const Stmt &S) {
  Fate Result = throughOwn(S);
  // What is assigned there may be a copy.
  Result.Falls |= S.FollowsOpenMP;
  return Result;
}

Fate ValueFollower::throughOwn(const Stmt &S) {
  Fate Result = {.Falls = true};
  switch (S.Kind) {
  case StmtKind::Empty:
  case StmtKind::Expression:
    return through(S.Value);
  case StmtKind::Declaration:
    Result = through(S.Value);
    for (const Declarator &Declared : S.Declarators) {
      Result.then(through(Declared.Init));
      Result.Falls &= Declared.Var != &V || V.Where == Storage::Global;
    }
    return Result;
  case StmtKind::Block:
    return fromPosition(S, 0);
  case StmtKind::If: {
    Fate Branches = through(*S.Children[0]);
    Branches |= S.Children.size() > 1 ? through(*S.Children[1]) : Result;
    if (S.Init)
      Result = through(*S.Init);
    return Result.then(through(S.Value)).then(Branches);
  }
  case StmtKind::For:
  case StmtKind::RangeFor:
  case StmtKind::While:
  case StmtKind::Do:
    return throughLoop(S);
  case StmtKind::Switch:
    return throughSwitch(S);
  case StmtKind::Case:
  case StmtKind::Label:
    return S.Children.empty() ? Result : through(*S.Children[0]);
  case StmtKind::Break:
    return {.Breaks = true};
  case StmtKind::Continue:
    return {.Continues = true};
  case StmtKind::Goto:
    return {.Gotos = {S.Name}};
  case StmtKind::Return:
    return through(S.Value).then({.Returns = true});
  case StmtKind::Directive:
    return throughConstruct(S);
  case StmtKind::Opaque:
    Result.IsRead = isReadBy(usesOf(S));
    for (const Stmt *Child : S.Children)
      Result |= through(*Child);
    return Result;
  }
  return Result;
}

/// Takes the paths out of Child to the end of its parent.
Fate ValueFollower::leave(const Stmt &Child, Fate SoFar) {
  const Stmt &Parent = *Child.Parent;
  if (&Child == Parent.Init || &Child == Parent.Nested || Parent.Kind == StmtKind::Opaque) {
    // Any part of the parent may come next; after a `try` block, by an exception.
    SoFar.IsRead |= isReadBy(usesOf(Parent));
    if (Parent.Kind == StmtKind::Opaque)
      SoFar.Falls = true;
    for (const Stmt *Sibling : Parent.Children)
      SoFar |= through(*Sibling);
    return SoFar;
  }
  if (Parent.isLoop())
    return afterBody(Parent, std::move(SoFar));
  if (Parent.Kind == StmtKind::Block)
    return SoFar.then(fromPosition(Parent, indexBlock(Parent).Positions[&Child] + 1));
  if (Parent.Kind == StmtKind::Switch)
    SoFar.Falls |= std::exchange(SoFar.Breaks, false);
  if (Parent.Kind == StmtKind::Directive) {
    if (hides(Parent, V))
      return {.IsRead = SoFar.IsRead};
    SoFar.IsRead |= SoFar.Falls && clausesRead(Parent, V);
  }
  return SoFar;
}

Fate ValueFollower::upTo(const Stmt &S, Fate SoFar, const Stmt &Scope) {
  for (const Stmt *Inner = &S; Inner != &Scope && Inner->Parent; Inner = Inner->Parent)
    SoFar = leave(*Inner, std::move(SoFar));
  return SoFar;
}

Fate ValueFollower::onwards(const Stmt &S, Fate SoFar, const Stmt &Scope) {
  Fate Result = upTo(S, std::move(SoFar), Scope);
  std::set<std::string> Followed;
  const auto IsNew = [&](const std::string &Name) {
    return !Followed.contains(Name) && findLabel(Scope, Name);
  };
  for (auto Next = std::ranges::find_if(Result.Gotos, IsNew); Next != Result.Gotos.end();
       Next = std::ranges::find_if(Result.Gotos, IsNew)) {
    const Stmt &Label = *findLabel(Scope, *Next);
    Followed.insert(*Next);
    Result |= upTo(Label, through(Label), Scope);
  }
  for (const std::string &Name : Followed)
    Result.Gotos.erase(Name);
  return Result;
}

static Fate fateIn(const Stmt &S, const Variable &V) {
  ValueFollower Follower({&V, false}, S);
  return Follower.onwards(S, Follower.through(S), S);
}

bool readsIncomingValue(const Stmt &S, const Variable &V) { return fateIn(S, V).IsRead; }

bool surelyAssigns(const Stmt &S, const Variable &V) {
  const Fate Its = fateIn(S, V);
  return !Its.Falls && !Its.Breaks && !Its.Continues && !Its.Returns && Its.Gotos.empty();
}

bool isReadAfter(const Stmt &S, const Variable &V, const Stmt &Scope) {
  return ValueFollower({&V, false}, S).onwards(S, {.Falls = true}, Scope).IsRead;
}

/// Whether a statement of Scope that is not on the way down to S reads the value that V has then.
static bool isReadBeside(const Stmt &S, const Variable &V, const Stmt &Scope) {
  const auto Names = [&](const Stmt *Other) {
    return Other != &S && (usesOf(*Other).of(V).Own & Reads) && readsIncomingValue(*Other, V);
  };
  return &S != &Scope &&
         (std::ranges::any_of(S.Parent->Children, Names) || isReadBeside(*S.Parent, V, Scope));
}

bool isLiveAfter(const Function &F, const Stmt &S, const Variable &V) {
  if (usesOf(*F.Body).of(V).Own & (Leaks | IsReturned))
    return true;
  for (const Stmt *Outer = S.Parent; Outer; Outer = Outer->Parent) {
    if (Outer->Kind == StmtKind::Directive && hides(*Outer, V))
      return isReadAfter(S, V, *Outer);
    // Another thread may read it, on a path that this one never takes.
    if (Outer->FollowsOpenMP && !usesOf(*Outer).of(V).IsDeclared && isReadBeside(S, V, *Outer))
      return true;
  }
  return V.IsReadByOpenMP || V.Where == Storage::Global || V.Where == Storage::Captured ||
         V.IsReference || isReadAfter(S, V, *F.Body);
}

} // namespace acc2cuda
