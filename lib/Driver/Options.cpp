// Reads GCC's command line: enough to tell inputs from flags and to know which step each flag is
// for. The host compiler judges the rest.

#include "acc2cuda/Driver/Options.h"

#include "NvidiaFlags.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSwitch.h"
#include "llvm/Support/Path.h"

using llvm::StringRef;

namespace acc2cuda {
namespace {

constexpr StringRef TargetNames[] = {"gpu", "emulate", "host", "multicore"};

/// Flags whose value may be the next word, and the spelling that joins the two.
constexpr std::pair<StringRef, StringRef> JoinableFlags[] = {
    {"-o", "-o"},
    {"-x", "-x"},
    {"-I", "-I"},
    {"-D", "-D"},
    {"-U", "-U"},
    {"-L", "-L"},
    {"-l", "-l"},
    {"-B", "-B"},
    {"-MF", "-MF"},
    {"-MT", "-MT"},
    {"-MQ", "-MQ"},
    {"-include", "-include"},
    {"-imacros", "-imacros"},
    {"-isystem", "-isystem"},
    {"-iquote", "-iquote"},
    {"-idirafter", "-idirafter"},
    {"-isysroot", "-isysroot"},
    {"-iprefix", "-iprefix"},
    {"--sysroot", "--sysroot="},
    {"--param", "--param="},
    {"-Xassembler", "-Wa,"},
    {"-target", "--target="},
    {"--host-compiler", "--host-compiler="},
};

/// GCC's long names for flags that matter here. Those that take a value take it after `=` or as
/// the next word.
struct LongFlag {
  StringRef Name;
  StringRef Short;
  bool TakesValue = true;
};
constexpr LongFlag LongFlags[] = {
    {"--std", "-std="},
    {"--define-macro", "-D"},
    {"--undefine-macro", "-U"},
    {"--include", "-include"},
    {"--imacros", "-imacros"},
    {"--include-directory", "-I"},
    {"--include-directory-after", "-idirafter"},
    {"--library-directory", "-L"},
    {"--language", "-x"},
    {"--output", "-o"},
    {"--ansi", "-ansi", false},
    {"--preprocess", "-E", false},
    {"--assemble", "-S", false},
    {"--compile", "-c", false},
    {"--shared", "-shared", false},
    {"--static", "-static", false},
    {"--verbose", "-v", false},
};

constexpr StringRef TwoWordLinkerFlags[] = {"-Xlinker", "-T", "-e", "-u", "-z"};
constexpr StringRef TwoWordCompilerFlags[] = {"-Xclang",  "-mllvm",        "-aux-info", "-dumpbase",
                                              "-dumpdir", "-dumpbase-ext", "-wrapper",  "-specs"};

class Parser {
public:
  Parser(llvm::ArrayRef<std::string> Words, Options &Opts) : Rest(Words), Opts(&Opts) {}

  void run();

private:
  std::string next() { return Rest.consume_front(); }
  std::string valueOf(StringRef Flag);
  std::string asOneWord(StringRef Flag);
  void takeInput(const std::string &Path);
  void takeFlag(StringRef Flag);
  bool takeDriverFlag(StringRef Flag);
  bool takeDepfileFlag(StringRef Flag);
  void takePreprocessorFlags();
  void stopAt(Goal Until) { Opts->Until = std::min(Opts->Until, Until); }

  llvm::ArrayRef<std::string> Rest;
  Options *Opts;
  std::string ForcedLanguage;
  /// What -Wp, and -Xpreprocessor hold.
  Arguments ForPreprocessor;
};

} // namespace

static bool isLinkerFlag(StringRef Flag) {
  return startsWithAny(Flag, {"-l", "-L", "-Wl,", "-static", "-shared", "-fuse-ld="}) ||
         llvm::is_contained({"-pie", "-no-pie", "-rdynamic", "-s", "-r", "-nostdlib",
                             "-nostartfiles", "-nodefaultlibs"},
                            Flag);
}

static InputKind kindOfInput(StringRef Path, StringRef ForcedLanguage, Language DriverLanguage) {
  if (!ForcedLanguage.empty())
    return llvm::StringSwitch<InputKind>(ForcedLanguage)
        .Case("c", InputKind::C)
        .Case("c++", InputKind::Cxx)
        .Cases({"cu", "cuda"}, InputKind::Cuda)
        .Default(InputKind::OtherSource);
  return llvm::StringSwitch<InputKind>(llvm::sys::path::extension(Path))
      .Case(".c", DriverLanguage == Language::C ? InputKind::C : InputKind::Cxx)
      .Cases({".cpp", ".cc", ".cxx", ".C", ".cp", ".c++", ".CPP"}, InputKind::Cxx)
      .Case(".cu", InputKind::Cuda)
      .Cases({".s", ".S", ".sx", ".i", ".ii", ".h", ".hh", ".hpp", ".f", ".F", ".f90", ".F90"},
             InputKind::OtherSource)
      .Default(InputKind::Linked);
}

std::string Parser::valueOf(StringRef Flag) {
  if (!Rest.empty())
    return next();
  Opts->Errors.push_back(("'" + Flag + "' needs a value after it").str());
  return {};
}

/// The flag in its short spelling, joined to its value.
std::string Parser::asOneWord(StringRef Flag) {
  const auto [Name, Value] = Flag.split('=');
  for (const LongFlag &Long : LongFlags)
    if (Long.TakesValue && Long.Name == Name)
      return Long.Short.str() + (Name == Flag ? valueOf(Flag) : Value.str());
    else if (Long.Name == Flag)
      return Long.Short.str();
  for (const auto &[Alone, Joined] : JoinableFlags)
    if (Alone == Flag)
      return Joined.str() + valueOf(Flag);
  return Flag.str();
}

void Parser::takeInput(const std::string &Path) {
  const InputKind Kind = kindOfInput(Path, ForcedLanguage, Opts->DriverLanguage);
  Opts->Inputs.push_back({Kind, Path, ForcedLanguage});
  Opts->ForHostCompiler.push_back(Path);
}

bool Parser::takeDepfileFlag(StringRef Flag) {
  DepfileOptions &Depfile = Opts->Depfile;
  if (Flag == "-MD" || Flag == "-MMD") {
    Depfile.Wanted = true;
    Depfile.ListsSystemHeaders = Flag == "-MD";
  } else if (Flag == "-MP") {
    Depfile.PhonyTargets = true;
  } else if (Flag.consume_front("-MF")) {
    Depfile.Path = Flag;
  } else if (Flag.consume_front("-MT")) {
    Depfile.Targets.emplace_back(Flag);
  } else if (Flag.consume_front("-MQ")) {
    Depfile.Targets.push_back(quoteForMake(Flag));
  } else {
    return false;
  }
  return true;
}

bool Parser::takeDriverFlag(StringRef Flag) {
  if (Flag == "-E" || Flag == "-M" || Flag == "-MM")
    stopAt(Goal::Preprocess);
  else if (Flag == "-fsyntax-only")
    stopAt(Goal::CheckSyntax);
  else if (Flag == "-S")
    stopAt(Goal::Assembly);
  else if (Flag == "-c")
    stopAt(Goal::Object);
  else if (Flag == "-v")
    Opts->Verbose = true;
  else if (Flag == "--help")
    Opts->ShowHelp = true;
  else if (Flag == "--version" || Flag == "-V")
    Opts->ShowVersion = true;
  else if (Flag.consume_front("-o"))
    Opts->Output = Flag;
  else if (Flag.consume_front("-x"))
    ForcedLanguage = Flag == "none" ? "" : Flag;
  else
    return false;
  return true;
}

void Parser::takeFlag(StringRef Flag) {
  if (Flag.consume_front("--host-compiler=")) {
    Opts->HostCompiler = Flag;
    return;
  }
  Opts->ForHostCompiler.emplace_back(Flag);
  if (takeDriverFlag(Flag) || takeDepfileFlag(Flag))
    return;
  if (Flag.consume_front("-Wp,"))
    for (const StringRef Word : llvm::split(Flag, ','))
      ForPreprocessor.emplace_back(Word);
  else if (isLinkerFlag(Flag))
    Opts->Inputs.push_back({InputKind::LinkerFlag, Flag.str()});
  else
    Opts->Flags.emplace_back(Flag);
}

/// They become ordinary flags, so that the parser and nvcc get them too. As in GCC, they follow all
/// others.
void Parser::takePreprocessorFlags() {
  for (Rest = ForPreprocessor; !Rest.empty();) {
    const std::string Flag = asOneWord(next());
    if (Flag == "-MD" || Flag == "-MMD")
      Opts->Depfile.Path = valueOf(Flag);
    if (!takeDepfileFlag(Flag))
      Opts->Flags.push_back(steersPreprocessor(Flag) ? Flag : "-Wp," + Flag);
  }
}

void Parser::run() {
  while (!Rest.empty()) {
    const std::string Word = next();
    if (const auto Replacement = takeNvidiaFlag(Word, Rest, *Opts)) {
      for (const std::string &Flag : *Replacement)
        takeFlag(Flag);
    } else if (!Word.starts_with('-') || Word == "-") {
      takeInput(Word);
    } else if (Word == "-Xpreprocessor") {
      ForPreprocessor.push_back(valueOf(Word));
      append(Opts->ForHostCompiler, {Word, ForPreprocessor.back()});
    } else if (llvm::is_contained(TwoWordLinkerFlags, Word)) {
      for (const std::string &Part : {Word, valueOf(Word)}) {
        Opts->Inputs.push_back({InputKind::LinkerFlag, Part});
        Opts->ForHostCompiler.push_back(Part);
      }
    } else if (llvm::is_contained(TwoWordCompilerFlags, Word)) {
      const Arguments Both = {Word, valueOf(Word)};
      append(Opts->Flags, Both);
      append(Opts->ForHostCompiler, Both);
    } else {
      takeFlag(asOneWord(Word));
    }
  }
  takePreprocessorFlags();
}

static void refuseUnfitCheckers(Options &Opts) {
  const bool Compiles = llvm::any_of(Opts.Inputs, [](const Input &In) { return In.isSource(); });
  if (Opts.Check && (Compiles ? !Opts.OpenACC || Opts.target() != Target::Emulate
                              : Opts.NamedTarget.value_or(Target::Emulate) != Target::Emulate))
    Opts.Errors.emplace_back("-acc-check runs on the emulator; give -acc=emulate with it");
  for (const StringRef Flag : Opts.Flags)
    if (Opts.Check && Flag.starts_with("-fsanitize=") &&
        (Flag.contains("address") || Flag.contains("thread") || Flag.contains("memory") ||
         Flag.contains("leak")))
      Opts.Errors.push_back(("-acc-check cannot be combined with " + Flag).str());
  if (Opts.Check && Opts.Gpu.Compare)
    Opts.Errors.emplace_back("-acc-check cannot be combined with -gpu=autocompare");
  if (Opts.Gpu.Compare && Opts.Gpu.Managed)
    Opts.Errors.emplace_back("-gpu=autocompare needs the host and the device to have a copy of the "
                             "data each, which they do not under -gpu=managed");
}

Options parseOptions(llvm::ArrayRef<std::string> Words, Language DriverLanguage,
                     StringRef TargetOverride, Persona As) {
  Options Opts;
  Opts.As = As;
  Opts.DriverLanguage = DriverLanguage;
  Parser(Words, Opts).run();
  for (const std::string &Message : std::exchange(Opts.UnknownFlags, {}))
    Opts.DropsUnknownFlags ? Opts.warn(Message) : Opts.Errors.push_back(Message);
  // NVIDIA's -C checks Fortran's bounds, unless it is to keep comments under -E.
  if (As == Persona::Nvidia && Opts.Until != Goal::Preprocess)
    for (Arguments *Flags : {&Opts.Flags, &Opts.ForHostCompiler})
      std::erase(*Flags, "-C");
  // Programs count on that default: without it, C's inline functions may have no definition.
  if (As == Persona::Nvidia && Opts.lastFlag("-O").empty() && Opts.lastFlag("-g").empty())
    for (Arguments *Flags : {&Opts.Flags, &Opts.ForHostCompiler})
      Flags->emplace_back("-O1");
  if (!TargetOverride.empty())
    overrideTarget(TargetOverride, Opts);
  if (Opts.Gpu.Managed && Opts.Gpu.Pinned)
    Opts.Errors.emplace_back("the heap cannot be both managed and pinned; give -gpu= only one");
  refuseUnfitCheckers(Opts);
  if (Opts.Until != Goal::Link && Opts.Until != Goal::CheckSyntax && !Opts.Output.empty() &&
      llvm::count_if(Opts.Inputs, [](const Input &In) { return In.isSource(); }) > 1)
    Opts.Errors.emplace_back("-o names one file, but -c, -S and -E make one for each source");
  return Opts;
}

void Options::warn(const llvm::Twine &Message) {
  if (std::string Text = Message.str(); !llvm::is_contained(Warnings, Text))
    Warnings.push_back(std::move(Text));
}

StringRef Options::heap() const {
  if (Gpu.Managed)
    return "managed";
  return Gpu.Pinned ? "pinned" : "";
}

StringRef Options::lastFlag(StringRef Prefix) const {
  for (const std::string &Flag : llvm::reverse(Flags))
    if (Flag.starts_with(Prefix))
      return Flag;
  return {};
}

bool Options::isOn(StringRef Name, bool ByDefault) const {
  for (StringRef Flag : llvm::reverse(Flags))
    if (Flag.consume_front("-f")) {
      const bool IsNegated = Flag.consume_front("no-");
      if (Flag == Name)
        return !IsNegated;
    }
  return ByDefault;
}

bool Options::hasLinkerFlag(StringRef Flag) const {
  return llvm::any_of(
      Inputs, [&](const Input &In) { return In.Kind == InputKind::LinkerFlag && In.Text == Flag; });
}

bool steersPreprocessor(StringRef Flag) {
  return startsWithAny(
      Flag, {"-D", "-U", "-I", "-include", "-imacros", "-isystem", "-iquote", "-idirafter"});
}

StringRef targetName(Target Where) { return TargetNames[static_cast<unsigned>(Where)]; }

std::optional<Target> parseTarget(StringRef Name) {
  const auto *Found = llvm::find(TargetNames, Name);
  if (Found == std::end(TargetNames))
    return std::nullopt;
  return static_cast<Target>(Found - std::begin(TargetNames));
}

} // namespace acc2cuda
