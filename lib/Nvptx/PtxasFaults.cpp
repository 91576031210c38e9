// Steers device code clear of what ptxas gets wrong. acc2cuda/device/opaque.h says what that is.

#include "Steps.h"

#include "llvm/IR/InlineAsm.h"

using namespace llvm;

namespace acc2cuda {

// A distance that turns out to be a constant stays one, so that small arrays stay in registers.
void hideDistances(Module &M) {
  for (Function &F : M)
    for (Instruction *I : to_vector(make_pointer_range(instructions(F)))) {
      if (!I->getName().starts_with("sub.ptr.div"))
        continue;
      IRBuilder<> Code(I->getNextNode());
      const SmallVector<Use *> Uses(make_pointer_range(I->uses()));
      CallInst *Hidden = Code.CreateCall(
          InlineAsm::get(FunctionType::get(I->getType(), I->getType(), false), "", "=l,0", false),
          I);
      Hidden->setDoesNotAccessMemory();
      Hidden->setDoesNotThrow();
      Hidden->addFnAttr(Attribute::WillReturn);
      Hidden->addFnAttr(Attribute::get(M.getContext(), mark::Device));
      Value *Either = Code.CreateSelect(
          Code.CreateIntrinsic(Intrinsic::is_constant, I->getType(), I), I, Hidden);
      for (Use *Each : Uses)
        Each->set(Either);
    }
}

} // namespace acc2cuda
