// Finds the compilers, the CUDA Toolkit and acc2cuda's own files.

#ifndef ACC2CUDA_DRIVER_TOOLCHAIN_H
#define ACC2CUDA_DRIVER_TOOLCHAIN_H

#include "acc2cuda/Driver/Options.h"

#include "llvm/Support/Error.h"

namespace acc2cuda {

struct CudaToolkit {
  std::string Nvcc;
  Arguments IncludeFolders;
  std::string LibraryFolder;
  /// The bitcode of its mathematical functions.
  std::string Libdevice;
};

struct Toolchain {
  /// The folder that holds bin/, lib/ and include/: an installation or a build tree.
  std::string Prefix;
  std::string CCompiler;
  std::string CxxCompiler;
  std::optional<CudaToolkit> Cuda;
  /// The languages whose compiler is Clang. Only -acc-check needs this found out.
  std::set<Language> CompiledByClang;

  const std::string &compiler(Language Lang) const {
    return Lang == Language::C ? CCompiler : CxxCompiler;
  }
  std::string runtimeHeaders() const { return Prefix + "/include/acc2cuda-rt"; }
  std::string libraryFolder() const { return Prefix + "/lib"; }
  std::string runtimeLibrary(llvm::StringRef Name) const {
    return libraryFolder() + "/libacc2cuda_rt_" + Name.str() + ".a";
  }
  std::string sharedRuntime(llvm::StringRef Name) const {
    return libraryFolder() + "/libacc2cuda_" + Name.str() + ".so";
  }
  /// The folder of nvc, nvc++, pgcc and pgc++.
  std::string nvidiaNames() const { return Prefix + "/libexec/acc2cuda/nvhpc"; }
  /// Clang's own headers, and our stand-ins for those of GCC's that it cannot read.
  std::string parserResources() const { return Prefix + "/lib/acc2cuda"; }
  /// The source of what Clang's device code takes from the C and C++ libraries.
  std::string deviceLibrary() const { return parserResources() + "/device/library.cpp"; }
};

/// What the host compiler assumes, and so what the parser must be told.
struct HostDefaults {
  /// A -std= flag.
  std::string Standard;
  /// In search order, without PrivateHeaders.
  Arguments IncludeFolders;
  /// The folder of the compiler's own stddef.h and omp.h.
  std::string PrivateHeaders;
  /// The value of _OPENMP, or empty.
  std::string OpenMP;
  bool IsClang = false;
  HostPreprocessor Preprocessor;
};

/// Everything but the CUDA Toolkit. Runs no program.
Toolchain findToolchain(const Options &Opts);

/// Home is a folder to try before those that the environment names.
std::optional<CudaToolkit> findCudaToolkit(const std::string &Home = {});

/// Says where the CUDA Toolkit was looked for, and what to do without one.
llvm::Error missingCudaToolkit();

llvm::Expected<HostDefaults> askHostDefaults(const Options &Opts, const Toolchain &Tools,
                                             Language Lang);

/// Fills in Tools.CompiledByClang, if the options call for it.
llvm::Error identifyCompilers(const Options &Opts, Toolchain &Tools);

/// Those of Opts.Flags that the host compiler does not know.
Arguments findUnknownFlags(const Options &Opts, const Toolchain &Tools);

/// The compute capabilities that nvcc builds for.
std::set<unsigned> askArchitectures(const CudaToolkit &Cuda);

/// What to build for, given what nvcc supports and the GPUs present. With no wish and no GPU it is
/// the oldest architecture, whose PTX runs on every later one.
llvm::Expected<std::set<unsigned>> chooseArchitectures(const GpuOptions &Gpu,
                                                       const std::set<unsigned> &Supported,
                                                       const std::set<unsigned> &Present,
                                                       std::vector<std::string> &Warnings);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_TOOLCHAIN_H
