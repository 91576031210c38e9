// Names regions for Nsight, as NVTX ranges.

#include "core/backend.h"
#include "core/settings.h"
#include "tools/tools.h"

#include <nvtx3/nvToolsExt.h>

namespace acc2cuda::runtime {
namespace {

void push(acc_callback_info * /*origin*/, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  nvtxRangePushA(currentRegionName().c_str());
}

void pop(acc_callback_info * /*origin*/, acc_event_info * /*info*/, acc_api_info * /*api*/) {
  nvtxRangePop();
}

} // namespace

void backend::registerTools() {
  // This is how a profiler makes itself known to NVTX. Without one, ranges go nowhere.
  if (!environmentText("NVTX_INJECTION64_PATH").empty())
    registerAroundRegions(push, pop);
}

} // namespace acc2cuda::runtime
