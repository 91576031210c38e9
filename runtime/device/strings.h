// <string.h>, and the integer functions of <stdlib.h>.

#ifndef ACC2CUDA_RUNTIME_DEVICE_STRINGS_H
#define ACC2CUDA_RUNTIME_DEVICE_STRINGS_H

#include "acc2cuda/device/library.h"

namespace lib = acc2cuda::lib;
using Size = acc2cuda_size;

// NOLINTBEGIN(misc-definitions-in-headers): one file includes this.
extern "C" {

Size strlen(const char *text) { return lib::strlen(text); }
int strcmp(const char *one, const char *other) { return lib::strcmp(one, other); }
int strncmp(const char *one, const char *other, Size most) {
  return lib::strncmp(one, other, most);
}
int memcmp(const void *one, const void *other, Size bytes) {
  return lib::memcmp(one, other, bytes);
}
char *strcpy(char *to, const char *from) { return lib::strcpy(to, from); }
void *calloc(Size count, Size bytes) { return lib::calloc(count, bytes); }

void *memchr(const void *bytes, int wanted, Size count) {
  for (const auto *at = static_cast<const unsigned char *>(bytes); count-- > 0; ++at)
    if (*at == static_cast<unsigned char>(wanted))
      return const_cast<unsigned char *>(at);
  return nullptr;
}

char *strchr(const char *text, int wanted) {
  return static_cast<char *>(memchr(text, wanted, strlen(text) + 1));
}

int abs(int x) { return x < 0 ? -x : x; }
long labs(long x) { return x < 0 ? -x : x; }
long long llabs(long long x) { return x < 0 ? -x : x; }

#define ACC2CUDA_DIVISION(name, Integer)                                                           \
  struct name##_t {                                                                                \
    Integer quotient, remainder;                                                                   \
  };                                                                                               \
  name##_t name(Integer above, Integer below) { return {above / below, above % below}; }
ACC2CUDA_DIVISION(div, int)
ACC2CUDA_DIVISION(ldiv, long)
ACC2CUDA_DIVISION(lldiv, long long)
#undef ACC2CUDA_DIVISION

} // extern "C"
// NOLINTEND(misc-definitions-in-headers)

#endif // ACC2CUDA_RUNTIME_DEVICE_STRINGS_H
