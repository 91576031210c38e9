// The steps from translated sources to objects and programs: planned as values, then run.

#ifndef ACC2CUDA_DRIVER_JOBS_H
#define ACC2CUDA_DRIVER_JOBS_H

#include "acc2cuda/Driver/Files.h"
#include "acc2cuda/Driver/Objects.h"
#include "acc2cuda/Driver/Toolchain.h"

#include <variant>

namespace acc2cuda {

struct RunJob {
  Arguments Command;
  /// A file outside the scratch folder to remove if the command does not finish.
  std::string Makes;
};

struct WriteJob {
  OutputFile File;
};

/// Gives a finished file its real name.
struct PublishJob {
  std::string From;
  std::string To;
};

/// Gives a file a second name, which nvcc will understand.
struct AliasJob {
  std::string Existing;
  std::string Alias;
};

/// Appends to the host's assembly what ties it to device code that Clang compiled.
struct RegisterJob {
  std::string Assembly;
  const DeviceImage *Image = nullptr;
  /// Empty for the emulator.
  std::string FatBinary;
};

using Job = std::variant<RunJob, WriteJob, PublishJob, AliasJob, RegisterJob>;

/// One for each of Options::Inputs; empty for an input with no directives.
using Translations = std::vector<std::optional<Translation>>;

/// Whether nvcc compiles the input, or its PTX.
bool needsNvcc(const Options &Opts, const Input &Source, const std::optional<Translation> &Result);

/// Adds to Opts what the link inputs were built with. Fails on a mixture that cannot work.
llvm::Error adoptLinkNeeds(Options &Opts, const LinkNeeds &Needs);

/// Whether the link needs acc2cuda's runtime.
bool needsRuntime(const Options &Opts, const LinkNeeds &Needs);

/// Intermediate files go in the folder Scratch, which is the caller's to make and remove.
llvm::Expected<std::vector<Job>> planJobs(const Options &Opts, const Toolchain &Tools,
                                          const Translations &Results, const LinkNeeds &Needs,
                                          const std::string &Scratch);

/// The file that a job creates or replaces, where it is known.
std::string outputOf(const Job &Step);

/// Stops at the first program that fails, and gives its exit status.
llvm::Expected<int> runJobs(llvm::ArrayRef<Job> Jobs, const std::string &Scratch, bool Verbose);

} // namespace acc2cuda

#endif // ACC2CUDA_DRIVER_JOBS_H
