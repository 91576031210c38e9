/* How the scalars that regions change get their values on the host. */

#ifndef ACC2CUDA_HOST_SCALARS_H
#define ACC2CUDA_HOST_SCALARS_H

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
  ((host) = (__typeof__((host) + 0))acc2cuda_fetch_pointer(&(region), #host, temporary, host))

/* A few statements in a row may keep the results of their reductions on the device, numbered from
 * 0. Later kernels work out what they need from them. The host skips its own arithmetic on them
 * while it `is_keeping`, and makes up for that at the end, where it fetches or drops them. */
enum { ACC2CUDA_MOST_KEPT = 8 }; /* NOLINT(performance-enum-size): this is C. */

typedef struct acc2cuda_keeper { /* NOLINT(modernize-use-using) */
  void *on_device;
  __extension__ volatile unsigned long long *on_host;
  acc2cuda_size ticket;
} acc2cuda_keeper;

/* For the kernel that makes a result, and the address for those that read it. */
acc2cuda_keeper acc2cuda_keep(acc2cuda_region *region, int number);
void *acc2cuda_kept(int number);
int acc2cuda_is_keeping(void);

/* Waits for the results, and for no later kernel. Returns whether there were any. */
int acc2cuda_fetch_kept(void);
double acc2cuda_fetched_double(int number);
float acc2cuda_fetched_float(int number);
void acc2cuda_drop_kept(void);

#ifdef __cplusplus
}
#endif

#endif /* ACC2CUDA_HOST_SCALARS_H */
