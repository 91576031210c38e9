// Follows futures from reductions through arithmetic, assignments, calls and returns.

#ifndef ACC2CUDA_LIB_PASSES_FUTUREFLOW_H
#define ACC2CUDA_LIB_PASSES_FUTUREFLOW_H

#include "KeepingScopes.h"

namespace acc2cuda {

/// Fills in Futures and ReturnsFuture.
void followFutures(std::deque<KeepingScope> &Scopes, const SourceText &Source);

/// Whether E can be worked out without waiting, and may then be a future.
bool mayBeFuture(const Expr &E, const KeepingScope &In, const SourceText &Source);

/// Makes the host's expressions compute with futures where their results may be futures too, and
/// wait for them elsewhere. Guesses are comparisons that take futures. Returns the variables that
/// the host waits for by name.
VariableSet rewriteExpressions(const KeepingScope &Scope, const std::set<const Expr *> &Guesses,
                               const SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_FUTUREFLOW_H
