// Rewrites the initialisers that C++ lacks: designators, strings with no room for their null, and
// compound literals that outlive their expression.

#include "Dialect.h"

using namespace clang;

namespace acc2cuda {

static bool hasDesignator(const InitListExpr &List) {
  const InitListExpr &Written = List.getSyntacticForm() ? *List.getSyntacticForm() : List;
  return llvm::any_of(Written.inits(), [](const clang::Expr *Item) {
    const auto *Inner = dyn_cast_or_null<InitListExpr>(Item);
    return isa_and_nonnull<DesignatedInitExpr>(Item) || (Inner != nullptr && hasDesignator(*Inner));
  });
}

static std::string inOrder(const Unit &U, const Site &In, const InitListExpr &List,
                           const Editor &Edits) {
  ArrayRef<clang::Expr *> Items = List.inits();
  while (!Items.empty() && isa_and_nonnull<ImplicitValueInitExpr>(Items.back()))
    Items = Items.drop_back();
  std::vector<std::string> Texts;
  for (const clang::Expr *Item : Items) {
    if (Item == nullptr || isa<ImplicitValueInitExpr>(Item))
      Texts.emplace_back("{}");
    else if (const auto *Inner = dyn_cast<InitListExpr>(Item))
      Texts.push_back(inOrder(U, In, *Inner, Edits));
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

void putInOrder(const Unit &U, const Site &In, const InitListExpr &List, Editor &Edits) {
  if (hasDesignator(List))
    Edits.replace(List.getSourceRange(), inOrder(U, In, List, Edits));
}

void spellOutUnterminated(const Unit &U, const StringLiteral &E, Editor &Edits) {
  const ConstantArrayType *Array = U.AST.getAsConstantArrayType(E.getType());
  if (Array == nullptr || !E.isOrdinary() || Array->getZExtSize() > E.getLength())
    return;
  std::vector<std::string> Letters;
  for (const char Letter : E.getBytes().take_front(Array->getZExtSize()))
    Letters.push_back(llvm::isAlnum(Letter) ? std::string{'\'', Letter, '\''}
                                            : "'\\x" + llvm::toHex(StringRef(&Letter, 1)) + "'");
  Edits.replace(E.getSourceRange(), "{" + llvm::join(Letters, ", ") + "}");
}

/// The statement before which a compound literal's storage goes, if a pointer to it is stored.
static const clang::Stmt *keepingStatement(ArrayRef<const clang::Stmt *> Path) {
  for (size_t Depth = Path.size() - 1; Depth > 0; --Depth) {
    if (isa<CallExpr>(Path[Depth]) && !cast<CallExpr>(Path[Depth])->getType()->isPointerType())
      return nullptr;
    if (isa<CompoundStmt>(Path[Depth - 1]))
      return isa<DeclStmt, clang::Expr>(Path[Depth]) ? Path[Depth] : nullptr;
  }
  return nullptr;
}

void giveStorage(const Unit &U, const CompoundLiteralExpr &E, ArrayRef<const clang::Stmt *> Path,
                 TokenIndex Start, Editor &Edits) {
  auto Users = llvm::make_filter_range(llvm::drop_begin(llvm::reverse(Path)),
                                       [](const clang::Stmt *S) { return !isa<ParenExpr>(S); });
  const auto *Load = Users.empty() ? nullptr : dyn_cast<ImplicitCastExpr>(*Users.begin());
  if (Load != nullptr && Load->getCastKind() == CK_LValueToRValue)
    return;
  const std::string Type =
      "acc2cuda::Literal<" + typeName(U, E.getType().getUnqualifiedType()) + ">";
  std::string Before = Type + "{";
  std::string After = "}.get()";
  if (const clang::Stmt *Statement = keepingStatement(Path)) {
    const std::string Name =
        "literal_" + std::to_string(U.Tokens.rangeOf(E.getSourceRange()).Begin - Start);
    Edits.wrap(Statement->getSourceRange(), Type + " " + Name + "; ");
    Before = "(" + Name + " = " + Before;
    After = "}).get()";
  }
  Edits.keepOnly(E.getSourceRange(), E.getInitializer()->getSourceRange(), Before, After);
}

} // namespace acc2cuda
