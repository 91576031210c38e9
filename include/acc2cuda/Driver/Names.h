// Which program the one executable is under each of its names.

#ifndef ACC2CUDA_DRIVER_NAMES_H
#define ACC2CUDA_DRIVER_NAMES_H

#include "acc2cuda/Driver/Options.h"

namespace acc2cuda {

enum class Tool : std::uint8_t { Compiler, Translator, Info };

struct Role {
  Tool Kind = Tool::Compiler;
  Language Lang = Language::C;
  Persona As = Persona::Own;
};

/// Command is a path, or a name on PATH. A name that we do not know takes the role of the first
/// known one along its links, and is never the translator's.
Role roleOf(llvm::StringRef Command);

/// Whether running Command would start this executable again.
bool isThisProgram(llvm::StringRef Command);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_NAMES_H
