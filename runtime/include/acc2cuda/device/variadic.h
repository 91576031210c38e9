// What functions with `...` need, and printf for a `va_list`. Only a file that has them includes
// this, and Clang compiles it.

#ifndef ACC2CUDA_DEVICE_VARIADIC_H
#define ACC2CUDA_DEVICE_VARIADIC_H

#include "print.h"

extern "C" int acc2cuda_vfprintf(acc2cuda::output::Word stream, const char *format,
                                 __builtin_va_list values);

namespace acc2cuda {

/// The one element of a `va_list`, which C++ has no name for.
using VaState = __typeof__(**static_cast<__builtin_va_list *>(nullptr));

namespace output {

#ifdef ACC2CUDA_ARCH
/// Takes the argument with a number, which is the next, as the format says. False if it has none.
ACC2CUDA_FUNCTION bool take_argument(const char *format, int number, __builtin_va_list values,
                                     Argument &taken) {
  Conversions conversions(format);
  for (Conversion each; conversions.next(each);) {
    const bool is_star = each.width_argument == number || each.precision_argument == number;
    if (!is_star && each.argument != number)
      continue;
    const char letter = static_cast<char>(each.letter | ' ');
    if (is_star)
      taken = pack(__builtin_va_arg(values, int));
    else if (letter == 'a' || (letter >= 'e' && letter <= 'g'))
      taken = each.size == 'L' ? bytes_of(__builtin_va_arg(values, long double))
                               : bytes_of(__builtin_va_arg(values, double));
    else
      taken = pack(__builtin_va_arg(values, Word));
    return true;
  }
  return false;
}
#endif

} // namespace output

namespace lib {

template <class Format>
ACC2CUDA_INLINE int vfprintf(output::Word stream, Format format, __builtin_va_list values) {
#ifdef ACC2CUDA_ARCH
  // No C compiler need take a call with more.
  constexpr int most = 127;
  output::Argument arguments[most + 1];
  int count = 0;
  while (count <= most && output::take_argument(format, count, values, arguments[count]))
    ++count;
  if (count > most || output::file_channel == nullptr) {
    output::native_printf("acc2cuda: error: vprintf on the device needs a compute region and at "
                          "most 127 arguments\n");
    __trap();
  }
  return output::print_arguments(stream, format, arguments, count);
#else
  return acc2cuda_vfprintf(stream, format, values);
#endif
}

template <class Format> ACC2CUDA_INLINE int vprintf(Format format, __builtin_va_list values) {
  return lib::vfprintf(output::ToStdout, format, values);
}

} // namespace lib
} // namespace acc2cuda

#endif // ACC2CUDA_DEVICE_VARIADIC_H
