// Puts a plan into words, for remarks, comments and `--dump=plan`.

#include "Context.h"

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

/// "(128)", or nothing where only the launch can tell.
static std::string sizeAlong(Axes Axis, const LaunchPlan *Launch) {
  if (Launch == nullptr || Launch->Grid.empty() || !Launch->RowLanes.empty())
    return "";
  if (!Launch->IsNest)
    return "(" + (Axis == axis::Vector ? Launch->Lanes : Launch->Workers) + ")";
  const std::vector<AxisRequest> &Grid = Launch->Grid;
  const auto Index = static_cast<size_t>(std::countr_zero(Axis));
  if (!Grid[Index].Threads.empty())
    return "(" + Grid[Index].Threads + ")";
  if (llvm::any_of(Grid, [](const AxisRequest &Each) { return !Each.Threads.empty(); }))
    return "";
  // What the runtime's shape.cpp chooses.
  static constexpr std::array OfRows{"(64)", "(4)", "(1)"};
  return Grid.size() == 1 ? "(256)" : OfRows.at(Index);
}

std::string describeAxes(Axes Set, const LaunchPlan *Launch) {
  const bool IsGridRow =
      (Set == axis::GridY || Set == axis::GridZ) && (Launch == nullptr || Launch->IsNest);
  std::vector<std::string> Levels;
  if ((Set & axis::Gangs) != 0)
    Levels.emplace_back("gang");
  if ((Set & axis::Worker) != 0 && !IsGridRow)
    Levels.push_back("worker" + sizeAlong(axis::Worker, Launch));
  if ((Set & axis::Vector) != 0 || IsGridRow)
    Levels.push_back("vector" + sizeAlong(IsGridRow ? Set & axis::Block : axis::Vector, Launch));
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

std::vector<std::string> describeSchedule(const Kernel &K) {
  std::vector<std::string> Lines;
  for (const LoopPlan &Loop : K.Body.Loops) {
    std::vector<std::string> Indices;
    for (const CountedLoop &Each : Loop.Spread.Loops)
      Indices.push_back(Each.Index->Name);
    if (!Indices.empty())
      Lines.push_back(llvm::join(Indices, ", ") + ": " +
                      describeAxes(Loop.Spread.Along, &K.Launch));
  }
  if (Lines.empty())
    Lines.emplace_back(K.Launch.MaxThreads == 1 ? "one thread a gang"
                                                : "the routines it calls share out the work");
  return Lines;
}

std::string dumpPlan(const Plan &Whole, const SourceText &Source) {
  static constexpr std::array Passings{"value",     "current value", "address", "device address",
                                       "reference", "temporary",     "object"};
  std::string Text;
  for (const FunctionPlan &F : Whole.Functions)
    for (const ConstructPlan &Each : F.Constructs) {
      Text += F.Source->Code->Name + ":" +
              std::to_string(Source.position(Each.Construct->Range.Begin).Line) + ": " +
              Source.spell(Each.Construct->Pragma->Range) +
              (Each.RunsAhead ? ", runs ahead\n" : "\n");
      for (const DataItem &Item : Each.Data)
        Text += "  " + describe(Item) + "\n";
      for (const Kernel &K : Each.Kernels) {
        Text += "  kernel at line " + std::to_string(Source.position(K.Range.Begin).Line) + "\n";
        for (const std::string &Line : describeSchedule(K))
          Text += "    " + Line + "\n";
        for (const Parameter &Given : K.Parameters)
          Text += "    " + Given.Var->Name + " by " + Passings.at(static_cast<size_t>(Given.How)) +
                  (Given.IsResult ? ", a result\n" : "\n");
      }
    }
  return Text;
}

} // namespace acc2cuda
