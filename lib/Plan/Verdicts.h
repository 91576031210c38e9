// Decides whether one loop may run in parallel, and what its scalars need if it does.

#ifndef ACC2CUDA_LIB_PLAN_VERDICTS_H
#define ACC2CUDA_LIB_PLAN_VERDICTS_H

#include "Context.h"

namespace acc2cuda {

struct LoopVerdict {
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

/// Judges a loop within the statement that becomes its kernel. Unsynchronised are the sequential
/// loops around it that threads go through at their own pace.
LoopVerdict judge(const PlanContext &C, const LoopSite &Site, const Stmt &Kernel,
                  llvm::ArrayRef<const Stmt *> Unsynchronised = {});

/// The variables of which the verdict gives each thread a copy, with no clause to say so.
VariableSet privatisedBy(const LoopVerdict &Verdict);

/// Says what was decided: a remark, or a warning or error where a directive cannot be followed.
void reportVerdict(const PlanContext &C, const LoopVerdict &Verdict, Axes Along,
                   const LaunchPlan *Launch = nullptr);

/// The type of the numbers that a reduction into V combines.
const Type &numberTypeOf(const Variable &V);

/// The operator with which a loop or construct around Site reduces into V.
std::optional<ReductionOperator> enclosingReduction(const LoopSite &Site, const Variable &V);

/// The operator with which every loop in Body that names V reduces into it, if there is no other
/// use of it.
std::optional<ReductionOperator> innerReduction(const PlanContext &C, const Stmt &Body,
                                                const Variable &V);

void reportLostValue(const PlanContext &C, const LoopSite &Site, const Variable &V);

/// Whether a loop has the same iterations each time that Outer reaches it.
bool isInvariantIn(const CountedLoop &Header, const Stmt &Outer);

/// Whether S holds a loop that may run in parallel, or calls a routine that does.
bool hasParallelism(const PlanContext &C, const Stmt &S);

/// The levels that directives and routine calls inside S name.
Axes levelsWithin(const PlanContext &C, const Stmt &S);

/// The conditions as one expression.
std::string conjunction(llvm::ArrayRef<Condition> Conditions);

// Trips.cpp

/// How often a loop runs, where that is a constant.
std::optional<std::int64_t> constantTrips(const CountedLoop &Header);

/// About how often loops run together, as an expression for the host; empty if it cannot tell.
std::string estimateTrips(const PlanContext &C, llvm::ArrayRef<CountedLoop> Loops,
                          const Stmt &Kernel);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PLAN_VERDICTS_H
