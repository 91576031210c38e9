// Tells what `p[n]` means in a data clause. OpenACC says one element; many programs mean `p[0:n]`.

#ifndef ACC2CUDA_LIB_LOWER_DATA_SINGLESUBSCRIPTS_H
#define ACC2CUDA_LIB_LOWER_DATA_SINGLESUBSCRIPTS_H

#include "Context.h"

namespace acc2cuda {

enum class Reading : std::uint8_t { Element, Length, Unclear };

/// For the first subscript of an operand. Owner is null outside functions.
Reading readingOf(const Program &P, const Function *Owner, const ClauseUse &Use,
                  const Operand &Written);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_DATA_SINGLESUBSCRIPTS_H
