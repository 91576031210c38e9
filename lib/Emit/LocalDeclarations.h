// Declares again in a kernel the types and constants of its function.

#ifndef ACC2CUDA_LIB_EMIT_LOCALDECLARATIONS_H
#define ACC2CUDA_LIB_EMIT_LOCALDECLARATIONS_H

#include "Signature.h"

namespace acc2cuda {

/// Body, after the declarations that its Words name, directly or through each other. Words gains
/// theirs.
Lines withLocalDeclarations(Emitter &E, const op::Kernel &K, const Signature &Given,
                            llvm::StringSet<> &Words, Lines Body);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_EMIT_LOCALDECLARATIONS_H
