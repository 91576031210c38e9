// What lies between tokens: blanks, comments, preprocessing directives and included files.

#ifndef ACC2CUDA_LIB_EMIT_GAPS_H
#define ACC2CUDA_LIB_EMIT_GAPS_H

#include "Layout.h"

#include <memory>
#include <set>

namespace acc2cuda {

/// A position in the user's files that only moves forwards.
class Gaps {
public:
  Gaps() = default;
  Gaps(const Gaps &) = delete;
  Gaps &operator=(const Gaps &) = delete;
  virtual ~Gaps() = default;

  /// False for a header that its `#include` line still stands for.
  virtual bool isPrinted(unsigned File) const = 0;
  /// Moves to the start of Next and returns the text passed, with Above put before the comment
  /// that leads up to Next.
  virtual std::string upTo(FileRange Next, const std::string &Above) = 0;
  /// Moves past Place, and returns any preprocessing directives that must not be lost.
  virtual std::string skip(FileRange Place) = 0;
};

/// For the main file in place, with the headers in Edited inlined.
std::unique_ptr<Gaps> fileGaps(const SourceText &Source, std::set<unsigned> Edited);

/// For a copy of some tokens.
std::unique_ptr<Gaps> copiedGaps(const SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_GAPS_H
