// Finds how much stack and heap device code needs, and moves routines' work arrays to that heap.

#include "DevicePasses.h"
#include "acc2cuda/DeviceCode/CallDepth.h"

#include "llvm/ADT/DepthFirstIterator.h"

using namespace clang;

template <> struct llvm::GraphTraits<const acc2cuda::Site *> {
  using NodeRef = const acc2cuda::Site *;
  using ChildIteratorType = llvm::SetVector<NodeRef>::const_iterator;

  static NodeRef getEntryNode(NodeRef Entry) { return Entry; }
  // NOLINTBEGIN(readability-identifier-naming): LLVM chose these names.
  static ChildIteratorType child_begin(NodeRef Caller) { return Caller->Callees.begin(); }
  static ChildIteratorType child_end(NodeRef Caller) { return Caller->Callees.end(); }
  // NOLINTEND(readability-identifier-naming)
};

namespace acc2cuda {
namespace {

/// What one site needs for itself.
struct Frame {
  std::uint64_t StackBytes = SavedRegisterBytes;
  std::uint64_t WorkBytes = 0;
  bool UsesHeap = false;
  bool CallsImport = false;
};

} // namespace

static std::uint64_t bytesOf(const Unit &U, const VarDecl &V) {
  const std::optional<CharUnits> Size = U.AST.getTypeSizeInCharsIfKnown(V.getType());
  return V.hasLocalStorage() && !V.getType()->isReferenceType() && Size ? Size->getQuantity() : 0;
}

/// Whether the variable is only bytes, which either start as they are or are all zeros.
static bool isPlainStorage(const Unit &U, const VarDecl &V) {
  constexpr int HeapAlignment = 16;
  const auto *Construction = dyn_cast_or_null<CXXConstructExpr>(V.getInit());
  const bool IsUnset =
      !V.hasInit() || (Construction != nullptr && Construction->getNumArgs() == 0 &&
                       Construction->getParenOrBraceRange().isInvalid());
  return V.getType().isTrivialType(U.AST) && !V.getType().isConstQualified() && !V.hasAttrs() &&
         U.AST.getTypeAlignInChars(V.getType()).getQuantity() <= HeapAlignment &&
         (IsUnset || isZeroList(U.Out.Source, U.Tokens.rangeOf(V.getInit()->getSourceRange())));
}

/// `double w[N];` becomes `acc2cuda::WorkArray w_room; double (&w)[N] = w_room.take<...>(...);`.
static void moveToHeap(const Unit &U, const DeclStmt &S, const VarDecl &V, Editor &Edits) {
  const std::string Name = V.getNameAsString();
  const std::string Room = "acc2cuda_room_" + Name;
  const bool IsZeroed = isa_and_nonnull<InitListExpr>(V.getInit());
  const std::string Value = Room + (IsZeroed ? ".zeroed" : ".take") + "<decltype(" + Name + ")>(" +
                            placeLiteral(U, V.getLocation()) + ")";
  U.Out.Device.Headers.insert("work_arrays.h");
  Edits.wrap(S.getSourceRange(), "acc2cuda::WorkArray " + Room + "; ");
  if (IsZeroed)
    Edits.replace(V.getInit()->getSourceRange(),
                  V.getInitStyle() == VarDecl::CInit ? Value : " = " + Value);
  else
    Edits.wrap(V.getSourceRange(), "", " = " + Value);
  Edits.wrap(SourceRange(V.getLocation()), "(&", ")");
  U.Out.Report.remark(U.Tokens.indexOf(V.getLocation()).value_or(0), "data",
                      "each thread's '" + Name + "' is on the device's heap");
}

static Frame survey(const Unit &U, const CallGraph &Graph, const Site &In, Editor &Edits) {
  Frame Found;
  const bool IsEditable =
      In.IsUsers && In.Function != nullptr && !In.Function->isConstexprSpecified();
  forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
    Found.UsesHeap |= isa<CXXNewExpr>(S) && cast<CXXNewExpr>(S).getNumPlacementArgs() == 0;
    if (const auto *Call = dyn_cast<CallExpr>(&S); Call != nullptr && Call->getDirectCallee()) {
      const FunctionDecl *Called = Call->getDirectCallee();
      Found.UsesHeap |= llvm::is_contained({"malloc", "calloc", "operator new", "operator new[]"},
                                           Called->getNameAsString());
      Found.CallsImport |= llvm::any_of(Graph.Imported, [&](const FunctionDecl *Each) {
        return Each->getCanonicalDecl() == Called->getCanonicalDecl();
      });
    }
    const auto *Declaration = dyn_cast<DeclStmt>(&S);
    if (Declaration == nullptr)
      return;
    for (const Decl *Each : Declaration->decls()) {
      const auto *V = dyn_cast<VarDecl>(Each);
      const std::uint64_t Bytes = V != nullptr ? bytesOf(U, *V) : 0;
      const bool Moves = Bytes > LargestOnStack && IsEditable &&
                         isa_and_nonnull<CompoundStmt>(Parent) && isPlainStorage(U, *V) &&
                         !isJumpedOver(U, *Declaration, Parent, jumpsIn(U, *In.body()));
      if (Moves)
        moveToHeap(U, *Declaration, *V, Edits);
      (Moves ? Found.WorkBytes : Found.StackBytes) += Bytes;
    }
  });
  return Found;
}

void findNeeds(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  DeviceNeeds &Needs = U.Out.Device.Needs;
  llvm::DenseMap<const Site *, Frame> Frames;
  Site CallsAll;
  for (const Site &Each : Graph.Sites) {
    Frames[&Each] = survey(U, Graph, Each, Edits);
    CallsAll.Callees.insert(&Each);
  }
  const auto Deepest = [&](std::uint64_t Frame::*Bytes) {
    return deepestChain<const Site *>(&CallsAll,
                                      [&](const Site *Each) { return Frames[Each].*Bytes; });
  };
  Needs.WorkBytes = Deepest(&Frame::WorkBytes).Any;
  // Clang's code is judged once it has been optimised, when less of it is left.
  if (!U.Out.Device.IsForClang) {
    Needs.StackBytes = Deepest(&Frame::StackBytes).Recursive;
    Needs.UsesHeap = llvm::any_of(llvm::make_second_range(Frames), std::mem_fn(&Frame::UsesHeap));
  }
  for (const Site &Root : Graph.Sites) {
    if (Root.Region == nullptr)
      continue;
    for (const Site *Each : llvm::depth_first(&Root)) {
      if (Frames[Each].WorkBytes != 0)
        Needs.WithWorkArrays.insert(Root.Region->Pragma);
      if (Frames[Each].CallsImport)
        Needs.WithImports.insert(Root.Region->Pragma);
    }
  }
}

} // namespace acc2cuda
