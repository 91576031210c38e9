// The calls of the CUDA runtime that the backend makes, with the weakest behaviour that CUDA's
// documentation allows: all work, in the default stream and on pageable memory too, runs as late as
// possible. A kernel is a host function that takes its arguments' addresses, of which it has one.

#include "FakeCuda.h"

#include "core/backend.h"
#include "cuda/driver.h"
#include "emulator/streams.h"

#include <array>
#include <atomic>
#include <chrono>
#include <cstdlib>
#include <malloc.h>
#include <mutex>
#include <vector>

using namespace acc2cuda::runtime;
using acc2cuda::emulator::LazyStream;
using acc2cuda::emulator::Step;

struct CUevent_st {
  LazyStream *stream = nullptr;
  uint64_t steps = 0;
  std::chrono::steady_clock::time_point time;
};

struct CUgraphNode_st {
  size_t number;
  void *function;
  void *argument;
};

struct CUgraph_st {
  std::deque<CUgraphNode_st> nodes;
};

struct CUgraphExec_st : CUgraph_st {};

GraphCalls fakeGraphCalls;
int fakeMallocCalls = 0;

namespace {

constexpr size_t capacity = 256 * MiB;

struct Allocation {
  size_t bytes;
  cudaMemoryType type;
  int device;
};

struct FakeGpu {
  LazyStream *defaultStream = nullptr;
  std::vector<LazyStream *> streams;
  size_t used = 0;
  std::map<void *, void *> symbols;
  /// Of its context; 0 while it has none.
  unsigned long long id = 0;
  std::map<cudaLimit, size_t> limits = {{cudaLimitStackSize, KiB}, {cudaLimitMallocHeapSize, MiB}};
};

struct State {
  std::recursive_mutex mutex;
  acc2cuda::emulator::Streams streams;
  std::array<FakeGpu, 2> gpus = {FakeGpu{streams.create()}, FakeGpu{streams.create()}};
  std::map<Address, Allocation> allocations;
  std::atomic<cudaError_t> fault = cudaSuccess;
  unsigned long long contexts = 0;
  std::deque<CUevent_st> events;
};

State &state() {
  static State &instance = *new State;
  return instance;
}

/// The thread's context.
thread_local FakeGpu *bound = nullptr;

FakeGpu &start(FakeGpu &device) {
  const std::scoped_lock lock(state().mutex);
  if (device.id == 0)
    device.id = ++state().contexts;
  return device;
}

FakeGpu &gpu() { return start(*(bound = bound ? bound : state().gpus.data())); }
int current() { return bound ? static_cast<int>(bound - state().gpus.data()) : 0; }

int setting(const char *name, int usual) {
  const char *text = std::getenv(name);
  return text ? std::stoi(text) : usual;
}

LazyStream *lazy(cudaStream_t stream) {
  return stream ? reinterpret_cast<LazyStream *>(stream) : gpu().defaultStream;
}

template <typename Act> cudaError_t locked(Act act) {
  const std::scoped_lock lock(state().mutex);
  act();
  return state().fault.load();
}

cudaError_t enqueue(cudaStream_t stream, Step step) {
  return locked([&] { state().streams.add(lazy(stream), std::move(step)); });
}

cudaError_t enqueueCopy(void *to, const Box &toBox, const void *from, const Box &fromBox,
                        cudaStream_t stream) {
  return enqueue(stream, {[=] { copyBox(addressOf(to), toBox, addressOf(from), fromBox); }});
}

cudaError_t allocate(void **memory, size_t bytes, cudaMemoryType type) {
  const std::scoped_lock lock(state().mutex);
  if (type == cudaMemoryTypeDevice) {
    if (bytes > capacity - gpu().used)
      return cudaErrorMemoryAllocation;
    gpu().used += bytes;
  }
  gpu();
  *memory = std::memset(memalign(256, bytes), 0xff, bytes);
  state().allocations[addressOf(*memory)] = {bytes, type, current()};
  return cudaSuccess;
}

void release(void *memory) {
  const Allocation allocation = state().allocations.extract(addressOf(memory)).mapped();
  if (allocation.type == cudaMemoryTypeDevice)
    state().gpus[allocation.device].used -= allocation.bytes;
  std::free(memory);
}

template <typename T, typename Value> cudaError_t answer(T *result, Value value) {
  *result = value;
  return cudaSuccess;
}

} // namespace

void failFakeCuda(cudaError_t error) { state().fault = error; }

const cuda::Driver &cuda::driver() {
  static const Driver calls = {
      .init = [](unsigned) { return setting("FAKE_HAS_GPU", 1) ? cudaSuccess : cudaErrorNoDevice; },
      .deviceName =
          [](char *name, int bytes, int) {
            std::snprintf(name, bytes, "H100");
            return cudaSuccess;
          },
      .deviceMemory = [](size_t *bytes, int) { return answer(bytes, capacity); },
      .retainContext = [](Context *context,
                          int device) { return answer(context, &start(state().gpus[device])); },
      .contextState =
          [](int device, unsigned *, int *isActive) {
            const std::scoped_lock lock(state().mutex);
            return answer(isActive, state().gpus[device].id != 0);
          },
      .getContext = [](Context *context) { return answer(context, bound); },
      .setContext = [](Context context) { return answer(&bound, static_cast<FakeGpu *>(context)); },
      .contextId =
          [](Context context, unsigned long long *id) {
            const std::scoped_lock lock(state().mutex);
            *id = static_cast<FakeGpu *>(context)->id;
            return *id != 0 ? cudaSuccess : cudaErrorContextIsDestroyed;
          },
      .prefetch = [](const void *, size_t, int, cudaStream_t) { return cudaSuccess; }};
  return calls;
}

// NOLINTBEGIN(readability-inconsistent-declaration-parameter-name)

const char *cudaGetErrorString(cudaError_t) { return "illegal access"; }
const char *cudaGetErrorName(cudaError_t) { return "cudaErrorIllegalAddress"; }
cudaError_t cudaGetLastError() { return cudaSuccess; }
cudaError_t cudaDriverGetVersion(int *version) {
  return answer(version, setting("FAKE_DRIVER", 13000));
}
cudaError_t cudaGetDevice(int *device) { return answer(device, current()); }
cudaError_t cudaSetDevice(int device) { return answer(&bound, &start(state().gpus[device])); }

cudaError_t cudaGetDeviceCount(int *count) {
  if (setting("FAKE_DRIVER", 13000) < 13000)
    return cudaErrorInsufficientDriver;
  *count = setting("ACC2CUDA_EMULATED_DEVICES", 0);
  return *count != 0 ? cudaSuccess : cudaErrorNoDevice;
}

cudaError_t cudaDeviceGetAttribute(int *value, cudaDeviceAttr which, int) {
  static const auto &values =
      *new std::map<cudaDeviceAttr, int>{{cudaDevAttrComputeCapabilityMajor, 9},
                                         {cudaDevAttrComputeCapabilityMinor, 0},
                                         {cudaDevAttrConcurrentManagedAccess, 1},
                                         {cudaDevAttrMultiProcessorCount, 132},
                                         {cudaDevAttrMaxThreadsPerMultiProcessor, 2048},
                                         {cudaDevAttrMaxBlocksPerMultiprocessor, 32},
                                         {cudaDevAttrMaxSharedMemoryPerMultiprocessor, 228 * KiB},
                                         {cudaDevAttrMaxSharedMemoryPerBlockOptin, 227 * KiB}};
  return answer(value, values.at(which));
}

// Its memory is freed, so that the sanitizer reports any later use.
cudaError_t cudaDeviceReset() {
  cudaDeviceSynchronize();
  return locked([] {
    for (const auto &[memory, allocation] : std::map(state().allocations))
      if (allocation.device == current())
        release(pointerTo(memory));
    gpu().symbols.clear();
    gpu().id = 0;
  });
}

cudaError_t cudaMemGetInfo(size_t *free, size_t *total) {
  *total = capacity;
  return locked([&] { *free = capacity - gpu().used; });
}

cudaError_t cudaMalloc(void **memory, size_t bytes) {
  const std::scoped_lock lock(state().mutex);
  ++fakeMallocCalls;
  return allocate(memory, bytes, cudaMemoryTypeDevice);
}
cudaError_t cudaMallocManaged(void **memory, size_t bytes, unsigned) {
  return allocate(memory, bytes, cudaMemoryTypeManaged);
}
cudaError_t cudaHostAlloc(void **memory, size_t bytes, unsigned) {
  return allocate(memory, bytes, cudaMemoryTypeHost);
}
cudaError_t cudaHostRegister(void *, size_t, unsigned) { return cudaSuccess; }
cudaError_t cudaHostGetDevicePointer(void **mapped, void *memory, unsigned) {
  return answer(mapped, memory);
}
cudaError_t cudaFree(void *memory) {
  return locked([&] { release(memory); });
}
cudaError_t cudaFreeHost(void *memory) { return cudaFree(memory); }

cudaError_t cudaPointerGetAttributes(cudaPointerAttributes *attributes, const void *pointer) {
  return locked([&] {
    const auto next = state().allocations.upper_bound(addressOf(pointer));
    if (next == state().allocations.begin())
      return;
    if (const auto &[begin, allocation] = *std::prev(next);
        addressOf(pointer) - begin < allocation.bytes)
      attributes->type = allocation.type;
  });
}

cudaError_t cudaGetSymbolAddress(void **address, const void *symbol) {
  return locked(
      [&] { *address = static_cast<void *>(&gpu().symbols[const_cast<void *>(symbol)]); });
}

// No test here has device code that Clang compiled.
cudaError_t cudaMemcpyToSymbolAsync(const void *, const void *, size_t, size_t, cudaMemcpyKind,
                                    cudaStream_t) {
  return cudaErrorInvalidSymbol;
}

cudaError_t cudaDeviceGetLimit(size_t *bytes, cudaLimit limit) {
  return locked([&] { *bytes = gpu().limits.at(limit); });
}
cudaError_t cudaDeviceSetLimit(cudaLimit limit, size_t bytes) {
  return bytes > capacity ? cudaErrorMemoryAllocation
                          : locked([&] { gpu().limits.at(limit) = bytes; });
}

// Capture is tested on a GPU, by test/run/cuda.
cudaError_t cudaStreamIsCapturing(cudaStream_t, cudaStreamCaptureStatus *status) {
  return answer(status, cudaStreamCaptureStatusNone);
}
cudaError_t cudaThreadExchangeStreamCaptureMode(cudaStreamCaptureMode *) { return cudaSuccess; }
cudaError_t cudaUserObjectCreate(cudaUserObject_t *, void *, cudaHostFn_t, unsigned, unsigned) {
  return cudaErrorNotSupported;
}
cudaError_t cudaGraphRetainUserObject(cudaGraph_t, cudaUserObject_t, unsigned, unsigned) {
  return cudaErrorNotSupported;
}

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA chose these names.
extern "C" {
void **__cudaRegisterFatBinary(void *) { std::abort(); }
void __cudaRegisterFatBinaryEnd(void **) { std::abort(); }
void __cudaRegisterFunction() { std::abort(); }
void __cudaRegisterVar() { std::abort(); }
}
// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

cudaError_t cudaMemcpyAsync(void *to, const void *from, size_t bytes, cudaMemcpyKind,
                            cudaStream_t stream) {
  return enqueueCopy(to, {bytes}, from, {bytes}, stream);
}

cudaError_t cudaMemcpyPeerAsync(void *to, int, const void *from, int, size_t bytes,
                                cudaStream_t stream) {
  return enqueueCopy(to, {bytes}, from, {bytes}, stream);
}

cudaError_t cudaMemcpy2DAsync(void *to, size_t toPitch, const void *from, size_t fromPitch,
                              size_t width, size_t rows, cudaMemcpyKind, cudaStream_t stream) {
  if (width > toPitch || width > fromPitch)
    return cudaErrorInvalidPitchValue;
  return enqueueCopy(to, {width, {rows, toPitch}}, from, {width, {rows, fromPitch}}, stream);
}

cudaError_t cudaMemcpy3DAsync(const cudaMemcpy3DParms *copy, cudaStream_t stream) {
  const cudaExtent extent = copy->extent;
  for (const cudaPitchedPtr &side : {copy->dstPtr, copy->srcPtr})
    if (extent.width > side.pitch || extent.height > side.ysize)
      return cudaErrorInvalidValue;
  const auto box = [&](const cudaPitchedPtr &side) {
    return Box{extent.width, {extent.height, side.pitch}, {extent.depth, side.pitch * side.ysize}};
  };
  return enqueueCopy(copy->dstPtr.ptr, box(copy->dstPtr), copy->srcPtr.ptr, box(copy->srcPtr),
                     stream);
}

cudaError_t cudaMemsetAsync(void *memory, int value, size_t bytes, cudaStream_t stream) {
  return enqueue(stream, {[=] { std::memset(memory, value, bytes); }});
}

cudaError_t cudaFuncSetAttribute(const void *, cudaFuncAttribute, int) { return cudaSuccess; }

cudaError_t cudaLaunchKernel(const void *function, dim3, dim3, void **arguments, size_t,
                             cudaStream_t stream) {
  return enqueue(
      stream, {[function, &on = gpu(), argument = *static_cast<void **>(arguments[0])]() mutable {
        for (const auto &[symbol, value] : on.symbols)
          *static_cast<void **>(symbol) = value;
        void *addresses[] = {static_cast<void *>(&argument)};
        reinterpret_cast<void (*)(void **)>(const_cast<void *>(function))(addresses);
      }});
}

cudaError_t cudaGraphCreate(cudaGraph_t *graph, unsigned) { return answer(graph, new CUgraph_st); }
cudaError_t cudaGraphDestroy(cudaGraph_t graph) {
  return locked([&] { delete graph; });
}

cudaError_t cudaGraphAddKernelNode(cudaGraphNode_t *node, cudaGraph_t graph,
                                   const cudaGraphNode_t *earlier, size_t count,
                                   const cudaKernelNodeParams *launch) {
  if (!graph->nodes.empty() && (count != 1 || *earlier != &graph->nodes.back()))
    return cudaErrorInvalidValue;
  return answer(node, &graph->nodes.emplace_back(graph->nodes.size(), launch->func,
                                                 *static_cast<void **>(launch->kernelParams[0])));
}

cudaError_t cudaGraphInstantiateWithFlags(cudaGraphExec_t *made, cudaGraph_t graph,
                                          unsigned long long) {
  ++fakeGraphCalls.made;
  return answer(made, new CUgraphExec_st{*graph});
}

cudaError_t cudaGraphExecDestroy(cudaGraphExec_t graph) {
  ++fakeGraphCalls.destroyed;
  return locked([&] { delete graph; });
}

cudaError_t cudaGraphExecKernelNodeSetParams(cudaGraphExec_t graph, cudaGraphNode_t node,
                                             const cudaKernelNodeParams *launch) {
  ++fakeGraphCalls.patched;
  return answer(&graph->nodes[node->number].argument,
                *static_cast<void **>(launch->kernelParams[0]));
}

cudaError_t cudaGraphLaunch(cudaGraphExec_t graph, cudaStream_t stream) {
  ++fakeGraphCalls.launched;
  return locked([&] {
    for (CUgraphNode_st &node : graph->nodes) {
      void *arguments[] = {static_cast<void *>(&node.argument)};
      cudaLaunchKernel(node.function, {}, {}, arguments, 0, stream);
    }
  });
}

cudaError_t cudaFuncGetAttributes(cudaFuncAttributes *attributes, const void *) {
  return answer(&attributes->numRegs, 32);
}
cudaError_t cudaOccupancyMaxActiveBlocksPerMultiprocessor(int *blocks, const void *, int, size_t) {
  return answer(blocks, 32);
}

cudaError_t cudaStreamCreateWithFlags(cudaStream_t *stream, unsigned) {
  return locked([&] {
    *stream = reinterpret_cast<cudaStream_t>(gpu().streams.emplace_back(state().streams.create()));
  });
}

cudaError_t cudaStreamSynchronize(cudaStream_t stream) {
  return locked([&] { state().streams.finish(lazy(stream)); });
}

cudaError_t cudaDeviceSynchronize() {
  return locked([&] {
    for (LazyStream *stream : gpu().streams)
      state().streams.finish(stream);
    state().streams.finish(gpu().defaultStream);
  });
}

cudaError_t cudaLaunchHostFunc(cudaStream_t stream, cudaHostFn_t function, void *argument) {
  return enqueue(stream, {[=] { function(argument); }});
}

cudaError_t cudaStreamQuery(cudaStream_t stream) {
  const std::scoped_lock lock(state().mutex);
  return state().streams.poll(lazy(stream)) ? state().fault.load() : cudaErrorNotReady;
}

cudaError_t cudaStreamWaitEvent(cudaStream_t stream, cudaEvent_t event, unsigned) {
  return enqueue(stream,
                 {.invisible = true, .earlier = event->stream, .earlierSteps = event->steps});
}

cudaError_t cudaEventCreate(cudaEvent_t *event) {
  return locked([&] { *event = &state().events.emplace_back(); });
}
cudaError_t cudaEventCreateWithFlags(cudaEvent_t *event, unsigned) {
  return cudaEventCreate(event);
}
cudaError_t cudaEventDestroy(cudaEvent_t) { return cudaSuccess; }

cudaError_t cudaEventRecord(cudaEvent_t event, cudaStream_t stream) {
  return locked(
      [&] { *event = {lazy(stream), lazy(stream)->queued(), std::chrono::steady_clock::now()}; });
}

cudaError_t cudaEventSynchronize(cudaEvent_t event) {
  return locked([&] {
    state().streams.add(nullptr, {.earlier = event->stream, .earlierSteps = event->steps});
  });
}

cudaError_t cudaEventQuery(cudaEvent_t event) {
  const std::scoped_lock lock(state().mutex);
  return !event->stream || event->stream->done >= event->steps ? state().fault.load()
                                                               : cudaErrorNotReady;
}

cudaError_t cudaEventElapsedTime(float *milliseconds, cudaEvent_t start, cudaEvent_t end) {
  return answer(milliseconds,
                std::chrono::duration<float, std::milli>(end->time - start->time).count());
}

// NOLINTEND(readability-inconsistent-declaration-parameter-name)
