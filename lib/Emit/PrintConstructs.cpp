// Prints a directive's region, and the host's choices.

#include "Launcher.h"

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

/// Declares and begins a directive's region. It must stand on the directive's line.
std::string beginRegion(const Emitter &E, const Directive &D) {
  std::string Queue = argumentOf(E, D, ClauseKind::Async);
  if (Queue.empty())
    Queue = D.has(ClauseKind::Async) ? "ACC2CUDA_DEFAULT_QUEUE" : "ACC2CUDA_SYNC";
  const std::string Head = regionOf(E, D) + ", " + stringLiteral(nameOf(D.Kind));
  if (const std::string Condition = conditionOf(E, D); Condition != "1")
    return "ACC2CUDA_REGION_IF(" + Head + ", " + Condition + ", " + asMacroArgument(Queue) + "); ";
  if (D.has(ClauseKind::Async))
    return "ACC2CUDA_ASYNC_REGION(" + Head + ", " + asMacroArgument(Queue) + "); ";
  return "ACC2CUDA_REGION(" + Head + "); ";
}

Lines waitClauses(const Emitter &E, const Directive &D) {
  const std::string Region = "&" + regionOf(E, D);
  Lines Result;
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

bool isOneLaunch(const Node &N) {
  return N.is<op::Launch>() ||
         (N.is<op::Sequence>() && N.Children.size() == 1 && isOneLaunch(N.Children[0]));
}

/// Whether the directive is a `#pragma` line, and not a `_Pragma` among other text.
bool hasOwnLine(const SourceText &Source, const Node &N) {
  const FileRange &Place = Source.Tokens[N.Range.Begin].Place;
  return llvm::StringRef(Source.lineAt(Place.File, Place.Begin)).ltrim().starts_with('#');
}

/// `Head` and its statements, in braces unless they are one call.
std::string guarded(const std::string &Head, const Lines &Body, bool IsOneCall) {
  constexpr size_t LongestLine = 88;
  if (!IsOneCall || Body.size() != 1)
    return block(Head, Body) + " ";
  return Head.size() + Body.front().size() < LongestLine
             ? Head + " " + Body.front() + "\n"
             : Head + Indent + lines(Body) + Outdent + "\n";
}

/// The user's own code follows the launches, for when the region stays on the host.
Frame computeFrame(const Printer &W, const op::Construct &Op, const Node &N) {
  const Emitter &E = W.E;
  const Directive &D = *Op.Directive->Pragma;
  const auto HasCheck = [](const op::ParallelFor *Loop) {
    return !Loop->Threads.Condition.empty() || !Loop->Threads.PlainUnless.empty();
  };
  Frame Result{"{ " + E.commentOn(D) + Indent, Outdent + "\n}"};
  if (E.Options.ForDevice || llvm::any_of(opsOf<op::ParallelFor>(N), HasCheck))
    Result.Opening = "{ " + beginRegion(E, D) + E.commentOn(D) + Indent + lines(waitClauses(E, D));
  if (!E.Options.ForDevice)
    return Result;
  Lines Launches = Op.IsCompared ? beginComparison(E, Op) : conflictReports(E, Op);
  llvm::append_range(Launches, W.linesOfChildren(N.Children.front()));
  llvm::append_range(Launches, describeData(E, Op));
  Result.Opening += "\n" + guarded("if (" + E.region() + ".on_device)", Launches,
                                   isOneLaunch(N.Children.front()));
  const bool HasCopies = N.Children[1].Children.size() > 1;
  Result.Opening += Op.IsCompared ? "if (acc2cuda_host_turn(&" + E.region() + "))" : "else";
  Result.Opening += (HasCopies || Op.IsCompared ? " {" : "") + Indent;
  Result.Closing.insert(0, HasCopies || Op.IsCompared ? Result.Closing : Outdent);
  return Result;
}

Frame dataFrame(const Printer &W, const Directive &D, const Node &N) {
  using enum DirectiveKind;
  const Emitter &E = W.E;
  const bool HasRegion = D.Kind != Init && D.Kind != Shutdown && D.Kind != Set;
  const std::string Head = (HasRegion ? beginRegion(E, D) : "") + E.commentOn(D);
  Lines Statements = HasRegion ? waitClauses(E, D) : deviceCalls(E, D);
  const Lines Calls = W.linesOfChildren(N.Children.front());
  // Under a false condition, the sections need not even exist.
  if (D.has(ClauseKind::If) && D.Kind != HostData && !Calls.empty())
    Statements.push_back(block("if (" + E.region() + ".on_device)", Calls));
  else
    llvm::append_range(Statements, Calls);
  if (D.Kind == Declare)
    return {Head + lines(Statements)};
  return {"{ " + Head + Indent + lines(Statements), Outdent + "\n}"};
}

Lines choice(const Printer &W, const std::string &Head, const Node &N) {
  if (W.IsShallow)
    return {Head};
  // The usual version of a kernel is defined first.
  const Node &Second = N.Children[1];
  const std::vector<const op::Kernel *> Others = opsOf<op::Kernel>(Second);
  const bool IsElseUsual = Others.empty() || !Others.front()->IsFallback;
  Lines Else = IsElseUsual ? W.lines(Second) : Lines();
  const Lines Then = W.lines(N.Children[0]);
  if (!IsElseUsual)
    Else = W.lines(Second);
  return {block(Head, Then) + (Second.is<op::If, op::IfInstantiation>() ? " else " + Else.front()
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
  // The region takes its line from `__LINE__`.
  const char *Break = hasOwnLine(W.E.P.Source, N) ? "" : "\n";
  Out.push_back({.Range = D.Range,
                 .Replacement = Break + Realign + Margin + origin(W.E.P.Source, N.Range.Begin) +
                                continued(Opening + lines(Body.Before) + Closing +
                                              (N.Children.size() > 1 ? Break : ""),
                                          Margin)});
  if (Body.InPlace != nullptr)
    W.edit(*Body.InPlace, Out);
}

Lines print(const Printer &W, const op::If &Op, const Node &N) {
  return choice(
      W,
      "if (" + (W.Launch != nullptr ? W.Launch->test(Op.Condition) : W.E.spell(Op.Condition)) + ")",
      N);
}

Lines print(const Printer &W, const op::IfInstantiation &Op, const Node &N) {
  return choice(W, ifAnyOf(Op.Selectors), N);
}

Edits globalDeclareEdits(const Emitter &E, const Node &Declare) {
  const Directive &D = *Declare.get<op::Construct>().Directive->Pragma;
  Lines Calls;
  for (const op::Map *Each : opsOf<op::Map>(Declare)) {
    const DataItem &Item = Each->Item;
    const bool IsWhole = Item.Form == DataForm::Object;
    const HostExpr First = IsWhole ? Item.Base : host::element(Item.Base, Item.Dimensions[0].Start);
    const HostExpr Bytes = IsWhole
                               ? host::sizeOf(First)
                               : host::binary(Item.Dimensions[0].Length, "*", host::sizeOf(First));
    Calls.push_back(
        origin(E.P.Source, D.Range.Begin) + "acc2cuda_declare(" +
        (Item.Action == ClauseKind::Copyin ? "ACC2CUDA_COPYIN, " : "ACC2CUDA_CREATE, ") +
        stringLiteral(Item.Name) + ", " + E.spell(host::addressOf(First)) + ", " + E.spell(Bytes) +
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
