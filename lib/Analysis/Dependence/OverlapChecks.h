// The checks by which the host can tell, at launch, that two objects do not overlap.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_OVERLAPCHECKS_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_OVERLAPCHECKS_H

#include "Accesses/Aliasing.h"
#include "Accesses/HostValues.h"
#include "acc2cuda/Analysis/AliasQuery.h"

namespace acc2cuda {

/// The array or pointer that a place lies in, in quotes, as the user would call it.
std::string nameOf(const Place &P);

class OverlapChecks {
public:
  /// An object's bytes are those that Touched touch.
  OverlapChecks(const AccessSummary &Summary, const LaunchContext &Known,
                std::vector<const Access *> Touched, Granularity Compared)
      : Summary(Summary), Known(Known), Host(Summary, Known), Touched(std::move(Touched)),
        Compared(Compared) {}

  /// A check that rules the overlap out, if the host can make one.
  std::optional<Condition> separate(const Overlap &How);

  /// A check that a place's array has fewer than 2^31 elements.
  Condition isShort(const Place &P) const;

  /// Those so far, once each.
  const std::vector<Condition> &conditions() const { return Conditions; }
  /// As in AliasResult.
  std::vector<HostExpr> objects() const { return NamesAll ? Objects : decltype(Objects)(); }

private:
  /// An array or other object as the host can point to it.
  struct HostObject {
    HostExpr Address;
    /// The step that subscripts it, unless it is one object.
    std::optional<size_t> Subscript;
    /// Set if it is a number, which need not be on the device.
    const Variable *Scalar = nullptr;
    bool IsDevicePointer = false;
  };

  /// What is touched of one object.
  struct Bytes {
    HostExpr Elements;
    bool IsTight = false;
    /// What that rests on.
    HostExpr Given;
  };

  std::optional<HostObject> hostObject(const Place &P) const;
  std::optional<HostObject> memberPointer(const Place &P) const;
  const std::optional<Bytes> &bytesOf(const HostObject &Object);
  HostExpr check(const HostObject &One, const HostObject &Other);

  const AccessSummary &Summary;
  const LaunchContext &Known;
  HostValues Host;
  std::vector<const Access *> Touched;
  Granularity Compared;
  std::vector<Condition> Conditions;
  std::vector<HostExpr> Objects;
  bool NamesAll = true;
  /// By the addresses: an entry of Conditions; an object's accesses; its bytes.
  std::map<std::pair<HostExpr, HostExpr>, size_t> Pairs;
  std::map<HostExpr, std::vector<const Access *>> Accesses;
  std::map<HostExpr, std::optional<Bytes>> Extents;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_DEPENDENCE_OVERLAPCHECKS_H
