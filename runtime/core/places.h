// Finds the line of the user's source that an address in the code comes from.

#ifndef ACC2CUDA_RUNTIME_CORE_PLACES_H
#define ACC2CUDA_RUNTIME_CORE_PLACES_H

#include "core/error.h"
#include "core/memory.h"

#include <vector>

namespace acc2cuda::runtime {

/// Or the path as it is, if it leads to no file.
std::string realPath(const std::string &file);

/// What is unknown is empty.
struct Place {
  std::string file;
  int line = 0;
  std::string function;

  /// "solver.c:12".
  std::string name() const;
  /// The line itself, or nothing if the file cannot be read.
  std::string text() const;
};

/// The place of the call that returns to `code`, and those of the calls that it was inlined into.
/// Lines take debugging information, and functions a symbol table.
const std::vector<Place> &linesOf(Address code);

Place placeOf(const Site &site);

/// The name of the function that starts at `code`, or nothing.
std::string functionAt(Address code);

} // namespace acc2cuda::runtime

#endif // ACC2CUDA_RUNTIME_CORE_PLACES_H
