// Which variables of a scope can hold a future: those whose every use can be made to expect one.

#ifndef ACC2CUDA_LIB_PASSES_FUTUREVARIABLES_H
#define ACC2CUDA_LIB_PASSES_FUTUREVARIABLES_H

#include "KeepingScopes.h"

namespace acc2cuda {

/// The variables that a directive could put on the device, or whose values it needs.
VariableSet findInClauses(const Function &F);

/// Fills in Private, Eligible and Results.
void findEligible(KeepingScope &Scope, const VariableSet &InClauses, const SourceText &Source);

/// The variables for which a Launch has results.
std::vector<const Variable *> resultsOf(const Node &Launch);

/// A float or a double.
bool isReal(const Type &T);

/// Whether E is `+`, `-`, `*` or `/`, or an assignment with one, that every host and device round
/// alike.
bool isExactArithmetic(const Expr &E, const SourceText &Source);

/// Whether its two operands have just its operator between them.
bool isWrittenInfix(const Expr &E, const SourceText &Source);

/// Whether V is declared `register`, and so has no address.
bool isInRegister(const Variable &V, const SourceText &Source);

enum class InScope : std::uint8_t { No, Hidden, Yes };

/// Whether code just before S, or just after it, can name a local variable.
InScope scopeAt(const Stmt &S, const Variable &V, bool IsAfter = false);

/// The statement of a loop before which each step renews its futures.
const Stmt &renewalPlace(const Stmt &Loop);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_FUTUREVARIABLES_H
