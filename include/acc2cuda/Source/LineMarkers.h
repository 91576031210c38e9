// How closely the output's lines are tied to the user's.

#ifndef ACC2CUDA_SOURCE_LINEMARKERS_H
#define ACC2CUDA_SOURCE_LINEMARKERS_H

#include <cstdint>

namespace acc2cuda {

/// Where the output has `#line`.
enum class LineMarkers : std::uint8_t {
  /// Wherever one of the user's lines would otherwise count as another.
  Exact,
  /// Not within a kernel, whose lines count on from its first of the user's.
  ForReader,
  /// For a debugger: each generated line counts as its directive's, too.
  Pinned,
};

} // namespace acc2cuda

#endif // ACC2CUDA_SOURCE_LINEMARKERS_H
