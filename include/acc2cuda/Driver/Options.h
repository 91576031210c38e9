// A command line, in GCC's spelling or NVIDIA's, as plain values.

#ifndef ACC2CUDA_DRIVER_OPTIONS_H
#define ACC2CUDA_DRIVER_OPTIONS_H

#include "acc2cuda/Driver/Depfile.h"
#include "acc2cuda/Translate/Translate.h"

#include <set>

namespace acc2cuda {

enum class Target : std::uint8_t { Gpu, Emulate, Host, Multicore };

/// Whose compiler a driver says that it is. It is NVIDIA's under the names nvc, pgc++ and their
/// kin.
enum class Persona : std::uint8_t { Own, Nvidia };

/// Where to stop: -E, -fsyntax-only, -S, -c, or none of them. The earliest that is named wins.
enum class Goal : std::uint8_t { Preprocess, CheckSyntax, Assembly, Object, Link };

enum class InputKind : std::uint8_t {
  C,
  Cxx,
  Cuda,
  /// Assembly, a header, or another language that the host compiler knows.
  OtherSource,
  /// An object or a library.
  Linked,
  /// One word of a flag for the linker, whose place among the files matters.
  LinkerFlag
};

struct Input {
  InputKind Kind = InputKind::Linked;
  std::string Text;
  /// The -x in force.
  std::string ForcedLanguage;
  /// Whether the host compiler meets a directive in it, once that has been found out.
  std::optional<bool> ShowsDirectives;

  bool mayHoldDirectives() const { return Kind <= InputKind::Cuda; }
  bool isSource() const { return Kind <= InputKind::OtherSource; }
  Language language() const { return Kind == InputKind::C ? Language::C : Language::Cxx; }
};

/// What -gpu= says.
struct GpuOptions {
  /// Compute capabilities, such as 90.
  std::set<unsigned> Architectures;
  /// They are what nvcc is to build for, and no longer only what was asked.
  bool IsSettled = false;
  bool NativeArchitecture = false;
  bool AllArchitectures = false;
  bool Managed = false;
  /// It implies Managed.
  bool Unified = false;
  bool Pinned = false;
  bool ZeroesNewData = false;
  /// The ending of the file in which the generated CUDA is kept, or nothing.
  llvm::StringRef KeptEnding;
  bool Compare = false;
  /// Unset unless rdc or nordc is given.
  std::optional<bool> Relocatable;
  /// Likewise for fastmath and nofastmath.
  std::optional<bool> FastMath;
  Arguments NvccFlags;
};

struct Options {
  /// The language of the driver's name: acc2cuda-c++ compiles every source as C++.
  Language DriverLanguage = Language::C;
  Persona As = Persona::Own;
  bool OpenACC = false;
  /// Unset for a plain -acc, which means the GPU, or at a link whatever the objects were built for.
  std::optional<Target> NamedTarget;
  /// -acc=gpu,multicore.
  bool FallsBackOnThreads = false;
  Strictness Mode = Strictness::Lenient;
  GpuOptions Gpu;
  /// -cuda: C++ sources may hold CUDA of the user's own.
  bool Cuda = false;
  Arguments CudaLibraries;
  bool PointersAreSafe = false;
  /// -gpu=implicitsections.
  bool SubscriptsAreLengths = false;
  bool ShowRemarks = false;
  /// -acc=sync.
  bool Synchronous = false;
  /// The items of -Ktrap=, in capitals.
  std::set<std::string> FloatTraps;
  bool FlushesDenormals = false;
  bool DenormalsAreZero = false;
  /// -acc-check.
  bool Check = false;
  Arguments DisabledPasses;
  DeviceCompiler Compiler = DeviceCompiler::Either;

  Goal Until = Goal::Link;
  std::vector<Input> Inputs;
  std::string Output;
  /// For the host compiler. A flag that can be joined to its value, such as -I, is one word.
  Arguments Flags;
  /// They follow all the inputs of a link.
  Arguments Libraries;
  DepfileOptions Depfile;
  /// The whole command line, less what the host compiler would not understand.
  Arguments ForHostCompiler;
  /// Empty unless --host-compiler is given.
  std::string HostCompiler;
  /// The values of --gcc-toolchain= and CUDA_HOME=, if they are given.
  std::string GccToolchain;
  std::string CudaHome;
  /// -noswitcherror.
  bool DropsUnknownFlags = false;
  bool Verbose = false;
  bool ShowHelp = false;
  bool ShowVersion = false;

  std::vector<std::string> Warnings;
  std::vector<std::string> Errors;
  /// Messages that become errors or, under -noswitcherror, warnings.
  std::vector<std::string> UnknownFlags;

  /// Adds a warning, unless it is there already.
  void warn(const llvm::Twine &Message);
  Target target() const { return NamedTarget.value_or(Target::Gpu); }
  bool usesHostThreads() const {
    return target() == Target::Multicore || (FallsBackOnThreads && target() != Target::Host);
  }
  /// The runtime's heap that takes the place of malloc's: "managed", "pinned" or nothing.
  llvm::StringRef heap() const;
  /// The last of Flags that starts with Prefix, or nothing.
  llvm::StringRef lastFlag(llvm::StringRef Prefix) const;
  /// Whether the last of `-fName` and `-fno-Name` is the first of these.
  bool isOn(llvm::StringRef Name, bool ByDefault = false) const;
  bool hasLinkerFlag(llvm::StringRef Flag) const;
};

/// Words holds no program name and no response files. TargetOverride is the value of
/// ACC2CUDA_TARGET, or empty.
Options parseOptions(llvm::ArrayRef<std::string> Words, Language DriverLanguage,
                     llvm::StringRef TargetOverride = {}, Persona As = Persona::Own);

/// Whether one of Options::Flags defines a macro, or names a header or a folder of them.
bool steersPreprocessor(llvm::StringRef Flag);

/// As -acc= spells it.
llvm::StringRef targetName(Target Where);
std::optional<Target> parseTarget(llvm::StringRef Name);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_OPTIONS_H
