// Lets a kernel call, through a pointer, only what it could on a GPU.

#include "acc2cuda/host/module.h"
#include "core/routines.h"
#include "emulator/faults.h"

#include <map>
#include <mutex>
#include <shared_mutex>
#include <span>
#include <string_view>

namespace acc2cuda::emulator {
namespace {

using runtime::Address;

struct Targets {
  std::shared_mutex mutex;
  /// The obstacle of each, by its address and its member's name.
  std::map<std::pair<Address, std::string_view>, const char *> all;
};

Targets &targets() {
  static Targets &instance = *new Targets;
  return instance;
}

void check(Address address, std::string_view member, output::Word ifUnknown, const char *place) {
  const std::shared_lock lock(targets().mutex);
  const auto isKnown = [&] {
    const auto first = targets().all.lower_bound({address, ""});
    return first != targets().all.end() && first->first.first == address;
  };
  // A C routine that other files call is listed by its C name.
  if (!isKnown())
    address = runtime::routineOfHost(address);
  if (!isKnown())
    stopKernel({ifUnknown, address, place});
  if (const auto found = targets().all.find({address, member});
      found != targets().all.end() && found->second)
    stopKernel({.place = place, .what = found->second});
}

} // namespace
} // namespace acc2cuda::emulator

using namespace acc2cuda;

void acc2cuda_add_module(const acc2cuda_module *module, void (*)(void **)) {
  const std::scoped_lock lock(emulator::targets().mutex);
  for (const acc2cuda_target &each : std::span(module->targets, module->target_count)) {
    const std::pair key(runtime::addressOf(each.address), each.member ? each.member : "");
    // Another file may define what this one only declares.
    if (const auto [entry, isNew] = emulator::targets().all.emplace(key, each.obstacle);
        !each.obstacle)
      entry->second = nullptr;
  }
}

void acc2cuda_add_symbols(const acc2cuda_module *, void **) {}

void *acc2cuda_target_at(const void *function, const char *place) {
  const runtime::Address own = runtime::routineOfKernels(runtime::addressOf(function));
  emulator::check(own, "", output::UnknownFunction, place);
  return runtime::pointerTo(own);
}

void *acc2cuda_routine_of_host(const void *function) {
  return runtime::pointerTo(runtime::routineOfHost(runtime::addressOf(function)));
}

void acc2cuda_check_target(const void *table, const char *member, const char *place) {
  emulator::check(runtime::addressOf(table), member, output::UnknownClass, place);
}
