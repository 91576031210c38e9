// A kernel's parameters, and how the host supplies them.

#ifndef ACC2CUDA_LIB_EMIT_SIGNATURE_H
#define ACC2CUDA_LIB_EMIT_SIGNATURE_H

#include "Printer.h"

namespace acc2cuda {

struct Argument {
  std::string Name;
  Spelling Type;
  /// An expression for the host.
  std::string Value;
  /// C: the launcher's parameters for it, as types for C and as names, and what it passes on.
  Lines LauncherTypes;
  Lines LauncherNames;
  std::string Forwarded;
  /// The kernel's first statement, where the user's variable is not the parameter itself.
  std::string Binding;
  bool IsRestrict = false;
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
  /// Global memory for private data, as expressions for the host.
  std::string BytesPerGang = "0";
  std::string BytesPerThread = "0";
};
Signature signatureOf(const Emitter &E, const Node &Kernel);

/// The statements that choose a kernel's grid and block.
Lines declareShape(const Emitter &E, const Node &Kernel, const Signature &Given);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_SIGNATURE_H
