// The operands of a tile's shared loop that slide along with its outputs, as x[i + k] does.

#ifndef ACC2CUDA_PASSES_WINDOWS_H
#define ACC2CUDA_PASSES_WINDOWS_H

#include "EarlyLoads.h"

namespace acc2cuda {

struct Windows {
  struct Operand {
    EarlyLoad Load;
    bool IsBackward = false;
  };

  CountedLoop Outputs;
  CountedLoop Steps;
  std::vector<Operand> Operands;

  /// Gives each block of a free nest a line of outputs. Returns when that is safe and pays.
  HostExpr makeLines(Node &Kernel) const;
  Nodes declarations() const;
  /// Has the loop run on the windows. It uses these of each output's scalars.
  void insertLoop(Node &Code, std::vector<const Variable *> Used) const;
};

/// Nothing unless each step surely reads an element that depends only on the sum or the difference
/// of the two indices. Before are the statements before the loop; neither they nor it may write
/// memory.
std::optional<Windows> findWindows(const Node &Kernel, const CountedLoop &Outputs,
                                   const CountedLoop &Steps, llvm::ArrayRef<const Stmt *> Before,
                                   const Program &P);

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_WINDOWS_H
