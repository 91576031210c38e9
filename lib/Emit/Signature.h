// A kernel's parameters, and how the host supplies them.

#ifndef ACC2CUDA_LIB_EMIT_SIGNATURE_H
#define ACC2CUDA_LIB_EMIT_SIGNATURE_H

#include "Launcher.h"

namespace acc2cuda {

struct Argument {
  std::string Name;
  Spelling Type;
  /// In the launcher.
  std::string Value;
  /// The kernel's first statement, where the user's variable is not the parameter itself.
  std::string Binding;
  /// The parameter pack that it holds, whose elements the kernel's body is applied to.
  std::string Pack;
  bool IsRestrict = false;
  /// Its type is made of a DeducedType.
  bool IsDeduced = false;
};

/// A type that a kernel cannot spell, and so takes as a template parameter.
struct DeducedType {
  std::string Name;
  std::string OnHost;
};

struct Signature {
  std::vector<Argument> Arguments;
  std::vector<DeducedType> DeducedTypes;
  bool UsesThis = false;
  /// The launcher's statements that find room in shared memory, before the shape is chosen.
  Lines Preparation;
  /// Global memory for private data.
  HostExpr BytesPerGang;
  HostExpr BytesPerThread;
};
Signature signatureOf(const Emitter &E, Launcher &L, const Node &Kernel);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_SIGNATURE_H
