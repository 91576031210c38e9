// Writes a depfile as GCC would.

#include "acc2cuda/Driver/Depfile.h"

#include "acc2cuda/Translate/Translate.h"

#include "llvm/ADT/StringExtras.h"

using llvm::StringRef;

namespace acc2cuda {

std::string quoteForMake(StringRef Path) {
  std::string Quoted;
  for (std::size_t Index = 0; Index < Path.size(); ++Index) {
    const char C = Path[Index];
    if (C == ' ' || C == '\t') {
      // Backslashes are literal, except those just before a blank.
      const StringRef Before = Path.take_front(Index);
      Quoted.append(Before.size() - Before.rtrim('\\').size() + 1, '\\');
    } else if (C == '#') {
      Quoted += '\\';
    } else if (C == '$') {
      Quoted += '$';
    }
    Quoted += C;
  }
  return Quoted;
}

DepfileOptions completeDepfile(DepfileOptions Wanted, StringRef Output) {
  if (Wanted.Path.empty())
    Wanted.Path = withEnding(Output, ".d");
  if (Wanted.Targets.empty())
    Wanted.Targets.push_back(quoteForMake(Output));
  return Wanted;
}

OutputFile makeDepfile(const DepfileOptions &Wanted, const Translation &Result) {
  Arguments Read = Result.UserFiles;
  if (Wanted.ListsSystemHeaders)
    append(Read, Result.SystemFiles);
  std::string Text = llvm::join(Wanted.Targets, " ") + ": " +
                     llvm::join(llvm::map_range(Read, quoteForMake), " \\\n ") + "\n";
  if (Wanted.PhonyTargets)
    for (std::size_t Index = 1; Index < Read.size(); ++Index)
      Text += quoteForMake(Read[Index]) + ":\n";
  return {Wanted.Path, Text};
}

} // namespace acc2cuda
