// What a piece of code reads, writes and lets escape.

#ifndef ACC2CUDA_ANALYSIS_EFFECTS_H
#define ACC2CUDA_ANALYSIS_EFFECTS_H

#include "acc2cuda/Program/Syntax.h"

#include <set>

namespace acc2cuda {

struct ById {
  bool operator()(const Variable *Left, const Variable *Right) const {
    return Left->Id < Right->Id;
  }
};
using VariableSet = std::set<const Variable *, ById>;

/// The same as `contains`, for a variable that may be another function's, and so share an Id.
inline bool holds(const VariableSet &Set, const Variable &V) {
  const auto Found = Set.find(&V);
  return Found != Set.end() && *Found == &V;
}

/// A variable is read or written when any part of its own storage is: an element of an array, a
/// member of a struct, the object behind a reference. What a pointer or a Container leads to is
/// indirect. A call counts as what its callee may do; passing `&x` to a callee that only reads and
/// writes through it is a read or write of `x`, and no escape.
struct Effects {
  /// Every variable that it names.
  VariableSet Mentioned;
  VariableSet Declared;
  VariableSet Read;
  /// Initialising a declared variable is no write.
  VariableSet Written;
  /// Variables whose address may outlive the expression that takes it.
  VariableSet Escaped;
  /// Variables whose address is taken at all, or that an atomic construct works on.
  VariableSet Addressed;
  bool ReadsIndirectly = false;
  /// Also set by output, a volatile or atomic access, and a callee that writes a global.
  bool WritesIndirectly = false;
  /// It calls a function whose effects are not known, such as a clock.
  bool CallsUnknown = false;
  /// The outermost level of any routine it calls.
  Level CallLevel = Level::Seq;
};

Effects effectsOf(const Expr &E);
/// Worked out once for each statement.
const Effects &effectsOf(const Stmt &S);

// These two take no longer in a long function, once it has been asked about.
bool isAddressedIn(const Stmt &S, const Variable &V);
const std::vector<const Stmt *> &directivesIn(const Stmt &S, DirectiveKind Kind);

/// The functions with a definition that S calls, directly or through each other, once each.
const std::vector<const Function *> &calleesOf(const Stmt &S);

/// The variable in whose own storage an lvalue lies, if any.
const Variable *owningVariable(const Expr &Lvalue);

/// The variable that an lvalue or pointer starts from, through any number of pointers.
const Variable *rootVariable(const Expr &E);

/// A break, continue, goto or return in S whose target is outside S.
const Stmt *jumpOutOf(const Stmt &S);

/// A label or case in S that code outside S jumps to.
const Stmt *jumpInto(const Stmt &S);

/// Whether two expressions have the same form, where `*p` and `p[0]` are one.
bool isSameExpression(const Expr &Left, const Expr &Right);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_EFFECTS_H
