// Wording and text clean-up that the three forms of report share.

#ifndef ACC2CUDA_LIB_REPORT_WORDS_H
#define ACC2CUDA_LIB_REPORT_WORDS_H

#include "acc2cuda/Source/Diagnostics.h"

#include "llvm/Support/JSON.h"

namespace acc2cuda {

inline llvm::StringRef nameOf(Severity Level) {
  switch (Level) {
  case Severity::Remark:
    return "remark";
  case Severity::Note:
    return "note";
  case Severity::Warning:
    return "warning";
  case Severity::Error:
    break;
  }
  return "error";
}

/// Paths and source text are bytes, such as Latin-1 comments; JSON and the page need UTF-8.
inline std::string asUtf8(llvm::StringRef Bytes) {
  return llvm::json::isUTF8(Bytes) ? Bytes.str() : llvm::json::fixUTF8(Bytes);
}

constexpr llvm::StringLiteral ByteOrderMark = "\xEF\xBB\xBF";

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_REPORT_WORDS_H
