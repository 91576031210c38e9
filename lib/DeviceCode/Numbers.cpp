// Moves complex and long double arithmetic onto the types that stand in for them.
//
// nvcc compiles the originals without complaint and wrongly: it drops operations on _Complex, which
// std::complex is made of, and reads a long double's bytes as a double's.

#include "LongDouble.h"

using namespace clang;

namespace acc2cuda {

/// Whether a class stores a long double, which nvcc would lay out differently from the host.
static bool storesLongDouble(QualType T) {
  return hasPart(T, [](const clang::Type &Part) {
    const auto *Complex = Part.getAs<ComplexType>();
    return isLongDouble(Complex != nullptr ? Complex->getElementType() : QualType(&Part, 0));
  });
}

/// Replaces `long double` and `double _Complex`, in any order and among any qualifiers.
static void lowerSpecifiers(const Unit &U, TokenRange Text, bool ServesHost, Editor &Edits) {
  const StringRef WideType = ServesHost ? "acc2cuda::PortableLongDouble" : "acc2cuda::LongDouble";
  const auto Replace = [&](TokenRange Run, std::string Type) {
    if (ServesHost)
      Edits.replace(Run, std::move(Type));
    else
      Edits.addToKernels({.Range = Run, .Replacement = std::move(Type)});
  };
  const std::vector<Token> &Tokens = U.Out.Source.Tokens;
  for (TokenIndex Index = Text.Begin; Index < Text.End; ++Index) {
    std::string Qualifiers;
    std::multiset<StringRef> Words;
    TokenRange Run{Index, Index};
    for (; Run.End < Text.End; ++Run.End) {
      const StringRef Word = Tokens[Run.End].Text;
      if (llvm::is_contained({"long", "double", "float", "_Complex", "__complex__"}, Word))
        Words.insert(Word == "__complex__" ? "_Complex" : Word);
      else if (!Words.empty() && (Word == "const" || Word == "volatile"))
        Qualifiers += " " + Word.str();
      else
        break;
    }
    const bool IsWide = Words.contains("long") && Words.contains("double");
    const StringRef Real = Words.contains("float") ? "float" : "double";
    if (Words.contains("_Complex"))
      Replace(Run, "acc2cuda::Complex<" + (IsWide ? "acc2cuda::LongDouble" : Real).str() + ">" +
                       Qualifiers);
    else if (IsWide)
      Replace(Run, WideType.str() + Qualifiers);
    Index = std::max(Index, Run.End - (Run.empty() ? 0 : 1));
  }
}

namespace {

/// Lowers the typedefs and template parameters of C++ that hide such a type.
class AliasLowerer : public ConstDynamicRecursiveASTVisitor {
public:
  AliasLowerer(Editor &Edits, bool ServesHost) : Edits(Edits), ServesHost(ServesHost) {}

  bool VisitTypedefTypeLoc(TypedefTypeLoc Loc) override { return lower(Loc); }
  bool VisitSubstTemplateTypeParmTypeLoc(SubstTemplateTypeParmTypeLoc Loc) override {
    return ServesHost || lower(Loc);
  }

private:
  bool lower(TypeLoc Loc) {
    if (hasStandIn(Loc.getType()))
      Edits.wrap(Loc.getSourceRange(), ServesHost ? "acc2cuda::Portable<" : "acc2cuda::Lowered<",
                 ">");
    return true;
  }

  Editor &Edits;
  bool ServesHost;
};

class Lowerer {
public:
  Lowerer(const Unit &U, Editor &Edits) : U(U), Edits(Edits) {}

  void lower(const Site &Each) {
    In = &Each;
    ServesHost = U.Out.IsCxx && !Edits.isInRegion(In->body()->getBeginLoc());
    lowerLongDoubles(U, *In, ServesHost, Edits);
    forEachEvaluated(U, *In, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      if (const auto *E = dyn_cast<clang::Expr>(&S); E != nullptr && !E->getType().isNull())
        visit(*E, Parent);
    });
    lowerSpecifiers(U, U.Tokens.rangeOf(In->body()->getSourceRange()), ServesHost, Edits);
    if (!U.Out.IsCxx)
      return;
    // A kernel declares again the typedefs of its function.
    if (In->Region != nullptr)
      for (const Decl *Local : In->Region->Owner->decls())
        if (isa<TypedefNameDecl>(Local))
          lowerSpecifiers(U, U.Tokens.rangeOf(Local->getSourceRange()), false, Edits);
    AliasLowerer(Edits, ServesHost).TraverseStmt(In->body());
    if (In->Function == nullptr)
      return;
    for (const FunctionDecl *D : patternOf(*In->Function).redecls()) {
      const TypeSourceInfo *Head = D->getTypeSourceInfo();
      if (Head == nullptr || D->isImplicit())
        continue;
      lowerSpecifiers(U, U.Tokens.rangeOf({D->getInnerLocStart(), Head->getTypeLoc().getEndLoc()}),
                      ServesHost, Edits);
      AliasLowerer(Edits, ServesHost).TraverseTypeLoc(Head->getTypeLoc(), true);
      for (const ParmVarDecl *Parameter : D->parameters())
        checkParameter(*Parameter);
    }
  }

  void finish() {
    if (CallsComplexFunctions)
      U.Out.Device.Preamble.emplace_back("ACC2CUDA_COMPLEX_IN_STD");
  }

private:
  /// The host's callers would have to hand over the stand-in's address too.
  void checkParameter(const ParmVarDecl &Parameter) const {
    const QualType T = Parameter.getType();
    const bool IsAddress =
        T->isPointerType() || (T->isReferenceType() && !T->getPointeeType().isConstQualified());
    if (ServesHost && IsAddress && hasStandIn(T))
      exceedNvcc(U, *In, Parameter.getLocation(),
                 "a C++ routine cannot take the address of a long double or a _Complex; pass '" +
                     Parameter.getNameAsString() + "' by value, or make the routine a template");
  }

  void visit(const clang::Expr &E, const clang::Stmt *Parent) {
    const QualType T = E.getType();
    if (T->isAnyComplexType() && storesLongDouble(T))
      U.Out.Device.Headers.insert("long_double_math.h");
    if (const auto *Complex = T->getAs<ComplexType>())
      visitComplex(E, *Complex, Parent);
    if (U.Out.IsCxx && T->isRecordType() && E.isGLValue() && storesLongDouble(T) &&
        !isStdClass(T, "array") && Refused.insert(T->getAsTagDecl()).second)
      exceedNvcc(U, *In, E.getExprLoc(),
                 "'" + T.getUnqualifiedType().getAsString(U.AST.getPrintingPolicy()) +
                     "' holds a long double, which the device lays out differently; use double");
    if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
        Cast != nullptr && Cast->getCastKind() == CK_FloatingComplexToReal)
      Edits.cast(E, typeName(U, T.getCanonicalType()));
    else if (Cast != nullptr && Cast->getCastKind() == CK_FloatingComplexToBoolean)
      Edits.cast(E, "bool");
    else if (const auto *Part = dyn_cast<UnaryOperator>(&E))
      visitPart(*Part);
    else if (const auto *Call = dyn_cast<CallExpr>(&E))
      visitCall(*Call);
    else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&E))
      visitConstruction(*Construction);
  }

  void visitComplex(const clang::Expr &E, const ComplexType &T, const clang::Stmt *Parent) {
    const auto *Cast = dyn_cast<ImplicitCastExpr>(&E);
    if (!T.getElementType()->isFloatingType() && !isa<ImaginaryLiteral>(E)) {
      if (namedVariable(E) != nullptr)
        exceedNvcc(U, *In, E.getExprLoc(),
                   "the device has no complex integers; use a floating type");
    } else if (isa<ImaginaryLiteral>(E)) {
      replaceImaginary(E, T);
    } else if (Cast != nullptr && Cast->getCastKind() != CK_LValueToRValue &&
               isa_and_nonnull<ConditionalOperator>(Parent)) {
      Edits.cast(E, typeName(U, QualType(&T, 0)));
    } else if (U.Out.IsCxx &&
               (isa<MemberExpr>(E) || fetchedGlobal(U, *In, E) != nullptr ||
                (isa<ArraySubscriptExpr>(E) &&
                 namedVariable(*cast<ArraySubscriptExpr>(E).getBase()->IgnoreParenImpCasts()) ==
                     nullptr))) {
      Edits.wrap(E.getSourceRange(), "acc2cuda::view(", ")");
    }
  }

  void replaceImaginary(const clang::Expr &E, const ComplexType &T) {
    TokenRange Range = U.Tokens.rangeOf(E.getSourceRange());
    if (Range.empty())
      return;
    const std::vector<Token> &Tokens = U.Out.Source.Tokens;
    std::string Number = StringRef(Tokens[Range.Begin].Text).rtrim("iIjJfFlL").str();
    const QualType Part = T.getElementType();
    std::string PartName = Part->isFloat32Type() || Part->isIntegerType() ? "float" : "double";
    if (isLongDouble(Part)) {
      PartName = "acc2cuda::LongDouble";
      Number = spellLongDouble(
          cast<FloatingLiteral>(cast<ImaginaryLiteral>(E).getSubExpr())->getValue());
    }
    Range.Begin -= Tokens[Range.Begin - 1].Text == "__extension__" ? 1 : 0;
    Edits.replace(Range, "acc2cuda::Complex<" + PartName + ">(0, " + Number + ")");
  }

  void visitPart(const UnaryOperator &Part) {
    if (Part.getOpcode() != UO_Real && Part.getOpcode() != UO_Imag)
      return;
    const clang::Expr &Whole = *Part.getSubExpr();
    if (Whole.getType()->isAnyComplexType())
      Edits.keepOnly(Part.getSourceRange(), Whole.getSourceRange(), "(",
                     Part.getOpcode() == UO_Real ? ").re" : ").im");
  }

  Availability complexOperation(const FunctionDecl *F) const {
    const Availability Found =
        F != nullptr && isLibraryFunction(U, *F) ? availabilityOf(U, *F) : Availability{};
    return Found.How == Availability::Kind::Complex ? Found : Availability{};
  }

  /// An operand that is itself computed as an acc2cuda::Complex stays one.
  void viewOperand(const clang::Expr &Operand) {
    const clang::Expr *Bare = Operand.IgnoreImplicit()->IgnoreParens()->IgnoreImplicit();
    const auto *Inner = dyn_cast<CallExpr>(Bare);
    if (Inner != nullptr &&
        complexOperation(Inner->getDirectCallee()).How != Availability::Kind::Missing)
      StayLowered.insert(Inner);
    else if (isStdClass(Operand.getType(), "complex"))
      Edits.wrap(Operand.getSourceRange(), "acc2cuda::view(", ")");
  }

  void visitCall(const CallExpr &Call) {
    const FunctionDecl *F = Call.getDirectCallee();
    const Availability Found = complexOperation(F);
    if (Found.How == Availability::Kind::Missing)
      return;
    if (Call.isPRValue() && isStdClass(Call.getType(), "complex") && !StayLowered.contains(&Call))
      Edits.wrap(Call.getSourceRange(), "acc2cuda::to<std::complex>(", ")");
    if (Found.Name == "polar")
      Edits.replace(Call.getCallee()->getSourceRange(), "acc2cuda::polar");
    else
      CallsComplexFunctions |= !Found.Name.empty();
    const auto *Member = dyn_cast<MemberExpr>(Call.getCallee()->IgnoreParens());
    if (Member != nullptr && Member->isArrow()) {
      Edits.wrap(Member->getBase()->getSourceRange(), "acc2cuda::view(*", ")");
      Edits.replace(SourceRange(Member->getOperatorLoc()), ".");
    } else if (Member != nullptr) {
      viewOperand(*Member->getBase());
    }
    for (const clang::Expr *Argument : Call.arguments())
      viewOperand(*Argument);
  }

  /// From a complex number of another precision, or a _Complex.
  void visitConstruction(const CXXConstructExpr &Construction) {
    if (complexOperation(Construction.getConstructor()).How == Availability::Kind::Missing)
      return;
    Edits.wrap(Construction.getArg(0)->getSourceRange(),
               "acc2cuda::to<" +
                   typeName(U, Construction.getType().getCanonicalType().getUnqualifiedType()) +
                   ">(",
               ")");
  }

  const Unit &U;
  Editor &Edits;
  const Site *In = nullptr;
  /// Whether the text is a C++ routine's, which the host runs too.
  bool ServesHost = false;
  bool CallsComplexFunctions = false;
  llvm::DenseSet<const CallExpr *> StayLowered;
  llvm::DenseSet<const TagDecl *> Refused;
};

} // namespace

void lowerNumbers(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  Lowerer Pass(U, Edits);
  for (const Site &Each : Graph.Sites)
    if (Each.IsUsers)
      Pass.lower(Each);
  Pass.finish();
  adaptHostCalls(U, Graph);
}

} // namespace acc2cuda
