// Whether a loop's iterations touch the same memory.

#ifndef ACC2CUDA_ANALYSIS_DEPENDENCE_H
#define ACC2CUDA_ANALYSIS_DEPENDENCE_H

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/HostExpr/HostExpr.h"

#include "llvm/ADT/ArrayRef.h"

namespace acc2cuda {

/// What the caller knows about the code around a loop.
struct LaunchContext {
  const SourceText *Source = nullptr;
  /// False in a routine, for which the host can check nothing.
  bool HasLaunch = true;
  /// Scalars and pointers whose value the host holds when it launches the loop. Generated
  /// conditions and bounds name only these, by their HostName, and arrays.
  VariableSet KnownAtLaunch;
  /// Those of them whose value the host has from the device, as a HostOp::Current.
  VariableSet Current;
  /// -Msafeptr: different pointers never lead to the same memory.
  bool PointersAreSafe = false;
  /// A condition may wait for the device, to learn a pointer that is a member of one of Structs, or
  /// of what a pointer in KnownAtLaunch leads to.
  bool MayAskDevice = false;
  VariableSet Structs;
  /// Scalars of which each thread has its own copy, to which no pointer from outside can lead.
  VariableSet Copies;
  /// Pointers that hold device addresses on the host too.
  VariableSet DevicePointers;

  auto operator<=>(const LaunchContext &) const = default;
};

struct DependenceQuery {
  const Stmt *Loop = nullptr;
  /// The statement that becomes the kernel. Conditions hold for one whole run of it.
  const Stmt *Kernel = nullptr;
  /// Loops around Loop whose iterations are not kept apart by a barrier, so that the two accesses
  /// may come from different iterations of them too.
  std::vector<const Stmt *> Unsynchronised;
  /// Variables whose own storage the caller deals with: privates and reductions. Those that Loop
  /// declares, and those in private clauses within it, need not be listed.
  VariableSet Handled;
};

enum class Verdict : std::uint8_t {
  Independent,
  /// Independent whenever Dependence::Conditions hold.
  Conditional,
  Unknown,
  /// Given enough iterations, one surely reads what another writes. If there are
  /// Dependence::Conditions, there are too few iterations for that whenever they hold.
  Dependent,
};

struct Condition {
  HostExpr Test;
  /// For a remark: "'to' and 'from' do not overlap".
  std::string Meaning;
  /// If it fails, the loop may change its own bound, and must test it in each iteration.
  bool GuardsTripCount = false;
};

/// That all of them hold. It is empty if there are none.
HostExpr conjunction(llvm::ArrayRef<Condition> Conditions);

struct Dependence {
  Verdict Result = Verdict::Unknown;
  std::vector<Condition> Conditions;
  /// Unless independent: the array and the two accesses, or the call, that stand in the way.
  std::string Reason;
  /// What the user could write to lift it, if anything.
  std::string Remedy;
};

/// Never calls a loop independent when two of its iterations may touch the same memory and one of
/// them writes it. Atomic updates of one kind whose value is not captured do not conflict with each
/// other.
Dependence findDependence(const DependenceQuery &Query, const LaunchContext &Known);

/// The elements that a statement touches through a pointer.
struct Extent {
  HostExpr Start;
  /// Never negative.
  HostExpr Length;
  bool IsWritten = false;
  /// Every element is surely written, and none is read before that.
  bool IsOverwritten = false;
  /// The program may touch neither end, so the array may be shorter.
  bool MayOverrun = false;
};

/// Returns nothing if the host cannot bound every subscript.
std::optional<Extent> extentOf(const Stmt &S, const Variable &Pointer, const LaunchContext &Known);

/// Whether S may write anything that a pointer, array or struct leads to.
bool mayWriteThrough(const Stmt &S, const Variable &Base);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_DEPENDENCE_H
