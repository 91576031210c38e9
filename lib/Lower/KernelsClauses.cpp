// Honours private, firstprivate and reduction on `kernels`, where the specification has none.
//
// The region still means what its code means when run in order, on one copy of each private
// variable. Scalars pass between its kernels like those that it declares, so this is about arrays,
// sections and structs.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

bool changes(const Stmt &S, const Variable &V) {
  return mayWriteThrough(S, V) || (!V.Ty->isScalar() && effectsOf(S).Written.contains(&V));
}

/// The first loop that is promised independent and passes a test.
const Stmt *findPromised(const LowerContext &C, llvm::function_ref<bool(const LoopClass &)> Test) {
  const Stmt *Found = nullptr;
  walk(*C.Body, [&](const Stmt &S) {
    if (const LoopSite *Site = Found == nullptr ? C.siteOf(S) : nullptr)
      if (const LoopClass Class = classifyLoop(C, *Site, S); Class.IsPromised && Test(Class))
        Found = &S;
    return Found == nullptr;
  });
  return Found;
}

/// Whether one launch of a kernel may need what another has left in V.
bool isSharedByLaunches(const LowerContext &C, const Split &Parts, const Variable &V) {
  unsigned Launches = 0;
  for (const Piece &Each : Parts.Pieces) {
    const Stmt &Root = C.Made.asOneStatement(Each.Statements);
    if (!exposedVariables(C, Root).contains(&V))
      continue;
    if (const LoopSite *Site = Each.Count == Gangs::Any ? C.siteOf(unwrapped(Root)) : nullptr)
      if (const LoopClass Class = classifyLoop(C, *Site, Root);
          Class.Temporaries.contains(&V) && !Class.Kept.contains(&V))
        continue;
    ++Launches;
    for (const Stmt *Outer = Each.Statements.front()->Parent; Outer != C.Construct;
         Outer = Outer->Parent)
      Launches += Outer->isLoop() ? 1 : 0;
  }
  return Launches > 1;
}

void fitPrivate(LowerContext &C, Split &Parts, const Variable &V) {
  if (!changes(*C.Body, V) || !isSharedByLaunches(C, Parts, V))
    return;
  // Such a loop may want a copy for each iteration, or the one that the others use.
  if (const Stmt *Loop = findPromised(C, [&](const LoopClass &Class) {
        const Stmt &S = *Class.Site->Loop;
        return changes(S, V) && exposedVariables(C, S).contains(&V) &&
               !Class.Temporaries.contains(&V);
      }))
    C.Report.error(Loop->Range.Begin,
                   "this independent loop changes " + quoted(V) +
                       ", which is private to the region and used by its other loops; put the "
                       "clause on each loop that needs its own, or use 'create'");
  else if (V.Ty->Kind == TypeKind::Array && V.Ty->Size != 0 && !numberTypeOf(V).IsClass)
    C.OnDevice.insert(&V);
  else
    Parts = {.Pieces = {{{C.Body}}}, .JoinedFor = &V};
}

/// With no loop to take the clause, one that is promised independent must not race on V.
void checkReduction(const LowerContext &C, const Variable &V) {
  if (const Stmt *Loop = findPromised(C, [&](const LoopClass &Class) {
        const LoopSite &Site = *Class.Site;
        return Class.Carried.contains(&V) ||
               (V.Ty->Kind > TypeKind::Complex && changes(*Site.Loop, V) &&
                !variablesIn(Site.Clauses, ClauseKind::Reduction).contains(&V));
      }))
    C.Report.error(Loop->Range.Begin,
                   "other code in the region uses " + quoted(V) +
                       " too, so it is unclear whether this loop reduces into it; move the "
                       "reduction clause to the loops that do");
}

} // namespace

void fitKernelsClauses(LowerContext &C, Split &Parts) {
  for (const Variable *V : exposedVariables(C, *C.Body))
    if (privateClause(C, *V) && isPrivateData(C, *V))
      fitPrivate(C, Parts, *V);
  for (const ClauseUse &Use : clausesOf(*C.Construct))
    if (isReductionOnKernels(Use) && loopOfReduction(Use) == nullptr)
      if (const Variable *V = rootVariable(Use.at(Use.Written->Operands.front().Base)))
        checkReduction(C, *V);
}

} // namespace acc2cuda
