// Has a file parsed and its device code prepared, and reads the functions that the analyses need.

#include "acc2cuda/Frontend/Frontend.h"

#include "Callers.h"
#include "Reader.h"
#include "acc2cuda/DeviceCode/DeviceCode.h"
#include "acc2cuda/DeviceCode/TargetBranches.h"
#include "acc2cuda/Source/CrashNote.h"

using namespace clang;

namespace acc2cuda {

/// The text that generated code may hold twice, or not at all.
static std::vector<TokenRange> copiedText(const Unit &U,
                                          const llvm::DenseSet<const FunctionDecl *> &OnDevice) {
  std::vector<TokenRange> Ranges;
  for (const Directive &D : U.Out.Directives)
    Ranges.push_back(D.Range);
  for (const RegionSite &Region : U.Regions)
    Ranges.push_back(U.Tokens.rangeOf(Region.Owner->getSourceRange()));
  for (const FunctionDecl *F : OnDevice)
    Ranges.push_back(U.Tokens.rangeOf(F->getSourceRange()));
  return Ranges;
}

static void readFunctions(Unit &U, const llvm::DenseSet<const FunctionDecl *> &OnDevice,
                          const ParserOptions &Options) {
  UnitReader Reader(U, OnDevice);
  Reader.HasKernels = Options.ForDevice;
  for (const FunctionDecl *F : U.Annotated)
    Reader.noteConstexprBranches(*F);
  for (const FunctionDecl *F : U.Annotated) {
    const CrashNote Note(U.Out.Source, U.Tokens.indexOf(F->getLocation()).value_or(0),
                         "reading '" + F->getNameAsString() + "'");
    AnnotatedFunction Result{.Code = &Reader.function(*F), .Place = describeScope(U, *F)};
    Result.AsRoutine = U.levelOf(*F);
    if (!Result.AsRoutine && OnDevice.contains(F))
      Result.AsRoutine = Level::Seq;
    U.Out.Annotated.push_back(std::move(Result));
  }
  const std::vector<const FunctionDecl *> Callers = findCallers(U, OnDevice);
  for (const FunctionDecl *F : Callers)
    U.Out.Callers.push_back({.Code = &Reader.function(*F)});
  for (const FunctionDecl *F : llvm::concat<const FunctionDecl *const>(U.Annotated, Callers))
    Reader.linkCalls(*F);
  for (const auto &[D, Marker] : U.GlobalDeclares)
    U.Out.GlobalDeclares.push_back(FunctionReader(Reader, nullptr).directive(*D, *Marker, nullptr));
}

std::unique_ptr<Program> readProgram(const ParserOptions &Options) {
  auto Result = std::make_unique<Program>(Options.Mode);
  parseFile(Options, *Result, [&](Unit &U) {
    capturePrivateGlobals(U);
    const llvm::DenseSet<const FunctionDecl *> OnDevice =
        Options.ForDevice ? prepareDeviceCode(U) : llvm::DenseSet<const FunctionDecl *>();
    separateTargetBranches(U);
    checkHostCalls(U, Options.ForDevice ? &OnDevice : nullptr);
    U.Tokens.freezeCounter(copiedText(U, OnDevice));
    readFunctions(U, OnDevice, Options);
  });
  // Only now is it known whose text device code needs, and most files need no system header's.
  ParserOptions Again = Options;
  Again.AdoptedHeaders.merge(Result->WantedHeaders);
  return Again.AdoptedHeaders == Options.AdoptedHeaders ? std::move(Result) : readProgram(Again);
}

} // namespace acc2cuda
