// Runs the passes over device code, and numbers the globals that it reaches.

#include "PointerTables.h"

#include "clang/AST/Mangle.h"

using namespace clang;

namespace acc2cuda {

static DeviceGlobal describe(const Unit &U, const CallGraph &Graph, const VarDecl &V) {
  const QualType Element = U.AST.getBaseElementType(V.getType().getNonReferenceType());
  const bool IsVector = isStdClass(V.getType().getNonReferenceType(), "vector");
  return {.HostName = hostName(U, V),
          .Symbol = symbolOf(U, V),
          .Declared = U.Tokens.indexOf(V.getLocation()),
          .IsConstant = Element.isConstQualified() && !Element->isPointerType() && !IsVector,
          .IsInDeclare = U.DeclaredGlobals.contains(&V),
          .IsPointer = V.getType()->isPointerType(),
          .IsVector = IsVector,
          .IsReadOnly = Element.isConstQualified(),
          .MayBeAssigned = Graph.Assignable.contains(&V)};
}

static void numberGlobals(const Unit &U, const CallGraph &Graph) {
  DeviceSupport &Device = U.Out.Device;
  llvm::DenseMap<const VarDecl *, unsigned> Numbers;
  for (const Site &Each : Graph.Sites)
    for (const VarDecl *Global : Each.Globals)
      if (Numbers.try_emplace(Global, Device.Globals.size()).second)
        Device.Globals.push_back(describe(U, Graph, *Global));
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

/// Where two passes wrap the same tokens, the earlier one's text goes outside.
static void editForNvcc(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  const UnalignedPlaces Unaligned = findUnalignedPlaces(U, Graph);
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
}

static void editForClang(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  checkOwners(U, Graph);
  guardUnalignedAccesses(findUnalignedPlaces(U, Graph), Edits);
  keepLocalLayouts(U, Graph, Edits);
  redirectUses(U, Graph, Edits);
}

/// Returns early if the file is abandoned.
static CallGraph prepare(const Unit &U) {
  Editor Edits(U);
  CallGraph Graph = buildCallGraph(U);
  if (isAbandoned(U))
    return Graph;
  numberGlobals(U, Graph);
  summarisePointers(U, Graph);
  followAttributes(U, Graph);
  findThreadIndexUses(U, Graph);
  if (U.Out.Device.IsForClang)
    guardIndirectCalls(U, Graph, Edits);
  redirectStops(U, Graph, Edits);
  findNeeds(U, Graph, Edits);
  (U.isCxxForClang() ? editForClang : editForNvcc)(U, Graph, Edits);
  if (isAbandoned(U))
    return Graph;
  (U.Out.IsCxx ? prepareCxx : prepareC)(U, Graph, Edits);
  Edits.finish();
  return Graph;
}

static CallGraph prepareForEither(const Unit &U) {
  DeviceSupport &Device = U.Out.Device;
  Device.IsForClang = U.Compiler == DeviceCompiler::Clang;
  DeviceSupport Untouched = Device;
  const Diagnostics Said = U.Out.Report;
  if (CallGraph Graph = prepare(U); !isAbandoned(U))
    return Graph;
  Untouched.IsForClang = true;
  Untouched.BeyondNvcc = Device.BeyondNvcc;
  Device = std::move(Untouched);
  U.Out.Report = Said;
  U.Out.Report.remark(*Device.BeyondNvcc, "routine",
                      "this is more than nvcc takes, so Clang compiles the file's device code");
  return prepare(U);
}

llvm::DenseSet<const FunctionDecl *> prepareDeviceCode(Unit &U) {
  const CallGraph Graph = prepareForEither(U);
  DeviceSupport &Device = U.Out.Device;
  ASTNameGenerator Symbols(U.AST);
  for (const FunctionDecl *F : Graph.Imported)
    if (U.routineOf(*F) != nullptr && boundName(U, *F).empty() &&
        !hasCudaKeyword(U, *F, "__device__"))
      Device.Imports.insert(Symbols.getName(F));
  llvm::DenseSet<const FunctionDecl *> Reached;
  for (const Site &Each : Graph.Sites) {
    if (Each.Function == nullptr || !Each.IsUsers)
      continue;
    Reached.insert(Each.Function);
    Device.HasRoutines = true;
    if (isExported(U, *Each.Function))
      Device.Exports.insert(Symbols.getName(Each.Function));
  }
  Device.NeedsDeviceLink = !Graph.Imported.empty() || !Device.Exports.empty();
  return Reached;
}

} // namespace acc2cuda
