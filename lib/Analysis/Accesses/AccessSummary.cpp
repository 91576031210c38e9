// Makes access summaries, and answers questions about their symbols.

#include "Aliasing.h"
#include "Evaluator.h"
#include "Memo.h"
#include "SyntaxQueries.h"

namespace acc2cuda {

size_t Place::objectLength() const {
  size_t Length = Steps.size();
  while (Length > 0 && Steps[Length - 1].Kind != Step::Follow)
    --Length;
  return Length;
}

Place Place::prefix(size_t Length) const {
  Place Result = *this;
  Result.Steps.resize(Length);
  Result.IsVague = false;
  return Result;
}

std::vector<Polynomial> Place::subscripts() const {
  std::vector<Polynomial> Result(Steps.size());
  std::ranges::transform(Steps, Result.begin(), &Step::Index);
  return Result;
}

const LoopSummary *AccessSummary::find(const Stmt &Loop) const {
  const auto Found = std::ranges::find(Loops, &Loop, &LoopSummary::Loop);
  return Found == Loops.end() ? nullptr : &*Found;
}

unsigned AccessSummary::depthOf(const Polynomial &P) const {
  unsigned Depth = 0;
  for (const auto &[Product, Coefficient] : P.terms())
    for (const Symbol S : Product)
      Depth = std::max(Depth, info(S).Depth);
  return Depth;
}

static bool isDefined(const SymbolInfo &Info) {
  return Info.Kind == SymbolKind::Quotient || Info.Kind == SymbolKind::Minimum ||
         Info.Kind == SymbolKind::Maximum || Info.Kind == SymbolKind::Converted;
}

std::set<Symbol> AccessSummary::symbolsBehind(const std::vector<Polynomial> &Mentioned) const {
  std::set<Symbol> Result;
  for (const Polynomial &P : Mentioned)
    Result.merge(P.symbols());
  // Operands are older than what is made from them, so one pass from the newest finds them all.
  for (auto Next = Result.rbegin(); Next != Result.rend(); ++Next)
    if (isDefined(info(*Next)))
      for (const Polynomial &Operand : info(*Next).Operands)
        Result.merge(Operand.symbols());
  return Result;
}

Facts AccessSummary::withDefinitions(Facts Known, const std::vector<Polynomial> &Also) const {
  for (const Symbol S : symbolsBehind(Known + Also)) {
    const SymbolInfo &Info = info(S);
    const Polynomial Self = Polynomial::of(S);
    if (isIntegral(Info.Ty) && !Info.Ty->IsSigned)
      Known.push_back(Self);
    // The operands of an odd symbol belong to the other iteration, whose facts come with it.
    if (!isDefined(Info) || S % 2 != 0)
      continue;
    if (Info.Kind == SymbolKind::Converted) {
      // Wrapping only lessens such a value. Of a hash, that says nothing worth knowing.
      const auto IsModest = [](const auto &Term) { return std::abs(Term.second) < 1 << 16; };
      const Polynomial &Whole = Info.Operands[0];
      if (!Info.Ty->IsSigned && std::ranges::all_of(Whole.terms(), IsModest) &&
          implies(Known, Whole))
        Known.push_back(Whole - Self);
      continue;
    }
    if (Info.Kind != SymbolKind::Quotient) {
      for (const Polynomial &Operand : Info.Operands)
        Known.push_back(Info.Kind == SymbolKind::Minimum ? Operand - Self : Self - Operand);
      continue;
    }
    const Polynomial &Dividend = Info.Operands[0];
    const Polynomial &Divisor = Info.Operands[1];
    if (!implies(Known, Divisor - 1))
      continue;
    const Polynomial Remainder = Dividend - Divisor * Self;
    Known = Known + Facts{Divisor - 1 - Remainder, Divisor - 1 + Remainder};
    if (implies(Known, Dividend))
      Known = Known + Facts{Remainder, Self};
  }
  return Known;
}

bool AccessSummary::proves(const Facts &Known, const Polynomial &P) const {
  return P.constant() >= 0 || implies(withDefinitions(Known, {P}), P);
}

bool AccessSummary::provesByTypes(const Facts &Known, const Polynomial &P) const {
  Facts All = Known;
  for (const Symbol S : symbolsBehind(Known + Facts{P})) {
    if (const Type *Ty = info(S).Ty; isIntegral(Ty) && Ty->Size <= 4) {
      const auto [Least, Greatest] = limitsOf(*Ty);
      All = All + Facts{Polynomial::of(S) - Least, Greatest - Polynomial::of(S)};
    }
  }
  return proves(Known, P) || proves(All, P);
}

bool AccessSummary::provesInRange(const Facts &Known, const NoWrap &Claim) const {
  const auto [Least, Greatest] = limitsOf(*Claim.Ty);
  return provesByTypes(Known, Claim.Value - Least) && provesByTypes(Known, Greatest - Claim.Value);
}

Facts AccessSummary::factsAt(const Access &A) const {
  return withDefinitions(contextOf(A).Known + contextOf(A).Implied, A.Where.subscripts());
}

/// Whether a write may change what a load was taken to find there every time.
static bool mayChange(const AccessSummary &Summary, const Access &Write, const Access &Load) {
  const Place &Held = Load.Where;
  if (Held.objectLength() == 0 && Write.Where.Root != Held.Root) {
    if (!Write.Where.Root)
      return (Summary.Inside->of(*Held.Root).Own & LeaksWritable) ||
             Summary.Inside->calleesWrite(*Held.Root);
    // A reference may stand for an element that a loop writes, but the loop's own test finds that.
    if (Held.Root->IsReference && walksArray(Write.Where))
      return false;
  }
  return overlapOf(Summary, Write, Load, {}).has_value();
}

/// Adds to Changing the loads that a write of the summary may change.
static void findChangingLoads(const AccessSummary &Summary, const std::vector<size_t> &Loads,
                              std::set<const Expr *> &Changing) {
  std::vector<const Access *> Writes;
  for (const Access &Each : Summary.Accesses)
    if (Each.IsWrite)
      Writes.push_back(&Each);
  Writes = oneOfEachRoute(Writes);
  std::map<Route, bool> Answers;
  for (const size_t At : Loads) {
    const Access &Load = Summary.Accesses[At];
    const auto [Answer, IsNew] = Answers.try_emplace(routeOf(Load));
    if (IsNew)
      Answer->second = std::ranges::any_of(
          Writes, [&](const Access *Write) { return mayChange(Summary, *Write, Load); });
    if (Answer->second)
      Changing.insert(Load.Written);
  }
}

const AccessSummary &accessSummaryOf(const Stmt &S) {
  AnalysisMemo &Memo = memoOf(S);
  // A load is taken to be invariant until a summary shows a write that may change it.
  Evaluator::Lessons Learnt;
  while (!Memo.Accesses) {
    Evaluator Run(S, Learnt);
    AccessSummary Result = Run.run();
    const size_t Before = Learnt.Changing.size();
    findChangingLoads(Result, Run.invariantLoads(), Learnt.Changing);
    if (Learnt.Changing.size() == Before && !Run.isOutdated())
      Memo.Accesses = std::make_shared<const AccessSummary>(std::move(Result));
  }
  return *Memo.Accesses;
}

} // namespace acc2cuda
