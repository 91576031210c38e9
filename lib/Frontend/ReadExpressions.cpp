// Copies expressions, in the reduced forms that Syntax.h describes.

#include "ImplicitCode.h"
#include "Reader.h"
#include "acc2cuda/DeviceCode/DeviceCode.h"
#include "acc2cuda/DeviceCode/SpecialCalls.h"
#include "acc2cuda/DeviceCode/TargetBranches.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool keepsEveryValue(QualType From, QualType To, const ASTContext &AST) {
  const bool FromSigned = From->isSignedIntegerOrEnumerationType();
  const bool ToSigned = To->isSignedIntegerOrEnumerationType();
  return FromSigned == ToSigned ? AST.getIntWidth(To) >= AST.getIntWidth(From)
                                : ToSigned && AST.getIntWidth(To) > AST.getIntWidth(From);
}

/// An array where Clang has a pointer to its first element.
const clang::Expr *undecayed(const clang::Expr *E) {
  const auto *Cast = dyn_cast<ImplicitCastExpr>(E);
  return Cast != nullptr && Cast->getCastKind() == CK_ArrayToPointerDecay ? Cast->getSubExpr() : E;
}

/// Members are known by name, so those of a base must not be taken for others of the same name.
bool hasNamesakes(const Type &Base, const Type &Derived) {
  if (Base.Kind == TypeKind::Pointer)
    return hasNamesakes(*Base.Element, *Derived.Element);
  return llvm::any_of(Base.Fields, [&](const Field &Member) {
    return std::ranges::count(Derived.Fields, Member.Name, &Field::Name) > 1;
  });
}

bool isIterator(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return Class != nullptr && Class->getIdentifier() != nullptr &&
         (Class->getName() == "__normal_iterator" || Class->getName() == "reverse_iterator");
}

} // namespace

Expr *FunctionReader::make(ExprKind Kind, const clang::Expr &E, std::vector<const Expr *> Operands,
                           StringRef Name) {
  Expr &Result = U.Out.Expressions.emplace_back(Expr{.Kind = Kind,
                                                     .Range = U.Tokens.rangeOf(E.getSourceRange()),
                                                     .Ty = Shared.type(E.getType()),
                                                     .Operands = std::move(Operands),
                                                     .Name = Name.str(),
                                                     .YieldsObject = E.isGLValue()});
  const bool MayBeConstant = llvm::all_of(Result.Operands, [](const Expr *Operand) {
    return Operand->Value || Operand->Kind == ExprKind::Constant;
  });
  if (MayBeConstant && Kind != ExprKind::Variable)
    Result.Value = valueOf(E, U.AST);
  if (Kind == ExprKind::Constant && !Result.Value)
    Result.Name = U.Out.Source.spell(Result.Range);
  return &Result;
}

Expr *FunctionReader::wrap(ExprKind Kind, const Expr *Operand, QualType T) {
  return &U.Out.Expressions.emplace_back(
      Expr{.Kind = Kind,
           .Range = Operand->Range,
           .Ty = Shared.type(T),
           .Operands = {Operand},
           .IsReadOnly = Kind == ExprKind::AddressOf && T->isPointerType() &&
                         U.AST.getBaseElementType(T->getPointeeType()).isConstQualified()});
}

Expr *FunctionReader::withDestructor(Expr *Value, QualType T) {
  return Value->Kind == ExprKind::Opaque || hasSelfContainedDestructor(T)
             ? Value
             : wrap(ExprKind::Opaque, Value, T);
}

Expr *FunctionReader::passed(const clang::Expr *E, QualType To) {
  Expr *Value = expression(E);
  if (To.isNull())
    return Value;
  if (To->isReferenceType())
    return wrap(ExprKind::AddressOf, Value, U.AST.getPointerType(To.getNonReferenceType()));
  if (Value->Kind == ExprKind::AddressOf && To->isPointerType() &&
      U.AST.getBaseElementType(To->getPointeeType()).isConstQualified())
    Value->IsReadOnly = true;
  return Value;
}

void FunctionReader::gather(const clang::Stmt &S, std::vector<const Expr *> &Operands) {
  if (const auto *Block = dyn_cast<StmtExpr>(&S))
    noteNested(*Block);
  // In these, an operand that is not loaded is bound to a reference.
  const bool Binds = isa<InitListExpr, CXXParenListInitExpr, CallExpr>(S) &&
                     !cast<clang::Expr>(S).isInstantiationDependent();
  for (const clang::Stmt *Child : S.children()) {
    const auto *E = dyn_cast_or_null<clang::Expr>(Child);
    if (U.directiveOf(&S) != nullptr && Child != cast<IfStmt>(S).getElse())
      continue;
    if (E != nullptr && Binds && E->isGLValue() && !isa<StringLiteral>(E->IgnoreParens()))
      Operands.push_back(passed(E, U.AST.getLValueReferenceType(E->getType())));
    else if (E != nullptr)
      Operands.push_back(expression(E));
    else if (Child != nullptr)
      gather(*Child, Operands);
  }
}

Expr *FunctionReader::expression(const clang::Expr *E) {
  if (E == nullptr)
    return nullptr;
  if (U.unreadIn(E->getSourceRange()) != nullptr)
    return unread(*E);
  Expr *Atomic = atomicOperation(*E);
  return Atomic != nullptr ? Atomic : convert(*E);
}

// Only its text tells which variables it uses. No operand need stand for globals, or for what
// pointers lead to.
Expr *FunctionReader::unread(const clang::Expr &E) {
  Expr Result{.Kind = ExprKind::Opaque,
              .Range = U.Tokens.rangeOf(E.getSourceRange()),
              .Ty = Shared.type(E.getType())};
  llvm::StringMap<bool> Words;
  for (TokenIndex At = Result.Range.Begin; At < Result.Range.End; ++At)
    Words[U.Out.Source.Tokens[At].Text] = true;
  for (const UnreadCode &Each : U.Unread)
    if (overlaps(Each.Tokens, Result.Range))
      for (const auto &[Word, MayChange] : Each.Words)
        Words[Word] = MayChange || (Words.lookup(Word) && !Each.Tokens.contains(Result.Range));
  const auto IsInScope = [&](TokenIndex Declared) {
    return Declared < Result.Range.End &&
           llvm::none_of(
               U.Regions,
               [&](const RegionSite &Region) {
                 return U.Tokens.rangeOf(Region.Body->getSourceRange()).contains(Declared);
               });
  };
  for (const DeclContext *Scope = Owner; Scope != nullptr; Scope = Scope->getParent())
    for (const Decl *Each : Scope->decls()) {
      const auto *D = dyn_cast<ValueDecl>(Each);
      if (!isa<VarDecl, BindingDecl>(Each) || D->getIdentifier() == nullptr ||
          !Words.contains(D->getName()) || D->isInvalidDecl() ||
          !IsInScope(U.Tokens.indexOf(D->getLocation()).value_or(Result.Range.End)))
        continue;
      const Variable &V = variable(*D);
      const Expr *Name =
          &U.Out.Expressions.emplace_back(Expr{.Kind = ExprKind::Variable, .Ty = V.Ty, .Var = &V});
      Result.Operands.push_back(Words.lookup(D->getName())
                                    ? wrap(ExprKind::AddressOf, Name,
                                           U.AST.getPointerType(D->getType().getNonReferenceType()))
                                    : Name);
    }
  return &U.Out.Expressions.emplace_back(std::move(Result));
}

Expr *FunctionReader::name(const clang::Expr &E, const ValueDecl &D) {
  if (!isa<VarDecl, BindingDecl>(D))
    return make(ExprKind::Constant, E);
  const auto *Var = dyn_cast<VarDecl>(&D);
  if (isStandardStream(U, D))
    return make(ExprKind::Constant, E, {}, D.getName());
  // A library's constants, such as std::numbers::pi, stay as they are written.
  if (Var != nullptr && Var->isConstexpr() && !U.Tokens.isUserCode(Var->getLocation()))
    return make(ExprKind::Constant, E);
  // A kernel takes a pack whole, whatever is done with its elements.
  if (InRegion && Shared.HasKernels && D.getDeclContext() == Owner && isInPack(D))
    return make(ExprKind::Opaque, E);
  Expr *Result = make(ExprKind::Variable, E);
  Result->Var = &variable(D);
  Result->Ty = Result->Var->Ty;
  Result->Value = Result->Var->Value;
  return Result;
}

void FunctionReader::addLengths(QualType T, std::vector<const Expr *> &Lengths) {
  for (; T->isVariablyModifiedType() && (T->isPointerType() || T->isArrayType());
       T = T->isPointerType() ? T->getPointeeType() : U.AST.getAsArrayType(T)->getElementType())
    // The lengths in the type of a callee's parameter are the callee's to read.
    if (const VariableArrayType *Vla = U.AST.getAsVariableArrayType(T);
        Vla != nullptr && Vla->getSizeExpr() != nullptr && Owner != nullptr &&
        U.Tokens.rangeOf(Owner->getSourceRange())
            .contains(U.Tokens.rangeOf(Vla->getSizeExpr()->getSourceRange())))
      Lengths.push_back(expression(Vla->getSizeExpr()));
}

Expr *FunctionReader::withRowLengths(const Expr *Pointer, QualType T) {
  Expr Result{.Range = Pointer->Range, .Ty = Shared.type(T), .Operands = {Pointer}};
  addLengths(T, Result.Operands);
  return &U.Out.Expressions.emplace_back(std::move(Result));
}

Expr *FunctionReader::conversion(const CastExpr &Cast) {
  const clang::Expr *From = Cast.getSubExpr();
  Expr *Operand = expression(From);
  const bool IsHostsOwn = isa<ExplicitCastExpr>(Cast) && !Shared.runsOnDevice(Owner);
  if ((InRegion || IsHostsOwn) && Cast.getCastKind() == CK_BitCast &&
      Cast.getType()->isVariablyModifiedType() && !From->getType()->isVariablyModifiedType())
    return withRowLengths(Operand, Cast.getType());
  bool Changes = true;
  switch (Cast.getCastKind()) {
  case CK_ArrayToPointerDecay:
    return isa<StringLiteral, PredefinedExpr>(From->IgnoreParens())
               ? Operand
               : wrap(ExprKind::AddressOf, Operand, Cast.getType());
  case CK_LValueToRValue:
  case CK_NoOp:
  case CK_FunctionToPointerDecay:
  case CK_BuiltinFnToFnPtr:
  case CK_UserDefinedConversion:
  case CK_ConstructorConversion:
    Changes = false;
    break;
  case CK_DerivedToBase:
  case CK_UncheckedDerivedToBase:
    Changes = hasNamesakes(*Shared.type(Cast.getType()), *Shared.type(From->getType()));
    break;
  case CK_IntegralCast:
    Changes = !keepsEveryValue(From->getType(), Cast.getType(), U.AST) &&
              !(Operand->Value && Operand->Value == valueOf(Cast, U.AST));
    break;
  case CK_FloatingCast:
    Changes = U.AST.getFloatingTypeOrder(Cast.getType(), From->getType()) < 0;
    break;
  default:
    break;
  }
  // A written cast keeps its node, so that its range and type are the user's.
  if (!Changes && isa<ImplicitCastExpr>(Cast))
    return Operand;
  if (Cast.isGLValue() && Changes)
    return wrap(ExprKind::Dereference,
                wrap(ExprKind::Cast,
                     wrap(ExprKind::AddressOf, Operand, U.AST.getPointerType(From->getType())),
                     U.AST.getPointerType(Cast.getType())),
                Cast.getType());
  if (Cast.isGLValue())
    return Operand;
  return make(Operand->Kind == ExprKind::Constant ? ExprKind::Constant : ExprKind::Cast, Cast,
              Operand->Kind == ExprKind::Constant ? std::vector<const Expr *>{}
                                                  : std::vector<const Expr *>{Operand});
}

Expr *FunctionReader::unary(const UnaryOperator &Op) {
  Expr *Operand = expression(Op.getSubExpr());
  const StringRef Spelling = UnaryOperator::getOpcodeStr(Op.getOpcode());
  if (Op.isIncrementDecrementOp()) {
    Expr *Result = make(ExprKind::Increment, Op, {Operand}, Spelling);
    Result->IsPostfix = Op.isPostfix();
    return Result;
  }
  switch (Op.getOpcode()) {
  case UO_AddrOf:
    return make(ExprKind::AddressOf, Op, {Operand});
  case UO_Deref:
    return make(ExprKind::Dereference, Op, {Operand});
  case UO_Real:
  case UO_Imag:
    return make(ExprKind::Member, Op, {Operand}, Spelling);
  case UO_Extension:
    return Operand;
  default:
    return make(ExprKind::Unary, Op, {Operand}, Spelling);
  }
}

Expr *FunctionReader::member(const MemberExpr &Access) {
  const ValueDecl &Member = *Access.getMemberDecl();
  if (isa<VarDecl, EnumConstantDecl>(Member))
    return name(Access, Member);
  const Expr *Object = expression(Access.getBase());
  if (Access.isArrow())
    Object = wrap(ExprKind::Dereference, Object, Access.getBase()->getType()->getPointeeType());
  Expr *Result = make(ExprKind::Member, Access, {Object}, Member.getNameAsString());
  if (!Member.getType()->isReferenceType())
    return Result;
  Result->Ty = Shared.type(U.AST.getPointerType(Access.getType()));
  return wrap(ExprKind::Dereference, Result, Access.getType());
}

/// A GNU vector holds its elements itself.
Expr *FunctionReader::subscript(const ArraySubscriptExpr &Element) {
  const clang::Expr *Base = undecayed(Element.getBase());
  const Expr *Sequence = expression(Base);
  if (Base->getType()->isVectorType())
    Sequence = wrap(ExprKind::Cast,
                    wrap(ExprKind::AddressOf, Sequence, U.AST.getPointerType(Base->getType())),
                    U.AST.getPointerType(Element.getType()));
  Expr *Result = make(ExprKind::Subscript, Element, {Sequence, expression(Element.getIdx())});
  // No pass may move such an element as the plain number that it is not.
  if (isSwapped(U, Element))
    Result->Ty = Shared.type(Element.getType().withVolatile());
  return Result;
}

/// `object.*pointer` lies somewhere in an object whose address has got out.
Expr *FunctionReader::memberByPointer(const BinaryOperator &Op) {
  const clang::Expr *Object = Op.getLHS();
  const Expr *Address = Op.getOpcode() == BO_PtrMemI
                            ? expression(Object)
                            : passed(Object, U.AST.getLValueReferenceType(Object->getType()));
  Expr *Sum = make(ExprKind::Other, Op, {Address, expression(Op.getRHS())});
  if (!Op.isGLValue())
    return Sum;
  Sum->Ty = Shared.type(U.AST.getPointerType(Op.getType()));
  return wrap(ExprKind::Dereference, Sum, Op.getType());
}

/// The operators of containers, their iterators and complex numbers act like the built-in ones, and
/// so does any trivial assignment.
Expr *FunctionReader::libraryOperator(const CXXOperatorCallExpr &Call) {
  const FunctionDecl *Target = Call.getDirectCallee();
  if (Target == nullptr)
    return nullptr;
  const OverloadedOperatorKind Op = Call.getOperator();
  const StringRef Spelling = getOperatorSpelling(Op);
  const TypeKind First = Shared.type(Call.getArg(0)->getType())->Kind;
  const auto Build = [&](ExprKind Kind, unsigned Count) {
    std::vector<const Expr *> Operands;
    for (unsigned Index = 0; Index < Count; ++Index)
      Operands.push_back(expression(Call.getArg(Index)));
    return make(Kind, Call, std::move(Operands), Spelling);
  };
  if (Op == OO_Equal && Target->isTrivial())
    return Build(ExprKind::Assign, 2);
  if (U.Tokens.isUserCode(Target->getLocation()))
    return nullptr;
  const bool Iterates = isIterator(Call.getArg(0)->getType());
  if (Op == OO_Subscript && (Iterates || First == TypeKind::Array || First == TypeKind::Container))
    return Build(ExprKind::Subscript, 2);
  if (!Iterates && First != TypeKind::Complex)
    return nullptr;
  if (Call.isAssignmentOp())
    return Build(ExprKind::Assign, 2);
  if (Op == OO_PlusPlus || Op == OO_MinusMinus) {
    Expr *Result = Build(ExprKind::Increment, 1);
    Result->IsPostfix = Call.getNumArgs() == 2;
    return Result;
  }
  if (Call.getNumArgs() == 2)
    return Build(ExprKind::Binary, 2);
  return Build(Op == OO_Star ? ExprKind::Dereference : ExprKind::Unary, 1);
}

Expr *FunctionReader::call(const CallExpr &Call) {
  const auto *Operator = dyn_cast<CXXOperatorCallExpr>(&Call);
  if (Expr *Result = Operator != nullptr ? libraryOperator(*Operator) : nullptr)
    return Result;
  const FunctionDecl *F = Call.getDirectCallee();
  if (F == nullptr) {
    std::vector<const Expr *> Operands;
    gather(Call, Operands);
    return make(Call.isTypeDependent() ? ExprKind::Other : ExprKind::Call, Call, Operands);
  }
  if (Call.isCallToStdMove() || F->getBuiltinID() == Builtin::BIforward ||
      F->getBuiltinID() == Builtin::BI__builtin_expect)
    return expression(Call.getArg(0));

  const Callee *Target = Shared.callee(*F);
  if (isVirtualCall(Call))
    Target = finalOverrider(Call) != nullptr
                 ? Shared.callee(*finalOverrider(Call))
                 : &U.Out.Callees.emplace_back(
                       Callee{.Name = Target->Name, .Parallelism = Target->Parallelism});
  const bool ByValue = Target->takesValues();
  std::vector<const Expr *> Operands;
  ArrayRef<const clang::Expr *> Arguments(Call.getArgs(),
                                          asksForTarget(*F) ? 0 : Call.getNumArgs());
  if (const auto *Method = dyn_cast<CXXMethodDecl>(F);
      Method && Method->isImplicitObjectMemberFunction()) {
    const clang::Expr *Object = Operator != nullptr
                                    ? Arguments.consume_front()
                                    : cast<CXXMemberCallExpr>(Call).getImplicitObjectArgument();
    const QualType Class = Method->getFunctionObjectParameterType();
    if (!Object->getType()->isPointerType())
      Operands.push_back(
          passed(Object, ByValue ? QualType() : U.AST.getLValueReferenceType(Class)));
    else if (ByValue)
      Operands.push_back(wrap(ExprKind::Dereference, expression(Object), Class));
    else
      Operands.push_back(expression(Object));
  }
  for (const auto [Index, Argument] : llvm::enumerate(Arguments)) {
    const bool IsTyped = !ByValue && Index < F->getNumParams();
    Operands.push_back(passed(Argument, IsTyped ? F->getParamDecl(Index)->getType() : QualType()));
  }
  if (const auto *Launch = dyn_cast<CUDAKernelCallExpr>(&Call))
    Operands.push_back(expression(Launch->getConfig()));
  Expr *Result = make(ExprKind::Call, Call, std::move(Operands));
  Result->Target = Target;
  return Result;
}

Expr *FunctionReader::construction(const CXXConstructExpr &Construct) {
  const CXXConstructorDecl &Constructor = *Construct.getConstructor();
  if (Constructor.isCopyOrMoveConstructor() && (Constructor.isTrivial() || Construct.isElidable()))
    return expression(Construct.getArg(0));
  const bool IsValue = Shared.type(Construct.getType())->Kind == TypeKind::Complex;
  const bool IsSelfContained = IsValue || isSelfContained(Constructor);
  std::vector<const Expr *> Operands;
  for (const auto [Index, Argument] : llvm::enumerate(Construct.arguments())) {
    const bool IsTyped = !IsValue && Index < Constructor.getNumParams() &&
                         (!IsSelfContained || keepsAddress(Constructor, Index));
    Operands.push_back(
        passed(Argument, IsTyped ? Constructor.getParamDecl(Index)->getType() : QualType()));
  }
  return make(IsSelfContained ? ExprKind::Other : ExprKind::Opaque, Construct, std::move(Operands));
}

/// Whether all that S does with a variable is to load its value.
static bool onlyLoads(const clang::Stmt &S, const ValueDecl &V) {
  if (const auto *Cast = dyn_cast<ImplicitCastExpr>(&S);
      Cast != nullptr && Cast->getCastKind() == CK_LValueToRValue &&
      isa<DeclRefExpr>(Cast->getSubExpr()->IgnoreParens()))
    return true;
  if (const auto *Use = dyn_cast<DeclRefExpr>(&S))
    return Use->getDecl() != &V;
  return llvm::all_of(S.children(), [&](const clang::Stmt *Child) {
    return Child == nullptr || onlyLoads(*Child, V);
  });
}

Expr *FunctionReader::lambda(const LambdaExpr &Lambda) {
  std::vector<const Expr *> Operands;
  const auto Refer = [&](const clang::Expr *Object, const ValueDecl *Var) {
    QualType Captured = Object->getType();
    if (Var != nullptr && Captured->isScalarType() && onlyLoads(*Lambda.getBody(), *Var)) {
      Captured.addConst();
      // What a pointer leads to may still be written.
      if (Captured->isPointerType())
        Operands.push_back(expression(Object));
    }
    Operands.push_back(passed(Object, U.AST.getLValueReferenceType(Captured)));
  };
  for (const auto [Capture, Init] : llvm::zip(Lambda.captures(), Lambda.capture_inits())) {
    if (Init != nullptr && Capture.getCaptureKind() == LCK_ByRef)
      Refer(Init, Capture.capturesVariable() ? Capture.getCapturedVar() : nullptr);
    else if (Init != nullptr)
      Operands.push_back(expression(Init));
  }
  for (const DeclRefExpr *Use : globalsCapturedBy(U, Lambda))
    Refer(Use, Use->getDecl());
  return make(ExprKind::Other, Lambda, std::move(Operands));
}

/// An operator on an `_Atomic` object is like a call of one of the atomic functions.
Expr *FunctionReader::atomicOperation(const clang::Expr &E) {
  const auto *Load = dyn_cast<ImplicitCastExpr>(&E);
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  const auto *Unary = dyn_cast<UnaryOperator>(&E);
  if (!(Load != nullptr && Load->getCastKind() == CK_LValueToRValue) &&
      !(Binary != nullptr && Binary->isAssignmentOp()) &&
      !(Unary != nullptr && Unary->isIncrementDecrementOp()))
    return nullptr;
  const auto *Object = cast<clang::Expr>(*E.child_begin());
  if (!Object->getType()->isAtomicType())
    return nullptr;
  std::vector<const Expr *> Operands{
      passed(Object, U.AST.getLValueReferenceType(Object->getType()))};
  if (Binary != nullptr)
    Operands.push_back(expression(Binary->getRHS()));
  return make(ExprKind::Opaque, E, std::move(Operands));
}

Expr *FunctionReader::convert(const clang::Expr &E) {
  if (const auto *Parentheses = dyn_cast<ParenExpr>(&E)) {
    Expr *Inner = expression(Parentheses->getSubExpr());
    Inner->Range = U.Tokens.rangeOf(E.getSourceRange());
    return Inner;
  }
  if (const auto *Cast = dyn_cast<CastExpr>(&E))
    return conversion(*Cast);
  if (const auto *Use = dyn_cast<DeclRefExpr>(&E))
    return name(E, *Use->getDecl());
  if (const auto *Op = dyn_cast<UnaryOperator>(&E))
    return unary(*Op);
  if (const auto *Op = dyn_cast<BinaryOperator>(&E); Op != nullptr && Op->isPtrMemOp())
    return memberByPointer(*Op);
  if (const auto *Op = dyn_cast<BinaryOperator>(&E))
    return make(Op->isAssignmentOp() ? ExprKind::Assign : ExprKind::Binary, E,
                {expression(Op->getLHS()), expression(Op->getRHS())}, Op->getOpcodeStr());
  if (const auto *Element = dyn_cast<ArraySubscriptExpr>(&E))
    return subscript(*Element);
  if (const auto *Access = dyn_cast<MemberExpr>(&E))
    return member(*Access);
  if (const auto *Call = dyn_cast<CallExpr>(&E))
    return call(*Call);
  if (const auto *Choice = dyn_cast<ConditionalOperator>(&E))
    return make(ExprKind::Conditional, E,
                {expression(Choice->getCond()), expression(Choice->getTrueExpr()),
                 expression(Choice->getFalseExpr())});
  if (const auto *Construct = dyn_cast<CXXConstructExpr>(&E))
    return construction(*Construct);
  if (const auto *Lambda = dyn_cast<LambdaExpr>(&E))
    return lambda(*Lambda);
  if (isa<CXXThisExpr>(E)) {
    Expr *Result = make(ExprKind::Variable, E);
    Result->Var = &thisPointer(E.getType());
    return Result;
  }
  if (const auto *Rewritten = dyn_cast<CXXRewrittenBinaryOperator>(&E);
      Rewritten != nullptr && isIterator(Rewritten->getLHS()->getType()))
    return make(ExprKind::Binary, E,
                {expression(Rewritten->getLHS()), expression(Rewritten->getRHS())},
                Rewritten->getOpcodeStr());
  if (isa<CXXDefaultArgExpr, CXXDefaultInitExpr>(E))
    return make(isSelfContained(E, U.AST) ? ExprKind::Constant : ExprKind::Opaque, E);
  if (const auto *Temporary = dyn_cast<CXXBindTemporaryExpr>(&E))
    return withDestructor(expression(Temporary->getSubExpr()), E.getType());
  if (const auto *Copy = dyn_cast<ArrayInitLoopExpr>(&E))
    return make(isSelfContained(*Copy->getSubExpr(), U.AST) ? ExprKind::Other : ExprKind::Opaque, E,
                {expression(Copy->getCommonExpr()->getSourceExpr())});
  if (const auto *Selection = dyn_cast<GenericSelectionExpr>(&E))
    return make(ExprKind::Other, E, {expression(Selection->getResultExpr())});
  if (const clang::Expr *Inner = E.IgnoreImplicit(); Inner != &E && !isa<ImplicitCastExpr>(E))
    return expression(cast<clang::Expr>(*E.child_begin()));
  if (const auto *Size = dyn_cast<UnaryExprOrTypeTraitExpr>(&E);
      Size != nullptr && Size->isArgumentType() && Size->getArgumentType()->isVariableArrayType()) {
    std::vector<const Expr *> Lengths;
    addLengths(Size->getArgumentType(), Lengths);
    return make(ExprKind::Other, E, std::move(Lengths));
  }
  const auto *List = dyn_cast<InitListExpr>(&E);
  if (List != nullptr && List->isGLValue() && List->getNumInits() == 1)
    return expression(List->getInit(0));
  const bool HasUnseenFiller =
      List != nullptr && List->hasArrayFiller() && !isSelfContained(*List->getArrayFiller(), U.AST);
  if (isa<UnaryExprOrTypeTraitExpr, SubstNonTypeTemplateParmExpr, PredefinedExpr, OpaqueValueExpr,
          ImaginaryLiteral, CXXNoexceptExpr>(E) ||
      (E.children().empty() && !HasUnseenFiller))
    return make(ExprKind::Constant, E);

  std::vector<const Expr *> Operands;
  gather(E, Operands);
  const bool IsSelfContained =
      E.isInstantiationDependent() ||
      isa<InitListExpr, CompoundLiteralExpr, BinaryConditionalOperator, CXXParenListInitExpr,
          CXXRewrittenBinaryOperator, CXXStdInitializerListExpr, OffsetOfExpr, ChooseExpr>(E);
  return make(IsSelfContained && !HasUnseenFiller ? ExprKind::Other : ExprKind::Opaque, E,
              std::move(Operands), List != nullptr ? "{}" : "");
}

} // namespace acc2cuda
