// Ends the program from device code: `throw`, `exit` and `abort`. Only a file that needs it
// includes this.

#ifndef ACC2CUDA_DEVICE_STOP_H
#define ACC2CUDA_DEVICE_STOP_H

#include "platform.h"
#include "print.h"

/// The C library's exit, without <stdlib.h>.
extern "C" [[noreturn]] void acc2cuda_exit_program(int status);

// A throw expression, after the call that stops a kernel in its place.
#ifdef __CUDA_ARCH__
#define ACC2CUDA_THROW(stop, ...) stop
#else
#define ACC2CUDA_THROW(stop, ...) throw(stop, __VA_ARGS__)
#endif

namespace acc2cuda {
namespace output {

#ifdef ACC2CUDA_ARCH

/// The first thread to come tells the host, and the others wait to be ended with it.
[[noreturn]] ACC2CUDA_OUT_OF_LINE void stop(Channel *channel, Word kind, Word detail,
                                            const char *place, const char *what,
                                            const char *message) {
  if (channel == nullptr) {
    native_printf("%s: %s%s\n", place, what, message);
    __trap();
  }
  while (claim(channel->stops, 1) != 0)
    pause();
  const Argument texts[] = {pack(place), pack(what), pack(message)};
  const Word end = send(*channel, kind, detail, {"%s\n%s%s", texts, 3, ~0U});
  // The host reads in order, so threads that are writing records must finish first.
  while (acquire(channel->ring->taken) < end)
    pause();
  __trap();
}

#ifndef __CUDACC__
/// For the stops that the compiler puts in library code.
__attribute__((used, noreturn)) static void
stop_for_compiler(Word kind, Word detail, const char *place,
                  const char *what) __asm__("acc2cuda_stop");
static void stop_for_compiler(Word kind, Word detail, const char *place, const char *what) {
  stop(file_channel, kind, detail, place, what, "");
}
#endif

#endif

} // namespace output

namespace lib {

/// A line of the user's, as "grid.cpp:15". On the host each member does what the source says.
struct At {
  const char *place;

#ifdef ACC2CUDA_ARCH
  [[noreturn]] ACC2CUDA_INLINE void stop(int status, const char *what, const char *message) const {
    output::stop(output::file_channel, output::Failure, static_cast<output::Word>(status), place,
                 what, message);
  }
  [[noreturn]]
#else
  ACC2CUDA_INLINE void stop(int status, const char *what, const char *message) const {
#ifndef ACC2CUDA_FOR_GPU
    if (on_device())
      acc2cuda_stop_kernel(output::Failure, static_cast<output::Word>(status), place, what,
                           message);
#endif
    static_cast<void>(status), static_cast<void>(what), static_cast<void>(message);
  }
#endif
  ACC2CUDA_INLINE void throwing(const char *what, const char *message = "") const {
    stop(1, what, message);
  }

#ifdef ACC2CUDA_ARCH
#define ACC2CUDA_ON_HOST(call)
#else
#define ACC2CUDA_ON_HOST(call) call
#endif
  [[noreturn]] ACC2CUDA_INLINE void exit(int status) const {
    stop(status, "called exit", "");
    ACC2CUDA_ON_HOST(acc2cuda_exit_program(status));
  }

  [[noreturn]] ACC2CUDA_INLINE void abort() const {
    stop(1, "called abort", "");
    ACC2CUDA_ON_HOST(__builtin_abort());
  }
#undef ACC2CUDA_ON_HOST
};

} // namespace lib
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_STOP_H
