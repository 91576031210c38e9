// The items that a region gets with no clause, and the steps that gather them.

#ifndef ACC2CUDA_LIB_PLAN_IMPLICITDATA_H
#define ACC2CUDA_LIB_PLAN_IMPLICITDATA_H

#include "Context.h"

namespace acc2cuda {

class ImplicitItems {
public:
  ImplicitItems(const PlanContext &C, ConstructPlan &Result)
      : Default(visibleDefault(C)), C(C), Result(Result) {}

  /// Whether an item, written or implied, already brings this.
  bool isNamed(const std::string &Base) const;
  /// The action for data that the region reaches through V.
  ClauseKind actionFor(const Variable &V, bool IsConst) const;

  /// With a remark, unless the item's IsCovered is set.
  void add(DataItem Item);
  /// Takes back the implicit item for a whole variable.
  void removeObject(const std::string &Base);

  /// Notes a pointer that kernels may write through, and that has no section of its own.
  void noteWriter(const std::string &Text, const Type *T);
  /// What is copied in alone, because nothing writes it by its own name, may be what they lead to.
  void addWriters();

  const Modifiers Default;

private:
  bool hasClosureThatWrites() const;

  const PlanContext &C;
  ConstructPlan &Result;
  std::vector<DataItem> Writers;
};

// ImplicitVariables.cpp

/// The kernels' parameters, and the targets of their reductions.
void addVariables(const PlanContext &C, const ConstructPlan &Region, ImplicitItems &Items);

// ImplicitIndirect.cpp

/// A struct that the region copies in holds host pointers, until they are attached.
void addMembers(const PlanContext &C, ImplicitItems &Items);

void addRoutineGlobals(const PlanContext &C, ImplicitItems &Items);

/// The globals, constants apart, that the routines which the region calls use.
llvm::SmallVector<const DeviceGlobal *> routineGlobals(const PlanContext &C);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PLAN_IMPLICITDATA_H
