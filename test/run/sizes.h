// For programs that must be large enough for a kernel's special version to be launched.

#ifndef ACC2CUDA_TEST_RUN_SIZES_H
#define ACC2CUDA_TEST_RUN_SIZES_H

#include <openacc.h>
#include <stdlib.h>
#include <string.h>

/// The first is for the emulator and the host. The second suits a GPU of about 132 multiprocessors.
static inline int by_device(int small, int large) {
  if (acc_get_device_type() != acc_device_nvidia)
    return small;
  const char *name = acc_get_property_string(acc_get_device_num(acc_device_nvidia),
                                             acc_device_nvidia, acc_property_name);
  return strstr(name, "emulator") ? small : large;
}

/// A number below the limit, with no pattern that a misplaced element could follow.
static inline int scattered(int index, int limit) {
  const unsigned mixed = (unsigned)(index + 1) * 2654435761U;
  return (int)((mixed ^ mixed >> 15) * 2246822519U >> 8) % limit;
}

#define ZEROS(type, count) ((type *)calloc((size_t)(count) + 1, sizeof(type)))

#endif // ACC2CUDA_TEST_RUN_SIZES_H
