// Every access that a statement makes, with its subscripts as polynomials.
//
// The statement is run once on symbols. Each loop gets a counter that starts at 0 and rises by 1,
// variables are replaced by their values, and callees are entered.

#ifndef ACC2CUDA_ANALYSIS_ACCESSES_ACCESSSUMMARY_H
#define ACC2CUDA_ANALYSIS_ACCESSES_ACCESSSUMMARY_H

#include "Algebra/Constraints.h"
#include "Scalars/VariableUses.h"
#include "acc2cuda/HostExpr/HostExpr.h"

#include <list>

namespace acc2cuda {

enum class SymbolKind : std::uint8_t {
  Counter,
  /// What a variable or other location holds, which the statement does not change.
  Stored,
  /// Operands[0] / Operands[1], as C rounds it.
  Quotient,
  Minimum,
  Maximum,
  /// Operands[0], converted to Ty.
  Converted,
  Unknown,
};

/// What is known on one side of a test, and whether that is all that the test says.
struct Guard {
  Facts Known;
  bool IsExact = false;
};

/// One of the values that a choice may yield.
struct Arm {
  Polynomial Value;
  Guard When;
};

struct SymbolInfo {
  SymbolKind Kind = SymbolKind::Unknown;
  /// It keeps its value for a whole iteration of the innermost of this many loops.
  unsigned Depth = 0;
  /// What it is worked out from.
  std::vector<Polynomial> Operands;
  const Type *Ty = nullptr;
  /// How the host spells it, if it can, provided that it knows Holder's value.
  HostExpr OnHost;
  const Variable *Holder = nullptr;
  /// Of an Unknown that is the outcome of a choice.
  std::vector<Arm> Arms;
  /// Of a Stored symbol: the same in every summary of the statement.
  std::string Key;
  /// A limit of 64 unsigned bits, which may be too large for the host's signed arithmetic.
  bool MayBeHuge = false;
};

/// A value that is taken to lie in the range of a modular type of 32 bits.
struct NoWrap {
  Polynomial Value;
  const Type *Ty = nullptr;

  bool operator==(const NoWrap &) const = default;
};

/// The least and greatest values of an integer type of at most 32 bits.
std::pair<std::int64_t, std::int64_t> limitsOf(const Type &Ty);

/// One step on the way from a variable to a location.
struct Step {
  enum Kinds : std::uint8_t {
    /// The element Index of an array, or of what the step before points to.
    Element,
    Member,
    /// From a pointer or a container to its elements. Index tells unknown pointers apart.
    Follow,
  };
  Kinds Kind = Element;
  Polynomial Index;
  std::string Name;
  /// Of the array, the struct, or the pointer or container.
  const Type *Whole = nullptr;

  bool operator==(const Step &Other) const {
    return Kind == Other.Kind && Index == Other.Index && Name == Other.Name;
  }
  auto operator<=>(const Step &Other) const {
    return std::tie(Kind, Index, Name) <=> std::tie(Other.Kind, Other.Index, Other.Name);
  }
};

struct Place {
  /// Null if the steps start by following a pointer of unknown origin.
  const Variable *Root = nullptr;
  std::vector<Step> Steps;
  /// It is some part of what the steps lead to.
  bool IsVague = false;
  /// It goes through a member that the host code around the statement may not be able to name.
  bool IsConcealed = false;
  /// A callee comes to the root by itself, as a global or a capture, and not by an argument.
  bool IsCalleesOwn = false;
  /// What the subscripts rest on.
  std::vector<NoWrap> Presumed;

  /// The number of steps up to and including the last Follow; 0 for the root's own storage.
  size_t objectLength() const;
  Place prefix(size_t Length) const;
  std::vector<Polynomial> subscripts() const;

  bool operator==(const Place &Other) const {
    return Root == Other.Root && Steps == Other.Steps && IsVague == Other.IsVague;
  }
  /// For lookup only: the order differs from run to run.
  auto operator<=>(const Place &Other) const {
    return std::tie(Root, IsVague, Steps) <=> std::tie(Other.Root, Other.IsVague, Other.Steps);
  }
};

/// When some code runs.
struct Context {
  /// Entries of AccessSummary::Loops, outermost first.
  std::vector<unsigned> Loops;
  /// From loop bounds and guards, outermost first.
  Facts Known;
  /// Consequences of Known that are in a handier form.
  Facts Implied;
  /// 0 if the code runs whenever Known holds; else 1 more than the number of loops around the
  /// innermost guard that Known leaves out.
  unsigned Doubt = 0;
  /// The same for the innermost guard that no loop has any bearing on, such as a flag.
  unsigned Switched = 0;
  bool IsGuarded = false;
};

/// Updates of one kind from Add onwards give the same result in any order.
enum class Atomicity : std::uint8_t {
  None,
  Other,
  Add,
  Multiply,
  Divide,
  And,
  Or,
  Xor,
  ShiftLeft,
  ShiftRight
};

struct Access {
  Place Where;
  bool IsWrite = false;
  const Expr *Written = nullptr;
  /// Null where the memory may be seen as any type.
  const Type *Ty = nullptr;
  /// An entry of AccessSummary::Contexts.
  unsigned When = 0;
  /// Bit d is set if each iteration of the loop at depth d has its own copy.
  std::uint64_t OwnCopies = 0;
  bool IsPrivate = false;
  bool IsReduced = false;
  Atomicity Atomic = Atomicity::None;
  /// The part of the statement's own text that makes it, or calls what does.
  TokenRange Site;
};

/// Something whose effects are not all accesses.
struct Obstacle {
  std::string Reason;
  std::string Remedy;
};

struct LoopSummary {
  const Stmt *Loop = nullptr;
  Symbol Counter = 0;
  /// How many loops lie around it.
  unsigned Depth = 0;
  /// Its entries of AccessSummary::Accesses: the header's from Begin, of which those from Test are
  /// for the bound and the step, and the body's from Body.
  size_t Begin = 0;
  size_t Test = 0;
  size_t Body = 0;
  size_t End = 0;
  /// Its counter's last value, if it runs at all.
  std::optional<Polynomial> Last;
  /// The first in the loop.
  std::optional<Obstacle> Blocked;
};

struct AccessSummary {
  /// Symbols are even. The next odd number stands for the same thing in another iteration.
  std::vector<SymbolInfo> Symbols;
  std::vector<Context> Contexts;
  std::vector<Access> Accesses;
  std::vector<LoopSummary> Loops;
  /// Of the statement, and of the function around it.
  const Uses *Inside = nullptr;
  const Uses *Around = nullptr;
  /// The variables that the statement or its callees declare.
  std::set<const Variable *> Locals;
  /// The roots of addresses that went into a value of which nothing is known, as in `c ? p : q`.
  std::set<const Variable *> Lost;
  /// Locals that stand for objects with no name.
  std::list<Variable> Temporaries;
  /// A jump that the summary cannot follow; nothing else is then to be trusted.
  bool IsTangled = false;

  const SymbolInfo &info(Symbol S) const { return Symbols[S / 2]; }
  const Context &contextOf(const Access &A) const { return Contexts[A.When]; }
  const LoopSummary *find(const Stmt &Loop) const;
  unsigned depthOf(const Polynomial &P) const;

  /// The symbols of these polynomials, and those of quotients and extrema among them.
  std::set<Symbol> symbolsBehind(const std::vector<Polynomial> &Mentioned) const;

  /// Known, and what follows from the meaning of the symbols in it and in Also.
  Facts withDefinitions(Facts Known, const std::vector<Polynomial> &Also = {}) const;
  bool proves(const Facts &Known, const Polynomial &P) const;
  /// The same, where each symbol is also known to lie in its type's range.
  bool provesByTypes(const Facts &Known, const Polynomial &P) const;
  bool provesInRange(const Facts &Known, const NoWrap &Claim) const;

  /// All that is known when an access happens.
  Facts factsAt(const Access &A) const;
};

/// Worked out once for each statement.
const AccessSummary &accessSummaryOf(const Stmt &S);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_ACCESSES_ACCESSSUMMARY_H
