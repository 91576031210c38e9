// What a pass is given, and the passes that Passes.cpp lists.

#ifndef ACC2CUDA_LIB_PASSES_PASS_H
#define ACC2CUDA_LIB_PASSES_PASS_H

#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Clauses.h"
#include "acc2cuda/Analysis/Loops.h"
#include "acc2cuda/IR/Describe.h"
#include "acc2cuda/Passes/Passes.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

struct PassContext {
  const Program &P;
  Diagnostics &Report;
  const CodegenOptions &Options;
  /// Module::Functions before any pass.
  const std::vector<FunctionTree> &Lowered;
};

/// Calls Visit on each version of each kernel, but for the fallbacks, and on no routine. It may put
/// an If in the kernel's place.
void forEachKernel(Module &M, llvm::function_ref<void(Node &Kernel)> Visit);

void stageCaches(Module &M, const PassContext &C);
void tileRegisters(Module &M, const PassContext &C);
void tileTransposes(Module &M, const PassContext &C);
void privatiseReductions(Module &M, const PassContext &C);
void privatiseAtomics(Module &M, const PassContext &C);
void aggregateCaptures(Module &M, const PassContext &C);
void coarsenThreads(Module &M, const PassContext &C);
void shareWorkArrays(Module &M, const PassContext &C);
void foldTables(Module &M, const PassContext &C);
void stageTables(Module &M, const PassContext &C);
void batchLoads(Module &M, const PassContext &C);
void addRestrict(Module &M, const PassContext &C);
void unrollLoops(Module &M, const PassContext &C);
void deferWaits(Module &M, const PassContext &C);
void keepResults(Module &M, const PassContext &C);
void fuseRegions(Module &M, const PassContext &C);
void mergeInstantiations(Module &M, const PassContext &C);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_PASS_H
