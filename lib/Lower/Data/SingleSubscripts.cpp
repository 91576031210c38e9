// Looks through the program for what shows that element n exists, or that the array has n elements.

#include "Data/SingleSubscripts.h"

namespace acc2cuda {
namespace {

const Expr &withoutCasts(const Expr &E) {
  return E.Kind == ExprKind::Cast ? withoutCasts(*E.Operands[0]) : E;
}

class Witnesses {
public:
  Witnesses(const Program &P, const Function &Owner, const ClauseUse &Use, const Operand &Written)
      : P(P), Owner(Owner), Use(Use), Written(Written), Base(Use.at(Written.Base)),
        Index(withoutCasts(Use.at(Written.Subscripts.front().Start))),
        IsConstruct(!Use.Holder->Children.empty()), Scope(IsConstruct ? *Use.Holder : *Owner.Body) {
  }

  Reading weigh(bool IsKnownToExist) const {
    if (Index.Value == 0 || countsWithLoopAround())
      return Reading::Element;
    const bool IsUpdate = isDirective(*Use.Holder, DirectiveKind::Update);
    const bool IsLoopedOver = countsUpToIndex(Scope);
    if (namesElement(Scope))
      return IsLoopedOver && !IsUpdate && !isNamedElsewhere() ? Reading::Unclear : Reading::Element;
    if (!IsKnownToExist && (isMadeWithLength() || servesSection()))
      return Reading::Length;
    // Too long an update would overwrite values, where too long a mapping only brings them.
    if (IsLoopedOver)
      return IsUpdate ? Reading::Unclear : Reading::Length;
    if (namesElement(*Owner.Body) && !usesMore())
      return Reading::Element;
    if (!IsUpdate && !IsKnownToExist && isCountedElsewhere())
      return Reading::Length;
    // Data that is only looked up is reported at run time, if the element is not there.
    const bool OnlyLooks = IsUpdate || Use.Written->Kind == ClauseKind::Present;
    return OnlyLooks || (IsKnownToExist && !usesMore()) ? Reading::Element : Reading::Unclear;
  }

private:
  bool isIndex(const Expr &E) const {
    return isSameExpression(withoutCasts(E), Index) || (E.Value && E.Value == Index.Value);
  }

  bool countsWithLoopAround() const {
    const VariableSet Named = effectsOf(Index).Mentioned;
    for (const Stmt *Outer = Use.Holder->Parent; Outer != nullptr; Outer = Outer->Parent)
      if (Outer->Step != nullptr &&
          llvm::any_of(effectsOf(*Outer->Step).Written, [&](auto *V) { return Named.contains(V); }))
        return true;
    return false;
  }

  bool namesElement(const Stmt &S) const {
    bool Found = false;
    walkExpressions(S, [&](const Expr &E) {
      Found = Found || (E.Kind == ExprKind::Subscript && isSameExpression(*E.Operands[0], Base) &&
                        isIndex(*E.Operands[1]));
      // `&p[n]` is as likely to be the array's end.
      return E.Kind != ExprKind::AddressOf || E.Operands[0]->Kind != ExprKind::Subscript ||
             IsConstruct;
    });
    return Found;
  }

  bool mentionsBase(const Stmt &S) const {
    bool Found = false;
    walkExpressions(S,
                    [&](const Expr &E) { return !(Found = Found || isSameExpression(E, Base)); });
    return Found;
  }

  /// Whether the construct uses the array, other than as the one element.
  bool usesMore() const { return IsConstruct && mentionsBase(Scope); }

  bool isNamedElsewhere() const {
    for (const Stmt *Outer = Use.Holder; Outer != nullptr; Outer = Outer->Parent)
      if (Outer->Pragma != nullptr)
        for (const ClauseUse &Other : clausesOf(*Outer))
          for (const Operand &Each : Other.Written->Operands)
            if (&Each != &Written && Other.Written->Kind <= ClauseKind::Present &&
                isSameExpression(Other.at(Each.Base), Base))
              return true;
    return false;
  }

  /// Whether an update in the construct moves a section of the array, which must then be present.
  bool servesSection() const {
    if (!IsConstruct || Use.Written->Kind >= ClauseKind::NoCreate || isNamedElsewhere())
      return false;
    for (const Stmt *Update : directivesIn(Scope, DirectiveKind::Update))
      for (const ClauseUse &Other : clausesOf(*Update))
        for (const Operand &Each : Other.Written->Operands)
          if (!Each.Subscripts.empty() && !Each.Subscripts.front().Length.empty() &&
              Other.at(Each.Subscripts.front().Length).Value != 1 &&
              !isIndexAt(Each.Subscripts.front().Start.Begin) &&
              isSameExpression(Other.at(Each.Base), Base))
            return true;
    return false;
  }

  /// Calls Test on the index and the bound of each loop that counts up, until it passes.
  template <class Tester> static bool anyLoop(const Stmt &Root, Tester Test) {
    bool Found = false;
    walk(Root, [&](const Stmt &S) {
      const auto Loop = S.Kind == StmtKind::For ? countedLoop(S) : std::nullopt;
      Found = Found ||
              (Loop && Loop->Bound != nullptr && Loop->Test == Comparison::Less && Test(*Loop));
      return !Found;
    });
    return Found;
  }

  /// Whether the loop's index is the array's subscript, or is passed to a function with the array.
  static bool walksThrough(const CountedLoop &Loop, llvm::function_ref<bool(const Expr &)> IsBase) {
    const auto IsCounter = [&](const Expr *E) { return withoutCasts(*E).Var == Loop.Index; };
    const auto IsArray = [&](const Expr *E) {
      return IsBase(E->Kind == ExprKind::AddressOf ? *E->Operands[0] : *E);
    };
    bool Found = false;
    walkExpressions(*Loop.Loop, [&](const Expr &E) {
      const bool Combines = E.Kind == ExprKind::Subscript || E.Kind == ExprKind::Call ||
                            (E.Kind == ExprKind::Binary && E.Name == "+");
      Found = Found || (Combines && llvm::any_of(E.Operands, IsArray) &&
                        llvm::any_of(E.Operands, IsCounter));
      return true;
    });
    return Found;
  }

  bool countsUpToIndex(const Stmt &Root) const {
    return anyLoop(Root, [&](const CountedLoop &Loop) {
      return isIndex(*Loop.Bound) &&
             walksThrough(Loop, [&](const Expr &E) { return isSameExpression(E, Base); });
    });
  }

  /// The same in any function with directives, whose variables can be matched only by their names.
  bool isCountedElsewhere() const {
    const std::string Array = P.Source.spell(Base.Range);
    const std::string Length = P.Source.spell(Index.Range);
    return llvm::any_of(P.Annotated, [&](const AnnotatedFunction &F) {
      return anyLoop(*F.Code->Body, [&](const CountedLoop &Loop) {
        return P.Source.spell(withoutCasts(*Loop.Bound).Range) == Length &&
               walksThrough(Loop, [&](const Expr &E) { return P.Source.spell(E.Range) == Array; });
      });
    });
  }

  bool isIndexAt(TokenIndex At) const {
    const TokenRange Own = Written.Subscripts.front().Start;
    for (TokenIndex Next = Own.Begin; Next < Own.End; ++Next)
      if (text(At + (Next - Own.Begin)) != text(Next))
        return false;
    return true;
  }

  llvm::StringRef text(TokenIndex At) const {
    return At < P.Source.Tokens.size() ? llvm::StringRef(P.Source.Tokens[At].Text) : "";
  }

  /// Whether what follows the array's name at At gives it the index for a length: a declaration, a
  /// section from 0, `new` or `malloc`.
  bool givesLengthAt(TokenIndex At, bool IsDeclaration) const {
    const TokenRange Own = Written.Subscripts.front().Start;
    const auto Matches = [&](TokenIndex From, std::initializer_list<llvm::StringRef> Next) {
      return isIndexAt(From) && llvm::is_contained(Next, text(From + (Own.End - Own.Begin)));
    };
    if (text(At + 1) == "[")
      return (IsDeclaration && Matches(At + 2, {"]"})) ||
             (text(At + 2) == ":" && Matches(At + 3, {"]"})) ||
             (text(At + 2) == "0" && text(At + 3) == ":" && Matches(At + 4, {"]"}));
    if (text(At + 1) != "=" && text(At + 1) != "(")
      return false;
    constexpr TokenIndex MostTokens = 24;
    for (TokenIndex Next = At + 2; Next < At + MostTokens && text(Next) != ";"; ++Next) {
      if (text(Next) == "calloc")
        return Matches(Next + 2, {","});
      const TokenIndex After = Next + 2 + (Own.End - Own.Begin);
      if (text(Next) == "malloc" && Matches(Next + 2, {"*"}))
        return text(After + 1) == "sizeof";
      if (text(Next) == "malloc" && text(Next + 2) == "sizeof") {
        while (!llvm::is_contained({")", ";", ""}, text(Next)))
          ++Next;
        return text(Next + 1) == "*" && Matches(Next + 2, {")"});
      }
      if (text(Next) == "new") {
        while (!llvm::is_contained({"[", ";", ""}, text(Next)))
          ++Next;
        return Matches(Next + 1, {"]"});
      }
    }
    return false;
  }

  /// A local array is looked for in its own function, and any other in the whole file. That takes
  /// the text, since only functions with directives have trees.
  bool isMadeWithLength() const {
    const Variable *V = Base.Var;
    const bool IsLocal = V != nullptr && V->Where != Storage::Global && V->Declared;
    const TokenRange Where = IsLocal
                                 ? TokenRange{*V->Declared, Owner.Body->Range.End}
                                 : TokenRange{0, static_cast<TokenIndex>(P.Source.Tokens.size())};
    const llvm::StringRef Name = text(Written.Base.End - 1);
    for (TokenIndex At = Where.Begin; At < Where.End; ++At)
      if (text(At) == Name && givesLengthAt(At, V != nullptr && V->Declared == At))
        return true;
    return false;
  }

  const Program &P;
  const Function &Owner;
  const ClauseUse &Use;
  const Operand &Written;
  const Expr &Base;
  const Expr &Index;
  bool IsConstruct;
  /// The code that the clause serves.
  const Stmt &Scope;
};

} // namespace

Reading readingOf(const Program &P, const Function *Owner, const ClauseUse &Use,
                  const Operand &Written) {
  const Expr &Base = Use.at(Written.Base);
  const std::optional<std::int64_t> Index = Use.at(Written.Subscripts.front().Start).Value;
  const auto Extent =
      Base.Ty->Length || Base.Var == nullptr ? Base.Ty->Length : Base.Var->DeclaredLength;
  if (Extent && Index && std::cmp_equal(*Extent, *Index))
    return Reading::Length;
  // `rows[i][0:n]` goes through a row, and a reduction names its one target.
  if (Owner == nullptr || Use.Written->Kind == ClauseKind::Reduction ||
      llvm::any_of(Written.Subscripts, std::mem_fn(&Subscript::IsSection)))
    return Reading::Element;
  return Witnesses(P, *Owner, Use, Written).weigh(Extent && Index);
}

} // namespace acc2cuda
