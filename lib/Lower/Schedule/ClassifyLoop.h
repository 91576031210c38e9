// Decides whether one loop may run in parallel, and what its scalars need if it does.

#ifndef ACC2CUDA_LIB_LOWER_SCHEDULE_CLASSIFYLOOP_H
#define ACC2CUDA_LIB_LOWER_SCHEDULE_CLASSIFYLOOP_H

#include "Context.h"

namespace acc2cuda {

struct LoopClass {
  const LoopSite *Site = nullptr;
  bool IsParallel = false;
  /// The user vouches for it; otherwise the analysis has the say.
  bool IsPromised = false;
  CountedLoop Header;
  /// It is parallel only where these hold.
  std::vector<Condition> Conditions;
  /// Scalars from outside that it only accumulates into, with no clause of its own to say so.
  std::map<const Variable *, ReductionOperator, ById> Inferred;
  /// Scalars from outside that each iteration sets before it reads them.
  VariableSet Temporaries;
  /// Those of the temporaries, and its index, whose last value is read afterwards.
  VariableSet Kept;
  /// Temporaries that may be read afterwards, but have no one last value.
  VariableSet Lost;
  /// Scalars whose value passes from one iteration to the next.
  VariableSet Carried;
  /// Those of them that it only accumulates into, in an order that the program fixes.
  VariableSet Ordered;
  /// Why it is not parallel, unless the user asked for that.
  std::string Reason;
  std::string Remedy;
};

/// Classifies a loop within the statement that becomes its kernel. Unsynchronised are the
/// sequential loops around it that threads go through at their own pace.
LoopClass classifyLoop(const LowerContext &C, const LoopSite &Site, const Stmt &Kernel,
                       llvm::ArrayRef<const Stmt *> Unsynchronised = {});

/// The variables of which the class gives each thread a copy, with no clause to say so.
VariableSet privatisedBy(const LoopClass &Class);

/// Says what was decided: a remark, or a warning or error where a directive cannot be followed.
void reportLoop(const LowerContext &C, const LoopClass &Class, Axes Along,
                const LaunchShape *Launch = nullptr);

/// The type of the numbers that a reduction into V combines.
const Type &numberTypeOf(const Variable &V);

/// The operator with which a loop or construct around Site reduces into V.
std::optional<ReductionOperator> enclosingReduction(const LoopSite &Site, const Variable &V);

/// The operator with which every loop in Body that names V reduces into it, if there is no other
/// use of it.
std::optional<ReductionOperator> innerReduction(const LowerContext &C, const Stmt &Body,
                                                const Variable &V);

void reportLostValue(const LowerContext &C, const LoopSite &Site, const Variable &V);

/// Whether S holds a loop that may run in parallel, or calls a routine that does.
bool hasParallelism(const LowerContext &C, const Stmt &S);

/// The levels that directives and routine calls inside S name.
Axes levelsWithin(const LowerContext &C, const Stmt &S);

// Schedule/TripCounts.cpp

/// About how often loops run together; empty if the host cannot tell.
HostExpr estimateTrips(const LowerContext &C, llvm::ArrayRef<CountedLoop> Loops,
                       const Stmt &Kernel);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_SCHEDULE_CLASSIFYLOOP_H
