// What a translation has to say, for a terminal, for a program, and as a page.

#ifndef ACC2CUDA_REPORT_REPORT_H
#define ACC2CUDA_REPORT_REPORT_H

#include "acc2cuda/Translate/Translate.h"

#include <span>
#include <string_view>

namespace llvm {
class raw_ostream;
} // namespace llvm

namespace acc2cuda {

enum class Remarks : std::uint8_t { Hide, Show };

/// Prints each as `file:line:column: severity: message`, then the source line, a caret, the fix-it
/// and the notes. A remark is one line. Uses colour if Out has it.
void printDiagnostics(llvm::raw_ostream &Out, std::span<const Diagnostic> Messages, Remarks Wanted);

/// Prints one JSON array, remarks included. Each element has "severity", "file", "line", "column"
/// and "message" and, where there are any, "topic", "fixit" and "notes".
void printDiagnosticsAsJson(llvm::raw_ostream &Out, std::span<const Diagnostic> Messages);

/// Prints a self-contained HTML page with Source, the text of the input at Path, beside the CUDA
/// made from it. Path is spelt as in Result's positions and `#line` directives.
void printPage(llvm::raw_ostream &Out, const Translation &Result, std::string_view Path,
               std::string_view Source);

} // namespace acc2cuda

#endif // ACC2CUDA_REPORT_REPORT_H
