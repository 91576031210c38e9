// What the steps of lowering know about the region or routine at hand.

#ifndef ACC2CUDA_LIB_LOWER_CONTEXT_H
#define ACC2CUDA_LIB_LOWER_CONTEXT_H

#include "acc2cuda/Analysis/AliasQuery.h"
#include "acc2cuda/Analysis/Scalars.h"
#include "acc2cuda/Check/Check.h"
#include "acc2cuda/IR/Describe.h"
#include "acc2cuda/Lower/Lower.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

struct LowerContext : OffloadedCode {
  const CodegenOptions &Options;
  MadeUp &Made;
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

  HostExpr written(TokenRange Range) const { return host::written(P.Source, Range); }
};

/// A compute construct's device side, before it is put together.
struct LoweredRegion {
  std::vector<DataItem> Data;
  /// A Launch for each of its pieces. The host runs the rest of its statements.
  Nodes Launches;
};

/// The usual version of a launch's kernel.
inline const Node &kernelOf(const Node &Launch) { return *nodesOf<op::Kernel>(Launch).front(); }

// DataAttributes.cpp

/// The variables that S names where no private clause, loop directive or entry of Hidden within
/// S stands between them and S. Constants that device code can name are left out, as are the
/// expressions in Skipped.
VariableSet exposedVariables(const LowerContext &C, const Stmt &S,
                             const std::map<const Stmt *, VariableSet> &Hidden = {},
                             const std::set<TokenRange> &Skipped = {});

/// The nearest data clause that names V itself: on the construct, around it, or in a declare.
std::optional<ClauseKind> visibleClause(const LowerContext &C, const Variable &V);

/// An operand of a clause that maps data or requires it to be present.
struct NamedData {
  ClauseKind Clause = ClauseKind::Copy;
  const Expr *Base = nullptr;
  bool IsSection = false;
  /// It is on a construct around the region, whose if clause may skip it.
  bool IsConditional = false;
};

/// Those on the construct and around it, the nearest first.
std::vector<NamedData> visibleData(const LowerContext &C);

/// The nearest default clause.
Modifiers visibleDefault(const LowerContext &C);

/// The construct's private or firstprivate clause for V.
std::optional<ClauseKind> privateClause(const LowerContext &C, const Variable &V);

/// Whether the threads of a marked loop accumulate into the scalar V, which no clause names and the
/// host reads afterwards. By the letter that is a race on a copy; nvc returns the total, as we do.
bool isUnstatedReduction(const LowerContext &C, const Variable &V);

/// Likewise for a scalar that a marked loop updates under an atomic directive.
bool isUnstatedCounter(const LowerContext &C, const Variable &V);

/// Whether the region works on the program's variable, and not on a copy of its own.
bool isSharedWithProgram(const LowerContext &C, const Variable &V);

/// Whether V is a pointer that a kernels region changes, as it would any scalar, for code after it.
bool isPointerResult(const LowerContext &C, const Variable &V);

/// Whether V may have a copy on the device whose value differs from the host's.
bool mayBePresent(const LowerContext &C, const Variable &V);

/// Whether V is a number that a kernels region shares with the program, and that directives in
/// other functions may have put on the device.
bool mayBePresentUnseen(const LowerContext &C, const Variable &V);

enum class GlobalUse : std::uint8_t { None, Reads, Writes };

/// What the routines that the region calls, as far as this file defines them, do with the global V;
/// or what lambdas made outside a kernels region do with a scalar that they capture by reference.
GlobalUse useByRoutines(const LowerContext &C, const Variable &V);

/// Whether V is a global pointer that a kernels region and its routines use, and either changes.
bool isExchangedPointer(const LowerContext &C, const Variable &V);

/// Whether anything in or after the region may read the value that V has when S ends.
bool isNeededAfter(const LowerContext &C, const Stmt &S, const Variable &V);

/// The variables that atomic constructs in S work on.
VariableSet atomicTargets(const Stmt &S);

/// What the host knows when it launches S.
LaunchContext launchContextOf(const LowerContext &C, const Stmt &S);

/// Whether the host can evaluate E just before the kernel Range and get the value the kernel would.
bool isKnownAtLaunch(const LowerContext &C, const Expr &E, const Stmt &Kernel);

// Data/ExplicitItems.cpp

/// The items of a directive's own data clauses.
std::vector<DataItem> explicitItems(const Program &P, Diagnostics &Report, const Function *Owner,
                                    const Stmt &Directive);

/// The one dimension of a section in a private, firstprivate or reduction clause.
std::optional<Dimension> privateSection(const LowerContext &C, const ClauseUse &Use,
                                        const Operand &Item);

/// Whether an item of DataForm::StoredPointers may map the elements of vectors.
bool mayBringVectors(const DataItem &Item);

/// The statements that carry out a directive's items, in the order that they need.
Nodes mapItems(const SourceText &Source, const Stmt &Directive, std::vector<DataItem> Items);

// Data/ImplicitPointers.cpp

/// Whether V is a function object that the region changes, and so has in device memory.
bool keepsChanges(const LowerContext &C, const Variable &V);

// Data/UseDevice.cpp

/// The UseDevice statements of a host_data construct.
Nodes declareDeviceAddresses(const SourceText &Source, const Stmt &HostData);
void redirectMentions(const SourceText &Source, const Stmt &HostData, Node &Host);

// ComputeConstruct.cpp

Node lowerComputeConstruct(const LowerContext &C);

// HostVersion.cpp

/// A list with C.Body as the host runs it.
Node lowerForHost(LowerContext C);

// Advice.cpp

void adviseOnTransfers(const Program &P, Diagnostics &Report, const Node &Host);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_CONTEXT_H
