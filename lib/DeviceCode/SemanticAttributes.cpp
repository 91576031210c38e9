// Passes on to the device, or refuses, what pragmas, attributes and GCC's own types add to the
// meaning of code.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static void followFloatingPointPragmas(const Unit &U, const Site &In, const clang::Expr &E) {
  if (!isa<BinaryOperator, CallExpr>(E) || E.getType()->isIntegerType() ||
      E.getType()->isPointerType())
    return;
  const FPOptions Here = E.getFPFeaturesInEffect(U.AST.getLangOpts());
  // nvcc has no such pragma, only a flag for the whole file.
  if (Here.getFPContractMode() == LangOptions::FPM_Off)
    U.Out.ImpliedFlags.insert("-ffp-contract=off");
  const llvm::RoundingMode Rounding = Here.getConstRoundingMode();
  if (Here.getAllowFEnvAccess() || (Rounding != llvm::RoundingMode::Dynamic &&
                                    Rounding != llvm::RoundingMode::NearestTiesToEven))
    refuse(U, In, In.body()->getBeginLoc(),
           "the device always rounds to nearest and sets no floating-point flags; turn '#pragma "
           "STDC FENV_ACCESS' and 'FENV_ROUND' off for this code");
}

/// nvcc has none of these, and GCC's C would compute a _Float16 as a float.
static void checkFormat(const Unit &U, const Site &In, const clang::Expr &E,
                        llvm::DenseSet<const clang::Type *> &Refused) {
  const QualType T = E.getType().getCanonicalType().getUnqualifiedType();
  if (T->isVectorType() && Refused.insert(T.getTypePtr()).second)
    exceedNvcc(U, In, E.getExprLoc(),
               "the device has no vector types such as '" + E.getType().getAsString() +
                   "'; use an array or a struct of its elements");
  if ((T->isFloat128Type() || T->isFloat16Type() || T->isBFloat16Type()) &&
      Refused.insert(T.getTypePtr()).second)
    exceedNvcc(U, In, E.getExprLoc(),
               "the device cannot compute with '" + T.getAsString() + "'; use " +
                   (T->isFloat128Type() ? "double or long double" : "float"));
}

/// Whether GCC is told to swap bytes anywhere up to the semicolon of a declaration.
static bool isByteSwapped(const Unit &U, const Decl &D) {
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  TokenRange Text = U.Tokens.rangeOf(D.getSourceRange());
  while (!Text.empty() && Text.End < Tokens.size() && Tokens[Text.End].Text != ";")
    ++Text.End;
  return llvm::any_of(U.ByteSwapped, [&](TokenRange Swapped) {
    return Swapped.Begin < Text.End && Text.Begin < Swapped.End;
  });
}

static void checkLayout(const Unit &U, const Site &In, const MemberExpr &Access) {
  const auto *Member = dyn_cast<FieldDecl>(Access.getMemberDecl());
  if (Member == nullptr)
    return;
  const std::string Name = "'" + Member->getNameAsString() + "'";
  if (Member->getParent()->hasAttr<MSStructAttr>())
    refuse(U, In, Access.getMemberLoc(),
           "the device cannot lay out the struct of " + Name +
               " as 'ms_struct' asks; leave that out");
  if (U.ByteSwapped.empty())
    return;
  bool IsSwapped = isByteSwapped(U, *Member->getParent());
  const QualType Base = Access.getBase()->getType();
  for (const auto *Alias = (Access.isArrow() ? Base->getPointeeType() : Base)->getAs<TypedefType>();
       Alias != nullptr; Alias = Alias->desugar()->getAs<TypedefType>())
    IsSwapped |= isByteSwapped(U, *Alias->getDecl());
  if (IsSwapped)
    refuse(U, In, Access.getMemberLoc(),
           "the device cannot follow the 'scalar_storage_order' of " + Name +
               "; use a plain struct, and swap the bytes with __builtin_bswap32 or its like");
}

void followAttributes(const Unit &U, const CallGraph &Graph) {
  llvm::DenseSet<const clang::Type *> Refused;
  for (const Site &In : Graph.Sites) {
    if (!In.IsUsers)
      continue;
    if (In.Function != nullptr && In.Function->hasAttr<WeakAttr>() && In.Caller != nullptr)
      refuse(U, *In.Caller, In.CalledAt,
             "another file may replace the weak function '" + In.Function->getNameAsString() +
                 "' for the host, and not for the device; take 'weak' off it");
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) {
      const auto *E = dyn_cast<clang::Expr>(&S);
      if (E == nullptr || E->getType().isNull())
        return;
      checkFormat(U, In, *E, Refused);
      followFloatingPointPragmas(U, In, *E);
      if (const auto *Access = dyn_cast<MemberExpr>(E))
        checkLayout(U, In, *Access);
    });
  }
}

} // namespace acc2cuda
