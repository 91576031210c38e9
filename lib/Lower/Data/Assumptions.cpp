// Has the launch check what a region's kernels assume of its sections and pointers.

#include "Data/ImplicitData.h"

#include "acc2cuda/Analysis/Extents.h"

namespace acc2cuda {
namespace {

/// A whole array is private even if a section is named, but it does not show the program's data.
bool hidesOtherElements(const LowerContext &C, ClauseKind Kind, const Variable &V) {
  return V.Ty->Kind == TypeKind::Pointer || V.Ty->Size == 0 || Kind == ClauseKind::Reduction ||
         (Kind == ClauseKind::Private && visibleClause(C, V));
}

void addCheck(const LowerContext &C, ImplicitItems &Items, const ClauseUse &Use,
              const Operand &Item) {
  const Variable *V = Use.variableOf(Item);
  if (V == nullptr || C.declares(*V) || Item.Subscripts.empty() ||
      !hidesOtherElements(C, Use.Written->Kind, *V))
    return;
  const Subscript &Section = Item.Subscripts.front();
  const auto IsKnown = [&](TokenRange Part) {
    return Part.empty() || isKnownAtLaunch(C, Use.at(Part), *C.Body);
  };
  if (!Section.IsSection || Section.Length.empty() || !IsKnown(Section.Start) ||
      !IsKnown(Section.Length))
    return;
  const std::optional<Extent> Touched = extentWithin(
      *C.Body, unwrapped(*Use.Holder->Children.front()), *V, launchContextOf(C, *C.Body));
  const Dimension Own{Section.Start.empty() ? 0 : C.written(Section.Start),
                      C.written(Section.Length)};
  if (Touched && !Touched->MayOverrun &&
      (Touched->Start != Own.Start || Touched->Length != Own.Length))
    Items.add({.Form = DataForm::PrivateSection,
               .Name = C.spell(Item.Range),
               .Dimensions = {Own, {Touched->Start, Touched->Length}},
               .IsCovered = true});
}

/// The region's body in each instantiation that nothing tells from this one, and that therefore
/// needs the same checks. Only its private scalars count as copies.
std::vector<std::pair<const Stmt *, LaunchContext>> twinsOf(const LowerContext &C) {
  LaunchContext Own = launchContextOf(C, *C.Body);
  std::erase_if(Own.Copies, [&](const Variable *V) { return isSharedWithProgram(C, *V); });
  std::vector<std::pair<const Stmt *, LaunchContext>> Result = {{C.Body, Own}};
  for (const AnnotatedFunction &F : C.P.Annotated) {
    if (!isTwin(C, F))
      continue;
    for (const Stmt *Region : directivesIn(*F.Code->Body, C.Construct->Pragma->Kind)) {
      if (Region->Pragma != C.Construct->Pragma)
        continue;
      auto &[Body, Known] = Result.emplace_back(Region->Children.front(), Own);
      for (VariableSet *Set : {&Known.KnownAtLaunch, &Known.Current, &Known.Copies}) {
        const VariableSet Ours = std::exchange(*Set, {});
        for (const Variable *V : effectsOf(*Body).Mentioned)
          if (llvm::any_of(Ours,
                           [&](const Variable *Same) { return Same->Declared == V->Declared; }))
            Set->insert(V);
      }
    }
  }
  return Result;
}

/// The type of the item's elements, if it brings a table of pointers to numbers by inference.
const Type *rowOf(const DataItem &Item) {
  if (!Item.IsImplicit || Item.IsCovered || Item.Action > ClauseKind::Copyin ||
      Item.BaseType == nullptr || Item.BaseType->IsClass ||
      Item.BaseType->Kind != (Item.Form == DataForm::Object ? TypeKind::Array : TypeKind::Pointer))
    return nullptr;
  const Type *Row = Item.BaseType->Element;
  return Row->Kind == TypeKind::Pointer && Row->Element->isScalar() &&
                 Row->Element->Kind != TypeKind::Pointer
             ? Row
             : nullptr;
}

} // namespace

void addPrivateSections(const LowerContext &C, ImplicitItems &Items) {
  walk(*C.Construct, [&](const Stmt &S) {
    if (S.Pragma == nullptr || S.Children.empty())
      return true;
    for (const ClauseKind Kind :
         {ClauseKind::Private, ClauseKind::Firstprivate, ClauseKind::Reduction})
      forEachOperand(clausesOf(S), Kind, [&](const ClauseUse &Use, const Operand &Item) {
        addCheck(C, Items, Use, Item);
      });
    return true;
  });
}

void addStoredBounds(const LowerContext &C, const LoweredRegion &Region, ImplicitItems &Items) {
  // A stored pointer may lead into a section that was inferred for another.
  std::map<std::uint64_t, HostExpr> Inferred;
  for (const DataItem &Item : Region.Data)
    if ((Item.IsExact || Item.MayOverrun) && Item.Action != ClauseKind::Present)
      Inferred.try_emplace(Item.BaseType->Element->Size, Item.Base);
  // The launch also brings a table's rows by these bounds, if they are absent.
  for (const DataItem &Item : Region.Data)
    if (const Type *Row = rowOf(Item))
      Inferred.try_emplace(Row->Element->Size, host::element(Item.Base));
  for (const auto &[Size, Base] : Inferred) {
    std::set<std::tuple<std::string, HostExpr, HostExpr>> Bounds;
    std::set<std::string> Unbounded;
    for (const auto &[Body, Known] : twinsOf(C))
      for (const auto &[Name, Touched] : storedExtentsOf(*Body, Known, Size))
        if (Touched)
          Bounds.emplace(Name, Touched->Start, Touched->Length);
        else
          Unbounded.insert(Name);
    for (const auto &[Name, Start, Length] : Bounds)
      if (!Unbounded.contains(Name) && !Unbounded.contains("*"))
        Items.add({.Form = DataForm::StoredBounds,
                   .Name = Name,
                   .Base = Base,
                   .Dimensions = {{Start, Length}},
                   .IsCovered = true});
  }
}

void addLoneScalars(const LowerContext &C, ImplicitItems &Items) {
  std::map<std::string, std::set<std::string>> Scalars;
  for (const auto &[Body, Known] : twinsOf(C)) {
    for (LoneScalar &Each : loneScalarsOf(*Body, Known)) {
      const Variable &V = *Each.Scalar;
      std::string Name = holds(effectsOf(*Body).Mentioned, V) ? V.HostName : "";
      for (const DeviceGlobal *Global : routineGlobals(C))
        if (Name.empty() && Global->Declared == V.Declared && V.Declared < C.Construct->Range.Begin)
          Name = Global->HostName;
      if (!Name.empty())
        Scalars[Name].merge(Each.Pointers);
    }
  }
  for (const auto &[Name, Pointers] : Scalars)
    Items.add({.Form = DataForm::LoneScalar,
               .Name = Name,
               .Base = host::named(Name),
               .IsCovered = true,
               .Pointers = llvm::join(Pointers, " ")});
}

} // namespace acc2cuda
