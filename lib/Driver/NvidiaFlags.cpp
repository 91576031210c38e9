// Looks flags up in the table, however a build spells them. NVIDIA's drivers take `=`, `:`, `,` or
// a blank before a value, and commas or colons between the items of a list.

#include "NvidiaFlags.h"

#include "acc2cuda/Driver/FlagTable.h"

#include "llvm/ADT/STLExtras.h"
#include "llvm/ADT/SmallVector.h"
#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace acc2cuda {
namespace {

/// One pattern of a rule, with no options or choices left in it.
struct Spelling {
  std::string Pattern;
  const FlagRule *Rule;
};

struct Match {
  const FlagRule *Rule;
  /// What `*`, `<n>` or the pattern's parentheses stand for.
  std::string Part;
};

/// A flag whose value is a list.
struct ListFlag {
  StringRef Name;
  /// The flags among whose items an item is looked for.
  StringRef Families;
  /// The flag that any such list implies.
  StringRef Implies;
};

constexpr ListFlag ListFlags[] = {
    {"-acc", "-acc", "-acc"},
    {"-ta", "-ta -gpu -acc", "-acc"},
    {"-target", "-acc"},
    {"-gpu", "-gpu"},
    {"-cuda", "-cuda -gpu", "-cuda"},
    {"-Mcuda", "-cuda -gpu", "-cuda"},
    {"-cudalib", "-cudalib"},
    {"-Mcudalib", "-cudalib"},
    {"-Minfo", "-Minfo"},
    {"-mp", "-mp", "-mp"},
    {"-Ktrap", "-Ktrap"},
    {"-acc-disable-pass", "-acc-disable-pass"},
};

class Reader {
public:
  explicit Reader(Options &Opts) : Opts(&Opts) {}

  bool takesAsValue(StringRef Name, StringRef Next) const;
  /// False if the flag is GCC's.
  bool take(StringRef Flag);
  Arguments gccFlags() && { return std::move(ForGcc); }

private:
  bool holds(const FlagRule &Rule) const { return Rule.OnlyAs.value_or(Opts->As) == Opts->As; }
  bool hasValues(StringRef Name) const;
  std::optional<Match> find(StringRef Flag) const;
  std::optional<Match> findItem(const ListFlag &List, StringRef Item) const;
  void apply(const Match &Found, const llvm::Twine &Written);
  void takeList(const ListFlag &List, StringRef Items);
  void takeItem(const ListFlag &List, StringRef Item);

  Options *Opts;
  Arguments ForGcc;
};

} // namespace

static llvm::ArrayRef<Spelling> spellings() {
  static const std::vector<Spelling> All = [] {
    std::vector<Spelling> Found;
    for (const FlagRule &Rule : flagRules())
      for (std::string &Pattern : spellingsOf(Rule))
        Found.push_back({std::move(Pattern), &Rule});
    return Found;
  }();
  return All;
}

static const ListFlag *listFlag(StringRef Name) {
  const auto *Found = std::ranges::find(ListFlags, Name, &ListFlag::Name);
  return Found == std::end(ListFlags) ? nullptr : Found;
}

/// If Flag fits Pattern, the part of it that the pattern marks.
static std::optional<StringRef> matchPattern(StringRef Pattern, StringRef Flag) {
  const std::size_t Mark = Pattern.find_first_of("*<(");
  if (Mark == StringRef::npos)
    return Pattern == Flag ? std::optional(StringRef()) : std::nullopt;
  const StringRef Marked = Pattern.substr(Mark);
  const auto [Inside, After] = Marked.drop_front().split(Marked[0] == '(' ? ')' : '>');
  if (!Flag.consume_front(Pattern.take_front(Mark)) || Flag.empty())
    return std::nullopt;
  bool Fits = false;
  if (Marked[0] == '*')
    Fits = Flag.contains(Marked.trim('*'));
  else if (Flag.consume_back(After) && !Flag.empty())
    Fits = Marked[0] == '(' ? Flag == Inside
                            : llvm::isDigit(Flag[0]) && Flag.ltrim("0123456789.").empty();
  return Fits ? std::optional(Flag) : std::nullopt;
}

std::optional<Match> Reader::find(StringRef Flag) const {
  for (const auto &[Pattern, Rule] : spellings())
    if (const auto Part = matchPattern(Pattern, Flag); Part && holds(*Rule))
      return Match{Rule, Part->str()};
  return std::nullopt;
}

std::optional<Match> Reader::findItem(const ListFlag &List, StringRef Item) const {
  for (const StringRef Family : llvm::split(List.Families, ' '))
    if (auto Found = find((Family + "=" + Item).str()))
      return Found;
  return std::nullopt;
}

bool Reader::hasValues(StringRef Name) const {
  const std::string Start = Name.str() + "=";
  return llvm::any_of(spellings(), [&](const Spelling &Known) {
    return Known.Pattern.starts_with(Start) && holds(*Known.Rule);
  });
}

bool Reader::takesAsValue(StringRef Name, StringRef Next) const {
  if (Next.empty() || Next.starts_with("-") || !Name.starts_with("-"))
    return false;
  // Where the value is optional, the next word may as well be a file.
  if (const ListFlag *List = listFlag(Name)) {
    const StringRef First = Next.split(',').first;
    return findItem(*List, First) || findItem(*List, First.split(':').first);
  }
  if (Name == "-Werror")
    return find((Name + "=" + Next).str()).has_value();
  return !llvm::is_contained({"-MD", "-march"}, Name) && !find(Name) && hasValues(Name);
}

/// Notes that Written is unknown, and offers the nearest spelling that starts with one of Starts.
static void noteUnknown(Options &Opts, StringRef Prefix, StringRef Written, StringRef Starts) {
  std::string Nearest;
  unsigned Least = std::max<std::size_t>(2, Written.size() / 3) + 1;
  for (const StringRef Start : llvm::split(Starts, ' '))
    for (const Spelling &Known : spellings()) {
      std::string Name = Known.Pattern;
      std::erase_if(Name, [](char C) { return C == '(' || C == ')'; });
      StringRef Rest = Name;
      if (Start.empty())
        Rest = Rest.split('=').first;
      else if (!Rest.consume_front(Start) || !Rest.consume_front("="))
        continue;
      if (const unsigned Distance = Written.edit_distance_insensitive(Rest); Distance < Least) {
        Least = Distance;
        Nearest = Rest;
      }
    }
  Opts.UnknownFlags.push_back(("unknown flag '" + Prefix + Written + "'; ").str() +
                              (Nearest.empty()
                                   ? "'acc2cuda-info --flags' lists the flags"
                                   : ("did you mean '" + Prefix + Nearest + "'?").str()));
}

void Reader::apply(const Match &Found, const llvm::Twine &Written) {
  const FlagRule &Rule = *Found.Rule;
  switch (Rule.Kind) {
  case Treatment::Honoured:
    if (Rule.Apply)
      Rule.Apply(*Opts, Found.Part);
    break;
  case Treatment::Replaced:
    for (const StringRef Pattern : llvm::split(Rule.Text, ' '))
      if (std::string Flag = llvm::join(llvm::split(Pattern, '*'), Found.Part); !take(Flag))
        ForGcc.push_back(std::move(Flag));
    break;
  case Treatment::Ignored:
    Opts->warn("'" + Written + "' means nothing to acc2cuda and is ignored");
    break;
  case Treatment::Refused:
    Opts->Errors.push_back(("'" + Written + "' is not supported; " + Rule.Text).str());
    break;
  }
}

/// A colon joins the parts of one item, as in mem:managed, or several items, as in tesla:cc70.
void Reader::takeItem(const ListFlag &List, StringRef Item) {
  while (!Item.empty()) {
    StringRef First = Item;
    std::optional<Match> Found;
    while (!(Found = findItem(List, First)) && First.contains(':'))
      First = First.rsplit(':').first;
    if (!Found) {
      const bool HasParts = Item.starts_with("mem:") || Item.starts_with("maxregcount:");
      noteUnknown(*Opts, List.Name.str() + "=", HasParts ? Item : First, List.Families);
      return;
    }
    apply(*Found, List.Name + "=" + First);
    Item = Item.substr(First.size() + 1);
  }
}

/// A list of several targets asks for a program that runs on each. Ours for a GPU also runs on the
/// host, so the most capable target serves.
void Reader::takeList(const ListFlag &List, StringRef Items) {
  if (!List.Implies.empty())
    apply(*find(List.Implies), List.Name); // NOLINT(bugprone-unchecked-optional-access)
  // NVIDIA's -target serves OpenMP too, and turns nothing on.
  Opts->OpenACC |= List.Name == "-target" && Opts->As == Persona::Own;
  const std::optional<Target> Before = std::exchange(Opts->NamedTarget, std::nullopt);
  bool HasMulticore = false;
  for (const StringRef Item : llvm::split(Items, ',')) {
    const std::optional<Target> SoFar = Opts->NamedTarget;
    takeItem(List, llvm::join(llvm::split(Item, '='), ":"));
    HasMulticore |= Opts->NamedTarget == Target::Multicore;
    if (SoFar == Target::Gpu || (SoFar && Opts->NamedTarget == Target::Host))
      Opts->NamedTarget = SoFar;
  }
  if (Opts->NamedTarget)
    Opts->FallsBackOnThreads = HasMulticore && Opts->NamedTarget != Target::Multicore;
  else
    Opts->NamedTarget = Before;
}

/// Whether Name, which the host compiler would refuse obscurely, was meant as one of NVIDIA's.
static bool isMisspelling(StringRef Name) {
  // GCC's own -M flags are all in capitals, but for the values of these three.
  if (Name.starts_with("-M"))
    return !llvm::is_contained({"-MF", "-MT", "-MQ"}, Name.take_front(3)) &&
           llvm::any_of(Name, llvm::isLower);
  return Name.starts_with("-K") ||
         llvm::any_of<llvm::ArrayRef<StringRef>>(
             {"-acc", "-gpu", "-cuda", "-cudalib", "-acc-check", "-acc-disable-pass"},
             [&](StringRef Known) {
               return Name.take_front(2) == Known.take_front(2) &&
                      (Name.edit_distance(Known) == 1 || std::ranges::is_permutation(Name, Known));
             });
}

bool Reader::take(StringRef Flag) {
  const StringRef Name = Flag.take_until([](char C) { return StringRef("=:,").contains(C); });
  const StringRef Value = Flag.substr(Name.size() + 1);
  if (const ListFlag *List = listFlag(Name); List && !Value.empty()) {
    takeList(*List, Value);
    return true;
  }
  auto Found = find(Flag);
  if (!Flag.starts_with("-") && !Found)
    return false;
  if (!Found && Name != Flag)
    Found = find(Value.empty() ? Name.str() : (Name + "=" + Value).str());
  // What is ignored or refused is so with any value.
  if (const auto Bare = find(Name); !Found && Bare && Bare->Rule->Kind >= Treatment::Ignored)
    Found = Bare;
  if (Found) {
    apply(*Found, Flag);
    return true;
  }
  // GCC and Clang have these too.
  if (llvm::is_contained({"-target", "-Werror", "-march", "-MD"}, Name))
    return false;
  if (hasValues(Name) && Value.empty())
    Opts->Errors.push_back(("'" + Name + "' needs a value after it").str());
  else if (hasValues(Name))
    noteUnknown(*Opts, Name.str() + "=", Value, Name);
  else if (isMisspelling(Name))
    noteUnknown(*Opts, "", Name, "");
  else
    return false;
  return true;
}

std::optional<Arguments> takeNvidiaFlag(StringRef Word, llvm::ArrayRef<std::string> &Rest,
                                        Options &Opts) {
  Reader Flags(Opts);
  std::string Flag = Word.str();
  if (!Rest.empty() && Flags.takesAsValue(Word, Rest.front()))
    Flag += "=" + Rest.consume_front();
  if (!Flags.take(Flag))
    return std::nullopt;
  return std::move(Flags).gccFlags();
}

void overrideTarget(StringRef Name, Options &Opts) {
  Opts.NamedTarget = parseTarget(Name);
  if (!Opts.NamedTarget)
    Opts.Errors.push_back(
        ("ACC2CUDA_TARGET is '" + Name + "'; it must be gpu, emulate, host or multicore").str());
}

} // namespace acc2cuda
