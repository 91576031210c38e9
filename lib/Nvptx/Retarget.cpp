// Makes a module for a GPU of one for the host.

#include "Steps.h"

#include "llvm/Transforms/IPO/GlobalDCE.h"

using namespace llvm;

namespace acc2cuda {

/// Nothing on the device throws, so nothing is ever caught.
static void dropHandlers(Function &F) {
  if (!F.hasPersonalityFn())
    return;
  for (BasicBlock &Block : F)
    if (auto *Invoke = dyn_cast<InvokeInst>(Block.getTerminator()))
      changeToCall(Invoke);
  EliminateUnreachableBlocks(F);
  F.setPersonalityFn(nullptr);
}

static void selectVariable(GlobalVariable &Var) {
  if (Var.hasAttribute(mark::Device)) {
    Var.setLinkage(GlobalValue::ExternalLinkage);
    Var.setExternallyInitialized(true);
  } else if (Var.isConstant() || Var.hasAttribute(mark::OwnCopy) || Var.getAddressSpace() != 0) {
    if (Var.hasInitializer())
      Var.setLinkage(GlobalValue::InternalLinkage);
  } else {
    // With the host's code gone, the optimiser would take its first value for its only one.
    Var.setInitializer(nullptr);
    Var.setLinkage(GlobalValue::ExternalLinkage);
  }
}

void selectDeviceCode(Module &M, const NvptxOptions &Options) {
  for (GlobalVariable &Each : make_early_inc_range(M.globals()))
    if (Each.getName().starts_with("llvm."))
      Each.eraseFromParent();
  for (GlobalAlias &Each : make_early_inc_range(M.aliases())) {
    Each.replaceAllUsesWith(Each.getAliasee());
    Each.eraseFromParent();
  }
  for (GlobalObject &Each : M.global_objects()) {
    // Dispatch.cpp needs to know, when the linkage has changed.
    if (!Each.hasLocalLinkage())
      Each.setMetadata(mark::External, MDNode::get(M.getContext(), {}));
    Each.setComdat(nullptr);
    Each.setSection("");
    Each.setVisibility(GlobalValue::DefaultVisibility);
  }
  for (GlobalVariable &Each : M.globals())
    selectVariable(Each);
  for (Function &F : M) {
    dropHandlers(F);
    const bool IsExported = Options.IsRelocatable && F.hasFnAttribute(mark::Device) &&
                            (F.hasExternalLinkage() || F.hasWeakODRLinkage());
    if (F.getName() == StopFunction)
      F.setLinkage(GlobalValue::ExternalLinkage);
    else if (!F.isDeclaration() && !IsExported && !isKernel(F))
      F.setLinkage(GlobalValue::InternalLinkage);
  }
}

void prune(Module &M) {
  ModuleAnalysisManager None;
  GlobalDCEPass().run(M, None);
}

/// A reference may be bound to a member of a packed struct. Each access says what it may assume.
static AttributeList withoutAlignments(AttributeList All, LLVMContext &Context) {
  for (const unsigned Index : All.indexes())
    if (!All.hasAttributeAtIndex(Index, Attribute::ByVal))
      All = All.removeAttributeAtIndex(Context, Index, Attribute::Alignment);
  return All;
}

static void retarget(Instruction &I) {
  // A kernel shares memory with its own device, as CUDA's atomics take it to.
  const SyncScope::ID Device = I.getContext().getOrInsertSyncScopeID("device");
  if (I.isAtomic() && getAtomicSyncScopeID(&I) == SyncScope::System)
    setAtomicSyncScopeID(&I, Device);
  I.setMetadata(LLVMContext::MD_align, nullptr);
  if (auto *Call = dyn_cast<CallBase>(&I); Call != nullptr && !isa<IntrinsicInst>(Call)) {
    Call->removeFnAttr("no-builtins");
    Call->setAttributes(withoutAlignments(Call->getAttributes(), I.getContext()));
  }
}

void retarget(Module &M, const DataLayout &Layout) {
  M.setTargetTriple(Triple("nvptx64-nvidia-cuda"));
  M.setDataLayout(Layout);
  M.setModuleInlineAsm("");
  for (Function &F : M) {
    for (const StringRef Name : {"target-cpu", "target-features", "tune-cpu", "frame-pointer",
                                 "min-legal-vector-width", "no-builtins"})
      F.removeFnAttr(Name);
    F.removeFnAttr(Attribute::UWTable);
    if (F.isIntrinsic())
      continue;
    F.setDoesNotThrow();
    F.setAttributes(withoutAlignments(F.getAttributes(), M.getContext()));
    // Another thread may store through its own copy of a `restrict` pointer, before a barrier. The
    // qualifier stays only on kernels, where a pass has put it.
    if (!isKernel(F) && !F.getName().ends_with(".body"))
      for (Argument &Each : F.args())
        if (!Each.hasStructRetAttr())
          Each.removeAttr(Attribute::NoAlias);
    for (Instruction &I : instructions(F))
      retarget(I);
  }
}

} // namespace acc2cuda
