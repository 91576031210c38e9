// Starts the runtime, and chooses, initialises and shuts down devices.

#include "core/runtime.h"

#include "acc2cuda/requests.h"
#include "core/events.h"
#include "core/globals.h"
#include "core/region.h"
#include "core/settings.h"

#include <cstdlib>
#include <deque>
#include <strings.h>

namespace acc2cuda::runtime {

constinit thread_local ThreadState thisThread;

namespace {

acc_device_t deviceTypeNamed(const char *name) {
  if (!name)
    return acc_device_none;
  static constexpr std::array<std::pair<const char *, acc_device_t>, 10> types = {
      {{"nvidia", acc_device_nvidia},
       {"acc_device_nvidia", acc_device_nvidia},
       {"tesla", acc_device_nvidia},
       {"gpu", acc_device_nvidia},
       {"not_host", acc_device_not_host},
       {"host", acc_device_host},
       {"acc_device_host", acc_device_host},
       {"multicore", acc_device_host},
       {"default", acc_device_default},
       {"*", acc_device_default}}};
  for (const auto &[spelling, type] : types)
    if (strcasecmp(name, spelling) == 0)
      return type;
  fail(acc_error_device_type_unavailable,
       format("there is no device of type '%s'\nthe types are 'nvidia' and 'host'", name));
}

bool isAccelerator(acc_device_t type) {
  return type == acc_device_nvidia || type == acc_device_not_host;
}

/// Never destroyed, because the program's static destructors may hold directives.
struct Runtime {
  std::deque<Device> devices;
  acc_device_t defaultType = acc_device_host;
  bool synchronous = environmentNumber("ACC_SYNCHRONOUS", 0).value_or(0) != 0;
  /// The program was built for a GPU, and nobody has been told yet that it runs without one.
  std::atomic<bool> owesWarning = false;

  Runtime() {
    const std::string name = environmentText("ACC_DEVICE_TYPE");
    const acc_device_t asked = name.empty() ? acc_device_default : deviceTypeNamed(name.c_str());
    for (int number = 0, count = backend::deviceCount(); number < count; ++number)
      devices.emplace_back(number);
    if (asked == acc_device_host)
      return;
    if (const std::string problem = backend::whyDevicesAreUnusable(); !problem.empty())
      fail(acc_error_device_init, problem + "\nor set ACC_DEVICE_TYPE=host to run on the host");
    const char *why = devices.empty() ? backend::whyNoDevice() : nullptr;
    if (!devices.empty())
      defaultType = acc_device_nvidia;
    else if (isAccelerator(asked))
      fail(acc_error_device_type_unavailable,
           format("ACC_DEVICE_TYPE is '%s', but there is no such device: %s\n"
                  "unset it to run on the host",
                  name.c_str(), why ? why : "the program was built for the host"));
    else
      owesWarning = why != nullptr;
  }
};

/// Kernels that the host ran ahead of may yet print or fail. Asynchronous queues are left alone,
/// as their downloads may lead into stack frames that are gone.
void finishAtExit() {
  acc2cuda_synchronise();
  endProgram();
}

Runtime &runtime() {
  static Runtime &instance = *new Runtime;
  // Apart from the construction, so that a tool may call the runtime as it registers.
  static std::atomic<bool> started = false;
  if (!started.load(std::memory_order_acquire)) {
    static std::recursive_mutex &mutex = *new std::recursive_mutex;
    static bool starting = false;
    const std::scoped_lock lock(mutex);
    if (!std::exchange(starting, true)) {
      loadTools();
      // CUDA has started by now, so its own handler runs after this one.
      std::atexit(finishAtExit);
      started.store(true, std::memory_order_release);
    }
  }
  return instance;
}

/// Without a GPU, a request for one falls back on the host as regions do.
acc_device_t requireDeviceType(acc_device_t type) {
  if (type == acc_device_none)
    return currentDeviceType();
  if (isAccelerator(type) && deviceCount() == 0)
    return acc_device_host;
  const acc_device_t resolved = resolveDeviceType(type);
  if (resolved == acc_device_none)
    fail(acc_error_device_type_unavailable,
         format("there is no device of type %d\nuse acc_device_nvidia or acc_device_host",
                static_cast<int>(type)));
  return resolved;
}

} // namespace

bool alwaysSynchronous() {
  return runtime().synchronous || isRequested(ACC2CUDA_REQUEST_SYNCHRONOUS);
}

int deviceCount() { return static_cast<int>(runtime().devices.size()); }

acc_device_t currentDeviceType() {
  return thisThread.deviceType == acc_device_default ? runtime().defaultType
                                                     : thisThread.deviceType;
}

Device &deviceNumbered(int number) {
  const int count = deviceCount();
  if (number < 0 || number >= count)
    fail(acc_error_device_unavailable,
         format("there is no device %d%s: the program has %d, numbered from 0\n"
                "choose a number below acc_get_num_devices(acc_device_nvidia)",
                number, number == defaultDeviceNumber() ? ", which ACC_DEVICE_NUM names" : "",
                count));
  Device &device = runtime().devices[static_cast<size_t>(number)];
  if (!failing())
    device.noticeReset();
  return device;
}

Device &useDevice(int number) {
  Device &device = deviceNumbered(number);
  if (!device.initialised || !knowsAllGlobals(device)) {
    // Before the lock, as it may take another device's.
    acc2cuda_synchronise();
    const std::scoped_lock lock(device.mutex);
    noteRuntimeInUse();
    device.initialise();
    introduceGlobals(device);
  }
  return device;
}

Device *useCurrentDevice() {
  if (currentDeviceType() == acc_device_host) {
    std::atomic<bool> &owesWarning = runtime().owesWarning;
    if (owesWarning.load(std::memory_order_relaxed) && owesWarning.exchange(false))
      warn(format("no GPU can be used (%s), so OpenACC regions run on the host",
                  backend::whyNoDevice()));
    return nullptr;
  }
  Device &device = useDevice(currentDeviceNumber());
  if (thisThread.selected != &device) {
    acc2cuda_synchronise();
    device.backend->select();
    thisThread.selected = &device;
    thisThread.deviceNumber = device.number;
    noteDeviceOfThread(device.number);
  }
  return &device;
}

int resolveQueue(int async) {
  if (async < acc_async_default)
    fail(acc_error_invalid_async,
         format("%d is not a queue\nuse a number that is zero or more, acc_async_noval, "
                "acc_async_default or acc_async_sync",
                async));
  if (async == acc_async_sync || alwaysSynchronous())
    return acc_async_sync;
  if (async == acc_async_noval)
    return thisThread.defaultQueue;
  return async == acc_async_default ? ThreadState().defaultQueue : async;
}

acc_device_t resolveDeviceType(acc_device_t type) {
  switch (type) {
  case acc_device_default:
    return runtime().defaultType;
  case acc_device_current:
    return currentDeviceType();
  case acc_device_host:
    return acc_device_host;
  default:
    return isAccelerator(type) && deviceCount() != 0 ? acc_device_nvidia : acc_device_none;
  }
}

void setDevice(acc_device_t type, const int *number) {
  const acc_device_t resolved = requireDeviceType(type);
  // A number without a type is for the accelerators, whichever type is current.
  const bool forAccelerators =
      resolved == acc_device_nvidia || (type == acc_device_none && deviceCount() != 0);
  if (number && forAccelerators) {
    thisThread.deviceNumber = *number < 0 ? defaultDeviceNumber() : deviceNumbered(*number).number;
    noteDeviceOfThread(thisThread.deviceNumber);
    thisThread.selected = nullptr;
  } else if (number && *number > 0 && type == acc_device_host) {
    fail(acc_error_device_unavailable,
         format("there is no host device %d\nthe host is device 0 of its type", *number));
  }
  thisThread.deviceType = resolved;
  // The program's next CUDA call expects the device that it has just named.
  if (number && resolved == acc_device_nvidia)
    useCurrentDevice();
}

// Without a number only the current device starts: a context on each of the others would take
// memory from the processes that use them.
void initialiseDevices(acc_device_t type, const int *number) {
  if (number && *number < 0 && requireDeviceType(type) == acc_device_nvidia)
    deviceNumbered(*number);
  setDevice(type, number);
  const bool hasChosen = thisThread.deviceNumber >= 0;
  useCurrentDevice();
  // The program may yet choose with cudaSetDevice.
  if (!hasChosen) {
    thisThread.deviceNumber = -1;
    thisThread.selected = nullptr;
  }
}

void shutDownDevices(acc_device_t type, const int *number) {
  const bool hostOnly = type != acc_device_none && requireDeviceType(type) == acc_device_host;
  if (failing())
    return;
  if (number && !hostOnly && deviceCount() != 0)
    deviceNumbered(*number).shutDown();
  else if (!hostOnly)
    for (int each = 0; each < deviceCount(); ++each)
      deviceNumbered(each).shutDown();
  if (std::ranges::none_of(runtime().devices,
                           [](const Device &each) { return each.initialised.load(); }))
    announceShutdown();
}

void setDefaultQueue(int async) {
  resolveQueue(async);
  if (async != acc_async_noval)
    thisThread.defaultQueue = async == acc_async_default ? ThreadState().defaultQueue : async;
}

void failOnDevice(int device, const std::string &what, size_t code, const char *advice) {
  Device &failed = runtime().devices[static_cast<size_t>(device)];
  // The holder of the lock may be waiting for this thread, and may fail next.
  const std::unique_lock lock(failed.mutex, std::try_to_lock);
  const std::string kernels = lock ? failed.describeUnfinished() : "";
  std::string message = format("device %d failed: %s", device, what.c_str()) + kernels;
  if (advice && *advice)
    message += format("\n%s", advice);
  else if (!advice && !kernels.empty())
    message += "\ncheck that its subscripts stay within the mapped sections and that the pointers "
               "it follows are attached; ACC_SYNCHRONOUS=1 stops at the region that fails";
  fail(kernels.empty() ? acc_error_system : acc_error_execution, message, code);
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_init(const char *type, const int *number, const char *file, int line) {
  const HostCall call({"init", file, line});
  initialiseDevices(deviceTypeNamed(type), number);
}

void acc2cuda_shutdown(const char *type, const int *number, const char *file, int line) {
  const HostCall call({"shutdown", file, line});
  shutDownDevices(deviceTypeNamed(type), number);
}

void acc2cuda_set_device(const char *type, const int *number, const char *file, int line) {
  const HostCall call({"set", file, line});
  setDevice(deviceTypeNamed(type), number);
}

void acc2cuda_set_default_queue(int queue, const char *file, int line) {
  const HostCall call({"set", file, line});
  setDefaultQueue(queue);
}
