// Notes where the user's files hold pragmas for other tools, and fits them beside directives.

#ifndef ACC2CUDA_LIB_PARSER_FOREIGNPRAGMAS_H
#define ACC2CUDA_LIB_PARSER_FOREIGNPRAGMAS_H

#include "acc2cuda/Parser/TokenRecorder.h"

namespace acc2cuda {

class ForeignPragmas {
public:
  /// Fills Out.Source.Pragmas as the preprocessor runs; this object must outlive its use.
  ForeignPragmas(clang::Preprocessor &PP, const TokenRecorder &Tokens, Program &Out);

  /// A pragma about a loop must stand just before it, but a directive between them becomes code. So
  /// beside a directive a mere hint is taken out, and OpenMP's loop construct moves to its loop.
  void fitBesideDirectives(bool UsesHostThreads);

  /// How one of Source.Pragmas is written.
  struct Spelling {
    /// What follows `#pragma`.
    std::string Text;
    /// Its place in a file, or else the token that a macro made of it.
    FileRange Place;
    std::optional<TokenIndex> Token;
  };

private:
  void remove(const Spelling &Pragma);

  clang::Preprocessor &PP;
  Program &Out;
  std::vector<Spelling> Spellings;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_FOREIGNPRAGMAS_H
