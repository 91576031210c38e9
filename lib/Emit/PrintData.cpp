// Prints the runtime calls for data clauses.

#include "Printer.h"

namespace acc2cuda {
namespace {

bool isOneStruct(const DataItem &Item) {
  if (Item.BaseType == nullptr)
    return false;
  if (Item.Form == DataForm::Object)
    return Item.BaseType->Kind == TypeKind::Record;
  return Item.Form == DataForm::Section && Item.BaseType->Kind == TypeKind::Pointer &&
         Item.BaseType->Element->Kind == TypeKind::Record && Item.Dimensions[0].Length == 1;
}

std::string actionOf(const DataItem &Item, const Directive &D) {
  static const std::map<ClauseKind, std::string> Actions{{ClauseKind::Copy, "COPY"},
                                                         {ClauseKind::Copyin, "COPYIN"},
                                                         {ClauseKind::Copyout, "COPYOUT"},
                                                         {ClauseKind::Create, "CREATE"},
                                                         {ClauseKind::NoCreate, "NO_CREATE"},
                                                         {ClauseKind::Present, "PRESENT"},
                                                         {ClauseKind::Delete, "DELETE"},
                                                         {ClauseKind::Detach, "DELETE"},
                                                         {ClauseKind::DeviceResident, "CREATE"},
                                                         {ClauseKind::Link, "CREATE"},
                                                         {ClauseKind::Host, "TO_HOST"},
                                                         {ClauseKind::Device, "TO_DEVICE"}};
  if (Item.IsResult)
    return "ACC2CUDA_COPY_RESULT";
  std::string Text = "ACC2CUDA_" + Actions.at(Item.Action);
  const bool IsVector =
      Item.Attaches && Item.BaseType != nullptr && Item.BaseType->Kind == TypeKind::Container;
  const bool IsAllWritten = Item.IsAllWritten && Item.Action == ClauseKind::Copy;
  for (const auto &[IsSet, Flag] : {std::pair{Item.Has.Zero, "ZERO"},
                                    {Item.Has.AlwaysIn, "ALWAYS_IN"},
                                    {Item.Has.AlwaysOut, "ALWAYS_OUT"},
                                    {Item.Has.Capture, "CAPTURE"},
                                    {D.has(ClauseKind::Finalize), "FINALIZE"},
                                    {D.has(ClauseKind::IfPresent), "IF_PRESENT"},
                                    {Item.IsImplicit, "IMPLICIT"},
                                    {Item.IsImplicit && isOneStruct(Item), "STRUCT"},
                                    {Item.MayOverrun, "MAY_OVERRUN"},
                                    {Item.IsExact, "EXACT"},
                                    {IsAllWritten, "ALL_WRITTEN"},
                                    {Item.Form == DataForm::Pointee, "POINTEE"},
                                    {Item.Form == DataForm::RestOfStruct, "REST_OF_STRUCT"},
                                    {Item.Form == DataForm::WrittenThrough, "WRITTEN_THROUGH"},
                                    {IsVector, "VECTOR"}})
    if (IsSet)
      Text += std::string(" | ACC2CUDA_") + Flag;
  return Text;
}

HostExpr addressOf(const DataItem &Item) {
  return untyped(host::addressOf(Item.Base), Item.BaseType);
}

/// The address of a section's element 0.
HostExpr baseOf(const DataItem &Item) {
  if (Item.Form == DataForm::Object)
    return addressOf(Item);
  if (Item.BaseType == nullptr)
    return Item.Base;
  if (!Item.BaseType->IsClass)
    return untyped(Item.Base, Item.BaseType->Element);
  return Item.BaseType->Kind == TypeKind::Record ? host::addressOf(host::element(Item.Base))
                                                 : host::member(Item.Base, ".data()");
}

/// The arguments that say where an item's data lies.
Lines placeOf(const Emitter &E, const DataItem &Item) {
  const std::string Base = E.spell(Item.Base);
  const bool IsOpaque = Item.BaseType != nullptr && Item.BaseType->Element != nullptr &&
                        Item.BaseType->Element->Kind == TypeKind::Other &&
                        Item.BaseType->Element->Size == 0;
  const bool NeedsNoCast = addressOf(Item) == host::addressOf(Item.Base);
  if (Item.Form == DataForm::Object && NeedsNoCast)
    return {"ACC2CUDA_OBJECT(" + Base + ")"};
  if (baseOf(Item) == Item.Base && Item.Dimensions.empty() && !Item.Attaches)
    return {"ACC2CUDA_TARGET_OF(" + Base + ")"};
  if (baseOf(Item) == Item.Base && Item.Dimensions.size() == 1 && !IsOpaque &&
      (NeedsNoCast || !Item.Attaches))
    return {(Item.Attaches ? "ACC2CUDA_ATTACHED_SECTION(" : "ACC2CUDA_SECTION(") + Base + ", " +
            E.spell(Item.Dimensions[0].Start) + ", " + E.spell(Item.Dimensions[0].Length) + ")"};

  Lines Dimensions;
  HostExpr Element = Item.Base;
  for (const Dimension &Each : Item.Dimensions) {
    Element = host::element(Element);
    Dimensions.push_back((Each.IsIndirect ? "acc2cuda_rows(" : "acc2cuda_span(") +
                         E.spell(Each.Start) + ", " + E.spell(Each.Length) + ", " +
                         (IsOpaque ? "1" : E.spell(host::sizeOf(Element))) + ")");
  }
  if (Item.Form == DataForm::Object)
    Dimensions = {"acc2cuda_span(0, 1, " + E.spell(host::sizeOf(Item.Base)) + ")"};
  Lines Result{E.spell(baseOf(Item)),
               Item.Attaches ? E.spell(addressOf(Item)) : "ACC2CUDA_NO_POINTER",
               "ACC2CUDA_COUNT(" + std::to_string(Dimensions.size()) + ")"};
  llvm::append_range(Result, Dimensions);
  return Result;
}

std::string followCall(const Emitter &E, const DataItem &Item, const Directive &D) {
  const bool IsValue = !Item.Attaches && Item.BaseType->Kind == TypeKind::Pointer;
  return call(
      "acc2cuda_follow",
      {"&" + E.region(),
       actionOf({.Action = Item.Action, .Form = IsValue ? DataForm::Pointee : DataForm::Object}, D),
       stringLiteral(Item.Name),
       E.spell(IsValue ? untyped(Item.Base, Item.BaseType->Element) : addressOf(Item)),
       Item.Pointers});
}

std::string boundsCall(const Emitter &E, const DataItem &Item) {
  Lines Arguments{"&" + E.region(), stringLiteral(Item.Name)};
  for (const Dimension &Each : Item.Dimensions)
    Arguments.insert(Arguments.end(), {E.spell(Each.Start), E.spell(Each.Length)});
  if (Item.Form == DataForm::PrivateSection)
    return call("acc2cuda_require_within", Arguments);
  Arguments.push_back(E.spell(host::sizeOf(host::element(Item.Base))));
  return call("acc2cuda_stored_bounds", Arguments);
}

std::string dataCall(const Emitter &E, const DataItem &Item, const Directive &D) {
  static const std::map<DirectiveKind, std::string> Verbs{{DirectiveKind::EnterData, "enter"},
                                                          {DirectiveKind::ExitData, "exit"},
                                                          {DirectiveKind::Update, "update"}};
  if (Item.Form == DataForm::StoredPointers)
    return followCall(E, Item, D);
  if (Item.Form == DataForm::PrivateSection || Item.Form == DataForm::StoredBounds)
    return boundsCall(E, Item);
  if (Item.Form == DataForm::LoneScalar)
    return call("ACC2CUDA_LONE_SCALAR",
                {E.region(), E.spell(Item.Base), stringLiteral(Item.Pointers)});
  const std::string Function = "acc2cuda_" + (Verbs.contains(D.Kind) ? Verbs.at(D.Kind) : "map");
  const std::string Region = "&" + regionOf(E, D);
  const std::string Name = stringLiteral(Item.Name);
  if (Item.Action == ClauseKind::Attach)
    return call(Function + "_attach", {Region, Name, E.spell(addressOf(Item))});
  if (Item.Action == ClauseKind::Detach)
    return call(Function + "_detach", {Region, actionOf(Item, D), Name, E.spell(addressOf(Item))});
  Lines Arguments{Region, actionOf(Item, D), Name};
  llvm::append_range(Arguments, placeOf(E, Item));
  return call(Function, Arguments);
}

} // namespace

HostExpr untyped(const HostExpr &Address, const Type *Target) {
  while (Target != nullptr && Target->Kind == TypeKind::Array && !Target->IsClass)
    Target = Target->Element;
  return Target != nullptr && Target->IsRestrict ? host::prefix("(const void *)", Address)
                                                 : Address;
}

/// The region of a declare directive lasts to the end of its block, which may hold others.
std::string regionOf(const Emitter &E, const Directive &D) {
  return D.Kind == DirectiveKind::Declare
             ? E.name("declared" + std::to_string(E.P.Source.position(D.Range.Begin).Line))
             : E.region();
}

Lines print(const Printer &W, const op::MembersOf &Op, const Node &) {
  return {call("acc2cuda_members_of", {"&" + regionOf(W.E, *W.Construct->Pragma),
                                       W.E.spell(Op.Address), W.E.spell(Op.Bytes)}) +
          ";"};
}

Lines print(const Printer &W, const op::Map &Op, const Node &) {
  return {dataCall(W.E, Op.Item, *W.Construct->Pragma) + ";"};
}

Lines print(const Printer &W, const op::UseDevice &Op, const Node &) {
  const Emitter &E = W.E;
  const Type &T = *W.Construct->Arguments.at(Op.Item->Base)->Ty;
  const std::string Text = E.spell(Op.Item->Base);
  const std::string Address =
      T.Kind == TypeKind::Pointer ? Text : "&" + Text + (decays(T) ? "[0]" : "");
  const std::string Name = E.name(Op.Name);
  const std::string Type = "__typeof__(" + Address + ")";
  Lines Result{Type + " " + Name + " = (" + Type + ")ACC2CUDA_DEVICE" +
               (W.Construct->Pragma->has(ClauseKind::IfPresent) ? "_IF_PRESENT(" : "(") +
               E.region() + ", " + (decays(T) ? Text : Address) + ");"};
  if (Op.Hides)
    Result.push_back("__typeof__(" + Name + ") " + Text + " = " + Name + ";");
  return Result;
}

void edit(const Printer &W, const op::AtDeviceAddress &Op, const Node &N, Edits &Out) {
  const Type &T = *Op.Base->Ty;
  std::string Text = W.E.name(Op.Name);
  if (Op.IsWholeArray)
    Text = "(*(__typeof__(" + W.E.spell(Op.Base->Range) + ") *)" + Text + ")";
  else if (T.Kind != TypeKind::Pointer && !decays(T))
    Text = "(*" + Text + ")";
  Out.push_back({.Range = N.Range, .Replacement = std::move(Text)});
}

} // namespace acc2cuda
