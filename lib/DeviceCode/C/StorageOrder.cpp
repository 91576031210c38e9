// Follows `scalar_storage_order`, of which Clang knows nothing.

#include "StorageOrder.h"

#include "Dialect.h"

using namespace clang;

namespace acc2cuda {

static auto attributesIn(const Unit &U, TokenRange Text) {
  return llvm::make_range(U.OrderAttributes.lower_bound(Text.Begin),
                          U.OrderAttributes.lower_bound(Text.End));
}

bool isBigEndian(const Unit &U, const RecordDecl &Record) {
  const RecordDecl *Definition = Record.getDefinition();
  if ((U.OrderPragmas.empty() && U.OrderAttributes.empty()) || Definition == nullptr)
    return false;
  const TokenRange Members = U.Tokens.rangeOf(Definition->getBraceRange());
  for (const auto &[At, IsBig] : attributesIn(U, withAttributes(U, *Definition)))
    if (!Members.contains(At))
      return IsBig;
  const auto Next = U.OrderPragmas.lower_bound(Members.End);
  return Next != U.OrderPragmas.begin() && std::prev(Next)->second;
}

bool isSwapped(const Unit &U, const FieldDecl &Member) {
  const QualType T = U.AST.getBaseElementType(Member.getType());
  return isBigEndian(U, *Member.getParent()) && !Member.isBitField() && T->isArithmeticType() &&
         U.AST.getTypeSize(T) > U.AST.getCharWidth();
}

static bool hasSwappedBits(const Unit &U, const FieldDecl *Member) {
  return Member != nullptr && Member->isBitField() && isBigEndian(U, *Member->getParent());
}

bool isSwapped(const Unit &U, const clang::Expr &Object) {
  const clang::Expr *E = Object.IgnoreParens();
  const auto *Element = dyn_cast<ArraySubscriptExpr>(E);
  const auto *Unary = dyn_cast<UnaryOperator>(E);
  if (Element != nullptr || (Unary != nullptr && Unary->getOpcode() == UO_Deref))
    return isSwapped(
        U, *(Element != nullptr ? Element->getBase() : Unary->getSubExpr())->IgnoreParenImpCasts());
  const FieldDecl *Member = memberOf(*E);
  return Member != nullptr && (isSwapped(U, *Member) || hasSwappedBits(U, Member));
}

static void accessBits(const Unit &U, const MemberExpr &Access, Editor &Edits) {
  const FieldDecl &Member = *memberOf(Access);
  std::uint64_t Offset = U.AST.getFieldOffset(&Member);
  const MemberExpr *Named = &Access;
  for (const FieldDecl *Outer = nullptr;
       (Outer = memberOf(*Named->getBase())) != nullptr && Outer->getIdentifier() == nullptr;
       Named = cast<MemberExpr>(Named->getBase()))
    Offset += U.AST.getFieldOffset(Outer);
  const QualType T = Member.getType().getCanonicalType().getUnqualifiedType();
  const unsigned Width = Member.getBitWidthValue();
  const bool IsPromoted = Width < U.AST.getIntWidth(U.AST.IntTy) && !T->isBooleanType();
  Edits.keepOnly(Access.getSourceRange(), Named->getBase()->getSourceRange(),
                 "(acc2cuda::BigEndianBits<" + (IsPromoted ? "int" : typeName(U, T)) +
                     (T->isSignedIntegerOrEnumerationType() ? ", true, " : ", false, ") +
                     std::to_string(Offset) + ", " + std::to_string(Width) + ">{" +
                     (Named->isArrow() ? "*" : ""),
                 "})");
}

/// Whether a typedef makes a variant of a struct that has another order.
static bool isVariant(const Unit &U, QualType T) {
  const auto *Alias = T->getAs<TypedefType>();
  const RecordDecl *Record = T->getAsRecordDecl();
  if (Alias == nullptr || Record == nullptr)
    return false;
  TokenRange Text = U.Tokens.rangeOf(Alias->getDecl()->getSourceRange());
  while (!Text.empty() && U.Out.Source.Tokens[Text.End].Text != ";")
    ++Text.End;
  return isVariant(U, Alias->desugar()) ||
         llvm::any_of(attributesIn(U, Text), [&](const auto &Attribute) {
           return !withAttributes(U, *Record).contains(Attribute.first) &&
                  Attribute.second != isBigEndian(U, *Record);
         });
}

static bool initialisesBits(const Unit &U, const InitListExpr &List) {
  const RecordDecl *Record = List.getType()->getAsRecordDecl();
  const auto IsSet = [&](const clang::Expr *Item) {
    return Item != nullptr && !isa<ImplicitValueInitExpr>(Item) &&
           Item->getIntegerConstantExpr(U.AST).value_or(llvm::APSInt::get(1)) != 0;
  };
  if (Record == nullptr || Record->isUnion())
    return hasSwappedBits(U, List.getInitializedFieldInUnion()) &&
           llvm::any_of(List.inits(), IsSet);
  ArrayRef<clang::Expr *> Items = List.inits();
  for (const FieldDecl *Member : Record->fields())
    if (!Member->isUnnamedBitField() && !Items.empty() && IsSet(Items.consume_front()) &&
        hasSwappedBits(U, Member))
      return true;
  return false;
}

void followStorageOrder(const Unit &U, const Site &In, const clang::Expr &E, Editor &Edits) {
  if (U.OrderPragmas.empty() && U.OrderAttributes.empty())
    return;
  if (const auto *List = dyn_cast<InitListExpr>(&E); List != nullptr && initialisesBits(U, *List))
    refuse(U, In, E.getExprLoc(),
           "device code cannot initialise a big-endian bit-field in a list; assign it");
  const auto *Access = dyn_cast<MemberExpr>(&E);
  const QualType Whole = (Access != nullptr ? Access->getBase() : &E)->getType();
  if (isa<MemberExpr, InitListExpr>(E) &&
      isVariant(U, Whole->isPointerType() ? Whole->getPointeeType() : Whole))
    refuse(U, In, E.getExprLoc(),
           "device code cannot follow a 'scalar_storage_order' on a typedef; put it on the "
           "definition of the struct");
  const FieldDecl *Member = memberOf(E);
  if (hasSwappedBits(U, Member))
    accessBits(U, cast<MemberExpr>(E), Edits);
  else if (Member != nullptr && isSwapped(U, *Member))
    if (const QualType T = U.AST.getBaseElementType(Member->getType());
        T->isAnyComplexType() || U.AST.getTypeSize(T) > 64)
      refuse(U, In, E.getExprLoc(),
             "device code cannot swap the bytes of a '" + T.getAsString() +
                 "', as 'scalar_storage_order' asks; store its parts");
}

void checkStorageOrder(const Unit &U, const Site &In, const Directive &D, const clang::Expr &Marker,
                       const clang::Stmt *Body) {
  const auto Check = [&](const clang::Expr *Object) {
    if (Object != nullptr && isSwapped(U, *Object->IgnoreParenImpCasts()))
      refuse(U, In, Object->getExprLoc(),
             "an atomic construct or a reduction cannot work on a big-endian member; use a plain "
             "variable, and assign it afterwards");
  };
  if (D.Kind == DirectiveKind::Atomic)
    forEachPart(Body, [&](const clang::Stmt &Part) { Check(dyn_cast<MemberExpr>(&Part)); });
  llvm::for_each(markerOperands(Marker, D, ClauseKind::Reduction), Check);
}

} // namespace acc2cuda
