// Prints what the threads of a team do together.

#include "Printer.h"

namespace acc2cuda {

static Lines namesOf(llvm::ArrayRef<const Variable *> Variables) {
  Lines Names;
  for (const Variable *V : Variables)
    Names.push_back(V->Name);
  return Names;
}

/// The end of a call whose first argument is a lambda, and whose others are Shares.
static std::string closeLambda(llvm::ArrayRef<const Variable *> Shares) {
  Lines Rest = namesOf(Shares);
  Rest.insert(Rest.begin(), "; }");
  return llvm::join(Rest, ", ") + ")";
}

Lines print(const Printer &W, const op::Barrier &Op, const Node &) {
  return {W.E.onAxes("sync", Op.Team) + "();"};
}

void edit(const Printer &W, const op::Single &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const std::string After =
      Op.WaitsAfter
          ? "\n" +
                call(E.onAxes(Op.Shares.empty() ? "sync" : "share", Op.Team), namesOf(Op.Shares)) +
                ";"
          : "";
  const std::string Margin = marginOf(E, N.Range);
  Out.push_back({.Range = N.Range,
                 .Before = Realign + Margin + "if (" + E.onAxes("single", Op.Team) + "()) {" +
                           Indent + "\n" + Margin,
                 .After = continued(Outdent + "\n}" + After, Margin)});
}

void edit(const Printer &W, const op::SingleExpression &Op, const Node &N, Edits &Out) {
  TextEdit Once{.Range = N.Range,
                .Before = W.E.onAxes("once", Op.Team) + "([&] { return ",
                .After = closeLambda(Op.Shares)};
  if (Op.SharesAddress) {
    Once.Before = "(*" + Once.Before + W.E.library("reference") + "((";
    Once.After = "))" + Once.After + ")";
  }
  Out.push_back(std::move(Once));
}

void edit(const Printer &W, const op::TeamCall &Op, const Node &N, Edits &Out) {
  if (Op.IsForFirstWorker)
    Out.push_back({.Range = N.Range,
                   .Before = W.E.library("first_worker") + "([&] { return ",
                   .After = closeLambda(Op.Shares)});
}

Lines print(const Printer &W, const op::Bind &Op, const Node &N) {
  return {"const auto " + W.E.name(Op.Name) + " = " + W.text(N, N.Range) + ";"};
}

Lines print(const Printer &W, const op::Save &Op, const Node &) {
  return {"const auto " + W.E.name(Op.Name) + " = " + Op.Var->Name + ";"};
}

Lines print(const Printer &W, const op::Merge &Op, const Node &) {
  return {call(W.E.onAxes("merge", Op.Team), {Op.Var->Name, W.E.name(Op.Saved)}) + ";"};
}

} // namespace acc2cuda
