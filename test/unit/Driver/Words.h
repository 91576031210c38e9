// Lets a test write a command line as one string.

#ifndef ACC2CUDA_TEST_UNIT_DRIVER_WORDS_H
#define ACC2CUDA_TEST_UNIT_DRIVER_WORDS_H

#include "acc2cuda/Driver/Options.h"

#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

inline Options parse(llvm::StringRef Line, llvm::StringRef TargetOverride = {}) {
  Arguments Words;
  for (const llvm::StringRef Word : llvm::split(Line, ' '))
    Words.emplace_back(Word);
  return parseOptions(Words, Language::C, TargetOverride);
}

} // namespace acc2cuda

#endif // ACC2CUDA_TEST_UNIT_DRIVER_WORDS_H
