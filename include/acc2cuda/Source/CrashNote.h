// Says what the translator was working on, should it crash.

#ifndef ACC2CUDA_SOURCE_CRASHNOTE_H
#define ACC2CUDA_SOURCE_CRASHNOTE_H

#include "acc2cuda/Source/SourceText.h"

#include "llvm/Support/PrettyStackTrace.h"

namespace acc2cuda {

/// While one lives, a crash prints "PATH:LINE:COLUMN: Activity".
class CrashNote {
public:
  CrashNote(const SourceText &Source, TokenIndex At, const std::string &Activity)
      : Text(describe(Source.position(At), Activity)), Entry(Text.c_str()) {}

private:
  static std::string describe(const Position &Where, const std::string &Activity) {
    return Where.Path + ":" + std::to_string(Where.Line) + ":" + std::to_string(Where.Column) +
           ": " + Activity;
  }

  std::string Text;
  llvm::PrettyStackTraceString Entry;
};

} // namespace acc2cuda

#endif // ACC2CUDA_SOURCE_CRASHNOTE_H
