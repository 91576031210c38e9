// NVIDIA GPUs, through the CUDA runtime.

#include "core/error.h"
#include "cuda/copies.h"
#include "cuda/graph.h"
#include "cuda/modules.h"
#include "cuda/output.h"
#include "cuda/teardown.h"

#include <dlfcn.h>
#include <map>
#include <mutex>

namespace acc2cuda::runtime {
namespace cuda {

void failCall(int device, cudaError_t error, const char *doing) {
  std::string message =
      format("%s (%s), while %s", cudaGetErrorString(error), cudaGetErrorName(error), doing);
  if (error == cudaErrorNoKernelImageForDevice || error == cudaErrorUnsupportedPtxVersion)
    message += "\nrebuild for this GPU, with the -gpu= flag that acc2cuda-info shows";
  if (error == cudaErrorCudartUnloading)
    message += "\nCUDA has shut down as the program ends; do this before main returns";
  printOutput();
  if (const std::optional<Stop> stop = stopReceived())
    failAfter(*stop, device, error);
  failOnDevice(device, message, error);
}

namespace {

struct Census {
  int devices = 0;
  cudaError_t error = cudaSuccess;
};

const Census &census() {
  static const Census found = [] {
    Census result;
    result.error = cudaGetDeviceCount(&result.devices);
    if (result.error != cudaSuccess) {
      result.devices = 0;
      static_cast<void>(cudaGetLastError());
    }
    return result;
  }();
  return found;
}

int attribute(int device, cudaDeviceAttr which) {
  int value = 0;
  check(device, cudaDeviceGetAttribute(&value, which, device), "reading its properties");
  return value;
}

class Gpu final : public Backend {
public:
  // Selected for good: going back would start a context on a device that may never be used.
  explicit Gpu(int number) : number(number), output(number), modules(number) {
    if (const cudaError_t error = cudaSetDevice(number); error != cudaSuccess)
      fail(acc_error_device_init,
           format("device %d cannot be initialised: %s\n"
                  "choose another with ACC_DEVICE_NUM, or the host with ACC_DEVICE_TYPE=host",
                  number, cudaGetErrorString(error)),
           error);
    if (attribute(number, cudaDevAttrMemoryPoolsSupported))
      createPool();
    canPrefetch = attribute(number, cudaDevAttrConcurrentManagedAccess) != 0;
    require(cudaEventCreateWithFlags(&marker, cudaEventDisableTiming), "creating an event");
    output.connect();
    outliveTheProgramsDestructors();
  }

  void select() override { require(cudaSetDevice(number), "selecting it"); }

  // Only the driver's library can tell, and CUDA's runtime has loaded it.
  void *context() override {
    const OnDevice current(number);
    select();
    void *found = nullptr;
    if (void *driver = dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD)) {
      if (void *getCurrent = dlsym(driver, "cuCtxGetCurrent"))
        reinterpret_cast<int (*)(void **)>(getCurrent)(&found);
      dlclose(driver);
    }
    return found;
  }

  size_t freeMemory() override {
    const OnDevice current(number);
    const char *const doing = "measuring its free memory";
    size_t free = 0;
    size_t total = 0;
    uint64_t reserved = 0;
    uint64_t used = 0;
    require(cudaMemGetInfo(&free, &total), doing);
    if (pool) {
      require(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrReservedMemCurrent, &reserved), doing);
      require(cudaMemPoolGetAttribute(pool, cudaMemPoolAttrUsedMemCurrent, &used), doing);
    }
    return free + (reserved - used);
  }

  Address allocate(size_t bytes, Stream stream) override {
    const OnDevice current(number);
    void *memory = nullptr;
    // An atomic update of a byte reads the word that holds it.
    bytes = std::max(bytes, roundUp(bytes, sizeof(unsigned)));
    const cudaError_t error = pool ? cudaMallocFromPoolAsync(&memory, bytes, pool, native(stream))
                                   : cudaMalloc(&memory, bytes);
    // The program's static destructors may run after CUDA's.
    if (error == cudaErrorCudartUnloading)
      failCall(number, error, "allocating memory");
    // CUDA calls a size beyond its address space invalid.
    return checkRoom(number, error == cudaErrorInvalidValue ? cudaErrorMemoryAllocation : error)
               ? addressOf(memory)
               : 0;
  }

  void release(Address memory, Stream stream) override {
    const OnDevice current(number);
    if (!pool)
      synchronise(number, native(stream));
    require(pool ? cudaFreeAsync(pointerTo(memory), native(stream)) : cudaFree(pointerTo(memory)),
            "freeing memory");
  }

  void trim() override {
    if (pool)
      require(cudaMemPoolTrimTo(pool, 0), "freeing memory");
  }

  Address symbolAddress(void *symbol) override {
    const OnDevice current(number);
    void *address = nullptr;
    require(cudaGetSymbolAddress(&address, symbol), "finding a global variable");
    return addressOf(address);
  }

  void prefetch(Range memory, Direction direction, Stream stream) override {
    if (!canPrefetch)
      return;
    const OnDevice current(number);
    cudaMemLocation location = {cudaMemLocationTypeDevice, number};
    if (direction == Direction::ToHost)
      location = {cudaMemLocationTypeHost, 0};
    const cudaError_t error =
        cudaMemPrefetchAsync(pointerTo(memory.begin), memory.size(), location, 0, native(stream));
    // A clause may name more than was allocated, which for shared memory does no harm.
    if (error == cudaErrorInvalidValue)
      static_cast<void>(cudaGetLastError());
    else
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
    cudaFuncAttributes attributes = {};
    int blocks = 0;
    require(cudaFuncGetAttributes(&attributes, function), doing);
    require(cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, function,
                                                          static_cast<int>(threadsPerBlock), 0),
            doing);
    return {attributes.numRegs, static_cast<double>(blocks * roundUp(threadsPerBlock, 32)) /
                                    attribute(number, cudaDevAttrMaxThreadsPerMultiProcessor)};
  }

private:
  void require(cudaError_t error, const char *doing) const { check(number, error, doing); }

  /// A pool of our own, so that the program's default pool keeps its settings.
  void createPool() {
    cudaMemPoolProps properties = {};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, number};
    require(cudaMemPoolCreate(&pool, &properties), "creating a memory pool");
    uint64_t keepAll = UINT64_MAX;
    require(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &keepAll),
            "creating a memory pool");
  }

  void prepare(const acc2cuda_shape &shape, const acc2cuda_kernel &kernel) {
    output.connect();
    modules.relocate();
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
  DeviceOutput output;
  DeviceModules modules;
  /// Null on a GPU without stream-ordered allocation.
  cudaMemPool_t pool = nullptr;
  bool canPrefetch = false;
  std::mutex sharedMutex;
  std::map<const void *, unsigned> sharedAllowed;
  std::mutex markerMutex;
  cudaEvent_t marker = nullptr;
  std::once_flag originRecorded;
  cudaEvent_t origin = nullptr;
  double originSeconds = 0;
};

int currentDevice() {
  int device = 0;
  check(device, cudaGetDevice(&device), "finding the current device");
  return device;
}

} // namespace
} // namespace cuda

int backend::deviceCount() { return cuda::census().devices; }

const char *backend::whyNoDevice() {
  const cudaError_t error = cuda::census().error;
  if (error == cudaErrorInsufficientDriver)
    return "the NVIDIA driver is missing or too old";
  return cudaGetErrorString(error == cudaSuccess ? cudaErrorNoDevice : error);
}

// The runtime is still starting, so a failure here cannot go through failOnDevice.
Properties backend::properties(int device) {
  cudaDeviceProp found = {};
  int driver = 0;
  for (const cudaError_t error :
       {cudaGetDeviceProperties(&found, device), cudaDriverGetVersion(&driver)})
    if (error != cudaSuccess)
      fail(acc_error_device_init,
           format("device %d cannot be queried: %s", device, cudaGetErrorString(error)), error);
  return {.name = found.name,
          .vendor = "NVIDIA",
          .driver = format("CUDA %d.%d", driver / 1000, driver % 1000 / 10),
          .memory = found.totalGlobalMem,
          .multiprocessors = static_cast<unsigned>(found.multiProcessorCount),
          .threadsPerMultiprocessor = static_cast<unsigned>(found.maxThreadsPerMultiProcessor),
          .blocksPerMultiprocessor = static_cast<unsigned>(found.maxBlocksPerMultiProcessor),
          .sharedPerMultiprocessor = found.sharedMemPerMultiprocessor,
          .sharedPerBlock = found.sharedMemPerBlockOptin};
}

std::unique_ptr<Backend> backend::open(int device) { return std::make_unique<cuda::Gpu>(device); }

bool backend::insideKernel() { return false; }

MemoryKind backend::kindOf(Address memory) {
  cudaPointerAttributes attributes = {};
  if (const cudaError_t error = cudaPointerGetAttributes(&attributes, pointerTo(memory));
      error != cudaSuccess)
    cuda::check(cuda::currentDevice(), error, "looking up an address");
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

size_t backend::freeMemoryOfCurrentDevice() {
  size_t free = 0;
  size_t total = 0;
  cuda::check(cuda::currentDevice(), cudaMemGetInfo(&free, &total), "measuring its free memory");
  return free;
}

Address backend::allocateShared(MemoryKind kind, size_t bytes) {
  const int device = cuda::currentDevice();
  void *memory = nullptr;
  const cudaError_t error =
      kind == MemoryKind::Managed
          ? cudaMallocManaged(&memory, bytes, cudaMemAttachGlobal)
          : cudaHostAlloc(&memory, bytes, cudaHostAllocPortable | cudaHostAllocMapped);
  return cuda::checkRoom(device, error) ? addressOf(memory) : 0;
}

void backend::releaseShared(MemoryKind kind, Address memory) {
  cuda::check(cuda::currentDevice(),
              kind == MemoryKind::Managed ? cudaFree(pointerTo(memory))
                                          : cudaFreeHost(pointerTo(memory)),
              "freeing memory");
}

} // namespace acc2cuda::runtime
