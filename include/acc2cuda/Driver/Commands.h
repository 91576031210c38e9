// The command line for each program that takes part in a build. Nothing here runs or reads
// anything.

#ifndef ACC2CUDA_DRIVER_COMMANDS_H
#define ACC2CUDA_DRIVER_COMMANDS_H

#include "acc2cuda/Driver/Toolchain.h"
#include "acc2cuda/Nvptx/Nvptx.h"

namespace acc2cuda {

/// What the translator is asked, so that it sees the file as the host compiler would.
TranslateOptions translateOptions(const Options &Opts, const Toolchain &Tools,
                                  const HostDefaults &Host, const Input &Source);

/// The same for Clang as the compiler of Result's device code. Host is that of C++. With no
/// architecture settled, or for the emulator, the code is only checked.
NvptxOptions nvptxOptions(const Options &Opts, const Toolchain &Tools, const HostDefaults &Host,
                          const Input &Source, const Translation &Result);

enum class FlagsTaken : std::uint8_t { All, Portable };

/// The host compiler, with the user's flags that bear on its predefined macros and its own folders.
Arguments preprocessorCommand(const Options &Opts, const Toolchain &Tools, Language Lang,
                              FlagsTaken Taken);
/// The flags that name more folders of headers.
Arguments searchFlags(const Options &Opts, const Toolchain &Tools, Language Lang);

/// The options for generated code, which add what the source's pragmas and attributes ask for.
Options withImpliedFlags(Options Opts, const Translation &Result);

/// The whole command line, for the host compiler alone.
Arguments passThroughCommand(const Options &Opts, const Toolchain &Tools);

// Each of these lacks the goal (-c, -E) and the output, which may be appended.

/// The host compiler on the user's own file.
Arguments hostCommand(const Options &Opts, const Toolchain &Tools, const Input &Source);

/// The host compiler on generated text: a C file's host half, or C++ with no device code.
Arguments hostHalfCommand(const Options &Opts, const Toolchain &Tools, const Input &Source,
                          const std::string &Generated);

enum class DeviceLinkage : std::uint8_t { Whole, Relocatable };

/// nvcc, or the host compiler for the emulator, on CudaFile: Source itself or its translation.
/// HostFlags reach the host compiler either way. With no architecture, nvcc picks the GPU present.
Arguments deviceCommand(const Options &Opts, const Toolchain &Tools, const Input &Source,
                        const std::string &CudaFile, DeviceLinkage Linkage,
                        const Arguments &HostFlags);

/// The host compiler on CudaFile, for all but the device code that Clang has compiled.
Arguments hostSideCommand(const Options &Opts, const Toolchain &Tools, const Input &Source,
                          const std::string &CudaFile, const Arguments &HostFlags);

/// nvcc on Clang's PTX.
Arguments fatBinaryCommand(const Options &Opts, const Toolchain &Tools, const std::string &PtxFile,
                           DeviceLinkage Linkage);

/// Fails if a flag changes the meaning of code in a way that the device, or the runtime, cannot
/// follow. Result is null for the user's own CUDA with no directives.
llvm::Error checkFlagsReachDevice(const Options &Opts, const Input &Source,
                                  const Translation *Result);

/// nvcc, told the host compiler and the architectures.
Arguments nvccCommand(const Options &Opts, const Toolchain &Tools);

Arguments deviceLinkCommand(const Options &Opts, const Toolchain &Tools, const Arguments &Objects);

/// Whether the process has one copy of CUDA's runtime library for all its shared objects. A kernel
/// can be launched only through the copy that registered it.
enum class CudaRuntime : std::uint8_t { Static, Shared };

// What follows the user's inputs in a link.

Arguments runtimeLibraries(const Options &Opts, const Toolchain &Tools);
Arguments defaultLibraries(const Options &Opts);
Arguments cudaLibraries(const Options &Opts, const CudaToolkit &Cuda, CudaRuntime Cudart);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_COMMANDS_H
