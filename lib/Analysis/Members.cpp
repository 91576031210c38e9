// Picks out of a trace the pointers and vectors that are loaded from an object under another name.

#include "acc2cuda/Analysis/Members.h"

#include "Trace.h"
#include "Trees.h"
#include "acc2cuda/Analysis/Effects.h"

#include <ranges>

namespace acc2cuda {

/// The steps within the root's object. `this->data` is a member of the first element that `this`
/// leads to.
static auto stepsInObject(const Place &Where) {
  return Where.Steps | std::views::drop(Where.Root->Where == Storage::This ? 2 : 0);
}

/// The way to it may go through the captures of lambdas, which have no fields.
static std::optional<ReachedMember> referenceAt(const Place &Where) {
  ReachedMember Found{.Object = Where.Root};
  for (const Step &Next : stepsInObject(Where)) {
    if (Next.Kind != Step::Member)
      return std::nullopt;
    Found.Path += (Found.Path.empty() ? "" : ".") + Next.Name;
    Found.IsReference =
        Next.Whole && std::ranges::any_of(Next.Whole->Fields, [&](const Field &Each) {
          return Each.IsReference && Each.Name == Next.Name;
        });
  }
  return Found.IsReference ? std::optional(Found) : std::nullopt;
}

static std::optional<ReachedMember> memberAt(const Place &Where) {
  if (std::optional<ReachedMember> Reference = referenceAt(Where))
    return Reference;
  const bool IsOfThis = Where.Root->Where == Storage::This;
  ReachedMember Found{.Object = Where.Root,
                      .Ty = IsOfThis ? Where.Root->Ty->Element : Where.Root->Ty,
                      .IsAccessible = true};
  for (const Step &Next : stepsInObject(Where)) {
    if (Next.Kind != Step::Member || Found.Ty->Kind != TypeKind::Record || Found.Ty->IsUnion ||
        Next.Name.empty() || std::ranges::count(Found.Ty->Fields, Next.Name, &Field::Name) != 1)
      return std::nullopt;
    const Field &Member = *std::ranges::find(Found.Ty->Fields, Next.Name, &Field::Name);
    Found.IsAccessible &= IsOfThis && Found.Path.empty() ? Member.Seen != Visibility::Base
                                                         : Member.Seen == Visibility::Everywhere;
    Found.Path += (Found.Path.empty() ? "" : ".") + Next.Name;
    Found.Ty = Member.Ty;
  }
  const bool Leads = Found.Ty->Kind == TypeKind::Pointer ||
                     (Found.Ty->Kind == TypeKind::Container && !Found.Ty->IsView);
  return Leads && !Found.Path.empty() ? std::optional(Found) : std::nullopt;
}

/// Most regions have no callee, reference or copy that could stand for an object.
static bool hasOtherNames(const Stmt &S) {
  bool Found = std::ranges::any_of(usesOf(S).Variables, [](const auto &Entry) {
    return Entry.second.IsDeclared && (Entry.first->IsReference || holdsPointers(Entry.first->Ty));
  });
  walkExpressions(S, [&](const Expr &E) {
    Found |= definitionOf(E) != nullptr;
    return !Found;
  });
  return Found;
}

std::vector<ReachedMember> membersReachedIndirectly(const Stmt &S) {
  std::vector<ReachedMember> Members;
  if (!hasOtherNames(S))
    return Members;
  const Trace &T = traceOf(S);
  for (const Access &Each : T.Accesses) {
    const Place &Where = Each.Where;
    if (Each.IsWrite || Each.IsPrivate || rootVariable(*Each.Written) == Where.Root ||
        Where.IsVague || !T.Inside->Variables.contains(Where.Root) || T.Locals.contains(Where.Root))
      continue;
    const std::optional<ReachedMember> Found = memberAt(Where);
    if (Found && std::ranges::none_of(Members, [&](const ReachedMember &Known) {
          return Known.Object == Found->Object && Known.Path == Found->Path;
        }))
      Members.push_back(*Found);
  }
  return Members;
}

} // namespace acc2cuda
