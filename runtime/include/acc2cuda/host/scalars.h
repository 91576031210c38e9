/* How the scalars that regions change get their values on the host. */

#ifndef ACC2CUDA_HOST_SCALARS_H
#define ACC2CUDA_HOST_SCALARS_H

#include "debugging.h"
#include "region.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The host has worked on a scalar in the device's place. If it is present, the device gets its
 * value and the host's goes back to what it was `before`. */
void acc2cuda_store_if_present(acc2cuda_region *region, volatile void *host,
                               const volatile void *before, acc2cuda_size bytes);
#define ACC2CUDA_STORE_IF_PRESENT(region, host, before)                                            \
  acc2cuda_store_if_present(&(region), &(host), &(before), sizeof(host))

/* Waits for the region's work so far, and gives the host's address for the pointer that a temporary
 * holds. If the pointer was a device address `before`, it stays one. */
void *acc2cuda_fetch_pointer(acc2cuda_region *region, const char *name, const void *temporary,
                             const volatile void *before);
#define ACC2CUDA_FETCH_POINTER(region, host, temporary)                                            \
  do {                                                                                             \
    ACC2CUDA_UNCHECKED(const volatile void *const acc2cuda_before = (host));                       \
    (host) = (__typeof__((host) + 0))acc2cuda_fetch_pointer(&(region), #host, temporary,           \
                                                            acc2cuda_before);                      \
  } while (0)

#ifdef __cplusplus
}
#endif

#endif /* ACC2CUDA_HOST_SCALARS_H */
