// The kinds of node in a kernel or a routine.
//
// All threads of a gang run the code between partitioned loops together, each on its own copy of
// the gang's scalars, so all reach every barrier. Only a statement that changes memory is left to
// the first thread, which then shares any scalars it changed. The threads that run a statement
// together are its team: the block in a gang, the lanes in a worker, none in a vector loop.

#ifndef ACC2CUDA_IR_DEVICEOPS_H
#define ACC2CUDA_IR_DEVICEOPS_H

#include "acc2cuda/Analysis/Patterns.h"
#include "acc2cuda/IR/Kernel.h"
#include "acc2cuda/IR/Op.h"

namespace acc2cuda {

/// A thread's outputs along each of the two axes of a register tile.
constexpr unsigned TileSize = 4;

/// How iterations fall to threads.
enum class Distribution : std::uint8_t {
  /// One to each in turn.
  Cyclic,
  /// gang(static:chunk).
  Chunked,
  /// gang(static:*), where another such loop must find the same iterations in the same gangs.
  Blocked,
  /// As Cyclic, but all threads of a block take the same number of turns, so that they can meet.
  Lockstep,
  /// TileSize at a time. The index has a value only within a ForEachOutput.
  Tiled,
};

/// An array of which a block keeps a part in shared memory.
struct StagedArray {
  const Variable *Var = nullptr;
  /// If this fails on the host, the kernel goes to the array itself.
  HostExpr Condition;
};

struct CachedWindow {
  StagedArray Array;
  std::string Name;
  /// For each dimension. A start is empty for 0.
  std::vector<TokenRange> Starts;
  std::vector<std::int64_t> Lengths;
};

namespace op {

/// Tightly nested loops whose iterations, as one sequence, are dealt out along some axes.
struct Loop {
  static constexpr OpInfo Info{"Loop", Syntax::Overlay, Side::Device};
  /// Outermost first. For a range-based loop, only Loop and Index are set.
  std::vector<CountedLoop> Headers;
  Axes Along = 0;
  Distribution How = Distribution::Cyclic;
  /// For Chunked.
  TokenRange Chunk;

  const Stmt &body() const { return *Headers.back().Loop->Children.front(); }
};

/// A sequential loop to unroll 8 times, which is further than nvcc would.
struct Unroll {
  static constexpr OpInfo Info{"Unroll", Syntax::Overlay, Side::Device};
};

/// Runs its children once for each output of a register tile, with the tiled loops' indices.
struct ForEachOutput {
  static constexpr OpInfo Info{"ForEachOutput", Syntax::List, Side::Device};
  /// Outermost first, each with whether it runs along x.
  std::vector<std::pair<const Variable *, bool>> Indices;
  /// Scalars that stand for the output's element of their DeclareTile.
  std::vector<const Variable *> Bound;
  /// Scalars whose last value goes there.
  std::vector<const Variable *> Saved;
  /// Past the loops' ends, an output is otherwise a repeat of another.
  bool SkipsMissing = false;
};

/// An array that holds a scalar's value for each output of a register tile.
struct DeclareTile {
  static constexpr OpInfo Info{"DeclareTile", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
};

/// Declares a scalar that stands for an element of an array, up to a StoreElement.
struct LoadElement {
  static constexpr OpInfo Info{"LoadElement", Syntax::Statement, Side::Device};
  const Variable *Into = nullptr;
  TokenRange Element;
  /// The element need not exist unless this loop has an iteration.
  std::optional<CountedLoop> IfRuns;
};

struct StoreElement {
  static constexpr OpInfo Info{"StoreElement", Syntax::Statement, Side::Device};
  const Variable *From = nullptr;
  TokenRange Element;
  std::optional<CountedLoop> IfRuns;
};

struct Declare {
  static constexpr OpInfo Info{"Declare", Syntax::Statement, Side::Device};
  PrivateCopy Copy;
};

/// A declaration, or a statement that opens with one, with variables that a team shares.
struct ShareDeclared {
  static constexpr OpInfo Info{"ShareDeclared", Syntax::Overlay, Side::Device};
  const Stmt *Declaration = nullptr;
  Axes Team = 0;
  std::vector<PrivateCopy> Copies;
};

/// Declares a constant with a variable's value.
struct Save {
  static constexpr OpInfo Info{"Save", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
  std::string Name;
};

/// Hides a routine's parameter behind a team's copy of its saved value.
struct ShareParameter {
  static constexpr OpInfo Info{"ShareParameter", Syntax::Statement, Side::Device, true};
  PrivateCopy Copy;
  Axes Team = 0;
  std::string Saved;
};

/// Gives all of a team the value of a scalar that some thread has changed since it was saved.
struct Merge {
  static constexpr OpInfo Info{"Merge", Syntax::Statement, Side::Device, true};
  const Variable *Var = nullptr;
  Axes Team = 0;
  std::string Saved;
};

struct Barrier {
  static constexpr OpInfo Info{"Barrier", Syntax::Statement, Side::Device, true};
  Axes Team = 0;
};

/// Statements that only a team's first thread runs.
struct Single {
  static constexpr OpInfo Info{"Single", Syntax::Overlay, Side::Device, true};
  Axes Team = 0;
  /// The team's scalars that they change.
  std::vector<const Variable *> Shares;
  bool WaitsAfter = true;
};

/// The same for an expression, whose value all of the team get.
struct SingleExpression {
  static constexpr OpInfo Info{"SingleExpression", Syntax::Overlay, Side::Device, true};
  Axes Team = 0;
  std::vector<const Variable *> Shares;
  /// The team needs the object that it yields, and not a copy of its value.
  bool SharesAddress = false;
};

/// A call of a routine with partitioned loops, which the whole team makes.
struct TeamCall {
  static constexpr OpInfo Info{"TeamCall", Syntax::Overlay, Side::Device, true};
  /// A vector routine, called where a gang may have several workers.
  bool IsForFirstWorker = false;
  /// The team's scalars that its arguments change, which the other workers then need.
  std::vector<const Variable *> Shares;
};

/// As a statement of a list: declares a constant with the value of its tokens.
struct Bind {
  static constexpr OpInfo Info{"Bind", Syntax::Overlay, Side::Device};
  std::string Name;
};

/// The statement under an atomic directive.
struct Atomic {
  static constexpr OpInfo Info{"Atomic", Syntax::Overlay, Side::Device};
  const Stmt *Construct = nullptr;
  AtomicOperation Operation;
  /// The array of a PrivatiseArray that takes the update.
  const Variable *PrivatisedIn = nullptr;
};

/// Gives a block its own counters for an array, in shared memory.
struct PrivatiseArray {
  static constexpr OpInfo Info{"PrivatiseArray", Syntax::Statement, Side::Device, true};
  StagedArray Array;
};

/// Adds those counters to the array.
struct FlushArray {
  static constexpr OpInfo Info{"FlushArray", Syntax::Statement, Side::Device, true};
  const Variable *Var = nullptr;
};

/// A cache directive, with any statement under it.
struct Cache {
  static constexpr OpInfo Info{"Cache", Syntax::Overlay, Side::Either};
  const Stmt *Directive = nullptr;
  /// The team that arrives at it.
  Axes Team = 0;
  std::vector<CachedWindow> Windows;
  /// The indices of Lockstep loops. A thread with no iteration of its own goes no further.
  std::vector<const Variable *> SkipsIdle;
};

/// For a reduction that ReduceGangs ends.
struct DeclareAccumulator {
  static constexpr OpInfo Info{"DeclareAccumulator", Syntax::Statement, Side::Device};
  Reduction Of;
};

/// Combines the threads' accumulators into the kernel's results.
struct ReduceGangs {
  static constexpr OpInfo Info{"ReduceGangs", Syntax::Statement, Side::Device, true};
  std::vector<Reduction> Reductions;
};

/// Before a loop or a call in which the threads along Across each accumulate a share.
struct BeginReduction {
  static constexpr OpInfo Info{"BeginReduction", Syntax::Statement, Side::Device};
  Reduction Of;
  Axes Across = 0;
};

struct EndReduction {
  static constexpr OpInfo Info{"EndReduction", Syntax::Statement, Side::Device, true};
  Reduction Of;
  Axes Across = 0;
  Axes Team = 0;
};

/// Declares a thread's own copy of a Parameter that IsResult, with its first value.
struct LoadResult {
  static constexpr OpInfo Info{"LoadResult", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
};

struct StoreResult {
  static constexpr OpInfo Info{"StoreResult", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
};

/// Runs its children in the thread that had a Cyclic loop's last iteration.
struct LastIteration {
  static constexpr OpInfo Info{"LastIteration", Syntax::Statement, Side::Device};
  CountedLoop Header;
  Axes Along = 0;
  /// The index is a result too.
  bool StoresIndex = false;
};

} // namespace op

} // namespace acc2cuda

#endif // ACC2CUDA_IR_DEVICEOPS_H
