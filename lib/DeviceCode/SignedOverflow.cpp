// Makes signed arithmetic wrap around, by handing one operand of each operation to wrapping.h.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static bool isBitField(const clang::Expr &E) {
  const clang::Expr *Bare = E.IgnoreParenImpCasts();
  return Bare->refersToBitField() || Bare->getSourceBitField() != nullptr;
}

static bool isPackedMember(const clang::Expr &Place) {
  const clang::Expr *E = Place.IgnoreParenImpCasts();
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(E))
    return Element->getBase()->IgnoreParenImpCasts()->getType()->isArrayType() &&
           isPackedMember(*Element->getBase());
  const auto *Access = dyn_cast<MemberExpr>(E);
  const auto *Member = Access != nullptr ? dyn_cast<FieldDecl>(Access->getMemberDecl()) : nullptr;
  return Member != nullptr &&
         (Member->hasAttr<PackedAttr>() || Member->getParent()->hasAttr<PackedAttr>() ||
          Member->getParent()->hasAttr<MaxFieldAlignmentAttr>() ||
          (!Access->isArrow() && isPackedMember(*Access->getBase())));
}

static bool isWideSigned(const ASTContext &AST, QualType T) {
  return T->isSignedIntegerType() && AST.getIntWidth(T) >= AST.getIntWidth(AST.IntTy);
}

/// Whether S is one operation on integers whose result may not fit its type.
static bool mayOverflow(const ASTContext &AST, const clang::Stmt &S) {
  if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
    return isWideSigned(AST, Unary->getType()) &&
           (Unary->isIncrementDecrementOp() ||
            (Unary->getOpcode() == UO_Minus && !Unary->isIntegerConstantExpr(AST)));
  const auto *Binary = dyn_cast<BinaryOperator>(&S);
  if (Binary == nullptr || !Binary->getLHS()->getType()->isIntegerType())
    return false;
  if (const auto *Update = dyn_cast<CompoundAssignOperator>(Binary))
    return llvm::is_contained({BO_AddAssign, BO_SubAssign, BO_MulAssign}, Update->getOpcode()) &&
           isWideSigned(AST, Update->getComputationResultType());
  return llvm::is_contained({BO_Add, BO_Sub, BO_Mul}, Binary->getOpcode()) &&
         isWideSigned(AST, Binary->getType()) && !Binary->isIntegerConstantExpr(AST);
}

static bool isArithmeticObject(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  return Method != nullptr && Method->getParent()->isInStdNamespace() &&
         llvm::is_contained({"plus", "minus", "multiplies", "negate"},
                            Method->getParent()->getName());
}

namespace {

/// Finds the library functions whose own text, which cannot be edited, may overflow on the values
/// that they are given.
class LibraryOverflows {
public:
  LibraryOverflows(const Unit &U, const CallGraph &Graph) : U(U) {
    for (const Site &Each : Graph.Sites)
      if (!Each.IsUsers)
        Sites[Each.Function] = &Each;
  }

  bool happenIn(const FunctionDecl &F) {
    const Site *In = Sites.lookup(F.getDefinition());
    if (In == nullptr || !Answers.try_emplace(In, false).second)
      return Answers.lookup(In);
    if (F.isInStdNamespace() && F.getNameAsString() == "midpoint")
      return false; // It is written so as not to.
    const bool HasStandIn = availabilityOf(U, F).How == Availability::Kind::Renamed;
    bool Found = llvm::any_of(In->Callees, [&](const Site *Callee) {
      return !(HasStandIn && isArithmeticObject(*Callee->Function)) && happenIn(*Callee->Function);
    });
    if (!HasStandIn && !onlyCounts(F))
      forEachEvaluated(U, *In, [&](const clang::Stmt &S, const clang::Stmt *) {
        Found |= mayOverflow(U.AST, S);
      });
    return Answers[In] = Found;
  }

private:
  /// The standard containers, iterators and algorithms compute only with numbers of elements.
  bool onlyCounts(const FunctionDecl &F) const {
    const SourceManager &SM = U.AST.getSourceManager();
    const StringRef Path = SM.getFilename(SM.getFileLoc(F.getLocation()));
    const StringRef Header = Path.rsplit('/').second;
    return Path.contains("/c++/") && !Header.contains("numeric") && !Header.contains("chrono") &&
           !isArithmeticObject(F);
  }

  const Unit &U;
  llvm::DenseMap<const FunctionDecl *, const Site *> Sites;
  llvm::DenseMap<const Site *, bool> Answers;
};

class Wrapper {
public:
  Wrapper(const Unit &U, const CallGraph &Graph, const UnalignedPlaces &Unaligned, Editor &Edits)
      : U(U), Unaligned(Unaligned), Edits(Edits), Overflows(U, Graph) {}

  void visit(const Site &In, const clang::Stmt &S) {
    if (const clang::Stmt *Atomic = atomicStatement(U, S))
      spareAtomic(*Atomic);
    else if (const Directive *D = U.directiveOf(&S))
      spareReductions(*D, *cast<IfStmt>(S).getElse());
    else if (const auto *Loop = dyn_cast<ForStmt>(&S))
      visitLoop(*Loop);
    else if (Spared.contains(&S))
      return;
    else if (const auto *Binary = dyn_cast<BinaryOperator>(&S))
      visitBinary(In, *Binary);
    else if (const auto *Unary = dyn_cast<UnaryOperator>(&S))
      visitUnary(In, *Unary);
    else if (const auto *Call = dyn_cast<CallExpr>(&S))
      visitCall(In, *Call, Call->getDirectCallee());
    else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S))
      visitCall(In, *Construction, Construction->getConstructor());
  }

  /// An element or a member that is reduced into is copied alone, and nothing tests its sum.
  void spareReductions(const Directive &D, const clang::Stmt &Body) {
    llvm::StringSet<> Targets;
    for (const Clause &Each : D.Clauses)
      for (const Operand &Item : Each.Operands)
        if (Each.Kind == ClauseKind::Reduction)
          Targets.insert(spell(Item.Range));
    if (Targets.empty())
      return;
    forEachPart(&Body, [&](const clang::Stmt &Part) {
      for (const clang::Stmt *Child : Part.children())
        if (const auto *E = dyn_cast_or_null<clang::Expr>(Child);
            E != nullptr && isa<ArraySubscriptExpr, MemberExpr, CallExpr>(E->IgnoreImpCasts()) &&
            Targets.contains(spell(*E)))
          Spared.insert(&Part);
    });
  }

private:
  std::string spell(TokenRange Range) const {
    std::string Text;
    for (TokenIndex At = Range.Begin; At < Range.End; ++At)
      Text += U.Out.Source.Tokens[At].Text;
    return StringRef(Text).starts_with("this->") ? Text.substr(6) : Text;
  }

  std::string spell(const clang::Expr &E) const {
    return spell(U.Tokens.rangeOf(E.IgnoreParenImpCasts()->getSourceRange()));
  }

  /// False for an operator that the compiler has made up, as for a fold expression.
  bool isWritten(SourceLocation Operator, StringRef Text) const {
    const std::optional<TokenIndex> At = U.Tokens.indexOf(Operator);
    return At && U.Out.Source.Tokens[*At].Text == Text;
  }

  /// The statement is taken apart, and the operation on its target is the hardware's.
  void spareAtomic(const clang::Stmt &Atomic) {
    llvm::StringSet<> Targets;
    forEachPart(&Atomic, [&](const clang::Stmt &Part) {
      if (const clang::Expr *Target = targetOf(Part))
        Targets.insert(spell(*Target));
    });
    const auto IsTarget = [&](const clang::Stmt &Part) {
      return isa<clang::Expr>(Part) && Targets.contains(spell(cast<clang::Expr>(Part)));
    };
    forEachPart(&Atomic, [&](const clang::Stmt &Part) {
      if (anyPart(&Part, IsTarget))
        Spared.insert(&Part);
    });
  }

  void visitLoop(const ForStmt &Loop) {
    const clang::Expr *Index = Loop.getInc() != nullptr ? targetOf(*Loop.getInc()) : nullptr;
    if (Index == nullptr)
      return;
    // Of `i = step + i`, the step is copied alone.
    if (const auto *Step = dyn_cast<BinaryOperator>(Loop.getInc()))
      if (const auto *Sum = dyn_cast<BinaryOperator>(Step->getRHS()->IgnoreParenImpCasts());
          Sum != nullptr && Sum->getOpcode() == BO_Add && spell(*Sum->getRHS()) == spell(*Index))
        WrapsRight.insert(Sum);
  }

  /// A template would deduce the declared type, where C promotes by the width.
  void promoteBitField(const clang::Expr &E) {
    if (isBitField(E))
      Edits.wrap(E.getSourceRange(), "(+", ")");
  }

  void wrapValue(const clang::Expr &E) {
    Edits.wrap(E.getSourceRange(), "acc2cuda::wrapping(", ")");
    promoteBitField(E);
  }

  bool takesNoReference(const clang::Expr &Place) const {
    return isBitField(Place) || isPackedMember(Place) ||
           Unaligned.ByBytes.contains(U.Tokens.rangeOf(Place.IgnoreParens()->getSourceRange()));
  }

  /// No reference can be bound to the target of E, so its other operand becomes unsigned. Returns
  /// that type. All instantiations get the edit of one, so it must suit them all.
  std::string unsignedTypeFor(const Site &In, const clang::Expr &E, QualType Computed, bool Suits) {
    const std::string Type =
        Suits && U.AST.getIntWidth(Computed) > 64 ? "unsigned __int128" : "unsigned long long";
    InPlace &Known = UpdatesInPlace[E.getExprLoc()];
    Known.Types.insert(Suits ? Type : "");
    Known.IsEdited |= Suits && mayOverflow(U.AST, E);
    if (Known.IsEdited && Known.Types.size() > 1)
      exceedNvcc(
          U, In, E.getExprLoc(),
          "under -fwrapv the instantiations of this template need different code to update a "
          "packed member or a bit-field; update a local copy, and store that");
    return Type;
  }

  void visitBinary(const Site &In, const BinaryOperator &E) {
    const auto *Update = dyn_cast<CompoundAssignOperator>(&E);
    if (!isWritten(E.getOperatorLoc(), E.getOpcodeStr()))
      return;
    if (Update != nullptr && takesNoReference(*E.getLHS())) {
      const QualType Computed = Update->getComputationResultType();
      const std::string Type = unsignedTypeFor(In, E, Computed, Computed->isIntegerType());
      if (mayOverflow(U.AST, E))
        Edits.cast(*E.getRHS(), Type);
    } else if (!mayOverflow(U.AST, E)) {
      return;
    } else if (Update != nullptr) {
      Edits.wrap(E.getLHS()->getSourceRange(), "acc2cuda::wrapping_target(", ")");
    } else {
      const bool IsRight = WrapsRight.contains(&E);
      wrapValue(IsRight ? *E.getRHS() : *E.getLHS());
      promoteBitField(IsRight ? *E.getLHS() : *E.getRHS());
    }
  }

  /// `++x` becomes `(x += 1)` with an unsigned 1, and `x++` takes that step back from its value.
  void stepInPlace(const Site &In, const UnaryOperator &E) {
    // A bit-field that is narrower than its type has room to step, and is then cut to its width.
    const FieldDecl *Bits = E.getSubExpr()->getSourceBitField();
    const bool Suits =
        E.getType()->isIntegerType() &&
        (Bits == nullptr || Bits->getBitWidthValue() >= U.AST.getIntWidth(E.getType()));
    const std::string Type = unsignedTypeFor(In, E, E.getType(), Suits);
    if (!Suits || !mayOverflow(U.AST, E))
      return;
    const std::string Step = (E.isIncrementOp() ? " += (" : " -= (") + Type + ")1";
    if (E.isPrefix())
      Edits.wrap(E.getSourceRange(), "(", Step + ")");
    else
      Edits.wrap(E.getSourceRange(), "acc2cuda::before_step(",
                 Step + (E.isIncrementOp() ? ", 1)" : ", -1)"));
    Edits.replace(SourceRange(E.getOperatorLoc()), "");
  }

  void visitUnary(const Site &In, const UnaryOperator &E) {
    const clang::Expr &Operand = *E.getSubExpr();
    if (!isWritten(E.getOperatorLoc(), UnaryOperator::getOpcodeStr(E.getOpcode())))
      return;
    if (E.isIncrementDecrementOp() && takesNoReference(Operand))
      stepInPlace(In, E);
    else if (mayOverflow(U.AST, E) && E.isIncrementDecrementOp())
      Edits.wrap(Operand.getSourceRange(), "acc2cuda::wrapping_target(", ")");
    else if (mayOverflow(U.AST, E))
      wrapValue(Operand);
  }

  /// The hardware wraps the one operation of `abs` or std::plus, if nvcc cannot reason past it.
  void visitCall(const Site &In, const clang::Expr &Call, const FunctionDecl *F) {
    if (F == nullptr || !isLibraryFunction(U, *F))
      return;
    const std::string Name = F->getNameAsString();
    if (isWideSigned(U.AST, Call.getType()) &&
        (isArithmeticObject(*F) || StringRef(Name).ends_with("abs")))
      Edits.wrap(Call.getSourceRange(), "acc2cuda::wrapped(", ")");
    else if (Overflows.happenIn(*F))
      exceedNvcc(U, In, Call.getExprLoc(),
                 "-fwrapv cannot reach the signed arithmetic in the library's '" + Name +
                     "' on the device; write the operation out, or give it unsigned values");
  }

  struct InPlace {
    std::set<std::string> Types;
    bool IsEdited = false;
  };

  const Unit &U;
  const UnalignedPlaces &Unaligned;
  Editor &Edits;
  LibraryOverflows Overflows;
  llvm::DenseMap<SourceLocation, InPlace> UpdatesInPlace;
  llvm::DenseSet<const clang::Stmt *> Spared;
  llvm::DenseSet<const clang::Stmt *> WrapsRight;
};

} // namespace

void wrapSignedArithmetic(const Unit &U, const CallGraph &Graph, const UnalignedPlaces &Unaligned,
                          Editor &Edits) {
  if (!U.AST.getLangOpts().isSignedOverflowDefined())
    return;
  Wrapper Pass(U, Graph, Unaligned, Edits);
  for (const Site &In : Graph.Sites) {
    if (In.Region != nullptr)
      Pass.spareReductions(*In.Region->Pragma, *In.body());
    if (In.IsUsers)
      forEachEvaluated(U, In,
                       [&](const clang::Stmt &S, const clang::Stmt *) { Pass.visit(In, S); });
  }
}

} // namespace acc2cuda
