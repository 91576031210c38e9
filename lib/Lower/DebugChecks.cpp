// Works out what -acc-check and -gpu=autocompare need to know of a region.

#include "ComputeConstruct.h"

namespace acc2cuda {
namespace {

/// What is wrong with a loop that the user vouches for, as far as its text shows.
std::optional<Conflict> conflictOf(const LowerContext &C, const LoopClass &Class) {
  const LoopSite &Site = *Class.Site;
  if (!Class.IsPromised)
    return std::nullopt;
  if (!Class.IsParallel)
    return Conflict{Site.Loop, Class.Reason,
                    (Class.Remedy.empty() ? "" : Class.Remedy + ", or else ") +
                        "mark the loop '#pragma acc loop seq'"};
  // A gang's iterations run in order, on its own copy of what is not the program's.
  const bool IsAmongGangs = Site.levels() != 0 && (Site.levels() & axis::Block) == 0;
  for (const Variable *V : Class.Carried)
    if (!IsAmongGangs)
      return Conflict{Site.Loop, quoted(*V) + " passes from one iteration to the next",
                      "set it before it is read, or else mark the loop '#pragma acc loop seq'"};
  // In a kernels construct, finding reductions and privates is the compiler's job.
  if (C.isKernels())
    return std::nullopt;
  for (const auto &[V, Operator] : Class.Inferred)
    if (!enclosingReduction(Site, *V) && !innerReduction(C, Site.body(), *V) &&
        (!IsAmongGangs || isSharedWithProgram(C, *V) ||
         (!C.declares(*V) && !privateClause(C, *V) &&
          isLiveAfter(*C.Owner.Code, *C.Construct, *V))))
      return Conflict{Site.Loop, "they all update " + quoted(*V),
                      "add 'reduction(" + std::string(nameOf(Operator)) + ":" + V->HostName +
                          ")' to the loop's directive"};
  for (const Variable *V : Class.Temporaries)
    if (isSharedWithProgram(C, *V) && effectsOf(Site.body()).Read.contains(V))
      return Conflict{Site.Loop, "each keeps a value of its own in " + quoted(*V),
                      "add 'private(" + V->HostName + ")' to the loop's directive"};
  return std::nullopt;
}

/// The address of a kernel parameter's data, and the type of what lies there.
std::pair<HostExpr, const Type *> dataOf(const Parameter &Each) {
  const Variable &V = *Each.Var;
  if (Each.How == Passing::Address || V.Where == Storage::This)
    return {host::variable(V), V.Ty->Element};
  if (V.Ty->Kind == TypeKind::Container)
    return {host::member(host::variable(V), ".data()"), V.Ty->Element};
  return {host::addressOf(host::variable(V)), Each.How == Passing::Reference ? V.Ty : nullptr};
}

} // namespace

std::vector<Conflict> findConflicts(const LowerContext &C) {
  std::vector<Conflict> Result;
  walk(*C.Body, [&](const Stmt &S) {
    const LoopSite *Site = C.siteOf(S);
    std::optional<Conflict> Found =
        Site != nullptr ? conflictOf(C, classifyLoop(C, *Site, S)) : std::nullopt;
    if (Found && llvm::none_of(Result, [&](const Conflict &Outer) {
          return Outer.Loop->Range.contains(S.Range) && Outer.Reason == Found->Reason;
        }))
      Result.push_back(std::move(*Found));
    return true;
  });
  return Result;
}

void compareWithHost(const LowerContext &C, const Node &Run, op::Construct &Construct) {
  for (const Variable *V : effectsOf(*C.Body).Mentioned)
    if (visibleClause(C, *V) == ClauseKind::Deviceptr) {
      C.Report.warning(C.Construct->Range.Begin,
                       "this region is not compared with the host, which cannot follow " +
                           quoted(*V) + ", a device pointer");
      return;
    }
  Construct.IsCompared = true;
  const auto Add = [&](const HostExpr &Address, const Type *Elements) {
    if (Elements != nullptr)
      Construct.Compared.push_back({Address, Elements, C.Owner.Place.Selector});
  };
  for (const op::BorrowScalar *Each : opsOf<op::BorrowScalar>(Run)) {
    Construct.HostScalars.push_back(Each->Var);
    Add(host::addressOf(host::variable(*Each->Var)), Each->Var->Ty);
  }
  for (const op::Kernel *K : opsOf<op::Kernel>(Run))
    for (const Parameter &Given : K->Parameters)
      if (!isDeclaredIn(*Given.Var, C.Construct->Range))
        std::apply(Add, dataOf(Given));
}

} // namespace acc2cuda
