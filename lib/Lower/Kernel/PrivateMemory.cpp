// Puts each private copy in registers, shared memory or global memory.

#include "Schedule/Schedule.h"

namespace acc2cuda {
namespace {

/// Local memory is reserved for every thread that the device can hold, used or not.
constexpr std::uint64_t LocalLimit = 8ULL * 1024;

std::uint64_t constantBytes(const PrivateCopy &Copy) {
  if (!Copy.Section)
    return Copy.Var->Ty->Size;
  return Copy.Section->IsConstant
             ? Copy.Section->Length.number().value_or(0) * Copy.Var->Ty->Element->Size
             : 0;
}

bool isUnseenCall(const Expr &E) {
  return E.Kind == ExprKind::Call &&
         (E.Target == nullptr || (!E.Target->FromSystem && E.Target->Definition == nullptr));
}

/// Whether S, or what it calls, may have an atomic construct whose target it does not name.
bool hasIndirectAtomic(const Stmt &S) {
  const auto IsIndirect = [](const Stmt *Atomic) {
    const auto Match = matchAtomic(*Atomic);
    const auto *Operation = std::get_if<AtomicOperation>(&Match);
    const Variable *Target = Operation != nullptr ? owningVariable(*Operation->Target) : nullptr;
    return Target == nullptr || Target->IsReference || Target->Where == Storage::Captured;
  };
  const auto HasOwn = [&](const Stmt &Code) {
    bool Found = llvm::any_of(directivesIn(Code, DirectiveKind::Atomic), IsIndirect);
    walkExpressions(Code, [&](const Expr &E) { return !(Found = Found || isUnseenCall(E)); });
    return Found;
  };
  return HasOwn(S) ||
         llvm::any_of(calleesOf(S), [&](const Function *F) { return HasOwn(*F->Body); });
}

bool mayCallAtomic(const Expr &Call) {
  const Function *Called = Call.Target != nullptr ? Call.Target->Definition : nullptr;
  return Called != nullptr ? hasIndirectAtomic(*Called->Body) : isUnseenCall(Call);
}

/// Whether S may update V atomically: by name, through a pointer, or in a function that it calls.
bool updatesAtomically(const Stmt &S, const Variable &V) {
  bool Found =
      atomicTargets(S).contains(&V) || (effectsOf(S).Escaped.contains(&V) && hasIndirectAtomic(S));
  walkExpressions(S, [&](const Expr &E) {
    Found = Found ||
            (E.Kind == ExprKind::Call && effectsOf(E).Addressed.contains(&V) && mayCallAtomic(E));
    return !Found;
  });
  return Found;
}

} // namespace

bool isUnchangedObject(const Stmt &S, const Variable &V) {
  if (V.Ty->Kind != TypeKind::Record && V.Ty->Kind != TypeKind::Closure)
    return false;
  const Effects Does = effectsOf(S);
  return !Does.Written.contains(&V) && !Does.Escaped.contains(&V);
}

bool PrivateMemory::mustBeShared(const Variable &V, const Stmt &Scope, Axes Team) const {
  if (Team == 0 || V.IsDeviceConstant)
    return false;
  const bool IsScalar = V.Ty->isScalar();
  const auto MayChange = [&] {
    const Effects Does = effectsOf(Scope);
    return Does.Written.contains(&V) || (Does.Escaped.contains(&V) && Does.WritesIndirectly);
  };
  // One thread writes through a reference for all, and so through a private copy of one.
  if (V.IsReference)
    return !isDeclaredIn(V, Scope.Range) && MayChange();
  if (IsScalar && !MayChange())
    return false;
  bool IsShared = !IsScalar && (V.Ty->Size == 0 || V.Ty->Size > LocalLimit);
  const auto Check = [&](const Expr *E) {
    if (E == nullptr)
      return;
    const Effects Does = effectsOf(*E);
    IsShared = IsShared || Does.Escaped.contains(&V) ||
               (Does.CallLevel != Level::Seq && Does.Addressed.contains(&V));
  };
  walk(Scope, [&](const Stmt &S) {
    const auto Spread = Plan.Loops.find(&S);
    if (Spread == Plan.Loops.end() || (Spread->second.Along & axis::Block) == 0) {
      for (const Declarator &Each : S.Declarators) {
        Check(Each.Init);
        IsShared = IsShared || (S.Kind == StmtKind::RangeFor && Each.Var->IsReference &&
                                !Each.Var->Ty->IsConst && owningVariable(*S.Value) == &V);
        IsShared = IsShared ||
                   (Each.Init != nullptr && Each.Var->IsReference && !Each.Init->IsReadOnly &&
                    rootVariable(*Each.Init) == &V && effectsOf(*Each.Init).Addressed.contains(&V));
      }
      Check(S.Value);
      Check(S.Step);
      return !IsShared;
    }
    if (!exposedVariables(C, S).contains(&V) ||
        Spread->second.Classes.front().Temporaries.contains(&V))
      return false;
    const Effects Does = effectsOf(S);
    IsShared = IsShared || updatesAtomically(S, V) ||
               (!IsScalar && (Does.Written.contains(&V) || Does.Escaped.contains(&V)));
    return false;
  });
  return IsShared;
}

bool PrivateMemory::isWorkArray(const Declarator &Declared, const Stmt &S) const {
  const Variable &V = *Declared.Var;
  if (C.Construct == nullptr || S.Value != nullptr || V.Ty->Size <= LargestOnStack ||
      V.IsReference || V.Ty->IsConst)
    return false;
  const Type *Element = V.Ty;
  while (Element->Kind == TypeKind::Array)
    Element = Element->Element;
  return (!C.P.IsCxx || isPlainNumber(*Element)) && S.Parent->Kind == StmtKind::Block &&
         jumpInto(*S.Parent) == nullptr &&
         llvm::none_of(S.Parent->Children,
                       [](const Stmt *Each) { return Each->Kind == StmtKind::Label; }) &&
         (Declared.Init == nullptr || isZeroList(C.P.Source, Declared.Init->Range));
}

PrivateCopy PrivateMemory::place(PrivateCopy Copy, Axes Team, TokenIndex At) {
  Copy.Number = Count++;
  Copy.Workers = Plan.MaxWorkers;
  if (Team != 0)
    Copy.For = Team == axis::Vector ? Owner::Worker : Owner::Gang;
  HasTeamMemory = HasTeamMemory || Team != 0;
  const std::uint64_t Bytes = constantBytes(Copy);
  const std::uint64_t ForBlock = Copy.For == Owner::Worker ? Bytes * Plan.MaxWorkers : Bytes;
  if (Copy.For == Owner::Thread && Bytes != 0 && (Bytes <= LocalLimit || C.Construct == nullptr)) {
    Copy.In = Memory::Local;
  } else if (Copy.For != Owner::Thread && Bytes != 0 &&
             SharedBytes + ForBlock <= SharedForPrivates) {
    Copy.In = Memory::Shared;
    SharedBytes += ForBlock;
  } else {
    Copy.In = Memory::Global;
    if (C.Construct == nullptr)
      C.Report.error(At, "a routine's private copy of " + quoted(*Copy.Var) +
                             " needs a constant size, and a team's copies may take 32 KiB in "
                             "all; make it private in the caller and pass it in");
  }
  return Copy;
}

std::optional<PrivateCopy> PrivateMemory::read(const ClauseUse &Use, const Operand &Item) const {
  const Variable *V = Use.variableOf(Item);
  if (V == nullptr) {
    C.Report.error(Item.Range.Begin, "only a variable or a section of one can be private; copy '" +
                                         C.spell(Item.Base) + "' to a local variable first");
    return std::nullopt;
  }
  if (V->Ty->Kind == TypeKind::Container) {
    C.Report.error(Item.Range.Begin, "a container cannot be private on the device; use a "
                                     "built-in array, a std::array or a section of a pointer");
    return std::nullopt;
  }
  PrivateCopy Copy{.Var = V, .IsInitialised = Use.Written->Kind == ClauseKind::Firstprivate};
  if (V->Ty->Size != 0 && V->Ty->Kind != TypeKind::Pointer)
    return Copy;
  if (!Item.Subscripts.empty() || !V->DeclaredBound.empty())
    Copy.Section = privateSection(C, Use, Item);
  else if (V->Ty->IsVariableLength)
    Copy.Section = {0, host::lengthOf(host::variable(*V))};
  if (Copy.Section && V->Ty->Element->Size == 0)
    C.Report.error(Item.Range.Begin, "the rows of a private array must have a constant length");
  for (const Subscript &Each : Item.Subscripts)
    for (const TokenRange Part : {Each.Start, Each.Length})
      if (!Part.empty() && C.Construct != nullptr && !isKnownAtLaunch(C, Use.at(Part), Root))
        C.Report.error(Part.Begin, "the bounds of a private section must be known before the "
                                   "kernel starts; give the largest that it can be");
  return Copy;
}

} // namespace acc2cuda
