// Runs Clang over a file as the host's compiler would read it, and finds its directives.

#ifndef ACC2CUDA_PARSER_PARSER_H
#define ACC2CUDA_PARSER_PARSER_H

#include "acc2cuda/Program/Program.h"
#include "acc2cuda/Source/DeviceCompiler.h"
#include "acc2cuda/Source/HostPreprocessor.h"
#include "llvm/ADT/STLFunctionalExtras.h"

namespace acc2cuda {

struct Unit;

struct ParserOptions {
  std::string Input;
  /// The input's text, if it is not to be read from disk.
  std::optional<std::string> Contents;
  bool IsCxx = false;
  std::vector<std::string> Flags;
  HostPreprocessor Host;
  Strictness Mode = Strictness::Lenient;
  /// False where regions stay on the host, so that nothing need be fit for a device.
  bool ForDevice = true;
  bool UsesHostThreads = false;
  DeviceCompiler Compiler = DeviceCompiler::Either;
  /// System headers whose text is to be kept like the user's.
  std::set<std::string> AdoptedHeaders;
};

/// Fills Out's source and directives. If the file parses and has directives, calls Use while
/// Clang's AST lives.
void parseFile(const ParserOptions &Options, Program &Out, llvm::function_ref<void(Unit &)> Use);

} // namespace acc2cuda

#endif // ACC2CUDA_PARSER_PARSER_H
