/* The beginning and end of a directive, its queues, and the choice of device. */

#ifndef ACC2CUDA_HOST_REGION_H
#define ACC2CUDA_HOST_REGION_H

#include "../side.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ acc2cuda_size;
__extension__ typedef long long acc2cuda_int;

typedef struct acc2cuda_region {
  /* Nonzero where kernels are to be launched; zero where the host runs the code itself, and every
   * call below leaves data alone and gives back host addresses. */
  int on_device;
  struct acc2cuda_region_state *state;
} acc2cuda_region;

/* `directive` is the directive's name, such as "parallel loop". A false `condition` (if, self)
 * keeps the region on the host. `queue` is the async argument, or ACC2CUDA_SYNC. */
acc2cuda_region acc2cuda_begin(const char *directive, int condition, int queue, const char *file,
                               int line, const char *function);

/* Undoes each acc2cuda_map, and waits for the region's work unless it is asynchronous. */
void acc2cuda_end(acc2cuda_region *region);

enum { ACC2CUDA_DEFAULT_QUEUE = -1, ACC2CUDA_SYNC = -2, ACC2CUDA_CURRENT_DEVICE = -1 };

/* Declares `region`, begins it, and ends it with the enclosing block. */
#ifdef __cplusplus
struct acc2cuda_scoped_region : acc2cuda_region {
  explicit acc2cuda_scoped_region(acc2cuda_region begun) : acc2cuda_region(begun) {}
  acc2cuda_scoped_region(const acc2cuda_scoped_region &) = delete;
  acc2cuda_scoped_region &operator=(const acc2cuda_scoped_region &) = delete;
  ~acc2cuda_scoped_region() { acc2cuda_end(this); }
};
#define ACC2CUDA_REGION_IF(region, directive, condition, queue)                                    \
  acc2cuda_scoped_region region(                                                                   \
      acc2cuda_begin(directive, (condition) ? 1 : 0, queue, __FILE__, __LINE__, __func__))
#else
#define ACC2CUDA_REGION_IF(region, directive, condition, queue)                                    \
  acc2cuda_region region __attribute__((cleanup(acc2cuda_end))) = acc2cuda_begin(                  \
      directive, (condition) ? 1 : 0, queue, __FILE__, __LINE__, __extension__ __func__)
#endif
#define ACC2CUDA_ASYNC_REGION(region, directive, queue)                                            \
  ACC2CUDA_REGION_IF(region, directive, 1, queue)
#define ACC2CUDA_REGION(region, directive) ACC2CUDA_ASYNC_REGION(region, directive, ACC2CUDA_SYNC)

/* How many arguments follow. */
#define ACC2CUDA_COUNT(count) count

/* The wait clause and directive: the region's work, or the host if the region is synchronous,
 * follows what is now on a queue, or on every queue, of a device. */
void acc2cuda_wait(acc2cuda_region *region, int device, int queue);
void acc2cuda_wait_all(acc2cuda_region *region, int device);

/* These bracket code in which the host cannot tell whether its regions have run. There a
 * synchronous region may end before its kernels do, unless it has data to copy back or the host can
 * see its memory, and the runtime may hold launches back. The outermost end synchronises. */
void acc2cuda_begin_deferring(void);
void acc2cuda_end_deferring(void);
/* Sends those launches, and waits for the synchronous ones. */
void acc2cuda_synchronise(void);

/* If the condition holds, the host could tell from here to the end of the enclosing block. */
typedef struct acc2cuda_suspension {
  int depth;
  int exceptions;
} acc2cuda_suspension;
acc2cuda_suspension acc2cuda_suspend_deferring(int condition);
void acc2cuda_resume_deferring(const acc2cuda_suspension *suspension);

#define ACC2CUDA_JOIN(one, other) one##other
#define ACC2CUDA_SUSPENSION(line) ACC2CUDA_JOIN(acc2cuda_suspension_, line)
#ifdef __cplusplus
struct acc2cuda_scoped_suspension : acc2cuda_suspension {
  explicit acc2cuda_scoped_suspension(int condition)
      : acc2cuda_suspension(acc2cuda_suspend_deferring(condition)) {}
  acc2cuda_scoped_suspension(const acc2cuda_scoped_suspension &) = delete;
  acc2cuda_scoped_suspension &operator=(const acc2cuda_scoped_suspension &) = delete;
  ~acc2cuda_scoped_suspension() { acc2cuda_resume_deferring(this); }
};
#define ACC2CUDA_SUSPEND_DEFERRING_IF(condition)                                                   \
  const acc2cuda_scoped_suspension ACC2CUDA_SUSPENSION(__LINE__)(condition)
#else
#define ACC2CUDA_SUSPEND_DEFERRING_IF(condition)                                                   \
  const acc2cuda_suspension ACC2CUDA_SUSPENSION(__LINE__)                                          \
      __attribute__((cleanup(acc2cuda_resume_deferring), unused)) =                                \
          acc2cuda_suspend_deferring(condition)
#endif
#define ACC2CUDA_SUSPEND_DEFERRING() ACC2CUDA_SUSPEND_DEFERRING_IF(1)

/* A file defines a mark for each function of its own that may be called while deferring. Another
 * file of the same program or library declares it, and finds whether the linker has met it. */
#define ACC2CUDA_DEFINE_DEFERRABLE(symbol)                                                         \
  extern const char acc2cuda_deferrable_##symbol __attribute__((visibility("hidden")));            \
  const char acc2cuda_deferrable_##symbol = 1
#define ACC2CUDA_MAY_BE_DEFERRABLE(symbol)                                                         \
  extern const char acc2cuda_deferrable_##symbol __attribute__((weak, visibility("hidden")))
#define ACC2CUDA_SUSPEND_UNLESS_DEFERRABLE(symbol)                                                 \
  ACC2CUDA_SUSPEND_DEFERRING_IF(&acc2cuda_deferrable_##symbol == 0)

/* An atomic directive in code that the host runs. */
#if defined(ACC2CUDA_ARCH) && !defined(__CUDACC__)
/* Clang compiles whatever a pointer may lead to, and must not take this for a plain statement. */
int acc2cuda_atomic_of_host(void);
#define ACC2CUDA_HOST_ATOMIC(kind)                                                                 \
  if (acc2cuda_atomic_of_host()) {                                                                 \
  } else
#define ACC2CUDA_OMP_ATOMIC(kind) ACC2CUDA_HOST_ATOMIC(kind)
#elif defined(_OPENMP)
#define ACC2CUDA_PRAGMA(text) _Pragma(#text)
/* For a statement that the user gave OpenMP's directive too. */
#define ACC2CUDA_OMP_ATOMIC(kind) ACC2CUDA_PRAGMA(omp atomic kind)
#ifdef __NVCC__
/* nvcc hands on `x = x + 1` as `x = (x + 1)`, which GCC does not take for an atomic's form. */
#define ACC2CUDA_HOST_ATOMIC(kind) ACC2CUDA_PRAGMA(omp critical(acc2cuda_atomic))
#else
#define ACC2CUDA_HOST_ATOMIC(kind) ACC2CUDA_OMP_ATOMIC(kind)
#endif
#else
#define ACC2CUDA_OMP_ATOMIC(kind)
#define ACC2CUDA_HOST_ATOMIC(kind)
#endif

/* init, shutdown and set. `type` is a name from device_type or null; `number` is the device_num
 * argument or null. */

void acc2cuda_init(const char *type, const int *number, const char *file, int line);
void acc2cuda_shutdown(const char *type, const int *number, const char *file, int line);
void acc2cuda_set_device(const char *type, const int *number, const char *file, int line);
void acc2cuda_set_default_queue(int queue, const char *file, int line);

/* The threads for -acc=multicore: ACC_NUM_CORES, or the cores that the process may run on. */
int acc2cuda_cores(void);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_REGION_H */
