// Prints what lets the host run ahead: stretches of deferring, and results that stay on the device.

#include "Printer.h"

namespace acc2cuda {

static std::string spellInSymbols(const HostExpr &Value) {
  return toCode(
      Value, {"", [](const HostExpr &Each) { return Each.Var != nullptr ? Each.Var->Name : ""; }});
}

Lines print(const Printer &, const op::BeginDeferring &, const Node &) {
  return {"acc2cuda_begin_deferring();"};
}

Lines print(const Printer &, const op::EndDeferring &, const Node &) {
  return {"acc2cuda_end_deferring();"};
}

Lines print(const Printer &, const op::SuspendDeferring &Op, const Node &) {
  return {Op.Unless.empty() ? "ACC2CUDA_SUSPEND_DEFERRING();"
                            : "ACC2CUDA_SUSPEND_UNLESS_DEFERRABLE(" + Op.Unless + ");"};
}

Lines deferrableMarks(const Module &M) {
  std::set<std::string> Marks;
  for (const FunctionTree &F : M.Functions) {
    if (F.IsMarkedDeferrable)
      Marks.insert("ACC2CUDA_DEFINE_DEFERRABLE(" + F.Source->Code->Symbol + ");");
    for (const op::SuspendDeferring *Each : opsOf<op::SuspendDeferring>(F.Host))
      if (!Each->Unless.empty())
        Marks.insert("ACC2CUDA_MAY_BE_DEFERRABLE(" + Each->Unless + ");");
  }
  return {Marks.begin(), Marks.end()};
}

Lines print(const Printer &W, const op::Compute &Op, const Node &) {
  const std::string Value = spellInSymbols(Op.Value);
  return {spellArithmetic(*Op.Var->Ty) + " " +
          (Op.IsResult ? resultName(W.E, *Op.Var) : Op.Var->Name) + " = " +
          (Op.IsProduct ? W.E.library("rounded") + "(" + Value + ")" : Value) + ";"};
}

void edit(const Printer &, const op::SkipWhileKeeping &Op, const Node &N, Edits &Out) {
  Out.push_back({.Range = N.Range,
                 .Before = Op.IsInitialiser ? "acc2cuda_is_keeping() ? 0 : "
                                            : "if (!acc2cuda_is_keeping()) "});
}

Lines print(const Printer &, const op::FetchKept &Op, const Node &) {
  if (Op.Values.empty())
    return {"acc2cuda_drop_kept();"};
  const auto SourceOf = [](const Parameter &Each) {
    return Each.How == Passing::Kept ? call("acc2cuda_fetched_" + spellArithmetic(*Each.Var->Ty),
                                            {std::to_string(Each.Number)})
                                     : Each.Var->HostName;
  };
  const std::string Head = "if (acc2cuda_fetch_kept())";
  if (const auto &[V, Value] = Op.Values.front(); Op.Values.size() == 1 && Value.Var != nullptr)
    return {Head + " " + V->HostName + " = " + SourceOf(Op.Symbols.front()) + ";"};
  Lines Body;
  for (const Parameter &Each : Op.Symbols)
    Body.push_back("const " + Each.Var->OnDevice.declare(Each.Var->Name) + " = " + SourceOf(Each) +
                   ";");
  for (const auto &[V, Value] : Op.Values)
    Body.push_back(V->HostName + " = " + spellInSymbols(Value) + ";");
  return {block(Head, Body)};
}

} // namespace acc2cuda
