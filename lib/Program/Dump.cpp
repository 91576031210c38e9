// Prints directives and syntax trees for `--dump`.

#include "acc2cuda/Program/Program.h"

#include <array>

namespace acc2cuda {
namespace {

std::string show(const Expr &E, const SourceText &Source) {
  static constexpr std::array Kinds{"", "", "[]", "*",    ".",    "&",     "",      "",
                                    "", "", "?:", "cast", "call", "other", "opaque"};
  if (E.Kind == ExprKind::Variable)
    return E.Var->Name;
  if (E.Kind == ExprKind::Constant)
    return E.Value ? std::to_string(*E.Value) : Source.spell(E.Range);
  std::string Text = std::string("(") + Kinds.at(static_cast<size_t>(E.Kind)) + E.Name;
  if (E.Target != nullptr)
    Text += " " + E.Target->Name;
  for (const Expr *Operand : E.Operands)
    Text += " " + show(*Operand, Source);
  return Text + ")";
}

std::string show(const Stmt &S, const SourceText &Source, unsigned Depth) {
  static constexpr std::array Kinds{"empty", "evaluate", "declare", "block",  "if",   "for",
                                    "each",  "while",    "do",      "switch", "case", "label",
                                    "break", "continue", "goto",    "return", "#",    "opaque"};
  std::string Text = std::string(size_t{2} * Depth, ' ') + Kinds.at(static_cast<size_t>(S.Kind));
  if (S.Pragma != nullptr)
    Text += " " + Source.spell(S.Pragma->Range);
  if (!S.Name.empty())
    Text += " " + S.Name;
  for (const Declarator &Each : S.Declarators)
    Text += " " + Each.Var->Name + (Each.Init != nullptr ? "=" + show(*Each.Init, Source) : "");
  for (const Expr *E : {S.Value, S.Step})
    if (E != nullptr)
      Text += " " + show(*E, Source);
  Text += "\n";
  if (S.Init != nullptr)
    Text += show(*S.Init, Source, Depth + 1);
  for (const Stmt *Child : S.Children)
    Text += show(*Child, Source, Depth + 1);
  return Text;
}

} // namespace

std::string dumpDirectives(const Program &P) {
  std::string Text;
  for (const Directive &D : P.Directives) {
    const Position Where = P.Source.position(D.Range.Begin);
    Text +=
        Where.Path + ":" + std::to_string(Where.Line) + ": " + std::string(nameOf(D.Kind)) + "\n";
    for (const Clause &Each : D.Clauses) {
      Text += "  " + std::string(nameOf(Each.Kind));
      for (const Operand &Item : Each.Operands)
        Text += " '" + P.Source.spell(Item.Range) + "'";
      for (const TokenRange Argument : Each.Arguments)
        Text += " '" + P.Source.spell(Argument) + "'";
      Text += "\n";
    }
  }
  return Text;
}

std::string dumpProgram(const Program &P) {
  std::string Text;
  for (const Function &F : P.Functions)
    Text += "function " + F.Name + "\n" + show(*F.Body, P.Source, 1);
  return Text;
}

} // namespace acc2cuda
