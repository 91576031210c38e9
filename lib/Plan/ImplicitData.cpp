// Maps what a region uses and no clause names.

#include "Region.h"

#include "acc2cuda/Analysis/Members.h"

namespace acc2cuda {
namespace {

class ImplicitItems {
public:
  ImplicitItems(const PlanContext &C, ConstructPlan &Result)
      : C(C), Result(Result), Default(visibleDefault(C)), At(C.Construct->Range.Begin) {}

  void run() {
    std::map<const Variable *, std::vector<Parameter>, ById> Uses;
    for (const Kernel &K : Result.Kernels) {
      for (const Parameter &Each : K.Parameters)
        Uses[Each.Var].push_back(Each);
      for (const Reduction &Each : K.Reductions) {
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
    addMembers();
    addRoutineGlobals();
    addWriters();
  }

private:
  bool isNamed(const std::string &Base) const {
    return llvm::any_of(Result.Data, [&](const DataItem &Item) {
      return Item.Base == Base &&
             !(Item.Form == DataForm::Pointee && Item.Action == ClauseKind::NoCreate);
    });
  }

  void add(DataItem Item, bool IsWorthSaying = true) {
    Item.IsImplicit = true;
    Item.IsCovered = !IsWorthSaying;
    if (IsWorthSaying)
      C.P.Report.remark(At, "data", describe(Item));
    Result.Data.push_back(std::move(Item));
  }

  ClauseKind actionFor(const Variable &V, bool IsConst) const {
    if (Default.DefaultPresent && !V.Ty->isScalar() && !IsConst)
      return ClauseKind::Present;
    return IsConst ||
                   !(mayWriteThrough(*C.Body, V) || (!V.Ty->isScalar() && hasClosureThatWrites()))
               ? ClauseKind::Copyin
               : ClauseKind::Copy;
  }

  /// The host cannot name the pointers that a closure holds, to ask where they lead.
  bool hasClosureThatWrites() const {
    return llvm::any_of(Result.Kernels, [&](const Kernel &K) {
      return llvm::any_of(K.Parameters, [&](const Parameter &Each) {
        return Each.Var->Ty->Kind == TypeKind::Closure && mayWriteThrough(*C.Body, *Each.Var);
      });
    });
  }

  /// Notes a pointer that kernels may write through, and that has no section of its own.
  void noteWriter(const std::string &Text, const Type *T) {
    if (T == nullptr || T->Element == nullptr || !T->Element->IsConst)
      Writers.push_back(
          {.Form = DataForm::WrittenThrough, .Name = Text, .Base = Text, .BaseType = T});
  }

  /// What is copied in alone, because nothing writes it by its own name, may be what they lead to.
  void addWriters() {
    const auto IsOnlyCopiedIn = [](const DataItem &Item) {
      return Item.IsImplicit && !Item.IsCovered && Item.Action == ClauseKind::Copyin &&
             Item.BaseType != nullptr && (Item.Form != DataForm::Object || !Item.BaseType->IsConst);
    };
    if (llvm::any_of(Result.Data, IsOnlyCopiedIn))
      for (DataItem &Each : Writers)
        add(std::move(Each), false);
  }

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
        !visibleClause(C, *V) && !isNamed(V->HostName))
      add({.Name = V->HostName, .Base = V->HostName, .BaseType = V->Ty});
  }

  void addReductionTarget(const Reduction &Each) {
    const Variable &V = *Each.Copy.Var;
    if (const Expr *Whole = arrayOfMovingPart(Each)) {
      addWholeArray(*Whole);
    } else if (!Each.Copy.Section) {
      add({.Name = V.HostName, .Base = V.HostName, .BaseType = V.Ty, .Depth = 1});
    } else if (!isNamed(V.HostName)) {
      const Dimension &Section = *Each.Copy.Section;
      add({.Form = DataForm::Section,
           .Name = V.HostName + "[" + Section.Start + ":" + Section.Length + "]",
           .Base = V.HostName,
           .BaseType = V.Ty,
           .Dimensions = {Section},
           .Depth = 1});
    }
  }

  void addVariable(const Variable &V, llvm::ArrayRef<Parameter> Uses) {
    const std::optional<ClauseKind> Visible = visibleClause(C, V);
    const Passing How = Uses.front().How;
    const bool IsOnlyResult =
        llvm::all_of(Uses, [](const Parameter &Each) { return Each.IsResult; });
    if (Default.DefaultNone && !Visible && !IsOnlyResult && V.Where != Storage::This)
      reportMissingClause(V);
    if (isUnstatedCounter(C, V))
      C.P.Report
          .nonstandard(At, quoted(V) +
                               " is in no clause, which would make it firstprivate; it is " +
                               "copied in and out, so that its atomic updates reach the host")
          .FixIt = "copy(" + V.HostName + ")";
    if (isNamed(V.HostName) || (Visible == ClauseKind::NoCreate && How != Passing::Address) ||
        Visible == ClauseKind::Deviceptr)
      return;
    DataItem Item{.Name = V.HostName, .Base = V.HostName, .BaseType = V.Ty};
    if (V.Where == Storage::This || V.Ty->Kind == TypeKind::Container) {
      const bool IsThis = V.Where == Storage::This;
      if (C.Options.HeapIsManaged && !IsThis)
        return;
      Item.Action = actionFor(V, V.Ty->Element->IsConst);
      Item.Form = DataForm::Section;
      Item.Dimensions = {{"0", IsThis ? "1" : V.HostName + ".size()"}};
      addUnlessMembersSuffice(V, std::move(Item), !Visible);
    } else if (How == Passing::Address) {
      if (!Visible || isBareInClause(V))
        addPointer(V, std::move(Item));
      if (!Visible && !isNamed(V.HostName) && mayWriteThrough(*C.Body, V))
        noteWriter(V.HostName, V.Ty);
    } else if (llvm::any_of(Uses, [](const Parameter &P) { return P.How == Passing::Reference; })) {
      Item.Action = IsOnlyResult ? ClauseKind::Copy : actionFor(V, V.Ty->IsConst);
      if (V.Ty->isScalar() && effectsOf(*C.Body).Written.contains(&V))
        Item.Action = ClauseKind::Copy;
      Item.IsResult = IsOnlyResult && V.Ty->isScalar();
      addUnlessMembersSuffice(V, std::move(Item), !Visible);
    }
  }

  /// A pointer without bounds finds its struct even if only the first member is present.
  void addRestOfStruct(const Variable &V) {
    const auto HasBounds = [&](const DataItem &Item) {
      return Item.Base == V.HostName && Item.Form == DataForm::Section;
    };
    if (V.Ty->Kind != TypeKind::Pointer || V.Where == Storage::This ||
        V.Ty->Element->Kind != TypeKind::Record || V.Ty->Element->Size == 0 ||
        visibleClause(C, V) == ClauseKind::Deviceptr || llvm::any_of(Result.Data, HasBounds) ||
        isMovedFrom(V) || membersSuffice(V))
      return;
    const bool IsWritten = !V.Ty->Element->IsConst && mayWriteThrough(*C.Body, V);
    add({.Action = IsWritten ? ClauseKind::Copy : ClauseKind::Copyin,
         .Form = DataForm::RestOfStruct,
         .Name = V.HostName + "[0:1]",
         .Base = V.HostName,
         .BaseType = V.Ty,
         .Dimensions = {{"0", "1"}},
         .Depth = 1},
        false);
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

  void addUnlessMembersSuffice(const Variable &V, DataItem Item, bool IsWorthSaying) {
    const bool Suffice = membersSuffice(V);
    if (Suffice)
      Item.Action = ClauseKind::NoCreate;
    add(std::move(Item), IsWorthSaying && !Suffice);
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
    for (const Stmt *Inner = C.Construct; Inner != nullptr; Inner = Inner->Parent)
      if (Inner->Pragma != nullptr && (Inner == C.Construct || !Inner->Pragma->has(ClauseKind::If)))
        for (const ClauseUse &Use : clausesOf(*Inner))
          if (Use.Written->Kind <= ClauseKind::Create || Use.Written->Kind == ClauseKind::Present)
            for (const Operand &Item : Use.Written->Operands)
              if (isSameExpression(Use.at(Item.Base), Member) &&
                  (Item.Subscripts.empty() || Member.Ty->Kind == TypeKind::Array))
                return true;
    return false;
  }

  void reportMissingClause(const Variable &V) const {
    TokenIndex Use = At;
    walkExpressions(*C.Body, [&](const Expr &E) {
      if (E.Var == &V && Use == At)
        Use = E.Range.Begin;
      return true;
    });
    C.P.Report.error(Use, quoted(V) + " is in no data clause, which default(none) requires");
  }

  /// `copy(p)` maps nothing, so the data is as much in need of bounds as with no clause.
  bool isBareInClause(const Variable &V) const {
    for (const Stmt *Inner = C.Construct; Inner != nullptr; Inner = Inner->Parent)
      if (Inner->Pragma != nullptr)
        for (const ClauseUse &Use : clausesOf(*Inner))
          for (const Operand &Item : Use.Written->Operands)
            if (Use.variableOf(Item) == &V)
              return Item.Subscripts.empty() && Use.Written->Kind <= ClauseKind::Create &&
                     V.DeclaredBound.empty();
    return false;
  }

  void addPointer(const Variable &V, DataItem Item) {
    if (Default.DefaultPresent || C.Options.HeapIsManaged)
      return;
    Item.Form = DataForm::Section;
    Item.Depth = 1;
    const bool IsOneStruct =
        V.Ty->Element->Kind == TypeKind::Record && namesMemberOf(V) && !isMovedFrom(V);
    // `a[1]` is how programs declare an array whose length they do not know.
    const bool HasOwnLength = V.DeclaredLength > 1U || IsOneStruct;
    const std::optional<Extent> Touched =
        usesUnnamedTail(V) ? std::nullopt : extentOf(*C.Body, V, surroundingsOf(C, *C.Body));
    if (Touched && !(Touched->MayOverrun && IsOneStruct)) {
      Item.Dimensions = {{Touched->Start, Touched->Length}};
      Item.Action = Touched->IsWritten ? ClauseKind::Copy : ClauseKind::Copyin;
      Item.MayOverrun = Touched->MayOverrun;
      // Another name for the same memory may read it before it is written.
      if (Touched->IsOverwritten && (V.Ty->IsRestrict || !readsThroughOthers(V)))
        Item.Action = ClauseKind::Copyout;
    } else if (HasOwnLength && !usesUnnamedTail(V)) {
      Item.Dimensions = {{"0", std::to_string(V.DeclaredLength.value_or(1))}};
      Item.Action = actionFor(V, V.Ty->Element->IsConst);
    } else {
      C.P.Report.remark(At, "data",
                        "present(" + V.HostName + "), implicit: its bounds cannot be inferred");
      return;
    }
    Item.Name +=
        inUsersWords("[" + Item.Dimensions[0].Start + ":" + Item.Dimensions[0].Length + "]");
    addUnlessMembersSuffice(V, std::move(Item), true);
  }

  /// Inferred bounds, for a message.
  std::string inUsersWords(std::string Bounds) const {
    for (const Variable *V : C.Current) {
      const std::string Own = nameOfCurrent(*V);
      for (size_t Next = 0; (Next = Bounds.find(Own, Next)) != std::string::npos;)
        Bounds.replace(Next, Own.size(), V->HostName);
    }
    return Bounds;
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
    forEachVisibleBase(
        [&](const Expr &Base) { Uses = Uses && !(IsTail(Base) && rootVariable(Base) == &V); });
    return Uses;
  }

  llvm::SmallVector<const DeviceGlobal *> routineGlobals() const {
    llvm::SmallVector<const DeviceGlobal *> Globals;
    const auto Needed = C.P.Device.GlobalsOfRegion.find(C.Construct->Pragma);
    if (Needed != C.P.Device.GlobalsOfRegion.end())
      for (const unsigned Index : Needed->second)
        if (!C.P.Device.Globals[Index].IsConstant)
          Globals.push_back(&C.P.Device.Globals[Index]);
    return Globals;
  }

  bool readsThroughOthers(const Variable &V) const {
    const Effects Does = effectsOf(*C.Body);
    return !routineGlobals().empty() || Does.CallsUnknown ||
           llvm::any_of(Does.Read, [&](const Variable *Other) {
             return Other != &V && !C.declares(*Other) && !Other->Ty->IsRestrict &&
                    Other->Ty->Kind >= TypeKind::Pointer;
           });
  }

  /// Calls Visit on the base of each operand in the clauses on and around the construct.
  template <class Visitor> void forEachVisibleBase(Visitor Visit) const {
    for (const Stmt *Inner = C.Construct; Inner != nullptr; Inner = Inner->Parent)
      if (Inner->Pragma != nullptr)
        for (const ClauseUse &Use : clausesOf(*Inner))
          if (Use.Written->Kind <= ClauseKind::Present)
            for (const Operand &Item : Use.Written->Operands)
              Visit(Use.at(Item.Base));
  }

  bool namesMemberOf(const Variable &V) const {
    bool Found = false;
    forEachVisibleBase([&](const Expr &Base) {
      Found = Found || (Base.Kind == ExprKind::Member && rootVariable(Base) == &V);
    });
    return Found;
  }

  /// Whether the host can follow E: members of a struct or of `this`, or what a clause names.
  bool isReachableOnHost(const Expr &E) const {
    bool IsInClause = false;
    forEachVisibleBase(
        [&](const Expr &Base) { IsInClause = IsInClause || isSameExpression(Base, E); });
    const Expr *Object = &E;
    while (Object->Kind == ExprKind::Member)
      Object = Object->Operands[0];
    const bool IsOfThis = Object->Kind == ExprKind::Dereference &&
                          Object->Operands[0]->Var != nullptr &&
                          Object->Operands[0]->Var->Where == Storage::This;
    return IsInClause || IsOfThis ||
           (Object->Var != nullptr && isSharedWithProgram(C, *Object->Var));
  }

  void attach(const Variable &Object, const std::string &Text, const Type &T) {
    DataItem Item{.Action = ClauseKind::NoCreate,
                  .Form = DataForm::Pointee,
                  .Name = Text,
                  .Base = Text,
                  .BaseType = &T,
                  .Attaches = true,
                  .Depth = ~0U};
    const bool IsVector = T.Kind == TypeKind::Container;
    if (IsVector) {
      Item.Action = actionFor(Object, T.IsConst);
      Item.Form = DataForm::Section;
      Item.Dimensions = {{"0", Text + ".size()"}};
    } else if (mayWriteThrough(*C.Body, Object)) {
      noteWriter(Text, &T);
    }
    add(std::move(Item), IsVector);
  }

  /// Such a member is a pointer in the tree, which is followed with no `*`, and with no `->` after.
  bool isReferenceMember(const Expr &E) const {
    return E.Kind == ExprKind::Dereference && E.Operands[0]->Kind == ExprKind::Member &&
           !E.Range.empty() && E.Range == E.Operands[0]->Range &&
           C.P.Source.Tokens[E.Range.End].Text != "->";
  }

  /// A struct that this region copies in holds host pointers, until they are attached.
  void addMembers() {
    if (C.Options.HeapIsManaged)
      return;
    std::set<std::string> Seen;
    const auto IsNew = [&](llvm::StringRef Text) {
      Text.consume_front("this->");
      return !isNamed(Text.str()) && !isNamed("this->" + Text.str()) && Seen.emplace(Text).second;
    };
    walkExpressions(*C.Body, [&](const Expr &E) {
      if (isReferenceMember(E) && rootVariable(E) != nullptr &&
          (isReachableOnHost(*E.Operands[0]) ||
           privateClause(C, *rootVariable(E)) == ClauseKind::Firstprivate)) {
        if (const std::string Text = C.spell(E.Range); Seen.insert(Text).second)
          C.P.Report.error(E.Range.Begin, "'" + Text +
                                              "' is a reference member, which holds a host "
                                              "address on the device; bind a local reference to it "
                                              "before the region, and use that");
        return false;
      }
      const bool IsVector = E.Ty->Kind == TypeKind::Container && !E.Ty->IsView;
      if (E.Kind == ExprKind::Member && !E.Range.empty() &&
          (E.Ty->Kind == TypeKind::Pointer || IsVector) && isReachableOnHost(E) &&
          rootVariable(E) != nullptr && IsNew(C.spell(E.Range)))
        attach(*rootVariable(E), C.spell(E.Range), *E.Ty);
      return true;
    });
    for (const ReachedMember &Each : membersReachedIndirectly(*C.Body)) {
      const Variable &Object = *Each.Object;
      const bool IsOfThis = Object.Where == Storage::This;
      const std::string Text = Object.HostName + (IsOfThis ? "->" : ".") + Each.Path;
      if (Each.IsReference && Seen.insert(Text).second)
        C.P.Report.error(At, "this region reaches '" + Text +
                                 "', a reference member, which holds a host address on the device; "
                                 "make it a pointer, or build with -gpu=managed");
      if (Each.IsReference || !(IsOfThis || isSharedWithProgram(C, Object)) || !IsNew(Text))
        continue;
      // One text serves every instantiation, and another's object may have no such member.
      if (Each.IsAccessible && (IsOfThis || !isInTemplate()))
        attach(Object, Text, *Each.Ty);
      else if (!Default.DefaultPresent && visibleClause(C, Object) != ClauseKind::Present &&
               !isInSomeClause(Text.substr(Text.find_last_of(".>") + 1)))
        C.P.Report.warning(At, "this region reaches '" + Text +
                                   "', which no clause names, so it holds a host address; map it "
                                   "with 'enter data' and write 'present(" +
                                   Object.HostName + ")' here, or build with -gpu=managed");
    }
  }

  bool isInTemplate() const {
    return !C.Owner.Place.TemplateParameters.empty() || !C.Owner.Place.Selector.empty();
  }

  /// Whether any directive of the file has an operand that ends in this name.
  bool isInSomeClause(const std::string &Member) const {
    for (const Directive &D : C.P.Directives)
      for (const Clause &Each : D.Clauses)
        for (const Operand &Item : Each.Operands)
          if (C.P.Source.Tokens[Item.Base.End - 1].Text == Member)
            return true;
    return false;
  }

  void addRoutineGlobals() {
    for (const DeviceGlobal *Each : routineGlobals()) {
      const DeviceGlobal &Global = *Each;
      if (Global.IsInDeclare)
        continue;
      if (Global.Declared > At) {
        C.P.Report.error(At, "a routine that this region calls uses '" + Global.HostName +
                                 "', which is declared later; name it in a declare directive");
        continue;
      }
      const bool IsTableOfPointers = Global.IsReadOnly && !Global.IsPointer && !Global.IsVector;
      if (IsTableOfPointers &&
          !isInSomeClause(Global.HostName.substr(Global.HostName.rfind(':') + 1)))
        C.P.Report.error(At, "a routine that this region calls uses '" + Global.HostName +
                                 "', whose pointers hold host addresses; map its rows, as in "
                                 "'copyin(" +
                                 Global.HostName +
                                 "[0:rows][0:length])', or make it an array of arrays");
      const auto IsWhole = [&](const DataItem &Item) {
        return Item.Base == Global.HostName && Item.Form == DataForm::Object && Item.IsImplicit;
      };
      std::erase_if(Result.Data, IsWhole);
      // The plan does not know a global's qualifiers, and these are the ones that ask the most.
      static const Type Pointer{.Kind = TypeKind::Pointer, .IsConst = true, .IsRestrict = true};
      add({.Action = Global.IsPointer || Global.IsVector || Global.IsReadOnly ? ClauseKind::Copyin
                                                                              : ClauseKind::Copy,
           .Name = Global.HostName,
           .Base = Global.HostName,
           .BaseType = Global.IsPointer ? &Pointer : nullptr});
      static const Type Vector{.Kind = TypeKind::Container, .IsClass = true};
      if (Global.IsVector && !C.Options.HeapIsManaged)
        add({.Action = Global.IsReadOnly ? ClauseKind::Copyin : ClauseKind::Copy,
             .Form = DataForm::Section,
             .Name = Global.HostName,
             .Base = Global.HostName,
             .BaseType = &Vector,
             .Dimensions = {{"0", Global.HostName + ".size()"}},
             .Attaches = true,
             .Depth = ~0U},
            false);
      if (Global.IsPointer && effectsOf(*C.Body).WritesIndirectly)
        noteWriter(Global.HostName, nullptr);
      if (Global.IsPointer)
        add({.Action = ClauseKind::NoCreate,
             .Form = DataForm::Pointee,
             .Name = Global.HostName,
             .Base = Global.HostName,
             .BaseType = &Pointer,
             .Attaches = true,
             .Depth = ~0U},
            false);
    }
  }

  const PlanContext &C;
  ConstructPlan &Result;
  Modifiers Default;
  TokenIndex At;
  std::vector<DataItem> Writers;
};

} // namespace

void addImplicitItems(const PlanContext &C, ConstructPlan &Result) {
  ImplicitItems(C, Result).run();
}

} // namespace acc2cuda
