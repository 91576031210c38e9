// Spells long double constants by their bits, and adds the conversions that a class needs and the
// built-in type does not.
//
// A template's text also serves its other types, so there an edit must mean nothing to those.

#include "LongDouble.h"

#include <charconv>

using namespace clang;

namespace acc2cuda {
namespace {

std::string bitsOf(const llvm::APFloat &Value) {
  const llvm::APInt Bits = Value.bitcastToAPInt().zext(128);
  return "0x" + llvm::utohexstr(Bits.extractBitsAsZExtValue(64, 0), true) + ", 0x" +
         llvm::utohexstr(Bits.extractBitsAsZExtValue(16, 64), true);
}

/// A literal of type double that reads back as exactly this finite float or double.
std::string literalOf(const llvm::APFloat &Value) {
  std::array<char, 32> Digits{};
  const std::string Text(Digits.data(),
                         std::to_chars(Digits.begin(), Digits.end(), Value.convertToDouble()).ptr);
  const std::string Real = Text.find_first_of(".e") == std::string::npos ? Text + ".0" : Text;
  return Value.isNegative() ? "(" + Real + ")" : Real;
}

bool isConversionToLongDouble(const clang::Expr &E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
  return Cast != nullptr && isLongDouble(E.getType()) &&
         !isLongDouble(Cast->getSubExpr()->getType());
}

bool classifies(StringRef Name) {
  Name.consume_front("__builtin_");
  return llvm::is_contained(
      {"fpclassify", "isfinite", "isinf", "isinf_sign", "isnan", "isnormal", "signbit"}, Name);
}

class LongDoubleLowerer {
public:
  LongDoubleLowerer(const Unit &U, const Site &In, bool ServesHost, Editor &Edits)
      : U(U), In(In), Edits(Edits), ServesHost(ServesHost),
        IsTemplate(
            patternOf(In.Region != nullptr ? *In.Region->Owner : *In.Function).isTemplated()) {}

  void visit(const clang::Stmt &S, const clang::Stmt *Parent) {
    if (Folded.contains(Parent)) {
      Folded.insert(&S);
      return;
    }
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S))
      visitDeclaration(*Declaration);
    const auto *E = dyn_cast<clang::Expr>(&S);
    if (E == nullptr || E->getType().isNull())
      return;
    if (const auto *Cast = dyn_cast<CastExpr>(E);
        Cast != nullptr && isLongDouble(Cast->getSubExpr()->getType()) &&
        Cast->getType()->isRealType() && !isLongDouble(Cast->getType()))
      visitNarrowing(*Cast, Parent);
    if (const auto *Update = dyn_cast<CompoundAssignOperator>(E);
        Update != nullptr && isLongDouble(Update->getComputationResultType()) &&
        Update->getLHS()->refersToBitField())
      exceedNvcc(
          U, In, E->getExprLoc(),
          "the device cannot update a bit-field with a long double; write it as 'x = x + y'");
    if (!U.Out.IsCxx)
      passBuiltinType(*E);
    if (isLongDouble(E->getType()))
      visitValue(*E, Parent);
  }

private:
  /// The reader of a `va_list` may be vprintf, or C++.
  void passBuiltinType(const clang::Expr &E) {
    if (const auto *Next = dyn_cast<VAArgExpr>(&E); Next != nullptr && isLongDouble(E.getType()))
      Edits.keepOnly(E.getSourceRange(), Next->getSubExpr()->getSourceRange(),
                     "acc2cuda::LongDouble(__builtin_va_arg(", ", long double))");
    const auto *Call = dyn_cast<CallExpr>(&E);
    if (Call == nullptr || libraryCallee(Call) != nullptr)
      return;
    const auto *Type = Call->getCallee()->getType()->getPointeeType()->getAs<FunctionProtoType>();
    if (Type != nullptr && Type->isVariadic())
      for (const clang::Expr *Each : llvm::drop_begin(Call->arguments(), Type->getNumParams()))
        if (isLongDouble(Each->getType()))
          Edits.wrap(Each->getSourceRange(), "static_cast<long double>(", ")");
  }

  /// The initialisers of constexpr variables do not run, so the caller passes over them.
  void visitDeclaration(const DeclStmt &Declaration) {
    for (const Decl *D : Declaration.decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      if (Var == nullptr || IsTemplate)
        continue;
      if (Var->isConstexpr() || Var->isStaticLocal())
        foldInitialiser(Var->getInit());
    }
  }

  void foldInitialiser(const clang::Stmt *Part) {
    const auto *E = dyn_cast_or_null<clang::Expr>(Part);
    if (E == nullptr || (isLongDouble(E->getType()) && fold(*E)))
      return;
    if (const auto *Cast = dyn_cast<CastExpr>(E);
        Cast != nullptr && isLongDouble(Cast->getSubExpr()->getType()) && foldNarrowed(*Cast))
      return;
    for (const clang::Stmt *Child : E->children())
      foldInitialiser(Child);
  }

  std::optional<APValue> valueOf(const clang::Expr &E) const {
    clang::Expr::EvalResult Result;
    if (U.Tokens.rangeOf(E.getSourceRange()).empty() || E.isValueDependent() ||
        E.HasSideEffects(U.AST, /*IncludePossibleEffects=*/false) ||
        !E.EvaluateAsRValue(Result, U.AST) || Result.HasSideEffects)
      return std::nullopt;
    return Result.Val;
  }

  bool fold(const clang::Expr &E) {
    const std::optional<APValue> Value = valueOf(E);
    if (!Value || !Value->isFloat())
      return false;
    U.Out.Device.Headers.insert("long_double_math.h");
    Edits.wrap(E.getSourceRange(),
               (ServesHost ? "ACC2CUDA_PORTABLE_LONG_DOUBLE(" : "ACC2CUDA_LONG_DOUBLE(") +
                   bitsOf(Value->getFloat()) + ", ",
               ")");
    Folded.insert(&E);
    return true;
  }

  /// A constant that at once becomes another type needs no long double on the device.
  bool foldNarrowed(const CastExpr &Cast) {
    const std::optional<APValue> Value = valueOf(Cast);
    const bool IsReal = Value && Value->isFloat() && Value->getFloat().isFinite() &&
                        U.AST.getTypeSize(Cast.getType()) <= 64;
    const bool IsWhole = Value && Value->isInt() && Value->getInt().isRepresentableByInt64() &&
                         Value->getInt().isNonNegative();
    if (!IsReal && !IsWhole)
      return false;
    Edits.replace(Cast.getSubExpr()->getSourceRange(),
                  IsReal ? literalOf(Value->getFloat()) : llvm::toString(Value->getInt(), 10));
    Folded.insert(&Cast);
    return true;
  }

  const FunctionDecl *libraryCallee(const clang::Stmt *S) const {
    const auto *Call = dyn_cast_or_null<CallExpr>(S);
    const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
    return F != nullptr && isLibraryFunction(U, *F) ? F : nullptr;
  }

  /// The class would choose another overload, or take one conversion too many.
  void visitNarrowing(const CastExpr &Cast, const clang::Stmt *Parent) {
    if (!IsTemplate && foldNarrowed(Cast))
      return;
    if (U.Out.IsCxx && isa<ImplicitCastExpr>(Cast) &&
        (libraryCallee(Parent) != nullptr ||
         (!IsTemplate && isa_and_nonnull<CXXConstructExpr>(Parent))))
      Edits.cast(Cast, typeName(U, Cast.getType().getCanonicalType().getUnqualifiedType()));
  }

  void visitValue(const clang::Expr &E, const clang::Stmt *Parent) {
    U.Out.Device.Headers.insert("long_double_math.h");
    if (Folded.contains(&E) || isa_and_nonnull<ImaginaryLiteral>(Parent))
      return;
    wrapForParent(E, Parent);
    const VarDecl *Var = namedVariable(E);
    const bool IsFileConstant = Var != nullptr && Var->isFileVarDecl() && isPlainConstant(*Var);
    if (IsTemplate && IsFileConstant && Var->getTemplateInstantiationPattern() != nullptr) {
      exceedNvcc(U, In, E.getExprLoc(),
                 "a template cannot use the long double constant '" + Var->getNameAsString() +
                     "' on the device; copy it to a local variable before the compute region");
      return;
    }
    const bool IsComputed = !IsTemplate && E.isPRValue() && !isConversionToLongDouble(E) &&
                            !isa<InitListExpr, ImplicitValueInitExpr>(E) &&
                            !isa<DeclRefExpr>(E.IgnoreParenImpCasts());
    if ((isa<FloatingLiteral>(E) || IsFileConstant || IsComputed) && fold(E))
      return;
    if (U.Out.IsCxx && Var != nullptr && fetchedGlobal(U, In, E))
      exceedNvcc(U, In, E.getExprLoc(),
                 "a C++ routine cannot read the global long double '" + Var->getNameAsString() +
                     "'; pass it as an argument");
    else if (const auto *Choice = dyn_cast<ConditionalOperator>(&E); Choice && needsBranch(*Choice))
      Edits.wrap(E.getSourceRange(), "acc2cuda::chosen(", ")");
    // On the emulator a C++ routine gives the built-in type.
    else if (U.Out.IsCxx && !ServesHost && isa<CallExpr>(E) && E.isPRValue() &&
             libraryCallee(&E) == nullptr)
      Edits.wrap(E.getSourceRange(), "acc2cuda::computed(", ")");
  }

  /// Whether its branches may be of different types, each of which converts to the other.
  bool needsBranch(const ConditionalOperator &Choice) const {
    return Choice.isPRValue() && isLongDouble(Choice.getType()) &&
           (ServesHost || isConversionToLongDouble(*Choice.getTrueExpr()) ||
            isConversionToLongDouble(*Choice.getFalseExpr()));
  }

  void wrapForParent(const clang::Expr &E, const clang::Stmt *Parent) {
    if (isConversionToLongDouble(E))
      return;
    const auto *Choice = dyn_cast_or_null<ConditionalOperator>(Parent);
    const FunctionDecl *Callee = libraryCallee(Parent);
    if (Choice != nullptr && &E != Choice->getCond() && needsBranch(*Choice))
      Edits.wrap(E.getSourceRange(), "acc2cuda::branch(", ")");
    else if (Callee != nullptr && classifies(Callee->getNameAsString()))
      Edits.wrap(E.getSourceRange(), "acc2cuda::classified(", ")");
    else if (Callee != nullptr && ServesHost && Callee->isTemplateInstantiation() &&
             (E.isPRValue() || E.getType().isConstQualified()))
      Edits.wrap(E.getSourceRange(), "acc2cuda::computed(", ")");
  }

  const Unit &U;
  const Site &In;
  Editor &Edits;
  const bool ServesHost;
  const bool IsTemplate;
  /// The constants that have been spelt out, and their parts.
  llvm::DenseSet<const clang::Stmt *> Folded;
};

bool leadsToLongDouble(QualType T) {
  const clang::Type *Inner = T.getNonReferenceType()->getPointeeOrArrayElementType();
  return Inner == T.getTypePtr() ? isLongDouble(T) : leadsToLongDouble(QualType(Inner, 0));
}

class HostCallAdapter : public ConstDynamicRecursiveASTVisitor {
public:
  HostCallAdapter(const Unit &U, const CallGraph &Graph) : U(U) {
    ShouldVisitTemplateInstantiations = true;
    for (const Site &Each : Graph.Sites)
      if (Each.IsUsers && Each.Function != nullptr)
        Routines.insert(patternOf(*Each.Function).getCanonicalDecl());
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *F = dyn_cast_or_null<FunctionDecl>(D);
    return (F != nullptr && (isRoutine(*F) || !U.Tokens.isUserCode(F->getLocation()))) ||
           ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *F = Call->getDirectCallee();
    if (F == nullptr || !isRoutine(*F) || Call->isInstantiationDependent())
      return true;
    if (Call->isPRValue() && isLongDouble(Call->getType()))
      wrap(*Call, "ACC2CUDA_FROM_ROUTINE(");
    // nvcc compiles for the device even an instantiation that only the host asks for.
    const auto *Name = dyn_cast<DeclRefExpr>(Call->getCallee()->IgnoreParenImpCasts());
    if (F->getPrimaryTemplate() != nullptr && (Name == nullptr || !Name->hasExplicitTemplateArgs()))
      for (const clang::Expr *Argument : Call->arguments())
        if (leadsToLongDouble(Argument->IgnoreImpCasts()->getType()))
          wrap(*Argument, "ACC2CUDA_TO_ROUTINE(");
    return true;
  }

private:
  bool isRoutine(const FunctionDecl &F) const {
    return Routines.contains(patternOf(F).getCanonicalDecl());
  }

  void wrap(const clang::Expr &E, StringRef Opening) {
    const TokenRange Range = U.Tokens.rangeOf(E.getSourceRange());
    if (!Range.empty() && Wrapped.emplace(Range, Opening).second)
      U.Out.Device.FileEdits.push_back({.Range = Range, .Before = Opening.str(), .After = ")"});
  }

  const Unit &U;
  llvm::DenseSet<const FunctionDecl *> Routines;
  std::set<std::pair<TokenRange, StringRef>> Wrapped;
};

} // namespace

void adaptHostCalls(const Unit &U, const CallGraph &Graph) {
  if (U.Out.IsCxx && U.Out.Device.Headers.contains("long_double_math.h"))
    HostCallAdapter(U, Graph).TraverseAST(U.AST);
}

std::string spellLongDouble(const llvm::APFloat &Value) {
  return "acc2cuda::LongDouble(" + bitsOf(Value) + ")";
}

void lowerLongDoubles(const Unit &U, const Site &In, bool ServesHost, Editor &Edits) {
  LongDoubleLowerer Lowerer(U, In, ServesHost, Edits);
  forEachEvaluated(
      U, In, [&](const clang::Stmt &S, const clang::Stmt *Parent) { Lowerer.visit(S, Parent); });
}

} // namespace acc2cuda
