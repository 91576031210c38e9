/* What data clauses do, and how host addresses become device addresses. */

#ifndef ACC2CUDA_HOST_DATA_H
#define ACC2CUDA_HOST_DATA_H

#include "region.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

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

/* Globals. Both may be called before main, in any order, and more than once for a variable. */

/* A declare directive at file scope: the data is present on each device from the time the device is
 * first used. `action` is ACC2CUDA_CREATE or ACC2CUDA_COPYIN. */
void acc2cuda_declare(int action, const char *name, const volatile void *host, acc2cuda_size bytes,
                      const char *file, int line);

/* `symbol` is a pointer in device memory through which routines reach the global at `host`. Every
 * kernel finds it holding the global's address on its device, or null if that is not present. */
void acc2cuda_bind_global(const char *name, const volatile void *host, void *symbol);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_DATA_H */
