// Prints the user's tokens as they were written, with edits applied. A macro invocation is kept
// unless an edit falls inside it, or the text goes where the macro means something else.

#ifndef ACC2CUDA_LIB_EMIT_REWRITER_H
#define ACC2CUDA_LIB_EMIT_REWRITER_H

#include "Layout.h"
#include "acc2cuda/Program/Program.h"

namespace acc2cuda {

/// Edits in the order in which they open. Of two replacements of one range, the first counts.
class EditList {
public:
  EditList() = default;
  explicit EditList(std::vector<TextEdit> Edits);

  /// Those that lie wholly in Range.
  std::vector<TextEdit> within(TokenRange Range) const;
  llvm::ArrayRef<TextEdit> startingIn(TokenRange Range) const;

private:
  std::vector<TextEdit> Sorted;
};

/// Whether an invocation still means the same where the text is going.
using MacroTest = std::function<bool(const Expansion &)>;

/// Text for another place: comments stay, and preprocessing directives go.
std::string copyText(const SourceText &Source, TokenRange Range, const EditList &Edits,
                     const MacroTest &KeepsMacro);

/// The main file. A header is inlined if it has an edit, or includes one that has.
std::string rewriteFile(const SourceText &Source, const EditList &Edits);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_REWRITER_H
