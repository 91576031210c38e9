// Prints atomic operations, and what keeps parts of arrays in shared memory.

#include "Printer.h"

namespace acc2cuda {

namespace {

std::string atomicTag(const Emitter &E, const AtomicOperation &Operation) {
  static const std::map<std::string, std::string> Tags{
      {"+", "Add"},         {"-", "Subtract"}, {"*", "Multiply"}, {"/", "Divide"},
      {"&", "BitAnd"},      {"|", "BitOr"},    {"^", "BitXor"},   {"<<", "ShiftLeft"},
      {">>", "ShiftRight"}, {"=", "Assign"}};
  const std::string Tag = E.library(Tags.at(Operation.Operator));
  return Operation.IsReversed ? E.library("Reversed") + "<" + Tag + ">" : Tag;
}

std::string countersName(const Emitter &E, const Variable &V) {
  return E.name(V.Name + "_counters");
}

std::string sharedId(const Printer &W, const std::string &Name) {
  return std::to_string(W.E.sharedMemoryId(*W.DeviceBody, Name));
}

} // namespace

void edit(const Printer &W, const op::Atomic &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const AtomicOperation &Operation = Op.Operation;
  const std::string Target = W.text(N, Operation.Target->Range);
  const std::string Value = Operation.Value.empty() ? "1" : W.text(N, Operation.Value);
  std::string Text;
  if (Op.PrivatisedIn != nullptr)
    Text = E.library("atomic_in") + "<" + atomicTag(E, Operation) + ">(" +
           countersName(E, *Op.PrivatisedIn) + ", " + Target + ", " + Value + ")";
  else if (Operation.Operator.empty())
    Text = E.library("atomic_read") + "(" + Target + ")";
  else if (Operation.Operator == "=" && Operation.Capture == nullptr)
    Text = E.library("atomic_write") + "(" + Target + ", " + Value + ")";
  else
    Text = E.library("atomic") + "<" + atomicTag(E, Operation) + ">(" + Target + ", " + Value + ")";
  if (Operation.Capture != nullptr && !Operation.Operator.empty())
    Text += Operation.CapturesOldValue ? ".before" : ".after";
  if (Operation.Capture != nullptr)
    Text.insert(0, W.text(N, Operation.Capture->Range) + " = ");
  Out.push_back({.Range = N.Range, .Replacement = Text + ";"});
}

Lines print(const Printer &W, const op::PrivatiseArray &Op, const Node &) {
  const Variable &V = *Op.Array.Var;
  const std::string Name = countersName(W.E, V);
  return {"const " + W.E.library("Privatised") + "<" + V.ElementOnDevice.declare("") + ", " +
          sharedId(W, Name) + "> " + Name + "(" + boundsName(W.E, V) + ");"};
}

Lines print(const Printer &W, const op::FlushArray &Op, const Node &) {
  return {countersName(W.E, *Op.Var) + ".flush();"};
}

void edit(const Printer &W, const op::Cache &Op, const Node &N, Edits &Out) {
  if (Op.Windows.empty())
    return;
  const Emitter &E = W.E;
  Lines Statements;
  for (const CachedWindow &Window : Op.Windows) {
    std::string Sizes = sharedId(W, Window.Name);
    Lines Arguments{Window.Array.Var->Name, boundsName(E, *Window.Array.Var)};
    for (const auto [Start, Length] : llvm::zip(Window.Starts, Window.Lengths)) {
      Sizes += ", " + std::to_string(Length);
      Arguments.push_back(Start.empty() ? "0" : W.text(N, Start));
    }
    Statements.push_back(
        call("const auto " + E.name(Window.Name) + " = " + E.library("cache") + "<" + Sizes + ">",
             Arguments) +
        ";");
  }
  Lines Idle;
  for (const Variable *Index : Op.SkipsIdle)
    Idle.push_back("!" + lockstepName(E, *Index) + ".active");
  if (!Idle.empty())
    Statements.push_back("if (" + llvm::join(Idle, " || ") + ")\n  continue;");
  const Directive &D = *Op.Directive->Pragma;
  const std::string Margin = marginOf(E, N.Range);
  if (!Op.Directive->Children.empty())
    Out.push_back(surround(E, N.Range, {}, {}));
  Out.push_back(
      {.Range = D.Range,
       .Replacement = Realign + Margin + continued(E.commentOn(D) + lines(Statements), Margin)});
}

} // namespace acc2cuda
