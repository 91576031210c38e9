// The checks by which the host can tell, at launch, that subscripts do not wrap.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_WRAPCHECKS_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_WRAPCHECKS_H

#include "Accesses/HostText.h"

namespace acc2cuda {

struct WrapChecks {
  /// About the host's values.
  Facts Needed;
  /// An access that may wrap, where the host cannot tell.
  const Access *Unchecked = nullptr;
};

/// For what the subscripts of these accesses presume.
WrapChecks checkWrapping(const AccessSummary &Summary, const HostText &Host,
                         const std::vector<const Access *> &Accesses);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_DEPENDENCE_WRAPCHECKS_H
