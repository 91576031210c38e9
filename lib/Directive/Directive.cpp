// Questions that later layers ask of a parsed directive.

#include "acc2cuda/Directive/Directive.h"

#include "Grammar.h"

#include <algorithm>

namespace acc2cuda {

using enum DirectiveKind;

const Clause *Directive::find(ClauseKind Wanted) const {
  const auto Found = std::ranges::find(Clauses, Wanted, &Clause::Kind);
  return Found == Clauses.end() ? nullptr : &*Found;
}

bool Directive::isCompute() const {
  return Kind == Parallel || Kind == ParallelLoop || isKernels() || isSerial();
}

bool Directive::isKernels() const { return Kind == Kernels || Kind == KernelsLoop; }

bool Directive::isSerial() const { return Kind == Serial || Kind == SerialLoop; }

bool Directive::isLoop() const {
  return Kind == Loop || Kind == ParallelLoop || Kind == SerialLoop || Kind == KernelsLoop;
}

bool Directive::hasBody() const {
  return isCompute() || Kind == Loop || Kind == Data || Kind == HostData || Kind == Atomic;
}

std::vector<TokenRange> Directive::expressions() const {
  std::vector<TokenRange> Result;
  for (const Clause &Each : Clauses) {
    for (const Operand &Item : Each.Operands) {
      Result.push_back(Item.Base);
      for (const Subscript &Bounds : Item.Subscripts)
        Result.insert(Result.end(), {Bounds.Start, Bounds.Length});
    }
    Result.insert(Result.end(), Each.Arguments.begin(), Each.Arguments.end());
    Result.insert(Result.end(),
                  {Each.Dimension, Each.Chunk.value_or(TokenRange{}), Each.DeviceNumber});
  }
  std::erase_if(Result, [](TokenRange Range) { return Range.empty(); });
  std::ranges::sort(Result);
  return Result;
}

std::string_view nameOf(DirectiveKind Kind) { return grammar::ruleOf(Kind).Name; }

std::string_view nameOf(ClauseKind Kind) { return grammar::ruleOf(Kind).Name; }

std::string_view nameOf(ReductionOperator Operator) {
  return std::ranges::find(grammar::reductionOperators(), Operator,
                           &grammar::Spelling<ReductionOperator>::Means)
      ->Name;
}

} // namespace acc2cuda
