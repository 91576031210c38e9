/* Offers the runtime a kernel that does the work of several. device/fusion.h fills these in. */

#ifndef ACC2CUDA_HOST_FUSION_H
#define ACC2CUDA_HOST_FUSION_H

#include "launch.h"

/* NOLINTBEGIN(modernize-*,performance-enum-size): this is C. */

#ifdef __cplusplus
extern "C" {
#endif

enum { ACC2CUDA_MOST_PARTS = 8, ACC2CUDA_MOST_FOOTPRINTS = 64, ACC2CUDA_DEEPEST_PART = 3 };

/* An element's number: `origin`, and a stride for each iteration of each loop, outermost first. */
typedef struct acc2cuda_affine {
  acc2cuda_int origin;
  acc2cuda_int strides[ACC2CUDA_DEEPEST_PART];
} acc2cuda_affine;

/* The elements that one access of a part may touch. */
typedef struct acc2cuda_footprint {
  /* The same for all accesses through one parameter. */
  const volatile void *parameter;
  const volatile void *base;
  acc2cuda_size element_bytes;
  acc2cuda_affine subscript;
  int part_number;
  int is_write;
} acc2cuda_footprint;

/* A part's loops, outermost first. Those that it lacks have one trip. */
typedef struct acc2cuda_space {
  acc2cuda_int firsts[ACC2CUDA_DEEPEST_PART];
  acc2cuda_int trips[ACC2CUDA_DEEPEST_PART];
} acc2cuda_space;

typedef struct acc2cuda_footprints {
  int part_count;
  int access_count;
  acc2cuda_space spaces[ACC2CUDA_MOST_PARTS];
  acc2cuda_footprint accesses[ACC2CUDA_MOST_FOOTPRINTS];
} acc2cuda_footprints;

/* Gives each iteration of a nest one of a longer loop: that with the index `subscript`. */
typedef struct acc2cuda_embedding {
  acc2cuda_affine subscript;
  acc2cuda_space nest;
} acc2cuda_embedding;

enum {
  /* Each iteration runs all the parts. */
  ACC2CUDA_IN_ONE_LOOP,
  /* The same, but only some run the first. The kernel's last parameter is an embedding for that. */
  ACC2CUDA_EMBEDDED,
  /* Each part has its own blocks, along z. */
  ACC2CUDA_SIDE_BY_SIDE
};

typedef struct acc2cuda_part {
  const void *function;
  /* For each of its parameters, a name for the fused kernel's, with commas between. The fused
   * kernel has them in the order in which the parts first name them. */
  const char *parameters;
} acc2cuda_part;

typedef struct acc2cuda_fusion {
  /* With no arguments. */
  acc2cuda_kernel kernel;
  int arrangement;
  /* `describe` calls `footprints` with the fused kernel's arguments. */
  const void *footprints;
  void (*describe)(const void *footprints, acc2cuda_footprints *found, void **arguments);
  int part_count;
  acc2cuda_part parts[ACC2CUDA_MOST_PARTS];
} acc2cuda_fusion;

/* The runtime launches it in the place of its parts where it finds them in a row, with equal
 * arguments under each name, and with footprints that allow it. */
void acc2cuda_add_fusion(const acc2cuda_fusion *fusion);
void acc2cuda_remove_fusion(const acc2cuda_fusion *fusion);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*,performance-enum-size) */

#endif /* ACC2CUDA_HOST_FUSION_H */
