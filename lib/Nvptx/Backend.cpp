// Sets up the target machine, and runs LLVM's own pipelines with it.

#include "Backend.h"
#include "Steps.h"

#include "llvm/Analysis/TargetLibraryInfo.h"
#include "llvm/IR/LegacyPassManager.h"
#include "llvm/MC/TargetRegistry.h"
#include "llvm/Passes/PassBuilder.h"
#include "llvm/Support/TargetSelect.h"

namespace acc2cuda {

/// The back end declares an integer of 80 bits with a type that only later versions of PTX have.
static std::string withoutWideParameters(llvm::StringRef Ptx) {
  const llvm::SmallVector<llvm::StringRef> Pieces(llvm::split(Ptx, ".param .b128 "));
  std::string Result = Pieces.front().str();
  for (const llvm::StringRef Each : llvm::drop_begin(Pieces)) {
    const size_t End = Each.find_first_of(",;)\n");
    Result += (".param .align 16 .b8 " + Each.take_front(End) + "[16]" + Each.substr(End)).str();
  }
  return Result;
}

Backend::Backend(const NvptxOptions &Options) {
  LLVMInitializeNVPTXTargetInfo();
  LLVMInitializeNVPTXTarget();
  LLVMInitializeNVPTXTargetMC();
  LLVMInitializeNVPTXAsmPrinter();
  const llvm::Triple Triple("nvptx64-nvidia-cuda");
  std::string Why;
  llvm::TargetOptions Choices;
  Choices.AllowFPOpFusion =
      Options.FusesMultiplyAdd ? llvm::FPOpFusion::Fast : llvm::FPOpFusion::Strict;
  // PTX 8.0 is that of CUDA 12.0.
  Machine.reset(llvm::TargetRegistry::lookupTarget(Triple, Why)
                    ->createTargetMachine(Triple, "sm_" + std::to_string(Options.Architecture),
                                          "+ptx80", Choices, std::nullopt, std::nullopt,
                                          llvm::CodeGenOptLevel::Aggressive));
}

void Backend::run(llvm::Module &M, llvm::StringRef Pipeline) const {
  llvm::LoopAnalysisManager Loops;
  llvm::FunctionAnalysisManager Functions;
  llvm::CGSCCAnalysisManager Cycles;
  llvm::ModuleAnalysisManager Modules;
  llvm::PipelineTuningOptions Tuning;
  Tuning.LoopVectorization = false;
  Tuning.LoopInterleaving = false;
  llvm::PassBuilder Builder(Machine.get(), Tuning);
  Builder.registerModuleAnalyses(Modules);
  Builder.registerCGSCCAnalyses(Cycles);
  Builder.registerFunctionAnalyses(Functions);
  Builder.registerLoopAnalyses(Loops);
  Builder.crossRegisterProxies(Loops, Functions, Cycles, Modules);
  llvm::ModulePassManager Passes;
  llvm::cantFail(Builder.parsePassPipeline(Passes, Pipeline));
  Passes.run(M, Modules);
}

std::string Backend::emitPtx(llvm::Module &M) const {
  llvm::SmallString<0> Text;
  llvm::raw_svector_ostream Stream(Text);
  llvm::legacy::PassManager Passes;
  Passes.add(new llvm::TargetLibraryInfoWrapperPass(M.getTargetTriple()));
  Machine->addPassesToEmitFile(Passes, Stream, nullptr, llvm::CodeGenFileType::AssemblyFile);
  Passes.run(M);
  return withIntegerStores(withoutWideParameters(Text));
}

} // namespace acc2cuda
