// What objects need of the link.
//
// An object from a file with directives carries a local symbol that says how it was built, so a
// link needs none of the flags again, and a mixture that cannot work is caught.

#ifndef ACC2CUDA_DRIVER_OBJECTS_H
#define ACC2CUDA_DRIVER_OBJECTS_H

#include "acc2cuda/Driver/Options.h"
#include "acc2cuda/Driver/Routines.h"

#include <map>

namespace acc2cuda {

struct LinkNeeds {
  bool UsesRuntime = false;
  /// Each target that something was built for, and one file that was.
  std::map<Target, std::string> Targets;
  bool Managed = false;
  bool Pinned = false;
  /// Something was compiled with -acc-check.
  bool Checked = false;
  std::set<unsigned> Architectures;
  /// Objects and archives with relocatable device code.
  Arguments DeviceLinked;
  /// Whether anything came from nvcc.
  bool UsesCuda = false;
  std::vector<ObjectRoutines> Routines;
  /// Some relocatable device code is the user's own CUDA, which may offer any routine.
  bool HasUsersCuda = false;
  /// A shared library among the inputs uses the runtime.
  bool SharesRuntime = false;
};

/// The compiler's flags that record the target, the architectures and the heap in an object, and
/// what it asks of the runtime.
Arguments markerFlags(const Options &Opts, bool HoldsUsersCuda = false);

/// Those for a file with no directives, which suits any target but may use the runtime's heap.
Arguments plainMarkerFlags(const Options &Opts);

/// Reads the objects and archives on the command line, and the libraries that -l finds through -L.
/// What cannot be read is left for the linker to complain of.
LinkNeeds inspectLinkInputs(const Options &Opts);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_OBJECTS_H
