// Hides from nvcc the `unsigned` subscripts of which a part may be negative, and so have wrapped.
// runtime/include/acc2cuda/device/opaque.h says what it makes of them.
//
// nvcc sees through variables, members and calls, so such values are followed through those too,
// with no regard to order. Hiding a subscript needlessly costs only its constant offset.

#include "DevicePasses.h"

using namespace clang;

namespace acc2cuda {

static bool holdsUnsigned(QualType T) {
  const clang::Type *Leaf = T.getNonReferenceType().getTypePtr();
  while (Leaf->isPointerType() || Leaf->isArrayType())
    Leaf = Leaf->getPointeeOrArrayElementType();
  return Leaf->isUnsignedIntegerType() && !Leaf->isBooleanType();
}

namespace {

/// What a value is made of.
struct Parts {
  bool MayBeNegative = false;
  /// Variables, members, and functions for their results. A pointer stands for what it leads to.
  llvm::SmallVector<const Decl *> Holders;
};

class NegativeParts {
public:
  explicit NegativeParts(const Unit &U) : U(U) {}

  void gather(const Site &In) {
    if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(In.Function))
      for (const CXXCtorInitializer *Each : Constructor->inits())
        bind(Each->getAnyMember(), Each->getInit());
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *) { visit(In, S); });
  }

  /// Call it once all sites are gathered.
  void propagate() {
    for (size_t Next = 0; Next < Negative.size(); ++Next)
      Negative.insert_range(FlowsTo.lookup(Negative[Next]));
  }

  bool mayHaveOne(const clang::Expr &E) const {
    const Parts Found = partsOf(E);
    return Found.MayBeNegative ||
           llvm::any_of(Found.Holders, [&](const Decl *Each) { return Negative.contains(Each); });
  }

private:
  /// Whether E is a constant in the lower half of its type's unsigned range.
  bool isSmallConstant(const clang::Expr &E) const {
    clang::Expr::EvalResult Result;
    return !E.isValueDependent() && E.EvaluateAsInt(Result, U.AST) &&
           !Result.Val.getInt().isSignBitSet();
  }

  void addOperation(const BinaryOperator &E, Parts &Found) const {
    if (E.getType()->isPointerType() && E.isAdditiveOp()) {
      add(E.getLHS()->getType()->isPointerType() ? *E.getLHS() : *E.getRHS(), Found);
    } else if (E.isAssignmentOp() || E.getOpcode() == BO_Shl) {
      add(*E.getLHS(), Found);
    } else if (E.isAdditiveOp() || E.isCommaOp() || E.getOpcode() == BO_Mul) {
      Found.MayBeNegative |= E.getOpcode() == BO_Sub && !isSmallConstant(*E.getRHS());
      add(*E.getLHS(), Found);
      add(*E.getRHS(), Found);
    }
  }

  void add(const clang::Expr &E, Parts &Found) const {
    if (E.getType().isNull() || !holdsUnsigned(E.getType()) || isa<UnaryExprOrTypeTraitExpr>(E))
      return;
    const auto *Conversion = dyn_cast<CastExpr>(&E);
    const auto *Unary = dyn_cast<UnaryOperator>(&E);
    const auto *Call = dyn_cast<CallExpr>(&E);
    const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
    if (Conversion != nullptr && Conversion->getSubExpr()->getType()->isSignedIntegerType()) {
      Found.MayBeNegative |=
          !isSmallConstant(E) && !Conversion->getSubExpr()->isKnownToHaveBooleanValue();
    } else if (isa<IntegerLiteral>(E) || (Unary != nullptr && Unary->isArithmeticOp())) {
      Found.MayBeNegative |= !isSmallConstant(E);
    } else if (const auto *Name = dyn_cast<DeclRefExpr>(&E)) {
      Found.MayBeNegative |=
          E.isEvaluatable(U.AST) && E.getType()->isIntegerType() && !isSmallConstant(E);
      Found.Holders.push_back(Name->getDecl());
    } else if (const auto *Access = dyn_cast<MemberExpr>(&E)) {
      Found.Holders.push_back(Access->getMemberDecl());
    } else if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E)) {
      add(*Element->getBase(), Found);
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(&E)) {
      addOperation(*Binary, Found);
    } else if (F != nullptr && !isLibraryFunction(U, *F)) {
      Found.Holders.push_back(F->getCanonicalDecl());
    } else {
      for (const clang::Stmt *Child : E.children())
        if (const auto *Part = dyn_cast_or_null<clang::Expr>(Child))
          add(*Part, Found);
    }
  }

  Parts partsOf(const clang::Expr &E) const {
    Parts Found;
    add(E, Found);
    return Found;
  }

  void flow(const Parts &From, const Decl *To) {
    if (From.MayBeNegative)
      Negative.insert(To);
    for (const Decl *Each : From.Holders)
      FlowsTo[Each].push_back(To);
  }

  /// What is stored through a pointer or a reference comes back to its source.
  void bind(const ValueDecl *To, const clang::Expr *Value) {
    if (To == nullptr || Value == nullptr || !holdsUnsigned(To->getType()))
      return;
    const Parts From = partsOf(*Value);
    flow(From, To);
    if (To->getType()->isPointerOrReferenceType() &&
        !To->getType()->getPointeeType().isConstQualified())
      llvm::append_range(FlowsTo[To], From.Holders);
  }

  void bindArguments(const FunctionDecl *F, ArrayRef<const clang::Expr *> Arguments) {
    if (F != nullptr && F->hasBody() && !isLibraryFunction(U, *F))
      // An operator that is a member has its object as the first argument.
      for (const auto [Parameter, Argument] :
           llvm::zip(llvm::reverse(F->getDefinition()->parameters()), llvm::reverse(Arguments)))
        bind(Parameter, Argument);
  }

  void assign(const BinaryOperator &E) {
    if (!holdsUnsigned(E.getLHS()->getType()))
      return;
    Parts From = partsOf(*E.getRHS());
    // The step of a pointer is no part of what it leads to.
    if (E.isCompoundAssignmentOp() && E.getType()->isPointerType())
      return;
    From.MayBeNegative |= E.getOpcode() == BO_SubAssign && !isSmallConstant(*E.getRHS());
    for (const Decl *To : partsOf(*E.getLHS()).Holders)
      flow(From, To);
  }

  void visit(const Site &In, const clang::Stmt &S) {
    if (const auto *Declaration = dyn_cast<DeclStmt>(&S)) {
      for (const Decl *Each : Declaration->decls())
        if (const auto *Var = dyn_cast<VarDecl>(Each))
          bind(Var, Var->getInit());
    } else if (const auto *Binary = dyn_cast<BinaryOperator>(&S);
               Binary != nullptr && Binary->isAssignmentOp()) {
      assign(*Binary);
    } else if (const auto *Return = dyn_cast<ReturnStmt>(&S);
               Return != nullptr && Return->getRetValue() != nullptr && In.Function != nullptr) {
      flow(partsOf(*Return->getRetValue()), In.Function->getCanonicalDecl());
    } else if (const auto *Call = dyn_cast<CallExpr>(&S)) {
      bindArguments(Call->getDirectCallee(), {Call->getArgs(), Call->getNumArgs()});
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&S)) {
      bindArguments(Construction->getConstructor(),
                    {Construction->getArgs(), Construction->getNumArgs()});
    } else if (const auto *List = dyn_cast<InitListExpr>(&S);
               List != nullptr && List->getType()->isRecordType()) {
      for (const auto [Member, Item] :
           llvm::zip(List->getType()->getAsRecordDecl()->fields(), List->inits()))
        bind(Member, Item);
    }
  }

  const Unit &U;
  llvm::DenseMap<const Decl *, llvm::SmallVector<const Decl *, 2>> FlowsTo;
  llvm::SetVector<const Decl *> Negative;
};

} // namespace

/// The operand that S widens to make an address, or may make one of later.
static const clang::Expr *widenedBy(const Unit &U, const clang::Stmt &S,
                                    const clang::Stmt *Parent) {
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&S))
    return Element->getIdx();
  if (const auto *Step = dyn_cast<BinaryOperator>(&S);
      Step != nullptr && Step->getType()->isPointerType())
    return Step->getLHS()->getType()->isPointerType() ? Step->getRHS() : Step->getLHS();
  const auto *Conversion = dyn_cast<CastExpr>(&S);
  const auto *User = dyn_cast_or_null<BinaryOperator>(Parent);
  return Conversion != nullptr && Conversion->getCastKind() == CK_IntegralCast &&
                 U.AST.getIntWidth(Conversion->getType()) > U.AST.getIntWidth(U.AST.IntTy) &&
                 (User == nullptr || !User->isComparisonOp())
             ? Conversion->getSubExpr()
             : nullptr;
}

void hideUnsignedSubscripts(const Unit &U, const CallGraph &Graph, Editor &Edits) {
  auto Sites = llvm::make_filter_range(Graph.Sites, [](const Site &Each) { return Each.IsUsers; });
  NegativeParts Flow(U);
  for (const Site &In : Sites)
    Flow.gather(In);
  Flow.propagate();
  for (const Site &In : Sites) {
    // An atomic statement is taken apart, and its target must stay a place.
    llvm::DenseSet<const clang::Stmt *> InAtomic;
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      forEachPart(atomicStatement(U, S), [&](const clang::Stmt &Part) { InAtomic.insert(&Part); });
      if (isa<CastExpr>(S) && InAtomic.contains(&S))
        return;
      const clang::Expr *Offset = widenedBy(U, S, Parent);
      if (Offset != nullptr && Offset->getType()->isSpecificBuiltinType(BuiltinType::UInt) &&
          Flow.mayHaveOne(*Offset) && !Offset->isEvaluatable(U.AST))
        Edits.wrap(Offset->getSourceRange(), "acc2cuda::opaque(", ")");
    });
  }
}

} // namespace acc2cuda
