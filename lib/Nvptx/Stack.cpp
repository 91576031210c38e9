// Estimates the stack that recursion needs. ptxas works out that of any other kernel.

#include "Steps.h"

#include "llvm/ADT/SCCIterator.h"
#include "llvm/Analysis/CallGraph.h"

using namespace llvm;

namespace acc2cuda {

static std::uint64_t frameOf(const Function &F) {
  constexpr std::uint64_t SavedRegisters = 192;
  std::uint64_t Bytes = SavedRegisters;
  for (const Instruction &I : instructions(F))
    if (const auto *Room = dyn_cast<AllocaInst>(&I))
      Bytes += Room->getAllocationSize(F.getDataLayout()).value_or(TypeSize::getZero());
  return Bytes;
}

std::uint64_t stackForRecursion(Module &M) {
  // Enough to sort thousands of elements. Every thread that the GPU can hold pays for it.
  constexpr std::uint64_t Levels = 24;
  struct Need {
    std::uint64_t Bytes = 0;
    bool Recurses = false;
  };
  CallGraph Calls(M);
  DenseMap<const Function *, Need> Needs;
  std::uint64_t Most = 0;
  for (auto Cycle = scc_begin(&Calls); !Cycle.isAtEnd(); ++Cycle) {
    Need Found{.Recurses = Cycle.hasCycle()};
    std::uint64_t Own = 0;
    for (const CallGraphNode *Node : *Cycle) {
      Own += Node->getFunction() != nullptr ? frameOf(*Node->getFunction()) : 0;
      for (const auto &Call : *Node) {
        const Need Inner = Needs.lookup(Call.second->getFunction());
        Found = {std::max(Found.Bytes, Inner.Bytes), Found.Recurses || Inner.Recurses};
      }
    }
    Found.Bytes += Own * (Cycle.hasCycle() ? Levels : 1);
    for (const CallGraphNode *Node : *Cycle)
      if (Node->getFunction() != nullptr)
        Needs[Node->getFunction()] = Found;
    Most = std::max(Most, Found.Recurses ? Found.Bytes : 0);
  }
  constexpr std::uint64_t Limit = 32 << 10;
  return std::min(Most, Limit);
}

} // namespace acc2cuda
