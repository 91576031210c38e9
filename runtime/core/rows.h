// Maps the rows of a table of pointers, as in a[i][j], where no clause has.

#ifndef ACC2CUDA_RUNTIME_CORE_ROWS_H
#define ACC2CUDA_RUNTIME_CORE_ROWS_H

#include "core/region.h"

namespace acc2cuda::runtime {

/// Maps until the region ends what its kernels may touch of the absent rows, if it has bounds for
/// them and has brought the table itself. True if it maps any. The caller holds the device's lock.
bool mapAbsentRows(Region &region, int action, const char *name, Range pointers);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_ROWS_H
