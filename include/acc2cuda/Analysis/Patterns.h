// Recognises counted loops and atomic statements.

#ifndef ACC2CUDA_ANALYSIS_PATTERNS_H
#define ACC2CUDA_ANALYSIS_PATTERNS_H

#include "acc2cuda/Program/Syntax.h"

#include <variant>

namespace acc2cuda {

/// Why a statement does not have the form asked for, in the user's terms.
struct Mismatch {
  TokenIndex At = 0;
  std::string Reason;
};

/// The loop's test, read with the index on the left.
enum class Comparison : std::uint8_t { Less, LessEqual, Greater, GreaterEqual, NotEqual };

/// `for (Index = First; Index <Test> Bound; Index += Step)`, over integers, pointers or iterators.
struct CountedLoop {
  const Stmt *Loop = nullptr;
  const Variable *Index = nullptr;
  /// Null where the loop starts from the value that Index already has.
  const Expr *First = nullptr;
  const Expr *Bound = nullptr;
  Comparison Test = Comparison::Less;
  /// Null for `++` and `--`.
  const Expr *Step = nullptr;
  bool Subtracts = false;
};

/// Matches a For whose body assigns neither its index nor a variable of its bound or step, and
/// does not break out of it.
std::variant<CountedLoop, Mismatch> matchCountedLoop(const Stmt &Loop);

/// What an atomic construct does to Target.
struct AtomicOperation {
  const Expr *Target = nullptr;
  /// "" for a read, "=" for a write, else the binary operator.
  std::string Operator;
  /// The other operand's tokens; empty for a read, `++` and `--`. A range and no Expr, because in
  /// `x = x + a + b` it is no subtree.
  TokenRange Value;
  /// `x = e - x`.
  bool IsReversed = false;
  /// What receives Target's value, if anything does.
  const Expr *Capture = nullptr;
  bool CapturesOldValue = false;
};

/// Matches the statement under an atomic directive against the forms that its clause allows.
std::variant<AtomicOperation, Mismatch> matchAtomic(const Stmt &Construct);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_PATTERNS_H
