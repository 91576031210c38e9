// Explains a kernel's access to memory that is not the device's.

#ifndef ACC2CUDA_RUNTIME_CHECK_STRAYS_H
#define ACC2CUDA_RUNTIME_CHECK_STRAYS_H

#include "check/mirrors.h"

namespace acc2cuda::check {

/// For an address in the arena.
void reportOutOfBounds(Areas &areas, const Touch &touch, const Work &work);

/// For any other. What a GPU would hold a copy of, such as constants, is lent from now on.
void checkHostAddress(Areas &areas, Mirrors &mirrors, const Touch &touch, const Work &work);

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_STRAYS_H
