// Gives the drivers arbitrary command lines, and plans the jobs of those that they accept. No job
// is run. Words end at a space.

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Jobs.h"

#include "llvm/ADT/StringExtras.h"

#include <cstdlib>

using namespace acc2cuda;

static void plan(Options Opts) {
  static const Toolchain Tools{"/p", "gcc", "g++", CudaToolkit{"nvcc", {"/include"}, "/lib"}};
  std::vector<std::string> Warnings;
  llvm::consumeError(chooseArchitectures(Opts.Gpu, {75, 80, 90}, {}, Warnings).takeError());
  passThroughCommand(Opts, Tools);
  if (llvm::Error Failure = adoptLinkNeeds(Opts, {}))
    return llvm::consumeError(std::move(Failure));
  Translations Results;
  for (const Input &In : Opts.Inputs) {
    Results.emplace_back();
    if (!Opts.OpenACC || In.Kind > InputKind::Cxx)
      continue;
    translateOptions(Opts, Tools, {}, In);
    Results.back() = {.Succeeded = true, .HasDirectives = true, .HasDeviceCode = true};
  }
  auto Jobs = planJobs(Opts, Tools, Results, {}, "/scratch");
  if (!Jobs)
    return llvm::consumeError(Jobs.takeError());
  for (const Job &Step : *Jobs)
    if (const auto *Run = std::get_if<RunJob>(&Step); Run != nullptr && Run->Command.empty())
      std::abort();
}

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t *Data, size_t Size) {
  const std::string Line(Data, Data + Size);
  if (Line.find('\0') != std::string::npos)
    return -1;
  Arguments Words;
  for (const llvm::StringRef Word : llvm::split(Line, ' '))
    Words.emplace_back(Word);
  const Options Opts = parseOptions(Words, Size % 2 == 0 ? Language::C : Language::Cxx, {},
                                    Size % 3 == 0 ? Persona::Nvidia : Persona::Own);
  if (Opts.Errors.empty())
    plan(Opts);
  return 0;
}
