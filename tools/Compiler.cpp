// acc2cuda-cc and acc2cuda-c++: translate, compile and link.
//
// Every source is translated in memory before any file is made, so there is something to tidy up
// only while other programs run.

#include "Tools.h"

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Devices.h"
#include "acc2cuda/Driver/Jobs.h"
#include "acc2cuda/Driver/Process.h"
#include "acc2cuda/Driver/Scan.h"
#include "acc2cuda/Report/Report.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/ScopeExit.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/raw_ostream.h"
#include "llvm/Support/xxhash.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;

namespace acc2cuda {

static constexpr char Help[] = R"(Usage: acc2cuda-cc  -acc [FLAGS] FILES...
       acc2cuda-c++ -acc [FLAGS] FILES...

Compiles and links C and C++ with OpenACC directives. Takes GCC's command line, and these:

)";

static constexpr char MoreHelp[] =
    R"(  -cuda             C++ sources may hold CUDA; link CUDA's runtime library.
  -cudalib=LIST     Link cublas, cufft, curand, cusolver, cusparse and others.
  -ta=, -fast, -mp, -tp=, ...   NVIDIA's other flags, which `acc2cuda-info --flags` lists.
  --host-compiler PATH   The compiler for this driver's language.
  -v                Show each command.

ACC2CUDA_CC, ACC2CUDA_CXX and ACC2CUDA_NVCC name the compilers; acc2cuda-info shows those found.
)";

/// The directives that the host compiler meets, in headers and from macros too.
static std::vector<ScannedDirective> directivesMet(Arguments Command) {
  return scanPreprocessed(preprocessed(std::move(Command)));
}

/// The host compiler ignores a directive that is still there after translation. That happens under
/// a condition which the two preprocessors judge differently.
static llvm::Error reportMissedDirectives(const Options &Opts, const Toolchain &Tools,
                                          const Input &Source, Translation &Result) {
  auto Path = Result.HasDirectives
                  ? holdInMemory(Source.Kind == InputKind::C ? Result.HostC : Result.Cuda)
                  : Source.Text;
  if (!Path)
    return Path.takeError();
  for (const auto &[Where, Name] : directivesMet(hostHalfCommand(Opts, Tools, Source, *Path))) {
    // These ask nothing of the host, but for the last, which its compiler will not ignore.
    if (llvm::is_contained({"routine", "loop", "cache", "atomic", "if target"}, Name))
      continue;
    Result.Succeeded = false;
    Result.Messages.push_back(
        {Severity::Error, Where,
         "the host compiler meets this directive, but the translator did not; take it out of any "
         "#if that depends on the compiler"});
  }
  return llvm::Error::success();
}

static llvm::Error settleArchitectures(Options &Opts, const CudaToolkit &Cuda,
                                       std::vector<std::string> &Warnings) {
  const std::set<unsigned> Supported = askArchitectures(Cuda);
  std::set<unsigned> Present;
  // Starting the GPU's driver takes a while, so it is asked only if the answer counts.
  if (Opts.Gpu.NativeArchitecture ||
      llvm::none_of(Opts.Gpu.Architectures, [&](unsigned A) { return Supported.contains(A); }))
    for (const auto &Device : llvm::expectedToOptional(findDevices()).value_or(Devices()).List)
      Present.insert(Device.Architecture);
  Opts.Gpu.IsSettled = true;
  return chooseArchitectures(Opts.Gpu, Supported, Present, Warnings)
      .moveInto(Opts.Gpu.Architectures);
}

/// Does so the first time.
static llvm::Error settleArchitectures(Options &Opts, const Toolchain &Tools) {
  if (Opts.Gpu.IsSettled || !Tools.Cuda)
    return llvm::Error::success();
  std::vector<std::string> Warnings;
  llvm::Error Failure = settleArchitectures(Opts, *Tools.Cuda, Warnings);
  for (const std::string &Message : Warnings)
    printWarning(Message);
  return Failure;
}

/// Gives nothing for a file with no directives, which the parser need not even understand.
static llvm::Expected<std::optional<Translation>>
translateInput(Options &Opts, const Toolchain &Tools, const Input &Source) {
  const bool Preprocessed = Source.Text.ends_with(".i") || Source.Text.ends_with(".ii") ||
                            Source.ForcedLanguage.ends_with("cpp-output");
  if (!Opts.OpenACC || !(Source.mayHoldDirectives() || Preprocessed))
    return std::nullopt;
  auto Text = readSource(Source.Text);
  if (!Text)
    return Text.takeError();
  const auto HostMeetsAny = [&] {
    return Source.ShowsDirectives ? *Source.ShowsDirectives
                                  : !directivesMet(hostCommand(Opts, Tools, Source)).empty();
  };
  if (!mentionsDirective(*Text) && (Preprocessed || !HostMeetsAny()))
    return std::nullopt;
  if (Preprocessed)
    return llvm::createStringError("'" + Source.Text +
                                   "' is preprocessed and has directives; compile its source");

  auto Host = askHostDefaults(Opts, Tools, Source.language());
  if (!Host)
    return Host.takeError();
  Translation Result = translate(translateOptions(Opts, Tools, *Host, Source));
  if (!Result.HasDirectives && !HostMeetsAny())
    return std::nullopt;
  if (Result.Succeeded)
    if (llvm::Error Failure = reportMissedDirectives(Opts, Tools, Source, Result))
      return Failure;
  if (Result.Succeeded && !Result.HasDirectives)
    return std::nullopt;
  if (Result.IsForClang && Opts.target() == Target::Gpu)
    if (llvm::Error Failure = settleArchitectures(Opts, Tools))
      return Failure;
  if (llvm::Error Failure = completeWithClang(Opts, Tools, *Host, Source, Result))
    return Failure;
  // ccache sets this for the compiler that it runs. The header says why it is to be listed.
  if (llvm::sys::Process::GetEnv("CCACHE_DISABLE"))
    Result.UserFiles.push_back(Tools.runtimeHeaders() + "/acc2cuda/settings.h");
  printDiagnostics(llvm::errs(), Result.Messages, Opts.ShowRemarks ? Remarks::Show : Remarks::Hide);
  return Result;
}

static void noteIgnoredDirectives(const Options &Opts) {
  for (const Input &Source : Opts.Inputs)
    if (Source.mayHoldDirectives() && fs::is_regular_file(Source.Text) &&
        mentionsDirective(llvm::expectedToOptional(readFile(Source.Text)).value_or("")))
      printNote("'" + Source.Text + "' has OpenACC directives, which are ignored without -acc");
}

static void dropUnknownFlags(Options &Opts, const Toolchain &Tools) {
  for (const std::string &Flag : findUnknownFlags(Opts, Tools)) {
    printWarning("unknown flag '" + Flag + "' is ignored");
    std::erase(Opts.Flags, Flag);
    std::erase(Opts.ForHostCompiler, Flag);
  }
}

/// For -gpu=keep: files beside the output, named after the object or else the source.
static std::vector<Job> keepGenerated(const Options &Opts, const Toolchain &Tools,
                                      const Translations &Results) {
  std::vector<Job> Jobs;
  for (const auto &[Source, Result] : llvm::zip_equal(Opts.Inputs, Results)) {
    llvm::SmallString<128> Name(Opts.Output);
    if (Opts.Until == Goal::Link || Name.empty()) {
      path::remove_filename(Name);
      path::append(Name, path::filename(Source.Text));
    }
    if (Result)
      for (OutputFile &File :
           generatedFiles(Opts, Tools, Source, *Result, withEnding(Name, Opts.Gpu.KeptEnding)))
        Jobs.emplace_back(WriteJob{std::move(File)});
    if (Result && !Result->Image.Ptx.empty())
      Jobs.emplace_back(WriteJob{{withEnding(Name, ".acc.ptx"), Result->Image.Ptx}});
  }
  return Jobs;
}

static llvm::Error checkNothingIsLost(const Options &Opts, const Translations &Results,
                                      llvm::ArrayRef<Job> Jobs) {
  Arguments Inputs;
  for (const auto &[In, Result] : llvm::zip_equal(Opts.Inputs, Results)) {
    Inputs.push_back(In.Text);
    if (Result)
      append(Inputs, Result->UserFiles);
  }
  for (const Job &Step : Jobs)
    if (llvm::Error Failure = checkIsNoInput(outputOf(Step), Inputs))
      return Failure;
  return llvm::Error::success();
}

/// Runs what Plan gives in a scratch folder that is gone afterwards, whatever happens.
static llvm::Expected<int>
runInScratch(bool Verbose,
             llvm::function_ref<llvm::Expected<std::vector<Job>>(const std::string &)> Plan) {
  const DeferredInterrupts Deferred;
  llvm::SmallString<128> Scratch;
  if (const std::error_code Why = fs::createUniqueDirectory("acc2cuda", Scratch))
    return llvm::createStringError("cannot make a temporary folder: " + Why.message() +
                                   "; name a place for one in TMPDIR");
  const llvm::scope_exit Tidy([&] { std::ignore = fs::remove_directories(Scratch); });
  // The compilers' own temporary files then go with ours, even if they are killed.
  setenv("TMPDIR", Scratch.c_str(), /*overwrite=*/1);
  auto Jobs = Plan(Scratch.c_str());
  if (!Jobs)
    return Jobs.takeError();
  auto Status = runJobs(*Jobs, Scratch.c_str(), Verbose);
  if (!Status && DeferredInterrupts::pending())
    printNote(llvm::toString(Status.takeError()));
  return DeferredInterrupts::pending() ? 1 : std::move(Status);
}

/// All that decides what an object holds, and that the command line need not show.
static std::string settingsOf(Options Opts, const Toolchain &Tools) {
  Arguments Settings = {targetName(Opts.target()).str(), Tools.CCompiler, Tools.CxxCompiler};
  if (Opts.target() == Target::Gpu && Tools.Cuda) {
    Settings.push_back(Tools.Cuda->Nvcc);
    std::vector<std::string> Warnings;
    llvm::consumeError(settleArchitectures(Opts, *Tools.Cuda, Warnings));
    for (const unsigned Architecture : Opts.Gpu.Architectures)
      Settings.push_back(std::to_string(Architecture));
  }
  return llvm::join(Settings, " ");
}

static llvm::Expected<int> passThrough(const Options &Opts, const Toolchain &Tools) {
  Arguments Command = passThroughCommand(Opts, Tools);
  // ccache goes by the preprocessed text, so macros in directives must be expanded in it. Clang
  // always does that; GCC needs telling.
  if (Opts.OpenACC && Opts.Until == Goal::Preprocess) {
    auto Host = askHostDefaults(Opts, Tools, Opts.DriverLanguage);
    if (!Host)
      return Host.takeError();
    if (!Host->IsClang)
      Command.insert(Command.begin() + 1, {"-fopenacc", "-U_OPENACC"});
    // The header says what this is for. A rule for Make must not list it.
    if (llvm::is_contained(Command, "-E") && !llvm::is_contained(Command, "-M") &&
        !llvm::is_contained(Command, "-MM"))
      append(Command, {"-includeacc2cuda/settings.h",
                       "-DACC2CUDA_SETTINGS=\"acc2cuda-" +
                           llvm::utohexstr(llvm::xxh3_64bits(settingsOf(Opts, Tools))) + "\""});
  }
  return runInScratch(Opts.Verbose,
                      [&](const std::string &) { return std::vector<Job>{RunJob{Command}}; });
}

static llvm::Expected<int> build(Options &Opts, const Toolchain &Tools, const LinkNeeds &Needs) {
  Translations Results;
  bool UsesNvcc = !Needs.DeviceLinked.empty();
  for (Input &Source : Opts.Inputs) {
    if (Source.Text == "-") { // It can be read only once.
      auto Text = readFile("-");
      if (llvm::Error Failure = Text ? holdInMemory(*Text).moveInto(Source.Text) : Text.takeError())
        return Failure;
    }
    if (llvm::Error Failure = translateInput(Opts, Tools, Source).moveInto(Results.emplace_back()))
      return Failure;
    UsesNvcc |= needsNvcc(Opts, Source, Results.back());
  }
  if (llvm::any_of(Results, [](const auto &Result) { return Result && !Result->Succeeded; }))
    return 1;
  if (needsRuntime(Opts, Needs) && Opts.target() == Target::Gpu && Tools.Cuda &&
      !fs::exists(Tools.runtimeLibrary("cuda")))
    return llvm::createStringError(
        "this acc2cuda was built without CUDA Toolkit 13, so it has no runtime for GPUs; configure "
        "and build it again, or use -acc=emulate");
  if (UsesNvcc)
    if (llvm::Error Failure = settleArchitectures(Opts, Tools))
      return Failure;

  return runInScratch(Opts.Verbose, [&](const std::string &Scratch) {
    auto Jobs = planJobs(Opts, Tools, Results, Needs, Scratch);
    if (Jobs && !Opts.Gpu.KeptEnding.empty()) {
      const std::vector<Job> Kept = keepGenerated(Opts, Tools, Results);
      Jobs->insert(Jobs->begin(), Kept.begin(), Kept.end());
    }
    if (Jobs)
      if (llvm::Error Failure = checkNothingIsLost(Opts, Results, *Jobs))
        return decltype(Jobs)(std::move(Failure));
    return Jobs;
  });
}

llvm::Expected<int> compilerMain(const Arguments &Words, Role Driver) {
  auto Parsed = readOptions(Words, Driver);
  if (!Parsed)
    return Parsed.takeError();
  Options &Opts = *Parsed;
  Toolchain Tools = findToolchain(Opts);
  if (Opts.ShowHelp) {
    llvm::outs() << Help << OpenACCFlagsHelp << MoreHelp;
    return 0;
  }
  if (Opts.ShowVersion) {
    printVersion(Opts.As);
    llvm::outs().flush();
    if (Opts.As == Persona::Own)
      return runProgram({Tools.compiler(Driver.Lang), "--version"});
    // NVIDIA's drivers go on to build what is named.
    if (llvm::all_of(Opts.Inputs, [](const Input &In) { return In.Kind == InputKind::LinkerFlag; }))
      return 0;
    std::erase_if(Opts.ForHostCompiler,
                  [](const std::string &Word) { return Word == "-V" || Word == "--version"; });
  }
  if (Opts.As == Persona::Nvidia && (llvm::is_contained(Opts.Flags, "-dumpversion") ||
                                     llvm::is_contained(Opts.Flags, "-dumpfullversion"))) {
    llvm::outs() << NvidiaRelease << '\n';
    return 0;
  }

  const LinkNeeds Needs = Opts.Until == Goal::Link ? inspectLinkInputs(Opts) : LinkNeeds();
  if (llvm::Error Failure = adoptLinkNeeds(Opts, Needs))
    return Failure;
  const bool NamesCuda =
      Opts.Cuda || !Opts.CudaLibraries.empty() ||
      llvm::any_of(Opts.Inputs, [](const Input &In) { return In.Kind == InputKind::Cuda; });
  const bool UsesOpenACC = Opts.OpenACC || needsRuntime(Opts, Needs);
  // NVIDIA's compilers come with CUDA's headers, and find them whatever the flags.
  if (NamesCuda || Opts.As == Persona::Nvidia ||
      (UsesOpenACC && (Opts.target() == Target::Gpu || Needs.UsesCuda)))
    Tools.Cuda = findCudaToolkit(Opts.CudaHome);
  if (Opts.DropsUnknownFlags)
    dropUnknownFlags(Opts, Tools);
  settleRestrict(Opts, Tools);
  if (!Opts.OpenACC && Opts.Until != Goal::Preprocess)
    noteIgnoredDirectives(Opts);

  const bool NamesNoCode = !Needs.UsesRuntime && llvm::all_of(Opts.Inputs, [](const Input &In) {
    return In.Kind == InputKind::LinkerFlag;
  });
  const bool IsQuestion =
      NamesNoCode || !Opts.lastFlag("-print-").empty() || !Opts.lastFlag("-###").empty();
  if (IsQuestion || Opts.Until == Goal::Preprocess || !(UsesOpenACC || NamesCuda))
    return passThrough(Opts, Tools);
  if (llvm::Error Failure = identifyCompilers(Opts, Tools))
    return Failure;
  return build(Opts, Tools, Needs);
}

} // namespace acc2cuda
