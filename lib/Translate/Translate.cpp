// Calls the layers in order. After an error, what is sound is still planned, to find any others.

#include "acc2cuda/Translate/Translate.h"

#include "acc2cuda/Analysis/AnalysisCache.h"
#include "acc2cuda/Emit/Emit.h"
#include "acc2cuda/Frontend/Frontend.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ProgramStack.h"

namespace acc2cuda {
namespace {

std::vector<RegionSummary> summarise(const Program &P, const Plan &Whole, const Output &Text) {
  std::map<TokenIndex, RegionSummary> Regions;
  for (const FunctionPlan &F : Whole.Functions)
    for (const ConstructPlan &Each : F.Constructs) {
      const Stmt &S = *Each.Construct;
      if (!S.Pragma->isCompute())
        continue;
      RegionSummary Summary{.Where = P.Source.position(S.Range.Begin),
                            .LastLine = P.Source.position(S.Range.End - 1).Line,
                            .Directive = P.Source.spell({S.Range.Begin + 1, S.Pragma->Range.End})};
      for (const Kernel &K : Each.Kernels) {
        Summary.Kernels.push_back(Text.KernelNames.at(K.Range.Begin));
        llvm::append_range(Summary.Schedule, describeSchedule(K));
      }
      for (const DataItem &Item : Each.Data)
        if (!Item.IsCovered)
          Summary.DataMovement.push_back(describe(Item));
      Regions.try_emplace(S.Range.Begin, std::move(Summary));
    }
  const auto Summaries = llvm::make_second_range(Regions);
  return {Summaries.begin(), Summaries.end()};
}

void generate(Program &P, const TranslateOptions &Options, Translation &Result) {
  const auto Wants = [&](Stage Wanted) { return llvm::is_contained(Options.Dumps, Wanted); };
  if (Wants(Stage::Directives))
    Result.Dump += dumpDirectives(P);
  if (Wants(Stage::Program))
    Result.Dump += dumpProgram(P);

  const AnalysisCache Cache;
  const PlanOptions Planning{.ForDevice = Options.Target == Offload::Device,
                             .UsesHostThreads = Options.Target == Offload::Multicore,
                             .PointersAreSafe = Options.PointersAreSafe,
                             .HeapIsManaged = Options.HeapIsManaged,
                             .Optimise = Options.Optimise && !Options.Checks,
                             .Checks = Options.Checks,
                             .Compares = Options.Compares && Options.Target == Offload::Device,
                             .PinsLines = Options.PinsLines};
  const Plan Whole = makePlan(P, P.Report, Planning);
  if (P.Report.hasErrors())
    return;
  if (Wants(Stage::Plan))
    Result.Dump += dumpPlan(Whole, P.Source);

  Output Text = emit(P, Whole, Planning);
  if (P.Report.hasErrors())
    return;
  Result.Regions = summarise(P, Whole, Text);
  Result.HasDeviceCode = Text.HasDeviceCode;
  Result.NeedsDeviceLink = P.Device.NeedsDeviceLink;
  Result.ImpliedFlags.assign(P.ImpliedFlags.begin(), P.ImpliedFlags.end());
  Result.Cuda = std::move(Text.Cuda);
  Result.HostC = std::move(Text.HostC);
}

Translation runLayers(const TranslateOptions &Options) {
  std::unique_ptr<Program> P = readProgram({.Input = Options.Input,
                                            .IsCxx = Options.Lang == Language::Cxx,
                                            .Flags = Options.Flags,
                                            .Host = Options.Host,
                                            .Mode = Options.Mode,
                                            .ForDevice = Options.Target == Offload::Device});
  Translation Result{.HasDirectives = P->HasDirectives, .SystemFiles = P->SystemFiles};
  for (const SourceFile &File : P->Source.Files)
    if (!llvm::is_contained(Result.UserFiles, File.Path))
      Result.UserFiles.push_back(File.Path);
  if (P->HasDirectives && (!P->Report.hasErrors() || !P->Annotated.empty()))
    generate(*P, Options, Result);
  Result.Succeeded = !P->Report.hasErrors();
  Result.Messages = P->Report.sorted();
  // Freeing the trees node by node would take a twentieth of the time.
  llvm::BuryPointer(std::move(P));
  return Result;
}

} // namespace

Translation translate(const TranslateOptions &Options) {
  // Programs that algebra systems write have sums of many thousands of terms, each a level deeper.
  constexpr unsigned StackBytes = 1U << 29;
  Translation Result;
  llvm::runOnNewStack(StackBytes, [&] { Result = runLayers(Options); });
  return Result;
}

} // namespace acc2cuda
