// The steps that lower a compute construct, which ComputeConstruct.cpp calls in this order.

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
  /// Private data that several pieces would share, so that there is only one.
  const Variable *JoinedFor = nullptr;
};

/// Whether a private copy of V is more than a number, a pointer or an object that never changes.
bool isPrivateData(const LowerContext &C, const Variable &V);

/// Also fills C.OnDevice.
Split splitRegion(LowerContext &C);

// KernelsClauses.cpp

/// Makes a split of `kernels` right for its private, firstprivate and reduction clauses, or reports
/// why none is. It may add to C.OnDevice.
void fitKernelsClauses(LowerContext &C, Split &Parts);

// BetweenLaunches.cpp

/// What C.Current is to hold, once the region is split.
VariableSet findCurrentValues(const LowerContext &C);

/// The launches, with the statements that the host runs between them. ReadFirst gains the numbers
/// whose values on the device they need, from before any data is mapped.
Nodes runLaunches(const LowerContext &C, const Nodes &Launches, VariableSet &ReadFirst);

// AliasVersions.cpp

/// Fills C.MayBeAliased, once the region is split, and returns the conditions under which none is.
std::vector<Condition> findAliasedScalars(LowerContext &C);

// Data/ImplicitData.cpp

/// Adds the items that no clause gives.
void addImplicitItems(const LowerContext &C, LoweredRegion &Result);

// DebugChecks.cpp

std::vector<Conflict> findConflicts(const LowerContext &C);

/// Lists the data that Run may change, or warns that the host cannot run the region too.
void compareWithHost(const LowerContext &C, const Node &Run, op::Construct &Construct);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_COMPUTECONSTRUCT_H
