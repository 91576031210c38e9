// Walks a piece of C, spells its words and types as C++ does, and hands the rest to the other
// edits.

#include "Dialect.h"
#include "StorageOrder.h"

using namespace clang;

namespace acc2cuda {

namespace {

/// Whether no edit of the user's words would give the type.
bool needsRespelling(QualType T) { return T->isVariablyModifiedType() || leafOf(T).isAtomicType(); }

class Translator : public ConstDynamicRecursiveASTVisitor {
public:
  Translator(const Unit &U, const Site &In, Editor &Edits, const clang::Stmt &Code)
      : U(U), In(In), Edits(Edits), Text(U.Tokens.rangeOf(Code.getSourceRange())),
        Jumps(jumpsIn(U, Code)) {}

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
    if (E->getKind() != UETT_SizeOf || needsRespelling(T) || T->isVoidType())
      return fold(*E);
    Needs.Types.push_back(T);
    if (E->isArgumentType())
      return TraverseTypeLoc(E->getArgumentTypeInfo()->getTypeLoc(), true);
    Edits.replace(E->getSourceRange(), "sizeof(" + typeName(U, T.getUnqualifiedType()) + ")");
    return true;
  }

  bool TraverseInitListExpr(const InitListExpr *E) override {
    const InitListExpr &List = E->getSemanticForm() ? *E->getSemanticForm() : *E;
    followStorageOrder(U, In, List, Edits);
    for (const clang::Expr *Item : List.inits())
      TraverseStmt(Item);
    if (!isa_and_nonnull<InitListExpr>(parent()))
      putInOrder(U, In, List, Edits);
    return true;
  }

  bool TraverseCStyleCastExpr(const CStyleCastExpr *E) override {
    Needs.Types.push_back(E->getType());
    if (E->getType()->isVariablyModifiedType()) {
      Edits.replace(SourceRange(E->getLParenLoc(), E->getRParenLoc()), "");
      enterVla(*E);
    } else if (needsRespelling(E->getType())) {
      Edits.replace(SourceRange(E->getLParenLoc(), E->getRParenLoc()),
                    "(" + typeName(U, E->getType()) + ")");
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
    if (holds(Loc.getDecl()->getLocation()) && !needsRespelling(Loc.getType()))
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
      Edits.replace(withAttributes(U, Tag), Name);
    else if (Name != Tag.getKindName().str() + " " + Tag.getNameAsString())
      Edits.replace(Loc.getSourceRange(), Name);
    return true;
  }

  bool TraverseDecl(const Decl *D) override {
    const auto *Tag = dyn_cast_or_null<TagDecl>(D);
    if (Tag != nullptr && isa<RecordDecl>(Tag) && Tag->isFreeStanding())
      Edits.replace(withAttributes(U, *Tag), "");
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
             (Alias != nullptr && needsRespelling(Alias->getUnderlyingType()));
    };
    if (U.Directives.contains(S->getBeginLoc()))
      return true;
    if (llvm::all_of(S->decls(), IsRedundant)) {
      Edits.replace(S->getSourceRange(), ";");
      return true;
    }
    redeclareIfNeeded(U, *S, parent(), Jumps, Edits);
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
      if (!isa_and_nonnull<CallExpr>(parent()) && !isComparison(parent()))
        enterVla(*E);
      return true;
    }
    if (needsCast(U, *E, parent())) {
      Needs.Types.push_back(E->getType());
      const std::string Type = typeName(U, E->getType().getUnqualifiedType());
      // A subscript or a member may follow what is loaded.
      if (E->getCastKind() == CK_AtomicToNonAtomic)
        Edits.wrap(E->getSourceRange(), "static_cast<" + Type + ">(", ")");
      else
        Edits.cast(*E, Type);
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
    keepBitFieldWidth(U, *E, Edits);
    keepExcessPrecision(*E, Edits);
    followStorageOrder(U, In, *E, Edits);
    return true;
  }

  bool VisitIfStmt(const IfStmt *S) override {
    if (const Directive *D = U.directiveOf(S))
      checkStorageOrder(U, In, *D, *S->getCond(), S->getElse());
    return true;
  }

  bool VisitUnaryOperator(const UnaryOperator *E) override {
    if (E->isIncrementDecrementOp() && E->getSubExpr()->getType()->isBooleanType() &&
        !isSwapped(U, *E->getSubExpr()))
      Edits.wrap(E->getSubExpr()->getSourceRange(), "acc2cuda::Counted{", "}");
    return true;
  }

  bool VisitStringLiteral(const StringLiteral *E) override {
    spellOutUnterminated(U, *E, Edits);
    return true;
  }

  /// GNU C counts in bytes through a void pointer.
  bool VisitBinaryOperator(const BinaryOperator *E) override {
    for (const clang::Expr *Side : {E->getLHS(), E->getRHS()})
      if (E->isAdditiveOp() && Side->getType()->isVoidPointerType())
        Edits.wrap(Side->getSourceRange(), "(char *)(", ")");
    return true;
  }

  bool VisitCompoundLiteralExpr(const CompoundLiteralExpr *E) override {
    Needs.Types.push_back(E->getType());
    giveStorage(U, *E, Path, Text.Begin, Edits);
    return true;
  }

  void translateWords() {
    // lib/Lower/Restrict.cpp says why `restrict` goes.
    static const llvm::StringMap<StringRef> Keywords = {
        {"restrict", ""}, {"__restrict", ""}, {"__restrict__", ""},    {"_Bool", "bool"},
        {"register", ""}, {"auto", ""},       {"_Alignas", "alignas"}, {"_Noreturn", ""}};
    for (TokenIndex Index = Text.Begin; Index < Text.End; ++Index) {
      const Token &Word = U.Out.Source.Tokens[Index];
      if (Word.Kind != TokenKind::Word)
        continue;
      if (const std::string Name = deviceName(U, Word.Text); Name != Word.Text)
        Edits.replace(TokenRange{Index, Index + 1}, Name);
      else if (StringRef Rest = Word.Text; Rest.consume_front("__c11_"))
        Edits.replace(TokenRange{Index, Index + 1}, "acc2cuda::c11::" + Rest.str());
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

  void enterVla(const CastExpr &E) {
    const VlaShape Shape = *vlaShapeOf(U.AST, E.getType());
    for (const ArrayType *Row : Shape.Rows)
      if (const auto *Vla = dyn_cast<VariableArrayType>(Row)) {
        checkRowLength(U, In, *Vla->getSizeExpr(), E);
        TraverseStmt(Vla->getSizeExpr());
      }
    const std::string View = viewAsVla(U, Edits, E.getType(), "@");
    const auto [Before, After] = StringRef(View).split('@');
    if (hasVariableRows(U.AST, E.getType()))
      Edits.wrap(E.getSourceRange(), Before.str(), After.str());
    else
      Edits.wrap(E.getSourceRange(), "(" + typeName(U, E.getType()) + ")(", ")");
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
  if (In.Region != nullptr && In.body() == &Code) {
    Visitor.translateLocals(*In.Region->Owner);
    checkStorageOrder(U, In, *In.Region->Pragma, *In.Region->Arguments, &Code);
  }
  return std::move(Visitor.Needs);
}

} // namespace acc2cuda
