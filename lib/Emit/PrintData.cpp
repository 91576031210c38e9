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
         Item.BaseType->Element->Kind == TypeKind::Record && Item.Dimensions[0].Length == "1";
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
  std::string Text = "ACC2CUDA_" + Actions.at(Item.Action);
  const bool IsVector =
      Item.Attaches && Item.BaseType != nullptr && Item.BaseType->Kind == TypeKind::Container;
  const bool IsAllWritten = Item.IsAllWritten && Item.Action == ClauseKind::Copy && !Item.IsResult;
  for (const auto &[IsSet, Flag] : {std::pair{Item.Has.Zero, "ZERO"},
                                    {Item.Has.AlwaysIn, "ALWAYS_IN"},
                                    {Item.Has.AlwaysOut, "ALWAYS_OUT"},
                                    {Item.Has.Capture, "CAPTURE"},
                                    {D.has(ClauseKind::Finalize), "FINALIZE"},
                                    {D.has(ClauseKind::IfPresent), "IF_PRESENT"},
                                    {Item.IsImplicit, "IMPLICIT"},
                                    {Item.IsImplicit && isOneStruct(Item), "STRUCT"},
                                    {Item.IsResult, "RESULT"},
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

std::string addressOf(const DataItem &Item) { return untyped("&" + Item.Base, Item.BaseType); }

/// The address of a section's element 0.
std::string baseOf(const DataItem &Item) {
  if (Item.Form == DataForm::Object)
    return addressOf(Item);
  if (Item.BaseType == nullptr)
    return Item.Base;
  if (!Item.BaseType->IsClass)
    return untyped(Item.Base, Item.BaseType->Element);
  return Item.BaseType->Kind == TypeKind::Record ? "&" + Item.Base + "[0]" : Item.Base + ".data()";
}

std::string followCall(const Emitter &E, const DataItem &Item, const Directive &D) {
  const bool IsValue = !Item.Attaches && Item.BaseType->Kind == TypeKind::Pointer;
  const std::string Object = IsValue ? untyped(Item.Base, Item.BaseType->Element) : addressOf(Item);
  return call("acc2cuda_follow",
              {"&" + E.region(),
               actionOf(
                   {.Action = Item.Action, .Form = IsValue ? DataForm::Pointee : DataForm::Object},
                   D),
               stringLiteral(Item.Name), Item.Base == "*this" ? "this" : Object, Item.Pointers}) +
         ";";
}

std::string sectionCheck(const Emitter &E, const DataItem &Item) {
  Lines Arguments{"&" + E.region(), stringLiteral(Item.Name)};
  for (const Dimension &Each : Item.Dimensions)
    Arguments.push_back(withRegion(E, Each.Start + ", " + Each.Length));
  return call("acc2cuda_require_within", Arguments) + ";";
}

std::string dataCall(const Emitter &E, const DataItem &Item, const Directive &D) {
  static const std::map<DirectiveKind, std::string> Verbs{{DirectiveKind::EnterData, "enter"},
                                                          {DirectiveKind::ExitData, "exit"},
                                                          {DirectiveKind::Update, "update"}};
  if (Item.Form == DataForm::StoredPointers)
    return followCall(E, Item, D);
  if (Item.Form == DataForm::PrivateSection)
    return sectionCheck(E, Item);
  if (Item.Form == DataForm::StoredBounds)
    return call("acc2cuda_stored_bounds",
                {"&" + E.region(), stringLiteral(Item.Name),
                 withRegion(E, Item.Dimensions[0].Start), withRegion(E, Item.Dimensions[0].Length),
                 "sizeof " + Item.Base + "[0]"}) +
           ";";
  if (Item.Form == DataForm::LoneScalar)
    return call("ACC2CUDA_LONE_SCALAR", {E.region(), Item.Base, stringLiteral(Item.Pointers)}) +
           ";";
  const std::string Function = "acc2cuda_" + (Verbs.contains(D.Kind) ? Verbs.at(D.Kind) : "map");
  const std::string Region = "&" + regionOf(E, D);
  const std::string Name = stringLiteral(Item.Name);
  if (Item.Action == ClauseKind::Attach)
    return call(Function + "_attach", {Region, Name, addressOf(Item)}) + ";";
  if (Item.Action == ClauseKind::Detach)
    return call(Function + "_detach", {Region, actionOf(Item, D), Name, addressOf(Item)}) + ";";

  Lines Dimensions;
  std::string Element = Item.Base;
  const bool IsOpaque = Item.BaseType != nullptr && Item.BaseType->Element != nullptr &&
                        Item.BaseType->Element->Kind == TypeKind::Other &&
                        Item.BaseType->Element->Size == 0;
  for (const Dimension &Each : Item.Dimensions)
    Dimensions.push_back((Each.IsIndirect ? "acc2cuda_rows(" : "acc2cuda_span(") +
                         withRegion(E, Each.Start + ", " + Each.Length) + ", " +
                         (IsOpaque ? "1" : "sizeof " + (Element += "[0]")) + ")");
  if (Item.Form == DataForm::Object)
    Dimensions = {"acc2cuda_span(0, 1, sizeof " + Item.Base + ")"};
  Lines Arguments{Region,
                  actionOf(Item, D),
                  Name,
                  baseOf(Item),
                  Item.Attaches ? addressOf(Item) : "0",
                  std::to_string(Dimensions.size())};
  llvm::append_range(Arguments, Dimensions);
  return call(Function, Arguments) + ";";
}

} // namespace

std::string untyped(const std::string &Address, const Type *Target) {
  while (Target != nullptr && Target->Kind == TypeKind::Array && !Target->IsClass)
    Target = Target->Element;
  return Target != nullptr && Target->IsRestrict ? "(const void *)" + Address : Address;
}

/// The region of a declare directive lasts to the end of its block, which may hold others.
std::string regionOf(const Emitter &E, const Directive &D) {
  return D.Kind == DirectiveKind::Declare
             ? E.name("declared" + std::to_string(E.P.Source.position(D.Range.Begin).Line))
             : E.region();
}

Lines print(const Printer &W, const op::MembersOf &Op, const Node &) {
  return {call("acc2cuda_members_of",
               {"&" + regionOf(W.E, *W.Construct->Pragma), Op.Address, Op.Bytes}) +
          ";"};
}

Lines print(const Printer &W, const op::Map &Op, const Node &) {
  return {dataCall(W.E, Op.Item, *W.Construct->Pragma)};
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
