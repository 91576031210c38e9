// The specification's restrictions that need types, or the code around a directive.

#ifndef ACC2CUDA_LIB_PLAN_LEGALITY_H
#define ACC2CUDA_LIB_PLAN_LEGALITY_H

#include "Context.h"

namespace acc2cuda {

// Placement.cpp

/// Reports directives that stand where they may not, and jumps into or out of constructs.
void checkPlacement(Program &P, const AnnotatedFunction &F);

// ClauseRules.cpp

/// Reports arguments and operands of the wrong type or value.
void checkClauses(Program &P, const Stmt &Directive);

// BodyRules.cpp

/// Reports code in a directive's body that its clauses would not reach.
void checkBodyAgainstClauses(Program &P, const Stmt &Directive);

// LoopRules.cpp

/// Reports loop directives that clash with the loops, construct or routine around them.
void checkLoops(const PlanContext &C);

// Planner.cpp

/// Whether an error has been reported on the lines of S, which then cannot be planned.
bool hasErrorIn(const Program &P, const Stmt &S);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PLAN_LEGALITY_H
