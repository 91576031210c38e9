// What a piece of code reads, writes and lets escape, and where it jumps.

#include "acc2cuda/Analysis/Effects.h"

#include "Memo.h"
#include "SyntaxQueries.h"

namespace acc2cuda {

static Effects summarise(const Uses &Used) {
  Effects Result;
  Use Indirect = Used.throughPointers();
  for (const auto &[V, Its] : Used.Variables) {
    const auto Add = [V](VariableSet &Set, bool Belongs) {
      if (Belongs)
        Set.insert(V);
    };
    Add(Result.Mentioned, Its.IsMentioned);
    Add(Result.Declared, Its.IsDeclared);
    Add(Result.Read, Its.Own & (Reads | Leaks | IsReturned));
    Add(Result.Written, Its.Own & AnyWrite);
    Add(Result.Escaped, Its.Own & (Leaks | IsReturned));
    Add(Result.Addressed, Its.IsAddressed);
    // A reference that was bound elsewhere may stand for any memory.
    if (V->IsReference && !Its.IsDeclared)
      Indirect |= V->Where == Storage::Local ? Its.Own : Its.Own & AnyWrite;
  }
  Result.ReadsIndirectly = Indirect & Reads;
  Result.WritesIndirectly = Indirect & AnyWrite;
  Result.CallsUnknown = Used.CallsUnknown;
  Result.CallLevel = Used.CallLevel;
  return Result;
}

Effects effectsOf(const Expr &E) { return summarise(usesOf(E)); }

const Effects &effectsOf(const Stmt &S) {
  std::optional<Effects> &Summary = memoOf(S).Summary;
  if (!Summary)
    Summary = summarise(usesOf(S));
  return *Summary;
}

const std::vector<const Function *> &calleesOf(const Stmt &S) {
  std::optional<std::vector<const Function *>> &Memo = memoOf(S).Callees;
  if (Memo)
    return *Memo;
  std::vector<const Function *> &Found = Memo.emplace();
  std::set<const Function *> Seen;
  const auto Add = [&](const Expr &E) {
    const Function *Called = E.Target != nullptr ? E.Target->Definition : nullptr;
    if (Called != nullptr && Seen.insert(Called).second)
      Found.push_back(Called);
    return true;
  };
  walkExpressions(S, Add);
  for (size_t Next = 0; Next < Found.size();)
    walkExpressions(*Found[Next++]->Body, Add);
  return Found;
}

bool isAddressedIn(const Stmt &S, const Variable &V) { return usesOf(S).of(V).IsAddressed; }

const std::vector<const Stmt *> &directivesIn(const Stmt &S, DirectiveKind Kind) {
  const auto [Entry, IsNew] = memoOf(S).Directives.try_emplace(Kind);
  if (IsNew)
    walk(S, [&](const Stmt &Each) {
      if (Each.Pragma && Each.Pragma->Kind == Kind)
        Entry->second.push_back(&Each);
      return true;
    });
  return Entry->second;
}

/// The variable in whose own storage a pointer's target lies, if any.
static const Variable *ownerOfTarget(const Expr &Pointer) {
  if (Pointer.Kind == ExprKind::AddressOf)
    return owningVariable(*Pointer.Operands[0]);
  if (hasKind(Pointer.Ty, TypeKind::Array))
    return owningVariable(Pointer);
  if (Pointer.Kind == ExprKind::Cast || isBinary(Pointer, "+") || isBinary(Pointer, "-"))
    for (const Expr *Operand : Pointer.Operands)
      if (isPointer(*Operand))
        return ownerOfTarget(*Operand);
  return nullptr;
}

const Variable *owningVariable(const Expr &Lvalue) {
  switch (Lvalue.Kind) {
  case ExprKind::Variable:
    return Lvalue.Var;
  case ExprKind::Member:
    return owningVariable(*Lvalue.Operands[0]);
  case ExprKind::Subscript:
  case ExprKind::Dereference:
    return ownerOfTarget(*Lvalue.Operands[0]);
  case ExprKind::Assign:
  case ExprKind::Increment:
    return owningVariable(*Lvalue.Operands[0]);
  default:
    return nullptr;
  }
}

const Variable *rootVariable(const Expr &E) {
  switch (E.Kind) {
  case ExprKind::Variable:
    return E.Var;
  case ExprKind::Member:
  case ExprKind::Subscript:
  case ExprKind::Dereference:
  case ExprKind::AddressOf:
  case ExprKind::Cast:
  case ExprKind::Increment:
    return rootVariable(*E.Operands[0]);
  case ExprKind::Binary:
    if (E.Name == "+" || E.Name == "-")
      for (const Expr *Operand : E.Operands)
        if (!isIntegral(Operand->Ty) && !isIntegral(E.Ty))
          return rootVariable(*Operand);
    return nullptr;
  default:
    return nullptr;
  }
}

static void collect(const Stmt &S, StmtKind Kind, std::vector<const Stmt *> &Found) {
  if (S.Kind == Kind)
    Found.push_back(&S);
  for (const Stmt *Child : S.Children)
    collect(*Child, Kind, Found);
}

static bool hasName(const std::vector<const Stmt *> &Statements, const std::string &Name) {
  return std::ranges::any_of(Statements, [&](const Stmt *S) { return S->Name == Name; });
}

static const Stmt *findJump(const Stmt &S, const std::vector<const Stmt *> &Labels, bool CanBreak,
                            bool CanContinue) {
  if (S.Kind == StmtKind::Return || (S.Kind == StmtKind::Break && !CanBreak) ||
      (S.Kind == StmtKind::Continue && !CanContinue) ||
      (S.Kind == StmtKind::Goto && !hasName(Labels, S.Name)))
    return &S;
  for (const Stmt *Child : S.Children)
    if (const Stmt *Jump =
            findJump(*Child, Labels, CanBreak || S.isLoop() || S.Kind == StmtKind::Switch,
                     CanContinue || S.isLoop()))
      return Jump;
  return nullptr;
}

const Stmt *jumpOutOf(const Stmt &S) {
  std::vector<const Stmt *> Labels;
  collect(S, StmtKind::Label, Labels);
  return findJump(S, Labels, false, false);
}

static const Stmt *findCase(const Stmt &S) {
  if (S.Kind == StmtKind::Case)
    return &S;
  if (S.Kind != StmtKind::Switch)
    for (const Stmt *Child : S.Children)
      if (const Stmt *Found = findCase(*Child))
        return Found;
  return nullptr;
}

const Stmt *jumpInto(const Stmt &S) {
  if (const Stmt *Case = findCase(S))
    return Case;
  std::vector<const Stmt *> Labels;
  collect(S, StmtKind::Label, Labels);
  if (Labels.empty())
    return nullptr;
  std::vector<const Stmt *> Gotos;
  for (const Stmt *Inner = &S; Inner->Parent; Inner = Inner->Parent)
    for (const Stmt *Sibling : Inner->Parent->Children)
      if (Sibling != Inner)
        collect(*Sibling, StmtKind::Goto, Gotos);
  const auto Found =
      std::ranges::find_if(Labels, [&](const Stmt *Label) { return hasName(Gotos, Label->Name); });
  return Found == Labels.end() ? nullptr : *Found;
}

static bool isSameType(const Type *Left, const Type *Right) {
  if (Left == Right || !Left || !Right)
    return Left == Right;
  return Left->Kind == Right->Kind && Left->Size == Right->Size &&
         Left->IsSigned == Right->IsSigned && isSameType(Left->Element, Right->Element);
}

/// The pointer or array `p`, if E is `*p` or `p[0]`.
static const Expr *pointerToFirst(const Expr &E) {
  const bool IsFirst = E.Kind == ExprKind::Dereference ||
                       (E.Kind == ExprKind::Subscript && E.Operands[1]->Value == 0);
  if (!IsFirst)
    return nullptr;
  const Expr &From = *E.Operands[0];
  const bool Decays = From.Kind == ExprKind::AddressOf && From.Range == From.Operands[0]->Range &&
                      hasKind(From.Operands[0]->Ty, TypeKind::Array);
  return Decays ? From.Operands[0] : &From;
}

bool isSameExpression(const Expr &Left, const Expr &Right) {
  if (&Left == &Right)
    return true;
  if (const Expr *One = pointerToFirst(Left), *Other = pointerToFirst(Right); One && Other)
    return isSameExpression(*One, *Other);
  if (Left.Kind != Right.Kind || Left.Name != Right.Name || Left.Var != Right.Var ||
      Left.Value != Right.Value || Left.IsPostfix != Right.IsPostfix)
    return false;
  // A constant is known by its value, or by its spelling in Name.
  if (Left.Kind == ExprKind::Constant)
    return Left.Value || !Left.Name.empty();
  if (Left.Kind == ExprKind::Opaque ||
      (Left.Kind == ExprKind::Cast && !isSameType(Left.Ty, Right.Ty)))
    return false;
  if (Left.Target != Right.Target &&
      (!Left.Target || !Right.Target || Left.Target->Name != Right.Target->Name ||
       Left.Target->Definition != Right.Target->Definition))
    return false;
  return std::ranges::equal(Left.Operands, Right.Operands,
                            [](const Expr *A, const Expr *B) { return isSameExpression(*A, *B); });
}

} // namespace acc2cuda
