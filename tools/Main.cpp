// Picks a program by the name it was started under. One executable keeps one copy of Clang.

#include "Tools.h"

#include "acc2cuda/Driver/Banner.h"
#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Process.h"
#include "acc2cuda/Driver/Scan.h"

#include "llvm/ADT/SmallVector.h"
#include "llvm/Support/CommandLine.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/InitLLVM.h"
#include "llvm/Support/Path.h"
#include "llvm/Support/PrettyStackTrace.h"
#include "llvm/Support/Process.h"
#include "llvm/Support/WithColor.h"
#include "llvm/TargetParser/Host.h"
#include "llvm/TargetParser/Triple.h"

#include <csignal>
#include <malloc.h>

using llvm::StringRef;

namespace acc2cuda {

static StringRef ProgramName;

const char OpenACCFlagsHelp[] =
    R"(  -acc[=TARGET]     Where compute regions run. ACC2CUDA_TARGET overrides TARGET.
                      gpu        an NVIDIA GPU, or the host if there is none (the default)
                      emulate    the same kernels on an emulated device; needs no CUDA Toolkit
                      multicore  OpenMP threads
                      host       one thread
                      strict     with any of these: spellings that OpenACC forbids are errors
  -gpu=LIST         ccXY, ccnative, ccall   architectures (default: this machine's GPU)
                    managed, pinned         where malloc and new take memory from
                    [no]fastmath, [no]fma, [no]flushz, maxregcount:N, lineinfo, debug, ptxinfo
                    [no]rdc                 relocatable device code (default: where needed)
                    keep                    keep the generated CUDA beside the output, as NAME.acc.gpu
                    autocompare             run each region on the host too, and compare
  -acc-check        With -acc=emulate: the program reports stale data, bad accesses and races.
  -acc-device-compiler=nvcc|clang  By default Clang compiles only what nvcc cannot.
  -acc-disable-pass=LIST  Turn optimisations off, to narrow down a fault.
  -Minfo=accel      Say what became of each directive and loop.
  -Msafeptr         Promise that pointers do not overlap.
)";

void printVersion(Persona As) {
  if (As == Persona::Own) {
    llvm::outs() << ProgramName << " " ACC2CUDA_VERSION " (OpenACC 3.3)\n";
    return;
  }
  // Scripts look for the release on the second line, and for the maker's phrase after it.
  const llvm::Triple Machine(llvm::sys::getProcessTriple());
  llvm::outs() << '\n'
               << ProgramName << ' ' << NvidiaRelease << "-0 64-bit target on "
               << (Machine.isX86() ? "x86-64" : Machine.getArchName()) << " Linux -tp px\n"
               << "This is acc2cuda " ACC2CUDA_VERSION " (OpenACC 3.3), standing in for the "
               << (ProgramName.starts_with("pg") ? "PGI" : "NVIDIA") << " Compilers and Tools.\n"
               << "It is not a product of NVIDIA's.\n";
}

void printWarning(const llvm::Twine &Message) {
  llvm::WithColor::warning(llvm::errs(), ProgramName) << Message << '\n';
}

void printNote(const llvm::Twine &Message) {
  llvm::WithColor::note(llvm::errs(), ProgramName) << Message << '\n';
}

llvm::Expected<Options> readOptions(const Arguments &Words, Role Driver) {
  Options Opts = parseOptions(
      Words, Driver.Lang, llvm::sys::Process::GetEnv("ACC2CUDA_TARGET").value_or(""), Driver.As);
  // A driver that launches one of NVIDIA's names stands in for it.
  if (isThisProgram(Opts.HostCompiler))
    Opts.As = roleOf(Opts.HostCompiler).As;
  // A link repeats the flags of the compilations, which have had their warnings.
  if (std::ranges::any_of(Opts.Inputs, &Input::isSource))
    for (const std::string &Message : Opts.Warnings)
      printWarning(Message);
  llvm::Error Failures = llvm::Error::success();
  for (const std::string &Message : Opts.Errors)
    Failures = llvm::joinErrors(std::move(Failures), llvm::createStringError(llvm::Twine(Message)));
  if (Failures)
    return Failures;
  return Opts;
}

std::string preprocessed(Arguments Command) {
  append(Command, {"-E", "-w"});
  return llvm::expectedToOptional(captureProgram(Command)).value_or(Captured()).Text;
}

void settleRestrict(Options &Opts, const Toolchain &Tools) {
  const auto Settles = [](StringRef Flag) {
    return Flag == "-Urestrict" || Flag.split('=').first == "-Drestrict";
  };
  if (llvm::any_of(Opts.Flags, Settles))
    return;
  for (Input &Source : Opts.Inputs) {
    if (!Source.mayHoldDirectives() || Source.Kind == InputKind::C)
      continue;
    // A pipe can be read only once.
    bool IsKeyword = Opts.OpenACC;
    if (llvm::sys::fs::is_regular_file(Source.Text)) {
      const std::string Text = preprocessed(hostCommand(Opts, Tools, Source));
      IsKeyword = usesRestrictKeyword(Text);
      Source.ShowsDirectives = !scanPreprocessed(Text).empty();
    }
    if (IsKeyword) {
      for (Arguments *Flags : {&Opts.Flags, &Opts.ForHostCompiler})
        Flags->emplace_back("-Drestrict=__restrict__");
      return;
    }
  }
}

llvm::Expected<std::string> readSource(const std::string &Path) {
  auto Text = readFile(Path);
  if (Text && (Text->starts_with("\xFF\xFE") || Text->starts_with("\xFE\xFF") ||
               StringRef(*Text).take_front(4).count('\0') == 2))
    return llvm::createStringError("'" + Path + "' is saved as UTF-16; save it as UTF-8");
  return Text;
}

std::vector<OutputFile> generatedFiles(const Options &Opts, const Toolchain &Tools,
                                       const Input &Source, const Translation &Result,
                                       const std::string &CudaPath) {
  const bool ToTerminal = CudaPath == "-";
  const std::string Name =
      ToTerminal ? withEnding(llvm::sys::path::filename(Source.Text), ".cu") : CudaPath;
  std::vector<OutputFile> Files = {
      {CudaPath, makeBanner(Opts, Tools, Source, Result, Name) + Result.Cuda}};
  if (Source.Kind == InputKind::C && ToTerminal)
    Files[0].Text += "\n/* " + hostHalfPath(Name) + " */\n" + Result.HostC;
  else if (Source.Kind == InputKind::C)
    Files.push_back({CudaPath == "/dev/null" ? CudaPath : hostHalfPath(CudaPath), Result.HostC});
  return Files;
}

static llvm::Expected<int> dispatch(Role Named, llvm::ArrayRef<const char *> CommandLine) {
  llvm::SmallVector<const char *> Expanded(CommandLine);
  llvm::BumpPtrAllocator Memory;
  if (llvm::Error Failure = llvm::cl::ExpansionContext(Memory, llvm::cl::TokenizeGNUCommandLine)
                                .expandResponseFiles(Expanded))
    return Failure;
  const Arguments Words(Expanded.begin(), Expanded.end());
  if (Named.Kind == Tool::Compiler)
    return compilerMain(Words, Named);
  return Named.Kind == Tool::Info ? infoMain(Words) : translatorMain(Words);
}

} // namespace acc2cuda

int main(int Count, const char **Words) {
  const llvm::InitLLVM Initialised(Count, Words);
  llvm::setBugReportMsg("acc2cuda: internal failure. The fault is acc2cuda's, not your program's; "
                        "this is what it was working on:\n");
  // A limit on file size is then an error from write, like a full disk.
  std::signal(SIGXFSZ, SIG_IGN);
#ifdef M_TOP_PAD
  // glibc would grow the heap of the translating thread by one system call a page.
  mallopt(M_TOP_PAD, 64 << 20);
#endif
  acc2cuda::ProgramName = llvm::sys::path::filename(Words[0]);
  auto Status = acc2cuda::dispatch(acc2cuda::roleOf(Words[0]), {Words + 1, Words + Count});
  if (Status)
    return *Status;
  llvm::handleAllErrors(Status.takeError(), [](const llvm::ErrorInfoBase &Failure) {
    llvm::WithColor::error(llvm::errs(), acc2cuda::ProgramName) << Failure.message() << '\n';
  });
  return 1;
}
