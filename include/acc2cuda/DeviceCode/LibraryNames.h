// The functions of <math.h> that a device has, and the errors for a function that it lacks.

#ifndef ACC2CUDA_DEVICECODE_LIBRARYNAMES_H
#define ACC2CUDA_DEVICECODE_LIBRARYNAMES_H

#include "llvm/ADT/StringSet.h"

namespace acc2cuda {

/// The words of a list with one space between them.
llvm::StringSet<> wordsOf(llvm::StringRef List);

/// The functions of <math.h> that CUDA has. Each also exists with the suffix f.
bool isMath(llvm::StringRef Name);
/// Those with one right result, which is then the same wherever it is computed.
bool isExact(llvm::StringRef Name);
/// The mathematical functions that only CUDA has; <accelmath.h> declares some.
bool isCudaMath(llvm::StringRef Name);

/// Why a library's function cannot be called, and what to do instead. Name is qualified.
std::string explainUnavailable(llvm::StringRef Name);
/// The same for one of the user's that the file only declares.
std::string explainUndefined(llvm::StringRef Name);

} // namespace acc2cuda

#endif // ACC2CUDA_DEVICECODE_LIBRARYNAMES_H
