// Tables of NVIDIA's flags: what each means here, and which mean nothing.

#include "NvidiaFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"

using llvm::StringRef;

namespace acc2cuda {
namespace {

/// One item of a comma-separated list, such as `managed` in -gpu=cc90,managed.
struct Choice {
  StringRef Name;
  /// Null if it is harmless and means nothing here.
  void (*Apply)(Options &) = nullptr;
};

void alreadySo(Options &) {}
template <Target Where> void useTarget(Options &Opts) { Opts.NamedTarget = Where; }
void beStrict(Options &Opts) { Opts.Mode = Strictness::Strict; }
void manageHeap(Options &Opts) { Opts.Gpu.Managed = true; }
void separateHeap(Options &Opts) { Opts.Gpu.Managed = false; }
void pinHeap(Options &Opts) { Opts.Gpu.Pinned = true; }
void keepCuda(Options &Opts) { Opts.Gpu.Keep = true; }
void buildForAll(Options &Opts) { Opts.Gpu.AllArchitectures = true; }
void tellNvcc(Options &Opts, const char *Flag) { Opts.Gpu.NvccFlags.emplace_back(Flag); }

constexpr Choice AccChoices[] = {
    {"gpu", useTarget<Target::Gpu>},
    {"emulate", useTarget<Target::Emulate>},
    {"host", useTarget<Target::Host>},
    {"multicore", useTarget<Target::Multicore>},
    {"strict", beStrict},
    {"verystrict", beStrict},
    {"autopar", alreadySo},
    {"wait", alreadySo},
    {"legacy", alreadySo},
    {"routineseq", alreadySo},
    {"noautopar"},
    {"noroutineseq"},
    {"nowait"},
    {"sync"},
    {"required"},
    {"norequired"},
};

constexpr Choice GpuChoices[] = {
    {"ccnative", [](Options &Opts) { Opts.Gpu.NativeArchitecture = true; }},
    {"ccall", buildForAll},
    {"ccall-major", buildForAll},
    {"managed", manageHeap},
    {"mem:managed", manageHeap},
    {"nomanaged", separateHeap},
    {"mem:separate", separateHeap},
    {"pinned", pinHeap},
    {"pin", pinHeap},
    {"mem:separate:pinnedalloc", pinHeap},
    {"mem:separate:nopinnedalloc", separateHeap},
    {"autocompare", [](Options &Opts) { Opts.Gpu.Compare = true; }},
    {"keep", keepCuda},
    {"keepgpu", keepCuda},
    {"rdc", [](Options &Opts) { Opts.Gpu.Relocatable = true; }},
    {"nordc", [](Options &Opts) { Opts.Gpu.Relocatable = false; }},
    {"fastmath", [](Options &Opts) { Opts.Gpu.FastMath = true; }},
    {"nofastmath", [](Options &Opts) { Opts.Gpu.FastMath = false; }},
    {"fma", [](Options &Opts) { tellNvcc(Opts, "--fmad=true"); }},
    {"nofma", [](Options &Opts) { tellNvcc(Opts, "--fmad=false"); }},
    {"flushz", [](Options &Opts) { tellNvcc(Opts, "--ftz=true"); }},
    {"noflushz", [](Options &Opts) { tellNvcc(Opts, "--ftz=false"); }},
    {"lineinfo", [](Options &Opts) { tellNvcc(Opts, "-lineinfo"); }},
    {"debug", [](Options &Opts) { tellNvcc(Opts, "-G"); }},
    {"ptxinfo", [](Options &Opts) { tellNvcc(Opts, "--resource-usage"); }},
    {"nolineinfo", alreadySo},
    {"nodebug", alreadySo},
    {"nounified", alreadySo},
    {"unroll", alreadySo},
    {"llvm"},
    {"nollvm"},
    {"nounroll"},
    {"loadcache:L1"},
    {"loadcache:L2"},
    {"keepptx"},
    {"keepbin"},
    {"safecache"},
    {"lto"},
    {"nolto"},
    {"time"},
    {"tripcount:host"},
    {"tripcount:device"},
    {"implicitsections"},
    {"noimplicitsections"},
};

/// Items that would change what a program does, and what to do in their place.
constexpr std::pair<StringRef, StringRef> RefusedGpuChoices[] = {
    {"unified", "use -gpu=managed, which shares the heap with the device"},
    {"mem:unified", "use -gpu=mem:managed, which shares the heap with the device"},
    {"deepcopy", "name each member in a data clause, or use -gpu=managed"},
    {"zeroinit", "write the zero modifier in the data clause: create(zero: a[0:n])"},
};

/// Flags that tune only NVIDIA's own host code, without any `=value`.
constexpr StringRef HarmlessFlags[] = {"-Mautoinline",
                                       "-Mcache_align",
                                       "-Mconcur",
                                       "-Mdaz",
                                       "-Mflushz",
                                       "-Mfma",
                                       "-Mfpapprox",
                                       "-Mfprelaxed",
                                       "-Mframe",
                                       "-Minform",
                                       "-Minline",
                                       "-Mipa",
                                       "-Mllvm",
                                       "-Mlre",
                                       "-Mneginfo",
                                       "-Mnodaz",
                                       "-Mnoflushz",
                                       "-Mnoframe",
                                       "-Mnofpapprox",
                                       "-Mnoinline",
                                       "-Mnoopenmp",
                                       "-Mnounroll",
                                       "-Mnovect",
                                       "-Mpre",
                                       "-Mprefetch",
                                       "-Mprof",
                                       "-Msmartalloc",
                                       "-Munroll",
                                       "-Mvect",
                                       "-Mnouniform",
                                       "-Mextend",
                                       "-Mbounds",
                                       "-Mpreprocess",
                                       "-Mm128",
                                       "-Mlarge_arrays",
                                       "-Mnofprelaxed",
                                       "-Kieee",
                                       "-Knoieee",
                                       "-traceback",
                                       "-nomp",
                                       "-alias",
                                       "--diag_suppress",
                                       "--display_error_number"};

constexpr StringRef MeaningfulFlags[] = {
    "-acc",      "-gpu",    "-cuda",     "-cudalib",   "-Minfo",           "-Mcuda",
    "-Mcudalib", "-Mnofma", "-Msafeptr", "-acc-check", "-acc-disable-pass"};

constexpr StringRef CudaLibraries[] = {"cublas",   "cufft",    "cufftw", "curand", "cusolver",
                                       "cusparse", "cutensor", "nccl",   "nvblas", "nvtx3"};

} // namespace

static llvm::SmallVector<StringRef> items(StringRef List) {
  llvm::SmallVector<StringRef> Items;
  List.split(Items, ',', -1, /*KeepEmpty=*/false);
  return Items;
}

static void warn(Options &Opts, const llvm::Twine &Message) {
  if (std::string Text = Message.str(); !llvm::is_contained(Opts.Warnings, Text))
    Opts.Warnings.push_back(std::move(Text));
}

static void ignore(Options &Opts, const llvm::Twine &Flag) {
  warn(Opts, "'" + Flag + "' means nothing to acc2cuda and is ignored");
}

/// Reports that Prefix + Written is unknown, and offers the nearest of Known.
static void refuseUnknown(Options &Opts, StringRef Prefix, StringRef Written,
                          llvm::ArrayRef<StringRef> Known) {
  const auto Distance = [&](StringRef Name) { return Written.edit_distance_insensitive(Name); };
  const StringRef Nearest = *std::ranges::min_element(Known, {}, Distance);
  std::string Message = ("unknown flag '" + Prefix + Written + "'; ").str();
  if (Distance(Nearest) <= std::max<std::size_t>(2, Written.size() / 3))
    Message += ("did you mean '" + Prefix + Nearest + "'?").str();
  else
    Message += "--help lists the flags";
  Opts.Errors.push_back(std::move(Message));
}

static void choose(Options &Opts, StringRef Prefix, StringRef Item,
                   llvm::ArrayRef<Choice> Choices) {
  const auto *Found = std::ranges::find(Choices, Item, &Choice::Name);
  if (Found == Choices.end())
    refuseUnknown(Opts, Prefix, Item,
                  llvm::to_vector(llvm::map_range(Choices, [](auto &One) { return One.Name; })));
  else if (Found->Apply)
    Found->Apply(Opts);
  else
    ignore(Opts, Prefix + Item);
}

/// Takes cc90, sm_90, and the older cc3x and cc3+.
static std::optional<unsigned> parseArchitecture(StringRef Item) {
  unsigned Number = 0;
  if (!(Item.consume_front("cc") || Item.consume_front("sm_")) || Item.consumeInteger(10, Number))
    return std::nullopt;
  if (Item == "x" || Item == "+")
    return Number * 10;
  return Item.empty() ? std::optional(Number) : std::nullopt;
}

static bool namesToolkitVersion(StringRef Item) {
  Item.consume_front("cuda");
  return !Item.empty() && Item.find_first_not_of("0123456789.") == StringRef::npos;
}

static void takeGpuItem(Options &Opts, StringRef Prefix, StringRef Item) {
  for (const auto &[Name, Advice] : RefusedGpuChoices)
    if (Item == Name) {
      Opts.Errors.push_back(("'" + Prefix + Item + "' is not supported; " + Advice).str());
      return;
    }
  unsigned Registers = 0;
  if (const auto Architecture = parseArchitecture(Item))
    Opts.Gpu.Architectures.insert(*Architecture);
  else if (!Item.starts_with("maxregcount"))
    namesToolkitVersion(Item) ? ignore(Opts, Prefix + Item)
                              : choose(Opts, Prefix, Item, GpuChoices);
  else if (Item.split(':').second.getAsInteger(10, Registers))
    Opts.Errors.push_back(("'" + Prefix + Item + "' needs a number, as in maxregcount:64").str());
  else
    Opts.Gpu.NvccFlags.push_back("--maxrregcount=" + std::to_string(Registers));
}

/// A list of several targets asks for a program that runs on each. Ours for a GPU also runs on the
/// host, so the most capable target serves.
static void takeTargets(Options &Opts, StringRef List, llvm::function_ref<void(StringRef)> Take) {
  Opts.OpenACC = true;
  const std::optional<Target> Before = std::exchange(Opts.NamedTarget, std::nullopt);
  for (const StringRef Item : items(List)) {
    const std::optional<Target> SoFar = Opts.NamedTarget;
    Take(Item);
    if (SoFar == Target::Gpu || (SoFar && Opts.NamedTarget == Target::Host))
      Opts.NamedTarget = SoFar;
  }
  if (!Opts.NamedTarget)
    Opts.NamedTarget = Before;
}

/// -ta=tesla:cc70,managed and -ta=nvidia,cc35.
static void takeAcceleratorItem(Options &Opts, StringRef Item) {
  const auto [Name, Rest] = Item.split(':');
  if (Name == "tesla" || Name == "nvidia") {
    Opts.NamedTarget = Target::Gpu;
    if (!Rest.empty())
      takeGpuItem(Opts, "-ta=tesla:", Rest);
  } else if (const auto Where = parseTarget(Item)) {
    Opts.NamedTarget = Where;
  } else if (Opts.NamedTarget) {
    takeGpuItem(Opts, "-ta=tesla:", Item);
  } else {
    refuseUnknown(Opts, "-ta=", Name, {"tesla", "nvidia", "multicore", "host"});
  }
}

static void takeCudaLibraries(Options &Opts, StringRef List) {
  for (const StringRef Name : items(List.empty() ? "cublas,cufft,curand,cusolver,cusparse" : List))
    if (llvm::is_contained(CudaLibraries, Name))
      Opts.CudaLibraries.push_back(Name == "nvtx3" ? "nvtx3interop" : Name.str());
    else
      refuseUnknown(Opts, "-cudalib=", Name, CudaLibraries);
}

static void takeInformation(Options &Opts, StringRef List) {
  constexpr StringRef OtherTopics[] = {"ccff", "ftn",  "inline", "intensity", "ipa",
                                       "loop", "lre",  "mp",     "opt",       "par",
                                       "pfo",  "time", "vect",   "stdpar"};
  for (const StringRef Topic : items(List.empty() ? "all" : List))
    if (Topic == "accel" || Topic == "acc" || Topic == "all")
      Opts.ShowRemarks = true;
    else if (llvm::is_contained(OtherTopics, Topic))
      ignore(Opts, "-Minfo=" + Topic);
    else
      refuseUnknown(Opts, "-Minfo=", Topic, {"accel", "all"});
}

static Arguments processorFlags(Options &Opts, StringRef Processor) {
  Processor.consume_back("-64");
  const StringRef Name = llvm::StringSwitch<StringRef>(Processor)
                             .Cases({"host", "native"}, "native")
                             .Case("px", "x86-64")
                             .Case("bulldozer", "bdver1")
                             .Case("piledriver", "bdver2")
                             .Case("zen", "znver1")
                             .Case("zen2", "znver2")
                             .Case("zen3", "znver3")
                             .Case("skylake", "skylake-avx512")
                             .Case("icelake", "icelake-server")
                             .Cases({"nehalem", "sandybridge", "ivybridge", "haswell"}, Processor)
                             .Cases({"x86-64-v2", "x86-64-v3", "x86-64-v4"}, Processor)
                             .Default("");
  if (!Name.empty())
    return {("-march=" + Name).str()};
  ignore(Opts, "-tp=" + Processor);
  return {};
}

/// Whether Name, which the host compiler would refuse obscurely, was meant as one of NVIDIA's.
static bool isMisspelling(StringRef Name) {
  // GCC's own -M flags are all in capitals, but for the values of these three.
  if (Name.starts_with("-M"))
    return !llvm::is_contained({"-MF", "-MT", "-MQ"}, Name.take_front(3)) &&
           llvm::any_of(Name, llvm::isLower);
  return llvm::any_of(MeaningfulFlags, [&](StringRef Known) {
    return Name.take_front(2) == Known.take_front(2) &&
           (Name.edit_distance(Known) == 1 || std::ranges::is_permutation(Name, Known));
  });
}

/// The flags that say something to acc2cuda and nothing to the host compiler.
static bool takeOwnFlag(StringRef Name, StringRef Value, Options &Opts) {
  if (Name == "-acc" || Name == "-fopenacc" || Name == "-target") {
    const std::string Prefix = Name.str() + "=";
    takeTargets(Opts, Value, [&](StringRef Item) { choose(Opts, Prefix, Item, AccChoices); });
  } else if (Name == "-acc-check" && Value.empty()) {
    Opts.Check = true;
  } else if (Name == "-acc-disable-pass" && !Value.empty()) {
    for (const StringRef Item : items(Value))
      Opts.DisabledPasses.emplace_back(Item);
  } else if (Name == "-noacc" || Name == "-fno-openacc") {
    Opts.OpenACC = false;
  } else if (Name == "-ta") {
    takeTargets(Opts, Value, [&](StringRef Item) { takeAcceleratorItem(Opts, Item); });
  } else if (Name == "-gpu" || Name == "-cuda" || Name == "-Mcuda") {
    Opts.Cuda |= Name != "-gpu";
    for (const StringRef Item : items(Value))
      takeGpuItem(Opts, Name.str() + "=", Item);
  } else if (Name == "-cudalib" || Name == "-Mcudalib") {
    takeCudaLibraries(Opts, Value);
  } else if (Name == "-Minfo") {
    takeInformation(Opts, Value);
  } else if (Name == "-Msafeptr" && (Value.empty() || Value == "all")) {
    Opts.PointersAreSafe = true;
  } else {
    return false;
  }
  return true;
}

std::optional<Arguments> takeNvidiaFlag(StringRef Flag, Options &Opts) {
  const auto [Name, Value] = Flag.split('=');
  if (takeOwnFlag(Name, Value, Opts))
    return Arguments();
  if (Flag == "-fast" || Flag == "-fastsse")
    return Arguments{"-O3"};
  if (Name == "-tp")
    return processorFlags(Opts, Value);
  if (Name == "-mp") {
    if (Value.contains("gpu"))
      warn(Opts, "'" + Flag + "': OpenMP's target regions run on the host");
    return Arguments{"-fopenmp"};
  }
  if (Flag == "-gopt")
    return Arguments{"-g"};
  if (Flag == "--gnu_extensions")
    return Arguments();
  if (Flag == "-Mnofma")
    return Arguments{"-ffp-contract=off"};
  if (llvm::is_contained({"-c89", "-c99", "-c11", "-c17"}, Flag))
    return Arguments{("-std=gnu" + Flag.drop_front(2)).str()};
  if (Flag.starts_with("--c++"))
    return Arguments{("-std=gnu++" + Flag.drop_front(5)).str()};

  // -Msafeptr=arg promises less than -Msafeptr, and the run-time checks make up for it.
  if (llvm::is_contained(HarmlessFlags, Name) || Name == "-Msafeptr" || Name == "-foffload" ||
      Name == "-foffload-options" || Name == "-fopenacc-dim") {
    ignore(Opts, Flag);
  } else if (Name == "-stdpar") {
    Opts.Errors.emplace_back("'-stdpar' is not supported; only OpenACC regions are offloaded");
  } else if (isMisspelling(Name)) {
    refuseUnknown(Opts, "", Name,
                  llvm::to_vector(llvm::concat<const StringRef>(MeaningfulFlags, HarmlessFlags)));
  } else {
    return std::nullopt;
  }
  return Arguments();
}

void overrideTarget(StringRef Name, Options &Opts) {
  Opts.NamedTarget = parseTarget(Name);
  if (!Opts.NamedTarget)
    Opts.Errors.push_back(
        ("ACC2CUDA_TARGET is '" + Name + "'; it must be gpu, emulate, host or multicore").str());
}

} // namespace acc2cuda
