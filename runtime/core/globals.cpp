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

/// A constant whose initialiser may have yet to run, and its bytes as they were last seen.
struct Unsettled {
  Global global;
  std::vector<std::byte> seen;
};

struct Registry {
  std::mutex mutex;
  std::vector<Global> globals;
  std::vector<Unsettled> unsettled;
};

Registry &registry() {
  static Registry &instance = *new Registry;
  return instance;
}

constinit std::atomic<size_t> globalCount = 0;
constinit std::atomic<bool> anyUnsettled = false;

void add(Global global) {
  const std::scoped_lock lock(registry().mutex);
  registry().globals.push_back(std::move(global));
  globalCount = registry().globals.size();
}

Global globalNumbered(size_t index) {
  const std::scoped_lock lock(registry().mutex);
  return registry().globals[index];
}

/// Whether a segment of the program, or of a library, passes `test(segment, offset of the global)`.
template <typename Test> bool anySegment(Address global, Test test) {
  std::pair wanted(global, test);
  return dl_iterate_phdr(
             [](dl_phdr_info *module, size_t /*size*/, void *argument) -> int {
               const auto &[address, passes] = *static_cast<decltype(wanted) *>(argument);
               return std::ranges::any_of(
                   std::span(module->dlpi_phdr, module->dlpi_phnum), [&](const auto &segment) {
                     return passes(segment, address - module->dlpi_addr - segment.p_vaddr);
                   });
             },
             &wanted) != 0;
}

/// Whether a global's first value comes from the program's file, as any does that is not all zeros.
bool isLoadedFromFile(Address global) {
  return anySegment(global, [](const auto &segment, Address offset) {
    return segment.p_type == PT_LOAD && offset < segment.p_filesz;
  });
}

bool isReadOnly(Address global) {
  return anySegment(global, [](const auto &segment, Address offset) {
    return offset < segment.p_memsz && (segment.p_type == PT_GNU_RELRO ||
                                        (segment.p_type == PT_LOAD && !(segment.p_flags & PF_W)));
  });
}

std::span<const std::byte> bytesOf(const Global &global) {
  return {static_cast<const std::byte *>(pointerTo(global.host.begin)), global.host.size()};
}

/// Registers again each constant that has changed, so that every device gets its value.
void noticeInitialisers() {
  // A larger one is too dear to compare for good, and is taken to be set once it has changed.
  constexpr size_t mostWatched = 256;
  Registry &all = registry();
  const std::scoped_lock lock(all.mutex);
  std::erase_if(all.unsettled, [&](Unsettled &each) {
    if (std::memcmp(each.seen.data(), bytesOf(each.global).data(), each.seen.size()) == 0)
      return false;
    std::ranges::copy(bytesOf(each.global), each.seen.begin());
    all.globals.push_back(each.global);
    return each.seen.size() > mostWatched;
  });
  globalCount = all.globals.size();
  anyUnsettled = !all.unsettled.empty();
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

bool knowsAllGlobals(const Device &device) {
  if (anyUnsettled)
    noticeInitialisers();
  return device.knownGlobals == globalCount;
}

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
        backend.follow(device.submit(device.sync), backend, queue->stream);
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

void acc2cuda_declare_constant(const char *name, const volatile void *host, acc2cuda_size bytes,
                               const char *file, int line) {
  acc2cuda_declare(ACC2CUDA_COPYIN, name, host, bytes, file, line);
  if (bytes == 0 || isReadOnly(addressOf(host)))
    return;
  const Global global = {.name = name,
                         .host = rangeOf(host, bytes),
                         .action = ACC2CUDA_COPYIN,
                         .site = {"declare", file, line}};
  const std::scoped_lock lock(registry().mutex);
  registry().unsettled.push_back({global, {bytesOf(global).begin(), bytesOf(global).end()}});
  anyUnsettled = true;
}

void acc2cuda_bind_global(const char *name, const volatile void *host, void *symbol) {
  add({.name = name, .host = rangeOf(host, 0), .symbol = symbol});
}
