// Keeps a list of the process's runtimes, through which each can ask the others what they hold.

#include "core/other_runtimes.h"

#include <algorithm>
#include <atomic>
#include <set>

namespace {

/// Runtimes of different versions share this layout.
struct RuntimeEntry {
  bool (*holdsAny)(std::uintptr_t begin, std::uintptr_t end);
  const RuntimeEntry *next;
};

} // namespace

// The loader binds a unique symbol to one definition even across libraries that are loaded with
// RTLD_LOCAL. Clang has no attribute for it.
asm(R"(.pushsection .bss
       .globl acc2cuda_runtimes
       .type acc2cuda_runtimes, %gnu_unique_object
       .size acc2cuda_runtimes, 8
       .balign 8
       acc2cuda_runtimes: .zero 8
       .popsection)");
extern "C" std::atomic<const void *> acc2cuda_runtimes;

namespace acc2cuda::runtime {
namespace {

struct Tables {
  std::mutex mutex;
  std::set<PresentTable *> all;
};

/// Never destroyed, because directives may run while the program's destructors do.
Tables &tables() {
  static auto *const only = new Tables;
  return *only;
}

bool holdsAny(std::uintptr_t begin, std::uintptr_t end) {
  const std::scoped_lock lock(tables().mutex);
  return std::ranges::any_of(
      tables().all, [&](PresentTable *table) { return !table->overlapping({begin, end}).empty(); });
}

const RuntimeEntry *enlist() {
  static RuntimeEntry entry{holdsAny, nullptr};
  const void *first = acc2cuda_runtimes.load();
  do
    entry.next = static_cast<const RuntimeEntry *>(first);
  while (!acc2cuda_runtimes.compare_exchange_weak(first, &entry));
  return &entry;
}

} // namespace

void refuseIfPresentElsewhere(const Mapping &mapping) {
  static const RuntimeEntry *const own = enlist();
  for (const auto *each = static_cast<const RuntimeEntry *>(acc2cuda_runtimes.load()); each;
       each = each->next)
    if (each != own && each->holdsAny(mapping.host.begin, mapping.host.end))
      fail(acc_error_partly_present,
           format("%s is on the device for another OpenACC runtime of this process\n"
                  "to share one with a library that dlopen loads, link the program with -rdynamic",
                  describeData(mapping.name).c_str()));
}

std::unique_lock<std::mutex> lockToChange(PresentTable &table) {
  std::unique_lock lock(tables().mutex);
  tables().all.insert(&table);
  return lock;
}

} // namespace acc2cuda::runtime
