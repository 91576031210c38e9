// The steps that plan a compute construct, which Region.cpp calls in this order.

#ifndef ACC2CUDA_LIB_PLAN_REGION_H
#define ACC2CUDA_LIB_PLAN_REGION_H

#include "Schedule.h"

namespace acc2cuda {

// Split.cpp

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
Split splitRegion(PlanContext &C);

// BetweenLaunches.cpp

/// What C.Current is to hold, once the region is split.
VariableSet findCurrentValues(const PlanContext &C);

void planCodeBetweenLaunches(const PlanContext &C, ConstructPlan &Result);

// AliasVersions.cpp

/// Fills C.MayBeAliased, once the region is split, and returns the conditions under which none is.
std::vector<Condition> findAliasedScalars(PlanContext &C);

// ImplicitData.cpp

/// Adds the items that no clause gives.
void addImplicitItems(const PlanContext &C, ConstructPlan &Result);

// Debugging.cpp

std::vector<Conflict> findConflicts(const PlanContext &C);

/// Warns if not.
bool canBeCompared(const PlanContext &C);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PLAN_REGION_H
