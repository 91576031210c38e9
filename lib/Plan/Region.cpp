// Splits a compute construct into kernels.
//
// A kernels construct means what its code means when run in order. So does a parallel construct
// that leaves the number of gangs to us, because one gang is a valid choice. Both are therefore
// free to become a kernel for each parallel nest, with the host running the loops and scalar
// arithmetic around them. Otherwise the whole construct is one kernel.

#include "Legality.h"
#include "Schedule.h"

namespace acc2cuda {
namespace {

struct Piece {
  std::vector<const Stmt *> Statements;
  Gangs Count = Gangs::One;
};

class Splitter {
public:
  explicit Splitter(PlanContext &C) : C(C) {}

  /// Splits again whenever a kernel turns out to leave a scalar on the device.
  void run() {
    for (size_t Known = ~size_t{0}; Known != C.OnDevice.size();) {
      Known = C.OnDevice.size();
      Pieces.clear();
      split(*C.Body);
      if (Pieces.empty())
        Pieces = {{{C.Body}}};
      for (const Piece &Each : Pieces)
        noteResults(Each);
    }
    // A later split may have taken a variable's whole scope into one kernel.
    for (const Piece &Each : Pieces)
      if (Each.Statements.size() > 1 || Each.Statements.front()->Kind != StmtKind::Declaration)
        std::erase_if(C.OnDevice, [&](const Variable *V) {
          return isDeclaredIn(
              *V, {Each.Statements.front()->Range.Begin, Each.Statements.back()->Range.End});
        });
  }

  void noteResults(const Piece &Each) {
    const Stmt &Root = asOneStatement(C, Each.Statements);
    const Effects Does = effectsOf(Root);
    const VariableSet Atomics = atomicTargets(Root);
    for (const Variable *V : exposedVariables(C, Root)) {
      if (isDeclaredIn(*V, Root.Range) || !V->Ty->isScalar() ||
          !(Does.Written.contains(V) || (Does.Escaped.contains(V) && !V->Ty->IsConst)))
        continue;
      if (Each.Count == Gangs::Redundant
              ? isSharedWithProgram(C, *V)
              : Atomics.contains(V) || isNeededAfter(C, *Each.Statements.back(), *V))
        C.OnDevice.insert(V);
    }
  }

  std::vector<Piece> Pieces;
  std::set<const LoopSite *> HostLoops;

private:
  /// Whether the host may wait for the device to learn a number that lies there.
  enum class Fetching : std::uint8_t { Never, Allowed };

  bool runsOnHost(const Expr *E, Fetching Fetch = Fetching::Never) const {
    const auto IsAtHand = [&](const Variable &V) {
      return !C.OnDevice.contains(&V) ||
             (Fetch == Fetching::Allowed && V.Ty->Kind <= TypeKind::Floating && V.Ty->Size <= 8 &&
              V.TypeIsSpelt && !effectsOf(*E).Written.contains(&V));
    };
    bool Fits = true;
    if (E != nullptr)
      walk(*E, [&](const Expr &Part) {
        if (Part.Kind == ExprKind::Variable)
          Fits = Fits && Part.Ty->isScalar() && IsAtHand(*Part.Var) &&
                 Part.Var->Where != Storage::This;
        else if (Part.Kind == ExprKind::Call)
          Fits = Fits && Part.Target != nullptr && Part.Target->Touches == Purity::Pure &&
                 Part.Target->Name != "acc_on_device";
        else
          Fits = Fits && (Part.Kind == ExprKind::Constant ||
                          (Part.Kind >= ExprKind::Unary && Part.Kind <= ExprKind::Cast));
        // A pointer on the host holds a host address, unless it came from deviceptr.
        if (Part.Kind == ExprKind::Assign && Part.Ty->Kind == TypeKind::Pointer)
          Fits = Fits && Part.Operands[1]->Kind == ExprKind::Variable;
        return Fits;
      });
    return Fits;
  }

  /// Whether the host can run S itself, apart from the statements under it.
  bool controlRunsOnHost(const Stmt &S, Fetching Fetch = Fetching::Never) const {
    const auto FitsDeclarator = [&](const Declarator &Each) {
      if (Each.Init == nullptr)
        return Each.Var->Ty->isScalar() || C.OnDevice.contains(Each.Var);
      return Each.Var->Ty->isScalar() && !Each.Var->IsReference && runsOnHost(Each.Init) &&
             (Each.Var->Ty->Kind != TypeKind::Pointer || Each.Init->Kind == ExprKind::Variable);
    };
    const bool IsInLoopHeader = S.Parent->Init == &S;
    const auto StaysOnHost = [&](const Declarator &Each) { return !C.OnDevice.contains(Each.Var); };
    return S.Kind != StmtKind::Opaque && S.Kind != StmtKind::RangeFor && S.Kind != StmtKind::Goto &&
           S.Kind != StmtKind::Label &&
           (S.Pragma == nullptr || S.Pragma->Kind != DirectiveKind::Atomic) &&
           llvm::all_of(S.Declarators, FitsDeclarator) &&
           (!IsInLoopHeader || llvm::all_of(S.Declarators, StaysOnHost)) &&
           runsOnHost(S.Value, Fetch) && runsOnHost(S.Step) &&
           (S.Init == nullptr || controlRunsOnHost(*S.Init));
  }

  bool runsOnHost(const Stmt &S) const {
    const LoopSite *Site = C.siteOf(S);
    return controlRunsOnHost(S) && (Site == nullptr || !judge(C, *Site, S).IsParallel) &&
           llvm::all_of(S.Children, [&](const Stmt *Child) { return runsOnHost(*Child); });
  }

  bool isParallelLoop(const Stmt &S) const {
    const LoopSite *Site = C.siteOf(unwrapped(S));
    if (Site == nullptr || effectsOf(S).CallLevel == Level::Gang)
      return false;
    const LoopVerdict Verdict = judge(C, *Site, S);
    if (!Verdict.IsParallel)
      return isParallelNest(C, S);
    return Verdict.Carried.empty() &&
           (Verdict.IsPromised || Verdict.Kept.empty() || isParallelNest(C, S));
  }

  /// Whether the host can run a loop's iterations in order, given its clauses.
  bool hasPlainClauses(const Stmt &S) const {
    const LoopSite *Site = C.siteOf(S);
    bool IsPlain = true;
    if (Site != nullptr)
      forEachOperand(
          Site->Clauses, ClauseKind::Private, [&](const ClauseUse &Use, const Operand &Item) {
            const Variable *V = Use.variableOf(Item);
            IsPlain = IsPlain && V != nullptr && V->Ty->isScalar() && Item.Subscripts.empty() &&
                      !isSharedWithProgram(C, *V) && !isReadAfter(*Site->Whole, *V, *C.Body);
          });
    return IsPlain;
  }

  /// Returns false if a jump or a declaration ties S to the statements around it.
  bool split(const Stmt &S) {
    if (runsOnHost(S))
      return true;
    if (isParallelLoop(S)) {
      Pieces.push_back({{&S}, Gangs::Any});
      return true;
    }
    const size_t Before = Pieces.size();
    const LoopSite *Site = C.siteOf(S);
    const bool MayDescend = (hasParallelism(C, S) || jumpOutOf(S) != nullptr) &&
                            controlRunsOnHost(S, Fetching::Allowed) && hasPlainClauses(S) &&
                            !(Site != nullptr && judge(C, *Site, S).IsParallel);
    if (MayDescend && splitChildren(S)) {
      if (Site != nullptr)
        HostLoops.insert(Site);
      return true;
    }
    Pieces.resize(Before);
    if (jumpOutOf(S) != nullptr || jumpInto(S) != nullptr || S.Kind == StmtKind::Case)
      return false;
    addScalarCode(Site != nullptr ? *Site->Whole : S);
    return true;
  }

  void addScalarCode(const Stmt &S) {
    const bool Continues = !Pieces.empty() && Pieces.back().Count == Gangs::One &&
                           Pieces.back().Statements.back()->Range.End == S.Range.Begin &&
                           Pieces.back().Statements.back()->Kind != StmtKind::Declaration &&
                           Pieces.back().Statements.back()->Parent == S.Parent;
    if (Continues && S.Kind != StmtKind::Declaration)
      Pieces.back().Statements.push_back(&S);
    else
      Pieces.push_back({{&S}});
  }

  /// Variables that several kernels use live in device memory, if they are plain data.
  bool splitDeclaration(const Stmt &S) {
    const auto IsPlain = [&](const Declarator &Each) {
      const Variable &V = *Each.Var;
      if (V.Ty->Size == 0 || V.IsReference || V.Where != Storage::Local || !V.TypeIsSpelt)
        return false;
      return Each.Init == nullptr || (S.Declarators.size() == 1 && V.Ty->isScalar() &&
                                      C.P.Source.Tokens[*V.Declared + 1].Text == "=");
    };
    if (!llvm::all_of(S.Declarators, IsPlain))
      return false;
    for (const Declarator &Each : S.Declarators)
      if (Each.Init != nullptr || !Each.Var->Ty->isScalar())
        C.OnDevice.insert(Each.Var);
    if (S.Declarators.front().Init != nullptr)
      Pieces.push_back({{&S}});
    return true;
  }

  bool splitChildren(const Stmt &S) {
    for (const auto [Index, Child] : llvm::enumerate(S.Children)) {
      if (Child->Kind != StmtKind::Declaration || runsOnHost(*Child)) {
        if (!split(*Child))
          return false;
      } else if (!splitDeclaration(*Child)) {
        const std::vector Rest(S.Children.begin() + static_cast<std::ptrdiff_t>(Index),
                               S.Children.end());
        Pieces.push_back({Rest});
        return llvm::none_of(Rest, [](const Stmt *Each) { return jumpOutOf(*Each) != nullptr; });
      }
    }
    return true;
  }

  PlanContext &C;
};

bool isPrivateData(const PlanContext &C, const Variable &V) {
  bool IsData = !V.Ty->isScalar() && !isUnchangedObject(*C.Body, V);
  for (const ClauseKind Kind : {ClauseKind::Private, ClauseKind::Firstprivate})
    forEachOperand(clausesOf(*C.Construct), Kind, [&](const ClauseUse &Use, const Operand &Item) {
      IsData = IsData || (Use.variableOf(Item) == &V && !Item.Subscripts.empty());
    });
  return IsData;
}

/// Whether the program can tell how many gangs there are, or gives each gang data to work in.
bool needsRedundantGangs(const PlanContext &C, const VariableSet &Exposed) {
  if (C.isKernels())
    return false;
  if ((C.find(ClauseKind::NumGangs) && !outgrowsItsGangs(C)) ||
      effectsOf(*C.Body).CallLevel == Level::Gang)
    return true;
  bool HasGangData = llvm::any_of(Exposed, [&](const Variable *V) {
    return privateClause(C, *V) && isPrivateData(C, *V) && !C.OnDevice.contains(V);
  });
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (Site != nullptr && Site->HasDirective && !Site->find(ClauseKind::Seq))
      return false;
    for (const Declarator &Each : S.Declarators)
      if (!Each.Var->Ty->isScalar())
        walk(*S.Parent, [&](const Stmt &Later) {
          const LoopSite *User = C.siteOf(Later);
          HasGangData = HasGangData || (User != nullptr && User->HasDirective &&
                                        mayWriteThrough(Later, *Each.Var));
          return true;
        });
    return true;
  });
  return HasGangData;
}

/// Whether a loop that the program gives to the gangs runs in order after all. That is right only
/// if there is one gang.
bool keepsGangLoopInOrder(const PlanContext &C) {
  bool Found = false;
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (Site == nullptr || !Site->HasDirective)
      return true;
    const LoopVerdict Verdict = judge(C, *Site, *C.Body);
    Found = Found || (Verdict.IsPromised && !Verdict.IsParallel);
    return !Verdict.IsPromised;
  });
  return Found;
}

void findDataOnDevice(PlanContext &C, const VariableSet &Exposed) {
  VariableSet Reduced;
  forEachOperand(clausesOf(*C.Construct), ClauseKind::Reduction,
                 [&](const ClauseUse &Use, const Operand &Item) {
                   if (const Variable *V = Use.variableOf(Item))
                     Reduced.insert(V);
                 });
  for (const Variable *V : Exposed) {
    const bool IsPresentScalar = V->Ty->isScalar() && isSharedWithProgram(C, *V) &&
                                 (mayBePresent(C, *V) || Reduced.contains(V));
    // Gangs can share one copy of firstprivate data that none of them changes.
    const bool IsConstantCopy = privateClause(C, *V) == ClauseKind::Firstprivate &&
                                V->Ty->Kind == TypeKind::Array && V->Ty->Size != 0 &&
                                !mayWriteThrough(*C.Body, *V);
    if (IsPresentScalar || IsConstantCopy)
      C.OnDevice.insert(V);
  }
}

const Stmt *declarationOf(const PlanContext &C, const Variable &V) {
  const Stmt *Found = nullptr;
  walk(*C.Body, [&](const Stmt &S) {
    if (llvm::any_of(S.Declarators, [&](const Declarator &Each) { return Each.Var == &V; }))
      Found = &S;
    return Found == nullptr;
  });
  return Found;
}

bool isOnHost(const ConstructPlan &Region, const Stmt &S) {
  return llvm::none_of(Region.Kernels, [&](const Kernel &K) { return K.Range.contains(S.Range); });
}

void addHostVariables(const PlanContext &C, ConstructPlan &Result) {
  VariableSet Temporaries;
  for (const Kernel &K : Result.Kernels)
    for (const Parameter &Each : K.Parameters)
      if (Each.How == Passing::Temporary && Temporaries.insert(Each.Var).second) {
        const Stmt *Declaration = declarationOf(C, *Each.Var);
        const Variable &V = *Each.Var;
        bool HasValue = Declaration == nullptr ? privateClause(C, V) != ClauseKind::Private
                                               : isOnHost(Result, *Declaration) && V.Ty->isScalar();
        // A pointer's value is looked up on the device, so it must be a real one.
        if (HasValue && V.Ty->Kind == TypeKind::Pointer)
          HasValue = Declaration == nullptr ? readsIncomingValue(*C.Body, V)
                                            : llvm::any_of(Declaration->Declarators, [&](auto &D) {
                                                return D.Var == &V && D.Init != nullptr;
                                              });
        Result.Temporaries.push_back({Each.Var, HasValue, Declaration});
      }

  VariableSet Written;
  walk(*C.Body, [&](const Stmt &S) {
    if (!isOnHost(Result, S))
      return false;
    for (const Expr *E : {S.Value, S.Step})
      if (E != nullptr)
        Written.merge(effectsOf(*E).Written);
    if (S.Kind == StmtKind::Declaration)
      Written.merge(effectsOf(S).Written);
    return true;
  });
  const VariableSet Exposed = exposedVariables(C, *C.Body);
  for (const Variable *V : Written)
    if (!C.declares(*V) && !(isSharedWithProgram(C, *V) && Exposed.contains(V)))
      Result.LauncherCopies.push_back({V, readsIncomingValue(*C.Body, *V)});
    else if (!C.declares(*V))
      Result.HostResults.push_back(V);
}

void findConflicts(const PlanContext &C, ConstructPlan &Result) {
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    std::optional<Conflict> Found =
        Site != nullptr ? conflictOf(C, judge(C, *Site, S)) : std::nullopt;
    if (Found && llvm::none_of(Result.Conflicts, [&](const Conflict &Outer) {
          return Outer.Loop->Range.contains(S.Range) && Outer.Reason == Found->Reason;
        }))
      Result.Conflicts.push_back(std::move(*Found));
    return true;
  });
}

bool canBeCompared(const PlanContext &C, const ConstructPlan &Result) {
  for (const Variable *V : effectsOf(*C.Body).Mentioned)
    if (visibleClause(C, *V) == ClauseKind::Deviceptr) {
      C.P.Report.warning(Result.Construct->Range.Begin,
                         "this region is not compared with the host, which cannot follow " +
                             quoted(*V) + ", a device pointer");
      return false;
    }
  return true;
}

void addFetches(const PlanContext &C, ConstructPlan &Result) {
  const auto Add = [&](const Expr &Part) {
    if (Part.Var != nullptr && C.OnDevice.contains(Part.Var)) {
      Result.Fetches.push_back(&Part);
      C.P.Report.remark(Part.Range.Begin, "data",
                        "the host waits here for the device's " + quoted(*Part.Var));
    }
    return true;
  };
  walk(*C.Body, [&](const Stmt &S) {
    const bool IsOnHost = isOnHost(Result, S);
    if (IsOnHost && S.Value != nullptr)
      walk(*S.Value, Add);
    return IsOnHost;
  });
}

void warnIfSequential(const PlanContext &C, const ConstructPlan &Result) {
  const auto IsParallel = [](const Kernel &K) {
    return !K.Body.Calls.empty() || K.Launch.Lanes != "1" ||
           llvm::any_of(K.Body.Loops, [](const LoopPlan &Loop) { return Loop.Spread.Along != 0; });
  };
  const auto WasWantedParallel = [](const auto &Entry) {
    return !Entry.second.find(ClauseKind::Seq);
  };
  if (C.Construct->Pragma->isSerial() || C.find(ClauseKind::NumGangs) ||
      hasErrorIn(C.P, *C.Construct) || llvm::any_of(Result.Kernels, IsParallel) ||
      llvm::none_of(C.Sites, WasWantedParallel))
    return;
  Diagnostic &Warning =
      C.P.Report.warning(C.Construct->Range.Begin, "this region runs on one thread of the device");
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (const std::string Why = Site != nullptr ? judge(C, *Site, S).Reason : ""; !Why.empty())
      C.P.Report.note(Warning, S.Range.Begin, "this loop runs in order: " + Why);
    return true;
  });
}

} // namespace

ConstructPlan planRegion(Program &P, const PlanOptions &Options, const AnnotatedFunction &Owner,
                         const Stmt &Construct) {
  PlanContext C{P, Options, Owner, &Construct, Construct.Children.front()};
  findLoopSites(C);
  checkLoops(C);
  if (hasErrorIn(P, Construct))
    return {.Construct = &Construct};
  ConstructPlan Result{.Construct = &Construct, .Fallback = planHostVersion(C)};
  if (!Options.ForDevice)
    return Result;
  if (!Owner.Place.Obstacle.empty())
    P.Report.error(Construct.Range.Begin, Owner.Place.Obstacle);
  Result.Data = explicitItems(P, Owner.Code, Construct);

  const VariableSet Exposed = exposedVariables(C, *C.Body);
  findDataOnDevice(C, Exposed);
  Splitter Split(C);
  const bool IsSerial = Construct.Pragma->isSerial();
  if (IsSerial || needsRedundantGangs(C, Exposed) || !hasParallelism(C, *C.Body)) {
    const bool HasOneGang = IsSerial || C.isKernels() || keepsGangLoopInOrder(C);
    Split.Pieces = {{{C.Body}, HasOneGang ? Gangs::One : Gangs::Redundant}};
    Split.noteResults(Split.Pieces.front());
  } else {
    Split.run();
  }
  for (Piece &Each : Split.Pieces) {
    const Kernel &K =
        Result.Kernels.emplace_back(planKernel(C, std::move(Each.Statements), Each.Count));
    if (Each.Count == Gangs::One && K.Launch.MaxThreads > 1)
      P.Report.warning(K.Range.Begin,
                       "this code runs in one gang, because the host cannot run what lies around "
                       "its parallel loops; give those loops regions of their own");
  }
  for (const LoopSite *Site : Split.HostLoops)
    if (isOnHost(Result, *Site->Loop)) {
      reportVerdict(C, judge(C, *Site, *Site->Loop), 0);
      P.Report.remark(Site->Loop->Range.Begin, "schedule",
                      "the host runs this loop, and launches the kernels in it");
    }
  walk(*C.Body, [&](const Stmt &S) {
    const bool IsOnHost = isOnHost(Result, S);
    if (IsOnHost && S.Pragma != nullptr && S.Pragma->Kind == DirectiveKind::Cache)
      reportUnstaged(C, S, "the directive stands outside the parallel loops");
    return IsOnHost;
  });
  addHostVariables(C, Result);
  addFetches(C, Result);
  addImplicitItems(C, Result);
  sortItems(Result.Data, Construct.Pragma->Kind);
  warnIfSequential(C, Result);
  if (Options.Checks)
    findConflicts(C, Result);
  Result.IsCompared = Options.Compares && canBeCompared(C, Result);
  return Result;
}

} // namespace acc2cuda
