// The command lines of nvcc.

#include "CommonFlags.h"

#include "llvm/Support/FormatVariadic.h"

using llvm::StringRef;

namespace acc2cuda {

static std::string escapeAny(StringRef Text, StringRef Special) {
  std::string Escaped;
  for (const char C : Text) {
    if (Special.contains(C))
      Escaped += '\\';
    Escaped += C;
  }
  return Escaped;
}

/// nvcc splits a value at commas, and then hands it to a shell.
static std::string escapeForNvcc(StringRef ShellText) { return escapeAny(ShellText, "\\,\""); }

/// nvcc hands a flag for the sign of `char` to the host compiler alone. Its own two front ends take
/// another spelling.
static Arguments charSignForNvcc(const Arguments &HostFlags) {
  for (const StringRef Flag : llvm::reverse(HostFlags)) {
    if (Flag == "-funsigned-char" || Flag == "-fno-signed-char")
      return {"-Xcudafe=--unsigned_chars", "-Xcicc=--unsigned_chars"};
    if (Flag == "-fsigned-char" || Flag == "-fno-unsigned-char")
      return {"-Xcudafe=--signed_chars", "-Xcicc=--signed_chars"};
  }
  return {};
}

/// Turns the host compiler's flags into nvcc's.
static Arguments flagsForNvcc(const Arguments &HostFlags) {
  Arguments Flags = charSignForNvcc(HostFlags);
  Arguments Standard;
  for (StringRef Flag : HostFlags) {
    const bool IsPlain = quoteForShell(Flag) == Flag && !Flag.contains(',');
    if (Flag.starts_with("-std=")) {
      Standard = {standardForNvcc(Flag)};
      if (Flag.contains("gnu"))
        Standard.push_back("-Xcompiler=-std=gnu++" + StringRef(Standard[0]).take_back(2).str());
    } else if (startsWithAny(Flag, {"-D", "-U"})) {
      // Through -Xcompiler these would act a second time, on text that is already preprocessed.
      Flags.push_back(escapeForNvcc(escapeAny(Flag, "\\$`")));
    } else if (Flag.consume_front("-include") || Flag.consume_front("-imacros")) {
      append(Flags, {"-include", escapeForNvcc(escapeAny(Flag, "\\$`"))});
    } else if (Flag == "-w" || (IsPlain && Flag.starts_with("-I"))) {
      Flags.emplace_back(Flag);
    } else if (IsPlain && Flag.consume_front("-isystem")) {
      Flags.push_back("-isystem=" + Flag.str());
    } else if (!startsWithAny(Flag, {"-pedantic", "-Wpedantic", "-Wold-style-cast"})) {
      // Those three would find fault with what nvcc itself writes.
      Flags.push_back("-Xcompiler=" + escapeForNvcc(quoteForShell(Flag)));
    }
  }
  append(Flags, Standard);
  return Flags;
}

Arguments nvccCommand(const Options &Opts, const Toolchain &Tools) {
  Arguments Command = {Tools.Cuda ? Tools.Cuda->Nvcc : "nvcc", "-ccbin", Tools.CxxCompiler};
  const std::set<unsigned> &Architectures = Opts.Gpu.Architectures;
  if (Architectures.empty())
    Command.emplace_back("-arch=native");
  // CUDA 12.8 and 12.9 warn, for each file, that CUDA 13 will not build for it.
  else if (*Architectures.begin() < 75)
    Command.emplace_back("-Wno-deprecated-gpu-targets");
  for (const unsigned Architecture : Architectures) {
    // The newest also keeps its PTX, for GPUs that are newer still.
    const char *Pattern = Architecture == *Architectures.rbegin()
                              ? "-gencode=arch=compute_{0},code=[sm_{0},compute_{0}]"
                              : "-gencode=arch=compute_{0},code=sm_{0}";
    Command.push_back(llvm::formatv(Pattern, Architecture));
  }
  return Command;
}

Arguments fatBinaryCommand(const Options &Opts, const Toolchain &Tools, const std::string &PtxFile,
                           DeviceLinkage Linkage) {
  Arguments Command = nvccCommand(Opts, Tools);
  // Clang gives lines, and no more for a debugger.
  for (const std::string &Flag : gpuFlags(Opts))
    Command.push_back(Flag == "-G" ? "-lineinfo" : Flag);
  if (Linkage == DeviceLinkage::Relocatable)
    Command.emplace_back("-rdc=true");
  append(Command, {"-fatbin", PtxFile});
  return Command;
}

Arguments deviceCommand(const Options &Opts, const Toolchain &Tools, const Input &Source,
                        const std::string &CudaFile, DeviceLinkage Linkage,
                        const Arguments &HostFlags) {
  if (Opts.target() == Target::Emulate)
    return hostSideCommand(Opts, Tools, Source, CudaFile, HostFlags);
  Arguments Flags = flagsForCudaFile(Opts, Tools, Source);
  // nvcc names its own folders.
  if (Tools.Cuda)
    for (const std::string &Folder : Tools.Cuda->IncludeFolders)
      std::erase(Flags, "-isystem" + Folder);
  append(Flags, HostFlags);

  Arguments Command = nvccCommand(Opts, Tools);
  // By default nvcc only warns of a call of host code, or of long double, and then miscompiles it.
  // Variables that a kernel or its host leaves unused are no fault of the user's.
  append(Command,
         {"--expt-relaxed-constexpr", "--diag-error=20011,20014,20208", "--diag-suppress=177,550"});
  if (Linkage == DeviceLinkage::Relocatable)
    Command.emplace_back("-rdc=true");
  append(Command, gpuFlags(Opts));
  append(Command, flagsForNvcc(Flags));
  if (!CudaFile.ends_with(".cu"))
    Command.emplace_back("-x=cu");
  Command.push_back(CudaFile);
  return Command;
}

Arguments deviceLinkCommand(const Options &Opts, const Toolchain &Tools, const Arguments &Objects) {
  Arguments Command = nvccCommand(Opts, Tools);
  append(Command, {"-dlink", "-Xcompiler=-fPIC"});
  append(Command, Objects);
  return Command;
}

} // namespace acc2cuda
