// Small questions about types, expressions and directives that several analyses ask.

#ifndef ACC2CUDA_ANALYSIS_SYNTAXQUERIES_H
#define ACC2CUDA_ANALYSIS_SYNTAXQUERIES_H

#include "acc2cuda/Program/Syntax.h"

#include <algorithm>
#include <string_view>

namespace acc2cuda {

inline bool hasKind(const Type *Ty, TypeKind Kind) { return Ty && Ty->Kind == Kind; }
inline bool isPointer(const Expr &E) { return hasKind(E.Ty, TypeKind::Pointer); }
inline bool isIntegral(const Type *Ty) { return Ty && Ty->Kind <= TypeKind::Integer; }
inline bool names(const Expr &E, const Variable &V) {
  return E.Kind == ExprKind::Variable && E.Var == &V;
}
inline bool isLocation(const Expr &E) {
  return E.Kind == ExprKind::Variable || E.Kind == ExprKind::Subscript ||
         E.Kind == ExprKind::Member || E.Kind == ExprKind::Dereference;
}
inline bool isBinary(const Expr &E, std::string_view Operator) {
  return E.Kind == ExprKind::Binary && E.Name == Operator;
}
inline bool isOneOf(std::string_view Name, std::initializer_list<std::string_view> Names) {
  return std::ranges::find(Names, Name) != Names.end();
}

/// Whether a value of the type can lead to other memory.
bool holdsPointers(const Type *Ty);

/// `x` for `&x`, else E.
const Expr &withoutAddressOf(const Expr &E);

const Expr &withoutCasts(const Expr &E);

/// Whether Part has the same form as Whole or as any expression in it.
bool containsExpression(const Expr &Whole, const Expr &Part);

/// The one statement in any number of braces, or S.
const Stmt &withoutBraces(const Stmt &S);

/// The expressions that S itself evaluates, leaving out those of its statements.
std::vector<const Expr *> expressionsOf(const Stmt &S);

/// S's Init, then its Children.
std::vector<const Stmt *> statementsOf(const Stmt &S);

/// A `break` in S that ends a statement around S.
const Stmt *breakOutOf(const Stmt &S);

/// What identifies a global, which each function has its own Variable for.
std::string globalKey(const Variable &V);

/// The function that a call runs, if its body is known.
const Function *definitionOf(const Expr &Call);

/// The parameter of the call's definition that receives an operand, if any does.
const Variable *parameterFor(const Expr &Call, size_t Operand);

/// Whether the operand is where a system function such as modf leaves a second result.
bool isOutputArgument(const Expr &Call, size_t Operand);

/// The expression of a directive with that range; null for an empty range.
const Expr *argumentOf(const Stmt &Construct, TokenRange Range);

/// The clause of that kind with an operand that starts from V, if there is one.
const Clause *clauseNaming(const Stmt &Construct, ClauseKind Kind, const Variable &V);

/// The loops that a loop directive applies to, outermost first.
std::vector<const Stmt *> associatedLoops(const Stmt &Construct);

/// The variable that a For's step changes, or that a RangeFor declares.
const Variable *indexOf(const Stmt &Loop);

/// Whether V is the index of a loop that the directive applies to, and which sets it afresh.
bool isIndexOf(const Stmt &Construct, const Variable &V);

/// A choice of the greater or lesser of two values.
struct Extremum {
  bool IsMax = false;
  const Expr *Left = nullptr;
  const Expr *Right = nullptr;
  /// The one that is chosen if either is a NaN; null for fmax and fmin.
  const Expr *IfUnordered = nullptr;
};

/// Matches `a > b ? a : b`, `std::max(a, b)`, `fmin(a, b)` and a user's function that is one.
std::optional<Extremum> matchExtremum(const Expr &E);

/// Matches the choice of Chosen when Test holds and of Otherwise when it does not.
std::optional<Extremum> matchChoice(const Expr &Test, const Expr &Chosen, const Expr &Otherwise);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_SYNTAXQUERIES_H
