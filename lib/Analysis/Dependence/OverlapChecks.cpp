// The checks by which the host can tell, at launch, that two objects do not overlap.

#include "OverlapChecks.h"

#include "Accesses/Bounds.h"
#include "SyntaxQueries.h"
#include "WrapChecks.h"

#include <utility>

namespace acc2cuda {

std::string nameOf(const Place &P) {
  std::string Name = P.Root->HostName;
  for (size_t At = 0; At < P.objectLength(); ++At)
    if (P.Steps[At].Kind == Step::Member)
      Name += "." + P.Steps[At].Name;
  return "'" + (Name.starts_with("this.") ? Name.substr(Name.find('.') + 1) : Name) + "'";
}

std::optional<OverlapChecks::HostObject> OverlapChecks::hostObject(const Place &P) const {
  if (!Known.HasLaunch || !P.Root || Summary.Locals.contains(P.Root) ||
      !Summary.Inside->Variables.contains(P.Root))
    return std::nullopt;
  HostExpr Name = host::variable(*P.Root);
  const size_t Length = P.objectLength();
  if (Length == 0 && !hasKind(P.Root->Ty, TypeKind::Array))
    return HostObject{
        host::addressOf(Name), {}, P.Root->Ty->Kind <= TypeKind::Complex ? P.Root : nullptr};

  if (Length > 0 && !Host.knows(*P.Root))
    return std::nullopt;
  for (size_t At = 0; At + 1 < Length; ++At) {
    if (P.Steps[At].Kind != Step::Member || P.IsConcealed)
      return std::nullopt;
    Name = host::member(std::move(Name), "." + P.Steps[At].Name);
  }
  const Type *Holder = Length > 0 ? P.Steps[Length - 1].Whole : P.Root->Ty;
  return HostObject{Holder->IsClass ? host::member(Name, ".data()") : Name, Length, nullptr,
                    holds(Known.DevicePointers, *P.Root)};
}

/// The device's value of `s.data` or `p->data`.
std::optional<OverlapChecks::HostObject> OverlapChecks::memberPointer(const Place &P) const {
  const size_t Length = P.objectLength();
  if (!Known.MayAskDevice || !P.Root || P.IsConcealed || Length < 2 ||
      Summary.Inside->CallsUnknown || !hasKind(P.Steps[Length - 1].Whole, TypeKind::Pointer))
    return std::nullopt;
  const bool IsIndirect = hasKind(P.Root->Ty, TypeKind::Pointer);
  const size_t FirstMember = IsIndirect ? 2 : 0;
  if (IsIndirect ? Length < 4 || !Host.knows(*P.Root) || P.Steps[1].Index != 0
                 : !holds(Known.Structs, *P.Root))
    return std::nullopt;
  HostExpr Name = host::variable(*P.Root);
  for (size_t At = FirstMember; At + 1 < Length; ++At) {
    if (P.Steps[At].Kind != Step::Member || P.Steps[At].Name.empty() ||
        (P.Steps[At].Whole && P.Steps[At].Whole->IsUnion))
      return std::nullopt;
    Name = host::member(std::move(Name),
                        (IsIndirect && At == FirstMember ? "->" : ".") + P.Steps[At].Name);
  }
  const auto MayRepoint = [](const Access &A) {
    const bool IsOwnScalar = A.Where.Root && A.Where.Steps.empty() &&
                             A.Where.Root->Ty->isScalar() && !A.Where.Root->IsReference;
    return A.IsWrite && !IsOwnScalar && (!A.Ty || holdsPointers(A.Ty));
  };
  if (std::ranges::any_of(Summary.Accesses, MayRepoint))
    return std::nullopt;
  return HostObject{{HostOp::StoredPointer, {host::addressOf(Name)}}};
}

const std::optional<OverlapChecks::Bytes> &OverlapChecks::bytesOf(const HostObject &Object) {
  for (const Access *Each : std::exchange(Touched, {}))
    if (const std::optional<HostObject> Its = hostObject(Each->Where))
      Accesses[Its->Address].push_back(Each);
  const auto [Entry, IsNew] = Extents.try_emplace(Object.Address);
  if (!IsNew || Object.Address.Op == HostOp::StoredPointer ||
      (Object.Subscript && Compared == Granularity::Allocations))
    return Entry->second;

  std::optional<Range> Whole = Range{.IsTight = true};
  if (Object.Subscript) {
    RangeFinder Finder(Summary, Host);
    std::vector<Range> Ranges;
    for (const Access *Each : Accesses[Object.Address]) {
      std::optional<Range> Found = Finder.find(*Each, *Object.Subscript);
      if (!Found)
        return Entry->second;
      Ranges.push_back(*std::move(Found));
    }
    Whole = Finder.hull(Ranges, false);
  }
  const WrapChecks Wrapping =
      Whole ? checkWrapping(Summary, Host, Accesses[Object.Address], Positions::Absolute)
            : WrapChecks();
  HostExpr Given;
  for (const AnyOf &Each : Wrapping.Needed)
    // What wraps at the top of its type starts again from 0.
    if (Whole->Least != 0)
      Given = host::both(std::move(Given), Host.anyNonNegative(Each));
  if (Whole && !Wrapping.Unchecked)
    Entry->second = {
        {HostOp::Elements,
         {Object.Address, Host.valueOf(Whole->Least), Host.valueOf(Whole->Greatest + 1)}},
        Whole->IsTight,
        Given};
  return Entry->second;
}

HostExpr OverlapChecks::check(const HostObject &One, const HostObject &Other) {
  if (Other.Scalar && !One.Scalar)
    return check(Other, One);
  HostExpr Elsewhere(One.Scalar ? HostOp::ScalarOutside : HostOp::SeparateArrays,
                     {One.Address, Other.Address});
  const std::optional<Bytes> &OneBytes = bytesOf(One);
  const std::optional<Bytes> &OtherBytes = bytesOf(Other);
  // A device address says nothing of where the same data lies on the host.
  if (!OneBytes || !OtherBytes || One.IsDevicePointer != Other.IsDevicePointer)
    return Elsewhere;
  HostExpr Apart(HostOp::Apart, {OneBytes->Elements, OtherBytes->Elements});
  const HostExpr Given = host::both(OneBytes->Given, OtherBytes->Given);
  // Loose bounds may run into an array that merely lies next door.
  if (Given.empty() && OneBytes->IsTight && OtherBytes->IsTight)
    return Apart;
  return host::either(host::both(Given, Apart), Elsewhere);
}

Condition OverlapChecks::isShort(const Place &P) const {
  const std::optional<HostObject> Named = hostObject(P);
  const Type *Holder = P.objectLength() > 0 ? P.Steps[P.objectLength() - 1].Whole : nullptr;
  const std::uint64_t Unit = Holder && Holder->Element ? Holder->Element->Size : 0;
  const HostExpr Stride =
      Named ? host::sizeOf(host::element(Named->Address)) : std::max<std::int64_t>(Unit, 1);
  return {{HostOp::ShortArray, {Named ? Named->Address : 0, Stride}},
          (Named ? nameOf(P) + " has fewer than" : "no array has") + " 2^31 elements"};
}

std::optional<Condition> OverlapChecks::separate(const Overlap &How) {
  std::optional<HostObject> One = hostObject(How.First);
  std::optional<HostObject> Other = hostObject(How.Second);
  // Even where the host cannot follow a pointer, it can tell that no pointer leads to a number.
  const std::optional<HostObject> &Lone = One ? One : Other;
  if (!(One && Other) && Lone && Lone->Scalar) {
    const std::string &Name = Lone->Scalar->HostName;
    const auto [Entry, IsNew] = Pairs.try_emplace({Lone->Address, {}}, Conditions.size());
    if (IsNew)
      Conditions.push_back(
          {{HostOp::Unaliased, {Lone->Address}, Name}, "no pointer leads to '" + Name + "'"});
    NamesAll = false;
    return Conditions[Entry->second];
  }
  if (!One)
    One = memberPointer(How.First);
  if (!Other)
    Other = memberPointer(How.Second);
  if (!One || !Other || One->Address == Other->Address)
    return std::nullopt;
  const auto [Entry, IsNew] =
      Pairs.try_emplace(std::minmax(One->Address, Other->Address), Conditions.size());
  if (IsNew) {
    Conditions.push_back({check(*One, *Other),
                          nameOf(How.First) + " and " + nameOf(How.Second) + " do not overlap"});
    for (const HostExpr &Address : {One->Address, Other->Address})
      if (std::ranges::count(Objects, Address) == 0)
        Objects.push_back(Address);
  }
  return Conditions[Entry->second];
}

} // namespace acc2cuda
