/* The shape of a launch, its working memory, and the launch itself. */

#ifndef ACC2CUDA_HOST_LAUNCH_H
#define ACC2CUDA_HOST_LAUNCH_H

#include "checks.h"
#include "region.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

typedef struct acc2cuda_shape {
  unsigned grid[3];
  unsigned block[3];
  /* Dynamic shared memory for each block. */
  unsigned shared_bytes;
} acc2cuda_shape;

enum {
  ACC2CUDA_UNKNOWN_TRIPS = -1,

  /* The kernel ends with a reduction across gangs, which favours few gangs that each do more. */
  ACC2CUDA_REDUCES = 1,
  /* Threads wait for each other. With several workers, a worker is then at most one warp. */
  ACC2CUDA_SYNCHRONISES = 2,
  /* The trips are exact, and the kernel does not stride: each iteration needs a thread. */
  ACC2CUDA_COVERS = 4,
  /* The code asks which thread runs it, and so may count on the vector length that it gave. */
  ACC2CUDA_ASKS_INDEX = 8,
  /* It calls routines that may keep work arrays on the device's heap. */
  ACC2CUDA_CALLS_ROUTINES = 16,
  /* Its threads work apart, so that length need be no power of two. */
  ACC2CUDA_ANY_LANES = 32
};

/* What a file tells the runtime before any launch: that its recursion may take so many bytes of a
 * thread's stack; that it allocates on the device, with so many bytes of a thread's work arrays. */
void acc2cuda_need_stack(acc2cuda_size bytes);
void acc2cuda_need_heap(acc2cuda_size work_bytes);

/* About how often `for (i = first; i < end; i += step)` runs. Only the launch shape depends on it.
 */
static __inline__ acc2cuda_int acc2cuda_strided_trips(acc2cuda_int first, acc2cuda_int end,
                                                      acc2cuda_int step) {
  const double trips = step != 0 ? ((double)end - (double)first) / (double)step : 0;
  if (trips <= 0)
    return 0;
  return trips < 1e18 ? (acc2cuda_int)(trips + 0.999999) : (acc2cuda_int)1e18;
}

static __inline__ acc2cuda_int acc2cuda_trips(acc2cuda_int first, acc2cuda_int end) {
  return acc2cuda_strided_trips(first, end, 1);
}

/* One axis of a launch: the iterations spread along it, and the blocks and threads that the
 * program asks for, or 0. An axis with one trip gets one thread whatever is asked. */
typedef struct acc2cuda_axis {
  acc2cuda_int trips;
  acc2cuda_int blocks;
  acc2cuda_int threads;
} acc2cuda_axis;

static __inline__ acc2cuda_axis acc2cuda_sized(acc2cuda_int trips, acc2cuda_int blocks,
                                               acc2cuda_int threads) {
  acc2cuda_axis axis;
  axis.trips = trips;
  axis.blocks = blocks;
  axis.threads = threads;
  return axis;
}

static __inline__ acc2cuda_axis acc2cuda_loop(acc2cuda_int trips) {
  return acc2cuda_sized(trips, 0, 0);
}

/* What a kernel needs, whichever way its loops are spread. */
typedef struct acc2cuda_needs {
  int flags;
  /* Its __launch_bounds__. */
  int max_threads;
  /* Global memory for private data, which limits the launch. */
  acc2cuda_size bytes_per_gang;
  acc2cuda_size bytes_per_thread;
  /* Dynamic shared memory for each block. */
  unsigned shared_bytes;
  /* How many iterations a thread should take if there are plenty, or 0. */
  int turns;
} acc2cuda_needs;

/* The shape for a nest whose loops each take one axis of the whole grid: `rank` arguments of type
 * acc2cuda_axis, x first. A block's size is a power of two. */
acc2cuda_shape acc2cuda_nest_shape(acc2cuda_region *region, acc2cuda_needs needs, int rank, ...);

/* The shape for gangs, workers (threadIdx.y) and vector lanes (threadIdx.x), each a power of two
 * here and lowered to fit. `rank` arguments of type acc2cuda_axis give the gang dimensions, in
 * which `threads` is how many iterations one gang takes at a time, or 0 for a whole block's worth.
 * A number of blocks that is asked for is kept exactly, up to the hardware's limit and the memory
 * for private data. */
acc2cuda_shape acc2cuda_gang_shape(acc2cuda_region *region, acc2cuda_needs needs,
                                   acc2cuda_int workers, acc2cuda_int lanes, int rank, ...);

/* A vector length, at most a warp, for rows that together walk the mapping of `array`. */
int acc2cuda_row_lanes(acc2cuda_region *region, const volatile void *array, acc2cuda_size element,
                       acc2cuda_int rows);

/* Whether a nest with these trips would keep the device busy in square tiles of that side, and
 * each block can have that much shared memory. */
int acc2cuda_fills_tiles(acc2cuda_region *region, int side, unsigned shared_bytes,
                         acc2cuda_int columns, acc2cuda_int rows, acc2cuda_int planes);

/* The same for tiles of the first loop alone, along which a window slides. */
int acc2cuda_fills_lines(acc2cuda_region *region, acc2cuda_int columns, acc2cuda_int rows,
                         acc2cuda_int planes);

/* Whether a grid can have a thread for each iteration of a nest, or for each `strip` consecutive
 * ones of some loop, and in that case would still keep the device busy. The trips are in threads.
 */
int acc2cuda_covers_nest(acc2cuda_region *region, int strip, acc2cuda_int x, acc2cuda_int y,
                         acc2cuda_int z);

/* Whether enough threads would be resident if each had that much shared memory. */
int acc2cuda_fits_privates(acc2cuda_region *region, acc2cuda_size bytes);

/* The vector length for loops of that many iterations. */
int acc2cuda_lanes_for(acc2cuda_region *region, acc2cuda_int trips);

/* Whether a thread for each output would leave the device idle, while their terms are many. */
int acc2cuda_too_few_outputs(acc2cuda_region *region, acc2cuda_int outputs, acc2cuda_int terms);

/* The shape for a segmented reduction, whose lanes lie along threadIdx.x or else threadIdx.y. The
 * blocks along y share each output. */
acc2cuda_shape acc2cuda_segmented_shape(acc2cuda_region *region, acc2cuda_needs needs,
                                        int lanes_along_x, acc2cuda_int outputs,
                                        acc2cuda_int terms);

enum {
  /* The threads of a block that works on tiles, or on a segmented reduction. */
  ACC2CUDA_TILE_THREADS = 256,
  /* The threads of a block that slides a window, and the outputs of each. */
  ACC2CUDA_LINE_THREADS = 128,
  ACC2CUDA_LINE_RUN = 9,
  /* The steps in a panel of a product's operand, and the panels that a block holds. */
  ACC2CUDA_PANEL_DEPTH = 16,
  ACC2CUDA_PANEL_STAGES = 3,
  /* The largest result of a reduction that may lie across the bus. */
  ACC2CUDA_RESULT_BYTES = 2032,
  ACC2CUDA_ZERO_BYTES = 8192,
  /* A block's queue for what it appends under a captured counter. */
  ACC2CUDA_APPENDED_BYTES = 16384
};

/* The shared memory for a tile's panels, whose elements for one step take that many bytes. */
static __inline__ unsigned acc2cuda_panel_bytes(int side, int elements) {
  return (unsigned)(side * (ACC2CUDA_PANEL_DEPTH + 4) * ACC2CUDA_PANEL_STAGES * elements);
}

/* One launch of a segmented reduction. With one part it is the only launch. */
typedef struct acc2cuda_phase {
  int number;
  /* The blocks that share an output's terms: a power of two. */
  unsigned parts;
  void *partials;
} acc2cuda_phase;

/* Room for those partial results, for the region's next launches. */
void *acc2cuda_phase_partials(acc2cuda_region *region, acc2cuda_shape shape,
                              acc2cuda_size bytes_per_gang);

/* Where a block has `count` copies of the `length` elements from `first`. */
typedef struct acc2cuda_copies {
  void *first;
  unsigned length;
  /* A power of two. */
  unsigned count;
  /* In dynamic shared memory. */
  unsigned offset;
} acc2cuda_copies;

/* Finds room for a block's copies of an array that a kernel of that many iterations updates, and
 * adds it to `*shared_bytes`. Their length is 0 where they would not fit, or not pay. */
acc2cuda_copies acc2cuda_privatise(acc2cuda_region *region, acc2cuda_bounds array,
                                   acc2cuda_size element, acc2cuda_int trips,
                                   unsigned *shared_bytes);

/* Where gangs leave their partial results. `arrivals` is zero when a kernel starts, and the kernel
 * leaves it so. */
typedef struct acc2cuda_workspace {
  unsigned *arrivals;
  void *partials;
  /* ACC2CUDA_ZERO_BYTES, which are zero likewise. */
  void *zeros;
} acc2cuda_workspace;

/* For the region's next launch, with `bytes_per_gang` for each gang, aligned to 16. */
acc2cuda_workspace acc2cuda_reduction_workspace(acc2cuda_region *region, acc2cuda_shape shape,
                                                acc2cuda_size bytes_per_gang);

/* Private data in global memory: `stride` bytes for each owner. */
typedef struct acc2cuda_storage {
  void *base;
  acc2cuda_size stride;
} acc2cuda_storage;

enum { ACC2CUDA_PER_GANG, ACC2CUDA_PER_WORKER, ACC2CUDA_PER_THREAD };

/* For the region's next launch. The stride is `bytes` rounded up to 16. */
acc2cuda_storage acc2cuda_private_storage(acc2cuda_region *region, acc2cuda_shape shape, int owner,
                                          acc2cuda_size bytes);

/* What acc2cuda::launch hands over. Argument i is `sizes[i]` bytes at `arguments[i]`. */
typedef struct acc2cuda_kernel {
  const char *name;
  const void *function;
  /* Emulator only: calls `function` with the arguments, as one thread. */
  void (*call)(const void *function, void **arguments);
  void **arguments;
  const acc2cuda_size *sizes;
  int argument_count;
} acc2cuda_kernel;

void acc2cuda_launch(acc2cuda_region *region, acc2cuda_shape shape, const acc2cuda_kernel *kernel);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_LAUNCH_H */
