// What this library takes from CUDA, for the pass in which Clang compiles the device code.
//
// Clang reads the file as C++ for the host, so there are no built-in functions for a GPU. These
// name LLVM's intrinsics directly. The drivers include this first.

#ifndef ACC2CUDA_DEVICE_INTRINSICS_H
#define ACC2CUDA_DEVICE_INTRINSICS_H

// NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): CUDA chose these names.

// A kernel may be launched only from a branch for the host, which this compilation leaves out.
#define __global__ __attribute__((used, annotate("acc2cuda.kernel")))
#define __device__ __attribute__((annotate("acc2cuda.device")))
#define __launch_bounds__(...) __attribute__((annotate("acc2cuda.bounds", __VA_ARGS__)))
#define __host__
#define __forceinline__ inline __attribute__((always_inline))

#define ACC2CUDA_IN_SPACE(number) __attribute__((address_space(number)))

namespace acc2cuda {
namespace nvvm {

#define ACC2CUDA_REGISTER(name, ptx)                                                               \
  unsigned name##_x() __asm__("llvm.nvvm.read.ptx.sreg." #ptx ".x");                               \
  unsigned name##_y() __asm__("llvm.nvvm.read.ptx.sreg." #ptx ".y");                               \
  unsigned name##_z() __asm__("llvm.nvvm.read.ptx.sreg." #ptx ".z");                               \
  struct name {                                                                                    \
    unsigned x = name##_x(), y = name##_y(), z = name##_z();                                       \
  };
ACC2CUDA_REGISTER(Thread, tid)
ACC2CUDA_REGISTER(Threads, ntid)
ACC2CUDA_REGISTER(Block, ctaid)
ACC2CUDA_REGISTER(Blocks, nctaid)
#undef ACC2CUDA_REGISTER

void barrier(int number) __asm__("llvm.nvvm.barrier.cta.sync.aligned.all");
bool barrier_or(int number, bool vote) __asm__("llvm.nvvm.barrier.cta.red.or.aligned.all");
unsigned shuffle(unsigned mask, unsigned value, int lane,
                 int last) __asm__("llvm.nvvm.shfl.sync.idx.i32");
unsigned butterfly(unsigned mask, unsigned value, int lanes,
                   int last) __asm__("llvm.nvvm.shfl.sync.bfly.i32");

} // namespace nvvm

#define ACC2CUDA_THREAD_INDEX ::acc2cuda::nvvm::Thread()
#define ACC2CUDA_BLOCK_SIZE ::acc2cuda::nvvm::Threads()
#define ACC2CUDA_BLOCK_INDEX ::acc2cuda::nvvm::Block()
#define ACC2CUDA_GRID_SIZE ::acc2cuda::nvvm::Blocks()

__forceinline__ void __syncthreads() { nvvm::barrier(0); }
__forceinline__ int __syncthreads_or(bool vote) { return nvvm::barrier_or(0, vote); }
void __syncwarp(unsigned mask) __asm__("llvm.nvvm.bar.warp.sync");
void __threadfence() __asm__("llvm.nvvm.membar.gl");
void __threadfence_system() __asm__("llvm.nvvm.membar.sys");
void __nanosleep(unsigned time) __asm__("llvm.nvvm.nanosleep");
[[noreturn]] __forceinline__ void __trap() { __builtin_trap(); }

unsigned __activemask() __asm__("llvm.nvvm.activemask");
bool __any_sync(unsigned mask, bool vote) __asm__("llvm.nvvm.vote.any.sync");
unsigned __ballot_sync(unsigned mask, bool vote) __asm__("llvm.nvvm.vote.ballot.sync");
unsigned __match_any_sync(unsigned mask,
                          unsigned long long value) __asm__("llvm.nvvm.match.any.sync.i64");
__forceinline__ unsigned __shfl_sync(unsigned mask, unsigned value, int lane) {
  return nvvm::shuffle(mask, value, lane, 31);
}
__forceinline__ unsigned __shfl_xor_sync(unsigned mask, unsigned value, int lanes) {
  return nvvm::butterfly(mask, value, lanes, 31);
}

__forceinline__ int __popc(unsigned bits) { return __builtin_popcount(bits); }
__forceinline__ int __popcll(unsigned long long bits) { return __builtin_popcountll(bits); }
__forceinline__ int __ffs(unsigned bits) { return __builtin_ffs(static_cast<int>(bits)); }
__forceinline__ int __ffsll(long long bits) { return __builtin_ffsll(bits); }
__forceinline__ int __clz(unsigned bits) { return __builtin_clzg(bits, 32); }
__forceinline__ int __clzll(unsigned long long bits) { return __builtin_clzg(bits, 64); }

float __fadd_rn(float one, float other) __asm__("llvm.nvvm.add.rn.f");
double __dadd_rn(double one, double other) __asm__("llvm.nvvm.add.rn.d");

bool __isGlobal(const void *address) __asm__("llvm.nvvm.isspacep.global");
bool __isShared(const void *address) __asm__("llvm.nvvm.isspacep.shared");

#define ACC2CUDA_CONVERSIONS(name, number)                                                         \
  __forceinline__ __SIZE_TYPE__ __cvta_generic_to_##name(const void *address) {                    \
    return (__SIZE_TYPE__)(const ACC2CUDA_IN_SPACE(number) void *)address;                         \
  }                                                                                                \
  __forceinline__ void *__cvta_##name##_to_generic(__SIZE_TYPE__ offset) {                         \
    return (void *)(ACC2CUDA_IN_SPACE(number) void *)offset;                                       \
  }
ACC2CUDA_CONVERSIONS(global, 1)
ACC2CUDA_CONVERSIONS(shared, 3)
#undef ACC2CUDA_CONVERSIONS

#define ACC2CUDA_ATOMIC(name, builtin)                                                             \
  template <class Word> __forceinline__ Word name(Word *word, Word value) {                        \
    return builtin(word, value, __ATOMIC_RELAXED);                                                 \
  }
ACC2CUDA_ATOMIC(atomicAdd, __atomic_fetch_add)
ACC2CUDA_ATOMIC(atomicAnd, __atomic_fetch_and)
ACC2CUDA_ATOMIC(atomicOr, __atomic_fetch_or)
ACC2CUDA_ATOMIC(atomicXor, __atomic_fetch_xor)
ACC2CUDA_ATOMIC(atomicMax, __atomic_fetch_max)
ACC2CUDA_ATOMIC(atomicExch, __atomic_exchange_n)
#undef ACC2CUDA_ATOMIC

template <class Word> __forceinline__ Word atomicCAS(Word *word, Word expected, Word value) {
  __atomic_compare_exchange_n(word, &expected, value, false, __ATOMIC_RELAXED, __ATOMIC_RELAXED);
  return expected;
}

} // namespace acc2cuda

// NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming)

#endif // ACC2CUDA_DEVICE_INTRINSICS_H
