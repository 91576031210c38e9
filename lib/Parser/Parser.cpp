// Runs Clang over one file, and fills a Unit from its AST.

#include "acc2cuda/Parser/Parser.h"

#include "CudaSyntax.h"
#include "Declares.h"
#include "ForeignPragmas.h"
#include "GccPragmas.h"
#include "HostLookup.h"
#include "HostMacros.h"
#include "IfTarget.h"
#include "Routines.h"
#include "acc2cuda/Parser/HostView.h"

#include "clang/Frontend/CompilerInstance.h"
#include "clang/Frontend/FrontendAction.h"
#include "clang/Tooling/Tooling.h"
#include "llvm/Support/VirtualFileSystem.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Finds the regions, the functions that hold directives, and the declare directives outside them.
class DirectiveFinder : public UserCodeVisitor {
public:
  explicit DirectiveFinder(Unit &U) : UserCodeVisitor(U.Tokens), U(U), Declares(U) {
    ShouldVisitTemplateInstantiations = true;
  }

  /// Bodies are searched from their functions, which know whether they are dependent.
  bool TraverseStmt(const clang::Stmt *S) override {
    if (S != nullptr)
      search(*S, nullptr);
    return true;
  }

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    searchFunction(*F);
    return true;
  }

  bool VisitStaticAssertDecl(const StaticAssertDecl *Marker) override {
    const Directive *D = U.Directives.lookup(Marker->getLocation());
    if (D == nullptr)
      return true;
    if (!Marker->getDeclContext()->getRedeclContext()->isFileContext()) {
      U.Out.Report.error(D->Range.Begin, "a declare directive cannot stand in a class; put it "
                                         "after the member's definition");
      return true;
    }
    U.GlobalDeclares.emplace_back(D, Marker->getAssertExpr());
    Declares.readOutsideFunctions(*D, *Marker);
    return true;
  }

private:
  void searchFunction(const FunctionDecl &F) {
    if (F.doesThisDeclarationHaveABody() && F.getBody() != nullptr && !F.isDependentContext() &&
        Searched.insert(&F).second) {
      if (isForTeam(&F))
        U.Annotated.insert(&F);
      search(*F.getBody(), &F);
      if (const auto *Constructor = dyn_cast<CXXConstructorDecl>(&F))
        for (const CXXCtorInitializer *Each : Constructor->inits())
          refuseDirectives(Each->getInit());
    }
  }

  /// No statement of the function would hold them.
  void refuseDirectives(const clang::Stmt *Initialiser) {
    if (Initialiser == nullptr || isa<LambdaExpr>(Initialiser))
      return;
    if (const Directive *D = U.Directives.lookup(Initialiser->getBeginLoc()))
      U.Out.Report.error(D->Range.Begin, "a directive cannot stand in a member initialiser; move "
                                         "it to the constructor's body or a function of its own");
    else
      for (const clang::Stmt *Part : Initialiser->children())
        refuseDirectives(Part);
  }

  /// Whether several threads enter F together. It then needs a plan even if it has no directive,
  /// to leave its stores to one of them, and so do its callers.
  bool isForTeam(const FunctionDecl *F) const {
    return F != nullptr && U.levelOf(*F).value_or(Level::Seq) != Level::Seq;
  }

  void search(const clang::Stmt &S, const FunctionDecl *Owner) {
    if (const auto *Lambda = dyn_cast<LambdaExpr>(&S)) {
      searchFunction(*Lambda->getCallOperator());
      if (const FunctionTemplateDecl *Generic = Lambda->getDependentCallOperator())
        for (const FunctionDecl *Instance : Generic->specializations())
          searchFunction(*Instance);
      return;
    }
    const Directive *D = U.Directives.lookup(S.getBeginLoc());
    if (Owner != nullptr && D != nullptr && isa<IfStmt, DeclStmt>(S)) {
      U.Annotated.insert(Owner);
      if (D->isCompute())
        U.Regions.push_back({D, cast<IfStmt>(S).getElse(), Owner, cast<IfStmt>(S).getCond()});
      else if (const auto *Marker = dyn_cast<DeclStmt>(&S))
        Declares.readInFunction(*D, cast<StaticAssertDecl>(**Marker->decl_begin()), *Owner);
    }
    if (const auto *Call = dyn_cast<CallExpr>(&S);
        Owner != nullptr && Call != nullptr && isForTeam(Call->getDirectCallee()))
      U.Annotated.insert(Owner);
    if (const auto *Declarations = dyn_cast<DeclStmt>(&S))
      for (const Decl *Local : Declarations->decls())
        if (isa<CXXRecordDecl>(Local))
          TraverseDecl(Local);
    for (const clang::Stmt *Child : S.children())
      if (Child != nullptr)
        search(*Child, Owner);
  }

  Unit &U;
  DeclareReader Declares;
  llvm::DenseSet<const FunctionDecl *> Searched;
};

/// Makes an int of each enumerator that fits one.
class EnumeratorNarrower : public ASTConsumer {
public:
  void HandleTagDeclDefinition(TagDecl *Tag) override {
    const auto *Enum = dyn_cast<EnumDecl>(Tag);
    if (Enum == nullptr || Enum->isFixed())
      return;
    const ASTContext &AST = Enum->getASTContext();
    for (EnumConstantDecl *Each : Enum->enumerators())
      if (const std::optional<int64_t> Value = Each->getInitVal().tryExtValue();
          Value && llvm::isInt<32>(*Value)) {
        Each->setType(AST.IntTy);
        Each->setInitVal(AST, AST.MakeIntValue(*Value, AST.IntTy));
      }
  }
};

class ParseAction : public ASTFrontendAction {
public:
  ParseAction(const ParserOptions &Options, ErrorCollector &Errors, Program &Out,
              llvm::function_ref<void(Unit &)> Use)
      : Options(Options), Errors(Errors), Out(Out), Use(Use) {}

protected:
  std::unique_ptr<ASTConsumer> CreateASTConsumer(CompilerInstance &Compiler, StringRef) override {
    if (KernelSkipper::isWanted(Compiler)) {
      auto Skipper = std::make_unique<KernelSkipper>(Compiler);
      Cuda = Skipper.get();
      return Skipper;
    }
    if (!Options.IsCxx && predatesC23Enumerators(Options.Host))
      return std::make_unique<EnumeratorNarrower>();
    return std::make_unique<ASTConsumer>();
  }

  void ExecuteAction() override {
    CompilerInstance &Compiler = getCompilerInstance();
    if (isGcc(Options.Host))
      leavePackingUnexpanded(Compiler.getPreprocessor());
    TokenRecorder Tokens(Compiler.getPreprocessor(), Out, Options.AdoptedHeaders);
    ForeignPragmas Foreign(Compiler.getPreprocessor(), Tokens, Out);
    showHostMacros(Compiler.getPreprocessor(), Compiler.getASTContext(), Options.Host,
                   [&](SourceLocation Loc) { return Tokens.isUserCode(Loc); });
    if (Options.IsCxx)
      hideNvccMacros(Compiler.getPreprocessor(), Tokens, Out);
    bool HasIfTarget = false;
    readIfTarget(Compiler.getPreprocessor(), Tokens, HasIfTarget);
    readIfOnDevice(Compiler.getPreprocessor(), Tokens, Out, HasIfTarget);
    const GccPragmas FromGcc(Compiler.getPreprocessor(), Tokens);
    PragmaReader Pragmas(Compiler.getPreprocessor(), Tokens, Out);
    Compiler.createSema(getTranslationUnitKind(), /*CompletionConsumer=*/nullptr);
    declareHostBuiltins(Compiler.getSema(), Options.Host);
    DetachedInitialisers Detached;
    detachBadInitialisers(Compiler.getSema(), Tokens, Errors, Detached);
    Errors.Pragmas = &Pragmas;
    ASTFrontendAction::ExecuteAction();
    Errors.Pragmas = nullptr;
    Tokens.finish();
    Out.HasDirectives |= HasIfTarget;
    if (Compiler.getDiagnostics().hasFatalErrorOccurred() || Pragmas.LostContext ||
        !Out.HasDirectives)
      return;
    Unit U(Compiler.getASTContext(), Tokens, Out);
    U.Directives = Pragmas.Directives;
    if (Cuda != nullptr)
      Cuda->check(U);
    // The host's compiler can judge `if target` only once it is translated.
    const HostPreprocessor Trusting{.Objections = [] { return std::nullopt; }};
    if (!Errors.Errors.empty() &&
        !recover(U, HasIfTarget ? Trusting : Options.Host, Detached, Errors.Errors))
      return;
    Foreign.fitBesideDirectives(Options.UsesHostThreads);
    U.HostIsGcc = isGcc(Options.Host);
    U.Compiler = Options.Compiler;
    if (Options.ForDevice && !Out.Report.hasErrors())
      FromGcc.apply(U);
    if (Out.ImpliedFlags.contains("-fwrapv"))
      Compiler.getLangOpts().setSignedOverflowBehavior(LangOptions::SOB_Defined);
    U.RelaxedAliasing = Compiler.getCodeGenOpts().RelaxedAliasing ||
                        Out.ImpliedFlags.contains("-fno-strict-aliasing");
    matchRoutines(U);
    DirectiveFinder(U).TraverseDecl(U.AST.getTranslationUnitDecl());
    Use(U);
  }

private:
  const ParserOptions &Options;
  ErrorCollector &Errors;
  Program &Out;
  llvm::function_ref<void(Unit &)> Use;
  const KernelSkipper *Cuda = nullptr;
};

void invoke(const ParserOptions &Options, std::unique_ptr<FrontendAction> Action,
            ErrorCollector &Errors) {
  const std::string Input = (Options.Input.starts_with('-') ? "./" : "") + Options.Input;

  auto Disk = llvm::makeIntrusiveRefCnt<llvm::vfs::OverlayFileSystem>(
      llvm::vfs::createPhysicalFileSystem());
  if (Options.Contents) {
    auto Memory = llvm::makeIntrusiveRefCnt<llvm::vfs::InMemoryFileSystem>();
    Disk->pushOverlay(Memory);
    Memory->addFile(Input, 0, llvm::MemoryBuffer::getMemBufferCopy(*Options.Contents));
  }
  auto Files = llvm::makeIntrusiveRefCnt<FileManager>(FileSystemOptions(), Disk);

  std::vector<std::string> Command{Options.IsCxx ? "/usr/bin/clang++" : "/usr/bin/clang",
                                   "-fsyntax-only", "-w", "-fno-caret-diagnostics",
                                   "-ferror-limit=0"};
  llvm::append_range(Command, Options.Flags);
  Command.insert(Command.end(), {"-x", Options.IsCxx ? "c++" : "c", Input});
  tooling::ToolInvocation Invocation(Command, std::move(Action), Files.get());
  Invocation.setDiagnosticConsumer(&Errors);
  Invocation.run();
}

} // namespace

void parseFile(const ParserOptions &Options, Program &Out, llvm::function_ref<void(Unit &)> Use) {
  Out.IsCxx = Options.IsCxx;
  ErrorCollector Errors;
  invoke(Options, std::make_unique<ParseAction>(Options, Errors, Out, Use), Errors);
  for (Diagnostic &Each : Errors.take())
    Out.Report.add(std::move(Each));
}

std::vector<Diagnostic> runClang(const ParserOptions &Options,
                                 std::unique_ptr<FrontendAction> Action) {
  ErrorCollector Errors;
  invoke(Options, std::move(Action), Errors);
  return Errors.take();
}

void showHostView(CompilerInstance &Compiler, const HostPreprocessor &Host,
                  std::function<bool(SourceLocation)> IsUserCode) {
  if (isGcc(Host))
    leavePackingUnexpanded(Compiler.getPreprocessor());
  showHostMacros(Compiler.getPreprocessor(), Compiler.getASTContext(), Host, std::move(IsUserCode));
  Compiler.createSema(TU_Complete, /*CompletionConsumer=*/nullptr);
  declareHostBuiltins(Compiler.getSema(), Host);
}

} // namespace acc2cuda
