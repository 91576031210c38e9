// Finds each compiler's files, mostly by asking it: wrappers and distributions put them anywhere.

#include "acc2cuda/Driver/Toolchain.h"

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Files.h"
#include "acc2cuda/Driver/Names.h"
#include "acc2cuda/Driver/Process.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/FormatVariadic.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/StringSaver.h"

namespace fs = llvm::sys::fs;
namespace path = llvm::sys::path;
using llvm::StringRef;

namespace acc2cuda {

static std::string environment(StringRef Name) {
  return llvm::sys::Process::GetEnv(Name).value_or("");
}

/// Passes over links to this program, which would start it again without end.
static std::string findCompiler(StringRef Variable, llvm::ArrayRef<StringRef> Usual) {
  if (std::string Named = environment(Variable); !Named.empty() && !isThisProgram(Named))
    return Named;
  const std::string Folders = environment("PATH");
  for (const StringRef Name : Usual) {
    if (llvm::sys::findProgramByName(Name) && !isThisProgram(Name))
      return Name.str();
    for (const StringRef Folder : llvm::split(Folders, ':'))
      if (const auto Path = llvm::sys::findProgramByName(Name, Folder);
          Path && !isThisProgram(*Path))
        return *Path;
  }
  return ("/usr/bin/" + Usual.front()).str();
}

Toolchain findToolchain(const Options &Opts) {
  Toolchain Tools;
  const std::string Self = fs::getMainExecutable("acc2cuda", nullptr);
  Tools.Prefix = path::parent_path(path::parent_path(Self));
  Tools.CCompiler = findCompiler("ACC2CUDA_CC", {"gcc", "clang"});
  Tools.CxxCompiler = findCompiler("ACC2CUDA_CXX", {"g++", "clang++"});
  if (!Opts.GccToolchain.empty()) {
    // It names the installation, its folder of programs, or one of those.
    const std::string &Named = Opts.GccToolchain;
    for (const std::string &Folder : {Named + "/bin", Named, path::parent_path(Named).str()})
      if (fs::can_execute(Folder + "/g++")) {
        Tools.CCompiler = Folder + "/gcc";
        Tools.CxxCompiler = Folder + "/g++";
        break;
      }
  }
  if (!Opts.HostCompiler.empty() && !isThisProgram(Opts.HostCompiler))
    (Opts.DriverLanguage == Language::C ? Tools.CCompiler : Tools.CxxCompiler) = Opts.HostCompiler;
  return Tools;
}

static std::string findNvcc(const std::string &Home = {}) {
  if (std::string Named = environment("ACC2CUDA_NVCC"); !Named.empty())
    return Named;
  for (const std::string &Root :
       {Home, environment("NVHPC_CUDA_HOME"), environment("CUDA_HOME"), environment("CUDA_PATH")})
    if (!Root.empty() && fs::can_execute(Root + "/bin/nvcc"))
      return Root + "/bin/nvcc";
  const auto OnPath = llvm::sys::findProgramByName("nvcc");
  return OnPath ? *OnPath : "/usr/local/cuda/bin/nvcc";
}

/// What follows Start, up to the end of its line.
static StringRef restOfLine(StringRef Text, StringRef Start) {
  return Text.split(Start).second.split('\n').first;
}

/// Empty if there is no such file.
static std::string realPath(const llvm::Twine &Path) {
  llvm::SmallString<128> Real;
  return fs::real_path(Path, Real) ? "" : std::string(Real);
}

/// The folders in one of nvcc's settings, such as `INCLUDES="-I/folder"`.
static Arguments foldersIn(StringRef Settings, StringRef Name) {
  llvm::BumpPtrAllocator Memory;
  llvm::StringSaver Saver(Memory);
  llvm::SmallVector<const char *> Words;
  llvm::cl::TokenizeGNUCommandLine(restOfLine(Settings, ("#$ " + Name + "=").str()), Saver, Words);
  Arguments Folders;
  for (StringRef Word : Words) {
    if (Word.starts_with("-I") || Word.starts_with("-L"))
      Word = Word.drop_front(2);
    if (std::string Real = realPath(Word); !Real.empty())
      Folders.push_back(std::move(Real));
  }
  return Folders;
}

/// Reads a toolkit that is laid out as NVIDIA installs it. Asking nvcc starts the host compiler,
/// which takes longer than translating a small file.
static bool findUsualLayout(CudaToolkit &Cuda) {
  const std::string Root = path::parent_path(Cuda.Nvcc).str() + "/..";
  if (!fs::can_execute(Cuda.Nvcc) || !fs::exists(Cuda.Nvcc + ".profile") ||
      !fs::exists(Root + "/include/cuda_runtime.h") ||
      !fs::exists(Root + "/lib64/libcudart_static.a"))
    return false;
  Cuda.IncludeFolders = {realPath(Root + "/include")};
  // CUDA 13 has moved Thrust, CUB and libcu++ there.
  if (std::string Libraries = realPath(Root + "/include/cccl"); !Libraries.empty())
    Cuda.IncludeFolders.push_back(std::move(Libraries));
  Cuda.LibraryFolder = realPath(Root + "/lib64");
  Cuda.Libdevice = Root + "/nvvm/libdevice/libdevice.10.bc";
  return true;
}

std::optional<CudaToolkit> findCudaToolkit(const std::string &Home) {
  CudaToolkit Cuda{.Nvcc = findNvcc(Home)};
  if (findUsualLayout(Cuda))
    return Cuda;
  // nvcc prints its settings before it refuses the input.
  const auto Settings = llvm::expectedToOptional(captureProgram({Cuda.Nvcc, "-v", "no-input"}));
  if (!Settings || !StringRef(Settings->Text).contains("#$ "))
    return std::nullopt;
  for (const char *Name : {"INCLUDES", "SYSTEM_INCLUDES"})
    llvm::append_range(Cuda.IncludeFolders, foldersIn(Settings->Text, Name));
  for (const std::string &Folder : foldersIn(Settings->Text, "LIBRARIES"))
    if (path::filename(Folder) != "stubs")
      Cuda.LibraryFolder = Folder;
  Cuda.Libdevice = restOfLine(Settings->Text, "#$ NVVMIR_LIBRARY_DIR=").str() + "/libdevice.10.bc";
  return Cuda;
}

llvm::Error missingCudaToolkit() {
  return llvm::createStringError(
      "cannot run nvcc as '" + findNvcc() +
      "'; put the CUDA Toolkit's nvcc on PATH or in ACC2CUDA_NVCC, or build with -acc=emulate, "
      "which needs no CUDA Toolkit");
}

static std::string defaultStandard(StringRef Macros, Language Lang) {
  // Both macros give a date, such as 201703L, and a draft's date is before the standard's year.
  const StringRef Date = restOfLine(Macros, Lang == Language::C ? "#define __STDC_VERSION__ "
                                                                : "#define __cplusplus ");
  if (Lang == Language::C)
    return Date > "201710L" ? "-std=gnu23" : "-std=gnu17";
  if (Date > "201703L")
    return "-std=gnu++20";
  return Date > "201402L" ? "-std=gnu++17" : "-std=gnu++14";
}

/// The parser reads these variables itself, and their folders hold no system headers.
static bool isOnUserPath(StringRef Folder) {
  const std::string Folders = environment("CPATH");
  return llvm::any_of(llvm::split(Folders, ':'),
                      [&](StringRef Other) { return fs::equivalent(Folder, Other); });
}

/// Runs the host compiler's preprocessor on a text.
static llvm::Expected<Captured> preprocess(Arguments Command, const Arguments &More,
                                           const std::string &Text) {
  auto Path = holdInMemory(Text);
  if (!Path)
    return Path.takeError();
  append(Command, More);
  append(Command, {"-E", "-w", *Path});
  return captureProgram(Command);
}

static constexpr StringRef KnownTest = "ACC2CUDA_KNOWS";

/// Lists the macros, the search path, and for each feature test that there is a macro of our own.
static llvm::Expected<Captured> probe(Arguments Command) {
  std::string Text;
  for (const char *Test : FeatureTests)
    Text += llvm::formatv("#ifdef {0}\n#define {1}{0}\n#endif\n", Test, KnownTest);
  // In the C locale, because the list's headings are translated.
  Command.insert(Command.begin(), {"env", "LC_ALL=C"});
  return preprocess(Command, {"-dM", "-v"}, Text);
}

static HostPreprocessor readPreprocessor(StringRef Probed, Arguments Command) {
  HostPreprocessor Result;
  for (StringRef Line : llvm::split(Probed, '\n')) {
    if (!Line.consume_front("#define "))
      continue;
    // GCC lists some of the tests among its macros.
    if (Line.consume_front(KnownTest))
      Result.Tests.emplace_back(Line.rtrim());
    else if (!Line.starts_with("__has_"))
      Result.Macros.emplace_back(Line);
  }
  Result.Expand = [Command = std::move(Command)](const std::string &Text) {
    const auto Answer = llvm::expectedToOptional(preprocess(Command, {"-P"}, Text));
    return Answer && Answer->Status == 0 ? Answer->Text : "";
  };
  return Result;
}

llvm::Expected<HostDefaults> askHostDefaults(const Options &Opts, const Toolchain &Tools,
                                             Language Lang) {
  Arguments Command = preprocessorCommand(Opts, Tools, Lang, FlagsTaken::All);
  auto Answer = probe(Command);
  // The flags of a compilation database may be meant for another compiler.
  if (Answer && Answer->Status != 0) {
    Command = preprocessorCommand(Opts, Tools, Lang, FlagsTaken::Portable);
    Answer = probe(Command);
  }
  if (!Answer)
    return Answer.takeError();
  const StringRef Text = Answer->Text;
  if (Answer->Status != 0)
    return llvm::createStringError(
        "the host compiler '" + Tools.compiler(Lang) + "' does not work; name another in " +
        (Lang == Language::C ? "ACC2CUDA_CC" : "ACC2CUDA_CXX") + "\n" + Text.rtrim());

  HostDefaults Host;
  Host.Standard = defaultStandard(Text, Lang);
  Host.OpenMP = restOfLine(Text, "#define _OPENMP ");
  Host.IsClang = Text.contains("#define __clang__ ");
  append(Command, searchFlags(Opts, Tools, Lang));
  Host.Preprocessor = readPreprocessor(Text, std::move(Command));
  const StringRef List = Text.split("<...> search starts here:\n").second.split("End of").first;
  for (const StringRef Line : llvm::split(List.rtrim(), '\n')) {
    const StringRef Folder = Line.trim();
    if (Host.PrivateHeaders.empty() && fs::exists(Folder + "/stdarg.h"))
      Host.PrivateHeaders = Folder;
    else if (!Folder.empty() && !isOnUserPath(Folder))
      Host.IncludeFolders.emplace_back(Folder);
  }
  return Host;
}

llvm::Error identifyCompilers(const Options &Opts, Toolchain &Tools) {
  if (!Opts.Check)
    return llvm::Error::success();
  for (const Language Lang : {Language::C, Language::Cxx}) {
    auto Host = askHostDefaults(Opts, Tools, Lang);
    if (!Host)
      return Host.takeError();
    if (Host->IsClang)
      Tools.CompiledByClang.insert(Lang);
  }
  return llvm::Error::success();
}

Arguments findUnknownFlags(const Options &Opts, const Toolchain &Tools) {
  Arguments Command = {"env", "LC_ALL=C", Tools.compiler(Opts.DriverLanguage)};
  append(Command, Opts.Flags);
  const auto Answer = llvm::expectedToOptional(preprocess(Command, {"-xc"}, ""));
  Arguments Unknown;
  if (Answer)
    for (const StringRef Line : llvm::split(Answer->Text, '\n'))
      if (Line.contains("unrecognized command") || Line.contains("unknown argument"))
        Unknown.emplace_back(Line.split('\'').second.split('\'').first);
  return Unknown;
}

/// Kernels need Volta's independent threads and its matching of lanes.
static constexpr unsigned OldestArchitecture = 70;

std::set<unsigned> askArchitectures(const CudaToolkit &Cuda) {
  std::set<unsigned> Supported;
  if (const auto List = llvm::expectedToOptional(captureProgram({Cuda.Nvcc, "--list-gpu-code"})))
    for (StringRef Line : llvm::split(List->Text, '\n'))
      if (unsigned Number = 0; Line.consume_front("sm_") && llvm::to_integer(Line, Number) &&
                               Number >= OldestArchitecture)
        Supported.insert(Number);
  return Supported;
}

llvm::Expected<std::set<unsigned>> chooseArchitectures(const GpuOptions &Gpu,
                                                       const std::set<unsigned> &Supported,
                                                       const std::set<unsigned> &Present,
                                                       std::vector<std::string> &Warnings) {
  if (Supported.empty())
    return llvm::createStringError("'nvcc --list-gpu-code' names no architecture");
  if (Gpu.AllArchitectures)
    return Supported;
  const auto Name = [](unsigned Number) { return "cc" + std::to_string(Number); };
  const unsigned Oldest = *Supported.begin();

  std::set<unsigned> Chosen;
  for (const unsigned Number : Gpu.Architectures) {
    if (Supported.contains(Number))
      Chosen.insert(Number);
    else if (Number < OldestArchitecture)
      Warnings.push_back(Name(Number) + " is too old for acc2cuda, which begins at " +
                         Name(OldestArchitecture) + ", and is ignored");
    else if (Number < Oldest)
      Warnings.push_back(Name(Number) + " is too old for this CUDA Toolkit, which begins at " +
                         Name(Oldest) + ", and is ignored; CUDA 12 builds for it");
    else
      return llvm::createStringError("this CUDA Toolkit does not know " + Name(Number) +
                                     "; it builds for " +
                                     llvm::join(llvm::map_range(Supported, Name), ", "));
  }
  if (Gpu.NativeArchitecture && Present.empty())
    Warnings.emplace_back("there is no GPU here for -gpu=ccnative to go by");
  if (Chosen.empty() || Gpu.NativeArchitecture)
    for (const unsigned Number : Present)
      if (Number >= Oldest) // A GPU newer than the toolkit runs the PTX of an earlier one.
        Chosen.insert(*std::prev(Supported.upper_bound(Number)));
  if (Chosen.empty())
    Chosen.insert(Oldest);
  return Chosen;
}

} // namespace acc2cuda
