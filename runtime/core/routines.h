// Pairs each routine of a C file with the copy that its kernels have.

#ifndef ACC2CUDA_RUNTIME_CORE_ROUTINES_H
#define ACC2CUDA_RUNTIME_CORE_ROUTINES_H

#include "core/memory.h"

namespace acc2cuda::runtime {

// Each gives back any other address as it is.
Address routineOfHost(Address ofKernels);
Address routineOfKernels(Address ofHost);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ROUTINES_H
