// Answers for each array in a cache directive.

#include "Schedule.h"

namespace acc2cuda {

void reportCache(const PlanContext &C, const Stmt &Directive) {
  forEachOperand(clausesOf(Directive), ClauseKind::Cache,
                 [&](const ClauseUse &, const Operand &Item) {
                   C.P.Report.warning(Item.Range.Begin, "'" + C.spell(Item.Range) +
                                                            "' is not staged in shared memory");
                 });
}

} // namespace acc2cuda
