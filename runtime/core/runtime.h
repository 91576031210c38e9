// The devices of the process, and which of them each host thread uses.

#ifndef ACC2CUDA_RUNTIME_CORE_RUNTIME_H
#define ACC2CUDA_RUNTIME_CORE_RUNTIME_H

#include "core/choice.h"
#include "core/device.h"

struct acc2cuda_region_state;

namespace acc2cuda::runtime {

using Region = acc2cuda_region_state;

/// Has no destructor, because directives may run while the thread's and the program's do.
struct ThreadState {
  /// acc_device_host or acc_device_nvidia, or acc_device_default until the thread chooses.
  acc_device_t deviceType = acc_device_default;
  /// Negative until it names one, or first uses one.
  int deviceNumber = -1;
  int defaultQueue = 0;
  /// The device that CUDA was last told about.
  Device *selected = nullptr;
  /// The device, if any, whose synchronous work the thread has not waited for.
  Device *deferredOn = nullptr;
  /// The device, if any, that may hold launches of the thread's back.
  Device *holdingOn = nullptr;
  /// How many stretches of code, in which the host cannot tell whether regions have ended, it is
  /// in.
  int deferring = 0;
  Region *innermost = nullptr;
  /// Regions that have ended, kept for their buffers.
  Region *spare = nullptr;
};

extern constinit thread_local ThreadState thisThread;

/// Whether ACC_SYNCHRONOUS is set.
bool alwaysSynchronous();

int deviceCount();
acc_device_t currentDeviceType();

/// A bad number is an error. The device may not be initialised.
Device &deviceNumbered(int number);
/// The same, ready for work.
Device &useDevice(int number);
/// The thread's device, ready for work, or null if that is the host.
Device *useCurrentDevice();

/// The queue that an async argument stands for: acc_async_sync, or zero or more.
int resolveQueue(int async);

/// Host and nvidia stand for themselves and the others for one of them; acc_device_none if there
/// is no such device.
acc_device_t resolveDeviceType(acc_device_t type);

// The init, shutdown and set directives and routines. acc_device_none leaves the type as it is.
void initialiseDevices(acc_device_t type, const int *number);
void shutDownDevices(acc_device_t type, const int *number);
void setDevice(acc_device_t type, const int *number);
void setDefaultQueue(int async);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_RUNTIME_H
