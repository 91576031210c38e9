// Reads the pragmas and attributes of GCC's that change what code means, and that Clang reads
// otherwise.

#ifndef ACC2CUDA_LIB_PARSER_GCCPRAGMAS_H
#define ACC2CUDA_LIB_PARSER_GCCPRAGMAS_H

#include "acc2cuda/Parser/Unit.h"

namespace acc2cuda {

class GccPragmas {
public:
  /// Watches PP from now on; this object must outlive its use.
  GccPragmas(clang::Preprocessor &PP, const TokenRecorder &Tokens);

  /// Fills U.ByteSwapped and the program's ImpliedFlags, and reports what no device can follow.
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
  /// The macros in `#pragma pack`, which Clang expands and GCC does not.
  std::vector<Use> PackingMacros;
};

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PARSER_GCCPRAGMAS_H
