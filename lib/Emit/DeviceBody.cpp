// Edits the loops and statements of a kernel or routine, as its plan says.

#include "Emitter.h"

#include "llvm/ADT/Sequence.h"

namespace acc2cuda {
namespace {

Lines namesOf(llvm::ArrayRef<const Variable *> Variables) {
  Lines Names;
  for (const Variable *V : Variables)
    Names.push_back(V->Name);
  return Names;
}

std::string atomicTag(const Emitter &E, const AtomicOperation &Operation) {
  static const std::map<std::string, std::string> Tags{
      {"+", "Add"},         {"-", "Subtract"}, {"*", "Multiply"}, {"/", "Divide"},
      {"&", "BitAnd"},      {"|", "BitOr"},    {"^", "BitXor"},   {"<<", "ShiftLeft"},
      {">>", "ShiftRight"}, {"=", "Assign"}};
  const std::string Tag = E.library(Tags.at(Operation.Operator));
  return Operation.IsReversed ? E.library("Reversed") + "<" + Tag + ">" : Tag;
}

class BodyEditor {
public:
  BodyEditor(Emitter &E, const DeviceBody &Body, TokenIndex Begin, Edits Renames, TokenIndex To)
      : E(E), Body(Body), Begin(Begin), Renames(std::move(Renames)), To(To) {}

  Edits run() {
    for (const LoopPlan &Loop : Body.Loops)
      for (const Reduction &Each : Loop.Reductions)
        if (!Each.IsInPlace)
          for (const TokenRange Mention : Each.Mentions)
            Renames.insert(Renames.begin(), {.Range = Mention, .Replacement = Each.Copy.Var->Name});
    const Edits Cached = cacheEdits(E, Body, Begin, Renames, To);
    Renames.insert(Renames.begin(), Cached.begin(), Cached.end());
    // Of two edits over one statement, the first is the outer.
    for (const TeamCall &Call : Body.Calls)
      editCall(Call);
    for (const Single &Each : Body.Singles)
      editSingle(Each);
    for (const LoopPlan &Loop : Body.Loops)
      editLoop(Loop);
    for (const Stmt *Loop : Body.Unrolled)
      Result.push_back(
          {.Range = Loop->Range, .Before = "ACC2CUDA_UNROLL_8\n" + marginOf(E, Loop->Range)});
    for (const TeamDeclaration &Each : Body.Declarations)
      if (Each.Declaration->Kind == StmtKind::Block)
        editParameters(Each);
      else
        editDeclaration(Each);
    for (const Atomic &Each : Body.Atomics)
      editAtomic(Each);
    llvm::append_range(Result, Renames);
    return std::move(Result);
  }

private:
  std::string text(TokenRange Range) { return E.copyForDevice(Range, Renames, To); }

  void editCall(const TeamCall &Call) {
    TextEdit Guard{.Range = Call.Call->Range};
    if (Call.IsForFirstWorker) {
      Guard.Before = E.library("first_worker") + "([&] { return ";
      Lines Rest = namesOf(Call.Shares);
      Rest.insert(Rest.begin(), "; }");
      Guard.After = llvm::join(Rest, ", ") + ")";
    }
    if (Call.HoistedFrom == nullptr) {
      Result.push_back(std::move(Guard));
      return;
    }
    const std::string Name = E.name("result" + std::to_string(++Hoisted));
    Result.push_back(surround(
        E, Call.HoistedFrom->Range,
        {"const auto " + Name + " = " + Guard.Before + text(Guard.Range) + Guard.After + ";"}, {}));
    Result.push_back({.Range = Guard.Range, .Replacement = Name});
  }

  void editSingle(const Single &Each) {
    Lines Shares = namesOf(Each.Shares);
    if (Each.IsExpression) {
      Shares.insert(Shares.begin(), "; }");
      TextEdit Once{.Range = Each.Range,
                    .Before = E.onAxes("once", Each.Team) + "([&] { return ",
                    .After = llvm::join(Shares, ", ") + ")"};
      if (Each.SharesAddress) {
        Once.Before = "(*" + Once.Before + E.library("reference") + "((";
        Once.After = "))" + Once.After + ")";
      }
      Result.push_back(std::move(Once));
      return;
    }
    const std::string After =
        Each.WaitsAfter ? call(E.onAxes(Shares.empty() ? "sync" : "share", Each.Team), Shares) + ";"
                        : "";
    const std::string Margin = marginOf(E, Each.Range);
    if (Each.NeedsBraces)
      Result.push_back(surround(E, Each.Range, {}, {}));
    Result.push_back(
        {.Range = Each.Range,
         .Before = Realign + Margin + "if (" + E.onAxes("single", Each.Team) + "()) {" + Indent +
                   "\n" + Margin,
         .After = continued(Outdent + "\n}" + (After.empty() ? "" : "\n" + After), Margin)});
  }

  std::string indexDeclaration(const CountedLoop &Loop) {
    if (Loop.Bound == nullptr)
      return text({Loop.Loop->Range.Begin + 2, Loop.Loop->Value->Range.Begin - 1});
    const Variable &Index = *Loop.Index;
    return Index.TypeIsSpelt ? Index.OnDevice.declare(Index.Name) : "auto " + Index.Name;
  }

  void editHeaders(const Partition &Spread) {
    Lines Ranges;
    for (const CountedLoop &Each : Spread.Loops)
      Ranges.push_back(rangeOf(E, Each, Renames, To));
    const CountedLoop &Outer = Spread.Loops.front();
    const bool IsCollapsed = Ranges.size() > 1;
    if (Body.IsInLockstep) {
      Result.push_back({.Range = headerTokens(E, *Outer.Loop),
                        .Replacement = "for (" + indexDeclaration(Outer) + " : " +
                                       lockstepName(E, *Outer.Index) + ")"});
      return;
    }
    std::string Iterations = IsCollapsed ? call(E.library("collapse"), Ranges) : Ranges.front();
    if (!Spread.Chunk.empty())
      Iterations += ", " + text(Spread.Chunk);
    else if (Spread.IsDealtEvenly)
      Iterations += ", " + E.library("Evenly{}");
    const std::string Point = E.name(Outer.Index->Name + "_and_inner");
    const std::string Header = "for (" + (IsCollapsed ? "auto " + Point : indexDeclaration(Outer)) +
                               " : " + E.onAxes("spread", Spread.Along) + "(" + Iterations + "))";
    Result.push_back({.Range = headerTokens(E, *Outer.Loop),
                      .Replacement = continued(Header, marginOf(E, Outer.Loop->Range))});
    if (!IsCollapsed)
      return;
    Lines Indices;
    for (const auto [Level, Each] : llvm::enumerate(Spread.Loops))
      Indices.push_back(indexDeclaration(Each) + " = " + E.library("get") + "<" +
                        std::to_string(Level) + ">(" + Point + ");");
    Result.push_back(surround(E, Spread.Loops[1].Loop->Range, Indices, {}));
    for (const CountedLoop &Each : llvm::drop_begin(Spread.Loops))
      Result.push_back({.Range = headerTokens(E, *Each.Loop),
                        .Replacement = comment("collapsed: " + Each.Index->Name)});
  }

  void addReduction(const LoopPlan &Loop, const Reduction &R, Lines &Before, Lines &After) {
    const std::string Tag = combinerOf(E, R);
    const std::string &Name = R.Copy.Var->Name;
    const Axes Across = Loop.Spread.Along & axis::Block;
    const std::string Outer = E.name(Name + "_outer");
    if (!R.IsInPlace) {
      Before.push_back("auto &" + Outer + " = " + (R.Target.empty() ? Name : originalText(R)) +
                       ";");
      llvm::append_range(Before, declareAccumulator(E, R, Body, Begin));
    }
    Lines Updates;
    for (const auto [Part, Original] : llvm::zip(partsOf(E, R, Name), partsOf(E, R, Outer))) {
      if (R.IsInPlace)
        Before.push_back(E.onAxes("split", Across, Tag) + "(" + Part + ");");
      After.push_back(E.onAxes("combine", Across, Tag) + "(" + Part + ");");
      Updates.push_back(call(E.library("accumulate") + "<" + Tag + ">", {Original, Part}) + ";");
    }
    if (R.IsInPlace)
      return;
    After.push_back(block("if (" + E.onAxes("single", Loop.Team) + "())", Updates));
    After.push_back(E.onAxes("sync", Loop.Team) + "();");
  }

  std::string originalText(const Reduction &R) {
    Edits Others = Renames;
    std::erase_if(Others, [&](const TextEdit &Edit) { return Edit.Range == R.Mentions.front(); });
    return E.copyForDevice(R.Mentions.front(), std::move(Others), To);
  }

  void editLoop(const LoopPlan &Loop) {
    Lines Before;
    Lines After;
    if (Body.IsInLockstep && !Loop.Spread.Loops.empty()) {
      const CountedLoop &Header = Loop.Spread.Loops.front();
      Before.push_back("auto " + lockstepName(E, *Header.Index) + " = " +
                       E.onAxes("lockstep", Loop.Spread.Along) + "(" +
                       rangeOf(E, Header, Renames, To) + ");");
    }
    if (Loop.WaitsBefore)
      Before.push_back(E.onAxes("sync", Loop.Team) + "();");
    for (const PrivateCopy &Copy : Loop.Privates)
      llvm::append_range(Before, declarePrivate(E, Copy, Body, Begin));
    for (const Reduction &Each : Loop.Reductions)
      addReduction(Loop, Each, Before, After);
    for (const Variable *V : Loop.Merged) {
      const std::string Old = E.name(V->Name + "_before");
      Before.push_back("const auto " + Old + " = " + V->Name + ";");
      After.push_back(call(E.onAxes("merge", Loop.Team), {V->Name, Old}) + ";");
    }
    if (Loop.WaitsAfter)
      After.push_back(E.onAxes("sync", Loop.Team) + "();");
    if (!Before.empty() || !After.empty())
      Result.push_back(surround(E, Loop.Range, Before, After));
    if (!Loop.Spread.Loops.empty())
      editHeaders(Loop.Spread);
  }

  /// Makes the variable's name a reference into the team's memory. Source names its first value, or
  /// its type if it has none.
  Lines share(const PrivateCopy &Copy, Axes Team, const std::string &Source) {
    const std::string &Name = Copy.Var->Name;
    const std::string Type =
        Copy.IsInitialised ? E.library("Bare") + "<decltype(" + Source + ")>" : Source;
    Lines Text{"auto &" + Name + " = " + placeOf(E, Copy, Type, Body, Begin) + ";"};
    if (Copy.IsInitialised)
      Text.insert(
          Text.end(),
          {"if (" + E.onAxes("single", Team) + "())",
           "  " + call(E.onAxes("copy", 0), {"&" + Name, "&" + Source, "sizeof " + Name}) + ";",
           E.onAxes("sync", Team) + "();"});
    return Text;
  }

  /// Shared copies hide the parameters in a block around the routine's body.
  void editParameters(const TeamDeclaration &Each) {
    Lines Values;
    Lines Copies;
    for (const PrivateCopy &Copy : Each.Copies) {
      const std::string Value = E.name(Copy.Var->Name + "_value");
      Values.push_back("const auto " + Value + " = " + Copy.Var->Name + ";");
      llvm::append_range(Copies, share(Copy, Each.Team, Value));
    }
    const TokenRange Range = Each.Declaration->Range;
    Result.insert(Result.begin(), {surround(E, Range, Values, {}), surround(E, Range, Copies, {})});
  }

  /// A shared variable's declarator comes to declare its type, or its first value, and the name
  /// becomes a reference into the team's memory.
  void editDeclaration(const TeamDeclaration &Each) {
    const Stmt &S = *Each.Declaration;
    const TokenRange Specifiers{S.Range.Begin, S.Declarators.front().Range.Begin};
    const std::string Margin = marginOf(E, S.Parent->Init == &S ? S.Parent->Range : S.Range);
    // `for (int i = 0; ...)` becomes `{ int i = 0; for (; ...) }`.
    Lines Header;
    if (S.Parent->Init == &S) {
      const TokenRange Opening{S.Parent->Range.Begin, S.Range.Begin};
      Header.push_back(text(Opening) + ";");
      Result.push_back(surround(E, S.Parent->Range, {}, {}));
      Result.push_back({.Range = Opening, .Replacement = ""});
    }
    const std::vector<Token> &Tokens = E.P.Source.Tokens;
    // A typedef takes no `alignas`.
    const bool IsAligned =
        llvm::any_of(llvm::seq(Specifiers.Begin, Specifiers.End), [&](TokenIndex At) {
          return Tokens[At].Text == "alignas" || Tokens[At].Text == "_Alignas";
        });
    for (const Declarator &Declared : S.Declarators) {
      const Variable &V = *Declared.Var;
      const auto Copy =
          llvm::find_if(Each.Copies, [&](const PrivateCopy &C) { return C.Var == &V; });
      const bool IsShared = Copy != Each.Copies.end();
      const bool DeclaresType = IsShared && !Copy->IsInitialised && !IsAligned;
      const std::string Keyword = DeclaresType ? "typedef " : "";
      if (&Declared == &S.Declarators.front())
        Result.push_back({.Range = {S.Range.Begin, S.Range.Begin}, .Before = Keyword});
      else
        Result.push_back({.Range = Declared.Range,
                          .Before = Realign + Margin + Keyword + text(Specifiers) + " "});
      Lines After;
      if (IsShared) {
        const std::string Name = E.name(V.Name + (Copy->IsInitialised ? "_value" : "_type"));
        Result.push_back({.Range = {*V.Declared, *V.Declared + 1}, .Replacement = Name});
        After = share(*Copy, Each.Team,
                      DeclaresType || Copy->IsInitialised ? Name : "decltype(" + Name + ")");
      }
      const bool IsLast = &Declared == &S.Declarators.back();
      if (IsLast)
        llvm::append_range(After, Header);
      // Attributes may stand before the comma or semicolon.
      TokenIndex End = Declared.Range.End;
      while (Tokens[End].Text != "," && Tokens[End].Text != ";")
        End = E.P.Source.skip(End);
      Result.push_back(
          {.Range = {End, End + 1},
           .Replacement = ";" + continued(lines(After), Margin) + (IsLast ? "" : "\n")});
    }
  }

  void editAtomic(const Atomic &Each) {
    const AtomicOperation &Operation = Each.Operation;
    const std::string Target = text(Operation.Target->Range);
    const std::string Value = Operation.Value.empty() ? "1" : text(Operation.Value);
    std::string Text;
    if (Each.GatheredIn != nullptr)
      Text = E.library("gather") + "<" + atomicTag(E, Operation) + ">(" +
             gatheredName(E, *Each.GatheredIn) + ", " + Target + ", " + Value + ")";
    else if (Operation.Operator.empty())
      Text = E.library("atomic_read") + "(" + Target + ")";
    else if (Operation.Operator == "=" && Operation.Capture == nullptr)
      Text = E.library("atomic_write") + "(" + Target + ", " + Value + ")";
    else
      Text =
          E.library("atomic") + "<" + atomicTag(E, Operation) + ">(" + Target + ", " + Value + ")";
    if (Operation.Capture != nullptr && !Operation.Operator.empty())
      Text += Operation.CapturesOldValue ? ".before" : ".after";
    if (Operation.Capture != nullptr)
      Text.insert(0, text(Operation.Capture->Range) + " = ");
    Result.push_back({.Range = Each.Construct->Children.front()->Range, .Replacement = Text + ";"});
  }

  Emitter &E;
  const DeviceBody &Body;
  TokenIndex Begin;
  Edits Renames;
  TokenIndex To;
  Edits Result;
  unsigned Hoisted = 0;
};

} // namespace

TokenRange headerTokens(const Emitter &E, const Stmt &Loop) {
  return {Loop.Range.Begin, E.P.Source.skip(Loop.Range.Begin + 1)};
}

std::string rangeOf(Emitter &E, const CountedLoop &Loop, const Edits &Renames, TokenIndex To) {
  const auto Text = [&](const Expr *Part) { return E.copyForDevice(Part->Range, Renames, To); };
  if (Loop.Bound == nullptr)
    return E.library("elements") + "(" + Text(Loop.Loop->Value) + ")";
  static constexpr std::array Makers{"below", "up_to", "above", "down_to", "until"};
  const Variable &Index = *Loop.Index;
  std::string Arguments =
      (Loop.First != nullptr ? Text(Loop.First) : Index.Name) + ", " + Text(Loop.Bound);
  const bool GoesDown = Loop.Test == Comparison::Greater || Loop.Test == Comparison::GreaterEqual;
  const bool IsNegated = Loop.Subtracts != GoesDown;
  if (Loop.Step != nullptr)
    Arguments += IsNegated ? ", -(acc2cuda_int)(" + Text(Loop.Step) + ")" : ", " + Text(Loop.Step);
  else if (IsNegated)
    Arguments += ", -1";
  const bool IsDeduced =
      !Index.TypeIsSpelt && Loop.Loop->Range.contains(Index.Declared.value_or(0));
  return E.library(Makers.at(static_cast<size_t>(Loop.Test))) +
         (IsDeduced ? "" : "<" + Index.OnDevice.declare("") + ">") + "(" + Arguments + ")";
}

Edits deviceBodyEdits(Emitter &E, const DeviceBody &Body, TokenIndex BodyBegin,
                      const Edits &Renames, TokenIndex To) {
  return BodyEditor(E, Body, BodyBegin, Renames, To).run();
}

std::string combinerOf(const Emitter &E, const Reduction &R) {
  std::string Tag = operatorTag(E, R.Operator);
  if (R.NaNs == NaNRule::Skips)
    return Tag;
  return E.library(R.NaNs == NaNRule::Keeps ? "KeepingNaN" : "TakingNaN") + "<" + Tag + ">";
}

} // namespace acc2cuda
