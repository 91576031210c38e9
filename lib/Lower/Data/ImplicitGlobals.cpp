// Maps the globals that a region's routines use.

#include "Data/ImplicitData.h"

#include "acc2cuda/Analysis/Extents.h"

namespace acc2cuda {
namespace {

/// The plan does not know a global's qualifiers, and these are the ones that ask the most.
const Type *typeOf(const DeviceGlobal &Global) {
  static const Type Pointer{.Kind = TypeKind::Pointer, .IsConst = true, .IsRestrict = true};
  return Global.IsPointer ? &Pointer : nullptr;
}

void addGlobal(const LowerContext &C, ImplicitItems &Items, const DeviceGlobal &Global) {
  const TokenIndex At = C.Construct->Range.Begin;
  if (Global.Declared > At) {
    C.Report.error(At, "a routine that this region calls uses '" + Global.HostName +
                           "', which is declared later; name it in a declare directive");
    return;
  }
  Items.removeObject(Global.HostName);
  const bool ComesBack = (!Global.IsPointer || Global.MayBeAssigned) && !Global.IsVector &&
                         !Global.IsReadOnly &&
                         (!Global.Declared || mayWriteGlobal(*C.Body, *Global.Declared));
  Items.add({.Action = ComesBack ? ClauseKind::Copy : ClauseKind::Copyin,
             .Name = Global.HostName,
             .Base = host::named(Global.HostName),
             .BaseType = typeOf(Global)});
}

} // namespace

llvm::SmallVector<const DeviceGlobal *> routineGlobals(const LowerContext &C) {
  llvm::SmallVector<const DeviceGlobal *> Globals;
  const auto Needed = C.P.Device.GlobalsOfRegion.find(C.Construct->Pragma);
  if (Needed != C.P.Device.GlobalsOfRegion.end())
    for (const unsigned Index : Needed->second)
      if (!C.P.Device.Globals[Index].IsConstant)
        Globals.push_back(&C.P.Device.Globals[Index]);
  return Globals;
}

void addRoutineGlobals(const LowerContext &C, ImplicitItems &Items) {
  for (const DeviceGlobal *Each : routineGlobals(C))
    if (!Each->IsInDeclare)
      addGlobal(C, Items, *Each);
  for (const DeviceGlobal &Global : C.P.Device.Globals) {
    const std::string &Table = pointersAt(C, Global.Declared).Table;
    if (!Table.empty() && Global.Declared < C.Construct->Range.Begin &&
        C.P.Device.GlobalsOfRegion.contains(C.Construct->Pragma) &&
        C.P.Device.GlobalsOfRegion.at(C.Construct->Pragma)
            .contains(&Global - C.P.Device.Globals.data()))
      Items.add(
          {.Action = effectsOf(*C.Body).WritesIndirectly ? ClauseKind::Copy : ClauseKind::Copyin,
           .Form = DataForm::StoredPointers,
           .Name = Global.HostName,
           .Base = host::named(Global.HostName),
           .BaseType = typeOf(Global),
           .Attaches = true,
           .IsCovered = true,
           .Pointers = Table});
  }
}

} // namespace acc2cuda
