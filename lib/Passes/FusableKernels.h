// The kernels that are simple enough to be parts of a fused one.

#ifndef ACC2CUDA_LIB_PASSES_FUSABLEKERNELS_H
#define ACC2CUDA_LIB_PASSES_FUSABLEKERNELS_H

#include "Pass.h"

namespace acc2cuda {

/// A light nest with no inner loop, all of whose accesses the launch can list.
struct Fusable {
  const Node *Kernel = nullptr;
  /// Outermost first.
  std::vector<const op::Loop *> Loops;
  std::vector<Footprint> Footprints;
  /// The names in its text, and those that its tree adds.
  std::set<std::string> Words;
  /// Some of them are not keywords, nor its own variables.
  bool NamesOuterThings = false;
  bool NamesClass = false;

  const op::Kernel &op() const { return Kernel->get<op::Kernel>(); }
  const Stmt &body() const { return Loops.back()->body(); }
  bool reduces() const { return contains<op::ReduceGangs>(*Kernel); }
};

/// Or else what stands in the way, if that is worth a remark.
std::variant<Fusable, std::string> asFusable(Node &Kernel, const Program &P);

/// The statements after which an element of Array may hold a product that is not yet rounded, or
/// nothing if some are not statements of the part's own.
std::optional<std::vector<const Expr *>> storesOfProducts(const Fusable &Part,
                                                          const Variable &Array, const Program &P);

} // namespace acc2cuda

#endif // ACC2CUDA_LIB_PASSES_FUSABLEKERNELS_H
