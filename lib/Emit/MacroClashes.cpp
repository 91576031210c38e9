// Renames a part of the library by reading its headers under a macro.

#include "MacroClashes.h"

#include "llvm/ADT/StringExtras.h"
#include "llvm/ADT/StringSet.h"
#include "llvm/Support/FormatVariadic.h"

#include <set>

using llvm::StringRef;

namespace acc2cuda {

static constexpr StringRef Suffix = "_of_acc";

static bool isInName(char Letter) { return llvm::isAlnum(Letter) || Letter == '_'; }

/// A macro gets in the way even if the user's files never use it.
static llvm::StringSet<> macrosOfUser(const SourceText &Source) {
  llvm::StringSet<> Names;
  for (const Macro &Each : Source.Macros)
    if (!Each.FromSystem)
      Names.insert(Each.Name);
  for (const SourceFile &File : Source.Files)
    for (StringRef Line : llvm::split(File.Text, '\n'))
      if (Line = Line.ltrim(); Line.consume_front("#"))
        if (Line = Line.ltrim(); Line.consume_front("define"))
          Names.insert(Line.ltrim().take_while(isInName));
  return Names;
}

std::string avoidMacroClashes(StringRef Cuda, StringRef Alias, const SourceText &Source) {
  const llvm::StringSet<> Macros = macrosOfUser(Source);
  std::set<StringRef> Clashes;
  std::string Text;
  for (StringRef Rest = Cuda; !Rest.empty();) {
    const StringRef Word = Rest.take_while(isInName);
    Text += Word.empty() ? Rest.take_front() : Word;
    Rest = Rest.drop_front(std::max<size_t>(Word.size(), 1));
    if ((Word != "acc2cuda" && Word != Alias) || !Rest.starts_with("::"))
      continue;
    if (const StringRef Name = Rest.drop_front(2).take_while(isInName); Macros.contains(Name)) {
      Clashes.insert(Name);
      Text += ("::" + Name + Suffix).str();
      Rest = Rest.drop_front(2 + Name.size());
    }
  }

  StringRef AfterIncludes = Text;
  while (AfterIncludes.starts_with("#include <acc2cuda/") ||
         AfterIncludes.starts_with("#define ACC2CUDA_"))
    AfterIncludes = AfterIncludes.split('\n').second;
  std::string Before;
  std::string After;
  for (const StringRef Name : Clashes) {
    Before += llvm::formatv("#pragma push_macro(\"{0}\")\n#undef {0}\n#define {0} {0}{1}\n", Name,
                            Suffix);
    After += llvm::formatv("#pragma pop_macro(\"{0}\")\n", Name);
  }
  return Before + Text.insert(Text.size() - AfterIncludes.size(), After);
}

} // namespace acc2cuda
