// Every decision about a program: what data moves, which loops go on which axes, and what each
// kernel is given. Emit turns a Plan into text and decides nothing.

#ifndef ACC2CUDA_PLAN_PLAN_H
#define ACC2CUDA_PLAN_PLAN_H

#include "acc2cuda/Analysis/Effects.h"
#include "acc2cuda/Plan/Data.h"
#include "acc2cuda/Plan/Kernel.h"

namespace acc2cuda {

/// A variable that host code in a region must not share with the code around it.
struct HostCopy {
  const Variable *Var = nullptr;
  bool IsInitialised = false;
  std::optional<Dimension> Section;
};

/// For -acc=multicore: how a loop's iterations are shared among threads, in the host's words.
struct Threading {
  /// If this fails, one thread runs them all.
  std::string Condition;
  /// If this fails, the loop runs as it is written, with no copies of its scalars or its bound.
  std::string PlainUnless;
  std::vector<std::string> Firstprivate;
  std::vector<std::string> Lastprivate;
  std::vector<std::pair<ReductionOperator, std::string>> Reductions;
  /// Run before the loop, since OpenMP leaves the index of an empty loop undefined.
  TokenRange Start;

  friend bool operator==(const Threading &, const Threading &) = default;
};

/// A loop as the host runs it.
struct HostLoop {
  const Stmt *Loop = nullptr;
  /// The loop with its directives.
  TokenRange Range;
  std::vector<HostCopy> Copies;
  std::optional<Threading> Threads;
};

/// The region as the host runs it when no device does.
struct HostVersion {
  std::vector<HostCopy> Copies;
  std::vector<HostLoop> Loops;
};

/// A variable private to a region, which one kernel leaves for another in device memory.
struct Temporary {
  const Variable *Var = nullptr;
  bool IsInitialised = false;
  /// Its declaration, if that is in the region.
  const Stmt *Declaration = nullptr;
  /// A kernel takes the place of that declaration, so the host has no such variable.
  bool IsDeclaredByKernel = false;
  /// It is a pointer of the program's, which ends with the host's address for its last value.
  bool IsResult = false;
};

/// A scalar of the program's that the host changes between launches. The device may have a copy.
struct HostResult {
  const Variable *Var = nullptr;
  bool StartsFromDevice = false;
  bool EndsOnDevice = false;
};

/// A loop that is declared parallel, though its text shows that its iterations conflict.
struct Conflict {
  const Stmt *Loop = nullptr;
  std::string Reason;
  std::string Remedy;
};

/// A directive that the host carries out.
struct ConstructPlan {
  const Stmt *Construct = nullptr;
  std::vector<StructOfMembers> Structs;
  /// In the order in which they are to be carried out.
  std::vector<DataItem> Data;

  /// A compute construct's kernels. The host runs the rest of its statements, between launches.
  std::vector<Kernel> Kernels;
  std::vector<HostCopy> LauncherCopies;
  std::vector<Temporary> Temporaries;
  std::vector<HostResult> HostResults;
  /// Numbers that the host reads first, from the device if they are present.
  VariableSet Current;
  /// Where the host reads one of those, or a scalar that is in device memory.
  std::vector<const Expr *> Fetches;
  HostVersion Fallback;
  /// Threads have their own copies of scalars. If this fails once Data is mapped, a pointer may
  /// lead to one, and Aliased maps what more it needs and runs instead.
  std::string AliasedUnless;
  std::shared_ptr<ConstructPlan> Aliased;
  /// Nothing that the host does next could tell whether the kernels have finished.
  bool RunsAhead = false;
  /// For -gpu=autocompare: the host runs the region after the device has.
  bool IsCompared = false;
  /// For -acc-check, which reports them when the region runs.
  std::vector<Conflict> Conflicts;
};

struct FunctionPlan {
  const AnnotatedFunction *Source = nullptr;
  std::vector<ConstructPlan> Constructs;
  /// How its loops and atomics run when device code calls it.
  std::optional<DeviceBody> Routine;
  /// How they run when the host calls it, where the text for the device does not serve for both.
  HostVersion RoutineOnHost;
  /// Statements after which the host waits for regions that ran ahead.
  std::vector<const Stmt *> CatchUps;
  /// Calls whose regions all run ahead, though their functions would wait for them.
  std::vector<const Stmt *> CallsAhead;
};

/// Statements and variables that are not in the program.
struct MadeUp {
  std::deque<Stmt> Statements;
  std::deque<Variable> Variables;
};

struct Plan {
  MadeUp Made;
  std::vector<FunctionPlan> Functions;
  std::vector<ConstructPlan> GlobalDeclares;
};

struct PlanOptions {
  bool ForDevice = true;
  bool UsesHostThreads = false;
  bool PointersAreSafe = false;
  bool HeapIsManaged = false;
  bool Optimise = true;
  bool Checks = false;
  bool Compares = false;
  bool PinsLines = false;
};

Plan makePlan(const Program &P, Diagnostics &Report, const PlanOptions &Options);

/// One line for each loop that is spread, such as "x: gang, vector (blockIdx.x, threadIdx.x)".
std::vector<std::string> describeSchedule(const Kernel &K);
/// With a launch, the sizes are those that it has when the loops are long.
std::string describeAxes(Axes Set, const LaunchPlan *Launch = nullptr);
std::string dumpPlan(const Plan &Whole, const SourceText &Source);

} // namespace acc2cuda

#endif // ACC2CUDA_PLAN_PLAN_H
