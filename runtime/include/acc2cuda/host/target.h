/* Where code runs, for the files that ask as NVIDIA's compilers let them: with `if target`, or with
 * built-in functions. The emulator compiles one text for both sides, and decides when it runs. */

#ifndef ACC2CUDA_HOST_TARGET_H
#define ACC2CUDA_HOST_TARGET_H

#include "../side.h"

#ifdef ACC2CUDA_ARCH
#define ACC2CUDA_BUILDS_FOR_HOST 0
#define ACC2CUDA_BUILDS_FOR_DEVICE 1
#define ACC2CUDA_IS_DEVICE_CODE 1
#define ACC2CUDA_SM (ACC2CUDA_ARCH / 10)
#elif defined(ACC2CUDA_DEVICE_H) && !defined(ACC2CUDA_FOR_GPU)
#define ACC2CUDA_BUILDS_FOR_HOST 1
#define ACC2CUDA_BUILDS_FOR_DEVICE 1
#define ACC2CUDA_IS_DEVICE_CODE (::acc2cuda::on_device())
#define ACC2CUDA_SM 90
/* A function may return in one test for the host, and in another for the device. */
#pragma GCC diagnostic ignored "-Wreturn-type"
#else
#define ACC2CUDA_BUILDS_FOR_HOST 1
#define ACC2CUDA_BUILDS_FOR_DEVICE 0
#define ACC2CUDA_IS_DEVICE_CODE 0
#define ACC2CUDA_SM 0
#endif

/* NOLINTBEGIN(bugprone-reserved-identifier,readability-identifier-naming): NVIDIA chose these. */
#undef __builtin_is_device_code
#undef __builtin_current_device_sm
#define __builtin_is_device_code() ACC2CUDA_IS_DEVICE_CODE
#define __builtin_current_device_sm() (ACC2CUDA_IS_DEVICE_CODE ? ACC2CUDA_SM : 0)
/* NOLINTEND(bugprone-reserved-identifier,readability-identifier-naming) */

#ifdef __cplusplus
namespace acc2cuda {

/* <nv/target> gives a set of targets the lowest bit for the host, and then one for each
 * architecture in order. `Provided` begins at the device's own. */
template <unsigned long long Wanted, unsigned long long Provided> struct TargetTest {
  static const bool on_host = (Wanted & 1) != 0;
  static const bool on_device = (Wanted & Provided & (0 - Provided)) != 0;
};

} /* namespace acc2cuda */

#define ACC2CUDA_TARGET_TEST(side, ...)                                                            \
  (bool(::acc2cuda::TargetTest<                                                                    \
        (__VA_ARGS__).targets,                                                                     \
        ::nv::target::provides(::nv::target::sm_selector(ACC2CUDA_SM)).targets>::side))
/* The condition of `if target`. */
#define ACC2CUDA_IS_TARGET(...)                                                                    \
  (ACC2CUDA_IS_DEVICE_CODE ? ACC2CUDA_TARGET_TEST(on_device, __VA_ARGS__)                          \
                           : ACC2CUDA_TARGET_TEST(on_host, __VA_ARGS__))
#endif

#endif /* ACC2CUDA_HOST_TARGET_H */
