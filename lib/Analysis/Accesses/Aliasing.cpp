// Whether two accesses can be to the same memory: by their paths, their types and `restrict`.

#include "Aliasing.h"

#include "SyntaxQueries.h"

#include <span>

namespace acc2cuda {

static std::span<const Step> withinObject(const Place &P) {
  return std::span(P.Steps).subspan(P.objectLength());
}

bool walksArray(const Place &P) {
  return std::ranges::any_of(withinObject(P), [](const Step &S) { return !S.Index.constant(); });
}

std::string pointerNameOf(const Place &P) {
  const size_t Length = P.objectLength();
  if (Length > 1)
    return P.Steps[Length - 2].Name;
  return P.Root ? P.Root->HostName.substr(P.Root->HostName.rfind(':') + 1) : "";
}

/// The type of the last pointer or container on the way to a place; null if there is none.
static const Type *holderOf(const Place &P) {
  return P.objectLength() > 0 ? P.Steps[P.objectLength() - 1].Whole : nullptr;
}

static bool ownsElements(const Type *Ty) { return hasKind(Ty, TypeKind::Container) && !Ty->IsView; }

/// Whether no other pointer or container of its kind leads to the same elements.
static bool isExclusive(const Type *Ty) { return ownsElements(Ty) || (Ty && Ty->IsRestrict); }

/// Whether the place lies in a variable that is an object of its own.
static bool isNamed(const Place &P) { return P.objectLength() == 0 && !P.Root->IsReference; }

/// Whether the language lets one piece of memory be used as both types.
static bool typesMayAlias(const Type *A, const Type *B) {
  if (!A || !B || A->AliasesAnyType || B->AliasesAnyType)
    return true;
  for (const auto &[Whole, Other] : {std::pair(A, B), std::pair(B, A)}) {
    if (Whole->Kind == TypeKind::Array || Whole->Kind == TypeKind::Complex)
      return typesMayAlias(Whole->Element, Other);
    if (Whole->Kind >= TypeKind::Record)
      return Whole->Fields.empty() || std::ranges::any_of(Whole->Fields, [Other](const Field &F) {
               return typesMayAlias(F.Ty, Other);
             });
  }
  if (A->Kind == TypeKind::Container || B->Kind == TypeKind::Container)
    return A->Kind == B->Kind;
  const auto IsByte = [](const Type *Ty) { return Ty->Kind == TypeKind::Integer && Ty->Size == 1; };
  return IsByte(A) || IsByte(B) || (A->Kind == B->Kind && A->Size == B->Size);
}

/// Whether writing one member may store to the bytes of another.
static bool shareStorage(const Step &A, const Step &B) {
  const auto IsBitField = [](const Step &Member) {
    return Member.Whole && std::ranges::any_of(Member.Whole->Fields, [&](const Field &Each) {
             return Each.IsBitField && Each.Name == Member.Name;
           });
  };
  return (A.Whole && A.Whole->IsUnion) || (IsBitField(A) && IsBitField(B));
}

/// Pairs the subscripts of two paths from the start of one object. False if they part at a member.
static bool pairSteps(std::span<const Step> First, std::span<const Step> Second, Overlap &Found) {
  for (size_t At = 0; At < std::min(First.size(), Second.size()); ++At) {
    const Step &A = First[At];
    const Step &B = Second[At];
    if (A.Kind != B.Kind || (A.Name != B.Name && shareStorage(A, B))) {
      Found.IsOneArray = false;
      return true;
    }
    if (A.Name != B.Name)
      return false;
    // An anonymous member has no name to tell it from another.
    if (A.Kind == Step::Member && A.Name.empty())
      Found.IsOneArray = false;
    if (A.Kind == Step::Element)
      Found.Subscripts.emplace_back(A.Index, B.Index);
  }
  return true;
}

/// Whether the two objects are reached by the same members and pointers, subscripts aside.
static bool haveSameRoute(const Place &A, const Place &B) {
  return A.Root == B.Root && A.objectLength() == B.objectLength() &&
         std::equal(A.Steps.begin(), A.Steps.begin() + A.objectLength(), B.Steps.begin(),
                    [](const Step &X, const Step &Y) {
                      return X.Kind == Y.Kind && X.Name == Y.Name &&
                             (X.Kind != Step::Follow || X.Index == Y.Index);
                    });
}

/// Whether, on one route, different subscripts are sure to lead to different objects.
static bool rowsAreSeparate(const AccessSummary &Summary, const Place &A, const Place &B,
                            const AliasRules &Rules) {
  bool MayHaveParted = false;
  for (size_t At = 0; At < A.objectLength(); ++At) {
    const Step &Next = A.Steps[At];
    MayHaveParted |=
        Next.Index != B.Steps[At].Index || Summary.depthOf(Next.Index) > Rules.SharedDepth;
    if (Next.Kind == Step::Follow && MayHaveParted && !isExclusive(Next.Whole) &&
        !(Next.Whole && Rules.pointersAreSafe()))
      return false;
  }
  return true;
}

/// Whether the place lies in an object whose address the function's caller gave it.
static bool isArgument(const AccessSummary &Summary, const Place &P) {
  return P.Root && P.Root->Where == Storage::Parameter && P.objectLength() <= 1 &&
         (P.objectLength() == 0 || !(Summary.Around->of(*P.Root).Own & (AnyWrite | LeaksWritable)));
}

/// Whether A goes through a restrict pointer on which B's address cannot be based.
static bool isRestrictedFrom(const AccessSummary &Summary, const Place &A, const Place &B) {
  if (!holderOf(A) || !holderOf(A)->IsRestrict)
    return false;
  if (isNamed(B))
    return true;
  // Of any other pointer, code that is out of sight may have made a copy.
  if (A.objectLength() != 1 || A.Root->Where == Storage::Global || A.Root->IsReference ||
      !Summary.Around->Variables.contains(A.Root))
    return false;
  const VariableUse Restricted = Summary.Around->of(*A.Root);
  return isArgument(Summary, B) || (!Restricted.IsAddressed && !(Restricted.Through & Leaks));
}

/// Whether the place is a member of one struct, and so no element of an array.
static bool isLoneScalar(const Place &P) {
  return !P.IsVague && !walksArray(P) && !withinObject(P).empty() &&
         P.Steps.back().Kind == Step::Member;
}

/// Whether V is a container to which no pointer or reference can lead.
static bool isUnsharedContainer(const AccessSummary &Summary, const Variable &V) {
  return hasKind(V.Ty, TypeKind::Container) && V.Where <= Storage::Parameter &&
         !(Summary.Around->of(V).Own & Leaks);
}

bool isCopy(const AccessSummary &Summary, const LaunchContext &Known, const Variable &V) {
  return holds(Known.Copies, V) && !Summary.Inside->calleesWrite(V);
}

/// Whether B, which does not start from the named number V, may be V.
static bool mayLeadTo(const AccessSummary &Summary, const Place &B, const Variable &V,
                      const AliasRules &Rules) {
  const bool IsOfFunction = V.Where <= Storage::Parameter;
  if (V.Ty->IsConst ||
      (IsOfFunction && (!(Summary.Around->of(V).Own & Leaks) || isArgument(Summary, B))) ||
      ownsElements(holderOf(B)) || std::ranges::count(withinObject(B), Step::Member, &Step::Kind))
    return false;
  return V.IsPointedTo || (V.IsExposed && !Rules.TrustsScalars) || (!B.IsVague && !walksArray(B));
}

/// Whether A is the storage of a variable to which B cannot lead from outside the statement.
static bool isOutOfReach(const AccessSummary &Summary, const Place &A, const Place &B,
                         const AliasRules &Rules) {
  const Variable &V = *A.Root;
  if (A.objectLength() > 0)
    return false;
  if (Rules.Known && isCopy(Summary, *Rules.Known, V))
    return true;
  if (V.IsReference)
    return false;
  if (Rules.Known && V.Ty->Kind <= TypeKind::Complex)
    return !mayLeadTo(Summary, B, V, Rules);
  return V.Ty->isScalar() || isUnsharedContainer(Summary, V);
}

/// Whether something about A, which is reached by another route than B, keeps the two apart.
static bool excludes(const AccessSummary &Summary, const Place &A, const Type *TypeOfA,
                     const Place &B, const AliasRules &Rules) {
  if (!A.Root)
    return false;
  const bool IsLocal = A.objectLength() == 0 && Summary.Locals.contains(A.Root);
  const bool IsOutOfReach = isOutOfReach(Summary, A, B, Rules);
  if (!B.Root)
    return IsOutOfReach && !IsLocal && !Summary.Inside->of(*A.Root).IsAddressed;
  if (IsLocal || IsOutOfReach || (isNamed(A) && isNamed(B)) || isRestrictedFrom(Summary, A, B))
    return true;
  if (TypeOfA && TypeOfA->isScalar() && isLoneScalar(A) && walksArray(B) &&
      B.Steps.back().Kind == Step::Element)
    return true;
  // A vector's elements lie in no variable, and no struct lies in a vector of scalars.
  return ownsElements(holderOf(A)) &&
         (isNamed(B) || (holderOf(A)->Element->isScalar() &&
                         std::ranges::count(withinObject(B), Step::Member, &Step::Kind)));
}

static std::optional<Overlap> overlapOf(const AccessSummary &Summary, const Place &A,
                                        const Type *TypeOfA, const Place &B, const Type *TypeOfB,
                                        const AliasRules &Rules) {
  if (haveSameRoute(A, B)) {
    Overlap Found{.NeedsEqualSubscripts = rowsAreSeparate(Summary, A, B, Rules),
                  .IsOneArray = A.Root && !A.IsVague && !B.IsVague};
    if (!pairSteps(A.Steps, B.Steps, Found))
      return std::nullopt;
    return Found;
  }
  if (!typesMayAlias(TypeOfA, TypeOfB) || excludes(Summary, A, TypeOfA, B, Rules) ||
      excludes(Summary, B, TypeOfB, A, Rules) || (Rules.pointersAreSafe() && A.Root && B.Root))
    return std::nullopt;
  if (!isExclusive(holderOf(A)) || !isExclusive(holderOf(B)))
    return Overlap{.First = A, .Second = B};

  // Two vectors, or two restrict pointers, are the same one or have no element in common.
  const Place HolderA = A.prefix(A.objectLength() - 1);
  const Place HolderB = B.prefix(B.objectLength() - 1);
  Overlap Found{.NeedsEqualSubscripts = true, .First = HolderA, .Second = HolderB};
  if (!overlapOf(Summary, HolderA, holderOf(A), HolderB, holderOf(B), Rules) ||
      !pairSteps(withinObject(A), withinObject(B), Found))
    return std::nullopt;
  return Found;
}

Route routeOf(const Access &A) {
  Place Shape{.Root = A.Where.Root, .IsVague = A.Where.IsVague};
  for (const Step &Next : A.Where.Steps) {
    const Polynomial Varies = Next.Index.constant() ? 0 : 1;
    Shape.Steps.push_back({Next.Kind, Next.Kind == Step::Element ? Varies : Next.Index, Next.Name});
  }
  return {std::move(Shape), A.Ty, A.Where.IsConcealed, A.Where.IsCalleesOwn};
}

std::vector<const Access *> oneOfEachRoute(const std::vector<const Access *> &Accesses) {
  std::set<Route> Seen;
  std::vector<const Access *> Result;
  for (const Access *Each : Accesses)
    if (Seen.insert(routeOf(*Each)).second)
      Result.push_back(Each);
  return Result;
}

std::optional<Overlap> overlapOf(const AccessSummary &Summary, const Access &First,
                                 const Access &Second, const AliasRules &Rules) {
  return overlapOf(Summary, First.Where, First.Ty, Second.Where, Second.Ty, Rules);
}

} // namespace acc2cuda
