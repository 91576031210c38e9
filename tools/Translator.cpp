// acc2cuda: translates one file, and shows what it made of it.

#include "Tools.h"

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Report/Report.h"

#include "clang/Tooling/JSONCompilationDatabase.h"
#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/VirtualFileSystem.h"

namespace path = llvm::sys::path;
using llvm::StringRef;

namespace acc2cuda {
namespace {

constexpr char Help[] =
    R"(Usage: acc2cuda [OPTIONS] FILE [-o OUT.cu] [-p BUILD_DIR] [-- COMPILER FLAGS]

Translates a C or C++ file with OpenACC directives into CUDA. C++ gives OUT.cu; C gives the kernels
in OUT.cu and the rest in OUT.host.c. A comment at the top of OUT.cu says how to build it.

  -o FILE           Where to write (default: standard output).
  -p BUILD_DIR      Take FILE's flags from BUILD_DIR/compile_commands.json.
  --html            Write a page that shows the source beside its CUDA.
  --json            Write every message and remark as JSON.
  --dump=STAGES     Write stages of the translation: directives, program, lower, any pass, plan.
  -MD, -MMD         Also write the files that were read, for Make (with -MF, -MT and -MP).
)";

enum class Product : std::uint8_t { Cuda, Page, Json, Dump };

/// The translator's own options. All else is read as the drivers read it.
struct Request {
  Product Wanted = Product::Cuda;
  std::vector<std::string> Dumps;
  std::string BuildFolder;
  Arguments Rest;
};

} // namespace

static llvm::Error takeStages(StringRef List, Request &Asked) {
  for (const StringRef Name : llvm::split(List, ',')) {
    if (!llvm::is_contained(stageNames(), Name))
      return llvm::createStringError("--dump knows no stage '" + Name + "'; the stages are " +
                                     llvm::join(stageNames(), ", "));
    Asked.Dumps.emplace_back(Name);
  }
  return llvm::Error::success();
}

static llvm::Expected<Request> readRequest(llvm::ArrayRef<std::string> Words) {
  Request Asked{.Rest = {"-acc"}};
  while (!Words.empty()) {
    StringRef Word = Words.consume_front();
    if (Word == "--") {
      llvm::append_range(Asked.Rest, std::exchange(Words, {}));
    } else if (Word == "--html") {
      Asked.Wanted = Product::Page;
    } else if (Word == "--json") {
      Asked.Wanted = Product::Json;
    } else if (Word.consume_front("--dump=")) {
      Asked.Wanted = Product::Dump;
      if (llvm::Error Failure = takeStages(Word, Asked))
        return Failure;
    } else if (Word == "-p" && !Words.empty()) {
      Asked.BuildFolder = Words.consume_front();
    } else if (Word.consume_front("-p=")) {
      Asked.BuildFolder = Word;
    } else if (Word == "-p" ||
               (Word.starts_with("--") && Word != "--help" && Word != "--version")) {
      return llvm::createStringError("cannot use '" + Word + "' here; --help lists the options");
    } else {
      Asked.Rest.emplace_back(Word);
    }
  }
  return Asked;
}

/// Makes a flag that names a file or a folder mean the same from any working folder.
static std::string anchor(StringRef Flag, StringRef Folder) {
  for (const StringRef Prefix : {"-I", "-isystem", "-iquote", "-idirafter", "-include", "-imacros"})
    if (StringRef Named = Flag; Named.consume_front(Prefix) && path::is_relative(Named) &&
                                llvm::sys::fs::exists(Folder + "/" + Named))
      return (Prefix + Folder + "/" + Named).str();
  return Flag.str();
}

/// Puts the flags that a build uses for the input before those of the command line.
static llvm::Error takeFlagsFromBuild(const std::string &Folder, const Request &Asked,
                                      Options &Opts) {
  namespace tooling = clang::tooling;
  const std::string Listing =
      llvm::sys::fs::is_directory(Folder) ? Folder + "/compile_commands.json" : Folder;
  std::string Why;
  auto Listed = tooling::JSONCompilationDatabase::loadFromFile(Listing, Why,
                                                               tooling::JSONCommandLineSyntax::Gnu);
  if (!Listed)
    return llvm::createStringError("cannot read '" + Listing + "': " + Why);
  const auto Database =
      tooling::expandResponseFiles(std::move(Listed), llvm::vfs::createPhysicalFileSystem());
  const Input Source = Opts.Inputs.front();
  llvm::SmallString<128> Absolute(Source.Text);
  std::ignore = llvm::sys::fs::make_absolute(Absolute);
  path::remove_dots(Absolute, /*remove_dot_dot=*/true);
  const auto Commands = Database->getCompileCommands(Absolute);
  if (Commands.empty() || Commands[0].CommandLine.empty())
    return llvm::createStringError("'" + Listing + "' has no command for '" + Source.Text + "'");

  Arguments Words(Commands[0].CommandLine.begin() + 1, Commands[0].CommandLine.end());
  const Language Lang =
      StringRef(Commands[0].CommandLine[0]).contains("++") ? Language::Cxx : Language::C;
  const Persona As = roleOf(Commands[0].CommandLine[0]).As;
  const Options Built = parseOptions(Words, Lang, {}, As);
  append(Words, Asked.Rest);
  Options Both = parseOptions(Words, Lang, {}, As);
  for (std::size_t Index = 0; Index < std::min(Built.Flags.size(), Both.Flags.size()); ++Index)
    Both.Flags[Index] = anchor(Both.Flags[Index], Commands[0].Directory);
  // The build's own mention of the file has its language: g++ takes a .c file for C++.
  const auto Mention = llvm::find_if(Both.Inputs, [](const Input &In) { return In.isSource(); });
  Both.Inputs = {{Mention->Kind, Source.Text}};
  Both.Output = Opts.Output;
  Both.Depfile = Opts.Depfile;
  if (Opts.NamedTarget) {
    Both.NamedTarget = Opts.NamedTarget;
    Both.FallsBackOnThreads = Opts.FallsBackOnThreads;
  }
  Opts = std::move(Both);
  return llvm::Error::success();
}

static llvm::Error checkOneSource(Options &Opts) {
  std::erase_if(Opts.Inputs, [](const Input &In) { return In.Kind == InputKind::LinkerFlag; });
  if (Opts.Inputs.size() != 1)
    return llvm::createStringError("name one C or C++ file to translate; --help says more");
  if (!Opts.Inputs[0].mayHoldDirectives())
    return llvm::createStringError("the name '" + Opts.Inputs[0].Text +
                                   "' does not tell its language; put -x c or -x c++ before it");
  return llvm::Error::success();
}

/// The page, the JSON or the dump.
static std::string report(Product Wanted, const Translation &Result, const std::string &Path,
                          const std::string &Source) {
  std::string Text = Result.Dump;
  llvm::raw_string_ostream Out(Text);
  if (Wanted == Product::Page)
    printPage(Out, Result, Path, Source);
  else if (Wanted == Product::Json)
    printDiagnosticsAsJson(Out, Result.Messages);
  return Text;
}

static llvm::Expected<int> translateFile(const Request &Asked, Options &Opts) {
  const Input &Source = Opts.Inputs.front();
  auto Text = readSource(Source.Text);
  if (!Text)
    return Text.takeError();
  Toolchain Tools = findToolchain(Opts);
  if (Opts.target() == Target::Gpu || Opts.As == Persona::Nvidia)
    Tools.Cuda = findCudaToolkit(Opts.CudaHome);
  if (llvm::Error Failure = identifyCompilers(Opts, Tools))
    return Failure;
  settleRestrict(Opts, Tools);
  auto Host = askHostDefaults(Opts, Tools, Source.language());
  if (!Host)
    return Host.takeError();
  TranslateOptions Job = translateOptions(Opts, Tools, *Host, Source);
  Job.Dumps = Asked.Dumps;
  if (Asked.Wanted == Product::Cuda && Job.Lines == LineMarkers::Exact &&
      Opts.lastFlag("-g").empty())
    Job.Lines = LineMarkers::ForReader;
  Translation Result = translate(Job);
  if (llvm::Error Failure = completeWithClang(Opts, Tools, *Host, Source, Result))
    return Failure;
  if (Result.Succeeded && Result.IsForClang && Asked.Wanted == Product::Cuda)
    printNote("the device code of '" + Source.Text +
              "' is more than nvcc takes, so only the drivers can build it");
  if (Asked.Wanted != Product::Json)
    printDiagnostics(llvm::errs(), Result.Messages,
                     Opts.ShowRemarks ? Remarks::Show : Remarks::Hide);
  // JSON and dumps are wanted most when something is wrong.
  if (!Result.Succeeded && (Asked.Wanted == Product::Cuda || Asked.Wanted == Product::Page))
    return 1;

  const std::string Output = Opts.Output.empty() ? "-" : Opts.Output;
  std::vector<OutputFile> Files;
  if (Asked.Wanted == Product::Cuda) {
    if (Result.HasDirectives)
      if (llvm::Error Failure = checkFlagsReachDevice(Opts, Source, &Result))
        return Failure;
    if (!Result.HasDirectives) {
      printWarning("'" + Source.Text + "' has no OpenACC directives, and is copied as it is");
      StringRef Copy = *Text;
      Copy.consume_front("\xEF\xBB\xBF");
      (Source.Kind == InputKind::C ? Result.HostC : Result.Cuda) = Copy;
    }
    Files = generatedFiles(Opts, Tools, Source, Result, Output);
  } else {
    Files = {{Output, report(Asked.Wanted, Result, Source.Text, *Text)}};
  }
  if (Opts.Depfile.Wanted && Result.Succeeded)
    Files.push_back(makeDepfile(completeDepfile(Opts.Depfile, Output), Result));

  Arguments Inputs = {Source.Text};
  append(Inputs, Result.UserFiles);
  append(Inputs, Result.SystemFiles);
  for (const OutputFile &File : Files)
    if (llvm::Error Failure = checkIsNoInput(File.Path, Inputs))
      return Failure;
  if (llvm::Error Failure = writeFiles(Files))
    return Failure;
  return Result.Succeeded ? 0 : 1;
}

llvm::Expected<int> translatorMain(const Arguments &Words) {
  auto Asked = readRequest(Words);
  if (!Asked)
    return Asked.takeError();
  auto Opts = readOptions(Asked->Rest, {});
  if (!Opts)
    return Opts.takeError();
  if (Opts->ShowHelp)
    llvm::outs() << Help << OpenACCFlagsHelp << "\nPasses: " << llvm::join(optionalPasses(), ", ")
                 << "\n";
  else if (Opts->ShowVersion)
    printVersion();
  if (Opts->ShowHelp || Opts->ShowVersion)
    return 0;
  if (llvm::Error Failure = checkOneSource(*Opts))
    return Failure;
  if (Opts->Depfile.Wanted && Opts->Output.empty())
    return llvm::createStringError("a depfile needs a target; name the output with -o");
  if (!Asked->BuildFolder.empty())
    if (llvm::Error Failure = takeFlagsFromBuild(Asked->BuildFolder, *Asked, *Opts))
      return Failure;
  return translateFile(*Asked, *Opts);
}

} // namespace acc2cuda
