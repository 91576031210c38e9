// Describes types, callees and variables.

#include "Callers.h"
#include "Reader.h"

#include "acc2cuda/DeviceCode/CudaLibraries.h"
#include "acc2cuda/DeviceCode/DeviceCode.h"
#include "acc2cuda/DeviceCode/TargetBranches.h"

using namespace clang;

namespace acc2cuda {
namespace {

bool isNumber(QualType T) {
  T = T.getNonReferenceType();
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return T->isArithmeticType() ||
         (Class != nullptr && Class->isInStdNamespace() && Class->getName() == "complex");
}

bool isWritable(QualType T) {
  return (T->isPointerType() || T->isLValueReferenceType()) &&
         !T->getPointeeType().isConstQualified();
}

bool isComparator(QualType T) {
  const CXXRecordDecl *Class = T->getAsCXXRecordDecl();
  return T->isFunctionPointerType() ||
         (Class != nullptr &&
          !(Class->isInStdNamespace() && Class->getName() == "initializer_list"));
}

Purity purityOfLibraryFunction(const FunctionDecl &F, StringRef Name) {
  Name.consume_front("__builtin_");
  if (llvm::is_contained({"modf", "modff", "frexp", "frexpf", "remquo", "remquof", "sincos",
                          "sincosf", "swap", "fill"},
                         Name))
    return Purity::WritesArguments;
  if (llvm::is_contained({"acc_on_device", "lgamma", "lgammaf"}, Name))
    return Purity::Pure;

  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  const bool HasObject = Method != nullptr && Method->isInstance();
  const auto AnyParameter = [&](auto Test) {
    return llvm::any_of(F.parameters(), [&](const ParmVarDecl *P) { return Test(P->getType()); });
  };
  const CudaLibrary FromCuda = cudaLibraryOf(F);
  if (FromCuda == CudaLibrary::Vectors)
    return Purity::Pure;
  // The one pointer leads to a generator's state.
  if (FromCuda == CudaLibrary::Random && llvm::count_if(F.parameters(), [](const ParmVarDecl *P) {
                                           return !isNumber(P->getType());
                                         }) == 1)
    return Purity::WritesArguments;
  // A comparator, or a class's own `<`, may do anything.
  if (llvm::is_contained({"min", "max", "clamp"}, Name) && !HasObject &&
      F.getReturnType().getNonReferenceType()->isScalarType() && !AnyParameter(isComparator))
    return Purity::Pure;
  if (AnyParameter(isWritable) || F.isVariadic() || F.getReturnType()->isVoidType())
    return Purity::Anything;
  if (HasObject && Method->isConst() &&
      (Name == "size" || Name == "empty" || isNumber(Method->getFunctionObjectParameterType())))
    return Purity::Pure;
  if (HasObject)
    return llvm::is_contained(
               {"data", "begin", "end", "cbegin", "cend", "rbegin", "rend", "front", "back", "at"},
               Name)
               ? Purity::Reads
               : Purity::Anything;

  const Builtin::Context &Builtins = F.getASTContext().BuiltinInfo;
  const unsigned ID = F.getBuiltinID();
  const bool IsMathematical =
      F.isConstexpr() || F.hasAttr<ConstAttr>() ||
      (ID != 0 && (Builtins.isConst(ID) || Builtins.isConstWithoutErrnoAndExceptions(ID) ||
                   Builtins.isConstWithoutExceptions(ID))) ||
      (F.isInStdNamespace() && F.getNumParams() > 0 && isNumber(F.getReturnType()));
  // std::cref and its like keep the address of their argument.
  const QualType Result = F.getReturnType();
  const bool MayKeep = (Result->isReferenceType() || !isNumber(Result)) &&
                       AnyParameter([](QualType T) { return T->isLValueReferenceType(); });
  if (IsMathematical && !MayKeep && !AnyParameter([](QualType T) { return !isNumber(T); }))
    return Purity::Pure;
  return F.hasAttr<PureAttr>() ? Purity::Reads : Purity::Anything;
}

Storage storageOf(const ValueDecl &D, const FunctionDecl *Owner) {
  const auto *Var = dyn_cast<VarDecl>(&D);
  if (Var != nullptr && Var->hasGlobalStorage())
    return Storage::Global;
  const auto *Context = dyn_cast<FunctionDecl>(D.getDeclContext());
  if (Context == nullptr)
    return Storage::Global;
  if (Owner == nullptr || Context->getLocation() != Owner->getLocation() || D.isInitCapture())
    return Storage::Captured;
  return isa<ParmVarDecl>(D) ? Storage::Parameter : Storage::Local;
}

Visibility visibilityOf(AccessSpecifier Access) {
  if (Access == AS_private)
    return Visibility::Class;
  return Access == AS_protected ? Visibility::Heirs : Visibility::Everywhere;
}

bool capturesByReference(const FunctionDecl &Owner, const ValueDecl &D) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&Owner);
  return Method != nullptr && Method->getParent()->isLambda() &&
         llvm::any_of(Method->getParent()->captures(), [&](const LambdaCapture &Each) {
           return Each.getCaptureKind() == LCK_ByRef && Each.getCapturedVar() == &D;
         });
}

/// The attribute is on a name for the type, and so is not in the canonical type.
bool hasMayAlias(QualType T) {
  if (const TagDecl *Tag = T->getAsTagDecl(); Tag != nullptr && Tag->hasAttr<MayAliasAttr>())
    return true;
  const auto *Alias = T->getAs<TypedefType>();
  return Alias != nullptr &&
         (Alias->getDecl()->hasAttr<MayAliasAttr>() || hasMayAlias(Alias->desugar()));
}

/// Finds the variables that a pointer of the program's may have been made from.
class AddressFinder : public UserCodeVisitor {
public:
  using Places = llvm::DenseSet<SourceLocation>;

  AddressFinder(const Unit &U, Places &PointedTo, Places &Exposed)
      : UserCodeVisitor(U.Tokens), U(U), PointedTo(PointedTo), Exposed(Exposed) {}

  bool VisitVarDecl(const VarDecl *Var) override {
    const auto *Owner = dyn_cast_or_null<FunctionDecl>(Var->getParentFunctionOrMethod());
    for (const UnreadCode &Each : U.Unread)
      if (Each.Words.lookup(Var->getNameAsString()) &&
          (Owner == nullptr || overlaps(U.Tokens.rangeOf(Owner->getSourceRange()), Each.Tokens))) {
        PointedTo.insert(Var->getCanonicalDecl()->getLocation());
        Exposed.insert(Var->getCanonicalDecl()->getLocation());
      }
    return true;
  }

  bool VisitCallExpr(const CallExpr *Call) override {
    const FunctionDecl *F = Call->getDirectCallee();
    if (F != nullptr && !U.Tokens.isUserCode(F->getLocation()) && !F->isTemplateInstantiation())
      for (const clang::Expr *Argument : Call->arguments())
        Lent.insert(Argument->IgnoreParenCasts());
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *Op) override {
    const auto *Use = dyn_cast<DeclRefExpr>(Op->getSubExpr()->IgnoreParens());
    if (Op->getOpcode() == UO_AddrOf && Use != nullptr && !Lent.contains(Op))
      PointedTo.insert(Use->getDecl()->getCanonicalDecl()->getLocation());
    return true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *Cast) override {
    if (Cast->getCastKind() == CK_LValueToRValue)
      notePlainUse(*Cast->getSubExpr());
    return true;
  }

  bool VisitBinaryOperator(const BinaryOperator *Op) override {
    if (Op->isAssignmentOp())
      notePlainUse(*Op->getLHS());
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *Use) override {
    if (!PlainUses.erase(Use))
      Exposed.insert(Use->getDecl()->getCanonicalDecl()->getLocation());
    return true;
  }

private:
  void notePlainUse(const clang::Expr &E) { PlainUses.insert(E.IgnoreParens()); }

  const Unit &U;
  Places &PointedTo;
  Places &Exposed;
  llvm::DenseSet<const clang::Expr *> Lent;
  llvm::DenseSet<const clang::Expr *> PlainUses;
};

/// A name that finds a global from anywhere in its file.
std::string qualifiedName(const ValueDecl &D) {
  if (D.getDeclContext()->getRedeclContext()->isTranslationUnit() ||
      D.getDeclContext()->isFunctionOrMethod())
    return D.getNameAsString();
  PrintingPolicy Policy = D.getASTContext().getPrintingPolicy();
  Policy.SuppressUnwrittenScope = true;
  std::string Name;
  llvm::raw_string_ostream Stream(Name);
  D.getNameForDiagnostic(Stream, Policy, /*Qualified=*/true);
  return Name;
}

} // namespace

std::optional<std::int64_t> valueOf(const clang::Expr &E, const ASTContext &AST) {
  clang::Expr::EvalResult Result;
  if (E.isValueDependent() || E.getType().isNull() || !E.getType()->isIntegralOrEnumerationType() ||
      !E.EvaluateAsInt(Result, AST))
    return std::nullopt;
  return Result.Val.getInt().tryExtValue();
}

UnitReader::UnitReader(Unit &U, llvm::DenseSet<const FunctionDecl *> OnDevice)
    : U(U), OnDevice(std::move(OnDevice)) {
  AddressFinder(U, PointedTo, Exposed).TraverseDecl(U.AST.getTranslationUnitDecl());
}

void UnitReader::describeClass(const RecordDecl &Record, Type &Result) {
  Result.Kind = TypeKind::Record;
  Result.IsClass = true;
  Result.IsUnion = Record.isUnion();
  const auto *Class = dyn_cast<CXXRecordDecl>(&Record);
  if (Class != nullptr && Class->isLambda()) {
    Result.Kind = TypeKind::Closure;
    return;
  }
  const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&Record);
  if (Instance != nullptr && Instance->isInStdNamespace() &&
      llvm::is_contained({"vector", "span", "array", "complex"}, Instance->getName())) {
    const StringRef Name = Instance->getName();
    const QualType Element = Instance->getTemplateArgs()[0].getAsType();
    if (Name == "vector" && Element->isBooleanType())
      return;
    Result.Element = type(Element);
    Result.Kind = Name == "complex" ? TypeKind::Complex : TypeKind::Container;
    Result.IsView = Name == "span";
    if (Name == "array") {
      Result.Kind = TypeKind::Array;
      Result.Length = Instance->getTemplateArgs()[1].getAsIntegral().getZExtValue();
    }
    return;
  }
  if (!U.Tokens.isUserCode(Record.getLocation()))
    return;
  if (Class != nullptr && Class->hasDefinition())
    for (const CXXBaseSpecifier &Base : Class->bases())
      for (Field Inherited : type(Base.getType())->Fields) {
        Inherited.Seen = Inherited.Seen >= Visibility::Class
                             ? Visibility::Base
                             : std::max(Inherited.Seen, visibilityOf(Base.getAccessSpecifier()));
        Result.Fields.push_back(std::move(Inherited));
      }
  for (const FieldDecl *Member : Record.fields())
    Result.Fields.push_back({Member->getNameAsString(), type(Member->getType()),
                             visibilityOf(Member->getAccess()), Member->isBitField(),
                             Member->getType()->isReferenceType()});
}

const Type *UnitReader::type(QualType T) {
  if (T.isNull())
    T = U.AST.VoidTy;
  const bool AliasesAnyType = U.RelaxedAliasing || hasMayAlias(T.getNonReferenceType());
  T = T.getNonReferenceType().getCanonicalType();
  if (Type *Known = Types.lookup(T)) {
    Known->AliasesAnyType |= AliasesAnyType;
    return Known;
  }
  Type &Result = U.Out.Types.emplace_back(Type{.AliasesAnyType = AliasesAnyType});
  Types[T] = &Result;
  if (T->isDependentType() || T->isPlaceholderType() || T->isUndeducedType())
    return &Result;

  const QualType Innermost = U.AST.getBaseElementType(T);
  const CXXRecordDecl *Class = Innermost->getAsCXXRecordDecl();
  Result.IsConst = Innermost.isConstQualified() &&
                   (Class == nullptr || !Class->hasDefinition() || !Class->hasMutableFields());
  Result.IsVolatile = Innermost.isVolatileQualified();
  Result.IsRestrict = T.isRestrictQualified();
  Result.IsSigned = T->isSignedIntegerOrEnumerationType();
  if (!T->isIncompleteType() && !T->isFunctionType() && T->isConstantSizeType())
    Result.Size = U.AST.getTypeSizeInChars(T).getQuantity();

  if (T->isBooleanType()) {
    Result.Kind = TypeKind::Bool;
  } else if (T->isIntegralOrEnumerationType()) {
    Result.Kind = TypeKind::Integer;
    Result.Wraps = !Result.IsSigned || U.AST.getLangOpts().isSignedOverflowDefined();
  } else if (T->isRealFloatingType()) {
    Result.Kind = TypeKind::Floating;
  } else if (const auto *Complex = T->getAs<ComplexType>()) {
    Result.Kind = TypeKind::Complex;
    Result.Element = type(Complex->getElementType());
  } else if (T->isFunctionType()) {
    Result.IsFunction = true;
  } else if (T->isPointerType()) {
    Result.Kind = TypeKind::Pointer;
    Result.Element = type(T->getPointeeType());
  } else if (const ArrayType *Array = U.AST.getAsArrayType(T)) {
    Result.Kind = TypeKind::Array;
    Result.Element = type(Array->getElementType());
    Result.IsVariableLength = isa<VariableArrayType>(Array);
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(Array))
      Result.Length = Fixed->getZExtSize();
  } else if (isVectorIterator(T)) {
    const auto *Iterator = cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl());
    Result.Kind = TypeKind::Pointer;
    Result.Element = type(Iterator->getTemplateArgs()[0].getAsType()->getPointeeType());
  } else if (const RecordDecl *Record = T->getAsRecordDecl()) {
    describeClass(*Record, Result);
  }
  return &Result;
}

const Callee *UnitReader::callee(const FunctionDecl &F) {
  if (const Callee *Known = Callees.lookup(F.getCanonicalDecl()))
    return Known;
  Callee &Result = U.Out.Callees.emplace_back();
  Callees[F.getCanonicalDecl()] = &Result;
  // To the analyses, all ways of asking for the target are one.
  Result.Name = asksForTarget(F) ? "acc_on_device" : F.getNameAsString();
  const FunctionDecl *Bound = U.boundTo(F);
  const FunctionDecl *Definition = (Bound != nullptr ? Bound : &F)->getDefinition();
  const bool IsDefinedByUser = Definition != nullptr && Definition->getBody() != nullptr &&
                               U.Tokens.isUserCode(Definition->getLocation());
  Result.FromSystem =
      !IsDefinedByUser && (F.getBuiltinID() != 0 || !U.Tokens.isUserCode(F.getLocation()));
  if (Result.FromSystem) {
    Result.Touches = purityOfLibraryFunction(F, Result.Name);
    return &Result;
  }
  if (F.getDefinition() == nullptr)
    Result.Symbol = symbolOf(F);
  // The caller must bring the threads that the code it really runs was built for.
  const bool RunsBound = Bound != nullptr && (IsDefinedByUser || U.routineOf(*Bound) != nullptr);
  Result.Parallelism = U.levelOf(RunsBound ? *Bound : F).value_or(Level::Seq);
  if (IsDefinedByUser && OnDevice.contains(Definition))
    Result.Definition = &function(*Definition);
  return &Result;
}

void UnitReader::linkCalls(const FunctionDecl &F) {
  const auto *Method = dyn_cast<CXXMethodDecl>(&F);
  if (Callee *Target = Callees.lookup(F.getCanonicalDecl());
      Target != nullptr && !F.isWeak() && (Method == nullptr || !Method->isVirtual()))
    Target->LeadsToDirectives = &function(F);
}

Variable &FunctionReader::newVariable(std::string Name, QualType T) {
  return U.Out.Variables.emplace_back(Variable{.Id = NextId++,
                                               .Name = Name,
                                               .HostName = std::move(Name),
                                               .Ty = Shared.type(T),
                                               .IsReference = T->isReferenceType()});
}

Variable &FunctionReader::thisPointer(QualType T) {
  if (This == nullptr) {
    This = &newVariable("this", T);
    This->Where = Storage::This;
  }
  return *This;
}

bool FunctionReader::isNameTaken(StringRef Name, const ValueDecl &Global) {
  if (NamesTaken.contains(Name))
    return true;
  // C cannot name a global that something hides.
  if (!U.Out.IsCxx || Owner == nullptr)
    return false;
  if (!Meanings) {
    Meanings.emplace();
    const auto Note = [&](const NamedDecl *D) {
      if (D != nullptr)
        (*Meanings)[D->getNameAsString()].insert(D->getCanonicalDecl());
    };
    forEachPart(Owner->getBody(), [&](const clang::Stmt &Part) {
      if (const auto *Use = dyn_cast<DeclRefExpr>(&Part); Use != nullptr && !Use->hasQualifier())
        Note(Use->getDecl());
      else if (const auto *Access = dyn_cast<MemberExpr>(&Part))
        Note(Access->isImplicitAccess() ? Access->getMemberDecl() : nullptr);
      else if (const auto *Declaration = dyn_cast<DeclStmt>(&Part))
        for (const Decl *Each : Declaration->decls())
          Note(dyn_cast<NamedDecl>(Each));
    });
  }
  const auto Found = Meanings->find(Name);
  return Found != Meanings->end() && llvm::any_of(Found->second, [&](const Decl *Meant) {
           return Meant != Global.getCanonicalDecl();
         });
}

Variable &FunctionReader::variable(const ValueDecl &D) {
  const auto *Var = dyn_cast<VarDecl>(&D);
  const Storage Where = storageOf(D, Owner);
  const auto *Parameter = dyn_cast<ParmVarDecl>(&D);
  const auto *First = cast<ValueDecl>(D.getCanonicalDecl());
  // The parameters that a pack expands to all stand at the same place.
  const bool IsKeyedByPlace = isa<FunctionDecl>(D.getDeclContext()) && !isInPack(D);
  Variable *&Entry = Variables[{First->getLocation(), IsKeyedByPlace ? nullptr : First}];
  if (Entry != nullptr)
    return *Entry;

  const QualType T = Var != nullptr ? Var->getMostRecentDecl()->getType() : D.getType();
  Variable &Result = newVariable(D.getNameAsString(), T);
  Entry = &Result;
  Result.Where = Where;
  Result.IsCapturedByReference =
      Where == Storage::Captured && Owner != nullptr && capturesByReference(*Owner, D);
  Result.IsPointedTo = Shared.isPointedTo(*First);
  Result.IsExposed = D.isExternallyVisible() || Shared.isExposed(*First);
  Result.Declared = U.Tokens.indexOf(First->getLocation());
  Result.Name = deviceName(U, Result.HostName);
  if (Where == Storage::Global) {
    Result.HostName = qualifiedName(D);
    // A static local keeps its name, since a kernel may hold its declaration.
    if (Var == nullptr || !Var->isStaticLocal()) {
      const std::string Plain = Result.Name;
      for (unsigned Suffix = 2; isNameTaken(Result.Name, D); ++Suffix)
        Result.Name = Plain + "_" + std::to_string(Suffix);
      if (Result.HostName == Plain && Result.Name != Plain && U.Out.IsCxx &&
          !D.getDeclContext()->isFunctionOrMethod())
        Result.HostName.insert(0, "::");
    }
    if (const auto Declare = U.DeclaredGlobals.find(dyn_cast<VarDecl>(First));
        Declare != U.DeclaredGlobals.end())
      Result.DeclaredAs = Declare->second;
  }
  NamesTaken.insert(Result.Name);
  // A C++ file is renamed throughout, since all of it is compiled beside CUDA's headers.
  if (U.Out.IsCxx && StringRef(Result.HostName).ends_with(D.getName()))
    Result.HostName += deviceName(U, D.getName()).substr(D.getName().size());

  if (isVectorIterator(T.getNonReferenceType()))
    Result.HostName += ".base()";
  if (const auto *Binding = dyn_cast<BindingDecl>(&D))
    Result.IsReference = Binding->getDecomposedDecl()->getType()->isReferenceType();
  if (Var != nullptr && isPlainConstant(*Var)) {
    Result.IsDeviceConstant = true;
    Result.Value = valueOf(*Var->getAnyInitializer(), U.AST);
  }
  if (Var != nullptr && Result.Ty->Kind == TypeKind::Record &&
      (isFunctor(U, *Var) || (Parameter != nullptr && isClosureInSomeInstance(U, *Parameter)))) {
    Type &Functor = U.Out.Types.emplace_back(*Result.Ty);
    Functor.Kind = TypeKind::Closure;
    Result.Ty = &Functor;
  }
  if (Parameter != nullptr && Parameter->getTypeSourceInfo() != nullptr) {
    const TypeLoc Written = Parameter->getTypeSourceInfo()->getTypeLoc();
    if (const auto Array = Written.getAsAdjusted<ArrayTypeLoc>(); Array && Array.getSizeExpr())
      Result.DeclaredBound = U.Tokens.rangeOf(Array.getSizeExpr()->getSourceRange());
    if (const auto *Fixed = U.AST.getAsConstantArrayType(Parameter->getOriginalType()))
      Result.DeclaredLength = Fixed->getZExtSize();
  }
  if (Owner != nullptr && !T->isDependentType())
    spellVariable(U, *Owner, D, Result);
  // nvcc's launch stub does not match a kernel whose parameters spell a pointer to a member.
  if (T.getNonReferenceType()->getPointeeOrArrayElementType()->isMemberPointerType())
    Result.TypeIsVisible = false;
  return Result;
}

} // namespace acc2cuda
