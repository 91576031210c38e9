// Splits a compute construct into kernels.
//
// A kernels construct means what its code means when run in order. So does a parallel construct
// that leaves the number of gangs to us, because one gang is a valid choice. Both are therefore
// free to become a kernel for each parallel nest, with the host running the loops and scalar
// arithmetic around them. Otherwise the whole construct is one kernel.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

/// The scalars that a piece's kernel must leave in device memory.
VariableSet resultsOf(const LowerContext &C, const Piece &Each) {
  const Stmt &Root = C.Made.asOneStatement(Each.Statements);
  const Effects Does = effectsOf(Root);
  const VariableSet Atomics = atomicTargets(Root);
  // A constant needs a home only if its address may outlive the kernel.
  bool StoresPointer = Root.Kind == StmtKind::Declaration;
  walkExpressions(Root, [&](const Expr &E) {
    StoresPointer =
        StoresPointer || (E.Kind == ExprKind::Assign && E.Ty->Kind >= TypeKind::Pointer);
    return !StoresPointer;
  });
  VariableSet Result;
  for (const Variable *V : exposedVariables(C, Root)) {
    const bool Escapes = Does.Escaped.contains(V) && (!V->Ty->IsConst || StoresPointer);
    if (isDeclaredIn(*V, Root.Range) || !V->Ty->isScalar() ||
        !(Does.Written.contains(V) || Escapes))
      continue;
    if (Each.Count == Gangs::Redundant
            ? isSharedWithProgram(C, *V)
            : Atomics.contains(V) || isNeededAfter(C, *Each.Statements.back(), *V))
      Result.insert(V);
  }
  return Result;
}

/// One attempt at a split, in which the host leaves C.OnDevice alone.
class Splitter {
public:
  explicit Splitter(const LowerContext &C) : C(C) {}

  void run() {
    split(*C.Body);
    if (Pieces.empty()) {
      Pieces = {{{C.Body}}};
      HostLoops.clear();
      Declared.clear();
    }
  }

  VariableSet dataOnDevice() const {
    VariableSet Result(Declared.begin(), Declared.end());
    for (const Piece &Each : Pieces)
      Result.merge(resultsOf(C, Each));
    return Result;
  }

  std::vector<Piece> Pieces;
  std::vector<const LoopSite *> HostLoops;

private:
  /// Whether the host may wait for the device to learn a number that lies there.
  enum class Fetching : std::uint8_t { Never, Allowed };

  bool runsOnHost(const Expr *E, Fetching Fetch = Fetching::Never) const {
    const auto IsAtHand = [&](const Variable &V) {
      return !C.OnDevice.contains(&V) || (Fetch == Fetching::Allowed && isPlainNumber(*V.Ty) &&
                                          V.TypeIsSpelt && !effectsOf(*E).Written.contains(&V));
    };
    // The host's own copy of `ns::x` could not hide it from the launches.
    const auto CannotBeCopied = [&](const Variable *V) {
      return llvm::StringRef(V->HostName).contains("::") && !isSharedWithProgram(C, *V);
    };
    bool Fits = E == nullptr || llvm::none_of(effectsOf(*E).Written, CannotBeCopied);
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

  /// A C kernel knows the region's own typedefs only if it holds their declarations.
  bool declaresTypeForKernel(const Stmt &S) const {
    return !C.P.IsCxx && S.Kind == StmtKind::Declaration && S.Declarators.empty();
  }

  /// Whether the host can run S itself, apart from the statements under it.
  bool controlRunsOnHost(const Stmt &S, Fetching Fetch = Fetching::Never) const {
    const auto FitsDeclarator = [&](const Declarator &Each) {
      if (Each.Init == nullptr)
        return Each.Var->Ty->isScalar();
      return Each.Var->Ty->isScalar() && !Each.Var->IsReference && runsOnHost(Each.Init) &&
             (Each.Var->Ty->Kind != TypeKind::Pointer || Each.Init->Kind == ExprKind::Variable);
    };
    if (declaresTypeForKernel(S))
      return false;
    const bool IsInLoopHeader = S.Parent->Init == &S;
    const auto StaysOnHost = [&](const Declarator &Each) { return !C.OnDevice.contains(Each.Var); };
    return S.Kind != StmtKind::Opaque && S.Kind != StmtKind::RangeFor && S.Kind != StmtKind::Goto &&
           S.Kind != StmtKind::Label && !isDirective(S, DirectiveKind::Atomic) &&
           llvm::all_of(S.Declarators, FitsDeclarator) &&
           (!IsInLoopHeader || llvm::all_of(S.Declarators, StaysOnHost)) &&
           runsOnHost(S.Value, Fetch) && runsOnHost(S.Step) &&
           (S.Init == nullptr || controlRunsOnHost(*S.Init));
  }

  bool runsOnHost(const Stmt &S) const {
    const LoopSite *Site = C.siteOf(S);
    return controlRunsOnHost(S) && (Site == nullptr || !classifyLoop(C, *Site, S).IsParallel) &&
           llvm::all_of(S.Children, [&](const Stmt *Child) { return runsOnHost(*Child); });
  }

  bool isParallelLoop(const Stmt &S) const {
    const LoopSite *Site = C.siteOf(unwrapped(S));
    if (Site == nullptr || effectsOf(S).CallLevel == Level::Gang)
      return false;
    const LoopClass Class = classifyLoop(C, *Site, S);
    if (!Class.IsParallel)
      return isParallelNest(C, S);
    return Class.Carried.empty() &&
           (Class.IsPromised || Class.Kept.empty() || isParallelNest(C, S));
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
    const std::array Before{Pieces.size(), HostLoops.size(), Declared.size()};
    const LoopSite *Site = C.siteOf(S);
    const bool MayDescend = (hasParallelism(C, S) || jumpOutOf(S) != nullptr) &&
                            controlRunsOnHost(S, Fetching::Allowed) && hasPlainClauses(S) &&
                            !(Site != nullptr && classifyLoop(C, *Site, S).IsParallel);
    if (MayDescend && splitChildren(S)) {
      if (Site != nullptr)
        HostLoops.push_back(Site);
      return true;
    }
    Pieces.resize(Before[0]);
    HostLoops.resize(Before[1]);
    Declared.resize(Before[2]);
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
    if (declaresTypeForKernel(S) || S.Value != nullptr || !llvm::all_of(S.Declarators, IsPlain))
      return false;
    for (const Declarator &Each : S.Declarators)
      if (Each.Init != nullptr || !Each.Var->Ty->isScalar())
        Declared.push_back(Each.Var);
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

  const LowerContext &C;
  /// Variables that the region declares between its kernels, and that live in device memory.
  std::vector<const Variable *> Declared;
};

/// Whether the program can tell how many gangs there are, or gives each gang data to work in.
bool needsRedundantGangs(const LowerContext &C, const VariableSet &Exposed) {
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
bool keepsGangLoopInOrder(const LowerContext &C) {
  bool Found = false;
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    if (Site == nullptr || !Site->HasDirective)
      return true;
    const LoopClass Class = classifyLoop(C, *Site, *C.Body);
    Found = Found || (Class.IsPromised && !Class.IsParallel);
    return !Class.IsPromised;
  });
  return Found;
}

/// The variables whose new values the function's other asynchronous regions may have yet to bring
/// back. A queued upload sees those values, and a kernel's argument would not.
VariableSet resultsInFlight(const LowerContext &C) {
  VariableSet Result;
  if (!C.isKernels() || !C.find(ClauseKind::Async))
    return Result;
  for (const DirectiveKind Kind :
       {DirectiveKind::Parallel, DirectiveKind::ParallelLoop, DirectiveKind::Kernels,
        DirectiveKind::KernelsLoop, DirectiveKind::Serial, DirectiveKind::SerialLoop})
    for (const Stmt *Other : directivesIn(*C.Owner.Code->Body, Kind))
      if (Other != C.Construct && Other->Pragma->has(ClauseKind::Async))
        Result.merge(VariableSet(effectsOf(*Other).Written));
  return Result;
}

void findDataOnDevice(LowerContext &C, const VariableSet &Exposed) {
  const VariableSet Reduced = variablesIn(clausesOf(*C.Construct), ClauseKind::Reduction);
  const VariableSet Written = effectsOf(*C.Body).Written;
  const VariableSet InFlight = resultsInFlight(C);
  // Such a clause may change what is present after the host has read it.
  const bool AlwaysUploads = llvm::any_of(C.Construct->Pragma->Clauses,
                                          [](const Clause &Each) { return Each.Has.AlwaysIn; });
  for (const Variable *V : Exposed) {
    const bool IsAwaited = InFlight.contains(V) && readsIncomingValue(*C.Body, *V);
    // The region and its routines must see each other's changes.
    const bool IsExchanged =
        useByRoutines(C, *V) >= (Written.contains(V) ? GlobalUse::Reads : GlobalUse::Writes);
    const bool IsPresentScalar = V->Ty->isScalar() && isSharedWithProgram(C, *V) &&
                                 (mayBePresent(C, *V) || Reduced.contains(V) || IsExchanged ||
                                  IsAwaited || (AlwaysUploads && mayBePresentUnseen(C, *V)));
    // Gangs can share one copy of firstprivate data that none of them changes.
    const bool IsConstantCopy = privateClause(C, *V) == ClauseKind::Firstprivate &&
                                V->Ty->Kind == TypeKind::Array && V->Ty->Size != 0 &&
                                !mayWriteThrough(*C.Body, *V);
    if (IsPresentScalar || IsConstantCopy || isExchangedPointer(C, *V) ||
        C.MayBeAliased.contains(V))
      C.OnDevice.insert(V);
  }
}

} // namespace

bool isPrivateData(const LowerContext &C, const Variable &V) {
  bool IsData = !V.Ty->isScalar() && !isUnchangedObject(*C.Body, V);
  for (const ClauseKind Kind : {ClauseKind::Private, ClauseKind::Firstprivate})
    forEachOperand(clausesOf(*C.Construct), Kind, [&](const ClauseUse &Use, const Operand &Item) {
      IsData = IsData || (Use.variableOf(Item) == &V && !Item.Subscripts.empty());
    });
  return IsData;
}

Split splitRegion(LowerContext &C) {
  const VariableSet Exposed = exposedVariables(C, *C.Body);
  findDataOnDevice(C, Exposed);
  const bool IsSerial = C.Construct->Pragma->isSerial();
  if (IsSerial || needsRedundantGangs(C, Exposed) || !hasParallelism(C, *C.Body)) {
    const bool HasOneGang = IsSerial || C.isKernels() || keepsGangLoopInOrder(C);
    const Piece Whole{{C.Body}, HasOneGang ? Gangs::One : Gangs::Redundant};
    C.OnDevice.merge(resultsOf(C, Whole));
    return {{Whole}};
  }
  // What one attempt leaves on the device, the next keeps from the host. Larger kernels may then
  // need less of it there, so only the last attempt's needs count.
  const VariableSet Given = C.OnDevice;
  while (true) {
    Splitter Attempt(C);
    Attempt.run();
    VariableSet Needed = Attempt.dataOnDevice();
    const size_t Known = C.OnDevice.size();
    C.OnDevice.insert(Needed.begin(), Needed.end());
    if (C.OnDevice.size() == Known) {
      Needed.insert(Given.begin(), Given.end());
      C.OnDevice = std::move(Needed);
      return {std::move(Attempt.Pieces), std::move(Attempt.HostLoops)};
    }
  }
}

} // namespace acc2cuda
