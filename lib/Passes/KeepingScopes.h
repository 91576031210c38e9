// The host code in which scalars may hold futures: windows, and the functions that they call.
//
// A window is a loop, or some statements in a row, that cannot tell whether its regions have run
// and makes few results in each step. Futures end with it, and at any branch of it that could tell.

#ifndef ACC2CUDA_LIB_PASSES_KEEPINGSCOPES_H
#define ACC2CUDA_LIB_PASSES_KEEPINGSCOPES_H

#include "Pass.h"

namespace acc2cuda {

struct KeepingScope {
  FunctionTree *F = nullptr;
  /// Otherwise it is the body of a function that a window calls.
  bool IsWindow = false;
  std::vector<const Stmt *> Statements;
  /// Null unless it is a window that is one loop.
  const Stmt *Loop = nullptr;
  /// All that the host runs while keeping, parents first: regions, but not what is in them.
  std::vector<const Stmt *> OnHost;
  std::vector<const Stmt *> Suspended;
  /// Those that it calls directly, but for those whose text cannot change.
  std::set<KeepingScope *> Callees;

  /// The variables that nothing but the function's own statements can reach.
  VariableSet Private;
  /// Those of them that every use allows to hold a future, and the reductions' results among these.
  VariableSet Eligible;
  VariableSet Results;
  /// Those that may hold one.
  VariableSet Futures;
  bool ReturnsFuture = false;

  const Function &code() const { return *F->Source->Code; }
  /// Null if E is no call of another scope.
  KeepingScope *calleeOf(const Expr &E) const;
  /// Itself first, then all that it calls, directly or not.
  std::vector<const KeepingScope *> withCallees() const;
};

Node &constructOf(FunctionTree &F, const Stmt &Directive);

/// What S evaluates, but for the statement that starts a loop or an `if`.
std::vector<const Expr *> evaluatedBy(const Stmt &S);

/// With all but Futures and ReturnsFuture filled in.
std::deque<KeepingScope> findKeepingScopes(Module &M, const Program &P);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_KEEPINGSCOPES_H
