// Chooses among the user's flags, and adds those that OpenACC needs.

#include "CommonFlags.h"

#include "acc2cuda/Driver/Scan.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace acc2cuda {

Arguments select(const Arguments &Flags, llvm::function_ref<bool(StringRef)> Wanted) {
  Arguments Chosen;
  llvm::copy_if(Flags, std::back_inserter(Chosen), Wanted);
  return Chosen;
}

bool changesTypes(StringRef Flag) {
  if (Flag.consume_front("-fno-") || Flag.consume_front("-f"))
    return startsWithAny(Flag, {"signed-char", "unsigned-char", "short-", "pack-struct", "wrapv",
                                "strict-overflow"});
  return startsWithAny(Flag, {"-m32", "-m64", "-mlong-double-", "-mms-bitfields"});
}

/// Flags about the machine code alone: all that a C file's kernels take from the user.
static bool concernsCode(StringRef Flag) {
  return changesTypes(Flag) || (Flag.starts_with("-m") && Flag != "-mllvm") ||
         startsWithAny(Flag, {"-O", "-g", "-fPI", "-fpi", "-fsanitize", "-fno-sanitize",
                              "-fvisibility=", "-fno-omit-frame-pointer", "-ffp-contract=",
                              "-ffile-prefix-map=", "-fdebug-prefix-map=", "-pthread", "--sysroot",
                              "--gcc-", "-stdlib=", "-idirafter"});
}

/// Link-time optimisation would lose the symbols that mark an object, and cannot join two halves.
static bool suitsGeneratedCode(StringRef Flag) {
  return !startsWithAny(Flag, {"-flto", "-save-temps"});
}

Arguments heapFlags(const Options &Opts) {
  if (!Opts.OpenACC || Opts.heap().empty())
    return {};
  return {"-includeacc2cuda/heap.h", "-fno-lto"};
}

Arguments checkFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
  if (!Opts.Check)
    return {};
  Arguments Flags = {"-fsanitize=thread", "-includeacc2cuda/check.h", "-fno-lto",
                     "-U_FORTIFY_SOURCE", "-U__SANITIZE_THREAD__"};
  // With DWARF 5, addr2line of binutils 2.40 names the wrong file after a #line.
  append(Flags, {"-g", "-gdwarf-4"});
  if (Tools.CompiledByClang.contains(Lang))
    append(Flags, {"-O0", "-fno-sanitize-thread-func-entry-exit", "-mllvm",
                   "-tsan-instrument-read-before-write"});
  else
    append(Flags, {"-Og", "-Wno-tsan", "-fno-builtin-memcpy", "-fno-builtin-memmove",
                   "-fno-builtin-memset", "-fno-builtin-memcmp"});
  return Flags;
}

/// The macros by which NVIDIA's compilers tell of themselves and of their flags.
static Arguments nvidiaMacros(const Options &Opts) {
  // A program that finds these macros writes pragmas for that compiler, and quiets warnings so.
  Arguments Flags = {"-includeacc2cuda/nvhpc.h", "-Wno-unknown-pragmas",
                     "-Wno-deprecated-declarations"};
  if (!Opts.OpenACC)
    return Flags;
  if (Opts.target() == Target::Host || Opts.target() == Target::Multicore)
    Flags.push_back("-D__NVCOMPILER_OPENACC_" + targetName(Opts.target()).upper());
  else
    append(Flags,
           {"-D__NVCOMPILER_OPENACC_GPU", Opts.Gpu.Managed ? "-D__NVCOMPILER_GPU_MANAGED_MEM"
                                                           : "-D__NVCOMPILER_GPU_SEPARATE_MEM"});
  if (Opts.Gpu.Unified)
    Flags.emplace_back("-D__NVCOMPILER_GPU_UNIFIED_MEM");
  return Flags;
}

static Arguments floatModeFlags(const Options &Opts) {
  Arguments Modes;
  for (const std::string &Exception : Opts.FloatTraps)
    Modes.push_back("ACC2CUDA_TRAP_" + Exception);
  if (Opts.FlushesDenormals)
    Modes.emplace_back("ACC2CUDA_FLUSHZ");
  if (Opts.DenormalsAreZero)
    Modes.emplace_back("ACC2CUDA_DAZ");
  if (Modes.empty())
    return {};
  return {"-DACC2CUDA_FLOAT_MODES=" + llvm::join(Modes, "+"), "-includeacc2cuda/float_modes.h"};
}

Arguments lineTableFlags(const Options &Opts, const Input &Source) {
  if (!Opts.OpenACC || !Opts.lastFlag("-g").empty() || !llvm::sys::fs::is_regular_file(Source.Text))
    return {};
  const auto Text = llvm::MemoryBuffer::getFile(Source.Text);
  llvm::SmallString<256> Here;
  if (!Text || !callsRuntime((*Text)->getBuffer()) || llvm::sys::fs::current_path(Here))
    return {};
  return {"-gdwarf-4", "-g1", ("-fdebug-prefix-map=" + Here + "=.").str()};
}

Arguments openaccFlags(const Options &Opts, const Toolchain &Tools) {
  // Always, so that no file finds the host compiler's own openacc.h.
  Arguments Flags = {"-isystem" + Tools.runtimeHeaders()};
  if (Tools.Cuda)
    for (const std::string &Folder : Tools.Cuda->IncludeFolders)
      Flags.push_back("-isystem" + Folder);
  // CUDA 13 has <nvToolsExt.h> only there.
  if (Tools.Cuda && !Tools.Cuda->IncludeFolders.empty())
    Flags.push_back("-idirafter" + Tools.Cuda->IncludeFolders.front() + "/nvtx3");
  append(Flags, floatModeFlags(Opts));
  if (Opts.As == Persona::Nvidia)
    append(Flags, nvidiaMacros(Opts));
  if (!Opts.OpenACC)
    return Flags;
  Flags.emplace_back("-D_OPENACC=202211");
  if (Opts.usesHostThreads())
    Flags.emplace_back("-fopenmp");
  return Flags;
}

Arguments cudaHeaderFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
  if (!Tools.Cuda || !Opts.Cuda || Lang != Language::Cxx || Opts.target() == Target::Gpu)
    return {};
  return {"-includecuda_runtime.h"};
}

Arguments userFlags(const Options &Opts, Language Lang) {
  return select(Opts.Flags, [&](StringRef Flag) {
    return !Flag.starts_with("-std=") || Flag.contains("++") == (Lang == Language::Cxx);
  });
}

Arguments translatedFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
  Arguments Flags = openaccFlags(Opts, Tools);
  append(Flags, cudaHeaderFlags(Opts, Tools, Lang));
  for (std::string Flag : select(userFlags(Opts, Lang), suitsGeneratedCode)) {
    const bool PredatesCxx11 =
        Flag == "-ansi" ||
        (Flag.starts_with("-std=") && (Flag.ends_with("++98") || Flag.ends_with("++03")));
    Flags.push_back(Lang == Language::Cxx && PredatesCxx11 ? "-std=gnu++11" : std::move(Flag));
  }
  return Flags;
}

std::string quotedIncludesBeside(const Input &Source) {
  const StringRef Folder = llvm::sys::path::parent_path(Source.Text);
  return ("-iquote" + (Folder.empty() ? "." : Folder)).str();
}

bool isDebugBuild(const Options &Opts) {
  const StringRef Debug = Opts.lastFlag("-g");
  return !Debug.empty() && Debug != "-g0";
}

std::string standardForNvcc(StringRef Flag) {
  return "-std=c++" + llvm::StringSwitch<std::string>(Flag.take_back(2))
                          .Cases({"11", "0x"}, "11")
                          .Cases({"14", "1y"}, "14")
                          .Cases({"17", "1z"}, "17")
                          .Default("20");
}

Arguments searchFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
  return select(translatedFlags(Opts, Tools, Lang), [](StringRef Flag) {
    return startsWithAny(Flag, {"-I", "-isystem", "-iquote", "-idirafter"});
  });
}

Options withImpliedFlags(Options Opts, const Translation &Result) {
  for (const std::string &Flag : Result.ImpliedFlags) {
    // Such a header stands on both sides of those that the user names.
    if (Flag.starts_with("-include"))
      Opts.Flags.insert(Opts.Flags.begin(), Flag);
    Opts.Flags.push_back(Flag);
  }
  if (llvm::is_contained(Result.ImpliedFlags, "-ffp-contract=off"))
    std::erase(Opts.Gpu.NvccFlags, "--fmad=true");
  return Opts;
}

Arguments flagsForCudaFile(const Options &Opts, const Toolchain &Tools, const Input &Source) {
  Arguments Flags = {quotedIncludesBeside(Source)};
  if (Source.Kind == InputKind::C) {
    append(Flags, {"-isystem" + Tools.runtimeHeaders(), "-std=c++17", "-fno-strict-aliasing"});
    append(Flags, select(Opts.Flags, concernsCode));
  } else {
    append(Flags, lineTableFlags(Opts, Source));
    append(Flags, translatedFlags(Opts, Tools, Language::Cxx));
    append(Flags, heapFlags(Opts));
  }
  return Flags;
}

Arguments gpuFlags(const Options &Opts) {
  Arguments Flags;
  if (isDebugBuild(Opts) && !llvm::is_contained(Opts.Gpu.NvccFlags, "-G"))
    Flags.emplace_back("-lineinfo");
  if ((Opts.lastFlag("-ffp-contract=") == "-ffp-contract=off" ||
       Opts.lastFlag("-ffp-model=") == "-ffp-model=strict" ||
       !Opts.lastFlag("-mno-fused-madd").empty()) &&
      llvm::none_of(Opts.Gpu.NvccFlags, [](StringRef Flag) { return Flag.starts_with("--fmad="); }))
    Flags.emplace_back("--fmad=false");
  if (Opts.Gpu.FastMath.value_or(Opts.isOn("fast-math", Opts.lastFlag("-O") == "-Ofast")))
    Flags.emplace_back("--use_fast_math");
  append(Flags, Opts.Gpu.NvccFlags);
  return Flags;
}

} // namespace acc2cuda
