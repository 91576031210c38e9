// Tells how an operand of use_device can come to stand for the device's data.

#ifndef ACC2CUDA_ANALYSIS_HOSTDATA_H
#define ACC2CUDA_ANALYSIS_HOSTDATA_H

#include "acc2cuda/Program/Syntax.h"

namespace acc2cuda {

enum class Redirection : std::uint8_t {
  /// A declaration hides its plain name. Qualified mentions are edited.
  Hidden,
  Edited,
  /// The block takes its size, so its mentions keep the array's type.
  EditedAsArray,
};
Redirection redirectionOf(const SourceText &Source, const Stmt &HostData, const Operand &Item);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_HOSTDATA_H
