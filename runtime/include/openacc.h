/* The runtime library of OpenACC 3.3, with CUDA's extensions. This is C89 and C++11. */

#ifndef ACC2CUDA_OPENACC_H
#define ACC2CUDA_OPENACC_H

/* NOLINTBEGIN(modernize-*,performance-enum-size,readability-enum-initial-value): this is C. */

#include "acc2cuda/side.h"

#include <stddef.h>

/* With nvc++, templates call printf after no other header than this. */
#if defined(__NVCOMPILER) && defined(__cplusplus)
#include <stdio.h>
#endif

#ifdef __cplusplus
extern "C" {
#endif

/* The values are those of NVIDIA's compilers, because programs print and store them. */
typedef enum acc_device_t {
  acc_device_none = 0,
  acc_device_default = 1,
  acc_device_host = 2,
  acc_device_not_host = 3,
  acc_device_nvidia = 4,
  acc_device_radeon = 5,
  acc_device_current = 10
} acc_device_t;

typedef enum acc_device_property_t {
  acc_property_memory = 1,
  acc_property_free_memory = 2,
  acc_property_shared_memory_support = 3,
  acc_property_name = 0x10001,
  acc_property_vendor = 0x10002,
  acc_property_driver = 0x10003
} acc_device_property_t;

enum { acc_async_noval = -1, acc_async_sync = -2, acc_async_default = -3 };

/* Devices */

int acc_get_num_devices(acc_device_t dev_type);
void acc_set_device_type(acc_device_t dev_type);
acc_device_t acc_get_device_type(void);
void acc_set_device_num(int dev_num, acc_device_t dev_type);
int acc_get_device_num(acc_device_t dev_type);
size_t acc_get_property(int dev_num, acc_device_t dev_type, acc_device_property_t property);
const char *acc_get_property_string(int dev_num, acc_device_t dev_type,
                                    acc_device_property_t property);
void acc_init(acc_device_t dev_type);
void acc_init_device(int dev_num, acc_device_t dev_type);
void acc_shutdown(acc_device_t dev_type);
void acc_shutdown_device(int dev_num, acc_device_t dev_type);

/* The emulator has one text for both sides, and asks the runtime. */
#ifdef ACC2CUDA_FOR_GPU
#ifdef __CUDACC__
__host__ __device__
#endif
    static constexpr int acc_on_device(acc_device_t dev_type) {
#ifdef ACC2CUDA_ARCH
  return dev_type == acc_device_nvidia || dev_type == acc_device_not_host;
#else
  return dev_type == acc_device_host;
#endif
}
#else
int acc_on_device(acc_device_t dev_type);
#endif

/* NVIDIA's functions for the caller's place in a launch. A dimension is 1, 2 or 3. */

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): NVIDIA chose these. */
int __pgi_gangidx(void);
int __pgi_workeridx(void);
int __pgi_vectoridx(void);
int __pgi_blockidx(int dimension);
int __pgi_threadidx(int dimension);
int __pgi_numgangs(void);
int __pgi_numworkers(void);
int __pgi_vectorlength(void);
int __pgi_numblocks(int dimension);
int __pgi_numthreads(int dimension);
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

/* Queues */

int acc_async_test(int wait_arg);
int acc_async_test_device(int wait_arg, int dev_num);
int acc_async_test_all(void);
int acc_async_test_all_device(int dev_num);
void acc_wait(int wait_arg);
void acc_wait_device(int wait_arg, int dev_num);
void acc_wait_all(void);
void acc_wait_all_device(int dev_num);
void acc_wait_async(int wait_arg, int async_arg);
void acc_wait_device_async(int wait_arg, int async_arg, int dev_num);
void acc_wait_all_async(int async_arg);
void acc_wait_all_device_async(int async_arg, int dev_num);
int acc_wait_any(int count, int wait_arg[]);
int acc_wait_any_device(int count, int wait_arg[], int dev_num);
int acc_get_default_async(void);
void acc_set_default_async(int async_arg);

/* Data */

void *acc_malloc(size_t bytes);
void acc_free(void *data_dev);

void *acc_copyin(void *data_arg, size_t bytes);
void *acc_create(void *data_arg, size_t bytes);
void acc_copyin_async(void *data_arg, size_t bytes, int async_arg);
void acc_create_async(void *data_arg, size_t bytes, int async_arg);

void acc_copyout(void *data_arg, size_t bytes);
void acc_delete(void *data_arg, size_t bytes);
void acc_copyout_finalize(void *data_arg, size_t bytes);
void acc_delete_finalize(void *data_arg, size_t bytes);
void acc_copyout_async(void *data_arg, size_t bytes, int async_arg);
void acc_delete_async(void *data_arg, size_t bytes, int async_arg);
void acc_copyout_finalize_async(void *data_arg, size_t bytes, int async_arg);
void acc_delete_finalize_async(void *data_arg, size_t bytes, int async_arg);

void acc_update_device(void *data_arg, size_t bytes);
void acc_update_self(void *data_arg, size_t bytes);
void acc_update_device_async(void *data_arg, size_t bytes, int async_arg);
void acc_update_self_async(void *data_arg, size_t bytes, int async_arg);

void acc_map_data(void *data_arg, void *data_dev, size_t bytes);
void acc_unmap_data(void *data_arg);
void *acc_deviceptr(void *data_arg);
void *acc_hostptr(void *data_dev);
int acc_is_present(void *data_arg, size_t bytes);

void acc_attach(void **ptr_addr);
void acc_attach_async(void **ptr_addr, int async_arg);
void acc_detach(void **ptr_addr);
void acc_detach_async(void **ptr_addr, int async_arg);
void acc_detach_finalize(void **ptr_addr);
void acc_detach_finalize_async(void **ptr_addr, int async_arg);

void acc_memcpy_to_device(void *data_dev_dest, void *data_host_src, size_t bytes);
void acc_memcpy_to_device_async(void *data_dev_dest, void *data_host_src, size_t bytes,
                                int async_arg);
void acc_memcpy_from_device(void *data_host_dest, void *data_dev_src, size_t bytes);
void acc_memcpy_from_device_async(void *data_host_dest, void *data_dev_src, size_t bytes,
                                  int async_arg);
void acc_memcpy_device(void *data_dev_dest, void *data_dev_src, size_t bytes);
void acc_memcpy_device_async(void *data_dev_dest, void *data_dev_src, size_t bytes, int async_arg);
void acc_memcpy_d2d(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                    int dev_num_src);
void acc_memcpy_d2d_async(void *data_arg_dest, void *data_arg_src, size_t bytes, int dev_num_dest,
                          int dev_num_src, int async_arg_src);

/* Names from OpenACC 1.0 and 2.0 */

void acc_async_wait(int wait_arg);
void acc_async_wait_all(void);
void *acc_pcopyin(void *data_arg, size_t bytes);
void *acc_present_or_copyin(void *data_arg, size_t bytes);
void *acc_pcreate(void *data_arg, size_t bytes);
void *acc_present_or_create(void *data_arg, size_t bytes);

/* Extensions */

/* The cudaStream_t behind a queue. Setting it returns nonzero unless the host is the device. */
void *acc_get_cuda_stream(int async_arg);
int acc_set_cuda_stream(int async_arg, void *stream);

/* The CUcontext of the current device, and a pointer to its CUdevice. Both are null for the host.
 * Programs for NVIDIA's compilers expect the CUdevice itself, which is -1 for the host. */
void *acc_get_current_cuda_context(void);
#ifdef __NVCOMPILER
int acc_get_current_cuda_device(void) __asm__("acc2cuda_current_cuda_device");
#else
void *acc_get_current_cuda_device(void);
#endif

/* The routine gets the message of an error. If it returns, the program ends. */
void acc_set_error_routine(void (*routine)(char *message));

/* Prints the current device's present table to stderr. */
void acc_present_dump(void);

#ifdef __cplusplus
}
#endif

#ifdef __NVCOMPILER
#include "accel.h"
#endif

/* NOLINTEND(modernize-*,performance-enum-size,readability-enum-initial-value) */

#endif /* ACC2CUDA_OPENACC_H */
