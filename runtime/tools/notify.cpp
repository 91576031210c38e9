// ACC_NOTIFY: prints events as they happen, in lines that start as those of NVIDIA's compilers do.

#include "core/region.h"
#include "tools/tools.h"

#include <cstdio>

namespace acc2cuda::runtime {
namespace {

enum Kind : uint8_t { Launches = 1, Transfers = 2, Regions = 4, Waits = 8, Allocations = 16 };

struct Notice {
  acc_event_t event;
  Kind kind;
  const char *text;
};

constexpr std::array notices = {
    Notice{acc_ev_enqueue_launch_start, Launches, "launch CUDA kernel"},
    Notice{acc_ev_enqueue_upload_start, Transfers, "upload CUDA data"},
    Notice{acc_ev_enqueue_download_start, Transfers, "download CUDA data"},
    Notice{acc_ev_compute_construct_start, Regions, "Enter compute region"},
    Notice{acc_ev_compute_construct_end, Regions, "Leave compute region"},
    Notice{acc_ev_enter_data_start, Regions, "Enter data region"},
    Notice{acc_ev_exit_data_end, Regions, "Leave data region"},
    Notice{acc_ev_update_start, Regions, "Enter update"},
    Notice{acc_ev_update_end, Regions, "Leave update"},
    Notice{acc_ev_wait_start, Waits, "wait"},
    Notice{acc_ev_alloc, Allocations, "alloc CUDA data"},
    Notice{acc_ev_free, Allocations, "free CUDA data"}};

void notify(acc_callback_info *origin, acc_event_info *info, acc_api_info * /*api*/) {
  const Event &event = currentEvent();
  std::string line = std::ranges::find(notices, event.type, &Notice::event)->text;
  if (event.type == acc_ev_wait_start && event.implicit)
    line = "Implicit " + line;
  line += ' ';
  if (origin->src_file)
    line += format(" file=%s function=%s line=%d", origin->src_file,
                   origin->func_name ? origin->func_name : "", origin->line_no);
  else if (thisThread.innermost)
    line += format(" routine=%s", thisThread.innermost->site.directive);
  line += event.device ? format(" device=%d", origin->device_number) : " device=host";
  line += format(" threadid=%d", origin->thread_id);
  if (origin->async != acc_async_sync)
    line += format(" queue=%zd", origin->async);
  if (event.kernel) {
    const acc_launch_event_info &launch = info->launch_event;
    line += format(" num_gangs=%zu num_workers=%zu vector_length=%zu grid=%s block=%s kernel=%s",
                   launch.num_gangs, launch.num_workers, launch.vector_length,
                   describeExtent(event.shape->grid).c_str(),
                   describeExtent(event.shape->block).c_str(), launch.kernel_name);
    for (size_t i = 0; event.origins.size() > 1 && i < event.origins.size(); ++i)
      line += format(i == 0 ? " fused=%d" : ",%d", event.origins[i].site.line);
  }
  if (event.data.name)
    line += format(" variable=%s", event.data.name);
  if (event.data.device)
    line += format(" bytes=%zu", event.data.bytes);
  std::fprintf(stderr, "%s\n", line.c_str());
}

} // namespace

void registerNotifier(int mask) {
  for (const Notice &notice : notices)
    if (mask & notice.kind)
      acc_callback_register(notice.event, notify, acc_reg);
}

} // namespace acc2cuda::runtime
