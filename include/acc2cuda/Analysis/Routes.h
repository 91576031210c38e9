// By which calls and variables a statement can come to a piece of memory.

#ifndef ACC2CUDA_ANALYSIS_ROUTES_H
#define ACC2CUDA_ANALYSIS_ROUTES_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

/// The functions with a definition that S calls, directly or through each other, once each.
std::vector<const Function *> calleesOf(const Stmt &S);

/// Whether S may reach memory that is neither a variable it names nor what such a variable points
/// to: through a stored pointer, a callee's global, or an integer made into an address.
bool hasHiddenRoutes(const Stmt &S);

/// Whether the function around S may keep the value of the restrict pointer V anywhere else.
bool mayBeCopied(const Stmt &S, const Variable &V);

/// Whether V is a parameter that still holds its caller's value wherever S is.
bool isAsPassed(const Stmt &S, const Variable &V);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ROUTES_H
