// Lists, by their offsets, the pointers that device code loads from objects that the host made.
//
// Offsets serve whatever a member's access, class or template. acc2cuda/host/data.h gives the form
// of a table, and what the runtime does with it.

#ifndef ACC2CUDA_LIB_DEVICECODE_POINTERTABLES_H
#define ACC2CUDA_LIB_DEVICECODE_POINTERTABLES_H

#include "PointerUses.h"

namespace acc2cuda {

/// Each site's facts are gathered once.
class PointerSurvey {
public:
  PointerSurvey(const Unit &U, const CallGraph &Graph) : U(U), Graph(Graph), Targets(U) {}

  /// The sites that pass a test, and all that they call.
  llvm::SetVector<const Site *> sitesFrom(llvm::function_ref<bool(const Site &)> IsStart) const;
  PointerUses usesBy(llvm::ArrayRef<const Site *> Sites);

private:
  const Unit &U;
  const CallGraph &Graph;
  TargetFinder Targets;
  std::map<const Site *, PointerFacts> Facts;
};

/// One variable of the text, or `this`, in one instantiation.
struct PointerRoot {
  clang::QualType Type;
  /// Null for the object that `this` leads to.
  const clang::ValueDecl *Var = nullptr;
};

/// Whether a table lists a variable that is itself a pointer or a container, even if what it leads
/// to holds no pointers.
enum class Listing : std::uint8_t { Always, IfNested };

/// An expression for the table of the object called Name, which chooses among the instantiations by
/// that object's type. Empty if none has anything to list.
std::string pointerTable(const Unit &U, const PointerUses &Uses, llvm::ArrayRef<PointerRoot> Roots,
                         const std::string &Name, Listing When);

/// The pointers among Others that Var bounds, if it is never followed, or only back to them.
std::vector<const clang::ValueDecl *> boundedBy(const PointerUses &Uses,
                                                const clang::ValueDecl &Var,
                                                llvm::ArrayRef<const clang::ValueDecl *> Others);

/// Fills DeviceSupport::PointersOfRegion.
void summarisePointers(const Unit &U, const CallGraph &Graph);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_DEVICECODE_POINTERTABLES_H
