// Makes a kernel of some statements, with the parameters that it must be given, or a routine of a
// function.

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

/// A private variable whose value after a nest is that of the last iteration.
struct LastValue {
  const Variable *Var = nullptr;
  /// How many of the nest's loops stand around the code that sets it.
  unsigned Depth = 0;
  /// It is the index of the next of those loops.
  bool IsIndex = false;
};

class Outliner {
public:
  Outliner(const LowerContext &C, const Stmt &Root, const Schedule &Plan)
      : C(C), Root(Root), Plan(Plan), Room(C, Root, Plan), Does(effectsOf(Root)),
        Team(Plan.Launch.Team != 0 ? axis::Block : 0) {}

  Node run() {
    std::vector<Reduction> Reductions = kernelReductions(C, Root, Plan);
    std::set<TokenRange> Replaced;
    for (Reduction &Each : Reductions) {
      Each.Copy = Room.place(std::move(Each.Copy), 0, Root.Range.Begin);
      Replaced.insert(Each.Mentions.begin(), Each.Mentions.end());
      addResult(*Each.Copy.Var, Each.Copy.Section ? Passing::Address : Passing::Reference);
    }
    findLastValues();

    VariableSet InMemory;
    for (const Variable *V : exposedVariables(C, Root, {}, Replaced))
      if (!isDeclaredIn(*V, Root.Range) && !Settled.contains(V) && placeOutsideVariable(*V))
        InMemory.insert(V);
    // Of the declaration of a temporary, the kernel has only the initialisation.
    const Variable *Temporary = Root.Kind == StmtKind::Declaration &&
                                        Root.Declarators.size() == 1 &&
                                        C.OnDevice.contains(Root.Declarators.front().Var)
                                    ? Root.Declarators.front().Var
                                    : nullptr;
    Node Code{op::UserCode{},
              {Temporary != nullptr ? *Temporary->Declared : Root.Range.Begin, Root.Range.End}};
    const auto Hidden = lowerBody(C, Root, Plan, Room, std::move(InMemory), Reductions, Code);

    const VariableSet Exposed = exposedVariables(C, Root, Hidden, Replaced);
    std::erase_if(Privates, [&](const PrivateCopy &Copy) { return !Exposed.contains(Copy.Var); });
    for (const Variable *V : Exposed)
      if (!isDeclaredIn(*V, Root.Range) && !Settled.contains(V))
        Parameters.push_back(parameterFor(*V));
    if (Temporary != nullptr)
      Parameters.push_back({Temporary, Passing::Temporary});
    std::ranges::stable_sort(Parameters, {}, [](const Parameter &Each) {
      return std::pair(Each.IsResult, Each.IsResult ? 0 : Each.Var->Id);
    });
    Node Body = bodyAround(std::move(Code), std::move(Reductions));
    LaunchContext Known = launchContextOf(C, Root);
    for (const op::Declare *Each : opsOf<op::Declare>(Body))
      if (!Each->Copy.Section &&
          std::ranges::count(Parameters, Each->Copy.Var, &Parameter::Var) == 0)
        Known.Copies.insert(Each->Copy.Var);
    return {op::Kernel{.Place = &C.Owner.Place,
                       .Construct = C.Construct,
                       .Root = &Root,
                       .Parameters = std::move(Parameters),
                       .Shape = shape(),
                       .Known = std::move(Known),
                       .Unordered = findUnorderedLoops()},
            {},
            {std::move(Body)}};
  }

private:
  /// Another file's routine may use all 255 registers, which a larger block does not leave it.
  LaunchShape shape() const {
    constexpr unsigned MostThreads = 256;
    LaunchShape Shape = Plan.Launch;
    if (Shape.MaxThreads > MostThreads &&
        C.P.Device.Needs.WithImports.contains(C.Construct->Pragma)) {
      Shape.MaxThreads = MostThreads;
      C.Report.remark(Root.Range.Begin, "schedule",
                      "at most 256 threads a block, since another file's routine may need all "
                      "their registers");
    }
    return Shape;
  }

  std::vector<const Stmt *> findUnorderedLoops() const {
    std::vector<const Stmt *> Found;
    walk(Root, [&](const Stmt &S) {
      const LoopSite *Site = Plan.Launch.IsNest && Plan.Loops.size() > 1 ? C.siteOf(S) : nullptr;
      if (Site == nullptr || Plan.Loops.contains(&S) ||
          unwrapped(Site->body()).Kind != StmtKind::Expression)
        return true;
      if (const LoopClass Class = classifyLoop(C, *Site, Root);
          Class.IsParallel && Class.Conditions.empty())
        Found.push_back(&S);
      return false;
    });
    return Found;
  }

  Node bodyAround(Node Code, std::vector<Reduction> Reductions) const {
    Nodes Steps;
    for (const PrivateCopy &Copy : Privates)
      Steps.push_back({op::Declare{Copy}});
    for (const auto &[V, Depth, IsIndex] : LastValues)
      if (!IsIndex || Nest[Depth].Along == 0)
        Steps.push_back({op::LoadResult{V}});
    for (const Reduction &Each : Reductions)
      Steps.push_back({op::DeclareAccumulator{Each}});
    Steps.push_back(std::move(Code));
    llvm::append_range(Steps, storeLastValues(0));
    if (!Reductions.empty())
      Steps.push_back({op::ReduceGangs{std::move(Reductions)}});
    return {op::Sequence{}, {}, std::move(Steps)};
  }

  /// Those that are set within Depth of the nest's loops, or deeper.
  Nodes storeLastValues(unsigned Depth) const {
    Nodes Stores;
    bool StoresIndex = false;
    for (const LastValue &Each : LastValues)
      if (Each.Depth == Depth && Each.IsIndex)
        StoresIndex = true;
      else if (Each.Depth == Depth)
        Stores.push_back({op::StoreResult{Each.Var}});
    Nodes Inner = Depth < Nest.size() ? storeLastValues(Depth + 1) : Nodes();
    if (StoresIndex || !Inner.empty())
      Stores.push_back({op::LastIteration{Nest[Depth].Header, Nest[Depth].Along, StoresIndex},
                        {},
                        std::move(Inner)});
    return Stores;
  }

  bool isTemporary(const Variable &V) const {
    return !isSharedWithProgram(C, V) && V.Where != Storage::This;
  }

  void findLastValues() {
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
        Nest.push_back({*Header, Spread != Plan.Loops.end() ? Spread->second.Along : 0});
      return true;
    });
    for (const Variable *V : Kept) {
      LastValue &Last = LastValues.emplace_back(V);
      for (const op::LastIteration &Each : Nest) {
        const CountedLoop &Header = Each.Header;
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
    Parameters.push_back({.Var = &V, .How = How, .IsResult = true});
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
    Privates.push_back(Room.place(std::move(Copy), IsShared ? Team : 0, Root.Range.Begin));
    Settled.insert(&V);
    return IsShared && (!Privates.back().Section || V.Ty->Kind == TypeKind::Array);
  }

  static bool isSmallStruct(const Variable &V) {
    return V.Ty->IsClass && V.Ty->Size <= LargestByValue && V.TypeIsVisible;
  }

  Parameter parameterFor(const Variable &V) const {
    const std::optional<ClauseKind> Visible = visibleClause(C, V);
    Parameter Result{.Var = &V, .MayBeAbsent = Visible == ClauseKind::NoCreate};
    if (isPassedAsObject(V)) {
      Result.How = Passing::Object;
    } else if (hasUnknownBound(*V.Ty) || (V.Ty->Kind == TypeKind::Pointer &&
                                          !V.Ty->Element->IsFunction && !C.OnDevice.contains(&V))) {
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
  PrivateMemory Room;
  const Effects Does;
  const Axes Team;
  /// Variables that need no ordinary parameter.
  VariableSet Settled;
  std::vector<Parameter> Parameters;
  /// Variables from outside whose value the kernel does not need, and the region's privates.
  std::vector<PrivateCopy> Privates;
  std::vector<LastValue> LastValues;
  /// If there are any: the loops down to the innermost that is spread, some perhaps along no axis.
  std::vector<op::LastIteration> Nest;
};

} // namespace

bool isInDeviceMemory(const LowerContext &C, const Variable &V) {
  return C.OnDevice.contains(&V) || keepsChanges(C, V) ||
         (!V.Ty->isScalar() && !isPassedAsObject(V) && isSharedWithProgram(C, V));
}

static Node lowerUnsegmented(const LowerContext &C, const Stmt &Root, Gangs Count,
                             std::optional<Schedule> Plan = std::nullopt) {
  if (!Plan && Count == Gangs::Any)
    Plan = scheduleNest(C, Root);
  if (!Plan)
    Plan = scheduleTeams(C, Root, Count);
  Node Kernel = Outliner(C, Root, *Plan).run();
  adviseOnAccesses(C, *Plan);
  return withInOrderVersion(C, *Plan, Count, std::move(Kernel));
}

Node lowerKernel(const LowerContext &C, const Stmt &Root, Gangs Count) {
  const std::optional<Segmented> How =
      Count == Gangs::Any ? scheduleSegments(C, Root) : std::nullopt;
  if (!How)
    return lowerUnsegmented(C, Root, Count);

  Node Kernel;
  const auto Segment = [&] {
    Kernel = Outliner(C, Root, How->Plan).run();
    markSegments(*How, Kernel);
  };
  Node Other;
  if (!How->Pays.empty()) {
    Other = lowerUnsegmented(C, Root, Count, How->Otherwise);
    keepOnlyErrors(C, Segment);
    Kernel.get<op::Kernel>().Suffix = "_segmented";
  } else {
    Segment();
    if (!How->Condition.empty())
      keepOnlyErrors(C, [&] { Other = lowerUnsegmented(C, Root, Count); });
    for (op::Kernel *Each : opsOf<op::Kernel>(Other)) {
      Each->Suffix.insert(0, "_unsegmented");
      Each->IsFallback = true;
    }
  }
  C.Report.remark(Root.Range.Begin, "schedule",
                  How->Pays.empty()
                      ? "segmented reduction: each output gets its lanes and blocks at launch"
                      : "segmented reduction, where outputs are too few to fill the device");
  const HostExpr Condition = host::both(How->Pays, How->Condition);
  return Condition.empty() ? Kernel
                           : Node{op::If{Condition}, {}, {std::move(Kernel), std::move(Other)}};
}

Node lowerForDevice(const LowerContext &C) {
  const Schedule Plan = scheduleRoutine(C);
  const Axes Team = Plan.Launch.Team == axis::Vector ? axis::Vector : axis::Block;
  PrivateMemory Room(C, *C.Body, Plan);
  VariableSet InMemory;
  Nodes Saves;
  Nodes Copies;
  for (const Variable *V : exposedVariables(C, *C.Body)) {
    const bool NeedsCopy = V->Where == Storage::Parameter && !V->IsReference &&
                           Room.mustBeShared(*V, *C.Body, Plan.Launch.Team);
    if (NeedsCopy) {
      const PrivateCopy Copy = Room.place({.Var = V, .IsInitialised = true}, Team,
                                          V->Declared.value_or(C.Body->Range.Begin));
      Saves.push_back({op::Save{V, V->Name + "_value"}});
      Copies.push_back({op::ShareParameter{Copy, Team, V->Name + "_value"}});
    }
    if (NeedsCopy || isSharedWithProgram(C, *V))
      InMemory.insert(V);
  }
  Node Code{op::UserCode{}, C.Body->Range};
  if (!Copies.empty())
    for (const Nodes &Each : {Saves, Copies})
      insert(Code, around(op::Block{}, C.Body->Range, Each));
  lowerBody(C, *C.Body, Plan, Room, std::move(InMemory), {}, Code);
  if (Room.hasTeamMemory())
    checkRecursion(C);
  return Code;
}

} // namespace acc2cuda
