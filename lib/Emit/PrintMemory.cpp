// Prints atomic operations, and what keeps parts of arrays in shared memory.

#include "Printer.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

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
  if (Operation.Operator.empty())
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
  const Emitter &E = W.E;
  const Variable &V = *Op.Array.Var;
  return {"const " + E.library("Privatised") + "<" + combinerOf(E, Op.By) + ", " +
          spellArithmetic(*Op.Element) + "> " + copiesName(E, V) + "(" + roomName(E, V) + ");"};
}

void edit(const Printer &W, const op::UpdatePrivatised &Op, const Node &N, Edits &Out) {
  Out.push_back({.Range = N.Range,
                 .Replacement = copiesName(W.E, *Op.Var) +
                                (Op.Subtracts ? ".subtract(" : ".update(") + W.text(N, Op.Target) +
                                ", " + (Op.Value.empty() ? "1" : W.text(N, Op.Value)) +
                                (Op.IsStatement ? ");" : ")")});
}

Lines print(const Printer &W, const op::FlushArray &Op, const Node &) {
  return {copiesName(W.E, *Op.Var) + ".flush();"};
}

Lines print(const Printer &W, const op::DeclareAppender &Op, const Node &N) {
  const Emitter &E = W.E;
  Lines Types{sharedId(W, Op.Name)};
  Lines Parameters{declarationOf(*Op.Slot)};
  for (const Variable *V : Op.Saved) {
    Types.push_back(V->OnDevice.declare(""));
    Parameters.push_back(declarationOf(*V));
  }
  Lines Body{llvm::StringRef(withoutOrigins(W.text(N, Op.Statements))).ltrim().str()};
  if (!Op.GetsOldValue)
    Body.insert(Body.begin(), "++" + Op.Slot->Name + ";");
  return {block("auto " + E.name(Op.Name) + " = " + E.library("appender") + "<" +
                    llvm::join(Types, ", ") + ">(" + W.text(N, Op.Counter) + ", [&](" +
                    llvm::join(Parameters, ", ") + ")",
                Body) +
          ");"};
}

void edit(const Printer &W, const op::Append &Op, const Node &N, Edits &Out) {
  const auto Names = llvm::map_range(Op.Saved, std::mem_fn(&Variable::Name));
  Out.push_back({.Range = N.Range,
                 .Replacement = Realign + marginOf(W.E, N.Range) + W.E.name(Op.Name) + ".push(" +
                                llvm::join(Names, ", ") + ");"});
}

Lines print(const Printer &W, const op::FlushAppender &Op, const Node &) {
  return {W.E.name(Op.Name) + ".flush();"};
}

Lines print(const Printer &W, const op::DeclareConstants &Op, const Node &) {
  std::string Declared = W.E.name(Op.Name);
  const Type *Element = Op.Var->Ty;
  for (; Element->Length; Element = Element->Element)
    Declared += "[" + std::to_string(*Element->Length) + "]";
  std::string Values;
  for (TokenIndex At = Op.Initialiser.Begin; At < Op.Initialiser.End; ++At) {
    const Token &Next = W.E.P.Source.Tokens[At];
    const bool IsApart =
        Next.SpaceBefore || (Next.Text.size() == 1 && Values.ends_with(Next.Text) &&
                             Next.Text != "{" && Next.Text != "}");
    Values += (IsApart && !Values.empty() ? " " : "") + Next.Text;
  }
  return {"static const " + spellArithmetic(*Element) + " " + Declared + " = " + Values + ";"};
}

Lines print(const Printer &W, const op::StageTable &Op, const Node &) {
  const Emitter &E = W.E;
  const std::string Length = std::to_string(Op.Length);
  return unchecked(E, {call("const auto " + E.name(Op.Name) + " = " + E.library("table") + "<" +
                                sharedId(W, Op.Name) + ", " + Length + ">",
                            {Op.Var->Name, std::to_string(Op.Start),
                             Op.Count.number() ? Length : countName(E, *Op.Var)}) +
                       ";"});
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
