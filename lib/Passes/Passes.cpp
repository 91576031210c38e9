// Lists the passes in order, and runs them.

#include "Pass.h"
#include "acc2cuda/Source/CrashNote.h"

#include "llvm/Support/ErrorHandling.h"

namespace acc2cuda {

namespace {

struct Pass {
  const char *Name;
  void (*Run)(Module &, const PassContext &);
  /// It runs at -O0 too.
  bool IsAskedFor = false;
};

constexpr Pass Pipeline[] = {
    {"stage-caches", stageCaches, true},
    {"tile-registers", tileRegisters},
    {"tile-transposes", tileTransposes},
    {"privatise-reductions", privatiseReductions},
    {"privatise-atomics", privatiseAtomics},
    {"aggregate-captures", aggregateCaptures},
    {"coarsen-threads", coarsenThreads},
    {"share-work-arrays", shareWorkArrays},
    {"fold-tables", foldTables},
    {"stage-tables", stageTables},
    {"batch-loads", batchLoads},
    {"restrict", addRestrict, true},
    {"unroll", unrollLoops},
    {"defer-waits", deferWaits},
    {"keep-results", keepResults},
    {"fuse-regions", fuseRegions},
    {"merge-instantiations", mergeInstantiations, true},
};

void verifyAfter(const std::string &Step, const Module &M, const SourceText &Source) {
  for (const FunctionTree &F : M.Functions)
    if (const std::optional<std::string> Fault = verify(F)) {
      const CrashNote Note(Source, F.Host.Range.Begin, "verifying '" + F.Source->Code->Name + "'");
      llvm::reportFatalInternalError("after " + llvm::Twine(Step) + ": " + *Fault);
    }
  for (const Node &Each : M.Fusions)
    if (const std::optional<std::string> Fault = verify({.Host = Each}))
      llvm::reportFatalInternalError("after " + llvm::Twine(Step) + ": " + *Fault);
}

} // namespace

void forEachKernel(Module &M, llvm::function_ref<void(Node &Kernel)> Visit) {
  for (FunctionTree &F : M.Functions)
    for (Node *Kernel : nodesOf<op::Kernel>(F.Host))
      if (!Kernel->get<op::Kernel>().IsFallback)
        Visit(*Kernel);
}

std::vector<std::string> passNames() {
  const auto Names = llvm::map_range(Pipeline, std::mem_fn(&Pass::Name));
  return {Names.begin(), Names.end()};
}

void runPasses(Module &M, const Program &P, Diagnostics &Report, const CodegenOptions &Options,
               llvm::function_ref<void(const std::string &Name)> After) {
  verifyAfter("lowering", M, P.Source);
  const std::vector<FunctionTree> Lowered = M.Functions;
  for (const auto &[Name, Run, IsAskedFor] : Pipeline) {
    if ((Options.Optimise || IsAskedFor) && !llvm::is_contained(Options.DisabledPasses, Name)) {
      Run(M, {P, Report, Options, Lowered});
      verifyAfter(Name, M, P.Source);
    }
    After(Name);
  }
}

} // namespace acc2cuda
