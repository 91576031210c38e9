// Has Clang generate unoptimised code for a whole file, as if for the host.

#include "Steps.h"

#include "acc2cuda/Parser/HostView.h"
#include "clang/AST/ASTContext.h"
#include "clang/AST/Attr.h"
#include "clang/AST/GlobalDecl.h"
#include "clang/CodeGen/ModuleBuilder.h"
#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Frontend/MultiplexConsumer.h"
#include "llvm/Support/Path.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Asks for what an indirect call may reach and only another file defines: routines, and the tables
/// of virtual functions that go with a class's first one.
class ForeignTargets : public ASTConsumer {
public:
  explicit ForeignTargets(CodeGenerator &Generator) : Generator(Generator) {}

  void HandleTagDeclDefinition(TagDecl *Tag) override {
    auto *Class = dyn_cast<CXXRecordDecl>(Tag);
    if (Class != nullptr && !Class->isDependentContext() &&
        Class->getASTContext().getLangOpts().ForceEmitVTables && !Class->isInStdNamespace() &&
        Class->isDynamicClass())
      Classes.push_back(Class);
  }

  void HandleTranslationUnit(ASTContext &AST) override {
    if (AST.getDiagnostics().hasErrorOccurred())
      return;
    for (CXXRecordDecl *Each : Classes)
      if (const CXXMethodDecl *Key = AST.getCurrentKeyFunction(Each);
          Key != nullptr && !Key->hasBody())
        Generator.HandleVTable(Each);
    declareRoutines(*AST.getTranslationUnitDecl());
  }

private:
  void declareRoutines(const DeclContext &Scope) {
    for (const Decl *Each : Scope.decls())
      if (isa<NamespaceDecl, LinkageSpecDecl>(Each))
        declareRoutines(*cast<DeclContext>(Each));
      else if (const auto *F = dyn_cast<FunctionDecl>(Each);
               F != nullptr && F->hasAttr<AnnotateAttr>() && !F->isTemplated() && !F->hasBody())
        Generator.GetAddrOfGlobal(F, /*isForDefinition=*/false);
  }

  CodeGenerator &Generator;
  std::vector<CXXRecordDecl *> Classes;
};

class GenerateAction : public ASTFrontendAction {
public:
  GenerateAction(const HostPreprocessor &Host, llvm::LLVMContext &Context,
                 std::unique_ptr<llvm::Module> &Result)
      : Host(Host), Context(Context), Result(Result) {}

protected:
  // These are set only now, lest the C library's headers see __OPTIMIZE__ and change their forms.
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    CodeGenOptions &Choices = Compiler.getCodeGenOpts();
    Choices.OptimizationLevel = 3;
    Choices.setInlining(CodeGenOptions::NormalInlining);
    Choices.UnrollLoops = true;
    Choices.CXXCtorDtorAliases = false;
    // Virtual calls and tables then say which class they are of.
    Choices.LTOUnit = true;
    Choices.WholeProgramVTables = true;
    Choices.DiscardValueNames = false;
    Context.setDiscardValueNames(false);
    std::unique_ptr<CodeGenerator> Made = CreateLLVMCodeGen(Compiler, "device", Context);
    Generator = Made.get();
    std::vector<std::unique_ptr<ASTConsumer>> All;
    All.push_back(std::make_unique<ForeignTargets>(*Generator));
    All.push_back(std::move(Made));
    return std::make_unique<MultiplexConsumer>(std::move(All));
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    showHostView(Compiler, Host, [&](SourceLocation Loc) {
      return !Compiler.getSourceManager().isInSystemHeader(Loc);
    });
    ASTFrontendAction::ExecuteAction();
    if (Compiler.getDiagnostics().hasErrorOccurred())
      return;
    readAnnotations(*Generator);
    Result = Generator->ReleaseModule();
  }

private:
  const HostPreprocessor &Host;
  llvm::LLVMContext &Context;
  std::unique_ptr<llvm::Module> &Result;
  CodeGenerator *Generator = nullptr;
};

std::unique_ptr<llvm::Module> generate(ParserOptions Job, const NvptxOptions &Options,
                                       llvm::LLVMContext &Context,
                                       std::vector<Diagnostic> &Errors) {
  Job.IsCxx = true;
  Job.Flags.insert(
      Job.Flags.begin(),
      {"-DACC2CUDA_FOR_GPU", "-DACC2CUDA_ARCH=" + std::to_string(Options.Architecture * 10),
       "-include" + Options.RuntimeHeaders + "/acc2cuda/device/intrinsics.h", "-fstrict-aliasing"});
  llvm::append_values(Job.Flags, "-fno-math-errno", "-fconvergent-functions",
                      "-fno-stack-protector", "-gline-directives-only",
                      "-fdebug-info-for-profiling", "-fdebug-compilation-dir=.",
                      Options.FusesMultiplyAdd ? "-ffp-contract=fast" : "-ffp-contract=off");
  std::unique_ptr<llvm::Module> Result;
  llvm::append_range(Errors,
                     runClang(Job, std::make_unique<GenerateAction>(Job.Host, Context, Result)));
  return Result;
}

} // namespace

std::unique_ptr<llvm::Module> readFile(const NvptxOptions &Options, llvm::LLVMContext &Context,
                                       std::vector<Diagnostic> &Errors) {
  ParserOptions Job{.Input = Options.Path,
                    .Contents = Options.Text,
                    .Flags = Options.Flags,
                    .Host = Options.Host};
  // A kernel may meet an object of a class that this file never constructs.
  if (Options.HasVirtualCalls)
    Job.Flags.emplace_back("-fforce-emit-vtables");
  return generate(std::move(Job), Options, Context, Errors);
}

std::unique_ptr<llvm::Module> readLibrary(const NvptxOptions &Options, llvm::LLVMContext &Context,
                                          std::vector<Diagnostic> &Errors) {
  std::unique_ptr<llvm::Module> Library =
      generate({.Input = Options.Library,
                .Flags = {"-std=c++17", "-ffreestanding", "-fno-exceptions", "-nostdinc",
                          "-isystem" + Options.RuntimeHeaders}},
               Options, Context, Errors);
  if (Library)
    for (llvm::Function &F : *Library)
      if (!F.isIntrinsic())
        F.addFnAttr(mark::Library);
  return Library;
}

} // namespace acc2cuda
