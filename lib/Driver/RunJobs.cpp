// Carries out a plan.

#include "acc2cuda/Driver/Jobs.h"
#include "acc2cuda/Driver/Process.h"
#include "acc2cuda/Driver/Registration.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/Program.h"
#include "llvm/Support/raw_ostream.h"

namespace fs = llvm::sys::fs;

namespace acc2cuda {

std::string outputOf(const Job &Step) {
  if (const auto *Run = std::get_if<RunJob>(&Step))
    return Run->Makes;
  if (const auto *Write = std::get_if<WriteJob>(&Step))
    return Write->File.Path;
  if (const auto *Publish = std::get_if<PublishJob>(&Step))
    return Publish->To;
  return {};
}

/// Runs a command, through a response file if the system would refuse its length.
static llvm::Expected<int> runAnyLength(const Arguments &Command, const std::string &Scratch) {
  const std::vector<llvm::StringRef> Words(Command.begin(), Command.end());
  if (llvm::sys::commandLineFitsWithinSystemLimits(Command[0], Words))
    return runProgram(Command);
  OutputFile Response{Scratch + "/arguments"};
  llvm::raw_string_ostream Text(Response.Text);
  for (const llvm::StringRef Word : llvm::drop_begin(Words)) {
    llvm::sys::printArg(Text, Word, /*Quote=*/true);
    Text << '\n';
  }
  if (llvm::Error Failure = writeFiles(Response))
    return Failure;
  return runProgram({Command[0], "@" + Response.Path});
}

static llvm::Error perform(const WriteJob &Write) { return writeFiles(Write.File); }

static llvm::Error perform(const PublishJob &Publish) {
  auto Text = readFile(Publish.From);
  if (!Text)
    return Text.takeError();
  return writeFiles(OutputFile{Publish.To, std::move(*Text)});
}

static llvm::Error perform(const AliasJob &Link) {
  llvm::SmallString<128> Existing;
  std::error_code Why = fs::real_path(Link.Existing, Existing);
  if (!Why)
    Why = fs::create_link(Existing, Link.Alias);
  return Why ? llvm::createFileError(Link.Existing, Why) : llvm::Error::success();
}

static llvm::Error perform(const RegisterJob &Register) {
  auto Text = readFile(Register.Assembly);
  if (!Text)
    return Text.takeError();
  *Text += registrationOf(*Register.Image, *Text, Register.FatBinary);
  return writeFiles(OutputFile{Register.Assembly, std::move(*Text)});
}

llvm::Expected<int> runJobs(llvm::ArrayRef<Job> Jobs, const std::string &Scratch, bool Verbose) {
  const auto Perform = llvm::makeVisitor(
      [&](const RunJob &Run) -> llvm::Expected<int> {
        if (Verbose)
          llvm::errs() << showCommand(Run.Command) << '\n';
        auto Status = runAnyLength(Run.Command, Scratch);
        // A program that fails removes its output itself; one that is killed cannot.
        if (!Status && fs::is_regular_file(Run.Makes))
          std::ignore = fs::remove(Run.Makes);
        return Status;
      },
      [](const auto &Other) -> llvm::Expected<int> {
        if (llvm::Error Failure = perform(Other))
          return Failure;
        return 0;
      });
  for (const Job &Step : Jobs)
    if (auto Status = std::visit(Perform, Step); !Status || *Status != 0)
      return Status;
  return 0;
}

} // namespace acc2cuda
