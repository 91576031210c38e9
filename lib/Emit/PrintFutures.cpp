// Prints the code for results that stay on the device, and for the loops that run ahead of them.

#include "Printer.h"

namespace acc2cuda {

static bool isFloat(const Expr &E) { return E.Ty->Size == 4; }

/// The operator of a binary expression, or the parenthesis before a call's argument.
static TokenRange tokenBefore(const Expr &Operand) {
  return {Operand.Range.Begin - 1, Operand.Range.Begin};
}

/// Turns `left operator right` into three arguments.
static void separate(const Expr &Of, const std::string &Operator, Edits &Out) {
  Out.push_back({.Range = Of.Operands[0]->Range, .After = ","});
  Out.push_back({.Range = tokenBefore(*Of.Operands[1]), .Replacement = Operator + ","});
}

Lines print(const Printer &, const op::BeginKeeping &, const Node &) {
  return {"acc2cuda_begin_keeping();"};
}

Lines print(const Printer &, const op::EndKeeping &, const Node &) {
  return {"acc2cuda_end_keeping();"};
}

Lines print(const Printer &W, const op::TakeResult &Op, const Node &) {
  return {Op.Var->HostName + (Op.Var->Ty->Size == 4 ? " = (float)" : " = ") +
          call("acc2cuda_result", {"&" + W.E.region(), std::to_string(Op.Number)}) + ";"};
}

Lines print(const Printer &, const op::Settle &Op, const Node &) {
  return {call(Op.OnlyIfOld ? "ACC2CUDA_RENEW" : "ACC2CUDA_SETTLE", {Op.Var->HostName}) + ";"};
}

void edit(const Printer &, const op::Compute &Op, const Node &N, Edits &Out) {
  const Expr &E = *Op.Of;
  const Expr &Last = *E.Operands.back();
  const std::string Suffix = isFloat(E) && (E.Kind != ExprKind::Assign || isFloat(Last)) ? "f" : "";
  const std::string Compute = "acc2cuda_compute" + Suffix + "(";
  const std::string Operator = "'" + E.Name.substr(0, 1) + "'";
  if (E.Kind == ExprKind::Cast) {
    Out.push_back({.Range = N.Range, .Before = "acc2cuda_to_float(", .After = ")"});
  } else if (E.Kind == ExprKind::Call) {
    Out.push_back({.Range = {N.Range.Begin, tokenBefore(Last).Begin},
                   .Replacement = "acc2cuda_" + E.Target->Name.substr(0, 4) + Suffix});
  } else if (E.Kind == ExprKind::Unary) {
    Out.push_back({.Range = N.Range, .After = ")"});
    Out.push_back({.Range = tokenBefore(Last), .Replacement = Compute + "-1, '*', "});
  } else if (E.Kind == ExprKind::Binary) {
    Out.push_back({.Range = N.Range, .Before = Compute, .After = ")"});
    separate(E, Operator, Out);
  } else {
    const bool Narrows = isFloat(E) && !isFloat(Last);
    Out.push_back({.Range = N.Range, .After = Narrows ? "))" : ")"});
    Out.push_back({.Range = tokenBefore(Last),
                   .Replacement = (Narrows ? "= acc2cuda_to_float(" : "= ") + Compute +
                                  E.Operands[0]->Var->HostName + ", " + Operator + ","});
  }
}

void edit(const Printer &, const op::Await &Op, const Node &N, Edits &Out) {
  Out.push_back({.Range = N.Range,
                 .Before = Op.IsFloat ? "acc2cuda_valuef(" : "acc2cuda_value(",
                 .After = ")"});
}

void edit(const Printer &, const op::Guess &Op, const Node &N, Edits &Out) {
  std::string Restored = ", ACC2CUDA_COUNT(" + std::to_string(Op.Restored.size()) + ")";
  for (const Variable *V : Op.Restored)
    Restored += ", ACC2CUDA_RESTORE(" + V->HostName + ")";
  Out.push_back({.Range = N.Range,
                 .Before = "acc2cuda_guess(" + std::to_string(Op.Number) + ", " +
                           comment("expected") + (Op.Expected ? " 1, " : " 0, "),
                 .After = Restored + ")"});
  separate(*Op.Of, stringLiteral(Op.Of->Name), Out);
}

void edit(const Printer &, const op::FollowTest &Op, const Node &N, Edits &Out) {
  Out.push_back({.Range = N.Range,
                 .Before = "acc2cuda_follow_test(" + std::to_string(Op.Number) +
                           (Op.IsComparison ? ", " : ", !!("),
                 .After = Op.IsComparison ? ")" : "))"});
}

Lines print(const Printer &W, const op::LoadFuture &Op, const Node &) {
  const Variable &V = *Op.Var;
  const std::string Type = spellArithmetic(*V.Ty);
  return {(V.Ty->IsConst ? "const " : "") + Type + " " +
          (Op.IsResult ? resultName(W.E, V) : V.Name) + " = " + W.E.library("value_of") + "<" +
          Type + ">(" + futureName(W.E, V) + ");"};
}

Lines print(const Printer &W, const op::SkipIfCancelled &, const Node &) {
  return {"if (" + W.E.library("is_cancelled") + "(" + W.E.name("guard") + ")) return;"};
}

} // namespace acc2cuda
