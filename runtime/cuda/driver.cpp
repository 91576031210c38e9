// Loads the driver when it is first needed, so that a program starts where there is none.

#include "cuda/driver.h"

#include <dlfcn.h>

namespace acc2cuda::runtime::cuda {

const Driver &driver() {
  static const Driver loaded = [] {
    Driver calls = {};
    void *const library = dlopen("libcuda.so.1", RTLD_LAZY);
    const auto find = [&]<class Call>(Call &call, const char *name) {
      call = library ? reinterpret_cast<Call>(dlsym(library, name)) : nullptr;
    };
    find(calls.init, "cuInit");
    find(calls.deviceName, "cuDeviceGetName");
    find(calls.deviceMemory, "cuDeviceTotalMem_v2");
    find(calls.retainContext, "cuDevicePrimaryCtxRetain");
    find(calls.contextState, "cuDevicePrimaryCtxGetState");
    find(calls.getContext, "cuCtxGetCurrent");
    find(calls.setContext, "cuCtxSetCurrent");
    find(calls.contextId, "cuCtxGetId");
    find(calls.prefetch, "cuMemPrefetchAsync");
    find(calls.captureInfo, "cuStreamGetCaptureInfo_v2");
    return calls;
  }();
  return loaded;
}

} // namespace acc2cuda::runtime::cuda
