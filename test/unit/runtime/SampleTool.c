/* A profiling library for ACC_PROFLIB. Being C89, it also checks the public headers. */

#include "acc2cuda/host.h"
#include "acc_prof.h"
#include "accel.h"
#include "accelmath.h"

#include <stdio.h>

static void start(acc_prof_info *origin, acc_event_info *event, acc_api_info *api) {
  static char note[] = "kept";
  (void)origin;
  (void)api;
  event->data_event.tool_info = note;
}

static void end(acc_prof_info *origin, acc_event_info *event, acc_api_info *api) {
  const acc_data_event_info *data = &event->data_event;
  (void)api;
  if (origin->event_type == acc_ev_runtime_shutdown)
    fputs("shutdown\n", stderr);
  else
    fprintf(stderr, "%s %d %s:%d %s\n", data->var_name, (int)data->bytes, origin->src_file,
            origin->line_no, (const char *)data->tool_info);
}

void acc_register_library(acc_prof_reg reg, acc_prof_reg unreg, acc_prof_lookup_func lookup) {
  (void)unreg;
  (void)lookup;
  reg(acc_ev_enqueue_upload_start, start, acc_reg);
  reg(acc_ev_enqueue_upload_end, end, acc_reg);
  reg(acc_ev_runtime_shutdown, end, acc_reg);
}
