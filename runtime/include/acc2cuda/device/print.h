// printf, fprintf and their kin for device code. Only a file that calls them includes this.
//
// Outside a GPU's kernels they are the C library's.

#ifndef ACC2CUDA_DEVICE_PRINT_H
#define ACC2CUDA_DEVICE_PRINT_H

#include "long_double.h"
#include "output.h"

/// The C library's stdout or stderr, and its functions for one, without <stdio.h>.
extern "C" int acc2cuda_fprintf(acc2cuda::output::Word stream, const char *format, ...);
extern "C" int acc2cuda_fflush(acc2cuda::output::Word stream);

namespace acc2cuda {
namespace output {

#ifdef ACC2CUDA_FOR_GPU
/// Null on a device that only the program's own CUDA code has used.
static __device__ Channel *file_channel;

__attribute__((constructor(102))) static void bind_file_channel() {
  acc2cuda_bind_output(&file_channel);
}
#endif

template <class Value> ACC2CUDA_INLINE Argument bytes_of(const Value &value) {
  Argument bytes = {};
  __builtin_memcpy(&bytes, detail::address_of(value),
                   sizeof(Value) < sizeof bytes ? sizeof(Value) : sizeof bytes);
  return bytes;
}

template <class Value>
ACC2CUDA_INLINE detail::When<detail::IsInteger<Value>::value, Argument> pack(Value value) {
  return {static_cast<Word>(value), 0};
}
template <class Value>
ACC2CUDA_INLINE detail::When<!detail::IsInteger<Value>::value, Argument> pack(Value value) {
  return output::bytes_of(value);
}
ACC2CUDA_INLINE Argument pack(float value) { return bytes_of(static_cast<double>(value)); }

/// A value as the platform's own printf takes it.
template <class Value> ACC2CUDA_INLINE Value native(Value value) { return value; }
#ifdef ACC2CUDA_ARCH
ACC2CUDA_INLINE double native(LongDouble value) { return value; }
#ifndef __CUDACC__
ACC2CUDA_INLINE double native(long double value) { return static_cast<double>(value); }
#endif
#else
ACC2CUDA_INLINE long double native(LongDouble value) { return value; }
#endif

/// The format of a call whose result is used. On a GPU any other returns 0, and does not wait.
struct Counted {
  const char *format;

  ACC2CUDA_INLINE operator const char *() const { return format; }
};

ACC2CUDA_INLINE Counted counted(const char *format) { return {format}; }

#ifdef ACC2CUDA_ARCH
template <class... Values> ACC2CUDA_INLINE int native_printf(const char *format, Values... values) {
  return ACC2CUDA_LIBC(printf)(format, output::native(values)...);
}

template <class Format>
ACC2CUDA_INLINE int print_arguments(Word stream, Format format, const Argument *arguments,
                                    int count) {
  const int length = print(*file_channel, stream, {format, arguments, count, ~0U},
                           detail::Same<Format, Counted>::value);
  if (length < 0) {
    native_printf("acc2cuda: error: printf on the device cannot print over 8 MiB at once\n");
    __trap();
  }
  return length;
}
#endif

} // namespace output

namespace lib {

template <class Format, class... Values>
ACC2CUDA_INLINE int fprintf(output::Word stream, Format format, Values... values) {
#ifdef ACC2CUDA_ARCH
  if (output::file_channel == nullptr)
    return output::native_printf(format, values...);
  const output::Argument arguments[] = {output::pack(values)..., {}};
  return output::print_arguments(stream, format, arguments, sizeof...(Values));
#else
  return acc2cuda_fprintf(stream, format, output::native(values)...);
#endif
}

template <class Format, class... Values>
ACC2CUDA_INLINE int printf(Format format, Values... values) {
#ifdef ACC2CUDA_ARCH
  return lib::fprintf(output::ToStdout, format, values...);
#else
  return __builtin_printf(format, output::native(values)...);
#endif
}

ACC2CUDA_INLINE int fputs(const char *text, output::Word stream) {
  return lib::fprintf(stream, "%s", text);
}

/// What a kernel prints is on its way already.
ACC2CUDA_INLINE int fflush(output::Word stream) {
#ifdef ACC2CUDA_ARCH
  return static_cast<void>(stream), 0;
#else
  return acc2cuda_fflush(stream);
#endif
}

ACC2CUDA_INLINE int puts(const char *text) { return lib::printf("%s\n", text); }

ACC2CUDA_INLINE int putchar(int letter) {
  return lib::printf("%c", letter) < 0 ? -1 : static_cast<unsigned char>(letter);
}

} // namespace lib
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_PRINT_H
