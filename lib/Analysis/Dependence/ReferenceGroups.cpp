// Merges a large loop's accesses that differ only in their offsets, so that few pairs are left.

#include "ReferenceGroups.h"

#include <algorithm>
#include <numeric>

namespace acc2cuda {

using Group = std::vector<const Access *>;

/// The place, with 1 for the coefficient of each term that is an offset.
static Place shapeOf(const AccessSummary &Summary, Place Where, unsigned SharedDepth) {
  for (Step &Next : Where.Steps) {
    if (Next.Kind != Step::Element)
      continue;
    Polynomial Shape = 1;
    for (const auto &[Product, Coefficient] : Next.Index.terms())
      if (!Product.empty())
        Shape = std::move(Shape) +
                Polynomial(Product, Summary.depthOf({Product, 1}) <= SharedDepth ? 1 : Coefficient);
    Next.Index = std::move(Shape);
  }
  return Where;
}

static void keepCommonStart(Facts &Known, const Facts &Other) {
  Known.erase(std::ranges::mismatch(Known, Other).in1, Known.end());
}

/// What multiplies Product at that step, in any of the members.
static Polynomial anyCoefficient(AccessSummary &Summary, const Group &Members, size_t At,
                                 const Monomial &Product, Context &When) {
  std::set<std::int64_t> Values;
  for (const Access *Each : Members) {
    const auto &Terms = Each->Where.Steps[At].Index.terms();
    Values.insert(Terms.contains(Product) ? Terms.at(Product) : 0);
  }
  const std::int64_t Least = *Values.begin();
  std::int64_t Stride = 0;
  for (const std::int64_t Value : Values)
    Stride = std::gcd(Stride, Value - Least);
  if (Stride == 0)
    return Least;
  const Polynomial Choice = Polynomial::of(2 * Summary.Symbols.size());
  Summary.Symbols.push_back({.Depth = static_cast<unsigned>(When.Loops.size())});
  When.Known = When.Known + Facts{Choice, (*Values.rbegin() - Least) / Stride - Choice};
  return Choice * Stride + Least;
}

static Access merge(AccessSummary &Summary, const Group &Members, const Place &Shape) {
  Access Merged = *Members.front();
  if (Members.size() == 1)
    return Merged;
  Context When = Summary.contextOf(Merged);
  When.Doubt = When.Loops.size() + 1;
  for (const Access *Each : Members) {
    keepCommonStart(When.Known, Summary.contextOf(*Each).Known);
    keepCommonStart(When.Implied, Summary.contextOf(*Each).Implied);
  }
  for (size_t At = 0; At < Shape.Steps.size(); ++At) {
    if (Shape.Steps[At].Kind != Step::Element)
      continue;
    Polynomial Subscript;
    for (const auto &[Product, Unused] : Shape.Steps[At].Index.terms())
      Subscript =
          Subscript + anyCoefficient(Summary, Members, At, Product, When) * Polynomial(Product, 1);
    Merged.Where.Steps[At].Index = std::move(Subscript);
  }
  Merged.When = Summary.Contexts.size();
  Summary.Contexts.push_back(std::move(When));
  return Merged;
}

/// The same accesses, where sibling loops of one length have become the first of them.
static std::vector<Access> inCommonLoops(AccessSummary &Summary,
                                         const std::vector<const Access *> &Accesses) {
  std::map<std::pair<std::vector<unsigned>, Polynomial>, unsigned> Firsts;
  std::vector<Access> Result;
  for (const Access *Each : Accesses) {
    std::map<Symbol, Symbol> Counters;
    const auto Rename = [&](Polynomial &P) {
      P = P.renamed([&](Symbol S) { return Counters.contains(S) ? Counters.at(S) : S; });
    };
    Context When = Summary.contextOf(*Each);
    for (auto Entry = When.Loops.begin(); Entry != When.Loops.end(); ++Entry) {
      const LoopSummary &Own = Summary.Loops[*Entry];
      Polynomial Last = Own.Last.value_or(Polynomial::of(Own.Counter));
      Rename(Last);
      *Entry = Firsts.try_emplace({{When.Loops.begin(), Entry}, Last}, *Entry).first->second;
      Counters[Own.Counter] = Summary.Loops[*Entry].Counter;
    }
    std::ranges::for_each(When.Known, Rename);
    std::ranges::for_each(When.Implied, Rename);
    Access &Moved = Result.emplace_back(*Each);
    std::ranges::for_each(Moved.Where.Steps, Rename, &Step::Index);
    Moved.When = Summary.Contexts.size();
    Summary.Contexts.push_back(std::move(When));
  }
  return Result;
}

std::vector<Access> mergeReferenceGroups(AccessSummary &Summary,
                                         const std::vector<const Access *> &Accesses,
                                         unsigned SharedDepth) {
  std::map<std::tuple<Place, bool, Atomicity, const Type *, std::vector<unsigned>>, size_t> Numbers;
  std::vector<std::pair<Group, const Place *>> Groups;
  const std::vector<Access> Alike = inCommonLoops(Summary, Accesses);
  for (const Access &Each : Alike) {
    const auto [Entry, IsNew] =
        Numbers.try_emplace({shapeOf(Summary, Each.Where, SharedDepth), Each.IsWrite, Each.Atomic,
                             Each.Ty, Summary.contextOf(Each).Loops},
                            Groups.size());
    if (IsNew)
      Groups.emplace_back(Group(), &std::get<Place>(Entry->first));
    Groups[Entry->second].first.push_back(&Each);
  }
  std::vector<Access> Result;
  Result.reserve(Groups.size());
  for (const auto &[Members, Shape] : Groups)
    Result.push_back(merge(Summary, Members, *Shape));
  return Result;
}

} // namespace acc2cuda
