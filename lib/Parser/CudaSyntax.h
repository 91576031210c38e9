// Reads a file that has CUDA kernels and `<<<...>>>` launches beside its directives.
//
// To the analyses a launch is a call of a function of another file. A kernel's body is for nvcc
// alone.

#ifndef ACC2CUDA_LIB_PARSER_CUDASYNTAX_H
#define ACC2CUDA_LIB_PARSER_CUDASYNTAX_H

#include "acc2cuda/Parser/Unit.h"

#include "clang/AST/ASTConsumer.h"

namespace clang {
class CompilerInstance;
} // namespace clang

namespace acc2cuda {

class KernelSkipper : public clang::ASTConsumer {
public:
  /// Whether the driver has asked for CUDA, by including cuda_syntax.h.
  static bool isWanted(const clang::CompilerInstance &Compiler);

  /// Switches the compiler to CUDA's syntax.
  explicit KernelSkipper(clang::CompilerInstance &Compiler);

  bool shouldSkipFunctionBody(clang::Decl *D) override;

  /// Reports directives in kernels, and kernels or launches that nvcc will not see.
  void check(const Unit &U) const;

private:
  const clang::Preprocessor &PP;
  std::vector<const clang::FunctionDecl *> Kernels;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_CUDASYNTAX_H
