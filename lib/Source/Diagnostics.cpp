// Collects and orders messages.

#include "acc2cuda/Source/Diagnostics.h"

#include <algorithm>
#include <set>

namespace acc2cuda {

void foldNotes(Diagnostic &Error) {
  constexpr std::ptrdiff_t Ends = 2;
  std::vector<Diagnostic> &Notes = Error.Notes;
  const std::ptrdiff_t Hidden = std::ssize(Notes) - (2 * Ends);
  if (Hidden < 2)
    return;
  const auto After = Notes.erase(Notes.begin() + Ends, Notes.end() - Ends);
  After->Message += ", " + std::to_string(Hidden) + " calls further out";
}

Diagnostic Diagnostics::make(Severity Level, TokenIndex At, std::string Message) const {
  Diagnostic Result{.Level = Level, .Where = Source->position(At), .Message = std::move(Message)};
  if (At < Source->Tokens.size()) {
    const FileRange &Place = Source->Tokens[At].Place;
    Result.SourceLine = Source->lineAt(Place.File, Place.Begin);
  }
  return Result;
}

Diagnostic &Diagnostics::add(Diagnostic Finished) {
  HasErrors |= Finished.Level == Severity::Error;
  return Said.emplace_back(std::move(Finished));
}

Diagnostic &Diagnostics::error(TokenIndex At, std::string Message) {
  return add(make(Severity::Error, At, std::move(Message)));
}

Diagnostic &Diagnostics::warning(TokenIndex At, std::string Message) {
  return add(make(Severity::Warning, At, std::move(Message)));
}

Diagnostic &Diagnostics::nonstandard(TokenIndex At, std::string Message) {
  return Mode == Strictness::Strict ? error(At, std::move(Message))
                                    : warning(At, std::move(Message));
}

Diagnostic &Diagnostics::remark(TokenIndex At, std::string Topic, std::string Message) {
  Diagnostic &Result = add(make(Severity::Remark, At, std::move(Message)));
  Result.Topic = std::move(Topic);
  return Result;
}

void Diagnostics::note(Diagnostic &Parent, TokenIndex At, std::string Message) const {
  Parent.Notes.push_back(make(Severity::Note, At, std::move(Message)));
}

bool Diagnostics::hasErrorIn(TokenRange Range) const {
  return HasErrors && std::ranges::any_of(Said, [&](const Diagnostic &Each) {
           return Each.Level == Severity::Error && Source->position(Range.Begin) <= Each.Where &&
                  Each.Where <= Source->position(Range.End - 1);
         });
}

std::vector<Diagnostic> Diagnostics::sorted() const {
  std::vector<Diagnostic> Result;
  std::set<std::pair<Position, std::string>> Seen;
  for (const Diagnostic &D : Said)
    if (Seen.emplace(D.Where, D.Message).second)
      Result.push_back(D);
  std::ranges::stable_sort(Result, {}, &Diagnostic::Where);
  return Result;
}

} // namespace acc2cuda
