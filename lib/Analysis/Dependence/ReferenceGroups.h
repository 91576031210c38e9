// Merges a large loop's accesses that differ only in their offsets, so that few pairs are left.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_REFERENCEGROUPS_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_REFERENCEGROUPS_H

#include "Accesses/AccessSummary.h"

namespace acc2cuda {

/// Accesses that differ only in constant multiples of what the outermost SharedDepth loops fix are
/// one group, as `w[i]`, `w[n + i]` and `w[2 * n + i]` are. Returns for each group one access
/// that covers all of it, `w[t * n + i]` with `0 <= t <= 2`, and adds what that needs to Summary.
std::vector<Access> mergeReferenceGroups(AccessSummary &Summary,
                                         const std::vector<const Access *> &Accesses,
                                         unsigned SharedDepth);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_DEPENDENCE_REFERENCEGROUPS_H
