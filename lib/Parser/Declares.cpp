// Applies the restrictions on declare that depend on where a variable is declared.

#include "Declares.h"

using namespace clang;

namespace acc2cuda {
namespace {

/// Calls Visit(Clause, Operand, VarDecl) for each operand whose base is a variable.
template <class Visitor>
void forEachVariable(const Directive &D, const StaticAssertDecl &Marker, Visitor Visit) {
  std::map<TokenRange, const clang::Expr *> Operands;
  for (const auto [Range, E] : llvm::zip(D.expressions(), markerOperands(*Marker.getAssertExpr())))
    Operands[Range] = E;
  for (const Clause &Each : D.Clauses)
    for (const Operand &Item : Each.Operands)
      if (const auto *Use = dyn_cast<DeclRefExpr>(Operands.at(Item.Base)->IgnoreParenImpCasts()))
        if (const auto *Var = dyn_cast<VarDecl>(Use->getDecl()))
          Visit(Each, Item, *Var);
}

/// The clause acts when a scope ends, or looks for data that some other scope has mapped.
bool needsScope(const Clause &Each) {
  return Each.Kind == ClauseKind::Copy || Each.Kind == ClauseKind::Copyout ||
         Each.Kind == ClauseKind::Present;
}

constexpr const char *ScopelessClauses = "create, copyin, deviceptr, device_resident and link";

} // namespace

void DeclareReader::readOutsideFunctions(const Directive &D, const StaticAssertDecl &Marker) {
  for (const Clause &Each : llvm::make_filter_range(D.Clauses, needsScope))
    U.Out.Report.error(Each.Range.Begin,
                       std::string("outside a function, declare takes only ") + ScopelessClauses);
  forEachVariable(D, Marker, [&](const Clause &Each, const Operand &, const VarDecl &Var) {
    U.DeclaredGlobals[Var.getCanonicalDecl()] = Each.Kind;
  });
}

void DeclareReader::readInFunction(const Directive &D, const StaticAssertDecl &Marker,
                                   const FunctionDecl &Owner) {
  forEachVariable(D, Marker, [&](const Clause &Each, const Operand &Item, const VarDecl &Var) {
    const TokenIndex At = Item.Range.Begin;
    const std::string Name = "'" + Var.getNameAsString() + "'";
    if (!Named.emplace(&Owner, Var.getCanonicalDecl()).second)
      U.Out.Report.error(At, Name + " is already in a declare directive of this function");
    else if (Var.hasExternalStorage() && needsScope(Each))
      U.Out.Report.error(At, "for an extern variable such as " + Name + ", declare takes only " +
                                 ScopelessClauses);
    else if (!Var.hasExternalStorage() && Each.Kind == ClauseKind::Link)
      U.Out.Report.error(At, "in a function, link takes only extern variables, which " + Name +
                                 " is not");
  });
}

} // namespace acc2cuda
