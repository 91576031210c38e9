// Writes out the patterns of the table of flags, for the parser and for the manual.

#include "acc2cuda/Driver/FlagTable.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace acc2cuda {

/// Adds Done followed by each text that Pattern stands for.
static void expand(const std::string &Done, StringRef Pattern, Arguments &Texts) {
  const std::size_t Open = Pattern.find_first_of("[{");
  if (Open == StringRef::npos) {
    Texts.push_back(Done + Pattern.str());
    return;
  }
  llvm::SmallVector<StringRef> Choices;
  if (Pattern[Open] == '[')
    Choices.emplace_back();
  std::size_t At = Open + 1;
  for (std::size_t Start = At, Depth = 1; Depth != 0; ++At) {
    Depth += StringRef("[{").count(Pattern[At]);
    Depth -= StringRef("]}").count(Pattern[At]);
    if (Depth == 0 || (Depth == 1 && Pattern[At] == ','))
      Choices.push_back(Pattern.slice(std::exchange(Start, At + 1), At));
  }
  for (const StringRef Choice : Choices)
    expand(Done + Pattern.take_front(Open).str(), (Choice + Pattern.substr(At)).str(), Texts);
}

Arguments spellingsOf(const FlagRule &Rule) {
  Arguments Texts;
  for (const StringRef Pattern : llvm::split(Rule.Spellings, ' '))
    expand("", Pattern, Texts);
  return Texts;
}

static void printRules(llvm::raw_ostream &Out, Treatment Kind, StringRef Title, StringRef Column) {
  Out << "\n## " << Title << "\n\n| Flags | " << Column << " |\n|---|---|\n";
  for (const FlagRule &Rule : flagRules()) {
    if (Rule.Kind != Kind)
      continue;
    // The blanks after commas let a long row wrap.
    llvm::ListSeparator Between(" ");
    Out << "| ";
    for (const StringRef Pattern : llvm::split(Rule.Spellings, ' '))
      Out << Between << '`'
          << (Pattern.contains('{') ? llvm::join(llvm::split(Pattern, ','), ", ") : Pattern.str())
          << '`';
    Out << (Rule.OnlyAs ? ", under NVIDIA's names | " : " | ");
    if (Kind == Treatment::Replaced)
      Out << '`' << Rule.Text << '`';
    else
      Out << Rule.Text;
    Out << " |\n";
  }
}

void printFlagRules(llvm::raw_ostream &Out) {
  printRules(Out, Treatment::Honoured, "Honoured", "Meaning");
  printRules(Out, Treatment::Replaced, "Honoured as other flags", "Stand for");
  printRules(Out, Treatment::Ignored, "Ignored, with a warning", "Why");
  printRules(Out, Treatment::Refused, "Refused", "The error says");
}

} // namespace acc2cuda
