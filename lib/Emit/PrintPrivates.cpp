// Prints the private copies of device code.

#include "Printer.h"

#include "llvm/ADT/Sequence.h"

namespace acc2cuda {
namespace {

/// The initialiser of a reference to, or a pointer into, a copy that is not in local memory.
std::string placeOf(const Printer &W, const PrivateCopy &Copy, const std::string &Type) {
  Emitter &E = W.E;
  const CopyNames Names = namesOf(E, Copy);
  if (Copy.In == Memory::Global)
    return (Copy.Section ? "" : "*") + E.library("slot") + "<" + Type + ", " + ownerTag(Copy.For) +
           ">(" + Names.Storage + ")";
  const std::string Whole =
      Copy.Section ? Copy.Var->ElementOnDevice.declare("[" + Names.Length + "]") : Type;
  const std::string Id =
      std::to_string(E.sharedMemoryId(*W.DeviceBody, std::to_string(Copy.Number)));
  if (Copy.For == Owner::Gang)
    return E.library("gang_private") + "<" + Whole + ", " + Id + ">()";
  return E.library(Copy.For == Owner::Worker ? "worker_private" : "thread_private") + "<" + Whole +
         ", " + Id + ", " + std::to_string(Copy.Workers) + ">()";
}

/// Makes the variable's name a reference into the team's memory. Source names its first value, or
/// its type if it has none.
Lines share(const Printer &W, const PrivateCopy &Copy, Axes Team, const std::string &Source) {
  const Emitter &E = W.E;
  const std::string &Name = Copy.Var->Name;
  const std::string Type =
      Copy.IsInitialised ? E.library("Bare") + "<decltype(" + Source + ")>" : Source;
  Lines Text{"auto &" + Name + " = " + placeOf(W, Copy, Type) + ";"};
  if (Copy.IsInitialised)
    Text.insert(
        Text.end(),
        {"if (" + E.onAxes("single", Team) + "())",
         "  " + call(E.onAxes("copy", 0), {"&" + Name, "&" + Source, "sizeof " + Name}) + ";",
         E.onAxes("sync", Team) + "();"});
  if (Copy.IsZeroed) {
    Text.push_back(call(E.onAxes("zero", Team), {"&" + Name, "sizeof " + Name}) + ";");
    if (Team != 0)
      Text.push_back(E.onAxes("sync", Team) + "();");
  }
  return Text;
}

} // namespace

CopyNames namesOf(const Emitter &E, const PrivateCopy &Copy) {
  const auto Named = [&](const std::string &Role) {
    return E.name(Copy.Var->Name + "_" + Role +
                  (Copy.Number > 0 ? std::to_string(Copy.Number) : ""));
  };
  CopyNames Names{.Storage = Named("storage"), .Initial = Named("initial")};
  if (Copy.Section) {
    Names.Start = Copy.Section->Start.number() ? E.spell(Copy.Section->Start) : Named("start");
    Names.Length = Copy.Section->Length.number() ? E.spell(Copy.Section->Length) : Named("length");
  }
  return Names;
}

std::string ownerTag(Owner For) {
  static constexpr std::array Tags{"ACC2CUDA_PER_GANG", "ACC2CUDA_PER_WORKER",
                                   "ACC2CUDA_PER_THREAD"};
  return Tags.at(static_cast<size_t>(For));
}

Lines print(const Printer &W, const op::Declare &Op, const Node &) {
  const Emitter &E = W.E;
  const PrivateCopy &Copy = Op.Copy;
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
                         : "auto *" + Data + " = " + placeOf(W, Copy, Element) + ";");
    Result.push_back("auto *" + V.Name + " = " + Data +
                     (Names.Start == "0" ? "" : " - " + Names.Start) + ";");
  } else if (Copy.In == Memory::Local) {
    Result.push_back(V.OnDevice.declare(V.Name) + ";");
  } else {
    const std::string Type = V.OnDevice.declare("");
    Result.push_back("auto &" + V.Name + " = " + placeOf(W, Copy, Type) + ";");
  }
  if (!Copy.IsInitialised)
    return Result;
  const Axes Team = Copy.For == Owner::Thread ? 0 : axis::Block;
  Result.push_back(call(E.onAxes("copy", Team), {Data, Names.Initial, Bytes}) + ";");
  if (Team != 0)
    Result.push_back(E.onAxes("sync", Team) + "();");
  return Result;
}

/// A shared variable's declarator comes to declare its type, or its first value, and the name
/// becomes a reference into the team's memory.
void edit(const Printer &W, const op::ShareDeclared &Op, const Node &N, Edits &Out) {
  const Emitter &E = W.E;
  const Stmt &S = *Op.Declaration;
  const TokenRange Specifiers{S.Range.Begin, S.Declarators.front().Range.Begin};
  const std::string Margin = marginOf(E, N.Range);
  // `for (int i = 0; ...)` becomes `{ int i = 0; for (; ...) }`.
  Lines Header;
  if (S.Parent->Init == &S) {
    const TokenRange Opening{S.Parent->Range.Begin, S.Range.Begin};
    Header.push_back(W.text(N, Opening) + ";");
    Out.push_back(surround(E, S.Parent->Range, {}, {}));
    Out.push_back({.Range = Opening, .Replacement = ""});
  }
  const std::vector<Token> &Tokens = E.P.Source.Tokens;
  // A typedef takes no `alignas`.
  const bool IsAligned =
      llvm::any_of(llvm::seq(Specifiers.Begin, Specifiers.End), [&](TokenIndex At) {
        return Tokens[At].Text == "alignas" || Tokens[At].Text == "_Alignas";
      });
  for (const Declarator &Declared : S.Declarators) {
    const Variable &V = *Declared.Var;
    const auto Copy = llvm::find_if(Op.Copies, [&](const PrivateCopy &C) { return C.Var == &V; });
    const bool IsShared = Copy != Op.Copies.end();
    const bool DeclaresType = IsShared && !Copy->IsInitialised && !IsAligned;
    const std::string Keyword = DeclaresType ? "typedef " : "";
    if (&Declared == &S.Declarators.front())
      Out.push_back({.Range = {S.Range.Begin, S.Range.Begin}, .Before = Keyword});
    else
      Out.push_back({.Range = Declared.Range,
                     .Before = Realign + Margin + Keyword + W.text(N, Specifiers) + " "});
    Lines After;
    if (IsShared) {
      const std::string Name = E.name(V.Name + (Copy->IsInitialised ? "_value" : "_type"));
      Out.push_back({.Range = {*V.Declared, *V.Declared + 1}, .Replacement = Name});
      if (Copy->IsZeroed) {
        const TokenRange Zeros = Declared.Init->Range;
        Out.push_back(
            {.Range = {Zeros.Begin - (Tokens[Zeros.Begin - 1].Text == "=" ? 1 : 0), Zeros.End},
             .Replacement = ""});
      }
      After = share(W, *Copy, Op.Team,
                    DeclaresType || Copy->IsInitialised ? Name : "decltype(" + Name + ")");
    }
    const bool IsLast = &Declared == &S.Declarators.back();
    if (IsLast)
      llvm::append_range(After, Header);
    // Attributes may stand before the comma or semicolon.
    TokenIndex End = Declared.Range.End;
    while (Tokens[End].Text != "," && Tokens[End].Text != ";")
      End = E.P.Source.skip(End);
    Out.push_back({.Range = {End, End + 1},
                   .Replacement = ";" + continued(lines(After), Margin) + (IsLast ? "" : "\n")});
  }
}

Lines print(const Printer &W, const op::ShareParameter &Op, const Node &) {
  return share(W, Op.Copy, Op.Team, W.E.name(Op.Saved));
}

} // namespace acc2cuda
