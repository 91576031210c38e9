// The table of directives and clauses that parsing and the legality checks both read.

#ifndef ACC2CUDA_LIB_DIRECTIVE_GRAMMAR_H
#define ACC2CUDA_LIB_DIRECTIVE_GRAMMAR_H

#include "acc2cuda/Directive/Directive.h"

#include <initializer_list>
#include <span>

namespace acc2cuda::grammar {

template <typename Enum> class SetOf {
public:
  constexpr SetOf() = default;
  constexpr SetOf(std::initializer_list<Enum> Members) {
    for (const Enum Member : Members)
      Bits |= bit(Member);
  }

  constexpr bool contains(Enum Member) const { return (Bits & bit(Member)) != 0; }
  constexpr bool empty() const { return Bits == 0; }
  constexpr SetOf operator|(SetOf Other) const {
    Other.Bits |= Bits;
    return Other;
  }

private:
  static constexpr std::uint64_t bit(Enum Member) {
    return std::uint64_t{1} << static_cast<unsigned>(Member);
  }

  std::uint64_t Bits = 0;
};

using ClauseSet = SetOf<ClauseKind>;

/// What a clause takes in parentheses.
enum class Form : std::uint8_t {
  Nothing,
  Variables,
  Reduction,
  Expression,
  OptionalExpression,
  Sizes,
  Collapse,
  Gang,
  /// Of worker and vector.
  LevelSize,
  Queues,
  Default,
  DeviceTypes,
  Name,
};

enum class Trait : std::uint8_t {
  Repeatable,
  /// May follow `device_type`.
  PerDevice,
};

enum class Modifier : std::uint8_t { Readonly, Zero, Always, AlwaysIn, AlwaysOut, Capture };

struct ClauseRule {
  ClauseKind Kind;
  std::string_view Name;
  Form Takes;
  SetOf<Trait> Is;
  SetOf<Modifier> Modifiers;
};

struct DirectiveRule {
  DirectiveKind Kind;
  std::string_view Name;
  ClauseSet Allowed;
  /// If not empty, one of these must appear.
  ClauseSet NeedsOneOf;
  /// Forbidden by the specification, but found in real programs.
  ClauseSet Tolerated;
};

template <typename Value> struct Spelling {
  std::string_view Name;
  Value Means;
};

std::span<const DirectiveRule> directives();
std::span<const ClauseRule> clauses();
std::span<const Spelling<Modifier>> modifiers();
std::span<const Spelling<ReductionOperator>> reductionOperators();
/// Each maps to the name that Clause::Names gives it.
std::span<const Spelling<std::string_view>> deviceTypes();

const DirectiveRule &ruleOf(DirectiveKind Kind);
const ClauseRule &ruleOf(ClauseKind Kind);

/// The clause that a word names on a directive, whether or not it is allowed there.
std::optional<ClauseKind> clauseNamed(std::string_view Word, DirectiveKind On);

/// Whether `device_type` starts a group of clauses, as opposed to naming a device to act on.
bool hasDeviceGroups(DirectiveKind Kind);

std::vector<std::string_view> namesIn(ClauseSet Set);

/// The candidate that Word is a likely misspelling of, or an empty string.
std::string_view closest(std::string_view Word, std::span<const std::string_view> Candidates);

std::string inQuotes(std::string_view Text);
/// "'a', 'b' or 'c'".
std::string alternatives(std::span<const std::string_view> Names);

} // namespace acc2cuda::grammar

#endif // ACC2CUDA_LIB_DIRECTIVE_GRAMMAR_H
