// The one question about memory: can these two sets of accesses touch the same bytes?
//
// It follows calls, pointers made from other pointers, references and tables of pointers. What it
// cannot follow may alias anything. findDependence asks the same of each pair of a loop's accesses,
// and then compares their subscripts.

#ifndef ACC2CUDA_ANALYSIS_ALIASQUERY_H
#define ACC2CUDA_ANALYSIS_ALIASQUERY_H

#include "acc2cuda/Analysis/Dependence.h"

namespace acc2cuda {

enum class AccessKind : std::uint8_t { Read, Write, Any };

/// Some of the accesses that a statement and its callees make. Those of their own local variables,
/// and of LaunchContext::Copies, are in no set.
struct AccessSet {
  AccessKind Kind = AccessKind::Any;
  /// Only those that this part of the statement's text makes, or calls.
  std::optional<TokenRange> Within;
  /// Only those that come by way of this variable to what it is or, for a pointer or a container,
  /// to its elements.
  const Variable *Through = nullptr;
  /// Or all but those.
  const Variable *NotThrough = nullptr;
};

bool hasAccesses(const Stmt &S, const AccessSet &Set, const LaunchContext &Known);

/// What a condition may compare: whole allocations, or also the bytes that are really touched.
enum class Granularity : std::uint8_t { Allocations, Bytes };

struct AliasResult {
  enum Kinds : std::uint8_t { No, NoIf, Maybe };
  Kinds Kind = No;
  /// For NoIf. The host can test them once the statement's data is mapped.
  std::vector<Condition> Conditions;
  /// Addresses for the host. The conditions hold if each leads into an allocation of its own. It is
  /// empty where that would not be enough.
  std::vector<HostExpr> Objects;
};

AliasResult mayAlias(const Stmt &S, const AccessSet &One, const AccessSet &Other,
                     const LaunchContext &Known, Granularity Compared = Granularity::Allocations);

/// The same for V's accesses against those by all other names, where one of the two is a write.
AliasResult mayConflictWithOthers(const Stmt &S, const Variable &V, const LaunchContext &Known,
                                  Granularity Compared = Granularity::Allocations);

/// A number that the answers above take to be no pointer's array of one element, since no code in
/// sight takes its address. Only a launch can confirm that.
struct LoneScalar {
  const Variable *Scalar = nullptr;
  /// The variables and members that must not lead there; `*` stands for any pointer.
  std::set<std::string> Pointers;
};

std::vector<LoneScalar> loneScalarsOf(const Stmt &S, const LaunchContext &Known);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ALIASQUERY_H
