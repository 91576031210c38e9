// Copies to and from pageable memory, which CUDA by itself makes neither fast nor asynchronous.
// The caller has made the device current.

#ifndef ACC2CUDA_RUNTIME_CUDA_COPIES_H
#define ACC2CUDA_RUNTIME_CUDA_COPIES_H

#include "cuda/calls.h"

namespace acc2cuda::runtime::cuda {

void enqueueCopy(int device, const Copy &copy, Pageable pageable, cudaStream_t stream);

/// Completes the buffered downloads, of any device, that their streams have passed.
void landDownloads();

/// Waits for a stream, and completes its downloads and those that it followed.
void synchronise(int device, cudaStream_t stream);

/// Moves contiguous pageable memory through pinned buffers on several threads, and returns when
/// all has arrived. False, with nothing done, if it is too small to gain or there are no buffers.
bool copyInParallel(int device, const Copy &copy, cudaStream_t stream);

/// Drop the streams and the pinned memory that a reset of the device has destroyed.
void forgetBuffers(int device);
void forgetLanes(int device);

} // namespace acc2cuda::runtime::cuda

#endif // ACC2CUDA_RUNTIME_CUDA_COPIES_H
