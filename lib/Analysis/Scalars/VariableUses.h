// How code uses each variable: the detail behind Effects.

#ifndef ACC2CUDA_ANALYSIS_SCALARS_VARIABLEUSES_H
#define ACC2CUDA_ANALYSIS_SCALARS_VARIABLEUSES_H

#include "acc2cuda/Program/Syntax.h"

#include <set>

namespace acc2cuda {

/// What happens to a piece of memory, as a set of the flags below.
using Use = unsigned;

constexpr Use Reads = 1U << 0;
constexpr Use Writes = 1U << 1;
/// Code that cannot be seen has the means to write it.
constexpr Use MayWrite = 1U << 2;
/// Its address is kept.
constexpr Use Leaks = 1U << 3;
constexpr Use LeaksWritable = 1U << 4;
/// Its address is the function's result.
constexpr Use IsReturned = 1U << 5;

constexpr Use AnyWrite = Writes | MayWrite;
constexpr Use AnyLeak = Leaks | LeaksWritable;
constexpr Use AnyUse = Reads | MayWrite | AnyLeak;

struct VariableUse {
  Use Own = 0;
  /// Of what a pointer variable points to.
  Use Through = 0;
  /// False if only a directive's clause names it.
  bool IsMentioned = false;
  bool IsDeclared = false;
  bool IsAddressed = false;
  /// It may change where its name does not appear as the target of an assignment.
  bool IsWrittenByAddress = false;
};

struct Uses {
  std::map<const Variable *, VariableUse> Variables;
  /// Of memory that neither Own nor Through accounts for.
  Use Indirect = 0;
  /// The globalKey of each global that callees touch, and of each variable that lambdas capture.
  std::set<std::string> GlobalsRead;
  std::set<std::string> GlobalsWritten;
  bool CallsUnknown = false;
  Level CallLevel = Level::Seq;
  bool HasReturn = false;

  VariableUse of(const Variable &V) const;
  bool calleesRead(const Variable &V) const;
  bool calleesWrite(const Variable &V) const;
  /// Indirect and every Through.
  Use throughPointers() const;
};

Uses usesOf(const Expr &E);

/// Worked out once for each statement.
const Uses &usesOf(const Stmt &S);

/// The uses of the whole function that S is in.
const Uses &usesAround(const Stmt &S);

/// Whether evaluating E changes nothing.
bool isPure(const Expr &E);

/// Whether the call's result is an object that lives elsewhere.
bool returnsReference(const Expr &Call);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_SCALARS_VARIABLEUSES_H
