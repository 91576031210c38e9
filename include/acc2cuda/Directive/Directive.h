// One `#pragma acc` line, parsed.
//
// Expressions stay token ranges: the front end has Clang type them in the directive's scope.

#ifndef ACC2CUDA_DIRECTIVE_DIRECTIVE_H
#define ACC2CUDA_DIRECTIVE_DIRECTIVE_H

#include "acc2cuda/Source/Diagnostics.h"

#include <string_view>

namespace acc2cuda {

enum class DirectiveKind : std::uint8_t {
  Parallel,
  Serial,
  Kernels,
  ParallelLoop,
  SerialLoop,
  KernelsLoop,
  Loop,
  Data,
  EnterData,
  ExitData,
  HostData,
  Update,
  Wait,
  Init,
  Shutdown,
  Set,
  Cache,
  Atomic,
  Declare,
  Routine,
};

/// Other spellings map to these: `pcopy` and `present_or_copy` to Copy, `dtype` to DeviceType, and
/// `self` on an update directive to Host.
enum class ClauseKind : std::uint8_t {
  Copy,
  Copyin,
  Copyout,
  Create,
  NoCreate,
  Present,
  Deviceptr,
  Attach,
  Detach,
  Delete,
  DeviceResident,
  Link,
  UseDevice,
  Host,
  Device,
  Private,
  Firstprivate,
  Reduction,
  If,
  Self,
  IfPresent,
  Finalize,
  Default,
  Async,
  Wait,
  NumGangs,
  NumWorkers,
  VectorLength,
  Collapse,
  Gang,
  Worker,
  Vector,
  Seq,
  Independent,
  Auto,
  Tile,
  DeviceType,
  DeviceNum,
  DefaultAsync,
  Bind,
  Nohost,
  Read,
  Write,
  Update,
  Capture,
  /// The list of a cache directive.
  Cache,
};

enum class ReductionOperator : std::uint8_t {
  Sum,
  Product,
  Max,
  Min,
  BitAnd,
  BitOr,
  BitXor,
  And,
  Or,
};

/// `[Start:Length]`, where either may be empty, or `[Start]`.
struct Subscript {
  TokenRange Start;
  TokenRange Length;
  bool IsSection = false;
};

/// An item of a variable list. Base is everything before the last run of brackets, so
/// `s[i].a[0:n][2]` has the base `s[i].a` and two subscripts.
struct Operand {
  TokenRange Range;
  TokenRange Base;
  std::vector<Subscript> Subscripts;
};

/// Words before the colon in a clause, and the word in `default(...)`.
struct Modifiers {
  bool Readonly = false;
  bool Zero = false;
  /// `always` sets both.
  bool AlwaysIn = false;
  bool AlwaysOut = false;
  bool Capture = false;
  bool Force = false;
  bool DefaultNone = false;
  bool DefaultPresent = false;
};

struct Clause {
  ClauseKind Kind = ClauseKind::Copy;
  TokenRange Range;
  Modifiers Has;
  std::vector<Operand> Operands;
  /// Its expressions: the condition, the queues, the sizes, `gang(num:)`. A `*` is an empty range.
  std::vector<TokenRange> Arguments;
  ReductionOperator Operator = ReductionOperator::Sum;
  /// `gang(dim:)`.
  TokenRange Dimension;
  /// `gang(static:)`; an empty range for `*`.
  std::optional<TokenRange> Chunk;
  /// `wait(devnum:)`.
  TokenRange DeviceNumber;
  /// The name in `bind`, without quotes; the types in `device_type` on init, shutdown and set.
  std::vector<std::string> Names;
};

struct Directive {
  DirectiveKind Kind = DirectiveKind::Parallel;
  /// From the word `acc` to the end of the line.
  TokenRange Range;
  /// The clauses that apply to an NVIDIA device: `device_type` groups are already resolved. The
  /// argument of a wait or cache directive is a Wait or Cache clause, always present and first.
  std::vector<Clause> Clauses;
  /// The name in `routine(name)`.
  TokenRange RoutineName;

  const Clause *find(ClauseKind Wanted) const;
  bool has(ClauseKind Wanted) const { return find(Wanted) != nullptr; }

  /// parallel, serial or kernels, combined with loop or not.
  bool isCompute() const;
  bool isKernels() const;
  bool isSerial() const;
  /// loop, combined or not.
  bool isLoop() const;
  /// Whether it applies to the statement that follows.
  bool hasBody() const;

  /// Every non-empty range that is an expression of the base language, in source order.
  std::vector<TokenRange> expressions() const;
};

std::string_view nameOf(DirectiveKind Kind);
std::string_view nameOf(ClauseKind Kind);
/// As written in a clause: "+", "max".
std::string_view nameOf(ReductionOperator Operator);

/// Parses the tokens from `acc` to the end of the line and checks every rule that needs neither
/// types nor the surrounding code. Returns nothing if it reported an error.
std::optional<Directive> parseDirective(const SourceText &Source, TokenRange Range,
                                        Diagnostics &Report);

} // namespace acc2cuda

#endif // ACC2CUDA_DIRECTIVE_DIRECTIVE_H
