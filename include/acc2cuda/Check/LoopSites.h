// Ties each loop directive of a region or a routine to its loops.

#ifndef ACC2CUDA_CHECK_LOOPSITES_H
#define ACC2CUDA_CHECK_LOOPSITES_H

#include "acc2cuda/Analysis/Clauses.h"
#include "acc2cuda/Analysis/Loops.h"
#include "acc2cuda/IR/Axes.h"
#include "acc2cuda/Program/Program.h"

namespace acc2cuda {

/// A `for` loop, and what the directives on it, or the collapse or tile clause around it, say.
struct LoopSite {
  const Stmt *Loop = nullptr;
  /// The loop with its own directives, short of a compute construct.
  const Stmt *Whole = nullptr;
  std::vector<ClauseUse> Clauses;
  bool HasDirective = false;
  /// The first loop of the collapse or tile clause that takes in this one.
  const LoopSite *Head = nullptr;
  /// The next loop that the clause takes in.
  const Stmt *Next = nullptr;
  /// Its size in a tile clause; empty for `*` or no tile.
  TokenRange Tile;

  /// The first clause of a kind that governs this loop.
  ClauseUse find(ClauseKind Kind) const;
  /// The levels that its clauses name.
  Axes levels() const;
  /// It has a directive, or a collapse or tile clause takes it in.
  bool isMarked() const { return HasDirective || Head != nullptr; }
  /// The index, if the loop is marked and has no use for the variable's earlier value.
  const Variable *privateIndex() const;
  const Stmt &body() const { return *Loop->Children.front(); }
};

/// A compute construct or the body of a routine.
struct OffloadedCode {
  const Program &P;
  Diagnostics &Report;
  const AnnotatedFunction &Owner;
  /// Null in a routine.
  const Stmt *Construct = nullptr;
  const Stmt *Body = Construct != nullptr ? Construct->Children.front() : Owner.Code->Body;
  std::map<const Stmt *, LoopSite> Sites;

  bool isKernels() const { return Construct != nullptr && Construct->Pragma->isKernels(); }
  /// The construct's first clause of a kind.
  ClauseUse find(ClauseKind Kind) const;
  const LoopSite *siteOf(const Stmt &S) const;
  std::string spell(TokenRange Range) const { return P.Source.spell(Range); }
  bool declares(const Variable &V) const { return isDeclaredIn(V, Body->Range); }
};

/// Such a clause has one operand.
bool isReductionOnKernels(const ClauseUse &Use);

/// The loop that takes such a clause: the outermost that holds every use of the variable, unless
/// that loop starts it afresh. With none, the analysis must find the reductions for itself.
const Stmt *loopOfReduction(const ClauseUse &Use);

/// Fills C.Sites, and reports loop directives that have no fit loop.
void findLoopSites(OffloadedCode &C);

} // namespace acc2cuda

#endif // ACC2CUDA_CHECK_LOOPSITES_H
