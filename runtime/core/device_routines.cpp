// The routines of openacc.h that concern devices and queues.

#include "core/region.h"

#include <thread>
#include <unistd.h>

namespace acc2cuda::runtime {
namespace {

/// The accelerator that a property is asked of, or null.
Device *queriedDevice(int number, acc_device_t type) {
  if (resolveDeviceType(type) != acc_device_nvidia)
    return nullptr;
  if (type == acc_device_current)
    number = currentDeviceNumber();
  return number >= 0 && number < deviceCount() ? &deviceNumbered(number) : nullptr;
}

bool queriesHost(int number, acc_device_t type) {
  return resolveDeviceType(type) == acc_device_host && (number == 0 || type == acc_device_current);
}

size_t hostMemory(int pages) {
  return static_cast<size_t>(sysconf(pages)) * static_cast<size_t>(sysconf(_SC_PAGESIZE));
}

size_t freeMemory(Device &device) {
  if (failing())
    return device.initialised ? device.backend->freeMemory() : 0;
  const std::scoped_lock lock(device.mutex);
  device.initialise();
  device.wait(device.sync, WaitReason::Implicit);
  return device.backend->freeMemory();
}

/// The device of a routine's dev_num argument, or null if nothing can be queued there.
Device *deviceWithQueues(int number) {
  if (currentDeviceType() == acc_device_host)
    return nullptr;
  Device &device = deviceNumbered(number);
  return device.initialised ? &device : nullptr;
}

bool isIdle(int async, int deviceNumber) {
  const int queue = resolveQueue(async);
  Device *device = deviceWithQueues(deviceNumber);
  if (!device)
    return true;
  const std::scoped_lock lock(device->mutex);
  return device->test(device->queue(queue));
}

bool allIdle(int deviceNumber) {
  Device *device = deviceWithQueues(deviceNumber);
  if (!device)
    return true;
  const std::scoped_lock lock(device->mutex);
  bool idle = true;
  for (Queue *queue : std::vector(device->busyQueues()))
    idle &= device->test(*queue);
  return idle;
}

int waitForAny(int count, const int *queues, int deviceNumber) {
  if (count < 0)
    fail(acc_error_invalid_argument, format("the count is %d\nit must be 0 or more", count));
  deviceWithQueues(deviceNumber);
  for (;;) {
    bool anyAsynchronous = false;
    for (int i = 0; i < count; ++i) {
      if (queues[i] == acc_async_sync)
        continue;
      anyAsynchronous = true;
      if (isIdle(queues[i], deviceNumber))
        return i;
    }
    if (!anyAsynchronous)
      return -1;
    std::this_thread::yield();
  }
}

/// The number of a dev_num argument, which unlike a wait clause has no value for "current".
int namedDevice(const RoutineCall &call, int number) {
  return call.on_device ? deviceNumbered(number).number : number;
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

int acc_get_num_devices(acc_device_t dev_type) {
  const acc_device_t type = resolveDeviceType(dev_type);
  if (type == acc_device_nvidia)
    return deviceCount();
  return type == acc_device_host ? 1 : 0;
}

void acc_set_device_type(acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  setDevice(dev_type, nullptr);
}

acc_device_t acc_get_device_type() { return currentDeviceType(); }

void acc_set_device_num(int dev_num, acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  setDevice(dev_type, &dev_num);
}

int acc_get_device_num(acc_device_t dev_type) {
  const acc_device_t type = resolveDeviceType(dev_type);
  if (type == acc_device_nvidia)
    return currentDeviceNumber();
  return type == acc_device_host ? 0 : -1;
}

size_t acc_get_property(int dev_num, acc_device_t dev_type, acc_device_property_t property) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  Device *device = queriedDevice(dev_num, dev_type);
  if (!device && !queriesHost(dev_num, dev_type))
    return 0;
  switch (property) {
  case acc_property_memory:
    return device ? device->properties.memory : hostMemory(_SC_PHYS_PAGES);
  case acc_property_free_memory:
    return device ? freeMemory(*device) : hostMemory(_SC_AVPHYS_PAGES);
  case acc_property_shared_memory_support:
    return device ? 0 : 1;
  default:
    return 0;
  }
}

const char *acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property) {
  const Device *device = queriedDevice(dev_num, dev_type);
  if (!device && !queriesHost(dev_num, dev_type))
    return nullptr;
  switch (property) {
  case acc_property_name:
    return device ? device->properties.name.c_str() : "host";
  case acc_property_vendor:
    return device ? device->properties.vendor.c_str() : "acc2cuda";
  case acc_property_driver:
    return device ? device->properties.driver.c_str() : "none";
  default:
    return nullptr;
  }
}

void acc_init(acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  initialiseDevices(dev_type, nullptr);
}

void acc_init_device(int dev_num, acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  initialiseDevices(dev_type, &dev_num);
}

void acc_shutdown(acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  shutDownDevices(dev_type, nullptr);
}

void acc_shutdown_device(int dev_num, acc_device_t dev_type) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  shutDownDevices(dev_type, &dev_num);
}

int acc_on_device(acc_device_t dev_type) {
  if (backend::insideKernel())
    return dev_type == acc_device_nvidia || dev_type == acc_device_not_host;
  return dev_type == acc_device_host;
}

int acc_async_test(int wait_arg) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  return isIdle(wait_arg, currentDeviceNumber());
}

int acc_async_test_device(int wait_arg, int dev_num) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  return isIdle(wait_arg, dev_num);
}

int acc_async_test_all() {
  const HostCall call(ACC2CUDA_THIS_CALL);
  return allIdle(currentDeviceNumber());
}

int acc_async_test_all_device(int dev_num) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  return allIdle(dev_num);
}

void acc_wait(int wait_arg) {
  RoutineCall call(ACC2CUDA_THIS_CALL);
  acc2cuda_wait(&call, ACC2CUDA_CURRENT_DEVICE, wait_arg);
}

void acc_wait_device(int wait_arg, int dev_num) {
  RoutineCall call(ACC2CUDA_THIS_CALL);
  acc2cuda_wait(&call, namedDevice(call, dev_num), wait_arg);
}

void acc_wait_all() {
  RoutineCall call(ACC2CUDA_THIS_CALL);
  acc2cuda_wait_all(&call, ACC2CUDA_CURRENT_DEVICE);
}

void acc_wait_all_device(int dev_num) {
  RoutineCall call(ACC2CUDA_THIS_CALL);
  acc2cuda_wait_all(&call, namedDevice(call, dev_num));
}

void acc_wait_async(int wait_arg, int async_arg) {
  RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  acc2cuda_wait(&call, ACC2CUDA_CURRENT_DEVICE, wait_arg);
}

void acc_wait_device_async(int wait_arg, int async_arg, int dev_num) {
  RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  acc2cuda_wait(&call, namedDevice(call, dev_num), wait_arg);
}

void acc_wait_all_async(int async_arg) {
  RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  acc2cuda_wait_all(&call, ACC2CUDA_CURRENT_DEVICE);
}

void acc_wait_all_device_async(int async_arg, int dev_num) {
  RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  acc2cuda_wait_all(&call, namedDevice(call, dev_num));
}

void acc_async_wait(int wait_arg) {
  RoutineCall call(ACC2CUDA_THIS_CALL);
  acc2cuda_wait(&call, ACC2CUDA_CURRENT_DEVICE, wait_arg);
}

void acc_async_wait_all() {
  RoutineCall call(ACC2CUDA_THIS_CALL);
  acc2cuda_wait_all(&call, ACC2CUDA_CURRENT_DEVICE);
}

int acc_wait_any(int count, int wait_arg[]) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  return waitForAny(count, wait_arg, currentDeviceNumber());
}

int acc_wait_any_device(int count, int wait_arg[], int dev_num) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  return waitForAny(count, wait_arg, dev_num);
}

int acc_get_default_async() { return thisThread.defaultQueue; }

void acc_set_default_async(int async_arg) {
  const HostCall call(ACC2CUDA_THIS_CALL);
  setDefaultQueue(async_arg);
}
