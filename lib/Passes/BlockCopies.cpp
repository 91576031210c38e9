// What the passes that give a block its own copies of an array have in common.

#include "BlockCopies.h"

#include "KernelQueries.h"
#include "acc2cuda/Analysis/Effects.h"

namespace acc2cuda {

bool canHaveCopies(const Node &Kernel) {
  const LaunchShape &Shape = Kernel.get<op::Kernel>().Shape;
  return Shape.MaxThreads > 1 && Shape.SharedBytes.empty();
}

void addCopies(Node &Kernel, const op::PrivatiseArray &Copies) {
  const bool IsReduction = Copies.By.Copy.Var != nullptr;
  wrapBody(Kernel, {{Copies}}, IsReduction ? Nodes() : Nodes{{op::FlushArray{Copies.Array.Var}}});
  if (IsReduction)
    opsOf<op::ReduceGangs>(Kernel).front()->Privatised.push_back(Copies.Array.Var);
  // Large copies leave room for few blocks, which must then be large. Only a short kernel can do
  // with the registers that such a block leaves to a thread.
  constexpr TokenIndex MostTokens = 400;
  auto &K = Kernel.get<op::Kernel>();
  if (K.Shape.IsNest && K.Root->Range.End - K.Root->Range.Begin <= MostTokens &&
      calleesOf(*K.Root).empty())
    K.Shape.MaxThreads = 1024;
}

} // namespace acc2cuda
