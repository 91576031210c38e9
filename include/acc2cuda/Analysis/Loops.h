// The shape of loops and of the nests that they form.

#ifndef ACC2CUDA_ANALYSIS_LOOPS_H
#define ACC2CUDA_ANALYSIS_LOOPS_H

#include "acc2cuda/Analysis/Patterns.h"

namespace acc2cuda {

/// What S evaluates apart from the statements under it. A loop's first clause counts.
std::vector<const Expr *> ownExpressions(const Stmt &S);

/// The statement that S comes to, through directives and braces that hold nothing else.
const Stmt &unwrapped(const Stmt &S);

/// The loop's header, if it has a form whose iterations can be dealt out.
std::variant<CountedLoop, Mismatch> headerOf(const Stmt &Loop);
std::optional<CountedLoop> countedLoop(const Stmt &Loop);

/// False for a loop that goes on from the value that its index already has.
bool startsAfresh(const CountedLoop &Header);

/// Whether a loop has the same iterations each time that Outer reaches it.
bool isInvariantIn(const CountedLoop &Header, const Stmt &Outer);

/// How often a loop runs, where that is a constant.
std::optional<std::int64_t> constantTrips(const CountedLoop &Header);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_LOOPS_H
