// What the built-in Clang is asked, as the translator and as the compiler of device code.

#include "CommonFlags.h"

#include "acc2cuda/Driver/HostQuestions.h"

using llvm::StringRef;

namespace acc2cuda {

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

} // namespace acc2cuda
