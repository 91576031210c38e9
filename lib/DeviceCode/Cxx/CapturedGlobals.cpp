// Has a lambda in a region capture the region's private copies of globals, and static locals.
//
// C++ captures no such variable. In a kernel it is a local one or a parameter,
// which a lambda with the default `&` captures by itself.

#include "../DevicePasses.h"

using namespace clang;

namespace acc2cuda {
namespace {

using Globals = llvm::DenseSet<const Decl *>;

const VarDecl *globalIn(const clang::Stmt *S) {
  const auto *E = dyn_cast_or_null<clang::Expr>(S);
  const auto *Name = E != nullptr ? dyn_cast<DeclRefExpr>(E->IgnoreParenImpCasts()) : nullptr;
  const VarDecl *Var = Name != nullptr ? namedVariable(*Name) : nullptr;
  return Var != nullptr && Var->hasGlobalStorage() ? Var->getCanonicalDecl() : nullptr;
}

/// Outside its lambdas.
void addAssignedScalars(const clang::Stmt *S, Globals &Found) {
  if (S == nullptr || isa<LambdaExpr>(S))
    return;
  if (const VarDecl *Var = globalIn(targetOf(*S)); Var != nullptr && Var->getType()->isScalarType())
    Found.insert(Var);
  for (const clang::Stmt *Child : S->children())
    addAssignedScalars(Child, Found);
}

void addPrivates(const Directive &D, const clang::Expr &Marker, Globals &Found) {
  for (const ClauseKind Kind :
       {ClauseKind::Private, ClauseKind::Firstprivate, ClauseKind::Reduction})
    for (const clang::Expr *Base : markerOperands(Marker, D, Kind))
      if (const VarDecl *Var = globalIn(Base))
        Found.insert(Var);
}

/// Only a lambda with no captures converts.
bool becomesPointer(const LambdaExpr &Lambda) {
  return llvm::any_of(Lambda.getLambdaClass()->getVisibleConversionFunctions(),
                      [](const NamedDecl *Each) { return Each->isUsed(); });
}

class CaptureFinder {
public:
  explicit CaptureFinder(Unit &U) : U(U) {}

  void search(const RegionSite &Region) {
    Body = U.Tokens.rangeOf(Region.Body->getSourceRange());
    Globals Private;
    addAssignedScalars(Region.Body, Private);
    addPrivates(*Region.Pragma, *Region.Arguments, Private);
    search(Region.Body, Private);
  }

  void finish() {
    for (const auto &[List, Copies] : Lists)
      captureByReference(List, Copies);
  }

private:
  void search(const clang::Stmt *S, const Globals &Private) {
    if (S == nullptr)
      return;
    if (const Directive *D = U.directiveOf(S)) {
      Globals More = Private;
      addPrivates(*D, *cast<IfStmt>(S)->getCond(), More);
      search(cast<IfStmt>(S)->getElse(), More);
      return;
    }
    if (const VarDecl *Var = isa<DeclRefExpr>(S) ? globalIn(S) : nullptr;
        Var != nullptr && (Private.contains(Var) || isOwnersStatic(*Var)))
      capture(*cast<DeclRefExpr>(S));
    const auto *Lambda = dyn_cast<LambdaExpr>(S);
    for (const clang::Stmt *Child : S->children()) {
      const bool IsBody = Lambda != nullptr && Child == Lambda->getBody();
      if (IsBody)
        Around.push_back(Lambda);
      search(Child, Private);
      if (IsBody)
        Around.pop_back();
    }
  }

  bool isOwnersStatic(const VarDecl &Var) const {
    return Var.isStaticLocal() && !isPlainConstant(Var) &&
           !Body.contains(U.Tokens.indexOf(Var.getLocation()).value_or(0));
  }

  void capture(const DeclRefExpr &Use) {
    if (Around.empty() || llvm::any_of(llvm::make_pointee_range(Around), becomesPointer))
      return;
    U.CapturedGlobals.insert(Use.getExprLoc());
    for (const LambdaExpr *Lambda : Around) {
      if (Lambda->getCaptureDefault() == LCD_ByRef)
        continue;
      std::set<std::string> &Copies = Lists[U.Tokens.rangeOf(Lambda->getIntroducerRange())];
      for (const LambdaCapture &Each : Lambda->implicit_captures())
        if (Each.capturesVariable())
          Copies.insert(deviceName(U, Each.getCapturedVar()->getName()) +
                        (isInPack(*Each.getCapturedVar()) ? "..." : ""));
    }
  }

  /// The new default takes the place of the old one, and of each plain `&name`.
  void captureByReference(TokenRange List, const std::set<std::string> &Copies) {
    const SourceText &Source = U.Out.Source;
    std::string Opening = "[&";
    for (const std::string &Name : Copies)
      Opening += ", " + Name;
    for (TokenIndex Before = List.Begin; Before + 1 < List.End;) {
      TokenIndex End = Before + 1;
      bool HasInitialiser = false;
      for (; End + 1 < List.End && Source.Tokens[End].Text != ","; End = Source.skip(End))
        HasInitialiser |= llvm::is_contained({"=", "(", "{"}, StringRef(Source.Tokens[End].Text));
      const std::string &First = Source.Tokens[Before + 1].Text;
      const bool IsDropped = First == "]" || First == "=" || (First == "&" && !HasInitialiser);
      if (Before == List.Begin || IsDropped)
        replace({Before, IsDropped ? End : Before + 1},
                std::exchange(Opening, "") + (IsDropped ? "" : ", "));
      Before = End;
    }
  }

  void replace(TokenRange Range, const std::string &Text) {
    U.Out.Device.KernelEdits.push_back({.Range = Range, .Replacement = Text});
    U.Out.Device.FileEdits.push_back({.Range = Range, .Replacement = Text});
  }

  Unit &U;
  TokenRange Body;
  /// Outermost first.
  std::vector<const LambdaExpr *> Around;
  /// The lists of captures to change, each with what its default `=` copies in any instantiation.
  std::map<TokenRange, std::set<std::string>> Lists;
};

} // namespace

void capturePrivateGlobals(Unit &U) {
  if (!U.Out.IsCxx)
    return;
  CaptureFinder Finder(U);
  for (const RegionSite &Region : U.Regions)
    Finder.search(Region);
  Finder.finish();
}

std::vector<const DeclRefExpr *> globalsCapturedBy(const Unit &U, const LambdaExpr &Lambda) {
  std::vector<const DeclRefExpr *> Uses;
  if (!U.CapturedGlobals.empty())
    forEachPart(Lambda.getBody(), [&](const clang::Stmt &Part) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(&Part);
          Use != nullptr && U.CapturedGlobals.contains(Use->getExprLoc()))
        Uses.push_back(Use);
    });
  return Uses;
}

} // namespace acc2cuda
