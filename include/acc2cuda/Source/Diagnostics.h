// Errors, warnings and remarks as plain values.

#ifndef ACC2CUDA_SOURCE_DIAGNOSTICS_H
#define ACC2CUDA_SOURCE_DIAGNOSTICS_H

#include "acc2cuda/Source/SourceText.h"

#include <deque>

namespace acc2cuda {

enum class Severity : std::uint8_t { Remark, Note, Warning, Error };

/// How to treat a spelling that the specification forbids but whose meaning is clear.
enum class Strictness : std::uint8_t { Lenient, Strict };

struct Diagnostic {
  Severity Level = Severity::Error;
  Position Where;
  std::string Message;
  /// The line that Where is on, to show under the message.
  std::string SourceLine;
  /// What to write at Where instead.
  std::string FixIt;
  /// For a remark, what it is about: "data", "schedule", "reduction", "dependence", "check",
  /// "cache", "routine" or "advice".
  std::string Topic;
  std::vector<Diagnostic> Notes;
};

/// Leaves of a long chain of calls its two ends, and says how many lie between.
void foldNotes(Diagnostic &Error);

/// Collects what the layers have to say. A returned reference stays valid, so that a caller can
/// add a fix-it or notes.
class Diagnostics {
public:
  Diagnostics(const SourceText &Source, Strictness Mode) : Source(&Source), Mode(Mode) {}

  Diagnostic &error(TokenIndex At, std::string Message);
  Diagnostic &warning(TokenIndex At, std::string Message);
  /// A warning, or an error when strict.
  Diagnostic &nonstandard(TokenIndex At, std::string Message);
  Diagnostic &remark(TokenIndex At, std::string Topic, std::string Message);
  void note(Diagnostic &Parent, TokenIndex At, std::string Message) const;
  Diagnostic &add(Diagnostic Finished);

  bool hasErrors() const { return HasErrors; }
  bool hasErrorIn(TokenRange Range) const;

  /// Everything said, in source order within each file, and once however many template
  /// instantiations said it.
  std::vector<Diagnostic> sorted() const;

private:
  Diagnostic make(Severity Level, TokenIndex At, std::string Message) const;

  const SourceText *Source;
  Strictness Mode;
  std::deque<Diagnostic> Said;
  bool HasErrors = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_SOURCE_DIAGNOSTICS_H
