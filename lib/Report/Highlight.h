// C, C++ and CUDA text as coloured HTML.

#ifndef ACC2CUDA_LIB_REPORT_HIGHLIGHT_H
#define ACC2CUDA_LIB_REPORT_HIGHLIGHT_H

#include "llvm/ADT/StringRef.h"

#include <string>

namespace acc2cuda {

/// Text that is safe in an element or in a quoted attribute.
std::string escapeHtml(llvm::StringRef Text);

/// Colours one file, given its lines in order. A mistake here costs only a colour, so this knows
/// no more of the language than comments, literals, keywords and preprocessor lines.
class Highlighter {
public:
  std::string colour(llvm::StringRef Line);

private:
  /// Takes the next piece off Rest, and returns its CSS class or an empty string.
  llvm::StringRef takePiece(llvm::StringRef &Rest);

  bool InComment = false;
  /// The class of the preprocessor line that is open, if one is.
  llvm::StringRef LineClass;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_REPORT_HIGHLIGHT_H
