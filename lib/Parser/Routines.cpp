// Finds the function that each routine directive and bind clause means, and checks that they agree.

#include "Routines.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// A function, or a variable that holds a lambda, where it is declared.
struct Candidate {
  const NamedDecl *Declaration;
  const FunctionDecl *Function;
};

class CandidateFinder : public UserCodeVisitor {
public:
  using UserCodeVisitor::UserCodeVisitor;

  bool VisitFunctionDecl(const FunctionDecl *F) override {
    Found.push_back({F, F});
    return true;
  }

  bool VisitVarDecl(const VarDecl *V) override {
    const clang::Expr *Init = V->getInit();
    if (const auto *Lambda =
            Init != nullptr ? dyn_cast<LambdaExpr>(Init->IgnoreUnlessSpelledInSource()) : nullptr)
      Found.push_back({V, Lambda->getCallOperator()});
    return true;
  }

  std::vector<Candidate> Found;
};

std::vector<Candidate> candidatesIn(const Unit &U) {
  CandidateFinder Finder(U.Tokens);
  Finder.TraverseDecl(U.AST.getTranslationUnitDecl());
  return std::move(Finder.Found);
}

bool isNamed(const NamedDecl &D, StringRef Name) {
  if (D.getIdentifier() != nullptr && !Name.ends_with(D.getName()))
    return false;
  Name.consume_front("::");
  const std::string Qualified = D.getQualifiedNameAsString();
  return Qualified == Name || StringRef(Qualified).ends_with("::" + Name.str());
}

/// Whether nothing but the rest of one declaration's head stands between two tokens.
bool leadsTo(const SourceText &Source, TokenIndex From, TokenIndex Name) {
  return From <= Name && std::all_of(Source.Tokens.begin() + From, Source.Tokens.begin() + Name,
                                     [](const Token &Between) {
                                       return Between.Text != ";" && Between.Text != "}";
                                     });
}

void assign(Unit &U, const FunctionDecl &F, const Directive &D) {
  if (isa<CXXConstructorDecl, CXXDestructorDecl>(F) && levelOfRoutine(D) != Level::Seq)
    U.Out.Report.error(D.Range.Begin, "a constructor or destructor can only be a seq routine; move "
                                      "its parallel loops to a member function");
  const auto [Entry, IsNew] = U.Routines.try_emplace(patternOf(F).getFirstDecl(), &D);
  if (IsNew)
    return;
  if (levelOfRoutine(*Entry->second) != levelOfRoutine(D)) {
    Diagnostic &Clash = U.Out.Report.error(
        D.Range.Begin, "'" + F.getNameAsString() + "' already has another level of parallelism");
    U.Out.Report.note(Clash, Entry->second->Range.Begin, "its other routine directive is here");
  }
  const Clause *Bind = D.find(ClauseKind::Bind);
  if (Bind == nullptr)
    return;
  if (const Clause *Earlier = Entry->second->find(ClauseKind::Bind);
      Earlier != nullptr && Earlier->Names != Bind->Names)
    U.Out.Report.error(Bind->Range.Begin, "'" + F.getNameAsString() + "' is already bound to '" +
                                              Earlier->Names.front() + "'");
  Entry->second = &D;
}

void checkBindings(Unit &U) {
  for (const auto &[D, Target] : U.Bindings)
    if (const Directive *Next = U.routineOf(*Target);
        Next != nullptr && Next->has(ClauseKind::Bind) && U.boundTo(*Target) != Target)
      U.Out.Report.error(D->find(ClauseKind::Bind)->Range.Begin,
                         "'" + Target->getNameAsString() +
                             "' has a bind clause itself; name the function that it is bound to");
}

bool isNohost(const Directive *Routine) {
  return Routine != nullptr && Routine->has(ClauseKind::Nohost);
}

void reportNohostCalls(Unit &U, const clang::Stmt &S) {
  if (const Directive *D = U.directiveOf(&S);
      (D != nullptr && D->isCompute()) || isa<LambdaExpr>(S))
    return;
  const auto *Call = dyn_cast<CallExpr>(&S);
  const FunctionDecl *Callee = Call != nullptr ? Call->getDirectCallee() : nullptr;
  if (Callee != nullptr && isNohost(U.routineOf(*Callee)))
    U.Out.Report.error(U.Tokens.rangeOf(S.getSourceRange()).Begin,
                       "'" + Callee->getNameAsString() +
                           "' is a nohost routine, and the host can run this call; remove "
                           "'nohost', or give it to the caller too");
  for (const clang::Stmt *Child : S.children())
    if (Child != nullptr)
      reportNohostCalls(U, *Child);
}

void matchByName(Unit &U, const Directive &D, ArrayRef<Candidate> Candidates) {
  std::string Name;
  for (TokenIndex Index = D.RoutineName.Begin; Index < D.RoutineName.End; ++Index)
    Name += U.Out.Source.Tokens[Index].Text;
  bool Matched = false;
  for (const Candidate &Each : Candidates)
    if (isNamed(*Each.Declaration, Name)) {
      assign(U, *Each.Function, D);
      Matched = true;
    }
  // A library's function, such as sqrt, is checked where device code calls it.
  const StringRef Last = StringRef(Name).substr(Name.rfind(':') + 1);
  const bool IsInLibrary = StringRef(Name).starts_with("std::") ||
                           !U.AST.getTranslationUnitDecl()->lookup(&U.AST.Idents.get(Last)).empty();
  if (!Matched && !IsInLibrary)
    U.Out.Report.error(D.RoutineName.Begin, "no function named '" + Name + "' is declared");
}

} // namespace

void matchRoutines(Unit &U) {
  const auto IsRoutine = [](const Directive &D) { return D.Kind == DirectiveKind::Routine; };
  if (llvm::none_of(U.Out.Directives, IsRoutine))
    return;
  const std::vector<Candidate> Candidates = candidatesIn(U);
  std::map<TokenIndex, const FunctionDecl *> ByPlace;
  for (const Candidate &Each : Candidates)
    if (const auto Index = U.Tokens.indexOf(Each.Declaration->getLocation()))
      ByPlace.emplace(*Index, Each.Function);

  for (const Directive &D : llvm::make_filter_range(U.Out.Directives, IsRoutine)) {
    const auto Next = ByPlace.lower_bound(D.Range.End);
    if (!D.RoutineName.empty())
      matchByName(U, D, Candidates);
    else if (Next != ByPlace.end() && leadsTo(U.Out.Source, D.Range.End, Next->first))
      assign(U, *Next->second, D);
    else
      U.Out.Report.error(D.Range.Begin, "a routine directive must stand just before a function, or "
                                        "name one: 'routine(name)'");
    if (const Clause *Bind = D.find(ClauseKind::Bind))
      for (const Candidate &Each : Candidates)
        if (isNamed(*Each.Declaration, Bind->Names.front()))
          U.Bindings[&D] = Each.Function;
  }
  checkBindings(U);
}

void checkHostCalls(Unit &U, const llvm::DenseSet<const FunctionDecl *> *OnDevice) {
  if (llvm::none_of(llvm::make_second_range(U.Routines), isNohost))
    return;
  for (const Candidate &Each : candidatesIn(U)) {
    const FunctionDecl &F = *Each.Function;
    // A function with no directive that device code reaches becomes nohost through such a call.
    const Directive *Own = U.routineOf(F);
    const bool IsForHost =
        Own != nullptr ? !isNohost(Own)
                       : OnDevice != nullptr && !OnDevice->contains(&F) && !F.isDependentContext();
    if (IsForHost && F.doesThisDeclarationHaveABody() && F.getBody() != nullptr)
      reportNohostCalls(U, *F.getBody());
  }
}

} // namespace acc2cuda
