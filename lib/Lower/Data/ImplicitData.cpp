// Maps what a region uses and no clause names, by the steps in ImplicitData.h.

#include "Data/ImplicitData.h"

#include "ComputeConstruct.h"
#include "acc2cuda/Analysis/Extents.h"

namespace acc2cuda {

bool ImplicitItems::isNamed(const std::string &Base) const {
  return llvm::any_of(Result.Data, [&](const DataItem &Item) {
    return toProse(Item.Base) == Base && Item.Form != DataForm::StoredPointers &&
           !(Item.Form == DataForm::Pointee && Item.Action == ClauseKind::NoCreate);
  });
}

bool ImplicitItems::followsPointersOf(const std::string &Name) const {
  return llvm::any_of(Result.Data, [&](const DataItem &Item) {
    return Item.Name == Name && Item.Form == DataForm::StoredPointers;
  });
}

void ImplicitItems::add(DataItem Item) {
  Item.IsImplicit = true;
  if (!Item.IsCovered)
    C.Report.remark(C.Construct->Range.Begin, "data", describe(Item));
  Result.Data.push_back(std::move(Item));
}

void ImplicitItems::removeObject(const std::string &Base) {
  std::erase_if(Result.Data, [&](const DataItem &Item) {
    return toProse(Item.Base) == Base && Item.Form == DataForm::Object && Item.IsImplicit;
  });
}

ClauseKind ImplicitItems::actionFor(const Variable &V, bool IsConst) const {
  if (Default.DefaultPresent && !V.Ty->isScalar() && !IsConst)
    return ClauseKind::Present;
  return IsConst || !mayWriteObject(*C.Body, V) ? ClauseKind::Copyin : ClauseKind::Copy;
}

void ImplicitItems::noteWriter(const std::string &Text, const Type *T) {
  if (T == nullptr || T->Element == nullptr || !T->Element->IsConst)
    Writers.push_back({.Form = DataForm::WrittenThrough,
                       .Name = Text,
                       .Base = host::named(Text),
                       .BaseType = T,
                       .IsCovered = true});
}

void ImplicitItems::addWriters() {
  const auto IsOnlyCopiedIn = [](const DataItem &Item) {
    return mayBringVectors(Item) ||
           (Item.IsImplicit && !Item.IsCovered && Item.Action == ClauseKind::Copyin &&
            (Item.BaseType == nullptr || Item.Form != DataForm::Object || !Item.BaseType->IsConst));
  };
  if (llvm::any_of(Result.Data, IsOnlyCopiedIn))
    for (DataItem &Each : Writers)
      add(std::move(Each));
}

void addImplicitItems(const LowerContext &C, LoweredRegion &Result) {
  ImplicitItems Items(C, Result);
  addVariables(C, Result, Items);
  addRoutineGlobals(C, Items);
  addStoredPointers(C, Result, Items);
  addPrivateSections(C, Items);
  addStoredBounds(C, Result, Items);
  addLoneScalars(C, Items);
  Items.addWriters();
}

} // namespace acc2cuda
