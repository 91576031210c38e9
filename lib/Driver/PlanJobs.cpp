// Decides which programs run on which files.

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Jobs.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/Path.h"

namespace path = llvm::sys::path;
using llvm::StringRef;

namespace acc2cuda {
namespace {

class Planner {
public:
  Planner(const Options &Opts, const Toolchain &Tools, LinkNeeds Needs, std::string Scratch)
      : Opts(&Opts), Tools(&Tools), Needs(std::move(Needs)), Scratch(std::move(Scratch)) {}

  llvm::Error addInput(const Input &In, const std::optional<Translation> &Result);
  llvm::Error addLink();
  std::vector<Job> takeJobs() { return std::move(Jobs); }

private:
  std::string scratchName(StringRef Path);
  std::string finalOutput(const Input &Source) const;
  void run(Arguments Command, const Arguments &More, std::string Makes = {});
  void addPlain(const Input &Source, const std::string &Output);
  void addGenerated(const Input &Source, const Translation &Result, const std::string &Stem);
  void addDeviceCode(const Options &Own, const Input &Source, const std::string &CudaFile,
                     bool Relocatable, const Arguments &HostFlags, const Arguments &More);
  void addModule(const Options &Own, const Input &Source, const Translation &Result,
                 const std::string &Stem, const Arguments &HostFlags, const std::string &Object);
  std::string addDeviceLink();
  CudaRuntime cudaRuntime() const;

  const Options *Opts;
  const Toolchain *Tools;
  LinkNeeds Needs;
  std::string Scratch;
  unsigned ScratchNames = 0;
  /// The link's inputs, with an object in the place of each source.
  Arguments Linked;
  std::vector<Job> Jobs;
};

} // namespace

static bool holdsUsersCuda(const Options &Opts, const Input &Source) {
  return Source.Kind == InputKind::Cuda ||
         (Opts.Cuda && Source.Kind == InputKind::Cxx && Opts.target() == Target::Gpu);
}

bool needsNvcc(const Options &Opts, const Input &Source, const std::optional<Translation> &Result) {
  return holdsUsersCuda(Opts, Source) ||
         (Opts.target() == Target::Gpu && Result && Result->HasDeviceCode);
}

bool needsRuntime(const Options &Opts, const LinkNeeds &Needs) {
  return Opts.Until == Goal::Link && !Opts.hasLinkerFlag("-r") &&
         (Opts.OpenACC || Needs.UsesRuntime);
}

llvm::Error adoptLinkNeeds(Options &Opts, const LinkNeeds &Needs) {
  // Code for the host alone suits every runtime, and comes last in this order.
  std::string Reason = "this command asks for";
  for (const auto &[Where, File] : Needs.Targets) {
    const bool NeedsDevice = Where == Target::Gpu || Where == Target::Emulate;
    if (!Opts.NamedTarget) {
      Opts.NamedTarget = Where;
      Reason = "'" + File + "' was compiled for";
    } else if (NeedsDevice && Where != Opts.target()) {
      return llvm::createStringError("'" + File + "' was compiled for -acc=" + targetName(Where) +
                                     ", but " + Reason + " -acc=" + targetName(Opts.target()) +
                                     "; compile and link everything for one target");
    }
  }
  Opts.Check |= Needs.Checked;
  Opts.Gpu.Managed |= Needs.Managed;
  Opts.Gpu.Pinned = !Opts.Gpu.Managed && (Opts.Gpu.Pinned || Needs.Pinned);
  if (Opts.Gpu.Architectures.empty())
    Opts.Gpu.Architectures = Needs.Architectures;
  return llvm::Error::success();
}

/// A name of its own, without an ending, that recalls Path and is safe in nvcc's shell commands.
std::string Planner::scratchName(StringRef Path) {
  std::string Stem = path::stem(Path).take_front(100).str();
  std::ranges::replace_if(Stem, [](char C) { return !llvm::isAlnum(C); }, '_');
  return Scratch + "/" + std::to_string(++ScratchNames) + "-" + Stem;
}

/// What the command makes of a source, as GCC names it.
std::string Planner::finalOutput(const Input &Source) const {
  if (!Opts->Output.empty())
    return Opts->Output;
  return withEnding(path::filename(Source.Text), Opts->Until == Goal::Assembly ? ".s" : ".o");
}

void Planner::run(Arguments Command, const Arguments &More, std::string Makes) {
  append(Command, More);
  Jobs.emplace_back(RunJob{std::move(Command), std::move(Makes)});
}

static Arguments depfileFlags(const DepfileOptions &Wanted, StringRef Output) {
  if (!Wanted.Wanted)
    return {};
  const DepfileOptions Depfile = completeDepfile(Wanted, Output);
  Arguments Flags = {Depfile.ListsSystemHeaders ? "-MD" : "-MMD", "-MF", Depfile.Path, "-MT",
                     llvm::join(Depfile.Targets, " ")};
  if (Depfile.PhonyTargets)
    Flags.emplace_back("-MP");
  return Flags;
}

void Planner::addPlain(const Input &Source, const std::string &Output) {
  Arguments More = depfileFlags(Opts->Depfile, finalOutput(Source));
  if (Source.mayHoldDirectives())
    append(More, plainMarkerFlags(*Opts));
  if (Opts->Verbose) // Build systems read the compiler's search paths from this.
    More.emplace_back("-v");
  if (Opts->Until == Goal::CheckSyntax)
    More.emplace_back("-fsyntax-only");
  else
    append(More, {Opts->Until == Goal::Assembly ? "-S" : "-c", "-o", Output});
  run(hostCommand(*Opts, *Tools, Source), More, Opts->Until == Goal::Link ? "" : Output);
}

/// Own holds the options for this file. More ends with the object's name.
void Planner::addDeviceCode(const Options &Own, const Input &Source, const std::string &CudaFile,
                            bool Relocatable, const Arguments &HostFlags, const Arguments &More) {
  if (Opts->target() == Target::Gpu) {
    Needs.UsesCuda = true;
    if (Relocatable)
      Needs.DeviceLinked.push_back(More.back());
  }
  run(deviceCommand(Own, *Tools, Source, CudaFile,
                    Relocatable ? DeviceLinkage::Relocatable : DeviceLinkage::Whole, HostFlags),
      More);
}

/// Makes an object of Stem.cu and the device code that Clang has made of it.
void Planner::addModule(const Options &Own, const Input &Source, const Translation &Result,
                        const std::string &Stem, const Arguments &HostFlags,
                        const std::string &Object) {
  const std::string Assembly = Stem + ".s";
  std::string FatBinary;
  if (Opts->target() == Target::Gpu) {
    const bool Relocatable = !Result.Image.Id.empty();
    Needs.UsesCuda = true;
    if (Relocatable)
      Needs.DeviceLinked.push_back(Object);
    FatBinary = Stem + ".fatbin";
    Jobs.emplace_back(WriteJob{{Stem + ".ptx", Result.Image.Ptx}});
    run(fatBinaryCommand(Own, *Tools, Stem + ".ptx",
                         Relocatable ? DeviceLinkage::Relocatable : DeviceLinkage::Whole),
        {"-o", FatBinary});
  }
  run(hostSideCommand(Own, *Tools, Source, Stem + ".cu", HostFlags),
      {"-DACC2CUDA_HAS_MODULE", "-S", "-o", Assembly});
  Jobs.emplace_back(RegisterJob{Assembly, &Result.Image, FatBinary});
  Arguments Assemble = {Tools->CxxCompiler};
  llvm::copy_if(Own.Flags, std::back_inserter(Assemble), [](StringRef Flag) {
    return startsWithAny(Flag, {"-Wa,", "-B", "--gcc-", "--target=", "-gdwarf-"});
  });
  run(Assemble, {"-c", Assembly, "-o", Object});
}

/// Makes Stem.o.
void Planner::addGenerated(const Input &Source, const Translation &Result,
                           const std::string &Stem) {
  const std::string CudaFile = Stem + ".cu";
  const std::string Object = Stem + ".o";
  const bool UsersCuda = holdsUsersCuda(*Opts, Source);
  const bool Relocatable = Result.NeedsDeviceLink || Opts->Gpu.Relocatable.value_or(UsersCuda);
  const Options Own = withImpliedFlags(*Opts, Result);
  const Arguments Hidden = {"-fdebug-prefix-map=" + Scratch + "=."};
  Arguments Marked = markerFlags(*Opts, UsersCuda);
  append(Marked, Hidden);
  if (Result.NeedsDeviceLink) {
    Needs.Routines.push_back(routinesOf(Result, Source.Text));
    Jobs.emplace_back(WriteJob{{Stem + ".routines.h", recordOf(Needs.Routines.back())}});
    Marked.push_back("-include" + Stem + ".routines.h");
  }
  const auto CompileForHost = [&](const std::string &File, const std::string &Output) {
    Arguments Command = hostHalfCommand(Own, *Tools, Source, File);
    append(Command, Marked);
    run(Command, {"-c", "-o", Output});
  };

  const auto CompileCuda = [&](const Arguments &HostFlags, const std::string &Output) {
    if (Result.IsForClang && (Opts->target() == Target::Gpu || !Result.Image.Targets.empty()))
      addModule(Own, Source, Result, Stem, HostFlags, Output);
    else
      addDeviceCode(Own, Source, CudaFile, Relocatable, HostFlags, {"-c", "-o", Output});
  };

  if (Source.Kind != InputKind::C) {
    Jobs.emplace_back(WriteJob{{CudaFile, Result.Cuda}});
    if (Result.HasDeviceCode || UsersCuda)
      CompileCuda(Marked, Object);
    else
      CompileForHost(CudaFile, Object);
    return;
  }
  Jobs.emplace_back(WriteJob{{Stem + ".host.c", Result.HostC}});
  CompileForHost(Stem + ".host.c", Result.HasDeviceCode ? Stem + ".host.o" : Object);
  if (!Result.HasDeviceCode)
    return;
  Jobs.emplace_back(WriteJob{{CudaFile, Result.Cuda}});
  CompileCuda(Hidden, Stem + ".device.o");
  run({"ld", "-r", Stem + ".host.o", Stem + ".device.o"}, {"-o", Object});
}

static llvm::Error checkCompilable(const Options &Opts, const Input &Source,
                                   const std::optional<Translation> &Result) {
  const auto Refuse = [&](const llvm::Twine &Why) {
    return llvm::createStringError("'" + Source.Text + "' " + Why);
  };
  if (Opts.Until == Goal::Assembly)
    return Refuse("becomes more than one kind of code, so -S cannot show it; use -c -gpu=keep");
  if (Source.Kind == InputKind::Cuda && Opts.target() != Target::Gpu)
    return Refuse("is CUDA, which needs -acc=gpu");
  return checkFlagsReachDevice(Opts, Source,
                               Result && !holdsUsersCuda(Opts, Source) ? &*Result : nullptr);
}

llvm::Error Planner::addInput(const Input &In, const std::optional<Translation> &Result) {
  if (!In.isSource()) {
    Linked.push_back(In.Text);
    return llvm::Error::success();
  }
  const std::string Stem = scratchName(In.Text);
  const std::string Object = Stem + ".o";
  const std::string Output = finalOutput(In);
  const bool ByNvcc = needsNvcc(*Opts, In, Result);
  Linked.push_back(Object);
  if ((!Result && !ByNvcc) || Opts->Until == Goal::CheckSyntax) {
    addPlain(In, Opts->Until == Goal::Link ? Object : Output);
    return llvm::Error::success();
  }
  if (llvm::Error Refusal = checkCompilable(*Opts, In, Result))
    return Refusal;
  if (ByNvcc && !Tools->Cuda)
    return missingCudaToolkit();

  Needs.HasUsersCuda |= holdsUsersCuda(*Opts, In);
  if (Result) {
    addGenerated(In, *Result, Stem);
    if (Opts->Depfile.Wanted)
      Jobs.emplace_back(WriteJob{makeDepfile(completeDepfile(Opts->Depfile, Output), *Result)});
  } else {
    Arguments More = depfileFlags(Opts->Depfile, Output);
    append(More, {"-c", "-o", Object});
    addDeviceCode(*Opts, In, In.Text, Opts->Gpu.Relocatable.value_or(true),
                  markerFlags(*Opts, true), More);
  }
  if (Opts->Until == Goal::Object)
    Jobs.emplace_back(PublishJob{Object, Output});
  return llvm::Error::success();
}

/// Gives the object that registers all the relocatable device code.
std::string Planner::addDeviceLink() {
  Arguments Objects;
  for (const std::string &File : Needs.DeviceLinked) {
    Objects.push_back(File);
    if (File.starts_with(Scratch + "/"))
      continue;
    Objects.back() = scratchName(File) + (File.ends_with(".a") ? ".a" : ".o");
    Jobs.emplace_back(AliasJob{File, Objects.back()});
  }
  std::string Output = scratchName("device-link") + ".o";
  run(deviceLinkCommand(*Opts, *Tools, Objects), {"-o", Output});
  return Output;
}

CudaRuntime Planner::cudaRuntime() const {
  const bool Shared = Needs.SharesRuntime || Opts->hasLinkerFlag("-shared") ||
                      Opts->hasLinkerFlag("-rdynamic") || Opts->hasLinkerFlag("-lcudart");
  return Shared && !Opts->hasLinkerFlag("-static") ? CudaRuntime::Shared : CudaRuntime::Static;
}

llvm::Error Planner::addLink() {
  const bool Runtime = needsRuntime(*Opts, Needs);
  const bool Partial = Opts->hasLinkerFlag("-r");
  const bool Cuda =
      !Partial && (!Opts->CudaLibraries.empty() ||
                   (Opts->target() == Target::Gpu && (Runtime || Opts->Cuda)) || Needs.UsesCuda);
  if (Cuda && !Tools->Cuda)
    return missingCudaToolkit();
  if (!Partial && !Needs.HasUsersCuda)
    if (llvm::Error Failure = checkRoutinesAreLinked(Needs.Routines))
      return Failure;

  Arguments Command = {Tools->compiler(Opts->DriverLanguage)};
  append(Command, Opts->Flags);
  if (Opts->Verbose)
    Command.emplace_back("-v");
  if (Cuda && !Needs.DeviceLinked.empty())
    Command.push_back(addDeviceLink());
  append(Command, Linked);
  if (Runtime) {
    // All of it: GCC's OpenMP library has OpenACC's routines too, and would supply any left out.
    Command.emplace_back("-Wl,--push-state,--whole-archive,--no-as-needed");
    append(Command, runtimeLibraries(*Opts, *Tools));
    Command.emplace_back("-Wl,--pop-state");
    // The runtime leaves handlers for signals and for the ends of threads, which dlclose would not
    // take back.
    if (Opts->hasLinkerFlag("-shared"))
      Command.emplace_back("-Wl,-z,nodelete");
    else if (!Opts->hasLinkerFlag("-static"))
      append(Command,
             {"-Xlinker", "--dynamic-list=" + Tools->runtimeHeaders() + "/acc2cuda/exports.list"});
    if (Opts->usesHostThreads() || Needs.Targets.contains(Target::Multicore))
      Command.emplace_back("-fopenmp");
  }
  // A linker with a sysroot looks for a library's own run path in there.
  if (Needs.SharesRuntime)
    append(Command, {"-Xlinker", "-rpath-link", "-Xlinker", Tools->libraryFolder()});
  if (Cuda)
    append(Command, cudaLibraries(*Opts, *Tools->Cuda, cudaRuntime()));
  append(Command, defaultLibraries(*Opts));
  if (Runtime || Cuda)
    append(Command, {"-lstdc++", "-lm", "-ldl", "-lrt", "-pthread"});
  const std::string Output = Opts->Output.empty() ? "a.out" : Opts->Output;
  run(Command, {"-o", Output}, Output);
  return llvm::Error::success();
}

llvm::Expected<std::vector<Job>> planJobs(const Options &Opts, const Toolchain &Tools,
                                          const Translations &Results, const LinkNeeds &Needs,
                                          const std::string &Scratch) {
  Planner Plan(Opts, Tools, Needs, Scratch);
  for (const auto &[In, Result] : llvm::zip_equal(Opts.Inputs, Results))
    if (llvm::Error Failure = Plan.addInput(In, Result))
      return Failure;
  if (Opts.Until == Goal::Link)
    if (llvm::Error Failure = Plan.addLink())
      return Failure;
  return Plan.takeJobs();
}

} // namespace acc2cuda
