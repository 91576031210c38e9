// Checks device code's calls of printf.

#ifndef ACC2CUDA_LIB_DEVICECODE_PRINTING_H
#define ACC2CUDA_LIB_DEVICECODE_PRINTING_H

#include "DevicePasses.h"

namespace acc2cuda {

/// Refuses what printf cannot do on a GPU, and asks for its header if the file prints.
void checkPrinting(const Unit &U, const CallGraph &Graph);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_PRINTING_H
