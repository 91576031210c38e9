// Writes the host's request for a kernel's grid and block.

#include "Signature.h"

namespace acc2cuda {
namespace {

std::string axisOf(const AxisRequest &Request, const std::string &Check) {
  const std::string Trips = Request.Trips.empty() ? "ACC2CUDA_UNKNOWN_TRIPS" : Request.Trips;
  const auto OrDefault = [](const std::string &Size) { return Size.empty() ? "0" : Size; };
  const std::string Axis = Request.Blocks.empty() && Request.Threads.empty()
                               ? "acc2cuda_loop(" + Trips + ")"
                               : "acc2cuda_sized(" + Trips + ", " + OrDefault(Request.Blocks) +
                                     ", " + OrDefault(Request.Threads) + ")";
  return Request.Condition.empty() ? Axis : Check + " ? " + Axis + " : acc2cuda_loop(1)";
}

} // namespace

Lines declareShape(const Emitter &E, const Node &Kernel, const Signature &Given) {
  const LaunchShape &Launch = Kernel.get<op::Kernel>().Shape;
  Lines Result;
  if (!Launch.RowLanes.empty())
    Result.push_back("const int " + E.name("lanes") + " = " + withRegion(E, Launch.RowLanes) + ";");
  unsigned Named = 0;
  std::map<std::string, std::string> Checks;
  const auto Checked = [&](const std::string &Condition) {
    const auto [Entry, IsNew] = Checks.try_emplace(Condition);
    if (IsNew && !Condition.empty()) {
      Entry->second = E.name("independent" + (++Named == 1 ? "" : std::to_string(Named)));
      Result.push_back("const int " + Entry->second + " = " + withRegion(E, Condition) + ";");
    }
    return Entry->second;
  };

  Lines Flags;
  if (contains<op::ReduceGangs, op::FlushArray>(Kernel))
    Flags.emplace_back("ACC2CUDA_REDUCES");
  if (Launch.Synchronises)
    Flags.emplace_back("ACC2CUDA_SYNCHRONISES");
  Lines Arguments{"&" + E.region(), "acc2cuda_kernel_needs(" +
                                        (Flags.empty() ? "0" : llvm::join(Flags, " | ")) + ", " +
                                        std::to_string(Launch.MaxThreads) + ", " +
                                        Given.BytesPerGang + ", " + Given.BytesPerThread + ")"};
  if (!Launch.IsNest)
    for (const std::string &Size : {Launch.Workers, Launch.Lanes})
      Arguments.push_back(Launch.ThreadCondition.empty() || Size == "1"
                              ? Size
                              : Checked(Launch.ThreadCondition) + " ? (" + Size + ") : 1");
  Arguments.push_back(std::to_string(Launch.Grid.size()));
  for (const AxisRequest &Request : Launch.Grid)
    Arguments.push_back(axisOf(Request, Checked(Request.Condition)));
  for (std::string &Each : Arguments)
    Each = withRegion(E, Each);
  Result.push_back(call("const acc2cuda_shape " + E.name("shape") + " = " +
                            (Launch.IsNest ? "acc2cuda_nest_shape" : "acc2cuda_gang_shape"),
                        Arguments) +
                   ";");
  return Result;
}

} // namespace acc2cuda
