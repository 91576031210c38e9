// The items that a region gets with no clause, and the steps that gather them.

#ifndef ACC2CUDA_LIB_LOWER_DATA_IMPLICITDATA_H
#define ACC2CUDA_LIB_LOWER_DATA_IMPLICITDATA_H

#include "Context.h"

namespace acc2cuda {

class ImplicitItems {
public:
  ImplicitItems(const LowerContext &C, LoweredRegion &Result)
      : Default(visibleDefault(C)), C(C), Result(Result) {}

  /// Whether an item, written or implied, already brings this.
  bool isNamed(const std::string &Base) const;
  bool followsPointersOf(const std::string &Name) const;
  /// The action for V, or for what it leads to if it is a pointer or a container.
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
  const LowerContext &C;
  LoweredRegion &Result;
  std::vector<DataItem> Writers;
};

// Data/ImplicitVariables.cpp

/// The kernels' parameters, and the targets of their reductions.
void addVariables(const LowerContext &C, const LoweredRegion &Region, ImplicitItems &Items);

// Data/ImplicitPointers.cpp

/// What the front end has found of the variable whose name is declared at a token.
const PointerSummary &pointersAt(const LowerContext &C, std::optional<TokenIndex> Declared);
const PointerSummary &pointersOf(const LowerContext &C, const Variable &V);

/// Whether F is another instantiation that nothing tells from the one at hand.
bool isTwin(const LowerContext &C, const AnnotatedFunction &F);

/// Adds the pointers that the kernels load from their parameters, and completes those parameters.
void addStoredPointers(const LowerContext &C, LoweredRegion &Region, ImplicitItems &Items);

// Data/Assumptions.cpp

void addPrivateSections(const LowerContext &C, ImplicitItems &Items);
void addStoredBounds(const LowerContext &C, const LoweredRegion &Region, ImplicitItems &Items);
void addLoneScalars(const LowerContext &C, ImplicitItems &Items);

// Data/ImplicitGlobals.cpp

void addRoutineGlobals(const LowerContext &C, ImplicitItems &Items);

/// The globals, constants apart, that the routines which the region calls use.
llvm::SmallVector<const DeviceGlobal *> routineGlobals(const LowerContext &C);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_LOWER_DATA_IMPLICITDATA_H
