// Prepares device code's calls of printf.

#ifndef ACC2CUDA_LIB_DEVICECODE_PRINTING_H
#define ACC2CUDA_LIB_DEVICECODE_PRINTING_H

#include "DevicePasses.h"

namespace acc2cuda {

/// Marks the calls whose result is used, and asks for the header if the file prints.
void markPrinting(const Unit &U, const CallGraph &Graph, Editor &Edits);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_PRINTING_H
