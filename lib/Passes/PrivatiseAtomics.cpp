// Gives each block its own copies, in shared memory, of an array or a scalar that the kernel only
// updates atomically with one operator.
//
// Atomic updates come in no fixed order, so they may be regrouped when the kernel does nothing else
// with the array, under any name. Whether the array fits is found out at launch.

#include "BlockCopies.h"
#include "KernelQueries.h"
#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Loops.h"
#include "acc2cuda/Analysis/ThreadIndices.h"
#include "acc2cuda/Analysis/Updates.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// How an atomic combines a term with its target, if terms may first be combined with each other.
std::optional<ReductionOperator> operatorOf(const op::Atomic &Each, const Program &P) {
  static const std::map<std::string, ReductionOperator> Operators{
      {"+", ReductionOperator::Sum},     {"-", ReductionOperator::Sum},
      {"*", ReductionOperator::Product}, {"&", ReductionOperator::BitAnd},
      {"|", ReductionOperator::BitOr},   {"^", ReductionOperator::BitXor}};
  const AtomicOperation &Operation = Each.Operation;
  const Expr *Update = unwrapped(*Each.Construct->Children.front()).Value;
  const Type &T = *Operation.Target->Ty;
  if (Operation.Capture != nullptr || Update == nullptr || !isPlainNumber(T) ||
      T.Kind == TypeKind::Bool || T.IsVolatile || !Operators.contains(Operation.Operator) ||
      (Operation.IsReversed && Operation.Operator == "-") || isEdited(P, Operation.Target->Range))
    return std::nullopt;
  // An integer would be rounded after each term, and a floating-point product may overflow.
  bool IsExact = T.Kind == TypeKind::Integer || Operation.Operator != "*";
  const Expr *Term = Update->Operands.back();
  while (Update->Name == "=" && Term->Kind == ExprKind::Cast)
    Term = Term->Operands[0];
  IsExact = IsExact && isPlainNumber(*Term->Ty) && Term->Ty->Kind <= T.Kind;
  return IsExact ? std::optional(Operators.at(Operation.Operator)) : std::nullopt;
}

void privatise(Node &Kernel, const Parameter &Given, const PassContext &C) {
  const auto &K = Kernel.get<op::Kernel>();
  const Variable &V = *Given.Var;
  const auto OperationOf = [](const Node *Each) -> const AtomicOperation & {
    return Each->get<op::Atomic>().Operation;
  };
  std::vector<Node *> Updates = nodesOf<op::Atomic>(Kernel);
  std::erase_if(Updates,
                [&](const Node *Each) { return holderOf(*OperationOf(Each).Target) != &V; });
  if (Updates.empty() || Given.IsResult ||
      (Given.How != Passing::Address && Given.How != Passing::Reference))
    return;
  const std::optional<ReductionOperator> Operator =
      operatorOf(Updates.front()->get<op::Atomic>(), C.P);
  const Type &Element = *OperationOf(Updates.front()).Target->Ty;
  unsigned Mentions = 0;
  for (const Node *Each : Updates) {
    const auto &Atomic = Each->get<op::Atomic>();
    if (!Operator || operatorOf(Atomic, C.P) != Operator ||
        spellArithmetic(*Atomic.Operation.Target->Ty) != spellArithmetic(Element))
      return;
    // Only `x = x + e` names its target twice.
    Mentions += unwrapped(*Atomic.Construct->Children.front()).Value->Name == "=" ? 2 : 1;
  }
  const AliasResult Found = mayConflictWithOthers(*K.Root, V, K.Known);
  if (Mentions != countMentions(*K.Root, V) || Found.Kind == AliasResult::Maybe)
    return;

  for (Node *Each : Updates) {
    const op::Atomic Was = Each->get<op::Atomic>();
    Each->What = op::UpdatePrivatised{&V, Was.Operation.Target->Range, Was.Operation.Value,
                                      Was.Operation.Operator == "-"};
    C.Report.remark(Was.Construct->Range.Begin, "schedule",
                    "each gang gathers its updates of " + quoted(V) +
                        " in shared memory if that fits, and else each warp combines them");
  }
  addCopies(Kernel, {{&V, conjunction(Found.Conditions)}, {*Operator}, &Element});
}

} // namespace

void privatiseAtomics(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) {
    // Copies would need a vector length that is a power of two.
    if (canHaveCopies(Kernel) && contains<op::Atomic>(Kernel) &&
        !asksForThreadIndex(C.P, *Kernel.get<op::Kernel>().Root))
      for (const Parameter &Given : Kernel.get<op::Kernel>().Parameters)
        privatise(Kernel, Given, C);
  });
}

} // namespace acc2cuda
