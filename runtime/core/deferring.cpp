// Keeps track of whether the host could tell that its regions are unfinished.

#include "core/region.h"

#include <exception>

using namespace acc2cuda::runtime;

void acc2cuda_begin_deferring() { ++thisThread.deferring; }

// The depth is 0 already if a longjmp or an exception has left a suspension.
void acc2cuda_end_deferring() {
  thisThread.deferring = std::max(thisThread.deferring - 1, 0);
  if (thisThread.deferring == 0)
    acc2cuda_synchronise();
}

acc2cuda_suspension acc2cuda_suspend_deferring(int condition) {
  const acc2cuda_suspension before = {thisThread.deferring, std::uncaught_exceptions()};
  if (condition) {
    thisThread.deferring = 0;
    acc2cuda_synchronise();
  }
  return before;
}

// An exception skips the calls that end deferring, so it must stay suspended.
void acc2cuda_resume_deferring(const acc2cuda_suspension *suspension) {
  if (std::uncaught_exceptions() == suspension->exceptions)
    thisThread.deferring = suspension->depth;
}

void acc2cuda_synchronise() {
  if (Device *device = std::exchange(thisThread.holdingOn, nullptr); device && !failing())
    device->sendLaunches();
  if (Device *device = std::exchange(thisThread.deferredOn, nullptr); device && !failing())
    device->settle();
}
