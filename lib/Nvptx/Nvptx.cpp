// The one list of steps.

#include "Backend.h"

#include "llvm/IR/DebugInfo.h"
#include "llvm/IR/DiagnosticInfo.h"
#include "llvm/IR/DiagnosticPrinter.h"
#include "llvm/IRReader/IRReader.h"
#include "llvm/Support/SourceMgr.h"
#include "llvm/Support/xxhash.h"

namespace acc2cuda {
namespace {

/// Takes the back end's own refusals, for what the check of fitness does not know.
struct Complaints : llvm::DiagnosticHandler {
  Complaints(const NvptxOptions &Options, std::vector<Diagnostic> &Errors)
      : Options(Options), Errors(Errors) {}

  bool handleDiagnostics(const llvm::DiagnosticInfo &Info) override {
    if (Info.getSeverity() != llvm::DS_Error)
      return true;
    Diagnostic Error{.Where = {Options.UserFiles.front()},
                     .Message = "the device code cannot be compiled: "};
    llvm::raw_string_ostream Stream(Error.Message);
    llvm::DiagnosticPrinterRawOStream Printer(Stream);
    Info.print(Printer);
    Errors.push_back(std::move(Error));
    return true;
  }

  const NvptxOptions &Options;
  std::vector<Diagnostic> &Errors;
};

/// Software for long double needs more of the library, which may itself use the type.
void completeFrom(const llvm::Module &Library, llvm::Module &M) {
  softenLongDouble(M);
  while (linkNeeded(M, Library))
    softenLongDouble(M);
}

bool linkLibdevice(llvm::Module &M, const NvptxOptions &Options, std::vector<Diagnostic> &Errors) {
  llvm::SMDiagnostic Why;
  const std::unique_ptr<llvm::Module> Libdevice =
      llvm::parseIRFile(Options.Libdevice, Why, M.getContext());
  if (!Libdevice) {
    Errors.push_back({.Where = {Options.Libdevice}, .Message = Why.getMessage().str()});
    return false;
  }
  Libdevice->setTargetTriple(M.getTargetTriple());
  Libdevice->setDataLayout(M.getDataLayout());
  linkNeeded(M, *Libdevice);
  return true;
}

} // namespace

std::optional<DeviceImage> compileDeviceCode(const NvptxOptions &Options,
                                             std::vector<Diagnostic> &Errors) {
  llvm::LLVMContext Context;
  Context.setDiagnosticHandler(std::make_unique<Complaints>(Options, Errors));
  const size_t Earlier = Errors.size();
  std::unique_ptr<llvm::Module> M = readFile(Options, Context, Errors);
  const std::unique_ptr<llvm::Module> Library = M ? readLibrary(Options, Context, Errors) : nullptr;
  if (!Library)
    return std::nullopt;

  const Backend Gpu(Options);
  DeviceImage Image;
  selectDeviceCode(*M, Options);
  Image.Targets = resolveIndirectCalls(*M);
  prune(*M);
  lowerVariadics(*M);
  for (llvm::Module *Each : {M.get(), Library.get()}) {
    retarget(*Each, Gpu.layout());
    lowerHostInstructions(*Each, Options);
  }
  hideDistances(*M);
  Gpu.simplify(*M);
  if (foldLongDoubleCalls(*M))
    Gpu.simplify(*M);
  completeFrom(*Library, *M);
  enforceFitness(*M, Options, Image.Targets, Errors);
  if (Errors.size() != Earlier)
    return std::nullopt;
  if (Options.Libdevice.empty())
    return Image;

  placeStops(*M, Options);
  if (!Options.KeepsLines)
    llvm::StripDebugInfo(*M);
  if (Options.IsRelocatable)
    Image.Id = "_acc2cuda_" + llvm::utohexstr(llvm::xxh3_64bits(Options.Path + Options.Text +
                                                                llvm::join(Options.Flags, " ")));
  listSymbols(*M, Image);
  M = withoutLongDouble(std::move(M));
  callCudaLibraries(*M, Options);
  if (!linkLibdevice(*M, Options, Errors))
    return std::nullopt;
  Gpu.optimise(*M);
  guardLocalAtomics(*M);
  padWideConstants(*M);
  lowerPointerMasks(*M);
  Image.StackBytes = stackForRecursion(*M);
  const llvm::Function *Allocate = M->getFunction("malloc");
  Image.UsesHeap = Allocate != nullptr && !Allocate->use_empty();
  Image.Ptx = Gpu.emitPtx(*M);
  return Errors.size() == Earlier ? std::optional(std::move(Image)) : std::nullopt;
}

} // namespace acc2cuda
