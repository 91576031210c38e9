// Plans one kernel or routine from its statements, and lists what a kernel must be given.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// A larger struct goes through memory, to stay well within CUDA's 4 KiB of arguments.
constexpr std::uint64_t LargestByValue = 256;

bool isPassedAsObject(const Variable &V) {
  return V.Ty->Kind == TypeKind::Container || V.Ty->Kind == TypeKind::Closure;
}

bool hasUnknownBound(const Type &T) {
  return T.Kind == TypeKind::Array && !T.Length && !T.IsVariableLength;
}

/// Whether E compares V with another pointer, or is the distance between the two.
bool measuresAgainst(const Expr &E, const Variable &V) {
  static const std::set<std::string> Operators{"<", "<=", ">", ">=", "==", "!=", "-"};
  return E.Kind == ExprKind::Binary && Operators.contains(E.Name) &&
         E.Ty->Kind != TypeKind::Pointer && (E.Operands[0]->Var == &V || E.Operands[1]->Var == &V);
}

/// Whether such a measure treats V as the higher pointer. Loop is the loop that it controls, if
/// any.
bool takesForEnd(const Expr &Measure, const Variable &V, const Stmt *Loop) {
  const bool IsLeft = Measure.Operands[0]->Var == &V;
  if (Measure.Name == "!=")
    return Loop != nullptr && (Loop->Step == nullptr || !Loop->Step->Name.starts_with('-'));
  if (Measure.Name == "-")
    return IsLeft;
  return Measure.Name == (IsLeft ? ">" : "<") ||
         (Loop == nullptr && Measure.Name == (IsLeft ? "<=" : ">="));
}

/// Whether the kernel only measures other pointers against V, as against an array's end.
bool isLimit(const Stmt &Root, const Variable &V) {
  std::map<const Expr *, const Stmt *> LoopOf;
  walk(Root, [&](const Stmt &S) {
    if (S.isLoop())
      LoopOf[S.Value] = &S;
    return true;
  });
  int OtherUses = 0;
  bool IsEnd = false;
  walkExpressions(Root, [&](const Expr &E) {
    OtherUses += E.Var == &V ? 1 : 0;
    if (measuresAgainst(E, V)) {
      --OtherUses;
      IsEnd = IsEnd || takesForEnd(E, V, LoopOf[&E]);
    }
    return true;
  });
  return IsEnd && OtherUses == 0;
}

class KernelPlanner {
public:
  KernelPlanner(const LowerContext &C, const Stmt &Root, const Schedule &Plan, Kernel &Result)
      : C(C), Root(Root), Plan(Plan), Result(Result), Room(C, Root, Plan), Does(effectsOf(Root)),
        Team(Plan.Threads != 0 ? axis::Block : 0) {}

  void run() {
    Result.Launch = Plan.Launch;
    Result.Reductions = kernelReductions(C, Root, Plan);
    std::set<TokenRange> Replaced;
    for (Reduction &Each : Result.Reductions) {
      Each.Copy = Room.place(std::move(Each.Copy), 0, Root.Range.Begin);
      Replaced.insert(Each.Mentions.begin(), Each.Mentions.end());
      addResult(*Each.Copy.Var, Each.Copy.Section ? Passing::Address : Passing::Reference);
    }
    addLastValues();

    VariableSet InMemory;
    for (const Variable *V : exposedVariables(C, Root, {}, Replaced))
      if (!isDeclaredIn(*V, Root.Range) && !Settled.contains(V) && placeOutsideVariable(*V))
        InMemory.insert(V);
    Lowered Walked = lowerBody(C, Root, Plan, Room, std::move(InMemory), Result.Reductions);
    Result.Body = std::move(Walked.Body);

    const VariableSet Exposed = exposedVariables(C, Root, Walked.Hidden, Replaced);
    std::erase_if(Result.Privates,
                  [&](const PrivateCopy &Copy) { return !Exposed.contains(Copy.Var); });
    for (const Variable *V : Exposed)
      if (!isDeclaredIn(*V, Root.Range) && !Settled.contains(V))
        Result.Parameters.push_back(parameterFor(*V));
    if (Result.InitialisesTemporary)
      Result.Parameters.push_back({Root.Declarators.front().Var, Passing::Temporary});
    std::ranges::stable_sort(Result.Parameters, {}, [](const Parameter &Each) {
      return std::pair(Each.IsResult, Each.IsResult ? 0 : Each.Var->Id);
    });
    // Staging reads elements that the user's code may never read.
    if (!C.Options.Checks)
      planCaches(C, Root, Plan, Walked.Caches, Result);
    adviseOnAccesses(C, Plan);
    if (C.Options.Optimise) {
      planGathering(C, Root, Result);
      planBatching(C, Root, Plan, Result);
    }
    planRestrict(C, Root, Result);
    if (C.Options.Optimise)
      planUnrolling(C, Root, Plan, Result);
  }

private:
  bool isTemporary(const Variable &V) const {
    return !isSharedWithProgram(C, V) && V.Where != Storage::This;
  }

  void addLastValues() {
    VariableSet Kept = Plan.Top ? Plan.Top->Kept : VariableSet();
    std::erase_if(Kept, [&](const Variable *V) { return !C.OnDevice.contains(V); });
    if (Kept.empty())
      return;
    walk(Root, [&](const Stmt &S) {
      const auto IsInside = [&](const auto &Entry) { return S.Range.contains(Entry.first->Range); };
      if (llvm::none_of(Plan.Loops, IsInside))
        return false;
      const auto Spread = Plan.Loops.find(&S);
      if (const auto Header = C.siteOf(S) != nullptr ? countedLoop(S) : std::nullopt)
        Result.Nest.push_back({{*Header}, Spread != Plan.Loops.end() ? Spread->second.Along : 0});
      return true;
    });
    for (const Variable *V : Kept) {
      LastValue &Last = Result.LastValues.emplace_back(V);
      for (const Partition &Each : Result.Nest) {
        const CountedLoop &Header = Each.Loops.front();
        Last.Depth += effectsOf(*Header.Loop->Children.front()).Written.contains(V) ? 1 : 0;
        Last.IsIndex = Last.IsIndex || Header.Index == V;
      }
      addResult(*V, Passing::Reference);
    }
  }

  void addResult(const Variable &V, Passing How) {
    const bool IsMadeUp = !Does.Mentioned.contains(&V);
    if (How == Passing::Reference && !IsMadeUp && isTemporary(V))
      How = Passing::Temporary;
    if (How == Passing::Address && visibleClause(C, V) == ClauseKind::Deviceptr)
      How = Passing::DeviceAddress;
    Result.Parameters.push_back({.Var = &V, .How = How, .IsResult = true});
    Settled.insert(&V);
  }

  std::optional<PrivateCopy> copyInClause(const Variable &V) const {
    std::optional<PrivateCopy> Copy;
    if (const std::optional<ClauseKind> Kind = privateClause(C, V))
      forEachOperand(clausesOf(*C.Construct), *Kind,
                     [&](const ClauseUse &Use, const Operand &Item) {
                       if (Use.variableOf(Item) == &V)
                         Copy = Room.read(Use, Item);
                     });
    return Copy;
  }

  /// Gives V a private copy if it needs one. Returns whether a team finds it in memory.
  bool placeOutsideVariable(const Variable &V) {
    if (isInDeviceMemory(C, V))
      return true;
    PrivateCopy Copy = copyInClause(V).value_or(PrivateCopy{.Var = &V});
    const bool IsShared = Team != 0 && (Copy.Section || Room.mustBeShared(V, Root, Team));
    if (!Copy.Section && V.Ty->isScalar())
      Copy.IsInitialised = !Does.Written.contains(&V) || readsIncomingValue(Root, V);
    const bool FitsInArgument = !Copy.Section && (V.Ty->isScalar() || isSmallStruct(V));
    if (isPassedAsObject(V) || (Copy.IsInitialised && FitsInArgument && !IsShared))
      return false;
    Result.Privates.push_back(Room.place(std::move(Copy), IsShared ? Team : 0, Root.Range.Begin));
    Settled.insert(&V);
    return IsShared && (!Result.Privates.back().Section || V.Ty->Kind == TypeKind::Array);
  }

  static bool isSmallStruct(const Variable &V) {
    return V.Ty->IsClass && V.Ty->Size <= LargestByValue && V.TypeIsVisible;
  }

  Parameter parameterFor(const Variable &V) const {
    const std::optional<ClauseKind> Visible = visibleClause(C, V);
    Parameter Result{.Var = &V, .MayBeAbsent = Visible == ClauseKind::NoCreate};
    if (isPassedAsObject(V)) {
      Result.How = Passing::Object;
    } else if (hasUnknownBound(*V.Ty) ||
               (V.Ty->Kind == TypeKind::Pointer && !C.OnDevice.contains(&V))) {
      Result.How = Visible == ClauseKind::Deviceptr ? Passing::DeviceAddress : Passing::Address;
      Result.IsLimit = Result.How == Passing::Address && isLimit(Root, V);
      // A pointer that the kernel sets may hold anything before.
      Result.MayBeAbsent = Result.MayBeAbsent || Does.Written.contains(&V) || !isFollowed(V);
    } else if (isInDeviceMemory(C, V)) {
      Result.How = isTemporary(V) ? Passing::Temporary : Passing::Reference;
    } else if (C.Current.contains(&V)) {
      Result.How = Passing::CurrentValue;
    }
    return Result;
  }

  /// False for a pointer that is only compared with null or with another.
  bool isFollowed(const Variable &V) const {
    bool Found = false;
    walkExpressions(Root, [&](const Expr &E) {
      const bool Tests = E.Name == "==" || E.Name == "!=" || E.Name == "!" ||
                         (E.Kind == ExprKind::Cast && E.Ty->Kind == TypeKind::Bool);
      if (Tests &&
          llvm::all_of(E.Operands, [](const Expr *Part) { return Part->Operands.empty(); }))
        return false;
      Found = Found || E.Var == &V;
      return true;
    });
    return Found;
  }

  const LowerContext &C;
  const Stmt &Root;
  const Schedule &Plan;
  Kernel &Result;
  PrivateMemory Room;
  const Effects Does;
  const Axes Team;
  /// Variables that need no ordinary parameter.
  VariableSet Settled;
};

} // namespace

bool isInDeviceMemory(const LowerContext &C, const Variable &V) {
  return C.OnDevice.contains(&V) || keepsChanges(C, V) ||
         (!V.Ty->isScalar() && !isPassedAsObject(V) && isSharedWithProgram(C, V));
}

const Stmt &asOneStatement(const LowerContext &C, llvm::ArrayRef<const Stmt *> Statements) {
  if (Statements.size() == 1)
    return *Statements.front();
  return C.Made.Statements.emplace_back(
      Stmt{.Kind = StmtKind::Block,
           .Range = {Statements.front()->Range.Begin, Statements.back()->Range.End},
           .Parent = Statements.front()->Parent,
           .Children = Statements.vec()});
}

Kernel planKernel(const LowerContext &C, std::vector<const Stmt *> Statements, Gangs Count) {
  const Stmt &Root = asOneStatement(C, Statements);
  Kernel Result{.Statements = std::move(Statements), .Range = Root.Range, .Count = Count};
  Result.InitialisesTemporary = Root.Kind == StmtKind::Declaration &&
                                Root.Declarators.size() == 1 &&
                                C.OnDevice.contains(Root.Declarators.front().Var);
  std::optional<Schedule> Plan = Count == Gangs::Any ? scheduleNest(C, Root) : std::nullopt;
  if (!Plan)
    Plan = scheduleTeams(C, Root, Count);
  KernelPlanner(C, Root, *Plan, Result).run();
  planInOrderVersion(C, *Plan, Result);
  return Result;
}

DeviceBody planRoutine(const LowerContext &C) {
  const Schedule Plan = scheduleRoutine(C);
  PrivateMemory Room(C, *C.Body, Plan);
  VariableSet InMemory;
  TeamDeclaration Parameters{C.Body, Plan.Threads == axis::Vector ? axis::Vector : axis::Block};
  for (const Variable *V : exposedVariables(C, *C.Body)) {
    const bool NeedsCopy = V->Where == Storage::Parameter && !V->IsReference &&
                           Room.mustBeShared(*V, *C.Body, Plan.Threads);
    if (NeedsCopy)
      Parameters.Copies.push_back(Room.place({.Var = V, .IsInitialised = true}, Parameters.Team,
                                             V->Declared.value_or(C.Body->Range.Begin)));
    if (NeedsCopy || isSharedWithProgram(C, *V))
      InMemory.insert(V);
  }
  Lowered Walked = lowerBody(C, *C.Body, Plan, Room, std::move(InMemory), {});
  if (!Parameters.Copies.empty())
    Walked.Body.Declarations.push_back(std::move(Parameters));
  if (Room.hasTeamMemory())
    checkRecursion(C);
  for (const CacheSite &Site : Walked.Caches)
    reportUnstaged(C, *Site.Directive, "a routine does not know the bounds of its arrays");
  return std::move(Walked.Body);
}

} // namespace acc2cuda
