// Answers the questions about declarations that every reader of a Unit asks.

#include "acc2cuda/Parser/Unit.h"

using namespace clang;

namespace acc2cuda {

const FunctionDecl &patternOf(const FunctionDecl &F) {
  const FunctionDecl *Pattern = F.getTemplateInstantiationPattern();
  return Pattern != nullptr ? *Pattern : F;
}

const UnreadCode *Unit::unreadIn(SourceRange Range) const {
  const SourceManager &SM = AST.getSourceManager();
  const auto Found = llvm::find_if(Unread, [&](const UnreadCode &Each) {
    return Range.isValid() && !SM.isBeforeInTranslationUnit(Each.Text.getEnd(), Range.getBegin()) &&
           !SM.isBeforeInTranslationUnit(Range.getEnd(), Each.Text.getBegin());
  });
  return Found != Unread.end() ? &*Found : nullptr;
}

const Directive *Unit::routineOf(const FunctionDecl &F) const {
  return Routines.lookup(patternOf(F).getFirstDecl());
}

const FunctionDecl *Unit::boundTo(const FunctionDecl &F) const {
  return Bindings.lookup(routineOf(F));
}

std::optional<Level> Unit::levelOf(const FunctionDecl &F) const {
  if (const Directive *Own = routineOf(F))
    return levelOfRoutine(*Own);
  if (!F.isReferenced())
    for (const Directive *Other : llvm::make_second_range(Routines))
      if (declaresSameEntity(Bindings.lookup(Other), &F))
        return levelOfRoutine(*Other);
  return std::nullopt;
}

/// Whether a later variable of a local's function takes a name that its initialiser uses. A kernel
/// may have that one as a parameter, which would stand before the local there.
static bool isHiddenAfter(const VarDecl &Local, const DeclRefExpr &Use) {
  if (!Local.isLocalVarDecl() || Use.hasQualifier())
    return false;
  for (const Decl *D = Local.getNextDeclInContext(); D != nullptr; D = D->getNextDeclInContext())
    if (const auto *Later = dyn_cast<VarDecl>(D);
        Later != nullptr && Later->getDeclName() == Use.getDecl()->getDeclName() &&
        !(Later->getType().isConstQualified() && Later->hasInit() &&
          !Later->getInit()->isValueDependent() &&
          Later->getInit()->isEvaluatable(Local.getASTContext())))
      return true;
  return false;
}

bool isPlainConstant(const VarDecl &V) {
  const QualType T = V.getType();
  const clang::Expr *Init = V.getAnyInitializer();
  if (isa<ParmVarDecl>(V) || Init == nullptr || !T.isConstQualified() || T.isVolatileQualified() ||
      !(T->isIntegralOrEnumerationType() || T->isRealFloatingType()) || Init->isValueDependent() ||
      !Init->isEvaluatable(V.getASTContext()))
    return false;
  // A kernel would declare it again, and compute it in double.
  if (V.isLocalVarDecl() && T->isRealFloatingType() && anyPart(Init, [](const clang::Stmt &Part) {
        const auto *E = dyn_cast<clang::Expr>(&Part);
        return E != nullptr && E->getType()->isSpecificBuiltinType(BuiltinType::LongDouble);
      }))
    return false;
  return !anyPart(Init, [&](const clang::Stmt &Part) {
    const auto *Use = dyn_cast<DeclRefExpr>(&Part);
    const auto *Other = Use != nullptr ? dyn_cast<VarDecl>(Use->getDecl()) : nullptr;
    return (Other != nullptr && (Other == &V || !isPlainConstant(*Other))) ||
           (Use != nullptr && isHiddenAfter(V, *Use));
  });
}

} // namespace acc2cuda
