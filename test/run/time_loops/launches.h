// Counts launches. A tool stops graphs, so a test checks its results once before it watches.

#ifndef ACC2CUDA_TEST_RUN_TIME_LOOPS_LAUNCHES_H
#define ACC2CUDA_TEST_RUN_TIME_LOOPS_LAUNCHES_H

#include <acc_callback.h>
#include <openacc.h>
#include <string.h>

static int is_watched, fused_launches, waits;

static inline void note_launch(acc_callback_info *origin, acc_event_info *event,
                               acc_api_info *api) {
  (void)origin, (void)api;
  fused_launches += strstr(event->launch_event.kernel_name, "_fused") != 0;
}

static inline void note_wait(acc_callback_info *origin, acc_event_info *event, acc_api_info *api) {
  (void)origin, (void)event, (void)api;
  waits++;
}

static inline void watch(void) {
  acc_callback_register(acc_ev_enqueue_launch_start, note_launch, acc_reg);
  acc_callback_register(acc_ev_wait_start, note_wait, acc_reg);
  is_watched = acc_get_device_type() == acc_device_nvidia;
}

/// Whether there were so many since the last call.
static inline int counted(int *counter, int expected) {
  const int found = *counter;
  *counter = 0;
  return !is_watched || found == expected;
}

#endif // ACC2CUDA_TEST_RUN_TIME_LOOPS_LAUNCHES_H
