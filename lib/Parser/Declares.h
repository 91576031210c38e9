// Reads which variables a declare directive names, and checks that it may name them.

#ifndef ACC2CUDA_LIB_PARSER_DECLARES_H
#define ACC2CUDA_LIB_PARSER_DECLARES_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

class DeclareReader {
public:
  explicit DeclareReader(Unit &U) : U(U) {}

  /// Fills U.DeclaredGlobals.
  void readOutsideFunctions(const Directive &D, const clang::StaticAssertDecl &Marker);
  void readInFunction(const Directive &D, const clang::StaticAssertDecl &Marker,
                      const clang::FunctionDecl &Owner);

private:
  Unit &U;
  std::set<std::pair<const clang::FunctionDecl *, const clang::VarDecl *>> Named;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_DECLARES_H
