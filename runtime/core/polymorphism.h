// What the host's table of virtual functions says of an object, by the Itanium C++ ABI.

#ifndef ACC2CUDA_RUNTIME_CORE_POLYMORPHISM_H
#define ACC2CUDA_RUNTIME_CORE_POLYMORPHISM_H

#include "core/memory.h"

#include <optional>
#include <string>
#include <string_view>

namespace acc2cuda::runtime {

struct DynamicType {
  /// Mangled, as std::type_info has it.
  std::string_view name;
  /// From the part that has the table to the start of the whole object.
  ptrdiff_t offsetToTop = 0;
};

/// Nothing if `table` is no such table, or was compiled with -fno-rtti.
std::optional<DynamicType> dynamicTypeOf(Address table);

/// "the class 'Twice'".
std::string describeClass(Address table);

std::string demangled(std::string_view name);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_POLYMORPHISM_H
