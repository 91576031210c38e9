// Lets an atomic operation reach a thread's own memory, where a GPU's instruction would fault.

#include "Steps.h"

#include "llvm/Analysis/ValueTracking.h"
#include "llvm/IR/IntrinsicsNVPTX.h"
#include "llvm/Transforms/Utils/LowerAtomic.h"

using namespace llvm;

namespace acc2cuda {

/// Null for a fence.
static Value *addressOf(Instruction &Atomic) {
  return isa<FenceInst>(Atomic) ? nullptr : Atomic.getOperand(isa<StoreInst>(Atomic) ? 1 : 0);
}

static bool mayBeLocal(const Value &Address) {
  const Value *Object = getUnderlyingObject(&Address);
  const auto *Parameter = dyn_cast<Argument>(Object);
  return Address.getType()->getPointerAddressSpace() == 0 && !isa<GlobalValue>(Object) &&
         (Parameter == nullptr || Parameter->hasByValAttr() || !isKernel(*Parameter->getParent()));
}

static void makePlain(Instruction &Atomic) {
  if (auto *Update = dyn_cast<AtomicRMWInst>(&Atomic))
    lowerAtomicRMWInst(Update);
  else if (auto *Exchange = dyn_cast<AtomicCmpXchgInst>(&Atomic))
    lowerAtomicCmpXchgInst(Exchange);
  else if (auto *Load = dyn_cast<LoadInst>(&Atomic))
    Load->setAtomic(AtomicOrdering::NotAtomic);
  else
    cast<StoreInst>(Atomic).setAtomic(AtomicOrdering::NotAtomic);
}

static void guard(Instruction &Atomic) {
  Value *IsLocal =
      IRBuilder<>(&Atomic).CreateIntrinsic(Intrinsic::nvvm_isspacep_local, addressOf(Atomic));
  Instruction *IfLocal = nullptr;
  Instruction *IfShared = nullptr;
  SplitBlockAndInsertIfThenElse(IsLocal, &Atomic, &IfLocal, &IfShared);
  Instruction *Plain = Atomic.clone();
  Plain->insertBefore(IfLocal->getIterator());
  if (!Atomic.use_empty()) {
    PHINode *Result = PHINode::Create(Atomic.getType(), 2, "", Atomic.getIterator());
    Atomic.replaceAllUsesWith(Result);
    Result->addIncoming(Plain, IfLocal->getParent());
    Result->addIncoming(&Atomic, IfShared->getParent());
  }
  Atomic.moveBefore(IfShared->getIterator());
  makePlain(*Plain);
}

void guardLocalAtomics(Module &M) {
  for (Function &F : M)
    for (Instruction *I : to_vector(make_pointer_range(instructions(F))))
      if (I->isAtomic() && addressOf(*I) != nullptr && mayBeLocal(*addressOf(*I)))
        guard(*I);
}

} // namespace acc2cuda
