// Prints the stretches in which the host runs ahead of its regions.

#include "Printer.h"

namespace acc2cuda {

Lines print(const Printer &, const op::BeginDeferring &, const Node &) {
  return {"acc2cuda_begin_deferring();"};
}

Lines print(const Printer &, const op::EndDeferring &, const Node &) {
  return {"acc2cuda_end_deferring();"};
}

Lines print(const Printer &, const op::SuspendDeferring &Op, const Node &) {
  return {Op.Unless.empty() ? "ACC2CUDA_SUSPEND_DEFERRING();"
                            : "ACC2CUDA_SUSPEND_UNLESS_DEFERRABLE(" + Op.Unless + ");"};
}

Lines deferrableMarks(const Module &M) {
  std::set<std::string> Marks;
  for (const FunctionTree &F : M.Functions) {
    if (F.IsMarkedDeferrable)
      Marks.insert("ACC2CUDA_DEFINE_DEFERRABLE(" + F.Source->Code->Symbol + ");");
    for (const op::SuspendDeferring *Each : opsOf<op::SuspendDeferring>(F.Host))
      if (!Each->Unless.empty())
        Marks.insert("ACC2CUDA_MAY_BE_DEFERRABLE(" + Each->Unless + ");");
  }
  return {Marks.begin(), Marks.end()};
}

} // namespace acc2cuda
