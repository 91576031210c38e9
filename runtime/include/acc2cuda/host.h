/* The calls that generated host code makes. This is C89 with long long, and C++11.
 *
 * Each directive becomes one region: it begins, names its clauses, launches any kernels, and ends
 * when its block is left by any path. The header includes nothing, because it stands before the
 * user's own feature macros and includes. */

#ifndef ACC2CUDA_HOST_H
#define ACC2CUDA_HOST_H

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

typedef __SIZE_TYPE__ acc2cuda_size;
__extension__ typedef long long acc2cuda_int;

/* Regions */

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
#define ACC2CUDA_REGION(region, directive, condition, queue)                                       \
  acc2cuda_scoped_region region(                                                                   \
      acc2cuda_begin(directive, (condition) ? 1 : 0, queue, __FILE__, __LINE__, __func__))
#else
#define ACC2CUDA_REGION(region, directive, condition, queue)                                       \
  acc2cuda_region region __attribute__((cleanup(acc2cuda_end))) = acc2cuda_begin(                  \
      directive, (condition) ? 1 : 0, queue, __FILE__, __LINE__, __extension__ __func__)
#endif

/* The wait clause and directive: the region's work, or the host if the region is synchronous,
 * follows what is now on a queue, or on every queue, of a device. */
void acc2cuda_wait(acc2cuda_region *region, int device, int queue);
void acc2cuda_wait_all(acc2cuda_region *region, int device);

/* Lets a synchronous region end before its kernels do, because no host code can tell until the
 * next acc2cuda_catch_up or call of the runtime. The runtime still waits if it has data to copy
 * back, or if the host can see device memory. */
void acc2cuda_run_ahead(acc2cuda_region *region);
void acc2cuda_catch_up(void);

/* Brackets a call, with 1 and -1, in which every region is to run ahead. */
void acc2cuda_put_off_waits(int change);

/* acc2cuda_catch_up, unless a caller has put waits off. */
void acc2cuda_end_run_ahead(void);

/* Data */

enum {
  /* What a clause does. */
  ACC2CUDA_CREATE = 0,
  ACC2CUDA_COPYIN = 1,
  ACC2CUDA_COPYOUT = 2,
  ACC2CUDA_COPY = 3,
  ACC2CUDA_PRESENT = 4,
  ACC2CUDA_NO_CREATE = 8,
  ACC2CUDA_DELETE = 0,
  ACC2CUDA_TO_DEVICE = 1,
  ACC2CUDA_TO_HOST = 2,

  /* Modifiers, and clauses that act like them. */
  ACC2CUDA_ZERO = 1 << 4,
  ACC2CUDA_ALWAYS_IN = 1 << 5,
  ACC2CUDA_ALWAYS_OUT = 1 << 6,
  ACC2CUDA_CAPTURE = 1 << 7,
  ACC2CUDA_FINALIZE = 1 << 8,
  ACC2CUDA_IF_PRESENT = 1 << 9,
  /* No clause names the data. If any part of it is present, that part is used as it is. */
  ACC2CUDA_IMPLICIT = 1 << 10,
  /* One thread touches the data, once: a reduction's result. It may live in pinned host memory. */
  ACC2CUDA_RESULT = 1 << 11,
  /* The data is whatever mapping `base` leads to; there are no dimensions. */
  ACC2CUDA_POINTEE = 1 << 12,
  /* `pointer` is a std::vector, whose three pointers are attached together. */
  ACC2CUDA_VECTOR = 1 << 13,
  /* The section holds all that the region may touch, and may be longer than the array. Only the
   * bytes that the device changes come back. These items follow all others. */
  ACC2CUDA_MAY_OVERRUN = 1 << 14,
  /* With ACC2CUDA_IMPLICIT: the data is one struct, for which no part can stand. */
  ACC2CUDA_STRUCT = 1 << 15,
  /* For acc2cuda_device_address: the pointer only bounds others, and may be one past the end. */
  ACC2CUDA_LIMIT = 1 << 16,
  /* The data is one struct. If members of it are present, what they leave out is mapped. */
  ACC2CUDA_REST_OF_STRUCT = 1 << 17,
  /* Nothing is mapped, and there are no dimensions. Kernels may write through `base`, and their
   * changes come back even if the region's other implicit items only copy that data in. */
  ACC2CUDA_WRITTEN_THROUGH = 1 << 18
};

/* One `[start:length]`, whose elements are `stride` bytes apart. If `indirect`, the elements of the
 * dimension before are pointers to the rows of this one. */
typedef struct acc2cuda_dimension {
  acc2cuda_int start;
  acc2cuda_int length;
  acc2cuda_size stride;
  int indirect;
} acc2cuda_dimension;

static __inline__ acc2cuda_dimension acc2cuda_span(acc2cuda_int start, acc2cuda_int length,
                                                   acc2cuda_size stride) {
  acc2cuda_dimension dimension;
  dimension.start = start;
  dimension.length = length;
  dimension.stride = stride;
  dimension.indirect = 0;
  return dimension;
}

static __inline__ acc2cuda_dimension acc2cuda_rows(acc2cuda_int start, acc2cuda_int length,
                                                   acc2cuda_size stride) {
  acc2cuda_dimension dimension = acc2cuda_span(start, length, stride);
  dimension.indirect = 1;
  return dimension;
}

/* Each of these four takes one item of a clause: `name` as written, `base` the address of element
 * 0, `pointer` the address of the pointer that holds `base` if that may need attaching (else null),
 * and `rank` arguments of type acc2cuda_dimension, outermost first.
 *
 * Items come in an order in which a struct precedes what its members point to when data arrives,
 * and follows it when data leaves. Items of one region that name the same data act as one clause
 * with the actions of both. */

/* A clause of a data or compute construct, or of declare in a function. */
void acc2cuda_map(acc2cuda_region *region, int action, const char *name, const volatile void *base,
                  const volatile void *pointer, int rank, ...);
void acc2cuda_enter(acc2cuda_region *region, int action, const char *name,
                    const volatile void *base, const volatile void *pointer, int rank, ...);
void acc2cuda_exit(acc2cuda_region *region, int action, const char *name, const volatile void *base,
                   const volatile void *pointer, int rank, ...);
void acc2cuda_update(acc2cuda_region *region, int action, const char *name,
                     const volatile void *base, const volatile void *pointer, int rank, ...);

/* Comes before items that name members stored in this struct. They get their places in one
 * allocation of its size, so that a kernel can reach them all from the struct's address. */
void acc2cuda_members_of(acc2cuda_region *region, const volatile void *object, acc2cuda_size bytes);

/* The attach clause until the region ends; attach on enter data; detach on exit data. */
void acc2cuda_map_attach(acc2cuda_region *region, const char *name, const volatile void *pointer);
void acc2cuda_enter_attach(acc2cuda_region *region, const char *name, const volatile void *pointer);
void acc2cuda_exit_detach(acc2cuda_region *region, int action, const char *name,
                          const volatile void *pointer);

/* The device's counterpart of a host address, for a kernel argument or use_device. It is found
 * through the region's own items with that base, then a mapping made with that base (whose section
 * may start further on), then the mapping that holds the address. Null, device and managed
 * addresses come back unchanged; any other is an error, or with ACC2CUDA_IF_PRESENT, unchanged. */
void *acc2cuda_device_address(acc2cuda_region *region, int flags, const char *name,
                              const volatile void *host);

/* Copies a scalar's value to `value`: the device's if it is present, else the host's. */
void acc2cuda_current_value(acc2cuda_region *region, void *value, const volatile void *host,
                            acc2cuda_size bytes);

/* The two above, as generated code writes them. */
#define ACC2CUDA_DEVICE(region, host) acc2cuda_device_address(&(region), 0, #host, host)
#define ACC2CUDA_DEVICE_IF_PRESENT(region, host)                                                   \
  acc2cuda_device_address(&(region), ACC2CUDA_IF_PRESENT, #host, host)
#define ACC2CUDA_DEVICE_LIMIT(region, host)                                                        \
  acc2cuda_device_address(&(region), ACC2CUDA_LIMIT, #host, host)
#define ACC2CUDA_CURRENT(region, host)                                                             \
  __extension__({                                                                                  \
    ACC2CUDA_UNCHECKED(__typeof__(host) acc2cuda_value[1] = {host});                               \
    acc2cuda_current_value(&(region), (void *)acc2cuda_value, &(host), sizeof(host));              \
    acc2cuda_value[0];                                                                             \
  })

/* An atomic directive in code that the host runs. */
#ifdef _OPENMP
#define ACC2CUDA_PRAGMA(text) _Pragma(#text)
#define ACC2CUDA_HOST_ATOMIC(kind) ACC2CUDA_PRAGMA(omp atomic kind)
#else
#define ACC2CUDA_HOST_ATOMIC(kind)
#endif

/* Device memory that lasts until the region's work is done. Unless `initial` is null it starts with
 * those bytes, as they are now. */
void *acc2cuda_temporary(acc2cuda_region *region, const volatile void *initial,
                         acc2cuda_size bytes);

/* Waits for the region's work so far, and reads a temporary or other device memory. */
void acc2cuda_fetch(acc2cuda_region *region, void *value, const void *temporary,
                    acc2cuda_size bytes);
#define ACC2CUDA_FETCH_TEMPORARY(region, type, temporary)                                          \
  __extension__({                                                                                  \
    type acc2cuda_value = (type)0;                                                                 \
    acc2cuda_fetch(&(region), &acc2cuda_value, temporary, sizeof acc2cuda_value);                  \
    acc2cuda_value;                                                                                \
  })

/* A temporary that holds a pointer, which starts as the device address for the host's. */
#define ACC2CUDA_TEMPORARY_POINTER(region, host)                                                   \
  __extension__({                                                                                  \
    void *const acc2cuda_start = ACC2CUDA_DEVICE(region, host);                                    \
    acc2cuda_temporary(&(region), &acc2cuda_start, sizeof acc2cuda_start);                         \
  })

/* Device addresses from `begin` up to `end`. */
typedef struct acc2cuda_bounds {
  const char *begin;
  const char *end;
} acc2cuda_bounds;

/* The largest array whose atomic updates a gang gathers in shared memory. */
enum { ACC2CUDA_GATHERED_BYTES = 16384 };

/* Those of the mapping that a host address leads to. They are empty if there is none, or if
 * `wanted` is false. */
acc2cuda_bounds acc2cuda_mapped_bounds(acc2cuda_region *region, const volatile void *host,
                                       int wanted);

/* Waits for the region's work so far, and gives the device's value of a pointer in memory, or null
 * if the device has no such memory. */
void *acc2cuda_stored_pointer(acc2cuda_region *region, const volatile void *pointer);

/* Whether two pointers lead into different mappings or allocations. False when unsure. */
int acc2cuda_separate_arrays(acc2cuda_region *region, const volatile void *one,
                             const volatile void *other);

/* The same for every two of `count` pointers. */
int acc2cuda_all_separate(acc2cuda_region *region, int count, ...);

/* Whether the bytes [one_begin, one_end) from `one` and [other_begin, other_end) from `other` have
 * none in common. */
int acc2cuda_apart(const volatile void *one, acc2cuda_int one_begin, acc2cuda_int one_end,
                   const volatile void *other, acc2cuda_int other_begin, acc2cuda_int other_end);

/* Stops the program if a scalar lies in one of `count` objects, which start at `first` and are
 * `stride` bytes apart. */
void acc2cuda_require_apart(const char *name, const volatile void *scalar, const char *first_name,
                            const volatile void *first, acc2cuda_size bytes, acc2cuda_size stride,
                            acc2cuda_int count);
#define ACC2CUDA_REQUIRE_APART(scalar, first, stride, count)                                       \
  acc2cuda_require_apart(#scalar, &(scalar), #first, &(first), sizeof(first), stride, count)

/* Globals. Both may be called before main, in any order, and more than once for a variable. */

/* A declare directive at file scope: the data is present on each device from the time the device is
 * first used. `action` is ACC2CUDA_CREATE or ACC2CUDA_COPYIN. */
void acc2cuda_declare(int action, const char *name, const volatile void *host, acc2cuda_size bytes,
                      const char *file, int line);

/* `symbol` is a pointer in device memory through which routines reach the global at `host`. Every
 * kernel finds it holding the global's address on its device, or null if that is not present. */
void acc2cuda_bind_global(const char *name, const volatile void *host, void *symbol);

/* init, shutdown and set. `type` is a name from device_type or null; `number` is the device_num
 * argument or null. */

void acc2cuda_init(const char *type, const int *number, const char *file, int line);
void acc2cuda_shutdown(const char *type, const int *number, const char *file, int line);
void acc2cuda_set_device(const char *type, const int *number, const char *file, int line);
void acc2cuda_set_default_queue(int queue, const char *file, int line);

/* The threads for -acc=multicore: ACC_NUM_CORES, or the cores that the process may run on. */
int acc2cuda_cores(void);

/* -gpu=autocompare. The region runs on the device and then, from the same data, on the host.
 * acc2cuda_end compares the results, and gives the host its own data back. */

/* Comes before the region's clauses. */
void acc2cuda_compare(acc2cuda_region *region);

/* A scalar of the program's that the host changes between the region's launches. */
void acc2cuda_compare_scalar(acc2cuda_region *region, const char *name, const volatile void *host,
                             acc2cuda_size bytes);

/* Gives the type of the elements at `host`. A layout is `SIZE { PART... }`, and a part is
 * `KIND BYTES COUNT OFFSET NAME`, with `-` for no name. KIND is signed, unsigned, real, bytes or
 * pointer, and a pointer's part ends with the layout of its target. */
void acc2cuda_compare_as(acc2cuda_region *region, const volatile void *host, const char *layout);

/* Whether the host is to run the region now, after the device or in its place. */
int acc2cuda_host_turn(acc2cuda_region *region);

/* -acc-check: reports a loop whose text shows that its iterations conflict. */
void acc2cuda_check_conflict(const char *file, int line, const char *reason, const char *remedy);

/* Brackets, with 1 and 0, reads that generated code makes and the user's code does not. */
void acc2cuda_check_ignore(int ignore);
#ifdef ACC2CUDA_CHECK_H
#define ACC2CUDA_UNCHECKED(statement)                                                              \
  acc2cuda_check_ignore(1);                                                                        \
  statement;                                                                                       \
  acc2cuda_check_ignore(0)
#else
#define ACC2CUDA_UNCHECKED(statement) statement
#endif

/* Launches */

typedef struct acc2cuda_shape {
  unsigned grid[3];
  unsigned block[3];
} acc2cuda_shape;

enum {
  ACC2CUDA_UNKNOWN_TRIPS = -1,

  /* The kernel ends with a reduction across gangs, which favours few gangs that each do more. */
  ACC2CUDA_REDUCES = 1,
  /* Threads wait for each other. With several workers, a worker is then at most one warp. */
  ACC2CUDA_SYNCHRONISES = 2
};

/* About how often `for (i = first; i < end; i += step)` runs. Only the launch shape depends on it.
 */
static __inline__ acc2cuda_int acc2cuda_trips(acc2cuda_int first, acc2cuda_int end,
                                              acc2cuda_int step) {
  const double trips = step != 0 ? ((double)end - (double)first) / (double)step : 0;
  if (trips <= 0)
    return 0;
  return trips < 1e18 ? (acc2cuda_int)(trips + 0.999999) : (acc2cuda_int)1e18;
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
} acc2cuda_needs;

static __inline__ acc2cuda_needs acc2cuda_kernel_needs(int flags, int max_threads,
                                                       acc2cuda_size bytes_per_gang,
                                                       acc2cuda_size bytes_per_thread) {
  acc2cuda_needs needs;
  needs.flags = flags;
  needs.max_threads = max_threads;
  needs.bytes_per_gang = bytes_per_gang;
  needs.bytes_per_thread = bytes_per_thread;
  return needs;
}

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

/* Whether blocks of 16 x 16 threads over this many threads would keep the device busy. */
int acc2cuda_fills_device(acc2cuda_region *region, acc2cuda_int columns, acc2cuda_int rows);

/* Where gangs leave their partial results. `arrivals` is zero when a kernel starts, and the kernel
 * leaves it so. */
typedef struct acc2cuda_workspace {
  unsigned *arrivals;
  void *partials;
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

#endif /* ACC2CUDA_HOST_H */
