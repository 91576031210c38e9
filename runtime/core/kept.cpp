// Keeps the results of reductions on the device, and fetches them without waiting for later work.

#include "core/region.h"

namespace acc2cuda::runtime {
namespace {

constexpr size_t valueBytes = sizeof(uint64_t);
static_assert(ACC2CUDA_MOST_KEPT * 2 * valueBytes <= Device::resultSlotBytes);

/// The calling thread's results, from its first until it fetches or drops them.
struct Keeping {
  Device *device = nullptr;
  KeptMemory memory;
  size_t count = 0;
  std::array<uint64_t, ACC2CUDA_MOST_KEPT> fetched = {};
};

constinit thread_local Keeping keeping;

/// The caller holds the device's lock.
KeptMemory takeMemory(Device &device) {
  const char *const purpose = "the results of reductions";
  if (!device.keptMemory.empty()) {
    const KeptMemory memory = device.keptMemory.back();
    device.keptMemory.pop_back();
    return memory;
  }
  const Address onHost = device.takeResultSlot();
  if (!onHost)
    device.failToAllocate(purpose, Device::resultSlotBytes);
  std::memset(pointerTo(onHost), 0, Device::resultSlotBytes);
  return {device.allocate(purpose, ACC2CUDA_MOST_KEPT * valueBytes, device.sync), onHost};
}

unsigned long long *wordsOf(size_t number) {
  return static_cast<unsigned long long *>(pointerTo(keeping.memory.onHost)) + (2 * number);
}

bool tryToFetch(size_t number) {
  const uint64_t low = __atomic_load_n(wordsOf(number), __ATOMIC_RELAXED);
  const uint64_t high = __atomic_load_n(wordsOf(number) + 1, __ATOMIC_RELAXED);
  keeping.fetched[number] = (high << 32) | static_cast<uint32_t>(low);
  return low >> 32 == keeping.memory.ticket && high >> 32 == keeping.memory.ticket;
}

// A test of the queue finds a kernel's fault, and is what makes the emulator work.
void fetch(Device &device, size_t number) {
  const unsigned pollsPerTest = device.properties.emulated ? 1 : 1 << 16;
  for (unsigned polls = 1; !tryToFetch(number); ++polls)
    if (polls % pollsPerTest == 0 && device.test(device.sync) && !tryToFetch(number))
      fail(acc_error_execution, "a kernel ended without the result of its reduction");
}

} // namespace
} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

acc2cuda_keeper acc2cuda_keep(acc2cuda_region *region, int number) {
  if (!keeping.device) {
    keeping.device = region->state->device;
    const std::scoped_lock lock(keeping.device->mutex);
    keeping.memory = takeMemory(*keeping.device);
    ++keeping.memory.ticket;
    keeping.count = 0;
  }
  const auto index = static_cast<size_t>(number);
  keeping.count = std::max(keeping.count, index + 1);
  return {acc2cuda_kept(number), wordsOf(index), keeping.memory.ticket};
}

void *acc2cuda_kept(int number) {
  return pointerTo(keeping.memory.onDevice + (static_cast<size_t>(number) * valueBytes));
}

int acc2cuda_is_keeping() { return keeping.device != nullptr; }

void acc2cuda_drop_kept() {
  if (Device *device = std::exchange(keeping.device, nullptr)) {
    const std::scoped_lock lock(device->mutex);
    device->keptMemory.push_back(keeping.memory);
  }
}

int acc2cuda_fetch_kept() {
  if (!keeping.device)
    return 0;
  keeping.device->sendLaunches();
  for (size_t number = 0; number < keeping.count; ++number)
    fetch(*keeping.device, number);
  acc2cuda_drop_kept();
  return 1;
}

double acc2cuda_fetched_double(int number) {
  return std::bit_cast<double>(keeping.fetched[static_cast<size_t>(number)]);
}

float acc2cuda_fetched_float(int number) {
  return std::bit_cast<float>(static_cast<uint32_t>(keeping.fetched[static_cast<size_t>(number)]));
}
