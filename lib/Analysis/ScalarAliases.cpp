// Where a statement may come to one of its scalars under another name.

#include "acc2cuda/Analysis/ScalarAliases.h"

#include "Aliasing.h"
#include "Bounds.h"
#include "Trees.h"

namespace acc2cuda {
namespace {

/// A place as the host spells it, around its first subscript that varies, if it has one.
struct Path {
  std::string Before;
  std::optional<size_t> Varying;
  std::string After;
  /// Of the array that the subscript is in.
  std::optional<std::uint64_t> Length;

  auto operator<=>(const Path &) const = default;
};

} // namespace

/// Null unless the host can take the member's address by its name.
static const Field *fieldOf(const Step &Member) {
  if (!Member.Whole || Member.Name.empty() ||
      std::ranges::count(Member.Whole->Fields, Member.Name, &Field::Name) != 1)
    return nullptr;
  const Field &Found = *std::ranges::find(Member.Whole->Fields, Member.Name, &Field::Name);
  return Found.IsBitField ? nullptr : &Found;
}

/// A member that is a reference is traced as a pointer, but its name stands for the object.
static bool followsReference(const Place &P, size_t At) {
  return At > 0 && P.Steps[At - 1].Kind == Step::Member && fieldOf(P.Steps[At - 1])->IsReference;
}

static std::optional<Path> pathTo(const HostText &Host, const Place &P) {
  if (P.IsConcealed || P.IsVague)
    return std::nullopt;
  Path Result{P.Root->HostName};
  // What a pointer other than `this` leads to may be device memory, which the host cannot read.
  bool IsReadable = true;
  for (size_t At = 0; At < P.Steps.size(); ++At) {
    const Step &Next = P.Steps[At];
    std::string &Text = Result.Varying ? Result.After : Result.Before;
    if (Next.Kind == Step::Member) {
      if (!fieldOf(Next))
        return std::nullopt;
      Text += "." + Next.Name;
    } else if (Next.Kind == Step::Follow) {
      if (!IsReadable || Result.Varying || (At == 0 && !Host.knows(*P.Root)))
        return std::nullopt;
      IsReadable = At == 0 && P.Root->Where == Storage::This;
      Text += Next.Whole->IsClass ? ".data()" : "";
      At += followsReference(P, At) ? 1 : 0;
    } else if (Next.Index.constant()) {
      Text += "[" + Host.spell(Next.Index) + "]";
    } else if (Result.Varying) {
      return P.objectLength() > At ? std::nullopt : std::optional(Result);
    } else {
      Result.Varying = At;
      Result.Length = Next.Whole ? Next.Whole->Length : std::nullopt;
      Text += Next.Whole && Next.Whole->IsClass ? ".data()" : "";
    }
  }
  return Result;
}

static bool isFromOutside(const Trace &T, const Access &A) {
  return A.Where.Root && !A.IsPrivate && !T.Locals.contains(A.Where.Root) &&
         T.Inside->of(*A.Where.Root).IsMentioned;
}

static void addAliases(const Trace &T, const HostText &Host, const Variable &Scalar,
                       const Path &Where, const std::vector<const Access *> &Accesses,
                       std::vector<ScalarAlias> &Result) {
  const auto Add = [&](const ScalarAlias &New) {
    if (std::ranges::count(Result, New) == 0)
      Result.push_back(New);
  };
  if (!Where.Varying) {
    Add({&Scalar, Where.Before, "0", "1"});
    return;
  }
  RangeFinder Finder(T, Host);
  std::vector<Range> Ranges;
  for (const Access *Each : Accesses)
    if (std::optional<Range> Its = Finder.find(*Each, *Where.Varying))
      Ranges.push_back(*std::move(Its));
    else if (Where.Length)
      Ranges.push_back({0, static_cast<std::int64_t>(*Where.Length) - 1});
  if (const std::optional<Range> Whole = Finder.hull(Ranges, false))
    Ranges = {*Whole};
  for (const Range &Each : Ranges)
    Add({&Scalar, Where.Before + "[" + Host.spell(Each.Least) + "]" + Where.After,
         "sizeof " + Where.Before + "[0]", Host.spell(Each.Greatest + 1 - Each.Least)});
}

std::vector<ScalarAlias> scalarAliasesIn(const Stmt &S, const Surroundings &Known) {
  const Trace &T = traceOf(S);
  const HostText Host(T, Known);
  VariableSet Scalars;
  for (const Access &Each : T.Accesses)
    if (isFromOutside(T, Each) && Each.Where.Root->Ty->Kind <= TypeKind::Complex)
      Scalars.insert(Each.Where.Root);

  std::vector<ScalarAlias> Result;
  for (const Variable *Scalar : Scalars) {
    const bool IsWritten = T.Inside->of(*Scalar).Own & AnyWrite;
    std::map<Path, std::vector<const Access *>> Suspects;
    for (const Access &Each : T.Accesses) {
      if (!(IsWritten || Each.IsWrite) || !isFromOutside(T, Each) ||
          !mayBeScalar(T, Each, *Scalar, Known.PointersAreSafe))
        continue;
      // Of two scalars, each would otherwise be checked against the other.
      if (Scalars.contains(Each.Where.Root) && Each.Where.Root->Id < Scalar->Id)
        continue;
      if (const std::optional<Path> Where = pathTo(Host, Each.Where))
        Suspects[*Where].push_back(&Each);
    }
    for (const auto &[Where, Accesses] : Suspects)
      addAliases(T, Host, *Scalar, Where, Accesses, Result);
  }
  return Result;
}

} // namespace acc2cuda
