// Whether the program is legal OpenACC: the specification's restrictions that need types, or the
// code around a directive.

#ifndef ACC2CUDA_CHECK_CHECK_H
#define ACC2CUDA_CHECK_CHECK_H

#include "acc2cuda/Check/LoopSites.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

/// Reports each limit of size that is passed.
bool isWithinLimits(const Program &P, Diagnostics &Report);

/// Reports directives that stand where they may not, and jumps into or out of constructs. It also
/// makes the next two checks of each directive.
void checkPlacement(const Program &P, Diagnostics &Report, const AnnotatedFunction &F);

/// Reports arguments and operands of the wrong type or value.
void checkClauses(const Program &P, Diagnostics &Report, const Stmt &Directive);

/// Reports code in a directive's body that its clauses would not reach.
void checkBodyAgainstClauses(const Program &P, Diagnostics &Report, const Stmt &Directive);

/// Reports loop directives that clash with the loops, construct or routine around them.
void checkLoops(const OffloadedCode &C);

} // namespace acc2cuda

#endif // ACC2CUDA_CHECK_CHECK_H
