// Checks each loop directive against the loops, the construct or the routine around it.

#include "acc2cuda/Check/Check.h"

namespace acc2cuda {
namespace {

using enum ClauseKind;

/// Outermost first: the three dimensions of gangs, then worker, then vector.
int rankOf(const ClauseUse &Use) {
  const Clause &Written = *Use.Written;
  if (Written.Kind != Gang)
    return Written.Kind == Worker ? 3 : 4;
  const std::int64_t Dimension =
      Written.Dimension.empty() ? 1 : Use.at(Written.Dimension).Value.value_or(1);
  return 3 - static_cast<int>(Dimension);
}

bool isLevel(const ClauseUse &Use) {
  return Use.Written->Kind >= Gang && Use.Written->Kind <= Vector;
}

std::string levelName(const ClauseUse &Use) { return std::string(nameOf(Use.Written->Kind)); }

class LoopChecker {
public:
  LoopChecker(const OffloadedCode &C, const LoopSite &Site) : C(C), Report(C.Report), Site(Site) {
    for (const Stmt *Outer = Site.Loop->Parent; Outer != nullptr; Outer = Outer->Parent)
      if (const LoopSite *Found = C.siteOf(*Outer))
        llvm::append_range(Around, Found->Clauses);
  }

  void run() const {
    for (const ClauseUse &Use : Site.Clauses) {
      if (!isLevel(Use))
        continue;
      if (Use.Holder != C.Construct)
        checkSize(Use);
      if (C.Construct == nullptr)
        checkAgainstRoutine(Use);
    }
    checkNesting();
    if (Site.HasDirective && !Site.find(Seq))
      checkDirection();
    forEachOperand(Site.Clauses, Reduction,
                   [&](const ClauseUse &Use, const Operand &Item) { checkReduction(Use, Item); });
    if (Site.Next != nullptr)
      checkAssociated(*C.siteOf(*Site.Next));
  }

private:
  void checkSize(const ClauseUse &Use) const {
    const Clause &Written = *Use.Written;
    if (C.isKernels() && !Written.Dimension.empty())
      Report.error(Written.Range.Begin, "'gang(dim:)' is not allowed in 'kernels'; use 'parallel'");
    if (Written.Arguments.empty())
      return;
    const TokenRange Size = Written.Arguments.front();
    static constexpr std::array OnConstruct{NumGangs, NumWorkers, VectorLength};
    const ClauseKind Rival = OnConstruct.at(std::max(rankOf(Use) - 2, 0));
    const VariableSet Changed = effectsOf(*C.Body).Written;
    const auto Varies = [&](const Variable *V) {
      return !V->Value && (C.declares(*V) || Changed.contains(V));
    };
    if (C.Construct == nullptr)
      Report.nonstandard(Size.Begin, "a size on a loop is only allowed in kernels; the caller's "
                                     "is used");
    else if (llvm::any_of(effectsOf(Use.at(Size)).Mentioned, Varies))
      Report.error(Size.Begin, "the size of a level must not change within its region");
    else if (!C.isKernels())
      Report.nonstandard(Size.Begin, "a size on a loop is only allowed in kernels; taking it as "
                                     "the construct's size for " +
                                         levelName(Use));
    else if (C.find(Rival))
      Report.nonstandard(Size.Begin, "'" + levelName(Use) + "' and '" + std::string(nameOf(Rival)) +
                                         "' both give a size; keep one");
  }

  void checkAgainstRoutine(const ClauseUse &Use) const {
    const Level Own = C.Owner.AsRoutine.value_or(Level::Seq);
    if (std::max(rankOf(Use) - 2, 0) >= static_cast<int>(Own))
      return;
    static constexpr std::array Names{"gang", "worker", "vector", "seq"};
    Report.nonstandard(Use.Written->Range.Begin,
                       std::string("a ") + Names.at(static_cast<size_t>(Own)) +
                           " routine cannot use " + levelName(Use) +
                           " parallelism, so the clause has no effect; give the function "
                           "'routine " +
                           levelName(Use) + "'");
  }

  /// A level that comes again has a plain meaning, and so has any order in kernels, where levels
  /// only say which loop gets which of CUDA's indices.
  void checkNesting() const {
    for (const ClauseUse &Use : llvm::make_filter_range(Site.Clauses, isLevel)) {
      ClauseUse Clash;
      for (const ClauseUse &Outer : llvm::make_filter_range(Around, isLevel))
        if (rankOf(Outer) >= rankOf(Use) && (!Clash || rankOf(Outer) < rankOf(Clash)))
          Clash = Outer;
      if (!Clash)
        continue;
      const TokenIndex At = Use.Written->Range.Begin;
      const bool HasOuterLevel = llvm::any_of(Around, [&](const ClauseUse &Outer) {
        return isLevel(Outer) && rankOf(Outer) <= rankOf(Use);
      });
      if (HasOuterLevel && C.isKernels())
        continue; // It makes a grid or block of one more dimension.
      Diagnostic &Said =
          HasOuterLevel || C.isKernels()
              ? Report.nonstandard(At, "the " + levelName(Clash) +
                                           " level is taken by a loop around this one; using the "
                                           "levels that are left")
              : Report.error(At, "this " + levelName(Use) + " loop cannot stand in a " +
                                     levelName(Clash) +
                                     " loop; from the outside in, the order is gang(dim:3), "
                                     "gang(dim:2), gang, worker, vector");
      Report.note(Said, Clash.Written->Range.Begin, "the outer loop's clause is here");
      return;
    }
  }

  void checkDirection() const {
    const std::optional<CountedLoop> Counted = countedLoop(*Site.Loop);
    if (!Counted || Counted->Bound == nullptr || Counted->Test == Comparison::NotEqual)
      return;
    const std::optional<std::int64_t> Step = Counted->Step != nullptr ? Counted->Step->Value : 1;
    const bool CountsUp =
        Counted->Test == Comparison::Less || Counted->Test == Comparison::LessEqual;
    if (Step && (*Step == 0 || ((*Step > 0) != Counted->Subtracts) != CountsUp))
      Report.error(Site.Loop->Step->Range.Begin,
                   "this step does not move " + quoted(*Counted->Index) +
                       " towards its bound, so the iterations cannot be counted");
  }

  /// The operator of the nearest reduction of V around the loop, unless V is private in between.
  std::optional<ReductionOperator> outerOperator(const Variable &V) const {
    std::vector<ClauseUse> Clauses = Around;
    if (C.Construct != nullptr && !C.Construct->Pragma->isLoop())
      llvm::append_range(Clauses, clausesOf(*C.Construct));
    for (const ClauseUse &Use : Clauses)
      for (const Operand &Item : Use.Written->Operands)
        if (Use.variableOf(Item) == &V && Use.Written->Kind >= Private)
          return Use.Written->Kind == Reduction && Item.Subscripts.empty()
                     ? std::optional(Use.Written->Operator)
                     : std::nullopt;
    return std::nullopt;
  }

  void checkReduction(const ClauseUse &Use, const Operand &Item) const {
    const ClauseUse Gangs = C.find(NumGangs);
    if (Site.find(Gang) && Gangs && Gangs.Written->Arguments.size() > 1)
      Report.error(Use.Written->Range.Begin, "a reduction across gangs needs gangs of one "
                                             "dimension; give 'num_gangs' one number");
    const Variable *V = Use.variableOf(Item);
    if (V == nullptr)
      return;
    const TokenIndex At = Item.Range.Begin;
    const std::optional<CountedLoop> Counted = countedLoop(*Site.Loop);
    if (Counted && Counted->Index == V)
      Report.error(At, quoted(*V) + " is the loop's index, which is private and cannot be reduced");
    else if (Counted && Counted->First != nullptr && V->Ty->Kind <= TypeKind::Floating &&
             effectsOf(*Counted->First).Read.contains(V))
      Report.error(At, "the loop starts from " + quoted(*V) +
                           ", which a reduction makes private; start from a copy of it");
    else if (outerOperator(*V).value_or(Use.Written->Operator) != Use.Written->Operator)
      Report.error(At, "the loop or construct around this one reduces into " + quoted(*V) +
                           " with another operator");
    else if (C.Construct == nullptr && V->Where == Storage::Global)
      Report.error(At, "a loop in a routine can reduce only into a private variable, which " +
                           quoted(*V) + " is not; use a local one, then update it atomically");
  }

  /// Inner is the next loop that a collapse or tile clause takes in.
  void checkAssociated(const LoopSite &Inner) const {
    walk(Site.body(), [&](const Stmt &S) {
      if (&S == Inner.Whole)
        return false;
      if (S.Pragma != nullptr && S.Pragma->Kind != DirectiveKind::Cache)
        Report.error(S.Range.Begin, "no directive may stand between the loops of a collapse or "
                                    "tile clause, as the code there may run more than once");
      return true;
    });
    const std::optional<CountedLoop> Counted = countedLoop(*Inner.Loop);
    if (!Counted || Counted->First == nullptr || Counted->Bound == nullptr)
      return;
    const std::optional<CountedLoop> Outer = countedLoop(*Site.Loop);
    // A window that slides with the outer index, `j = i; j < i + 4`, keeps its trip count.
    if (Outer && effectsOf(*Counted->First).Mentioned.contains(Outer->Index) !=
                     effectsOf(*Counted->Bound).Mentioned.contains(Outer->Index))
      Report.nonstandard(Inner.Loop->Range.Begin,
                         "the trip count of a collapsed or tiled loop may not depend on " +
                             quoted(*Outer->Index) + "; the loops are scheduled one by one");
  }

  const OffloadedCode &C;
  Diagnostics &Report;
  const LoopSite &Site;
  /// The clauses of the loops around this one, innermost loop first.
  std::vector<ClauseUse> Around;
};

} // namespace

void checkLoops(const OffloadedCode &C) {
  for (const LoopSite &Site : llvm::make_second_range(C.Sites))
    LoopChecker(C, Site).run();
}

} // namespace acc2cuda
