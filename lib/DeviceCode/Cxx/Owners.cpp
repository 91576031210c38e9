// A container or a smart pointer that the host made holds the host's memory, which a device can
// neither free nor grow. One that device code made may do both.

#include "../DevicePasses.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool isOwner(const CXXRecordDecl *Class) {
  static const llvm::StringSet<> Names = wordsOf(
      "basic_string deque forward_list list map multimap multiset set unique_ptr unordered_map "
      "unordered_set valarray vector shared_ptr __shared_ptr");
  return Class != nullptr && Class->isInStdNamespace() && Names.contains(Class->getName());
}

bool changesWhatIsOwned(const CXXMethodDecl &Method) {
  static const llvm::StringSet<> Names =
      wordsOf("append assign clear emplace emplace_back emplace_front erase insert operator= "
              "pop_back pop_front "
              "push_back push_front release replace reserve reset resize shrink_to_fit swap");
  const std::string Name = Method.getNameAsString();
  const StringRef Class = Method.getParent()->getName();
  if (Class == "valarray")
    return Name == "resize" || Name == "swap" || Method.isMoveAssignmentOperator();
  return Names.contains(Name) || (Name == "operator+=") ||
         (Name == "operator[]" && Class.ends_with("map"));
}

class OwnerChecker {
public:
  OwnerChecker(const Unit &U, const CallGraph &Graph) : U(U) {
    for (const Site &Each : Graph.Sites) {
      for (const VarDecl *Global : Each.Globals)
        add(Global->getType());
      if (Each.Function != nullptr && Each.Caller == nullptr) {
        for (const ParmVarDecl *Parameter : Each.Function->parameters())
          add(Parameter->getType());
        if (const auto *Method = dyn_cast<CXXMethodDecl>(Each.Function))
          add(U.AST.getCanonicalTagType(Method->getParent()));
      }
      if (Each.Region != nullptr)
        forEachEvaluated(U, Each, [&](const clang::Stmt &S, const clang::Stmt *) {
          if (isa<CXXThisExpr, DeclRefExpr>(S) && !isDevices(Each, cast<clang::Expr>(S)))
            add(cast<clang::Expr>(S).getType());
        });
    }
  }

  void visit(const Site &In, const clang::Stmt &S) const {
    const auto *Call = dyn_cast<CallExpr>(&S);
    const auto *Made = dyn_cast<CXXConstructExpr>(&S);
    if (const auto *Method =
            dyn_cast_or_null<CXXMethodDecl>(Call ? Call->getDirectCallee() : nullptr);
        Method != nullptr && Method->isInstance() && isOwner(Method->getParent()) &&
        changesWhatIsOwned(*Method))
      check(In, *Method->getParent(), objectOf(*Call), Call->getExprLoc());
    else if (Made != nullptr && Made->getConstructor()->isMoveConstructor() && In.IsUsers &&
             isOwner(Made->getConstructor()->getParent()))
      check(In, *Made->getConstructor()->getParent(), *Made->getArg(0), Made->getExprLoc());
  }

private:
  void add(QualType T) {
    T = U.AST.getBaseElementType(T);
    if (!T->getPointeeType().isNull()) {
      add(T->getPointeeType());
      return;
    }
    const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
    if (Class == nullptr || !Class->hasDefinition() ||
        !OfHost.insert(Class->getDefinition()).second)
      return;
    for (const FieldDecl *Member : Class->fields())
      add(Member->getType());
    for (const CXXBaseSpecifier &Base : Class->bases())
      add(Base.getType());
  }

  /// Whether an object is surely one that device code made.
  bool isDevices(const Site &In, const clang::Expr &Object) const {
    const clang::Expr *E = Object.IgnoreParenImpCasts();
    if (const auto *Member = dyn_cast<MemberExpr>(E))
      return !Member->getMemberDecl()->getType()->isReferenceType() &&
             (!Member->isArrow() || isa<CXXThisExpr>(Member->getBase()->IgnoreParenImpCasts())) &&
             isDevices(In, *Member->getBase());
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
      return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
             isDevices(In, *Element->getBase());
    if (const auto *Call = dyn_cast<CallExpr>(E); Call != nullptr && Call->isCallToStdMove())
      return isDevices(In, *Call->getArg(0));
    if (isa<CXXThisExpr>(E))
      return isa_and_nonnull<CXXConstructorDecl, CXXDestructorDecl>(In.Function);
    const VarDecl *Var = namedVariable(*E);
    if (Var == nullptr)
      return E->isPRValue() && E->getType()->isRecordType();
    const TokenIndex At = U.Tokens.indexOf(Var->getLocation()).value_or(0);
    return Var->hasLocalStorage() && !Var->getType()->isReferenceType() &&
           (In.Region != nullptr ? U.Tokens.rangeOf(In.body()->getSourceRange()).contains(At)
                                 : Var->getDeclContext() == In.Function);
  }

  void check(const Site &In, const CXXRecordDecl &Class, const clang::Expr &Object,
             SourceLocation Loc) const {
    // A container's own members call each other on whatever they were called on.
    const auto *Caller = dyn_cast_or_null<CXXMethodDecl>(In.Function);
    if (!OfHost.contains(&Class) || isDevices(In, Object) ||
        (Caller != nullptr && isOwner(Caller->getParent())))
      return;
    const StringRef Name = Class.getName().ltrim('_');
    refuse(U, In, Loc,
           "device code cannot " +
               std::string(Name.ends_with("_ptr") ? "reset or move" : "resize or move") +
               " a std::" + Name.substr(Name.starts_with("basic_") ? 6 : 0).str() +
               " that the host may have made; do that on the host, or to a local one");
  }

  const Unit &U;
  llvm::DenseSet<const CXXRecordDecl *> OfHost;
};

} // namespace

void checkOwners(const Unit &U, const CallGraph &Graph) {
  const OwnerChecker Checker(U, Graph);
  for (const Site &Each : Graph.Sites)
    forEachEvaluated(U, Each,
                     [&](const clang::Stmt &S, const clang::Stmt *) { Checker.visit(Each, S); });
}

} // namespace acc2cuda
