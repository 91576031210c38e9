// The least and greatest values of a subscript, in terms that the host can evaluate.

#ifndef ACC2CUDA_ANALYSIS_ACCESSES_BOUNDS_H
#define ACC2CUDA_ANALYSIS_ACCESSES_BOUNDS_H

#include "HostValues.h"

namespace acc2cuda {

struct Range {
  Polynomial Least;
  Polynomial Greatest;
  /// What holds whenever the value exists at all.
  Facts Given;
  /// The value does reach both ends whenever Given holds.
  bool IsTight = false;
};

/// Works out ranges by eliminating, innermost first, each symbol that the host cannot name.
class RangeFinder {
public:
  /// Assumed holds facts about the host's values.
  RangeFinder(const AccessSummary &Summary, const HostValues &Host, Facts Assumed = {})
      : Summary(Summary), Host(Host), Assumed(std::move(Assumed)) {}

  /// A range that holds every value of P where the facts hold. With Tight, only one that is tight.
  std::optional<Range> find(const Polynomial &P, Facts Known, bool Tight);

  /// The range of the subscript at that step, over every time that the access happens.
  std::optional<Range> find(const Access &A, size_t At);

  /// The range that holds all of these, if one's end always serves for all. With Tight, both ends
  /// are reached whenever any of the ranges exists.
  std::optional<Range> hull(const std::vector<Range> &Ranges, bool Tight);

  /// Whether P is not negative. If the host could tell and the facts cannot, notes the question.
  bool proves(const Facts &Known, const Polynomial &P);

  /// A polynomial whose sign, if it were assumed, might have let the last failure succeed.
  std::optional<Polynomial> Question;

private:
  bool eliminate(Symbol S, Range &Found, bool Tight);
  std::optional<Polynomial> greatestOf(const std::vector<Polynomial> &Candidates,
                                       const Facts &Known, bool Tight);

  const AccessSummary &Summary;
  const HostValues &Host;
  Facts Assumed;
};

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ACCESSES_BOUNDS_H
