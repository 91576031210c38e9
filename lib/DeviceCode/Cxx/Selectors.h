// Writes the constant expressions by which a template's text knows which instantiation it is in.

#ifndef ACC2CUDA_LIB_DEVICECODE_CXX_SELECTORS_H
#define ACC2CUDA_LIB_DEVICECODE_CXX_SELECTORS_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// Adds a test for each parameter, or returns false. All holds the arguments of every
/// instantiation. Two of them get the same tests, or tests that do not both hold. They may name
/// what is declared above Top.
bool addSelectors(const Unit &U, TokenIndex Top, llvm::ArrayRef<TemplateParameter> Parameters,
                  llvm::ArrayRef<clang::TemplateArgument> Arguments,
                  llvm::ArrayRef<llvm::ArrayRef<clang::TemplateArgument>> All,
                  std::vector<std::string> &Tests);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_CXX_SELECTORS_H
