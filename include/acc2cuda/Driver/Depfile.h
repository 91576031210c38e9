// The rule that tells Make which files an output was made from.

#ifndef ACC2CUDA_DRIVER_DEPFILE_H
#define ACC2CUDA_DRIVER_DEPFILE_H

#include "acc2cuda/Driver/Files.h"

namespace acc2cuda {

struct Translation;

struct DepfileOptions {
  bool Wanted = false;
  bool ListsSystemHeaders = false;
  /// -MP.
  bool PhonyTargets = false;
  std::string Path;
  /// Already quoted for Make.
  Arguments Targets;
};

std::string quoteForMake(llvm::StringRef Path);

/// Wanted with the path and the target that GCC would take for Output where none is given.
DepfileOptions completeDepfile(DepfileOptions Wanted, llvm::StringRef Output);

/// The rule that names the files which a translation read. Wanted is complete.
OutputFile makeDepfile(const DepfileOptions &Wanted, const Translation &Result);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_DEPFILE_H
