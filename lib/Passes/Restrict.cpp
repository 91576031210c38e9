// Marks a kernel's parameters `__restrict__`, in a version of its own if that takes a check.

#include "KernelQueries.h"
#include "Separation.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

namespace {

/// Whether the kernel has V where S has it, and not some other name in its place.
bool isNamedIn(Node &Kernel, const Stmt &S, const Variable &V) {
  bool Found = false;
  walkExpressions(S, [&](const Expr &E) {
    Found = Found ||
            (E.Var == &V && !pathTo(Kernel.Children.front(), E.Range).back()->is<op::Rename>());
    return !Found;
  });
  return Found;
}

/// Only there is a second version worth its text: each store holds up the next iteration's loads.
bool hasLoopThatStores(Node &Kernel, const Separation &Found) {
  return llvm::any_of(sequentialLoops(Kernel), [&](const Stmt *Loop) {
    const auto IsNamed = [&](const Variable *V) { return isNamedIn(Kernel, *Loop, *V); };
    const auto IsStoredTo = [&](const Variable *V) {
      return !parameterFor(Kernel.get<op::Kernel>(), *V)->IsRestrict && IsNamed(V) &&
             mayWriteThrough(*Loop, *V);
    };
    return llvm::count_if(Found.Routes, IsNamed) > 1 && llvm::any_of(Found.Checked, IsStoredTo);
  });
}

void restrictParameters(Node &Kernel, const PassContext &C) {
  auto &K = Kernel.get<op::Kernel>();
  const auto Report = [&](const VariableSet &Restricted, const std::string &Why) {
    std::vector<std::string> Names;
    for (const Variable *V : Restricted)
      if (!V->Ty->IsRestrict)
        Names.push_back(quoted(*V));
    if (!Names.empty())
      C.Report.remark(K.Root->Range.Begin, "schedule",
                      "the kernel declares " + llvm::join(Names, ", ") + " __restrict__, " + Why);
  };
  const Separation Found = findSeparation(Kernel, C.Options);
  const bool WantsVersion =
      C.Options.Optimise && !Found.Condition.empty() && hasLoopThatStores(Kernel, Found);
  qualify(K, Found.Proved);
  if (!WantsVersion) {
    Report(Found.Proved, "since its arrays cannot overlap");
    return;
  }
  Report(Found.Checked, "where a check at launch finds its arrays separate");
  Node Separate = Kernel;
  Separate.get<op::Kernel>().Suffix += "_separate";
  qualify(Separate.get<op::Kernel>(), Found.Checked);
  addVersion(Kernel, Found.Condition, std::move(Separate));
}

} // namespace

void addRestrict(Module &M, const PassContext &C) {
  forEachKernel(M, [&](Node &Kernel) { restrictParameters(Kernel, C); });
}

} // namespace acc2cuda
