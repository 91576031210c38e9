// Tells a template's instantiations apart by an object's type, which its text may be unable to
// name.

#ifndef ACC2CUDA_LIB_DEVICECODE_TYPESWITCH_H
#define ACC2CUDA_LIB_DEVICECODE_TYPESWITCH_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

struct TypeCase {
  clang::QualType Type;
  std::uint64_t Bytes = 0;
  std::string Value;
};

/// An expression that gives the value for the type of Object, by its size and its name.
/// Nothing if two types with different values have the same words in theirs.
std::optional<std::string> switchOnType(const Unit &U, const std::string &Object,
                                        llvm::ArrayRef<TypeCase> Cases);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_TYPESWITCH_H
