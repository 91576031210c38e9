// Puts parts of a tree into words, for remarks and comments.

#include "acc2cuda/IR/Describe.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"

namespace acc2cuda {

std::string describe(const DataItem &Item) {
  if (Item.Form == DataForm::StoredPointers)
    return "the pointers in " + Item.Name;
  if (Item.Form == DataForm::PrivateSection)
    return "a check that the loop keeps to " + Item.Name;
  if (Item.Form == DataForm::StoredBounds)
    return "the bounds of stored pointers '" + Item.Name + "'";
  if (Item.Form == DataForm::LoneScalar)
    return "a check that no pointer leads to " + Item.Name;
  return std::string(nameOf(Item.Action)) + "(" + Item.Name + ")" +
         (Item.IsImplicit ? ", implicit" : "") +
         (Item.MayOverrun ? ", of which the region may touch less" : "");
}

std::string describe(const Dimension &Section) {
  if (Section.Start.Op == HostOp::HullStart)
    return "[...]";
  const auto Bound = [](const HostExpr &Value) {
    return Value.Op == HostOp::Conditional ? "(" + toProse(Value) + ")" : toProse(Value);
  };
  return "[" + Bound(Section.Start) + ":" + Bound(Section.Length) + "]";
}

/// "(128)", or nothing where only the launch can tell.
static std::string sizeAlong(Axes Axis, const LaunchShape *Shape) {
  if (Shape == nullptr || Shape->Grid.empty() || !Shape->RowLanes.empty() || Shape->Segments)
    return "";
  if (!Shape->IsNest)
    return "(" + toProse(Axis == axis::Vector ? Shape->Lanes : Shape->Workers) + ")";
  const std::vector<AxisRequest> &Grid = Shape->Grid;
  const auto Index = static_cast<size_t>(std::countr_zero(Axis));
  if (!Grid[Index].Threads.empty())
    return "(" + toProse(Grid[Index].Threads) + ")";
  if (llvm::any_of(Grid, [](const AxisRequest &Each) { return !Each.Threads.empty(); }))
    return "";
  // What the runtime's shape.cpp chooses.
  static constexpr std::array OfRows{"(64)", "(4)", "(1)"};
  return Grid.size() == 1 ? "(256)" : OfRows.at(Index);
}

std::string describeAxes(Axes Set, const LaunchShape *Shape) {
  const bool IsGridRow =
      (Set == axis::GridY || Set == axis::GridZ) && (Shape == nullptr || Shape->IsNest);
  std::vector<std::string> Levels;
  if ((Set & axis::Gangs) != 0)
    Levels.emplace_back("gang");
  if ((Set & axis::Worker) != 0 && !IsGridRow)
    Levels.push_back("worker" + sizeAlong(axis::Worker, Shape));
  if ((Set & axis::Vector) != 0 || IsGridRow)
    Levels.push_back("vector" + sizeAlong(IsGridRow ? Set & axis::Block : axis::Vector, Shape));
  static constexpr std::array<std::pair<Axes, const char *>, 6> Names{
      {{axis::Gang3, "blockIdx.z"},
       {axis::Gang2, "blockIdx.y"},
       {axis::Gang, "blockIdx.x"},
       {axis::Depth, "threadIdx.z"},
       {axis::Worker, "threadIdx.y"},
       {axis::Vector, "threadIdx.x"}}};
  std::vector<std::string> Indices;
  for (const auto &[Axis, Name] : Names)
    if ((Set & Axis) != 0)
      Indices.emplace_back(Name);
  return llvm::join(Levels, ", ") + " (" + llvm::join(Indices, ", ") + ")";
}

std::vector<std::string> describeSchedule(const Node &Kernel) {
  const LaunchShape &Shape = Kernel.get<op::Kernel>().Shape;
  std::vector<std::string> Lines;
  for (const op::Loop *Loop : opsOf<op::Loop>(Kernel)) {
    const auto NameOf = [](const CountedLoop &Each) { return Each.Index->Name; };
    std::string Line = llvm::join(llvm::map_range(Loop->Headers, NameOf), ", ") + ": " +
                       describeAxes(Loop->Along, &Shape);
    if (Loop->How == Distribution::Tiled)
      Line += ", in tiles of " + std::to_string(Loop->Tile.side());
    if (Loop->How == Distribution::Strips)
      Line += ", " + std::to_string(Loop->StripSize) + " in a row for each thread";
    Lines.push_back(std::move(Line));
  }
  if (Lines.empty())
    Lines.emplace_back(Shape.MaxThreads == 1 ? "one thread a gang"
                                             : "the routines it calls share out the work");
  return Lines;
}

} // namespace acc2cuda
