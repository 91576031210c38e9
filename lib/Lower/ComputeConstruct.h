// The steps that plan a compute construct, which Region.cpp calls in this order.

#ifndef ACC2CUDA_LIB_LOWER_COMPUTECONSTRUCT_H
#define ACC2CUDA_LIB_LOWER_COMPUTECONSTRUCT_H

#include "Schedule/Schedule.h"

namespace acc2cuda {

// SplitRegion.cpp

/// The statements of one kernel.
struct Piece {
  std::vector<const Stmt *> Statements;
  Gangs Count = Gangs::One;
};

struct Split {
  std::vector<Piece> Pieces;
  /// The loops around pieces.
  std::vector<const LoopSite *> HostLoops;
};

/// Also fills C.OnDevice.
Split splitRegion(LowerContext &C);

// BetweenLaunches.cpp

/// What C.Current is to hold, once the region is split.
VariableSet findCurrentValues(const LowerContext &C);

void planCodeBetweenLaunches(const LowerContext &C, ConstructPlan &Result);

// AliasVersions.cpp

/// Fills C.MayBeAliased, once the region is split, and returns the conditions under which none is.
std::vector<Condition> findAliasedScalars(LowerContext &C);

// Data/ImplicitData.cpp

/// Adds the items that no clause gives.
void addImplicitItems(const LowerContext &C, ConstructPlan &Result);

// DebugChecks.cpp

std::vector<Conflict> findConflicts(const LowerContext &C);

/// Warns if not.
bool canBeCompared(const LowerContext &C);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_COMPUTECONSTRUCT_H
