// What follows the user's inputs in a link.

#include "acc2cuda/Driver/Commands.h"

#include "llvm/ADT/STLExtras.h"

using llvm::StringRef;

namespace acc2cuda {

static StringRef backEnd(Target Where) {
  if (Where == Target::Gpu)
    return "cuda";
  return Where == Target::Emulate ? "emulator" : "host";
}

Arguments runtimeLibraries(const Options &Opts, const Toolchain &Tools) {
  Arguments Libraries;
  if (Opts.Check)
    append(Libraries, {"-Wl,--wrap=malloc,--wrap=calloc,--wrap=realloc,--wrap=aligned_alloc,"
                       "--wrap=posix_memalign,--wrap=_Znwm,--wrap=_Znam",
                       Tools.runtimeLibrary("check")});
  if (const StringRef Heap = Opts.heap(); !Heap.empty())
    Libraries.push_back(Tools.runtimeLibrary(Heap));
  // One copy serves all the libraries that a process loads. The checker is built into its runtime.
  if (Opts.hasLinkerFlag("-shared") && !Opts.Check)
    append(Libraries, {Tools.sharedRuntime(backEnd(Opts.target())), "-Xlinker", "-rpath",
                       "-Xlinker", Tools.libraryFolder()});
  else
    Libraries.push_back(Tools.runtimeLibrary(backEnd(Opts.target())));
  return Libraries;
}

Arguments defaultLibraries(const Options &Opts) {
  Arguments Libraries = Opts.Libraries;
  if (Opts.hasLinkerFlag("-r") || Opts.hasLinkerFlag("-nostdlib") ||
      Opts.hasLinkerFlag("-nodefaultlibs"))
    return Libraries;
  const bool HasOpenMP =
      llvm::any_of(Opts.Flags, [](StringRef Flag) { return Flag.split('=').first == "-fopenmp"; });
  // With nvc, a program may call sqrt or omp_get_wtime and name no library. They are not spelt -l,
  // or CMake would take them for the compiler's own and leave them out of other compilers' links.
  Libraries.push_back(std::string("-Wl,--push-state,--as-needed,") +
                      (HasOpenMP ? "" : "--library=gomp,") + "--library=m,--pop-state");
  return Libraries;
}

Arguments cudaLibraries(const Options &Opts, const CudaToolkit &Cuda, CudaRuntime Cudart) {
  Arguments Libraries;
  if (!Cuda.LibraryFolder.empty())
    append(Libraries, {"-L" + Cuda.LibraryFolder, "-Wl,-rpath," + Cuda.LibraryFolder});
  for (const std::string &Name : Opts.CudaLibraries)
    Libraries.push_back("-l" + Name);
  Libraries.emplace_back(Cudart == CudaRuntime::Shared ? "-lcudart" : "-lcudart_static");
  return Libraries;
}

} // namespace acc2cuda
