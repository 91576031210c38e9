/* openacc.h, with the routines that only NVIDIA's and PGI's compilers have. */

#ifndef ACC2CUDA_ACCEL_H
#define ACC2CUDA_ACCEL_H

/* NOLINTBEGIN(modernize-*): this is C. */

#include "openacc.h"

#ifdef __cplusplus
extern "C" {
#endif

/* The bytes of the current device's memory. */
size_t acc_get_memory(void);
size_t acc_get_free_memory(void);

/* Waits for the device, and gives the system back the memory that is kept for reuse. */
void acc_clear_freelists(void);

/* Other names for routines of openacc.h */

acc_device_t acc_get_device(void);
void acc_set_device(acc_device_t dev_type);
void acc_updatein(void *data_arg, size_t bytes);
void acc_updateout(void *data_arg, size_t bytes);
void acc_update_host(void *data_arg, size_t bytes);
void acc_updatein_async(void *data_arg, size_t bytes, int async_arg);
void acc_updateout_async(void *data_arg, size_t bytes, int async_arg);
void acc_update_host_async(void *data_arg, size_t bytes, int async_arg);
void acc_pcopyin_async(void *data_arg, size_t bytes, int async_arg);
void acc_pcreate_async(void *data_arg, size_t bytes, int async_arg);

#ifdef __cplusplus
}
#endif

/* NOLINTEND(modernize-*) */

#endif /* ACC2CUDA_ACCEL_H */
