// Runs the passes over device code, and numbers the globals that it reaches.

#include "PointerTables.h"

using namespace clang;

namespace acc2cuda {

static DeviceGlobal describe(const Unit &U, const VarDecl &V) {
  const QualType Element = U.AST.getBaseElementType(V.getType().getNonReferenceType());
  const bool IsVector = isStdClass(V.getType().getNonReferenceType(), "vector");
  return {.HostName = hostName(U, V),
          .Symbol = symbolOf(U, V),
          .Declared = U.Tokens.indexOf(V.getLocation()),
          .IsConstant = Element.isConstQualified() && !Element->isPointerType() && !IsVector,
          .IsInDeclare = U.DeclaredGlobals.contains(&V),
          .IsPointer = V.getType()->isPointerType(),
          .IsVector = IsVector,
          .IsReadOnly = Element.isConstQualified()};
}

static void numberGlobals(const Unit &U, const CallGraph &Graph) {
  DeviceSupport &Device = U.Out.Device;
  llvm::DenseMap<const VarDecl *, unsigned> Numbers;
  for (const Site &Each : Graph.Sites)
    for (const VarDecl *Global : Each.Globals)
      if (Numbers.try_emplace(Global, Device.Globals.size()).second)
        Device.Globals.push_back(describe(U, *Global));
  for (const auto [Loc, Global] : Graph.GlobalAt)
    if (const std::optional<TokenIndex> At = U.Tokens.indexOf(Loc))
      Device.GlobalUses[*At] = Numbers.lookup(Global);

  for (const Site &Root : Graph.Sites) {
    if (Root.Region == nullptr)
      continue;
    llvm::SetVector<const Site *> Reached;
    Reached.insert(&Root);
    for (size_t Next = 0; Next < Reached.size(); ++Next) {
      const Site &Each = *Reached[Next];
      Reached.insert_range(Each.Callees);
      for (const VarDecl *Global : Each.Globals)
        Device.GlobalsOfRegion[Root.Region->Pragma].insert(Numbers.lookup(Global));
    }
  }
}

llvm::DenseSet<const FunctionDecl *> prepareDeviceCode(Unit &U) {
  Editor Edits(U);
  const CallGraph Graph = buildCallGraph(U);
  numberGlobals(U, Graph);
  summarisePointers(U, Graph);
  followAttributes(U, Graph);
  const UnalignedPlaces Unaligned = findUnalignedPlaces(U, Graph);
  // Where two passes wrap the same tokens, the earlier one's text goes outside.
  if (U.Out.IsCxx && !Graph.Sites.empty()) {
    keepHostOverloads(U, Edits);
    renameOwnOverloads(U, Edits);
  }
  hideUnsignedSubscripts(U, Graph, Edits);
  wrapSignedArithmetic(U, Graph, Unaligned, Edits);
  guardUnalignedAccesses(Unaligned, Edits);
  keepLocalLayouts(U, Graph, Edits);
  lowerNumbers(U, Graph, Edits);
  redirectUses(U, Graph, Edits);
  avoidNvccFaults(U, Graph, Edits);
  if (U.Out.IsCxx)
    prepareCxx(U, Graph, Edits);
  else
    prepareC(U, Graph, Edits);
  Edits.finish();

  DeviceSupport &Device = U.Out.Device;
  Device.NeedsDeviceLink = !Graph.Imported.empty();
  llvm::DenseSet<const FunctionDecl *> Reached;
  for (const Site &Each : Graph.Sites) {
    if (Each.Function == nullptr || !Each.IsUsers)
      continue;
    Reached.insert(Each.Function);
    Device.HasRoutines = true;
    Device.NeedsDeviceLink |= isExported(U, *Each.Function);
  }
  return Reached;
}

} // namespace acc2cuda
