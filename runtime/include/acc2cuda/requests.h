/* Included in generated code for the flags that change how the whole program runs, to tell the
 * runtime of them before any directive is met. The drivers name them in ACC2CUDA_REQUESTS. */

#ifndef ACC2CUDA_REQUESTS_H
#define ACC2CUDA_REQUESTS_H

#ifdef __cplusplus
extern "C" {
#endif

/* NOLINTNEXTLINE(performance-enum-size): this is C. */
enum {
  /* -acc=sync */
  ACC2CUDA_REQUEST_SYNCHRONOUS = 1,
  /* -gpu=zeroinit */
  ACC2CUDA_REQUEST_ZEROS = 2,
  /* -gpu=mem:unified */
  ACC2CUDA_REQUEST_UNIFIED = 4
};

void acc2cuda_request(int requests);

#ifdef __cplusplus
}
#endif

#if defined(ACC2CUDA_REQUESTS) && !defined(__CUDA_ARCH__)
__attribute__((constructor(101))) static void acc2cuda_make_requests(void) {
  acc2cuda_request(ACC2CUDA_REQUESTS);
}
#endif

#endif /* ACC2CUDA_REQUESTS_H */
