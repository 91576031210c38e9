// Prints a mistake at the user's own line, and makes the program's exit status say so.

#ifndef ACC2CUDA_RUNTIME_CHECK_REPORT_H
#define ACC2CUDA_RUNTIME_CHECK_REPORT_H

#include "core/places.h"

#include <vector>

namespace acc2cuda::check {

using namespace runtime;

/// One load or store of the program's.
struct Touch {
  Range bytes;
  bool writes = false;
  bool atomic = false;
  /// The address that follows the instruction's call of the checker.
  Address code = 0;

  const char *verb() const { return writes ? "wrote" : "read"; }
};

/// The calls that are under way, from `code` outwards.
std::vector<Address> callsAt(Address code);

/// The innermost line that is neither a system header's nor the runtime's.
Place placeOf(const std::vector<Address> &calls);
using runtime::placeOf;

enum class Mistake : uint8_t {
  StaleOnDevice,
  StaleOnHost,
  NotWaitedFor,
  Unwritten,
  OutOfBounds,
  HostPointer,
  Conflict,
  QueuesConflict
};

/// False if the instruction has made this kind of mistake before, if the kind is ignored, or
/// if there have been enough.
bool isNews(Mistake kind, Address code);

/// Empty details are left out.
void report(const Place &place, const std::string &what, const std::vector<std::string> &details);

} // namespace acc2cuda::check

#endif // ACC2CUDA_RUNTIME_CHECK_REPORT_H
