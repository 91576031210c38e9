// Turns the operands of data clauses into the memory that they name.

#include "Data/SingleSubscripts.h"

namespace acc2cuda {
namespace {

bool movesData(ClauseKind Kind) { return Kind <= ClauseKind::Device; }

unsigned pointersLeadingTo(const Expr &E) {
  if (E.Operands.empty())
    return 0;
  const Expr &From = *E.Operands.front();
  const bool Follows = E.Kind == ExprKind::Dereference ||
                       (E.Kind == ExprKind::Subscript && From.Ty->Kind != TypeKind::Array);
  return pointersLeadingTo(From) + (Follows ? 1 : 0);
}

class ItemReader {
public:
  ItemReader(const Program &P, Diagnostics &Report, const Function *Owner, const ClauseUse &Use,
             const Operand &Written)
      : P(P), Report(Report), Owner(Owner), Use(Use), Written(Written), Base(Use.at(Written.Base)) {
  }

  std::optional<DataItem> read() {
    Item = {.Action = Use.Written->Kind,
            .Has = Use.Written->Has,
            .Name = P.Source.spell(Written.Range),
            .Base = written(Written.Base),
            .BaseType = Base.Ty,
            .Depth = pointersLeadingTo(Base)};
    const bool IsPlace = Base.Kind >= ExprKind::Variable && Base.Kind <= ExprKind::Member;
    if (!IsPlace && Written.Subscripts.empty())
      return fail(Written.Range.Begin, "'" + Item.Name + "' is not a variable or an array section");
    // `&Base::data` would be a pointer to a member, and nvcc drops parentheses that say otherwise.
    if (isQualifiedMemberOfThis())
      Item.Base = host::member(host::named("this"), "->" + Item.Base.Text);
    Item.Attaches = IsPlace && (Base.Var == nullptr || Base.Var->Where == Storage::Global ||
                                Base.Var->IsReference);
    if (!(Written.Subscripts.empty() ? readName() : readSubscripts()))
      return std::nullopt;
    const bool LiesElsewhere = Item.Form != DataForm::Object &&
                               Item.BaseType->Kind != TypeKind::Array &&
                               Item.BaseType->Kind != TypeKind::Record;
    Item.Depth += LiesElsewhere ? 1 : 0;
    Item.Attaches = Item.Attaches && LiesElsewhere && !Item.BaseType->IsView;
    // Constants may lie in memory that cannot be written.
    if (Item.Action == ClauseKind::Copy && Item.BaseType->IsConst && !LiesElsewhere)
      Item.Action = ClauseKind::Copyin;
    return Item;
  }

private:
  HostExpr written(TokenRange Range) const { return host::written(P.Source, Range); }

  std::nullopt_t fail(TokenIndex At, std::string Message) {
    Report.error(At, std::move(Message));
    return std::nullopt;
  }

  bool isQualifiedMemberOfThis() const {
    const auto Tokens = llvm::ArrayRef(P.Source.Tokens)
                            .slice(Written.Base.Begin, Written.Base.End - Written.Base.Begin);
    const auto Has = [&](llvm::StringRef Text) {
      return llvm::any_of(Tokens, [&](const Token &Each) { return Each.Text == Text; });
    };
    return Base.Kind == ExprKind::Member && Has("::") && !Has("->") && !Has(".");
  }

  bool readName() {
    const Type &T = *Base.Ty;
    const bool IsThis = Base.Var != nullptr && Base.Var->Where == Storage::This;
    if (Item.Action == ClauseKind::Attach || Item.Action == ClauseKind::Detach ||
        Item.Action == ClauseKind::Deviceptr || Item.Action == ClauseKind::UseDevice)
      return true;
    if (IsThis || T.Kind == TypeKind::Container ||
        (Base.Var != nullptr && !Base.Var->DeclaredBound.empty())) {
      Item.Form = DataForm::Section;
      Item.Dimensions = {{0, IsThis ? 1 : wholeLength(T, Item.Base, true)}};
    } else if (T.Kind == TypeKind::Pointer) {
      readBarePointer();
    } else if (T.Size == 0 && !T.IsVariableLength && T.Kind != TypeKind::Record &&
               (T.Element == nullptr || T.Element->Size != 0) && Owner != nullptr) {
      fail(Written.Range.Begin, "the size of '" + Item.Name + "' is not known here; write '" +
                                    Item.Name + "[0:length]'");
      return false;
    }
    return true;
  }

  void readBarePointer() {
    const bool IsDeclared = Base.Var != nullptr && Base.Var->DeclaredAs;
    const bool Creates =
        Item.Action <= ClauseKind::Create && Use.Holder->Pragma->Kind != DirectiveKind::ExitData;
    const bool Updates = Use.Holder->Pragma->Kind == DirectiveKind::Update;
    if (Owner == nullptr || (IsDeclared && Updates) || (Creates && Item.Attaches))
      return; // The pointer itself.
    Item.Form = DataForm::Pointee;
    if (!Creates)
      return;
    Report
        .warning(Written.Range.Begin, "'" + Item.Name +
                                          "' is a pointer, so this clause moves none of the data "
                                          "that it points to; give a length")
        .FixIt = Item.Name + "[0:length]";
    Item.Action = ClauseKind::NoCreate;
    Item.Has = {};
  }

  /// Empty if nothing says how long the dimension is.
  HostExpr wholeLength(const Type &T, const HostExpr &Array, bool IsOutermost) const {
    if (T.Length || T.IsVariableLength)
      return host::lengthOf(Array);
    if (T.Kind == TypeKind::Container)
      return host::member(Array, ".size()");
    if (!IsOutermost || Base.Var == nullptr)
      return {};
    return Base.Var->DeclaredLength ? HostExpr(*Base.Var->DeclaredLength)
                                    : written(Base.Var->DeclaredBound);
  }

  /// After a first subscript that stands for a length, as in `a[n][m]`, so do the others.
  Reading readingOfSingle(const Subscript &Single, const Type &T) const {
    if (&Single == &Written.Subscripts.front())
      return readingOf(P, Owner, Use, Written);
    const std::optional<std::int64_t> Index = Use.at(Single.Start).Value;
    if (T.Length && Index)
      return std::cmp_equal(*T.Length, *Index) ? Reading::Length : Reading::Element;
    return TookLength && Index != 0 ? Reading::Length : Reading::Element;
  }

  bool isConstant(TokenRange Range) const { return Range.empty() || Use.at(Range).Value; }

  std::optional<Dimension> readDimension(const Subscript &Each, const Type &T,
                                         const HostExpr &Array) {
    for (const TokenRange Part : {Each.Start, Each.Length})
      if (!Part.empty() && Use.at(Part).Ty->Kind > TypeKind::Integer)
        return fail(Part.Begin, "the bounds of a section must be integers");
    const bool IsOutermost = &Each == &Written.Subscripts.front();
    Dimension Result{Each.Start.empty() ? 0 : written(Each.Start), written(Each.Length),
                     !Item.Dimensions.empty() && T.Kind == TypeKind::Pointer,
                     isConstant(Each.Start) && isConstant(Each.Length)};
    const Reading Meant = Each.IsSection ? Reading::Element : readingOfSingle(Each, T);
    const std::string Start = toProse(Result.Start);
    if (Meant == Reading::Unclear)
      return fail(Each.Start.Begin, "'[" + Start + "]' names one element, and nothing " +
                                        "shows whether that is meant; write '[0:" + Start +
                                        "]' for a length, or '[" + Start + ":1]' for the element");
    if (Meant == Reading::Length) {
      TookLength = true;
      Report
          .nonstandard(Each.Start.Begin, "'[" + Start + "]' names one element, which lies " +
                                             "past the end; taking it as '[0:" + Start + "]'")
          .FixIt = "0:" + Start;
      Result.Length = std::exchange(Result.Start, 0);
    } else if (!Each.IsSection) {
      Result.Length = 1;
    } else if (Each.Length.empty()) {
      Result.IsConstant = Result.IsConstant && T.Length;
      Result.Length = wholeLength(T, Array, IsOutermost);
      if (Result.Length.empty())
        return fail(Written.Range.Begin, "a section of the pointer '" + toProse(Array) +
                                             "' needs a length: '[start:length]'");
      if (Result.Start != 0)
        Result.Length = host::binary(Result.Length, "-", Result.Start);
    } else if (Use.at(Each.Length).Value < 0 && Use.at(Each.Length).Value) {
      return fail(Each.Length.Begin, "the length of a section cannot be negative");
    }
    return Result;
  }

  bool readSubscripts() {
    Item.Form = DataForm::Section;
    const Type *T = Base.Ty;
    HostExpr Array = Item.Base;
    for (const Subscript &Each : Written.Subscripts) {
      const bool IsLast = &Each == &Written.Subscripts.back();
      const bool IsOwnClass = T->Kind == TypeKind::Record && Written.Subscripts.size() == 1;
      if ((T->Element == nullptr || T->Kind == TypeKind::Complex) && !IsOwnClass) {
        fail(Written.Range.Begin,
             "'" + toProse(Array) + "' is not an array, a pointer or a container");
        return false;
      }
      if (T->Kind == TypeKind::Container && !Item.Dimensions.empty()) {
        fail(Written.Range.Begin, "a section cannot cross several containers; name each in a loop");
        return false;
      }
      const std::optional<Dimension> Read = readDimension(Each, *T, Array);
      if (!Read)
        return false;
      if (Item.Dimensions.empty() && !Each.IsSection && Read->Length == 1 && !IsLast &&
          T->Element->Kind != TypeKind::Array) {
        // `rows[i][0:n]` is a section of the one pointer `rows[i]`.
        Array = Item.Base = host::element(Item.Base, Read->Start);
        Item.Depth += T->Kind != TypeKind::Array ? 1 : 0;
        Item.BaseType = T->Element;
        Item.Attaches = true;
      } else {
        Item.Dimensions.push_back(*Read);
        Array = host::element(Array);
      }
      T = T->Element;
    }
    return true;
  }

  const Program &P;
  Diagnostics &Report;
  const Function *Owner;
  const ClauseUse &Use;
  const Operand &Written;
  const Expr &Base;
  DataItem Item;
  bool TookLength = false;
};

bool checkPointerClause(const Program &P, Diagnostics &Report, const ClauseUse &Use,
                        const Operand &Written) {
  const ClauseKind Kind = Use.Written->Kind;
  const Expr &Base = Use.at(Written.Base);
  const std::string Name(nameOf(Kind));
  const bool NeedsPointer =
      Kind == ClauseKind::Deviceptr || Kind == ClauseKind::Attach || Kind == ClauseKind::Detach;
  if (NeedsPointer && Written.Subscripts.empty() && Base.Ty->Kind != TypeKind::Pointer) {
    Report.error(Written.Range.Begin,
                 Name + " takes pointers, and '" + P.Source.spell(Written.Base) + "' is not one");
    return false;
  }
  return true;
}

/// The outermost object that stores E as a member, or null if E is no member.
const Expr *objectStoring(const Expr &E) {
  const Expr *Object = &E;
  bool IsMember = false;
  while (Object->Kind == ExprKind::Member ||
         (Object->Kind == ExprKind::Subscript && Object->Operands[0]->Ty->Kind == TypeKind::Array &&
          Object->Operands[0]->Ty->Size != 0)) {
    IsMember = IsMember || Object->Kind == ExprKind::Member;
    Object = Object->Operands[0];
  }
  return IsMember && Object->Kind <= ExprKind::Dereference ? Object : nullptr;
}

/// Nothing unless the operand names a member's own bytes.
std::optional<op::MembersOf> structAround(const SourceText &Source, const Expr &Base,
                                          const Operand &Item) {
  const Expr *Object = objectStoring(Base);
  if (Object == nullptr || Base.Ty->Kind == TypeKind::Pointer ||
      Base.Ty->Kind == TypeKind::Container ||
      (Base.Ty->Kind == TypeKind::Record && !Item.Subscripts.empty()))
    return std::nullopt;
  HostExpr Whole = host::written(Source, Object->Range);
  // `p->x` and a reference member have no `*` of their own in the text.
  if (Object->Kind == ExprKind::Dereference && Object->Operands[0]->Var != nullptr)
    Whole = host::prefix("*", host::variable(*Object->Operands[0]->Var));
  else if (Object->Kind == ExprKind::Dereference && Source.Tokens[Object->Range.End].Text == "->")
    Whole = host::prefix("*", Whole);
  // The operand of `->` may be a class.
  const bool IsPlain = Whole.Op != HostOp::Prefix || Whole.Operands[0].Op == HostOp::Variable;
  op::MembersOf Result{IsPlain ? host::addressOf(Whole) : host::prefix("&", Whole),
                       host::sizeOf(Whole)};
  const bool IsFlexible = Base.Ty->Kind == TypeKind::Array && Base.Ty->Size == 0;
  if (IsFlexible && !Item.Subscripts.empty() && !Item.Subscripts[0].Length.empty()) {
    const Subscript &Part = Item.Subscripts[0];
    const HostExpr End =
        host::sum(host::written(Source, Part.Start), host::written(Source, Part.Length));
    Result.Bytes = host::sum(
        Result.Bytes,
        host::binary(End, "*", host::sizeOf(host::element(host::written(Source, Item.Base)))));
  }
  return Result;
}

std::vector<op::MembersOf> structsOfMembers(const SourceText &Source, const Stmt &Directive) {
  std::vector<op::MembersOf> Result;
  for (const ClauseUse &Use : clausesOf(Directive)) {
    if (Use.Written->Kind > ClauseKind::Create || isDirective(Directive, DirectiveKind::ExitData))
      continue;
    for (const Operand &Item : Use.Written->Operands)
      if (const auto Whole = structAround(Source, Use.at(Item.Base), Item);
          Whole && !llvm::is_contained(Result, *Whole))
        Result.push_back(*Whole);
  }
  return Result;
}

void sortItems(std::vector<DataItem> &Items, DirectiveKind Kind) {
  if (Kind == DirectiveKind::Update)
    return;
  // Pointers come after all that they may lead to, which includes the vectors in objects.
  const auto Stage = [](const DataItem &Item) {
    const bool IsStored = Item.Form == DataForm::StoredPointers;
    return std::tuple(Item.Form == DataForm::WrittenThrough, IsStored && !mayBringVectors(Item),
                      IsStored, Item.MayOverrun);
  };
  std::ranges::stable_sort(Items, [&](const DataItem &Left, const DataItem &Right) {
    if (Stage(Left) != Stage(Right))
      return Stage(Left) < Stage(Right);
    return Kind == DirectiveKind::ExitData ? Left.Depth > Right.Depth : Left.Depth < Right.Depth;
  });
}

} // namespace

std::vector<DataItem> explicitItems(const Program &P, Diagnostics &Report, const Function *Owner,
                                    const Stmt &Directive) {
  std::vector<DataItem> Items;
  for (const ClauseUse &Use : clausesOf(Directive)) {
    const ClauseKind Kind = Use.Written->Kind;
    if (!movesData(Kind))
      continue;
    for (const Operand &Written : Use.Written->Operands) {
      if (!checkPointerClause(P, Report, Use, Written) || Kind == ClauseKind::Deviceptr ||
          Kind == ClauseKind::UseDevice)
        continue;
      if (Kind == ClauseKind::Attach || Kind == ClauseKind::Detach) {
        const std::string Name = P.Source.spell(Written.Range);
        Items.push_back({.Action = Kind,
                         .Name = Name,
                         .Base = host::written(P.Source, Written.Range),
                         .BaseType = Written.Subscripts.empty() ? Use.at(Written.Base).Ty
                                                                : Use.at(Written.Base).Ty->Element,
                         .Depth = ~0U});
      } else if (std::optional<DataItem> Item = ItemReader(P, Report, Owner, Use, Written).read()) {
        Report.remark(Written.Range.Begin, "data", describe(*Item));
        Items.push_back(std::move(*Item));
      }
    }
  }
  return Items;
}

std::optional<Dimension> privateSection(const LowerContext &C, const ClauseUse &Use,
                                        const Operand &Item) {
  const std::optional<DataItem> Read = ItemReader(C.P, C.Report, C.Owner.Code, Use, Item).read();
  if (!Read || Read->Dimensions.empty())
    return std::nullopt;
  if (llvm::any_of(Read->Dimensions, [](const Dimension &Each) { return Each.IsIndirect; }) ||
      Read->BaseType->IsClass)
    C.Report.error(Item.Range.Begin, "a private section must be one block of a built-in array");
  return Read->Dimensions.front();
}

bool mayBringVectors(const DataItem &Item) {
  return Item.Form == DataForm::StoredPointers &&
         llvm::StringRef(Item.Pointers).contains(" vector");
}

Nodes mapItems(const SourceText &Source, const Stmt &Directive, std::vector<DataItem> Items) {
  Nodes Result;
  for (op::MembersOf &Each : structsOfMembers(Source, Directive))
    Result.push_back({std::move(Each)});
  sortItems(Items, Directive.Pragma->Kind);
  for (DataItem &Item : Items)
    Result.push_back({op::Map{std::move(Item)}});
  return Result;
}

} // namespace acc2cuda
