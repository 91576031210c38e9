// Spells types as device code must write them.

#include "DeviceNames.h"
#include "Library.h"
#include "clang/AST/QualTypeNames.h"

using namespace clang;

namespace acc2cuda {

std::optional<VlaShape> vlaShapeOf(const ASTContext &AST, QualType T) {
  if (!T->isVariablyModifiedType())
    return std::nullopt;
  VlaShape Shape;
  Shape.Element =
      T->isPointerType() ? T->getPointeeType() : AST.getAsArrayType(T)->getElementType();
  while (Shape.Element->isArrayType() && Shape.Element->isVariablyModifiedType()) {
    Shape.Rows.push_back(AST.getAsArrayType(Shape.Element));
    Shape.Element = Shape.Rows.back()->getElementType();
  }
  return Shape;
}

Spelling pointerTo(const Spelling &Target, const std::string &Mark) {
  const bool Binds = Target.After.starts_with('[') || Target.After.starts_with('(');
  const bool Joins = Target.Before.ends_with('*') || Target.Before.ends_with('(');
  return {Target.Before + (Joins ? "" : " ") + (Binds ? "(" : "") + Mark,
          (Binds ? ")" : "") + Target.After};
}

const clang::Type &leafOf(QualType T) {
  const clang::Type *Leaf = T.getNonReferenceType().getTypePtr();
  while (Leaf->isPointerType() || Leaf->isArrayType())
    Leaf = Leaf->getPointeeOrArrayElementType();
  return *Leaf;
}

bool hasPart(QualType T, bool (*Test)(const clang::Type &)) {
  const clang::Type &Element = *T->getBaseElementTypeUnsafe();
  const RecordDecl *Record = Element.getAsRecordDecl();
  Record = Record != nullptr ? Record->getDefinition() : nullptr;
  const auto *Class = dyn_cast_or_null<CXXRecordDecl>(Record);
  const auto HasIt = [&](const auto &Part) { return hasPart(Part.getType(), Test); };
  return Test(Element) ||
         (Record != nullptr && llvm::any_of(llvm::make_pointee_range(Record->fields()), HasIt)) ||
         (Class != nullptr && llvm::any_of(Class->bases(), HasIt));
}

bool hasStandIn(QualType T) {
  const clang::Type &Leaf = leafOf(T);
  return Leaf.isAnyComplexType() || Leaf.isSpecificBuiltinType(BuiltinType::LongDouble) ||
         isVectorIterator(QualType(&Leaf, 0));
}

unsigned packingOf(const Decl &D) {
  const auto *Packing = D.getAttr<MaxFieldAlignmentAttr>();
  return Packing != nullptr ? Packing->getAlignment() / CHAR_BIT : 0;
}

namespace {

/// Finds out whether every name in a type means something just above a token, outside any class.
class NameChecker : public ConstDynamicRecursiveASTVisitor {
public:
  NameChecker(const Unit &U, TokenIndex Top) : U(U), Top(Top) {}

  bool VisitTypedefType(const TypedefType *T) override { return isNameable(*T->getDecl()); }
  bool VisitUsingType(const UsingType *T) override { return isNameable(*T->getDecl()); }
  bool VisitTagType(const TagType *T) override { return isNameable(*T->getDecl()); }
  bool VisitTemplateSpecializationType(const TemplateSpecializationType *T) override {
    const TemplateDecl *Template = T->getTemplateName().getAsTemplateDecl();
    return Template == nullptr || isa<TemplateTemplateParmDecl>(Template) || isNameable(*Template);
  }
  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    return isa<NonTypeTemplateParmDecl>(E->getDecl()) || isNameable(*E->getDecl());
  }
  bool VisitCXXThisExpr(const CXXThisExpr *) override { return false; }
  bool VisitDecltypeType(const DecltypeType *) override { return false; }
  bool VisitTypeOfExprType(const TypeOfExprType *) override { return false; }
  bool VisitDeducedType(const DeducedType *) override { return false; }
  bool VisitTemplateTypeParmType(const TemplateTypeParmType *T) override {
    return T->getDecl() != nullptr && !T->getDecl()->isImplicit();
  }

private:
  bool isNameable(const NamedDecl &D) {
    const auto *Tag = dyn_cast<TagDecl>(&D);
    if (Tag != nullptr && !Tag->hasNameForLinkage())
      return false;
    if (D.getParentFunctionOrMethod() != nullptr || D.getAccess() == AS_private ||
        D.getAccess() == AS_protected)
      return false;
    if (const auto *Class = dyn_cast<CXXRecordDecl>(D.getDeclContext()))
      if (Class->isDependentContext() || !isNameable(*Class))
        return false;
    if (const auto *Instance = dyn_cast<ClassTemplateSpecializationDecl>(&D))
      return isNameable(*Instance->getSpecializedTemplate()) &&
             TraverseTemplateArguments(Instance->getTemplateArgs().asArray());
    const std::optional<TokenIndex> At = U.Tokens.indexOf(D.getCanonicalDecl()->getLocation());
    return !At || *At < Top;
  }

  const Unit &U;
  TokenIndex Top;
};

/// Builds declarators, and leaves the names inside them to the language's own rules.
class Speller {
public:
  /// With a Top, typedefs that mean nothing there are looked through.
  explicit Speller(const Unit &U, std::optional<TokenIndex> Top = std::nullopt) : U(U), Top(Top) {}

  Spelling spell(QualType T) const {
    const clang::Type *Bare = T.getTypePtr();
    if (T->isVariablyModifiedType() && (T->isPointerType() || T->isArrayType()))
      return spellVla(T);
    if (isVectorIterator(T) && !U.isCxxForClang())
      return spell(cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl())
                       ->getTemplateArgs()[0]
                       .getAsType());
    if (const auto *Pointer = dyn_cast<PointerType>(Bare))
      return pointerTo(spell(Pointer->getPointeeType()), "*" + pointerQualifiers(T));
    if (isa<MemberPointerType>(Bare))
      return {"acc2cuda::Named<" + nameInCxx(*Bare) + ">" + (T.isConstQualified() ? " const" : ""),
              ""};
    if (const auto *Reference = dyn_cast<ReferenceType>(Bare))
      return pointerTo(spell(Reference->getPointeeType()), T->isLValueReferenceType() ? "&" : "&&");
    if (isa<ArrayType>(Bare))
      return spellArray(*U.AST.getAsArrayType(T));
    if (const auto *Function = dyn_cast<FunctionType>(Bare))
      return spellFunction(*Function);
    if (!keepsName(T))
      return spell(T.getSingleStepDesugaredType(U.AST));
    std::string Name = U.Out.IsCxx ? nameInCxx(*Bare) : nameInC(*Bare);
    if (T.isLocalRestrictQualified() && U.Out.IsCxx)
      Name += " __restrict__";
    return {(T.isLocalConstQualified() ? "const " : "") +
                std::string(T.isLocalVolatileQualified() ? "volatile " : "") + Name,
            ""};
  }

private:
  std::string pointerQualifiers(QualType T) const {
    llvm::SmallVector<StringRef> Words;
    if (T.isConstQualified())
      Words.push_back("const");
    if (T.isVolatileQualified())
      Words.push_back("volatile");
    if (T.isRestrictQualified() && U.Out.IsCxx)
      Words.push_back("__restrict__");
    return llvm::join(Words, " ");
  }

  Spelling spellVla(QualType T) const {
    const VlaShape Shape = *vlaShapeOf(U.AST, T);
    if (Shape.Rows.empty())
      return pointerTo(spell(Shape.Element), "*");
    return {"acc2cuda::Vla<" + spell(Shape.Element).declare("") + ", " +
                std::to_string(Shape.Rows.size() + 1) + ">",
            ""};
  }

  Spelling spellArray(const ArrayType &Array) const {
    std::string Bound;
    llvm::raw_string_ostream Stream(Bound);
    if (const auto *Fixed = dyn_cast<ConstantArrayType>(&Array))
      Stream << Fixed->getZExtSize();
    else if (const auto *Dependent = dyn_cast<DependentSizedArrayType>(&Array))
      if (Dependent->getSizeExpr() != nullptr)
        Dependent->getSizeExpr()->printPretty(Stream, nullptr, U.AST.getPrintingPolicy());
    Spelling Result = spell(Array.getElementType());
    Result.After = "[" + Bound + "]" + Result.After;
    return Result;
  }

  Spelling spellFunction(const FunctionType &Function) const {
    llvm::SmallVector<std::string> Parameters;
    if (const auto *Prototype = dyn_cast<FunctionProtoType>(&Function)) {
      for (const QualType Parameter : Prototype->param_types())
        Parameters.push_back(spell(Parameter).declare(""));
      if (Prototype->isVariadic())
        Parameters.push_back("...");
    }
    Spelling Result = spell(Function.getReturnType());
    Result.After = "(" + llvm::join(Parameters, ", ") + ")" + Result.After;
    return Result;
  }

  /// False for sugar that must be looked through.
  bool keepsName(QualType T) const {
    const clang::Type *Bare = T.getTypePtr();
    if (Bare->getLocallyUnqualifiedSingleStepDesugaredType().getTypePtr() == Bare)
      return true;
    const auto *Alias = dyn_cast<TypedefType>(Bare);
    if (!U.Out.IsCxx)
      return Alias != nullptr && Alias->getDecl()->getParentFunctionOrMethod() == nullptr &&
             !Alias->getDecl()->isImplicit() && !Alias->getDecl()->getName().starts_with("__");
    if (!isa<TypedefType, TemplateSpecializationType, UsingType>(Bare) ||
        (hasStandIn(T) && !U.isCxxForClang()))
      return false;
    return !Top || isNameableAt(U, T, *Top);
  }

  static std::optional<std::string> standIn(const clang::Type &T) {
    if (T.isSpecificBuiltinType(BuiltinType::LongDouble))
      return "acc2cuda::LongDouble";
    const auto *Complex = T.getAs<ComplexType>();
    if (Complex == nullptr)
      return std::nullopt;
    const QualType Part = Complex->getElementType().getCanonicalType();
    return "acc2cuda::Complex<" + standIn(*Part).value_or(Part.getAsString()) + ">";
  }

  std::string nameInC(const clang::Type &T) const {
    if (const auto *Alias = dyn_cast<TypedefType>(&T))
      return deviceName(U, Alias->getDecl()->getName());
    if (T.isBooleanType())
      return "bool";
    if (const EnumDecl *Enum = T.getAsEnumDecl())
      return spell(Enum->isComplete() ? Enum->getIntegerType() : U.AST.IntTy).Before;
    if (const auto *Atomic = dyn_cast<AtomicType>(&T))
      return "acc2cuda::Atomic<" + spell(Atomic->getValueType()).declare("") + ">";
    if (const auto *Vector = dyn_cast<VectorType>(&T))
      return spell(Vector->getElementType()).Before + " __attribute__((vector_size(" +
             std::to_string(U.AST.getTypeSizeInChars(&T).getQuantity()) + ")))";
    if (declaresSameEntity(T.getAsTagDecl(), U.AST.getVaListTagDecl()))
      return "acc2cuda::VaState";
    if (const TagDecl *Tag = T.getAsTagDecl())
      return Tag->getKindName().str() + " " + tagName(U, *Tag);
    return standIn(T).value_or(QualType(&T, 0).getAsString());
  }

  std::string nameInCxx(const clang::Type &T) const {
    PrintingPolicy Policy = U.AST.getPrintingPolicy();
    Policy.SuppressUnwrittenScope = true;
    const QualType Whole(&T, 0);
    if (const std::optional<std::string> Name = standIn(T); Name && !U.isCxxForClang())
      return *Name;
    const TagDecl *Tag = T.getAsTagDecl();
    const bool IsLocal = Tag != nullptr && Tag->getParentFunctionOrMethod() != nullptr;
    if (isa<TagType>(T) && !Tag->hasNameForLinkage())
      return tagName(U, *Tag);
    if (IsLocal && isa<TagType>(T) && Tag->getTypedefNameForAnonDecl() != nullptr)
      return Tag->getTypedefNameForAnonDecl()->getNameAsString();
    if (IsLocal && isa<TagType>(T) && Tag->getDeclContext()->isFunctionOrMethod())
      return Tag->getNameAsString();
    return withDeviceNames(T.isDependentType() || IsLocal
                               ? Whole.getAsString(Policy)
                               : TypeName::getFullyQualifiedName(Whole, U.AST, Policy));
  }

  std::string withDeviceNames(StringRef Text) const {
    const auto InWord = [](char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; };
    std::string Result;
    while (!Text.empty()) {
      const StringRef Word = Text.take_while(InWord);
      Result += Word.empty() ? Text.take_front().str() : deviceName(U, Word);
      Text = Text.drop_front(std::max<size_t>(Word.size(), 1));
    }
    return Result;
  }

  const Unit &U;
  std::optional<TokenIndex> Top;
};

class DeclarationFinder : public ConstDynamicRecursiveASTVisitor {
public:
  explicit DeclarationFinder(const ValueDecl &Instance) : Found(&Instance) {}

  bool VisitValueDecl(const ValueDecl *D) override {
    if (D->getLocation() != Found->getLocation() || D->getDeclName() != Found->getDeclName())
      return true;
    Found = D;
    return false;
  }

  const ValueDecl *Found;
};

} // namespace

bool isNameableAt(const Unit &U, QualType T, TokenIndex Top) {
  return NameChecker(U, Top).TraverseType(T);
}

Spelling spellType(const Unit &U, QualType T) { return Speller(U).spell(T); }

std::string typeName(const Unit &U, QualType T) { return spellType(U, T).declare(""); }

const FunctionDecl &outermostFunction(const FunctionDecl &F) {
  const auto *Outer = dyn_cast_or_null<FunctionDecl>(F.getParentFunctionOrMethod());
  return Outer != nullptr ? outermostFunction(*Outer) : F;
}

const ValueDecl &asWritten(const ValueDecl &D) {
  const auto *Owner = dyn_cast_or_null<FunctionDecl>(D.getParentFunctionOrMethod());
  if (Owner == nullptr) {
    const auto *Var = dyn_cast<VarDecl>(&D);
    const VarDecl *Pattern = Var != nullptr ? Var->getInstantiatedFromStaticDataMember() : nullptr;
    return Pattern != nullptr ? *Pattern : D;
  }
  const FunctionDecl &Pattern = patternOf(outermostFunction(*Owner));
  if (&Pattern == &outermostFunction(*Owner) && &patternOf(*Owner) == Owner)
    return D;
  const FunctionDecl &Text =
      Pattern.getDefinition() != nullptr ? *Pattern.getDefinition() : Pattern;
  // An instantiation's parameters stand where the template was first declared.
  if (isa<ParmVarDecl>(D) && Owner == &outermostFunction(*Owner))
    for (const ParmVarDecl *Parameter : Text.parameters())
      if (Parameter->getDeclName() == D.getDeclName())
        return *Parameter;
  DeclarationFinder Finder(D);
  Finder.TraverseDecl(&Text);
  return *Finder.Found;
}

bool isInPack(const ValueDecl &D) { return isa<ParmVarDecl>(D) && asWritten(D).isParameterPack(); }

/// The type of what a pointer, array, container or complex number holds.
static QualType elementOf(const ASTContext &AST, QualType T) {
  if (T->isVariablyModifiedType() && (T->isPointerType() || T->isArrayType()))
    return vlaShapeOf(AST, T)->Element;
  if (T->isPointerType())
    return T->getPointeeType();
  if (isVectorIterator(T))
    return cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl())
        ->getTemplateArgs()[0]
        .getAsType()
        ->getPointeeType();
  if (const ArrayType *Array = AST.getAsArrayType(T))
    return Array->getElementType();
  if (const auto *Complex = T->getAs<ComplexType>())
    return Complex->getElementType();
  for (const StringRef Name : {"vector", "array", "span", "complex"}) {
    if (!isStdClass(T, Name))
      continue;
    const auto *Instance = cast<ClassTemplateSpecializationDecl>(T->getAsCXXRecordDecl());
    const QualType Element = Instance->getTemplateArgs()[0].getAsType();
    return T.isConstQualified() && Name != "span" ? Element.withConst() : Element;
  }
  return {};
}

static QualType withoutConstOrRestrict(const ASTContext &AST, QualType T) {
  if (T->isArrayType())
    return T;
  while (true) {
    T.removeLocalConst();
    T.removeLocalRestrict();
    if (!T.isConstQualified() && !T.isRestrictQualified())
      return T;
    T = T.getSingleStepDesugaredType(AST);
  }
}

namespace {

/// Finds what no kernel can spell in the type of a template's variable, in any scope.
class DeductionFinder : public ConstDynamicRecursiveASTVisitor {
public:
  bool VisitDeducedType(const DeducedType *T) override {
    return T->isDeduced() && !T->isDependentType();
  }
  bool VisitDecltypeType(const DecltypeType *T) override { return !T->isDependentType(); }
  bool VisitTypeOfExprType(const TypeOfExprType *T) override { return !T->isDependentType(); }
  bool VisitPackExpansionType(const PackExpansionType *) override { return false; }
  bool VisitTemplateTypeParmType(const TemplateTypeParmType *T) override {
    return T->getDecl() != nullptr && !T->getDecl()->isImplicit();
  }
};

} // namespace

/// Whether every name in the spelling that Speller gives to T means something above Top.
static bool isVisible(const Unit &U, QualType T, TokenIndex Top) {
  for (;;) {
    if (isNameableAt(U, T, Top))
      return true;
    QualType Inner = T.getSingleStepDesugaredType(U.AST);
    if (Inner == T && T->isPointerType())
      Inner = T->getPointeeType();
    else if (Inner == T && T->isArrayType() && !T->isDependentSizedArrayType())
      Inner = U.AST.getAsArrayType(T)->getElementType();
    if (Inner == T)
      return false;
    T = Inner;
  }
}

/// Whether any instantiation of a function with regions has a type argument that passes a test.
static bool anyArgument(const Unit &U, const FunctionDecl &Pattern, bool (*Test)(QualType)) {
  const auto AnyOf = [&](const TemplateArgumentList *List) {
    return List != nullptr && llvm::any_of(List->asArray(), [&](const TemplateArgument &Each) {
             return Each.getKind() == TemplateArgument::Type && Test(Each.getAsType());
           });
  };
  const auto [Answer, IsNew] = U.ArgumentTests.try_emplace({&Pattern, Test});
  if (IsNew)
    Answer->second = llvm::any_of(U.Regions, [&](const RegionSite &Region) {
      const FunctionDecl &F = outermostFunction(*Region.Owner);
      const auto *Class = dyn_cast<ClassTemplateSpecializationDecl>(F.getDeclContext());
      return &patternOf(F) == &Pattern && (AnyOf(F.getTemplateSpecializationArgs()) ||
                                           (Class != nullptr && AnyOf(&Class->getTemplateArgs())));
    });
  return Answer->second;
}

/// A template argument can bring a reference, a const or a stand-in that the text does not show.
/// All instantiations share one kernel's text, so what one needs, all get.
static void spellDependent(const Unit &U, const FunctionDecl &Pattern, const Speller &Spell,
                           QualType Declared, Variable &V) {
  const QualType T = Declared.getNonReferenceType();
  const std::string Name = Spell.spell(T).declare("");
  const bool Lowers = !U.isCxxForClang() && anyArgument(U, Pattern, hasStandIn);
  const bool HidesMore = anyArgument(U, Pattern, [](QualType Argument) {
    return Argument->isReferenceType() || Argument.isConstQualified();
  });
  if (Lowers || (HidesMore && !T->isPointerType() && !T->isArrayType()))
    V.OnDevice = {"acc2cuda::OnDevice<" + Name + ">", ""};
  if (Lowers)
    V.ReferenceOnDevice = {"acc2cuda::Lowered<" + Name + "> &", ""};
  if (Lowers || elementOf(U.AST, T).isNull())
    V.ElementOnDevice = {"acc2cuda::ElementOf<" + Name + ">", ""};
}

bool isClosureInSomeInstance(const Unit &U, const ParmVarDecl &Parameter) {
  const auto &Owner = *cast<FunctionDecl>(Parameter.getDeclContext());
  const FunctionDecl &Pattern = patternOf(Owner);
  return &Pattern != &Owner && llvm::any_of(U.Regions, [&](const RegionSite &Region) {
    return &patternOf(*Region.Owner) == &Pattern &&
           llvm::any_of(Region.Owner->parameters(), [&](const ParmVarDecl *Other) {
             const auto *Class = Other->getType().getNonReferenceType()->getAsCXXRecordDecl();
             return Other->getDeclName() == Parameter.getDeclName() && Class != nullptr &&
                    Class->isLambda();
           });
  });
}

void spellVariable(const Unit &U, const FunctionDecl &Owner, const ValueDecl &D, Variable &V) {
  const QualType Actual = D.getType().getNonReferenceType();
  const bool IsOwners = D.getParentFunctionOrMethod() != nullptr ||
                        (D.getDeclContext()->isRecord() && D.getDeclContext()->Encloses(&Owner));
  const QualType Declared = U.Out.IsCxx && IsOwners ? asWritten(D).getType() : D.getType();
  const CXXRecordDecl *Class = Actual->getAsCXXRecordDecl();
  if (Declared.isNull() || !DeductionFinder().TraverseType(Declared) ||
      (Class != nullptr && Class->isLambda() && !Declared->isDependentType())) {
    V.TypeIsSpelt = false;
    const std::string Name = U.Out.Source.unusedName(V.Name + "_type");
    V.OnDevice = {Name, ""};
    V.ReferenceOnDevice = {Name + " &", ""};
    V.ElementOnDevice = {"acc2cuda::ElementOf<" + Name + ">", ""};
    return;
  }

  const auto *Var = dyn_cast<VarDecl>(&D);
  const bool IsWideConstant =
      Var != nullptr && !U.isCxxForClang() && hasStandIn(Declared) && isPlainConstant(*Var);
  const QualType T = IsWideConstant ? U.AST.DoubleTy : Declared.getNonReferenceType();
  const FunctionDecl &Pattern = patternOf(outermostFunction(Owner));
  const auto *Method = dyn_cast<CXXMethodDecl>(&Pattern);
  const TokenIndex Top = Method != nullptr ? topOf(U, *Method->getParent()) : topOf(U, Pattern);
  V.TypeIsVisible = !U.Out.IsCxx || isVisible(U, T, Top);
  const Speller Spell(U, V.TypeIsVisible ? std::optional(Top) : std::nullopt);
  V.OnDevice = Spell.spell(withoutConstOrRestrict(U.AST, T));
  V.ReferenceOnDevice = T->isVariablyModifiedType() ? V.OnDevice : pointerTo(Spell.spell(T), "&");
  if (const QualType Element = elementOf(U.AST, T); !Element.isNull())
    V.ElementOnDevice = Spell.spell(Element);
  if (T->isDependentType())
    spellDependent(U, Pattern, Spell, Declared, V);
  if (T->isDependentType() && !T->isPointerType() && Actual.isRestrictQualified())
    V.OnDevice = {"acc2cuda::Unrestricted<" + V.OnDevice.declare("") + ">", ""};
}

} // namespace acc2cuda
