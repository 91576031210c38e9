// The program's declared globals, and the pointers through which device routines reach globals.

#ifndef ACC2CUDA_RUNTIME_CORE_GLOBALS_H
#define ACC2CUDA_RUNTIME_CORE_GLOBALS_H

#include "core/device.h"

namespace acc2cuda::runtime {

bool knowsAllGlobals(const Device &device);

// The caller of these holds the device's lock.

/// Maps and binds the globals that have been registered since the device last looked.
void introduceGlobals(Device &device);

/// Brings the device's pointers to globals up to date, for the kernels that are launched next.
void refreshBindings(Device &device);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_GLOBALS_H
