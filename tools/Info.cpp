// acc2cuda-info: the devices and the tools of this machine, and what is missing.

#include "Tools.h"

#include "acc2cuda/Driver/Devices.h"
#include "acc2cuda/Driver/FlagTable.h"
#include "acc2cuda/Driver/Process.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Format.h"
#include "llvm/Support/raw_ostream.h"

using llvm::StringRef;

namespace acc2cuda {

static constexpr char Help[] = R"(Usage: acc2cuda-info [--target | --flags]

Prints the GPUs, the CUDA Toolkit and the compilers that acc2cuda finds, and the flags to use.

  --target   Print only the best target for -acc=: gpu or emulate.
  --flags    Print what becomes of each flag of NVIDIA's compilers.
)";

static void printRow(StringRef Name, const llvm::Twine &Value) {
  llvm::outs() << llvm::left_justify(Name, 26) << Value << '\n';
}

/// The line of a program's --version that holds Marker.
static std::optional<std::string> versionOf(const std::string &Program, StringRef Marker = "") {
  if (const auto Answer = llvm::expectedToOptional(captureProgram({Program, "--version"})))
    for (const StringRef Line : llvm::split(Answer->Text, '\n'))
      if (Answer->Status == 0 && Line.contains(Marker))
        return Program + ": " + Line.str();
  return std::nullopt;
}

static void printDevices(const Devices &Found) {
  printRow("Driver", "runs CUDA " + llvm::Twine(Found.DriverVersion / 1000) + "." +
                         llvm::Twine(Found.DriverVersion % 1000 / 10));
  for (const auto &[Number, Device] : llvm::enumerate(Found.List)) {
    printRow("Device " + std::to_string(Number), Device.Name);
    printRow("  Architecture", "cc" + llvm::Twine(Device.Architecture));
    printRow("  Memory", llvm::Twine(Device.MemoryBytes >> 20) + " MiB");
    printRow("  Multiprocessors", llvm::Twine(Device.Multiprocessors));
    printRow("  Threads per block", llvm::Twine(Device.MaxThreadsPerBlock));
    printRow("  Shared memory per block", llvm::Twine(Device.SharedBytesPerBlock >> 10) + " KiB");
    printRow("  L2 cache", llvm::Twine(Device.L2CacheBytes >> 10) + " KiB");
    printRow("  Managed memory", Device.ManagedMemory ? "yes" : "no");
  }
}

static void printTools(const Toolchain &Tools) {
  printRow("Installed in", Tools.Prefix);
  printRow("nvc, nvc++, pgcc, pgc++", Tools.nvidiaNames());
  printRow("C compiler",
           versionOf(Tools.CCompiler).value_or("missing: install gcc, or set ACC2CUDA_CC"));
  printRow("C++ compiler",
           versionOf(Tools.CxxCompiler).value_or("missing: install g++, or set ACC2CUDA_CXX"));
  printRow("CUDA Toolkit", Tools.Cuda ? versionOf(Tools.Cuda->Nvcc, "release").value_or("")
                                      : "missing: " + llvm::toString(missingCudaToolkit()));
  printRow("Runtime for GPUs",
           llvm::sys::fs::exists(Tools.runtimeLibrary("cuda"))
               ? Tools.runtimeLibrary("cuda")
               : "missing: configure and build again with CUDA Toolkit 12 or 13");
}

llvm::Expected<int> infoMain(const Arguments &Words) {
  const StringRef Option = Words.empty() ? StringRef() : Words[0];
  if (Words.size() > 1 ||
      !llvm::is_contained({"", "--help", "--version", "--target", "--flags"}, Option))
    return llvm::createStringError("cannot use '" + Words.back() + "'; --help lists the options");
  if (Option == "--help") {
    llvm::outs() << Help;
    return 0;
  }
  if (Option == "--flags") {
    printFlagRules(llvm::outs());
    return 0;
  }
  if (Option != "--target")
    printVersion();
  if (Option == "--version")
    return 0;

  Toolchain Tools = findToolchain({});
  Tools.Cuda = findCudaToolkit();
  auto Found = findDevices();
  const bool UseGpu = Found && Tools.Cuda && llvm::sys::fs::exists(Tools.runtimeLibrary("cuda"));
  if (Option == "--target") {
    llvm::consumeError(Found.takeError());
    llvm::outs() << targetName(UseGpu ? Target::Gpu : Target::Emulate) << '\n';
    return 0;
  }
  printTools(Tools);
  if (Found)
    printDevices(*Found);
  else
    printRow("GPU", "missing: " + llvm::toString(Found.takeError()));
  printRow("Flags to use",
           UseGpu ? "-acc -gpu=cc" + std::to_string(Found->List[0].Architecture) : "-acc=emulate");
  return 0;
}

} // namespace acc2cuda
