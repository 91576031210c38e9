// Which commands a command line leads to.

#include "Words.h"

#include "acc2cuda/Driver/Commands.h"
#include "acc2cuda/Driver/Jobs.h"

#include <gtest/gtest.h>

namespace acc2cuda {
namespace {

const Toolchain Tools{"/p", "gcc", "g++", CudaToolkit{"nvcc", {"/cuda/include"}, "/cuda/lib"}};
const Translation Kernels{.Succeeded = true, .HasDirectives = true, .HasDeviceCode = true};
const Translation DataOnly{.Succeeded = true, .HasDirectives = true};

/// The commands, or the error, where every C and C++ source translates to Result.
Arguments plan(llvm::StringRef Line, const std::optional<Translation> &Result = Kernels,
               const LinkNeeds &Needs = {}, const Toolchain &With = Tools) {
  Options Opts = parse(Line);
  if (llvm::Error Failure = adoptLinkNeeds(Opts, Needs))
    return {llvm::toString(std::move(Failure))};
  Translations Results;
  for (const Input &In : Opts.Inputs)
    Results.push_back(In.Kind <= InputKind::Cxx ? Result : std::nullopt);
  auto Jobs = planJobs(Opts, With, Results, Needs, "/s");
  if (!Jobs)
    return {llvm::toString(Jobs.takeError())};
  Arguments Commands;
  for (const Job &Step : *Jobs)
    if (const auto *Run = std::get_if<RunJob>(&Step))
      Commands.push_back(llvm::join(Run->Command, " "));
  return Commands;
}

std::string programs(const Arguments &Commands) {
  const auto First = [](llvm::StringRef Command) { return Command.split(' ').first; };
  return llvm::join(llvm::map_range(Commands, First), " ");
}

/// Each word of Wanted is in Text, or with a `!` before it, is not.
testing::AssertionResult has(llvm::StringRef Text, llvm::StringRef Wanted) {
  for (llvm::StringRef Word : llvm::split(Wanted, ' '))
    if (const bool Absent = Word.consume_front("!"); Text.contains(Word) == Absent)
      return testing::AssertionFailure() << Word.str() << " in: " << Text.str();
  return testing::AssertionSuccess();
}

TEST(Jobs, OnlyDeviceCodeGoesToNvcc) {
  EXPECT_EQ(programs(plan("-acc a.c")), "gcc nvcc ld gcc");
  EXPECT_EQ(programs(plan("-acc -c a.cpp")), "nvcc");
  EXPECT_EQ(programs(plan("-acc -c a.c a.cpp", DataOnly)), "gcc g++");
  EXPECT_EQ(programs(plan("-acc -c a.cpp", std::nullopt)), "gcc");
  EXPECT_EQ(programs(plan("-acc -cuda -c a.cpp", std::nullopt)), "nvcc");
  EXPECT_EQ(programs(plan("-acc=emulate -c a.c")), "gcc g++ ld");
}

TEST(Jobs, KernelsOfCTakeOnlyFlagsAboutCode) {
  const Arguments Commands =
      plan("-acc=emulate -c src/a.c -DN=1 -Iinc -std=c99 -Wall -g -fPIC -flto");
  EXPECT_TRUE(has(Commands[0], "-iquotesrc -DN=1 -Iinc -std=c99 -Wall -D_OPENACC=202211 !-flto"));
  EXPECT_TRUE(has(Commands[1], "-iquotesrc -std=c++17 -g -fPIC !-DN !-Iinc !-Wall !c99"));
}

TEST(Jobs, NvccIsStrictAndExact) {
  const std::string Command = plan("-acc -c a.cpp -O3 -std=gnu++23 -pedantic -gpu=cc80,cc90")[0];
  EXPECT_TRUE(has(Command, "--diag-error=20011,20014,20208 -std=c++20 "
                           "compute_80,code=sm_80 code=[sm_90,compute_90] "
                           "!use_fast_math !pedantic !-rdc !++23"));
}

TEST(Jobs, FastMathReachesTheDevice) {
  for (const std::string Flags : {"-ffast-math", "-Ofast", "-gpu=fastmath"})
    EXPECT_TRUE(has(plan("-acc -c a.cpp " + Flags)[0], "--use_fast_math")) << Flags;
  for (const std::string Flags : {"-Ofast -fno-fast-math", "-gpu=nofastmath -ffast-math"})
    EXPECT_TRUE(has(plan("-acc -c a.cpp " + Flags)[0], "!use_fast_math")) << Flags;
}

TEST(Jobs, NvccContractsOnlyWhereTheHostMay) {
  EXPECT_TRUE(has(plan("-acc -c a.cpp")[0], "!--fmad"));
  EXPECT_TRUE(has(plan("-acc -c a.cpp -ffp-contract=off")[0], "--fmad=false"));
  EXPECT_TRUE(has(plan("-acc -c a.c -Mnofma")[1], "--fmad=false"));
  EXPECT_TRUE(has(plan("-acc -c a.cpp -ffp-contract=off -gpu=fma")[0], "--fmad=true !=false"));
}

TEST(Jobs, DeviceLinkOnlyWhereNeeded) {
  Translation Routines = Kernels;
  Routines.NeedsDeviceLink = true;
  EXPECT_EQ(programs(plan("-acc a.cpp")), "nvcc gcc");
  EXPECT_TRUE(has(plan("-acc a.cpp", Routines)[1], "-dlink /s/1-a.o"));
  EXPECT_TRUE(has(plan("-acc -gpu=rdc a.cpp")[0], "-rdc=true"));
  EXPECT_EQ(programs(plan("-acc=emulate a.cpp", Routines)), "g++ gcc");
  EXPECT_TRUE(
      has(plan("a.o", {}, {.Architectures = {90}, .DeviceLinked = {"a.o"}, .UsesCuda = true})[0],
          "-dlink sm_90"));
}

TEST(Jobs, SourcesWithOneNameDoNotCollide) {
  EXPECT_TRUE(has(plan("-acc x/a.cpp -lm y/a.cpp").back(), "/s/1-a.o /s/2-a.o"));
}

TEST(Jobs, LinkFollowsTheObjects) {
  const LinkNeeds Emulated{.UsesRuntime = true, .Targets = {{Target::Emulate, "a.o"}}};
  EXPECT_TRUE(has(plan("a.o", {}, Emulated)[0], "rt_emulator !cudart"));
  EXPECT_TRUE(has(plan("-acc a.o", {}, Emulated)[0], "rt_emulator"));
  EXPECT_EQ(plan("-acc=gpu a.o", {}, Emulated)[0],
            "'a.o' was compiled for -acc=emulate, but this command asks for -acc=gpu; compile and "
            "link everything for one target");
  const LinkNeeds Mixed{.UsesRuntime = true,
                        .Targets = {{Target::Gpu, "a.o"}, {Target::Multicore, "b.o"}}};
  EXPECT_TRUE(has(plan("a.o b.o", {}, Mixed)[0], "rt_cuda -fopenmp"));
}

TEST(Jobs, SharedObjectsShareCudasRuntime) {
  EXPECT_TRUE(has(plan("-acc a.o")[0], "-lcudart_static"));
  EXPECT_TRUE(has(plan("-acc -shared a.o")[0], "-lcudart !_static"));
  EXPECT_TRUE(has(plan("-acc a.o b.so", {}, {.SharesRuntime = true})[0], "-lcudart !_static"));
}

TEST(Jobs, Refusals) {
  EXPECT_TRUE(has(plan("-acc -c a.c", Kernels, {}, {"/p", "gcc", "g++"})[0], "nvcc -acc=emulate"));
  EXPECT_TRUE(has(plan("-acc=emulate k.cu")[0], "needs -acc=gpu"));
  EXPECT_TRUE(has(plan("-acc -S a.c")[0], "-gpu=keep"));
  EXPECT_TRUE(has(plan("-acc -c -fshort-enums a.c")[0], "cannot -fshort-enums"));
}

TEST(ParserFlags, AreThoseThatClangKnowsAndThatMatter) {
  const Options Opts =
      parse("-acc a.c -DN -I inc -fopenmp -fno-tree-pre -Werror -mavx2 -O0 -Msafeptr");
  const HostDefaults Host{.Standard = "-std=gnu17", .OpenMP = "201511"};
  const TranslateOptions Request = translateOptions(Opts, Tools, Host, Opts.Inputs[0]);
  EXPECT_TRUE(has(llvm::join(Request.Flags, " "),
                  "-DN -Iinc -mavx2 -std=gnu17 -D_OPENMP=201511 -isystem/cuda/include "
                  "!-fopenmp !tree-pre !-Werror !restrict"));
  EXPECT_TRUE(Request.PointersAreSafe && !Request.Optimise);
}

} // namespace
} // namespace acc2cuda
