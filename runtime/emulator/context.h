// Switches between stacks. Unlike swapcontext it makes no system call, which would take most of a
// barrier's time.

#ifndef ACC2CUDA_RUNTIME_EMULATOR_CONTEXT_H
#define ACC2CUDA_RUNTIME_EMULATOR_CONTEXT_H

namespace acc2cuda::emulator {

/// What a switch brings to the stack that it resumes.
struct Arrival {
  /// The context of the stack that it left.
  void *from;
  void *data;
};

/// A context that starts `entry`, which must not return, on the stack below `top`, a multiple
/// of 16.
void *makeContext(void *top, void (*entry)(Arrival));

/// Resumes a context, and returns when something resumes the caller's.
[[gnu::visibility("hidden")]] Arrival switchContext(void *to,
                                                    void *data) asm("acc2cuda_switch_context");

} // namespace acc2cuda::emulator

#endif // ACC2CUDA_RUNTIME_EMULATOR_CONTEXT_H
