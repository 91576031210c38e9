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
  /// A tile's side at a time to each block. The index has a value only within a ForEachOutput.
  Tiled,
  /// Several consecutive ones to each thread. The index has a value only within a ForEachInStrip.
  Strips,
  /// The outer loops of a segmented reduction, and an inner one.
  Outputs,
  Terms,
};

/// Where a thread's outputs lie in its block's tile. runtime/include/acc2cuda/device/tiles.h says.
struct TileLayout {
  enum Kinds : std::uint8_t { Square, Matrix, Warp, Line };
  static constexpr unsigned LineThreads = 128;
  static constexpr unsigned LineRun = 9;

  Kinds Kind = Square;
  /// For the first two: a thread's outputs along each side.
  unsigned Size = 4;
  /// For Square: the elements that a thread loads several at a time, if any.
  const Type *Element = nullptr;

  unsigned side() const { return Kind == Line ? LineThreads * LineRun : 16 * Size; }
  unsigned outputs() const { return Kind == Line ? LineRun : Size * Size; }
};

/// An element that the user's code reads, as a function of some loops' indices.
struct LoadFunction {
  /// For the variable that holds what is loaded.
  std::string Name;
  std::vector<const Variable *> Indices;
  /// The scalars that Element needs, in order, with their values.
  std::vector<std::pair<const Variable *, TokenRange>> Definitions;
  TokenRange Element;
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
  /// For Tiled. The loop along Gang has the tile's columns.
  TileLayout Tile;
  /// For Strips.
  unsigned StripSize = 0;
  /// The launch has a thread for each iteration, or strip.
  bool IsCovered = false;
  /// A BatchedLoop on the same tokens deals out the iterations.
  bool IsBatched = false;
  /// Of several headers: a lane takes at most one iteration of the rest, and runs all of the first.
  bool KeepsFirst = false;

  const Stmt &body() const { return *Headers.back().Loop->Children.front(); }
};

/// A loop to unroll otherwise than nvcc would.
struct Unroll {
  static constexpr OpInfo Info{"Unroll", Syntax::Overlay, Side::Device};
  /// 1, 4, 8, or 0 for all of it.
  unsigned Times = 0;
};

/// A loop that runs in batches, each of which starts with its loads. It may be a Loop's child.
struct BatchedLoop {
  static constexpr OpInfo Info{"BatchedLoop", Syntax::Overlay, Side::Device};
  CountedLoop Header;
  std::vector<LoadFunction> Loads;
  /// None for a sequential loop.
  Axes Along = 0;
  /// The iterations in a thread's batch, or 0 if the block loads one for all into shared memory.
  unsigned Size = 0;
  bool HasContinue = false;
};

/// In a Lockstep loop: a thread with no iteration of its own goes no further.
struct SkipIdle {
  static constexpr OpInfo Info{"SkipIdle", Syntax::Statement, Side::Device};
  const Variable *Index = nullptr;
};

/// Declares a constant array again, so that the device's compiler knows its values.
struct DeclareConstants {
  static constexpr OpInfo Info{"DeclareConstants", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
  std::string Name;
  /// In braces, and with no name in it once macros are expanded.
  TokenRange Initialiser;
};

/// Declares a pointer to a block's copy of some elements that the kernel only reads.
struct StageTable {
  static constexpr OpInfo Info{"StageTable", Syntax::Statement, Side::Device, true};
  const Variable *Var = nullptr;
  std::string Name;
  std::int64_t Start = 0;
  std::int64_t Length = 0;
  /// Length, or 0 where the kernel's loops are empty.
  HostExpr Count;
};

/// The body of a nest, for each iteration of a strip.
struct ForEachInStrip {
  static constexpr OpInfo Info{"ForEachInStrip", Syntax::Overlay, Side::Device};
  const Variable *Index = nullptr;
  /// Each iteration has its own test, so that few loads are under way and few registers in use.
  bool IsGuarded = false;
};

/// Runs its children once for each output of a register tile, with the tiled loops' indices.
struct ForEachOutput {
  static constexpr OpInfo Info{"ForEachOutput", Syntax::List, Side::Device};
  std::vector<const Variable *> Indices;
  unsigned Count = 0;
  /// Scalars that stand for the output's element of their DeclareTile.
  std::vector<const Variable *> Bound;
  /// Scalars whose last value goes there.
  std::vector<const Variable *> Saved;
  /// Past the loops' ends, an output is otherwise a repeat of another.
  bool SkipsMissing = false;
  /// It is in a Slide, where a thread has other outputs.
  bool IsInRuns = false;
};

/// An array that holds a scalar's value for each output of a register tile.
struct DeclareTile {
  static constexpr OpInfo Info{"DeclareTile", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
  unsigned Count = 0;
};

/// Declares an operand of a product, whose indices are a tiled loop's and the shared loop's.
struct DeclarePanels {
  static constexpr OpInfo Info{"DeclarePanels", Syntax::Statement, Side::Device};
  LoadFunction Load;
  bool IsContiguousInSteps = false;
};

/// The loop that a tile's outputs share, with its operands in shared memory.
struct ForEachStep {
  static constexpr OpInfo Info{"ForEachStep", Syntax::Overlay, Side::Device, true};
  CountedLoop Header;
  std::vector<std::string> Panels;
  /// If set, the loop only adds the product of a row's panel and a column's to this scalar, which
  /// the matrix units do in its place.
  const Variable *Sum = nullptr;
};

/// Declares an operand that slides along a line, whose indices are that loop's and the shared
/// one's.
struct DeclareWindow {
  static constexpr OpInfo Info{"DeclareWindow", Syntax::Statement, Side::Device};
  LoadFunction Load;
  bool IsBackward = false;
};

/// The loop that a line's outputs share, for which each thread takes a run of neighbours.
struct Slide {
  static constexpr OpInfo Info{"Slide", Syntax::Overlay, Side::Device, true};
  CountedLoop Header;
  /// Of the tiled loop.
  const Variable *Index = nullptr;
  /// The scalars of each output that go to that thread, and come back.
  std::vector<const Variable *> Exchanged;
  std::vector<std::string> Windows;
};

/// Reads an element for each output of a tile, down its columns. The indices are row and column.
struct LoadTransposed {
  static constexpr OpInfo Info{"LoadTransposed", Syntax::Statement, Side::Device, true};
  LoadFunction Load;
};

/// Writes those elements back.
struct StoreTransposed {
  static constexpr OpInfo Info{"StoreTransposed", Syntax::Statement, Side::Device, true};
  LoadFunction Load;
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
};

/// Gives a block its own copies of an array or a scalar, in shared memory, if they fit.
struct PrivatiseArray {
  static constexpr OpInfo Info{"PrivatiseArray", Syntax::Statement, Side::Device, true};
  StagedArray Array;
  /// How the updates combine. Copy.Var is set for a clause's reduction, and tells its extent. Such
  /// copies end in ReduceGangs, and others in FlushArray.
  Reduction By;
  /// Of the numbers that are updated.
  const Type *Element = nullptr;
};

/// An expression or a statement that combines Value with an element of such an array.
struct UpdatePrivatised {
  static constexpr OpInfo Info{"UpdatePrivatised", Syntax::Overlay, Side::Device};
  const Variable *Var = nullptr;
  TokenRange Target;
  /// Empty for 1.
  TokenRange Value;
  bool Subtracts = false;
  bool IsStatement = true;
};

/// Combines those copies with the array.
struct FlushArray {
  static constexpr OpInfo Info{"FlushArray", Syntax::Statement, Side::Device, true};
  const Variable *Var = nullptr;
};

/// A block's queue for statements that need a number from a counter.
struct DeclareAppender {
  static constexpr OpInfo Info{"DeclareAppender", Syntax::Statement, Side::Device, true};
  std::string Name;
  TokenRange Counter;
  /// It receives the counter's old value, or else its new one.
  const Variable *Slot = nullptr;
  bool GetsOldValue = true;
  /// The thread's other variables that the statements use.
  std::vector<const Variable *> Saved;
  TokenRange Statements;
};

/// In the place of the atomic capture and those statements.
struct Append {
  static constexpr OpInfo Info{"Append", Syntax::Overlay, Side::Device};
  std::string Name;
  std::vector<const Variable *> Saved;
};

/// Takes the numbers, and runs the statements.
struct FlushAppender {
  static constexpr OpInfo Info{"FlushAppender", Syntax::Statement, Side::Device, true};
  std::string Name;
};

/// For a kernel with LaunchShape::Segments.
struct DeclareSegments {
  static constexpr OpInfo Info{"DeclareSegments", Syntax::Statement, Side::Device};
  Axes Lanes = 0;
};

/// Before a loop of Terms.
struct BeginSegment {
  static constexpr OpInfo Info{"BeginSegment", Syntax::Statement, Side::Device};
  std::vector<Reduction> Reductions;
};

/// After one. An output's lanes wait for each other here.
struct EndSegment {
  static constexpr OpInfo Info{"EndSegment", Syntax::Statement, Side::Device};
  std::vector<Reduction> Reductions;
};

/// Statements that one of an output's threads runs.
struct LeadSegment {
  static constexpr OpInfo Info{"LeadSegment", Syntax::Overlay, Side::Device};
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
  /// Those that have a PrivatiseArray and no accumulator.
  std::vector<const Variable *> Privatised;
  /// Its results stay on the device, as futures.
  bool Keeps = false;
};

/// Declares a scalar with the value of its Future parameter.
struct LoadFuture {
  static constexpr OpInfo Info{"LoadFuture", Syntax::Statement, Side::Device};
  const Variable *Var = nullptr;
  /// It is what the kernel's own result for Var starts from.
  bool IsResult = false;
};

/// Ends the kernel if its Guard parameter shows that it was launched on a wrong guess.
struct SkipIfCancelled {
  static constexpr OpInfo Info{"SkipIfCancelled", Syntax::Statement, Side::Device};
};

/// An assignment whose value a later part of a fused kernel may take from a register.
struct RoundStore {
  static constexpr OpInfo Info{"RoundStore", Syntax::Overlay, Side::Device};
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
