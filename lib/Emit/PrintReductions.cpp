// Prints accumulators, and the code that combines them.

#include "Printer.h"

namespace acc2cuda {

namespace {

void addParts(const Emitter &E, const Type &T, const std::string &Name, Lines &Parts) {
  if (T.Kind == TypeKind::Record) {
    for (const Field &Each : T.Fields)
      addParts(E, *Each.Ty, Name + "." + Each.Name, Parts);
  } else if (T.Kind == TypeKind::Array && T.IsClass) {
    Parts.push_back(E.library("array_elements") + "(" + Name + ")");
  } else {
    Parts.push_back(Name);
  }
}

std::string operatorTag(const Emitter &E, ReductionOperator Operator) {
  static constexpr std::array Tags{"Sum",   "Product", "Max", "Min", "BitAnd",
                                   "BitOr", "BitXor",  "And", "Or"};
  return E.library(Tags.at(static_cast<size_t>(Operator)));
}

std::string outerName(const Emitter &E, const Reduction &R) {
  return E.name(R.Copy.Var->Name + "_outer");
}

/// The arguments that tell Segments of some reductions.
Lines argumentsFor(const Emitter &E, llvm::ArrayRef<Reduction> Reductions) {
  Lines Arguments;
  for (const Reduction &Each : Reductions)
    Arguments.push_back(E.library("with") + "<" + combinerOf(E, Each) + ">(" + Each.Copy.Var->Name +
                        ")");
  return Arguments;
}

} // namespace

std::string combinerOf(const Emitter &E, const Reduction &R) {
  std::string Tag = operatorTag(E, R.Operator);
  if (R.NaNs == NaNRule::Skips)
    return Tag;
  return E.library(R.NaNs == NaNRule::Keeps ? "KeepingNaN" : "TakingNaN") + "<" + Tag + ">";
}

Lines partsOf(const Emitter &E, const Reduction &R, const std::string &Name) {
  Lines Parts;
  if (!R.Copy.Section) {
    addParts(E, *R.Copy.Var->Ty, Name, Parts);
    return Parts;
  }
  const CopyNames Names = namesOf(E, R.Copy);
  const std::string First = Names.Start == "0" ? Name : Name + " + " + Names.Start;
  return {E.library("elements") + "(" + First + ", " + Names.Length + ")"};
}

Lines print(const Printer &W, const op::DeclareAccumulator &Op, const Node &N) {
  const Emitter &E = W.E;
  const Reduction &R = Op.Of;
  const Variable &V = *R.Copy.Var;
  const std::string Tag = operatorTag(E, R.Operator);
  if (isPlainNumber(*V.Ty))
    return {V.OnDevice.declare(V.Name) + " = " + E.library("identity") + "<" + Tag + ", " +
            V.OnDevice.declare("") + ">();"};
  Lines Result = print(W, op::Declare{R.Copy}, N);
  for (const std::string &Part : partsOf(E, R, V.Name))
    Result.push_back(E.library("reset") + "<" + Tag + ">(" + Part + ");");
  return Result;
}

Lines print(const Printer &W, const op::ReduceGangs &Op, const Node &) {
  const Emitter &E = W.E;
  Lines Result;
  Lines Arguments{E.name("workspace")};
  for (const Reduction &Each : Op.Reductions) {
    const Variable &V = *Each.Copy.Var;
    const std::string Tag = combinerOf(E, Each);
    if (llvm::is_contained(Op.Privatised, &V)) {
      Arguments.push_back(copiesName(E, V));
      continue;
    }
    for (const auto [Part, Target] :
         llvm::zip(partsOf(E, Each, V.Name), partsOf(E, Each, resultName(E, V)))) {
      if (Each.IsGangWide)
        Result.push_back(E.onAxes("split", axis::Block, Tag) + "(" + Part + ");");
      Arguments.push_back(E.library("into") + "<" + Tag + ">(" + Target + ", " + Part + ")");
    }
  }
  if (!Op.Keeps) {
    Result.push_back(call(E.library("reduce_gangs"), Arguments) + ";");
    return Result;
  }
  Lines Kept{E.name("keeper")};
  for (const Reduction &Each : Op.Reductions)
    Kept.push_back(resultName(E, *Each.Copy.Var));
  Result.push_back(block(call("if (" + E.library("reduce_gangs"), Arguments) + ")",
                         {call(E.library("keep"), Kept) + ";"}));
  return Result;
}

Lines print(const Printer &W, const op::BeginReduction &Op, const Node &N) {
  const Reduction &R = Op.Of;
  Lines Result;
  if (R.IsInPlace) {
    for (const std::string &Part : partsOf(W.E, R, R.Copy.Var->Name))
      Result.push_back(W.E.onAxes("split", Op.Across, combinerOf(W.E, R)) + "(" + Part + ");");
    return Result;
  }
  Result.push_back("auto &" + outerName(W.E, R) + " = " +
                   (R.Target.empty() ? R.Copy.Var->Name : W.text(N, R.Mentions.front())) + ";");
  llvm::append_range(Result, print(W, op::DeclareAccumulator{R}, N));
  return Result;
}

Lines print(const Printer &W, const op::EndReduction &Op, const Node &) {
  const Emitter &E = W.E;
  const Reduction &R = Op.Of;
  const std::string Tag = combinerOf(E, R);
  Lines Result;
  Lines Updates;
  for (const auto [Part, Original] :
       llvm::zip(partsOf(E, R, R.Copy.Var->Name), partsOf(E, R, outerName(E, R)))) {
    Result.push_back(E.onAxes("combine", Op.Across, Tag) + "(" + Part + ");");
    Updates.push_back(call(E.library("accumulate") + "<" + Tag + ">", {Original, Part}) + ";");
  }
  if (!R.IsInPlace) {
    Result.push_back(block("if (" + E.onAxes("single", Op.Team) + "())", Updates));
    Result.push_back(E.onAxes("sync", Op.Team) + "();");
  }
  return Result;
}

Lines print(const Printer &W, const op::DeclareSegments &Op, const Node &) {
  const Emitter &E = W.E;
  return {E.onAxes("Segments", Op.Lanes) + " " + E.name("segments") + "(" + E.name("phase") + ");"};
}

Lines print(const Printer &W, const op::BeginSegment &Op, const Node &) {
  return {call(W.E.name("segments") + ".begin", argumentsFor(W.E, Op.Reductions)) + ";"};
}

Lines print(const Printer &W, const op::EndSegment &Op, const Node &) {
  return {call("if (!" + W.E.name("segments") + ".combine", argumentsFor(W.E, Op.Reductions)) +
          ")\n  continue;"};
}

void edit(const Printer &W, const op::LeadSegment &, const Node &N, Edits &Out) {
  Out.push_back(surround(W.E, N.Range, {}, {}, "if (" + W.E.name("segments") + ".leads())"));
}

} // namespace acc2cuda
