// The routines that objects' device code calls in other files, and offers to them.
//
// The emulator's link would find any function of the host's, and nvlink names no cause. So objects
// record their routines as local symbols, and the drivers judge a link alike for both.

#ifndef ACC2CUDA_DRIVER_ROUTINES_H
#define ACC2CUDA_DRIVER_ROUTINES_H

#include "acc2cuda/Translate/Translate.h"

#include "llvm/ADT/ArrayRef.h"
#include "llvm/Support/Error.h"

namespace acc2cuda {

struct ObjectRoutines {
  std::string Path;
  std::vector<std::string> Imports;
  std::vector<std::string> Exports;
  /// It has kernels and is no member of an archive, so its device code is surely linked.
  bool IsRoot = false;
};

ObjectRoutines routinesOf(const Translation &Result, llvm::StringRef Path);

/// A header that leaves the record in an object.
std::string recordOf(const ObjectRoutines &Routines);
/// Adds to Routines what one of an object's symbols records, if anything.
void readRecord(llvm::StringRef Symbol, ObjectRoutines &Routines);

/// Fails if kernels lead to a routine that none of the objects offers.
llvm::Error checkRoutinesAreLinked(llvm::ArrayRef<ObjectRoutines> Objects);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_ROUTINES_H
