/* The calls of -gpu=autocompare and -acc-check. */

#ifndef ACC2CUDA_HOST_DEBUGGING_H
#define ACC2CUDA_HOST_DEBUGGING_H

#include "region.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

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
#define ACC2CUDA_UNCHECKED_SIZE(size)                                                              \
  __extension__({                                                                                  \
    acc2cuda_int acc2cuda_value;                                                                   \
    ACC2CUDA_UNCHECKED(acc2cuda_value = (size));                                                   \
    acc2cuda_value;                                                                                \
  })
#ifdef ACC2CUDA_CHECK_H
#define ACC2CUDA_UNCHECKED(statement)                                                              \
  acc2cuda_check_ignore(1);                                                                        \
  statement;                                                                                       \
  acc2cuda_check_ignore(0)
#else
#define ACC2CUDA_UNCHECKED(statement) statement
#endif

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_HOST_DEBUGGING_H */
