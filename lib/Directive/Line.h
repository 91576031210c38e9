// The tokens of one directive: finding its separators, and saying what is wrong with it.

#ifndef ACC2CUDA_LIB_DIRECTIVE_LINE_H
#define ACC2CUDA_LIB_DIRECTIVE_LINE_H

#include "acc2cuda/Directive/Directive.h"

#include <span>

namespace acc2cuda {

class Line {
public:
  Line(const SourceText &Source, TokenRange Whole, Diagnostics &Report)
      : Source(&Source), Whole(Whole), Report(&Report) {}

  /// Pairs the brackets, or reports why not. Every search below needs this to have succeeded.
  bool matchBrackets();

  TokenIndex end() const { return Whole.End; }
  /// Empty past the end of the line.
  std::string_view text(TokenIndex At) const;
  bool is(TokenIndex At, TokenKind Kind) const;
  std::string spell(TokenRange Range) const { return Source->spell(Range); }

  /// What follows the token, or the bracketed group or template argument list that it opens.
  TokenIndex skip(TokenIndex At) const;
  /// What the bracket at Open encloses.
  TokenRange inside(TokenIndex Open) const { return {Open + 1, skip(Open) - 1}; }
  /// The first Separator outside brackets and outside the middle of a `?:`, or Range.End.
  TokenIndex find(TokenRange Range, std::string_view Separator) const;
  /// The parts between commas; one empty part for an empty range.
  std::vector<TokenRange> split(TokenRange Range) const;
  /// Drops a leading `Word:` from Range, if it is there.
  bool takeLabel(TokenRange &Range, std::string_view Word) const;
  /// The value of an integer literal, which may have a minus sign.
  std::optional<long long> literal(TokenRange Range) const;

  Diagnostic &error(TokenIndex At, std::string Message);
  Diagnostic &warning(TokenIndex At, std::string Message);
  void nonstandard(TokenIndex At, std::string Message, std::string FixIt = {});
  /// Reports that the word at At is no known What, with the nearest of Known or else all of them.
  void unknown(TokenIndex At, std::string_view What, std::span<const std::string_view> Known);
  void note(Diagnostic &Parent, TokenIndex At, std::string Message) const;
  bool failed() const { return Failed; }

private:
  std::optional<TokenIndex> afterTemplateArguments(TokenIndex Open) const;
  /// A message about something missing at the end points at the last token, not the next line.
  TokenIndex onLine(TokenIndex At) const;

  const SourceText *Source;
  TokenRange Whole;
  Diagnostics *Report;
  /// For each token of the line, what follows it or the group that it opens.
  std::vector<TokenIndex> After;
  bool Failed = false;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DIRECTIVE_LINE_H
