// A function that uses one of CUDA's intrinsics.

extern "C" __device__ int count_bits(unsigned value) { return __popc(value); }
