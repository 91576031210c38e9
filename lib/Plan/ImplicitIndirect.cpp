// Maps what kernels reach other than by a parameter: what the members of structs lead to, and the
// globals of routines.

#include "ImplicitData.h"

#include "acc2cuda/Analysis/Members.h"

namespace acc2cuda {
namespace {

/// Whether the host can follow E: members of a struct or of `this`, or what a clause names.
bool isReachableOnHost(const PlanContext &C, const Expr &E) {
  const bool IsInClause = llvm::any_of(
      visibleData(C), [&](const NamedData &Each) { return isSameExpression(*Each.Base, E); });
  const Expr *Object = &E;
  while (Object->Kind == ExprKind::Member)
    Object = Object->Operands[0];
  const bool IsOfThis = Object->Kind == ExprKind::Dereference &&
                        Object->Operands[0]->Var != nullptr &&
                        Object->Operands[0]->Var->Where == Storage::This;
  return IsInClause || IsOfThis || (Object->Var != nullptr && isSharedWithProgram(C, *Object->Var));
}

void attach(const PlanContext &C, ImplicitItems &Items, const Variable &Object,
            const std::string &Text, const Type &T) {
  DataItem Item{.Action = ClauseKind::NoCreate,
                .Form = DataForm::Pointee,
                .Name = Text,
                .Base = Text,
                .BaseType = &T,
                .Attaches = true,
                .Depth = ~0U};
  const bool IsVector = T.Kind == TypeKind::Container;
  if (IsVector) {
    Item.Action = Items.actionFor(Object, T.IsConst);
    Item.Form = DataForm::Section;
    Item.Dimensions = {{"0", Text + ".size()"}};
  } else if (mayWriteThrough(*C.Body, Object)) {
    Items.noteWriter(Text, &T);
  }
  Item.IsCovered = !IsVector;
  Items.add(std::move(Item));
}

/// Such a member is a pointer in the tree, which is followed with no `*`, and with no `->` after.
bool isReferenceMember(const PlanContext &C, const Expr &E) {
  return E.Kind == ExprKind::Dereference && E.Operands[0]->Kind == ExprKind::Member &&
         !E.Range.empty() && E.Range == E.Operands[0]->Range &&
         C.P.Source.Tokens[E.Range.End].Text != "->";
}

bool isInTemplate(const PlanContext &C) {
  return !C.Owner.Place.TemplateParameters.empty() || !C.Owner.Place.Selector.empty();
}

/// Whether any directive of the file has an operand that ends in this name.
bool isInSomeClause(const PlanContext &C, const std::string &Member) {
  for (const Directive &D : C.P.Directives)
    for (const Clause &Each : D.Clauses)
      for (const Operand &Item : Each.Operands)
        if (C.P.Source.Tokens[Item.Base.End - 1].Text == Member)
          return true;
  return false;
}

} // namespace

void addMembers(const PlanContext &C, ImplicitItems &Items) {
  const TokenIndex At = C.Construct->Range.Begin;
  if (C.Options.HeapIsManaged)
    return;
  std::set<std::string> Seen;
  const auto IsNew = [&](llvm::StringRef Text) {
    Text.consume_front("this->");
    return !Items.isNamed(Text.str()) && !Items.isNamed("this->" + Text.str()) &&
           Seen.emplace(Text).second;
  };
  walkExpressions(*C.Body, [&](const Expr &E) {
    if (isReferenceMember(C, E) && rootVariable(E) != nullptr &&
        (isReachableOnHost(C, *E.Operands[0]) ||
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
        (E.Ty->Kind == TypeKind::Pointer || IsVector) && isReachableOnHost(C, E) &&
        rootVariable(E) != nullptr && IsNew(C.spell(E.Range)))
      attach(C, Items, *rootVariable(E), C.spell(E.Range), *E.Ty);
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
    if (Each.IsAccessible && (IsOfThis || !isInTemplate(C)))
      attach(C, Items, Object, Text, *Each.Ty);
    else if (!Items.Default.DefaultPresent && visibleClause(C, Object) != ClauseKind::Present &&
             !isInSomeClause(C, Text.substr(Text.find_last_of(".>") + 1)))
      C.P.Report.warning(At, "this region reaches '" + Text +
                                 "', which no clause names, so it holds a host address; map it "
                                 "with 'enter data' and write 'present(" +
                                 Object.HostName + ")' here, or build with -gpu=managed");
  }
}

llvm::SmallVector<const DeviceGlobal *> routineGlobals(const PlanContext &C) {
  llvm::SmallVector<const DeviceGlobal *> Globals;
  const auto Needed = C.P.Device.GlobalsOfRegion.find(C.Construct->Pragma);
  if (Needed != C.P.Device.GlobalsOfRegion.end())
    for (const unsigned Index : Needed->second)
      if (!C.P.Device.Globals[Index].IsConstant)
        Globals.push_back(&C.P.Device.Globals[Index]);
  return Globals;
}

void addRoutineGlobals(const PlanContext &C, ImplicitItems &Items) {
  const TokenIndex At = C.Construct->Range.Begin;
  for (const DeviceGlobal *Each : routineGlobals(C)) {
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
        !isInSomeClause(C, Global.HostName.substr(Global.HostName.rfind(':') + 1)))
      C.P.Report.error(At, "a routine that this region calls uses '" + Global.HostName +
                               "', whose pointers hold host addresses; map its rows, as in "
                               "'copyin(" +
                               Global.HostName +
                               "[0:rows][0:length])', or make it an array of arrays");
    Items.removeObject(Global.HostName);
    // The plan does not know a global's qualifiers, and these are the ones that ask the most.
    static const Type Pointer{.Kind = TypeKind::Pointer, .IsConst = true, .IsRestrict = true};
    Items.add({.Action = Global.IsPointer || Global.IsVector || Global.IsReadOnly
                             ? ClauseKind::Copyin
                             : ClauseKind::Copy,
               .Name = Global.HostName,
               .Base = Global.HostName,
               .BaseType = Global.IsPointer ? &Pointer : nullptr});
    static const Type Vector{.Kind = TypeKind::Container, .IsClass = true};
    if (Global.IsVector && !C.Options.HeapIsManaged)
      Items.add({.Action = Global.IsReadOnly ? ClauseKind::Copyin : ClauseKind::Copy,
                 .Form = DataForm::Section,
                 .Name = Global.HostName,
                 .Base = Global.HostName,
                 .BaseType = &Vector,
                 .Dimensions = {{"0", Global.HostName + ".size()"}},
                 .Attaches = true,
                 .IsCovered = true,
                 .Depth = ~0U});
    if (Global.IsPointer && effectsOf(*C.Body).WritesIndirectly)
      Items.noteWriter(Global.HostName, nullptr);
    if (Global.IsPointer)
      Items.add({.Action = ClauseKind::NoCreate,
                 .Form = DataForm::Pointee,
                 .Name = Global.HostName,
                 .Base = Global.HostName,
                 .BaseType = &Pointer,
                 .Attaches = true,
                 .IsCovered = true,
                 .Depth = ~0U});
  }
}

} // namespace acc2cuda
