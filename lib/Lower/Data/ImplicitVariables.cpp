// Chooses the action and the bounds for each variable that a kernel takes and no clause names.

#include "Data/ImplicitData.h"

#include "acc2cuda/Analysis/Extents.h"

namespace acc2cuda {
namespace {

class VariableMapper {
public:
  VariableMapper(const LowerContext &C, const LoweredRegion &Region, ImplicitItems &Items)
      : C(C), Region(Region), Items(Items), At(C.Construct->Range.Begin) {}

  void run() {
    std::map<const Variable *, std::vector<Parameter>, ById> Uses;
    for (const Node &Launch : Region.Launches) {
      const Node &Kernel = kernelOf(Launch);
      for (const Parameter &Each : Kernel.get<op::Kernel>().Parameters)
        Uses[Each.Var].push_back(Each);
      for (const op::DeclareAccumulator *Declared : opsOf<op::DeclareAccumulator>(Kernel)) {
        const Reduction &Each = Declared->Of;
        if (!Each.Target.empty() || Each.Copy.Section)
          addReductionTarget(Each);
        if (!Each.Target.empty())
          Uses.erase(Each.Copy.Var);
      }
    }
    for (const auto &[V, Parameters] : Uses)
      if (!C.declares(*V) && !privateClause(C, *V))
        addVariable(*V, Parameters);
    for (const auto &[V, Parameters] : Uses)
      if (Parameters.front().How == Passing::Address && !C.declares(*V) && !privateClause(C, *V))
        addRestOfStruct(*V);
  }

private:
  /// The array, if a loop reduces into a part of it that the host changes between launches.
  const Expr *arrayOfMovingPart(const Reduction &R) const {
    const VariableSet Written = effectsOf(*C.Body).Written;
    const auto Changes = [&](const Variable *V) {
      return V->Ty->isScalar() && (C.declares(*V) || Written.contains(V));
    };
    const Expr *Found = nullptr;
    for (const LoopSite &Site : llvm::make_second_range(C.Sites))
      forEachOperand(
          Site.Clauses, ClauseKind::Reduction, [&](const ClauseUse &Use, const Operand &Item) {
            if (R.Target.empty() ? Use.variableOf(Item) != R.Copy.Var : Item.Range != R.Target)
              return;
            for (const auto &[Range, Part] : Use.Holder->Arguments)
              if (Item.Range.contains(Range) && llvm::any_of(effectsOf(*Part).Mentioned, Changes))
                Found = &Use.at(Item.Base);
          });
    return Found;
  }

  /// The launch reports a part that is not present, as it would a pointer without bounds.
  void addWholeArray(const Expr &Array) {
    const Variable *V = Array.Var;
    if (V != nullptr && V->Ty->Kind == TypeKind::Array && V->Ty->Size != 0 &&
        !visibleClause(C, *V) && !Items.isNamed(V->HostName))
      Items.add({.Name = V->HostName, .Base = host::variable(*V), .BaseType = V->Ty});
  }

  void addReductionTarget(const Reduction &Each) {
    const Variable &V = *Each.Copy.Var;
    if (const Expr *Whole = arrayOfMovingPart(Each)) {
      addWholeArray(*Whole);
    } else if (!Each.Copy.Section) {
      Items.add({.Name = V.HostName,
                 .Base = host::variable(V),
                 .BaseType = V.Ty,
                 .IsAllWritten = true,
                 .Depth = 1});
    } else if (!Items.isNamed(V.HostName)) {
      const Dimension &Section = *Each.Copy.Section;
      Items.add({.Form = DataForm::Section,
                 .Name = V.HostName + describe(Section),
                 .Base = host::variable(V),
                 .BaseType = V.Ty,
                 .Dimensions = {Section},
                 .IsAllWritten = true,
                 .Depth = 1});
    }
  }

  void addVariable(const Variable &V, llvm::ArrayRef<Parameter> Uses) {
    const std::optional<ClauseKind> Visible = visibleClause(C, V);
    const Passing How = Uses.front().How;
    const bool IsOnlyResult =
        llvm::all_of(Uses, [](const Parameter &Each) { return Each.IsResult; });
    if (Items.Default.DefaultNone && !Visible && !IsOnlyResult && V.Where != Storage::This)
      reportMissingClause(V);
    if (isUnstatedCounter(C, V))
      C.Report
          .nonstandard(At, quoted(V) +
                               " is in no clause, which would make it firstprivate; it is " +
                               "copied in and out, so that its atomic updates reach the host")
          .FixIt = "copy(" + V.HostName + ")";
    if (Items.isNamed(V.HostName) || (Visible == ClauseKind::NoCreate && How != Passing::Address) ||
        Visible == ClauseKind::Deviceptr)
      return;
    if (pointersOf(C, V).IsPolymorphic && !Visible)
      return;
    DataItem Item{.Name = V.HostName,
                  .Base = host::variable(V),
                  .BaseType = V.Ty,
                  .IsCovered = Visible.has_value()};
    if (V.Where == Storage::This || V.Ty->Kind == TypeKind::Container) {
      const bool IsThis = V.Where == Storage::This;
      if (C.Options.HeapIsManaged && !IsThis)
        return;
      Item.Action = Items.actionFor(V, V.Ty->Element->IsConst);
      Item.Form = DataForm::Section;
      Item.Dimensions = {{0, IsThis ? 1 : host::member(host::variable(V), ".size()")}};
      addUnlessMembersSuffice(V, std::move(Item));
    } else if (How == Passing::Address) {
      if (!Visible || isBareInClause(V))
        addPointer(V);
      if (!Visible && !Items.isNamed(V.HostName) && mayWriteThrough(*C.Body, V))
        Items.noteWriter(V.HostName, V.Ty);
    } else if (llvm::any_of(Uses, [](const Parameter &P) { return P.How == Passing::Reference; })) {
      Item.Action = IsOnlyResult ? ClauseKind::Copy : Items.actionFor(V, V.Ty->IsConst);
      if (V.Ty->isScalar() && effectsOf(*C.Body).Written.contains(&V))
        Item.Action = ClauseKind::Copy;
      Item.IsResult = IsOnlyResult && (V.Ty->isScalar() || V.Ty->Kind == TypeKind::Array);
      Item.IsAllWritten =
          IsOnlyResult || (V.Ty->isScalar() && effectsOf(*C.Body).Written.contains(&V));
      addUnlessMembersSuffice(V, std::move(Item));
      if (!Visible)
        requireTouchedPart(V);
    }
  }

  /// A section that is present stands for its whole array, so it must hold what the region touches.
  void requireTouchedPart(const Variable &V) {
    if (V.Ty->Kind != TypeKind::Array || V.Ty->IsClass || !V.Ty->Element->isScalar() ||
        !mayBeMappedInPart(V))
      return;
    const std::optional<Extent> Touched = extentOf(*C.Body, V, launchContextOf(C, *C.Body));
    if (Touched && !Touched->MayOverrun)
      Items.add({.Action = ClauseKind::Present,
                 .Form = DataForm::Section,
                 .Name = V.HostName + describe(Dimension{Touched->Start, Touched->Length}),
                 .Base = host::variable(V),
                 .BaseType = V.Ty,
                 .Dimensions = {{Touched->Start, Touched->Length}},
                 .IsCovered = true,
                 .IsExact = true,
                 .Depth = 1});
  }

  /// Whether a data directive of the file names a section of an array with this name.
  bool mayBeMappedInPart(const Variable &V) const {
    for (const Directive &D : C.P.Directives)
      if (D.Kind == DirectiveKind::Data || D.Kind == DirectiveKind::EnterData)
        for (const Clause &Each : D.Clauses)
          for (const Operand &Item : Each.Operands)
            if (!Item.Subscripts.empty() && C.P.Source.Tokens[Item.Base.End - 1].Text == V.Name)
              return true;
    return false;
  }

  /// A pointer without bounds finds its struct even if only the first member is present.
  void addRestOfStruct(const Variable &V) {
    const auto HasBounds = [&](const DataItem &Item) {
      return Item.Base == host::variable(V) && Item.Form == DataForm::Section;
    };
    if (V.Ty->Kind != TypeKind::Pointer || V.Where == Storage::This ||
        V.Ty->Element->Kind != TypeKind::Record || V.Ty->Element->Size == 0 ||
        visibleClause(C, V) == ClauseKind::Deviceptr || llvm::any_of(Region.Data, HasBounds) ||
        isMovedFrom(V) || membersSuffice(V))
      return;
    const bool IsWritten = !V.Ty->Element->IsConst && mayWriteObject(*C.Body, V);
    Items.add({.Action = IsWritten ? ClauseKind::Copy : ClauseKind::Copyin,
               .Form = DataForm::RestOfStruct,
               .Name = V.HostName + "[0:1]",
               .Base = host::variable(V),
               .BaseType = V.Ty,
               .Dimensions = {{0, 1}},
               .IsCovered = true,
               .Depth = 1});
  }

  /// A struct need not move if clauses name each of its members that the region uses.
  bool membersSuffice(const Variable &V) const {
    bool UsesMore = false;
    bool UsesNamed = false;
    walkExpressions(*C.Body, [&](const Expr &E) {
      UsesMore = UsesMore || E.Var == &V;
      if (!isStoredIn(E, V) || !isSurelyMapped(E))
        return true;
      UsesNamed = true;
      return false;
    });
    return UsesNamed && !UsesMore;
  }

  void addUnlessMembersSuffice(const Variable &V, DataItem Item) {
    if (membersSuffice(V)) {
      Item.Action = ClauseKind::NoCreate;
      Item.IsCovered = true;
    }
    Items.add(std::move(Item));
  }

  /// Whether E is a member that has its bytes in V, or in the struct that V points to.
  static bool isStoredIn(const Expr &E, const Variable &V) {
    if (E.Kind != ExprKind::Member || E.Ty->Size == 0 || E.Ty->Kind == TypeKind::Pointer ||
        E.Ty->Kind == TypeKind::Container)
      return false;
    const Expr &Object = *E.Operands[0];
    return Object.Var == &V || isStoredIn(Object, V) ||
           (Object.Kind == ExprKind::Dereference && Object.Operands[0]->Var == &V);
  }

  bool isSurelyMapped(const Expr &Member) const {
    return llvm::any_of(visibleData(C), [&](const NamedData &Each) {
      return Each.Clause != ClauseKind::NoCreate && !Each.IsConditional &&
             isSameExpression(*Each.Base, Member) &&
             (!Each.IsSection || Member.Ty->Kind == TypeKind::Array);
    });
  }

  void reportMissingClause(const Variable &V) const {
    TokenIndex Use = At;
    walkExpressions(*C.Body, [&](const Expr &E) {
      if (E.Var == &V && Use == At)
        Use = E.Range.Begin;
      return true;
    });
    C.Report.error(Use, quoted(V) + " is in no data clause, which default(none) requires");
  }

  /// `copy(p)` maps nothing, so the data is as much in need of bounds as with no clause.
  bool isBareInClause(const Variable &V) const {
    for (const NamedData &Each : visibleData(C))
      if (Each.Base->Var == &V)
        return !Each.IsSection && Each.Clause <= ClauseKind::Create && V.DeclaredBound.empty();
    return false;
  }

  void addPointer(const Variable &V) {
    if (Items.Default.DefaultPresent || C.Options.HeapIsManaged)
      return;
    DataItem Item{.Form = DataForm::Section,
                  .Name = V.HostName,
                  .Base = host::variable(V),
                  .BaseType = V.Ty,
                  .Depth = 1};
    const bool IsOneStruct =
        V.Ty->Element->Kind == TypeKind::Record && namesMemberOf(V) && !isMovedFrom(V);
    std::optional<Extent> Touched =
        usesUnnamedTail(V) ? std::nullopt : extentOf(*C.Body, V, launchContextOf(C, *C.Body));
    const bool IsHull = !Touched && !IsOneStruct && !usesUnnamedTail(V);
    if (IsHull)
      Touched = hullAtLaunch(V);
    if (Touched && !(Touched->MayOverrun && IsOneStruct)) {
      Item.Dimensions = {{Touched->Start, Touched->Length}};
      Item.Action = Touched->IsWritten ? ClauseKind::Copy : ClauseKind::Copyin;
      Item.MayOverrun = Touched->MayOverrun;
      Item.IsExact = !Touched->MayOverrun && !IsOneStruct && !mayUsePartOfElement(V);
      Item.IsAllWritten = Touched->IsOverwritten;
      // Another name for the same memory may read it before it is written.
      if (Touched->IsOverwritten && !readsThroughOthers(V))
        Item.Action = ClauseKind::Copyout;
    } else if (IsOneStruct && !usesUnnamedTail(V)) {
      Item.Dimensions = {{0, HostExpr(V.DeclaredLength.value_or(1))}};
      Item.Action = Items.actionFor(V, V.Ty->Element->IsConst);
    } else {
      C.Report.remark(At, "data",
                      "present(" + V.HostName + "), implicit: its bounds cannot be inferred");
      return;
    }
    Item.Name += describe(Item.Dimensions[0]);
    addUnlessMembersSuffice(V, std::move(Item));
  }

  std::optional<Extent> hullAtLaunch(const Variable &V) const {
    auto [Parts, IsComplete] = separateExtentsOf(*C.Body, V, launchContextOf(C, *C.Body));
    // `a[1]` is how programs declare an array whose length they do not know. Any other length is
    // the best guess there is, though the caller's array may be shorter.
    if (!IsComplete && V.DeclaredLength > 1U)
      Parts.push_back({.Start = 0,
                       .Length = HostExpr(*V.DeclaredLength),
                       .IsWritten = !V.Ty->Element->IsConst && mayWriteObject(*C.Body, V),
                       .MayOverrun = true});
    else if (!IsComplete || Parts.empty())
      return std::nullopt;
    if (!IsComplete && Parts.size() == 1)
      return Parts.front();
    std::vector<HostExpr> Spans;
    for (const Extent &Each : Parts)
      Spans.push_back({HostOp::Span, {Each.Start, Each.Length}});
    return Extent{.Start = {HostOp::HullStart, Spans},
                  .Length = {HostOp::HullLength, Spans},
                  .IsWritten = mayWriteObject(*C.Body, V),
                  .MayOverrun = llvm::any_of(Parts, std::mem_fn(&Extent::MayOverrun))};
  }

  /// Whether a part of an element, such as a member, may be all that is present and is used.
  bool mayUsePartOfElement(const Variable &V) const {
    return V.Ty->Element->Kind == TypeKind::Array ||
           (V.Ty->Element->Kind == TypeKind::Record && !isMovedFrom(V));
  }

  /// Whether the region counts from the pointer V to other elements than the first.
  bool isMovedFrom(const Variable &V) const {
    bool Found = effectsOf(*C.Body).Written.contains(&V);
    walkExpressions(*C.Body, [&](const Expr &E) {
      const bool Counts = (E.Kind == ExprKind::Subscript && E.Operands[1]->Value != 0) ||
                          (E.Kind == ExprKind::Binary && E.Ty->Kind == TypeKind::Pointer);
      Found = Found || (Counts && (E.Operands[0]->Var == &V || E.Operands[1]->Var == &V));
      return true;
    });
    return Found;
  }

  /// Whether the region may use a flexible array member of V's struct, to which no clause gives a
  /// length.
  bool usesUnnamedTail(const Variable &V) const {
    const std::vector<Field> &Fields = V.Ty->Element->Fields;
    if (Fields.empty() || Fields.back().Ty->Kind != TypeKind::Array || Fields.back().Ty->Size != 0)
      return false;
    const auto IsTail = [&](const Expr &E) {
      return E.Kind == ExprKind::Member && E.Name == Fields.back().Name;
    };
    bool Uses = false;
    walkExpressions(*C.Body, [&](const Expr &E) {
      Uses = Uses || IsTail(E) || (E.Target != nullptr && !E.Target->FromSystem);
      return true;
    });
    return Uses && llvm::none_of(visibleData(C), [&](const NamedData &Each) {
             return IsTail(*Each.Base) && rootVariable(*Each.Base) == &V;
           });
  }

  bool readsThroughOthers(const Variable &V) const {
    return mayAlias(*C.Body, {.Through = &V}, {.Kind = AccessKind::Read, .NotThrough = &V},
                    launchContextOf(C, *C.Body))
               .Kind != AliasResult::No;
  }

  bool namesMemberOf(const Variable &V) const {
    return llvm::any_of(visibleData(C), [&](const NamedData &Each) {
      return Each.Base->Kind == ExprKind::Member && rootVariable(*Each.Base) == &V;
    });
  }

  const LowerContext &C;
  const LoweredRegion &Region;
  ImplicitItems &Items;
  TokenIndex At;
};

} // namespace

void addVariables(const LowerContext &C, const LoweredRegion &Region, ImplicitItems &Items) {
  VariableMapper(C, Region, Items).run();
}

} // namespace acc2cuda
