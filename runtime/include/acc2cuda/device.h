// Everything that generated kernels and their launches use.
//
// This is C++11 for nvcc, for Clang as a CUDA compiler, and for a host compiler that builds the
// same file for the emulator. It stands before the user's own feature macros and includes, so it
// includes no system header, and it avoids names such as N and T that a build may define with -D.
//
// Called by host code outside a kernel, each helper acts as if in a grid of one thread.

#ifndef ACC2CUDA_DEVICE_H
#define ACC2CUDA_DEVICE_H

#if defined(ACC2CUDA_NOT_FOR_NVCC) && defined(__CUDACC__)
#error "the device code of this file is more than nvcc takes; build it with acc2cuda's drivers"
#endif

#include "host.h"

#include "device/atomics.h"
#include "device/batches.h"
#include "device/complex_math.h"
#include "device/contention.h"
#include "device/fusion.h"
#include "device/futures.h"
#include "device/language.h"
#include "device/launch.h"
#include "device/opaque.h"
#include "device/products.h"
#include "device/ranges.h"
#include "device/reductions.h"
#include "device/segmented.h"
#include "device/shape.h"
#include "device/spread.h"
#include "device/staging.h"
#include "device/storage.h"
#include "device/teams.h"
#include "device/thread_indices.h"
#include "device/tiles.h"
#include "device/transposes.h"
#include "device/type_code.h"
#include "device/unaligned.h"
#include "device/views.h"
#include "device/vla.h"
#include "device/windows.h"
#include "device/wrapping.h"

#endif // ACC2CUDA_DEVICE_H
