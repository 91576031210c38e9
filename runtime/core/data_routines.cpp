// The routines of openacc.h that concern data. Most are a directive with one item.

#include "acc2cuda/requests.h"
#include "core/lookup.h"
#include "core/settings.h"
#include "core/transfer.h"
#include "core/unified.h"

#include <cstdio>
#include <cstdlib>

namespace acc2cuda::runtime {
namespace {

void requirePointer(const void *pointer, const char *parameter, size_t bytes = 1) {
  if (!pointer && bytes != 0)
    fail(acc_error_invalid_null_pointer, format("%s is a null pointer", parameter));
}

acc2cuda_dimension spanOf(size_t bytes) {
  if (bytes > PTRDIFF_MAX / 2)
    fail(acc_error_invalid_data_section,
         format("%zu bytes are more than any memory holds\nwas the size negative?", bytes));
  return acc2cuda_span(0, static_cast<acc2cuda_int>(bytes), 1);
}

Range checkedRange(const void *data, size_t bytes) {
  return Section(unnamed, addressOf(data), std::array{spanOf(bytes)}).range();
}

/// Null if the data is absent. The caller may use the address in any stream of its own.
void *devicePointer(const RoutineCall &call, void *data) {
  if (!call.on_device || !data || memoryIsUnified())
    return data;
  Device &device = *call.state->device;
  device.settle();
  const std::scoped_lock lock(device.mutex);
  const Mapping *mapping = device.table.holding(addressOf(data));
  if (!mapping)
    mapping = findPointee(device, addressOf(data)).mapping;
  if (mapping)
    return pointerTo(mapping->toDevice(addressOf(data)));
  return backend::kindOf(addressOf(data)) == MemoryKind::Managed ? data : nullptr;
}

/// Where all of some host data is on a device.
Address requirePresent(Device &device, void *data, size_t bytes) {
  const Range range = checkedRange(data, bytes);
  const std::scoped_lock lock(device.mutex);
  if (const Mapping *mapping = findWhole(device, unnamed, range))
    return mapping->toDevice(range.begin);
  if (!deviceCanReach(backend::kindOf(range.begin)))
    failNotPresent(device, unnamed, range);
  return range.begin;
}

void enterData(RoutineCall &call, int action, void *data, size_t bytes) {
  requirePointer(data, "the address", bytes);
  acc2cuda_enter(&call, action, unnamed, data, nullptr, 1, spanOf(bytes));
}

void *enterData(const Site &routine, int action, void *data, size_t bytes) {
  RoutineCall call(routine);
  enterData(call, action, data, bytes);
  if (call.on_device && call.state->inFlight)
    call.state->wait();
  return devicePointer(call, data);
}

void exitData(const Site &routine, int action, void *data, size_t bytes, int async) {
  RoutineCall call(routine, async);
  requirePointer(data, "the address", bytes);
  // Deleting what is absent loses nothing, and programs do it; copying it out is a mistake.
  if (call.on_device && bytes != 0 && (action & ACC2CUDA_COPYOUT) && !memoryIsUnified())
    requirePresent(*call.state->device, data, bytes);
  acc2cuda_exit(&call, action, unnamed, data, nullptr, 1, spanOf(bytes));
}

void update(const Site &routine, int action, void *data, size_t bytes, int async) {
  RoutineCall call(routine, async);
  requirePointer(data, "the address", bytes);
  acc2cuda_update(&call, action, unnamed, data, nullptr, 1, spanOf(bytes));
}

void attachPointer(const Site &routine, void **pointer, int async) {
  RoutineCall call(routine, async);
  requirePointer(static_cast<void *>(pointer), "the address");
  acc2cuda_enter_attach(&call, unnamed, static_cast<void *>(pointer));
}

void detachPointer(const Site &routine, int action, void **pointer, int async) {
  RoutineCall call(routine, async);
  requirePointer(static_cast<void *>(pointer), "the address");
  acc2cuda_exit_detach(&call, action, unnamed, static_cast<void *>(pointer));
}

void copyBytes(const Site &routine, Direction direction, void *to, void *from, size_t bytes,
               int async) {
  const RoutineCall call(routine, async);
  requirePointer(to, "the destination", bytes);
  requirePointer(from, "the source", bytes);
  if (bytes == 0 || to == from)
    return;
  if (!call.on_device) {
    std::memmove(to, from, bytes);
    return;
  }
  const std::scoped_lock lock(call.state->device->mutex);
  copy(*call.state, nullptr, {direction, addressOf(to), addressOf(from), {bytes}});
}

void copyBetweenDevices(const Site &routine, void *to, void *from, size_t bytes, int toNumber,
                        int fromNumber, int async) {
  const HostCall call(routine);
  const int queue = resolveQueue(async);
  requirePointer(to, "the destination", bytes);
  requirePointer(from, "the source", bytes);
  if (bytes == 0)
    return;
  if (currentDeviceType() == acc_device_host) {
    std::memmove(to, from, bytes);
    return;
  }
  Device &target = useDevice(toNumber);
  Device &source = useDevice(fromNumber);
  const Address toAddress = requirePresent(target, to, bytes);
  const Address fromAddress = requirePresent(source, from, bytes);
  if (toAddress == fromAddress)
    return;
  target.settle();
  Region &region = call.region;
  placeOn(region, source, queue);
  {
    const std::scoped_lock lock(source.mutex);
    source.backend->copyToPeer(*target.backend, toAddress, fromAddress, bytes, region.submit());
  }
  if (region.synchronous())
    region.wait();
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void *acc_malloc(size_t bytes) {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  if (bytes == 0)
    return nullptr;
  if (!call.on_device)
    return std::malloc(bytes);
  Device &device = *call.state->device;
  const std::scoped_lock lock(device.mutex);
  const Address memory = device.tryToAllocate(bytes, device.sync);
  if (memory) {
    device.blocks[memory] = bytes;
    emit({.type = acc_ev_alloc, .data = {.bytes = bytes, .device = memory}});
    if (isRequested(ACC2CUDA_REQUEST_ZEROS))
      device.backend->zero(memory, bytes, call.state->submit());
  }
  device.settle();
  return pointerTo(memory);
}

void acc_free(void *data_dev) {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  const Address memory = addressOf(data_dev);
  if (!memory)
    return;
  for (int number = 0; number < deviceCount(); ++number) {
    Device &device = deviceNumbered(number);
    const std::scoped_lock lock(device.mutex);
    if (const auto block = device.blocks.extract(memory)) {
      device.release(memory, device.sync);
      emit({.type = acc_ev_free,
            .device = &device,
            .data = {.bytes = block.mapped(), .device = memory}});
      return;
    }
  }
  for (int number = 0; number < deviceCount(); ++number) {
    Device &device = deviceNumbered(number);
    const std::scoped_lock lock(device.mutex);
    if (device.lostBlocks.erase(memory) != 0)
      return;
  }
  if (call.on_device)
    fail(acc_error_invalid_argument,
         format("%p did not come from acc_malloc, or has been freed already", data_dev));
  std::free(data_dev);
}

void *acc_copyin(void *data_arg, size_t bytes) {
  return enterData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYIN, data_arg, bytes);
}

void *acc_create(void *data_arg, size_t bytes) {
  return enterData(ACC2CUDA_THIS_CALL, ACC2CUDA_CREATE, data_arg, bytes);
}

void acc_copyin_async(void *data_arg, size_t bytes, int async_arg) {
  RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  enterData(call, ACC2CUDA_COPYIN, data_arg, bytes);
}

void acc_create_async(void *data_arg, size_t bytes, int async_arg) {
  RoutineCall call(ACC2CUDA_THIS_CALL, async_arg);
  enterData(call, ACC2CUDA_CREATE, data_arg, bytes);
}

void *acc_pcopyin(void *data_arg, size_t bytes) {
  return enterData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYIN, data_arg, bytes);
}

void *acc_present_or_copyin(void *data_arg, size_t bytes) {
  return enterData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYIN, data_arg, bytes);
}

void *acc_pcreate(void *data_arg, size_t bytes) {
  return enterData(ACC2CUDA_THIS_CALL, ACC2CUDA_CREATE, data_arg, bytes);
}

void *acc_present_or_create(void *data_arg, size_t bytes) {
  return enterData(ACC2CUDA_THIS_CALL, ACC2CUDA_CREATE, data_arg, bytes);
}

void acc_copyout(void *data_arg, size_t bytes) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYOUT, data_arg, bytes, acc_async_sync);
}

void acc_delete(void *data_arg, size_t bytes) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_DELETE, data_arg, bytes, acc_async_sync);
}

void acc_copyout_finalize(void *data_arg, size_t bytes) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYOUT | ACC2CUDA_FINALIZE, data_arg, bytes,
           acc_async_sync);
}

void acc_delete_finalize(void *data_arg, size_t bytes) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_DELETE | ACC2CUDA_FINALIZE, data_arg, bytes,
           acc_async_sync);
}

void acc_copyout_async(void *data_arg, size_t bytes, int async_arg) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYOUT, data_arg, bytes, async_arg);
}

void acc_delete_async(void *data_arg, size_t bytes, int async_arg) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_DELETE, data_arg, bytes, async_arg);
}

void acc_copyout_finalize_async(void *data_arg, size_t bytes, int async_arg) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_COPYOUT | ACC2CUDA_FINALIZE, data_arg, bytes, async_arg);
}

void acc_delete_finalize_async(void *data_arg, size_t bytes, int async_arg) {
  exitData(ACC2CUDA_THIS_CALL, ACC2CUDA_DELETE | ACC2CUDA_FINALIZE, data_arg, bytes, async_arg);
}

void acc_update_device(void *data_arg, size_t bytes) {
  update(ACC2CUDA_THIS_CALL, ACC2CUDA_TO_DEVICE, data_arg, bytes, acc_async_sync);
}

void acc_update_self(void *data_arg, size_t bytes) {
  update(ACC2CUDA_THIS_CALL, ACC2CUDA_TO_HOST, data_arg, bytes, acc_async_sync);
}

void acc_update_device_async(void *data_arg, size_t bytes, int async_arg) {
  update(ACC2CUDA_THIS_CALL, ACC2CUDA_TO_DEVICE, data_arg, bytes, async_arg);
}

void acc_update_self_async(void *data_arg, size_t bytes, int async_arg) {
  update(ACC2CUDA_THIS_CALL, ACC2CUDA_TO_HOST, data_arg, bytes, async_arg);
}

// NVIDIA's other names. They are weak, since a portable program may define them itself.
extern "C" {
[[gnu::weak, gnu::alias("acc_update_device")]] void acc_updatein(void *, size_t);
[[gnu::weak, gnu::alias("acc_update_self")]] void acc_updateout(void *, size_t);
[[gnu::weak, gnu::alias("acc_update_self")]] void acc_update_host(void *, size_t);
[[gnu::weak, gnu::alias("acc_update_device_async")]] void acc_updatein_async(void *, size_t, int);
[[gnu::weak, gnu::alias("acc_update_self_async")]] void acc_updateout_async(void *, size_t, int);
[[gnu::weak, gnu::alias("acc_update_self_async")]] void acc_update_host_async(void *, size_t, int);
[[gnu::weak, gnu::alias("acc_copyin_async")]] void acc_pcopyin_async(void *, size_t, int);
[[gnu::weak, gnu::alias("acc_create_async")]] void acc_pcreate_async(void *, size_t, int);
}

void acc_map_data(void *data_arg, void *data_dev, size_t bytes) {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  requirePointer(data_arg, "the address");
  requirePointer(data_dev, "the device address");
  if (bytes == 0)
    fail(acc_error_invalid_argument, "bytes is 0\nit must be 1 or more");
  if (!call.on_device)
    return;
  Device &device = *call.state->device;
  const Range range = checkedRange(data_arg, bytes);
  const std::scoped_lock lock(device.mutex);
  if (!device.table.overlapping(range).empty())
    fail(acc_error_present,
         format("the data is already present on device %d\nwanted:   %s%s\n"
                "remove the earlier mapping first",
                device.number, describe(range).c_str(), device.table.describeNear(range).c_str()));
  if (backend::kindOf(addressOf(data_dev)) != MemoryKind::Device)
    device.borrowsHostMemory = true;
  device.insert({.host = range,
                 .device = addressOf(data_dev),
                 .base = range.begin,
                 .name = unnamed,
                 .site = call.state->site,
                 .storage = Storage::Borrowed,
                 .dynamicCount = 1});
}

void acc_unmap_data(void *data_arg) {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  requirePointer(data_arg, "the address");
  if (!call.on_device)
    return;
  Device &device = *call.state->device;
  const Address address = addressOf(data_arg);
  const std::scoped_lock lock(device.mutex);
  Mapping *mapping = device.table.holding(address);
  if (!mapping || mapping->storage != Storage::Borrowed || mapping->host.begin != address)
    fail(acc_error_invalid_argument,
         format("%p was not given to acc_map_data on device %d%s", data_arg, device.number,
                device.table.describeNear({address, address + 1}).c_str()));
  if (mapping->structuredCount != 0)
    fail(acc_error_present,
         format("a data or compute construct still uses %s\nunmap it after that construct",
                describe(*mapping).c_str()));
  device.erase(*mapping, device.sync);
}

void *acc_deviceptr(void *data_arg) {
  return devicePointer(RoutineCall(ACC2CUDA_THIS_CALL), data_arg);
}

void *acc_hostptr(void *data_dev) {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  const Address address = addressOf(data_dev);
  if (!call.on_device || !address)
    return data_dev;
  const std::scoped_lock lock(call.state->device->mutex);
  if (const Mapping *mapping = call.state->device->table.holdingDevice(address))
    return pointerTo(mapping->host.begin + (address - mapping->device));
  return backend::kindOf(address) == MemoryKind::Managed ? data_dev : nullptr;
}

int acc_is_present(void *data_arg, size_t bytes) {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  const Address address = addressOf(data_arg);
  if (!call.on_device || !address)
    return !call.on_device || bytes == 0;
  const std::scoped_lock lock(call.state->device->mutex);
  if (const Mapping *mapping = call.state->device->table.holding(address))
    return bytes <= mapping->host.end - address;
  return backend::kindOf(address) == MemoryKind::Managed;
}

void acc_attach(void **ptr_addr) { attachPointer(ACC2CUDA_THIS_CALL, ptr_addr, acc_async_sync); }

void acc_attach_async(void **ptr_addr, int async_arg) {
  attachPointer(ACC2CUDA_THIS_CALL, ptr_addr, async_arg);
}

void acc_detach(void **ptr_addr) { detachPointer(ACC2CUDA_THIS_CALL, 0, ptr_addr, acc_async_sync); }

void acc_detach_async(void **ptr_addr, int async_arg) {
  detachPointer(ACC2CUDA_THIS_CALL, 0, ptr_addr, async_arg);
}

void acc_detach_finalize(void **ptr_addr) {
  detachPointer(ACC2CUDA_THIS_CALL, ACC2CUDA_FINALIZE, ptr_addr, acc_async_sync);
}

void acc_detach_finalize_async(void **ptr_addr, int async_arg) {
  detachPointer(ACC2CUDA_THIS_CALL, ACC2CUDA_FINALIZE, ptr_addr, async_arg);
}

void acc_memcpy_to_device(void *data_dev_dest, void *data_host_src, size_t bytes) {
  copyBytes(ACC2CUDA_THIS_CALL, Direction::ToDevice, data_dev_dest, data_host_src, bytes,
            acc_async_sync);
}

void acc_memcpy_to_device_async(void *data_dev_dest, void *data_host_src, size_t bytes,
                                int async_arg) {
  copyBytes(ACC2CUDA_THIS_CALL, Direction::ToDevice, data_dev_dest, data_host_src, bytes,
            async_arg);
}

void acc_memcpy_from_device(void *data_host_dest, void *data_dev_src, size_t bytes) {
  copyBytes(ACC2CUDA_THIS_CALL, Direction::ToHost, data_host_dest, data_dev_src, bytes,
            acc_async_sync);
}

void acc_memcpy_from_device_async(void *data_host_dest, void *data_dev_src, size_t bytes,
                                  int async_arg) {
  copyBytes(ACC2CUDA_THIS_CALL, Direction::ToHost, data_host_dest, data_dev_src, bytes, async_arg);
}

void acc_memcpy_device(void *data_dev_dest, void *data_dev_src, size_t bytes) {
  copyBytes(ACC2CUDA_THIS_CALL, Direction::WithinDevice, data_dev_dest, data_dev_src, bytes,
            acc_async_sync);
}

void acc_memcpy_device_async(void *data_dev_dest, void *data_dev_src, size_t bytes, int async_arg) {
  copyBytes(ACC2CUDA_THIS_CALL, Direction::WithinDevice, data_dev_dest, data_dev_src, bytes,
            async_arg);
}

void acc_memcpy_d2d(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                    int dev_num_src) {
  copyBetweenDevices(ACC2CUDA_THIS_CALL, data_arg_dest, data_arg_src, bytes, dev_num_dest,
                     dev_num_src, acc_async_sync);
}

void acc_memcpy_d2d_async(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                          int dev_num_src, int async_arg_src) {
  copyBetweenDevices(ACC2CUDA_THIS_CALL, data_arg_dest, data_arg_src, bytes, dev_num_dest,
                     dev_num_src, async_arg_src);
}

void acc_present_dump() {
  const RoutineCall call(ACC2CUDA_THIS_CALL);
  if (!call.on_device) {
    std::fputs("acc2cuda: the current device is the host, where all data is present\n", stderr);
    return;
  }
  Device &device = *call.state->device;
  const std::scoped_lock lock(device.mutex);
  std::fprintf(stderr, "acc2cuda: present table of device %d, %s: %zu entries\n", device.number,
               device.properties.name.c_str(), device.table.size());
  for (const Mapping &mapping : device.table.all())
    std::fprintf(stderr, "  %s; device %p, structured %zu, dynamic %zu, attached pointers %zu\n",
                 describe(mapping).c_str(), pointerTo(mapping.device), mapping.structuredCount,
                 mapping.dynamicCount, mapping.attachments.size());
}
