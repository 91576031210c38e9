// Turns on Clang's CUDA syntax, in which every function but a kernel counts as the host's.

#include "CudaSyntax.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Lex/PreprocessorOptions.h"

using namespace clang;

namespace acc2cuda {

bool KernelSkipper::isWanted(const CompilerInstance &Compiler) {
  return llvm::is_contained(Compiler.getPreprocessorOpts().Includes, "cuda_syntax.h");
}

// The predefined macros are settled by now, so they do not tell of this.
KernelSkipper::KernelSkipper(CompilerInstance &Compiler) : PP(Compiler.getPreprocessor()) {
  Compiler.getLangOpts().CUDA = true;
  Compiler.getLangOpts().CUDAHostDeviceConstexpr = false;
  Compiler.getFrontendOpts().SkipFunctionBodies = true;
}

bool KernelSkipper::shouldSkipFunctionBody(Decl *D) {
  const FunctionDecl *F = D->getAsFunction();
  if (F == nullptr || !F->hasAttr<CUDAGlobalAttr>())
    return false;
  Kernels.push_back(F);
  return true;
}

/// The AST does not say where a skipped body ends.
static TokenRange bodyAfter(const SourceText &Source, TokenIndex Name) {
  TokenIndex At = Name;
  while (At < Source.Tokens.size() && Source.Tokens[At].Text != "{")
    ++At;
  const TokenIndex Brace = At;
  for (int Depth = 0; At < Source.Tokens.size() && (At == Brace || Depth > 0); ++At)
    Depth += static_cast<int>(Source.Tokens[At].Text == "{") -
             static_cast<int>(Source.Tokens[At].Text == "}");
  return {Brace, At};
}

void KernelSkipper::check(const Unit &U) const {
  const SourceText &Source = U.Out.Source;
  std::optional<TokenIndex> FirstCuda;
  for (const FunctionDecl *F : Kernels) {
    const std::optional<TokenIndex> Name = U.Tokens.indexOf(F->getLocation());
    if (!Name)
      continue;
    const TokenRange Body = bodyAfter(Source, *Name);
    for (const Directive &D : U.Out.Directives)
      if (Body.contains(D.Range))
        U.Out.Report.error(D.Range.Begin, "a directive cannot stand in a __global__ function; "
                                          "write it in CUDA, or move it to a routine");
    FirstCuda = FirstCuda.value_or(*Name);
  }
  const auto Launch = std::ranges::find(Source.Tokens, "<<<", &Token::Text);
  if (!FirstCuda && Launch != Source.Tokens.end())
    FirstCuda = Launch - Source.Tokens.begin();
  if (FirstCuda && PP.getIdentifierInfo("ACC2CUDA_WITHOUT_NVCC")->hasMacroDefinition())
    U.Out.Report.error(*FirstCuda, "a CUDA kernel of your own needs -acc=gpu; the emulator and the "
                                   "host run only OpenACC");
}

} // namespace acc2cuda
