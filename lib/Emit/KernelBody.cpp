// Writes the statements of one kernel: its declarations, the user's code, and its results.

#include "Emitter.h"
#include "LocalDeclarations.h"

namespace acc2cuda {
namespace {

class BodyWriter {
public:
  BodyWriter(Emitter &E, const FunctionScope &Place, const Kernel &K, const Signature &Given)
      : E(E), Place(Place), K(K), Given(Given) {}

  KernelBody run() {
    Lines Statements = statements();
    return {std::move(Statements), std::move(Words)};
  }

private:
  Edits renames() const {
    Edits Renames;
    for (const Reduction &Each : K.Reductions)
      for (const TokenRange Mention : Each.Mentions)
        Renames.push_back({.Range = Mention, .Replacement = Each.Copy.Var->Name});
    forEachMention(K.Statements, [&](const Expr &Mention) {
      const Variable &V = *Mention.Var;
      if (V.Where == Storage::Global && !V.IsDeviceConstant && !Mention.Range.empty() &&
          llvm::StringRef(E.P.Source.spell(Mention.Range)).trim("() ") != V.Name &&
          !(Mention.Range.End == Mention.Range.Begin + 1 &&
            E.P.Source.Tokens[Mention.Range.Begin].Text == V.Name))
        Renames.push_back({.Range = Mention.Range, .Replacement = V.Name});
    });
    return Renames;
  }

  void addWordsOf(TokenRange Range) {
    for (TokenIndex Index = Range.Begin; Index < Range.End; ++Index)
      if (E.P.Source.Tokens[Index].Kind == TokenKind::Word)
        Words.insert(E.P.Source.Tokens[Index].Text);
  }

  /// Stores the last values that are set within Depth of the nest's loops, or deeper.
  Lines lastValues(unsigned Depth, const Edits &Renames) {
    Lines Stores;
    const Variable *Index = nullptr;
    for (const LastValue &Each : K.LastValues)
      if (Each.Depth == Depth && Each.IsIndex)
        Index = Each.Var;
      else if (Each.Depth == Depth)
        Stores.push_back(resultName(E, *Each.Var) + " = " + Each.Var->Name + ";");
    const Lines Inner = Depth < K.Nest.size() ? lastValues(Depth + 1, Renames) : Lines();
    if (Index == nullptr && Inner.empty())
      return Stores;
    const Partition &Spread = K.Nest[Depth];
    const std::string Range = E.name(Spread.Loops.front().Index->Name + "_range");
    Stores.push_back("const auto " + Range + " = " +
                     rangeOf(E, Spread.Loops.front(), Renames, Place.Top) + ";");
    if (Index != nullptr)
      Stores.push_back("if (" + E.onAxes("leader", Spread.Along) + "())\n  " +
                       resultName(E, *Index) + " = " + E.library("value_after") + "(" + Range +
                       ");");
    if (!Inner.empty())
      Stores.push_back(
          block("if (" + E.onAxes("runs_last", Spread.Along) + "(" + Range + "))", Inner));
    return Stores;
  }

  Lines epilogue(const Edits &Renames) {
    Lines Result = lastValues(0, Renames);
    for (const StagedArray &Each : K.Gathered)
      Result.push_back(gatheredName(E, *Each.Var) + ".flush();");
    Lines Arguments{E.name("workspace")};
    for (const Reduction &Each : K.Reductions) {
      const Variable &V = *Each.Copy.Var;
      const std::string Tag = combinerOf(E, Each);
      for (const auto [Part, Target] :
           llvm::zip(partsOf(E, Each, V.Name), partsOf(E, Each, resultName(E, V)))) {
        if (Each.IsGangWide)
          Result.push_back(E.onAxes("split", axis::Block, Tag) + "(" + Part + ");");
        Arguments.push_back(E.library("into") + "<" + Tag + ">(" + Target + ", " + Part + ")");
      }
    }
    if (!K.Reductions.empty())
      Result.push_back(call(E.library("reduce_gangs"), Arguments) + ";");
    return Result;
  }

  Lines statements() {
    Lines Setup;
    for (const Argument &Each : Given.Arguments)
      if (!Each.Binding.empty())
        Setup.push_back(Each.Binding);
    for (const PrivateCopy &Copy : K.Privates)
      llvm::append_range(Setup, declarePrivate(E, Copy, K.Body, K.Range.Begin));
    for (const auto &[V, Depth, IsIndex] : K.LastValues)
      if (!IsIndex || K.Nest[Depth].Along == 0)
        llvm::append_range(
            Setup, unchecked(E, {V->OnDevice.declare(V->Name) + " = " + resultName(E, *V) + ";"}));
    for (const Reduction &Each : K.Reductions)
      llvm::append_range(Setup, declareAccumulator(E, Each, K.Body, K.Range.Begin));

    llvm::append_range(Setup, declareGathered(E, K));

    const Edits Renames = renames();
    Edits Changes = K.Batched ? batchEdits(E, K, Renames, Place.Top) : Edits();
    llvm::append_range(Changes, deviceBodyEdits(E, K.Body, K.Range.Begin, Renames, Place.Top));
    TokenRange Range = K.Range;
    if (K.InitialisesTemporary)
      Range.Begin = *K.Statements.front()->Declarators.front().Var->Declared;
    for (const TextEdit &Change : Changes)
      addWords(Change.Before + " " + Change.Replacement.value_or(""), Words);
    addWords(llvm::join(Setup, " "), Words);
    addWordsOf(K.Range);

    Lines Result = std::move(Setup);
    Result.push_back(E.copyForDevice(Range, std::move(Changes), Place.Top));
    llvm::append_range(Result, epilogue(Renames));
    return withLocalDeclarations(E, Place, K, Given, Words, std::move(Result));
  }

  Emitter &E;
  const FunctionScope &Place;
  const Kernel &K;
  const Signature &Given;
  llvm::StringSet<> Words;
};

} // namespace

void addWords(llvm::StringRef Text, llvm::StringSet<> &Words) {
  const auto IsLetter = [](char C) { return llvm::isAlnum(C) || C == '_' || !llvm::isASCII(C); };
  while (!(Text = Text.drop_until(IsLetter)).empty()) {
    Words.insert(Text.take_while(IsLetter));
    Text = Text.drop_while(IsLetter);
  }
}

Lines unchecked(const Emitter &E, Lines Statements) {
  if (E.Options.Checks) {
    Statements.insert(Statements.begin(), "acc2cuda_check_ignore(1);");
    Statements.emplace_back("acc2cuda_check_ignore(0);");
  }
  return Statements;
}

KernelBody bodyOf(Emitter &E, const FunctionScope &Place, const Kernel &K, const Signature &Given) {
  return BodyWriter(E, Place, K, Given).run();
}

} // namespace acc2cuda
