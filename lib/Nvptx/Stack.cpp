// Estimates the stack that recursion needs. ptxas works out that of any other kernel.

#include "Steps.h"
#include "acc2cuda/DeviceCode/CallDepth.h"

#include "llvm/Analysis/CallGraph.h"

using namespace llvm;

namespace acc2cuda {

static std::uint64_t frameOf(const Function &F) {
  std::uint64_t Bytes = SavedRegisterBytes;
  for (const Instruction &I : instructions(F))
    if (const auto *Room = dyn_cast<AllocaInst>(&I))
      Bytes += Room->getAllocationSize(F.getDataLayout()).value_or(TypeSize::getZero());
  return Bytes;
}

std::uint64_t stackForRecursion(Module &M) {
  CallGraph Calls(M);
  const auto BytesOf = [](const CallGraphNode *Node) {
    return Node->getFunction() != nullptr ? frameOf(*Node->getFunction()) : 0;
  };
  return deepestChain(&Calls, BytesOf).Recursive;
}

} // namespace acc2cuda
