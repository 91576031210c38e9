// Writes the runtime calls for clauses, and for the directives that only call the runtime.

#include "Emitter.h"
#include "acc2cuda/Analysis/HostData.h"

namespace acc2cuda {
namespace {

std::string argumentOf(const Emitter &E, const Directive &D, ClauseKind Kind) {
  const Clause *Found = D.find(Kind);
  return Found == nullptr || Found->Arguments.empty() ? "" : E.spell(Found->Arguments.front());
}

std::string asMacroArgument(const std::string &Text) {
  return Text.find(',') == std::string::npos ? Text : "(" + Text + ")";
}

std::string conditionOf(const Emitter &E, const Directive &D) {
  const std::string If = argumentOf(E, D, ClauseKind::If);
  if (!D.has(ClauseKind::Self))
    return If.empty() ? "1" : asMacroArgument(If);
  const std::string Self = argumentOf(E, D, ClauseKind::Self);
  if (Self.empty())
    return "0";
  return (If.empty() ? "" : "(" + If + ") && ") + "!(" + Self + ")";
}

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

/// The region of a declare directive lasts to the end of its block, which may hold others.
std::string regionOf(const Emitter &E, const Directive &D) {
  return D.Kind == DirectiveKind::Declare
             ? E.name("declared" + std::to_string(E.P.Source.position(D.Range.Begin).Line))
             : E.region();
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

Lines deviceCalls(const Emitter &E, const Directive &D) {
  Lines Result;
  const std::string Queue = argumentOf(E, D, ClauseKind::DefaultAsync);
  const std::string Number = argumentOf(E, D, ClauseKind::DeviceNum);
  if (!Number.empty())
    Result.push_back("const int " + E.name("number") + " = " + Number + ";");
  Lines Types;
  for (const Clause &Each : D.Clauses)
    if (Each.Kind == ClauseKind::DeviceType)
      for (const std::string &Name : Each.Names)
        Types.push_back(stringLiteral(Name));
  if (Types.empty() && (D.Kind != DirectiveKind::Set || !Number.empty()))
    Types = {"0"};
  const std::string Here = origin(E.P.Source, D.Range.Begin);
  const std::string Function =
      D.Kind == DirectiveKind::Set ? "set_device" : std::string(nameOf(D.Kind));
  for (const std::string &Type : Types)
    Result.push_back(Here + "acc2cuda_" + Function + "(" + Type + ", " +
                     (Number.empty() ? "0" : "&" + E.name("number")) + ", __FILE__, __LINE__);");
  if (!Queue.empty())
    Result.push_back(Here + "acc2cuda_set_default_queue(" + Queue + ", __FILE__, __LINE__);");
  return D.has(ClauseKind::If) ? Lines{block("if (" + conditionOf(E, D) + ")", Result)} : Result;
}

bool isQualified(const Emitter &E, const Expr &Mention) {
  for (TokenIndex At = Mention.Range.Begin; At < Mention.Range.End; ++At)
    if (llvm::is_contained({"->", ".", "::"}, E.P.Source.Tokens[At].Text))
      return true;
  return false;
}

/// Within host_data, each name stands for the device's data.
Lines useDevice(const Emitter &E, const Stmt &Construct, Edits &Result) {
  const Directive &D = *Construct.Pragma;
  Lines Declarations;
  for (const Clause &Each : D.Clauses)
    for (const Operand &Item : Each.Operands) {
      const Expr &Base = *Construct.Arguments.at(Item.Base);
      const std::string Text = E.spell(Item.Base);
      const bool IsPointer = Base.Ty->Kind == TypeKind::Pointer;
      const bool Decays = Base.Ty->Kind == TypeKind::Array && !Base.Ty->IsClass;
      const std::string Address = IsPointer ? Text : "&" + Text + (Decays ? "[0]" : "");
      const std::string Name = E.name("device_address" + std::to_string(Declarations.size() + 1));
      const std::string Type = "__typeof__(" + Address + ")";
      Declarations.push_back(Type + " " + Name + " = (" + Type + ")ACC2CUDA_DEVICE" +
                             (D.has(ClauseKind::IfPresent) ? "_IF_PRESENT(" : "(") + E.region() +
                             ", " + (Decays ? Text : Address) + ");");
      std::string Replacement = IsPointer || Decays ? Name : "(*" + Name + ")";
      const Redirection How = redirectionOf(E.P.Source, Construct, Item);
      if (How == Redirection::EditedAsArray)
        Replacement = "(*(__typeof__(" + Text + ") *)" + Name + ")";
      const bool IsHidden = How == Redirection::Hidden;
      if (IsHidden)
        Declarations.back() += "\n__typeof__(" + Name + ") " + Text + " = " + Name + ";";
      walkExpressions(*Construct.Children.front(), [&](const Expr &Mention) {
        if (Mention.Range.empty() || !isSameExpression(Mention, Base))
          return true;
        // A declaration hides the plain name, but not `this->p` or `space::p`.
        if (IsHidden && !isQualified(E, Mention))
          return false;
        Result.push_back({.Range = Mention.Range, .Replacement = Replacement});
        return false;
      });
    }
  return Declarations;
}

} // namespace

std::string untyped(const std::string &Address, const Type *Target) {
  while (Target != nullptr && Target->Kind == TypeKind::Array && !Target->IsClass)
    Target = Target->Element;
  return Target != nullptr && Target->IsRestrict ? "(const void *)" + Address : Address;
}

Lines beginRegion(const Emitter &E, const Directive &D) {
  std::string Queue = argumentOf(E, D, ClauseKind::Async);
  if (Queue.empty())
    Queue = D.has(ClauseKind::Async) ? "ACC2CUDA_DEFAULT_QUEUE" : "ACC2CUDA_SYNC";
  const std::string Region = "&" + regionOf(E, D);
  Lines Result{origin(E.P.Source, D.Range.Begin) + "ACC2CUDA_REGION(" + regionOf(E, D) + ", " +
               stringLiteral(nameOf(D.Kind)) + ", " + conditionOf(E, D) + ", " + Queue + ");"};
  for (const Clause &Each : D.Clauses) {
    if (Each.Kind != ClauseKind::Wait)
      continue;
    const std::string Device =
        Each.DeviceNumber.empty() ? "ACC2CUDA_CURRENT_DEVICE" : E.spell(Each.DeviceNumber);
    if (Each.Arguments.empty())
      Result.push_back(call("acc2cuda_wait_all", {Region, Device}) + ";");
    for (const TokenRange Waited : Each.Arguments)
      Result.push_back(call("acc2cuda_wait", {Region, Device, E.spell(Waited)}) + ";");
  }
  return Result;
}

Lines dataCalls(const Emitter &E, const ConstructPlan &Plan) {
  const Directive &D = *Plan.Construct->Pragma;
  Lines Result;
  for (const StructOfMembers &Each : Plan.Structs)
    Result.push_back(call("acc2cuda_members_of", {"&" + regionOf(E, D), Each.Address, Each.Bytes}) +
                     ";");
  for (const DataItem &Item : Plan.Data)
    Result.push_back(dataCall(E, Item, D));
  return Result;
}

std::string currentValue(const Emitter &E, const Variable &V) {
  return "ACC2CUDA_CURRENT(" + E.region() + ", " + V.HostName + ")";
}

Edits directiveEdits(const Emitter &E, const ConstructPlan &Plan) {
  const Stmt &S = *Plan.Construct;
  const Directive &D = *S.Pragma;
  Edits Result;
  Lines Statements;
  if (D.Kind == DirectiveKind::Init || D.Kind == DirectiveKind::Shutdown ||
      D.Kind == DirectiveKind::Set) {
    Statements = deviceCalls(E, D);
  } else if (!E.Options.ForDevice) {
    return Result;
  } else {
    Statements = beginRegion(E, D);
    const Lines Calls =
        D.Kind == DirectiveKind::HostData ? useDevice(E, S, Result) : dataCalls(E, Plan);
    // Under a false condition, the sections need not even exist.
    if (D.has(ClauseKind::If) && D.Kind != DirectiveKind::HostData && !Calls.empty())
      Statements.push_back(block("if (" + E.region() + ".on_device)", Calls));
    else
      llvm::append_range(Statements, Calls);
  }

  const std::string Margin = marginOf(E, S.Range);
  std::string Text = "{ " + E.commentOn(D) + Indent + lines(Statements);
  if (D.Kind == DirectiveKind::Declare) {
    Text = E.commentOn(D) + lines(Statements);
  } else if (S.Children.empty()) {
    Text += Outdent + "\n}";
  } else {
    Result.push_back({.Range = S.Range, .After = Outdent + "\n" + Margin + "}"});
  }
  Result.push_back({.Range = D.Range, .Replacement = Realign + Margin + continued(Text, Margin)});
  return Result;
}

Edits globalDeclareEdits(const Emitter &E, const ConstructPlan &Plan) {
  const Directive &D = *Plan.Construct->Pragma;
  Lines Calls;
  for (const DataItem &Item : Plan.Data) {
    const bool IsWhole = Item.Form == DataForm::Object;
    Calls.push_back(
        origin(E.P.Source, D.Range.Begin) + "acc2cuda_declare(" +
        (Item.Action == ClauseKind::Copyin ? "ACC2CUDA_COPYIN, " : "ACC2CUDA_CREATE, ") +
        stringLiteral(Item.Name) + ", &" + Item.Base +
        (IsWhole ? "" : "[" + Item.Dimensions[0].Start + "]") + ", " +
        (IsWhole ? "sizeof " + Item.Base
                 : "(" + Item.Dimensions[0].Length + ") * sizeof " + Item.Base + "[0]") +
        ", __FILE__, __LINE__);");
  }
  if (Calls.empty() || !E.Options.ForDevice)
    return {};
  // In C++ this runs after the initialisers above it, which a section's bounds may need.
  const std::string Name = "acc2cuda_declare" + std::to_string(D.Range.Begin);
  const std::string Text =
      E.P.IsCxx ? block("static int " + Name + " __attribute__((unused)) = []",
                        {llvm::join(Calls, "\n"), "return 0;"}) +
                      "();"
                : block("__attribute__((constructor)) static void " + Name + "(void)", Calls);
  return {{.Range = D.Range, .Replacement = E.commentOn(D) + "\n" + Text}};
}

} // namespace acc2cuda
