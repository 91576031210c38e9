// The grid's axes, barriers, warp exchanges and shared memory, on a GPU, the emulator and the host.

#ifndef ACC2CUDA_DEVICE_PLATFORM_H
#define ACC2CUDA_DEVICE_PLATFORM_H

#include "traits.h"

#ifndef ACC2CUDA_FOR_GPU
#include "emulator.h"
#endif

#ifdef __CUDACC__
#define ACC2CUDA_THREAD_INDEX threadIdx
#define ACC2CUDA_BLOCK_SIZE blockDim
#define ACC2CUDA_BLOCK_INDEX blockIdx
#define ACC2CUDA_GRID_SIZE gridDim
#endif

// Opens a kernel that Clang compiles. The host's compiler needs only its address.
#if defined(ACC2CUDA_FOR_GPU) && !defined(ACC2CUDA_ARCH)
#define ACC2CUDA_ONLY_ON_DEVICE __builtin_trap()
#else
#define ACC2CUDA_ONLY_ON_DEVICE
#endif

// ACC2CUDA_PICK is its first expression in a kernel and its second elsewhere. ACC2CUDA_GLOBAL is a
// global variable, as an lvalue, which kernels reach through a pointer.
#if defined(ACC2CUDA_ARCH)
#define ACC2CUDA_PICK(device_expression, host_expression) (device_expression)
#define ACC2CUDA_GLOBAL(host_variable, device_pointer) (*(device_pointer))
#elif defined(ACC2CUDA_FOR_GPU)
#define ACC2CUDA_PICK(device_expression, host_expression) (host_expression)
#define ACC2CUDA_GLOBAL(host_variable, device_pointer) (host_variable)
#else
#define ACC2CUDA_PICK(device_expression, host_expression)                                          \
  (::acc2cuda::on_device() ? (device_expression) : (host_expression))
#define ACC2CUDA_GLOBAL(host_variable, device_pointer)                                             \
  ACC2CUDA_PICK(*(device_pointer), host_variable)
#endif

namespace acc2cuda {

/// A set of these numbers its threads with Vector fastest and Gang3 slowest.
enum : unsigned {
  Vector = 1, // threadIdx.x
  Worker = 2, // threadIdx.y
  Depth = 4,  // threadIdx.z
  Gang = 8,   // blockIdx.x
  Gang2 = 16, // blockIdx.y
  Gang3 = 32, // blockIdx.z

  GridX = Gang | Vector,
  GridY = Gang2 | Worker,
  GridZ = Gang3 | Depth,
  Block = Vector | Worker | Depth,
  Gangs = Gang | Gang2 | Gang3
};

namespace detail {

enum : unsigned { WarpSize = 32 };

// On every platform:
//
// coordinate(axis), extent(axis): the thread's place along one axis, and that axis's size.
// block_barrier(), block_any(vote), warp_barrier(mask): wait for the threads, and order memory.
// warp_broadcast(mask, value): the lanes in `mask` get the first one's value.
// warp_reduce<Op>(mask, value, width): each aligned run of `width` lanes gets the result of a
//   balanced tree of Op::apply(lower lanes, higher lanes).
// last_arrival(counter, gangs): counts a gang in. The last one sees what the others wrote before
//   they came, and leaves the counter at zero.

#if defined(ACC2CUDA_ARCH)

ACC2CUDA_INLINE unsigned coordinate(unsigned axis) {
  return axis == Vector   ? ACC2CUDA_THREAD_INDEX.x
         : axis == Worker ? ACC2CUDA_THREAD_INDEX.y
         : axis == Depth  ? ACC2CUDA_THREAD_INDEX.z
         : axis == Gang   ? ACC2CUDA_BLOCK_INDEX.x
         : axis == Gang2  ? ACC2CUDA_BLOCK_INDEX.y
                          : ACC2CUDA_BLOCK_INDEX.z;
}

ACC2CUDA_INLINE unsigned extent(unsigned axis) {
  return axis == Vector   ? ACC2CUDA_BLOCK_SIZE.x
         : axis == Worker ? ACC2CUDA_BLOCK_SIZE.y
         : axis == Depth  ? ACC2CUDA_BLOCK_SIZE.z
         : axis == Gang   ? ACC2CUDA_GRID_SIZE.x
         : axis == Gang2  ? ACC2CUDA_GRID_SIZE.y
                          : ACC2CUDA_GRID_SIZE.z;
}

ACC2CUDA_INLINE bool in_kernel() { return true; }
ACC2CUDA_INLINE void block_barrier() { __syncthreads(); }
ACC2CUDA_INLINE bool block_any(bool vote) { return __syncthreads_or(vote) != 0; }
ACC2CUDA_INLINE void warp_barrier(unsigned mask) { __syncwarp(mask); }

/// A value as the 32-bit words that a shuffle moves.
template <class Value> struct Words {
  unsigned words[(sizeof(Value) + 3) / 4];

  ACC2CUDA_INLINE explicit Words(Value &value) : words() {
    __builtin_memcpy(words, address_of(value), sizeof(Value));
  }
  ACC2CUDA_INLINE void store(Value &value) const {
    __builtin_memcpy(address_of(value), words, sizeof(Value));
  }
};

template <class Value> ACC2CUDA_INLINE void warp_broadcast(unsigned mask, Value &value) {
  Words<Value> copy(value);
  for (unsigned &word : copy.words)
    word = __shfl_sync(mask, word, __ffs(mask) - 1);
  copy.store(value);
}

template <class Op, class Value>
ACC2CUDA_INLINE void warp_reduce(unsigned mask, Value &value, unsigned width) {
  const unsigned lane = ACC2CUDA_THREAD_INDEX.x +
                        ACC2CUDA_BLOCK_SIZE.x * (ACC2CUDA_THREAD_INDEX.y +
                                                 ACC2CUDA_BLOCK_SIZE.y * ACC2CUDA_THREAD_INDEX.z);
#pragma unroll
  for (unsigned distance = 1; distance < WarpSize; distance *= 2) {
    if (distance >= width)
      continue;
    Words<Value> copy(value);
    for (unsigned &word : copy.words)
      word = __shfl_xor_sync(mask, word, distance);
    Value other;
    copy.store(other);
    // Only built-in arithmetic gives the same bits with its operands in either order.
    const bool swap = __is_class(Value) && (lane & distance) != 0;
    value = Op::apply(swap ? other : value, swap ? value : other);
  }
}

ACC2CUDA_INLINE bool last_arrival(unsigned *counter, unsigned gangs) {
  unsigned earlier = 0;
  asm volatile("atom.acq_rel.gpu.inc.u32 %0, [%1], %2;"
               : "=r"(earlier)
               : "l"(counter), "r"(gangs - 1)
               : "memory");
  return earlier == gangs - 1;
}

#else

inline bool last_arrival(unsigned *counter, unsigned gangs) {
  if (__atomic_add_fetch(counter, 1, __ATOMIC_ACQ_REL) != gangs)
    return false;
  *counter = 0;
  return true;
}

#endif

#if defined(ACC2CUDA_FOR_GPU) && !defined(ACC2CUDA_ARCH)

ACC2CUDA_INLINE unsigned coordinate(unsigned) { return 0; }
ACC2CUDA_INLINE unsigned extent(unsigned) { return 1; }
ACC2CUDA_INLINE bool in_kernel() { return false; }
ACC2CUDA_INLINE void block_barrier() {}
ACC2CUDA_INLINE bool block_any(bool vote) { return vote; }
ACC2CUDA_INLINE void warp_barrier(unsigned) {}
template <class Value> ACC2CUDA_INLINE void warp_broadcast(unsigned, Value &) {}
template <class Op, class Value> ACC2CUDA_INLINE void warp_reduce(unsigned, Value &, unsigned) {}

#elif !defined(ACC2CUDA_FOR_GPU)

ACC2CUDA_INLINE unsigned coordinate(unsigned axis) {
  return axis < Gang ? emulator::position.thread[axis / 2]
                     : emulator::position.block[axis / Gang / 2];
}

ACC2CUDA_INLINE unsigned extent(unsigned axis) {
  return axis < Gang ? emulator::position.shape.block[axis / 2]
                     : emulator::position.shape.grid[axis / Gang / 2];
}

ACC2CUDA_INLINE bool in_kernel() { return emulator::position.serial != 0; }
ACC2CUDA_INLINE void block_barrier() { emulator::meetBlock(false); }
ACC2CUDA_INLINE bool block_any(bool vote) { return emulator::meetBlock(vote); }
ACC2CUDA_INLINE void warp_barrier(unsigned mask) { emulator::meetWarp(mask, nullptr, 0); }

template <class Value> void warp_broadcast(unsigned mask, Value &value) {
  void *const *lanes = emulator::meetWarp(mask, address_of(value), sizeof(Value));
  if (lanes == nullptr)
    return;
  for (unsigned rest = mask & (mask - 1); rest != 0; rest &= rest - 1)
    __builtin_memcpy(lanes[__builtin_ctz(rest)], lanes[__builtin_ctz(mask)], sizeof(Value));
}

template <class Op, class Value> void warp_reduce(unsigned mask, Value &value, unsigned width) {
  void *const *lanes = emulator::meetWarp(mask, address_of(value), sizeof(Value));
  if (lanes == nullptr)
    return;
  const auto at = [lanes](unsigned lane) -> Value & { return *static_cast<Value *>(lanes[lane]); };
  const auto begin = static_cast<unsigned>(__builtin_ctz(mask));
  const auto end = WarpSize - static_cast<unsigned>(__builtin_clz(mask));
  for (unsigned distance = 1; distance < width; distance *= 2)
    for (unsigned lane = begin; lane < end; lane += 2 * distance)
      at(lane) = Op::apply(at(lane), at(lane + distance));
  for (unsigned lane = begin; lane < end; ++lane)
    at(lane) = at(lane & ~(width - 1));
}

#endif

/// One uninitialised value for each block and each `Key`.
template <class Value, class Key> ACC2CUDA_FUNCTION Value &shared_memory() {
#if defined(__CUDA_ARCH__)
  __shared__ Raw<Value> memory;
#elif defined(ACC2CUDA_ARCH)
  alignas(Value) static ACC2CUDA_IN_SPACE(3) char bytes[sizeof(Value)]
      __attribute__((loader_uninitialized));
  Raw<Value> &memory = *(Raw<Value> *)(char *)bytes;
#else
  static thread_local Raw<Value> memory;
#endif
#ifndef ACC2CUDA_FOR_GPU
  static __thread Wide owner;
  if (owner != emulator::position.serial) {
    owner = emulator::position.serial;
    emulator::resetShared(memory.bytes, sizeof memory.bytes);
  }
#endif
  return memory.get();
}

/// The bytes that the launch asked for, in each block. They are aligned to 16.
ACC2CUDA_INLINE char *dynamic_shared_memory() {
#if defined(__CUDA_ARCH__)
  extern __shared__ __align__(16) char acc2cuda_dynamic_shared[];
  return acc2cuda_dynamic_shared;
#elif defined(ACC2CUDA_ARCH)
  extern ACC2CUDA_IN_SPACE(3) char acc2cuda_dynamic_shared[] __attribute__((aligned(16)));
  return (char *)acc2cuda_dynamic_shared;
#elif defined(ACC2CUDA_FOR_GPU)
  return nullptr;
#else
  return emulator::dynamicShared();
#endif
}

ACC2CUDA_INLINE unsigned log2_of(unsigned power_of_two) {
#ifdef ACC2CUDA_ARCH
  return 31 - __clz(power_of_two);
#else
  return static_cast<unsigned>(__builtin_ctz(power_of_two));
#endif
}

/// Holds the number of any thread along the axes.
template <unsigned Axes>
using ThreadNumber =
    Choose<((Axes & Gang) != 0 && Axes != Gang) || (Axes & (Gang2 | Gang3)) == (Gang2 | Gang3),
           Wide, unsigned>;

template <unsigned Axes, unsigned Axis> ACC2CUDA_INLINE unsigned coordinate_in() {
  return (Axes & Axis) != 0 ? coordinate(Axis) : 0;
}

template <unsigned Axes, unsigned Axis> ACC2CUDA_INLINE unsigned extent_in() {
  return (Axes & Axis) != 0 ? extent(Axis) : 1;
}

/// How many threads lie along the axes.
template <unsigned Axes> ACC2CUDA_INLINE ThreadNumber<Axes> thread_count() {
  using Number = ThreadNumber<Axes>;
  const unsigned threads =
      extent_in<Axes, Vector>() * extent_in<Axes, Worker>() * extent_in<Axes, Depth>();
  return Number(extent_in<Axes, Gang>()) * extent_in<Axes, Gang2>() * extent_in<Axes, Gang3>() *
         threads;
}

/// This thread's number among them.
template <unsigned Axes> ACC2CUDA_INLINE ThreadNumber<Axes> thread_index() {
  using Number = ThreadNumber<Axes>;
  const unsigned row =
      coordinate_in<Axes, Depth>() * extent_in<Axes, Worker>() + coordinate_in<Axes, Worker>();
  const unsigned thread = row * extent_in<Axes, Vector>() + coordinate_in<Axes, Vector>();
  const unsigned gang_row =
      coordinate_in<Axes, Gang3>() * extent_in<Axes, Gang2>() + coordinate_in<Axes, Gang2>();
  const Number gang = Number(gang_row) * extent_in<Axes, Gang>() + coordinate_in<Axes, Gang>();
  return gang * thread_count<Axes & Block>() + thread;
}

} // namespace detail

/// Whether the caller runs in a kernel.
ACC2CUDA_INLINE bool on_device() { return detail::in_kernel(); }

// Before a loop. The first unrolls all of it, as an array in registers needs.
#ifdef ACC2CUDA_ARCH
#define ACC2CUDA_UNROLL _Pragma("unroll")
#define ACC2CUDA_UNROLL_4 _Pragma("unroll 4")
#define ACC2CUDA_UNROLL_8 _Pragma("unroll 8")
#define ACC2CUDA_NO_UNROLL _Pragma("unroll 1")
#else
#define ACC2CUDA_UNROLL
#define ACC2CUDA_UNROLL_4
#define ACC2CUDA_UNROLL_8
#define ACC2CUDA_NO_UNROLL
#endif

#define ACC2CUDA_UNUSED __attribute__((unused))

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_PLATFORM_H
