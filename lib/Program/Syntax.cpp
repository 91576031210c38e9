// Small operations on the syntax trees.

#include "acc2cuda/Program/Syntax.h"

#include <array>
#include <bit>

namespace acc2cuda {

std::string Spelling::declare(const std::string &Name) const {
  const bool Joins = Name.empty() || Before.ends_with('*') || Before.ends_with('&') ||
                     Before.ends_with('(') || Before.ends_with(' ');
  return Before + (Joins ? "" : " ") + Name + After;
}

std::string spellArithmetic(const Type &T) {
  if (T.Kind == TypeKind::Complex)
    return (T.IsClass ? "std::complex<" : "acc2cuda::Complex<") + spellArithmetic(*T.Element) + ">";
  if (T.Kind == TypeKind::Floating && T.Size > 8)
    return "acc2cuda::LongDouble";
  if (T.Kind == TypeKind::Floating)
    return std::array{"_Float16", "float", "double"}.at(T.Size / 4);
  if (T.Kind == TypeKind::Bool)
    return "bool";
  static constexpr std::array Integers{"char", "short", "int", "long", "__int128"};
  if (T.IsSigned && T.Size == 1)
    return "signed char";
  const char *Sign = T.IsSigned ? "" : "unsigned ";
  return Sign + std::string(Integers.at(std::countr_zero(T.Size)));
}

Level levelOfRoutine(const Directive &Routine) {
  if (Routine.has(ClauseKind::Gang))
    return Level::Gang;
  if (Routine.has(ClauseKind::Worker))
    return Level::Worker;
  return Routine.has(ClauseKind::Vector) ? Level::Vector : Level::Seq;
}

bool isInExpression(const Stmt &S, const Stmt &Scope) {
  return &S != &Scope && S.Parent != nullptr &&
         (S.Parent->Nested == &S || isInExpression(*S.Parent, Scope));
}

void walk(const Stmt &S, const std::function<bool(const Stmt &)> &Visit) {
  if (!Visit(S))
    return;
  for (const Stmt *Part : {S.Init, S.Nested})
    if (Part != nullptr)
      walk(*Part, Visit);
  for (const Stmt *Child : S.Children)
    walk(*Child, Visit);
}

void walk(const Expr &E, const std::function<bool(const Expr &)> &Visit) {
  if (!Visit(E))
    return;
  for (const Expr *Operand : E.Operands)
    walk(*Operand, Visit);
}

void walkExpressions(const Stmt &S, const std::function<bool(const Expr &)> &Visit) {
  walk(S, [&](const Stmt &Each) {
    for (const Declarator &Declared : Each.Declarators)
      if (Declared.Init != nullptr)
        walk(*Declared.Init, Visit);
    for (const Expr *E : {Each.Value, Each.Step})
      if (E != nullptr)
        walk(*E, Visit);
    return true;
  });
}

} // namespace acc2cuda
