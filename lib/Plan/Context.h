// What the steps of planning know about the region or routine at hand.

#ifndef ACC2CUDA_LIB_PLAN_CONTEXT_H
#define ACC2CUDA_LIB_PLAN_CONTEXT_H

#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Scalars.h"
#include "acc2cuda/Plan/Plan.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

/// A clause, with the directive that holds its typed expressions.
struct ClauseUse {
  const Clause *Written = nullptr;
  const Stmt *Holder = nullptr;

  explicit operator bool() const { return Written != nullptr; }
  const Expr &at(TokenRange Range) const { return *Holder->Arguments.at(Range); }
  /// The variable of an operand whose base is a plain name.
  const Variable *variableOf(const Operand &Item) const { return at(Item.Base).Var; }
};

/// A `for` loop, and what the directives on it, or the collapse or tile clause around it, say.
struct LoopSite {
  const Stmt *Loop = nullptr;
  /// The loop with its own directives, short of a compute construct.
  const Stmt *Whole = nullptr;
  std::vector<ClauseUse> Clauses;
  bool HasDirective = false;
  /// The first loop of the collapse or tile clause that takes in this one.
  const LoopSite *Head = nullptr;
  /// The next loop that the clause takes in.
  const Stmt *Next = nullptr;
  /// Its size in a tile clause; empty for `*` or no tile.
  TokenRange Tile;

  /// The first clause of a kind that governs this loop.
  ClauseUse find(ClauseKind Kind) const;
  /// The levels that its clauses name.
  Axes levels() const;
  /// It has a directive, or a collapse or tile clause takes it in.
  bool isMarked() const { return HasDirective || Head != nullptr; }
  /// The index, if the loop is marked and has no use for the variable's earlier value.
  const Variable *privateIndex() const;
  const Stmt &body() const { return *Loop->Children.front(); }
};

struct PlanContext {
  Program &P;
  const PlanOptions &Options;
  const AnnotatedFunction &Owner;
  /// The compute construct, or null in a routine.
  const Stmt *Construct = nullptr;
  const Stmt *Body = nullptr;
  std::map<const Stmt *, LoopSite> Sites;
  /// Scalars whose value lies in device memory while the region runs.
  VariableSet OnDevice;
  /// Numbers that the region only reads, and takes from the device if they turn out to be present.
  VariableSet Current;
  /// Numbers to which a pointer may lead, so that no analysis may take them for copies.
  VariableSet MayBeAliased;
  /// Only the loops that the program promises to be independent may run in parallel.
  bool AnalysisHasNoSay = false;
  /// The region is being planned for the host, where every variable has one home.
  bool IsOnHost = false;

  bool isKernels() const { return Construct != nullptr && Construct->Pragma->isKernels(); }
  ClauseUse find(ClauseKind Kind) const;
  const LoopSite *siteOf(const Stmt &S) const;
  std::string spell(TokenRange Range) const { return P.Source.spell(Range); }
  bool declares(const Variable &V) const;
};

inline std::string quoted(const Variable &V) { return "'" + V.HostName + "'"; }

/// Calls Visit(ClauseUse, Operand) for each operand of the clauses of one kind.
template <class Visitor>
void forEachOperand(llvm::ArrayRef<ClauseUse> Clauses, ClauseKind Kind, Visitor Visit) {
  for (const ClauseUse &Use : Clauses)
    if (Use.Written->Kind == Kind)
      for (const Operand &Item : Use.Written->Operands)
        Visit(Use, Item);
}

inline bool isDirective(const Stmt &S, DirectiveKind Kind) {
  return S.Pragma != nullptr && S.Pragma->Kind == Kind;
}

// Sites.cpp

std::vector<ClauseUse> clausesOf(const Stmt &Directive);

/// The variables that the clauses of one kind name, whole or in part.
VariableSet variablesIn(llvm::ArrayRef<ClauseUse> Clauses, ClauseKind Kind);

/// What S evaluates apart from the statements under it. A loop's first clause counts.
std::vector<const Expr *> ownExpressions(const Stmt &S);

/// Fills C.Sites, and reports loop directives that have no fit loop.
void findLoopSites(PlanContext &C);

/// The statement that S comes to, through directives and braces that hold nothing else.
const Stmt &unwrapped(const Stmt &S);

/// The loop's header, if it has a form whose iterations can be dealt out.
std::variant<CountedLoop, Mismatch> headerOf(const Stmt &Loop);
std::optional<CountedLoop> countedLoop(const Stmt &Loop);

/// False for a loop that goes on from the value that its index already has.
bool startsAfresh(const CountedLoop &Header);

/// The variables that S names where no private clause, loop directive or entry of Hidden within
/// S stands between them and S. Constants that device code can name are left out, as are the
/// expressions in Skipped.
VariableSet exposedVariables(const PlanContext &C, const Stmt &S,
                             const std::map<const Stmt *, VariableSet> &Hidden = {},
                             const std::set<TokenRange> &Skipped = {});

// Attributes.cpp

/// The nearest data clause that names V itself: on the construct, around it, or in a declare.
std::optional<ClauseKind> visibleClause(const PlanContext &C, const Variable &V);

/// An operand of a clause that maps data or requires it to be present.
struct NamedData {
  ClauseKind Clause = ClauseKind::Copy;
  const Expr *Base = nullptr;
  bool IsSection = false;
  /// It is on a construct around the region, whose if clause may skip it.
  bool IsConditional = false;
};

/// Those on the construct and around it, the nearest first.
std::vector<NamedData> visibleData(const PlanContext &C);

/// The nearest default clause.
Modifiers visibleDefault(const PlanContext &C);

/// The construct's private or firstprivate clause for V.
std::optional<ClauseKind> privateClause(const PlanContext &C, const Variable &V);

/// Whether the threads of a marked loop accumulate into the scalar V, which no clause names and the
/// host reads afterwards. By the letter that is a race on a copy; nvc returns the total, as we do.
bool isUnstatedReduction(const PlanContext &C, const Variable &V);

/// Likewise for a scalar that a marked loop updates under an atomic directive.
bool isUnstatedCounter(const PlanContext &C, const Variable &V);

/// Whether the region works on the program's variable, and not on a copy of its own.
bool isSharedWithProgram(const PlanContext &C, const Variable &V);

/// Whether V is a pointer that a kernels region changes, as it would any scalar, for code after it.
bool isPointerResult(const PlanContext &C, const Variable &V);

/// Whether V may have a copy on the device whose value differs from the host's.
bool mayBePresent(const PlanContext &C, const Variable &V);

/// Whether V is a number that a kernels region shares with the program, and that directives in
/// other functions may have put on the device.
bool mayBePresentUnseen(const PlanContext &C, const Variable &V);

enum class GlobalUse : std::uint8_t { None, Reads, Writes };

/// What the routines that the region calls, as far as this file defines them, do with the global V;
/// or what lambdas made outside a kernels region do with a scalar that they capture by reference.
GlobalUse useByRoutines(const PlanContext &C, const Variable &V);

/// Whether anything in or after the region may read the value that V has when S ends.
bool isNeededAfter(const PlanContext &C, const Stmt &S, const Variable &V);

/// The variables that atomic constructs in S work on.
VariableSet atomicTargets(const Stmt &S);

/// What the host knows when it launches S.
LaunchContext launchContextOf(const PlanContext &C, const Stmt &S);

/// Whether the host can evaluate E just before the kernel Range and get the value the kernel would.
bool isKnownAtLaunch(const PlanContext &C, const Expr &E, const Stmt &Kernel);

// DataItems.cpp

/// The items of a directive's own data clauses.
std::vector<DataItem> explicitItems(Program &P, const Function *Owner, const Stmt &Directive);

/// The structs of which a directive's clauses may create members.
std::vector<StructOfMembers> structsOfMembers(const SourceText &Source, const Stmt &Directive);

/// The one dimension of a section in a private, firstprivate or reduction clause.
std::optional<Dimension> privateSection(const PlanContext &C, const ClauseUse &Use,
                                        const Operand &Item);

/// Whether an item of DataForm::StoredPointers may map the elements of vectors.
bool mayBringVectors(const DataItem &Item);

void sortItems(std::vector<DataItem> &Items, DirectiveKind Kind);

// ImplicitPointers.cpp

/// Whether V is a function object that the region changes, and so has in device memory.
bool keepsChanges(const PlanContext &C, const Variable &V);

// Region.cpp

ConstructPlan planRegion(Program &P, const PlanOptions &Options, const AnnotatedFunction &Owner,
                         const Stmt &Construct);

// HostVersion.cpp

HostVersion planHostVersion(const PlanContext &Region);

/// A template's region has one text for the host. Makes its first instantiation's plan fit them
/// all.
void reconcileHostVersions(Program &P, const PlanOptions &Options, Plan &Whole);

// Advice.cpp

void adviseOnTransfers(Program &P, const FunctionPlan &F);

// Limits.cpp

/// Reports each limit that is passed.
bool isWithinLimits(Program &P);

// Restrict.cpp

/// Drops `__restrict__` from a template's kernel unless every instantiation allows the same.
void reconcileRestrict(Plan &Whole);

// RunAhead.cpp

void planRunAhead(Program &P, Plan &Whole);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PLAN_CONTEXT_H
