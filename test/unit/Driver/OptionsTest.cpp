// What command lines mean.

#include "Words.h"

#include "acc2cuda/Driver/Depfile.h"
#include "acc2cuda/Driver/FlagTable.h"
#include "acc2cuda/Driver/Scan.h"
#include "acc2cuda/Driver/Toolchain.h"

#include <gtest/gtest.h>

#include <random>

namespace acc2cuda {
namespace {

using Numbers = std::set<unsigned>;

std::string errors(llvm::StringRef Line) { return llvm::join(parse(Line).Errors, "\n"); }

TEST(Options, EverySpellingOfATarget) {
  const std::pair<const char *, Target> Cases[] = {
      {"-acc", Target::Gpu},
      {"-fopenacc", Target::Gpu},
      {"-acc=emulate", Target::Emulate},
      {"-acc=emulate -acc", Target::Emulate},
      {"-acc=emulate -acc=strict", Target::Emulate},
      {"-acc=gpu -acc=host", Target::Host},
      {"-acc=gpu,multicore", Target::Gpu},
      {"-acc=multicore,host", Target::Multicore},
      {"-ta=tesla:cc80", Target::Gpu},
      {"-ta=host,nvidia", Target::Gpu},
      {"-ta=multicore", Target::Multicore},
      {"-acc:multicore", Target::Multicore},
      {"-acc host", Target::Host},
      {"-ta:tesla", Target::Gpu},
      {"-ta tesla:cc80,multicore", Target::Gpu},
      {"-ta=tesla,kepler+ CUDA_HOME=/cuda", Target::Gpu},
      {"-acc -target=multicore", Target::Multicore},
  };
  for (const auto &[Line, Where] : Cases) {
    const Options Opts = parse(Line);
    EXPECT_TRUE(Opts.OpenACC && Opts.Errors.empty() && Opts.ForHostCompiler.empty()) << Line;
    EXPECT_EQ(Opts.target(), Where) << Line;
  }
  EXPECT_FALSE(parse("-acc -noacc").OpenACC);
}

TEST(Options, EnvironmentOverridesTheTargetButTurnsNothingOn) {
  EXPECT_EQ(parse("-ta=tesla", "emulate").target(), Target::Emulate);
  EXPECT_FALSE(parse("-O2", "emulate").OpenACC);
  EXPECT_EQ(parse("-acc", "cuda").Errors.size(), 1U);
}

TEST(Options, GpuItems) {
  const GpuOptions Gpu =
      parse("-gpu=cc80,mem:managed -ta=tesla:cc90,nofma,maxregcount:64,nordc").Gpu;
  EXPECT_EQ(Gpu.Architectures, (Numbers{80, 90}));
  EXPECT_TRUE(Gpu.Managed);
  EXPECT_EQ(Gpu.Relocatable, false);
  EXPECT_EQ(Gpu.NvccFlags, (Arguments{"--fmad=false", "--maxrregcount=64"}));
}

TEST(Options, NvidiaFlagsBecomeTheHostCompilers) {
  EXPECT_EQ(parse("-fast -mp -tp zen2 -c99").ForHostCompiler,
            (Arguments{"-O3", "-fopenmp", "-march=znver2", "-std=gnu99"}));
}

TEST(Options, ColonsJoinItemsOrTheirParts) {
  const Options Opts = parse("-ta=tesla:mem:managed:cc70:maxregcount=32:sync -gpu:cc8x,hopper");
  EXPECT_TRUE(Opts.Errors.empty() && Opts.Gpu.Managed && Opts.Synchronous);
  EXPECT_EQ(Opts.Gpu.Architectures, (Numbers{70, 80, 90}));
  EXPECT_EQ(Opts.Gpu.NvccFlags, Arguments{"--maxrregcount=32"});
}

TEST(Options, TheNextWordIsAValueOnlyIfItCanBeOne) {
  EXPECT_EQ(parse("-acc verystrict -Minfo all -mp a.c -cuda b.o -Werror c.o").Inputs.size(), 3U);
  EXPECT_EQ(parse("--diag_suppress 1,2 -Werror all-warnings -soname a.so -target x86_64-linux")
                .ForHostCompiler,
            (Arguments{"-Werror", "-Wl,-soname,a.so", "--target=x86_64-linux"}));
}

TEST(Options, FlagsThatMeanSomethingAreNotIgnored) {
  const std::pair<const char *, Arguments> Cases[] = {
      {"-mp -O2 -nomp", {"-O2"}},
      {"-nomp -mp=multicore", {"-fopenmp"}},
      {"-tp=sapphirerapids", {"-march=sapphirerapids"}},
      {"-tp haswell-64", {"-march=haswell"}},
      {"-tp=haswell,skylake", {"-march=x86-64"}},
      {"-alias=traditional", {"-fno-strict-aliasing"}},
      {"-Muchar --no_exceptions", {"-funsigned-char", "-fno-exceptions"}},
      {"-MDa.d -Wc,-gopt", {"-MD", "-MFa.d", "-g"}},
  };
  for (const auto &[Line, Flags] : Cases) {
    const Options Opts = parse(Line);
    EXPECT_TRUE(Opts.Errors.empty() && Opts.Warnings.empty()) << Line;
    EXPECT_EQ(Opts.ForHostCompiler, Flags) << Line;
  }
}

/// A flag that fits a pattern of the table.
std::string instanceOf(llvm::StringRef Pattern) {
  std::string Flag = llvm::join(llvm::split(Pattern, "<n>"), "8");
  std::erase_if(Flag, [](char C) { return C == '(' || C == ')'; });
  std::ranges::replace(Flag, '*', 'w');
  return Flag;
}

TEST(FlagTable, EverySpellingIsTreatedAsItsRowSays) {
  for (const FlagRule &Rule : flagRules())
    for (const std::string &Pattern : spellingsOf(Rule)) {
      const std::string Flag = instanceOf(Pattern);
      const Options Opts =
          parseOptions({Flag}, Language::Cxx, {}, Rule.OnlyAs.value_or(Persona::Own));
      const bool IsIgnored =
          llvm::any_of(Opts.Warnings, [](auto &Text) { return Text.ends_with("is ignored"); });
      EXPECT_EQ(IsIgnored, Rule.Kind == Treatment::Ignored) << Flag;
      EXPECT_EQ(Opts.Errors.size(), Rule.Kind == Treatment::Refused ? 1U : 0U) << Flag;
      EXPECT_FALSE(llvm::is_contained(Opts.ForHostCompiler, Flag)) << Flag;
    }
}

TEST(Options, UnknownFlagsCanBeWarnings) {
  const Options Opts = parse("-Mturbo -gpu=turbo -tp=turbo -noswitcherror");
  EXPECT_TRUE(Opts.Errors.empty() && Opts.ForHostCompiler.empty());
  EXPECT_EQ(Opts.Warnings.size(), 3U);
  EXPECT_EQ(parse("-stdpar=gpu -noswitcherror").Errors.size(), 1U);
}

TEST(Restrict, IsAKeywordOnlyWhereTheProgramUsesItAsOne) {
  for (const char *Text : {"double *restrict a;", "void f(T *const restrict, T *restrict);",
                           "Pointer restrict p = (float (*restrict)[4])q;"})
    EXPECT_TRUE(usesRestrictKeyword(Text)) << Text;
  for (const char *Text : {"void restrict(Grid &); grid.restrict();",
                           "int *__restrict unrestricted;", "int restrict = 2; f(3 * restrict);",
                           "puts(\"a *restrict b\");", "struct restrict {}; const restrict r;"})
    EXPECT_FALSE(usesRestrictKeyword(Text)) << Text;
}

TEST(Options, LongAndWrappedFlagsBecomeOrdinaryOnes) {
  EXPECT_EQ(parse("--std=c99 --include a.h --define-macro=N=1 --include-directory inc").Flags,
            (Arguments{"-std=c99", "-includea.h", "-DN=1", "-Iinc"}));
  EXPECT_EQ(parse("-Wp,-P,-include,a.h -Xpreprocessor -D -Xpreprocessor N=1,2 -UN").Flags,
            (Arguments{"-UN", "-Wp,-P", "-includea.h", "-DN=1,2"}));
  EXPECT_TRUE(parse("--shared a.o").hasLinkerFlag("-shared"));
}

TEST(Options, HarmlessFlagsWarnOnce) {
  const Options Opts = parse("-Minline=levels:3 -gpu=cuda11.8,loadcache:L1 -gpu=loadcache:L1");
  EXPECT_TRUE(Opts.Errors.empty());
  EXPECT_EQ(Opts.Warnings.size(), 3U);
}

TEST(Options, MisspellingsGetASuggestion) {
  EXPECT_EQ(errors("-gpu=manged"), "unknown flag '-gpu=manged'; did you mean '-gpu=managed'?");
  EXPECT_EQ(errors("-acc=emulated"), "unknown flag '-acc=emulated'; did you mean '-acc=emulate'?");
  EXPECT_EQ(errors("-ta=telsa:cc80"), "unknown flag '-ta=telsa'; did you mean '-ta=tesla'?");
  EXPECT_EQ(errors("-Msafptr"), "unknown flag '-Msafptr'; did you mean '-Msafeptr'?");
  EXPECT_EQ(errors("-Minfo=acel"), "unknown flag '-Minfo=acel'; did you mean '-Minfo=accel'?");
  EXPECT_EQ(errors("-gup=cc90"), "unknown flag '-gup'; did you mean '-gpu'?");
  EXPECT_EQ(errors("-gpu=turbocharged"),
            "unknown flag '-gpu=turbocharged'; 'acc2cuda-info --flags' lists the flags");
}

TEST(Options, GccFlagsAreNoMisspellings) {
  EXPECT_EQ(errors("-lcuda -ansi -ggdb -gz -MG -MMD -MF deps/a.d -MTa.o -MQ a.o -Dgpu -c"), "");
}

TEST(Options, Contradictions) {
  for (const char *Line : {"-gpu=managed,pinned", "-c a.c b.c -o x.o", "a.c -o", "-gpu=redundant",
                           "-gpu=maxregcount", "-stdpar"})
    EXPECT_EQ(parse(Line).Errors.size(), 1U) << Line;
}

TEST(Options, InputsKeepTheirOrderAmongLinkerFlags) {
  const Options Opts = parse("a.C -l m -I inc -Xlinker b.c -x c text -x none k.cu s.S z.o");
  std::vector<InputKind> Kinds;
  for (const Input &In : Opts.Inputs)
    Kinds.push_back(In.Kind);
  using enum InputKind;
  EXPECT_EQ(Kinds,
            (std::vector{Cxx, LinkerFlag, LinkerFlag, LinkerFlag, C, Cuda, OtherSource, Linked}));
  EXPECT_EQ(Opts.Flags, Arguments{"-Iinc"});
}

TEST(Options, AnyJumbleOfFlagsIsParsedOrRefused) {
  const char *Pieces[] = {"-acc", "-gpu", "-ta",      "-M",   "-W",       "p",           "-MD",
                          "-o",   "-x",   "-tp",      "-",    "=",        ",",           ":",
                          " ",    " ",    "cc",       "9",    "tesla",    "maxregcount", "--c++",
                          "a.c",  "\xff", "-Xlinker", "info", "-cudalib", "99999999999"};
  std::mt19937 Random(1); // NOLINT(bugprone-random-generator-seed): a failure must repeat.
  for (int Round = 0; Round < 5000; ++Round) {
    std::string Line;
    for (unsigned Count = Random() % 9; Count > 0; --Count)
      Line += Pieces[Random() % std::size(Pieces)];
    // What is meant for the host compiler holds nothing more for us to act on.
    const Options Opts = parse(Line);
    if (Opts.Errors.empty()) {
      ASSERT_FALSE(parseOptions(Opts.ForHostCompiler, Language::C).OpenACC) << Line;
    }
  }
}

TEST(Depfile, QuotesNamesAndTakesGccsDefaults) {
  const Translation Read{.UserFiles = {"my a.c", "$#.h"}, .SystemFiles = {"/usr/x.h"}};
  const OutputFile Own = makeDepfile(completeDepfile(parse("-MMD -MP").Depfile, "o/a b.o"), Read);
  EXPECT_EQ(Own.Path, "o/a b.d");
  EXPECT_EQ(Own.Text, "o/a\\ b.o: my\\ a.c \\\n $$\\#.h\n$$\\#.h:\n");
  const OutputFile All = makeDepfile(parse("-Wp,-MD,x.d -MT $(T) -MQ $q").Depfile, Read);
  EXPECT_EQ(All.Path, "x.d");
  EXPECT_EQ(All.Text, "$(T) $$q: my\\ a.c \\\n $$\\#.h \\\n /usr/x.h\n");
}

/// The choice, a warning's mark for each, or the error.
std::string choose(llvm::StringRef Line, const Numbers &Present) {
  std::vector<std::string> Warnings;
  auto Chosen = chooseArchitectures(parse(Line).Gpu, {75, 80, 90}, Present, Warnings);
  if (!Chosen)
    return llvm::toString(Chosen.takeError());
  return llvm::join(llvm::map_range(*Chosen, llvm::itostr), " ") +
         std::string(Warnings.size(), '!');
}

TEST(Architectures, FollowTheFlagsThenTheGpuThenTheToolkit) {
  EXPECT_EQ(choose("-gpu=cc80", {90}), "80");
  EXPECT_EQ(choose("-gpu=cc80,ccnative", {90}), "80 90");
  EXPECT_EQ(choose("-gpu=ccall", {}), "75 80 90");
  EXPECT_EQ(choose("-acc", {90}), "90");
  EXPECT_EQ(choose("-acc", {120}), "90");
  EXPECT_EQ(choose("-acc", {}), "75");
  EXPECT_EQ(choose("-ta=nvidia,cc35", {90}), "90!");
  EXPECT_EQ(choose("-gpu=cc99", {}),
            "this CUDA Toolkit does not know cc99; it builds for cc75, cc80, cc90");
}

} // namespace
} // namespace acc2cuda
