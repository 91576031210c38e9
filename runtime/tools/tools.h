// The profiling tools that come with the runtime. Each is a set of callbacks, as any other tool is.

#ifndef ACC2CUDA_RUNTIME_TOOLS_TOOLS_H
#define ACC2CUDA_RUNTIME_TOOLS_TOOLS_H

namespace acc2cuda::runtime {

/// ACC_NOTIFY: a line on stderr for each event of the kinds in `mask`.
void registerNotifier(int mask);

/// Registers those that the environment asks for.
void registerBuiltInTools();

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_TOOLS_TOOLS_H
