// The checks by which the host can tell, at launch, that subscripts do not wrap.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_WRAPCHECKS_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_WRAPCHECKS_H

#include "Accesses/HostValues.h"

namespace acc2cuda {

/// Polynomials of which at least one is not negative.
using AnyOf = std::vector<Polynomial>;

struct WrapChecks {
  /// About the host's values.
  std::vector<AnyOf> Needed;
  /// An access that may wrap in any array, where the host cannot tell.
  const Access *Unchecked = nullptr;
  /// Accesses that may still wrap in an array of 2^31 elements or more.
  std::vector<const Access *> Unbounded;
  /// An array's subscripts may all be negative, and stand for those that are greater by 2^32.
  bool MayBeShifted = false;
};

/// Whether it matters where an array's accesses are, or only how far they are from each other.
enum class Positions : std::uint8_t { Absolute, Relative };

/// For what the subscripts of these accesses presume.
WrapChecks checkWrapping(const AccessSummary &Summary, const HostValues &Host,
                         const std::vector<const Access *> &Accesses, Positions Wanted);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_DEPENDENCE_WRAPCHECKS_H
