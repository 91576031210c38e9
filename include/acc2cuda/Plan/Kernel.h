// The plan of device code: one kernel, or the body of one routine.
//
// All threads of a gang run the code between partitioned loops together, each on its own copy of
// the gang's scalars, so all reach every barrier. Only a statement that changes memory is left to
// the first thread, which then shares any scalars it changed. The threads that run a statement
// together are its team: the block in a gang, the lanes in a worker, none in a vector loop.

#ifndef ACC2CUDA_PLAN_KERNEL_H
#define ACC2CUDA_PLAN_KERNEL_H

#include "acc2cuda/Analysis/Patterns.h"
#include "acc2cuda/Analysis/Scalars.h"
#include "acc2cuda/IR/Axes.h"
#include "acc2cuda/Program/Program.h"

namespace acc2cuda {

/// `[Start:Length]`, as expressions for the host.
struct Dimension {
  std::string Start;
  std::string Length;
  /// The dimension before holds pointers to the rows of this one.
  bool IsIndirect = false;
  /// Both are constants, which device code can name too.
  bool IsConstant = false;
};

enum class Owner : std::uint8_t { Gang, Worker, Thread };
enum class Memory : std::uint8_t { Local, Shared, Global };

/// A private copy of a variable, or of a section of it.
struct PrivateCopy {
  const Variable *Var = nullptr;
  std::optional<Dimension> Section;
  Owner For = Owner::Thread;
  Memory In = Memory::Local;
  /// firstprivate: it starts with the host's value.
  bool IsInitialised = false;
  /// Tells apart the copies of one kernel.
  unsigned Number = 0;
  /// PointerSummary::Table, if the host's value holds pointers.
  std::string Pointers;
};

struct Reduction {
  ReductionOperator Operator = ReductionOperator::Sum;
  /// The accumulator. For an element or a member, Copy.Var is made up and Mentions are where the
  /// loop names the target.
  PrivateCopy Copy;
  std::vector<TokenRange> Mentions;
  /// The element or member as the clause has it.
  TokenRange Target;
  /// The variable is private already, and every thread accumulates in its own copy.
  bool IsInPlace = false;
  /// For a kernel's reduction: the threads of a gang end with one value, not a share each.
  bool IsGangWide = false;
  NaNRule NaNs = NaNRule::Skips;
};

/// Tightly nested loops whose iterations, as one sequence, are dealt out along some axes.
struct Partition {
  /// For a range-based loop, only Loop and Index are set.
  std::vector<CountedLoop> Loops;
  Axes Along = 0;
  /// gang(static:).
  TokenRange Chunk;
  /// gang(static:*), where another such loop must find the same iterations in the same gangs.
  bool IsDealtEvenly = false;
};

/// What happens around one loop.
struct LoopPlan {
  /// The loop with its directives.
  TokenRange Range;
  /// Has no loops if the loop runs in order.
  Partition Spread;
  /// The team that arrives at the loop.
  Axes Team = 0;
  std::vector<PrivateCopy> Privates;
  std::vector<Reduction> Reductions;
  /// Scalars of the team that some iteration may change, and that are read afterwards.
  std::vector<const Variable *> Merged;
  bool WaitsBefore = false;
  bool WaitsAfter = false;
};

/// Statements, or one expression, that only a team's first thread runs.
struct Single {
  TokenRange Range;
  Axes Team = 0;
  bool IsExpression = false;
  /// The team needs the object that the expression yields, and not a copy of its value.
  bool SharesAddress = false;
  /// It stands where only one statement may.
  bool NeedsBraces = false;
  /// The team's scalars that it changes.
  std::vector<const Variable *> Shares;
  bool WaitsAfter = true;
};

/// A call of a routine with partitioned loops, which the whole team makes.
struct TeamCall {
  const Expr *Call = nullptr;
  /// If set, the call moves in front of this statement, whose rest is a Single.
  const Stmt *HoistedFrom = nullptr;
  /// A vector routine, called where a gang may have several workers.
  bool IsForFirstWorker = false;
  /// The team's scalars that its arguments change, which the other workers then need.
  std::vector<const Variable *> Shares;
};

/// A declaration, or a routine's body for its parameters, with variables that a team shares.
struct TeamDeclaration {
  const Stmt *Declaration = nullptr;
  Axes Team = 0;
  std::vector<PrivateCopy> Copies;
};

struct Atomic {
  const Stmt *Construct = nullptr;
  AtomicOperation Operation;
  /// The entry of Kernel::Gathered that takes the update.
  const Variable *GatheredIn = nullptr;
};

/// An array of which a block keeps a part in shared memory.
struct StagedArray {
  const Variable *Var = nullptr;
  /// If this fails on the host, the kernel goes to the array itself.
  std::string Condition;
};

struct CachedWindow {
  const Stmt *Directive = nullptr;
  StagedArray Array;
  /// For each dimension. A start is empty for 0.
  std::vector<TokenRange> Starts;
  std::vector<std::int64_t> Lengths;
  /// Where the array's name is followed by all its subscripts.
  std::vector<TokenRange> Mentions;
};

/// One axis of a launch, as expressions for the host. An empty one is left to the runtime.
struct AxisRequest {
  std::string Trips;
  std::string Blocks;
  std::string Threads;
  /// If this fails, the axis gets one thread.
  std::string Condition;
};

/// A thread's outputs along each of the two axes of a batched kernel.
constexpr unsigned BatchSize = 4;

struct Batching {
  /// The nest's innermost body, and the sequential loop in it with and without its directives.
  const Stmt *Body = nullptr;
  const Stmt *Inner = nullptr;
  const Stmt *InnerLoop = nullptr;
  /// The scalars of which each output has its own.
  std::vector<const Variable *> Carried;
  /// The sequential loop's index, if a statement of Body declares it.
  const Variable *Index = nullptr;
  /// In place of the launch's own.
  std::vector<AxisRequest> Grid;
  /// For the host: what it takes for both loops to be parallel, if anything.
  std::string Condition;
};

struct DeviceBody {
  std::vector<LoopPlan> Loops;
  std::vector<Single> Singles;
  std::vector<TeamCall> Calls;
  std::vector<TeamDeclaration> Declarations;
  std::vector<Atomic> Atomics;
  std::vector<CachedWindow> Caches;
  /// Sequential loops to unroll further than nvcc would.
  std::vector<const Stmt *> Unrolled;
  /// The threads of a nest meet in its body, so all of a block take the same number of turns.
  bool IsInLockstep = false;
  /// The most workers that a gang can have.
  unsigned MaxWorkers = 1;
};

enum class Passing : std::uint8_t {
  Value,
  /// By value, but the device's value if the variable is present.
  CurrentValue,
  /// A pointer, turned into its device address.
  Address,
  /// A pointer that is a device address already.
  DeviceAddress,
  /// A reference to the present copy.
  Reference,
  /// A reference to the region's Temporary.
  Temporary,
  /// A std::vector, a std::span or a closure, whose pointers are turned into device addresses.
  Object,
};

struct Parameter {
  const Variable *Var = nullptr;
  Passing How = Passing::Value;
  /// no_create: the data need not be present.
  bool MayBeAbsent = false;
  /// The Address only bounds other pointers, and may be one past the end of its array.
  bool IsLimit = false;
  /// The kernel works on a private variable of the same name, and stores its result here.
  bool IsResult = false;
  /// It MayBeAbsent, but a kernel that then follows it must fault.
  bool IsPoisonedIfAbsent = false;
  /// The Address is followed only backwards, from what may be one past the end of its array.
  bool IsEnd = false;
  /// The Address only bounds what starts from these pointers or arrays, as the host names them.
  std::vector<std::string> Bounds;
  /// PointerSummary::Table, if it goes by value and holds pointers.
  std::string Pointers;
  /// A function object that kernels change, and so share in device memory.
  bool KeepsChanges = false;
};

struct LaunchPlan {
  /// Each loop has one axis of the whole grid; otherwise Grid is the gangs.
  bool IsNest = false;
  std::vector<AxisRequest> Grid;
  std::string Workers = "1";
  std::string Lanes = "1";
  /// If set, its value is what the other sizes call `acc2cuda_this_lanes`.
  std::string RowLanes;
  /// If this fails, a gang gets one thread.
  std::string ThreadCondition;
  unsigned MaxThreads = 1;
  bool Synchronises = false;
};

/// A form of a kernel for arrays that turn out to be separate.
struct SeparateForm {
  /// For the host.
  std::string Condition;
  std::vector<const Variable *> Restricted;
};

/// A private variable whose value after a nest is that of the last iteration.
struct LastValue {
  const Variable *Var = nullptr;
  /// How many loops of Kernel::Nest stand around the code that sets it.
  unsigned Depth = 0;
  /// It is the index of the next of those loops.
  bool IsIndex = false;
};

/// How many gangs may run a kernel.
enum class Gangs : std::uint8_t {
  One,
  /// The kernel is one loop, whose iterations any number of gangs may share.
  Any,
  /// The specification's model to the letter: every gang runs the code outside gang loops.
  Redundant,
};

struct Kernel {
  /// Consecutive statements of one block.
  std::vector<const Stmt *> Statements;
  TokenRange Range;
  Gangs Count = Gangs::One;
  /// Statements[0] declares a Temporary, which the kernel only initialises.
  bool InitialisesTemporary = false;
  DeviceBody Body;
  std::vector<Parameter> Parameters;
  /// Variables from outside whose value the kernel does not need, and the region's privates.
  std::vector<PrivateCopy> Privates;
  /// Those that combine across gangs when the kernel ends.
  std::vector<Reduction> Reductions;
  std::vector<LastValue> LastValues;
  /// If there are any: the loops down to the innermost that is spread, some perhaps along no axis.
  std::vector<Partition> Nest;
  /// Arrays whose atomic additions a block gathers.
  std::vector<StagedArray> Gathered;
  /// A second form of the kernel, for when both its loops are long.
  std::optional<Batching> Batched;
  /// The parameters to declare `__restrict__`.
  std::vector<const Variable *> Restricted;
  std::optional<SeparateForm> IfSeparate;
  LaunchPlan Launch;
  /// If this fails on the host, a loop may change its own bound, and InOrder runs instead.
  std::string InOrderUnless;
  std::shared_ptr<const Kernel> InOrder;
};

} // namespace acc2cuda

#endif // ACC2CUDA_PLAN_KERNEL_H
