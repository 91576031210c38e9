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
/* Three of those arguments, for the elements from `first` up to `end`. */
#define ACC2CUDA_ELEMENTS(array, first, end)                                                       \
  array, (first) * (acc2cuda_int)sizeof *(array), (end) * (acc2cuda_int)sizeof *(array)

/* Whether an array has fewer than 2^31 elements, `stride` bytes apart. False when unsure. A null
 * pointer stands for every array that the runtime has allocated. */
int acc2cuda_short_array(acc2cuda_region *region, const volatile void *array, acc2cuda_size stride);

/* Whether a scalar lies outside the mapping or allocation that a pointer leads into. */
int acc2cuda_scalar_outside(acc2cuda_region *region, const volatile void *scalar,
                            const volatile void *pointer);

/* Whether the device has a scalar only under that name, for this region, if it has it at all. */
int acc2cuda_unaliased(acc2cuda_region *region, const char *name, const volatile void *scalar);

/* A limit, such as SIZE_MAX, as a number that a few sums do not make overflow. */
static __inline__ acc2cuda_int acc2cuda_saturated(acc2cuda_size limit) {
  const acc2cuda_size most = (acc2cuda_size)1 << 60;
  return (acc2cuda_int)(limit < most ? limit : most);
}

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_CHECKS_H */
