// Declares private copies and accumulators in device code.

#include "Emitter.h"

namespace acc2cuda {
namespace {

bool isNumber(llvm::StringRef Text) { return llvm::all_of(Text, llvm::isDigit); }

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

} // namespace

CopyNames namesOf(const Emitter &E, const PrivateCopy &Copy) {
  const auto Named = [&](const std::string &Role) {
    return E.name(Copy.Var->Name + "_" + Role +
                  (Copy.Number > 0 ? std::to_string(Copy.Number) : ""));
  };
  CopyNames Names{.Storage = Named("storage"), .Initial = Named("initial")};
  if (Copy.Section) {
    Names.Start = isNumber(Copy.Section->Start) ? Copy.Section->Start : Named("start");
    Names.Length = isNumber(Copy.Section->Length) ? Copy.Section->Length : Named("length");
  }
  return Names;
}

std::string ownerTag(Owner For) {
  static constexpr std::array Tags{"ACC2CUDA_PER_GANG", "ACC2CUDA_PER_WORKER",
                                   "ACC2CUDA_PER_THREAD"};
  return Tags.at(static_cast<size_t>(For));
}

std::string placeOf(Emitter &E, const PrivateCopy &Copy, const std::string &Type,
                    const DeviceBody &Body, TokenIndex BodyBegin) {
  const CopyNames Names = namesOf(E, Copy);
  if (Copy.In == Memory::Global)
    return (Copy.Section ? "" : "*") + E.library("slot") + "<" + Type + ", " + ownerTag(Copy.For) +
           ">(" + Names.Storage + ")";
  const std::string Whole =
      Copy.Section ? Copy.Var->ElementOnDevice.declare("[" + Names.Length + "]") : Type;
  const std::string Id = std::to_string(E.sharedMemoryId(BodyBegin, Copy.Number));
  if (Copy.For == Owner::Gang)
    return E.library("gang_private") + "<" + Whole + ", " + Id + ">()";
  return E.library("worker_private") + "<" + Whole + ", " + Id + ", " +
         std::to_string(Body.MaxWorkers) + ">()";
}

Lines declarePrivate(Emitter &E, const PrivateCopy &Copy, const DeviceBody &Body,
                     TokenIndex BodyBegin) {
  const Variable &V = *Copy.Var;
  const CopyNames Names = namesOf(E, Copy);
  Lines Result;
  std::string Data = "&" + V.Name;
  std::string Bytes = "sizeof " + V.Name;
  if (Copy.Section) {
    Data = E.name(V.Name + "_copy");
    Bytes = Names.Length + " * sizeof *" + V.Name;
    const std::string Element = E.library("Bare") + "<" + V.ElementOnDevice.declare("") + ">";
    Result.push_back(Copy.In == Memory::Local
                         ? Element + " " + Data + "[" + Names.Length + "];"
                         : "auto *" + Data + " = " + placeOf(E, Copy, Element, Body, BodyBegin) +
                               ";");
    Result.push_back("auto *" + V.Name + " = " + Data +
                     (Names.Start == "0" ? "" : " - " + Names.Start) + ";");
  } else if (Copy.In == Memory::Local) {
    Result.push_back(V.OnDevice.declare(V.Name) + ";");
  } else {
    const std::string Type = V.OnDevice.declare("");
    Result.push_back("auto &" + V.Name + " = " + placeOf(E, Copy, Type, Body, BodyBegin) + ";");
  }
  if (!Copy.IsInitialised)
    return Result;
  const Axes Team = Copy.For == Owner::Thread ? 0 : axis::Block;
  Result.push_back(call(E.onAxes("copy", Team), {Data, Names.Initial, Bytes}) + ";");
  if (Team != 0)
    Result.push_back(E.onAxes("sync", Team) + "();");
  return Result;
}

std::string operatorTag(const Emitter &E, ReductionOperator Operator) {
  static constexpr std::array Tags{"Sum",   "Product", "Max", "Min", "BitAnd",
                                   "BitOr", "BitXor",  "And", "Or"};
  return E.library(Tags.at(static_cast<size_t>(Operator)));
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

Lines declareAccumulator(Emitter &E, const Reduction &R, const DeviceBody &Body,
                         TokenIndex BodyBegin) {
  const Variable &V = *R.Copy.Var;
  const std::string Tag = operatorTag(E, R.Operator);
  if (isPlainNumber(*V.Ty))
    return {V.OnDevice.declare(V.Name) + " = " + E.library("identity") + "<" + Tag + ", " +
            V.OnDevice.declare("") + ">();"};
  Lines Result = declarePrivate(E, R.Copy, Body, BodyBegin);
  for (const std::string &Part : partsOf(E, R, V.Name))
    Result.push_back(E.library("reset") + "<" + Tag + ">(" + Part + ");");
  return Result;
}

} // namespace acc2cuda
