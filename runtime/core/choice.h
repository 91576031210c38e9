// Which accelerator a thread starts on, before it has named one through OpenACC.

#ifndef ACC2CUDA_RUNTIME_CORE_CHOICE_H
#define ACC2CUDA_RUNTIME_CORE_CHOICE_H

namespace acc2cuda::runtime {

bool isMainThread();

/// ACC_DEVICE_NUM, or 0.
int defaultDeviceNumber();

/// The calling thread's, whether it has named one or not. This does not start the runtime.
int currentDeviceNumber();

/// New threads start on the device that the main thread was last seen to use.
void noteDeviceOfThread(int number);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_CHOICE_H
