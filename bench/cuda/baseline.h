// What the hand-written baselines share: checked calls, transfers and a block-wide reduction.

#ifndef ACC2CUDA_BENCH_CUDA_BASELINE_H
#define ACC2CUDA_BENCH_CUDA_BASELINE_H

#include "../workload.h"

inline void check(cudaError_t status) {
  if (status != cudaSuccess) {
    fprintf(stderr, "CUDA: %s\n", cudaGetErrorString(status));
    exit(1);
  }
}

inline void synchronize() {
  check(cudaGetLastError());
  check(cudaDeviceSynchronize());
}

constexpr int ceil_div(int count, int size) { return (count + size - 1) / size; }

template <typename T> T *on_device(size_t count) {
  T *device = nullptr;
  check(cudaMalloc(&device, count * sizeof(T)));
  return device;
}

template <typename T> T *to_device(const T *host, size_t count) {
  T *device = on_device<T>(count);
  check(cudaMemcpy(device, host, count * sizeof(T), cudaMemcpyHostToDevice));
  return device;
}

template <typename T> T *to_host(const T *device, size_t count) {
  T *host = static_cast<T *>(allocate(count, sizeof(T)));
  check(cudaMemcpy(host, device, count * sizeof(T), cudaMemcpyDeviceToHost));
  return host;
}

inline int multiprocessors() {
  int count = 0;
  check(cudaDeviceGetAttribute(&count, cudaDevAttrMultiProcessorCount, 0));
  return count;
}

/// A graph of what `launch(stream)` launches.
template <typename Launch> cudaGraphExec_t capture(Launch launch) {
  cudaGraph_t graph = nullptr;
  cudaGraphExec_t executable = nullptr;
  check(cudaStreamBeginCapture(cudaStreamPerThread, cudaStreamCaptureModeGlobal));
  launch(cudaStreamPerThread);
  check(cudaStreamEndCapture(cudaStreamPerThread, &graph));
  check(cudaGraphInstantiate(&executable, graph));
  return executable;
}

/// A value that a kernel reduces into and the host then reads, through pinned memory.
template <typename T> class Result {
public:
  Result() { check(cudaMallocHost(&host, sizeof(T))); }

  T *zeroed() {
    check(cudaMemsetAsync(device, 0, sizeof(T)));
    return device;
  }

  T read() {
    check(cudaMemcpyAsync(host, device, sizeof(T), cudaMemcpyDeviceToHost));
    check(cudaStreamSynchronize(nullptr));
    return *host;
  }

private:
  T *device = on_device<T>(1);
  T *host = nullptr;
};

constexpr int BLOCK = 256;
constexpr int WARP = 32;

struct Sum {
  __device__ static double combine(double a, double b) { return a + b; }
  __device__ static void publish(double *result, double value) { atomicAdd(result, value); }
};

/// Of numbers that are not negative, whose bits order as integers do.
struct Max {
  __device__ static double combine(double a, double b) { return fmax(a, b); }
  __device__ static void publish(double *result, double value) {
    atomicMax(reinterpret_cast<long long *>(result), __double_as_longlong(value));
  }
};

/// Combines the values of each group of Lanes neighbouring threads, leaving the result in all.
template <typename Operator, int Lanes> __device__ double across_lanes(double value) {
#pragma unroll
  for (int distance = Lanes / 2; distance > 0; distance /= 2)
    value = Operator::combine(value, __shfl_xor_sync(0xffffffff, value, distance));
  return value;
}

/// Every thread of a block of BLOCK threads must call this.
template <typename Operator> __device__ void reduce_block(double *result, double value) {
  constexpr int WARPS = BLOCK / WARP;
  __shared__ double of_warp[WARPS];
  value = across_lanes<Operator, WARP>(value);
  if (threadIdx.x % WARP == 0)
    of_warp[threadIdx.x / WARP] = value;
  __syncthreads();
  if (threadIdx.x < WARP) {
    value = across_lanes<Operator, WARPS>(of_warp[threadIdx.x % WARPS]);
    if (threadIdx.x == 0)
      Operator::publish(result, value);
  }
}

__device__ inline int global_x() { return blockIdx.x * blockDim.x + threadIdx.x; }

#endif // ACC2CUDA_BENCH_CUDA_BASELINE_H
