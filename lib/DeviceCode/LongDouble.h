// Edits the expressions of type long double, so that the device computes what the host would.

#ifndef ACC2CUDA_LIB_DEVICECODE_LONGDOUBLE_H
#define ACC2CUDA_LIB_DEVICECODE_LONGDOUBLE_H

#include "DevicePasses.h"

namespace acc2cuda {

inline bool isLongDouble(clang::QualType T) {
  return T->isSpecificBuiltinType(clang::BuiltinType::LongDouble);
}

/// An acc2cuda::LongDouble with this value.
std::string spellLongDouble(const llvm::APFloat &Value);

/// The type's own names are left to the caller. ServesHost says that the host runs the text too.
void lowerLongDoubles(const Unit &U, const Site &In, bool ServesHost, Editor &Edits);

/// Lets the host's calls of routines compile while those have the device's type for long double.
void adaptHostCalls(const Unit &U, const CallGraph &Graph);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_LONGDOUBLE_H
