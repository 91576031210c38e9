// Which of the user's flags each program gets, and what is added to them.

#include "acc2cuda/Driver/Commands.h"

#include "acc2cuda/Driver/HostQuestions.h"
#include "acc2cuda/Driver/Scan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace acc2cuda {

static Arguments select(const Arguments &Flags, llvm::function_ref<bool(StringRef)> Wanted) {
  Arguments Chosen;
  llvm::copy_if(Flags, std::back_inserter(Chosen), Wanted);
  return Chosen;
}

/// Flags that change the size or the meaning of types, so that every compiler must agree on them.
static bool changesTypes(StringRef Flag) {
  if (Flag.consume_front("-fno-") || Flag.consume_front("-f"))
    return startsWithAny(Flag, {"signed-char", "unsigned-char", "short-", "pack-struct", "wrapv",
                                "strict-overflow"});
  return startsWithAny(Flag, {"-m32", "-m64", "-mlong-double-", "-mms-bitfields"});
}

/// Flags that Clang knows and that bear on what a file means.
static bool concernsParser(StringRef Flag) {
  if (changesTypes(Flag) || steersPreprocessor(Flag) ||
      startsWithAny(Flag,
                    {"-std=", "-ansi", "-trigraphs", "-pthread", "-march=", "-ffile-prefix-map=",
                     "-fmacro-prefix-map=", "-ftemplate-depth=", "-fconstexpr-depth="}))
    return true;
  if (Flag.consume_front("-mno-") || Flag.consume_front("-m"))
    return startsWithAny(Flag, {"sse", "ssse3", "avx", "fma", "bmi", "f16c", "popcnt", "aes"}) &&
           !Flag.contains("split");
  return (Flag.consume_front("-fno-") || Flag.consume_front("-f")) &&
         llvm::is_contained({"exceptions", "rtti", "ms-extensions", "gnu89-inline", "fast-math",
                             "finite-math-only", "PIC", "pic", "PIE", "pie", "char8_t",
                             "operator-names", "access-control", "strict-aliasing"},
                            Flag);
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

/// Sends a file's allocations to the runtime's heap. The header does it in assembly, which
/// link-time optimisation would part from the calls.
static Arguments heapFlags(const Options &Opts) {
  if (!Opts.OpenACC || Opts.heap().empty())
    return {};
  return {"-includeacc2cuda/heap.h", "-fno-lto"};
}

/// For -acc-check, the compiler calls the checker at each access as it would ThreadSanitizer. These
/// follow the user's flags, because an optimiser moves accesses, and makes some up.
static Arguments checkFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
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

/// The runtime finds the line of a call such as `acc_copyin` in the line tables, so a file that
/// makes one gets them unless its flags say otherwise.
static Arguments lineTableFlags(const Options &Opts, const Input &Source) {
  if (!Opts.OpenACC || !Opts.lastFlag("-g").empty() || !llvm::sys::fs::is_regular_file(Source.Text))
    return {};
  const auto Text = llvm::MemoryBuffer::getFile(Source.Text);
  llvm::SmallString<256> Here;
  if (!Text || !callsRuntime((*Text)->getBuffer()) || llvm::sys::fs::current_path(Here))
    return {};
  return {"-gdwarf-4", "-g1", ("-fdebug-prefix-map=" + Here + "=.").str()};
}

/// What turning OpenACC on means to every reader of the user's text.
static Arguments openaccFlags(const Options &Opts, const Toolchain &Tools) {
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

/// A file that asks to be CUDA counts on what nvcc includes, even where nvcc does not compile it.
static Arguments cudaHeaderFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
  if (!Tools.Cuda || !Opts.Cuda || Lang != Language::Cxx || Opts.target() == Target::Gpu)
    return {};
  return {"-includecuda_runtime.h"};
}

/// The user's flags for a file in Lang. GCC only warns of the other language's standard, so that
/// one command may name sources of both.
static Arguments userFlags(const Options &Opts, Language Lang) {
  return select(Opts.Flags, [&](StringRef Flag) {
    return !Flag.starts_with("-std=") || Flag.contains("++") == (Lang == Language::Cxx);
  });
}

/// The flags for the user's text once it has been translated.
static Arguments translatedFlags(const Options &Opts, const Toolchain &Tools, Language Lang) {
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

static std::string quotedIncludesBeside(const Input &Source) {
  const StringRef Folder = llvm::sys::path::parent_path(Source.Text);
  return ("-iquote" + (Folder.empty() ? "." : Folder)).str();
}

static bool isDebugBuild(const Options &Opts) {
  const StringRef Debug = Opts.lastFlag("-g");
  return !Debug.empty() && Debug != "-g0";
}

/// The standard that nvcc takes in place of a -std= flag. It knows no GNU dialects and no C++23.
static std::string standardForNvcc(StringRef Flag) {
  return "-std=c++" + llvm::StringSwitch<std::string>(Flag.take_back(2))
                          .Cases({"11", "0x"}, "11")
                          .Cases({"14", "1y"}, "14")
                          .Cases({"17", "1z"}, "17")
                          .Default("20");
}

static bool isPastCxx20(StringRef StandardFlag) {
  return llvm::is_contained({"23", "2b", "26", "2c"}, StandardFlag.take_back(2)) &&
         StandardFlag.contains("++");
}

/// Only nvcc can compile the user's own CUDA, and only Clang can compile C++23.
static DeviceCompiler deviceCompilerFor(const Options &Opts, const Input &Source) {
  if (Source.Kind == InputKind::Cuda || (Opts.Cuda && Source.Kind == InputKind::Cxx))
    return DeviceCompiler::Nvcc;
  return Opts.Compiler == DeviceCompiler::Either && Source.Kind == InputKind::Cxx &&
                 isPastCxx20(Opts.lastFlag("-std="))
             ? DeviceCompiler::Clang
             : Opts.Compiler;
}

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

/// Given is what the host's compiler gets.
static Arguments parserFlags(const Options &Opts, const Toolchain &Tools, const HostDefaults &Host,
                             const Arguments &Given) {
  const std::string Resources = Tools.parserResources();
  // Warnings about the language are the host compiler's to give. This also spares old C the
  // mistakes that Clang takes for errors and GCC does not.
  Arguments Flags = {"-resource-dir=" + Resources, "-nostdlibinc", "-Wno-everything",
                     Host.Standard};
  // No -O flag is passed on: it would have the C library's headers replace functions with forms
  // that no kernel can call.
  if (Opts.lastFlag("-O") == "-Ofast")
    Flags.emplace_back("-ffast-math");
  append(Flags, select(Given, concernsParser));
  // With -fopenmp Clang would wrap statements in nodes of its own.
  if (!Host.OpenMP.empty())
    Flags.push_back("-D_OPENMP=" + Host.OpenMP);
  // Either is enough for GCC, while Clang goes by the last of the two.
  if (Opts.isOn("wrapv") || !Opts.isOn("strict-overflow", /*ByDefault=*/true))
    Flags.emplace_back("-fwrapv");
  Flags.push_back("-DACC2CUDA_HOST_OMP_H=\"" + Host.PrivateHeaders + "/omp.h\"");
  Flags.push_back("-DACC2CUDA_HOST_QUADMATH_H=\"" + Host.PrivateHeaders + "/quadmath.h\"");

  // Clang's headers stand where the host compiler's own would: after the C++ library, before libc.
  bool InCxxLibrary = true;
  for (const std::string &Folder : Host.IncludeFolders) {
    InCxxLibrary &= StringRef(Folder).contains("c++");
    Flags.push_back((InCxxLibrary ? "-isystem" : "-idirafter") + Folder);
  }
  Flags.push_back("-idirafter" + Resources + "/stand-ins");
  return Flags;
}

TranslateOptions translateOptions(const Options &Opts, const Toolchain &Tools,
                                  const HostDefaults &Host, const Input &Source) {
  Arguments Flags = parserFlags(Opts, Tools, Host, translatedFlags(Opts, Tools, Source.language()));
  // A file that asks to be CUDA counts on what nvcc includes.
  if (Tools.Cuda && Source.language() == Language::Cxx &&
      (Opts.Cuda || Source.Kind == InputKind::Cuda)) {
    append(Flags, {"-includecuda_runtime.h", "-includemath.h", "-includestdlib.h",
                   "-includecuda_syntax.h"});
    if (Opts.target() != Target::Gpu)
      Flags.emplace_back("-DACC2CUDA_WITHOUT_NVCC");
  }

  TranslateOptions Request;
  Request.Input = Source.Text;
  Request.Lang = Source.language();
  Request.Flags = std::move(Flags);
  Request.Host = answeringFor(Host.Preprocessor, Opts, Tools, Source);
  if (Opts.target() == Target::Host || Opts.target() == Target::Multicore)
    Request.Target = Offload::Host;
  Request.UsesHostThreads = Opts.usesHostThreads();
  Request.Compiler = deviceCompilerFor(Opts, Source);
  Request.Mode = Opts.Mode;
  Request.PointersAreSafe = Opts.PointersAreSafe;
  // With unified memory a pointer may lead to the stack, so it needs bounds as ever.
  Request.HeapIsManaged = Opts.Gpu.Managed && !Opts.Gpu.Unified;
  Request.SubscriptsAreLengths = Opts.SubscriptsAreLengths;
  Request.Optimise = Opts.lastFlag("-O") != "-O0";
  Request.Checks = Opts.Check;
  Request.Compares = Opts.Gpu.Compare;
  if (Opts.Check || (Opts.target() == Target::Emulate && isDebugBuild(Opts)))
    Request.Lines = LineMarkers::Pinned;
  Request.DisabledPasses = Opts.DisabledPasses;
  if (Opts.Gpu.Unified)
    append(Request.DisabledPasses, {"defer-waits", "keep-results"});
  return Request;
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

/// What the host's compiler, by itself or behind nvcc, gets for a file with device code.
static Arguments flagsForCudaFile(const Options &Opts, const Toolchain &Tools,
                                  const Input &Source) {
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

/// nvcc's flags for the device's arithmetic and code.
static Arguments gpuFlags(const Options &Opts) {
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

NvptxOptions nvptxOptions(const Options &Opts, const Toolchain &Tools, const HostDefaults &Host,
                          const Input &Source, const Translation &Result) {
  const Arguments Gpu = gpuFlags(Opts);
  const auto IsOn = [&](StringRef Name, bool ByDefault) {
    const Arguments Given = select(Gpu, [&](StringRef Flag) { return Flag.starts_with(Name); });
    return Given.empty() ? ByDefault : Given.back().ends_with("true");
  };
  NvptxOptions Job{.Text = Result.Cuda,
                   .Path = Source.Text + ".cu",
                   .Flags = parserFlags(Opts, Tools, Host, flagsForCudaFile(Opts, Tools, Source)),
                   .UserFiles = Result.UserFiles,
                   .RuntimeHeaders = Tools.runtimeHeaders(),
                   .Library = Tools.deviceLibrary(),
                   .IsRelocatable = Result.NeedsDeviceLink || Opts.Gpu.Relocatable.value_or(false),
                   .HasVirtualCalls = Result.HasVirtualCalls,
                   .FusesMultiplyAdd = IsOn("--fmad=", true),
                   .HasFastMath = llvm::is_contained(Gpu, "--use_fast_math"),
                   .KeepsLines =
                       llvm::is_contained(Gpu, "-lineinfo") || llvm::is_contained(Gpu, "-G")};
  Job.FlushesDenormals = IsOn("--ftz=", Job.HasFastMath);
  if (Source.Kind != InputKind::C)
    Job.Host = answeringFor(Host.Preprocessor, Opts, Tools, Source);
  if (Opts.target() == Target::Gpu && Tools.Cuda && Opts.Gpu.IsSettled) {
    // PTX serves every later architecture, and the device library knows none after this one.
    constexpr unsigned Newest = 90;
    Job.Architecture = std::min(*Opts.Gpu.Architectures.begin(), Newest);
    Job.Libdevice = Tools.Cuda->Libdevice;
  }
  return Job;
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
