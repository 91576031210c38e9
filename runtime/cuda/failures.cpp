// Words the error for a call of CUDA that has failed, with its likely cause.

#include "core/error.h"
#include "cuda/calls.h"
#include "cuda/limits.h"
#include "cuda/output.h"

namespace acc2cuda::runtime::cuda {
namespace {

std::string adviseOnBuild(int device, cudaError_t error) {
  const int architecture = (10 * attributeOf(device, cudaDevAttrComputeCapabilityMajor)) +
                           attributeOf(device, cudaDevAttrComputeCapabilityMinor);
  const Properties properties = backend::properties(device);
  std::string text = "the program was not built for this " + properties.name;
  if (error == cudaErrorUnsupportedPtxVersion)
    text += ", and the driver, for " + properties.driver + ", is too old to adapt it";
  return text + format("\nrebuild it with -gpu=cc%d%s", architecture,
                       architecture < 75 ? ", which takes CUDA Toolkit 12" : "");
}

/// Empty if the error does not tell its own cause.
std::string adviceFor(int device, cudaError_t error) {
  switch (error) {
  case cudaErrorNoKernelImageForDevice:
  case cudaErrorUnsupportedPtxVersion:
    return adviseOnBuild(device, error);
  case cudaErrorCudartUnloading:
    return "CUDA has shut down as the program ends; do this before main returns";
  case cudaErrorStreamCaptureUnsupported:
  case cudaErrorStreamCaptureImplicit:
    return "the program is capturing a CUDA graph, in which nothing can wait for the device\n"
           "move this directive out of the capture";
  case cudaErrorMemoryAllocation:
    return "CUDA reserves a kernel's stack for every thread that the GPU can hold\n"
           "free some memory, or give the region and its routines fewer local arrays";
  default:
    return "";
  }
}

} // namespace

void failCall(int device, cudaError_t error, const char *doing) {
  const std::string message =
      format("%s (%s), while %s", cudaGetErrorString(error), cudaGetErrorName(error), doing);
  printOutput();
  if (const std::optional<Stop> stop = stopReceived())
    failAfter(*stop, device, error);
  if (const std::string advice = adviceFor(device, error); !advice.empty())
    failOnDevice(device, message, error, advice.c_str());
  failOnDevice(device, message + DeviceLimits::suspicions(error), error);
}

} // namespace acc2cuda::runtime::cuda
