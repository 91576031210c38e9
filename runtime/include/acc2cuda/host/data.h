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
  ACC2CUDA_COPY_RESULT = ACC2CUDA_COPY | ACC2CUDA_IMPLICIT | ACC2CUDA_RESULT,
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
  ACC2CUDA_WRITTEN_THROUGH = 1 << 18,
  /* With ACC2CUDA_IMPLICIT: kernels touch both ends of the section, so no part can stand for it. */
  ACC2CUDA_EXACT = 1 << 19,
  /* With ACC2CUDA_IMPLICIT: kernels store to all of the data. Any other that comes back holds up
   * the host even in an asynchronous region, lest old values arrive over what the host stores next.
   */
  ACC2CUDA_ALL_WRITTEN = 1 << 20,
  /* For acc2cuda_device_address: the pointer is followed only backwards, as from an array's end. */
  ACC2CUDA_END = 1 << 21,
  /* For acc2cuda_device_address: if the data is absent, an address on which a kernel faults. */
  ACC2CUDA_POISON = 1 << 22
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

/* From the first to the last element of `count` arguments of type acc2cuda_dimension. */
acc2cuda_dimension acc2cuda_hull(int count, ...);
#define ACC2CUDA_PART(start, length) acc2cuda_span(start, length, 1)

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

/* The arguments from `base` on, for the usual items. */
#define ACC2CUDA_NO_POINTER 0
#define ACC2CUDA_OBJECT(object)                                                                    \
  &(object), ACC2CUDA_NO_POINTER, 1, acc2cuda_span(0, 1, sizeof(object))
#define ACC2CUDA_SECTION(array, start, length)                                                     \
  array, ACC2CUDA_NO_POINTER, 1, acc2cuda_span(start, length, sizeof(array)[0])
#define ACC2CUDA_ATTACHED_SECTION(pointer, start, length)                                          \
  pointer, &(pointer), 1, acc2cuda_span(start, length, sizeof(pointer)[0])
#define ACC2CUDA_TARGET_OF(pointer) pointer, ACC2CUDA_NO_POINTER, 0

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

/* The same for a pointer that only bounds others, and so lies in or at the end of the array of one
 * of them. Each of those `count` is given as its name and its value. */
void *acc2cuda_device_bound(acc2cuda_region *region, int flags, const char *name,
                            const volatile void *host, int count, ...);

/* Stops the program unless the `count` elements from `first` lie in a private section. */
void acc2cuda_require_within(acc2cuda_region *region, const char *name, acc2cuda_int start,
                             acc2cuda_int length, acc2cuda_int first, acc2cuda_int count);

/* These two come before the region's pointers are translated. A pointer goes by the name of its
 * variable or member. */

/* Stops the program if one of `pointers` leads to the scalar. They have spaces between them, and
 * `*` stands for all. */
void acc2cuda_lone_scalar(acc2cuda_region *region, const char *name, const volatile void *scalar,
                          acc2cuda_size bytes, const char *pointers);
#define ACC2CUDA_LONE_SCALAR(region, scalar, pointers)                                             \
  acc2cuda_lone_scalar(&(region), #scalar, &(scalar), sizeof(scalar), pointers)

/* Kernels keep to these elements from the stored pointers of that name, which may therefore lead
 * into a section that was inferred for another pointer. */
void acc2cuda_stored_bounds(acc2cuda_region *region, const char *name, acc2cuda_int start,
                            acc2cuda_int length, acc2cuda_size stride);

/* Pointers that kernels load from memory. Each gets the device's address if its data is present.
 * Otherwise a vector's elements, or one struct, are mapped for the region, and any other pointer
 * that may be followed gets an address on which the kernel faults.
 *
 * A table is layouts with `;` between them, numbered from 0, of which the first is the object's. A
 * layout is its size, then `, NAME OFFSET KIND WORD...` for each slot, with `-` for no name.
 *
 *   pointer    it may be followed          one       to one object, which can be mapped
 *   vector     a std::vector               indexed   to an array
 *   array N    N elements in place, or     end       only backwards
 *              for 0 all that are mapped   written   and kernels may store there
 *   bound      it may be an array's end,   assigned  kernels may change the pointer itself
 *              and is followed if indexed  unseen    only by another file, so nothing is mapped
 *   copied     it is only passed on        of N      layout N is that of what it leads to
 *   unread     it is only assigned
 *
 *   counted D B   a pointer to elements of B bytes, whose count is D bytes from it, as a
 * std::valarray has; with `terminated`, to one more class         the object may be part of one
 * whose std::type_info has the slot's name. All of that one is then mapped
 *
 * `action` is ACC2CUDA_COPY, ACC2CUDA_COPYIN if kernels write nothing that the object leads to, or
 * ACC2CUDA_PRESENT if no vector is to be mapped. With ACC2CUDA_IF_PRESENT nothing is poisoned. */

/* Follows the region's items. With ACC2CUDA_POINTEE, `object` is the value of a pointer variable.
 */
void acc2cuda_follow(acc2cuda_region *region, int action, const char *name,
                     const volatile void *object, const char *table);

/* Changes the pointers in a copy on the host, which is to be a kernel's argument, and returns it.
 */
void *acc2cuda_follow_in_copy(acc2cuda_region *region, int action, const char *name, void *copy,
                              const char *table);
#define ACC2CUDA_TRANSLATED(region, host, table)                                                   \
  acc2cuda_follow_in_copy(                                                                         \
      &(region), ACC2CUDA_COPY, #host,                                                             \
      __builtin_memcpy(__extension__(long double[sizeof(host) / sizeof(long double) + 1]){0},      \
                       &(host), sizeof(host)),                                                     \
      table)

/* acc2cuda_temporary for an object, or with ACC2CUDA_POINTEE for elements of it. */
void *acc2cuda_temporary_with_pointers(acc2cuda_region *region, int action, const char *name,
                                       const volatile void *initial, acc2cuda_size bytes,
                                       const char *table);

/* Maps an object, attaches the pointers in which `translated` differs from it, and returns its
 * device address. */
void *acc2cuda_map_with_pointers(acc2cuda_region *region, int action, const char *name,
                                 const volatile void *object, const void *translated,
                                 acc2cuda_size bytes);

/* Copies a scalar's value to `value`: the device's if it is present, else the host's. */
void acc2cuda_current_value(acc2cuda_region *region, void *value, const volatile void *host,
                            acc2cuda_size bytes);

/* acc2cuda_device_address and acc2cuda_current_value, as generated code writes them. */
#define ACC2CUDA_DEVICE(region, host) acc2cuda_device_address(&(region), 0, #host, host)
#define ACC2CUDA_DEVICE_IF_PRESENT(region, host)                                                   \
  acc2cuda_device_address(&(region), ACC2CUDA_IF_PRESENT, #host, host)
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

/* Picks the launches or the data of some instantiations of a template. The others are not compiled
 * for it, since they may name what its types do not have. */
#define ACC2CUDA_IF_CONSTANT if constexpr

/* Globals. Each may be called before main, in any order, and more than once for a variable. */

/* A declare directive at file scope: the data is present on each device from the time the device is
 * first used. `action` is ACC2CUDA_CREATE or ACC2CUDA_COPYIN. */
void acc2cuda_declare(int action, const char *name, const volatile void *host, acc2cuda_size bytes,
                      const char *file, int line);

/* A constant that routines read. It goes to each device once, and again if its initialiser turns
 * out to run only after that. */
void acc2cuda_declare_constant(const char *name, const volatile void *host, acc2cuda_size bytes,
                               const char *file, int line);

/* `symbol` is a pointer in device memory through which routines reach the global at `host`. Every
 * kernel finds it holding the global's address on its device, or null if that is not present. */
void acc2cuda_bind_global(const char *name, const volatile void *host, void *symbol);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_DATA_H */
