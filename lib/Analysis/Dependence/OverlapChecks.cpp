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
  std::string Name = P.Root->HostName;
  const size_t Length = P.objectLength();
  if (Length == 0 && !hasKind(P.Root->Ty, TypeKind::Array))
    return HostObject{
        "&" + Name, Name, {}, P.Root->Ty->Kind <= TypeKind::Complex ? P.Root : nullptr};

  if (Length > 0 && !Host.knows(*P.Root))
    return std::nullopt;
  for (size_t At = 0; At + 1 < Length; ++At) {
    if (P.Steps[At].Kind != Step::Member || P.IsConcealed)
      return std::nullopt;
    Name += "." + P.Steps[At].Name;
  }
  const Type *Holder = Length > 0 ? P.Steps[Length - 1].Whole : P.Root->Ty;
  return HostObject{Holder->IsClass ? Name + ".data()" : Name, Name + "[0]", Length, nullptr,
                    holds(Known.DevicePointers, *P.Root)};
}

/// The device's value of `s.data` or `p->data`, which has no Unit.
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
  std::string Name = P.Root->HostName;
  for (size_t At = FirstMember; At + 1 < Length; ++At) {
    if (P.Steps[At].Kind != Step::Member || P.Steps[At].Name.empty() ||
        (P.Steps[At].Whole && P.Steps[At].Whole->IsUnion))
      return std::nullopt;
    Name += (IsIndirect && At == FirstMember ? "->" : ".") + P.Steps[At].Name;
  }
  const auto MayRepoint = [](const Access &A) {
    const bool IsOwnScalar = A.Where.Root && A.Where.Steps.empty() &&
                             A.Where.Root->Ty->isScalar() && !A.Where.Root->IsReference;
    return A.IsWrite && !IsOwnScalar && (!A.Ty || holdsPointers(A.Ty));
  };
  if (std::ranges::any_of(Summary.Accesses, MayRepoint))
    return std::nullopt;
  return HostObject{"acc2cuda_stored_pointer(&acc2cuda_this_region, &" + Name + ")", ""};
}

const std::optional<OverlapChecks::Bytes> &OverlapChecks::bytesOf(const HostObject &Object) {
  for (const Access *Each : std::exchange(Touched, {}))
    if (const std::optional<HostObject> Its = hostObject(Each->Where))
      Accesses[Its->Address].push_back(Each);
  const auto [Entry, IsNew] = Extents.try_emplace(Object.Address);
  if (!IsNew || Object.Unit.empty() || (Object.Subscript && Compared == Granularity::Allocations))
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
  const auto Offset = [&](const Polynomial &Elements) -> std::string {
    const std::string Size = "(acc2cuda_int)sizeof(" + Object.Unit + ")";
    if (Elements == 0)
      return "0";
    return Elements == 1 ? Size : Host.factor(Elements) + " * " + Size;
  };
  const WrapChecks Wrapping =
      Whole ? checkWrapping(Summary, Host, Accesses[Object.Address], Positions::Absolute)
            : WrapChecks();
  std::string Given;
  for (const AnyOf &Each : Wrapping.Needed)
    // What wraps at the top of its type starts again from 0.
    if (Whole->Least != 0)
      Given += Host.anyNonNegative(Each) + " && ";
  if (Whole && !Wrapping.Unchecked)
    Entry->second = {Object.Address + ", " + Offset(Whole->Least) + ", " +
                         Offset(Whole->Greatest + 1),
                     Whole->IsTight, Given};
  return Entry->second;
}

std::string OverlapChecks::check(const HostObject &One, const HostObject &Other) {
  if (Other.Scalar && !One.Scalar)
    return check(Other, One);
  std::string Elsewhere =
      std::string(One.Scalar ? "acc2cuda_scalar_outside" : "acc2cuda_separate_arrays") +
      "(&acc2cuda_this_region, " + One.Address + ", " + Other.Address + ")";
  const std::optional<Bytes> &OneBytes = bytesOf(One);
  const std::optional<Bytes> &OtherBytes = bytesOf(Other);
  // A device address says nothing of where the same data lies on the host.
  if (!OneBytes || !OtherBytes || One.IsDevicePointer != Other.IsDevicePointer)
    return Elsewhere;
  // Loose bounds may run into an array that merely lies next door.
  const std::string Apart =
      "acc2cuda_apart(" + OneBytes->Arguments + ", " + OtherBytes->Arguments + ")";
  if (const std::string Given = OneBytes->Given + OtherBytes->Given; !Given.empty())
    return "((" + Given + Apart + ") || " + Elsewhere + ")";
  return OneBytes->IsTight && OtherBytes->IsTight ? Apart : "(" + Apart + " || " + Elsewhere + ")";
}

Condition OverlapChecks::isShort(const Place &P) const {
  const std::optional<HostObject> Named = hostObject(P);
  const Type *Holder = P.objectLength() > 0 ? P.Steps[P.objectLength() - 1].Whole : nullptr;
  const std::uint64_t Unit = Holder && Holder->Element ? Holder->Element->Size : 0;
  const std::string Array = Named ? Named->Address + ", sizeof(" + Named->Unit + ")"
                                  : "0, " + std::to_string(std::max<std::uint64_t>(Unit, 1));
  return {"acc2cuda_short_array(&acc2cuda_this_region, " + Array + ")",
          (Named ? nameOf(P) + " has fewer than" : "no array has") + " 2^31 elements"};
}

std::optional<Condition> OverlapChecks::separate(const Overlap &How) {
  std::optional<HostObject> One = hostObject(How.First);
  std::optional<HostObject> Other = hostObject(How.Second);
  // Even where the host cannot follow a pointer, it can tell that no pointer leads to a number.
  const std::optional<HostObject> &Lone = One ? One : Other;
  if (!(One && Other) && Lone && Lone->Scalar) {
    const std::string &Name = Lone->Scalar->HostName;
    const auto [Entry, IsNew] = Pairs.try_emplace({Lone->Address, ""}, Conditions.size());
    if (IsNew)
      Conditions.push_back({"ACC2CUDA_UNALIASED(acc2cuda_this_region, " + Name + ")",
                            "no pointer leads to '" + Name + "'"});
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
    for (const std::string &Address : {One->Address, Other->Address})
      if (std::ranges::count(Objects, Address) == 0)
        Objects.push_back(Address);
  }
  return Conditions[Entry->second];
}

} // namespace acc2cuda
