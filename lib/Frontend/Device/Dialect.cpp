// Edits C so that it compiles as C++ and keeps its meaning.

#include "Device.h"

using namespace clang;

namespace acc2cuda {

std::string viewAsVla(const Unit &U, const Editor &Edits, QualType T, const std::string &Pointer) {
  const VlaShape Shape = *vlaShapeOf(U.AST, T);
  std::string Text = "acc2cuda::vla<" + typeName(U, Shape.Element) + ">(" + Pointer;
  for (const ArrayType *Row : Shape.Rows) {
    const auto *Fixed = dyn_cast<ConstantArrayType>(Row);
    Text +=
        ", " + (Fixed != nullptr
                    ? std::to_string(Fixed->getZExtSize())
                    : Edits.render(cast<VariableArrayType>(Row)->getSizeExpr()->getSourceRange()));
  }
  return Text + ")";
}

bool hasVariableRows(const ASTContext &AST, QualType T) {
  const std::optional<VlaShape> Shape = vlaShapeOf(AST, T);
  return Shape && !Shape->Rows.empty();
}

static bool hasDesignator(const InitListExpr &List) {
  const InitListExpr &Written = List.getSyntacticForm() ? *List.getSyntacticForm() : List;
  return llvm::any_of(Written.inits(), [](const clang::Expr *Item) {
    const auto *Inner = dyn_cast_or_null<InitListExpr>(Item);
    return isa_and_nonnull<DesignatedInitExpr>(Item) || (Inner != nullptr && hasDesignator(*Inner));
  });
}

/// Whether C++ converts one pointer type to the other by itself.
static bool convertsInCxx(const ASTContext &AST, QualType From, QualType To) {
  if (!From->isPointerType() || !To->isPointerType())
    return false;
  const QualType Source = From->getPointeeType();
  const QualType Target = To->getPointeeType();
  return Target.isAtLeastAsQualifiedAs(Source, AST) &&
         ((Target->isVoidType() && !Source->isFunctionType()) ||
          ASTContext::hasSameUnqualifiedType(Source, Target));
}

/// GCC's C computes in the width of a bit-field that is wider than an int. Returns the width of an
/// integer expression by that rule.
static unsigned widthInGcc(const ASTContext &AST, const clang::Expr &Value) {
  const clang::Expr &E = *Value.IgnoreParenImpCasts();
  const unsigned Declared = E.getType()->isIntegerType() ? AST.getIntWidth(E.getType()) : 0;
  if (Declared <= AST.getIntWidth(AST.IntTy))
    return Declared;
  if (const FieldDecl *Bits = E.getSourceBitField())
    return Bits->getBitWidthValue();
  if (const auto *Unary = dyn_cast<UnaryOperator>(&E); Unary != nullptr && Unary->isArithmeticOp())
    return widthInGcc(AST, *Unary->getSubExpr());
  const auto *Binary = dyn_cast<BinaryOperator>(&E);
  if (Binary == nullptr || Binary->isAssignmentOp() || Binary->isCommaOp() ||
      Binary->getLHS()->getType()->isPointerType())
    return Declared;
  const unsigned Left = widthInGcc(AST, *Binary->getLHS());
  return Binary->isShiftOp() || Left == Declared
             ? Left
             : std::max(Left, widthInGcc(AST, *Binary->getRHS()));
}

namespace {

/// From a goto to its label, or from a switch to one of its cases.
struct Jump {
  TokenIndex From;
  TokenIndex To;
};

class Translator : public ConstDynamicRecursiveASTVisitor {
public:
  Translator(const Unit &U, const Site &In, Editor &Edits, const clang::Stmt &Code)
      : U(U), In(In), Edits(Edits), Text(U.Tokens.rangeOf(Code.getSourceRange())) {
    forEachPart(&Code, [&](const clang::Stmt &Part) { noteJumps(Part); });
  }

  bool TraverseStmt(const clang::Stmt *S) override {
    if (S == nullptr)
      return true;
    Path.push_back(S);
    ConstDynamicRecursiveASTVisitor::TraverseStmt(S);
    Path.pop_back();
    return true;
  }

  bool TraverseGenericSelectionExpr(const GenericSelectionExpr *E) override {
    return choose(*E, *E->getResultExpr());
  }

  bool TraverseChooseExpr(const ChooseExpr *E) override {
    return choose(*E, *E->getChosenSubExpr());
  }

  bool TraverseOffsetOfExpr(const OffsetOfExpr *E) override { return fold(*E); }
  bool TraverseTypeTraitExpr(const TypeTraitExpr *E) override { return fold(*E); }

  bool TraverseUnaryExprOrTypeTraitExpr(const UnaryExprOrTypeTraitExpr *E) override {
    const QualType T = E->getTypeOfArgument();
    // Only assert's own expansion takes the size of a conditional to discard it.
    if (isa_and_nonnull<CStyleCastExpr>(parent()) &&
        U.AST.getSourceManager().isInSystemMacro(E->getBeginLoc()))
      return true;
    if (T->isVariablyModifiedType() && T->isArrayType()) {
      refuse(U, In, E->getBeginLoc(),
             "device code cannot take the size of a variable-length array; multiply its bounds");
      return true;
    }
    if (E->getKind() != UETT_SizeOf || T->isVariablyModifiedType() || T->isVoidType())
      return fold(*E);
    Needs.Types.push_back(T);
    if (E->isArgumentType())
      return TraverseTypeLoc(E->getArgumentTypeInfo()->getTypeLoc(), true);
    Edits.replace(E->getSourceRange(), "sizeof(" + typeName(U, T.getUnqualifiedType()) + ")");
    return true;
  }

  bool TraverseInitListExpr(const InitListExpr *E) override {
    const InitListExpr &List = E->getSemanticForm() ? *E->getSemanticForm() : *E;
    for (const clang::Expr *Item : List.inits())
      TraverseStmt(Item);
    if (!isa_and_nonnull<InitListExpr>(parent()) && hasDesignator(List))
      Edits.replace(List.getSourceRange(), inOrder(List));
    return true;
  }

  bool TraverseCStyleCastExpr(const CStyleCastExpr *E) override {
    Needs.Types.push_back(E->getType());
    if (E->getType()->isVariablyModifiedType()) {
      Edits.replace(SourceRange(E->getLParenLoc(), E->getRParenLoc()), "");
      enterVla(*E);
    } else {
      TraverseTypeLoc(E->getTypeInfoAsWritten()->getTypeLoc(), true);
    }
    return TraverseStmt(E->getSubExpr());
  }

  bool TraverseTypeOfExprTypeLoc(TypeOfExprTypeLoc Loc, bool) override { return respell(Loc); }
  bool TraverseTypeOfTypeLoc(TypeOfTypeLoc Loc, bool) override { return respell(Loc); }
  bool VisitAutoTypeLoc(AutoTypeLoc Loc) override {
    Edits.replace(Loc.getSourceRange(), "auto");
    return true;
  }

  bool VisitTypedefTypeLoc(TypedefTypeLoc Loc) override {
    if (holds(Loc.getDecl()->getLocation()) && !Loc.getType()->isVariablyModifiedType())
      return true;
    if (typeName(U, Loc.getType()) != deviceName(U, Loc.getDecl()->getName()))
      return respell(Loc);
    Needs.Types.push_back(Loc.getType());
    return true;
  }

  /// Every struct and union is declared once, at the top of the kernels' file.
  bool VisitTagTypeLoc(TagTypeLoc Loc) override {
    const TagDecl &Tag = *Loc.getDecl();
    const std::string Name = typeName(U, Loc.getType());
    Needs.Types.push_back(Loc.getType());
    if (Loc.isDefinition())
      Edits.replace(Tag.getSourceRange(), Name);
    else if (Name != Tag.getKindName().str() + " " + Tag.getNameAsString())
      Edits.replace(Loc.getSourceRange(), Name);
    return true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Tag = dyn_cast_or_null<TagDecl>(D);
    if (Tag != nullptr && isa<RecordDecl>(Tag) && Tag->isFreeStanding())
      Edits.replace(Tag->getSourceRange(), "");
    else if (const auto *Enum = dyn_cast_or_null<EnumDecl>(D))
      spellOutValues(*Enum);
    if (Tag != nullptr || isa_and_nonnull<FunctionDecl, StaticAssertDecl>(D))
      return true;
    return ConstDynamicRecursiveASTVisitor::TraverseDecl(D);
  }

  bool TraverseDeclStmt(const DeclStmt *S) override {
    const auto IsRedundant = [](const Decl *D) {
      const auto *Alias = dyn_cast<TypedefNameDecl>(D);
      const auto *Var = dyn_cast<VarDecl>(D);
      return isa<FunctionDecl, StaticAssertDecl>(D) ||
             (Var != nullptr && Var->hasExternalStorage()) ||
             (Alias != nullptr && Alias->getUnderlyingType()->isVariablyModifiedType());
    };
    if (U.Directives.contains(S->getBeginLoc()))
      return true;
    if (llvm::all_of(S->decls(), IsRedundant)) {
      Edits.replace(S->getSourceRange(), ";");
      return true;
    }
    const bool IsJumpedOver = isJumpedOver(*S);
    if (IsJumpedOver || llvm::any_of(S->decls(), needsNewDeclarator))
      redeclare(*S, IsJumpedOver);
    for (const Decl *D : S->decls()) {
      if (const auto *Var = dyn_cast<VarDecl>(D))
        Needs.Types.push_back(Var->getType());
      TraverseDecl(D);
    }
    return true;
  }

  bool VisitDeclRefExpr(const DeclRefExpr *E) override {
    const ValueDecl &D = *E->getDecl();
    const auto *Enumerator = dyn_cast<EnumConstantDecl>(&D);
    if (Enumerator == nullptr || D.getParentFunctionOrMethod() == nullptr) {
      Needs.Values.insert(&D);
    } else if (!cast<EnumDecl>(D.getDeclContext())->isFreeStanding()) {
      Edits.replace(E->getSourceRange(), "(/* " + D.getNameAsString() + " */ " +
                                             llvm::toString(Enumerator->getInitVal(), 10) + ")");
    }
    return true;
  }

  bool VisitImplicitCastExpr(const ImplicitCastExpr *E) override {
    if (hasVariableRows(U.AST, E->getType()) && E->getCastKind() != CK_LValueToRValue &&
        E->getCastKind() != CK_ArrayToPointerDecay) {
      if (!isa_and_nonnull<CallExpr>(parent()) && !isCompared())
        enterVla(*E);
      return true;
    }
    if (needsSpelling(*E)) {
      Needs.Types.push_back(E->getType());
      Edits.cast(*E, typeName(U, E->getType().getUnqualifiedType()));
    }
    return true;
  }

  /// The user's enumerations become integers, but a library's prototype keeps its own.
  bool VisitCallExpr(const CallExpr *E) override {
    const FunctionDecl *F = E->getDirectCallee();
    if (F == nullptr || !isLibraryFunction(U, *F))
      return true;
    for (const auto &[Parameter, Argument] : llvm::zip(F->parameters(), E->arguments()))
      if (Parameter->getType()->isEnumeralType())
        Edits.cast(*Argument, Parameter->getType().getAsString());
    return true;
  }

  bool VisitExpr(const clang::Expr *E) override {
    const auto *Unary = dyn_cast<UnaryOperator>(E);
    const auto *Binary = dyn_cast<BinaryOperator>(E);
    if (!U.HostIsGcc || !E->getType()->isUnsignedIntegerType() ||
        !((Unary != nullptr && Unary->isArithmeticOp()) ||
          (Binary != nullptr && !Binary->isAssignmentOp())))
      return true;
    if (const unsigned Width = widthInGcc(U.AST, *E); Width > 32 && Width < 64)
      Edits.wrap(E->getSourceRange(), "((",
                 ") & 0x" + llvm::utohexstr(llvm::maxUIntN(Width), /*LowerCase=*/true) + "UL)");
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *E) override {
    if (E->isIncrementDecrementOp() && E->getSubExpr()->getType()->isBooleanType())
      Edits.wrap(E->getSubExpr()->getSourceRange(), "acc2cuda::Counted{", "}");
    return true;
  }

  /// C lets a string fill its array and lose its final null.
  bool VisitStringLiteral(const StringLiteral *E) override {
    const ConstantArrayType *Array = U.AST.getAsConstantArrayType(E->getType());
    if (Array == nullptr || !E->isOrdinary() || Array->getZExtSize() > E->getLength())
      return true;
    std::vector<std::string> Letters;
    for (const char Letter : E->getBytes().take_front(Array->getZExtSize()))
      Letters.push_back(llvm::isAlnum(Letter) ? std::string{'\'', Letter, '\''}
                                              : "'\\x" + llvm::toHex(StringRef(&Letter, 1)) + "'");
    Edits.replace(E->getSourceRange(), "{" + llvm::join(Letters, ", ") + "}");
    return true;
  }

  /// GNU C counts in bytes through a void pointer.
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    for (const clang::Expr *Side : {E->getLHS(), E->getRHS()})
      if (E->isAdditiveOp() && Side->getType()->isVoidPointerType())
        Edits.wrap(Side->getSourceRange(), "(char *)(", ")");
    return true;
  }

  /// C++ has compound literals too, but as temporaries, whose address cannot be taken or kept.
  bool VisitCompoundLiteralExpr(const CompoundLiteralExpr *E) override {
    Needs.Types.push_back(E->getType());
    auto Users = llvm::make_filter_range(llvm::drop_begin(llvm::reverse(Path)),
                                         [](const clang::Stmt *S) { return !isa<ParenExpr>(S); });
    const auto *Load = Users.empty() ? nullptr : dyn_cast<ImplicitCastExpr>(*Users.begin());
    if (Load != nullptr && Load->getCastKind() == CK_LValueToRValue)
      return true;
    const std::string Type =
        "acc2cuda::Literal<" + typeName(U, E->getType().getUnqualifiedType()) + ">";
    std::string Before = Type + "{";
    std::string After = "}.get()";
    if (const clang::Stmt *Statement = keepingStatement()) {
      const std::string Name =
          "literal_" + std::to_string(U.Tokens.rangeOf(E->getSourceRange()).Begin - Text.Begin);
      Edits.wrap(Statement->getSourceRange(), Type + " " + Name + "; ");
      Before = "(" + Name + " = " + Before;
      After = "}).get()";
    }
    Edits.keepOnly(E->getSourceRange(), E->getInitializer()->getSourceRange(), Before, After);
    return true;
  }

  void translateWords() {
    // lib/Plan/Restrict.cpp says why `restrict` goes.
    static const llvm::StringMap<StringRef> Keywords = {
        {"restrict", ""}, {"__restrict", ""}, {"__restrict__", ""},    {"_Bool", "bool"},
        {"register", ""}, {"auto", ""},       {"_Alignas", "alignas"}, {"_Noreturn", ""}};
    for (TokenIndex Index = Text.Begin; Index < Text.End; ++Index) {
      const Token &Word = U.Out.Source.Tokens[Index];
      if (Word.Kind != TokenKind::Word)
        continue;
      if (const std::string Name = deviceName(U, Word.Text); Name != Word.Text)
        Edits.replace(TokenRange{Index, Index + 1}, Name);
      else if (const auto Found = Keywords.find(Word.Text);
               Found != Keywords.end() && !(Word.Text == "auto" && U.AST.getLangOpts().C23))
        Edits.replace(TokenRange{Index, Index + 1}, Found->second.str());
    }
  }

  /// A kernel declares again the enumerations of its function, which then need nothing else.
  void spellOutValues(const EnumDecl &Enum) {
    if (!Enum.isFreeStanding() || !Enum.isThisDeclarationADefinition())
      return;
    std::vector<std::string> Constants;
    for (const EnumConstantDecl *Each : Enum.enumerators())
      Constants.push_back(deviceName(U, Each->getName()) + " = " +
                          llvm::toString(Each->getInitVal(), 10));
    Edits.replace(Enum.getSourceRange(), "enum { " + llvm::join(Constants, ", ") + " }");
  }

  /// A kernel declares again the constants of its function whose names are among its words.
  void translateLocals(const FunctionDecl &Owner) {
    llvm::StringSet<> Words;
    for (TokenIndex Index = Text.Begin; Index < Text.End; ++Index)
      Words.insert(U.Out.Source.Tokens[Index].Text);
    for (const Decl *D : Owner.decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      if (const auto *Enum = dyn_cast<EnumDecl>(D))
        spellOutValues(*Enum);
      else if (Var != nullptr && Words.contains(Var->getName()) && isPlainConstant(*Var))
        Needs.Values.insert(Var);
    }
  }

  Mentions Needs;

private:
  const clang::Stmt *parent() const { return Path.size() > 1 ? Path.end()[-2] : nullptr; }

  bool holds(SourceLocation Loc) const {
    const std::optional<TokenIndex> At = U.Tokens.indexOf(Loc);
    return At && Text.contains(*At);
  }

  bool choose(const clang::Expr &Whole, const clang::Expr &Chosen) {
    Edits.keepOnly(Whole.getSourceRange(), Chosen.getSourceRange(), "(", ")");
    return TraverseStmt(&Chosen);
  }

  bool fold(const clang::Expr &E) {
    if (const std::optional<llvm::APSInt> Value = E.getIntegerConstantExpr(U.AST))
      Edits.replace(E.getSourceRange(), llvm::toString(*Value, 10) +
                                            (E.getType()->isUnsignedIntegerType() ? "UL" : ""));
    return true;
  }

  bool respell(TypeLoc Loc) {
    const std::string Name = typeName(U, Loc.getType());
    Needs.Types.push_back(Loc.getType());
    Edits.replace(Loc.getSourceRange(), Name.find_first_of("*[(") == std::string::npos
                                            ? Name
                                            : "acc2cuda::Named<" + Name + ">");
    return true;
  }

  bool isCompared() const {
    const auto *Comparison = dyn_cast_or_null<BinaryOperator>(parent());
    return Comparison != nullptr && Comparison->isComparisonOp();
  }

  /// A length that a declaration gave is computed again at a conversion, and must still be the
  /// same.
  void checkLength(const clang::Expr &Length, const CastExpr &Conversion) const {
    const TokenRange Written = U.Tokens.rangeOf(Length.getSourceRange());
    const TokenRange Use = U.Tokens.rangeOf(Conversion.getSourceRange());
    const FunctionDecl &Owner = In.Region != nullptr ? *In.Region->Owner : *In.Function;
    if (Use.contains(Written))
      return;
    llvm::DenseSet<const VarDecl *> Read;
    forEachPart(&Length, [&](const clang::Stmt &Part) { Read.insert(namedVariable(Part)); });
    forEachPart(Owner.getBody(), [&](const clang::Stmt &Part) {
      const clang::Expr *Target = targetOf(Part);
      const VarDecl *Var = Target != nullptr ? namedVariable(*Target->IgnoreParens()) : nullptr;
      if (Var == nullptr || !Read.contains(Var))
        return;
      if (const TokenIndex At = U.Tokens.indexOf(Target->getExprLoc()).value_or(0);
          At >= Written.Begin && At < Use.Begin)
        refuse(U, In, Conversion.getBeginLoc(),
               "'" + Var->getNameAsString() +
                   "' has changed since it gave the length of this type's rows; give the length "
                   "a constant of its own");
    });
  }

  void enterVla(const CastExpr &E) {
    const VlaShape Shape = *vlaShapeOf(U.AST, E.getType());
    for (const ArrayType *Row : Shape.Rows)
      if (const auto *Vla = dyn_cast<VariableArrayType>(Row)) {
        checkLength(*Vla->getSizeExpr(), E);
        TraverseStmt(Vla->getSizeExpr());
      }
    const std::string View = viewAsVla(U, Edits, E.getType(), "@");
    const auto [Before, After] = StringRef(View).split('@');
    if (hasVariableRows(U.AST, E.getType()))
      Edits.wrap(E.getSourceRange(), Before.str(), After.str());
    else
      Edits.wrap(E.getSourceRange(), "(" + typeName(U, E.getType()) + ")(", ")");
  }

  bool needsSpelling(const ImplicitCastExpr &E) const {
    const clang::Expr &From = *E.getSubExpr();
    const QualType To = E.getType();
    switch (E.getCastKind()) {
    case CK_BitCast:
    case CK_NoOp:
      return To->isPointerType() && !convertsInCxx(U.AST, From.getType(), To) &&
             !(isCompared() && From.getType()->isVoidPointerType());
    case CK_NullToPointer:
      return !isa<IntegerLiteral>(From.IgnoreParens()) &&
             !(isCompared() && From.getType()->isPointerType());
    case CK_IntegralToPointer:
    case CK_PointerToIntegral:
      return true;
    case CK_ArrayToPointerDecay:
      return isa<StringLiteral>(From.IgnoreParens()) &&
             !isa_and_nonnull<CastExpr, ArraySubscriptExpr>(parent());
    case CK_IntegralCast:
    case CK_IntegralToFloating:
    case CK_FloatingToIntegral:
    case CK_FloatingCast:
    case CK_IntegralToBoolean:
    case CK_FloatingToBoolean:
      if (isa_and_nonnull<InitListExpr>(parent()))
        return mayNarrow(E);
      return isOverloadedInCxx(dyn_cast_or_null<CallExpr>(parent())) &&
             !To->isSpecificBuiltinType(BuiltinType::LongDouble);
    default:
      return false;
    }
  }

  bool mayNarrow(const ImplicitCastExpr &E) const {
    const clang::Expr *From = E.getSubExpr()->IgnoreParens();
    if (const auto *Number = dyn_cast<IntegerLiteral>(From))
      return Number->getValue().ugt(E.getType()->isBooleanType() ? 1 : 127);
    return !(isa<FloatingLiteral>(From) && E.getType()->isRealFloatingType()) &&
           !E.getType()->isSpecificBuiltinType(BuiltinType::LongDouble);
  }

  /// C converts the argument of sqrt or abs, where C++ would choose another function.
  bool isOverloadedInCxx(const CallExpr *Call) const {
    const FunctionDecl *F = Call != nullptr ? Call->getDirectCallee() : nullptr;
    return F != nullptr && isLibraryFunction(U, *F) && !F->isVariadic() &&
           (F->getName() == "abs" || llvm::any_of(F->parameters(), [](const ParmVarDecl *P) {
              return P->getType()->isRealFloatingType() && !P->getType()->isFloat32Type();
            }));
  }

  /// A list with every element in its place, since C++ takes few designators.
  std::string inOrder(const InitListExpr &List) const {
    ArrayRef<clang::Expr *> Items = List.inits();
    while (!Items.empty() && isa_and_nonnull<ImplicitValueInitExpr>(Items.back()))
      Items = Items.drop_back();
    std::vector<std::string> Texts;
    for (const clang::Expr *Item : Items) {
      if (Item == nullptr || isa<ImplicitValueInitExpr>(Item))
        Texts.emplace_back("{}");
      else if (const auto *Inner = dyn_cast<InitListExpr>(Item))
        Texts.push_back(inOrder(*Inner));
      else if (isa<DesignatedInitUpdateExpr>(Item))
        refuse(U, In, List.getBeginLoc(),
               "device code cannot initialise a member and then a part of it; assign that part");
      else
        Texts.push_back(Edits.render(Item->getSourceRange()));
    }
    const FieldDecl *Active = List.getInitializedFieldInUnion();
    const bool IsNamed = Active != nullptr && Active->getFieldIndex() > 0 && !Texts.empty();
    return "{" + (IsNamed ? "." + deviceName(U, Active->getName()) + " = " : "") +
           llvm::join(Texts, ", ") + "}";
  }

  /// The statement before which a compound literal's storage goes, if a pointer to it is stored.
  const clang::Stmt *keepingStatement() const {
    for (size_t Depth = Path.size() - 1; Depth > 0; --Depth) {
      if (isa<CallExpr>(Path[Depth]) && !cast<CallExpr>(Path[Depth])->getType()->isPointerType())
        return nullptr;
      if (isa<CompoundStmt>(Path[Depth - 1]))
        return isa<DeclStmt, clang::Expr>(Path[Depth]) ? Path[Depth] : nullptr;
    }
    return nullptr;
  }

  /// C++ forbids a jump into the scope of a variable that has an initialiser.
  bool isJumpedOver(const DeclStmt &S) const {
    const auto *Block = dyn_cast_or_null<CompoundStmt>(parent());
    if (Block == nullptr)
      return false;
    const TokenRange Scope = U.Tokens.rangeOf({S.getBeginLoc(), Block->getEndLoc()});
    return llvm::any_of(Jumps, [&](const Jump &Each) {
      return !Scope.contains(Each.From) && Scope.contains(Each.To);
    });
  }

  void noteJumps(const clang::Stmt &S) {
    const auto Note = [&](SourceLocation To) {
      Jumps.push_back(
          {U.Tokens.indexOf(S.getBeginLoc()).value_or(0), U.Tokens.indexOf(To).value_or(0)});
    };
    if (const auto *Goto = dyn_cast<GotoStmt>(&S))
      Note(Goto->getLabel()->getLocation());
    if (const auto *Switch = dyn_cast<SwitchStmt>(&S))
      for (const SwitchCase *Case = Switch->getSwitchCaseList(); Case != nullptr;
           Case = Case->getNextSwitchCase())
        Note(Case->getBeginLoc());
  }

  static bool needsNewDeclarator(const Decl *D) {
    const auto *Var = dyn_cast<VarDecl>(D);
    if (Var == nullptr)
      return false;
    const QualType T = Var->getType();
    const bool IsImplicitInt = Var->getTypeSpecStartLoc().isInvalid();
    return (T->isPointerType() && T->isVariablyModifiedType()) || IsImplicitInt ||
           (T.isConstQualified() && !Var->hasInit());
  }

  /// Gives each variable a declaration of its own, from its type, and keeps its initialiser.
  void redeclare(const DeclStmt &S, bool AssignsLater) {
    TokenRange Rest = U.Tokens.rangeOf(S.getSourceRange());
    std::string Separator;
    for (const Decl *D : S.decls()) {
      const auto *Var = dyn_cast<VarDecl>(D);
      if (Var == nullptr)
        continue;
      const std::string Name = deviceName(U, Var->getName());
      const bool Assigns = AssignsLater && Var->hasInit() && Var->hasLocalStorage();
      const QualType T = Assigns || !Var->hasInit()
                             ? U.AST.getUnqualifiedArrayType(Var->getType().getUnqualifiedType())
                             : Var->getType();
      std::string Head =
          Separator + (Var->isStaticLocal() ? "static " : "") + spellType(U, T).declare(Name);
      TokenRange Whole = U.Tokens.rangeOf(Var->getSourceRange());
      const TokenRange Init =
          Var->hasInit() ? U.Tokens.rangeOf(Var->getInit()->getSourceRange()) : TokenRange{};
      if (Assigns && (T->isArrayType() || isa<InitListExpr>(Var->getInit()))) {
        Head += "; acc2cuda::initialise(" + Name + ",";
        Edits.wrap(Init, "{", "})");
      } else if (Var->hasInit()) {
        Head += Assigns ? "; " + Name + " =" : " =";
      }
      Edits.replace(TokenRange{Rest.Begin, Var->hasInit() ? Init.Begin : Whole.End}, Head);
      Rest.Begin = std::max(Whole.End, Init.End);
      Separator = "; ";
    }
  }

  const Unit &U;
  const Site &In;
  Editor &Edits;
  TokenRange Text;
  std::vector<const clang::Stmt *> Path;
  std::vector<Jump> Jumps;
};

} // namespace

Mentions translateDialect(const Unit &U, const Site &In, const clang::Stmt &Code, Editor &Edits) {
  Translator Visitor(U, In, Edits, Code);
  Visitor.translateWords();
  Visitor.TraverseStmt(&Code);
  if (In.Region != nullptr && In.body() == &Code)
    Visitor.translateLocals(*In.Region->Owner);
  return std::move(Visitor.Needs);
}

} // namespace acc2cuda
