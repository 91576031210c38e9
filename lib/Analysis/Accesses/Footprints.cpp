// Flattens the subscripts of a summary's accesses, and splits them by loop.

#include "acc2cuda/Analysis/Footprints.h"

#include "HostValues.h"

#include <algorithm>

namespace acc2cuda {

static bool isBuiltInArray(const Type &T) { return T.Kind == TypeKind::Array && !T.IsClass; }

static std::optional<Polynomial> flatSubscriptOf(const Place &At) {
  const Type *Rest = At.Root->Ty;
  auto Next = At.Steps.begin();
  Polynomial Flat;
  if (At.objectLength() != 0) {
    if (At.objectLength() != 1 || Rest->Kind != TypeKind::Pointer || At.Steps.size() < 2 ||
        At.Steps[1].Kind != Step::Element)
      return std::nullopt;
    Flat = At.Steps[1].Index;
    Rest = Rest->Element;
    Next += 2;
  }
  for (; isBuiltInArray(*Rest); Rest = Rest->Element, ++Next) {
    if (Next == At.Steps.end() || Next->Kind != Step::Element || !Rest->Length)
      return std::nullopt;
    Flat = (Flat * static_cast<std::int64_t>(*Rest->Length)) + Next->Index;
  }
  // A struct may end in an array that goes on beyond it.
  const auto MayLeaveElement = [](const Step &Each) {
    return Each.Kind == Step::Element &&
           (Each.Whole == nullptr || Each.Whole->Length.value_or(0) < 2);
  };
  if (Rest->Size == 0 || Rest->IsVolatile || std::any_of(Next, At.Steps.end(), MayLeaveElement))
    return std::nullopt;
  return Flat;
}

static std::optional<Footprint> footprintOf(const AccessSummary &Summary, const Access &A,
                                            const LaunchContext &Known) {
  const Place &At = A.Where;
  if (!At.Root || At.IsVague || At.IsCalleesOwn || !At.Presumed.empty() ||
      A.Atomic != Atomicity::None)
    return std::nullopt;
  std::optional<Polynomial> Rest = flatSubscriptOf(At);
  if (!Rest)
    return std::nullopt;
  const HostValues Host(Summary, Known);
  Footprint Result{At.Root, A.IsWrite};
  for (const LoopSummary &Loop : Summary.Loops) {
    const std::optional<Polynomial> Stride = Rest->coefficientOf(Loop.Counter);
    if (!Stride || !Host.canEvaluate(*Stride))
      return std::nullopt;
    Result.Strides.push_back(Host.valueOf(*Stride));
    Rest = Rest->substituted(Loop.Counter, 0);
  }
  if (!Host.canEvaluate(*Rest))
    return std::nullopt;
  Result.Shift = Rest->constantTerm();
  Result.Origin = Host.valueOf(*Rest - Result.Shift);
  return Result;
}

/// The branches that a constant rules out.
static std::vector<TokenRange> deadCodeIn(const Stmt &S) {
  std::vector<TokenRange> Found;
  walk(S, [&](const Stmt &Each) {
    if (Each.Kind != StmtKind::If || Each.Value == nullptr || !Each.Value->Value)
      return true;
    if (const size_t Dead = *Each.Value->Value != 0 ? 1 : 0;
        Dead < Each.Children.size() && jumpInto(*Each.Children[Dead]) == nullptr)
      Found.push_back(Each.Children[Dead]->Range);
    return true;
  });
  return Found;
}

std::optional<std::vector<Footprint>> footprintsOf(const Stmt &S,
                                                   llvm::ArrayRef<const Stmt *> Loops,
                                                   const VariableSet &InMemory,
                                                   const LaunchContext &Known) {
  const AccessSummary &Summary = accessSummaryOf(S);
  if (Summary.IsTangled || !std::ranges::equal(Summary.Loops, Loops, {}, &LoopSummary::Loop) ||
      Summary.Loops.front().Blocked)
    return std::nullopt;
  const std::vector<TokenRange> Dead = deadCodeIn(S);
  std::vector<Footprint> Result;
  for (const Access &Each : Summary.Accesses) {
    const Place &At = Each.Where;
    if (!Each.Site.empty() &&
        std::ranges::any_of(Dead, [&](TokenRange Code) { return Code.contains(Each.Site); }))
      continue;
    if (At.Root && At.objectLength() == 0 &&
        (At.IsCalleesOwn ? At.Root->Ty->IsConst : !holds(InMemory, *At.Root)))
      continue;
    std::optional<Footprint> Found = footprintOf(Summary, Each, Known);
    if (!Found)
      return std::nullopt;
    // A write stands for a read of the same element too.
    const auto Same = std::ranges::find_if(Result, [&](Footprint Earlier) {
      Earlier.IsWrite = Found->IsWrite;
      return Earlier == *Found;
    });
    if (Same != Result.end())
      Same->IsWrite |= Found->IsWrite;
    else
      Result.push_back(*std::move(Found));
  }
  return Result;
}

} // namespace acc2cuda
