// Has the host check that a loop keeps to the section of which its threads have copies.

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
  const Dimension Own{Section.Start.empty() ? "0" : C.spell(Section.Start),
                      C.spell(Section.Length)};
  if (Touched && !Touched->MayOverrun &&
      (Touched->Start != Own.Start || Touched->Length != Own.Length))
    Items.add({.Form = DataForm::PrivateSection,
               .Name = C.spell(Item.Range),
               .Dimensions = {Own, {Touched->Start, Touched->Length}},
               .IsCovered = true});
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

} // namespace acc2cuda
