// Decides how the pointers that kernels take, or load from memory, come by their device addresses.

#include "Data/ImplicitData.h"

#include "acc2cuda/Analysis/Extents.h"

namespace acc2cuda {
namespace {

/// The host's variable of a bare pointer in such a clause would get the device's value.
void checkCopiedPointer(const LowerContext &C, const Variable &V) {
  const auto IsCopiedOut = [&](const NamedData &Each) {
    return Each.Base->Var == &V && !Each.IsSection && V.DeclaredBound.empty() &&
           (Each.Clause == ClauseKind::Copy || Each.Clause == ClauseKind::Copyout);
  };
  if (V.Ty->Kind == TypeKind::Pointer && !C.declares(V) && !privateClause(C, V) &&
      llvm::any_of(visibleData(C), IsCopiedOut) && isLiveAfter(*C.Owner.Code, *C.Construct, V))
    C.Report.error(C.Construct->Range.Begin,
                   "this region changes the pointer " + quoted(V) +
                       ", whose new value cannot be copied out; keep an offset in an integer, "
                       "and add it on the host");
}

bool mayChangeClosure(const LowerContext &C, const Variable &V) {
  if (!pointersOf(C, V).MayChange)
    return false;
  // All instantiations share the kernel's text.
  bool Changes = false;
  for (const AnnotatedFunction &F : C.P.Annotated) {
    if (F.Code->Body->Range != C.Owner.Code->Body->Range)
      continue;
    for (const Stmt *Region : directivesIn(*F.Code->Body, C.Construct->Pragma->Kind))
      if (Region->Pragma == C.Construct->Pragma)
        for (const Variable *Same : effectsOf(*Region->Children.front()).Mentioned)
          Changes = Changes || (Same->Declared == V.Declared &&
                                mayWriteObject(*Region->Children.front(), *Same));
  }
  return Changes;
}

void completeParameter(const LowerContext &C, Parameter &Each) {
  const Variable &V = *Each.Var;
  const PointerSummary &Summary = pointersOf(C, V);
  if (Each.How == Passing::Address && V.Ty->Kind == TypeKind::Pointer) {
    Each.IsEnd = Summary.IsEnd && !Each.MayBeAbsent;
    Each.Bounds = Summary.Bounds;
    // The front end does not see what is done with a vector's iterator, which may be `end()`.
    Each.IsLimit = Each.IsLimit || (V.HostName.ends_with(".base()") && !Each.MayBeAbsent);
    Each.IsPoisonedIfAbsent =
        Each.MayBeAbsent && Summary.IsFollowed && visibleClause(C, V) != ClauseKind::NoCreate;
  } else if (V.Ty->Kind == TypeKind::Closure) {
    Each.Pointers = Summary.Table;
    Each.KeepsChanges = keepsChanges(C, V);
    Each.IsInMemory = Summary.IsLarge && !Each.KeepsChanges && !mayChangeClosure(C, V);
  } else if (privateClause(C, V) == ClauseKind::Firstprivate && !V.Ty->isScalar() &&
             Each.How != Passing::Object) {
    Each.Pointers = Summary.Table;
  }
}

/// Whether kernels find what V holds, or leads to, in the program's own data.
bool leadsToMappedData(const LowerContext &C, const Parameter &Each) {
  const Variable &V = *Each.Var;
  if (C.declares(V) || privateClause(C, V) == ClauseKind::Private)
    return false;
  return V.Ty->Kind == TypeKind::Container || Each.How == Passing::Reference ||
         Each.How == Passing::Address ||
         (Each.How == Passing::Temporary && V.Ty->Kind == TypeKind::Pointer);
}

void addFor(const LowerContext &C, ImplicitItems &Items, const Variable &V) {
  const PointerSummary &Summary = pointersOf(C, V);
  if (Summary.Table.empty() || Items.followsPointersOf(V.HostName))
    return;
  // Instantiations that nothing tells apart must agree. The table still says what is never written.
  const bool HasTwin =
      llvm::any_of(C.P.Annotated, [&](const AnnotatedFunction &F) { return isTwin(C, F); });
  ClauseKind Action =
      HasTwin || mayWriteThrough(*C.Body, V) ? ClauseKind::Copy : ClauseKind::Copyin;
  if (Items.Default.DefaultPresent)
    Action = ClauseKind::Present;
  for (const std::string &Path : Summary.Vectors) {
    const std::string Name = V.Where == Storage::This ? Path.substr(1) : V.HostName + Path;
    if (!C.Options.HeapIsManaged && !Items.isNamed(Name))
      C.Report.remark(C.Construct->Range.Begin, "data",
                      describe({.Action = Action, .Name = Name, .IsImplicit = true}));
  }
  Items.add(
      {.Action = Action,
       .Form = DataForm::StoredPointers,
       .Name = V.HostName,
       .Base = V.Where == Storage::This ? host::prefix("*", host::variable(V)) : host::variable(V),
       .BaseType = V.Where == Storage::This ? V.Ty->Element : V.Ty,
       .IsCovered = true,
       .Pointers = Summary.Table});
}

} // namespace

const PointerSummary &pointersAt(const LowerContext &C, std::optional<TokenIndex> Declared) {
  static const PointerSummary None;
  const auto Region = C.P.Device.PointersOfRegion.find(C.Construct->Pragma);
  if (!Declared || Region == C.P.Device.PointersOfRegion.end())
    return None;
  const auto Found = Region->second.find(*Declared);
  return Found != Region->second.end() ? Found->second : None;
}

bool isTwin(const LowerContext &C, const AnnotatedFunction &F) {
  return &F != &C.Owner && F.Code->Body->Range == C.Owner.Code->Body->Range &&
         F.Place.Selector == C.Owner.Place.Selector;
}

const PointerSummary &pointersOf(const LowerContext &C, const Variable &V) {
  return pointersAt(C, V.Where == Storage::This ? C.Construct->Pragma->Range.Begin : V.Declared);
}

bool keepsChanges(const LowerContext &C, const Variable &V) {
  return C.Construct != nullptr && V.Ty->Kind == TypeKind::Closure && isSharedWithProgram(C, V) &&
         mayChangeClosure(C, V);
}

void addStoredPointers(const LowerContext &C, LoweredRegion &Region, ImplicitItems &Items) {
  for (const Variable *V : effectsOf(*C.Body).Written)
    checkCopiedPointer(C, *V);
  for (Node &Launch : Region.Launches) {
    for (op::Kernel *K : opsOf<op::Kernel>(Launch))
      for (Parameter &Each : K->Parameters) {
        completeParameter(C, Each);
        if (leadsToMappedData(C, Each))
          addFor(C, Items, *Each.Var);
      }
    for (op::Declare *Declared : opsOf<op::Declare>(Launch)) {
      PrivateCopy &Copy = Declared->Copy;
      if (Copy.IsInitialised && !Copy.Section && Copy.Var->Ty->Kind == TypeKind::Pointer)
        addFor(C, Items, *Copy.Var);
      else if (Copy.IsInitialised)
        Copy.Pointers = pointersOf(C, *Copy.Var).Table;
    }
  }
}

} // namespace acc2cuda
