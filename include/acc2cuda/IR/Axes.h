// The levels of parallelism, as CUDA's indices.

#ifndef ACC2CUDA_IR_AXES_H
#define ACC2CUDA_IR_AXES_H

namespace acc2cuda {

/// A set of CUDA's thread and block indices.
using Axes = unsigned;

namespace axis {
constexpr Axes Vector = 1U << 0; // threadIdx.x
constexpr Axes Worker = 1U << 1; // threadIdx.y
constexpr Axes Depth = 1U << 2;  // threadIdx.z
constexpr Axes Gang = 1U << 3;   // blockIdx.x
constexpr Axes Gang2 = 1U << 4;
constexpr Axes Gang3 = 1U << 5;
constexpr Axes Block = Vector | Worker | Depth;
constexpr Axes Gangs = Gang | Gang2 | Gang3;
constexpr Axes GridX = Gang | Vector;
constexpr Axes GridY = Gang2 | Worker;
constexpr Axes GridZ = Gang3 | Depth;
} // namespace axis

} // namespace acc2cuda

#endif // ACC2CUDA_IR_AXES_H
