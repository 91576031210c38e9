// The kinds of node in the host's code.

#ifndef ACC2CUDA_IR_HOSTOPS_H
#define ACC2CUDA_IR_HOSTOPS_H

#include "acc2cuda/Analysis/Footprints.h"
#include "acc2cuda/IR/Kernel.h"
#include "acc2cuda/IR/Op.h"
#include "acc2cuda/Program/Program.h"

namespace acc2cuda {

struct ThreadReduction {
  ReductionOperator Operator = ReductionOperator::Sum;
  /// As a clause has it.
  std::string Target;
  bool IsElement = false;
  /// Set for a maximum or minimum that may meet a NaN, of which OpenMP promises nothing.
  std::optional<NaNRule> NaNs;
  /// Then, one of the numbers that it combines.
  HostExpr Number;

  friend bool operator==(const ThreadReduction &, const ThreadReduction &) = default;
};

/// For -acc=multicore: how a loop's iterations are shared among threads.
struct Threading {
  /// If this fails, one thread runs them all.
  HostExpr Condition;
  /// If this fails, the loop runs as it is written, with no copies of its scalars or its bound.
  HostExpr PlainUnless;
  std::vector<std::string> Firstprivate;
  std::vector<std::string> Lastprivate;
  std::vector<ThreadReduction> Reductions;
  /// Run before the loop, since OpenMP leaves the index of an empty loop undefined.
  TokenRange Start;

  friend bool operator==(const Threading &, const Threading &) = default;
};

/// A loop that is declared parallel, though its text shows that its iterations conflict.
struct Conflict {
  const Stmt *Loop = nullptr;
  std::string Reason;
  std::string Remedy;
};

/// Data that a region may change, in one instantiation of its function.
struct ComparedData {
  HostExpr Address;
  const Type *Elements = nullptr;
  std::string Selector;
};

struct FusedParameter {
  /// It has the type of this parameter of this part.
  size_t Part = 0;
  size_t Index = 0;
  std::string Name;
  bool IsMadeUp = false;
};

struct FusedPart {
  /// For each of its kernel's parameters, which of the fused kernel's it is.
  std::vector<size_t> Parameters;
  std::vector<Footprint> Footprints;
};

namespace op {

/// A directive that the host carries out. Its first child lists what is done if it has a device.
/// Its second, if it has a body, lists that: for a compute construct, as it runs with no device.
struct Construct {
  static constexpr OpInfo Info{"Construct", Syntax::List, Side::Host};
  const Stmt *Directive = nullptr;
  /// For -acc-check, which reports them when the region runs.
  std::vector<Conflict> Conflicts;
  /// For -gpu=autocompare: the host runs the region after the device has.
  bool IsCompared = false;
  std::vector<ComparedData> Compared;
  /// Those of them that the host changes between launches.
  std::vector<const Variable *> HostScalars;
};

/// A struct of which clauses name members. They keep their places in it.
struct MembersOf {
  static constexpr OpInfo Info{"MembersOf", Syntax::Statement, Side::Host};
  HostExpr Address;
  HostExpr Bytes;

  friend bool operator==(const MembersOf &, const MembersOf &) = default;
};

/// Carries out one item of the construct's clauses.
struct Map {
  static constexpr OpInfo Info{"Map", Syntax::Statement, Side::Host};
  DataItem Item;
};

/// Declares a pointer with the device's address for an operand of use_device.
struct UseDevice {
  static constexpr OpInfo Info{"UseDevice", Syntax::Statement, Side::Host};
  const Operand *Item = nullptr;
  std::string Name;
  /// A second declaration hides the operand's own name.
  bool Hides = false;
};

/// A mention of such an operand.
struct AtDeviceAddress {
  static constexpr OpInfo Info{"AtDeviceAddress", Syntax::Overlay, Side::Host};
  const Expr *Base = nullptr;
  std::string Name;
  /// It must keep the type of its array.
  bool IsWholeArray = false;
};

/// Its first child, or else its second.
struct If {
  static constexpr OpInfo Info{"If", Syntax::Statement, Side::Host};
  HostExpr Condition;
};

/// The same, by FunctionScope::Selector.
struct IfInstantiation {
  static constexpr OpInfo Info{"IfInstantiation", Syntax::Statement, Side::Host};
  std::vector<std::string> Selectors;
};

/// Its child is a Kernel, or Ifs that choose among versions of one.
struct Launch {
  static constexpr OpInfo Info{"Launch", Syntax::Statement, Side::Host};
};

/// Its child is a Sequence, the kernel's body.
struct Kernel {
  static constexpr OpInfo Info{"Kernel", Syntax::Statement, Side::Host};
  const FunctionScope *Place = nullptr;
  const Stmt *Construct = nullptr;
  /// The user's code that it runs.
  const Stmt *Root = nullptr;
  /// Tells its name from those of other versions.
  std::string Suffix;
  std::vector<Parameter> Parameters;
  LaunchShape Shape;
  /// For questions to the analyses about Root.
  LaunchContext Known;
  /// Sequential loops of one statement, whose terms the program allows to be added in any order.
  std::vector<const Stmt *> Unordered;
  /// It runs only where a check at launch finds an alias, and is not worth optimising.
  bool IsFallback = false;
};

/// Reads a number that may be present on the device, for a HostOp::Current.
struct ReadCurrent {
  static constexpr OpInfo Info{"ReadCurrent", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
};

/// A mention, between launches, of a number whose value is the device's.
struct Fetch {
  static constexpr OpInfo Info{"Fetch", Syntax::Overlay, Side::Host};
  enum Sources : std::uint8_t { Current, Present, Temporary };
  const Variable *Var = nullptr;
  Sources From = Present;
};

/// Device memory for a variable private to a region, which one kernel leaves for another.
struct DeclareTemporary {
  static constexpr OpInfo Info{"DeclareTemporary", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
  bool IsInitialised = false;
  /// A kernel takes the place of its declaration, so the host has no such variable.
  bool IsDeclaredByKernel = false;
  /// It is a pointer of the program's, for which a FetchPointer follows.
  bool IsResult = false;
  /// It is a global pointer, and its memory is the mapped copy through which routines see it.
  bool IsMapped = false;
  /// PointerSummary::Table, if the host's value holds pointers.
  std::string Pointers;
};

/// Gives a pointer the host's address for the last value of its temporary.
struct FetchPointer {
  static constexpr OpInfo Info{"FetchPointer", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
};

/// Before the host changes a scalar of the program's between launches. The device may have a copy.
struct BorrowScalar {
  static constexpr OpInfo Info{"BorrowScalar", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
  bool StartsFromDevice = false;
  bool EndsOnDevice = false;
};

struct ReturnScalar {
  static constexpr OpInfo Info{"ReturnScalar", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
  bool EndsOnDevice = false;
};

struct DeclareHostCopy {
  static constexpr OpInfo Info{"DeclareHostCopy", Syntax::Statement, Side::Host};
  HostCopy Copy;
};

/// For the copy of a section.
struct FreeHostCopy {
  static constexpr OpInfo Info{"FreeHostCopy", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
};

/// For -acc=multicore: a loop, with its directives, whose iterations OpenMP shares among threads.
struct ParallelFor {
  static constexpr OpInfo Info{"ParallelFor", Syntax::Overlay, Side::Host};
  const Stmt *Loop = nullptr;
  Threading Threads;
  /// What the loop would need on one core.
  std::vector<HostCopy> Copies;
};

/// From here to the EndDeferring of its list, the host cannot tell whether its regions have run.
struct BeginDeferring {
  static constexpr OpInfo Info{"BeginDeferring", Syntax::Statement, Side::Host};
};

struct EndDeferring {
  static constexpr OpInfo Info{"EndDeferring", Syntax::Statement, Side::Host};
};

/// But it can in the rest of this block.
struct SuspendDeferring {
  static constexpr OpInfo Info{"SuspendDeferring", Syntax::Statement, Side::Host};
  /// The symbol of the function that the block calls, if that may have been marked deferrable.
  std::string Unless;
};

/// From here to the next EndKeeping, the results of reductions are futures.
/// runtime/include/acc2cuda/host/futures.h has the model.
struct BeginKeeping {
  static constexpr OpInfo Info{"BeginKeeping", Syntax::Statement, Side::Host};
};

struct EndKeeping {
  static constexpr OpInfo Info{"EndKeeping", Syntax::Statement, Side::Host};
};

/// Gives a variable a result of the launch before.
struct TakeResult {
  static constexpr OpInfo Info{"TakeResult", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
  unsigned Number = 0;
};

/// Arithmetic, or a compound assignment, whose operands may be futures.
struct Compute {
  static constexpr OpInfo Info{"Compute", Syntax::Overlay, Side::Host};
  const Expr *Of = nullptr;
};

/// An expression that may be a future, where the host needs the number.
struct Await {
  static constexpr OpInfo Info{"Await", Syntax::Overlay, Side::Host};
  bool IsFloat = false;
};

/// Gives a variable the value of any future that it holds.
struct Settle {
  static constexpr OpInfo Info{"Settle", Syntax::Statement, Side::Host};
  const Variable *Var = nullptr;
  bool OnlyIfOld = false;
};

/// A comparison of futures that ends its loop unless it is as Expected, and that the host need not
/// wait for.
struct Guess {
  static constexpr OpInfo Info{"Guess", Syntax::Overlay, Side::Host};
  const Expr *Of = nullptr;
  unsigned Number = 0;
  bool Expected = false;
  /// What the host puts back if it has run too far.
  std::vector<const Variable *> Restored;
};

/// Any other test of such a loop.
struct FollowTest {
  static constexpr OpInfo Info{"FollowTest", Syntax::Overlay, Side::Host};
  unsigned Number = 0;
  bool IsComparison = false;
};

/// One kernel that the runtime may launch for its children, which are copies of Kernels.
struct Fusion {
  static constexpr OpInfo Info{"Fusion", Syntax::Statement, Side::Host};
  enum Arrangements : std::uint8_t {
    /// Each iteration of one nest runs all the parts.
    InOneLoop,
    /// The same for a single loop, only some of whose iterations run one of the first part's.
    Embedded,
    /// Each part has blocks of its own.
    SideBySide,
  };
  Arrangements How = InOneLoop;
  /// Counts those that start with the same kernel, from 1.
  unsigned Number = 1;
  /// In the order in which the parts first have them.
  std::vector<FusedParameter> Parameters;
  std::vector<FusedPart> Parts;
};

} // namespace op

} // namespace acc2cuda

#endif // ACC2CUDA_IR_HOSTOPS_H
