// Runs the integer part of a C function, and notes which elements it touches.

#ifndef ACC2CUDA_TEST_ANALYSIS_INTERPRETER_H
#define ACC2CUDA_TEST_ANALYSIS_INTERPRETER_H

#include "acc2cuda/Program/Syntax.h"

#include <algorithm>
#include <stdexcept>
#include <unordered_map>

namespace acc2cuda {

/// Pointers are byte addresses, and every element of an array reads as 0.
class Interpreter {
public:
  struct Iteration {
    const Stmt *Loop = nullptr;
    std::int64_t Number = 0;
    /// Tells one run of the loop from another.
    std::int64_t Run = 0;
  };
  struct Touch {
    std::int64_t Address = 0;
    bool IsWrite = false;
    const Variable *Through = nullptr;
    std::vector<Iteration> Within;
  };

  Interpreter(const Function &F, const std::vector<std::int64_t> &Arguments) {
    for (size_t At = 0; At < Arguments.size(); ++At)
      Values[F.Parameters[At]] = Arguments[At];
  }

  /// False after a `continue`.
  bool run(const Stmt &S) {
    for (const Declarator &Declared : S.Declarators)
      Values[Declared.Var] = evaluate(*Declared.Init);
    if (S.Kind == StmtKind::Expression)
      evaluate(*S.Value);
    if (S.Kind == StmtKind::If) {
      const size_t Branch = evaluate(*S.Value) ? 0 : 1;
      return Branch >= S.Children.size() || run(*S.Children[Branch]);
    }
    if (S.Kind != StmtKind::For)
      return S.Kind != StmtKind::Continue &&
             std::ranges::all_of(S.Children, [&](const Stmt *Child) { return run(*Child); });
    Loops.push_back({&S, 0, ++Runs});
    for (run(*S.Init); evaluate(*S.Value); evaluate(*S.Step), ++Loops.back().Number)
      run(*S.Children[0]);
    Loops.pop_back();
    return true;
  }

  std::int64_t evaluate(const Expr &E) {
    const auto Operand = [&](size_t At) { return evaluate(*E.Operands[At]); };
    if (E.Value)
      return *E.Value;
    switch (E.Kind) {
    case ExprKind::Constant:
      return 0;
    case ExprKind::Variable:
      return Values.at(E.Var);
    case ExprKind::Subscript:
      touch(E, false);
      return 0;
    case ExprKind::Cast:
      return Operand(0);
    case ExprKind::Unary:
      return E.Name == "!" ? !Operand(0) : -Operand(0);
    case ExprKind::Conditional:
      return Operand(0) ? Operand(1) : Operand(2);
    case ExprKind::Increment:
      return Values.at(E.Operands[0]->Var) += E.Name == "++" ? 1 : -1;
    case ExprKind::Assign:
      return assign(*E.Operands[0], E.Name, Operand(1));
    case ExprKind::Call:
      // The checks at launch. Pointers into one allocation are close together.
      if (E.Target->Name == "acc2cuda_separate_arrays")
        return std::abs(Operand(1) - Operand(2)) > 1000000;
      return Operand(0) + Operand(2) <= Operand(3) + Operand(4) ||
             Operand(3) + Operand(5) <= Operand(0) + Operand(1) || Operand(2) <= Operand(1) ||
             Operand(5) <= Operand(4);
    default:
      if (E.Name == "&&" || E.Name == "||")
        return E.Name == "&&" ? Operand(0) && Operand(1) : Operand(0) || Operand(1);
      const std::int64_t Left = Operand(0);
      return apply(E.Name, Left, Operand(1));
    }
  }

  std::vector<Touch> Touched;

private:
  static std::int64_t apply(const std::string &Operator, std::int64_t A, std::int64_t B) {
    switch (Operator[0]) {
    case '+':
      return A + B;
    case '-':
      return A - B;
    case '*':
      return A * B;
    case '/':
      return A / B;
    case '%':
      return A % B;
    case '<':
      return A < B + (Operator == "<=");
    case '>':
      return A > B - (Operator == ">=");
    case '=':
      return A == B;
    case '!':
      return A != B;
    default:
      throw std::invalid_argument("operator " + Operator);
    }
  }

  std::int64_t assign(const Expr &Target, const std::string &Operator, std::int64_t Value) {
    if (Target.Kind == ExprKind::Variable)
      return Values[Target.Var] =
                 Operator == "=" ? Value : apply(Operator, Values[Target.Var], Value);
    if (Operator != "=")
      touch(Target, false);
    touch(Target, true);
    return 0;
  }

  void touch(const Expr &Element, bool IsWrite) {
    std::int64_t Offset = 0;
    const Expr *Base = &Element;
    for (; Base->Kind == ExprKind::Subscript; Base = Base->Operands[0])
      Offset += evaluate(*Base->Operands[1]) * static_cast<std::int64_t>(Base->Ty->Size);
    Touched.push_back({Values.at(Base->Var) + Offset, IsWrite, Base->Var, Loops});
  }

  std::unordered_map<const Variable *, std::int64_t> Values;
  std::vector<Iteration> Loops;
  std::int64_t Runs = 0;
};

} // namespace acc2cuda

#endif // ACC2CUDA_TEST_ANALYSIS_INTERPRETER_H
