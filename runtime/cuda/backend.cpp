// NVIDIA GPUs, through the CUDA runtime.

#include "core/error.h"
#include "cuda/allocator.h"
#include "cuda/capture.h"
#include "cuda/copies.h"
#include "cuda/graph.h"
#include "cuda/limits.h"
#include "cuda/modules.h"
#include "cuda/output.h"
#include "cuda/teardown.h"

#include <map>
#include <mutex>

namespace acc2cuda::runtime {
namespace cuda {
namespace {

class Gpu final : public Backend {
public:
  explicit Gpu(int number)
      : number(number), primary(startContext(number)), output(number), modules(number),
        limits(number), allocator(number, backend::properties(number).memory),
        canPrefetch(attributeOf(number, cudaDevAttrConcurrentManagedAccess) != 0) {
    const OnDevice current(number);
    forgetBuffers(number);
    forgetLanes(number);
    require(driver().contextId(primary, &contextId), "starting");
    require(cudaEventCreateWithFlags(&marker, cudaEventDisableTiming), "creating an event");
    output.connect();
    limits.apply();
    outliveTheProgramsDestructors();
  }

  void select() override { require(cudaSetDevice(number), "selecting it"); }

  void *context() override { return primary; }

  // The context keeps its handle through a reset, and comes back with another number.
  bool wasReset() override {
    unsigned long long now = 0;
    const cudaError_t error = driver().contextId(primary, &now);
    return error == cudaSuccess ? now != contextId : error == cudaErrorContextIsDestroyed;
  }

  bool isCapturing(Stream stream) override { return cuda::isCapturing(native(stream)); }

  size_t heapBytes() override {
    const OnDevice current(number);
    limits.apply();
    return limits.heapBytes();
  }

  size_t freeMemory() override { return backend::freeMemory(number) + allocator.idleBytes(); }

  Address allocate(size_t bytes, Stream stream) override {
    const OnDevice current(number);
    // An atomic update of a byte reads the word that holds it.
    return allocator.allocate(std::max(bytes, roundUp(bytes, sizeof(unsigned))), native(stream));
  }

  void release(Address memory, Stream stream) override {
    const OnDevice current(number);
    allocator.release(memory, native(stream));
  }

  void shed() override { allocator.shed(); }

  void trim() override {
    const OnDevice current(number);
    allocator.trim();
  }

  Address symbolAddress(void *symbol) override {
    const OnDevice current(number);
    void *address = nullptr;
    require(cudaGetSymbolAddress(&address, symbol), "finding a global variable");
    return addressOf(address);
  }

  void prefetch(Range memory, Direction direction, Stream stream) override {
    if (!canPrefetch || isCapturing(stream))
      return;
    const OnDevice current(number);
    const cudaError_t error = driver().prefetch(
        pointerTo(memory.begin), memory.size(),
        direction == Direction::ToHost ? cudaCpuDeviceId : number, native(stream));
    // A clause may name more than was allocated, which for shared memory does no harm.
    if (error != cudaErrorInvalidValue)
      require(error, "prefetching managed memory");
  }

  void copy(const Copy &copy, Pageable pageable, Stream stream) override {
    const OnDevice current(number);
    if (int device = 0;
        copy.direction == Direction::ToHost && cudaGetDevice(&device) == cudaErrorCudartUnloading)
      failCall(number, cudaErrorCudartUnloading, "copying data to the host");
    enqueueCopy(number, copy, pageable, native(stream));
  }

  void copyToPeer(Backend &peer, Address to, Address from, size_t bytes, Stream stream) override {
    const OnDevice current(number);
    require(cudaMemcpyPeerAsync(pointerTo(to), static_cast<Gpu &>(peer).number, pointerTo(from),
                                number, bytes, native(stream)),
            "copying data between devices");
  }

  void zero(Address memory, size_t bytes, Stream stream) override {
    const OnDevice current(number);
    require(cudaMemsetAsync(pointerTo(memory), 0, bytes, native(stream)), "zeroing memory");
  }

  void launch(const acc2cuda_shape &shape, const acc2cuda_kernel &kernel, Stream stream) override {
    const OnDevice current(number);
    prepare(shape, kernel);
    const dim3 grid(shape.grid[0], shape.grid[1], shape.grid[2]);
    const dim3 block(shape.block[0], shape.block[1], shape.block[2]);
    const cudaError_t error = cudaLaunchKernel(kernel.function, grid, block, kernel.arguments,
                                               shape.shared_bytes, native(stream));
    if (error != cudaSuccess)
      failCall(number, error,
               format("launching %s with %ux%ux%u blocks of %ux%ux%u threads", kernel.name, grid.x,
                      grid.y, grid.z, block.x, block.y, block.z)
                   .c_str());
  }

  std::unique_ptr<Graph> makeGraph(LaunchSequence launches) override {
    return cuda::makeGraph(number, launches, [this](const SavedLaunch &each) {
      prepare(each.shape(), each.kernel());
    });
  }

  Stream createStream() override {
    const OnDevice current(number);
    cudaStream_t stream = nullptr;
    require(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking), "creating a stream");
    return stream;
  }

  // A wait takes the event as it is at the time, so one event serves for all.
  void follow(Stream stream, Backend &owner, Stream earlier) override {
    const char *const doing = "making one queue wait for another";
    Gpu &other = static_cast<Gpu &>(owner);
    // A graph cannot wait for work outside it, so the host does.
    if (isCapturing(stream) && !other.isCapturing(earlier)) {
      const BesideCapture beside;
      other.wait(earlier);
      return;
    }
    const std::scoped_lock lock(other.markerMutex);
    {
      const OnDevice current(other.number);
      other.require(cudaEventRecord(other.marker, native(earlier)), doing);
    }
    const OnDevice current(number);
    require(cudaStreamWaitEvent(native(stream), other.marker, cudaEventWaitDefault), doing);
  }

  void wait(Stream stream) override {
    const OnDevice current(number);
    synchronise(number, native(stream));
  }

  bool isIdle(Stream stream) override {
    const OnDevice current(number);
    const bool idle = checkDone(number, cudaStreamQuery(native(stream)));
    printOutput();
    landDownloads();
    return idle;
  }

  Stamp stamp(Stream stream) override {
    const OnDevice current(number);
    std::call_once(originRecorded, [&] {
      origin = record(stream);
      require(cudaEventSynchronize(origin), "timing work");
    });
    return record(stream);
  }

  double takeTime(Stamp stamp) override {
    auto *event = static_cast<cudaEvent_t>(stamp);
    if (wasReset())
      return std::max(originSeconds, 0.0);
    if (!checkDone(number, cudaEventQuery(event)))
      return -1;
    // CUDA gives an interval as a float, so each is measured from the event before.
    const std::scoped_lock lock(markerMutex);
    float milliseconds = 0;
    require(cudaEventElapsedTime(&milliseconds, origin, event), "timing work");
    require(cudaEventDestroy(std::exchange(origin, event)), "timing work");
    originSeconds += milliseconds / 1e3;
    return std::max(originSeconds, 0.0);
  }

  KernelResources resources(const void *function, unsigned threadsPerBlock) override {
    const OnDevice current(number);
    const char *const doing = "reading a kernel's attributes";
    Extensible<cudaFuncAttributes> attributes = {};
    int blocks = 0;
    require(cudaFuncGetAttributes(&attributes, function), doing);
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function,
                                                          static_cast<int>(threadsPerBlock), 0),
            doing);
    return {attributes.numRegs, static_cast<double>(blocks * roundUp(threadsPerBlock, 32)) /
                                    attributeOf(number, cudaDevAttrMaxThreadsPerMultiProcessor)};
  }

private:
  void require(cudaError_t error, const char *doing) const { check(number, error, doing); }

  void prepare(const acc2cuda_shape &shape, const acc2cuda_kernel &kernel) {
    output.connect();
    modules.relocate();
    limits.apply();
    if (shape.shared_bytes != 0)
      allowShared(kernel.function, shape.shared_bytes);
  }

  /// A kernel gets more than 48 KiB in all only if it has asked.
  void allowShared(const void *function, unsigned bytes) {
    const std::scoped_lock lock(sharedMutex);
    unsigned &allowed = sharedAllowed[function];
    if (bytes > allowed)
      require(cudaFuncSetAttribute(function, cudaFuncAttributeMaxDynamicSharedMemorySize,
                                   static_cast<int>(allowed = bytes)),
              "giving a kernel its shared memory");
  }

  cudaEvent_t record(Stream stream) const {
    cudaEvent_t event = nullptr;
    require(cudaEventCreate(&event), "creating an event");
    require(cudaEventRecord(event, native(stream)), "timing work");
    return event;
  }

  const int number;
  Context primary;
  unsigned long long contextId = 0;
  DeviceOutput output;
  DeviceModules modules;
  DeviceLimits limits;
  Allocator allocator;
  const bool canPrefetch;
  std::mutex sharedMutex;
  std::map<const void *, unsigned> sharedAllowed;
  std::mutex markerMutex;
  cudaEvent_t marker = nullptr;
  std::once_flag originRecorded;
  cudaEvent_t origin = nullptr;
  double originSeconds = 0;
};

} // namespace
} // namespace cuda

std::unique_ptr<Backend> backend::open(int device) { return std::make_unique<cuda::Gpu>(device); }

bool backend::insideKernel() { return false; }

MemoryKind backend::kindOf(Address memory) {
  cuda::Extensible<cudaPointerAttributes> attributes = {};
  if (const cudaError_t error = cudaPointerGetAttributes(&attributes, pointerTo(memory));
      error != cudaSuccess)
    cuda::check(deviceOfThread().value_or(0), error, "looking up an address");
  switch (attributes.type) {
  case cudaMemoryTypeHost:
    return MemoryKind::Pinned;
  case cudaMemoryTypeDevice:
    return MemoryKind::Device;
  case cudaMemoryTypeManaged:
    return MemoryKind::Managed;
  default:
    return MemoryKind::Pageable;
  }
}

size_t backend::freeMemory(int device) {
  const cuda::OnDevice current(device);
  size_t free = 0;
  size_t total = 0;
  cuda::check(device, cudaMemGetInfo(&free, &total), "measuring its free memory");
  return free;
}

Address backend::allocateShared(int device, MemoryKind kind, size_t bytes) {
  const cuda::OnDevice current(device);
  const cuda::BesideCapture beside;
  void *memory = nullptr;
  const cudaError_t error =
      kind == MemoryKind::Managed
          ? cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal)
          : cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
  return cuda::checkRoom(device, error) ? addressOf(memory) : 0;
}

void backend::releaseShared(int device, MemoryKind kind, Address memory) {
  const cuda::OnDevice current(device);
  const cuda::BesideCapture beside;
  cuda::check(device,
              kind == MemoryKind::Managed ? cudaFree(pointerTo(memory))
                                          : cudaFreeHost(pointerTo(memory)),
              "freeing memory");
}

} // namespace acc2cuda::runtime
