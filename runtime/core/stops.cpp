// Words the error for a kernel that ends the program.

#include "core/stops.h"

#include "core/backend.h"
#include "core/error.h"
#include "core/places.h"
#include "core/polymorphism.h"

#include <cstdarg>

namespace acc2cuda::runtime {
namespace {

std::string describeFunction(Address function) {
  if (!function)
    return "called through a null pointer";
  const std::string name = functionAt(function);
  if (name.empty())
    return format("called through a pointer that holds %p, where no function is known",
                  pointerTo(function));
  return "called '" + name + "' through a pointer, but has no device version of it";
}

} // namespace

void failAfter(const Stop &stop, int device, size_t deviceCode) {
  std::string what = stop.what;
  const char *advice = "";
  if (stop.kind == output::UnknownFunction) {
    what = describeFunction(stop.detail);
    advice = stop.detail ? "define it in the file that makes the call, or declare it there with "
                           "'#pragma acc routine seq'"
                         : "";
  } else if (stop.kind == output::UnknownClass) {
    what = "used an object of " + describeClass(stop.detail) + ", which its file does not define";
    advice = "include the definition of that class in the file that has the compute region";
  } else if (stop.detail % 256 != 0) {
    // Even after exit(0) the region's results are lost.
    setFailureStatus(static_cast<int>(stop.detail));
  }
  failOnDevice(device, stop.place + (stop.place.empty() ? "" : ": ") + "device code " + what,
               deviceCode, advice);
}

} // namespace acc2cuda::runtime

using acc2cuda::output::Word;
using acc2cuda::runtime::streamOf;

// NOLINTNEXTLINE(modernize-avoid-variadic-functions): it stands for fprintf
extern "C" int acc2cuda_fprintf(Word stream, const char *format, ...) {
  va_list arguments;
  va_start(arguments, format);
  const int count = std::vfprintf(streamOf(stream), format, arguments);
  va_end(arguments);
  return count;
}

extern "C" int acc2cuda_vfprintf(Word stream, const char *format, va_list arguments) {
  return std::vfprintf(streamOf(stream), format, arguments);
}

extern "C" int acc2cuda_fflush(Word stream) { return std::fflush(streamOf(stream)); }

extern "C" void acc2cuda_exit_program(int status) { std::exit(status); }
