// Whether the subscripts of two accesses can be equal in different iterations of a loop.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_SUBSCRIPTS_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_SUBSCRIPTS_H

#include "Accesses/Aliasing.h"
#include "Accesses/Bounds.h"

namespace acc2cuda {

/// Whether one dimension settles at a glance that the subscripts differ.
bool plainlyDiffer(const AccessSummary &Summary, const LoopSummary &Loop, const Access &First,
                   const SubscriptPairs &Subscripts, unsigned SharedDepth);

class SubscriptTest {
public:
  /// The accesses are in the same iteration of the outermost SharedDepth loops.
  SubscriptTest(const AccessSummary &Summary, const LoopSummary &Loop, const Access &First,
                const Access &Second, const SubscriptPairs &Subscripts, unsigned SharedDepth);

  /// False only if they are never equal, given those facts about the host's values.
  bool mayMeet(const Facts &Assumed) const;

  /// True only if they are equal somewhere, however the sizes compare, once those are large enough.
  bool surelyMeet() const;

  /// Facts about row lengths that the host can check and that, with Assumed, keep the two apart.
  std::optional<Facts> rowLengths(const HostValues &Host, const Facts &Assumed) const;

  /// A check that the subscripts of one dimension have no value in common.
  std::optional<Condition> disjointRanges(const HostValues &Host) const;

  /// A check that the loop ends before the subscripts meet, if they are far enough apart.
  std::optional<Condition> fewIterations(const HostValues &Host) const;

private:
  Symbol other(Symbol S) const { return Summary.info(S).Depth > SharedDepth ? S + 1 : S; }
  Polynomial other(const Polynomial &P) const;
  /// The system, once with the first access's iteration earlier and once with the second's.
  std::vector<Constraints> inEitherOrder(const Constraints &System) const;
  bool isPossible(const Facts &Assumed) const;
  bool refutes(Constraints System, unsigned &Budget) const;
  std::optional<Polynomial> symbolicStride(const Polynomial &Difference) const;
  std::optional<Polynomial> constantStride(const Polynomial &Difference) const;
  std::optional<Constraints> exactSystem(std::vector<Symbol> &Sizes) const;

  const AccessSummary &Summary;
  const LoopSummary &Loop;
  const Access &First;
  const Access &Second;
  unsigned SharedDepth;
  /// What holds when both accesses happen, and the difference of each pair of subscripts.
  Constraints Meeting;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_DEPENDENCE_SUBSCRIPTS_H
