/* What the host asks before a launch, to choose between the forms of a kernel. */

#ifndef ACC2CUDA_HOST_CHECKS_H
#define ACC2CUDA_HOST_CHECKS_H

#include "region.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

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

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_CHECKS_H */
