// The programs, which are one executable under several names, and what they share.

#ifndef ACC2CUDA_TOOLS_TOOLS_H
#define ACC2CUDA_TOOLS_TOOLS_H

#include "acc2cuda/Driver/Files.h"
#include "acc2cuda/Driver/Names.h"
#include "acc2cuda/Driver/Toolchain.h"

namespace acc2cuda {

// Each takes the command line after the program's name, and gives the exit status. An error is
// still to be printed.

llvm::Expected<int> translatorMain(const Arguments &Words);
llvm::Expected<int> compilerMain(const Arguments &Words, Role Driver);
llvm::Expected<int> infoMain(const Arguments &Words);

/// The part of --help about the flags that the translator and the drivers both take.
extern const char OpenACCFlagsHelp[];

/// The release of NVIDIA's compilers that their names stand for. acc2cuda/nvhpc.h names it too.
inline constexpr char NvidiaRelease[] = "25.9";

void printVersion(Persona As = Persona::Own);
void printWarning(const llvm::Twine &Message);
void printNote(const llvm::Twine &Message);

/// Parses flags with ACC2CUDA_TARGET in force, prints the warnings, and fails on any error.
llvm::Expected<Options> readOptions(const Arguments &Words, Role Driver);

/// What the host compiler's preprocessor makes of a command's source, as far as it gets.
std::string preprocessed(Arguments Command);

/// NVIDIA's C++ has C's `restrict`. This defines it as a macro where a source uses it so, which
/// leaves the name to programs that have a use of their own for it.
void settleRestrict(Options &Opts, const Toolchain &Tools);

/// The text of a source. UTF-16, which no compiler here reads, is an error that says so.
llvm::Expected<std::string> readSource(const std::string &Path);

/// If Result is for Clang, fills its Image or adds errors to it. Host is that of the source's
/// language.
llvm::Error completeWithClang(const Options &Opts, const Toolchain &Tools, const HostDefaults &Host,
                              const Input &Source, Translation &Result);

/// The generated files: the CUDA under its banner and, for C, the host half.
std::vector<OutputFile> generatedFiles(const Options &Opts, const Toolchain &Tools,
                                       const Input &Source, const Translation &Result,
                                       const std::string &CudaPath);

} // namespace acc2cuda

#endif // ACC2CUDA_TOOLS_TOOLS_H
