// Checks what the printer and the passes take for granted.

#include "acc2cuda/IR/Tree.h"

#include "llvm/ADT/STLExtras.h"

namespace acc2cuda {

namespace {

/// What holds at one node.
struct Nesting {
  Side On = Side::Host;
  /// The axes that loops around it have taken.
  Axes Taken = 0;
  /// Threads go their own ways here.
  bool IsDivergent = false;
  bool IsInTile = false;
  /// The nearest loop with an Unroll.
  TokenRange Unrolled;
};

const char *faultOfChildren(const Node &N) {
  const Syntax Is = N.info().Is;
  if (Is != Syntax::List && N.Range.empty() != (Is == Syntax::Statement))
    return Is == Syntax::Statement ? "has tokens" : "has no tokens";
  if (N.is<op::If, op::IfInstantiation>() && N.Children.size() != 2)
    return "needs two children";
  if (N.is<op::Launch, op::Kernel>() && N.Children.size() != 1)
    return "needs one child";
  if (N.is<op::Rename>() && !N.Children.empty())
    return "has children";
  if (Is == Syntax::List && !N.Range.empty() &&
      std::ranges::count(N.Children, N.Range, &Node::Range) > 1)
    return "has two children in place";
  TokenIndex Done = N.Range.Begin;
  for (const Node &Child : N.Children)
    if (Is == Syntax::Overlay && (Child.Range.empty() || !N.Range.contains(Child.Range) ||
                                  std::exchange(Done, Child.Range.End) > Child.Range.Begin))
      return "has children that overlap, or lie outside its tokens";
  const auto Count = [&]<class Kind>(const Kind &) {
    return llvm::count_if(N.Children, std::mem_fn(&Node::is<Kind>));
  };
  if (Count(op::BeginReduction{}) != Count(op::EndReduction{}) ||
      Count(op::BeginDeferring{}) != Count(op::EndDeferring{}) ||
      Count(op::PrivatiseArray{}) < Count(op::FlushArray{}) ||
      Count(op::DeclareAppender{}) != Count(op::FlushAppender{}))
    return "begins what it does not end";
  return nullptr;
}

const char *faultOfPosition(const Node &N, const Nesting &Here) {
  if (N.info().On != Side::Either && N.info().On != Here.On)
    return Here.On == Side::Host ? "is in the host's code" : "is in device code";
  if (N.info().IsCollective && Here.IsDivergent)
    return "is where not all threads of its team come";
  if (const auto *Loop = N.getIf<op::Loop>(); Loop != nullptr && (Loop->Along & Here.Taken) != 0)
    return "takes an axis that a loop around it has";
  if (N.is<op::Unroll>() && Here.Unrolled == N.Range)
    return "is on a loop that has one already";
  if (N.is<op::ForEachOutput, op::ForEachStep, op::Slide, op::LoadTransposed>() && !Here.IsInTile)
    return "is in no tiled loop";
  if (const auto *K = N.getIf<op::Kernel>(); K != nullptr && !N.Children[0].is<op::Sequence>())
    return "needs a Sequence for its body";
  return nullptr;
}

std::optional<std::string> verify(const Node &N, Nesting Here) {
  if (const char *Fault = faultOfChildren(N))
    return std::string(N.info().Name) + " " + Fault;
  if (const char *Fault = faultOfPosition(N, Here))
    return std::string(N.info().Name) + " " + Fault;
  if (N.is<op::Kernel>())
    Here.On = Side::Device;
  if (const auto *Loop = N.getIf<op::Loop>()) {
    Here.Taken |= Loop->Along;
    Here.IsInTile |= Loop->How == Distribution::Tiled;
    Here.IsDivergent |= (Loop->Along & axis::Vector) != 0 && Loop->How != Distribution::Lockstep;
  }
  if (N.is<op::Unroll>())
    Here.Unrolled = N.Range;
  Here.IsDivergent |= N.is<op::Single, op::SingleExpression, op::LastIteration, op::LeadSegment>();
  for (const Node &Child : N.Children)
    if (const std::optional<std::string> Fault = verify(Child, Here))
      return N.info().Name + (" > " + *Fault);
  return std::nullopt;
}

} // namespace

std::optional<std::string> verify(const FunctionTree &F) {
  const std::optional<std::string> Fault = verify(F.Host, {});
  return Fault || !F.Routine ? Fault : verify(*F.Routine, {.On = Side::Device});
}

} // namespace acc2cuda
