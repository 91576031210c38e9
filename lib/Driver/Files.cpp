// Output goes to a temporary file beside its place, and is renamed when it is whole.

#include "acc2cuda/Driver/Files.h"

#include "llvm/ADT/SmallString.h"
#include "llvm/Support/FileSystem.h"
#include "llvm/Support/MemoryBuffer.h"
#include "llvm/Support/Path.h"

#include <sys/mman.h>

namespace fs = llvm::sys::fs;
using llvm::StringRef;

namespace acc2cuda {

static llvm::Error cannotWrite(StringRef Path, std::error_code Why) {
  return llvm::createStringError("cannot write '" + Path + "': " + Why.message());
}

static llvm::Error writeTo(llvm::raw_fd_ostream &Stream, const OutputFile &File) {
  Stream << File.Text;
  Stream.flush();
  const std::error_code Why = Stream.error();
  Stream.clear_error();
  return Why ? cannotWrite(File.Path, Why) : llvm::Error::success();
}

/// Standard output, a device or a pipe must be written to, and not replaced.
static bool isStream(const std::string &Path) {
  return Path == "-" || Path == "/dev/stdout" || (fs::exists(Path) && !fs::is_regular_file(Path));
}

static llvm::Error writeStream(const OutputFile &File) {
  std::error_code Why;
  llvm::raw_fd_ostream Stream(File.Path, Why);
  return Why ? cannotWrite(File.Path, Why) : writeTo(Stream, File);
}

/// The file that a symbolic link leads to, so that the link stays.
static std::string resolve(const std::string &Path) {
  llvm::SmallString<128> Real;
  return fs::real_path(Path, Real) ? Path : std::string(Real);
}

llvm::Error writeFiles(llvm::ArrayRef<OutputFile> Files) {
  if (Files.empty())
    return llvm::Error::success();
  const OutputFile &File = Files.front();
  if (isStream(File.Path)) {
    if (llvm::Error Failure = writeStream(File))
      return Failure;
    return writeFiles(Files.drop_front());
  }

  const std::string Place = resolve(File.Path);
  llvm::SmallString<128> Pattern = llvm::sys::path::parent_path(Place);
  llvm::sys::path::append(Pattern, ".acc2cuda-%%%%%%%%");
  auto Temporary = fs::TempFile::create(Pattern);
  if (!Temporary)
    return cannotWrite(File.Path, llvm::errorToErrorCode(Temporary.takeError()));
  llvm::raw_fd_ostream Stream(Temporary->FD, /*shouldClose=*/false);
  llvm::Error Failure = writeTo(Stream, File);
  if (!Failure)
    Failure = writeFiles(Files.drop_front());
  if (Failure)
    return llvm::joinErrors(std::move(Failure), Temporary->discard());
  if (llvm::Error NotKept = Temporary->keep(Place))
    return cannotWrite(File.Path, llvm::errorToErrorCode(std::move(NotKept)));
  return llvm::Error::success();
}

llvm::Expected<std::string> readFile(const std::string &Path) {
  auto Buffer = llvm::MemoryBuffer::getFileOrSTDIN(Path);
  if (!Buffer)
    return llvm::createStringError("cannot read '" + Path + "': " + Buffer.getError().message());
  return (*Buffer)->getBuffer().str();
}

llvm::Expected<std::string> holdInMemory(std::string Text) {
  const int Descriptor = memfd_create("acc2cuda", 0);
  if (Descriptor < 0)
    return cannotWrite("a file in memory", llvm::errnoAsErrorCode());
  const OutputFile File{"/proc/self/fd/" + std::to_string(Descriptor), std::move(Text)};
  if (llvm::Error Failure = writeStream(File))
    return Failure;
  return File.Path;
}

llvm::Error checkIsNoInput(StringRef Output, llvm::ArrayRef<std::string> Inputs) {
  if (fs::is_regular_file(Output))
    for (const StringRef Path : Inputs)
      if (fs::equivalent(Output, Path))
        return llvm::createStringError("the output '" + Output + "' would replace the input '" +
                                       Path + "'; name another file");
  return llvm::Error::success();
}

std::string withEnding(StringRef Path, StringRef Ending) {
  return (Path.drop_back(llvm::sys::path::extension(Path).size()) + Ending).str();
}

} // namespace acc2cuda
