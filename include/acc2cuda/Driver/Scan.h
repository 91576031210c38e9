// Finds directives in text without parsing it, to tell which files need the translator and to check
// that it missed none. Finds C's `restrict` in C++ likewise.

#ifndef ACC2CUDA_DRIVER_SCAN_H
#define ACC2CUDA_DRIVER_SCAN_H

#include "acc2cuda/Source/SourceText.h"

#include "llvm/ADT/StringRef.h"

namespace acc2cuda {

/// Whether a source looks as if it holds a directive. The preprocessor has the last word.
bool mentionsDirective(llvm::StringRef Source);

/// Whether the text seems to call a routine of openacc.h.
bool callsRuntime(llvm::StringRef Source);

struct ScannedDirective {
  Position Where;
  /// Its first word, such as "parallel".
  std::string Name;
};

/// The directives in a preprocessor's output, placed by its line markers.
std::vector<ScannedDirective> scanPreprocessed(llvm::StringRef Text);

/// Whether preprocessed C++ has `restrict` as C's qualifier, and not as a name of its own.
bool usesRestrictKeyword(llvm::StringRef Text);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_SCAN_H
