// What an AnalysisCache holds for one statement.

#ifndef ACC2CUDA_ANALYSIS_MEMO_H
#define ACC2CUDA_ANALYSIS_MEMO_H

#include "Scalars/VariableUses.h"
#include "acc2cuda/Analysis/Dependence.h"

#include <memory>

namespace acc2cuda {

struct Access;
struct BlockIndex;
struct AccessSummary;

struct AnalysisMemo {
  std::optional<Uses> Used;
  /// While Used is being found for a function's body: what its recursive calls are taken to do.
  std::optional<Uses> Assumed;
  std::optional<Effects> Summary;
  std::optional<std::vector<const Function *>> Callees;
  std::shared_ptr<BlockIndex> Index;
  std::shared_ptr<const AccessSummary> Accesses;
  std::optional<std::map<std::string, const Stmt *>> Labels;
  std::map<DirectiveKind, std::vector<const Stmt *>> Directives;
  std::optional<std::vector<std::vector<const Access *>>> AccessGroups;
  /// By the kernel's summary, the unsynchronised loops, what is handled, and the LaunchContext.
  std::map<std::tuple<const AccessSummary *, std::vector<const Stmt *>, VariableSet, LaunchContext>,
           Dependence>
      Dependences;
};

AnalysisMemo &memoOf(const Stmt &S);

} // namespace acc2cuda

#endif // ACC2CUDA_ANALYSIS_MEMO_H
