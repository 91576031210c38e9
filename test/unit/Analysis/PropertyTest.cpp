// Generates loop nests, runs them, and holds the analysis to what they really touch.
//
// ACC2CUDA_SEED and ACC2CUDA_NESTS choose another sample, or a larger one.

#include "Interpreter.h"
#include "Snippet.h"

#include <gtest/gtest.h>
#include <random>

using namespace acc2cuda;

namespace {

using Words = std::vector<std::string>;

class NestWriter {
public:
  explicit NestWriter(unsigned Seed) : Random(Seed) {}

  std::string nest() {
    Indices.clear();
    return loop(1 + below(3));
  }

private:
  // Only the engine's output is the same in every standard library.
  size_t below(size_t Limit) { return Random() % Limit; }
  std::string oneOf(const Words &Choices) { return Choices[below(Choices.size())]; }
  std::string index() { return oneOf(Indices); }
  std::string offset() { return oneOf({"", "", "", "", " + 1", " - 1", " + 2", " + n", " + p"}); }

  std::string term() {
    const std::string I = index();
    return oneOf({I, I, I, I, I, "2 * " + I, "3 * " + I, "n - " + I, I + " + " + index(),
                  I + " / 2", "(" + I + " + 1) % 3", "0"});
  }

  /// A subscript that walks the nest's indices in some order, as programs' subscripts do.
  std::string linearised() {
    Words Order = Indices;
    std::swap(Order[0], Order[below(Order.size())]);
    std::string Text = Order[0];
    for (size_t At = 1; At < Order.size(); ++At) {
      const std::string Length = Lengths[Order[At]];
      Text = "(" + Text + oneOf({"", "", " + 1"}) + ") * " +
             oneOf({Length, Length, Length, "(" + Length + " + 2)", "p", "8"}) + " + " + Order[At];
    }
    return Text;
  }

  std::string element(const std::string &Usual) {
    const std::string Array = oneOf({"a", "a", "a", "b"});
    switch (below(8)) {
    case 0:
    case 1:
      return "c[" + term() + offset() + "][" + term() + offset() + "]";
    case 2:
      return Array + "[" + oneOf({term(), linearised()}) + offset() + "]";
    default:
      return Array + "[" + Usual + offset() + "]";
    }
  }

  std::string guard() {
    const std::string I = index();
    return oneOf({I + " > 0", I + " < n - 1", I + " == 0", I + " != 0", I + " != " + index(),
                  I + " < m", I + " % 2 == 0", I + " > 1 && " + index() + " < p",
                  I + " < 2 || " + I + " >= m"});
  }

  std::string statement() {
    const std::string Usual = below(4) ? linearised() : term();
    const bool IsNamed = below(4) == 0;
    const auto Assignment = [&] {
      const std::string Subscript = IsNamed ? "t" : Usual;
      return element(Subscript) + oneOf({" = ", " = ", " += "}) + oneOf({element(Subscript), "1"}) +
             ";";
    };
    const std::string Text =
        oneOf({Assignment(), Assignment(), Assignment(), Assignment(),
               "if (" + guard() + ") " + Assignment(),
               "if (" + guard() + ") " + Assignment() + " else " + Assignment(),
               "if (" + guard() + ") continue; " + Assignment()});
    return "{ " + (IsNamed ? "int t = " + Usual + "; " : "") + Text + " }";
  }

  std::string loop(size_t Depth) {
    const std::string I(1, "ijk"[Indices.size()]);
    const std::string Length = oneOf({"n", "n", "m", "m", "4"});
    const std::string Outer = Indices.empty() ? "1" : index();
    const std::string First = oneOf({"0", "0", "0", "0", "1", Outer, Outer + " + 1"});
    const std::string End = oneOf({Length, Length, Length, Length + " - 1", Length + " / 2",
                                   Indices.empty() ? Length : Outer});
    const std::string Step = oneOf({"1", "1", "1", "1", "2", "3"});
    const std::string Header = below(5)
                                   ? First + "; " + I + oneOf({" < ", " < ", " < ", " <= "}) + End +
                                         "; " + I + " += " + Step
                                   : End + " - 1; " + I + " >= " + First + "; " + I + " -= " + Step;
    Lengths[I] = Length;
    Indices.push_back(I);
    std::string Body = below(5) == 0 ? statement() : "";
    Body += Depth > 1 ? loop(Depth - 1) : statement();
    Indices.pop_back();
    return "for (int " + I + " = " + Header + ") { " + Body + " }";
  }

  std::mt19937 Random;
  Words Indices;
  std::map<std::string, std::string> Lengths;
};

/// A function of the same parameters as every nest, with that body under a directive.
std::string function(size_t Number, const std::string &Body) {
  return "void f" + std::to_string(Number) +
         "(int n, int m, int p, double *a, double *b, double (*restrict c)[1000]) {\n"
         "#pragma acc data copy(n)\n" +
         Body + "\n}\n";
}

const Stmt &bodyOf(const AnnotatedFunction &F) { return *F.Code->Body->Children[0]->Children[0]; }

using Arguments = std::vector<std::int64_t>;
constexpr std::int64_t AddressOfA = 1 << 26;
constexpr std::int64_t FarAway = 1 << 25;

Arguments arguments(std::int64_t N, std::int64_t M, std::int64_t P, std::int64_t BytesFromAToB) {
  return {N, M, P, AddressOfA, AddressOfA + BytesFromAToB, 4 * AddressOfA};
}

enum class Conflict : std::uint8_t { None, TwoWrites, WriteAndRead };

/// The worst that two iterations of Loop do to one element, in one run of Loop or in any two.
Conflict conflictIn(const std::vector<Interpreter::Touch> &Touched, const Stmt &Loop,
                    bool AcrossRuns) {
  struct Visitors {
    std::set<std::int64_t> Writers, Readers;
  };
  std::map<std::pair<std::int64_t, std::int64_t>, Visitors> Elements;
  for (const Interpreter::Touch &Each : Touched) {
    const auto Its = std::ranges::find(Each.Within, &Loop, &Interpreter::Iteration::Loop);
    if (Its == Each.Within.end())
      continue;
    Visitors &Element = Elements[{AcrossRuns ? 0 : Its->Run, Each.Address}];
    (Each.IsWrite ? Element.Writers : Element.Readers).insert(Its->Number);
  }
  Conflict Worst = Conflict::None;
  for (const auto &[Key, Element] : Elements) {
    const auto &[Writers, Readers] = Element;
    if (!Writers.empty() && !Readers.empty() && (Writers.size() > 1 || Writers != Readers))
      return Conflict::WriteAndRead;
    if (Writers.size() > 1)
      Worst = Conflict::TwoWrites;
  }
  return Worst;
}

/// Nests, what the analysis says of them, and the code of its answers parsed in its turn.
class Sample : public testing::Test {
protected:
  void SetUp() override {
    const auto Setting = [](const char *Name, unsigned Default) {
      const char *Text = std::getenv(Name);
      return Text ? static_cast<unsigned>(std::stoul(Text)) : Default;
    };
    NestWriter Writer(Setting("ACC2CUDA_SEED", 1));
    std::string Text;
    for (size_t Number = 0; Number < Setting("ACC2CUDA_NESTS", 250); ++Number)
      Text += function(Number, Texts.emplace_back(Writer.nest()));
    Nests = parse(Text, false);
  }

  /// Returns the number by which valueOf knows the expression.
  size_t addExpression(const std::string &Code) {
    HostCode += function(Expressions, Code + ";");
    return Expressions++;
  }

  std::int64_t valueOf(size_t Expression, const Arguments &Given) {
    if (!Host)
      Host = parse(HostCode, false);
    const AnnotatedFunction &F = Host->Annotated[Expression];
    return Interpreter(*F.Code, Given).evaluate(*bodyOf(F).Value);
  }

  std::vector<Interpreter::Touch> run(size_t Nest, const Arguments &Given) const {
    Interpreter Machine(*Nests->Annotated[Nest].Code, Given);
    Machine.run(bodyOf(Nests->Annotated[Nest]));
    return std::move(Machine.Touched);
  }

  std::string describe(size_t Nest, const Arguments &Given) const {
    return Texts[Nest] + " with " + testing::PrintToString(Given);
  }

  Words Texts;
  std::unique_ptr<Program> Nests;
  const std::vector<Arguments> Trials = {
      arguments(7, 7, 7, FarAway), arguments(8, 5, 12, FarAway), arguments(4, 9, 2, FarAway),
      arguments(6, 1, 0, FarAway), arguments(1, 6, 1, FarAway),  arguments(5, 4, -3, FarAway),
      arguments(0, 3, 5, FarAway), arguments(-2, 3, 3, FarAway), arguments(3, -1, 4, FarAway),
      arguments(2, 2, 9, FarAway), arguments(5, 5, 6, 8),        arguments(4, 3, 3, -32),
      arguments(3, 3, 4, 72),      arguments(4, 4, 4, 128),      arguments(3, 2, 2, 0)};
  const std::vector<Arguments> LargeTrials = {
      arguments(17, 17, 17, FarAway), arguments(64, 12, 12, FarAway),
      arguments(12, 64, 12, FarAway), arguments(12, 64, 64, FarAway),
      arguments(32, 32, 32, FarAway), arguments(16, 256, 3, FarAway)};

private:
  std::string HostCode =
      "typedef long long acc2cuda_int;\n"
      "#define region *(int *)0\n"
      "#define BYTES(array, count) (count) * (acc2cuda_int)sizeof *(array)\n"
      "#define ACC2CUDA_ELEMENTS(a, first, end) a, BYTES(a, first), BYTES(a, end)\n"
      "int acc2cuda_separate_arrays(void *, void *, void *);\n"
      "int acc2cuda_apart(void *, long, long, void *, long, long);\n";
  size_t Expressions = 0;
  std::unique_ptr<Program> Host;
  AnalysisCache Cache;
};

struct Claim {
  const Stmt *Loop = nullptr;
  bool AcrossRuns = false;
  Dependence Found;
  size_t Check = 0;
  bool EverConflicts = false;
  bool EverFlows = false;
  bool EverRunsInParallel = false;
};

} // namespace

TEST_F(Sample, VerdictsAgreeWithEnumeration) {
  std::vector<std::vector<Claim>> Claims(Texts.size());
  for (size_t Nest = 0; Nest < Texts.size(); ++Nest) {
    const Stmt &Kernel = bodyOf(Nests->Annotated[Nest]);
    for (const Stmt *Loop : findAll(Kernel, StmtKind::For)) {
      for (const bool AcrossRuns : {false, true}) {
        DependenceQuery Query{Loop, &Kernel};
        if (AcrossRuns)
          Query.Unsynchronised = {&Kernel};
        Claim Made{Loop, AcrossRuns, findDependence(Query, launchContextOf(*Nests, Kernel))};
        std::string Code = Made.Found.Result <= Verdict::Conditional ? "1" : "0";
        for (const Condition &Each : Made.Found.Conditions)
          Code += " && (" + toCode(Each.Test) + ")";
        Made.Check = addExpression(Code);
        Claims[Nest].push_back(std::move(Made));
      }
    }
  }

  std::map<Verdict, unsigned> OfIndependent;
  std::map<Verdict, unsigned> OfOthers;
  for (size_t Nest = 0; Nest < Texts.size(); ++Nest) {
    for (const Arguments &Given : Trials) {
      const std::vector<Interpreter::Touch> Touched = run(Nest, Given);
      for (Claim &Each : Claims[Nest]) {
        const Conflict Real = conflictIn(Touched, *Each.Loop, Each.AcrossRuns);
        const bool IsParallel = valueOf(Each.Check, Given);
        EXPECT_FALSE(IsParallel && Real != Conflict::None)
            << Nests->Source.spell(Each.Loop->Init->Range) << " in " << describe(Nest, Given);
        const bool AreApart = Given[4] == AddressOfA + FarAway;
        Each.EverConflicts |= AreApart && Real != Conflict::None;
        Each.EverFlows |= AreApart && Real == Conflict::WriteAndRead;
        Each.EverRunsInParallel |= IsParallel;
      }
    }
    for (Claim &Each : Claims[Nest]) {
      if (Each.AcrossRuns)
        continue;
      // Some dependences need more iterations than the trials have.
      for (const Arguments &Given : LargeTrials) {
        if (Each.Found.Result != Verdict::Dependent || Each.EverFlows)
          break;
        Each.EverFlows = conflictIn(run(Nest, Given), *Each.Loop, false) == Conflict::WriteAndRead;
      }
      EXPECT_TRUE(Each.Found.Result != Verdict::Dependent || Each.EverFlows)
          << Nests->Source.spell(Each.Loop->Init->Range) << " in " << Texts[Nest];
      const bool IsUseless = Each.Found.Result == Verdict::Conditional && !Each.EverRunsInParallel;
      ++(Each.EverConflicts || Each.EverFlows
             ? OfOthers
             : OfIndependent)[IsUseless ? Verdict::Unknown : Each.Found.Result];
    }
  }

  const unsigned Proved = OfIndependent[Verdict::Independent] + OfIndependent[Verdict::Conditional];
  const unsigned Independent = Proved + OfIndependent[Verdict::Unknown];
  std::cout << "Of " << Independent << " independent loops, " << Proved << " are proved ("
            << OfIndependent[Verdict::Conditional] << " with a check at launch).\nOf the others, "
            << OfOthers[Verdict::Dependent] << " are called dependent, "
            << OfOthers[Verdict::Conditional] << " get a check, and " << OfOthers[Verdict::Unknown]
            << " are left in doubt.\n";
  EXPECT_GE(Proved, Independent * 0.85);
}

TEST_F(Sample, ExtentsAgreeWithEnumeration) {
  struct Inferred {
    size_t Nest;
    Extent Found;
    size_t Start;
    size_t Length;
  };
  std::vector<Inferred> All;
  for (size_t Nest = 0; Nest < Texts.size(); ++Nest) {
    const Stmt &Kernel = bodyOf(Nests->Annotated[Nest]);
    const Variable &A = *Nests->Annotated[Nest].Code->Parameters[3];
    if (const std::optional<Extent> Found = extentOf(Kernel, A, launchContextOf(*Nests, Kernel)))
      All.push_back({Nest, *Found, addExpression(toCode(Found->Start)),
                     addExpression(toCode(Found->Length))});
  }
  EXPECT_GT(All.size(), Texts.size() / 5);

  for (const Inferred &Each : All) {
    for (const Arguments &Given : Trials) {
      SCOPED_TRACE(describe(Each.Nest, Given) + ": " + toCode(Each.Found.Start) + ":" +
                   toCode(Each.Found.Length));
      std::map<std::int64_t, bool> IsWrittenFirst;
      for (const Interpreter::Touch &Touch : run(Each.Nest, Given)) {
        if (Touch.Through->Name != "a")
          continue;
        IsWrittenFirst.try_emplace((Touch.Address - AddressOfA) / 8, Touch.IsWrite);
        ASSERT_TRUE(Each.Found.IsWritten || !Touch.IsWrite);
      }
      const std::int64_t Start = valueOf(Each.Start, Given);
      const std::int64_t Length = valueOf(Each.Length, Given);
      if (Each.Found.MayOverrun) {
        EXPECT_GE(Length, 0);
        EXPECT_TRUE(IsWrittenFirst.empty() || (Start <= IsWrittenFirst.begin()->first &&
                                               IsWrittenFirst.rbegin()->first < Start + Length));
        continue;
      }
      if (IsWrittenFirst.empty()) {
        EXPECT_EQ(Length, 0);
        continue;
      }
      EXPECT_EQ(Start, IsWrittenFirst.begin()->first);
      EXPECT_EQ(Start + Length - 1, IsWrittenFirst.rbegin()->first);
      const auto Overwritten =
          std::ranges::count_if(IsWrittenFirst, [](auto &Entry) { return Entry.second; });
      EXPECT_TRUE(!Each.Found.IsOverwritten || Overwritten == Length);
    }
  }
}
