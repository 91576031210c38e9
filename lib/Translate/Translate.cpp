// Calls the layers in order. After an error, what is sound is still lowered, to find any others.

#include "acc2cuda/Translate/Translate.h"

#include "acc2cuda/Analysis/AnalysisCache.h"
#include "acc2cuda/Emit/Emit.h"
#include "acc2cuda/Frontend/Frontend.h"
#include "acc2cuda/IR/Describe.h"
#include "acc2cuda/Lower/Lower.h"
#include "acc2cuda/Passes/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/Support/BuryPointer.h"
#include "llvm/Support/ProgramStack.h"

namespace acc2cuda {
namespace {

/// For each construct, a line for each fused kernel that it is a part of.
std::map<const Stmt *, std::vector<std::string>> describeFusions(const SourceText &Source,
                                                                 const Module &M) {
  std::map<const Stmt *, std::vector<std::string>> Result;
  const auto LineOf = [&](const op::Kernel *K) {
    return std::to_string(Source.position(K->Root->Range.Begin).Line);
  };
  for (const Node &Fusion : M.Fusions) {
    const std::vector<const op::Kernel *> Parts = opsOf<op::Kernel>(Fusion);
    const std::string Text =
        "fused where the launch allows: lines " + llvm::join(llvm::map_range(Parts, LineOf), ", ");
    for (const op::Kernel *Each : Parts)
      if (!llvm::is_contained(Result[Each->Construct], Text))
        Result[Each->Construct].push_back(Text);
  }
  return Result;
}

RegionSummary summarise(const SourceText &Source, const Node &Region, const Output &Text) {
  const Stmt &S = *Region.get<op::Construct>().Directive;
  RegionSummary Summary{.Where = Source.position(S.Range.Begin),
                        .LastLine = Source.position(S.Range.End - 1).Line,
                        .Directive = Source.spell({S.Range.Begin + 1, S.Pragma->Range.End})};
  for (const Node *Kernel : nodesOf<op::Kernel>(Region))
    if (const auto &K = Kernel->get<op::Kernel>(); K.Suffix.empty()) {
      Summary.Kernels.push_back(Text.KernelNames.at(K.Root->Range.Begin));
      llvm::append_range(Summary.Schedule, describeSchedule(*Kernel));
    }
  for (const op::Map *Each : opsOf<op::Map>(Region))
    if (!Each->Item.IsCovered && !llvm::is_contained(Summary.DataMovement, describe(Each->Item)))
      Summary.DataMovement.push_back(describe(Each->Item));
  return Summary;
}

void generate(const Program &P, Diagnostics &Report, const TranslateOptions &Options,
              Translation &Result) {
  const auto Wants = [&](const std::string &Stage) {
    return llvm::is_contained(Options.Dumps, Stage);
  };
  if (Wants("directives"))
    Result.Dump += dumpDirectives(P);
  if (Wants("program"))
    Result.Dump += dumpProgram(P);

  const std::vector<std::string> Optional = optionalPasses();
  for (const std::string &Name : Options.DisabledPasses)
    if (!llvm::is_contained(Optional, Name))
      Report.add({.Where = {Options.Input},
                  .Message = "-acc-disable-pass knows no '" + Name + "'; it takes " +
                             llvm::join(Optional, ", ")});

  const AnalysisCache Cache;
  const CodegenOptions Codegen{
      .ForDevice = Options.Target == Offload::Device,
      .UsesHostThreads = Options.UsesHostThreads,
      .PointersAreSafe = Options.PointersAreSafe,
      .HeapIsManaged = Options.HeapIsManaged,
      .Optimise = Options.Optimise && !Options.Checks,
      .Checks = Options.Checks,
      .Compares = Options.Compares && Options.Target == Offload::Device,
      // Clang's messages and stops name lines.
      .Lines = P.Device.IsForClang && Options.Lines == LineMarkers::ForReader ? LineMarkers::Exact
                                                                              : Options.Lines,
      .DisabledPasses = Options.DisabledPasses};
  Module M = lower(P, Report, Codegen);
  if (Report.hasErrors())
    return;
  const auto DumpAfter = [&](const std::string &Stage) {
    if (Wants(Stage))
      Result.Dump += (Options.Dumps.size() > 1 ? "// " + Stage + "\n" : "") + dump(P, M, Codegen);
  };
  DumpAfter("lower");
  runPasses(M, P, Report, Codegen, DumpAfter);
  if (Report.hasErrors())
    return;
  DumpAfter("plan");

  Output Text = emit(P, M, Codegen);
  auto Fusions = describeFusions(P.Source, M);
  for (const FunctionTree &F : M.Functions)
    for (const Node *Each : nodesOf<op::Construct>(F.Host))
      if (const Stmt *S = Each->get<op::Construct>().Directive; S->Pragma->isCompute()) {
        Result.Regions.push_back(summarise(P.Source, *Each, Text));
        llvm::append_range(Result.Regions.back().Schedule, Fusions[S]);
      }
  Result.HasDeviceCode = Text.HasDeviceCode;
  Result.NeedsDeviceLink = P.Device.NeedsDeviceLink;
  llvm::append_range(Result.Imports, P.Device.Imports);
  llvm::append_range(Result.Exports, P.Device.Exports);
  Result.IsForClang = P.Device.IsForClang && Text.HasDeviceCode;
  Result.HasVirtualCalls = P.Device.HasVirtualCalls;
  Result.ImpliedFlags.assign(P.ImpliedFlags.begin(), P.ImpliedFlags.end());
  Result.Cuda = std::move(Text.Cuda);
  Result.HostC = std::move(Text.HostC);
}

void takeSubscriptsAsLengths(Program &P) {
  const auto MovesData = [](const Clause &C) { return C.Kind <= ClauseKind::Device; };
  for (Directive &D : P.Directives)
    for (Clause &Each : llvm::make_filter_range(D.Clauses, MovesData))
      for (Operand &Item : Each.Operands)
        if (!llvm::is_contained({ClauseKind::Attach, ClauseKind::Detach, ClauseKind::UseDevice},
                                Each.Kind) &&
            llvm::none_of(Item.Subscripts, std::mem_fn(&Subscript::IsSection)))
          for (Subscript &Single : Item.Subscripts)
            Single = {.Length = Single.Start, .IsSection = true};
}

Translation runLayers(const TranslateOptions &Options) {
  std::unique_ptr<Program> P = readProgram({.Input = Options.Input,
                                            .IsCxx = Options.Lang == Language::Cxx,
                                            .Flags = Options.Flags,
                                            .Host = Options.Host,
                                            .Mode = Options.Mode,
                                            .ForDevice = Options.Target == Offload::Device,
                                            .UsesHostThreads = Options.UsesHostThreads,
                                            .Compiler = Options.Compiler});
  if (Options.SubscriptsAreLengths)
    takeSubscriptsAsLengths(*P);
  Translation Result{.HasDirectives = P->HasDirectives, .SystemFiles = P->SystemFiles};
  for (const SourceFile &File : P->Source.Files)
    if (!llvm::is_contained(Result.UserFiles, File.Path))
      Result.UserFiles.push_back(File.Path);
  Diagnostics Report = P->Report;
  if (P->HasDirectives && (!Report.hasErrors() || !P->Annotated.empty()))
    generate(*P, Report, Options, Result);
  Result.Succeeded = !Report.hasErrors();
  Result.Messages = Report.sorted();
  // Freeing the trees node by node would take a twentieth of the time.
  llvm::BuryPointer(std::move(P));
  return Result;
}

} // namespace

std::vector<std::string> stageNames() {
  std::vector<std::string> Names{"directives", "program", "lower"};
  llvm::append_range(Names, passNames());
  Names.emplace_back("plan");
  return Names;
}

std::vector<std::string> optionalPasses() { return llvm::ArrayRef(passNames()).drop_back(); }

Translation translate(const TranslateOptions &Options) {
  // Programs that algebra systems write have sums of many thousands of terms, each a level deeper.
  constexpr unsigned StackBytes = 1U << 29;
  Translation Result;
  llvm::runOnNewStack(StackBytes, [&] { Result = runLayers(Options); });
  return Result;
}

} // namespace acc2cuda
