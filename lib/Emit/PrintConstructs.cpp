// Prints a directive's region, and the host's choices and waits.

#include "Printer.h"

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

/// Declares and begins a directive's region, and carries out its wait clauses.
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

/// For -acc-check.
Lines conflictReports(const Emitter &E, const op::Construct &Region) {
  Lines Calls;
  for (const Conflict &Each : Region.Conflicts) {
    const Position Where = E.P.Source.position(Each.Loop->Range.Begin);
    Calls.push_back(
        call("acc2cuda_check_conflict", {stringLiteral(Where.Path), std::to_string(Where.Line),
                                         stringLiteral(Each.Reason), stringLiteral(Each.Remedy)}) +
        ";");
  }
  return Calls;
}

/// The text in the directive's place, and that after its body.
struct Frame {
  std::string Opening;
  std::string Closing;
};

/// The user's own code follows the launches, for when the region stays on the host.
Frame computeFrame(const Printer &W, const op::Construct &Op, const Node &N) {
  const Emitter &E = W.E;
  const Directive &D = *Op.Directive->Pragma;
  Frame Result{"{ " + E.commentOn(D) + Indent, Outdent + "\n}"};
  const auto HasCheck = [](const op::ParallelFor *Loop) {
    return !Loop->Threads.Condition.empty() || !Loop->Threads.PlainUnless.empty();
  };
  if (E.Options.ForDevice || llvm::any_of(opsOf<op::ParallelFor>(N), HasCheck))
    Result.Opening += lines(beginRegion(E, D));
  if (!E.Options.ForDevice)
    return Result;
  Lines Launches = Op.IsCompared ? beginComparison(E, Op) : conflictReports(E, Op);
  llvm::append_range(Launches, W.linesOfChildren(N.Children.front()));
  llvm::append_range(Launches, describeData(E, Op));
  Result.Opening +=
      "\n" + block("if (" + E.region() + ".on_device)", Launches) +
      (Op.IsCompared ? "\nif (acc2cuda_host_turn(&" + E.region() + ")) {" : " else {") + Indent;
  Result.Closing += Result.Closing;
  return Result;
}

Frame dataFrame(const Printer &W, const Directive &D, const Node &N) {
  using enum DirectiveKind;
  const Emitter &E = W.E;
  Lines Statements =
      D.Kind == Init || D.Kind == Shutdown || D.Kind == Set ? deviceCalls(E, D) : beginRegion(E, D);
  const Lines Calls = W.linesOfChildren(N.Children.front());
  // Under a false condition, the sections need not even exist.
  if (D.has(ClauseKind::If) && D.Kind != HostData && !Calls.empty())
    Statements.push_back(block("if (" + E.region() + ".on_device)", Calls));
  else
    llvm::append_range(Statements, Calls);
  if (D.Kind == Declare)
    return {E.commentOn(D) + lines(Statements)};
  return {"{ " + E.commentOn(D) + Indent + lines(Statements), Outdent + "\n}"};
}

Lines choice(const Printer &W, const std::string &Head, const Node &N) {
  if (W.IsShallow)
    return {Head};
  // The usual version of a kernel is defined first.
  const std::vector<const op::Kernel *> Others = opsOf<op::Kernel>(N.Children[1]);
  const bool IsElseUsual = Others.empty() || !Others.front()->IsFallback;
  Lines Else = IsElseUsual ? W.lines(N.Children[1]) : Lines();
  const Lines Then = W.lines(N.Children[0]);
  if (!IsElseUsual)
    Else = W.lines(N.Children[1]);
  return {block(Head, Then) + (N.Children[1].is<op::IfInstantiation>() ? " else " + Else.front()
                                                                       : block(" else", Else))};
}

} // namespace

void edit(const Printer &Outer, const op::Construct &Op, const Node &N, Edits &Out) {
  const Printer W = Outer.within(N);
  const Directive &D = *Op.Directive->Pragma;
  auto [Opening, Closing] = D.isCompute() ? computeFrame(W, Op, N) : dataFrame(W, D, N);
  const std::string Margin = marginOf(W.E, N.Range);
  Printer::Parts Body;
  if (N.Children.size() > 1) {
    Body = W.split(N.Children[1]);
    Out.push_back({.Range = N.Range,
                   .After = continued(lines(Body.After) + std::exchange(Closing, ""), Margin)});
  }
  Out.push_back({.Range = D.Range,
                 .Replacement =
                     Realign + Margin + continued(Opening + lines(Body.Before) + Closing, Margin)});
  if (Body.InPlace != nullptr)
    W.edit(*Body.InPlace, Out);
}

Lines print(const Printer &W, const op::If &Op, const Node &N) {
  return choice(W, "if (" + withRegion(W.E, Op.Condition) + ")", N);
}

Lines print(const Printer &W, const op::IfInstantiation &Op, const Node &N) {
  return choice(W, ifAnyOf(Op.Selectors), N);
}

Lines print(const Printer &W, const op::DeferWait &, const Node &) {
  return {"acc2cuda_run_ahead(&" + W.E.region() + ");"};
}

void edit(const Printer &W, const op::DeferWaitsIn &, const Node &N, Edits &Out) {
  Out.push_back(
      surround(W.E, N.Range, {"acc2cuda_put_off_waits(1);"}, {"acc2cuda_put_off_waits(-1);"}));
}

Lines print(const Printer &, const op::Wait &, const Node &) {
  return {"acc2cuda_end_run_ahead();"};
}

Edits globalDeclareEdits(const Emitter &E, const Node &Declare) {
  const Directive &D = *Declare.get<op::Construct>().Directive->Pragma;
  Lines Calls;
  for (const op::Map *Each : opsOf<op::Map>(Declare)) {
    const DataItem &Item = Each->Item;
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
