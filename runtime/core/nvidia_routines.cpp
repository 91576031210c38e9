// The routines that concern CUDA, and those that only NVIDIA's compilers have.

#include "accel.h"
#include "core/region.h"

using namespace acc2cuda::runtime;

void *acc_get_cuda_stream(int async_arg) {
  const RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  if (!call.on_device)
    return nullptr;
  Device &device = *call.state->device;
  device.settle();
  const std::scoped_lock lock(device.mutex);
  device.expose(*call.state->queue);
  return call.state->queue->stream;
}

int acc_set_cuda_stream(int async_arg, void *stream) {
  const RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  if (!call.on_device)
    return 0;
  Device &device = *call.state->device;
  Queue &queue = *call.state->queue;
  const std::scoped_lock lock(device.mutex);
  if (queue.stream != stream) {
    device.settle();
    // A stream that the program gave earlier may be gone by now, if its work is done.
    if (queue.submitted != queue.finished)
      device.wait(queue, WaitReason::Implicit);
    queue.stream = stream;
    queue.borrowed = true;
  }
  device.expose(queue);
  return 1;
}

void *acc_get_current_cuda_device() {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  // A CUdevice is the device's number.
  return call.on_device ? pointerTo(addressOf(&call.state->device->number)) : nullptr;
}

extern "C" int acc2cuda_current_cuda_device() {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  return call.on_device ? call.state->device->number : -1;
}

void *acc_get_current_cuda_context() {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  return call.on_device ? call.state->device->backend->context() : nullptr;
}

// The rest are weak, since a portable program may define them where it does not expect NVIDIA's.

[[gnu::weak]] void acc_set_error_routine(ErrorRoutine routine) { setErrorRoutine(routine); }

/// For C++ programs that declare it themselves, and leave out `extern "C"`.
// NOLINTNEXTLINE(misc-use-internal-linkage): they link to it by that name.
[[gnu::weak]] void setFromCxx(ErrorRoutine routine) asm("_Z21acc_set_error_routinePFvPcE");
void setFromCxx(ErrorRoutine routine) { setErrorRoutine(routine); }

[[gnu::weak]] void acc_clear_freelists() {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  if (!call.on_device)
    return;
  const std::scoped_lock lock(call.state->device->mutex);
  call.state->device->trim();
}

[[gnu::weak]] size_t acc_get_memory() {
  return acc_get_property(0, acc_device_current, acc_property_memory);
}

[[gnu::weak]] size_t acc_get_free_memory() {
  return acc_get_property(0, acc_device_current, acc_property_free_memory);
}

[[gnu::weak]] acc_device_t acc_get_device() { return currentDeviceType(); }

[[gnu::weak]] void acc_set_device(acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  setDevice(dev_type, nullptr);
}
