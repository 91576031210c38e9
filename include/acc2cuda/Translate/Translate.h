// The whole pipeline, from one source file to CUDA.
//
//   source --Frontend--> Program --Check, Lower--> trees --Passes--> trees --Emit--> CUDA

#ifndef ACC2CUDA_TRANSLATE_TRANSLATE_H
#define ACC2CUDA_TRANSLATE_TRANSLATE_H

#include "acc2cuda/Nvptx/DeviceImage.h"
#include "acc2cuda/Source/DeviceCompiler.h"
#include "acc2cuda/Source/Diagnostics.h"
#include "acc2cuda/Source/HostPreprocessor.h"
#include "acc2cuda/Source/LineMarkers.h"

namespace acc2cuda {

enum class Language : std::uint8_t { C, Cxx };

/// Where compute regions run. A GPU and the emulator take the same code.
enum class Offload : std::uint8_t { Device, Host };

struct TranslateOptions {
  std::string Input;
  Language Lang = Language::C;
  /// What Clang needs to parse Input: -I, -D, -std=, -resource-dir, and -isystem for the runtime's
  /// headers. `_OPENACC` is among them. No input, output or -x.
  std::vector<std::string> Flags;
  HostPreprocessor Host;
  Offload Target = Offload::Device;
  /// Where the host runs a region, OpenMP's threads share its loops.
  bool UsesHostThreads = false;
  DeviceCompiler Compiler = DeviceCompiler::Either;
  Strictness Mode = Strictness::Lenient;
  /// -Msafeptr.
  bool PointersAreSafe = false;
  /// -gpu=managed: a pointer in no clause needs no bounds.
  bool HeapIsManaged = false;
  /// -gpu=implicitsections: `a[n]` in a data clause is `a[0:n]`.
  bool SubscriptsAreLengths = false;
  /// False for -O0, which gives the plainest kernels.
  bool Optimise = true;
  /// -acc-check: kernels touch only the memory that the user's code does.
  bool Checks = false;
  /// -gpu=autocompare.
  bool Compares = false;
  LineMarkers Lines = LineMarkers::Exact;
  /// Stages to print into Translation::Dump.
  std::vector<std::string> Dumps;
  std::vector<std::string> DisabledPasses;
};

/// One compute region, for reports.
struct RegionSummary {
  Position Where;
  unsigned LastLine = 0;
  std::string Directive;
  /// Its kernels' names, as the generated file has them.
  std::vector<std::string> Kernels;
  std::vector<std::string> Schedule;
  std::vector<std::string> DataMovement;
};

struct Translation {
  /// False if Messages holds an error; the generated text is then empty.
  bool Succeeded = false;
  /// Without directives nothing is generated: compile the input itself.
  bool HasDirectives = false;
  /// Whether Cuda holds device code. If not, a C file's Cuda need not be compiled, and a C++
  /// file's is plain C++ for the host compiler.
  bool HasDeviceCode = false;
  /// Device code calls, or offers, a routine across files: compile with -dc and link on the device.
  bool NeedsDeviceLink = false;
  /// Those routines, by the linker's names.
  std::vector<std::string> Imports;
  std::vector<std::string> Exports;
  /// nvcc cannot take Cuda. Image is then for the caller to fill, with acc2cuda/Nvptx/Nvptx.h.
  bool IsForClang = false;
  bool HasVirtualCalls = false;
  DeviceImage Image;
  /// GCC's flags for what pragmas and attributes ask of device code. They follow the user's.
  std::vector<std::string> ImpliedFlags;
  /// C++: the whole file. C: the kernels and their launchers. Either is compiled with the input's
  /// folder on the path for quoted includes; that of a C file needs none of the user's flags.
  std::string Cuda;
  /// C only: the rest of the file, for the C compiler.
  std::string HostC;
  /// Errors, warnings and remarks, Clang's own included.
  std::vector<Diagnostic> Messages;
  std::vector<RegionSummary> Regions;
  /// Every file that was read, the input first.
  std::vector<std::string> UserFiles;
  std::vector<std::string> SystemFiles;
  std::string Dump;
};

/// What can be dumped, in order.
std::vector<std::string> stageNames();

/// What can be disabled.
std::vector<std::string> optionalPasses();

Translation translate(const TranslateOptions &Options);

} // namespace acc2cuda

#endif // ACC2CUDA_TRANSLATE_TRANSLATE_H
