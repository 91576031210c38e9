// Adds up what the functions of a chain of calls hold at once, in any graph of calls.

#ifndef ACC2CUDA_DEVICECODE_CALLDEPTH_H
#define ACC2CUDA_DEVICECODE_CALLDEPTH_H

#include "llvm/ADT/SCCIterator.h"

namespace acc2cuda {

/// A guess at what a call takes of the stack beside its variables.
constexpr std::uint64_t SavedRegisterBytes = 192;

/// The most bytes of any chain, and of any that recurses.
struct CallDepth {
  std::uint64_t Any = 0;
  std::uint64_t Recursive = 0;
};

/// A recursion is taken to be as deep as one that halves a 64-bit range.
template <class Graph, class Measure> CallDepth deepestChain(Graph Calls, Measure BytesOf) {
  constexpr std::uint64_t Levels = 64;
  using Function = llvm::GraphTraits<Graph>::NodeRef;
  struct Chain {
    std::uint64_t Bytes = 0;
    bool Recurses = false;
  };
  llvm::DenseMap<Function, Chain> Deepest;
  CallDepth Most;
  for (auto Cycle = llvm::scc_begin(Calls); !Cycle.isAtEnd(); ++Cycle) {
    Chain Found{.Recurses = Cycle.hasCycle()};
    std::uint64_t Own = 0;
    for (const Function Each : *Cycle) {
      Own += BytesOf(Each);
      for (const Function Called : llvm::children<Function>(Each)) {
        const Chain Inner = Deepest.lookup(Called);
        Found = {std::max(Found.Bytes, Inner.Bytes), Found.Recurses || Inner.Recurses};
      }
    }
    Found.Bytes += Own * (Cycle.hasCycle() ? Levels : 1);
    for (const Function Each : *Cycle)
      Deepest[Each] = Found;
    Most = {std::max(Most.Any, Found.Bytes),
            std::max(Most.Recursive, Found.Recurses ? Found.Bytes : 0)};
  }
  return Most;
}

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICECODE_CALLDEPTH_H
