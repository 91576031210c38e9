// Reads the pragmas and attributes of GCC's that change what code means, and that Clang reads
// otherwise.

#ifndef ACC2CUDA_LIB_PARSER_GCCPRAGMAS_H
#define ACC2CUDA_LIB_PARSER_GCCPRAGMAS_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

/// GCC expands no macro in `#pragma pack`. This takes the pragma's tokens, so it must be the first
/// to watch PP, and thus the last to be told.
void leavePackingUnexpanded(clang::Preprocessor &PP);

class GccPragmas {
public:
  /// Watches PP from now on; this object must outlive its use.
  GccPragmas(clang::Preprocessor &PP, const TokenRecorder &Tokens);

  /// Fills the storage orders of U and the program's ImpliedFlags, and reports what no device can
  /// follow.
  void apply(Unit &U) const;

  /// One pragma, or one attribute.
  struct Use {
    /// The attribute's name, or the token after the pragma.
    TokenIndex At = 0;
    /// Its tokens, or those between an attribute's parentheses, with nothing between them.
    std::string Operands;
  };

private:
  std::vector<Use> Optimisations;
  std::vector<Use> StorageOrders;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_GCCPRAGMAS_H
