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

static bool isVector(const clang::Type &T) { return T.isVectorType(); }

static bool isMsStruct(const clang::Type &T) {
  return T.isRecordType() && T.getAsRecordDecl()->hasAttr<MSStructAttr>();
}

/// Finds the types that nvcc lacks.
static void checkType(const Unit &U, const Site &In, const clang::Expr &E) {
  const QualType T = E.getType().getCanonicalType().getUnqualifiedType();
  const auto Name = [&] { return "'" + E.getType().getUnqualifiedType().getAsString() + "'"; };
  const auto *Atomic = T->getAs<AtomicType>();
  if (T->isFloat128Type())
    exceedNvcc(U, In, E.getExprLoc(),
               "the device cannot compute with '__float128'; use double or long double");
  else if (Atomic != nullptr &&
           !llvm::is_contained({8, 16, 32, 64}, U.AST.getTypeSize(Atomic->getValueType())))
    refuse(U, In, E.getExprLoc(),
           "the device's atomic operations take 1, 2, 4 or 8 bytes, and so no " + Name() +
               "; use '#pragma acc atomic'");
  else if (Atomic != nullptr)
    needClang(U, In, E.getExprLoc(),
              "nvcc cannot compile the host's atomic operations; use '#pragma acc atomic'");
  else if (hasPart(T, isVector))
    needClang(U, In, E.getExprLoc(),
              "nvcc has no vector types, and so no " + Name() + "; use an array of its elements");
  else if (T->isFloat16Type() || T->isBFloat16Type())
    needClang(U, In, E.getExprLoc(), "nvcc cannot compute with " + Name() + "; use float");
  else if (hasPart(T->isPointerType() ? T->getPointeeType() : T, isMsStruct))
    needClang(U, In, E.getExprLoc(),
              "nvcc cannot lay out " + Name() + " as 'ms_struct' asks; leave that out");
}

void followAttributes(const Unit &U, const CallGraph &Graph) {
  llvm::DenseSet<QualType> Checked;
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
      if (Checked.insert(E->getType().getCanonicalType().getUnqualifiedType()).second)
        checkType(U, In, *E);
      followFloatingPointPragmas(U, In, *E);
    });
  }
}

} // namespace acc2cuda
