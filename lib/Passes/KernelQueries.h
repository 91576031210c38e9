// Questions about a kernel's tree, and small changes to it, that several passes share.

#ifndef ACC2CUDA_PASSES_KERNELQUERIES_H
#define ACC2CUDA_PASSES_KERNELQUERIES_H

#include "Pass.h"

namespace acc2cuda {

/// Null if V is no parameter of the kernel.
const Parameter *parameterFor(const op::Kernel &K, const Variable &V);

/// Whether S is a compute construct.
bool isRegion(const Stmt &S);

/// Whether it runs all of its construct, and so is launched once for it.
bool isWholeRegion(const op::Kernel &K);

/// Whether other instantiations share the function's text.
bool hasTwins(const Module &M, const FunctionTree &F);

/// Whether the kernel, or one of its loops, declares a private copy of V.
bool hasOwnCopy(const Node &Kernel, const Variable &V);

/// Whether it has private data in global memory, for which the runtime may lower its launch.
bool hasGlobalPrivates(const Node &Kernel);

/// The user's loops that a thread runs as they are written, outermost first.
std::vector<const Stmt *> sequentialLoops(const Node &Kernel);

/// How often a loop runs, where that is a constant.
std::optional<std::int64_t> constantTrips(const Stmt &Loop);

/// Whether a sequential loop's integer index heads for its bound and cannot wrap on the way, as the
/// device library's ranges take for granted.
bool headsForBound(const CountedLoop &Header);

/// Whether a pragma for another tool, such as `unroll`, stands before a statement.
bool hasPragma(const Stmt &S, const SourceText &Source);

/// Asks for a loop to be unrolled, unless the user or the tree has a say already.
bool unroll(Node &Kernel, const Stmt &Loop, unsigned Times, const SourceText &Source);

/// Whether the front end changes just these tokens, so that no name may stand in for them.
bool isEdited(const Program &P, TokenRange Range);

/// Where the kernel names V to read one of its elements, and has no other name in V's place.
std::vector<const Expr *> subscriptsOf(Node &Kernel, const Variable &V, const Program &P);

/// Whether the text asks for the type that something is declared with. No pass may then declare a
/// variable there in another way, and the Stmt does not show all that the text names.
bool asksForTypes(const SourceText &Source, TokenRange Range);

/// Puts statements before and after the user's code in a kernel.
void wrapBody(Node &Kernel, const Nodes &Before, const Nodes &After = {});

/// Whether only declarations come before this one in its block. C89 has no statement among them.
bool isOpeningDeclaration(const Stmt &S);

/// Whether every way through S ends in a `break` out of it.
bool alwaysBreaks(const Stmt &S);

/// The list that can stand in the place of S: it has braces unless S is in a block.
Op listInPlaceOf(const Stmt &S);

/// Puts statements first in a loop's body.
Node atStartOf(const Stmt &Body, Nodes First);

/// The loops of a nest, outermost first, if each is dealt out singly and in turn, and a pass may
/// choose the sizes of its launch.
std::vector<op::Loop *> freeNestOf(Node &Kernel);

/// Whether each of the loops is all of the body of the one before, and all have the same iterations
/// throughout the first.
bool isRectangular(llvm::ArrayRef<op::Loop *> Loops);

/// Whether a loop may have that many iterations.
bool mayReach(const op::Loop &Loop, std::int64_t Trips);

const AxisRequest &requestFor(const LaunchShape &Shape, Axes Along);

/// That the checks pass on which a launch's threads depend.
HostExpr conditionOf(const LaunchShape &Shape);

/// Gives each block a tile of two loops of a free nest. Returns when that is safe and pays.
HostExpr makeTiles(Node &Kernel, const Stmt &Rows, const Stmt &Columns, const TileLayout &Layout,
                   HostExpr SharedBytes = {});

} // namespace acc2cuda

#endif // ACC2CUDA_PASSES_KERNELQUERIES_H
