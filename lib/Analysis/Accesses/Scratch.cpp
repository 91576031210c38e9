// Proves that each read of an array falls in a box of elements that an earlier write has filled.

#include "acc2cuda/Analysis/Scratch.h"

#include "AccessSummary.h"

#include <algorithm>
#include <ranges>

namespace acc2cuda {

/// Whether Write, before Read happens, has surely written the element with these subscripts.
static bool fills(const AccessSummary &Summary, const Access &Write, const Access &Read,
                  const std::vector<Polynomial> &Subscripts) {
  const Context &When = Summary.contextOf(Write);
  if (!Write.IsWrite || Write.Where.IsVague || When.IsGuarded || When.Doubt || !Write.Ty ||
      !Write.Ty->isScalar() || Write.Where.Steps.size() != Subscripts.size())
    return false;
  const auto FirstOwn = std::ranges::mismatch(When.Loops, Summary.contextOf(Read).Loops).in1;
  const auto SharedDepth = static_cast<unsigned>(FirstOwn - When.Loops.begin());

  // Each loop that is over by then stretches the box along one dimension.
  std::vector<Polynomial> Least = Write.Where.subscripts();
  std::vector<Polynomial> Span(Least.size());
  for (const unsigned Entry : When.Loops | std::views::drop(SharedDepth)) {
    const LoopSummary &Loop = Summary.Loops[Entry];
    const auto Along =
        std::ranges::find_if(Least, [&](const Polynomial &P) { return P.mentions(Loop.Counter); });
    if (!Loop.Last || Summary.depthOf(*Loop.Last) > SharedDepth || Along == Least.end())
      return false;
    const std::optional<Polynomial> Stride = Along->coefficientOf(Loop.Counter);
    Polynomial &Length = Span[Along - Least.begin()];
    if (Length != 0 || (Stride != 1 && Stride != -1))
      return false;
    Length = *Loop.Last;
    *Along = Along->substituted(Loop.Counter, Stride == 1 ? 0 : Length);
  }
  const Facts Known = Summary.factsAt(Read);
  return std::ranges::all_of(std::views::iota(size_t{0}, Least.size()), [&](size_t At) {
    const Polynomial Offset = Subscripts[At] - Least[At];
    return Summary.depthOf(Least[At]) <= SharedDepth && Summary.proves(Known, Offset) &&
           Summary.proves(Known, Span[At] - Offset);
  });
}

/// Where no one write will do, this takes the read's short loops an iteration at a time.
static bool isFilled(const AccessSummary &Summary, const std::vector<const Access *> &Earlier,
                     const Access &Read, const std::vector<Polynomial> &Subscripts) {
  constexpr std::int64_t ShortLoop = 16;
  if (std::ranges::any_of(Earlier,
                          [&](auto *Each) { return fills(Summary, *Each, Read, Subscripts); }))
    return true;
  for (const unsigned Entry : Summary.contextOf(Read).Loops) {
    const LoopSummary &Loop = Summary.Loops[Entry];
    const std::int64_t Last = Loop.Last ? Loop.Last->constant().value_or(ShortLoop) : ShortLoop;
    if (Last >= ShortLoop ||
        std::ranges::none_of(Subscripts, [&](auto &P) { return P.mentions(Loop.Counter); }))
      continue;
    for (std::int64_t Value = 0; Value <= Last; ++Value) {
      std::vector<Polynomial> Fixed;
      Fixed.reserve(Subscripts.size());
      for (const Polynomial &Each : Subscripts)
        Fixed.push_back(Each.substituted(Loop.Counter, Value));
      if (!isFilled(Summary, Earlier, Read, Fixed))
        return false;
    }
    return true;
  }
  return false;
}

static bool readsOwnWrites(const Stmt &S, const Variable &V) {
  const AccessSummary &Summary = accessSummaryOf(S);
  if (Summary.IsTangled || Summary.Inside->CallsUnknown)
    return false;
  std::vector<const Access *> Writes;
  for (const Access &Each : Summary.Accesses) {
    if (!Each.Where.Root)
      return false;
    if (Each.Where.Root != &V || Each.IsPrivate)
      continue;
    if (Each.IsWrite)
      Writes.push_back(&Each);
    else if (Each.Where.IsVague || !isFilled(Summary, Writes, Each, Each.Where.subscripts()))
      return false;
  }
  return true;
}

/// Whether S reads no value of V from before it, nor any that Body, which may lie in S, has left.
static bool needsNoValue(const Stmt &S, const Variable &V, const Stmt &Body) {
  if (!(usesOf(S).of(V).Own & Reads))
    return true;
  const bool HoldsBody = &S != &Body && S.Range.contains(Body.Range);
  if (!HoldsBody && readsOwnWrites(S, V))
    return true;
  const auto Names = [&](const Expr *E) { return E && usesOf(*E).of(V).IsMentioned; };
  return !Names(S.Value) && !Names(S.Step) && (!S.Init || needsNoValue(*S.Init, V, Body)) &&
         std::ranges::none_of(S.Declarators, Names, &Declarator::Init) &&
         std::ranges::all_of(S.Children, [&](auto *Part) { return needsNoValue(*Part, V, Body); });
}

bool isScratchArray(const Stmt &Body, const Variable &V) {
  const Type *Element = V.Ty;
  while (Element->Kind == TypeKind::Array)
    Element = Element->Element;
  const VariableUse Around = usesAround(Body).of(V);
  if (V.Ty->Kind != TypeKind::Array || Element->Kind > TypeKind::Floating || Element->IsVolatile ||
      V.Where != Storage::Local || V.IsReference || !Around.IsDeclared ||
      (Around.Own & (AnyLeak | IsReturned)) || !(usesOf(Body).of(V).Own & Reads))
    return false;
  const Stmt *Function = &Body;
  while (Function->Parent)
    Function = Function->Parent;
  return needsNoValue(Body, V, Body) && needsNoValue(*Function, V, Body);
}

} // namespace acc2cuda
