// Walks a scheduled body and adds what its teams must do: privates, reductions, barriers, and the
// statements that only one thread may run. IR/DeviceOps.h describes the model.

#include "Schedule/Schedule.h"
#include "Schedule/StaticChunks.h"

namespace acc2cuda {
namespace {

/// What holds at one point of the walk.
struct Scope {
  Axes Team = 0;
  /// Variables of which the team has one copy, in memory. Each thread has its own of the others.
  VariableSet InMemory;
  /// The reductions under way around this point.
  std::vector<Reduction> Accumulators;
  /// Nothing follows but the team's next independent iteration, or the kernel's end.
  bool IsLast = false;

  Scope notLast() const { return {Team, InMemory, Accumulators, false}; }
  Scope alone() const { return {0, InMemory, Accumulators, false}; }
};

/// What goes before and after one loop or call.
struct Surround {
  Nodes Before;
  Nodes After;

  void reduce(const Reduction &R, Axes Along, Axes Team) {
    Before.push_back({op::BeginReduction{R, Along & axis::Block}});
    After.push_back({op::EndReduction{R, Along & axis::Block, Team}});
  }
};

class TeamLowering {
public:
  TeamLowering(const LowerContext &C, const Stmt &Root, const Schedule &Plan, PrivateMemory &Room,
               Node &Code)
      : C(C), Root(Root), Plan(Plan), Room(Room), Code(Code), MayHaveRead(C.Construct == nullptr) {}

  /// Declarations add to Here.
  void lower(const Stmt &S, Scope &Here) {
    const bool IsCache = isDirective(S, DirectiveKind::Cache);
    if (Here.Team != 0 && !needsTeam(S) && S.Kind != StmtKind::Declaration && !IsCache) {
      const Effects Does = effectsOf(S);
      const bool Changes = changesMemory(Does, Here, S.Range, &S);
      if (!Changes || canBeSingle(S)) {
        if (Changes)
          addSingle(S, Does, Here);
        MayHaveRead = MayHaveRead || readsMemory(Does, Here);
        Scope Alone = Here.alone();
        lower(S, Alone);
        return;
      }
    }
    lowerNested(S.Init, Here);
    lowerNested(&S, Here);
    if (S.Pragma != nullptr)
      lowerDirective(S, Here);
    else if (const LoopSite *Site = C.siteOf(S))
      lowerLoop(*Site, Here);
    else if (S.Kind == StmtKind::Declaration)
      lowerDeclaration(S, Here);
    else
      lowerControl(S, Here);
  }

  void noteAccumulator(const Reduction &R) {
    Accumulated.insert(R.Mentions.begin(), R.Mentions.end());
  }

  void renameMentions(const Reduction &R) {
    for (const TokenRange Mention : R.Mentions)
      insert(Code, {op::Rename{R.Copy.Var->Name, false}, Mention});
  }

  std::map<const Stmt *, VariableSet> Hidden;

private:
  void surround(TokenRange Range, const Surround &With) {
    if (!With.Before.empty() || !With.After.empty())
      insert(Code, around(op::Block{}, Range, With.Before, With.After));
  }

  bool needsTeam(const Stmt &S) const {
    const auto IsInside = [&](const auto &Entry) { return S.Range.contains(Entry.first->Range); };
    return llvm::any_of(Plan.Loops, IsInside) || effectsOf(S).CallLevel != Level::Seq;
  }

  static bool canBeSingle(const Stmt &S) {
    return jumpOutOf(S) == nullptr && jumpInto(S) == nullptr && S.Kind != StmtKind::Case &&
           S.Kind != StmtKind::Label;
  }

  bool isInMemory(const Variable &V, const Scope &Here) const {
    // A kernel has a copy of a scalar from outside, even if that is a reference.
    const bool IsCopied =
        C.Construct != nullptr && V.Ty->isScalar() && !isDeclaredIn(V, Root.Range);
    return Here.InMemory.contains(&V) || (V.IsReference && !IsCopied && !isAccumulator(V, Here));
  }

  /// The variables from outside Range that code writes.
  VariableSet written(const Effects &Does, TokenRange Range, const Stmt *S) const {
    VariableSet Result = Does.Written;
    const VariableSet Exposed =
        S != nullptr ? exposedVariables(C, *S, {}, Accumulated) : Does.Written;
    std::erase_if(
        Result, [&](const Variable *V) { return isDeclaredIn(*V, Range) || !Exposed.contains(V); });
    return Result;
  }

  bool changesMemory(const Effects &Does, const Scope &Here, TokenRange Range,
                     const Stmt *S = nullptr) const {
    return Does.WritesIndirectly || Does.CallsUnknown ||
           llvm::any_of(written(Does, Range, S),
                        [&](const Variable *V) { return isInMemory(*V, Here); });
  }

  bool readsMemory(const Effects &Does, const Scope &Here) const {
    return Does.ReadsIndirectly ||
           llvm::any_of(Does.Read, [&](const Variable *V) { return isInMemory(*V, Here); });
  }

  std::vector<const Variable *> changedCopies(const Effects &Does, const Scope &Here,
                                              TokenRange Range, const Stmt *S) const {
    VariableSet Written = written(Does, Range, S);
    // The name of a section's accumulator is a pointer to the thread's own elements.
    for (const Reduction &Each : Here.Accumulators)
      if (Each.Copy.Section && Each.Copy.Var->Ty->Kind == TypeKind::Array)
        Written.erase(Each.Copy.Var);
    std::vector<const Variable *> Changed;
    for (const Variable *V : Written)
      if (!isInMemory(*V, Here) && (S == nullptr || !V->Ty->isScalar() || isAccumulator(*V, Here) ||
                                    isReadAfter(*S, *V, *C.Body)))
        Changed.push_back(V);
    return Changed;
  }

  static bool isAccumulator(const Variable &V, const Scope &Here) {
    return llvm::any_of(Here.Accumulators,
                        [&](const Reduction &Each) { return Each.Copy.Var == &V; });
  }

  void addSingle(const Stmt &S, const Effects &Does, const Scope &Here) {
    op::Single Next{Here.Team, changedCopies(Does, Here, S.Range, &S)};
    const bool NeedsBraces = S.Parent == nullptr || S.Parent->Kind != StmtKind::Block;
    const bool StandsAlone = NeedsBraces || LastHoistedFrom == &S;
    Node *Previous = nullptr;
    if (!StandsAlone && OpenSingle.End == S.Range.Begin) {
      const std::vector<Node *> Path = pathTo(Code, OpenSingle);
      Previous = *llvm::find_if(Path, std::mem_fn(&Node::is<op::Single>));
      for (const Variable *V : Previous->get<op::Single>().Shares)
        if (!llvm::is_contained(Next.Shares, V))
          Next.Shares.push_back(V);
    }
    Next.WaitsAfter = !Here.IsLast || !Next.Shares.empty() || Room.hasTeamMemory();
    if (Previous != nullptr) {
      Previous->What = std::move(Next);
      Previous->Range.End = OpenSingle.End = S.Range.End;
      return;
    }
    if (NeedsBraces)
      insert(Code, around(op::Block{}, S.Range, {}));
    insert(Code, {std::move(Next), S.Range});
    OpenSingle = StandsAlone ? TokenRange() : S.Range;
  }

  static bool isTeamCall(const Expr &E) {
    return E.Target != nullptr && E.Target->Parallelism != Level::Seq;
  }

  /// Whether E changes memory with a value that comes from a routine which the team calls together.
  bool storesTeamResult(const Expr &E, const Scope &Here) const {
    if (effectsOf(E).CallLevel == Level::Seq)
      return false;
    if (E.Kind == ExprKind::Assign || E.Kind == ExprKind::Increment) {
      const Variable *Target = owningVariable(*E.Operands[0]);
      if (Target == nullptr || isInMemory(*Target, Here))
        return true;
    }
    if (E.Kind == ExprKind::Call && !isTeamCall(E) &&
        (E.Target == nullptr || E.Target->Touches != Purity::Pure))
      return true;
    return llvm::any_of(E.Operands,
                        [&](const Expr *Part) { return storesTeamResult(*Part, Here); });
  }

  /// The lanes of a routine that is given an accumulator each add to their own, as in a loop.
  void combineAround(const Expr &Call, const Scope &Here, const Stmt *Statement) {
    Surround With;
    const Effects Does = effectsOf(Call);
    for (Reduction Each : Here.Accumulators)
      if (Each.IsGangWide && (Does.WritesIndirectly || Does.Written.contains(Each.Copy.Var)) &&
          hasOtherNames(Each, Root)) {
        Each.IsInPlace = true;
        With.reduce(Each, Here.Team & Plan.Launch.Team, Here.Team);
      }
    if (Statement != nullptr)
      surround(Statement->Range, With);
    else if (!With.Before.empty())
      reportMixedCall(Call.Range.Begin);
  }

  bool isForFirstWorker(const Expr &E, const Scope &Here) const {
    return isTeamCall(E) && E.Target->Parallelism == Level::Vector && Here.Team != axis::Vector &&
           (Plan.Launch.Team & axis::Worker) != 0;
  }

  /// Statement is set if the call is one.
  Node lowerCall(const Expr &Call, const Scope &Here, const Stmt *Statement) {
    combineAround(Call, Here, Statement);
    op::TeamCall Made{isForFirstWorker(Call, Here)};
    if (Made.IsForFirstWorker) {
      Made.Shares = changedCopies(effectsOf(Call), Here, Call.Range, nullptr);
      std::erase_if(Made.Shares, [&](const Variable *V) { return isAccumulator(*V, Here); });
      const auto NeedsWorkers = [](const Expr *Part) {
        return effectsOf(*Part).CallLevel < Level::Vector;
      };
      if (llvm::any_of(Call.Operands, NeedsWorkers))
        C.Report.error(Call.Range.Begin,
                       "an argument of this vector routine calls a gang or worker "
                       "routine; give that call a statement of its own");
    }
    return {std::move(Made), Call.Range};
  }

  void hoistCalls(const Expr &E, const Scope &Here, const Stmt &From, bool IsConditional) {
    if (isTeamCall(E)) {
      const auto IsImpure = [&](const Expr *Part) {
        return changesMemory(effectsOf(*Part), Here, {});
      };
      if (IsConditional || E.Ty->Size == 0 || llvm::any_of(E.Operands, IsImpure))
        reportMixedCall(E.Range.Begin);
      const std::string Name = "result" + std::to_string(++Hoisted);
      insert(Code, around(op::Block{}, From.Range,
                          {{op::Bind{Name}, E.Range, {lowerCall(E, Here, nullptr)}}}));
      // Not by insert alone, which would rename the copy too.
      insert(*pathTo(Code, From.Range).back(), {op::Rename{Name}, E.Range});
      LastHoistedFrom = &From;
      return;
    }
    const bool Branches = E.Kind == ExprKind::Conditional || E.Name == "&&" || E.Name == "||" ||
                          (E.Kind == ExprKind::Binary && E.Name == ",");
    for (const Expr *Part : E.Operands)
      hoistCalls(*Part, Here, From, IsConditional || (Branches && Part != E.Operands[0]));
  }

  void reportMixedCall(TokenIndex At) const {
    C.Report.error(At, "this expression both calls a parallel routine and changes "
                       "memory; give the call a statement of its own");
  }

  /// What the code around an expression takes from it.
  enum class Wanted : std::uint8_t { Value, Object };

  /// Whether E yields one of its arguments, as std::max does.
  static bool choosesArgument(const Expr &E) {
    return E.YieldsObject && E.Target != nullptr && E.Target->takesValues();
  }

  static Wanted wantedOf(const Expr &Part, const Expr &Whole, Wanted OfWhole) {
    if (Whole.Kind == ExprKind::AddressOf)
      return Wanted::Object;
    const bool HoldsWhole = &Part == Whole.Operands.front() && Part.Ty->Kind != TypeKind::Pointer &&
                            (Whole.Kind == ExprKind::Member || Whole.Kind == ExprKind::Subscript);
    return HoldsWhole || choosesArgument(Whole) ? OfWhole : Wanted::Value;
  }

  /// An expression that the whole team arrives at. Statement is set if it is one.
  void lowerExpression(const Expr *E, const Scope &Here, const Stmt *Statement = nullptr,
                       Wanted Needs = Wanted::Value) {
    if (E == nullptr || Here.Team == 0)
      return;
    const Effects Does = effectsOf(*E);
    MayHaveRead = MayHaveRead || readsMemory(Does, Here) || Does.CallLevel != Level::Seq;
    const bool HasEffect = changesMemory(Does, Here, {});
    const bool IsPlace = (E->Kind >= ExprKind::Subscript && E->Kind <= ExprKind::AddressOf) ||
                         (Needs == Wanted::Object && choosesArgument(*E));
    if (storesTeamResult(*E, Here)) {
      if (Statement == nullptr) {
        reportMixedCall(E->Range.Begin);
        return;
      }
      hoistCalls(*E, Here, *Statement, false);
      addSingle(*Statement, Does, Here);
    } else if (Does.CallLevel != Level::Seq || (HasEffect && (IsPlace || E->Name == "{}"))) {
      if (isTeamCall(*E))
        insert(Code, lowerCall(*E, Here, Statement));
      Scope Arguments = Here;
      if (isForFirstWorker(*E, Here))
        Arguments.Team = axis::Vector;
      for (const Expr *Part : E->Operands)
        lowerExpression(Part, Arguments, nullptr, wantedOf(*Part, *E, Needs));
    } else if (HasEffect && E->Kind == ExprKind::Opaque && E->Ty->IsClass) {
      C.Report.error(E->Range.Begin, "an object whose constructor or destructor has effects "
                                     "cannot be made between the levels of a parallel loop nest");
    } else if (HasEffect) {
      const bool SharesAddress =
          Needs == Wanted::Object && E->YieldsObject && E->Kind < ExprKind::Other;
      if (SharesAddress)
        checkSharedAddress(C, *E, Here.InMemory);
      insert(Code, {op::SingleExpression{Here.Team, changedCopies(Does, Here, E->Range, nullptr),
                                         SharesAddress},
                    E->Range});
    }
  }

  /// One thread evaluates each of a statement's expressions.
  void lowerNested(const Stmt *S, const Scope &Here) {
    Scope Alone = Here.alone();
    if (S != nullptr && S->Nested != nullptr)
      lower(*S->Nested, Alone);
  }

  void lowerDeclaration(const Stmt &S, Scope &Here) {
    if (Here.Team != 0 && S.Value != nullptr && effectsOf(*S.Value).CallsUnknown)
      C.Report.error(S.Range.Begin, "a variable with a cleanup handler cannot be declared between "
                                    "the levels of a parallel loop nest");
    op::ShareDeclared Shared{&S, Here.Team};
    const Expr *Previous = nullptr;
    for (const Declarator &Each : S.Declarators) {
      // The names of a structured binding have one initialiser between them.
      if (std::exchange(Previous, Each.Init) != Each.Init)
        lowerExpression(Each.Init, Here);
      if (Each.Var->Where == Storage::Global || C.OnDevice.contains(Each.Var)) {
        Here.InMemory.insert(Each.Var);
      } else if (Room.mustBeShared(*Each.Var, *S.Parent, Here.Team)) {
        // A first value passes through each thread's stack.
        const bool IsZeroed = Each.Init != nullptr && Room.isWorkArray(Each, S);
        Shared.Copies.push_back(Room.place({.Var = Each.Var,
                                            .IsInitialised = Each.Init != nullptr && !IsZeroed,
                                            .IsZeroed = IsZeroed},
                                           Here.Team, Each.Range.Begin));
        Here.InMemory.insert(Each.Var);
      } else if (Here.Team == 0 && Room.isWorkArray(Each, S)) {
        Shared.Copies.push_back(
            Room.place({.Var = Each.Var, .IsZeroed = Each.Init != nullptr}, 0, Each.Range.Begin));
      }
    }
    if (Here.Team != 0)
      checkTeamDeclaration(C, Shared);
    if (!Shared.Copies.empty())
      insert(Code, {std::move(Shared), S.Parent->Init == &S ? S.Parent->Range : S.Range});
  }

  void lowerDirective(const Stmt &S, Scope &Here) {
    if (S.Pragma->Kind == DirectiveKind::Atomic) {
      const auto Match = matchAtomic(S);
      if (const auto *Operation = std::get_if<AtomicOperation>(&Match))
        insert(Code, {op::Atomic{&S, *Operation}, S.Children.front()->Range});
      if (Here.Team != 0)
        reportMixedCall(S.Children.front()->Range.Begin);
      return;
    }
    if (S.Pragma->Kind == DirectiveKind::Cache)
      insert(Code, {op::Cache{&S, Here.Team}, S.Range});
    if (!S.Pragma->isCompute())
      for (const Stmt *Child : S.Children)
        lower(*Child, Here);
  }

  void lowerControl(const Stmt &S, const Scope &Here) {
    Scope Inner = Here.notLast();
    const bool Repeats = S.isLoop() || S.Kind == StmtKind::Label;
    MayHaveRead = MayHaveRead || Repeats;
    if (S.Init != nullptr && S.Init->Kind == StmtKind::Declaration)
      lowerDeclaration(*S.Init, Inner);
    else if (S.Init != nullptr)
      lowerExpression(S.Init->Value, Inner);
    lowerExpression(S.Value, Here, S.Kind == StmtKind::Expression ? &S : nullptr,
                    S.Kind == StmtKind::RangeFor ? Wanted::Object : Wanted::Value);
    lowerExpression(S.Step, Inner);
    for (const Stmt *Child : S.Children) {
      Inner.IsLast = Here.IsLast && (S.Kind == StmtKind::If ||
                                     (S.Kind == StmtKind::Block && Child == S.Children.back()));
      lower(*Child, Inner);
    }
  }

  void addPrivate(PrivateCopy Copy, const LoopSite &Site, Surround &With, Scope &Inner) {
    const Variable &V = *Copy.Var;
    const Stmt &Body = Site.body();
    if (!Hidden[Site.Loop].insert(&V).second || isDeclaredIn(V, Site.Loop->Range) ||
        !effectsOf(*Site.Loop).Mentioned.contains(&V))
      return;
    const bool IsShared =
        Inner.Team != 0 && (Copy.Section || Room.mustBeShared(V, Body, Inner.Team));
    const bool IsSection = Copy.Section.has_value();
    With.Before.push_back({op::Declare{
        Room.place(std::move(Copy), IsShared ? Inner.Team : 0, Site.Whole->Range.Begin)}});
    // Of a pointer's section, the team shares the elements and not the pointer.
    if (IsShared && (!IsSection || V.Ty->Kind == TypeKind::Array))
      Inner.InMemory.insert(&V);
    else
      Inner.InMemory.erase(&V);
    std::erase_if(Inner.Accumulators, [&](const Reduction &Each) { return Each.Copy.Var == &V; });
  }

  void addPrivates(const LoopSite &Site, const SpreadLoop *Spread, Surround &With, Scope &Inner) {
    std::vector<ClauseUse> Clauses = Site.Clauses;
    if (Spread != nullptr)
      for (const LoopClass &Each : Spread->Classes) {
        if (startsAfresh(Each.Header))
          Hidden[Site.Loop].insert(Each.Header.Index);
        Inner.InMemory.erase(Each.Header.Index);
        if (Each.Site != &Site)
          llvm::append_range(Clauses, Each.Site->Clauses);
      }
    forEachOperand(Clauses, ClauseKind::Private, [&](const ClauseUse &Use, const Operand &Item) {
      if (std::optional<PrivateCopy> Copy = Room.read(Use, Item))
        addPrivate(std::move(*Copy), Site, With, Inner);
    });
    if (Spread == nullptr) {
      if (const Variable *Index = Site.privateIndex())
        addPrivate({.Var = Index}, Site, With, Inner);
      return;
    }
    const LoopClass &Class = Spread->Classes.front();
    for (const Variable *V : Class.Temporaries) {
      if (!isInMemory(*V, Inner) && V->Ty->Kind != TypeKind::Array)
        continue;
      if (Class.Kept.contains(V))
        reportLostValue(C, Site, *V);
      addPrivate({.Var = V}, Site, With, Inner);
    }
  }

  bool mentions(const Stmt &Loop, const Reduction &R) const {
    if (R.Target.empty())
      return exposedVariables(C, Loop).contains(R.Copy.Var) ||
             (effectsOf(Loop).WritesIndirectly && hasOtherNames(R, Root));
    return llvm::any_of(R.Mentions, [&](TokenRange Each) { return Loop.Range.contains(Each); });
  }

  void addReductions(const SpreadLoop &Spread, const Scope &Here, Surround &With, Scope &Inner) {
    const LoopSite &Site = Spread.site();
    const bool HasThreads = Here.Team != 0 && (Spread.Along & axis::Block) != 0;
    for (Reduction Outer : Inner.Accumulators)
      if (HasThreads && Outer.IsGangWide && mentions(*Site.Loop, Outer)) {
        Outer.IsInPlace = true;
        With.reduce(Outer, Spread.Along, Here.Team);
      }
    checkReducedSections(C, Site, Root);
    for (Reduction &Own : reductionsOf(C, Site, &Spread.Classes.front())) {
      const Variable &V = *Own.Copy.Var;
      const auto Outer = llvm::find_if(Inner.Accumulators, [&](const Reduction &Each) {
        return Each.Copy.Var->HostName == V.HostName;
      });
      if (Outer != Inner.Accumulators.end()) {
        if (Outer->Operator != Own.Operator)
          C.Report.error(Site.Whole->Range.Begin, "the loop around this one reduces into " +
                                                      quoted(V) + " with another operator");
        continue;
      }
      Own.IsInPlace = Own.Target.empty() && !Own.Copy.Section && !isInMemory(V, Inner);
      const bool IsGangsOwn = privateClause(C, V) || (C.declares(V) && !V.IsReference) ||
                              (C.Construct != nullptr && isPlainNumber(*V.Ty) && !V.IsReference &&
                               !isSharedWithProgram(C, V));
      if (!Own.IsInPlace && (Spread.Along & axis::Gangs) != 0 && Plan.HasSeveralGangs &&
          !IsGangsOwn)
        C.Report.error(Site.Whole->Range.Begin,
                       "gangs can reduce into " + quoted(V) +
                           " only in the outermost loop of a region, and if the host can name it");
      if (!HasThreads)
        continue;
      Own.IsGangWide = true;
      if (!Own.IsInPlace)
        Own.Copy = Room.place(std::move(Own.Copy), 0, Site.Whole->Range.Begin);
      Inner.InMemory.erase(&V);
      noteAccumulator(Own);
      Inner.Accumulators.push_back(Own);
      With.reduce(Own, Spread.Along, Here.Team);
    }
  }

  op::Loop distribute(const SpreadLoop &Spread) const {
    op::Loop Loop{.Along = Spread.Along};
    for (const LoopClass &Each : Spread.Classes) {
      reportLoop(C, Each, Spread.Along, &Plan.Launch);
      Loop.Headers.push_back(Each.Header);
    }
    const ClauseUse Gang = Spread.site().find(ClauseKind::Gang);
    if (!Gang || (Spread.Along & axis::Gangs) == 0)
      return Loop;
    const auto LeavesChunkOpen = [](const LoopSite &Each) {
      const ClauseUse Its = Each.find(ClauseKind::Gang);
      return Its && Each.Head == nullptr && Its.Written->Chunk && Its.Written->Chunk->empty();
    };
    if (heedsChunk(C, Spread.site()))
      Loop.Chunk = Gang.Written->Chunk.value_or(TokenRange());
    else if (hasChunk(Spread.site()))
      C.Report.remark(
          Gang.Written->Chunk->Begin, "schedule",
          "the chunk size is set aside, since nothing can tell which gang runs an iteration");
    if (!Loop.Chunk.empty())
      Loop.How = Distribution::Chunked;
    else if (!Plan.Launch.IsNest && LeavesChunkOpen(Spread.site()) &&
             (C.Construct == nullptr || effectsOf(*C.Body).CallLevel == Level::Gang ||
              llvm::count_if(llvm::make_second_range(C.Sites), LeavesChunkOpen) > 1))
      Loop.How = Distribution::Blocked;
    return Loop;
  }

  void lowerLoop(const LoopSite &Site, const Scope &Here) {
    const auto Found = Plan.Loops.find(Site.Loop);
    const SpreadLoop *Spread = Found != Plan.Loops.end() ? &Found->second : nullptr;
    Surround With;
    Scope Inner = Here;
    if (Spread == nullptr) {
      reportLoop(C, classifyLoop(C, Site, Root), 0);
      addPrivates(Site, nullptr, With, Inner);
      surround(Site.Whole->Range, With);
      lowerControl(*Site.Loop, Inner);
      return;
    }
    op::Loop Loop = distribute(*Spread);
    if ((Spread->Along & axis::Vector) != 0)
      Inner.Team = 0;
    else if ((Spread->Along & axis::Worker) != 0)
      Inner.Team &= Plan.Launch.Team & axis::Vector;
    addPrivates(Site, Spread, With, Inner);
    addReductions(*Spread, Here, With, Inner);
    addBarriers(*Spread, Here, Inner, With);
    surround(Site.Whole->Range, With);
    insert(Code, {std::move(Loop), Site.Loop->Range});

    Inner.IsLast = true;
    MayHaveRead = Room.hasTeamMemory();
    lower(Spread->body(), Inner);
    MayHaveRead = true;
    for (const Node &Each : With.Before)
      if (const auto *Begun = Each.getIf<op::BeginReduction>(); Begun && !Begun->Of.IsInPlace)
        renameMentions(Begun->Of);
  }

  void addBarriers(const SpreadLoop &Spread, const Scope &Here, const Scope &Inner,
                   Surround &With) {
    if (Here.Team == 0)
      return;
    const Stmt &S = *Spread.site().Loop;
    const Effects Does = effectsOf(S);
    const bool Changes = changesMemory(Does, Here, S.Range, &S);
    if (Changes && (MayHaveRead || Room.hasTeamMemory()))
      With.Before.insert(With.Before.begin(), {op::Barrier{Here.Team}});
    // Device code can change a vector's elements, and never the vector.
    const auto IsVector = [](const Type &T) { return T.Kind == TypeKind::Container && !T.IsView; };
    for (const Variable *V : written(Does, S.Range, &S))
      if ((Spread.Along & axis::Block) != 0 && !isInMemory(*V, Here) && !IsVector(*V->Ty) &&
          !isAccumulator(*V, Inner) && !Hidden[&S].contains(V) && isReadAfter(S, *V, *C.Body)) {
        With.Before.push_back({op::Save{V, V->Name + "_before"}});
        With.After.push_back({op::Merge{V, Here.Team, V->Name + "_before"}});
      }
    if (Changes && (!Here.IsLast || Room.hasTeamMemory()))
      With.After.push_back({op::Barrier{Here.Team}});
  }

  const LowerContext &C;
  const Stmt &Root;
  const Schedule &Plan;
  PrivateMemory &Room;
  Node &Code;
  /// The last Single, if the statement after it may join it.
  TokenRange OpenSingle;
  const Stmt *LastHoistedFrom = nullptr;
  unsigned Hoisted = 0;
  /// The elements and members in whose place an accumulator stands.
  std::set<TokenRange> Accumulated;
  /// Some thread of the team may still be reading memory that it need not wait for.
  bool MayHaveRead;
};

} // namespace

std::map<const Stmt *, VariableSet> lowerBody(const LowerContext &C, const Stmt &Root,
                                              const Schedule &Plan, PrivateMemory &Room,
                                              VariableSet InMemory,
                                              llvm::ArrayRef<Reduction> Accumulators, Node &Code) {
  const bool IsVectorRoutine = C.Construct == nullptr && Plan.Launch.Team == axis::Vector;
  const Axes Team = IsVectorRoutine ? axis::Vector : axis::Block;
  Scope Top{Plan.Launch.Team != 0 ? Team : 0, std::move(InMemory), Accumulators.vec(),
            C.Construct != nullptr};
  TeamLowering Walk(C, Root, Plan, Room, Code);
  for (const Reduction &Each : Accumulators)
    Walk.noteAccumulator(Each);
  Walk.lower(Root, Top);
  for (const Reduction &Each : Accumulators)
    Walk.renameMentions(Each);
  return std::move(Walk.Hidden);
}

} // namespace acc2cuda
