// The operands of a tile's shared loop that a block copies to shared memory, some steps at a time.

#ifndef ACC2CUDA_PASSES_PANELS_H
#define ACC2CUDA_PASSES_PANELS_H

#include "EarlyLoads.h"

namespace acc2cuda {

struct Panels {
  struct Operand {
    EarlyLoad Load;
    /// Of the tiled loop that it changes with.
    const Variable *Index = nullptr;
    bool IsContiguousInSteps = false;
  };

  CountedLoop Steps;
  /// Those that change with the row come first.
  std::vector<Operand> Operands;
  /// If all that the loop does is `Sum += row's operand * column's operand`, in double.
  const Expr *Sum = nullptr;

  const Type *widest() const;
  HostExpr bytes(const TileLayout &Layout) const;
  Nodes declarations() const;
  /// Has the loop run on the panels, or if Accumulator is given, on the matrix units.
  void insertLoop(Node &Code, const Variable *Accumulator) const;
};

/// Nothing unless each step surely reads an element for the row and one for the column. Before are
/// the statements before the loop; neither they nor it may write memory.
std::optional<Panels> findPanels(const Node &Kernel, const CountedLoop &Rows,
                                 const CountedLoop &Columns, const CountedLoop &Steps,
                                 llvm::ArrayRef<const Stmt *> Before, const Program &P);

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_PANELS_H
