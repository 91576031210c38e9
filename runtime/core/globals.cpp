// Records globals as the program starts, and puts them on each device when that is first used.

#include "core/globals.h"

#include "core/data.h"
#include "core/lookup.h"
#include "core/transfer.h"

#include <link.h>

namespace acc2cuda::runtime {
namespace {

struct Global {
  const char *name = "";
  Range host;
  /// Set for a binding; the rest is for a declare directive.
  void *symbol = nullptr;
  int action = 0;
  Site site = {};
  std::vector<std::byte> initialValue;
};

struct Registry {
  std::mutex mutex;
  std::vector<Global> globals;
};

Registry &registry() {
  static Registry &instance = *new Registry;
  return instance;
}

constinit std::atomic<size_t> globalCount = 0;

void add(Global global) {
  const std::scoped_lock lock(registry().mutex);
  registry().globals.push_back(std::move(global));
  globalCount = registry().globals.size();
}

Global globalNumbered(size_t index) {
  const std::scoped_lock lock(registry().mutex);
  return registry().globals[index];
}

/// Whether a global's first value comes from the program's file, as any does that is not all zeros.
bool isLoadedFromFile(Address global) {
  return dl_iterate_phdr(
             [](dl_phdr_info *module, size_t /*size*/, void *wanted) -> int {
               return std::ranges::any_of(
                   std::span(module->dlpi_phdr, module->dlpi_phnum), [&](const auto &segment) {
                     return segment.p_type == PT_LOAD &&
                            addressOf(wanted) - module->dlpi_addr - segment.p_vaddr <
                                segment.p_filesz;
                   });
             },
             pointerTo(global)) != 0;
}

void bind(Device &device, const Global &global) {
  const auto [first, last] = device.bindings.equal_range(global.host.begin);
  if (std::none_of(first, last, [&](auto &entry) { return entry.second.symbol == global.symbol; }))
    device.bindings.emplace(global.host.begin, Binding{global.symbol});
  device.bindingsStale = true;
}

/// The region's item is dropped, so that its structured reference lasts.
void declare(Device &device, const Global &global) {
  const HostCall call(global.site);
  Region &region = call.region;
  placeOn(region, device, acc_async_sync);
  if (device.table.holding(global.host.begin) && global.action == ACC2CUDA_CREATE)
    return;
  const int action = global.action == ACC2CUDA_COPYIN ? ACC2CUDA_ALWAYS_IN : ACC2CUDA_ZERO;
  enterPiece(region, Lifetime::Structured, action, global.name,
             {.base = global.host.begin, .section = Section(global.host)});
  if (const Mapping *mapping = region.items.back().mapping; mapping && !global.initialValue.empty())
    store(region, mapping->toDevice(global.host.begin), global.initialValue.data(),
          global.initialValue.size());
  region.wait();
}

} // namespace

bool knowsAllGlobals(const Device &device) { return device.knownGlobals == globalCount; }

void introduceGlobals(Device &device) {
  for (; !knowsAllGlobals(device); ++device.knownGlobals) {
    const Global global = globalNumbered(device.knownGlobals);
    if (global.symbol)
      bind(device, global);
    else
      declare(device, global);
  }
}

// The pointers change on the synchronous queue, which every later kernel follows.
void refreshBindings(Device &device) {
  if (!std::exchange(device.bindingsStale, false))
    return;
  Backend &backend = *device.backend;
  bool ordered = false;
  for (auto &[host, binding] : device.bindings) {
    const Mapping *mapping = findPointee(device, host).mapping;
    const Address value = mapping ? mapping->toDevice(host) : 0;
    if (value == binding.value)
      continue;
    // Kernels that are already queued expect the old value.
    if (binding.value && !std::exchange(ordered, true))
      for (const Queue *queue : device.busyQueues())
        backend.follow(device.sync.stream, backend, queue->stream);
    binding.value = value;
    backend.copy({Direction::ToDevice,
                  backend.symbolAddress(binding.symbol),
                  addressOf(&value),
                  {sizeof value}},
                 Pageable::Buffer, device.submit(device.sync));
  }
}

} // namespace acc2cuda::runtime

using namespace acc2cuda::runtime;

void acc2cuda_declare(int action, const char *name, const volatile void *host, acc2cuda_size bytes,
                      const char *file, int line) {
  if (bytes == 0)
    return;
  Global global = {.name = name,
                   .host = rangeOf(host, bytes),
                   .action = action & ACC2CUDA_COPYIN,
                   .site = {"declare", file, line}};
  // OpenACC leaves created data undefined, but other compilers give a global its initialiser and
  // programs rely on that. A large one that is all zeros is not worth keeping twice.
  constexpr size_t mostKept = MiB;
  if (global.action == ACC2CUDA_CREATE &&
      (bytes <= mostKept || isLoadedFromFile(global.host.begin))) {
    global.initialValue.resize(bytes);
    std::memcpy(global.initialValue.data(), pointerTo(global.host.begin), bytes);
  }
  add(std::move(global));
}

void acc2cuda_bind_global(const char *name, const volatile void *host, void *symbol) {
  add({.name = name, .host = rangeOf(host, 0), .symbol = symbol});
}
