// Tells tools that the runtime has shut down, and that the program ends.

#include "core/events.h"

#include <algorithm>
#include <mutex>
#include <vector>

namespace acc2cuda::runtime {
namespace {

constinit std::atomic<bool> owesAnnouncement = true;

struct Finishers {
  std::mutex mutex;
  std::vector<void (*)()> all;
};

Finishers &finishers() {
  static Finishers &instance = *new Finishers;
  return instance;
}

} // namespace

void announceShutdown() {
  if (owesAnnouncement.exchange(false))
    emit(acc_ev_runtime_shutdown);
}

void noteRuntimeInUse() { owesAnnouncement = true; }

void atProgramEnd(void (*finish)()) {
  const std::scoped_lock lock(finishers().mutex);
  if (std::ranges::count(finishers().all, finish) == 0)
    finishers().all.push_back(finish);
}

void endProgram() {
  announceShutdown();
  std::unique_lock lock(finishers().mutex);
  const std::vector<void (*)()> all = finishers().all;
  lock.unlock();
  for (const auto finish : all)
    finish();
}

} // namespace acc2cuda::runtime
