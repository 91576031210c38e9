// Keeps Clang's errors until it is known which of them matter.

#ifndef ACC2CUDA_LIB_PARSER_PARSEERRORS_H
#define ACC2CUDA_LIB_PARSER_PARSEERRORS_H

#include "Pragmas.h"

namespace acc2cuda {

struct ParseError {
  Diagnostic Message;
  clang::SourceLocation Loc;
  /// Clang's number for the message.
  unsigned ID = 0;
  /// It lies in host code that the translator can do without.
  bool IsExcused = false;
};

/// Clang's warnings are left to the compiler that builds the output.
class ErrorCollector : public clang::DiagnosticConsumer {
public:
  void HandleDiagnostic(clang::DiagnosticsEngine::Level Level,
                        const clang::Diagnostic &Info) override;

  /// Hands over those that are not excused.
  std::vector<Diagnostic> take();

  std::vector<ParseError> Errors;
  /// Set while the file is parsed.
  const PragmaReader *Pragmas = nullptr;

private:
  bool TakesNotes = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_PARSEERRORS_H
