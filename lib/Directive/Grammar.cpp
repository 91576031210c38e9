// OpenACC 3.3 for C and C++, with the data modifiers and `atomic if` of 3.4, as tables.

#include "Grammar.h"

#include "llvm/ADT/StringRef.h"

#include <algorithm>

namespace acc2cuda::grammar {
namespace {

using enum ClauseKind;
using enum Trait;
using M = Modifier;
using D = DirectiveKind;

constexpr SetOf<Modifier> In{M::Always, M::AlwaysIn, M::Capture};
constexpr SetOf<Modifier> Out{M::Always, M::AlwaysOut, M::Capture};

constexpr ClauseRule Clauses[] = {
    {Copy, "copy", Form::Variables, {Repeatable}, In | Out},
    {Copyin, "copyin", Form::Variables, {Repeatable}, In | SetOf{M::Readonly}},
    {Copyout, "copyout", Form::Variables, {Repeatable}, Out | SetOf{M::Zero}},
    {Create, "create", Form::Variables, {Repeatable}, {M::Zero, M::Capture}},
    {NoCreate, "no_create", Form::Variables, {Repeatable}},
    {Present, "present", Form::Variables, {Repeatable}},
    {Deviceptr, "deviceptr", Form::Variables, {Repeatable}},
    {Attach, "attach", Form::Variables, {Repeatable}},
    {Detach, "detach", Form::Variables, {Repeatable}},
    {Delete, "delete", Form::Variables, {Repeatable}},
    {DeviceResident, "device_resident", Form::Variables, {Repeatable}},
    {Link, "link", Form::Variables, {Repeatable}},
    {UseDevice, "use_device", Form::Variables, {Repeatable}},
    {Host, "host", Form::Variables, {Repeatable}},
    {Device, "device", Form::Variables, {Repeatable}},
    {Private, "private", Form::Variables, {Repeatable}},
    {Firstprivate, "firstprivate", Form::Variables, {Repeatable}},
    {Reduction, "reduction", Form::Reduction, {Repeatable}},
    {If, "if", Form::Expression},
    {Self, "self", Form::OptionalExpression},
    {IfPresent, "if_present", Form::Nothing},
    {Finalize, "finalize", Form::Nothing},
    {Default, "default", Form::Default},
    {Async, "async", Form::OptionalExpression, {PerDevice}},
    {Wait, "wait", Form::Queues, {Repeatable, PerDevice}},
    {NumGangs, "num_gangs", Form::Sizes, {PerDevice}},
    {NumWorkers, "num_workers", Form::Expression, {PerDevice}},
    {VectorLength, "vector_length", Form::Expression, {PerDevice}},
    {Collapse, "collapse", Form::Collapse, {PerDevice}},
    {Gang, "gang", Form::Gang, {PerDevice}},
    {Worker, "worker", Form::LevelSize, {PerDevice}},
    {Vector, "vector", Form::LevelSize, {PerDevice}},
    {Seq, "seq", Form::Nothing, {PerDevice}},
    {Independent, "independent", Form::Nothing, {PerDevice}},
    {Auto, "auto", Form::Nothing, {PerDevice}},
    {Tile, "tile", Form::Sizes, {PerDevice}},
    {DeviceType, "device_type", Form::DeviceTypes},
    {DeviceNum, "device_num", Form::Expression},
    {DefaultAsync, "default_async", Form::Expression},
    {Bind, "bind", Form::Name, {PerDevice}},
    {Nohost, "nohost", Form::Nothing},
    {Read, "read", Form::Nothing},
    {Write, "write", Form::Nothing},
    {Update, "update", Form::Nothing},
    {Capture, "capture", Form::Nothing},
    {Cache, "cache", Form::Variables, {}, {M::Readonly}},
};

constexpr Spelling<ClauseKind> OtherClauseNames[] = {
    {"pcopy", Copy},       {"present_or_copy", Copy},
    {"pcopyin", Copyin},   {"present_or_copyin", Copyin},
    {"pcopyout", Copyout}, {"present_or_copyout", Copyout},
    {"pcreate", Create},   {"present_or_create", Create},
    {"dtype", DeviceType},
};

constexpr ClauseSet Mapping{Copy,    Copyin,    Copyout, Create, NoCreate,
                            Present, Deviceptr, Attach,  Default};
constexpr ClauseSet Queued{If, Async, Wait};
constexpr ClauseSet Compute = Mapping | Queued | ClauseSet{Self, DeviceType};
constexpr ClauseSet Shape{NumGangs, NumWorkers, VectorLength};
constexpr ClauseSet Copies{Private, Firstprivate, Reduction};
constexpr ClauseSet Schedule{Collapse, Gang, Worker, Vector, Tile};
constexpr ClauseSet Loop =
    Schedule | ClauseSet{Seq, Independent, Auto, Private, Reduction, DeviceType};
constexpr ClauseSet Entering{Copyin, Create, Attach};
constexpr ClauseSet Exiting{Copyout, Delete, Detach};
constexpr ClauseSet Directions{Host, Device};
constexpr ClauseSet Settings{DefaultAsync, DeviceNum, DeviceType};
constexpr ClauseSet Declaring{Copy,    Copyin,    Copyout,        Create,
                              Present, Deviceptr, DeviceResident, Link};

constexpr DirectiveRule Directives[] = {
    {D::Parallel, "parallel", Compute | Shape | Copies, {}, Schedule},
    {D::Serial, "serial", Compute | Copies},
    {D::Kernels, "kernels", Compute | Shape, {}, Copies},
    {D::ParallelLoop, "parallel loop", Compute | Shape | Copies | Loop},
    {D::SerialLoop, "serial loop", Compute | Copies | Loop},
    {D::KernelsLoop, "kernels loop", Compute | Shape | Loop, {}, {Firstprivate}},
    {D::Loop, "loop", Loop},
    {D::Data, "data", Mapping | Queued | ClauseSet{DeviceType}, Mapping},
    {D::EnterData, "enter data", Entering | Queued, Entering},
    {D::ExitData, "exit data", Exiting | Queued | ClauseSet{Finalize}, Exiting},
    {D::HostData, "host_data", {UseDevice, If, IfPresent}, {UseDevice}},
    {D::Update, "update", Directions | Queued | ClauseSet{IfPresent, DeviceType}, Directions},
    {D::Wait, "wait", {Async, If}},
    {D::Init, "init", {DeviceType, DeviceNum, If}},
    {D::Shutdown, "shutdown", {DeviceType, DeviceNum, If}},
    {D::Set, "set", Settings | ClauseSet{If}, Settings},
    {D::Cache, "cache"},
    {D::Atomic, "atomic", {Read, Write, Update, Capture, If}},
    {D::Declare, "declare", Declaring, Declaring},
    {D::Routine, "routine", {Gang, Worker, Vector, Seq, Bind, Nohost, DeviceType}},
};

constexpr Spelling<Modifier> ModifierNames[] = {
    {"readonly", M::Readonly}, {"zero", M::Zero},           {"always", M::Always},
    {"alwaysin", M::AlwaysIn}, {"alwaysout", M::AlwaysOut}, {"capture", M::Capture},
};

constexpr Spelling<ReductionOperator> OperatorNames[] = {
    {"+", ReductionOperator::Sum},    {"*", ReductionOperator::Product},
    {"max", ReductionOperator::Max},  {"min", ReductionOperator::Min},
    {"&", ReductionOperator::BitAnd}, {"|", ReductionOperator::BitOr},
    {"^", ReductionOperator::BitXor}, {"&&", ReductionOperator::And},
    {"||", ReductionOperator::Or},
};

constexpr Spelling<std::string_view> DeviceTypeNames[] = {
    {"nvidia", "nvidia"},     {"gpu", "nvidia"},          {"tesla", "nvidia"},
    {"host", "host"},         {"multicore", "multicore"}, {"default", "default"},
    {"not_host", "not_host"}, {"radeon", "radeon"},
};

template <typename Rule, size_t Count> constexpr bool inKindOrder(const Rule (&Rules)[Count]) {
  for (size_t Index = 0; Index < Count; ++Index)
    if (static_cast<size_t>(Rules[Index].Kind) != Index)
      return false;
  return true;
}
static_assert(inKindOrder(Clauses) && inKindOrder(Directives), "ruleOf indexes the tables");

} // namespace

std::span<const DirectiveRule> directives() { return Directives; }
std::span<const ClauseRule> clauses() { return Clauses; }
std::span<const Spelling<Modifier>> modifiers() { return ModifierNames; }
std::span<const Spelling<ReductionOperator>> reductionOperators() { return OperatorNames; }
std::span<const Spelling<std::string_view>> deviceTypes() { return DeviceTypeNames; }

const DirectiveRule &ruleOf(DirectiveKind Kind) { return Directives[static_cast<size_t>(Kind)]; }
const ClauseRule &ruleOf(ClauseKind Kind) { return Clauses[static_cast<size_t>(Kind)]; }

std::optional<ClauseKind> clauseNamed(std::string_view Word, DirectiveKind On) {
  if (Word == "self" && On == D::Update)
    return Host;
  for (const ClauseRule &Rule : Clauses)
    if (Rule.Name == Word)
      return Rule.Kind;
  for (const auto &[Name, Kind] : OtherClauseNames)
    if (Name == Word)
      return Kind;
  return std::nullopt;
}

bool hasDeviceGroups(DirectiveKind Kind) {
  return Kind != D::Init && Kind != D::Shutdown && Kind != D::Set;
}

std::vector<std::string_view> namesIn(ClauseSet Set) {
  std::vector<std::string_view> Names;
  for (const ClauseRule &Rule : Clauses) {
    if (!Set.contains(Rule.Kind))
      continue;
    if (Rule.Kind == Host)
      Names.emplace_back("self");
    Names.push_back(Rule.Name);
  }
  return Names;
}

std::string_view closest(std::string_view Word, std::span<const std::string_view> Candidates) {
  std::string_view Best;
  // Two edits cover a pair of swapped letters; a short word that far off is another word.
  unsigned Limit = Word.size() < 4 ? 1 : std::max<unsigned>(2, Word.size() / 3);
  for (const std::string_view Candidate : Candidates) {
    const unsigned Distance = llvm::StringRef(Word).edit_distance_insensitive(Candidate);
    if (Distance < Limit || (Distance == Limit && Best.empty())) {
      Best = Candidate;
      Limit = Distance;
    }
  }
  return Best;
}

std::string inQuotes(std::string_view Text) { return "'" + std::string(Text) + "'"; }

std::string alternatives(std::span<const std::string_view> Names) {
  std::string Result;
  for (size_t Index = 0; Index < Names.size(); ++Index) {
    if (Index > 0)
      Result += Index + 1 == Names.size() ? " or " : ", ";
    Result += inQuotes(Names[Index]);
  }
  return Result;
}

} // namespace acc2cuda::grammar
