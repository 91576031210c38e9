// The command lines of the host's compiler.

#include "CommonFlags.h"

using llvm::StringRef;

namespace acc2cuda {

Arguments preprocessorCommand(const Options &Opts, const Toolchain &Tools, Language Lang,
                              FlagsTaken Taken) {
  const auto IsWanted = [&](StringRef Flag) {
    if (Flag == "-fno-openmp" || startsWithAny(Flag, {"--sysroot", "-isysroot", "-nostdinc",
                                                      "-stdlib=", "--gcc-", "-fopenmp"}))
      return true;
    if (startsWithAny(Flag, {"-O", "-U", "-ansi", "-pthread", "-undef"}))
      return true;
    return Taken == FlagsTaken::All && startsWithAny(Flag, {"-f", "-m", "-std="}) &&
           !startsWithAny(Flag, {"-mllvm", "-fdump", "-fopt-info", "-fplugin", "-ftime-",
                                 "-fdirectives-only", "-fpreprocessed", "-finput-charset"});
  };
  Arguments Command = {Tools.compiler(Lang)};
  append(Command, select(translatedFlags(Opts, Tools, Lang), IsWanted));
  if (Lang == Language::Cxx && Opts.target() == Target::Gpu &&
      (Opts.Cuda || Opts.Compiler == DeviceCompiler::Nvcc))
    for (std::string &Flag : Command)
      if (Flag.starts_with("-std="))
        Flag.replace(Flag.size() - 2, 2, StringRef(standardForNvcc(Flag)).take_back(2));
  Command.emplace_back(Lang == Language::C ? "-xc" : "-xc++");
  return Command;
}

Arguments passThroughCommand(const Options &Opts, const Toolchain &Tools) {
  Arguments Command = {Tools.compiler(Opts.DriverLanguage)};
  if (llvm::any_of(Opts.Inputs, [](const Input &In) { return In.isSource(); }))
    append(Command, openaccFlags(Opts, Tools));
  append(Command, Opts.ForHostCompiler);
  // With only a header, or no input at all, the host compiler does not link.
  if (Opts.Until == Goal::Link && llvm::any_of(Opts.Inputs, [](const Input &In) {
        return In.mayHoldDirectives() || In.Kind == InputKind::Linked;
      }))
    append(Command, defaultLibraries(Opts));
  return Command;
}

Arguments hostCommand(const Options &Opts, const Toolchain &Tools, const Input &Source) {
  Arguments Command = {Tools.compiler(Opts.DriverLanguage)};
  if (Source.mayHoldDirectives()) {
    append(Command, openaccFlags(Opts, Tools));
    append(Command, lineTableFlags(Opts, Source));
    append(Command, cudaHeaderFlags(Opts, Tools, Source.language()));
    append(Command, userFlags(Opts, Source.language()));
    append(Command, heapFlags(Opts));
    append(Command, checkFlags(Opts, Tools, Opts.DriverLanguage));
    Command.emplace_back(Source.Kind == InputKind::C ? "-xc" : "-xc++");
  } else {
    append(Command, Opts.Flags);
    if (!Source.ForcedLanguage.empty())
      Command.push_back("-x" + Source.ForcedLanguage);
  }
  Command.push_back(Source.Text);
  return Command;
}

Arguments hostHalfCommand(const Options &Opts, const Toolchain &Tools, const Input &Source,
                          const std::string &Generated) {
  Arguments Command = {Tools.compiler(Source.language()), quotedIncludesBeside(Source)};
  append(Command, lineTableFlags(Opts, Source));
  append(Command, translatedFlags(Opts, Tools, Source.language()));
  append(Command, heapFlags(Opts));
  append(Command, checkFlags(Opts, Tools, Source.language()));
  append(Command, {Source.Kind == InputKind::C ? "-xc" : "-xc++", Generated});
  return Command;
}

Arguments hostSideCommand(const Options &Opts, const Toolchain &Tools, const Input &Source,
                          const std::string &CudaFile, const Arguments &HostFlags) {
  Arguments Command = {Tools.CxxCompiler};
  append(Command, flagsForCudaFile(Opts, Tools, Source));
  append(Command, HostFlags);
  append(Command, checkFlags(Opts, Tools, Language::Cxx));
  if (Opts.target() == Target::Gpu)
    Command.emplace_back("-DACC2CUDA_FOR_GPU");
  // Kernels may hold `#pragma unroll`.
  append(Command, {"-Wno-unknown-pragmas", "-xc++", CudaFile});
  return Command;
}

} // namespace acc2cuda
