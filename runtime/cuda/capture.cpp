// Ties memory to a graph that is being captured, through CUDA's user objects.

#include "cuda/capture.h"

namespace acc2cuda::runtime::cuda {

// The default stream cannot be captured.
bool isCapturing(cudaStream_t stream) {
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  return stream && cudaStreamIsCapturing(stream, &status) == cudaSuccess &&
         status == cudaStreamCaptureStatusActive;
}

void keepWithGraph(int device, cudaStream_t stream, std::function<void()> release) {
  using Release = std::function<void()>;
  const char *const doing = "adding to the program's graph";
  const auto run = [](void *kept) { (*std::unique_ptr<Release>(static_cast<Release *>(kept)))(); };
  cudaStreamCaptureStatus status = cudaStreamCaptureStatusNone;
  cudaGraph_t graph = nullptr;
  cudaUserObject_t object = nullptr;
  check(device, driver().captureInfo(stream, &status, nullptr, &graph, nullptr, nullptr), doing);
  check(device,
        cudaUserObjectCreate(&object, new Release(std::move(release)), run, 1,
                             cudaUserObjectNoDestructorSync),
        doing);
  check(device, cudaGraphRetainUserObject(graph, object, 1, cudaGraphUserObjectMove), doing);
}

} // namespace acc2cuda::runtime::cuda
