// Follows each pointer that device code loads to what is done with it. A use that is not understood
// counts as every use.

#include "PointerUses.h"

using namespace clang;
using namespace acc2cuda::pointer_use;

namespace acc2cuda {
namespace {

constexpr PointerUse AnyAccess = Followed | InPlace | Forwards | Indexed | WrittenThrough;
constexpr PointerUse OfValue = AnyAccess | Compared;

bool isVector(QualType T) { return isStdClass(T, "vector"); }
bool leadsElsewhere(QualType T) { return T->isObjectPointerType() || isVector(T); }

QualType withoutQualifiers(const ASTContext &AST, QualType T) {
  T = T.getCanonicalType().getUnqualifiedType();
  return T->isPointerType() ? AST.getPointerType(withoutQualifiers(AST, T->getPointeeType())) : T;
}

/// Whether a subscript is written as one that counts backwards: `-i`, or `-1 - i`.
bool looksNegative(const clang::Expr &Index) {
  const clang::Expr *E = Index.IgnoreParenCasts();
  if (const auto *Difference = dyn_cast<BinaryOperator>(E))
    return Difference->getOpcode() == BO_Sub && looksNegative(*Difference->getLHS());
  const auto *Sign = dyn_cast<UnaryOperator>(E);
  return Sign != nullptr && Sign->getOpcode() == UO_Minus;
}

bool isNull(const clang::Expr &E, ASTContext &AST) {
  return E.isNullPointerConstant(AST, clang::Expr::NPC_ValueDependentIsNotNull) !=
         clang::Expr::NPCK_NotNull;
}

class FactFinder {
public:
  FactFinder(const Unit &U, const Site &In) : U(U), In(In) {}

  PointerFacts run() {
    std::vector<const clang::Expr *> All;
    forEachEvaluated(U, In, [&](const clang::Stmt &S, const clang::Stmt *Parent) {
      Parents[&S] = Parent;
      if (const auto *E = dyn_cast<clang::Expr>(&S); E != nullptr && !E->getType().isNull())
        All.push_back(E);
    });
    for (const Site *Callee : In.Callees)
      Entered.insert(Callee->Function);
    for (const clang::Expr *E : All)
      visit(*E);
    return std::move(Facts);
  }

private:
  /// A pointer on its way up an expression.
  struct Value {
    Holder From;
    /// The uses of the expression that are uses of the holder.
    PointerUse Mask = OfValue;
  };

  void use(const Value &V, PointerUse How) { Facts.Uses.emplace_back(V.From, How & V.Mask); }

  void visit(const clang::Expr &E) {
    noteHeirs(E);
    if (const auto *Call = dyn_cast<CallExpr>(&E))
      visitCall(*Call);
    if (const auto *Op = dyn_cast<BinaryOperator>(&E); Op != nullptr && Op->isPtrMemOp())
      leaveToUnseenCode(Op->getLHS()->getType());
    const ValueDecl *Named = declarationOf(E);
    if (isa_and_nonnull<FieldDecl>(Named) && Named->getType()->isReferenceType())
      Facts.Uses.emplace_back(holderOf(*Named), Loaded | Followed | InPlace | writesTo(E));
    if (!leadsElsewhere(E.getType()) && !(Named != nullptr && E.getType()->isArrayType()))
      return;
    for (const Holder Each : holdersOf(E)) {
      if (isVector(E.getType())) {
        useVector(E, Each);
      } else {
        Facts.Uses.emplace_back(Each, Loaded);
        trace(&E, {Each});
      }
    }
  }

  void noteHeirs(const clang::Expr &E) {
    const auto *Cast = dyn_cast<CastExpr>(&E);
    const auto *Call = dyn_cast<CallExpr>(&E);
    const auto *Op = dyn_cast<BinaryOperator>(&E);
    QualType T;
    if (Cast != nullptr && llvm::is_contained({CK_BaseToDerived, CK_Dynamic}, Cast->getCastKind()))
      T = Cast->getSubExpr()->getType();
    else if (Call != nullptr && isVirtualCall(*Call) && finalOverrider(*Call) == nullptr)
      T = objectOf(*Call).getType();
    else if (Op != nullptr && Op->isPtrMemOp() &&
             Op->getRHS()->getType()->isMemberFunctionPointerType())
      T = Op->getLHS()->getType();
    if (const CXXRecordDecl *Class =
            T.isNull() ? nullptr : T->getPointeeOrArrayElementType()->getAsCXXRecordDecl();
        Class != nullptr && (Op == nullptr || Class->isPolymorphic()))
      Facts.Bases.push_back(Class);
  }

  /// The variable or member that E names.
  static const ValueDecl *declarationOf(const clang::Expr &E) {
    if (const auto *Member = dyn_cast<MemberExpr>(&E))
      return Member->getMemberDecl();
    const auto *Name = dyn_cast<DeclRefExpr>(&E);
    return Name != nullptr ? Name->getDecl() : nullptr;
  }

  const FunctionDecl *enteredDefinition(const FunctionDecl *F) const {
    const FunctionDecl *Definition = F != nullptr ? F->getDefinition() : nullptr;
    return Entered.contains(Definition) ? Definition : nullptr;
  }

  /// An indirect call may reach any of the site's callees that gives such a result.
  llvm::SmallVector<const FunctionDecl *, 1> definitionsFor(const CallExpr &Call) const {
    llvm::SmallVector<const FunctionDecl *, 1> Found;
    if (Call.getDirectCallee() == nullptr || isVirtualCall(Call))
      llvm::copy_if(Entered, std::back_inserter(Found), [](const FunctionDecl *F) {
        return leadsElsewhere(F->getReturnType().getNonReferenceType());
      });
    else if (const FunctionDecl *Definition = enteredDefinition(Call.getDirectCallee()))
      Found.push_back(Definition);
    return Found;
  }

  llvm::SmallVector<Holder, 2> holdersOf(const clang::Expr &E) const {
    llvm::SmallVector<Holder, 2> Found;
    const ValueDecl *Named = declarationOf(E);
    if (Named != nullptr)
      Found.push_back(holderOf(*Named));
    if (const auto *Binding = dyn_cast_or_null<BindingDecl>(Named); Binding != nullptr)
      llvm::append_range(Found, holdersOf(*Binding->getBinding()->IgnoreImplicit()));
    if (const auto *Call = dyn_cast<CallExpr>(&E))
      for (const FunctionDecl *Definition : definitionsFor(*Call))
        Found.push_back(holderOf(*Definition));
    const auto *Op = dyn_cast<UnaryOperator>(&E);
    const bool IsElement =
        isa<ArraySubscriptExpr, CallExpr>(E) || (Op != nullptr && Op->getOpcode() == UO_Deref) ||
        (isa_and_nonnull<FieldDecl>(Named) && Named->getType()->isReferenceType());
    if (IsElement && E.isGLValue())
      Found.push_back(holderOf(U.AST, E.getType()));
    return Found;
  }

  /// A routine of another file may follow whatever its arguments lead to.
  void visitCall(const CallExpr &Call) {
    const FunctionDecl *F = Call.getDirectCallee();
    // The functions that a virtual call may reach are among the sites.
    if (F != nullptr &&
        (enteredDefinition(F) != nullptr || F->isPureVirtual() || F->isTrivial() ||
         F->isDefaulted() || (isLibraryFunction(U, *F) && boundName(U, *F).empty())))
      return;
    for (const clang::Expr *Argument : Call.arguments())
      leaveToUnseenCode(Argument->IgnoreParenCasts()->getType());
    if (const auto *Member = dyn_cast<CXXMemberCallExpr>(&Call))
      leaveToUnseenCode(Member->getObjectType());
  }

  void leaveToUnseenCode(QualType T, Holder Held = nullptr) {
    if (Held != nullptr && (leadsElsewhere(T) || T->isReferenceType()))
      Facts.Uses.emplace_back(Held, Loaded | (AnyAccess & ~InPlace));
    if (!Unseen.insert(T.getCanonicalType().getTypePtr()).second)
      return;
    const RecordDecl *Record = T->getAsRecordDecl();
    QualType Element;
    if (isVector(T))
      Element = cast<ClassTemplateSpecializationDecl>(Record)->getTemplateArgs()[0].getAsType();
    else if (T->isPointerType() || T->isReferenceType())
      Element = T->getPointeeType();
    else if (T->isArrayType())
      Element = U.AST.getBaseElementType(T);
    if (!Element.isNull()) {
      leaveToUnseenCode(Element, holderOf(U.AST, Element));
      return;
    }
    // A device has no use for what the library's other classes point to, such as streams.
    const auto IsPlainHolder = [&](StringRef Name) { return isStdClass(T, Name); };
    if (Record == nullptr || Record->getDefinition() == nullptr ||
        !(U.Tokens.isUserCode(Record->getLocation()) ||
          llvm::any_of(std::array{"array", "pair", "span"}, IsPlainHolder)))
      return;
    for (const FieldDecl *Member : Record->getDefinition()->fields())
      leaveToUnseenCode(Member->getType(), holderOf(*Member));
    if (const CXXRecordDecl *Class = T->getAsCXXRecordDecl())
      for (const CXXBaseSpecifier &Base : Class->bases())
        leaveToUnseenCode(Base.getType());
  }

  const clang::Expr *parentOf(const clang::Expr *E) const {
    return dyn_cast_or_null<clang::Expr>(Parents.lookup(E));
  }

  /// WrittenThrough, unless the object is only loaded or seen as constant.
  PointerUse writesTo(const clang::Expr &Object) const {
    for (const clang::Expr *E = &Object; E != nullptr; E = parentOf(E)) {
      const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
      const CXXRecordDecl *Class = E->getType()->getAsCXXRecordDecl();
      const bool IsConstant = U.AST.getBaseElementType(E->getType()).isConstQualified() &&
                              !(Class && Class->hasDefinition() && Class->hasMutableFields());
      if (IsConstant || (Cast != nullptr && Cast->getCastKind() == CK_LValueToRValue))
        return 0;
      if (E != &Object && Cast == nullptr && !isa<ParenExpr, MemberExpr, ArraySubscriptExpr>(E))
        break;
    }
    return WrittenThrough;
  }

  void useVector(const clang::Expr &Vector, Holder Held) {
    const clang::Expr *E = &Vector;
    while (isa_and_nonnull<ParenExpr, ImplicitCastExpr>(parentOf(E)))
      E = parentOf(E);
    const auto *Member = dyn_cast_or_null<MemberExpr>(parentOf(E));
    if (Member != nullptr &&
        llvm::is_contained({"size", "empty"}, Member->getMemberDecl()->getNameAsString()))
      return;
    const auto *Element = dyn_cast_or_null<CXXOperatorCallExpr>(parentOf(E));
    const bool IsSubscripted = Element != nullptr && Element->getOperator() == OO_Subscript;
    Facts.Uses.emplace_back(Held, Loaded | Followed | InPlace | Forwards | Indexed |
                                      writesTo(IsSubscripted ? *Element : *E));
  }

  /// E goes into To, by reference if it is still an object.
  void flow(const clang::Expr &E, const Value &V, Holder To) {
    const bool IsShared = E.isGLValue() && !E.getType().isConstQualified();
    Facts.Flows.push_back({V.From, To, V.Mask | (IsShared ? Assigned : 0)});
    if (IsShared)
      Facts.Flows.push_back({To, V.From, OfValue});
  }

  /// Returns whether Object's address is taken, which is then the pointer again.
  bool follow(const clang::Expr &Object, const Value &V) {
    const clang::Expr *Parent = parentOf(&Object);
    while (isa_and_nonnull<ParenExpr>(Parent))
      Parent = parentOf(Parent);
    const auto *Address = dyn_cast_or_null<UnaryOperator>(Parent);
    if (Address != nullptr && Address->getOpcode() == UO_AddrOf)
      return true;
    use(V, Followed | InPlace | writesTo(Object));
    return false;
  }

  void move(Value &V, bool IsBackwards) {
    use(V, Indexed | (IsBackwards ? 0 : Forwards));
    if (IsBackwards)
      V.Mask &= ~InPlace;
  }

  void trace(const clang::Expr *E, Value V) {
    while (E != nullptr) {
      const clang::Expr *Parent = parentOf(E);
      if (Parent == nullptr) {
        leaveExpression(*E, V);
        return;
      }
      if (isa<ArraySubscriptExpr, UnaryOperator>(Parent))
        E = throughAccess(*E, *Parent, V);
      else
        E = passesOn(*E, *Parent, V) ? Parent : nullptr;
    }
  }

  /// Returns the expression that is the pointer next, if any is.
  const clang::Expr *throughAccess(const clang::Expr &E, const clang::Expr &Parent, Value &V) {
    const auto *Op = dyn_cast<UnaryOperator>(&Parent);
    if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&Parent)) {
      if (!isNull(*Element->getIdx(), U.AST))
        move(V, looksNegative(*Element->getIdx()));
    } else if (Op->isIncrementDecrementOp()) {
      Facts.Uses.emplace_back(V.From, Assigned);
      Value Stepped = V;
      move(Op->isPrefix() ? V : Stepped, Op->isDecrementOp());
      return Op;
    } else if (Op->getOpcode() == UO_AddrOf) {
      if (leadsElsewhere(E.getType()))
        flow(E, V, holderOf(U.AST, E.getType()));
      return nullptr;
    } else if (Op->getOpcode() != UO_Deref) {
      return Op->getOpcode() == UO_LNot ? nullptr : Op;
    }
    if (!follow(Parent, V))
      return nullptr;
    const clang::Expr *Address = parentOf(&Parent);
    while (isa<ParenExpr>(Address))
      Address = parentOf(Address);
    return Address;
  }

  /// Notes what Parent does with E, and returns whether Parent is the pointer too.
  bool passesOn(const clang::Expr &E, const clang::Expr &Parent, Value &V) {
    if (const auto *Cast = dyn_cast<CastExpr>(&Parent)) {
      const CastKind Kind = Cast->getCastKind();
      if (Kind == CK_BitCast)
        use(V, Indexed);
      if (E.getType()->isVoidPointerType() && Cast->getType()->isObjectPointerType() &&
          !Cast->getType()->isVoidPointerType())
        Facts.Casts.emplace_back(V.From,
                                 withoutQualifiers(U.AST, Cast->getType()->getPointeeType()));
      if (Kind != CK_PointerToBoolean && Kind != CK_ToVoid && !Cast->getType()->isPointerType())
        use(V, OfValue);
      return Cast->getType()->isPointerType();
    }
    if (const auto *Choice = dyn_cast<ConditionalOperator>(&Parent))
      return Choice->getCond() != &E;
    if (const auto *Op = dyn_cast<BinaryOperator>(&Parent); Op != nullptr && !Op->isPtrMemOp())
      return passesOn(E, *Op, V);
    if (isa<ParenExpr, FullExpr, MaterializeTemporaryExpr, CXXDefaultArgExpr>(Parent))
      return true;
    if (isa<MemberExpr>(Parent))
      use(V, Followed | InPlace | writesTo(Parent));
    else if (const ParmVarDecl *Parameter = parameterFor(E, Parent))
      flow(E, V, holderOf(*Parameter));
    else if (!isa<LambdaExpr>(Parent) || declarationOf(*E.IgnoreImplicit()) == nullptr ||
             llvm::any_of(cast<LambdaExpr>(Parent).explicit_captures(), [&](const auto &Capture) {
               return cast<LambdaExpr>(Parent).isInitCapture(&Capture);
             }))
      use(V, OfValue);
    return false;
  }

  bool passesOn(const clang::Expr &E, const BinaryOperator &Op, Value &V) {
    const bool IsLeft = Op.getLHS() == &E;
    const clang::Expr &Other = *(IsLeft ? Op.getRHS() : Op.getLHS());
    if (Op.isAssignmentOp() && IsLeft) {
      Facts.Uses.emplace_back(V.From, Assigned);
      if (Op.isCompoundAssignmentOp())
        move(V, Op.getOpcode() == BO_SubAssign);
    } else if (Op.isAssignmentOp()) {
      const auto Targets = holdersOf(*Other.IgnoreParens());
      for (const Holder Target : Targets)
        flow(E, V, Target);
      if (Targets.empty())
        use(V, OfValue);
    } else if (Op.isCommaOp()) {
      return !IsLeft;
    } else if (Op.getType()->isPointerType()) {
      move(V, Op.getOpcode() == BO_Sub || looksNegative(Other));
    } else if (!Op.isLogicalOp() && !isNull(Other, U.AST)) {
      use(V, Compared);
      Facts.Comparisons[&Op].push_back(V.From);
    }
    return Op.getType()->isPointerType();
  }

  /// The parameter that gets an argument, if the callee's body is among the sites.
  const ParmVarDecl *parameterFor(const clang::Expr &Argument, const clang::Expr &Parent) const {
    const FunctionDecl *F = nullptr;
    ArrayRef<const clang::Expr *> Arguments;
    if (const auto *Call = dyn_cast<CallExpr>(&Parent)) {
      F = isVirtualCall(*Call) ? nullptr : enteredDefinition(Call->getDirectCallee());
      Arguments = {Call->getArgs(), Call->getNumArgs()};
      const auto *Method = dyn_cast_or_null<CXXMethodDecl>(F);
      if (isa<CXXOperatorCallExpr>(Call) && Method && !Method->isExplicitObjectMemberFunction())
        Arguments = Arguments.drop_front();
    } else if (const auto *Construction = dyn_cast<CXXConstructExpr>(&Parent)) {
      F = enteredDefinition(Construction->getConstructor());
      Arguments = {Construction->getArgs(), Construction->getNumArgs()};
    }
    const size_t Index = llvm::find(Arguments, &Argument) - Arguments.begin();
    return F != nullptr && Index < std::min<size_t>(Arguments.size(), F->getNumParams())
               ? F->getParamDecl(Index)
               : nullptr;
  }

  /// E is a whole initialiser, result, condition or statement.
  void leaveExpression(const clang::Expr &E, const Value &V) {
    const clang::Stmt *Parent = Parents.lookup(&E);
    if (const auto *Declarations = dyn_cast_or_null<DeclStmt>(Parent)) {
      const auto *const Initialised = llvm::find_if(Declarations->decls(), [&](const Decl *D) {
        return isa<VarDecl>(D) && cast<VarDecl>(D)->getInit() == &E;
      });
      if (Initialised != Declarations->decl_end())
        flow(E, V, holderOf(**Initialised));
      else
        use(V, OfValue);
    } else if (isa_and_nonnull<ReturnStmt>(Parent) && In.Function != nullptr) {
      flow(E, V, holderOf(*In.Function));
      // A closure's pointers are listed without knowing who calls it.
      if (const auto *Method = dyn_cast<CXXMethodDecl>(In.Function);
          Method != nullptr && Method->getParent()->isLambda())
        use(V, OfValue);
    } else if (Parent != nullptr && isa_and_nonnull<StmtExpr>(Parents.lookup(Parent))) {
      use(V, OfValue);
    } else if (const auto *Constructor = dyn_cast_or_null<CXXConstructorDecl>(In.Function)) {
      for (const CXXCtorInitializer *Each : Constructor->inits())
        if (Each->getInit() == &E && Each->isAnyMemberInitializer())
          flow(E, V, holderOf(*Each->getAnyMember()));
    }
  }

  const Unit &U;
  const Site &In;
  llvm::DenseMap<const clang::Stmt *, const clang::Stmt *> Parents;
  llvm::DenseSet<const FunctionDecl *> Entered;
  llvm::DenseSet<const clang::Type *> Unseen;
  PointerFacts Facts;
};

} // namespace

Holder holderOf(const ASTContext &AST, QualType Element) {
  return withoutQualifiers(AST, Element).getCanonicalType().getTypePtr();
}

PointerFacts pointerFactsOf(const Unit &U, const Site &In) { return FactFinder(U, In).run(); }

PointerUses::PointerUses(std::vector<const PointerFacts *> All, TargetFinder &Targets)
    : Sites(std::move(All)), Targets(Targets) {
  llvm::DenseMap<Holder, std::vector<PointerFacts::Flow>> Into;
  std::vector<std::pair<Holder, PointerUse>> Pending;
  for (const PointerFacts *Each : Sites) {
    llvm::append_range(Pending, Each->Uses);
    Bases.insert_range(Each->Bases);
    for (const PointerFacts::Flow &Flow : Each->Flows) {
      Into[Flow.To].push_back(Flow);
      Successors[Flow.From].push_back(Flow.To);
    }
  }
  while (!Pending.empty()) {
    const auto [Held, How] = Pending.back();
    Pending.pop_back();
    if ((How & ~Uses[Held]) == 0)
      continue;
    Uses[Held] |= How;
    for (const PointerFacts::Flow &Flow : Into[Held])
      Pending.emplace_back(Flow.From, How & Flow.Mask);
  }
}

bool PointerUses::isTakenForHeir(QualType T) const {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  if (Class == nullptr || !Class->hasDefinition() || Class->isEffectivelyFinal())
    return false;
  // A class that names itself to its base, as Eigen's do, is the heir that the base casts to.
  const auto NamesIt = [&](const CXXRecordDecl *Base) {
    const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(Base);
    return Instance != nullptr && !Class->isPolymorphic() &&
           llvm::any_of(Instance->getTemplateArgs().asArray(), [&](const TemplateArgument &Each) {
             return Each.getKind() == TemplateArgument::Type &&
                    declaresSameEntity(Each.getAsType()->getAsCXXRecordDecl(), Class);
           });
  };
  return llvm::any_of(Bases, [&](const CXXRecordDecl *Base) {
    return declaresSameEntity(Base, Class) || (Class->isDerivedFrom(Base) && !NamesIt(Base));
  });
}

llvm::SetVector<Holder> PointerUses::reachedFrom(Holder Start) const {
  llvm::SetVector<Holder> Reached;
  Reached.insert(Start);
  for (size_t Next = 0; Next < Reached.size(); ++Next)
    Reached.insert_range(Successors.lookup(Reached[Next]));
  return Reached;
}

QualType PointerUses::targetOf(Holder Held) const {
  const llvm::SetVector<Holder> Reached = reachedFrom(Held);
  QualType Found;
  for (const PointerFacts *Each : Sites) {
    for (const auto &[From, Target] : Each->Casts) {
      if (!Reached.contains(From))
        continue;
      if (!Found.isNull() && Found != Target)
        return {};
      Found = Target;
    }
  }
  return Found;
}

bool PointerUses::areCompared(Holder One, Holder Other) const {
  const llvm::SetVector<Holder> Ones = reachedFrom(One);
  const llvm::SetVector<Holder> Others = reachedFrom(Other);
  for (const PointerFacts *Each : Sites)
    for (const auto &Operands : llvm::make_second_range(Each->Comparisons))
      for (const Holder &Left : Operands)
        for (const Holder &Right : Operands)
          if (&Left != &Right && Ones.contains(Left) && Others.contains(Right))
            return true;
  return false;
}

} // namespace acc2cuda
