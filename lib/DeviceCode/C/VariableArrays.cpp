// Has device code hold a pointer to variable-length rows as an acc2cuda::Vla.

#include "Dialect.h"

using namespace clang;

namespace acc2cuda {

std::string viewAsVla(const Unit &U, const Editor &Edits, QualType T, const std::string &Pointer) {
  const VlaShape Shape = *vlaShapeOf(U.AST, T);
  std::string Text = "acc2cuda::vla<" + typeName(U, Shape.Element) + ">(" + Pointer;
  for (const ArrayType *Row : Shape.Rows) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Row);
    Text +=
        ", " + (Fixed != nullptr
                    ? std::to_string(Fixed->getZExtSize())
                    : Edits.render(cast<VariableArrayType>(Row)->getSizeExpr()->getSourceRange()));
  }
  return Text + ")";
}

bool hasVariableRows(const ASTContext &AST, QualType T) {
  const std::optional<VlaShape> Shape = vlaShapeOf(AST, T);
  return Shape && !Shape->Rows.empty();
}

void checkRowLength(const Unit &U, const Site &In, const clang::Expr &Length,
                    const CastExpr &Conversion) {
  const TokenRange Written = U.Tokens.rangeOf(Length.getSourceRange());
  const TokenRange Use = U.Tokens.rangeOf(Conversion.getSourceRange());
  const FunctionDecl &Owner = In.Region != nullptr ? *In.Region->Owner : *In.Function;
  if (Use.contains(Written))
    return;
  llvm::DenseSet<const VarDecl *> Read;
  forEachPart(&Length, [&](const clang::Stmt &Part) { Read.insert(namedVariable(Part)); });
  forEachPart(Owner.getBody(), [&](const clang::Stmt &Part) {
    const clang::Expr *Target = targetOf(Part);
    const VarDecl *Var = Target != nullptr ? namedVariable(*Target->IgnoreParens()) : nullptr;
    if (Var == nullptr || !Read.contains(Var))
      return;
    if (const TokenIndex At = U.Tokens.indexOf(Target->getExprLoc()).value_or(0);
        At >= Written.Begin && At < Use.Begin)
      refuse(U, In, Conversion.getBeginLoc(),
             "'" + Var->getNameAsString() +
                 "' has changed since it gave the length of this type's rows; give the length "
                 "a constant of its own");
  });
}

} // namespace acc2cuda
