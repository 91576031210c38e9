// Keeps CUDA working while the program's static destructors and exit handlers run.

#ifndef ACC2CUDA_RUNTIME_CUDA_TEARDOWN_H
#define ACC2CUDA_RUNTIME_CUDA_TEARDOWN_H

namespace acc2cuda::runtime::cuda {

/// To be called once CUDA has started on a device.
void outliveTheProgramsDestructors();

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_TEARDOWN_H
